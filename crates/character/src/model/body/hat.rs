//! A 3D figure's hat: its crown, trimmed along its lower edge, its brim or peak, and its bobble.
//!
//! The rig gives each as ellipsoids in *head space*: heads (the height from chin to crown) from the
//! middle of the skull, with +X to the character's left, +Y up and +Z ahead.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::{Covering, Head};
use crate::design::chart::Chart;
use crate::design::garment;
use crate::design::hair::{scaled, skull_scale};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::ring::Ring;
use crate::model::geometry::{Surface, UnrolledChart, rings_round_ellipsoids};
use crate::model::piece::Piece;
use crate::outfit::WornGarment;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::Srgba;

/// The light wraps less far round a hat than round the face, so a hat has the wider shadow.
const LIGHT_WRAP: f32 = 0.12;

/// Most cameras are about level with a brim, and would see it as a line. So it is tipped up.
const BRIM_TILT_DEG: f32 = 7.0;

/// A brim tips about its own middle, but a peak about the forehead, which is this far forward.
const FOREHEAD_Z: f32 = 0.35;

/// Adds the pieces of the hat, if one is worn, and returns what it covers.
pub fn add_hat(head: &Head, pieces: &mut Vec<Piece>) -> Option<Covering> {
    let worn = head.face.figure.outfit.outermost(GarmentKind::is_hat)?;
    let design = &worn.design;
    let resolution = head.face.resolution;

    let pivot = design.brim.first().map_or(Vec3::ZERO, |brim| {
        brim.centre.with_z(brim.centre.z.min(FOREHEAD_Z))
    });
    let character_from_brim = head.character_from_head
        * Affine3A::from_translation(pivot)
        * Affine3A::from_rotation_x(-BRIM_TILT_DEG.to_radians())
        * Affine3A::from_translation(-pivot);
    // The crown must tip with a brim that goes right round it, or the two would part at the back.
    let brim_goes_round = pivot.z < 0.0;
    let character_from_crown = if brim_goes_round {
        character_from_brim
    } else {
        head.character_from_head
    };

    let crown = fitted(head, &design.crown);
    let rings = rings_round_ellipsoids(&character_from_crown, &crown, resolution);
    let chart = head.skull.with_rings(rings);
    let region = chart.region_above(&head.face.spline(&design.edge, false));
    pieces.push(Piece {
        kept_region: Some(region.clone()),
        lining: Some(worn.color),
        marks: details(head, worn, &chart, crown[0].centre.y),
        is_glossy: worn.kind == GarmentKind::Helmet,
        ..hat_piece(Surface::lofted(&chart), worn.color)
    });

    if !design.brim.is_empty() {
        let brim = Surface::hull(
            &character_from_brim,
            &fitted(head, &design.brim),
            resolution,
        );
        let color = if worn.kind == GarmentKind::Cap {
            worn.trim
        } else {
            worn.color
        };
        pieces.push(hat_piece(brim, color));
    }
    if let Some(bobble) = design.bobble {
        pieces.push(hat_piece(head.hull(&fitted(head, &[bobble])), worn.trim));
    }
    Some(Covering { chart, region })
}

/// The rig's shapes, stretched to the width of this skull.
fn fitted(head: &Head, ellipsoids: &[Ellipsoid]) -> Vec<Ellipsoid> {
    let scale = skull_scale(&head.face);
    ellipsoids
        .iter()
        .map(|ellipsoid| scaled(ellipsoid, scale))
        .collect()
}

fn hat_piece(surface: Surface, color: Srgba) -> Piece {
    Piece {
        light_wrap: LIGHT_WRAP,
        ..Piece::new(Part::Headwear, surface, color)
    }
}

/// A hat's band, badge and so on. They are laid out on an upright cylinder that is as wide as the
/// crown is at `widest_height`, so that they do not spread as the crown narrows.
fn details(
    head: &Head,
    worn: &WornGarment,
    crown: &UnrolledChart,
    widest_height: f32,
) -> Vec<Mark> {
    let widest = crown.ring_at(widest_height);
    let ring_at = |height: f32| Ring {
        at: height,
        centre_m: head.character_from_head.transform_point3(Vec3::Y * height),
        ..widest
    };
    let cylinder = crown.with_rings(vec![ring_at(-1.0), ring_at(1.0)]);
    garment::details(
        head.face.figure,
        worn,
        &cylinder,
        |_| head.size_m,
        &head.context.pen,
    )
}
