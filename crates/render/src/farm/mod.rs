//! Jobs for farm engines: chunks of frames into one folder for each episode, and then a merge.

mod openjd;
mod slurm;

pub use openjd::openjd;
pub use slurm::slurm;

use reelwright_spec::FrameList;
use std::num::NonZeroUsize;

pub struct Plan {
    /// Where `reelwright` is on every node.
    pub program: String,
    pub episodes: Vec<Episode>,
    pub chunk_frames: NonZeroUsize,
    /// The CPUs to ask for, for each chunk.
    pub cpus: Option<NonZeroUsize>,
}

/// Arguments are as the program is to get them, with no quoting.
pub struct Episode {
    /// They rise, and there is at least one.
    pub frames: Vec<u32>,
    /// A chunk adds `--frames`.
    pub render: Vec<String>,
    pub merge: Vec<String>,
}

fn listed(frames: &[u32]) -> String {
    FrameList::of(frames.iter().copied())
        .map(|list| list.to_string())
        .unwrap_or_default()
}
