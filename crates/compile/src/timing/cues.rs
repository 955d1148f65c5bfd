//! Gives frame numbers to whatever is timed by cues: single frames, spans and lists of keys.
//!
//! A *cue* is a time as a document gives it: a frame number, or the start or end of a line of
//! dialogue with an offset, such as `hello.end+2`. Each `path` is the JSON Pointer at which an
//! error is reported.

use super::schedule::{Quantity, Schedule, in_range};
use reelwright_motion::keys::{BlendKey, Blends, Key, Track};
use reelwright_spec::cue::Cue;
use reelwright_spec::track::{self as written, Blended};
use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;
use std::ops::Range;

/// Reads the cues that are written in one scene, or on the timeline itself.
#[derive(Clone, Copy)]
pub(crate) struct Cues<'a> {
    schedule: &'a Schedule,
    scene: Option<usize>,
}

/// A start frame, and a length if one was written.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub start_frame: u32,
    pub length_frames: Option<u32>,
}

impl<'a> Cues<'a> {
    pub fn in_scene(schedule: &'a Schedule, scene: usize) -> Cues<'a> {
        Cues {
            schedule,
            scene: Some(scene),
        }
    }

    pub fn on_timeline(schedule: &'a Schedule) -> Cues<'a> {
        Cues {
            schedule,
            scene: None,
        }
    }

    pub fn frame(self, cue: &Cue, path: &str, report: &mut Report) -> u32 {
        let frame = self.schedule.frame_of(cue, self.scene, path, report);
        in_range(frame, Quantity::Frame, path, report)
    }

    /// The cue's frame. With no cue, the first frame of the scene, or of the episode.
    pub fn frame_or_start(self, cue: Option<&Cue>, path: &str, report: &mut Report) -> u32 {
        match cue {
            Some(cue) => self.frame(cue, path, report),
            None => self
                .scene
                .map_or(0, |scene| self.schedule.scene_starts()[scene]),
        }
    }

    /// Reads the `startFrame` and the `frames` of the object at `path`.
    pub fn timing(
        self,
        start: Option<&Cue>,
        length: Option<&Cue>,
        path: &str,
        report: &mut Report,
    ) -> Timing {
        let quantity = if start.is_some() {
            Quantity::Length
        } else {
            Quantity::Frame
        };
        self.timing_from("startFrame", start, length, quantity, path, report)
    }

    /// Reads the `frame` and the `frames` of an overlay op, which may take no time.
    pub fn op_timing(
        self,
        start: Option<&Cue>,
        length: Option<&Cue>,
        path: &str,
        report: &mut Report,
    ) -> Timing {
        self.timing_from("frame", start, length, Quantity::Frame, path, report)
    }

    /// Reads an object that must have both a `startFrame` and `frames`.
    pub fn span(self, start: &Cue, length: &Cue, path: &str, report: &mut Report) -> Range<u32> {
        let timing = self.timing(Some(start), Some(length), path, report);
        timing.start_frame..timing.start_frame + timing.length_frames.unwrap_or(1)
    }

    fn timing_from(
        self,
        start_key: &str,
        start: Option<&Cue>,
        length: Option<&Cue>,
        length_quantity: Quantity,
        path: &str,
        report: &mut Report,
    ) -> Timing {
        let start_path = format!("{path}/{start_key}");
        let start_frame = self.frame_or_start(start, &start_path, report);
        let Some(length) = length else {
            return Timing {
                start_frame,
                length_frames: None,
            };
        };

        let length_path = format!("{path}/frames");
        let frames = match length {
            Cue::Frame(frames) => Some(i64::from(*frames)),
            Cue::Line { .. } => {
                let end_frame = self
                    .schedule
                    .frame_of(length, self.scene, &length_path, report);
                let is_start_known = !report.is_within_repair(&start_path);
                end_frame
                    .filter(|_| is_start_known)
                    .map(|end| end - i64::from(start_frame))
            }
        };
        Timing {
            start_frame,
            length_frames: Some(in_range(frames, length_quantity, &length_path, report)),
        }
    }

    /// The frames of the keys in the list at `path`. No two may be the same.
    pub fn key_frames<'c>(
        self,
        cues: impl Iterator<Item = &'c Cue>,
        path: &str,
        report: &mut Report,
    ) -> Vec<u32> {
        let mut frames = Vec::new();
        let mut first_key_at = BTreeMap::new();
        for (index, cue) in cues.enumerate() {
            let frame_path = format!("{path}/{index}/frame");
            let frame = self.frame(cue, &frame_path, report);
            frames.push(frame);
            if report.is_within_repair(&frame_path) {
                continue;
            }
            let first = *first_key_at.entry(frame).or_insert(index);
            if first != index {
                let message = format!("key {first} of this list also falls on frame {frame}");
                let help = match cue {
                    Cue::Frame(_) => "give each its own `frame`",
                    Cue::Line { .. } => "move one of them, as in \"hello.end+1\"",
                };
                report.error(Diagnostic::new(Code::Duplicate, frame_path, message).with_help(help));
            }
        }
        frames
    }

    /// Times a track, and converts its values.
    pub fn track<T, U>(
        self,
        track: &written::Track<T>,
        path: &str,
        report: &mut Report,
        convert: impl Fn(&T) -> U,
    ) -> Track<U> {
        self.checked_track(track, path, report, |value, _, _| convert(value))
    }

    /// Times a track. `convert` is given each value and its path, so that it can report on it.
    pub fn checked_track<T, U>(
        self,
        track: &written::Track<T>,
        path: &str,
        report: &mut Report,
        mut convert: impl FnMut(&T, &str, &mut Report) -> U,
    ) -> Track<U> {
        let written_keys = match track {
            written::Track::Bare(value) => return Track::constant(convert(value, path, report)),
            written::Track::Keys(keys) => keys,
        };
        let frames = self.key_frames(written_keys.iter().map(|key| &key.frame), path, report);
        let mut keys = Vec::new();
        for (index, (key, frame)) in written_keys.iter().zip(frames).enumerate() {
            keys.push(Key {
                frame,
                value: convert(&key.value, &format!("{path}/{index}/value"), report),
                ease: key.ease.0,
            });
        }
        Track::from_keys(keys).expect("the schema asks for at least one key")
    }

    /// Times a list of blend keys. `convert` is given what each changes to, and the key's path.
    pub fn blends<T: Blended, U>(
        self,
        blends: &written::Blends<T>,
        path: &str,
        report: &mut Report,
        mut convert: impl FnMut(&T, &str, &mut Report) -> U,
    ) -> Blends<U> {
        let written_keys = match blends {
            written::Blends::Keys(keys) => keys,
            written::Blends::Bare(bare) => {
                let to = convert(&T::from(bare.clone()), path, report);
                return Blends::from_keys(vec![BlendKey {
                    frame: 0,
                    blend_frames: 0,
                    to,
                }]);
            }
        };
        let frames = self.key_frames(written_keys.iter().map(|key| &key.frame), path, report);
        let mut keys = Vec::new();
        for (index, (key, frame)) in written_keys.iter().zip(frames).enumerate() {
            keys.push(BlendKey {
                frame,
                blend_frames: key.blend_frames,
                to: convert(&key.to, &format!("{path}/{index}"), report),
            });
        }
        Blends::from_keys(keys)
    }
}
