//! Looks up the ids in one list of a job, and reports those that name nothing.

use reelwright_spec::diagnostic::suggest;
use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;

#[derive(Clone)]
pub(crate) struct Ids {
    /// What one of them is called in a message.
    noun: &'static str,
    index_by_id: BTreeMap<String, usize>,
    /// False if part of the list could not be read, so that an unknown name may be no mistake.
    is_complete: bool,
}

impl Ids {
    pub fn new<'a>(
        noun: &'static str,
        list_path: &str,
        ids: impl IntoIterator<Item = &'a String>,
        report: &Report,
    ) -> Ids {
        Ids {
            noun,
            index_by_id: ids.into_iter().cloned().zip(0..).collect(),
            is_complete: !report.has_lost_ids(list_path),
        }
    }

    /// Stands for a list that could not be found. No name is in it, and none is reported.
    pub fn unknown() -> Ids {
        Ids {
            noun: "",
            index_by_id: BTreeMap::new(),
            is_complete: false,
        }
    }

    /// Notes that the list lacks some of what it should have.
    pub fn mark_incomplete(&mut self) {
        self.is_complete = false;
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.index_by_id.get(id).copied()
    }

    /// The index of an id that is written at `path`. If there is none, the job has an error.
    pub fn find(&self, id: &str, path: &str, report: &mut Report) -> Option<usize> {
        let index = self.get(id);
        if index.is_none() && self.is_complete {
            let message = format!("there is no {} `{id}`", self.noun);
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            report.error(problem.with_help(suggest(id, self.index_by_id.keys())));
        }
        index
    }
}
