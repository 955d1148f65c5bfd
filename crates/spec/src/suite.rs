//! The suite file, which `reelwright golden` reads.
//!
//! A *golden* is a picture that someone has looked at and approved. A *suite* lists the frames that
//! must go on matching their goldens. The doc comments on its fields become the descriptions in its
//! JSON Schema and in the manual's reference page, so they are written for users.

use crate::value::Size;
use crate::{FrameList, Overrides};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A list of pictures that must go on matching their goldens, which are approved copies.
/// `reelwright golden` checks and updates them.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    /// The version of the suite format. A newer minor version than `1.0` is read if all of its keys
    /// are known, and another major version is refused.
    pub schema_version: Option<String>,
    /// The folder of the golden PNGs, relative to the suite's file.
    #[serde(default = "default_goldens")]
    pub goldens: PathBuf,
    /// The size to draw at, such as `640x360`, for each of `jobs` that gives no `size`. By default
    /// each is drawn at the size in its own job file.
    pub size: Option<Size>,
    /// How far the `wgpu` back end's pictures may differ from the goldens.
    #[serde(default)]
    pub tolerance: Tolerances,
    /// The jobs to draw, and the frames of each.
    #[schemars(length(min = 1))]
    pub jobs: Vec<SuiteJob>,
}

fn default_goldens() -> PathBuf {
    "goldens".into()
}

/// How far each back end's pictures may differ from the goldens. `cpu` writes the goldens, and must
/// match them exactly.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tolerances {
    /// The difference that is allowed for the `wgpu` back end.
    pub wgpu: Tolerance,
}

/// How far a picture may differ from its golden. The defaults are strict enough to catch one wrong
/// mouth shape in a wide shot at 640×360.
#[derive(Clone, Copy, Debug, serde::Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Tolerance {
    /// The largest difference, out of 255, in any channel of two pixels that count as alike. Alpha
    /// is compared too.
    pub levels: u8,
    /// The fraction of all pixels that must be alike.
    #[schemars(range(min = 0, max = 1))]
    pub share: f64,
    /// The largest total difference beyond `levels` in any block of 6×6 pixels. One pixel that goes
    /// from black to white counts as 1.
    #[schemars(range(min = 0, max = 36))]
    pub cluster: f64,
}

impl Default for Tolerance {
    fn default() -> Tolerance {
        Tolerance {
            levels: 2,
            share: 0.998,
            cluster: 0.6,
        }
    }
}

/// The pictures that a suite takes from one job. If there is only one, its golden is `NAME.png`.
/// Otherwise each is `NAME_LABEL.png`, where the label is the picture's frame or its own name.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SuiteJob {
    /// The job's file, relative to the suite's file.
    pub job: PathBuf,
    /// The `NAME` that starts the file names of its goldens. By default it is the name of the job's
    /// file.
    pub name: Option<String>,
    /// The frames to draw, such as `0-240x48`. By default they are the job's own, unless there are
    /// `stills`.
    pub frames: Option<FrameList>,
    /// Frames to draw, each under a name, so that its golden keeps that name if the episode is
    /// retimed.
    #[serde(default)]
    pub stills: BTreeMap<String, u32>,
    /// For a job that makes sheets or views, the pictures to keep, by their file names without
    /// `.png`. By default all are kept.
    #[serde(default)]
    pub only: Vec<String>,
    /// The size to draw this job at, such as `640x360`, in place of the suite's `size`.
    pub size: Option<Size>,
    /// The name of one of the job's `variants` to draw, in place of the main version.
    pub variant: Option<String>,
    /// Whether each frame has its number, scene and shot printed on it.
    #[serde(default)]
    pub burn_in: bool,
}

impl SuiteJob {
    /// The changes to the job that make it draw these pictures, and no movie.
    pub fn overrides(&self, suite: &Suite) -> Overrides {
        let listed = self.frames.iter().flat_map(|frames| frames.within_limit());
        Overrides {
            frames: FrameList::of(listed.chain(self.stills.values().copied())),
            size: self
                .size
                .or(suite.size)
                .map(|Size(width, height)| (width, height)),
            variant: self.variant.clone(),
            burn_in: self.burn_in,
            no_movie: true,
            ..Overrides::default()
        }
    }
}
