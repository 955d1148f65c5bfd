//! Moves the corners of a simplified outline so that its sides run through the curve.
//!
//! Simplifying keeps some of the curve's own points. So each side is a chord, which lies wholly
//! inside a convex stretch, and the shape shrinks. Moving the chords out about halves the error.

use glam::Vec2;

/// One side of a simplified outline, and how the points that it replaced lie about it.
#[derive(Clone, Copy)]
struct Chord {
    normal: Vec2,
    /// The mean of the curve's distance along `normal`, and the least and the greatest.
    mean: f32,
    least: f32,
    greatest: f32,
}

impl Chord {
    /// The chord from the first to the last of some points.
    fn across(curve: &[Vec2]) -> Chord {
        let start = curve[0];
        let (along, length) = (curve[curve.len() - 1] - start).normalize_and_length();
        let normal = along.perp();
        let offset = |point: Vec2| (point - start).dot(normal);
        let steps = curve.windows(2);
        let area: f32 = steps
            .map(|step| offset(step[0].midpoint(step[1])) * (step[1] - step[0]).dot(along))
            .sum();
        let offsets = curve.iter().copied().map(offset);
        Chord {
            normal,
            mean: area / length.max(f32::MIN_POSITIVE),
            least: offsets.clone().fold(0.0, f32::min),
            greatest: offsets.fold(0.0, f32::max),
        }
    }

    /// How far it would best move along its normal, while staying within `tolerance` of the curve.
    fn wanted_shift(self, tolerance: f32) -> f32 {
        let least = (self.greatest - tolerance).min(0.0);
        let greatest = (self.least + tolerance).max(0.0);
        self.mean.clamp(least, greatest)
    }
}

/// `kept` are those of `curve`'s points, in order and from its first, that simplifying it within
/// `tolerance` has left.
pub(super) fn centred(curve: &[Vec2], kept: &[Vec2], is_closed: bool, tolerance: f32) -> Vec<Vec2> {
    if kept.len() == curve.len() {
        return kept.to_vec();
    }
    let closing = curve.first().filter(|_| is_closed);
    let curve: Vec<_> = curve.iter().chain(closing).copied().collect();

    let mut chords = Vec::with_capacity(kept.len());
    let mut from = 0;
    for end in kept[1..].iter().chain(closing) {
        let step_count = curve[from + 1..].iter().position(|point| point == end);
        let to = from + step_count.map_or(0, |count| count + 1);
        chords.push(Chord::across(&curve[from..=to]));
        from = to;
    }

    let mut moved = kept.to_vec();
    // The ends of an open line stay where they are.
    for index in usize::from(!is_closed)..chords.len() {
        let before = chords[(index + chords.len() - 1) % chords.len()];
        let after = chords[index];
        let [first, second] = [before, after].map(|chord| chord.wanted_shift(tolerance));
        // A corner goes only as far as both of its sides want it to.
        let shift = first.min(second).max(0.0) + first.max(second).min(0.0);
        moved[index] += (before.normal + after.normal).normalize_or_zero() * shift;
    }
    moved
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_util::math::direction_deg;
    use reelwright_util::polygon::{sides, simplified};

    #[test]
    fn a_simplified_circle_keeps_its_area_and_stays_within_the_tolerance() {
        let circle = Vec::from_iter((0..360).map(|deg| direction_deg(deg as f32) * 50.0));
        let area = |polygon: &[Vec2]| -> f32 {
            sides(polygon)
                .map(|(from, to)| from.perp_dot(to) / 2.0)
                .sum()
        };
        let kept = simplified(circle.clone(), true, 0.5);

        let moved = centred(&circle, &kept, true, 0.5);

        let [shrunk_by, wrong_by] = [&kept, &moved].map(|polygon| area(&circle) - area(polygon));
        assert!(wrong_by.abs() < shrunk_by / 4.0, "{wrong_by} {shrunk_by}");
        assert!(moved.iter().all(|corner| corner.length() < 50.5));
    }

    #[test]
    fn straight_sides_stay_where_they_are() {
        let line = [[0.0, 0.0], [2.0, 0.0], [4.0, 0.0], [4.0, 4.0]].map(Vec2::from);
        let kept = [line[0], line[2], line[3]];
        assert_eq!(centred(&line, &kept, false, 0.5), kept);
    }
}
