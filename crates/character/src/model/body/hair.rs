//! The *mass* of a 3D figure's hair: a layer round the skull that is trimmed along the hairline.
//!
//! The rig gives its full shape as ellipsoids. It is pressed down to the scalp at the hairline and
//! under a hat. Lengths are in heads (the height from chin to crown), and a *place* is an azimuth,
//! in degrees round from the front, and a height above the middle of the skull.
//!
//! A [`Piece`] is one single-coloured surface of the figure. A [`Mark`] is a decal: a flat shape or
//! line that is painted on a surface.

use super::head::{Covering, Head};
use super::tufts::{HAIR_LIGHT_WRAP, add_tufts, mean_height};
use crate::design::brows;
use crate::design::chart::{Chart, FULL_TURN_DEG};
use crate::design::curve::steps;
use crate::design::hair::{LIFT, PosedHair, STRAND_WIDTH, strand_color};
use crate::design::mark::Mark;
use crate::design::part::Part;
use crate::design::span::Span;
use crate::figure::Figure;
use crate::model::geometry::{PAST_END, Surface, UnrolledChart};
use crate::model::piece::Piece;
use glam::{Vec2, Vec3};
use reelwright_spec::doc::GarmentKind;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::yaw_deg_of;

/// The mass always encloses these: the top of the skull, and a ball that takes the rings of short
/// hair down to the nape.
const CRANIUM: Ellipsoid = Ellipsoid::new(Vec3::new(0.0, 0.1, -0.03), Vec3::new(0.36, 0.425, 0.4));
const NAPE: Ellipsoid = Ellipsoid::new(Vec3::new(0.0, -0.3, 0.0), Vec3::splat(0.1));

/// The hair swells from the scalp to its full shape over these distances from an edge.
const SWELL_DISTANCE: Span = Span::new(-0.04, 0.17);

/// Where its full shape would be inside the skull, it lies on the scalp. It leaves the scalp as the
/// gap between the two grows over this range.
const CLEAR_OF_SCALP: Span = Span::new(-0.03, 0.03);

/// There is no scalp to lie on above the crown, nor, for long hair, below the ears. It takes its
/// full shape over these heights.
const ABOVE_CROWN: Span = Span::new(0.44, 0.5);
const BELOW_EARS: Span = Span::new(0.22, -0.1);

/// A hat presses the hair flat from this far below its edge, and the hair runs on this far up
/// inside it, so that no scalp shows between them.
const FLAT_BELOW_HAT: f32 = 0.05;
const TUCKED_INTO_HAT: f32 = 0.08;

/// Long hair stands clear of the cheeks. So, for its shadow, the opening that it leaves for the
/// face is taken to be this much wider.
const LONG_HAIR_OPENING: f32 = 1.35;

/// Whether the hair style hangs down over the ears.
pub fn covers_ears(figure: &Figure) -> bool {
    figure.rig.hair[&figure.head.hair].hangs
}

/// Adds all the pieces of the hair, and returns what it covers. A bald head gives `None`.
pub fn add_hair(head: &Head, hat: Option<&Covering>, pieces: &mut Vec<Piece>) -> Option<Covering> {
    let face = &head.face;
    let hair = PosedHair::new(face)?;
    let worn_hat = hat.and(face.figure.outfit.outermost(GarmentKind::is_hat));
    let mut hat_edge = worn_hat.map(|worn| face.spline(&worn.design.edge, false));
    for place in hat_edge.iter_mut().flatten() {
        place.y += face.pose.hat_lift;
    }

    let chart = head.layer_round(&[&hair.mass[..], &[CRANIUM, NAPE]].concat());
    let fitting = ScalpFitting::new(head, &hair, hat_edge.as_deref());
    let surface = Surface::displaced(&chart, |place, centre_m, point_m| {
        fitting.fit(place, centre_m, point_m)
    });

    let mut region = chart.region_above(&hair.hairline);
    if let Some(hat) = hat {
        let tuck_m = Vec2::Y * head.size_m * TUCKED_INTO_HAT;
        region = region.difference(&hat.region.mapped(|point_m| point_m + tuck_m));
    }
    let opening = if hair.style.hangs {
        LONG_HAIR_OPENING
    } else {
        1.0
    };
    let covered = region.mapped(|point_m| point_m * Vec2::new(opening, 1.0));

    let color = face.figure.hair;
    pieces.push(Piece {
        kept_region: Some(region),
        lining: Some(color),
        marks: sheen_and_strands(head, &hair, &chart),
        // Brows go over a fringe, so that the expression always reads.
        unshaded_marks: [brows::margins(face), brows::marks(face, &head.context.pen)].concat(),
        cast_shadows: Vec::from_iter(hat.map(|hat| hat.shadow(head.context))),
        light_wrap: HAIR_LIGHT_WRAP,
        ..head.piece(Part::Hair, surface, color)
    });
    add_tufts(head, &hair, hat_edge.as_deref(), pieces);

    Some(Covering {
        chart,
        region: covered,
    })
}

fn sheen_and_strands(head: &Head, hair: &PosedHair, chart: &UnrolledChart) -> Vec<Mark> {
    let face = &head.face;
    let pen = &head.context.pen;
    let ink = strand_color(face.figure.hair, pen);

    let mut marks = hair.sheen(chart, yaw_deg_of(face.toward_viewer));
    for strand in &hair.style.strands {
        for line in chart.polyline(&face.spline(strand, false), 0.0) {
            marks.push(Mark::brush(line, pen.width_m * STRAND_WIDTH, ink));
        }
    }
    marks
}

/// Blends each point of the mass between the scalp and the hair's full shape.
struct ScalpFitting<'a> {
    head: &'a Head<'a>,
    is_long: bool,
    /// For each column of points round the head.
    edges: Vec<EdgeHeights>,
}

struct EdgeHeights {
    hairline: f32,
    /// Far above the head if there is no hat.
    hat: f32,
}

impl<'a> ScalpFitting<'a> {
    fn new(head: &'a Head<'a>, hair: &PosedHair, hat_edge: Option<&[Vec2]>) -> ScalpFitting<'a> {
        let edges_at = |azimuth_deg| EdgeHeights {
            hairline: mean_height(&hair.hairline, azimuth_deg),
            hat: hat_edge.map_or(PAST_END, |edge| mean_height(edge, azimuth_deg)),
        };
        let azimuths_deg = steps(head.skull.columns).map(|share| FULL_TURN_DEG.lerp(share));
        ScalpFitting {
            head,
            is_long: hair.style.hangs,
            edges: azimuths_deg.map(edges_at).collect(),
        }
    }

    /// `full_m` is the point of the full shape at a place, and `centre_m` the middle of its ring.
    fn fit(&self, place: Vec2, centre_m: Vec3, full_m: Vec3) -> Vec3 {
        let head = self.head;
        let height = place.y;
        let column = ((place.x / 360.0 + 0.5) * head.skull.columns as f32).round() as usize;
        let edges = &self.edges[column];

        let on_scalp_m = head.skull.point_m(place, LIFT * head.size_m);
        let (outward, radius_m) = (full_m - centre_m).normalize_and_length();
        let gap = (radius_m - (on_scalp_m - centre_m).dot(outward)) / head.size_m;
        let over_scalp = CLEAR_OF_SCALP.smoothstep(gap) * swell(height - edges.hairline);

        let hanging = if self.is_long {
            BELOW_EARS.smoothstep(height)
        } else {
            0.0
        };
        let off_scalp = ABOVE_CROWN.smoothstep(height).max(hanging);

        let free_of_hat = swell(edges.hat - height - FLAT_BELOW_HAT);
        on_scalp_m.lerp(full_m, over_scalp.max(off_scalp) * free_of_hat)
    }
}

/// The share of its full thickness that hair has at a distance from an edge. It rises steeply at
/// first and then levels off, as a parabola.
fn swell(distance: f32) -> f32 {
    let remaining = 1.0 - SWELL_DISTANCE.ramp(distance);
    1.0 - remaining * remaining
}
