//! Binds a figure that is built from its rig to the joints of its skeleton.

use super::meshes::piece_meshes;
use super::skin::{Bone, BoneMesh, Skin, SkinMesh, Weights, corners};
use crate::design::part::Part;
use crate::figure::Figure;
use crate::pose::{Joint, Pose, Side};
use crate::posed::Posed;
use crate::state::ActorState;
use glam::{Affine3A, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Mesh, MeshBuilder};
use reelwright_style::Look;
use reelwright_util::math::{ramp, smoothstep};

/// How far each side of an elbow, a knee or an ankle the bend is spread, in girths.
const BEND_GIRTHS: f32 = 0.09;
/// A skirt follows the thighs by this share, from this far under the hips, in legs.
const SKIRT_FOLLOWS: f32 = 0.85;
const SKIRT_DEPTH: f32 = 0.3;
/// A face and a hand take a new shape only in steps of these sizes, so that few shapes are stored.
const GAZE_STEP: f32 = 0.2;
const BLINK_STEP: f32 = 0.5;
const JAW_STEP: f32 = 0.04;
const CURL_STEP: f32 = 0.2;
const SPREAD_STEP_DEG: f32 = 6.0;
const THUMB_STEP: f32 = 0.2;

fn joints() -> impl Iterator<Item = Joint> {
    Joint::ALL.into_iter().filter(|joint| joint.turns())
}

fn bone_of(joint: Joint) -> usize {
    joints().position(|own| own == joint).unwrap_or_default()
}

fn character_from_joint(pose: &Pose, joint: Joint) -> Affine3A {
    let skeleton = pose.skeleton();
    let rotation = skeleton.rotation(joint).normalize();
    Affine3A::from_rotation_translation(rotation, skeleton.position_m(joint))
}

pub fn bones(pose: &Pose) -> Vec<Affine3A> {
    joints()
        .map(|joint| character_from_joint(pose, joint))
        .collect()
}

/// The joint that carries a part whose shape changes.
fn carrier_of(part: Part) -> Option<Joint> {
    match part {
        Part::Face | Part::FacialHair | Part::Brows => Some(Joint::Head),
        Part::Hand(side) => Some(Joint::Hand(side)),
        _ => None,
    }
}

pub fn skin(figure: &Figure, look: &Look) -> Skin {
    let state = &ActorState::at_rest();
    let pose = &Pose::solve(figure, state);
    let posed = Posed {
        figure,
        state,
        pose,
    };
    let mut mesh = MeshBuilder::default();
    let mut weights = Vec::new();
    for piece in piece_meshes(posed, look, |part| carrier_of(part).is_none()) {
        for own in [&piece.surface, &piece.marks] {
            copy_faces(own, Affine3A::IDENTITY, |_| true, &mut mesh);
            weights.extend(corners(own).map(|it| weights_at(posed, piece.part, it.position_m)));
        }
    }
    let bone = |joint: Joint| Bone {
        name: joint.role(),
        parent: joint.parent().map(bone_of),
        character_from_bone_at_rest: character_from_joint(pose, joint),
    };
    Skin {
        bones: joints().map(bone).collect(),
        meshes: vec![SkinMesh {
            mesh: mesh.build().into(),
            weights,
            color: None,
            texture: None,
            emissive: 0.0,
        }],
    }
}

fn weights_at(posed: Posed, part: Part, point_m: Vec3) -> Weights {
    let Posed { figure, pose, .. } = posed;
    let across_joint = |before: Joint, joint: Joint, onward: Vec3| {
        let past_m = (point_m - pose.joint_m(joint)).dot(onward.normalize_or_zero());
        let spread_m = BEND_GIRTHS * figure.girth_m;
        let share = smoothstep(-spread_m, spread_m, past_m);
        vec![(before, 1.0 - share), (joint, share)]
    };
    let in_limb = |[upper, lower, end]: [Joint; 3]| {
        across_joint(upper, lower, pose.joint_m(end) - pose.joint_m(upper))
    };
    let shares = match part {
        Part::UpperArm(side) | Part::Forearm(side) => in_limb(Joint::of_arm(side)),
        Part::Thigh(side) | Part::Knee(side) | Part::Shin(side) => in_limb(Joint::of_leg(side)),
        Part::Foot(side) => {
            let over_m = point_m.y - pose.joint_m(Joint::Foot(side)).y;
            let share = smoothstep(0.0, BEND_GIRTHS * figure.girth_m, over_m);
            vec![
                (Joint::LowerLeg(side), share),
                (Joint::Foot(side), 1.0 - share),
            ]
        }
        Part::Garment => vec![(Joint::Chest, 1.0)],
        Part::Trunk | Part::Pelvis | Part::Lining => on_trunk(posed, point_m),
        _ => vec![(Joint::Head, 1.0)],
    };
    Weights::new(
        shares
            .into_iter()
            .map(|(joint, share)| (bone_of(joint), share)),
    )
}

/// Each joint of the spine takes over from the one below, about its own height.
fn on_trunk(Posed { figure, pose, .. }: Posed, point_m: Vec3) -> Vec<(Joint, f32)> {
    let height_m = |joint| pose.joint_m(joint).y;
    let [hips_m, spine_m, chest_m, neck_m, head_m] = [
        Joint::Hips,
        Joint::Spine,
        Joint::Chest,
        Joint::Neck,
        Joint::Head,
    ]
    .map(height_m);
    let above = |from_m: f32, to_m: f32| smoothstep(from_m, to_m, point_m.y);
    let spine = above(hips_m, spine_m.midpoint(chest_m));
    let chest = above(spine_m, chest_m.midpoint(neck_m));
    let neck = above(neck_m, head_m.max(neck_m + f32::EPSILON));
    let legs = SKIRT_FOLLOWS * (1.0 - above(hips_m - SKIRT_DEPTH * figure.leg_m, hips_m));
    let left = ramp(
        -figure.hip_out_m,
        figure.hip_out_m,
        point_m.x - pose.hips_m().x,
    );
    vec![
        (Joint::UpperLeg(Side::Left), legs * left),
        (Joint::UpperLeg(Side::Right), legs * (1.0 - left)),
        (Joint::Hips, 1.0 - legs - spine),
        (Joint::Spine, spine - chest),
        (Joint::Chest, chest - neck),
        (Joint::Neck, neck),
    ]
}

/// The face and the hands of a pose, built on a body at rest so that equal ones are equal meshes.
pub fn bone_meshes(posed: Posed, look: &Look) -> Vec<BoneMesh> {
    let pose = &at_rest_but_for_face_and_fingers(posed);
    let nose_y_m = pose
        .head
        .transform_point3(Vec3::Y * posed.figure.skull.nose_line)
        .y;
    let is_over_nose = |corners: &[Vertex]| corners[0].position_m.y > nose_y_m;
    let mut meshes = Vec::new();
    for piece in piece_meshes(Posed { pose, ..posed }, look, |it| carrier_of(it).is_some()) {
        let joint = carrier_of(piece.part).unwrap_or(Joint::Head);
        let joint_from_character = character_from_joint(pose, joint).inverse();
        let mut add = |name: String, from: &[&Mesh], is_kept: &dyn Fn(&[Vertex]) -> bool| {
            let mut mesh = MeshBuilder::default();
            for from in from {
                copy_faces(from, joint_from_character, is_kept, &mut mesh);
            }
            meshes.push(BoneMesh {
                bone: bone_of(joint),
                name,
                mesh: mesh.build(),
            });
        };
        if piece.part == Part::Face {
            add(piece.part.label(), &[&piece.surface], &|_| true);
            add("Eyes".to_owned(), &[&piece.marks], &is_over_nose);
            add("Mouth".to_owned(), &[&piece.marks], &|it| !is_over_nose(it));
        } else {
            add(piece.part.label(), &[&piece.surface, &piece.marks], &|_| {
                true
            });
        }
    }
    meshes
}

fn at_rest_but_for_face_and_fingers(Posed { figure, pose, .. }: Posed) -> Pose {
    let mut rest = Pose::solve(figure, &ActorState::at_rest());
    let stepped = |value: f32, step: f32| (value / step).round() * step;
    let all_stepped = |values: Vec3, step: f32| (values / step).round() * step;
    let gaze = pose
        .head
        .inverse()
        .transform_vector3(pose.face.gaze)
        .normalize_or(Vec3::Z);
    rest.face = pose.face.clone();
    rest.face.gaze = rest
        .head
        .transform_vector3(all_stepped(gaze, GAZE_STEP))
        .normalize_or(Vec3::Z);
    rest.face.blink = stepped(pose.face.blink, BLINK_STEP);
    rest.face.mouth.jaw = stepped(pose.face.mouth.jaw, JAW_STEP);
    for (arm, posed_arm) in rest.arms.iter_mut().zip(&pose.arms) {
        let fingers = posed_arm.fingers;
        arm.fingers.curl = all_stepped(fingers.curl, CURL_STEP);
        arm.fingers.spread_deg = stepped(fingers.spread_deg, SPREAD_STEP_DEG);
        arm.fingers.thumb = fingers.thumb.map(|it| all_stepped(it, THUMB_STEP));
    }
    rest
}

/// `transform` is rigid.
fn copy_faces(
    from: &Mesh,
    transform: Affine3A,
    is_kept: impl Fn(&[Vertex]) -> bool,
    to: &mut MeshBuilder,
) {
    for face in from
        .faces()
        .iter()
        .filter(|face| is_kept(from.corners(face)))
    {
        let moved = from.corners(face).iter().map(|corner| Vertex {
            position_m: transform.transform_point3(corner.position_m),
            normal: transform.transform_vector3(corner.normal),
            ..*corner
        });
        to.face(moved, transform.transform_vector3(face.normal), face.smooth);
    }
}
