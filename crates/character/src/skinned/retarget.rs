//! Moves a model's bones to a pose.
//!
//! A bone's *motion* takes it from where it rests to where it is posed, in character space. So
//! nothing here depends on the axes that the model's author gave its bones.

use super::Skinned;
use super::rest::Limb;
use super::tree::{rotation_about, subtree};
use crate::pose::{Joint, Side, TwoBones};
use crate::posed::Posed;
use glam::{Affine3A, Quat, Vec3};

/// How far each bone of a finger turns in a fist.
const FIST_DEG: f32 = 70.0;
/// The share of the gaze's angle that an eye's bone takes. Models' eyes are large and shallow.
const EYE_SHARE: f32 = 0.3;
/// How far a jaw turns for each unit of the rig's opening of the mouth.
const JAW_DEG: f32 = 90.0;
/// The least bend of a leg at rest that tells which way it folds, as a share of its length.
const MIN_REST_BEND: f32 = 0.02;

/// The motions of the bones that have roles. Each of the others moves with its parent.
struct Motions<'a> {
    skinned: &'a Skinned,
    of_nodes: Vec<Option<Affine3A>>,
}

impl<'a> Motions<'a> {
    fn new(skinned: &'a Skinned) -> Motions<'a> {
        let of_nodes = vec![None; skinned.model.nodes.len()];
        Motions { skinned, of_nodes }
    }

    /// Turns a bone about its own joint, which `parent` has moved. Returns its motion.
    fn turn(&mut self, joint: Joint, parent: Affine3A, rotation: Quat) -> Affine3A {
        let Some(node) = self.skinned.roles.node(joint) else {
            return parent;
        };
        let rest_m = self.skinned.rest.origin_m(node);
        let motion = carried(rest_m, parent.transform_point3(rest_m), rotation);
        self.of_nodes[node] = Some(motion);
        motion
    }

    /// Swings a limb's bones from `rotations` until they lie along `reach`. Returns the rotation of
    /// the lower one.
    fn swing(&mut self, limb: &Limb, reach: &TwoBones, rotations: [Quat; 2]) -> Quat {
        let joints_m = reach.joints_m();
        let mut rotation = Quat::IDENTITY;
        for (bone, node) in [limb.upper, limb.lower].into_iter().enumerate() {
            let from = rotations[bone] * limb.direction(bone);
            let to = (joints_m[bone + 1] - joints_m[bone]).normalize_or(from);
            rotation = (arc(from, to) * rotations[bone]).normalize();
            self.of_nodes[node] = Some(carried(limb.joints_m[bone], joints_m[bone], rotation));
        }
        rotation
    }

    fn place_end(&mut self, limb: &Limb, reach: &TwoBones, rotation: Quat) {
        if let Some(end) = limb.end {
            self.of_nodes[end] = Some(carried(limb.joints_m[2], reach.end_m, rotation));
        }
    }

    fn arm(&mut self, posed: Posed, side: Side, chest: Affine3A) {
        let Some(limb) = &self.skinned.rest.arms[side as usize] else {
            return;
        };
        let pose = posed.pose;
        let arm = &pose.arms[side as usize];
        let shoulder_m = chest.transform_point3(limb.joints_m[0]);
        let contact = posed.placed_weight(side);
        let goal_m = arm.joints_m[2] + (shoulder_m - arm.joints_m[0]) * (1.0 - contact);
        let reach = TwoBones::reach(shoulder_m, goal_m, limb.lengths_m(), arm.bones.pole());
        let [upper, lower, hand] = Joint::of_arm(side).map(|it| pose.skeleton().rotation(it));
        let straightened = to_t_pose(limb, Vec3::X * side.sign());
        self.swing(
            limb,
            &reach,
            [upper * straightened[0], lower * straightened[1]],
        );
        self.place_end(limb, &reach, hand * straightened[1]);
        self.curl_fingers(side, limb, straightened[1], arm.fingers.curl);
    }

    fn curl_fingers(&mut self, side: Side, limb: &Limb, to_t_pose: Quat, curl: Vec3) {
        let Skinned {
            model, roles, rest, ..
        } = self.skinned;
        // In a T-pose the palms face down.
        let axis = to_t_pose.inverse() * Vec3::NEG_Z * side.sign();
        for finger in roles.fingers.iter().filter(|finger| finger.side == side) {
            let mut ancestors = super::tree::ancestry(&model.nodes, finger.node).skip(1);
            let parent = ancestors.find_map(|node| self.of_nodes[node]);
            let angle = (curl[finger.curl_channel] * FIST_DEG).to_radians();
            let curled = rotation_about(
                rest.origin_m(finger.node),
                Quat::from_axis_angle(axis, angle),
            );
            self.of_nodes[finger.node] = parent.or(self.of_nodes[limb.lower]).map(|it| it * curled);
        }
    }

    fn leg(&mut self, posed: Posed, side: Side, hips: Affine3A) {
        let Some(limb) = &self.skinned.rest.legs[side as usize] else {
            return;
        };
        let leg = &posed.pose.legs[side as usize];
        let hip_m = hips.transform_point3(limb.joints_m[0]);
        let reach = TwoBones::reach(hip_m, leg.joints_m[2], limb.lengths_m(), leg.bones.pole());
        let [upper, lower, foot] = Joint::of_leg(side).map(|it| posed.pose.skeleton().rotation(it));
        let straightened = to_t_pose(limb, Vec3::NEG_Y);
        self.swing(
            limb,
            &reach,
            [upper * straightened[0], lower * straightened[1]],
        );
        self.place_end(limb, &reach, foot);
    }

    fn on_two_legs(&mut self, posed: Posed) -> Affine3A {
        let skeleton = posed.pose.skeleton();
        let rest_hips_m = Vec3::Y * posed.figure.leg_m;
        let hips = carried(
            rest_hips_m,
            posed.pose.hips_m(),
            skeleton.rotation(Joint::Hips),
        );
        let mut turn = |parent, joint| self.turn(joint, parent, skeleton.rotation(joint));
        let chest = [Joint::Spine, Joint::Chest]
            .into_iter()
            .fold(hips, &mut turn);
        [Joint::Neck, Joint::Head]
            .into_iter()
            .fold(chest, &mut turn);
        for side in Side::BOTH {
            self.arm(posed, side, chest);
            self.leg(posed, side, hips);
        }
        hips
    }

    /// An animal's legs are not straight at rest, so each keeps its own fold and only reaches.
    fn on_four_legs(&mut self, posed: Posed, [hips_m, shoulders_m]: [Vec3; 2]) -> Affine3A {
        let pose = posed.pose;
        let posed_shoulders_m = pose.arms[0].joints_m[0].midpoint(pose.arms[1].joints_m[0]);
        let along = (posed_shoulders_m - pose.hips_m()).normalize_or(Vec3::Z);
        let rotation = arc((shoulders_m - hips_m).normalize_or(Vec3::Z), along);
        let trunk = carried(hips_m, pose.hips_m(), rotation);
        let head = posed.pose.skeleton().rotation(Joint::Head);
        let neck = self.turn(Joint::Neck, trunk, rotation.lerp(head, 0.5));
        self.turn(Joint::Head, neck, head);
        for side in Side::BOTH.map(|side| side as usize) {
            let rest = &self.skinned.rest;
            let limbs = [
                (&rest.arms[side], pose.arms[side].joints_m[2], Vec3::NEG_Z),
                (&rest.legs[side], pose.legs[side].joints_m[2], Vec3::Z),
            ];
            for (limb, paw_m, usual_fold) in limbs {
                let Some(limb) = limb else { continue };
                let [root_m, middle_m, end_m] = limb.joints_m;
                let over_paw_m = Vec3::new(0.0, end_m.y - posed.figure.ankle_m, end_m.z - root_m.z);
                let fold_m = (middle_m - root_m).reject_from(end_m - root_m);
                let is_bent = fold_m.length() > MIN_REST_BEND * root_m.distance(end_m);
                let pole = rotation
                    * if is_bent {
                        fold_m.normalize()
                    } else {
                        usual_fold
                    };
                let goal_m = (paw_m + over_paw_m).with_x(end_m.x);
                let root_m = trunk.transform_point3(root_m);
                let reach = TwoBones::reach(root_m, goal_m, limb.lengths_m(), pole);
                self.swing(limb, &reach, [rotation; 2]);
                self.place_end(limb, &reach, Quat::IDENTITY);
            }
        }
        trunk
    }

    /// Puts each node where its motion, or else its parent's, takes it from rest.
    fn apply(mut self, root: Option<Affine3A>, nodes: &mut [Affine3A]) {
        for (index, node) in self.skinned.model.nodes.iter().enumerate() {
            let inherited = node.parent.map_or(root, |parent| self.of_nodes[parent]);
            self.of_nodes[index] = self.of_nodes[index].or(inherited);
            if let Some(motion) = self.of_nodes[index] {
                nodes[index] = motion * self.skinned.rest.nodes[index];
            }
        }
    }
}

/// The motion that turns something, and takes one point of it to another.
fn carried(from_m: Vec3, to_m: Vec3, rotation: Quat) -> Affine3A {
    Affine3A::from_rotation_translation(rotation, to_m - rotation * from_m)
}

/// The least rotation that turns one unit vector to another.
fn arc(from: Vec3, to: Vec3) -> Quat {
    let half = (from + to).normalize_or(from.any_orthonormal_vector());
    Quat::from_vec4(from.cross(half).extend(from.dot(half))).normalize()
}

/// The rotations that lay both bones of a limb along a direction.
fn to_t_pose(limb: &Limb, direction: Vec3) -> [Quat; 2] {
    let upper = arc(limb.direction(0), direction);
    [upper, arc(upper * limb.direction(1), direction) * upper]
}

/// Takes each node to character space, as the pose alone has it.
pub fn body(skinned: &Skinned, posed: Posed) -> Vec<Affine3A> {
    let rest = &skinned.rest;
    let mut motions = Motions::new(skinned);
    let trunk = match rest.animal_trunk_m() {
        Some(ends_m) => motions.on_four_legs(posed, ends_m),
        None => motions.on_two_legs(posed),
    };
    let hips = skinned.roles.node(Joint::Hips);
    if let Some(hips) = hips {
        motions.of_nodes[hips] = Some(trunk);
    }
    let mut nodes = rest.nodes.clone();
    motions.apply(hips.is_none().then_some(trunk), &mut nodes);
    nodes
}

/// Gives the arms the pose, from wherever their shoulders are.
pub fn arms(skinned: &Skinned, posed: Posed, nodes: &mut [Affine3A]) {
    let mut motions = Motions::new(skinned);
    for side in Side::BOTH {
        let upper = skinned.rest.arms[side as usize].map(|limb| limb.upper);
        if let Some(parent) = upper.and_then(|upper| skinned.model.nodes[upper].parent) {
            motions.arm(
                posed,
                side,
                nodes[parent] * skinned.rest.nodes[parent].inverse(),
            );
        }
    }
    motions.apply(None, nodes);
}

/// Turns a node and all that hangs on it about its joint, by a rotation in character space.
pub fn turn_subtree(skinned: &Skinned, node: usize, rotation: Quat, nodes: &mut [Affine3A]) {
    let motion = rotation_about(nodes[node].translation.into(), rotation);
    for moved in &mut nodes[subtree(&skinned.model.nodes, node)] {
        *moved = motion * *moved;
    }
}

/// Swings an animal's neck until its head is where the pose has it, since cameras and props go by
/// that. The head keeps its own turn, and a gait keeps its own bob.
pub fn neck(skinned: &Skinned, posed: Posed, nodes: &mut [Affine3A]) {
    let Skinned { roles, rest, .. } = skinned;
    let bones = roles.node(Joint::Neck).zip(roles.node(Joint::Head));
    let body = posed.figure.quadruped.as_ref().zip(rest.shoulders_m());
    let Some(((neck, head), (body, shoulders_m))) = bones.zip(body) else {
        return;
    };
    let head_motion = nodes[head] * rest.nodes[head].inverse();
    let head_m = head_motion.transform_point3(shoulders_m + body.head_offset_m);
    let from_neck =
        |point_m: Vec3| (point_m - Vec3::from(nodes[neck].translation)).normalize_or(Vec3::Z);
    let whole = arc(
        from_neck(head_m),
        from_neck(posed.pose.head.translation.into()),
    );
    let swing = whole.lerp(Quat::IDENTITY, posed.state.gait_share());
    turn_subtree(skinned, neck, swing, nodes);
    turn_subtree(skinned, head, swing.inverse(), nodes);
}

/// Turns the bones of the eyes and the jaw.
pub fn face(skinned: &Skinned, posed: Posed, nodes: &mut [Affine3A]) {
    let face = &posed.pose.face;
    let head = posed.pose.skeleton().rotation(Joint::Head);
    let look = Quat::IDENTITY.lerp(arc(head * Vec3::Z, face.gaze), EYE_SHARE);
    for eye in skinned.roles.eyes.into_iter().flatten() {
        turn_subtree(skinned, eye, look, nodes);
    }
    if let Some(jaw) = skinned.roles.jaw.filter(|_| !skinned.face.can_speak()) {
        let angle = ((face.mouth.above + face.mouth.below) * JAW_DEG).to_radians();
        turn_subtree(
            skinned,
            jaw,
            Quat::from_axis_angle(head * Vec3::X, angle),
            nodes,
        );
    }
}
