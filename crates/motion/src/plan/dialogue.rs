//! Plans an actor's mouth shapes, and the stressed syllables that its head and brows move to.
//!
//! A *drawing* is a pose that is held for `step` frames, as in hand-drawn animation.

use super::lip_sync::shape_per_drawing;
use crate::keys::stepped;
use crate::scene::Line;
use reelwright_spec::doc::Viseme;
use reelwright_util::IntervalIndex;
use reelwright_util::math::smoothstep;
use std::ops::Range;

/// Stresses are at least this far apart, or the head would bob on every vowel.
const STRESS_GAP_SEC: f32 = 0.5;
/// A stress builds up for this long before its syllable, and dies away for this long after it.
const STRESS_RISE_SEC: f32 = 0.1;
const STRESS_FALL_SEC: f32 = 0.32;

/// All that one actor says in a scene.
pub struct Dialogue {
    /// In the order in which they start.
    lines: Vec<SteppedLine>,
    /// Into `lines`.
    by_frame: IntervalIndex,
    stress_frames: Vec<u32>,
    /// The frames for which each drawing is held.
    step: u32,
    frames_per_sec: f32,
}

struct SteppedLine {
    /// The start is rounded down to the first frame of a drawing.
    frames: Range<u32>,
    /// One for each drawing.
    shapes: Vec<Viseme>,
}

impl Dialogue {
    pub(crate) fn new(
        lines: &[Line],
        scene_frames: &Range<u32>,
        step: u32,
        frames_per_sec: f32,
    ) -> Dialogue {
        let mut dialogue = Dialogue {
            lines: Vec::new(),
            by_frame: IntervalIndex::default(),
            stress_frames: Vec::new(),
            step,
            frames_per_sec,
        };
        for line in lines {
            if line.frames.start < scene_frames.end {
                dialogue.add_line(line, scene_frames);
            }
        }
        dialogue.by_frame =
            IntervalIndex::new(dialogue.lines.iter().map(|line| line.frames.clone()));
        dialogue
    }

    fn add_line(&mut self, line: &Line, scene_frames: &Range<u32>) {
        let first_heard = line.frames.start.max(scene_frames.start);
        let start = stepped(first_heard, scene_frames.start, self.step);
        let frames = start..line.frames.end.min(scene_frames.end).max(start);

        let offset_frames = f64::from(start) - f64::from(line.frames.start);
        let drawing_count = frames.len().div_ceil(self.step as usize);
        let shapes = shape_per_drawing(&line.mouth_cues, offset_frames, self.step, drawing_count);

        let gap_frames = STRESS_GAP_SEC * self.frames_per_sec;
        for (frame, shape) in frames.clone().step_by(self.step as usize).zip(&shapes) {
            let is_open_vowel = matches!(shape, Viseme::C | Viseme::D | Viseme::E | Viseme::F);
            let last_stress = self.stress_frames.last();
            let is_due = last_stress.is_none_or(|&last| frame as f32 - last as f32 >= gap_frames);
            if is_open_vowel && is_due {
                self.stress_frames.push(frame);
            }
        }
        self.lines.push(SteppedLine { frames, shapes });
    }

    /// The mouth's shape, if a line is being spoken. Of two lines that overlap, the later is shown.
    pub fn shape(&self, frame: u32) -> Option<Viseme> {
        let line = &self.lines[self.by_frame.containing(frame).pop()?];
        let drawing = (frame - line.frames.start) / self.step;
        Some(line.shapes[drawing as usize])
    }

    /// 1 on a stressed syllable, and 0 far from any.
    pub fn stress(&self, frame: u32) -> f32 {
        let next = self
            .stress_frames
            .partition_point(|&stress| stress <= frame);
        let last_and_next = self.stress_frames[next.saturating_sub(1)..].iter().take(2);

        let mut strongest = 0.0_f32;
        for &stress_frame in last_and_next {
            let since_sec = (frame as f32 - stress_frame as f32) / self.frames_per_sec;
            let risen = smoothstep(-STRESS_RISE_SEC, 0.0, since_sec);
            let remaining = smoothstep(STRESS_FALL_SEC, 0.0, since_sec);
            strongest = strongest.max(risen * remaining);
        }
        strongest
    }
}
