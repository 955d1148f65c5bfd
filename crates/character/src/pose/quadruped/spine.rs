//! Places an animal's hips and shoulders, from its posture and its gait.

use crate::acting::TakeShares;
use crate::animal::Quadruped;
use crate::figure::Figure;
use crate::pose::controls::Controls;
use crate::pose::geometry::yaw_rotation;
use crate::pose::input::Input;
use crate::pose::{JointTransform, Side, Trunk};
use crate::state::GAITS;
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_spec::doc::Gait;
use reelwright_util::math::{lerp, sin_turns};

/// The height of a joint that rests on the floor, in radii of the body there.
const RESTING_RADII: f32 = 0.92;
/// The steepest that the spine gets, as the sine of its slope.
const MAX_SLOPE: f32 = 0.85;
/// How far a run rocks the hips against the shoulders, in legs, and lengthens the body, as a share.
const RUN_ROCK: f32 = 0.13;
const RUN_STRETCH: f32 = 0.1;
/// How far the shoulders sink for each degree that a person would bow, and for a prop on the floor,
/// in legs.
const BOW_SINK_PER_DEG: f32 = 0.005;
const REACH_SINK: f32 = 0.3;
/// How far the body crouches and then springs in a take, in legs.
const TAKE_CROUCH: f32 = 0.16;
const TAKE_SPRING: f32 = 0.08;
/// The height of the hop on to a seat, for each metre of the seat's own height.
const HOP: f32 = 0.45;
/// The share of a person's turn of the chest that the body takes.
const TURN_SHARE: f32 = 0.3;
/// How far the base of the neck is above the shoulders, in radii of the chest.
const NECK_RISE: f32 = 0.35;

pub struct Spine {
    pub hips_m: Vec3,
    pub shoulders_m: Vec3,
    pub rotation: Quat,
    /// The height of what the paws stand on.
    pub floor_m: f32,
    /// How far the posture sets the hind paws, and the forepaws, ahead of where they stand.
    pub paws_ahead_m: Vec2,
    /// How far the hips, and the shoulders, have come down to the floor, from 0 to 1.
    pub lowered: Vec2,
    pub neck_deg: f32,
}

impl Spine {
    pub fn new(input: &Input, body: &Quadruped, controls: &Controls) -> Spine {
        let Input { figure, state, .. } = input;
        let rig = figure
            .rig
            .quadruped
            .as_ref()
            .expect("an animal has an animal's rig");
        let [from, to] = [state.posture_a, state.posture_b].map(|each| rig.postures[&each]);
        let share = state.posture_t;
        let moving = state.gait_share().min(1.0);
        let raised = Vec2::from(from.heights).lerp(to.heights.into(), share);
        let resting_m = Vec2::new(body.radii_m[2], body.radii_m[0]) * RESTING_RADII;
        let standing_m = Vec2::from(body.heights_m);
        let resting_m = resting_m.min(standing_m);
        let mut heights_m = resting_m + (standing_m - resting_m) * raised;

        let mut length_m = body.body_m;
        for gait in GAITS {
            let style = &input.motion.gaits[&gait];
            let weight = state.gait_weights[gait as usize];
            // A run bounds once in a cycle. The other gaits rise with each of its two steps.
            let beats = if gait == Gait::Run { 1.0 } else { 2.0 };
            let rise = sin_turns(beats * state.gait_phase + 0.25 - style.highest_at);
            heights_m += (rise * style.bounce - style.sink) * figure.leg_m * weight;
            if gait == Gait::Run {
                let rock = sin_turns(state.gait_phase) * weight;
                heights_m += Vec2::new(-rock, rock) * RUN_ROCK * figure.leg_m;
                length_m *= 1.0 + rock * RUN_STRETCH;
            }
        }

        let take = TakeShares::of(&state.acting);
        heights_m +=
            (take.stretch * TAKE_SPRING - take.crouch * TAKE_CROUCH) * figure.leg_m * raised;
        let bow = controls.spine_deg.x.max(0.0) * BOW_SINK_PER_DEG * (1.0 - moving);
        let reaching_down = state.holds.iter().map(|hold| {
            let below = 1.0 - input.local_m(hold.spot_m).y / figure.leg_m;
            hold.reach * below.clamp(0.0, 1.0)
        });
        let sink = bow + reaching_down.fold(0.0, f32::max) * REACH_SINK;
        heights_m.y -= sink * figure.leg_m * raised.y;

        let [from_seat_m, to_seat_m] =
            [state.seat_a_m, state.seat_b_m].map(Option::unwrap_or_default);
        let hop_m = (to_seat_m - from_seat_m).abs() * HOP * sin_turns(share / 2.0);
        let floor_m = lerp(from_seat_m, to_seat_m, share) + hop_m;
        heights_m = heights_m.max(resting_m) + floor_m;

        // The forelegs stay where they are, so hips that come down also come forward.
        let rise_m = (heights_m.y - heights_m.x).clamp(-MAX_SLOPE * length_m, MAX_SLOPE * length_m);
        let standing_rise_m = standing_m.y - standing_m.x;
        let run_m =
            (length_m * length_m + standing_rise_m * standing_rise_m - rise_m * rise_m).sqrt();
        let shoulders_m = Vec3::new(0.0, heights_m.x + rise_m, length_m / 2.0);
        let hips_m = Vec3::new(0.0, heights_m.x, shoulders_m.z - run_m);
        let standing = Vec3::new(0.0, standing_rise_m, body.body_m).normalize();
        let pitch = Quat::from_rotation_arc(standing, (shoulders_m - hips_m).normalize());

        let paws_m = Vec2::from(from.paws).lerp(to.paws.into(), share) * figure.leg_m;
        let turn = yaw_rotation(controls.chest_yaw_deg() * TURN_SHARE * (1.0 - moving));
        Spine {
            hips_m,
            shoulders_m,
            rotation: turn * pitch,
            floor_m,
            paws_ahead_m: paws_m + Vec2::X * (hips_m.z + length_m / 2.0) * (1.0 - raised.x),
            lowered: (1.0 - raised).max(Vec2::ZERO),
            neck_deg: lerp(from.neck_deg, to.neck_deg, share),
        }
    }

    /// The hips, the waist and the chest.
    pub fn joints(&self) -> [JointTransform; 3] {
        [0.0, 0.5, 1.0].map(|share| {
            JointTransform::new(self.hips_m.lerp(self.shoulders_m, share), self.rotation)
        })
    }

    pub fn trunk(&self, figure: &Figure, body: &Quadruped, controls: &Controls) -> Trunk {
        let shoulder_m =
            |side: Side| self.shoulders_m + Vec3::X * side.sign() * figure.shoulder_out_m;
        Trunk {
            bones: (self.joints())
                .map(|joint| Affine3A::from_rotation_translation(joint.rotation, joint.position_m)),
            bearing: self.rotation,
            neck_m: self.shoulders_m + Vec3::Y * body.radii_m[0] * NECK_RISE,
            shoulders_m: Side::BOTH.map(shoulder_m),
            shrug_m: 0.0,
            breath: controls.breath,
        }
    }
}
