//! What an export is asked for, and what it gives back.

use crate::atomic_file::write_file;
use crate::error::{Error, Outcome, refusal};
use reelwright_export::signature::{SIGNATURE_BYTES, is_export};
use reelwright_spec::{Code, Diagnostic};
use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::{Path, PathBuf};

/// The kind of file to export.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Format {
    /// The frames as a vector animation, in a `.riv` file.
    Rive(RiveOptions),
    /// One scene in 3D with its animation, in a `.glb` or a `.gltf` file.
    Gltf,
}

/// How to export to Rive.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct RiveOptions {
    /// How far an outline may stray on any frame. A larger tolerance makes a smaller file.
    pub tolerance_px: f32,
    /// Exports only the actor with this id and what it holds, on a clear artboard.
    pub actor: Option<String>,
    /// Sees that actor through the shots' own cameras, and not through one still camera.
    pub keep_shots: bool,
}

impl RiveOptions {
    /// The tolerance when none is given.
    pub const DEFAULT_TOLERANCE_PX: f32 = 0.58;
}

impl Default for RiveOptions {
    fn default() -> RiveOptions {
        RiveOptions {
            tolerance_px: RiveOptions::DEFAULT_TOLERANCE_PX,
            actor: None,
            keep_shots: false,
        }
    }
}

/// An exported file that is not yet written, so that the caller can look at its warnings first.
#[non_exhaustive]
pub struct Exported {
    /// Where [`Exported::write`] puts it.
    pub path: PathBuf,
    /// Its contents.
    pub bytes: Vec<u8>,
    /// The frames of the episode that it plays.
    pub frames: Range<u32>,
    /// What the format cannot hold, and was left out.
    pub warnings: Vec<Diagnostic>,
    pub(super) force: bool,
}

impl Exported {
    /// Writes the file, whole or not at all. Its folder is made if need be.
    ///
    /// Unless the export was made with `force`, it replaces only an earlier export.
    pub fn write(&self) -> Result<(), Error> {
        ensure_replaceable(&self.path, self.force)?;
        Ok(write_file(&self.path, &self.bytes)?)
    }
}

pub(super) fn ensure_replaceable(file: &Path, force: bool) -> Outcome<()> {
    if force || file.symlink_metadata().is_err() || is_earlier_export(file) {
        return Ok(());
    }
    let message = format!("`{}` is in the way, and no export wrote it", file.display());
    let help = "choose another `--out`, or replace it with `--force`";
    Err(refusal(Code::OutputExists, message, help))
}

fn is_earlier_export(file: &Path) -> bool {
    let mut start = Vec::new();
    let read_start = |file: File| file.take(SIGNATURE_BYTES).read_to_end(&mut start);
    // Opening a pipe might never end.
    file.is_file() && File::open(file).and_then(read_start).is_ok() && is_export(&start)
}
