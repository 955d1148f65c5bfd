//! The text of the speech, as WebVTT.

use reelwright_spec::doc::Documents;
use reelwright_util::FrameRate;
use std::ops::Range;

fn timestamp(frame: u32, rate: FrameRate) -> String {
    let ms = rate.ticks_in(frame, 1000);
    format!(
        "{:02}:{:02}:{:02}.{:03}",
        ms / 3_600_000,
        ms / 60_000 % 60,
        ms / 1000 % 60,
        ms % 1000
    )
}

/// With `>` escaped no text can hold an arrow, and with no blank line none can end its cue early.
fn escaped(text: &str, between_lines: &str) -> String {
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    text.split(['\n', '\r'])
        .map(str::trim)
        .filter(|line| !line.is_empty())
        .collect::<Vec<_>>()
        .join(between_lines)
}

/// The subtitles for a movie of some runs of frames, if the episode has any text.
pub(super) fn web_vtt(documents: &Documents, runs: &[Range<u32>]) -> Option<String> {
    let (timeline, mut cues) = (&documents.timeline, Vec::new());
    let in_movie = |frame: u32| {
        runs.iter()
            .map(|run| frame.clamp(run.start, run.end) - run.start)
            .sum::<u32>()
    };
    for actor in timeline.scenes.iter().flat_map(|scene| &scene.actors) {
        let character = documents
            .characters
            .iter()
            .find(|character| character.id == actor.character_id());
        let name = character
            .and_then(|character| character.name.as_deref())
            .unwrap_or(&actor.id);
        for line in actor
            .speech
            .iter()
            .filter(|line| !line.text.trim().is_empty())
        {
            let frames = in_movie(line.start_frame)..in_movie(line.start_frame + line.frames);
            cues.push((
                frames,
                format!("<v {}>{}", escaped(name, " "), escaped(&line.text, "\n")),
            ));
        }
    }
    cues.sort_by_key(|cue| cue.0.start);
    let written = cues
        .iter()
        .filter(|cue| !cue.0.is_empty())
        .map(|(frames, text)| {
            let [start, end] =
                [frames.start, frames.end].map(|frame| timestamp(frame, timeline.fps.0));
            format!("\n{start} --> {end}\n{text}\n")
        });
    (!cues.is_empty()).then(|| format!("WEBVTT\n{}", written.collect::<String>()))
}
