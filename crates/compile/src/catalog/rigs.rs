//! Finds the rig that a character names, among the job's own and the library's.

use crate::paths;
use reelwright_spec::doc::Rig;
use reelwright_spec::{Code, Diagnostic, Report, check};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) struct Rigs {
    /// The job's own, and those of the library that have been asked for.
    by_id: BTreeMap<String, Arc<Rig>>,
    /// The ids of the job's rigs that may be too faulty to pose a character with.
    unusable: BTreeSet<String>,
}

impl Rigs {
    /// Checks the job's own rigs.
    pub fn new(own: &[Rig], report: &mut Report) -> Rigs {
        let mut by_id = BTreeMap::new();
        let mut unusable = BTreeSet::new();
        for (index, rig) in own.iter().enumerate() {
            let path = format!("{}/{index}", paths::RIGS);
            check::rig(rig, &path, report);

            let id = canonical(&rig.id).to_owned();
            if report.has_errors() {
                unusable.insert(id);
            } else if by_id.insert(id, Arc::new(rig.clone())).is_some() {
                let message = format!("an earlier rig already replaces `{}`", canonical(&rig.id));
                let problem = Diagnostic::new(Code::Duplicate, format!("{path}/id"), message);
                report.error(problem.with_help("give each its own id, or remove one"));
            }
        }
        Rigs { by_id, unusable }
    }

    /// The rig whose id is written at `path`.
    ///
    /// If it is missing or faulty, the job has an error. The default rig then stands in for it, so
    /// that the rest of the job can still be checked.
    pub fn find(&mut self, id: &str, path: &str, report: &mut Report) -> Arc<Rig> {
        if let Some(rig) = self.get(canonical(id)) {
            return rig;
        }

        if !self.unusable.contains(id) && !report.has_lost_ids(paths::RIGS) {
            let own_ids = self.by_id.keys().chain(&self.unusable).map(String::as_str);
            let known = || BTreeSet::from_iter(own_ids.chain(Rig::library_ids()));
            let message = format!("there is no rig `{id}`");
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            report.unknown_name(problem, id, known);
        }
        self.get(Rig::DEFAULT_ID)
            .expect("the library has the default rig")
    }

    fn get(&mut self, id: &str) -> Option<Arc<Rig>> {
        if !self.by_id.contains_key(id) {
            self.by_id.insert(id.into(), Arc::new(Rig::library(id)?));
        }
        self.by_id.get(id).cloned()
    }
}

/// The library's spelling of `id`, since library ids are case-insensitive. Other ids are unchanged.
fn canonical(id: &str) -> &str {
    Rig::library_id(id).unwrap_or(id)
}
