//! Collects a job's problems, and finds the file and line of each.
//!
//! Loading goes on after an error, so that one run reports them all. A wrong value is *repaired*:
//! it is dropped, or a valid stand-in takes its place. The report remembers those places and drops
//! any later problem there, which would be about the stand-in and not about what was written.

use crate::diagnostic::Adviser;
use crate::pointer;
use crate::source::SourceFile;
use crate::{Code, Diagnostic, Diagnostics, Severity};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// Problems of one severity past this many are counted, and not listed.
const MAX_LISTED: usize = 500;

/// The problems found so far. Every `path` is a JSON Pointer into the job, as if all of its
/// documents were written inline.
#[derive(Clone, Default)]
pub struct Report {
    pub adviser: Adviser,
    /// Each file, by the pointer at which it stands in the job.
    sources: BTreeMap<String, Arc<SourceFile>>,
    /// The files whose text no problem may quote, by their names in messages.
    withheld: BTreeMap<String, Withheld>,
    repaired: BTreeSet<String>,
    /// For each item of a list that was merged with the library's, the pointer at which it was
    /// written.
    written_paths: BTreeMap<String, String>,
    errors: ProblemList,
    warnings: ProblemList,
    /// The path and the message of each problem. The copies that a script makes of one element all
    /// have its faults, which are reported once.
    seen: BTreeSet<(String, String)>,
}

/// What stands for the problems in a file that is not quoted.
#[derive(Clone)]
struct Withheld {
    /// The pointer of the field that names the file. A longer one would give away its keys.
    path: String,
    /// What the file should be, such as "a script".
    expected: &'static str,
}

#[derive(Clone, Default)]
struct ProblemList {
    listed: Vec<Diagnostic>,
    unlisted: usize,
}

impl Report {
    pub fn error(&mut self, problem: Diagnostic) {
        self.add(Severity::Error, problem, None);
    }

    pub fn warning(&mut self, problem: Diagnostic) {
        self.add(Severity::Warning, problem, None);
    }

    /// Warns that the value at `path` changes nothing.
    pub fn no_effect(&mut self, path: impl Into<String>, message: impl Into<String>) {
        self.warning(Diagnostic::new(Code::NoEffect, path, message));
    }

    /// Records an error about the name `written`, with advice on which of `choices` was meant.
    pub fn unknown_name<I>(
        &mut self,
        problem: Diagnostic,
        written: &str,
        choices: impl FnOnce() -> I,
    ) where
        I: IntoIterator<Item: AsRef<str>>,
    {
        let is_listed = self.errors.listed.len() < MAX_LISTED;
        let advice = is_listed.then(|| self.adviser.suggest(written, choices));
        self.error(problem.with_advice(advice.flatten()));
    }

    /// Keeps the text of the file `name`, which is named at `path`, out of every problem.
    ///
    /// A job can name any file, such as one of passwords, and its errors go to logs that others
    /// read. `expected` says what the file should have been, as in "a script".
    pub fn withhold(&mut self, name: &str, path: &str, expected: &'static str) {
        let path = path.into();
        self.withheld
            .insert(name.into(), Withheld { path, expected });
    }

    /// Records an error in a setting that came from the caller, and so is in no file.
    pub fn error_in_overrides(&mut self, problem: Diagnostic) {
        self.errors.listed.push(problem);
    }

    /// Records errors and warnings that were gathered elsewhere.
    pub fn extend(&mut self, problems: Diagnostics) {
        for error in problems.errors {
            self.error(error);
        }
        for warning in problems.warnings {
            self.warning(warning);
        }
    }

    /// The value of a result. An error is recorded instead.
    pub fn ok<T>(&mut self, result: Result<T, Box<Diagnostic>>) -> Option<T> {
        result.map_err(|problem| self.error(*problem)).ok()
    }

    /// Records a problem at some bytes of its file, or else at the value that its path names.
    pub(crate) fn add(
        &mut self,
        severity: Severity,
        problem: Diagnostic,
        span: Option<Range<usize>>,
    ) {
        let identity = (problem.path.clone(), problem.message.clone());
        if self.is_within_repair(&problem.path) || self.seen.contains(&identity) {
            return;
        }
        if self.list(severity).listed.len() >= MAX_LISTED {
            self.list(severity).unlisted += 1;
            return;
        }

        // A problem with its own span is never a duplicate: one message can fit several places.
        if span.is_none() {
            self.seen.insert(identity);
        }
        let problem = self.locate_at(problem, span);
        // The problems in a file that is not quoted all read the same, so one is enough.
        let is_withheld = self.withheld_file(&problem).is_some();
        let is_alike = |other: &Diagnostic| other.message == problem.message;
        let listed = &mut self.list(severity).listed;
        if !(is_withheld && listed.iter().any(is_alike)) {
            listed.push(problem);
        }
    }

    fn list(&mut self, severity: Severity) -> &mut ProblemList {
        match severity {
            Severity::Error => &mut self.errors,
            Severity::Warning => &mut self.warnings,
        }
    }

    pub fn has_errors(&self) -> bool {
        !self.errors.listed.is_empty()
    }

    /// The problems, in the order of their files and lines.
    pub fn problems(&self) -> Diagnostics {
        Diagnostics {
            errors: self.errors.sorted(),
            warnings: self.warnings.sorted(),
        }
    }

    /// Notes that the value at `path` was wrong, and is not what was written.
    pub fn mark_repaired(&mut self, path: &str) {
        self.repaired.insert(path.into());
    }

    pub(crate) fn has_repairs(&self) -> bool {
        !self.repaired.is_empty()
    }

    /// Whether the value at `path` was repaired, by itself or as part of one that holds it.
    pub fn is_within_repair(&self, path: &str) -> bool {
        self.has_repairs() && pointer::ancestors(path).any(|above| self.repaired.contains(above))
    }

    /// Whether the value at `path` was replaced, or anything inside it was.
    pub fn overlaps_repair(&self, path: &str) -> bool {
        self.is_within_repair(path) || self.repaired_inside(path).next().is_some()
    }

    /// Whether a repair dropped an item of a list, or its id. If so, a reference to that list which
    /// finds nothing may be right, and should not be reported.
    pub fn has_lost_ids(&self, list_path: &str) -> bool {
        let is_item_or_its_id = |rest: &str| matches!(rest.split_once('/'), None | Some((_, "id")));
        self.is_within_repair(list_path) || self.repaired_inside(list_path).any(is_item_or_its_id)
    }

    /// The repaired places inside the value at `path`, each as the rest of its pointer.
    fn repaired_inside(&self, path: &str) -> impl Iterator<Item = &str> {
        let prefix = format!("{path}/");
        let later = self.repaired.range(prefix.clone()..);
        later.map_while(move |repaired| repaired.strip_prefix(&prefix))
    }

    /// Notes that the value at `path` stands at `written_path` in its file.
    pub(crate) fn note_written_at(&mut self, path: String, written_path: String) {
        self.written_paths.insert(path, written_path);
    }

    fn as_written(&self, path: &str) -> Option<String> {
        let (merged, written) =
            pointer::ancestors(path).find_map(|above| self.written_paths.get_key_value(above))?;
        Some(format!("{written}{}", &path[merged.len()..]))
    }

    pub(crate) fn add_source(&mut self, path: &str, source: Arc<SourceFile>) {
        self.sources.insert(path.into(), source);
    }

    /// The files that hold `path`, from the innermost out to the job's own.
    pub(crate) fn sources_holding(
        &self,
        path: &str,
    ) -> impl Iterator<Item = (&String, &Arc<SourceFile>)> {
        pointer::ancestors(path).filter_map(|above| self.sources.get_key_value(above))
    }

    /// The folder that a file's name resolves against, if it is written at `path`.
    pub fn folder_of(&self, path: &str) -> PathBuf {
        let innermost = self.sources_holding(path).next();
        innermost
            .map_or(Path::new(""), |(_, source)| &source.folder)
            .into()
    }

    /// Gives a problem its file and line, unless it has them.
    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        self.locate_at(problem, None)
    }

    fn withheld_file(&self, problem: &Diagnostic) -> Option<(&String, &Withheld)> {
        self.withheld.get_key_value(problem.file.as_ref()?)
    }

    fn locate_at(&self, problem: Diagnostic, span: Option<Range<usize>>) -> Diagnostic {
        let mut problem = self.place_in_file(problem, span);
        let Some((name, Withheld { path, expected })) = self.withheld_file(&problem) else {
            return problem;
        };
        problem.path = path.clone();
        problem.message = format!("`{name}` is not {expected}, or has a mistake on this line");
        let help = "check the file's name; its text is not shown, since it may be private";
        problem.unquoted().with_help(help)
    }

    fn place_in_file(&self, mut problem: Diagnostic, span: Option<Range<usize>>) -> Diagnostic {
        if problem.file.is_some() {
            return problem;
        }
        if let Some(path) = self.as_written(&problem.path) {
            problem.path = path;
        }
        let Some((root_path, source)) = self.sources_holding(&problem.path).next() else {
            return problem;
        };

        // A path may name what is not in the file: a default, or a key that a shorthand implies.
        // The problem is then placed at the last value on the way that was written.
        let mut node = source.root();
        let mut written_path = root_path.clone();
        for step in problem.path[root_path.len()..].split('/').skip(1) {
            let Some(child) = node.child(&pointer::unescaped(step)) else {
                break;
            };
            node = child;
            written_path = format!("{written_path}/{step}");
        }
        problem.path = written_path;
        problem.placed(
            &source.name,
            &source.text,
            span.unwrap_or(node.span.clone()),
        )
    }
}

impl ProblemList {
    fn sorted(&self) -> Vec<Diagnostic> {
        let mut problems = self.listed.clone();
        problems.sort_by(|a, b| (&a.file, a.line, a.column).cmp(&(&b.file, b.line, b.column)));
        if self.unlisted > 0 {
            let message = format!("and {} more, not listed", self.unlisted);
            problems.push(Diagnostic::new(Code::InvalidValue, "", message));
        }
        problems
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Source;

    #[test]
    fn nothing_more_is_said_of_a_repaired_value() {
        let mut report = Report::default();
        report.mark_repaired("/sets/0/elements/2");
        report.no_effect("/sets/0/elements/2/color", "about a stand-in");
        report.no_effect("/sets/0/elements/20/color", "about what was written");

        assert_eq!(report.problems().warnings.len(), 1);
        assert!(report.overlaps_repair("/sets/0") && !report.is_within_repair("/sets/0"));
        assert!(report.has_lost_ids("/sets/0/elements") && !report.has_lost_ids("/sets"));
    }

    #[test]
    fn a_default_is_placed_at_the_object_that_lacks_it() {
        let text = "{\n\"output\": {}\n}".to_owned();
        let source = Source::parse("job.json", Path::new(""), text, "").unwrap();
        let mut report = Report::default();
        report.add_source("", source.file);

        let problem = report.locate(Diagnostic::new(Code::InvalidValue, "/output/width", ""));
        assert_eq!((problem.path.as_str(), problem.line), ("/output", Some(2)));
    }
}
