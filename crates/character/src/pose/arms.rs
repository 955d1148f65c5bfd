//! Works out where each hand is wanted, and bends the arm to put it there.

use super::carriage::Carriage;
use super::gesture::Playing;
use super::{Arm, Side, Trunk, turned, two_bone};
use crate::rig::{BODY, Fingers, HEAD, MOTION};
use crate::state::{GestureState, HoldState};
use crate::{ActorState, Figure};
use glam::{Affine3A, Mat3, Quat, Vec3};
use reelwright_spec::doc::{Anchor, Gait, Hand, HandKey, HandShape, Posture};
use reelwright_util::math::{elevation_deg_of, lerp, sin_turns, smoothstep, yaw_deg_of};

/// The middle of the palm, in hand lengths from the wrist.
pub const PALM: f32 = 0.36;
/// Where a gesture that needs a target and has none is made, in arm lengths from the shoulder.
const NO_TARGET: Vec3 = Vec3::new(0.15, -0.15, 0.95);

/// What a hand is asked to do, in character space.
#[derive(Clone, Copy)]
pub struct Goal {
    pub palm_m: Vec3,
    /// The way the fingers point. As it shortens they follow the forearm instead.
    fingers: Vec3,
    palm: Vec3,
    elbow: Vec3,
    shape: Fingers,
    /// How much it matters that the hand arrives, which is how far the body will lean for it.
    pub contact: f32,
    /// And how far it will bend its knees.
    pub stoop: f32,
}

impl Goal {
    fn toward(self, other: Goal, share: f32) -> Goal {
        let held = share.clamp(0.0, 1.0);
        // Opposite directions would cancel on the way, so they pass through a third.
        let swing = |from: Vec3, to: Vec3, by: Vec3| {
            from.lerp(to, held) + by * held * (1.0 - held) * (-from.dot(to)).max(0.0) * 2.0
        };
        Goal {
            palm_m: self.palm_m.lerp(other.palm_m, share),
            fingers: swing(self.fingers, other.fingers, Vec3::Z),
            palm: swing(self.palm, other.palm, Vec3::NEG_Y),
            elbow: self.elbow.lerp(other.elbow, held),
            shape: Fingers {
                curl: self.shape.curl.lerp(other.shape.curl, held),
                spread_deg: lerp(self.shape.spread_deg, other.shape.spread_deg, held),
                thumb: [0, 1]
                    .map(|bone| self.shape.thumb[bone].lerp(other.shape.thumb[bone], held)),
            },
            contact: lerp(self.contact, other.contact, held),
            stoop: lerp(self.stoop, other.stoop, held),
        }
    }
}

/// All that moves the hands at one frame.
pub struct Hands<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub gestures: &'a [Playing<'a>],
    pub character_from_world: Affine3A,
}

/// The posed body that one hand's anchors are on.
struct Anchors<'a> {
    hands: &'a Hands<'a>,
    side: Side,
    /// Turns with the chest, but stays upright.
    level: Quat,
    upright: Quat,
    trunk: &'a Trunk,
    head: &'a Affine3A,
}

impl Hands<'_> {
    pub fn goal(&self, side: Side, carriage: &Carriage, trunk: &Trunk, head: &Affine3A) -> Goal {
        /// A hand's path bows out by this share of its length.
        const ARC: f32 = 0.22;
        let (figure, state) = (self.figure, self.state);
        let level =
            carriage.upright * turned(Vec3::Y * (carriage.pelvis_deg.y + carriage.spine_deg.y));
        let anchors = Anchors {
            hands: self,
            side,
            level,
            upright: carriage.upright,
            trunk,
            head,
        };
        let resting =
            |posture: Posture| anchors.hanging(&MOTION.postures[&posture].hands[side as usize]);
        let mut goal = resting(state.posture_a).toward(resting(state.posture_b), state.posture_t);
        // Each arm swings against its own leg, a little late.
        let forward = 0.5
            - sin_turns(state.gait_phase - 0.04)
                * side.sign()
                * lerp(0.3, 0.6, figure.persona.energy);
        let mut pace = 0.0;
        for gait in [Gait::Walk, Gait::Run, Gait::Sneak] {
            let weight = state.gait_weights[gait as usize] * carriage.standing;
            let crouched = state.share_of(Posture::Crouch) > 0.5;
            let [back, front] = if crouched {
                &MOTION.shuffle
            } else {
                &MOTION.gaits[&gait]
            }
            .swing
            .each_ref()
            .map(|key| anchors.hanging(key));
            let mut swung = back.toward(front, forward);
            swung.palm_m.y -=
                back.palm_m.distance(front.palm_m) * ARC * 2.0 * forward * (1.0 - forward);
            pace += weight;
            let later: f32 = state.gait_weights.iter().sum::<f32>() * carriage.standing - pace;
            goal = goal.toward(swung, weight / (1.0 - later).max(1e-3));
        }
        goal = goal.toward(anchors.hanging(&MOTION.floating_hand), state.float_weight);

        let holds = || state.holds.iter().filter(|hold| side.is_in(hold.hand));
        if let Some(hold) = holds().find(|hold| hold.carried) {
            goal = anchors.carrying(hold);
        }
        for playing in self.gestures {
            let Some([from, to]) = playing.hand_keys(side) else {
                continue;
            };
            let posed = anchors
                .goal(from, Some(playing.state))
                .toward(anchors.goal(to, Some(playing.state)), playing.between);
            let touches = !matches!(to.from, Anchor::Shoulder | Anchor::Aim);
            let share = if touches {
                playing.weight.min(1.0)
            } else {
                playing.weight * playing.state.intensity.sqrt()
            };
            let bow_m =
                goal.palm_m.distance(posed.palm_m) * ARC * sin_turns(share.clamp(0.0, 1.0) / 2.0);
            goal = goal.toward(posed, share);
            goal.palm_m += level * side.outward(Vec3::new(0.5, -0.2, 0.8)) * bow_m;
        }
        for hold in holds() {
            let carrying = anchors.carrying(hold);
            let palm_m =
                self.character_from_world.transform_point3(hold.spot_m) + anchors.apart_m(hold);
            goal = goal.toward(
                Goal {
                    palm_m,
                    contact: 1.0,
                    stoop: 1.0,
                    ..carrying
                },
                hold.reach,
            );
            goal.shape = if hold.carried {
                carrying.shape
            } else {
                goal.shape
            };
        }
        goal
    }

    /// From the shoulder to the middle of the palm, with the arm straight.
    pub fn reach_m(&self) -> f32 {
        self.figure.arm_m + self.figure.hand_m * PALM
    }

    pub fn arm(&self, side: Side, carriage: &Carriage, trunk: &Trunk, head: &Affine3A) -> Arm {
        let goal = self.goal(side, carriage, trunk, head);
        let (shoulder_m, bone_m, palm_m) = (
            trunk.shoulders_m[side as usize],
            self.figure.arm_m / 2.0,
            self.figure.hand_m * PALM,
        );
        let [elbow_m, end_m] = two_bone(
            shoulder_m,
            goal.palm_m,
            [bone_m, bone_m + palm_m],
            goal.elbow,
        );
        // The wrist gives up its bend when the arm needs all of its length to make contact.
        let strain = smoothstep(
            self.figure.arm_m - palm_m,
            self.reach_m(),
            shoulder_m.distance(goal.palm_m),
        ) * goal.contact;
        let bent = goal.fingers.clamp_length_max(1.0) * (1.0 - strain);
        let forearm = (end_m - elbow_m).normalize();
        let along = (bent + forearm * (1.0 - bent.length())).normalize_or(forearm);
        let [elbow_m, wrist_m] = two_bone(
            shoulder_m,
            goal.palm_m - along * palm_m,
            [bone_m; 2],
            goal.elbow,
        );
        let palm = goal
            .palm
            .reject_from_normalized(along)
            .normalize_or(along.any_orthonormal_vector());
        Arm {
            joints_m: [shoulder_m, elbow_m, wrist_m],
            hand: Mat3::from_cols(along.cross(palm) * -side.sign(), along, palm),
            fingers: goal.shape,
            palm_m: wrist_m + along * palm_m,
            contact: goal.contact,
            shortfall_m: goal.palm_m - wrist_m - along * palm_m,
        }
    }
}

impl Anchors<'_> {
    /// A key for an arm at ease, moved out as far as it must be to clear a wide body.
    fn hanging(&self, key: &HandKey) -> Goal {
        let figure = self.hands.figure;
        let widest_m = figure.section_m(0.25).x + figure.arm_radius_m() * 0.5;
        let mut goal = self.goal(key, None);
        goal.palm_m += self.level
            * Vec3::X
            * self.side.sign()
            * (widest_m - figure.shoulder_out_m()).max(0.0)
            * 0.9;
        goal
    }

    fn apart_m(&self, hold: &HoldState) -> Vec3 {
        self.level
            * Vec3::X
            * self.side.sign()
            * hold.half_width_m
            * f32::from(hold.hand == Hand::Both)
    }

    fn carrying(&self, hold: &HoldState) -> Goal {
        let mut goal = self.hanging(&MOTION.carrying_hand);
        if hold.hand == Hand::Both {
            let across = self.level * Vec3::X;
            goal.palm_m += self.apart_m(hold)
                - (goal.palm_m - self.trunk.neck_m).project_onto_normalized(across);
            goal.palm_m += self.level * Vec3::Z * hold.half_width_m / 2.0;
            goal.shape = BODY.hands[&HandShape::Relaxed];
        }
        goal
    }

    fn goal(&self, key: &HandKey, gesture: Option<&GestureState>) -> Goal {
        /// Anchors on the head, in head space.
        const EYE: Vec3 = Vec3::new(0.19, 0.0, 0.42);
        const CHIN: Vec3 = Vec3::new(0.0, -0.5, 0.3);
        const CROWN: Vec3 = Vec3::new(0.38, 0.32, 0.0);
        /// Anchors on the trunk.
        const CHEST_AT: f32 = 0.6;
        const HIP_AT: f32 = 0.22;
        let (figure, side) = (self.hands.figure, self.side);
        let shoulder_m = self.trunk.shoulders_m[side as usize];
        let reach_m = self.hands.reach_m();
        let target_m = gesture.filter(|state| state.has_target).map(|state| {
            self.hands
                .character_from_world
                .transform_point3(state.target_m)
        });
        let contact =
            f32::from(target_m.is_some() && matches!(key.from, Anchor::Target | Anchor::Between));
        let ahead_m = || shoulder_m + self.level * side.outward(NO_TARGET) * reach_m;
        let on_head = |point: Vec3| {
            (
                self.head.transform_point3(side.outward(point)),
                Quat::from_mat3a(&(self.head.matrix3 * (1.0 / figure.head_m))),
                figure.head_m,
            )
        };
        let facing = |direction: Vec3, rise: f32| {
            turned(Vec3::new(
                -elevation_deg_of(direction) * rise,
                yaw_deg_of(direction),
                0.0,
            ))
        };
        let (origin_m, turn, unit_m) = match key.from {
            Anchor::Shoulder => (shoulder_m, self.level, reach_m),
            Anchor::Chest => {
                let section_m = figure
                    .section_m(CHEST_AT)
                    .max(figure.section_m(CHEST_AT - 0.15));
                let front_m = Vec3::new(0.0, CHEST_AT * figure.trunk_m, section_m.y + section_m.z);
                (
                    self.trunk.bones[1].transform_point3(front_m),
                    self.trunk.bearing,
                    reach_m,
                )
            }
            Anchor::Hip => {
                let side_m = Vec3::new(figure.section_m(HIP_AT).x, HIP_AT * figure.trunk_m, 0.0);
                (
                    self.trunk.bones[0].transform_point3(side.outward(side_m)),
                    self.level,
                    reach_m,
                )
            }
            Anchor::Face => on_head(EYE.with_x(0.0) + Vec3::Y * HEAD.eye_line),
            Anchor::Eye => on_head(EYE + Vec3::Y * HEAD.eye_line),
            Anchor::Chin => on_head(CHIN),
            Anchor::Crown => on_head(CROWN),
            Anchor::Aim => (
                shoulder_m,
                target_m.map_or(self.upright, |target_m| facing(target_m - shoulder_m, 1.0)),
                reach_m,
            ),
            Anchor::Target => {
                let target_m = target_m.unwrap_or_else(ahead_m);
                (target_m, facing(target_m, 0.0), reach_m)
            }
            Anchor::Between => {
                let between_m = target_m.unwrap_or(Vec3::new(0.0, shoulder_m.y, reach_m * 0.7));
                (
                    between_m,
                    facing(between_m, 0.0),
                    gesture
                        .and_then(|state| state.shared_arm_m)
                        .unwrap_or(figure.arm_m),
                )
            }
        };
        let placed = |vector: Vec3| turn * side.outward(vector);
        Goal {
            palm_m: origin_m + placed(key.offset.0) * unit_m,
            fingers: key
                .fingers
                .map_or(Vec3::ZERO, |fingers| placed(fingers.0).normalize_or_zero()),
            palm: placed(key.palm.0).normalize_or_zero(),
            elbow: placed(key.elbow.0).normalize_or_zero(),
            shape: BODY.hands[&key.shape],
            contact,
            stoop: 0.0,
        }
    }
}
