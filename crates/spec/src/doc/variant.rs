//! Other cuts of an episode.

use super::{CameraRig, Overlay};
use crate::movie::MovieName;
use crate::pattern::FilePattern;
use reelwright_util::SizePx;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Another cut of the same episode, such as one at 9:16. Its ink keeps its proportion to the characters.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Variant {
    pub output: VariantOutput,
    /// By the shot's id; or by `SCENE/SHOT`, where several scenes have a shot of that id.
    pub shots: BTreeMap<String, VariantShot>,
    /// In place of the timeline's own list. The scenes keep theirs.
    pub overlays: Option<Vec<Overlay>>,
}

/// What differs from the job's own `output`.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct VariantOutput {
    /// By default a folder with the variant's name, inside the job's own.
    pub dir: Option<PathBuf>,
    /// In pixels.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub width: Option<u32>,
    /// In pixels.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub height: Option<u32>,
    /// Whether its frames have alpha.
    pub transparent: Option<bool>,
    /// The names of its frames.
    pub pattern: Option<FilePattern>,
    /// Whether each frame is written as a PNG.
    pub png: Option<bool>,
    /// Its movie.
    pub movie: Option<MovieName>,
}

#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct VariantShot {
    /// It takes the place of the shot's whole camera.
    pub camera: CameraRig,
}
