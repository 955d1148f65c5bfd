//! The [`Player`]: a compiled show, with the cache keys and counters used in drawing it.

use reelwright_compile::{Show, SolvedScene};
use reelwright_spec::Diagnostic;
use reelwright_util::{Digest, Digester};
use std::sync::{Mutex, PoisonError};

/// A show, ready to be asked for any frame, from any number of threads.
pub struct Player {
    show: Show,
    /// A digest of the style and the picture's size, for the cache keys of what depends on them.
    look_digest: Digest,
    work_counts: Mutex<WorkCounts>,
}

/// How many times the player has done each kind of slow work that should not follow the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WorkCounts {
    /// Sets whose still elements were put together for drawing.
    pub stages: usize,
    /// Lightmaps baked, or read back from a store.
    pub bakes: usize,
    /// Moments cut from a lightmap of light in flight.
    pub slices: usize,
    /// Environment maps traced for glass.
    pub surroundings: usize,
}

impl Player {
    pub fn new(show: Show) -> Player {
        let style = serde_json::to_vec(&show.style).expect("a document can be written");
        let mut digester = Digester::default();
        digester
            .list(&style)
            .value([show.output.width, show.output.height]);
        Player {
            look_digest: digester.finish(),
            show,
            work_counts: Mutex::default(),
        }
    }

    pub fn show(&self) -> &Show {
        &self.show
    }

    /// Whether the job's hash covers all that decides its frames.
    pub fn is_self_contained(&self) -> bool {
        self.show.is_self_contained()
    }

    /// The first frame of the actors' drawing (a pose held for several frames) that shows at
    /// `frame`.
    pub fn drawing_at(&self, frame: u32) -> u32 {
        self.show
            .unsolved_scene(self.show.scene_index_at(frame))
            .drawing_frame(frame)
    }

    pub fn work_counts(&self) -> WorkCounts {
        *self
            .work_counts
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn count_work(&self, count: impl FnOnce(&mut WorkCounts)) {
        count(
            &mut self
                .work_counts
                .lock()
                .unwrap_or_else(PoisonError::into_inner),
        );
    }

    pub(crate) fn scene_at(&self, frame: u32) -> Result<SolvedScene<'_>, Box<Diagnostic>> {
        self.show.solved_scene(self.show.scene_index_at(frame))
    }

    /// Starts a cache key for something that the style shapes.
    pub(crate) fn styled_key(&self) -> Digester {
        let mut key = Digester::default();
        key.value(self.look_digest.0);
        key
    }

    /// Lets the cache drop what recent pictures have not used. Every kind of picture calls it
    /// first.
    pub(crate) fn start_picture(&self) {
        self.show.cache.start_frame(self.show.threads);
    }
}
