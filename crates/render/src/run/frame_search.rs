//! Finds, for a merge, which of the files in a folder show the job's frames.
//!
//! A file shows a frame if a run of this very job wrote it. After an edit it may still do so, as
//! when only the music has changed. The frame is then evaluated, to see whether its draw list is
//! the one that the file was drawn from.

use super::reconcile::FoundFrame;
use crate::error::Outcome;
use crate::options::RunOptions;
use crate::output::{BakeStore, Claim, Edition, OutputFolder, Record};
use crate::subject::picture_id;
use crate::workers::Workers;
use reelwright_light::BakeOptions;
use reelwright_player::Player;

/// A search of one folder for one job's frames.
pub struct FrameSearch<'a> {
    player: &'a Player,
    record: &'a Record,
    folder: &'a OutputFolder,
    bakes: BakeStore<'a>,
    threads: usize,
    job_sha256: String,
    edition: Edition,
}

impl<'a> FrameSearch<'a> {
    pub fn new(
        player: &'a Player,
        record: &'a Record,
        folder: &'a OutputFolder,
        threads: usize,
    ) -> FrameSearch<'a> {
        FrameSearch {
            player,
            record,
            folder,
            bakes: BakeStore::open(folder, true),
            threads,
            job_sha256: player.show().job_sha256.to_string(),
            edition: Edition::of(player.show()),
        }
    }

    /// Hashes the file of each frame that the job asks for, in order.
    pub fn run(&self, workers: &Workers, options: &RunOptions) -> Outcome<Vec<FoundFrame<'a>>> {
        let frames = self.player.show().frames();
        workers.map_with(frames.len(), Vec::new, |contents, index| {
            options.ensure_running()?;
            self.find(frames[index], contents)
        })
    }

    /// `contents` is working memory.
    fn find(&self, frame: u32, contents: &mut Vec<u8>) -> Outcome<FoundFrame<'a>> {
        let name = self.player.show().output.pattern.name(frame);
        let mut claims = self.record.confirmed(self.folder, &name, contents);
        let is_intact = !claims.is_empty();
        claims.retain(|claim| claim.entry.file.frame == Some(frame));

        let is_of_this_job = |claim: &Claim| claim.run.job_sha256 == self.job_sha256;
        if claims.iter().any(is_of_this_job) {
            claims.retain(is_of_this_job);
        } else {
            claims = self.unchanged_by_edits(frame, claims)?;
        }
        Ok(FoundFrame {
            frame,
            is_intact,
            claims,
        })
    }

    /// Those of an earlier version's claims whose draw list is still that of `frame`.
    fn unchanged_by_edits(
        &self,
        frame: u32,
        mut claims: Vec<Claim<'a>>,
    ) -> Outcome<Vec<Claim<'a>>> {
        // Frames of another size cannot match, and need not be evaluated to show it.
        claims.retain(|claim| {
            let made = claim.run.provenance.as_ref();
            made.is_none_or(|made| made.edition.looks_like(&self.edition))
        });
        if claims.is_empty() {
            return Ok(claims);
        }

        let bake_options = BakeOptions {
            store: Some(&self.bakes),
            threads: self.threads,
        };
        let list = self.player.evaluate_in(frame, &bake_options)?;
        let picture_id = picture_id(self.player, &list).to_string();
        claims.retain(|claim| claim.entry.picture_id == picture_id);
        Ok(claims)
    }
}
