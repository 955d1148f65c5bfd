//! Draws a foot: a bare one with lines for its toes, or a shoe's upper with its toe cap and sole.
//!
//! Points are in *foot space*: foot lengths from the floor under the ankle, with +X to the
//! character's left, +Y up and +Z toward the toes. Forms are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals).

use super::canvas::Canvas;
use super::form::Form;
use super::subject::Subject;
use crate::design::curve::quadratic_bezier;
use crate::design::ellipse::Ellipse;
use crate::design::foot::{ANKLE_FIT, character_from_foot, sole_color};
use crate::design::mark::Mark;
use crate::design::pen::Pen;
use crate::outfit::WornGarment;
use crate::pose::Side;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::GarmentKind;
use reelwright_util::Srgba;

/// The radius of the gap in the line between a foot and its shin.
pub const ANKLE_GAP: f32 = 0.35;
/// Sets the width of the upper's shadow.
const ROUNDNESS: f32 = 0.2;

/// The quadratic Bézier curve across the toe of a shoe.
const TOE_CAP: [Vec3; 3] = [
    Vec3::new(-0.2, 0.1, 0.46),
    Vec3::new(0.0, 0.4, 0.42),
    Vec3::new(0.2, 0.1, 0.46),
];
const TOE_CAP_SEGMENTS: usize = 10;
/// The toe cap is drawn while the cosine between the toes' direction and the viewer is above this.
const TOE_CAP_SHOWS_ABOVE: f32 = -0.3;
/// The curve between two bare toes, and the x of each such curve on the left foot.
const TOE_LINE: [Vec3; 3] = [
    Vec3::new(0.0, 0.2, 0.6),
    Vec3::new(0.0, 0.19, 0.74),
    Vec3::new(0.0, 0.06, 0.78),
];
const TOE_LINES_X: [f32; 2] = [-0.07, 0.05];
const TOE_LINE_SEGMENTS: usize = 5;

/// The height of the edge of the sole that shows under the upper.
const SOLE_THICKNESS: f32 = 0.075;
/// How much the sole's corners are rounded.
const SOLE_CORNER_RADIUS: f32 = 0.02;
/// The upper is trimmed this far round the sole's edge, so that none of it shows underneath.
const SOLE_TRIM_MARGIN: f32 = 0.05;
/// The sole is seen from beneath when the cosine between up and the viewer is below this.
const FROM_BENEATH_BELOW: f32 = -0.3;

/// Paints a foot into the canvas's current part, and returns its upper. `ankle` is the form at the
/// end of the shin, if a bare foot or a boot may join it with no ink line.
pub fn paint(
    subject: &Subject,
    side: Side,
    ankle_radius_m: f32,
    ankle: Option<&Form>,
    canvas: &mut Canvas,
) -> Form {
    let figure = subject.figure;
    let leg = &subject.pose.legs[side as usize];
    let footwear = figure.outfit.footwear();
    let foot = Foot {
        subject,
        pen: canvas.pen,
        character_from_foot: character_from_foot(figure, leg),
    };
    let floor_m = foot.character_from_foot.translation.into();
    let toward_viewer = leg.foot.inverse() * subject.projection.toward_viewer(floor_m);

    let ankle_ball = subject
        .projection
        .ball(leg.joints_m[2], ankle_radius_m * ANKLE_FIT);
    let mut upper = foot.upper(ankle_ball, footwear.map_or(figure.skin, |worn| worn.color));
    if let Some(ankle) = ankle
        && footwear.is_none_or(|worn| worn.kind == GarmentKind::Boots)
    {
        upper.merge_with(&ankle.region, ankle_ball.centre, figure.foot_m * ANKLE_GAP);
    }

    let Some(footwear) = footwear else {
        if toward_viewer.z > 0.0 {
            for x in TOE_LINES_X {
                let curve = TOE_LINE.map(|point| point.with_x(x * side.sign()));
                upper
                    .marks
                    .push(foot.stroke(curve, TOE_LINE_SEGMENTS, upper.color));
            }
        }
        canvas.paint(&upper);
        return upper;
    };

    if toward_viewer.z > TOE_CAP_SHOWS_ABOVE {
        upper
            .marks
            .push(foot.stroke(TOE_CAP, TOE_CAP_SEGMENTS, upper.color));
    }
    let sole = foot.sole(footwear);
    if toward_viewer.y < FROM_BENEATH_BELOW {
        canvas.paint_all([&upper, &sole]);
    } else {
        upper.region = upper.region.difference(&foot.edge_of(&sole));
        canvas.paint_all([&sole, &upper]);
    }
    upper
}

struct Foot<'a> {
    subject: &'a Subject<'a>,
    pen: Pen,
    character_from_foot: Affine3A,
}

impl Foot<'_> {
    fn card_point(&self, point: Vec3) -> Vec2 {
        let point_m = self.character_from_foot.transform_point3(point);
        self.subject.projection.point(point_m)
    }

    /// The rig's shoe, with a ball that fits this leg in place of its last ellipsoid.
    fn upper(&self, ankle: Ellipse, color: Srgba) -> Form {
        let figure = self.subject.figure;
        let shoe = &figure.rig.body.shoe;
        let mut ellipses = self
            .subject
            .projection
            .ellipsoids(&self.character_from_foot, shoe);

        // However thin the leg, the heel still rises to the rig's own ankle. That hull leaves out
        // the first ellipsoid, which is the instep.
        let with_rig_ankle = self.pen.resolution.hull(&ellipses[1..]);
        ellipses[shoe.len() - 1] = ankle;
        let region = with_rig_ankle.union(&self.pen.resolution.hull(&ellipses));
        Form::new(region, color, figure.foot_m * ROUNDNESS)
    }

    fn sole_ellipses(&self) -> Vec<Ellipse> {
        let sole = &self.subject.figure.rig.body.sole;
        self.subject
            .projection
            .ellipsoids(&self.character_from_foot, sole)
    }

    fn sole(&self, footwear: &WornGarment) -> Form {
        let corner_m = self.subject.figure.foot_m * SOLE_CORNER_RADIUS;
        let region = self
            .pen
            .resolution
            .smooth_hull(&self.sole_ellipses(), corner_m);
        Form::new(region, sole_color(footwear), 0.0)
    }

    /// Where the sole's edge shows from above: round the sole, but outside the column that stands
    /// on top of it.
    fn edge_of(&self, sole: &Form) -> Region {
        let rise_m = |height: f32| self.card_point(Vec3::Y * height) - self.card_point(Vec3::ZERO);
        let raised = |ellipses: &[Ellipse], height: f32| -> Vec<Ellipse> {
            let shift_m = rise_m(height);
            ellipses
                .iter()
                .map(|ellipse| ellipse.translated(shift_m))
                .collect()
        };
        let column_base = raised(&self.sole_ellipses(), SOLE_THICKNESS);
        let column_top = raised(&column_base, 1.0);
        let column = self
            .pen
            .resolution
            .hull(&[column_base, column_top].concat());

        let margin_m = self.subject.figure.foot_m * SOLE_TRIM_MARGIN;
        sole.region.offset(margin_m).difference(&column)
    }

    /// An ink line along a quadratic Bézier curve, on something of the colour `fill`.
    fn stroke(&self, curve: [Vec3; 3], segments: usize, fill: Srgba) -> Mark {
        let line = quadratic_bezier(curve.map(|point| self.card_point(point)), segments);
        Mark::brush(line, self.pen.width_m, self.pen.ink(fill))
    }
}
