//! Converts a line of constant width, with round joins and caps, to polygons.
//!
//! A smooth run of segments becomes one [strip](super::strips), any other segment one polygon, and
//! each join or cap a fan of triangles. These overlap, so the line must be opaque. Everything here
//! is in pixels.

use super::builder::{DepthBias, LayerBuilder, ScreenVertex};
use super::strips::{Rung, outline};
use glam::{DVec2, Vec4};

/// A longer run would have a bounding box that is mostly empty.
const MAX_RUN_RUNGS: usize = 24;

/// A straight piece of a line.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    from: DVec2,
    to: DVec2,
    /// At right angles to the segment, and half of the line's width long.
    normal: DVec2,
}

impl Segment {
    fn length_squared(&self) -> f64 {
        self.from.distance_squared(self.to)
    }
}

/// Draws lines of one width.
pub(super) struct RoundPen {
    half_width: f64,
    /// The square of the longest chord that may stand for an arc of a join or a cap.
    max_chord_squared: f64,
}

impl RoundPen {
    /// A pen whose joins and caps are within `tolerance_px` of round.
    pub fn new(width_px: f64, tolerance_px: f64) -> RoundPen {
        let half_width = width_px / 2.0;
        // A chord of length `c` strays from a circle of radius `r` by about `c² / 8r`.
        RoundPen {
            half_width,
            max_chord_squared: 8.0 * half_width * tolerance_px,
        }
    }

    /// The segment between two points, unless they are equal or not finite.
    pub fn segment(&self, from: DVec2, to: DVec2) -> Option<Segment> {
        let is_drawable = from != to && from.is_finite() && to.is_finite();
        is_drawable.then(|| Segment {
            from,
            to,
            normal: (to - from).normalize_or(DVec2::X).perp() * self.half_width,
        })
    }

    /// Adds a line to the current batch. A segment is joined to the next if they meet, and the last
    /// to the first in the same way. Wherever they do not, as at a clipped gap, each gets a cap.
    pub fn draw(&self, segments: &[Segment], builder: &mut LayerBuilder) {
        let count = segments.len();
        let next_index = |index: usize| if index + 1 == count { 0 } else { index + 1 };
        let mitre_after = |index: usize| {
            if count == 1 {
                None
            } else {
                self.mitre(&segments[index], &segments[next_index(index)])
            }
        };
        let Some(mut previous) = segments.last() else {
            return;
        };

        let mut start_mitre = mitre_after(count - 1);
        let mut run = Run::default();
        for (index, segment) in segments.iter().enumerate() {
            let end_mitre = mitre_after(index);
            if let (Some(start), Some(end)) = (start_mitre, end_mitre) {
                let rung = |point: DVec2, mitre: DVec2| [point + mitre, point - mitre];
                run.add(rung(segment.from, start), rung(segment.to, end), builder);
            } else {
                add_body(segment, start_mitre, end_mitre, builder);
            }

            if previous.to != segment.from {
                self.add_half_disc(segment.from, segment.normal, builder);
            }
            let next = &segments[next_index(index)];
            let turns_sharply = segment.normal.dot(next.normal) <= 0.0;
            if next.from != segment.to || turns_sharply {
                self.add_half_disc(segment.to, -segment.normal, builder);
            } else if end_mitre.is_none() {
                // Only the outside of a bend leaves a gap between the two bodies.
                let outside = -segment.normal.perp_dot(next.normal).signum();
                self.add_sector(
                    segment.to,
                    segment.normal * outside,
                    next.normal * outside,
                    builder,
                );
            }

            previous = segment;
            start_mitre = end_mitre;
        }
        run.finish(builder);
    }

    /// If two segments meet at a slight bend, the offset from that point to where their borders
    /// meet. Such a mitre is within the tolerance of a round join, and needs no polygon of its own.
    fn mitre(&self, before: &Segment, after: &Segment) -> Option<DVec2> {
        let half_width_squared = self.half_width * self.half_width;
        let shorter_squared = before.length_squared().min(after.length_squared());
        let max_gap_squared = self
            .max_chord_squared
            .min(shorter_squared)
            .min(half_width_squared);

        let is_slight = before.normal.distance_squared(after.normal) <= max_gap_squared;
        (before.to == after.from && is_slight).then(|| {
            let cosine = before.normal.dot(after.normal) / half_width_squared;
            (before.normal + after.normal) / (1.0 + cosine)
        })
    }

    /// Adds the half disc that turns from `radius`, through `radius.perp()`, to `-radius`.
    fn add_half_disc(&self, centre: DVec2, radius: DVec2, builder: &mut LayerBuilder) {
        self.add_sector(centre, radius, radius.perp(), builder);
        self.add_sector(centre, radius.perp(), -radius, builder);
    }

    /// Adds the sector between two radii that are at most a right angle apart. It is halved until
    /// it is round enough, which needs no trigonometry.
    fn add_sector(&self, centre: DVec2, from: DVec2, to: DVec2, builder: &mut LayerBuilder) {
        if from.distance_squared(to) <= self.max_chord_squared {
            builder.add_flat_polygon(&[centre, centre + from, centre + to]);
        } else {
            let middle = (from + to).normalize() * self.half_width;
            self.add_sector(centre, from, middle, builder);
            self.add_sector(centre, middle, to, builder);
        }
    }
}

/// Segments that are mitred to one another, and that all go down the picture or all go up it.
#[derive(Default)]
struct Run {
    rungs: Vec<Rung>,
    goes_down: bool,
    /// Working memory.
    corners: Vec<DVec2>,
}

impl Run {
    /// Adds the segment between two rungs. If it cannot join the run, that is finished first.
    fn add(&mut self, start: Rung, end: Rung, builder: &mut LayerBuilder) {
        let [goes_down, other_goes_down] = [0, 1].map(|side| end[side].y > start[side].y);
        let quad = [start[0], end[0], end[1], start[1]];
        if goes_down != other_goes_down || !quad.iter().all(|&corner| builder.contains(corner)) {
            builder.add_flat_polygon(&quad);
            return;
        }

        let continues = self.rungs.last() == Some(&start) && self.goes_down == goes_down;
        if !continues || self.rungs.len() == MAX_RUN_RUNGS {
            self.finish(builder);
            self.rungs.push(start);
            self.goes_down = goes_down;
        }
        self.rungs.push(end);
    }

    fn finish(&mut self, builder: &mut LayerBuilder) {
        self.corners.clear();
        self.corners.extend(outline(&self.rungs));
        builder.add_unclipped(&self.corners, |_| Vec4::ZERO);
        self.rungs.clear();
    }
}

/// Adds the polygon along one segment, whose ends are square or mitred.
fn add_body(
    segment: &Segment,
    start_mitre: Option<DVec2>,
    end_mitre: Option<DVec2>,
    builder: &mut LayerBuilder,
) {
    let Segment { from, to, normal } = *segment;
    let start = start_mitre.unwrap_or(normal);
    let end = end_mitre.unwrap_or(normal);
    // A square end also has a corner at its middle. The sectors there then share whole sides with
    // this polygon, so snapping cannot open a crack between them.
    let corners = [
        Some(from + start),
        Some(to + end),
        end_mitre.is_none().then_some(to),
        Some(to - end),
        Some(from - start),
        start_mitre.is_none().then_some(from),
    ];
    let vertices = corners.into_iter().flatten().map(ScreenVertex::flat);
    builder.add_screen_polygon(vertices, DepthBias::NONE);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::art::FillRule;
    use crate::lower::{Corner, DrawState, Paint};
    use crate::{Blend, Depth, Region};
    use reelwright_util::{PremulRgba, SizePx};
    use std::f32::consts::PI;

    /// The area that a line 10 pixels wide covers.
    fn covered_area(points: &[[f64; 2]]) -> f32 {
        let pen = RoundPen::new(10.0, 0.005);
        let segments: Vec<_> = points
            .windows(2)
            .filter_map(|ends| pen.segment(ends[0].into(), ends[1].into()))
            .collect();

        let mut builder = LayerBuilder::new(SizePx::new(100, 100));
        builder.begin_batch(
            Paint::Solid(PremulRgba::WHITE),
            DrawState::new(Blend::Opaque, Depth::NONE),
        );
        pen.draw(&segments, &mut builder);
        let layer = builder.finish();

        let outline = |polygon: &[Corner]| {
            polygon
                .iter()
                .map(|corner| corner.position_px().as_vec2())
                .collect()
        };
        let pieces = layer
            .polygons(&layer.batches[0])
            .map(outline)
            .map(Region::from_simple_outline);
        Region::from_outlines(
            Region::unmerged_union_of(pieces).outlines(),
            FillRule::NonZero,
        )
        .area()
    }

    #[test]
    fn a_straight_line_is_a_rectangle_and_two_half_discs() {
        let area = covered_area(&[[20.0, 20.0], [70.0, 20.0]]);
        assert!((area - (500.0 + 25.0 * PI)).abs() < 0.3, "{area}");
    }

    #[test]
    fn a_right_angle_is_rounded_on_its_outside() {
        let area = covered_area(&[[20.0, 20.0], [70.0, 20.0], [70.0, 70.0]]);
        assert!((area - (975.0 + 1.25 * 25.0 * PI)).abs() < 0.3, "{area}");
    }
}
