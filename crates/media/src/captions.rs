//! Writes spoken lines as WebVTT captions.

use reelwright_util::FrameRate;
use std::ops::Range;

/// A spoken line.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Caption {
    /// The frames of the episode during which it is spoken.
    pub frames: Range<u32>,
    pub speaker: String,
    pub text: String,
}

/// The WebVTT file for a movie that plays `runs` of the episode's frames one after another.
///
/// `None` if no caption has any text. A movie that merely misses all of them gets an empty file.
pub fn web_vtt(captions: &[Caption], runs: &[Range<u32>], rate: FrameRate) -> Option<String> {
    let mut cues: Vec<&Caption> = captions.iter().collect();
    cues.retain(|caption| !caption.text.trim().is_empty());
    if cues.is_empty() {
        return None;
    }
    cues.sort_by_key(|caption| movie_frame(caption.frames.start, runs));

    let mut file = String::from("WEBVTT\n");
    for caption in cues {
        let start = movie_frame(caption.frames.start, runs);
        let end = movie_frame(caption.frames.end, runs);
        if start < end {
            file += &format!(
                "\n{} --> {}\n<v {}>{}\n",
                timestamp(start, rate),
                timestamp(end, rate),
                escape(&caption.speaker, " "),
                escape(&caption.text, "\n"),
            );
        }
    }
    Some(file)
}

/// How many of the movie's frames come before a frame of the episode.
fn movie_frame(episode_frame: u32, runs: &[Range<u32>]) -> u32 {
    let before = |run: &Range<u32>| episode_frame.clamp(run.start, run.end) - run.start;
    runs.iter().map(before).sum()
}

fn timestamp(frame: u32, rate: FrameRate) -> String {
    let ms = rate.ticks_in(frame, 1000);
    let hours = ms / 3_600_000;
    let minutes = ms / 60_000 % 60;
    let seconds = ms / 1000 % 60;
    format!("{hours:02}:{minutes:02}:{seconds:02}.{:03}", ms % 1000)
}

/// Escapes markup, which also rules out `-->`, and drops blank lines, which would end the cue.
fn escape(text: &str, line_separator: &str) -> String {
    let text = text
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;");
    let lines = text.split(['\n', '\r']).map(str::trim);
    let lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
    lines.join(line_separator)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_caption_is_escaped_and_timed_by_the_frames_that_the_movie_has() {
        let caption = Caption {
            frames: 15..35,
            speaker: "Otto".into(),
            text: "a --> b\n\nc".into(),
        };
        let rate = FrameRate {
            frames: 10,
            seconds: 1,
        };
        assert_eq!(
            web_vtt(&[caption], &[10..20, 30..40], rate).unwrap(),
            "WEBVTT\n\n00:00:00.500 --> 00:00:01.500\n<v Otto>a --&gt; b\nc\n"
        );
    }
}
