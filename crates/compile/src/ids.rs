//! Maps the ids in one list of a job to their indices, and reports unknown ids.

use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;

#[derive(Clone)]
pub(crate) struct Ids {
    /// What messages call an item of the list, such as "actor".
    noun: &'static str,
    index_by_id: BTreeMap<String, usize>,
    /// False if part of the list could not be read, so that an unknown name may be no mistake.
    is_complete: bool,
    /// What to advise if the list is empty.
    help: Option<&'static str>,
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
            help: None,
        }
    }

    /// A placeholder for a list that could not be found. Every look-up fails without a new error.
    pub fn unknown() -> Ids {
        Ids {
            noun: "",
            index_by_id: BTreeMap::new(),
            is_complete: false,
            help: None,
        }
    }

    pub fn with_help_if_empty(self, help: &'static str) -> Ids {
        Ids {
            help: Some(help),
            ..self
        }
    }

    /// Notes that ids may be missing from the list, so that unknown ids are no longer reported.
    pub fn mark_incomplete(&mut self) {
        self.is_complete = false;
    }

    pub fn is_complete(&self) -> bool {
        self.is_complete
    }

    pub fn all(&self) -> impl Iterator<Item = &String> {
        self.index_by_id.keys()
    }

    pub fn get(&self, id: &str) -> Option<usize> {
        self.index_by_id.get(id).copied()
    }

    /// The index of the id that is written at the JSON Pointer `path`. An unknown id is reported,
    /// unless the list is incomplete, in which case the job already has an error.
    pub fn find(&self, id: &str, path: &str, report: &mut Report) -> Option<usize> {
        let index = self.get(id);
        if index.is_none() && self.is_complete {
            let message = format!("there is no {} `{id}`", self.noun);
            let problem = Diagnostic::new(Code::UnknownReference, path, message);
            match self.help {
                Some(help) if self.index_by_id.is_empty() => report.error(problem.with_help(help)),
                _ => report.unknown_name(problem, id, || self.index_by_id.keys()),
            }
        }
        index
    }
}
