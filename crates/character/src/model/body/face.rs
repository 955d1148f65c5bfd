//! The skin of a 3D figure's head with the face painted on it, its nose and ears, and any snow or
//! cream that has landed on it.
//!
//! *Head space* is measured in heads (the height from chin to crown) from the middle of the skull,
//! with +X to the character's left, +Y up and +Z ahead.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::Head;
use crate::design::chart::Chart;
use crate::design::curve::quadratic_bezier;
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::profile::Profile;
use crate::design::ring::padded;
use crate::design::span::Span;
use crate::design::{brows, complexion, ear, eyes, mess};
use crate::model::geometry::{Surface, UnrolledChart, rings_round_ellipsoids};
use crate::model::piece::Piece;
use crate::pose::Side;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::Ellipsoid;

/// In profile the mouth would be edge on, so it slides this far round toward the viewer.
const MOUTH_SLIDE_DEG: f32 = 20.0;

/// The profile fades in over these angles round from the middle of the face.
const PROFILE_SPREAD_DEG: Span = Span::new(60.0, 10.0);

/// The main light wraps so far round a nose that it leaves little shadow.
const NOSE_LIGHT_WRAP: f32 = 0.45;
/// Instead the nose is always shaded where its normal points down by more than this cosine.
const NOSE_UNDERSIDE_COSINE: f32 = 0.45;

/// An ear's thickness, as a share of the one that the 2D drawing uses.
const EAR_THICKNESS: f32 = 0.7;
/// How many line segments each fold in an ear has.
const EAR_FOLD_SEGMENTS: usize = 8;

/// Slides the marks of a mouth round the head, the more as the view nears a profile.
pub fn turned_to_viewer(head: &Head, mut mouth: Vec<Mark>) -> Vec<Mark> {
    let aside = head.face.toward_viewer.x;
    let slide_m = Vec2::X * MOUTH_SLIDE_DEG * aside * aside.abs() * head.skull.scale_m.x;
    for mark in &mut mouth {
        mark.translate(slide_m);
    }
    mouth
}

/// The skull with the face on it. `cast_shadows` are those of the hair and the hat.
pub fn skin(head: &Head, mouth: &[Mark], cast_shadows: Vec<Region>) -> Piece {
    let face = &head.face;
    let pen = &head.context.pen;

    let mut marks = complexion::marks(face, pen);
    marks.extend(mess::smudges(face));
    let mut features = eyes::marks(face, pen);
    features.extend_from_slice(mouth);
    features.extend(brows::marks(face, pen));

    Piece {
        marks,
        cast_shadows,
        unshaded_marks: features,
        ..head.piece(Part::Face, with_profile(head), face.figure.skin)
    }
}

/// The skull's surface. From the side it has a brow, lips and a chin, and an open mouth dents it.
fn with_profile(head: &Head) -> Surface {
    let profile = Profile::new(&head.face);
    let forward_m = head.character_from_head.transform_vector3(Vec3::Z);
    Surface::displaced(head.skull, |place, _, point_m| {
        let share = PROFILE_SPREAD_DEG.smoothstep(place.x.abs());
        point_m + forward_m * profile.cut_relief(place.y) * share
    })
}

/// The nose: the convex hull of the rig's ellipsoids, set on the front of the skull.
pub fn nose(head: &Head) -> Piece {
    let figure = head.face.figure;
    let rig = head.face.rig();

    // The rig measures a nose from the skin, so that it suits a skull of any depth.
    let character_from_nose = Affine3A {
        translation: head.skull.point_m(Vec2::Y * rig.nose_line, 0.0).into(),
        ..head.character_from_head
    };
    let shape = &rig.noses[&figure.head.nose];
    let up = head
        .character_from_head
        .transform_vector3(Vec3::Y)
        .normalize();
    let surface = Surface::hull(&character_from_nose, shape, head.face.resolution)
        .with_light_limit(|point| point.normal.dot(up) + NOSE_UNDERSIDE_COSINE);

    let color = match mess::on_nose(&head.face) {
        Some(smudge) => figure.skin.mix(smudge.opaque(), smudge.alpha()),
        None => figure.skin,
    };
    Piece {
        light_wrap: NOSE_LIGHT_WRAP,
        is_glossy: true,
        ..Piece::new(Part::Nose, surface, color)
    }
}

/// An ear is a unit sphere, stretched along its three radii.
pub fn ear(head: &Head, side: Side) -> Piece {
    let pen = &head.context.pen;
    let skin = head.face.figure.skin;
    let character_from_head = &head.character_from_head;

    let [up_m, out_m, front_m] =
        ear::RADII.map(|radius| character_from_head.transform_vector3(side.outward(radius)));
    let centre_m = character_from_head.transform_point3(side.outward(ear::centre(&head.face)));
    let character_from_ear = Affine3A::from_cols(
        out_m.into(),
        up_m.into(),
        (front_m * EAR_THICKNESS).into(),
        centre_m.into(),
    );
    let unit_sphere = [Ellipsoid::new(Vec3::ZERO, Vec3::ONE)];
    let rings = rings_round_ellipsoids(&character_from_ear, &unit_sphere, pen.resolution);
    let chart = UnrolledChart::new(rings, up_m.length(), pen.resolution);

    let mut marks = Vec::new();
    for fold in &ear::FOLDS {
        let places: Vec<_> = quadratic_bezier(fold.curve, EAR_FOLD_SEGMENTS)
            .iter()
            .map(|point| chart.place_on_front(point.x * out_m.length(), point.y))
            .collect();
        for line in chart.polyline(&places, 0.0) {
            marks.push(Mark::brush(line, pen.width_m * fold.width, pen.ink(skin)));
        }
    }
    Piece {
        marks,
        ..head.piece(Part::Ear(side), Surface::lofted(&chart), skin)
    }
}

/// Lumps of snow or cream, which are cut from a layer that stands off the skull.
pub fn mess(head: &Head) -> Option<Piece> {
    let (region, color) = mess::lumps(&head.face)?;
    let rings = padded(&head.skull.rings, mess::LUMP_LIFT * head.size_m);
    let surface = Surface::lofted(&head.skull.with_rings(rings));
    Some(Piece {
        kept_region: Some(region),
        lining: Some(color),
        ..head.piece(Part::Headwear, surface, color)
    })
}
