//! Turns an actor's lines into a mouth shape for each drawing.

use reelwright_spec::doc::{Speech, Viseme};
use reelwright_spec::lip_sync::MouthCue;
use reelwright_spec::spelling;
use reelwright_util::math::smoothstep;
use std::ops::Range;

/// Stresses are at least this far apart; each rises for the second time and falls for the third.
const STRESS_SEC: [f32; 3] = [0.5, 0.1, 0.32];

/// One line, stepped.
struct Line {
    frames: Range<u32>,
    /// For each drawing.
    shapes: Vec<Viseme>,
}

/// All that an actor says in a scene.
pub struct Dialogue {
    lines: Vec<Line>,
    stresses: Vec<u32>,
    step: u32,
    frames_per_sec: f32,
}

impl Dialogue {
    pub fn plan(speech: &[Speech], scene: Range<u32>, step: u32, frames_per_sec: f32) -> Dialogue {
        let mut dialogue = Dialogue {
            lines: Vec::new(),
            stresses: Vec::new(),
            step,
            frames_per_sec,
        };
        for line in speech.iter().filter(|line| line.start_frame < scene.end) {
            let cues = line
                .cues
                .clone()
                .unwrap_or_else(|| spelling::cues(&line.text, Some(line.frames), frames_per_sec));

            let first = crate::blend::stepped(line.start_frame.max(scene.start), scene.start, step);
            let frames = first
                ..line
                    .start_frame
                    .saturating_add(line.frames)
                    .min(scene.end)
                    .max(first);
            let shapes = drawings(
                &cues,
                f64::from(first) - f64::from(line.start_frame),
                step,
                frames.len().div_ceil(step as usize),
            );
            for (frame, shape) in frames.clone().step_by(step as usize).zip(&shapes) {
                let rested = dialogue.stresses.last().is_none_or(|&last| {
                    frame as f32 - last as f32 >= STRESS_SEC[0] * frames_per_sec
                });
                dialogue.stresses.extend(
                    (rested && matches!(shape, Viseme::C | Viseme::D | Viseme::E | Viseme::F))
                        .then_some(frame),
                );
            }
            dialogue.lines.push(Line { frames, shapes });
        }
        dialogue
    }

    /// The shape at a frame, if a line is being spoken. Of two lines that overlap, the later is heard.
    pub fn shape(&self, frame: u32) -> Option<Viseme> {
        let begun = self
            .lines
            .partition_point(|line| line.frames.start <= frame);
        let line = self.lines[..begun]
            .iter()
            .rfind(|line| line.frames.contains(&frame))?;
        Some(line.shapes[((frame - line.frames.start) / self.step) as usize])
    }

    /// Rises to 1 on each stress.
    pub fn stress(&self, frame: u32) -> f32 {
        let next = self.stresses.partition_point(|&stress| stress <= frame);
        let pulse = |&stress: &u32| {
            let since_sec = (frame as f32 - stress as f32) / self.frames_per_sec;
            smoothstep(-STRESS_SEC[1], 0.0, since_sec) * smoothstep(STRESS_SEC[2], 0.0, since_sec)
        };
        self.stresses[next.saturating_sub(1)..]
            .iter()
            .take(2)
            .map(pulse)
            .fold(0.0, f32::max)
    }
}

/// The shape for each of `count` drawings, the first of which starts `from_frames` into the cues.
///
/// Each drawing shows the cue that fills most of it. A closure that no drawing shows then takes one, since viewers
/// miss closures first: by choice a drawing whose own cue is shown next door as well.
pub fn drawings(cues: &[MouthCue], from_frames: f64, step: u32, count: usize) -> Vec<Viseme> {
    let (step, spoken) = (f64::from(step), cues.len().saturating_sub(1));
    let span =
        |cue: usize| [cue, cue + 1].map(|index| (cues[index].start_frames - from_frames) / step);
    let overlap = |cue: usize, drawing: usize| {
        span(cue)[1].min(drawing as f64 + 1.0) - span(cue)[0].max(drawing as f64)
    };
    let touched = |cue: usize| {
        (span(cue)[0].floor() as usize).min(count)..(span(cue)[1].ceil() as usize).min(count)
    };
    let mut shown: Vec<Option<usize>> = vec![None; count];
    for cue in 0..spoken {
        for drawing in touched(cue) {
            if shown[drawing].is_none_or(|other| overlap(cue, drawing) > overlap(other, drawing)) {
                shown[drawing] = Some(cue);
            }
        }
    }
    for closure in
        (0..spoken).filter(|&cue| cues[cue].shape == Viseme::A && !touched(cue).is_empty())
    {
        let near = touched(closure).start.saturating_sub(1)..(touched(closure).end + 1).min(count);
        if shown[near.clone()].contains(&Some(closure)) {
            continue;
        }
        let is_spare = |drawing: usize| {
            [drawing.wrapping_sub(1), drawing + 1]
                .iter()
                .any(|&next| shown.get(next) == Some(&shown[drawing]))
        };
        let is_free = |&drawing: &usize| {
            is_spare(drawing) || shown[drawing].is_none_or(|cue| cues[cue].shape != Viseme::A)
        };
        let merit = |&drawing: &usize| {
            (
                overlap(closure, drawing) > 0.0,
                is_spare(drawing),
                (overlap(closure, drawing) * 1e6) as i64,
            )
        };
        if let Some(drawing) = near.filter(is_free).max_by_key(merit) {
            shown[drawing] = Some(closure);
        }
    }
    shown
        .into_iter()
        .map(|cue| cue.map_or(Viseme::X, |cue| cues[cue].shape))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use Viseme::*;

    fn cues(rows: &[(f64, Viseme)]) -> Vec<MouthCue> {
        rows.iter()
            .map(|&(start_frames, shape)| MouthCue {
                start_frames,
                shape,
            })
            .collect()
    }

    #[test]
    fn a_brief_closure_takes_a_spare_drawing() {
        let cues = cues(&[(0.0, D), (3.6, A), (4.4, C), (6.0, X)]);
        assert_eq!(drawings(&cues, 0.0, 2, 4), [D, A, C, X]);
    }

    #[test]
    fn two_brief_closures_get_a_drawing_each() {
        let cues = cues(&[(0.0, D), (2.1, A), (2.5, C), (3.5, A), (3.9, E), (8.0, X)]);
        assert_eq!(drawings(&cues, 0.0, 2, 4), [D, A, A, E]);
    }
}
