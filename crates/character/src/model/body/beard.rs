//! A 3D figure's full beard: a layer that lies on the cheeks and swells out below the chin.
//!
//! Lengths are in heads (the height from chin to crown), and heights are measured from the middle
//! of the skull, so the chin is at about -0.5.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::Head;
use crate::design::chart::Chart;
use crate::design::facial_hair::{beard_line, beard_mass, beard_strands};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::span::Span;
use crate::model::geometry::Surface;
use crate::model::piece::Piece;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::FacialHair;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::ramp;

/// How far the beard stands off the skin where it follows it.
const LIFT: f32 = 0.022;

/// A ball inside the skull. It only carries the beard's rings up past the sideburns.
const SKULL_CORE: Ellipsoid = Ellipsoid::new(Vec3::ZERO, Vec3::splat(0.25));

/// Over these heights the beard gives up its own shape and comes to follow the cheeks.
const FOLLOWS_CHEEKS: Span = Span::new(-0.45, -0.3);

/// Lower down, it comes out to the skin only where it would be buried, over this range of depths.
const BURIED_DEPTH: Span = Span::new(-0.02, 0.02);
/// That fades out over this height above the chin, since there is no skin below it.
const CHIN_FADE: f32 = 0.1;

/// The beard, if the character has one. It covers the mouth, so `mouth` is painted on it again.
pub fn beard(head: &Head, mouth: Vec<Mark>) -> Option<Piece> {
    let face = &head.face;
    if face.figure.head.facial_hair != FacialHair::Beard {
        return None;
    }

    let mut mass = beard_mass(face);
    mass.push(SKULL_CORE);
    let chart = head.layer_round(&mass);
    let surface = Surface::displaced(&chart, |place, centre_m, point_m| {
        fitted_to_jaw(head, place, centre_m, point_m)
    });

    let color = face.figure.hair;
    Some(Piece {
        kept_region: Some(chart.region_below(&beard_line(face), 0.0)),
        lining: Some(color),
        marks: beard_strands(face, &head.context.pen),
        unshaded_marks: mouth,
        ..head.piece(Part::FacialHair, surface, color)
    })
}

/// Moves a point of the beard's own shape toward the skin. `place` is its azimuth and its height,
/// and `centre_m` is the middle of the beard at that height.
fn fitted_to_jaw(head: &Head, place: Vec2, centre_m: Vec3, point_m: Vec3) -> Vec3 {
    let height = place.y;
    let chin = head.skull.rings[0].at;
    let on_skin_m = head
        .skull
        .point_m(place.with_y(height.max(chin)), LIFT * head.size_m);

    let (outward, radius_m) = (point_m - centre_m).normalize_and_length();
    let depth = ((on_skin_m - centre_m).dot(outward) - radius_m) / head.size_m;
    let buried_weight = BURIED_DEPTH.smoothstep(depth) * ramp(chin, chin + CHIN_FADE, height);
    point_m.lerp(
        on_skin_m,
        buried_weight.max(FOLLOWS_CHEEKS.smoothstep(height)),
    )
}
