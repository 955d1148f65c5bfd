//! What a farm is to run, in terms that suit any scheduler.

use reelwright_spec::FrameList;
use std::num::NonZeroUsize;

/// The work for a farm.
pub struct Plan {
    /// Where the `reelwright` program is on every node.
    pub program: String,
    /// The jobs to render.
    pub episodes: Vec<Episode>,
    /// The most frames in one chunk.
    pub chunk_frames: NonZeroUsize,
    /// The CPUs to ask the scheduler for, for each chunk.
    pub cpus: Option<NonZeroUsize>,
}

/// One job. Its arguments are as the program is to receive them, with no quoting.
pub struct Episode {
    /// In rising order. There is at least one.
    pub frames: Vec<u32>,
    /// The arguments that render a chunk, except for `--frames`.
    pub render_arguments: Vec<String>,
    /// The arguments that merge the chunks.
    pub merge_arguments: Vec<String>,
    /// Whether its chunks are drawn on a GPU, which the scheduler must then be asked for.
    pub needs_gpu: bool,
}

impl Plan {
    /// Each of an episode's chunks, as `--frames` takes it.
    pub(super) fn chunks_of(&self, episode: &Episode) -> Vec<String> {
        let chunks = episode.frames.chunks(self.chunk_frames.get());
        chunks.map(frame_list).collect()
    }
}

/// Frames as `--frames` takes them, such as `0-47` or `0-46x2,99`.
pub(super) fn frame_list(frames: &[u32]) -> String {
    let list = FrameList::of(frames.iter().copied());
    list.map(|list| list.to_string()).unwrap_or_default()
}
