//! What the threads of a render share: the job, the folder and its journal, and the movie.

use super::duplicates::Duplicates;
use super::tally::Tally;
use crate::backend::{Renderer, Retained};
use crate::movie::MovieWriter;
use crate::output::{Claim, Entry, FolderWriter};
use reelwright_light::BakeOptions;
use reelwright_player::{Player, Subject};
use reelwright_spec::result::OutputFile;
use reelwright_util::Digest;

/// The digests by which a picture is recognised. See [`picture_id`](crate::subject::picture_id) and
/// [`pose_id`](crate::subject::pose_id).
#[derive(Clone, Copy)]
pub struct PictureIds {
    pub picture: Digest,
    pub pose: Option<Digest>,
}

/// Everything that a thread needs to make any picture of a render.
pub struct RunContext<'a> {
    pub player: &'a Player,
    /// What each picture shows, and the name of its file.
    pub subjects: &'a [(Subject, String)],
    pub renderer: &'a Renderer,
    pub bake_options: BakeOptions<'a>,
    pub writer: &'a FolderWriter<'a>,
    /// `None` when everything is to be drawn, as with `--force`.
    pub duplicates: Option<&'a Duplicates>,
    pub movie: Option<&'a MovieWriter>,
    pub tally: &'a Tally<'a>,
    pub threads: usize,
    /// The most memory that the cache and all the threads together may keep between frames.
    pub budget_bytes: u64,
}

impl RunContext<'_> {
    /// An empty cache of layers for one thread, limited to an equal part of the budget.
    pub fn new_retained_layers(&self) -> Retained {
        Retained::with_budget(self.budget_bytes / self.threads as u64)
    }

    pub fn writes_pngs(&self) -> bool {
        self.player.show().output.png || self.movie.is_none()
    }

    pub fn has_alpha(&self) -> bool {
        self.player.show().output.transparent
    }

    /// Whether a picture that is already made may be used in place of drawing it.
    pub fn may_reuse(&self) -> bool {
        self.duplicates.is_some()
    }

    /// Whether a claim comes from an engine (a build and a back end) which draws the same pictures
    /// as this run's.
    pub fn is_same_engine(&self, claim: &Claim) -> bool {
        claim.run.engine.draws_as(&self.writer.header.engine)
    }

    /// Whether a claim is of this very frame of this very job, so that its draw list must be the
    /// same. It is never true for a job that uses the calling program's own scripts, which the
    /// job's hash does not cover.
    pub fn is_same_frame(&self, claim: &Claim, subject: &Subject) -> bool {
        self.player.is_self_contained()
            && claim.run.job_sha256 == self.writer.header.job_sha256
            && subject.frame().is_some()
            && claim.entry.file.frame == subject.frame()
    }

    /// The journal's entry for the file at `index`, with the length and the hash of `contents`.
    pub fn entry(&self, index: usize, ids: PictureIds, contents: &OutputFile) -> Entry {
        Entry {
            file: self.file(index, contents),
            picture_id: ids.picture.to_string(),
            pose_id: ids.pose.map(|id| id.to_string()),
            is_pinned: false,
        }
    }

    /// The file at `index`, with the length and the hash of `contents`.
    pub fn file(&self, index: usize, contents: &OutputFile) -> OutputFile {
        let (subject, name) = &self.subjects[index];
        let mut file = contents.clone();
        file.path = name.clone();
        file.frame = subject.frame();
        file.reused = false;
        file
    }
}
