//! Variants: other versions of the same episode, which differ in size, cameras or titles.

use super::{CameraRig, Overlay};
use crate::movie::MovieName;
use crate::pattern::FilePattern;
use reelwright_util::SizePx;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Another version of the same episode, such as a tall one for phones. Automatically framed shots
/// are framed again for its shape, and outlines keep their proportion to the characters.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Variant {
    /// The settings that differ from the job's own `output`.
    pub output: VariantOutput,
    /// New cameras for some shots. Each key is a shot's id, or `SCENE/SHOT` if several scenes have
    /// a shot with that id.
    pub shots: BTreeMap<String, VariantShot>,
    /// Overlay ops that replace the timeline's `overlays`. The scenes keep their own.
    pub overlays: Option<Vec<Overlay>>,
}

/// The output settings in which a variant differs from its job.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct VariantOutput {
    /// The variant's output folder. By default it is a folder with the variant's name, inside the
    /// job's.
    pub dir: Option<PathBuf>,
    /// The width of the picture, in pixels. By default it is the job's.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub width: Option<u32>,
    /// The height of the picture, in pixels. By default it is the job's.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub height: Option<u32>,
    /// Whether the frames have an alpha channel. By default it is as in the job.
    pub transparent: Option<bool>,
    /// The file name of each frame, with `####` or `%04d` for its number. By default it is the
    /// job's.
    pub pattern: Option<FilePattern>,
    /// Whether each frame is written as a PNG. By default it is as in the job.
    pub png: Option<bool>,
    /// The file name of a movie to write. By default it is the job's.
    pub movie: Option<MovieName>,
}

/// What a variant changes in one shot.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VariantShot {
    /// The camera to use. It replaces the whole of the shot's own.
    pub camera: CameraRig,
}
