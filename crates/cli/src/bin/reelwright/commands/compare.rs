//! `verify`, `diff` and `golden`, which check output and exit with 1 if it is not as it should be.
//!
//! A *golden* is a reference picture that was once checked by eye, and a *suite* is a JSON file
//! that lists jobs and their goldens.

use crate::console::{counted, one_line, print, print_json, warn};
use crate::exit::{ExitStatus, bad_usage};
use crate::flags::{BackendFlags, BudgetFlags, RootFlags, ThreadFlags};
use clap::{Args, ValueEnum};
use reelwright::compare::{self, Case, Goldens, Report, Tolerance, Verdict};
use reelwright::{Backend, Status};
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
    for name in &verdict.missing {
        lines.push(format!("missing: {}", one_line(name)));
    }
    for name in &verdict.altered {
        lines.push(format!("altered: {}", one_line(name)));
    }

    let files = counted(verdict.checked, "file");
    let matching = verdict.matching();
    lines.push(format!("{matching} of {files} match result.json"));
    if verdict.run_status != Status::Ok {
        lines.push("but the run that wrote it did not finish".into());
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
        let report = self.output.report.as_deref().map(Report::new);
        let threads = self.threads.count;
        let cases = compare::diff(expected, actual, tolerance, report.as_ref(), threads)?;

        let title = format!("{} against {}", actual.display(), expected.display());
        self.output
            .print(&title, &cases, "differ", report.as_ref())?;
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
    /// Fail if a golden is missing or differs
    Check,
    /// Write each golden that is missing or differs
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
        let asked_folder = self.output.report.as_deref();
        let report = Report::new(asked_folder.unwrap_or(DEFAULT_GOLDEN_REPORT.as_ref()));
        let cases = self.load()?.check(self.backend.chosen().unwrap_or_default(), &report)?;

        // A check that passes leaves no folder behind, unless one was asked for.
        let has_passed = have_all_passed(&cases);
        let report = (asked_folder.is_some() || !has_passed).then_some(&report);
        self.output.print(&self.title(), &cases, "differ", report)?;
        Ok(ExitStatus::of_check(has_passed))
    }

    fn update(&self) -> anyhow::Result<()> {
        if self.backend.chosen().unwrap_or_default() != Backend::Cpu {
            let message =
                "only `cpu` writes goldens, since only its pictures are the same everywhere";
            return Err(bad_usage(message, "leave out `--backend`"));
        }
        let report = self.output.report.as_deref().map(Report::new);
        let report = report.as_ref();
        let cases = self.load()?.update(report)?;
        self.output
            .print(&self.title(), &cases, "written anew", report)
    }

    fn load(&self) -> anyhow::Result<Goldens> {
        let root = self.root.folder.as_deref();
        let goldens = Goldens::load_within(&self.suite, self.budget.budget(), root)?;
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
}

impl ReportFlags {
    /// Finishes the report if there is one, and prints the faults. `verb` ends the last line, as in
    /// "2 of 9 pictures differ".
    fn print(
        &self,
        title: &str,
        cases: &[Case],
        verb: &str,
        report: Option<&Report>,
    ) -> anyhow::Result<()> {
        if let Some(report) = report {
            report.finish(title, cases)?;
        }
        if self.json {
            return print_json(&cases);
        }

        let mut lines = Vec::new();
        for case in cases {
            if let Some(fault) = &case.fault {
                lines.push(one_line(&format!("{}: {fault}", case.name)));
            }
        }
        let pictures = counted(cases.len(), "picture");
        let mut total = format!("{} of {pictures} {verb}", lines.len());
        if let Some(report) = report {
            total += &format!("; see {}", report.page_path().display());
        }
        lines.push(total);
        print(&lines.join("\n"))
    }
}

fn have_all_passed(cases: &[Case]) -> bool {
    cases.iter().all(|case| case.fault.is_none())
}
