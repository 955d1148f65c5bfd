//! Decides whether the file that the folder already has for a picture can be kept.

use super::context::RunContext;
use super::tally::Stage;
use crate::output::{Claim, Entry};

/// What earlier runs of this run's engine claim about one file.
pub struct EarlierFile<'a> {
    run: &'a RunContext<'a>,
    name: &'a str,
    claims: Vec<Claim<'a>>,
}

impl<'a> EarlierFile<'a> {
    /// It has no claims if the run may keep no file.
    pub fn new(run: &'a RunContext<'a>, name: &'a str) -> EarlierFile<'a> {
        let mut claims = Vec::new();
        if run.may_reuse() && run.writes_pngs() {
            claims.extend(run.writer.earlier_record().claims(name));
            claims.retain(|claim| run.is_same_engine(claim));
        }
        EarlierFile { run, name, claims }
    }

    /// Whether any claim passes a test, whatever the file's bytes may now be.
    fn is_claimed(&self, passes: impl Fn(&Claim) -> bool) -> bool {
        self.claims.iter().any(passes)
    }

    /// The entry of a claim that passes a test and matches the file's bytes, which are then left in
    /// `contents`. The file is read only if some claim passes.
    pub fn confirm(
        &mut self,
        passes: impl Fn(&Claim) -> bool,
        contents: &mut Vec<u8>,
    ) -> Option<&'a Entry> {
        if !self.is_claimed(&passes) {
            return None;
        }
        let run = self.run;
        let record = run.writer.earlier_record();
        self.claims = run.tally.timed(Stage::Check, || {
            record.confirmed(run.writer.folder, self.name, contents)
        });
        self.claims.retain(|claim| run.is_same_engine(claim));

        let claim = self.claims.iter().find(|claim| passes(claim))?;
        Some(claim.entry)
    }
}
