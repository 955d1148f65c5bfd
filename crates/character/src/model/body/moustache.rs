//! A 3D figure's moustache: a roll that lies across the lip, and has the designed outline when seen
//! from the front.
//!
//! The outline is on the *flat face*: the front view, in heads (the height from chin to crown) from
//! the middle of the skull. The roll's rings stand side by side, and the position of each is its x.
//! An azimuth round the roll is 0 at its front and 90 degrees at its top.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::Head;
use crate::design::chart::Chart;
use crate::design::curve::{crowded_at_ends, steps};
use crate::design::facial_hair::{self, MOUSTACHE_STRAND_WIDTH};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::ring::Ring;
use crate::model::geometry::{Surface, UnrolledChart};
use crate::model::piece::Piece;
use glam::{Vec2, Vec3};
use reelwright_util::math::{lerp, ramp};
use reelwright_util::polygon::sides;

/// The moustache follows the curve that the skull has at this height.
const LIP_HEIGHT: f32 = -0.25;

/// The most that a ring's radius can be from front to back, and how far the ring's centre is off
/// the skin, as a share of that.
const MAX_HALF_DEPTH: f32 = 0.042;
const CENTRE_LIFT: f32 = 0.6;
const MIN_HALF_HEIGHT: f32 = 1e-3;

const MAX_ROWS: usize = 72;
/// The end rings are at this share of the way to the tips, where the outline still has a height.
const END_INSET: f32 = 0.995;
/// The rings' spacing is a blend: this share is even, and the rest is crowded toward the tips.
const EVEN_SPACING: f32 = 0.6;

/// The underside is always in shadow, from this azimuth down.
const SHADOW_EDGE_DEG: f32 = -38.0;
/// Above that edge, the light that it can get rises to full over this angle.
const SHADOW_RISE_DEG: f32 = 60.0;

/// The moustache, if the character has one.
pub fn moustache(head: &Head) -> Option<Piece> {
    let design = facial_hair::moustache(&head.face)?;
    let pen = &head.context.pen;
    let color = head.face.figure.hair;

    let half_width = design
        .outline
        .iter()
        .map(|point| point.x)
        .fold(0.0, f32::max);
    let rows = (2 * pen.resolution.columns(half_width * head.size_m)).min(MAX_ROWS);
    let mut rings = Vec::with_capacity(rows + 1);
    for share in steps(rows) {
        let across = lerp(crowded_at_ends(share), 2.0 * share - 1.0, EVEN_SPACING);
        rings.push(ring_at(
            head,
            &design.outline,
            half_width * END_INSET * across,
        ));
    }
    let chart = UnrolledChart::new(rings, head.size_m, pen.resolution);

    let mut marks = Vec::new();
    for strand in &design.strands {
        let places = Vec::from_iter(strand.iter().map(|&point| place_of(head, &chart, point)));
        for line in chart.polyline(&places, 0.0) {
            marks.push(Mark::brush(
                line,
                pen.width_m * MOUSTACHE_STRAND_WIDTH,
                pen.ink(color),
            ));
        }
    }

    let surface = Surface::lofted(&chart)
        .with_light_limit(|point| (point.place.x - SHADOW_EDGE_DEG) / SHADOW_RISE_DEG);
    Some(Piece {
        marks,
        ..head.piece(Part::FacialHair, surface, color)
    })
}

/// The roll's cross-section at an x of the flat face. It is as tall as the outline is there.
fn ring_at(head: &Head, outline: &[Vec2], x: f32) -> Ring {
    let mut bottom = f32::MAX;
    let mut top = f32::MIN;
    for (from, to) in sides(outline).filter(|(from, to)| (from.x > x) != (to.x > x)) {
        let y = lerp(from.y, to.y, ramp(from.x, to.x, x));
        bottom = bottom.min(y);
        top = top.max(y);
    }
    let half_height = ((top - bottom) / 2.0).max(MIN_HALF_HEIGHT);

    // Both of these axes are one head long.
    let place = head.skull.place_on_front(x * head.size_m, LIP_HEIGHT);
    let skin_m = head.skull.point_m(place, 0.0);
    let outward_m = head.skull.point_m(place, head.size_m) - skin_m;
    let up_m = head.character_from_head.transform_vector3(Vec3::Y);

    let rise = bottom.midpoint(top) - LIP_HEIGHT;
    Ring {
        at: x,
        centre_m: skin_m + up_m * rise + outward_m * MAX_HALF_DEPTH * CENTRE_LIFT,
        side_m: up_m * half_height,
        front_m: outward_m * half_height.min(MAX_HALF_DEPTH),
        axial_m: Vec3::ZERO,
    }
}

/// The azimuth round the roll and the position along it, of a point of the flat face.
fn place_of(head: &Head, chart: &UnrolledChart, point: Vec2) -> Vec2 {
    let up = head
        .character_from_head
        .transform_vector3(Vec3::Y)
        .normalize();
    let level_with_point_m = head.character_from_head.transform_point3(Vec3::Y * point.y);
    let above_centre_m = (level_with_point_m - chart.ring_at(point.x).centre_m).dot(up);
    chart.place_on_front(above_centre_m, point.x)
}
