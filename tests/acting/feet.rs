//! A foot that is on the floor stays where it was put, whether the actor walks, runs or turns.
//!
//! A pose is in character space: metres from the floor under the hips, with +X to the character's
//! left, +Y up and +Z ahead. `in_world` takes a point from there into the set.

use crate::support::{actor, in_world, load, studio};
use glam::Vec3;
use reelwright_character::{ActorState, Joint, Pose, Side};
use reelwright_player::Player;
use serde_json::json;

/// A point of a sole that is lower than this touches the floor.
const ON_FLOOR_M: f32 = 0.0005;

/// What the feet of the scene's first actor do over a run of frames.
#[derive(Debug, Default)]
pub(super) struct Footwork {
    /// The furthest that any point of a sole moves while it is on the floor.
    pub slide_m: f32,
    /// How many times a foot is lifted.
    pub steps: u32,
}

impl Footwork {
    pub fn measure(player: &Player, frame_count: u32) -> Footwork {
        let frames: Vec<_> = (0..frame_count)
            .map(|frame| actor(player, 0, frame))
            .collect();

        let mut footwork = Footwork::default();
        for side in Side::BOTH {
            footwork.follow_foot(&frames, side);
        }
        footwork
    }

    /// Adds one foot's steps and slides, and checks that it is on the floor whenever it is planted.
    fn follow_foot(&mut self, frames: &[(ActorState, Pose)], side: Side) {
        // Where the heel and the toes came down, for as long as each stays down.
        let mut touches_m = [None::<Vec3>; 2];
        let mut was_planted = true;
        let mut last_footprint_m = None;

        for (frame, (state, pose)) in frames.iter().enumerate() {
            let foot = state.feet.map(|feet| feet[side as usize]);
            let sole_m = [Joint::Heel(side), Joint::Toes(side)]
                .map(|joint| in_world(state, pose.joint_m(joint)));
            let lowest_m = sole_m[0].y.min(sole_m[1].y);
            // An actor who is going nowhere may still step from one pose to another.
            let is_planted = foot.map_or(lowest_m < ON_FLOOR_M, |foot| foot.planted);
            assert!(
                !is_planted || lowest_m.abs() < 0.01,
                "frame {frame}: a planted foot is at {sole_m:?}"
            );

            // A whole step may pass between two frames of a fast gait, so a new footprint also
            // ends a touch.
            let footprint_m = foot.map(|foot| foot.path_m);
            if let (Some(last_m), Some(this_m)) = (last_footprint_m, footprint_m)
                && last_m != this_m
            {
                touches_m = [None; 2];
            }
            last_footprint_m = footprint_m;

            for (point_m, touch_m) in sole_m.into_iter().zip(&mut touches_m) {
                if is_planted && point_m.y < ON_FLOOR_M {
                    let first_m = touch_m.get_or_insert(point_m);
                    self.slide_m = self.slide_m.max(first_m.distance(point_m));
                } else {
                    *touch_m = None;
                }
            }

            if was_planted && !is_planted {
                self.steps += 1;
            }
            was_planted = is_planted;
        }
    }
}

#[test]
fn a_planted_foot_slides_under_a_centimetre_in_every_gait_at_any_speed_and_leg_length() {
    let gaits = [
        ("walk", "stand", 0.3),
        ("walk", "stand", 1.2),
        ("walk", "stand", 2.5),
        ("run", "stand", 4.0),
        ("sneak", "stand", 0.6),
        ("walk", "crouch", 0.4),
    ];
    for character in ["pip", "chief", "plain", "fenwick", "mabel"] {
        for (gait, posture, speed_mps) in gaits {
            let job = studio(json!([{
                "id": character,
                "posture": posture,
                "positionM": [
                    {"frame": 6, "value": [0, 0, 0]},
                    {"frame": 54, "value": [2.0 * speed_mps, 0, 0], "ease": "inOutSine"},
                    {"frame": 102, "value": [2.0 * speed_mps, 0, speed_mps]},
                ],
                "gaits": [{"id": gait, "startFrame": 0, "frames": 120}],
            }]));

            let footwork = Footwork::measure(&load(&job), 120);

            assert!(
                footwork.slide_m < 0.01 && footwork.steps >= 4,
                "{character}, {gait} in {posture} at {speed_mps}: {footwork:?}"
            );
        }
    }
}

#[test]
fn a_turn_on_the_spot_is_stepped() {
    let turn = json!([{"frame": 4, "value": 0, "ease": "inOutSine"}, {"frame": 28, "value": 170}]);
    let player = load(&studio(json!([{"id": "plain", "facingDeg": turn}])));

    let footwork = Footwork::measure(&player, 48);

    assert!(footwork.slide_m < 0.01, "{footwork:?}");
    assert!(footwork.steps >= 3, "{footwork:?}");
}
