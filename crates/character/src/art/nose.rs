//! Draws the nose: the convex hull of the rig's ellipsoids, set on the front of the skull.
//!
//! Lengths are in heads (the height from chin to crown). Only the underside and the side that the
//! nose points to are inked. The bridge and the near side run into the face with no line.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals).

use super::form::Form;
use super::skull::Skull;
use crate::design::chart::Chart;
use crate::design::ellipse::Ellipse;
use crate::design::mark::Mark;
use crate::design::mess;
use crate::design::span::Span;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_util::Srgba;

/// Sets the width of its shadow.
const ROUNDNESS: f32 = 0.05;
/// Over this range of the cosine between the head's front and the viewer, the nose moves from its
/// true place, where it breaks the cheek's outline, to where the loft draws the middle of the face.
const FOLLOWS_FEATURES: Span = Span::new(0.45, 0.8);

/// The way that the nose points, in head space: ahead, and a little down.
const POINTING: Vec3 = Vec3::new(0.0, -0.036, 0.12);
/// The ink line is left out wherever a copy of the nose covers it. The copy is moved back by this
/// share of [`POINTING`], and grown by this margin.
const UNINKED_SHIFT: f32 = 0.45;
const UNINKED_MARGIN: f32 = 0.002;
/// The gap in the line is centred this share of [`POINTING`] behind the first ellipsoid, and its
/// radius is this share of the nose's size.
const GAP_SHIFT: f32 = 0.25;
const GAP_RADIUS: f32 = 0.72;

/// The highlight on its tip, measured on the card.
const HIGHLIGHT_OFFSET: Vec2 = Vec2::new(-0.01, 0.016);
const HIGHLIGHT_RADII: Vec2 = Vec2::new(0.016, 0.009);
const HIGHLIGHT_OPACITY: f32 = 0.3;

/// The nose, with its highlight and any mess that has spread to it.
pub fn form(skull: &Skull) -> Form {
    let figure = skull.subject.figure;
    let projection = &skull.subject.projection;
    let character_from_head = skull.subject.pose.head;

    let root_m = root_m(skull);
    let character_from_nose = Affine3A {
        translation: root_m.into(),
        ..character_from_head
    };
    let shape = &figure.skull.noses[&figure.head.nose];
    let ellipses = projection.ellipsoids(&character_from_nose, shape);
    let region = skull.resolution.hull(&ellipses);
    let mut nose = Form::new(region, figure.skin, skull.head_m * ROUNDNESS);
    let [bridge, tip, ..] = ellipses[..] else {
        return nose;
    };

    let pointing_m = projection.vector(root_m, character_from_head.transform_vector3(POINTING));
    let uninked = nose
        .region
        .mapped(|point_m| point_m - pointing_m * UNINKED_SHIFT)
        .offset(skull.head_m * UNINKED_MARGIN)
        .intersection(&skull.region);
    let (min_m, max_m) = nose.region.bounds().unwrap_or_default();
    let gap_radius_m = (max_m - min_m).max_element() * GAP_RADIUS;
    nose.join(
        uninked,
        bridge.centre - pointing_m * GAP_SHIFT,
        gap_radius_m,
    );

    nose.marks = mess::smudges(&skull.face());
    nose.marks.push(highlight(skull, tip.centre));
    nose
}

/// Where the nose stands on the skin, in character space.
fn root_m(skull: &Skull) -> Vec3 {
    let height = skull.subject.figure.skull.nose_line;
    let ring = skull.loft.ring_at(height);
    let true_m = ring.centre_m + ring.front_m;
    let view_place = skull.loft.view_place(Vec2::new(0.0, height));
    let drawn_m = skull.loft.point_m(view_place, 0.0);
    true_m.lerp(drawn_m, FOLLOWS_FEATURES.ramp(skull.toward_viewer.z))
}

fn highlight(skull: &Skull, tip_m: Vec2) -> Mark {
    let ellipse = Ellipse::new(
        tip_m + HIGHLIGHT_OFFSET * skull.head_m,
        &Vec2::AXES.map(|axis| axis * skull.head_m * HIGHLIGHT_RADII),
    );
    let outline = skull.resolution.hull_outline(&[ellipse]);
    Mark::fill(outline, Srgba::WHITE.faded(HIGHLIGHT_OPACITY))
}
