//! Picks one mouth shape for each drawing, from lip-sync cues (timed mouth shapes) that may change
//! faster than drawings do.
//!
//! A drawing is a picture that is held for several frames. It shows the cue that covers the most of
//! those frames. A closure (lips together, as for M, B and P) can be too brief to win any drawing,
//! and viewers notice a missing closure more than any other error. So each closure that was missed
//! then takes over a drawing near it.

use reelwright_formats::lip_sync::MouthCue;
use reelwright_spec::doc::Viseme;
use std::ops::Range;

const CLOSURE: Viseme = Viseme::A;
const AT_REST: Viseme = Viseme::X;

/// Overlaps are compared in millionths of a drawing, so that rounding does not decide a tie.
const OVERLAP_STEPS: f64 = 1e6;

/// The shape for each of `count` drawings that are held for `step` frames.
///
/// The first drawing starts `offset_frames` into the cues. The last cue only marks their end.
pub fn shape_per_drawing(
    cues: &[MouthCue],
    offset_frames: f64,
    step: u32,
    count: usize,
) -> Vec<Viseme> {
    let mut sheet = ExposureSheet {
        cues,
        offset_frames,
        step: f64::from(step),
        shown: vec![None; count],
    };
    let spoken = 0..cues.len().saturating_sub(1);
    for cue in spoken.clone() {
        sheet.show_where_longest(cue);
    }
    for closure in spoken.filter(|&cue| cues[cue].shape == CLOSURE) {
        sheet.show_at_least_once(closure);
    }

    let shape_of = |cue: &Option<usize>| cue.map_or(AT_REST, |cue| cues[cue].shape);
    sheet.shown.iter().map(shape_of).collect()
}

/// The animator's table of which cue each drawing shows. Cues and drawings go by their indices.
struct ExposureSheet<'a> {
    cues: &'a [MouthCue],
    offset_frames: f64,
    step: f64,
    shown: Vec<Option<usize>>,
}

impl ExposureSheet<'_> {
    /// When a cue starts, in drawings from the start of the first.
    fn start_of(&self, cue: usize) -> f64 {
        (self.cues[cue].start_frames - self.offset_frames) / self.step
    }

    /// The fraction of a drawing that a cue covers. If they do not meet, it is minus the gap.
    fn overlap(&self, cue: usize, drawing: usize) -> f64 {
        let start = self.start_of(cue).max(drawing as f64);
        let end = self.start_of(cue + 1).min(drawing as f64 + 1.0);
        end - start
    }

    fn drawings_during(&self, cue: usize) -> Range<usize> {
        let first = self.start_of(cue).floor() as usize;
        let end = self.start_of(cue + 1).ceil() as usize;
        first.min(self.shown.len())..end.min(self.shown.len())
    }

    fn show_where_longest(&mut self, cue: usize) {
        for drawing in self.drawings_during(cue) {
            let overlap = self.overlap(cue, drawing);
            if self.shown[drawing].is_none_or(|other| overlap > self.overlap(other, drawing)) {
                self.shown[drawing] = Some(cue);
            }
        }
    }

    fn show_at_least_once(&mut self, closure: usize) {
        let during = self.drawings_during(closure);
        if during.is_empty() {
            return;
        }
        let nearby = during.start.saturating_sub(1)..(during.end + 1).min(self.shown.len());
        if self.shown[nearby.clone()].contains(&Some(closure)) {
            return;
        }

        // Best is a drawing during the closure, then one whose own cue would not be lost, and then
        // the nearest.
        let merit = |&drawing: &usize| {
            let overlap = self.overlap(closure, drawing);
            let nearness = (overlap * OVERLAP_STEPS) as i64;
            (overlap > 0.0, self.is_repeated(drawing), nearness)
        };
        let free = nearby.filter(|&drawing| !self.is_only_drawing_of_a_closure(drawing));
        if let Some(drawing) = free.max_by_key(merit) {
            self.shown[drawing] = Some(closure);
        }
    }

    /// Whether the drawing before or after shows the same cue.
    fn is_repeated(&self, drawing: usize) -> bool {
        let own = Some(&self.shown[drawing]);
        let before = self.shown[..drawing].last();
        let after = self.shown.get(drawing + 1);
        before == own || after == own
    }

    fn is_only_drawing_of_a_closure(&self, drawing: usize) -> bool {
        let is_closure = self.shown[drawing].is_some_and(|cue| self.cues[cue].shape == CLOSURE);
        is_closure && !self.is_repeated(drawing)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Viseme::*;

    fn cues(rows: &[(f64, Viseme)]) -> Vec<MouthCue> {
        let cue = |&(start_frames, shape)| MouthCue {
            start_frames,
            shape,
        };
        rows.iter().map(cue).collect()
    }

    #[test]
    fn a_brief_closure_takes_a_drawing_from_a_cue_that_has_two() {
        let cues = cues(&[(0.0, D), (3.6, A), (4.4, C), (6.0, X)]);
        assert_eq!(shape_per_drawing(&cues, 0.0, 2, 4), [D, A, C, X]);
    }

    #[test]
    fn two_brief_closures_get_a_drawing_each() {
        let cues = cues(&[(0.0, D), (2.1, A), (2.5, C), (3.5, A), (3.9, E), (8.0, X)]);
        assert_eq!(shape_per_drawing(&cues, 0.0, 2, 4), [D, A, A, E]);
    }
}
