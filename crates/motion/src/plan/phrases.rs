//! Cuts a line of dialogue into *phrases*, each of which the speaker gives one pose and one
//! *accent*: the vowel that the head comes down on.
//!
//! Times here are in frames from the start of the line.

use crate::scene::Line;
use reelwright_character::acting::{FILM_FRAME_SEC, Tone};
use reelwright_formats::lip_sync::MouthCue;
use reelwright_spec::doc::Viseme;
use std::ops::Range;

/// The shortest and the longest that a phrase may last, unless the whole line is shorter.
const SHORTEST_SEC: f32 = 20.0 * FILM_FRAME_SEC;
const LONGEST_SEC: f32 = 48.0 * FILM_FRAME_SEC;
/// A punctuation mark moves to a pause in the sound that is within this time of where it falls.
const PAUSE_SEARCH_SEC: f32 = 0.3;
/// The accent falls in this first share of a phrase, which leaves time to hold the pose after it.
const ACCENT_WITHIN: f32 = 0.55;
/// Where the accent goes in a phrase that has no open vowel there.
const DEFAULT_ACCENT_AT: f32 = 0.25;

/// One phrase of a line.
#[derive(Clone, Debug, PartialEq)]
pub struct LinePhrase {
    pub frames: Range<f32>,
    pub accent_frame: f32,
    pub tone: Tone,
}

/// The phrases of a line, in order. They cover all of it.
pub fn of_line(line: &Line, frames_per_sec: f32) -> Vec<LinePhrase> {
    let length_frames = line.frames.len() as f32;
    let shortest_frames = SHORTEST_SEC * frames_per_sec;
    let cues = &line.mouth_cues;

    let mut phrases = Vec::new();
    let mut start = 0.0;
    for (share, tone) in punctuation(&line.text) {
        let end = nearest_pause(
            cues,
            share * length_frames,
            PAUSE_SEARCH_SEC * frames_per_sec,
        );
        if end - start >= shortest_frames && length_frames - end >= shortest_frames {
            add_split(start..end, tone, cues, frames_per_sec, &mut phrases);
            start = end;
        }
    }
    let tone = final_tone(&line.text);
    add_split(
        start..length_frames,
        tone,
        cues,
        frames_per_sec,
        &mut phrases,
    );
    phrases
}

/// The tone that a punctuation mark gives to the phrase that it ends, if it ends one.
fn tone_of(mark: char) -> Option<Tone> {
    match mark {
        '?' | '？' | '؟' => Some(Tone::Question),
        '!' | '！' => Some(Tone::Exclamation),
        '.' | ',' | ';' | ':' | '…' | '—' | '–' | '。' | '、' | '，' | '،' | '।' => {
            Some(Tone::Statement)
        }
        _ => None,
    }
}

/// Each mark that ends a phrase, with the share of the text that comes before it.
fn punctuation(text: &str) -> impl Iterator<Item = (f32, Tone)> {
    let count = text.chars().count() as f32;
    let marks = text.chars().enumerate();
    marks.filter_map(move |(index, mark)| Some(((index + 1) as f32 / count, tone_of(mark)?)))
}

/// The tone of the marks after the last word, which may be followed by a quotation mark.
fn final_tone(text: &str) -> Tone {
    let marks = text
        .chars()
        .rev()
        .take_while(|mark| !mark.is_alphanumeric());
    let mut tones = marks.filter_map(tone_of);
    tones
        .find(|tone| *tone != Tone::Statement)
        .unwrap_or(Tone::Statement)
}

/// Each mouth shape that starts within some frames, with the frames for which it lasts.
fn shapes_in(cues: &[MouthCue], frames: Range<f32>) -> impl Iterator<Item = (Viseme, Range<f32>)> {
    let first = cues.partition_point(|cue| (cue.start_frames as f32) < frames.start);
    let pairs = cues[first..].windows(2);
    pairs
        .map(|pair| {
            (
                pair[0].shape,
                pair[0].start_frames as f32..pair[1].start_frames as f32,
            )
        })
        .take_while(move |(_, lasts)| lasts.start < frames.end)
}

fn nearest_pause(cues: &[MouthCue], frame: f32, within_frames: f32) -> f32 {
    shapes_in(cues, frame - within_frames..frame + within_frames)
        .filter(|(shape, _)| *shape == Viseme::X)
        .map(|(_, lasts)| lasts.start)
        .min_by(|one, other| (one - frame).abs().total_cmp(&(other - frame).abs()))
        .unwrap_or(frame)
}

/// Adds a phrase, cut into equal parts if it is too long. Only the last part has its tone.
fn add_split(
    frames: Range<f32>,
    tone: Tone,
    cues: &[MouthCue],
    frames_per_sec: f32,
    phrases: &mut Vec<LinePhrase>,
) {
    let length_frames = frames.end - frames.start;
    let count = (length_frames / (LONGEST_SEC * frames_per_sec))
        .ceil()
        .max(1.0) as u32;
    for part in 0..count {
        let edge = |part: u32| frames.start + length_frames * part as f32 / count as f32;
        let frames = edge(part)..edge(part + 1);
        phrases.push(LinePhrase {
            accent_frame: accent_frame(cues, &frames),
            frames,
            tone: if part + 1 == count {
                tone
            } else {
                Tone::Statement
            },
        });
    }
}

/// The start of the longest open vowel. A wider one counts for more.
fn accent_frame(cues: &[MouthCue], frames: &Range<f32>) -> f32 {
    let at = |share: f32| frames.start + (frames.end - frames.start) * share;
    let scored = shapes_in(cues, frames.start..at(ACCENT_WITHIN)).filter_map(|(shape, lasts)| {
        let openness = match shape {
            Viseme::D => 1.5,
            Viseme::C | Viseme::E => 1.0,
            Viseme::F => 0.6,
            _ => return None,
        };
        Some((lasts.start, (lasts.end - lasts.start) * openness))
    });
    let best = scored.max_by(|(_, one), (_, other)| one.total_cmp(other));
    best.map_or(at(DEFAULT_ACCENT_AT), |(frame, _)| frame)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn phrases(text: &str, frames: u32, cues: &[(f64, Viseme)]) -> Vec<LinePhrase> {
        let cue = |&(start_frames, shape)| MouthCue {
            start_frames,
            shape,
        };
        let line = Line {
            id: None,
            origin: crate::scene::Origin {
                path: String::new(),
                allow: Vec::new(),
            },
            frames: 0..frames,
            text: text.into(),
            mouth_cues: cues.iter().map(cue).collect(),
        };
        of_line(&line, 24.0)
    }

    #[test]
    fn a_line_is_cut_at_its_punctuation_but_never_into_scraps() {
        let found = phrases("Oh, is it? It is so!", 60, &[]);

        let found: Vec<_> = found
            .iter()
            .map(|phrase| (phrase.frames.end, phrase.tone))
            .collect();
        assert_eq!(found, [(30.0, Tone::Question), (60.0, Tone::Exclamation)]);
    }

    #[test]
    fn a_long_line_with_no_punctuation_is_cut_evenly() {
        let ends: Vec<_> = phrases("", 120, &[])
            .iter()
            .map(|phrase| phrase.frames.end)
            .collect();
        assert_eq!(ends, [40.0, 80.0, 120.0]);
    }

    #[test]
    fn the_accent_is_the_longest_open_vowel() {
        use Viseme::*;
        let cues = [
            (0.0, C),
            (2.0, B),
            (10.0, D),
            (15.0, A),
            (16.0, C),
            (18.0, B),
            (40.0, X),
        ];
        assert_eq!(phrases("", 40, &cues)[0].accent_frame, 10.0);
    }

    #[test]
    fn a_closing_quotation_mark_does_not_hide_a_question() {
        assert_eq!(final_tone("Did she say “go?”"), Tone::Question);
    }
}
