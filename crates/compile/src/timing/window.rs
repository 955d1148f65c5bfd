//! The frames on which a scene or a shot is seen, and the warnings for what is timed outside them.
//!
//! Each `path` is the JSON Pointer at which a problem is reported.

use reelwright_spec::{Code, Diagnostic, Report};
use std::fmt;
use std::ops::Range;

/// Frames count over the whole episode, which is easily forgotten in a later scene.
const EARLY_HELP: &str = "frames count from the start of the episode; to count them from the \
                          scene's start, give the scene \"localFrames\": true";
const LATE_HELP: &str = "move it earlier, make the scene longer, or remove it";

/// The frames of one scene or one shot. It has at least one.
#[derive(Clone, Copy)]
pub(crate) struct Window {
    /// What messages call it: "scene" or "shot".
    pub noun: &'static str,
    pub start_frame: u32,
    pub end_frame: u32,
    /// How long it is still seen after its end, under a transition into what follows.
    pub overlap_frames: u32,
}

/// How the keys of a list take effect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeyKind {
    /// The value moves toward each key, so a key shows before its own frame.
    Interpolated,
    /// Nothing changes until a key's own frame.
    Stepped,
}

impl Window {
    fn seen_end_frame(self) -> u32 {
        self.end_frame + self.overlap_frames
    }

    /// The problem with `subject`, such as "this line", if none of its `frames` is in the window.
    pub fn miss(
        self,
        frames: &Range<u32>,
        subject: &str,
        code: Code,
        path: &str,
    ) -> Option<Diagnostic> {
        let (when, help) = if frames.start >= self.seen_end_frame() {
            (
                format!("starts on frame {}, after", frames.start),
                LATE_HELP,
            )
        } else if frames.end <= self.start_frame {
            let last_frame = frames.end.saturating_sub(1);
            (format!("ends on frame {last_frame}, before"), EARLY_HELP)
        } else {
            return None;
        };
        let message = format!("{subject} {when} {self}");
        Some(Diagnostic::new(code, path, message).with_help(help))
    }

    /// Warns of `subject` if none of its `frames` is in the window.
    pub fn check(self, frames: &Range<u32>, subject: &str, path: &str, report: &mut Report) {
        if let Some(problem) = self.miss(frames, subject, Code::NoEffect, path) {
            report.warning(problem);
        }
    }

    /// Warns of the earliest key in the list at `path` that changes no frame of the window.
    ///
    /// `index_by_frame` has each key's frame and its index in the list, in order of frame.
    pub fn check_keys(
        self,
        index_by_frame: &[(u32, usize)],
        kind: KeyKind,
        path: &str,
        report: &mut Report,
    ) {
        let Some((position, help)) = self.unused_key(index_by_frame, kind) else {
            return;
        };
        if !report.overlaps_repair(path) {
            let (frame, index) = index_by_frame[position];
            let message = format!("this key never plays: it is on frame {frame}, outside {self}");
            let problem = Diagnostic::new(Code::NoEffect, format!("{path}/{index}/frame"), message);
            report.warning(problem.with_help(help));
        }
    }

    /// The position in `keys` of the first that is unused, and the advice for it.
    fn unused_key(self, keys: &[(u32, usize)], kind: KeyKind) -> Option<(usize, &'static str)> {
        // A stepped change on the first frame may still blend from the key before.
        let is_replaced = keys.get(1).is_some_and(|&(second_frame, _)| match kind {
            KeyKind::Interpolated => second_frame <= self.start_frame,
            KeyKind::Stepped => second_frame < self.start_frame,
        });
        if is_replaced {
            return Some((0, EARLY_HELP));
        }

        // The first key past the end of a track is what the last frames move toward.
        let seen_count = keys.partition_point(|&(frame, _)| frame < self.seen_end_frame());
        let is_aimed_at = kind == KeyKind::Interpolated && seen_count > 0;
        let used_count = seen_count + usize::from(is_aimed_at);
        (used_count < keys.len()).then_some((used_count, LATE_HELP))
    }
}

impl fmt::Display for Window {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let last_frame = self.end_frame - 1;
        let Window {
            noun, start_frame, ..
        } = self;
        write!(f, "its {noun}, which has frames {start_frame}-{last_frame}")
    }
}
