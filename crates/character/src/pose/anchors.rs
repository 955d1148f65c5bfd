//! Turns a hand's key (keyframe), from a gesture or the rig, into a goal in character space.
//!
//! A key places the hand from an *anchor*: a point on the posed body, such as the chin, or the
//! gesture's target. Its vectors are `[out to the hand's own side, up, forward]` in the anchor's
//! frame, so that one key serves either hand and a body of any size.

use super::cheat;
use super::controls::Controls;
use super::geometry::{rotation_of, yaw_rotation};
use super::hand_goal::{HandGoal, full_reach_m};
use super::input::Input;
use super::look::head_rotation;
use super::side::Side;
use super::table::TableTop;
use super::trunk::Trunk;
use crate::state::{GestureState, HoldState};
use glam::{Affine3A, Quat, Vec2, Vec3};
use reelwright_spec::doc::{Anchor, Hand, HandKey, HandShape};
use reelwright_util::math::{elevation_deg_of, ramp, yaw_deg_of};

/// The places of the `chest` and `hip` anchors along the trunk: 0 is the hips, and 1 the neck.
const CHEST_AT: f32 = 0.6;
const HIP_AT: f32 = 0.22;
/// The `chest` anchor also clears the belly, which is this much further down the trunk.
const BELLY_BELOW_CHEST: f32 = 0.15;
/// The place along the trunk of the `belly` and `back` anchors.
const BELLY_AT: f32 = 0.25;
/// An arm takes none of a key's stretch, and all of it, at these heights of the head in arm
/// lengths.
const STRETCH_HEAD_SIZES: [f32; 2] = [0.45, 1.15];
/// The body leans for a hand on a table, but not all the way, since the hand may fall a little
/// short.
const TABLE_CONTACT: f32 = 0.75;
/// Stands in for a missing table, in arm lengths from the front of the waist.
const TABLE_IN_AIR: Vec3 = Vec3::new(0.0, 0.15, 0.4);
/// Stands in for a missing target, in arm lengths from the shoulder.
const DEFAULT_TARGET: Vec3 = Vec3::new(0.15, -0.15, 0.95);
/// How far ahead a missing partner's hand is taken to be, in arm lengths.
const DEFAULT_PARTNER_AHEAD: f32 = 0.7;
/// A hanging arm must clear the trunk at this place along it, by this many radii of the arm.
const WIDEST_AT: f32 = 0.25;
const CLEARANCE_RADII: f32 = 0.5;
/// The hand moves out by this share of the distance by which the shoulder lacks that clearance.
const CLEARANCE_SHARE: f32 = 0.9;
/// A hand keeps this many radii of the arm from the trunk. That fades out between these places.
const HAND_CLEARANCE_RADII: f32 = 1.0;
const CLEARANCE_FADES_AT: [f32; 2] = [0.9, 1.1];

/// The anchors of one hand, on a body whose trunk and head are posed.
pub struct Anchors<'a> {
    input: &'a Input<'a>,
    pub side: Side,
    /// Turns left and right with the chest, but does not bow or lean with it.
    pub level: Quat,
    /// See [`Controls::upright`].
    upright: Quat,
    /// Turns back what the chest is turned toward the camera.
    cheat_undone: Quat,
    trunk: &'a Trunk,
    character_from_head: &'a Affine3A,
}

/// The frame in which a key is written.
struct AnchorFrame {
    origin_m: Vec3,
    rotation: Quat,
    /// The length of one unit of the key's offset.
    unit_m: f32,
}

impl<'a> Anchors<'a> {
    pub fn new(
        input: &'a Input<'a>,
        controls: &Controls,
        trunk: &'a Trunk,
        character_from_head: &'a Affine3A,
        side: Side,
    ) -> Anchors<'a> {
        Anchors {
            input,
            side,
            level: controls.upright * yaw_rotation(controls.chest_yaw_deg()),
            upright: controls.upright,
            cheat_undone: yaw_rotation(-controls.cheated_chest_deg),
            trunk,
            character_from_head,
        }
    }

    pub fn shoulder_m(&self) -> Vec3 {
        self.trunk.shoulders_m[self.side as usize]
    }

    /// The goal for a key of a gesture, or of the rig if there is no `gesture`.
    pub fn goal(&self, key: &HandKey, gesture: Option<&GestureState>) -> HandGoal {
        let goal = self.uncheated_goal(key, gesture);
        let has_target = gesture.is_some_and(|gesture| gesture.has_target);
        let is_free = key.from == Anchor::Shoulder || (key.from == Anchor::Aim && !has_target);
        if !is_free {
            return goal;
        }
        let offset_m = goal.palm_m - self.shoulder_m();
        let in_view_m = cheat::swung_into_view(self.input, offset_m, self.outward());
        HandGoal {
            palm_m: self.shoulder_m() + in_view_m,
            cheat_weight: 1.0,
            ..goal
        }
    }

    fn uncheated_goal(&self, key: &HandKey, gesture: Option<&GestureState>) -> HandGoal {
        let targeted = gesture.filter(|gesture| gesture.has_target);
        let target_m = targeted.map(|gesture| self.input.local_m(gesture.target_m));
        let shared_arm_m = gesture.and_then(|gesture| gesture.shared_arm_m);
        let touches = target_m.is_some() && key.from.makes_contact();

        let figure = self.input.figure;
        let table = self.input.state.table.filter(|_| key.from == Anchor::Table);
        let table_weight = table.map_or(0.0, |table| table.weight);
        let [small, large] = STRETCH_HEAD_SIZES;
        let stretch = key.stretch * ramp(small, large, figure.head_m / figure.arm_m);
        let frame = self.frame(key.from, target_m, shared_arm_m);
        let placed = |vector: Vec3| frame.rotation * self.side.outward(vector);
        let direction = |vector: Vec3| placed(vector).normalize_or_zero();

        let offset_m = placed(key.offset.0) * frame.unit_m * (1.0 + stretch);
        HandGoal {
            palm_m: frame.origin_m + offset_m,
            stretch,
            cheat_weight: 0.0,
            finger_direction: key.fingers.map_or(Vec3::ZERO, |along| direction(along.0)),
            palm_direction: direction(key.palm.0),
            elbow_direction: direction(key.elbow.0),
            fingers: self.input.figure.rig.body.hands[&key.shape],
            contact_weight: f32::from(touches).max(table_weight * TABLE_CONTACT),
            stoop_weight: 0.0,
        }
    }

    /// The goal for a key of an arm at ease. The hand moves out to clear a wide belly.
    pub fn hanging(&self, key: &HandKey) -> HandGoal {
        self.clear_of_belly(self.goal(key, None))
    }

    fn clear_of_belly(&self, mut goal: HandGoal) -> HandGoal {
        let figure = self.input.figure;
        let widest_m = figure.section_m(WIDEST_AT).x + figure.arm_radius_m() * CLEARANCE_RADII;
        let overhang_m = (widest_m - figure.shoulder_out_m).max(0.0);
        goal.palm_m += self.outward() * overhang_m * CLEARANCE_SHARE;
        goal
    }

    /// The goal for a key that must suit any build. A hand that would be inside the trunk moves
    /// out.
    pub fn clear_of_trunk(&self, key: &HandKey) -> HandGoal {
        let figure = self.input.figure;
        let mut goal = self.goal(key, None);
        if matches!(
            key.from,
            Anchor::Chest | Anchor::Belly | Anchor::Back | Anchor::Hip
        ) {
            return goal;
        }
        let character_from_rest = &self.trunk.bones[Trunk::WAIST];
        let rest_m = character_from_rest.inverse().transform_point3(goal.palm_m);
        let at = rest_m.y / figure.trunk_m;
        // Below the hips the thighs, or a skirt, are about as wide.
        let section_m = figure.section_m(at.max(0.0));
        let radii_m = section_m.truncate() + figure.arm_radius_m() * HAND_CLEARANCE_RADII;
        let offset_m = Vec2::new(rest_m.x, rest_m.z - section_m.z);

        let in_radii = offset_m / radii_m;
        let way_out = in_radii.normalize_or(Vec2::Y) * (1.0 - in_radii.length()).max(0.0) * radii_m;
        let [shoulders, above_neck] = CLEARANCE_FADES_AT;
        let push_m = Vec3::new(way_out.x, 0.0, way_out.y) * ramp(above_neck, shoulders, at);
        goal.palm_m += character_from_rest.transform_vector3(push_m);
        goal
    }

    /// The goal for a hand that carries a prop. Cameras and looks aim at a prop before the pose is
    /// cheated, so the cheat must leave the hand where it is.
    pub fn carrying(&self, hold: &HoldState) -> HandGoal {
        let mut goal = self.carrying_in_chest_frame(hold);
        let hips_m = self.trunk.hips_m();
        goal.palm_m = hips_m + self.cheat_undone * (goal.palm_m - hips_m);
        goal
    }

    /// The same goal, turned with the chest, cheat and all.
    fn carrying_in_chest_frame(&self, hold: &HoldState) -> HandGoal {
        let key = &self.input.motion.carrying_hand;
        let mut goal = self.clear_of_belly(self.uncheated_goal(key, None));
        if hold.hand != Hand::Both {
            return goal;
        }

        // Two hands hold a prop by its sides, in front of the middle of the body.
        let leftward = self.level * Vec3::X;
        let off_middle_m = (goal.palm_m - self.trunk.neck_m).project_onto_normalized(leftward);
        goal.palm_m += self.beside_grip_m(hold) - off_middle_m;
        goal.palm_m += self.level * Vec3::Z * hold.half_width_m / 2.0;
        goal.fingers = self.input.figure.rig.body.hands[&HandShape::Relaxed];
        goal
    }

    /// The offset from a prop's grip to this hand. It is zero unless both hands hold the prop.
    pub fn beside_grip_m(&self, hold: &HoldState) -> Vec3 {
        self.outward() * hold.half_width_m * f32::from(hold.hand == Hand::Both)
    }

    /// The unit vector from the spine out to this hand's side.
    fn outward(&self) -> Vec3 {
        self.level * Vec3::X * self.side.sign()
    }

    /// The origin, axes and unit of length that `anchor` gives to a key.
    fn frame(
        &self,
        anchor: Anchor,
        target_m: Option<Vec3>,
        shared_arm_m: Option<f32>,
    ) -> AnchorFrame {
        let figure = self.input.figure;
        let shoulder_m = self.shoulder_m();
        let reach_m = full_reach_m(figure);
        let in_arm_lengths = |origin_m, rotation| AnchorFrame {
            origin_m,
            rotation,
            unit_m: reach_m,
        };

        let on_head = &figure.skull.anchors;
        let eye_line = Vec3::Y * figure.skull.eye_line;
        match anchor {
            Anchor::Shoulder => in_arm_lengths(shoulder_m, self.level),
            Anchor::Table => {
                let in_air_m = self.waist_m(1.0) + self.level * TABLE_IN_AIR * reach_m;
                let table = TableTop::of(self.input);
                in_arm_lengths(
                    table.map_or(in_air_m, |table| table.anchor_m(self.input, in_air_m)),
                    self.upright,
                )
            }
            Anchor::Chest => in_arm_lengths(self.chest_m(), self.trunk.bearing),
            Anchor::Belly => in_arm_lengths(self.waist_m(1.0), self.level),
            Anchor::Back => in_arm_lengths(self.waist_m(-1.0), self.level),
            Anchor::Hip => in_arm_lengths(self.hip_m(), self.level),
            Anchor::Face => self.head_frame(on_head.eye.with_x(0.0) + eye_line),
            Anchor::Eye => self.head_frame(on_head.eye + eye_line),
            Anchor::Chin => self.head_frame(on_head.chin),
            Anchor::Crown => self.head_frame(on_head.crown),
            Anchor::Aim => {
                let aimed = target_m.map(|target_m| aimed_along(target_m - shoulder_m));
                in_arm_lengths(shoulder_m, aimed.unwrap_or(self.upright))
            }
            Anchor::Target => {
                let ahead_m = || self.level * self.side.outward(DEFAULT_TARGET) * reach_m;
                let target_m = target_m.unwrap_or_else(|| shoulder_m + ahead_m());
                in_arm_lengths(target_m, turned_toward(target_m))
            }
            Anchor::Between => {
                let ahead_m = Vec3::new(0.0, shoulder_m.y, reach_m * DEFAULT_PARTNER_AHEAD);
                let origin_m = target_m.unwrap_or(ahead_m);
                AnchorFrame {
                    origin_m,
                    rotation: turned_toward(origin_m),
                    unit_m: shared_arm_m.unwrap_or(figure.arm_m),
                }
            }
        }
    }

    /// `point` is in heads, from the middle of the head.
    fn head_frame(&self, point: Vec3) -> AnchorFrame {
        let figure = self.input.figure;
        let point = self.side.outward(point);
        AnchorFrame {
            origin_m: self.character_from_head.transform_point3(point),
            rotation: head_rotation(figure, self.character_from_head),
            unit_m: figure.head_m,
        }
    }

    /// The middle of the front of the chest.
    fn chest_m(&self) -> Vec3 {
        let figure = self.input.figure;
        let belly_m = figure.section_m(CHEST_AT - BELLY_BELOW_CHEST);
        let section_m = figure.section_m(CHEST_AT).max(belly_m);

        let front_m = Vec3::new(0.0, CHEST_AT * figure.trunk_m, section_m.y + section_m.z);
        self.trunk.bones[Trunk::WAIST].transform_point3(front_m)
    }

    /// The middle of the front of the waist for a `sign` of 1, and of its back for -1.
    fn waist_m(&self, sign: f32) -> Vec3 {
        let figure = self.input.figure;
        let section_m = figure.section_m(BELLY_AT);
        let point_m = Vec3::new(
            0.0,
            BELLY_AT * figure.trunk_m,
            section_m.z + section_m.y * sign,
        );
        self.trunk.bones[Trunk::PELVIS].transform_point3(point_m)
    }

    /// The side of the waist, where a hand on the hip rests.
    fn hip_m(&self) -> Vec3 {
        let figure = self.input.figure;
        let side_m = Vec3::new(figure.section_m(HIP_AT).x, HIP_AT * figure.trunk_m, 0.0);
        self.trunk.bones[Trunk::PELVIS].transform_point3(self.side.outward(side_m))
    }
}

/// The rotation that points +Z along `direction`.
fn aimed_along(direction: Vec3) -> Quat {
    let pitch_deg = -elevation_deg_of(direction);
    rotation_of(Vec3::new(pitch_deg, yaw_deg_of(direction), 0.0))
}

/// The rotation that turns +Z toward `direction`, but keeps it level.
fn turned_toward(direction: Vec3) -> Quat {
    rotation_of(Vec3::new(0.0, yaw_deg_of(direction), 0.0))
}
