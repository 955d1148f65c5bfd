//! A 3D figure's foot: a shoe with its sole, or a bare foot with three toes.
//!
//! Shapes are given in *foot space*: foot lengths from the floor under the ankle, with +X to the
//! character's left, +Y up and +Z toward the toes.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::context::BuildContext;
use crate::design::foot::{ANKLE_FIT, character_from_foot, sole_color};
use crate::design::part::Part;
use crate::model::geometry::{GridPoint, Surface};
use crate::model::piece::Piece;
use crate::pose::Side;
use glam::Vec3;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::smoothstep;

/// The toes of the left foot, starting with the big one.
const TOES: [Ellipsoid; 3] = [
    Ellipsoid::new(Vec3::new(-0.11, 0.1, 0.69), Vec3::new(0.085, 0.09, 0.13)),
    Ellipsoid::new(Vec3::new(0.03, 0.085, 0.7), Vec3::new(0.065, 0.075, 0.11)),
    Ellipsoid::new(Vec3::new(0.14, 0.075, 0.63), Vec3::new(0.06, 0.065, 0.1)),
];

/// Adds the pieces of one foot. `leg_radius_m` is the radius of the leg at the ankle.
pub fn add_foot(context: &BuildContext, side: Side, leg_radius_m: f32, pieces: &mut Vec<Piece>) {
    let figure = context.figure;
    let rig = &figure.rig.body;
    let footwear = figure.outfit.footwear();
    let color = footwear.map_or(figure.skin, |worn| worn.color);
    let character_from_foot = character_from_foot(figure, &context.pose.legs[side as usize]);
    let hull =
        |shape: &[Ellipsoid]| Surface::hull(&character_from_foot, shape, context.resolution());

    // The rig's last ellipsoid is the ankle. It is refitted to this leg, and kept above the floor.
    let ankle_centre = Vec3::Y * figure.ankle_m / figure.foot_m;
    let ankle_radius = (leg_radius_m * ANKLE_FIT).min(figure.ankle_m) / figure.foot_m;
    let mut shape = rig.shoe.clone();
    shape.pop();
    shape.push(Ellipsoid::new(ankle_centre, Vec3::splat(ankle_radius)));

    let upper = hull(&shape).with_shading_normals(flattened_on_top);
    pieces.push(Piece {
        is_glossy: footwear.is_some(),
        ..Piece::new(Part::Foot(side), upper, color)
    });

    if let Some(worn) = footwear {
        pieces.push(Piece::new(
            Part::Foot(side),
            hull(&rig.sole),
            sole_color(worn),
        ));
    } else {
        for toe in TOES {
            let toe = Ellipsoid::new(side.outward(toe.centre), toe.radii);
            pieces.push(Piece::new(Part::Foot(side), hull(&[toe]), color));
        }
    }
}

/// Tips the normals on top of a foot further up, so that the instep is lit as one plane.
fn flattened_on_top(point: &GridPoint) -> Vec3 {
    point.normal + Vec3::Y * smoothstep(0.0, 1.0, point.normal.y)
}
