//! Movies from a build of ffmpeg that lacks the usual encoders.

use super::jobs::blue;
use crate::work_folder::{CommandOutput, WorkFolder};

/// Renders with an ffmpeg that lists only `encoders`, and writes its arguments as the movie.
fn render_with(encoders: &str, movie: &str) -> (WorkFolder, CommandOutput) {
    let folder = WorkFolder::with(&blue(2));
    let script = format!(
        r#"#!/bin/sh
[ "$2" = -encoders ] && printf ' V %s\n' {encoders} && exit
for last; do :; done
/bin/cat > /dev/null
echo "$@" > "${{last#file:}}""#
    );
    folder.write("script", script);
    folder.shell("install script ffmpeg").ok();
    let run = folder.run_with_path(
        &format!("render job.json --movie {movie}"),
        &folder.path(""),
    );
    (folder, run)
}

#[test]
fn the_best_encoder_that_ffmpeg_has_is_used_with_its_own_options() {
    for (encoders, movie, options) in [
        ("libopenh264 libx264", "ep.mp4", "-c:v libx264 -crf 18"),
        (
            "h264_nvenc libopenh264",
            "ep.mp4",
            "-c:v libopenh264 -b:v 2000000 -movflags +faststart",
        ),
        ("libvpx", "ep.webm", "-c:v libvpx -crf"),
    ] {
        let (folder, run) = render_with(encoders, movie);

        run.ok();
        let arguments = folder.read_text(&format!("out/{movie}"));
        assert!(arguments.contains(options), "{arguments}");
    }
}

#[test]
fn with_no_encoder_that_is_sure_to_run_nothing_is_drawn() {
    let (folder, run) = render_with("h264_nvenc mpeg4", "ep.mp4");

    assert_eq!(run.status, 3);
    run.assert_says("`libx264` or `libopenh264`");
    assert!(!folder.path("out/frame_000000.png").exists());
}
