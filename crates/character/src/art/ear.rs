//! Draws an ear: the outline of one ellipsoid, with its folds when its hollow side is in view.
//!
//! Lengths are in heads (the height from chin to crown). A point *on the ear* has x in units of its
//! outward radius and y of its upward one, from its middle.
//!
//! A [`Form`] is one flat shape with its ink line, its shadow and its marks (decals).

use super::form::Form;
use super::skull::Skull;
use crate::design::curve::quadratic_bezier;
use crate::design::ear::{self, FOLDS, RADII, RADIUS_OUT, RADIUS_UP};
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::pose::Side;
use glam::Vec2;

/// Sets the width of the ear's shadow.
const ROUNDNESS: f32 = 0.05;
/// Its hollow side shows while the cosine between the head's front and the viewer is above this.
const HOLLOW_SHOWS_ABOVE: f32 = -0.45;
/// The centre (a point on the ear) and the radius of the gap in the ink line against the cheek.
const ROOT: Vec2 = Vec2::new(-1.3, -0.2);
const ROOT_RADIUS: f32 = 0.062;
/// The same gap as it is seen from behind: how far in from the middle it is, and its radius.
const BACK_ROOT: f32 = 1.5;
const BACK_ROOT_RADIUS: f32 = 0.05;
/// How many line segments each of the two folds is cut into.
const FOLD_SEGMENTS: [usize; 2] = [10, 6];

/// One ear, ready to paint.
pub fn form(skull: &Skull, side: Side, pen: &Pen) -> Form {
    let skin = skull.subject.figure.skin;
    let character_from_head = &skull.subject.pose.head;
    let centre = ear::centre(&skull.face());
    let outline = skull.subject.projection.ellipse(
        character_from_head.transform_point3(side.outward(centre)),
        RADII.map(|radius| character_from_head.transform_vector3(side.outward(radius))),
    );
    let region = skull.resolution.hull(&[outline]);
    let mut form = Form::new(region, skin, skull.head_m * ROUNDNESS);

    if skull.toward_viewer.z > HOLLOW_SHOWS_ABOVE {
        let on_card = |point: Vec2| {
            skull.card_point(side.outward(centre + RADIUS_UP * point.y + RADIUS_OUT * point.x))
        };
        form.join(
            skull.region.clone(),
            on_card(ROOT),
            skull.head_m * ROOT_RADIUS,
        );
        for (fold, segments) in FOLDS.iter().zip(FOLD_SEGMENTS) {
            let line = quadratic_bezier(fold.curve.map(on_card), segments);
            form.marks
                .push(Mark::brush(line, pen.width_m * fold.width, pen.ink(skin)));
        }
    } else {
        // From behind only the rim is inked, and the ear grows out of the skull.
        let root_m = skull.card_point(side.outward(centre - RADIUS_OUT * BACK_ROOT));
        form.join(
            skull.region.clone(),
            root_m,
            skull.head_m * BACK_ROOT_RADIUS,
        );
    }
    form
}
