//! Checks a job's total size with its includes expanded, before the job is validated.
//!
//! A document counts each time that it is included. Otherwise a small job could name one large file
//! thousands of times, and take all the memory.

use super::extension;
use crate::files::{FileKind, JobFiles, resolve};
use crate::json::{Json, Node};
use crate::json_size::Counts;
use crate::source::Source;
use crate::{Diagnostic, Report};
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

/// The members of `documents` that are lists. Each is also the name of a *shelf*, the library's
/// folder for that kind of document.
const LISTS: [&str; 8] = [
    "sets",
    "kits",
    "characters",
    "rigs",
    "props",
    "gestures",
    "fx",
    "scripts",
];
const TIMELINE: &str = "/documents/timeline";

/// Fails at the include that takes the job past a limit.
pub(super) fn check(
    job: &Source,
    files: &mut JobFiles,
    report: &mut Report,
) -> Result<(), Box<Diagnostic>> {
    let Some(documents) = job.root.child("documents") else {
        return Ok(());
    };
    let mut counter = Counter {
        files,
        total: Counts::of(&job.file.text).unwrap_or_default(),
        by_file: BTreeMap::new(),
    };

    for list in LISTS {
        counter.add_list(documents, list, &job.file.folder, "/documents")?;
    }
    if let Some(style) = documents.child("style") {
        counter.add(style, &job.file.folder, "styles", "/documents/style")?;
    }
    let Some(timeline) = documents.child("timeline") else {
        return Ok(());
    };
    counter.add(timeline, &job.file.folder, "timelines", TIMELINE)?;

    // The timeline is the one document that includes others: its scenes.
    let Json::Text(written) = &timeline.json else {
        return counter.add_list(timeline, "scenes", &job.file.folder, TIMELINE);
    };
    let file = resolve(&job.file.folder, written);
    let Ok(timeline) = Source::open(&file, TIMELINE, counter.files) else {
        return Ok(());
    };
    let counted = counter.add_list(&timeline.root, "scenes", &timeline.file.folder, TIMELINE);
    if counted.is_err() {
        report.add_source(TIMELINE, timeline.file);
    }
    counted
}

struct Counter<'a, 'source> {
    files: &'a mut JobFiles<'source>,
    total: Counts,
    by_file: BTreeMap<PathBuf, Counts>,
}

impl Counter<'_, '_> {
    /// Adds the documents that the list `key` of `parent` includes.
    fn add_list(
        &mut self,
        parent: &Node,
        key: &str,
        folder: &Path,
        path: &str,
    ) -> Result<(), Box<Diagnostic>> {
        let Some(Json::Array(items)) = parent.child(key).map(|list| &list.json) else {
            return Ok(());
        };
        for (index, item) in items.iter().enumerate() {
            self.add(item, folder, key, &format!("{path}/{key}/{index}"))?;
        }
        Ok(())
    }

    /// Adds the document that `node` names, unless it is written inline and so is counted already.
    fn add(
        &mut self,
        node: &Node,
        folder: &Path,
        shelf: &str,
        path: &str,
    ) -> Result<(), Box<Diagnostic>> {
        let named = node.child(extension::KEY).unwrap_or(node);
        let Json::Text(written) = &named.json else {
            return Ok(());
        };
        let counts = match written.strip_prefix("library:") {
            Some(name) => counts_of(reelwright_library::text(shelf, name)),
            None => *self
                .by_file
                .entry(resolve(folder, written))
                .or_insert_with_key(|file| {
                    counts_of(
                        self.files
                            .text(file, FileKind::Document, path)
                            .ok()
                            .as_deref(),
                    )
                }),
        };

        self.total.include(counts);
        match self.total.past_limit(path) {
            Some(problem) => Err(problem.into()),
            None => Ok(()),
        }
    }
}

/// A document that cannot be read counts for nothing here. It is reported when the job is parsed.
fn counts_of(text: Option<&str>) -> Counts {
    text.and_then(|text| Counts::of(text).ok())
        .unwrap_or_default()
}
