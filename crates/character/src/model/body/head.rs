//! The skull of a 3D figure, which the face, the hair and all headwear are fitted to.
//!
//! Lengths are in *heads*, the height from chin to crown. *Head space* is measured in them from the
//! middle of the skull, with +X to the character's left, +Y up and +Z ahead. Every layer on the
//! head shares the skull's *chart* (its surface laid flat), on which a position along is a height.
//!
//! A [`Piece`] is one single-coloured surface of the figure.

use super::context::BuildContext;
use crate::design::chart::Chart;
use crate::design::face::FaceLayout;
use crate::design::part::Part;
use crate::design::sections;
use crate::model::geometry::{
    Caps, GridPoint, Surface, UnrolledChart, capped, resampled, rings_round_ellipsoids,
};
use crate::model::piece::Piece;
use glam::{Affine3A, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::Srgba;

/// The light wraps further round a head than round the trunk, so that the face stays lit.
const LIGHT_WRAP: f32 = 0.26;

/// A head is shaded mostly as a ball. The true normal is added with this weight against the ball's.
const TRUE_NORMAL_WEIGHT: f32 = 0.5;

/// The skull's rings are already small at the chin and the crown, so low domes close them.
const CAPS: Caps = Caps::both(0.1);

/// The gap between hair or a hat and what it casts its shadow on.
const SHADOW_GAP: f32 = 0.05;

/// The charts that a [`Head`] borrows.
pub struct Skull {
    chart: UnrolledChart,
    /// The skull, but as wide below the ears as at them.
    scalp: UnrolledChart,
    region: Region,
}

impl Skull {
    pub fn new(context: &BuildContext) -> Skull {
        let BuildContext { figure, pose, .. } = *context;
        let resolution = context.resolution();
        let rings = resampled(&sections::skull(figure, pose), resolution);
        let rings = capped(rings, CAPS, figure.head_m, resolution);
        let mut chart = UnrolledChart::new(rings, figure.head_m, resolution);

        // The chart is made true to scale at the eyes, so that an iris comes out round.
        let radius_at_eyes_m = chart.ring_at(figure.skull.eye_line).side_m.length();
        chart.scale_m.x = radius_at_eyes_m.to_radians();
        Skull {
            scalp: chart.with_rings(sections::scalp(figure, pose)),
            region: chart.region(),
            chart,
        }
    }
}

/// A posed head, ready for things to be put on it.
pub struct Head<'a> {
    pub context: &'a BuildContext<'a>,
    pub skull: &'a UnrolledChart,
    pub face: FaceLayout<'a>,
    pub character_from_head: Affine3A,
    /// The length of one head.
    pub size_m: f32,
}

impl<'a> Head<'a> {
    pub fn new(context: &'a BuildContext<'a>, skull: &'a Skull) -> Head<'a> {
        let pose = context.pose;
        let head_from_character = pose.head.inverse();
        let in_head_space = |direction| {
            head_from_character
                .transform_vector3(direction)
                .normalize_or(Vec3::Z)
        };
        Head {
            context,
            skull: &skull.chart,
            face: FaceLayout {
                figure: context.figure,
                state: context.state,
                pose,
                skull: &skull.chart,
                scalp: &skull.scalp,
                region: &skull.region,
                resolution: context.resolution(),
                toward_viewer: in_head_space(context.toward_eye),
                gaze: in_head_space(pose.face.gaze).truncate(),
            },
            character_from_head: pose.head,
            size_m: context.figure.head_m,
        }
    }

    /// A layer on the skull's chart, shaped round some ellipsoids in head space.
    pub fn layer_round(&self, ellipsoids: &[Ellipsoid]) -> UnrolledChart {
        let resolution = self.context.resolution();
        let rings = rings_round_ellipsoids(&self.character_from_head, ellipsoids, resolution);
        self.skull.with_rings(rings)
    }

    /// The convex hull of some ellipsoids in head space.
    pub fn hull(&self, ellipsoids: &[Ellipsoid]) -> Surface {
        Surface::hull(
            &self.character_from_head,
            ellipsoids,
            self.context.resolution(),
        )
    }

    /// A piece that is shaded as part of the head, so that one shadow runs over all of them.
    pub fn piece(&self, part: Part, surface: Surface, color: Srgba) -> Piece {
        let centre_m = Vec3::from(self.character_from_head.translation);
        let as_on_ball = |point: &GridPoint| {
            (point.position_m - centre_m).normalize_or_zero() + point.normal * TRUE_NORMAL_WEIGHT
        };
        Piece {
            light_wrap: LIGHT_WRAP,
            ..Piece::new(part, surface.with_shading_normals(as_on_ball), color)
        }
    }
}

/// The shape of the hair or of a hat, for fitting and shading the layers under and over it.
pub struct Covering {
    /// Its surface before trimming.
    pub chart: UnrolledChart,
    /// The part of the skull's chart that it covers.
    pub region: Region,
}

impl Covering {
    /// The shadow that it casts on the layers under it.
    pub fn shadow(&self, context: &BuildContext) -> Region {
        context.cast_shadow(&self.region, context.figure.head_m * SHADOW_GAP)
    }
}
