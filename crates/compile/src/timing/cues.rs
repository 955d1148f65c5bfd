//! Gives frame numbers to whatever is timed by cues: single frames and spans.
//!
//! A *cue* is a time as a document gives it: a frame number, or the start or end of a line of
//! dialogue with an offset, such as `hello.end+2`. Each `path` is the JSON Pointer at which an
//! error is reported.

use super::schedule::{Quantity, Schedule, in_range};
use super::window::Window;
use crate::paths;
use reelwright_spec::Report;
use reelwright_spec::cue::Cue;
use std::ops::Range;

/// Reads the cues that are written in one scene, or on the timeline itself.
#[derive(Clone, Copy)]
pub(crate) struct Cues<'a> {
    schedule: &'a Schedule,
    scene: Option<usize>,
    /// The frames on which what is timed here can be seen. What falls outside them is warned of.
    pub window: Option<Window>,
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
            window: schedule.window(scene),
        }
    }

    pub fn on_timeline(schedule: &'a Schedule) -> Cues<'a> {
        Cues {
            schedule,
            scene: None,
            window: None,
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
        let timing = self.timing_from("frame", start, length, Quantity::Frame, path, report);

        // Layers outlive their scene, so a late op may be meant. So may an early one that is tied
        // to a line, but an early number has been counted from the wrong start.
        if let (Some(window), Some(Cue::Frame(_))) = (self.window, start)
            && timing.start_frame < window.start_frame
        {
            let frames = timing.start_frame..timing.start_frame + 1;
            window.check(&frames, "this op", &format!("{path}/frame"), report);
        }
        timing
    }

    /// Reads an object that must have both a `startFrame` and `frames`.
    pub fn span(self, start: &Cue, length: &Cue, path: &str, report: &mut Report) -> Range<u32> {
        let timing = self.timing(Some(start), Some(length), path, report);
        let frames = timing.start_frame..timing.start_frame + timing.length_frames.unwrap_or(1);
        self.check_plays(&frames, path, report);
        frames
    }

    /// Warns of the object at `path`, which lasts for `frames`, if it is never seen.
    pub fn check_plays(self, frames: &Range<u32>, path: &str, report: &mut Report) {
        if let Some(window) = self.window
            && !report.overlaps_repair(path)
        {
            let start_path = format!("{path}/startFrame");
            window.check(frames, "this never plays: it", &start_path, report);
        }
    }

    /// Warns of the sound at `path` if it starts after the episode, or plays only in other scenes.
    /// Running past the end is no mistake, since music does.
    pub fn check_heard(self, frames: &Range<u32>, path: &str, report: &mut Report) {
        if report.overlaps_repair(path) || report.is_within_repair(paths::DURATION) {
            return;
        }
        let start_path = format!("{path}/startFrame");
        let last_frame = self.schedule.duration_frames - 1;
        if frames.start > last_frame {
            let message = format!(
                "this sound is never heard: it starts on frame {}, and the episode ends on frame \
                 {last_frame}",
                frames.start
            );
            report.no_effect(start_path, message);
        } else if let Some(window) = self.window {
            window.check(frames, "this sound", &start_path, report);
        }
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
}
