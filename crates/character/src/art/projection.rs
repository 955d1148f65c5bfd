//! Projects a posed character on to its card.
//!
//! *Character space* is in metres from the floor under the hips, with +X to the character's left,
//! +Y up and +Z ahead. The *card* is an upright plane through the same origin that faces the
//! viewer. *Card space* has x to the viewer's right, y up and z toward the viewer.

use crate::design::ellipse::Ellipse;
use crate::design::ring::Ring;
use glam::{Affine3A, Mat3, Vec2, Vec3};
use reelwright_spec::doc::rig::Ellipsoid;

/// A point is never taken to be nearer the viewer than this share of the card's distance.
const MIN_RANGE: f32 = 0.25;

/// A perspective projection from the viewer's eye, so that what is drawn on the card covers the
/// same pixels as the posed body would.
#[derive(Clone, Copy, Debug)]
pub struct Projection {
    card_from_character: Mat3,
    /// The viewer, in card space.
    eye_m: Vec3,
    /// The squash and stretch of the finished picture, about the feet.
    stretch: Vec2,
}

impl Projection {
    /// At a `view_yaw_deg` of 0 the character faces the viewer, and at 90 the card's right.
    /// `squash` is the share of its height that it loses. It widens so as to keep its volume.
    pub fn new(view_yaw_deg: f32, eye_height_m: f32, distance_m: f32, squash: f32) -> Projection {
        Projection {
            card_from_character: Mat3::from_rotation_y(view_yaw_deg.to_radians()),
            eye_m: Vec3::new(0.0, eye_height_m, distance_m),
            stretch: Vec2::new(1.0 / (1.0 - squash).sqrt(), 1.0 - squash),
        }
    }

    /// How far a point of card space is from the viewer, along z.
    fn range_m(&self, card_m: Vec3) -> f32 {
        (self.eye_m.z - card_m.z).max(self.eye_m.z * MIN_RANGE)
    }

    /// Where a point of character space is drawn.
    pub fn point(&self, point_m: Vec3) -> Vec2 {
        let card_m = self.card_from_character * point_m;
        let magnification = self.eye_m.z / self.range_m(card_m);
        (self.eye_m.truncate() + (card_m - self.eye_m).truncate() * magnification) * self.stretch
    }

    /// How a short vector that starts at `start_m` is drawn: the derivative of [`Self::point`].
    pub fn vector(&self, start_m: Vec3, vector_m: Vec3) -> Vec2 {
        let start_m = self.card_from_character * start_m;
        let vector_m = self.card_from_character * vector_m;
        let range_m = self.range_m(start_m);

        // Coming nearer by dz magnifies the offset from the eye by a share of dz / range.
        let outward_m = (start_m - self.eye_m).truncate() * (vector_m.z / range_m);
        (vector_m.truncate() + outward_m) * (self.eye_m.z / range_m) * self.stretch
    }

    /// How far a point is in front of the card.
    pub fn depth_m(&self, point_m: Vec3) -> f32 {
        (self.card_from_character * point_m).z
    }

    /// The direction from a point to the viewer, in character space.
    pub fn toward_viewer(&self, point_m: Vec3) -> Vec3 {
        (self.card_from_character.transpose() * self.eye_m - point_m).normalize_or(Vec3::Z)
    }

    /// The outline of the ellipsoid with these three radii.
    pub(super) fn ellipse(&self, centre_m: Vec3, radii_m: [Vec3; 3]) -> Ellipse {
        let radii_m = radii_m.map(|radius_m| self.vector(centre_m, radius_m));
        Ellipse::new(self.point(centre_m), &radii_m)
    }

    pub(super) fn ball(&self, centre_m: Vec3, radius_m: f32) -> Ellipse {
        self.ellipse(centre_m, Vec3::AXES.map(|axis| axis * radius_m))
    }

    pub(super) fn ring(&self, ring: &Ring) -> Ellipse {
        self.ellipse(ring.centre_m, [ring.side_m, ring.front_m, ring.axial_m])
    }

    /// The outlines of ellipsoids that are given in the space of some part of the body.
    pub(super) fn ellipsoids(
        &self,
        character_from_part: &Affine3A,
        ellipsoids: &[Ellipsoid],
    ) -> Vec<Ellipse> {
        let outline = |ellipsoid: &Ellipsoid| {
            let radii_m = Vec3::AXES
                .map(|axis| character_from_part.transform_vector3(axis * ellipsoid.radii));
            self.ellipse(
                character_from_part.transform_point3(ellipsoid.centre),
                radii_m,
            )
        };
        ellipsoids.iter().map(outline).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_point_halfway_to_the_viewer_is_drawn_twice_as_far_from_the_eye() {
        let projection = Projection::new(0.0, 1.0, 4.0, 0.0);
        assert_eq!(
            projection.point(Vec3::new(1.0, 2.0, 0.0)),
            Vec2::new(1.0, 2.0)
        );
        assert_eq!(
            projection.point(Vec3::new(1.0, 2.0, 2.0)),
            Vec2::new(2.0, 3.0)
        );
    }

    #[test]
    fn a_short_vector_is_drawn_as_the_step_between_its_ends() {
        let projection = Projection::new(30.0, 1.5, 3.0, 0.1);
        let start_m = Vec3::new(0.3, 0.8, 0.4);
        let vector_m = Vec3::new(1.0, -2.0, 3.0) * 1e-3;
        let step_m = projection.point(start_m + vector_m) - projection.point(start_m);
        assert!(
            projection
                .vector(start_m, vector_m)
                .abs_diff_eq(step_m, 1e-5)
        );
    }

    #[test]
    fn squashing_to_a_quarter_of_the_height_doubles_the_width() {
        let projection = Projection::new(0.0, 0.0, 4.0, 0.75);
        assert_eq!(
            projection.point(Vec3::new(1.0, 1.0, 0.0)),
            Vec2::new(2.0, 0.25)
        );
    }
}
