//! The parts of a 3D figure's hair that stand out of its mass: tufts, curls, buns and ponytails.
//!
//! Points are in *head space*: heads (the height from chin to crown) from the middle of the skull,
//! with +Y up and +Z ahead. A line round the head, such as a hat's edge, is a list of *places*:
//! azimuths, in degrees round from the front, with heights.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::Head;
use crate::design::curve::steps;
use crate::design::hair::{PosedHair, STRAND_WIDTH, strand_color};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::span::Span;
use crate::model::geometry::{Surface, UnrolledChart, rings_round_ellipsoids};
use crate::model::piece::Piece;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::rig::{Ellipsoid, Tuft};
use reelwright_util::math::{lerp, ramp, yaw_deg_of};

/// The light wraps less far round hair than round the face, so hair has the wider shadow.
pub const HAIR_LIGHT_WRAP: f32 = 0.12;

/// With a hat on, only what is at least this far below its edge is shown.
const HAT_CLEARANCE: f32 = 0.08;

/// A tuft has as many rows as a tube of this radius has columns, up to a limit.
const TUFT_DETAIL_RADIUS: f32 = 0.1;
const MAX_TUFT_ROWS: usize = 20;
/// The minimum radius of a tuft, even at its tip.
const MIN_TUFT_RADIUS: f32 = 0.004;

/// A bun is the hull of balls that divide its path into this many segments.
const BUN_SEGMENTS: usize = 4;

/// The lines on a bun or a ponytail. They are spaced round it, and twist on the way to its tip.
const TAIL_STRAND_COUNT: u32 = 6;
const TAIL_STRAND_SEGMENTS: usize = 10;
const FIRST_STRAND_DEG: f32 = -165.0;
const STRAND_SPACING_DEG: f32 = 58.0;
const STRAND_TWIST_DEG: f32 = 24.0;
/// Where a strand runs, in shares of the tail's length. Each end is moved on by a few staggers, so
/// that the strands do not line up.
const STRAND_EXTENT: Span = Span::new(0.15, 0.8);
const STRAND_STAGGER: f32 = 0.1;

/// Adds each tuft, curl and tail that a hat with this lower edge would not hide.
pub fn add_tufts(
    head: &Head,
    hair: &PosedHair,
    hat_edge: Option<&[Vec2]>,
    pieces: &mut Vec<Piece>,
) {
    let style = hair.style;
    let shows = |point: Vec3| {
        hat_edge.is_none_or(|edge| point.y < mean_height(edge, yaw_deg_of(point)) - HAT_CLEARANCE)
    };
    let shaded_with_head = |surface| Piece {
        light_wrap: HAIR_LIGHT_WRAP,
        ..head.piece(Part::Hair, surface, head.face.figure.hair)
    };

    for tuft in &style.tufts {
        let [root, ..] = tuft.path;
        if shows(root) {
            pieces.push(shaded_with_head(tuft_surface(head, hair, tuft)));
        }
    }
    for curl in hair.curls().iter().filter(|curl| shows(curl.centre)) {
        let ball = Ellipsoid::new(curl.centre, Vec3::splat(style.curl_radius));
        pieces.push(shaded_with_head(head.hull(&[ball])));
    }
    // A tail may start under the hat and hang out below it.
    for tail in &style.tails {
        let [.., tip] = tail.path;
        if shows(tip) {
            pieces.push(tail_piece(head, hair, tail));
        }
    }
}

fn tuft_surface(head: &Head, hair: &PosedHair, tuft: &Tuft) -> Surface {
    let columns = head
        .face
        .resolution
        .columns(head.size_m * TUFT_DETAIL_RADIUS);
    let balls = steps(columns.min(MAX_TUFT_ROWS)).map(|share| hair.tuft_ball(tuft, share));
    head.context.capsule(balls.map(|ball| {
        let centre_m = head.character_from_head.transform_point3(ball.centre);
        (centre_m, ball.radii.x.max(MIN_TUFT_RADIUS) * head.size_m)
    }))
}

/// A bun or a ponytail. It is large enough to have a shadow of its own, apart from the head's.
fn tail_piece(head: &Head, hair: &PosedHair, tail: &Tuft) -> Piece {
    let pen = &head.context.pen;
    let color = head.face.figure.hair;

    // A tube that is shorter than it is thick would fold through itself.
    let [root, _, tip] = tail.path;
    let [_, middle_radius, _] = tail.radii;
    let surface = if root.distance(tip) < 2.0 * middle_radius {
        let balls = Vec::from_iter(steps(BUN_SEGMENTS).map(|share| hair.tuft_ball(tail, share)));
        let rings = rings_round_ellipsoids(&head.character_from_head, &balls, pen.resolution);
        Surface::lofted(&UnrolledChart::new(rings, head.size_m, pen.resolution))
    } else {
        tuft_surface(head, hair, tail)
    };

    let marks = (0..TAIL_STRAND_COUNT)
        .map(|index| tail_strand(&surface, index))
        .map(|line| Mark::brush(line, pen.width_m * STRAND_WIDTH, strand_color(color, pen)))
        .collect();
    Piece {
        marks,
        light_wrap: HAIR_LIGHT_WRAP,
        ..Piece::new(Part::Hair, surface, color)
    }
}

/// One line along a tail, on the tail's own flat chart.
fn tail_strand(tail: &Surface, index: u32) -> Vec<Vec2> {
    let points = &tail.points;
    let whole_tail = Span::new(points[0].place.y, points[points.len() - 1].place.y);
    let extent = Span::new(
        STRAND_EXTENT.from + STRAND_STAGGER * (index % 3) as f32,
        STRAND_EXTENT.to + STRAND_STAGGER * (index % 2) as f32,
    );
    let start_deg = index as f32 * STRAND_SPACING_DEG + FIRST_STRAND_DEG;

    let point_m = |share: f32| {
        let azimuth_deg = start_deg + STRAND_TWIST_DEG * share;
        Vec2::new(azimuth_deg, whole_tail.lerp(extent.lerp(share))) * tail.chart_scale_m
    };
    steps(TAIL_STRAND_SEGMENTS).map(point_m).collect()
}

/// The height of a line round the head near an azimuth, with its points and notches averaged away.
pub fn mean_height(line: &[Vec2], azimuth_deg: f32) -> f32 {
    const WINDOW_DEG: Span = Span::new(-18.0, 18.0);
    const SAMPLES: usize = 7;
    /// Where long hair has no lower edge, its line plunges. That must not swamp the mean.
    const MIN_HEIGHT: f32 = -0.7;

    let sample = |share| height_at(line, azimuth_deg + WINDOW_DEG.lerp(share)).max(MIN_HEIGHT);
    steps(SAMPLES - 1).map(sample).sum::<f32>() / SAMPLES as f32
}

fn height_at(line: &[Vec2], azimuth_deg: f32) -> f32 {
    let next = line.iter().position(|place| place.x > azimuth_deg);
    let next = next.unwrap_or(line.len() - 1).max(1);
    let before = line[next - 1];
    let after = line[next];
    lerp(before.y, after.y, ramp(before.x, after.x, azimuth_deg))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_mean_height_follows_a_slope_and_flattens_a_notch() {
        let slope = [Vec2::new(-180.0, -0.5), Vec2::new(180.0, 0.5)];
        assert!((mean_height(&slope, 90.0) - 0.25).abs() < 1e-6);

        let notch = [(-5.0, 0.0), (0.0, 0.7), (5.0, 0.0)].map(Vec2::from);
        assert!((mean_height(&notch, 0.0) - 0.1).abs() < 1e-5);
    }
}
