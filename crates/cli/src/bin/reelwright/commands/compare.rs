//! `verify`, `diff` and `golden`, which check output and exit with 1 if it is not as it should be.
//!
//! A *golden* is a reference picture that was once checked by eye, and a *suite* is a JSON file
//! that lists jobs and their goldens.

use crate::console::{counted, one_line, print, print_json, warn};
use crate::exit::{ExitStatus, bad_usage};
use crate::flags::{BackendFlags, BudgetFlags, RootFlags, ThreadFlags};
use clap::{Args, ValueEnum};
use reelwright::compare::{self, Case, Goldens, Report, Tolerance, Verdict};
use reelwright::{Backend, Error, Status};
use std::path::PathBuf;

/// Where a `golden check` that fails leaves its report, if it is given no other place.
const DEFAULT_GOLDEN_REPORT: &str = "golden-report";

#[derive(Args)]
pub struct VerifyArgs {
    /// The output folder
    dir: PathBuf,
    /// Print what was found as JSON
    #[arg(long)]
    json: bool,
}

impl VerifyArgs {
    pub fn run(&self) -> anyhow::Result<ExitStatus> {
        let verdict = compare::verify(&self.dir)?;
        if self.json {
            print_json(&verdict)?;
        } else {
            print(&describe_verdict(&verdict))?;
        }
        Ok(ExitStatus::of_check(verdict.is_sound()))
    }
}

fn describe_verdict(verdict: &Verdict) -> String {
    let mut lines = Vec::new();
    for (fault, names) in [
        ("missing", &verdict.missing),
        ("altered", &verdict.altered),
        ("stale", &verdict.stale),
    ] {
        lines.extend(
            names
                .iter()
                .map(|name| format!("{fault}: {}", one_line(name))),
        );
    }

    let files = counted(verdict.checked, "file");
    let matching = verdict.matching();
    lines.push(format!("{matching} of {files} match result.json"));
    if verdict.run_status != Status::Ok {
        lines.push("but the last run did not finish".into());
    }
    lines.join("\n")
}

#[derive(Args)]
pub struct DiffArgs {
    /// What is expected
    #[arg(value_name = "A")]
    expected: PathBuf,
    /// What is to be checked
    #[arg(value_name = "B")]
    actual: PathBuf,
    /// Allow what the two back ends may differ by
    #[arg(long)]
    near: bool,
    #[command(flatten)]
    threads: ThreadFlags,
    #[command(flatten)]
    output: ReportFlags,
}

impl DiffArgs {
    pub fn run(&self) -> anyhow::Result<ExitStatus> {
        let Self {
            expected, actual, ..
        } = self;
        let tolerance = self.near.then(Tolerance::default);
        let title = format!("{} against {}", actual.display(), expected.display());
        let report = self.output.asked_report();
        let report = report.as_ref();

        let cases = reported(&title, report, || {
            Ok(compare::diff(
                expected,
                actual,
                tolerance,
                report,
                self.threads.count,
            )?)
        })?;
        self.output.print(&cases, differing(&cases), report)?;
        Ok(ExitStatus::of_check(have_all_passed(&cases)))
    }
}

#[derive(Args)]
pub struct GoldenArgs {
    action: GoldenAction,
    /// The suite's file
    suite: PathBuf,
    #[command(flatten)]
    backend: BackendFlags,
    #[command(flatten)]
    budget: BudgetFlags,
    #[command(flatten)]
    root: RootFlags,
    #[command(flatten)]
    output: ReportFlags,
}

#[derive(Clone, Copy, ValueEnum)]
enum GoldenAction {
    /// Fail if a golden is missing, differs, or is no longer drawn
    Check,
    /// Write each golden that is missing or differs, and remove each that is no longer drawn
    Update,
}

impl GoldenArgs {
    pub fn run(&self) -> anyhow::Result<ExitStatus> {
        match self.action {
            GoldenAction::Check => self.check(),
            GoldenAction::Update => self.update().map(|()| ExitStatus::Done),
        }
    }

    fn check(&self) -> anyhow::Result<ExitStatus> {
        let report = self.output.asked_report().unwrap_or_else(|| {
            let mut report = Report::on_failure(DEFAULT_GOLDEN_REPORT.as_ref());
            report.force = self.output.force;
            report
        });
        let backend = self.backend.chosen().unwrap_or_default();

        let cases = reported(&self.title(), Some(&report), || {
            report.begin()?;
            Ok(self.load()?.check(backend, &report)?)
        })?;
        self.output
            .print(&cases, differing(&cases), Some(&report))?;
        Ok(ExitStatus::of_check(have_all_passed(&cases)))
    }

    fn update(&self) -> anyhow::Result<()> {
        let report = self.output.asked_report();
        let report = report.as_ref();

        let cases = reported(&self.title(), report, || {
            report.map_or(Ok(()), Report::begin)?;
            if self.backend.chosen().unwrap_or_default() != Backend::Cpu {
                let message =
                    "only `cpu` writes goldens, since only its pictures are the same everywhere";
                return Err(bad_usage(message, "leave out `--backend` and `--adapter`"));
            }
            Ok(self.load()?.update(report)?)
        })?;
        self.output.print(&cases, updated(&cases), report)
    }

    fn load(&self) -> anyhow::Result<Goldens> {
        let root = self.root.folder.as_deref();
        let mut goldens = Goldens::load_within(&self.suite, self.budget.budget(), root)?;
        goldens.adapter = self.backend.adapter.clone();
        goldens.force = self.output.force;
        warn(goldens.warnings());
        Ok(goldens)
    }

    fn title(&self) -> String {
        self.suite.display().to_string()
    }
}

/// How a comparison of pictures is reported.
#[derive(Args)]
struct ReportFlags {
    /// A folder for report.html, junit.xml and the pictures that differ
    #[arg(long, value_name = "DIR")]
    report: Option<PathBuf>,
    /// Print each picture's outcome as JSON
    #[arg(long)]
    json: bool,
    /// Replace files in the way that no report or update wrote
    #[arg(long)]
    force: bool,
}

impl ReportFlags {
    fn asked_report(&self) -> Option<Report> {
        let mut report = Report::new(self.report.as_ref()?);
        report.force = self.force;
        Some(report)
    }

    /// Prints the faults, and then `total`, which is a sentence that counts them.
    fn print(
        &self,
        cases: &[Case],
        mut total: String,
        report: Option<&Report>,
    ) -> anyhow::Result<()> {
        if self.json {
            return print_json(&cases);
        }

        let mut lines = Vec::new();
        for case in cases {
            if let Some(fault) = &case.fault {
                lines.push(one_line(&format!("{}: {fault}", case.name)));
            }
        }
        if let Some(report) = report.filter(|report| report.is_written()) {
            total += &format!("; see {}", report.page_path().display());
        }
        lines.push(one_line(&total));
        print(&lines.join("\n"))
    }
}

/// Runs a comparison, and writes to the report either its outcomes or its error.
fn reported(
    title: &str,
    report: Option<&Report>,
    compare: impl FnOnce() -> anyhow::Result<Vec<Case>>,
) -> anyhow::Result<Vec<Case>> {
    let outcome = compare();
    let Some(report) = report else {
        return outcome;
    };
    match &outcome {
        Ok(cases) => report.finish(title, cases)?,
        Err(failure) => {
            // If the report cannot be written either, the first failure is the one to tell.
            if let Some(error) = failure.downcast_ref::<Error>() {
                report.fail(title, error).ok();
            }
        }
    }
    outcome
}

/// Such as "2 of 9 pictures differ".
fn differing(cases: &[Case]) -> String {
    let faults = cases.iter().filter(|case| case.fault.is_some()).count();
    format!("{faults} of {} differ", counted(cases.len(), "picture"))
}

/// Such as "2 of 9 pictures written anew, and 1 golden removed".
fn updated(cases: &[Case]) -> String {
    let faults = cases.iter().filter(|case| case.fault.is_some()).count();
    let removed = cases.iter().filter(|case| case.obsolete).count();
    let drawn = counted(cases.len() - removed, "picture");

    let mut total = format!("{} of {drawn} written anew", faults - removed);
    if removed > 0 {
        total += &format!(", and {} removed", counted(removed, "golden"));
    }
    total
}

fn have_all_passed(cases: &[Case]) -> bool {
    cases.iter().all(|case| case.fault.is_none())
}
