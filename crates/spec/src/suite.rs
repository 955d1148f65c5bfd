//! A suite of golden frames.

use crate::value::Size;
use crate::{FrameList, Overrides};
use schemars::JsonSchema;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::path::PathBuf;

/// Pictures that must not change, for `reelwright golden`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Suite {
    /// `"1.0"`. A newer minor version is read with a warning; another major version is refused.
    pub schema_version: Option<String>,
    /// The folder of the golden PNGs, relative to the suite's file.
    #[serde(default = "default_goldens")]
    pub goldens: PathBuf,
    /// The size for every job that is given none here; by default each job's own.
    pub size: Option<Size>,
    #[serde(default)]
    pub tolerance: Tolerances,
    /// What to draw.
    #[schemars(length(min = 1))]
    pub jobs: Vec<SuiteJob>,
}

fn default_goldens() -> PathBuf {
    "goldens".into()
}

/// How far each back end may be from the goldens. `cpu` draws them, and must match them exactly.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Tolerances {
    pub wgpu: Tolerance,
}

/// How alike two pictures must be. The defaults catch one wrong mouth in a 640×360 wide shot.
#[derive(Clone, Copy, Debug, serde::Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Tolerance {
    /// Pixels are alike if no channel, alpha among them, differs by more than this.
    pub levels: u8,
    /// The share of the pixels that must be alike.
    #[schemars(range(min = 0, max = 1))]
    pub share: f64,
    /// The most difference beyond `levels` that any 6×6 window may hold, in pixels gone from black to white.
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

/// Some pictures of one job. A lone one's golden is `NAME.png`; otherwise each is `NAME_`, its frame or its own name, and `.png`.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct SuiteJob {
    /// The job's file, relative to the suite's.
    pub job: PathBuf,
    /// Starts the names of its goldens; by default the name of the job's file.
    pub name: Option<String>,
    /// By default the job's own, unless there are `stills`.
    pub frames: Option<FrameList>,
    /// Frames by name, so that a golden keeps its name when the episode is retimed.
    #[serde(default)]
    pub stills: BTreeMap<String, u32>,
    /// For a job of sheets or views: the pictures to keep, by the names of their files without `.png`.
    #[serde(default)]
    pub only: Vec<String>,
    /// In place of the suite's.
    pub size: Option<Size>,
    /// One of the job's variants.
    pub variant: Option<String>,
    /// Letters each frame with its number and its shot.
    #[serde(default)]
    pub burn_in: bool,
}

impl SuiteJob {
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
