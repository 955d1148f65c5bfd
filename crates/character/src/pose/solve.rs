//! The solver for a biped: it runs the steps that turn an actor's state into a [`Pose`].
//!
//! The layers of motion first add up to one set of *controls*, such as the place of the hips and
//! the bend of the spine. The trunk, the head, the limbs and the face are then placed from those.

use super::anchors::Anchors;
use super::arms::Arm;
use super::quadruped;

use super::face::{self, Face};

use super::hands::hand_goal;
use super::input::Input;
use super::joint::{Joint, JointTransform};
use super::layers::Layers;
use super::legs::{self, FootGoal, Leg};
use super::side::Side;
use super::skeleton::Skeleton;
use super::solved::Pose;
use super::trunk::Trunk;
use super::{look, reach};
use crate::acting::TakeShares;
use crate::figure::Figure;
use crate::state::ActorState;
use glam::{Affine3A, Quat, Vec3};
use reelwright_spec::doc::Posture;
use reelwright_util::math::sin_turns;

/// How far the swing of hems lags behind the steps, in cycles of two steps.
const CLOTH_LAG_CYCLES: f32 = 0.15;

impl Pose {
    /// The pose of a figure in a state. It depends on nothing else, and on no earlier frame.
    pub fn solve(figure: &Figure, state: &ActorState) -> Pose {
        let input = &Input::new(figure, state);
        let expression = face::expression(input);
        let layers = Layers::new(input);
        let mut controls = layers.controls(input, &expression);
        if let Some(body) = &figure.quadruped {
            return quadruped::solve(input, body, &layers, &controls, expression);
        }

        // The hips give way to the hands, and then to the feet, which must not slide.
        let feet = Side::BOTH.map(|side| FootGoal::new(input, &controls, side));
        reach::move_body(input, &layers, &mut controls);
        legs::lower_hips(input, &feet, &mut controls);

        let trunk = Trunk::new(figure, &controls);
        let placed_head = look::place_head(input, &controls, &trunk);
        let head = placed_head.character_from_head;
        let legs = Side::BOTH.map(|side| Leg::new(figure, &controls, side, &feet[side as usize]));
        let arms = Side::BOTH.map(|side| {
            let anchors = Anchors::new(input, &controls, &trunk, &head, side);
            let goal = hand_goal(input, &controls, &layers, &anchors);
            Arm::new(input, side, anchors.shoulder_m(), &goal)
        });

        let take = TakeShares::of(&state.acting);
        let hat_lift = figure.rig.acting.take.hat_lift * take.lift;
        let lift_m = Vec3::Y * hat_lift * figure.head_m;
        let in_character_space = |world_m| input.character_from_world.transform_vector3(world_m);
        Pose {
            skeleton: skeleton(
                figure,
                trunk.transforms(figure),
                &trunk,
                &head,
                &arms,
                &legs,
            ),
            face: Face::new(
                input,
                expression,
                &controls,
                look::gaze(input, &placed_head),
            ),
            trunk,
            head: head * stretched_head(figure.rig.acting.take.head_stretch * take.stretch),
            hat_lift,
            hair_trail_m: (state.hair_trail_m).map(|trail_m| in_character_space(trail_m) + lift_m),
            arms,
            legs,
            lying_weight: state.share_of(Posture::Lie),
            bed_m: controls.bed_m,
            trail_m: trail_m(input),
            mouth_grip: None,
            turning_hands: Side::BOTH.map(|side| layers.leading_weight(side)),
            busy_hands: Side::BOTH.map(|side| layers.busy_weight(input, side)),
        }
    }
}

/// Makes head space taller by a share, from the chin up, and narrower so as to keep its volume.
fn stretched_head(stretch: f32) -> Affine3A {
    let scale = Vec3::splat(1.0 / (1.0 + stretch).sqrt()).with_y(1.0 + stretch);
    Affine3A::from_translation(Vec3::Y * stretch / 2.0) * Affine3A::from_scale(scale)
}

/// Gathers the joints of the posed parts into one tree.
pub(super) fn skeleton(
    figure: &Figure,
    [hips, spine, chest]: [JointTransform; 3],
    trunk: &Trunk,
    character_from_head: &Affine3A,
    arms: &[Arm; 2],
    legs: &[Leg; 2],
) -> Skeleton {
    let arm_joints = Side::BOTH.map(|side| arms[side as usize].transforms(side));
    let leg_joints = legs.each_ref().map(Leg::transforms);

    let head = JointTransform::new(
        character_from_head.transform_point3(figure.skull.pivot),
        look::head_rotation(figure, character_from_head).normalize(),
    );
    // The neck is turned halfway from the chest to the head.
    let neck_rotation = Quat::lerp(chest.rotation, head.rotation, 0.5);

    // A leaf is carried by its parent, and has no turn of its own.
    let leaf =
        |position_m, parent: JointTransform| JointTransform::new(position_m, parent.rotation);
    Skeleton::from_fn(|joint| match joint {
        Joint::Hips => hips,
        Joint::Spine => spine,
        Joint::Chest => chest,
        Joint::Neck => JointTransform::new(trunk.neck_m, neck_rotation),
        Joint::Head => head,
        Joint::Eyes => leaf(look::eye_m(figure, character_from_head), head),
        Joint::UpperArm(side) => arm_joints[side as usize][0],
        Joint::LowerArm(side) => arm_joints[side as usize][1],
        Joint::Hand(side) => arm_joints[side as usize][2],
        Joint::Palm(side) => leaf(arms[side as usize].palm_m, arm_joints[side as usize][2]),
        Joint::UpperLeg(side) => leg_joints[side as usize][0],
        Joint::LowerLeg(side) => leg_joints[side as usize][1],
        Joint::Foot(side) => leg_joints[side as usize][2],
        Joint::Heel(side) => leaf(legs[side as usize].heel_m, leg_joints[side as usize][2]),
        Joint::Toes(side) => leaf(legs[side as usize].ball_m, leg_joints[side as usize][2]),
    })
}

/// How far hems trail: behind the actor's own movement, and in a swing with its steps.
pub(super) fn trail_m(input: &Input) -> Vec3 {
    let state = input.state;
    let dragged_m = input.character_from_world.transform_vector3(state.trail_m);

    // They swing from side to side once in a cycle, and bob half as far with each of its two steps.
    let sideways = sin_turns(state.gait_phase - CLOTH_LAG_CYCLES);
    let upward = sin_turns(2.0 * state.gait_phase - 2.0 * CLOTH_LAG_CYCLES) / 2.0;
    let swing = Vec3::new(sideways, upward, 0.0) * state.gait_share();
    dragged_m + swing * input.motion.locomotion.cloth_sway * input.figure.leg_m
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::state::GestureState;
    use crate::testing;
    use reelwright_spec::load::library_gesture;

    /// Each of the library's gestures, halfway through, in a variety of postures.
    fn poses(figure: &Figure) -> Vec<Pose> {
        let postures = figure.rig.motion.postures.keys().cycle();
        let mut poses = Vec::new();
        for (name, &posture_a) in reelwright_library::names("gestures")
            .into_iter()
            .zip(postures)
        {
            let gesture = library_gesture(name).unwrap();
            let state = ActorState {
                posture_a,
                gestures: vec![GestureState::untargeted(gesture.into(), 0.5)],
                ..ActorState::at_rest()
            };
            poses.push(Pose::solve(figure, &state));
        }
        poses
    }

    #[test]
    fn in_its_parents_frame_each_joint_of_a_limb_lies_as_in_the_t_pose() {
        let figure = testing::figure();
        for pose in poses(&figure) {
            for side in Side::BOTH {
                let outward = side.outward(Vec3::X);
                for (joint, expected) in [
                    (Joint::LowerArm(side), outward),
                    (Joint::Hand(side), outward),
                    (Joint::Palm(side), outward),
                    (Joint::LowerLeg(side), Vec3::NEG_Y),
                    (Joint::Foot(side), Vec3::NEG_Y),
                ] {
                    // A key may stretch an arm, so only the direction is fixed.
                    let found = pose.skeleton().local(joint).position_m.normalize();
                    assert!(found.abs_diff_eq(expected, 4e-3), "{joint:?} {found}");
                }
            }
        }
    }

    #[test]
    fn elbows_fold_forward_and_knees_backward_about_one_axis() {
        for pose in poses(&testing::figure()) {
            for side in Side::BOTH {
                let local = |joint| pose.skeleton().local(joint).rotation;
                let forearm = local(Joint::LowerArm(side)) * side.outward(Vec3::X);
                let shin = local(Joint::LowerLeg(side)) * Vec3::NEG_Y;

                assert!(forearm.y.abs() < 1e-3 && forearm.z > -1e-3, "{forearm}");
                assert!(shin.x.abs() < 1e-3 && shin.z < 1e-3, "{shin}");
            }
        }
    }

    #[test]
    fn chaining_the_local_transforms_gives_every_joint_back() {
        for pose in poses(&testing::figure()) {
            let mut chained: Vec<Affine3A> = Vec::new();
            for joint in Joint::ALL {
                let local = pose.skeleton().local(joint);
                let parent = joint.parent().map(|parent| chained[parent.index()]);
                let own = parent.unwrap_or_default()
                    * Affine3A::from_rotation_translation(local.rotation, local.position_m);

                assert!(
                    pose.joint_m(joint)
                        .abs_diff_eq(own.translation.into(), 1e-4)
                );
                chained.push(own);
            }
        }
    }

    #[test]
    fn a_figure_at_rest_stands_on_the_floor() {
        let pose = Pose::solve(&testing::figure(), &ActorState::at_rest());

        assert!(pose.soles_m().iter().all(|sole_m| sole_m.y.abs() < 1e-4));
        assert_eq!(pose.reach_shortfall_m(), 0.0);
    }
}
