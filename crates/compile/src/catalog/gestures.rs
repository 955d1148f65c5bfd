//! Finds a gesture among the job's own and the library's.

use crate::paths;
use reelwright_spec::doc::Gesture;
use reelwright_spec::load::library_gesture;
use reelwright_spec::{Code, Diagnostic, Report};
use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

pub(crate) struct Gestures {
    /// The job's gestures, followed by library gestures in order of first use.
    list: RefCell<Vec<Arc<Gesture>>>,
}

impl Gestures {
    pub fn new(own: &[Gesture]) -> Gestures {
        Gestures {
            list: RefCell::new(own.iter().cloned().map(in_key_order).collect()),
        }
    }

    pub fn into_list(self) -> Vec<Arc<Gesture>> {
        self.list.into_inner()
    }

    fn listed(&self, id: &str) -> Option<Arc<Gesture>> {
        self.list
            .borrow()
            .iter()
            .find(|gesture| gesture.id == id)
            .cloned()
    }

    /// The job's or the library's gesture with this id, without counting it as used.
    pub fn unlisted(&self, id: &str) -> Option<Arc<Gesture>> {
        self.listed(id)
            .or_else(|| library_gesture(&id.to_lowercase()).map(in_key_order))
    }

    /// The gesture whose id is written at the JSON Pointer `path`. An unknown id is reported.
    pub fn find(&self, id: &str, path: &str, report: &mut Report) -> Option<Arc<Gesture>> {
        if let Some(gesture) = self.listed(id) {
            return Some(gesture);
        }
        // Library names are case-insensitive.
        let library_id = id.to_lowercase();
        if let Some(gesture) = library_gesture(&library_id) {
            if self.listed(&library_id).is_none() {
                self.list.borrow_mut().push(in_key_order(gesture));
            }
            return self.listed(&library_id);
        }

        if !report.has_lost_ids(paths::GESTURES) {
            let list = self.list.borrow();
            let own_ids = list.iter().map(|gesture| gesture.id.as_str());
            let known =
                || BTreeSet::from_iter(own_ids.chain(reelwright_library::names("gestures")));
            let problem = Diagnostic::new(
                Code::UnknownReference,
                path,
                format!("there is no gesture `{id}`"),
            );
            report.unknown_name(problem, id, known);
        }
        None
    }
}

fn in_key_order(mut gesture: Gesture) -> Arc<Gesture> {
    gesture.keys.sort_by(|a, b| a.at.total_cmp(&b.at));
    Arc::new(gesture)
}
