//! Projects character space on to the card: an upright plane through the character, in metres, with y up.

use crate::design::shape::Oval;
use crate::rig::Lump;
use glam::{Affine3A, Mat3, Vec2, Vec3};

/// A central projection, so that what is drawn on the card covers the pixels that the posed body would.
#[derive(Clone, Copy, Debug)]
pub struct Lens {
    /// Card space has the card's axes, and z toward the viewer.
    card_from_character: Mat3,
    /// The viewer's height and distance.
    eye_m: Vec3,
    /// The squash of a landing, about the feet.
    stretch: Vec2,
}

impl Lens {
    /// `view_yaw_deg` is the character's facing, from the viewer: 0 is the front, and 90 faces the card's right.
    pub fn new(view_yaw_deg: f32, eye_height_m: f32, distance_m: f32, squash: f32) -> Lens {
        Lens {
            card_from_character: Mat3::from_rotation_y(view_yaw_deg.to_radians()),
            eye_m: Vec3::new(0.0, eye_height_m, distance_m),
            stretch: Vec2::new(1.0 / (1.0 - squash).sqrt(), 1.0 - squash),
        }
    }

    /// How far a point is from the viewer. One that comes very near, or passes behind, is held off.
    fn range_m(&self, card_m: Vec3) -> f32 {
        (self.eye_m.z - card_m.z).max(self.eye_m.z / 4.0)
    }

    pub fn point(&self, point_m: Vec3) -> Vec2 {
        let card_m = self.card_from_character * point_m;
        (self.eye_m.truncate()
            + (card_m - self.eye_m).truncate() * (self.eye_m.z / self.range_m(card_m)))
            * self.stretch
    }

    /// A short vector that starts at `at_m`.
    pub fn vector(&self, at_m: Vec3, vector_m: Vec3) -> Vec2 {
        let (card_m, vector_m) = (
            self.card_from_character * at_m,
            self.card_from_character * vector_m,
        );
        let range_m = self.range_m(card_m);
        (vector_m.truncate() + (card_m - self.eye_m).truncate() * (vector_m.z / range_m))
            * (self.eye_m.z / range_m)
            * self.stretch
    }

    /// How far a point is in front of the card.
    pub fn depth_m(&self, point_m: Vec3) -> f32 {
        (self.card_from_character * point_m).z
    }

    /// The direction from a point to the viewer.
    pub fn toward(&self, point_m: Vec3) -> Vec3 {
        (self.card_from_character.transpose() * self.eye_m - point_m).normalize_or(Vec3::Z)
    }

    /// The ellipsoid with these three radii.
    pub fn oval(&self, centre_m: Vec3, radii_m: [Vec3; 3]) -> Oval {
        Oval::new(
            self.point(centre_m),
            &radii_m.map(|radius_m| self.vector(centre_m, radius_m)),
        )
    }

    pub fn ball(&self, centre_m: Vec3, radius_m: f32) -> Oval {
        self.oval(centre_m, Vec3::AXES.map(|axis| axis * radius_m))
    }

    pub fn lump(&self, character_from_lump: &Affine3A, lump: &Lump) -> Oval {
        let radii_m = Vec3::AXES.map(|axis| character_from_lump.transform_vector3(axis * lump.1));
        self.oval(character_from_lump.transform_point3(lump.0), radii_m)
    }
}
