//! Measures whether the limits are true: that a job at each renders in 3 GB of address space, in at
//! most fifteen times the time of a tenth of it, and that one just past it is refused at once.

use crate::limits::{self, Bound, Case, JOB_FILE, Target};
use crate::measure::{self, Cost, Ended, cost_of};
use crate::programs::THREADS;
use crate::setup::Setup;
use anyhow::{Context, Result, bail};
use std::path::{Path, PathBuf};
use std::process::Command;

/// What `ulimit -v` is given.
const ADDRESS_SPACE_KB: u64 = 3_000_000;
/// A run that takes more CPU time than this is stopped.
const MAX_CPU_SEC: u32 = 300;

/// Ten times as much may take this many times as long.
const MAX_GROWTH: f64 = 15.0;

const REFUSED_EXIT_CODE: i32 = 2;
const MAX_REFUSAL_SEC: f64 = 1.0;
const MAX_REFUSAL_MB: f64 = 200.0;

#[derive(clap::Args)]
#[group(id = "limit-options")]
pub struct Options {
    /// For `limits`, a case to run [default: all]
    #[arg(long, value_name = "NAME")]
    case: Vec<String>,
    /// For `limits`, a size to try in place of the case's own
    #[arg(long, value_name = "N", requires = "case")]
    count: Option<u64>,
    /// Only write the job of one `--case` into this folder
    #[arg(long, value_name = "DIR", requires = "case")]
    pub write: Option<PathBuf>,
}

impl Options {
    fn cases(&self) -> Result<Vec<Case>> {
        let mut cases = limits::all();
        let names = Vec::from_iter(cases.iter().map(|case| case.name));
        if let Some(name) = self
            .case
            .iter()
            .find(|name| !names.contains(&name.as_str()))
        {
            bail!("there is no case `{name}`; there are {}", names.join(", "));
        }
        if !self.case.is_empty() {
            cases.retain(|case| self.case.iter().any(|name| name == case.name));
        }
        if let Some(count) = self.count {
            for case in &mut cases {
                case.count = count;
                case.bound = Bound::None;
            }
        }
        Ok(cases)
    }
}

pub fn write_job(options: &Options, folder: &Path) -> Result<()> {
    let case = options.cases()?.pop().context("name a `--case`")?;
    std::fs::create_dir_all(folder)?;
    case.write(folder)
}

pub fn run(setup: &Setup, options: &Options) -> Result<()> {
    println!("| case | size | a tenth of it | at that size | growth | one more | verdict |");
    println!("| --- | --- | --- | --- | --- | --- | --- |");
    let cases = options.cases()?;
    let mut failed_names = Vec::new();
    for case in &cases {
        if !measure_case(setup, case)? {
            failed_names.push(case.name);
        }
    }

    let holding = cases.len() - failed_names.len();
    println!("{holding} of {} cases hold", cases.len());
    if !failed_names.is_empty() {
        println!("these do not: {}", failed_names.join(", "));
    }
    Ok(())
}

/// Prints a case's row, and returns whether all of its bounds hold.
fn measure_case(setup: &Setup, case: &Case) -> Result<bool> {
    let tenth = run_at(setup, case, case.count.div_ceil(10))?;
    let whole = run_at(setup, case, case.count)?;
    let growth = whole.cost.cpu_sec / tenth.cost.cpu_sec;

    let mut faults = Vec::new();
    if let Some(failed) = [&tenth, &whole]
        .into_iter()
        .find(|run| !run.status.success())
    {
        faults.push(describe_end(failed));
    }
    if growth > MAX_GROWTH {
        faults.push(format!("over {MAX_GROWTH} times the time"));
    }
    faults.extend(missed_target(case.target, whole.cost, growth));

    let mut past_figures = String::new();
    if let Some(count) = case.count_past_limit() {
        let past = run_at(setup, case, count)?;
        faults.extend(refusal_fault(&past, case.bound));
        past_figures = figures(past.cost);
    }

    let verdict = match (&faults[..], case.target) {
        ([], Target::None) => "holds".to_owned(),
        ([], target) => format!("holds, within {target}"),
        _ => format!("FAILS: {}", faults.join("; ")),
    };
    println!(
        "| `{}` | {} {} | {} | {} | {growth:.1}× | {past_figures} | {verdict} |",
        case.name,
        case.count,
        case.unit,
        figures(tenth.cost),
        figures(whole.cost)
    );
    Ok(faults.is_empty())
}

fn missed_target(target: Target, cost: Cost, growth: f64) -> Option<String> {
    let is_met = match target {
        Target::None => true,
        Target::Memory { mb } => cost.peak_mb <= mb,
        Target::TimeAndMemory { sec, mb } => cost.cpu_sec <= sec && cost.peak_mb <= mb,
        Target::Growth(most) => growth <= most,
    };
    (!is_met).then(|| format!("not within {target}"))
}

fn refusal_fault(past: &Ended, bound: Bound) -> Option<String> {
    if past.status.code() != Some(REFUSED_EXIT_CODE) {
        return Some(format!("one more is not refused ({})", describe_end(past)));
    }
    let is_cheap = past.cost.cpu_sec <= MAX_REFUSAL_SEC && past.cost.peak_mb <= MAX_REFUSAL_MB;
    (bound == Bound::Limit && !is_cheap)
        .then(|| format!("the refusal takes over {MAX_REFUSAL_SEC} s or {MAX_REFUSAL_MB} MB"))
}

/// Writes a case's job at some size, and runs it under the cap.
fn run_at(setup: &Setup, case: &Case, count: u64) -> Result<Ended> {
    // Another process writes the job, since a child's peak memory starts from this one's.
    let folder = tempfile::tempdir_in(&setup.scratch)?;
    let mut writer = Command::new(std::env::current_exe()?);
    writer.args([
        "--case",
        case.name,
        "--count",
        &count.to_string(),
        "--write",
    ]);
    cost_of(writer.arg(folder.path()))?;

    let script = format!("ulimit -v {ADDRESS_SPACE_KB}; ulimit -t {MAX_CPU_SEC}; exec \"$@\"");
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh"]);
    command.arg(std::path::absolute(&setup.programs.reelwright)?);
    command.args(case.arguments).arg(JOB_FILE);
    command.args(["--threads", &THREADS.to_string()]);
    measure::run(command.current_dir(folder.path()))
}

fn figures(cost: Cost) -> String {
    format!("{:.2} s, {:.0} MB", cost.cpu_sec, cost.peak_mb)
}

/// How a process ended, with the first error that it gave.
fn describe_end(ended: &Ended) -> String {
    let is_error = |line: &&str| line.starts_with("error") || line.contains("failed");
    match ended.log.lines().find(is_error) {
        Some(line) => format!("{}, {line}", ended.status),
        None => ended.status.to_string(),
    }
}
