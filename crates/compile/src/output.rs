//! Resolves and checks a job's output settings: size, folder, PNGs and movie.

use crate::timing::lines_of;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::{Documents, Job, JobKind, Output, Timeline, VariantOutput};
use reelwright_spec::movie::Container;
use reelwright_spec::{Code, Diagnostic, MovieName, Overrides, Report, files};
use reelwright_util::SizePx;

/// Browsers slow down any GIF frame that is shown for under two hundredths of a second.
const FASTEST_GIF_HZ: f32 = 50.0;
const MOVIE: &str = "/output/movie";

/// The job's `output`, overridden by that of the chosen variant.
pub(crate) fn of_variant(job: &Job, variant: Option<&str>, report: &mut Report) -> Output {
    let mut output = job.output.clone();
    if let Some(name) = variant {
        if let Some(variant) = job.variants.get(name) {
            apply_variant(&mut output, name, &variant.output);
        } else {
            let problem = Diagnostic::new(
                Code::UnknownReference,
                "/variants",
                format!("the job has no variant `{name}`"),
            );
            report.error_in_overrides(problem.with_help(suggest(name, job.variants.keys())));
        }
    }
    output
}

/// The output that the job asks for, overridden by the caller's `overrides`.
pub(crate) fn resolve(mut output: Output, overrides: &Overrides, report: &mut Report) -> Output {
    output.dir = match &overrides.out_dir {
        Some(dir) => dir.clone(),
        None => files::resolve(&report.folder_of(""), &output.dir.to_string_lossy()),
    };
    output.burn_in |= overrides.burn_in;
    // Asking for a sheet from a job that makes a movie is no mistake, and needs no warning.
    if overrides.no_movie || overrides.kind.is_some_and(|kind| !kind.has_frames()) {
        output.movie = None;
        output.png = true;
    }
    output.movie = overrides.movie.clone().or(output.movie);
    output.png = overrides.png.unwrap_or(output.png);

    if let Some((width, height)) = overrides.size {
        if width.min(height) == 0 || width.max(height) > SizePx::MAX_SIDE {
            let message = format!(
                "the size {width}x{height} needs both sides from 1 to {}",
                SizePx::MAX_SIDE
            );
            report.error_in_overrides(Diagnostic::new(Code::InvalidValue, "/output", message));
        } else {
            output.width = width;
            output.height = height;
        }
    }
    output
}

fn apply_variant(output: &mut Output, name: &str, variant: &VariantOutput) {
    let folder_name = name.replace(
        |letter: char| !letter.is_alphanumeric() && letter != '-',
        "_",
    );
    let variant = variant.clone();
    output.dir = variant.dir.unwrap_or(output.dir.join(folder_name));
    output.width = variant.width.unwrap_or(output.width);
    output.height = variant.height.unwrap_or(output.height);
    output.transparent = variant.transparent.unwrap_or(output.transparent);
    output.pattern = variant.pattern.unwrap_or(output.pattern.clone());
    output.png = variant.png.unwrap_or(output.png);
    output.movie = variant.movie.or(output.movie.take());
}

/// Checks that the job has the documents that its kind needs, and that the movie's format can hold
/// the picture and the sound.
pub(crate) fn check(kind: JobKind, output: &Output, documents: &Documents, report: &mut Report) {
    check_subject(kind, documents, report);
    match &output.movie {
        Some(_) if !kind.has_frames() => {
            report.no_effect(MOVIE, "this kind of job makes PNGs, and no movie")
        }
        Some(movie) => {
            check_picture_fits(movie, output, report);
            if let Some(timeline) = &documents.timeline {
                check_timeline_fits(movie, timeline, report);
            }
        }
        None if !output.png && !report.is_within_repair(MOVIE) => {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                "/output/png",
                "with no PNGs and no movie, nothing is made",
            );
            report.error(problem.with_help("name a movie, such as \"movie\": \"ep.mp4\""));
        }
        None => {}
    }
}

fn check_subject(kind: JobKind, documents: &Documents, report: &mut Report) {
    let (is_missing, key, message) = match kind {
        JobKind::ModelSheet => (
            documents.characters.is_empty(),
            "characters",
            "a model sheet needs `characters`",
        ),
        JobKind::SetViews => (documents.sets.is_empty(), "sets", "set views need `sets`"),
        _ => (
            documents.timeline.is_none(),
            "timeline",
            "the key `timeline` is missing",
        ),
    };
    if is_missing && !report.overlaps_repair(&format!("/documents/{key}")) {
        report.error(Diagnostic::new(Code::MissingField, "/documents", message));
    }
}

fn check_picture_fits(movie: &MovieName, output: &Output, report: &mut Report) {
    let container = movie.container();
    let even_size = SizePx::new(
        output.width.next_multiple_of(2),
        output.height.next_multiple_of(2),
    );
    if container.needs_even_size() && output.size() != even_size {
        let message = format!(
            "`{movie}` needs an even width and height, and the picture is {}",
            output.size()
        );
        let help = format!("use {even_size}, or a `.mov` or `.mkv`");
        report.error(Diagnostic::new(Code::InvalidValue, MOVIE, message).with_help(help));
    }
    if output.transparent && !container.has_alpha() {
        let message = format!("`{movie}` cannot be transparent, and the frames are");
        let help = "a `.mov`, `.webm`, `.mkv` or `.apng` keeps alpha; or turn `transparent` off";
        report.error(Diagnostic::new(Code::InvalidValue, MOVIE, message).with_help(help));
    }
}

fn check_timeline_fits(movie: &MovieName, timeline: &Timeline, report: &mut Report) {
    let container = movie.container();
    if !container.has_sound() && has_sound(timeline) {
        let problem = Diagnostic::new(
            Code::NoEffect,
            MOVIE,
            format!("`{movie}` cannot hold the episode's sound"),
        );
        report.warning(problem.with_help("an `.mp4`, `.mov`, `.webm` or `.mkv` can"));
    }
    if container == Container::Gif && timeline.fps.0.hz() > FASTEST_GIF_HZ {
        let message = format!("a GIF cannot play more than {FASTEST_GIF_HZ} frames a second");
        report.error(
            Diagnostic::new(Code::InvalidValue, MOVIE, message)
                .with_help("use `.apng`, or a lower `fps`"),
        );
    }
}

fn has_sound(timeline: &Timeline) -> bool {
    !timeline.audio.is_empty()
        || timeline.scenes.iter().any(|scene| !scene.audio.is_empty())
        || lines_of(timeline)
            .iter()
            .any(|(_, line)| line.audio.is_some())
}
