//! Whether the files that a job asks for can be made, at the size and of the kind that it has come to.

use super::report::Report;
use crate::doc::Job;
use crate::movie::Container;
use crate::{Code, Diagnostic};

/// Browsers slow down any GIF frame that is shown for under two hundredths of a second.
const FASTEST_GIF_HZ: f32 = 50.0;

pub(super) fn check(job: &Job, report: &mut Report) {
    let (output, timeline) = (&job.output, &job.documents.timeline);
    let Some(movie) = &output.movie else {
        if !output.png && !report.is_replaced("/output/movie") {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                "/output/png",
                "with no PNGs and no movie, nothing is made",
            );
            report.error(problem.with_help("name a movie, such as \"movie\": \"ep.mp4\""));
        }
        return;
    };
    let (container, problem) = (movie.container(), |code, message: String| {
        Diagnostic::new(code, "/output/movie", message)
    });
    if !job.kind.has_frames() {
        return report.warning(problem(
            Code::NoEffect,
            "this kind of job makes PNGs, and no movie".into(),
        ));
    }
    if container.needs_even_size() && (output.width % 2 == 1 || output.height % 2 == 1) {
        let even = format!(
            "{}x{}",
            output.width.next_multiple_of(2),
            output.height.next_multiple_of(2)
        );
        let message = format!(
            "`{movie}` needs an even width and height, and the picture is {}",
            output.size()
        );
        report.error(
            problem(Code::InvalidValue, message)
                .with_help(format!("use {even}, or a `.mov` or `.mkv`")),
        );
    }
    if output.transparent && !container.has_alpha() {
        let message = format!(
            "`{movie}` cannot be transparent, and will be black where the frames are clear"
        );
        report.warning(
            problem(Code::NoEffect, message)
                .with_help("a `.mov`, `.webm`, `.mkv` or `.apng` keeps alpha"),
        );
    }
    if !container.has_sound() && !timeline.sounds().is_empty() {
        let message = format!("`{movie}` cannot hold the episode's sound");
        report.warning(
            problem(Code::NoEffect, message).with_help("an `.mp4`, `.mov`, `.webm` or `.mkv` can"),
        );
    }
    if container == Container::Gif && timeline.fps.0.hz() > FASTEST_GIF_HZ {
        let message = format!("a GIF cannot play more than {FASTEST_GIF_HZ} frames a second");
        report
            .error(problem(Code::InvalidValue, message).with_help("use `.apng`, or a lower `fps`"));
    }
}
