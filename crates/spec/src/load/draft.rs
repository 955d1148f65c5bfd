//! A job that has been read and not yet checked as a whole. This is when scripts add their elements, so that those are
//! checked, and can be named, like any others.

use super::report::Report;
use super::source::{Source, read_text};
use super::{
    LoadedJob, Overrides, attach, check_cast, check_effects, check_output, check_overlays,
    check_set, check_size, check_timeline, files, overrides, shape, tally, walk,
};
use crate::doc::{Documents, Element, Job, Lines, Script};
use crate::{Code, Diagnostic, Diagnostics, Severity, limits};
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

static ELEMENT_SCHEMA: LazyLock<schemars::Schema> =
    LazyLock::new(|| schemars::schema_for!(Element));

pub struct Draft {
    job: Job,
    report: Report,
    folder: PathBuf,
    overrides: Overrides,
}

impl Draft {
    /// Reads the job in a file.
    pub fn from_file(file: &Path, overrides: &Overrides) -> Result<Draft, Diagnostics> {
        let text = read_text(file, limits::TEXT_BYTES)
            .map_err(|error| super::unreadable(file, &error, ""))?;
        Draft::from_text(
            &file.display().to_string(),
            file.parent().unwrap_or(Path::new("")),
            text,
            overrides,
        )
    }

    /// Reads a job from its text. Messages call it `name`, and its relative paths resolve against `folder`.
    pub fn from_text(
        name: &str,
        folder: &Path,
        text: String,
        overrides: &Overrides,
    ) -> Result<Draft, Diagnostics> {
        let source = Arc::new(
            Source::parse(name.into(), folder.into(), text, "").map_err(|problem| *problem)?,
        );
        let mut report = Report::default();
        report.add_source("", source.clone());
        let fits = tally::check(&source, &mut report)
            .map_err(|problem| report.error(*problem))
            .is_ok();
        let job = (fits && super::version_is_readable(&source, &mut report))
            .then(|| super::read(&source, &mut report));
        let mut job = job.flatten().ok_or_else(|| report.take_problems())?;
        for (index, script) in job.documents.scripts.iter_mut().enumerate() {
            script.path = format!("/documents/scripts/{index}");
            _ = read_script(script, &mut report).map_err(|problem| report.error(*problem));
        }
        Ok(Draft {
            job,
            report,
            folder: folder.into(),
            overrides: overrides.clone(),
        })
    }

    pub fn documents(&mut self) -> &mut Documents {
        &mut self.job.documents
    }

    pub fn report(&mut self, severity: Severity, problem: Diagnostic) {
        self.report.add(severity, problem, None);
    }

    /// Whether anything at or below `path` was wrong, and has been reported and replaced.
    pub fn is_repaired(&self, path: &str) -> bool {
        self.report.is_repaired(path)
    }

    /// Says that a set lacks elements which a script should have added, so that no name of one is reported as unknown.
    pub fn excuse_missing_elements(&mut self, set: usize) {
        let count = self.job.documents.sets[set].elements.len();
        self.report
            .mark_repaired(&format!("/documents/sets/{set}/elements/{count}/id"));
    }

    /// Reads an element that a script has written. The error is its first problem, even one that would only be a warning.
    pub fn read_element(&self, json: String) -> Result<Element, String> {
        let source = Source::parse(String::new(), PathBuf::new(), json, "")
            .map_err(|problem| problem.message)?;
        let palette = self
            .job
            .documents
            .style
            .palette
            .iter()
            .map(|(slot, color)| (slot.clone(), color.to_string()))
            .collect();
        let mut report = Report::default();
        let mut walker = walk::Walker {
            report: &mut report,
            palettes: vec![palette],
            palette_lost: false,
        };
        let clean = walker.value(
            &source.root,
            shape::Shape::root(ELEMENT_SCHEMA.as_value()),
            "",
        );
        let (element, problems) = (
            clean.and_then(|clean| super::typed(clean, &mut report)),
            report.take_problems(),
        );
        let told = |problem: &Diagnostic| {
            let (place, help) = (
                problem.path.trim_start_matches('/'),
                problem.help.iter().map(|help| format!("; {help}")),
            );
            format!(
                "{place}{}{}{}",
                if place.is_empty() { "" } else { ": " },
                problem.message,
                help.collect::<String>()
            )
        };
        problems
            .errors
            .iter()
            .chain(&problems.warnings)
            .next()
            .map_or(element.ok_or_else(String::new), |problem| {
                Err(told(problem))
            })
    }

    /// Checks the job as a whole. The error has every problem, not just the first.
    pub fn finish(self) -> Result<LoadedJob, Diagnostics> {
        let Draft {
            mut job,
            mut report,
            folder,
            overrides,
        } = self;
        attach::attach(&mut job.documents, &mut report);
        check_set::check(&job.documents, &mut report);
        check_cast::check(&job.documents, &mut report);
        check_effects::check(&mut job.documents, &mut report);
        check_timeline::check(&job, &mut report);
        check_overlays::check(&mut job, &mut report);
        check_size::check(&job.documents, &mut report);
        overrides::apply(&overrides, &mut job, &folder, &mut report);
        check_output::check(&job, &mut report);
        match report.take_problems() {
            Diagnostics { errors, warnings } if errors.is_empty() => {
                super::put_in_frame_order(&mut job);
                Ok(LoadedJob {
                    job,
                    report,
                    warnings,
                })
            }
            problems => Err(problems),
        }
    }
}

fn read_script(script: &mut Script, report: &mut Report) -> Result<(), Box<Diagnostic>> {
    if script.source.is_some() == script.file.is_some() && !report.is_repaired(&script.path) {
        return Err(Diagnostic::new(
            Code::InvalidValue,
            &script.path,
            "a script needs either `source` or `file`, and not both",
        )
        .into());
    }
    if let Some(file) = &mut script.file {
        let (name, text) = files::text(
            file,
            limits::SCRIPT_BYTES,
            &format!("{}/file", script.path),
            report,
        )?;
        (*file, script.source) = (name, Some(Lines::Whole(text)));
    }
    Ok(())
}
