//! The spine: three bones, and the skin that they share.

use super::carriage::Carriage;
use super::{Side, turned};
use crate::Figure;
use crate::rig::BODY;
use glam::{Affine3A, Quat, Vec3};

/// How far a full hunch bows the waist and the chest. The waist leans back to keep the balance.
const HUNCH_DEG: [f32; 2] = [4.0, 40.0];
/// How far a full shrug raises the shoulders, in girths.
const SHRUG: f32 = 0.095;

/// A posed trunk. Its rest space has the hips at the origin and the spine up Y.
#[derive(Clone, Debug)]
pub struct Trunk {
    /// Pelvis, waist and chest; each takes rest space to character space.
    pub bones: [Affine3A; 3],
    /// The chest's turn, without the hunch.
    pub bearing: Quat,
    pub neck_m: Vec3,
    pub shoulders_m: [Vec3; 2],
    pub shrug_m: f32,
    /// The chest's swell, as a share of its depth.
    pub breath: f32,
}

impl Trunk {
    pub(super) fn new(figure: &Figure, carriage: &Carriage) -> Trunk {
        let pelvis_turn = carriage.tip * turned(carriage.pelvis_deg);
        let hunch = figure.hunch * (carriage.upright * Vec3::Y).y.max(0.3);
        let bend = |bone: usize| {
            let pivot = Affine3A::from_translation(Vec3::Y * BODY.bones_at[bone] * figure.trunk_m);
            pivot
                * Affine3A::from_quat(turned(
                    carriage.spine_deg / 2.0 + Vec3::X * HUNCH_DEG[bone - 1] * hunch,
                ))
                * pivot.inverse()
        };
        let pelvis = Affine3A::from_rotation_translation(pelvis_turn, carriage.hips_m);
        let waist = pelvis * bend(1);
        let chest = waist * bend(2);
        let shrug_m = carriage.shrug.clamp(-1.0, 1.3) * SHRUG * figure.girth_m;
        let shoulder_m = Vec3::new(
            figure.shoulder_out_m(),
            BODY.shoulders_at * figure.trunk_m + shrug_m,
            0.0,
        );
        Trunk {
            bones: [pelvis, waist, chest],
            bearing: pelvis_turn * turned(carriage.spine_deg),
            neck_m: chest.transform_point3(Vec3::Y * figure.trunk_m),
            shoulders_m: Side::BOTH.map(|side| chest.transform_point3(side.outward(shoulder_m))),
            shrug_m,
            breath: carriage.breath,
        }
    }

    pub fn hips_m(&self) -> Vec3 {
        self.bones[0].translation.into()
    }

    /// Takes rest space to character space for skin with these weights on the three bones.
    pub fn skinned(&self, weights: [f32; 3]) -> Affine3A {
        let weighted = || self.bones.iter().zip(weights);
        Affine3A {
            matrix3: weighted().map(|(bone, weight)| bone.matrix3 * weight).sum(),
            translation: weighted()
                .map(|(bone, weight)| bone.translation * weight)
                .sum(),
        }
    }
}
