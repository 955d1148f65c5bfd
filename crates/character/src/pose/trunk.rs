//! Poses the spine, which is three bones: the pelvis, the waist and the chest.
//!
//! The trunk's *rest space* has the hips at the origin and the spine straight up +Y, in metres.

use super::controls::Controls;
use super::geometry::rotation_of;
use super::joint::JointTransform;
use super::side::Side;
use crate::figure::Figure;
use glam::{Affine3A, Quat, Vec3};

/// The share of a hunch that is left when the body lies down.
const LYING_HUNCH_SHARE: f32 = 0.3;
/// The limits of the shrug, where 1 is a full one. Several layers of motion add to it.
const MIN_SHRUG: f32 = -1.0;
const MAX_SHRUG: f32 = 1.3;

/// A posed trunk, in character space.
#[derive(Clone, Debug)]
pub struct Trunk {
    /// The pelvis, the waist and the chest. Each takes rest space to character space.
    pub bones: [Affine3A; 3],
    /// How the chest would be turned if the back had no hunch.
    pub bearing: Quat,
    /// The base of the neck.
    pub neck_m: Vec3,
    pub shoulders_m: [Vec3; 2],
    /// How far the shoulders are raised.
    pub shrug_m: f32,
    /// The chest's swell, as a share of its depth.
    pub breath: f32,
}

impl Trunk {
    /// Indices into `bones`.
    pub(super) const PELVIS: usize = 0;
    pub(super) const WAIST: usize = 1;
    pub(super) const CHEST: usize = 2;

    /// Poses the three bones from the controls, by forward kinematics.
    pub(super) fn new(figure: &Figure, controls: &Controls) -> Trunk {
        let body = &figure.rig.body;
        let hunch = figure.hunch * controls.uprightness().max(LYING_HUNCH_SHARE);

        // The waist and the chest each take half of the spine's bend, about their own pivot.
        let bend = |pivot_at: f32, hunch_deg: f32| {
            let pivot = Affine3A::from_translation(Vec3::Y * pivot_at * figure.trunk_m);
            let rotation = rotation_of(controls.spine_deg / 2.0 + Vec3::X * hunch_deg * hunch);
            pivot * Affine3A::from_quat(rotation) * pivot.inverse()
        };
        let pelvis_rotation = controls.reach_lean * rotation_of(controls.pelvis_deg);
        let pelvis = Affine3A::from_rotation_translation(pelvis_rotation, controls.hips_m);
        let waist = pelvis * bend(body.waist_at, body.waist_hunch_deg);
        let chest = waist * bend(body.chest_at, body.chest_hunch_deg);

        let shrug = controls.shrug.clamp(MIN_SHRUG, MAX_SHRUG);
        let shrug_m = shrug * body.shrug * figure.girth_m;
        let shoulder_up_m = figure.shoulders_at * figure.trunk_m + shrug_m;
        let shoulder_m = Vec3::new(figure.shoulder_out_m, shoulder_up_m, 0.0);
        Trunk {
            bones: [pelvis, waist, chest],
            bearing: pelvis_rotation * rotation_of(controls.spine_deg),
            neck_m: chest.transform_point3(Vec3::Y * figure.trunk_m),
            shoulders_m: Side::BOTH.map(|side| chest.transform_point3(side.outward(shoulder_m))),
            shrug_m,
            breath: controls.breath,
        }
    }

    /// The point between the hip joints.
    pub fn hips_m(&self) -> Vec3 {
        self.bones[Trunk::PELVIS].translation.into()
    }

    /// Takes rest space to character space, for skin that has these weights on the three bones.
    /// This is linear blend skinning.
    pub fn skinned(&self, weights: [f32; 3]) -> Affine3A {
        let weighted = || self.bones.iter().zip(weights);
        Affine3A {
            matrix3: weighted().map(|(bone, weight)| bone.matrix3 * weight).sum(),
            translation: weighted()
                .map(|(bone, weight)| bone.translation * weight)
                .sum(),
        }
    }

    /// The joints at which the pelvis, the waist and the chest turn.
    pub(super) fn transforms(&self, figure: &Figure) -> [JointTransform; 3] {
        let transform = |bone: usize, pivot_at: f32| {
            let bone = &self.bones[bone];
            let position_m = bone.transform_point3(Vec3::Y * pivot_at * figure.trunk_m);
            JointTransform::new(position_m, Quat::from_mat3a(&bone.matrix3))
        };
        let pelvis_rotation = Quat::from_mat3a(&self.bones[Trunk::PELVIS].matrix3);
        [
            JointTransform::new(self.hips_m(), pelvis_rotation),
            transform(Trunk::WAIST, figure.rig.body.waist_at),
            transform(Trunk::CHEST, figure.rig.body.chest_at),
        ]
    }
}
