//! The geometry that the parts of the solver share: Euler angles, and two-bone inverse kinematics.

use super::joint::JointTransform;
use glam::{EulerRot, Mat3, Quat, Vec3};

/// A limb never folds flat: its ends stay apart by at least this share of its first bone.
const MIN_SPAN_SHARE: f32 = 0.01;

/// The rotation for the angles `[bow, turn left, lean left]`, of something that faces +Z.
pub fn rotation_of(angles_deg: Vec3) -> Quat {
    Quat::from_euler(
        EulerRot::YXZ,
        angles_deg.y.to_radians(),
        angles_deg.x.to_radians(),
        -angles_deg.z.to_radians(),
    )
}

/// The rotation that turns left about the vertical.
pub fn yaw_rotation(yaw_deg: f32) -> Quat {
    rotation_of(Vec3::Y * yaw_deg)
}

/// Two unit vectors at right angles, which fix how a bone is turned.
#[derive(Clone, Copy, Debug)]
pub struct BoneAxes {
    /// From the bone's joint toward its far end.
    pub along: Vec3,
    /// Any other direction that is fixed in the bone.
    pub across: Vec3,
}

impl BoneAxes {
    /// The rotation that takes the axes `rest` to these.
    pub fn rotation_from(self, rest: BoneAxes) -> Quat {
        Quat::from_mat3(&(self.basis() * rest.basis().transpose())).normalize()
    }

    fn basis(self) -> Mat3 {
        Mat3::from_cols(self.along, self.across, self.along.cross(self.across))
    }
}

/// An arm or a leg: two bones with a hinge between them.
#[derive(Clone, Copy, Debug)]
pub struct TwoBones {
    pub root_m: Vec3,
    /// The elbow or the knee.
    pub middle_m: Vec3,
    pub end_m: Vec3,
    /// The axis of the hinge: the direction from root to end, crossed with the way that the middle
    /// joint points.
    pub hinge: Vec3,
}

impl TwoBones {
    /// Two-bone inverse kinematics: bends the bones to reach from `root_m` to `goal_m`, or as near
    /// as they can. `pole` is the pole vector: the direction in which the middle joint points.
    pub fn reach(root_m: Vec3, goal_m: Vec3, lengths_m: [f32; 2], pole: Vec3) -> TwoBones {
        let [first_m, second_m] = lengths_m;
        let along = (goal_m - root_m).normalize_or(Vec3::NEG_Y);
        let aside = pole
            .reject_from_normalized(along)
            .normalize_or(along.any_orthonormal_vector());

        let shortest_m = (first_m - second_m).abs() + first_m * MIN_SPAN_SHARE;
        let span_m = goal_m
            .distance(root_m)
            .clamp(shortest_m, first_m + second_m);

        // The bones and the span make a triangle. The law of cosines gives how far along the span
        // the middle joint is, and Pythagoras how far off it.
        let along_m = (span_m * span_m + first_m * first_m - second_m * second_m) / (2.0 * span_m);
        let aside_m = (first_m * first_m - along_m * along_m).max(0.0).sqrt();
        TwoBones {
            root_m,
            middle_m: root_m + along * along_m + aside * aside_m,
            end_m: root_m + along * span_m,
            hinge: along.cross(aside),
        }
    }

    /// The way that the middle joint points.
    pub fn pole(&self) -> Vec3 {
        self.hinge
            .cross(self.end_m - self.root_m)
            .normalize_or_zero()
    }

    /// The same limb, with its middle joint at a share of its length.
    pub fn divided_at(&self, share: f32) -> TwoBones {
        let length_m = self.root_m.distance(self.middle_m) + self.middle_m.distance(self.end_m);
        let lengths_m = [length_m * share, length_m * (1.0 - share)];
        TwoBones::reach(self.root_m, self.end_m, lengths_m, self.pole())
    }

    pub fn joints_m(&self) -> [Vec3; 3] {
        [self.root_m, self.middle_m, self.end_m]
    }

    /// The transforms of the root and of the middle joint. `rest` has the direction of the straight
    /// limb in the T-pose, and the axis of its hinge there.
    pub fn transforms(&self, rest: BoneAxes) -> [JointTransform; 2] {
        let transform = |from_m: Vec3, to_m: Vec3| {
            let axes = BoneAxes {
                along: (to_m - from_m).normalize_or(rest.along),
                across: self.hinge,
            };
            JointTransform::new(from_m, axes.rotation_from(rest))
        };
        [
            transform(self.root_m, self.middle_m),
            transform(self.middle_m, self.end_m),
        ]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn positive_angles_bow_forward_turn_left_and_lean_left() {
        let turned = |angles_deg: Vec3, vector: Vec3| rotation_of(angles_deg * 90.0) * vector;

        assert!(turned(Vec3::X, Vec3::Y).abs_diff_eq(Vec3::Z, 1e-6));
        assert!(turned(Vec3::Y, Vec3::Z).abs_diff_eq(Vec3::X, 1e-6));
        assert!(turned(Vec3::Z, Vec3::Y).abs_diff_eq(Vec3::X, 1e-6));
    }

    #[test]
    fn bones_of_3_and_4_span_5_at_a_right_angle() {
        let bones = TwoBones::reach(Vec3::ZERO, Vec3::X * 5.0, [3.0, 4.0], Vec3::ONE.with_z(0.0));

        assert!(bones.middle_m.abs_diff_eq(Vec3::new(1.8, 2.4, 0.0), 1e-6));
        assert_eq!(bones.end_m, Vec3::X * 5.0);
        assert_eq!(bones.hinge, Vec3::Z);
    }

    #[test]
    fn a_goal_out_of_reach_straightens_the_bones() {
        let bones = TwoBones::reach(Vec3::ZERO, Vec3::X * 9.0, [3.0, 4.0], Vec3::Y);

        assert_eq!(bones.joints_m(), [0.0, 3.0, 7.0].map(|x| Vec3::X * x));
    }
}
