//! The parts of garments that stand off the body, such as a hood, a cape or a pack.

use super::garment::color_of;
use crate::figure::Figure;
use crate::pose::Pose;
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::rig::{Ellipsoid, GarmentSolid, SolidPlace};
use reelwright_util::Srgba;

/// The place along the trunk at which the back is measured.
const CHEST_AT: f32 = 0.66;
/// How far cloth that hangs lags behind the body, for each trunk that it is below the neck, as a
/// multiple of the pose's trail.
const TRAIL: f32 = 1.1;

/// The convex hull of some ellipsoids, which are in metres.
pub struct Solid {
    pub character_from_solid: Affine3A,
    pub ellipsoids: Vec<Ellipsoid>,
    pub color: Srgba,
    pub on: SolidPlace,
}

impl Solid {
    /// In character space.
    pub fn middle_m(&self) -> Vec3 {
        let centres_m = self.ellipsoids.iter().map(|each| each.centre);
        self.character_from_solid
            .transform_point3(centres_m.sum::<Vec3>() / self.ellipsoids.len() as f32)
    }
}

/// The solids of all that a figure wears, innermost first.
pub fn worn(figure: &Figure, pose: &Pose) -> Vec<Solid> {
    let mut solids = Vec::new();
    for worn in &figure.outfit.garments {
        for design in &worn.design.solids {
            solids.push(place(figure, pose, design, color_of(design.tone, worn)));
        }
    }
    solids
}

fn place(figure: &Figure, pose: &Pose, design: &GarmentSolid, color: Srgba) -> Solid {
    let [.., chest] = pose.trunk.bones;
    let character_from_solid = Affine3A {
        translation: pose.trunk.neck_m.into(),
        ..chest
    };
    let section_m = figure.section_m(CHEST_AT);
    let (origin_m, unit_m) = match design.on {
        SolidPlace::Neck => (
            Vec3::ZERO,
            Vec3::splat(figure.physique.neck_radius * figure.girth_m),
        ),
        SolidPlace::Back => (
            Vec3::Z * (section_m.z - section_m.y),
            Vec3::new(section_m.x, figure.trunk_m, figure.girth_m),
        ),
    };

    let solid_from_character = character_from_solid.inverse();
    let mut ellipsoids = Vec::new();
    for each in &design.ellipsoids {
        let mut centre_m = origin_m + each.centre * unit_m;
        let radii_m = each.radii * unit_m;
        if design.hangs {
            let drop_m = (-centre_m.y).max(0.0);
            let following_m = character_from_solid.transform_point3(centre_m);
            let plumb_m = character_from_solid.transform_point3(centre_m + Vec3::Y * drop_m)
                - Vec3::Y * drop_m;
            // Gravity may take it away from the back, but not into it.
            let falls_clear = solid_from_character.transform_point3(plumb_m).z < centre_m.z;
            let gravity = if falls_clear {
                1.0 - pose.lying_weight
            } else {
                0.0
            };
            let mut hanging_m =
                following_m.lerp(plumb_m, gravity) + pose.trail_m * TRAIL * drop_m / figure.trunk_m;
            hanging_m.y = hanging_m.y.max(pose.bed_m + radii_m.y);
            centre_m = solid_from_character.transform_point3(hanging_m);
        }
        ellipsoids.push(Ellipsoid::new(centre_m, radii_m));
    }
    Solid {
        character_from_solid,
        ellipsoids,
        color,
        on: design.on,
    }
}
