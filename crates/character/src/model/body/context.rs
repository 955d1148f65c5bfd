//! Everything that the pieces of a 3D figure are built from. Directions are in character space.

use crate::design::pen::Pen;
use crate::design::resolution::Resolution;
use crate::design::shading::CAST_SHADOW_DROP;
use crate::figure::Figure;
use crate::model::geometry::{Ball, Caps, Surface, UnrolledChart, capped, swept};
use crate::pose::Pose;
use crate::posed::Posed;
use crate::state::ActorState;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;

/// One posed character, with the pen, the view and the light that it is built for.
pub struct BuildContext<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub pose: &'a Pose,
    pub pen: Pen,
    pub toward_eye: Vec3,
    /// The direction to the light by which one piece casts a shadow on another.
    pub toward_shadow_light: Vec3,
}

impl<'a> BuildContext<'a> {
    pub fn new(
        posed: Posed<'a>,
        pen: Pen,
        toward_eye: Vec3,
        toward_shadow_light: Vec3,
    ) -> BuildContext<'a> {
        BuildContext {
            figure: posed.figure,
            state: posed.state,
            pose: posed.pose,
            pen,
            toward_eye,
            toward_shadow_light,
        }
    }

    pub fn resolution(&self) -> Resolution {
        self.pen.resolution
    }

    /// The shadow that one layer casts on another, which is `gap_m` under it. Both layers must have
    /// the same flat chart, so that the shadow is just the upper one's region, shifted.
    pub fn cast_shadow(&self, region: &Region, gap_m: f32) -> Region {
        let shift_m = -Vec2::new(self.toward_shadow_light.x, CAST_SHADOW_DROP) * gap_m;
        region.mapped(|point_m| point_m + shift_m)
    }

    /// A tube with round ends, such as a finger or a wire, through a list of centres and radii.
    /// Positions along it are in metres.
    pub fn capsule(&self, centres_and_radii_m: impl Iterator<Item = (Vec3, f32)>) -> Surface {
        /// Positions must rise even where two centres are the same.
        const MIN_STEP_M: f32 = 1e-5;
        let mut balls: Vec<Ball> = Vec::new();
        for (centre_m, radius_m) in centres_and_radii_m {
            let after = |last: &Ball| last.at + last.centre_m.distance(centre_m).max(MIN_STEP_M);
            balls.push(Ball {
                at: balls.last().map_or(0.0, after),
                centre_m,
                radius_m,
            });
        }

        // The front turns with the head, so that the strands on a lock of hair stay in place.
        let front = self.pose.head.transform_vector3(Vec3::X);
        let unit_m = 1.0;
        let rings = capped(
            swept(&balls, front),
            Caps::both(1.0),
            unit_m,
            self.resolution(),
        );
        Surface::tube(&UnrolledChart::new(rings, unit_m, self.resolution()))
    }
}
