//! Polylines and polygons: sampling curves, rounding corners, and outlining lines of varying width.

use super::span::Span;
use glam::Vec2;
use reelwright_draw::Region;
use reelwright_draw::art::FillRule;
use reelwright_util::math::{lerp, sin_deg};
use reelwright_util::polygon::sides;

/// `segments + 1` evenly spaced values from 0 to 1.
pub fn steps(segments: usize) -> impl DoubleEndedIterator<Item = f32> + Clone {
    (0..=segments).map(move |index| index as f32 / segments as f32)
}

/// [`steps`] without the final 1, for a part of a curve whose end is the start of the next part.
pub fn steps_before_end(segments: usize) -> impl Iterator<Item = f32> {
    steps(segments).take(segments)
}

/// Takes 0..1 to -1..1 along a sine, so that even steps crowd toward both ends. That is where an
/// eye or a mouth curves most sharply.
pub fn crowded_at_ends(share: f32) -> f32 {
    sin_deg(lerp(-90.0, 90.0, share))
}

/// Points on the quadratic Bézier curve with this start, control point and end.
pub fn quadratic_bezier([from, control, to]: [Vec2; 3], segments: usize) -> Vec<Vec2> {
    steps(segments)
        .map(|t| from.lerp(control, t).lerp(control.lerp(to, t), t))
        .collect()
}

/// One point of the cubic Bézier curve with these control points, by de Casteljau's algorithm.
pub fn cubic_bezier_at([a, b, c, d]: [Vec2; 4], t: f32) -> Vec2 {
    let middle = b.lerp(c, t);
    let first_half = a.lerp(b, t).lerp(middle, t);
    let second_half = middle.lerp(c.lerp(d, t), t);
    first_half.lerp(second_half, t)
}

/// The region inside an outline that may cross itself.
pub fn enclosed_by(outline: Vec<Vec2>) -> Region {
    Region::from_outlines(&[outline], FillRule::NonZero)
}

/// The region inside any of several such outlines.
pub fn enclosed_by_any(outlines: Vec<Vec<Vec2>>) -> Region {
    Region::union_of(outlines.into_iter().map(enclosed_by))
}

/// A region's first outline, or no points if it is empty.
pub fn first_outline(region: &Region) -> Vec<Vec2> {
    region.outlines().first().cloned().unwrap_or_default()
}

/// A polygon as a polyline that ends where it starts.
pub fn closed_loop(outline: &[Vec2]) -> Vec<Vec2> {
    outline.iter().chain(outline.first()).copied().collect()
}

/// The polygon between two polylines that run the same way.
pub fn polygon_between(top: &[Vec2], bottom: &[Vec2]) -> Vec<Vec2> {
    top.iter().chain(bottom.iter().rev()).copied().collect()
}

/// A polygon rounded by two passes of Chaikin's corner cutting, reaching at most `radius` along
/// each side.
pub fn round_corners(outline: &[Vec2], radius: f32) -> Vec<Vec2> {
    cut_corners(&cut_corners(outline, radius), radius / 2.0)
}

fn cut_corners(outline: &[Vec2], max_cut: f32) -> Vec<Vec2> {
    sides(outline)
        .flat_map(|(from, to)| {
            let cut = ((to - from) / 4.0).clamp_length_max(max_cut);
            [from + cut, to - cut]
        })
        .collect()
}

/// The outline of a line whose width at each point is `width(index)`.
pub fn ribbon(line: &[Vec2], width: impl Fn(usize) -> f32) -> Vec<Vec2> {
    let mut left = Vec::with_capacity(line.len());
    let mut right = Vec::with_capacity(line.len());
    for (index, &point) in line.iter().enumerate() {
        let tangent = line[(index + 1).min(line.len() - 1)] - line[index.saturating_sub(1)];
        let offset = tangent.normalize_or_zero().perp() * width(index) / 2.0;
        left.push(point + offset);
        right.push(point - offset);
    }
    polygon_between(&right, &left)
}

/// The width of a brush stroke at `t` of the way along it, as a share of its full width.
pub fn brush_profile(t: f32) -> f32 {
    /// The share at the ends, and in the middle.
    const WIDTH: Span = Span::new(0.12, 1.0);
    // √(4t(1 - t)) is a semicircle over 0..1.
    WIDTH.lerp((4.0 * t * (1.0 - t)).sqrt())
}

/// The outline of a brush stroke, which thins toward both ends.
pub fn brush_stroke(line: &[Vec2], width: f32) -> Vec<Vec2> {
    let last = line.len().saturating_sub(1).max(1) as f32;
    ribbon(line, |index| width * brush_profile(index as f32 / last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_middle_of_a_quadratic_is_halfway_from_its_chord_to_its_control_point() {
        let points = quadratic_bezier([Vec2::NEG_X, Vec2::Y * 2.0, Vec2::X], 2);
        assert_eq!(points, [Vec2::NEG_X, Vec2::Y, Vec2::X]);
    }

    #[test]
    fn a_straight_ribbon_is_a_rectangle() {
        let outline = ribbon(&[Vec2::ZERO, Vec2::X, Vec2::X * 4.0], |_| 0.5);
        assert_eq!(Region::from_simple_outline(outline).area(), 2.0);
    }

    #[test]
    fn a_brush_stroke_is_widest_in_the_middle() {
        assert_eq!(brush_profile(0.5), 1.0);
        assert_eq!(brush_profile(0.25), brush_profile(0.75));
        assert!(brush_profile(0.0) < brush_profile(0.25));
    }
}
