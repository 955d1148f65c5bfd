//! Reads a job's own scripts, and lets each set's scripts add their elements.

use crate::{named_files, paths};
use reelwright_script::{PopulatedSet, Populator, Registry, Scripts, Source, SourceForm};
use reelwright_spec::doc::{self, Documents, Lines};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report};

/// Compiles the job's scripts and runs their load-time hooks. Returns the sets in the job's order.
pub(super) fn populate_sets(
    documents: &Documents,
    registry: &Registry,
    files: &mut JobFiles,
    report: &mut Report,
) -> Vec<PopulatedSet> {
    let mut scripts = Scripts::new(registry);
    for (index, script) in documents.scripts.iter().enumerate() {
        match read_source(script, format!("{}/{index}", paths::SCRIPTS), files, report) {
            Some(source) => scripts.add(source, report),
            None => scripts.add_unreadable(&script.id),
        }
    }

    let mut populator = Populator::new(&scripts, documents);
    let mut sets = Vec::new();
    for (index, set) in documents.sets.iter().enumerate() {
        sets.push(populator.populate(set, &format!("{}/{index}", paths::SETS), report));
    }
    sets
}

fn read_source(
    script: &doc::Script,
    path: String,
    files: &mut JobFiles,
    report: &mut Report,
) -> Option<Source> {
    let (text, form) = match (&script.source, &script.file) {
        (Some(lines @ Lines::Whole(_)), None) => (lines.joined(), SourceForm::Text),
        (Some(lines @ Lines::Each(_)), None) => (lines.joined(), SourceForm::Lines),
        (None, Some(written)) => {
            let file = named_files::text(
                written,
                FileKind::Script,
                &format!("{path}/file"),
                files,
                report,
            )?;
            (file.text, SourceForm::File { name: file.name })
        }
        _ => {
            if !report.overlaps_repair(&path) {
                let message = "a script needs either `source` or `file`, and not both";
                report.error(Diagnostic::new(Code::InvalidValue, path, message));
            }
            return None;
        }
    };
    Some(Source {
        id: script.id.clone(),
        path,
        text,
        form,
    })
}
