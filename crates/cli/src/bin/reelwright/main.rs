//! The `reelwright` command.

mod args;
mod checks;
mod export;
mod farm;
mod info;
mod init;
mod progress;
mod runs;
mod say;
mod signals;
mod splat;

use args::{Cli, Command, Episodes, Part, Preview, ProgressStyle, Run};
use clap::{CommandFactory, Parser};
use reelwright::{Error, Job, Severity};
use say::{bad_usage, colored, counted, print, print_json, print_verdict, tell, warn};
use std::process::ExitCode;

const DIFFERENCE: u8 = 1;
const BAD_JOB: u8 = 2;
const MACHINE_FAILED: u8 = 3;

/// How a command that ran to its end came out.
#[derive(Clone, Copy, PartialEq)]
enum Finding {
    AllWell,
    Difference,
}

fn main() -> ExitCode {
    let command = Cli::parse().command;
    let run: Option<&Run> = match &command {
        Command::Render(Episodes { run, .. })
        | Command::Merge(Episodes { run, .. })
        | Command::Preview { run, .. } => Some(run),
        _ => None,
    };
    let json = run.is_some_and(|run| run.json)
        || matches!(command, Command::Validate { json: true, .. })
        || matches!(&command, Command::Export(export) if export.common().json)
        || matches!(&command, Command::Splat(splat) if splat.wants_json());
    let tells_openjd = run.is_some_and(|run| run.progress == ProgressStyle::Openjd);
    let error = match execute(command) {
        Ok(finding) => {
            return ExitCode::from(if finding == Finding::AllWell {
                0
            } else {
                DIFFERENCE
            });
        }
        Err(error) => error,
    };
    let (status, report) = match error.downcast_ref::<Error>() {
        Some(Error::BadJob(problems)) if json => (
            BAD_JOB,
            print_verdict(&problems.errors, &problems.warnings)
                .err()
                .map(|error| format!("{error:#}")),
        ),
        Some(Error::BadJob(problems)) => (BAD_JOB, Some(problems.render(colored()))),
        Some(Error::Run(failure)) => {
            _ = json.then(|| print_json(&failure.result));
            // A script may fail only on a frame that loading did not try.
            let status = if failure.problem.code == reelwright::Code::Script {
                BAD_JOB
            } else {
                MACHINE_FAILED
            };
            (
                status,
                Some(failure.problem.render(Severity::Error, colored())),
            )
        }
        Some(Error::Backend(problem)) => (
            MACHINE_FAILED,
            Some(problem.render(Severity::Error, colored())),
        ),
        _ => (MACHINE_FAILED, Some(format!("error: {error:#}"))),
    };
    report.iter().for_each(|report| tell(report));
    if tells_openjd {
        let first_error = match error.downcast_ref::<Error>() {
            Some(Error::BadJob(problems)) => problems
                .errors
                .first()
                .map(|problem| problem.message.clone()),
            _ => None,
        };
        progress::tell_openjd("fail", &first_error.unwrap_or(error.to_string()));
    }
    ExitCode::from(status)
}

fn execute(command: Command) -> anyhow::Result<Finding> {
    match command {
        Command::Render(episodes) => {
            return runs::each(
                &episodes.jobs,
                &episodes.overrides(),
                &episodes.run,
                Job::run,
            );
        }
        Command::Merge(episodes) => {
            return runs::each(
                &episodes.jobs,
                &episodes.overrides(),
                &episodes.run,
                Job::merge,
            );
        }
        Command::Preview {
            what: Preview::ModelSheet | Preview::SetViews,
            part,
            ..
        } if part != Part::default() => {
            return Err(bad_usage(
                "`--frames`, `--scene` and `--shot` are for `preview contact_sheet` only",
                "leave them out",
            ));
        }
        Command::Preview {
            what,
            job,
            run,
            part,
        } => {
            let mut overrides = run.overrides(part);
            overrides.kind = Some(what.into());
            return runs::each(&[job], &overrides, &run, Job::run);
        }
        Command::Verify { dir, json } => return checks::verify(&dir, json),
        Command::Diff {
            a,
            b,
            near,
            findings,
        } => return checks::diff(&a, &b, near, &findings),
        Command::Golden {
            action,
            suite,
            backend,
            threads,
            findings,
        } => {
            return checks::golden(action, &suite, backend.into(), threads, &findings);
        }
        Command::Farm {
            engine,
            episodes,
            chunk,
        } => farm::print_job(engine, &episodes, chunk)?,
        Command::Export(export) => export::run(&export)?,
        Command::Splat(splat) => splat.run()?,
        Command::Init { dir } => {
            let job = init::write(&dir)?;
            print(&format!(
                "wrote a show to {}; draw it with `reelwright render` on {}",
                dir.display(),
                job.display()
            ))?;
        }
        Command::Validate {
            job: file,
            cut,
            strict,
            json,
        } => {
            let job = runs::load(&file, &cut.overrides(), strict)?;
            if json {
                print_verdict(&[], job.warnings())?;
            } else {
                warn(job.warnings());
                print(&format!(
                    "{}: valid, with {}",
                    file.display(),
                    counted(job.warnings().len(), "warning")
                ))?;
            }
        }
        Command::Inspect { job, frame, cut } => {
            let job = Job::load(job, &cut.overrides())?;
            warn(job.warnings());
            print(&job.inspect(frame)?)?;
        }
        Command::Schema { name } => print(&name.to_json())?,
        Command::Library { entry } => info::library(entry)?,
        Command::Doctor => info::doctor()?,
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "reelwright", &mut script);
            print(&String::from_utf8_lossy(&script))?;
        }
    }
    Ok(Finding::AllWell)
}
