//! Reads a job, with every document that it includes.

use super::shape::Shapes;
use super::size;
use super::walk::{Walker, typed};
use crate::doc::Job;
use crate::files::JobFiles;
use crate::source::Source;
use crate::{Diagnostic, Report};
use reelwright_util::Digest;
use serde_json::Value;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::LazyLock;

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::of::<Job>);

/// Where a job's own JSON comes from.
#[derive(Clone, Copy)]
pub enum JobInput<'a> {
    File(&'a Path),
    /// Relative paths in the text resolve against `folder`.
    Text {
        text: &'a str,
        folder: &'a Path,
    },
}

impl<'a> JobInput<'a> {
    /// The job's file, if it has one.
    pub fn file(self) -> Option<&'a Path> {
        match self {
            JobInput::File(file) => Some(file),
            JobInput::Text { .. } => None,
        }
    }
}

/// A job as it was written.
///
/// The digests cover what the JSON says, and not how it was laid out: comments, the order of keys
/// and the file that each document comes from do not count.
pub struct WrittenJob {
    pub job: Job,
    pub documents_digest: Digest,
    /// The digest of each variant's shots and overlays, by the variant's name.
    pub variant_digests: BTreeMap<String, Digest>,
}

/// Reads a job. It gives `None` only if the job is too broken to check further.
///
/// Otherwise `report` may still have errors, and each wrong value has a stand-in.
pub fn job(input: JobInput, files: &mut JobFiles, report: &mut Report) -> Option<WrittenJob> {
    let mut clean = clean_json(input, files, report)?;
    clean.sort_all_objects();
    let documents_digest = digest_of(&[&clean["documents"]]);
    let mut variant_digests = BTreeMap::new();
    for (name, variant) in clean["variants"].as_object().into_iter().flatten() {
        let digest = digest_of(&[&variant["shots"], &variant["overlays"]]);
        variant_digests.insert(name.clone(), digest);
    }

    Some(WrittenJob {
        job: typed(clean, report)?,
        documents_digest,
        variant_digests,
    })
}

/// The job as checked JSON, with its included documents in place.
fn clean_json(input: JobInput, files: &mut JobFiles, report: &mut Report) -> Option<Value> {
    let source = report.ok(open(input, files))?;
    report.add_source("", source.file.clone());

    let size = size::check(&source, files, report);
    report.ok(size)?;
    Walker::new(files, report).versioned_file(source, &SHAPES)
}

/// Parses the file that the user gave, from which all others are reached.
pub(super) fn open(input: JobInput, files: &mut JobFiles) -> Result<Source, Box<Diagnostic>> {
    match input {
        JobInput::File(file) => {
            files.start_at_file(file)?;
            Source::open(file, "", files)
        }
        JobInput::Text { text, folder } => {
            files.start_in_folder(folder)?;
            Source::parse("job", folder, text.into(), "")
        }
    }
}

fn digest_of(values: &[&Value]) -> Digest {
    Digest::of(&serde_json::to_vec(values).expect("JSON can be written as JSON"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Code;
    use crate::files::Memory;

    fn read(files: &[(&str, &str)]) -> (Option<WrittenJob>, Report) {
        let mut memory = Memory::default();
        for (name, text) in files {
            memory.insert(name, *text);
        }
        let mut report = Report::default();
        let input = JobInput::File(Path::new("show/job.json"));
        let written = job(input, &mut JobFiles::new(&memory), &mut report);
        (written, report)
    }

    fn digest(files: &[(&str, &str)]) -> Digest {
        read(files).0.unwrap().documents_digest
    }

    #[test]
    fn the_digest_follows_what_is_said_and_not_how() {
        let inline = r#"{"documents": {"sets": [{"id": "a", "ceilingM": 3}]}}"#;
        let including = r#"{"frames": 4, "documents": {"sets": ["sets/a.json"]}}"#;
        let plain = digest(&[("show/job.json", inline)]);
        let with_set = |set| digest(&[("show/job.json", including), ("show/sets/a.json", set)]);

        assert_eq!(
            with_set("{\"ceilingM\": 3.0, // high\r\n \"id\": \"a\",}"),
            plain
        );
        assert_ne!(with_set(r#"{"ceilingM": 3.5, "id": "a"}"#), plain);
    }

    #[test]
    fn every_error_is_found_in_one_run_and_placed_in_its_own_file() {
        let (_, report) = read(&[
            (
                "show/job.json",
                r#"{"kind": "film", "documents": {"style": "look.json"}}"#,
            ),
            ("show/look.json", "{\n\"squash\": 7}"),
        ]);
        let errors = report.problems().errors;
        let places: Vec<_> = errors
            .iter()
            .map(|error| (error.file.as_deref().unwrap(), error.line.unwrap()))
            .collect();
        assert_eq!(places, [("show/job.json", 1), ("show/look.json", 2)]);
    }

    #[test]
    fn files_that_include_one_another_are_one_error() {
        let (_, report) = read(&[
            ("show/job.json", r#"{"documents": {"timeline": "ep.json"}}"#),
            ("show/ep.json", r#"{"scenes": ["../show/job.json"]}"#),
        ]);
        let codes: Vec<_> = report
            .problems()
            .errors
            .iter()
            .map(|error| error.code)
            .collect();
        assert_eq!(codes, [Code::Cycle]);
    }
}
