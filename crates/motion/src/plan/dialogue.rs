//! Plans an actor's mouth shapes.
//!
//! A *drawing* is a pose that is held for `step` frames, as in hand-drawn animation.

use super::lip_sync::shape_per_drawing;
use crate::keys::stepped;
use crate::scene::Line;
use reelwright_spec::doc::Viseme;
use reelwright_util::IntervalIndex;

use std::ops::Range;

/// All that one actor says in a scene.
pub struct Dialogue {
    /// In the order in which they start.
    lines: Vec<SteppedLine>,
    /// Into `lines`.
    by_frame: IntervalIndex,

    /// The frames for which each drawing is held.
    step: u32,
}

struct SteppedLine {
    /// The start is rounded down to the first frame of a drawing.
    frames: Range<u32>,
    /// One for each drawing.
    shapes: Vec<Viseme>,
}

impl Dialogue {
    pub(crate) fn new(lines: &[Line], scene_frames: &Range<u32>, step: u32) -> Dialogue {
        let mut dialogue = Dialogue {
            lines: Vec::new(),
            by_frame: IntervalIndex::default(),

            step,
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

        self.lines.push(SteppedLine { frames, shapes });
    }

    /// The mouth's shape, if a line is being spoken. Of two lines that overlap, the later is shown.
    pub fn shape(&self, frame: u32) -> Option<Viseme> {
        let line = &self.lines[self.by_frame.containing(frame).pop()?];
        let drawing = (frame - line.frames.start) / self.step;
        Some(line.shapes[drawing as usize])
    }
}
