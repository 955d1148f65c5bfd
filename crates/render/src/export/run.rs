//! Checks an export's request, and passes it to the code for its format.

use super::frames::ExportFrames;
use super::request::{Exported, Format, ensure_replaceable};
use super::{gltf, rive};
use crate::atomic_file::{has_extension, require_extension};
use crate::error::Error;
use crate::options::RunOptions;
use reelwright_export::gltf::Container;
use reelwright_player::Player;
use std::path::Path;

/// Makes the contents of `file` from the frames that the job was loaded for. It writes nothing.
pub fn export(
    player: &Player,
    format: &Format,
    file: &Path,
    options: &RunOptions,
) -> Result<Exported, Error> {
    let extensions: &[&str] = match format {
        Format::Rive(_) => &["riv"],
        Format::Gltf => &["glb", "gltf"],
    };
    require_extension(file, extensions)?;
    ensure_replaceable(file, options.force)?;

    let frames = ExportFrames::new(player.show(), options)?;
    let (bytes, warnings) = match format {
        Format::Rive(rive_options) => rive::export(player, &frames, rive_options)?,
        Format::Gltf if has_extension(file, "glb") => {
            gltf::export(player, &frames, Container::Glb)?
        }
        Format::Gltf => gltf::export(player, &frames, Container::Json)?,
    };
    Ok(Exported {
        path: file.into(),
        bytes,
        frames: frames.range,
        warnings,
        force: options.force,
    })
}
