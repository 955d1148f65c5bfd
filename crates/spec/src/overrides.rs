//! What the caller asks for in place of what the job says, such as a size or only some frames.

use crate::doc::{Backend, JobKind};
use crate::{FrameList, MovieName};
use std::num::NonZeroUsize;
use std::path::PathBuf;

/// Settings that take the place of the job's own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Overrides {
    /// The output folder, relative to the working directory.
    pub out_dir: Option<PathBuf>,
    /// Refuses a job whose documents name a file or a folder outside this one, through links too.
    /// The job's own file and `out_dir` are the caller's choice, and may be anywhere.
    pub root: Option<PathBuf>,
    /// The frames to render.
    pub frames: Option<FrameList>,
    /// Renders only the frames of the scene with this id.
    pub scene: Option<String>,
    /// Renders only the frames of shots with this id.
    pub shot: Option<String>,
    /// The name of one of the job's variants.
    pub variant: Option<String>,
    /// The width and height in pixels.
    pub size: Option<(u32, u32)>,
    /// Letters each frame with its number and its shot.
    pub burn_in: bool,
    /// A movie to write in the output folder.
    pub movie: Option<MovieName>,
    /// Writes PNGs and no movie, whatever the job says.
    pub no_movie: bool,
    /// Whether each frame is written as a PNG.
    pub png: Option<bool>,
    /// What to make.
    pub kind: Option<JobKind>,
    /// What draws the frames.
    pub backend: Option<Backend>,
    /// The graphics adapter for the back ends `wgpu` and `auto`: its number in `reelwright doctor`,
    /// or part of its name.
    pub adapter: Option<String>,
    /// The budget of all caches, in mebibytes. 0 turns them off. It changes no byte of output.
    pub cache_mb: Option<u32>,
    /// The most threads that any work for the job runs on; by default one for each CPU granted.
    pub threads: Option<NonZeroUsize>,
}

impl Overrides {
    /// Whether the caller has asked for only some frames, by number, by scene or by shot.
    #[doc(hidden)]
    pub fn chooses_frames(&self) -> bool {
        self.frames.is_some() || self.scene.is_some() || self.shot.is_some()
    }
}
