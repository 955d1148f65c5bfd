//! Collects problems, and finds the file and line of each.

use super::source::Source;
use crate::{Code, Diagnostic, Diagnostics, Severity};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

/// More than this many problems of one severity are counted, not listed.
const MAX_LISTED: usize = 500;

#[derive(Clone, Default)]
pub(super) struct Report {
    /// Each file, by the JSON Pointer at which it stands in the job.
    sources: BTreeMap<String, Arc<Source>>,
    /// Values that were wrong, and have been dropped or replaced so that checking can go on.
    repaired: BTreeSet<String>,
    pub files: super::files::Named,
    found: Diagnostics,
    unlisted: [usize; 2],
    /// The place and the message of each one listed. Copies that a script has made of one element share its faults.
    said: BTreeSet<(String, String)>,
}

/// The JSON Pointer one step below `path`.
pub(super) fn below(path: &str, step: impl ToString) -> String {
    format!(
        "{path}/{}",
        step.to_string().replace('~', "~0").replace('/', "~1")
    )
}

/// `path` and each pointer above it, up to the root.
fn and_above(path: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(path), |path| {
        path.rfind('/').map(|slash| &path[..slash])
    })
}

impl Report {
    pub fn add_source(&mut self, path: &str, source: Arc<Source>) {
        self.sources.insert(path.into(), source);
    }

    /// The innermost file that holds `path`, and the pointer at which that file stands.
    pub fn source_of(&self, path: &str) -> Option<(&String, &Arc<Source>)> {
        and_above(path).find_map(|above| self.sources.get_key_value(above))
    }

    /// The names of the files that hold `path`, from the job's own inward.
    pub fn files_holding(&self, path: &str) -> Vec<&str> {
        let mut names: Vec<_> = and_above(path)
            .filter_map(|above| Some(self.sources.get(above)?.name.as_str()))
            .collect();
        names.reverse();
        names
    }

    pub fn mark_repaired(&mut self, path: &str) {
        self.repaired.insert(path.into());
    }

    /// Whether the value at `path`, or one above or below it, is not what was written.
    pub fn is_repaired(&self, path: &str) -> bool {
        let inside = format!("{path}/");
        self.is_replaced(path)
            || self
                .repaired
                .range(inside.clone()..)
                .next()
                .is_some_and(|p| p.starts_with(&inside))
    }

    /// Whether the value at `path`, or one above it, is not what was written.
    pub fn is_replaced(&self, path: &str) -> bool {
        and_above(path).any(|above| self.repaired.contains(above))
    }

    pub fn error(&mut self, problem: Diagnostic) {
        self.add(Severity::Error, problem, None);
    }

    /// Records an error in a setting that came from the caller, not from a file.
    pub fn error_outside_files(&mut self, problem: Diagnostic) {
        self.found.errors.push(problem);
    }

    pub fn warning(&mut self, problem: Diagnostic) {
        self.add(Severity::Warning, problem, None);
    }

    /// Records a problem, at `span` or else at the value that its path names. One about a value that has already been
    /// replaced would only be an echo, and is dropped.
    pub fn add(&mut self, severity: Severity, problem: Diagnostic, span: Option<Range<usize>>) {
        let count = if severity == Severity::Error {
            self.found.errors.len()
        } else {
            self.found.warnings.len()
        };
        let saying = (problem.path.clone(), problem.message.clone());
        if self.is_replaced(&problem.path) || self.said.contains(&saying) {
            return;
        } else if count >= MAX_LISTED {
            return self.unlisted[severity as usize] += 1;
        }
        // Those with a place of their own are not copies, though they may be worded alike.
        self.said.extend(span.is_none().then_some(saying));
        let problem = self.locate(problem, span);
        if severity == Severity::Error {
            &mut self.found.errors
        } else {
            &mut self.found.warnings
        }
        .push(problem);
    }

    /// Gives a problem its file and line, unless it has them.
    pub fn locate(&self, mut problem: Diagnostic, span: Option<Range<usize>>) -> Diagnostic {
        if let Some((root, source)) = self
            .source_of(&problem.path)
            .filter(|_| problem.file.is_none())
        {
            let (mut node, mut written) = (&source.root, root.clone());
            for step in problem.path[root.len()..].split('/').skip(1) {
                let Some(child) = node.child(&step.replace("~1", "/").replace("~0", "~")) else {
                    break;
                };
                (node, written) = (child, format!("{written}/{step}"));
            }
            // A default, or a bare value standing for a list of keys, is reported at what was written.
            problem.path = written;
            problem = problem.placed(
                &source.name,
                &source.text,
                span.unwrap_or(node.span.clone()),
            );
        }
        problem
    }

    /// The problems, in the order of their files and lines.
    pub fn take_problems(&mut self) -> Diagnostics {
        for (list, unlisted) in [&mut self.found.errors, &mut self.found.warnings]
            .into_iter()
            .zip(self.unlisted)
        {
            list.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
            if unlisted > 0 {
                list.push(Diagnostic::new(
                    Code::InvalidValue,
                    "",
                    format!("and {unlisted} more, not listed"),
                ));
            }
        }
        std::mem::take(&mut self.found)
    }
}
