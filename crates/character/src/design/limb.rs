//! The bare shape of an arm or a leg: one tapering tube that curves through its joint.
//!
//! A position along a limb, `at`, runs from 0 at the shoulder or the hip, through 0.5 at the elbow
//! or the knee, to 1 at the wrist or the ankle. Points are in character space.

use crate::figure::Figure;
use crate::pose::{Pose, Side};
use glam::Vec3;
use reelwright_style::Look;
use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp};

/// Where the elbow or the knee is.
pub const JOINT: f32 = 0.5;
/// The tube cuts the corner for this far on each side of the joint, so that a bend is a curve.
pub const FILLET: f32 = 0.13;
/// Positions along a limb, each with its radius before tapering, as a share of the radius at the
/// top. It swells over each muscle and narrows at the joint.
pub const PROFILE: [(f32, f32); 11] = [
    (0.0, 1.0),
    (0.16, 1.04),
    (0.3, 1.02),
    (0.39, 0.97),
    (0.45, 0.93),
    (JOINT, 0.92),
    (0.55, 0.94),
    (0.61, 1.0),
    (0.7, 1.01),
    (0.85, 0.91),
    (1.0, 0.8),
];

/// How much arms and legs taper, as multiples of the style's `limbTaper`.
const ARM_TAPER: f32 = 0.8;
const LEG_TAPER: f32 = 1.4;
const MAX_LEG_TAPER: f32 = 0.8;
/// The way that the front of the left arm faces, relative to the trunk, and the front of a leg,
/// relative to its foot. Both are tilted so that a raised limb seldom points along them.
const ARM_FRONT: Vec3 = Vec3::new(1.0, 0.3, 0.3);
const LEG_FRONT: Vec3 = Vec3::new(0.0, 0.4, 1.0);

/// One of the two bones of a limb.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bone {
    /// The upper arm or the thigh.
    Upper = 0,
    /// The forearm or the shin.
    Lower = 1,
}

impl Bone {
    pub const BOTH: [Bone; 2] = [Bone::Upper, Bone::Lower];
}

/// A posed arm or leg.
pub struct Limb {
    /// The shoulder, elbow and wrist, or the hip, knee and ankle.
    pub joints_m: [Vec3; 3],
    pub top_radius_m: f32,
    /// The share of its radius that it has lost by its end.
    taper: f32,
    /// The way its front faces, which patterns are laid out from.
    pub front: Vec3,
    /// The random seed for the stains and patches on the limb's clothes.
    pub seed: Seed,
}

impl Limb {
    pub fn arm(figure: &Figure, pose: &Pose, look: &Look, side: Side) -> Limb {
        Limb {
            joints_m: pose.arms[side as usize].joints_m,
            top_radius_m: figure.arm_radius_m(),
            taper: look.limb_taper * ARM_TAPER,
            front: pose.trunk.bearing * side.outward(ARM_FRONT),
            seed: Seed(side as u32).named(&figure.name),
        }
    }

    pub fn leg(figure: &Figure, pose: &Pose, look: &Look, side: Side) -> Limb {
        let leg = &pose.legs[side as usize];
        Limb {
            joints_m: leg.joints_m,
            top_radius_m: figure.leg_radius_m(),
            taper: (look.limb_taper * LEG_TAPER).min(MAX_LEG_TAPER),
            front: leg.foot * LEG_FRONT,
            // The arms have the seeds 0 and 1.
            seed: Seed(2 + side as u32).named(&figure.name),
        }
    }

    /// The middle of the tube.
    pub fn point_m(&self, at: f32) -> Vec3 {
        let bone = usize::from(at > JOINT);
        let on_bone_m = self.joints_m[bone].lerp(self.joints_m[bone + 1], at / JOINT - bone as f32);

        // The fillet is the parabola that touches each bone at `FILLET` from the joint. It leaves
        // the bones toward the inside of the bend, by the square of how near the joint is.
        let [top_m, joint_m, end_m] = self.joints_m;
        let inward_m = top_m + end_m - 2.0 * joint_m;
        let nearness = ramp(FILLET, 0.0, (at - JOINT).abs());
        on_bone_m + inward_m * FILLET / 2.0 * nearness * nearness
    }

    pub fn radius_m(&self, at: f32) -> f32 {
        let next = PROFILE
            .partition_point(|&(row_at, _)| row_at <= at)
            .clamp(1, PROFILE.len() - 1);
        let (from_at, from_share) = PROFILE[next - 1];
        let (to_at, to_share) = PROFILE[next];
        let share = lerp(from_share, to_share, ramp(from_at, to_at, at));
        self.top_radius_m * share * (1.0 - self.taper * at.min(1.0))
    }

    /// The unit vector down a bone.
    pub fn direction(&self, bone: Bone) -> Vec3 {
        let index = bone as usize;
        (self.joints_m[index + 1] - self.joints_m[index]).normalize_or(Vec3::NEG_Y)
    }

    /// Its length when straight. The two bones are equally long.
    pub fn length_m(&self) -> f32 {
        2.0 * self.joints_m[0].distance(self.joints_m[1])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bent_limb() -> Limb {
        Limb {
            joints_m: [Vec3::Y, Vec3::ZERO, Vec3::X],
            top_radius_m: 1.0,
            taper: 0.5,
            front: Vec3::Z,
            seed: Seed(0),
        }
    }

    #[test]
    fn the_tube_reaches_both_ends_and_cuts_the_corner() {
        let limb = bent_limb();
        assert_eq!(limb.point_m(0.0), Vec3::Y);
        assert_eq!(limb.point_m(1.0), Vec3::X);
        assert_eq!(limb.point_m(JOINT), (Vec3::X + Vec3::Y) * FILLET / 2.0);
    }

    #[test]
    fn the_taper_scales_the_end_and_not_the_top() {
        let limb = bent_limb();
        assert_eq!(limb.radius_m(0.0), 1.0);
        assert!((limb.radius_m(1.0) - 0.4).abs() < 1e-6);
    }
}
