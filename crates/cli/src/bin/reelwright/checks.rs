//! `verify`, `diff` and `golden`.

use crate::Finding;
use crate::args::{Findings, GoldenAction};
use crate::say::{bad_usage, counted, one_line, print, print_json, warn};
use reelwright::{Backend, Code, Diagnostic, Error, Status};
use reelwright_render::Renderer;
use reelwright_render::compare::{self, Case, Report};
use reelwright_render::golden::Goldens;
use std::num::NonZeroUsize;
use std::path::Path;

/// Where a golden run that fails leaves its report, if it is given no other place.
const GOLDEN_REPORT: &str = "golden-report";

/// A file that cannot be written and a back end that fails are the machine's faults, and any other the user's.
fn blamed(problem: Box<Diagnostic>) -> Error {
    if matches!(problem.code, Code::Unwritable | Code::Backend) {
        Error::Backend(problem)
    } else {
        Error::BadJob((*problem).into())
    }
}

pub fn verify(folder: &Path, json: bool) -> anyhow::Result<Finding> {
    let verdict = reelwright_render::verify::verify(folder).map_err(blamed)?;
    if json {
        print_json(&verdict)?;
    } else {
        let faults = [("missing", &verdict.missing), ("altered", &verdict.altered)].into_iter();
        let mut lines: Vec<_> = faults
            .flat_map(|(fault, names)| {
                names
                    .iter()
                    .map(move |name| format!("{fault}: {}", one_line(name)))
            })
            .collect();
        lines.push(format!(
            "{} of {} match result.json",
            verdict.checked - lines.len(),
            counted(verdict.checked, "file")
        ));
        lines.extend(
            (verdict.run_status != Status::Ok)
                .then(|| "but the run that wrote it did not finish".into()),
        );
        print(&lines.join("\n"))?;
    }
    Ok(if verdict.is_sound() {
        Finding::AllWell
    } else {
        Finding::Difference
    })
}

pub fn diff(
    expected: &Path,
    actual: &Path,
    near: bool,
    findings: &Findings,
) -> anyhow::Result<Finding> {
    let report = findings.report.as_deref().map(Report::new);
    let cases = compare::diff(
        expected,
        actual,
        near.then(Default::default),
        report.as_ref(),
    )
    .map_err(blamed)?;
    conclude(
        &format!("{} against {}", actual.display(), expected.display()),
        &cases,
        "differ",
        report.as_ref(),
        findings.json,
    )
}

pub fn golden(
    action: GoldenAction,
    suite: &Path,
    backend: Backend,
    threads: Option<NonZeroUsize>,
    findings: &Findings,
) -> anyhow::Result<Finding> {
    if action == GoldenAction::Update && backend != Backend::Cpu {
        return Err(bad_usage(
            "only `cpu` writes goldens, since only its pictures are the same everywhere",
            "leave out `--backend`",
        ));
    }
    let goldens = Goldens::load(suite).map_err(Error::BadJob)?;
    warn(&goldens.warnings);
    let (title, report) = (
        suite.display().to_string(),
        Report::new(findings.report.as_deref().unwrap_or(GOLDEN_REPORT.as_ref())),
    );
    let asked_for = findings.report.is_some().then_some(&report);
    if action == GoldenAction::Update {
        let cases = goldens.update(threads, asked_for).map_err(blamed)?;
        return conclude(&title, &cases, "written anew", asked_for, findings.json)
            .map(|_| Finding::AllWell);
    }
    let cases = Renderer::open(backend)
        .and_then(|renderer| goldens.check(&renderer, threads, &report))
        .map_err(blamed)?;
    conclude(
        &title,
        &cases,
        "differ",
        asked_for.or(cases
            .iter()
            .any(|case| case.fault.is_some())
            .then_some(&report)),
        findings.json,
    )
}

fn conclude(
    title: &str,
    cases: &[Case],
    verb: &str,
    report: Option<&Report>,
    json: bool,
) -> anyhow::Result<Finding> {
    report
        .map_or(Ok(()), |report| report.finish(title, cases))
        .map_err(blamed)?;
    let mut lines: Vec<_> = cases
        .iter()
        .filter_map(|case| {
            Some(one_line(&format!(
                "{}: {}",
                case.name,
                case.fault.as_ref()?
            )))
        })
        .collect();
    let finding = if lines.is_empty() {
        Finding::AllWell
    } else {
        Finding::Difference
    };
    let see = report
        .map(|report| format!("; see {}", report.path.join("report.html").display()))
        .unwrap_or_default();
    lines.push(format!(
        "{} of {} {verb}{see}",
        lines.len(),
        counted(cases.len(), "picture")
    ));
    if json {
        print_json(&cases)
    } else {
        print(&lines.join("\n"))
    }
    .map(|()| finding)
}
