//! What the threads of a render share: the job, the folder and its journal, and the movie.

use super::duplicates::Duplicates;
use super::tally::Tally;
use crate::backend::Renderer;
use crate::error::Outcome;
use crate::movie::MovieWriter;
use crate::output::{Entry, History, Journal, OutputFolder, Record, RunHeader};
use reelwright_draw::Frame;
use reelwright_light::BakeOptions;
use reelwright_player::{Player, Subject};
use reelwright_raster::RetainedLayers;
use reelwright_spec::result::OutputFile;
use reelwright_util::{Digest, Digester};

/// Everything that a thread needs to make any picture of a render.
pub struct RunContext<'a> {
    pub player: &'a Player,
    /// What each picture shows, and the name of its file.
    pub subjects: &'a [(Subject, String)],
    pub renderer: &'a Renderer,
    pub bake_options: BakeOptions<'a>,
    pub folder: &'a OutputFolder,
    pub header: &'a RunHeader,
    pub journal: &'a Journal,
    /// `None` when everything is to be drawn, as with `--force`.
    pub reuse: Option<Reuse<'a>>,
    pub movie: Option<&'a MovieWriter>,
    pub tally: &'a Tally<'a>,
    pub threads: usize,
    /// The most memory that the cache and all the threads together may keep between frames.
    pub budget_bytes: u64,
}

/// Where to look for a picture that need not be drawn.
#[derive(Clone, Copy)]
pub struct Reuse<'a> {
    pub history: &'a History,
    pub duplicates: &'a Duplicates,
}

impl RunContext<'_> {
    /// An empty cache of layers for one thread, limited to an equal part of the budget.
    pub fn new_retained_layers(&self) -> RetainedLayers {
        RetainedLayers::with_budget(self.budget_bytes / self.threads as u64)
    }

    pub fn writes_pngs(&self) -> bool {
        self.player.show().output.png || self.movie.is_none()
    }

    pub fn has_alpha(&self) -> bool {
        self.player.show().output.transparent
    }

    /// The digest of all that decides the bytes of a picture's file.
    pub fn picture_id(&self, list: &Frame) -> Digest {
        let mut digester = Digester::default();
        digester.value(list.digest().0).value(self.has_alpha());
        digester.finish()
    }

    /// Whether a record is of this very frame of this very job, so that its draw list must be the
    /// same. It is never true for a job that uses the calling program's own scripts, which the
    /// job's hash does not cover.
    pub fn is_same_frame(&self, record: &Record, subject: &Subject) -> bool {
        self.player.is_self_contained()
            && record.run.job_sha256 == self.header.job_sha256
            && subject.frame().is_some()
            && record.entry.file.frame == subject.frame()
    }

    /// Adds to the journal that the file at `index` has the length and the hash of `contents`.
    pub fn record(
        &self,
        index: usize,
        picture_id: String,
        contents: &OutputFile,
    ) -> Outcome<Entry> {
        let (subject, name) = &self.subjects[index];
        let mut file = contents.clone();
        file.path = name.clone();
        file.frame = subject.frame();
        file.reused = false;

        let entry = Entry { file, picture_id };
        self.journal.record(&entry)?;
        Ok(entry)
    }
}
