//! The `reelwright` command. Standard output carries results only; progress and problems go to standard error.

mod args;
mod init;
mod progress;

use anyhow::Context;
use args::{Cli, Command, Part, Preview, Run};
use clap::Parser;
use progress::Meter;
use reelwright::{Code, Diagnostic, Error, Job, Overrides, RunOptions, Severity};
use reelwright_render::Machine;
use serde::Serialize;
use std::io::{IsTerminal, Write};
use std::process::ExitCode;

const BAD_JOB: u8 = 2;
const MACHINE_FAILED: u8 = 3;

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let json = matches!(
        command,
        Command::Validate { json: true, .. }
            | Command::Render { run: Run { json: true, .. }, .. }
            | Command::Preview { run: Run { json: true, .. }, .. }
    );
    let Err(error) = execute(command, json) else { return ExitCode::SUCCESS };
    let (status, report) = match error.downcast_ref::<Error>() {
        Some(Error::BadJob(problems)) if json => {
            (BAD_JOB, print_verdict(&problems.errors, &problems.warnings).err().map(|error| format!("{error:#}")))
        }
        Some(Error::BadJob(problems)) => (BAD_JOB, Some(problems.render(colored()))),
        Some(Error::Run(failure)) => {
            _ = json.then(|| print_json(&failure.result));
            (MACHINE_FAILED, Some(failure.problem.render(Severity::Error, colored())))
        }
        _ => (MACHINE_FAILED, Some(format!("error: {error:#}"))),
    };
    report.iter().for_each(|report| tell(report));
    ExitCode::from(status)
}

fn execute(command: Command, json: bool) -> anyhow::Result<()> {
    match command {
        Command::Render { run, part, burn_in, movie, no_png } => {
            let mut overrides = run.overrides(part);
            (overrides.burn_in, overrides.movie, overrides.png) = (burn_in, movie, no_png.then_some(false));
            render(&run, &overrides)
        }
        Command::Preview { what: Preview::ModelSheet | Preview::SetViews, part, .. } if part != Part::default() => {
            let message = "`--frames`, `--scene` and `--shot` are for `preview contact_sheet` only";
            Err(Error::BadJob(Diagnostic::new(Code::InvalidValue, "", message).into()).into())
        }
        Command::Preview { what, run, part } => {
            let mut overrides = run.overrides(part);
            overrides.kind = Some(what.into());
            render(&run, &overrides)
        }
        Command::Init { dir } => {
            let job = init::write(&dir)?;
            print(&format!("wrote a show to {}; draw it with `reelwright render` on {}", dir.display(), job.display()))
        }
        Command::Validate { job: file, cut, strict, .. } => {
            let job = load(&file, &cut.overrides(), strict)?;
            if json {
                return print_verdict(&[], job.warnings());
            }
            warn(&job);
            print(&format!("{}: valid, with {}", file.display(), counted(job.warnings().len(), "warning")))
        }
        Command::Inspect { job, frame, cut } => {
            let job = Job::load(job, &cut.overrides())?;
            warn(&job);
            print(&job.inspect(frame)?)
        }
        Command::Schema { name } => print(&name.to_json()),
        Command::Library { entry } => library(entry),
        Command::Doctor => doctor(),
    }
}

fn load(file: &std::path::Path, overrides: &Overrides, strict: bool) -> Result<Job, Error> {
    let job = Job::load(file, overrides)?;
    if strict && !job.warnings().is_empty() {
        Err(Error::BadJob(job.warnings().iter().cloned().collect()))
    } else {
        Ok(job)
    }
}

fn render(run: &Run, overrides: &Overrides) -> anyhow::Result<()> {
    let job = load(&run.job, overrides, run.strict)?;
    warn(&job);
    let meter = Meter::new();
    let show = |progress| meter.show(progress);
    let mut options = RunOptions::default();
    options.threads = run.threads;
    options.progress = Some(&show);
    let result = job.run(&options);
    meter.finish();
    let result = result?;
    result
        .warnings
        .iter()
        .skip(job.warnings().len())
        .for_each(|warning| tell(&warning.render(Severity::Warning, colored())));
    if run.json {
        return print_json(&result);
    }
    let (pictures, others): (Vec<_>, _) =
        result.outputs.iter().map(|output| output.path.clone()).partition(|path| path.to_lowercase().ends_with(".png"));
    let pictures = (!pictures.is_empty()).then(|| counted(pictures.len(), "picture"));
    let (files, seconds) = (pictures.into_iter().chain(others).collect::<Vec<_>>().join(", "), result.timing.total_sec);
    print(&format!(
        "wrote {files} and result.json to {} in {seconds:.2} s ({})",
        job.out_dir().display(),
        result.engine.adapter
    ))
}

fn library(entry: Option<String>) -> anyhow::Result<()> {
    let entries = reelwright_library::entries();
    let Some(entry) = entry else { return print(&entries.join("\n")) };
    let (shelf, name) = entry.rsplit_once('/').unwrap_or_default();
    let unknown = || {
        let problem = Diagnostic::new(Code::UnknownReference, "", format!("the library has no `{entry}`"));
        Error::BadJob(problem.with_help(reelwright_spec::diagnostic::suggest(&entry, &entries)).into())
    };
    print(reelwright_library::text(shelf, name).ok_or_else(unknown)?)
}

fn doctor() -> anyhow::Result<()> {
    let machine = Machine::survey();
    let mut lines = vec![
        format!("reelwright {}", env!("CARGO_PKG_VERSION")),
        format!(
            "cpu:  {}; instruction sets {}",
            counted(machine.threads, "thread"),
            machine.instruction_sets.join(", ")
        ),
    ];
    let kind = |hardware: bool| if hardware { "hardware" } else { "software" };
    lines.extend(
        machine.adapters.iter().map(|adapter| format!("wgpu: {}, {}", adapter.description, kind(adapter.hardware))),
    );
    lines.extend(machine.adapters.is_empty().then(|| "wgpu: no adapter; the cpu back end needs none".into()));
    lines.push(format!(
        "auto: {}",
        if machine.adapters.iter().any(|adapter| adapter.hardware) { "wgpu" } else { "cpu" }
    ));
    lines.push(format!(
        "ffmpeg: {}",
        machine.ffmpeg_version.as_deref().unwrap_or("not found; only .apng and .gif movies can be made")
    ));
    print(&lines.join("\n"))
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn colored() -> bool {
    std::io::stderr().is_terminal() && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

fn warn(job: &Job) {
    job.warnings().iter().for_each(|warning| tell(&warning.render(Severity::Warning, colored())));
}

/// With standard error closed there is nobody left to tell, so a failure here is dropped.
fn tell(text: &str) {
    _ = writeln!(std::io::stderr(), "{}", text.trim_end());
}

/// A reader that stops early, as `head` does, is no failure.
fn print(text: &str) -> anyhow::Result<()> {
    match writeln!(std::io::stdout(), "{}", text.trim_end()) {
        Err(error) if error.kind() == std::io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.context("cannot write to standard output"),
    }
}

fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// What `--json` says of a job that is checked and not rendered.
fn print_verdict(errors: &[Diagnostic], warnings: &[Diagnostic]) -> anyhow::Result<()> {
    #[derive(Serialize)]
    struct Verdict<'a> {
        status: reelwright::Status,
        errors: &'a [Diagnostic],
        warnings: &'a [Diagnostic],
    }
    print_json(&Verdict {
        status: if errors.is_empty() { reelwright::Status::Ok } else { reelwright::Status::Failed },
        errors,
        warnings,
    })
}
