//! Finds a gesture among the job's own and the library's.

use crate::paths;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::Gesture;
use reelwright_spec::load::library_gesture;
use reelwright_spec::{Code, Diagnostic, Report};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub(crate) struct Gestures {
    /// The job's own, and those of the library that have been asked for.
    by_id: RefCell<BTreeMap<String, Arc<Gesture>>>,
}

impl Gestures {
    pub fn new(own: &[Gesture]) -> Gestures {
        let by_id = own.iter().map(|gesture| (gesture.id.clone(), in_key_order(gesture.clone())));
        Gestures { by_id: RefCell::new(by_id.collect()) }
    }

    /// The library's names are words of the format, and so may be written in any case.
    pub fn find(&self, id: &str, path: &str, report: &mut Report) -> Option<Arc<Gesture>> {
        let mut by_id = self.by_id.borrow_mut();
        if let Some(gesture) = by_id.get(id) {
            return Some(gesture.clone());
        }
        let library_id = id.to_lowercase();
        if let Some(gesture) = library_gesture(&library_id) {
            return Some(by_id.entry(library_id).or_insert_with(|| in_key_order(gesture)).clone());
        }

        if !report.has_lost_ids(paths::GESTURES) {
            let own_ids = by_id.keys().map(String::as_str);
            let known: BTreeSet<_> = own_ids.chain(reelwright_library::names("gestures")).collect();
            let problem = Diagnostic::new(Code::UnknownReference, path, format!("there is no gesture `{id}`"));
            report.error(problem.with_help(suggest(id, known)));
        }
        None
    }
}

fn in_key_order(mut gesture: Gesture) -> Arc<Gesture> {
    gesture.keys.sort_by(|a, b| a.at.total_cmp(&b.at));
    Arc::new(gesture)
}
