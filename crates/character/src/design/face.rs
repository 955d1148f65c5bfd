//! Wraps the features of a face round a skull.
//!
//! Features are laid out on the *flat face*: the front view of the head, measured in heads from its
//! middle, with x to the character's left and y up. A [`FaceLayout`] takes shapes from there to the
//! plane of the skull's [`Chart`], in metres.

use super::chart::Chart;
use super::resolution::Resolution;
use crate::figure::Figure;
use crate::pose::Pose;
use crate::state::ActorState;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_spec::doc::rig::{EyeShape, RigHead, SplinePoint};

/// The usual distance between the points of a rig's splines on the head, in heads.
const SPLINE_SPACING: f32 = 0.15;

/// All that a face is drawn from.
#[derive(Clone, Copy)]
pub struct FaceLayout<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub pose: &'a Pose,
    pub skull: &'a dyn Chart,
    /// The skull, but as wide below the ears as at them. Hair and beards hang on it.
    pub scalp: &'a dyn Chart,
    /// The whole of the skull, in its chart's plane.
    pub region: &'a Region,
    pub resolution: Resolution,
    /// The direction to the viewer, in head space.
    pub toward_viewer: Vec3,
    /// The way the eyes look, in the chart's plane. It is zero when they look straight out of it.
    pub gaze: Vec2,
}

impl<'a> FaceLayout<'a> {
    /// The rig's measurements of the head, fitted to the character.
    pub fn rig(&self) -> &'a RigHead {
        &self.figure.skull
    }

    pub fn eye_shape(&self) -> &'a EyeShape {
        &self.rig().eyes[&self.figure.head.eyes]
    }

    /// The place on the skull of a point of the flat face.
    pub fn place(&self, point: Vec2) -> Vec2 {
        self.skull
            .place_on_front(point.x * self.figure.head_m, point.y)
    }

    pub fn places(&self, points: &[Vec2]) -> Vec<Vec2> {
        points.iter().map(|&point| self.place(point)).collect()
    }

    /// A polygon of the flat face, as it is drawn on the skin. It is empty when out of sight.
    pub fn polygon(&self, points: &[Vec2]) -> Vec<Vec2> {
        first_or_empty(self.skull.polygon(&self.places(points)))
    }

    /// As [`Self::polygon`], for a polygon that stands `lift` heads off the skin.
    pub fn raised_polygon(&self, points: &[Vec2], lift: f32) -> Vec<Vec2> {
        let lift_m = lift * self.figure.head_m;
        first_or_empty(self.skull.raised_polygon(&self.places(points), lift_m))
    }

    /// As [`Self::raised_polygon`], for a polyline.
    pub fn polyline(&self, points: &[Vec2], lift: f32) -> Vec<Vec2> {
        let lift_m = lift * self.figure.head_m;
        first_or_empty(self.skull.polyline(&self.places(points), lift_m))
    }

    /// The points of an ellipse on the flat face.
    pub fn ellipse(&self, centre: Vec2, radii: Vec2) -> Vec<Vec2> {
        let size_m = radii.max_element() * self.figure.head_m;
        self.resolution.ellipse(centre, radii, size_m)
    }

    /// The points of a spline on the head, in the same units as `points`.
    pub fn spline(&self, points: &[SplinePoint], closed: bool) -> Vec<Vec2> {
        let spacing_m = self.figure.head_m * SPLINE_SPACING;
        self.resolution.spline(points, closed, spacing_m)
    }
}

/// A chart returns several pieces only for a shape that straddles the back, and no feature does.
pub fn first_or_empty(pieces: Vec<Vec<Vec2>>) -> Vec<Vec2> {
    pieces.into_iter().next().unwrap_or_default()
}
