//! Stands a model in character space, in the pose that its file gives it.

use super::mesh::{bone_transforms, skinned_position};
use super::roles::Roles;
use super::tree::compose;
use crate::pose::{Joint, Side};
use crate::recognition::Refusal;
use crate::{animal, figure};
use glam::{Affine3A, Mat3, Vec3};
use reelwright_formats::model::rigged::RiggedModel;

/// A model with this share of its vertices on a skin is measured by those. The rest are props.
const MIN_SKINNED_SHARE: f32 = 0.4;
/// A body is on four legs if it leans forward by more than this slope, and its forelimbs end lower
/// than this share of the height of its shoulders.
const MIN_LEAN: f32 = 1.0;
const MAX_PAW_HEIGHT: f32 = 0.5;

/// A limb at rest.
#[derive(Clone, Copy)]
pub struct Limb {
    pub upper: usize,
    pub lower: usize,
    pub end: Option<usize>,
    pub joints_m: [Vec3; 3],
}

impl Limb {
    pub fn lengths_m(&self) -> [f32; 2] {
        [0, 1].map(|bone| self.joints_m[bone].distance(self.joints_m[bone + 1]))
    }

    pub fn direction(&self, bone: usize) -> Vec3 {
        (self.joints_m[bone + 1] - self.joints_m[bone]).normalize_or(Vec3::NEG_Y)
    }
}

pub struct Rest {
    pub character_from_model: Affine3A,
    /// Takes each node to character space.
    pub nodes: Vec<Affine3A>,
    /// Each vertex that counts as the body, with the node that moves it most.
    pub points_m: Vec<(usize, Vec3)>,
    pub height_m: f32,
    pub has_four_legs: bool,
    pub arms: [Option<Limb>; 2],
    pub legs: [Option<Limb>; 2],
}

impl Rest {
    pub fn new(model: &RiggedModel, roles: &Roles, height_m: Option<f32>) -> Result<Rest, Refusal> {
        let as_saved = Rest::placed(model, roles, Affine3A::IDENTITY);
        let turn = Affine3A::from_mat3(as_saved.facing(roles).transpose());
        let turned = Rest::placed(model, roles, turn);
        // Something that floats, such as a ghost, stands on the bones of its legs.
        let (shown_min, shown_max) = turned.bounds_m();
        let ankles = turned.legs.iter().flatten().map(|leg| leg.joints_m[2]);
        let head = roles.node(Joint::Head).map(|head| turned.origin_m(head));
        let (min, max) = bounds(ankles.chain(head).chain([shown_min, shown_max]));
        let own_height = max.y - min.y;
        if !(own_height > 0.0 && own_height.is_finite()) {
            return Err(Refusal::NoCharacter {
                reason: "nothing in the model shows".to_owned(),
                help: "export it with its meshes, and check `rig.hide`",
            });
        }
        let has_four_legs = turned.is_on_four_legs(min.y);
        let usual_height_m = match (&model.vrm, has_four_legs) {
            (Some(_), _) => own_height,
            (None, true) => animal::DEFAULT_HEIGHT_M,
            (None, false) => figure::DEFAULT_HEIGHT_M,
        };
        let hips = turned.hips_m().unwrap_or(min.midpoint(max));
        let shoulders = turned.shoulders_m().filter(|_| has_four_legs);
        let origin = hips.midpoint(shoulders.unwrap_or(hips)).with_y(min.y);
        let height_m = height_m.unwrap_or(usual_height_m);
        let scale = Affine3A::from_scale(Vec3::splat(height_m / own_height));
        let character_from_model = scale * Affine3A::from_translation(-origin) * turn;
        Ok(Rest {
            height_m,
            has_four_legs,
            ..Rest::placed(model, roles, character_from_model)
        })
    }

    fn placed(model: &RiggedModel, roles: &Roles, character_from_model: Affine3A) -> Rest {
        let local = |node: usize| model.nodes[node].parent_from_node;
        let nodes = compose(&model.nodes, character_from_model, local);
        let limb = |joints| limb(model, roles, &nodes, joints);
        Rest {
            character_from_model,
            points_m: body_points(model, &nodes),
            height_m: 0.0,
            has_four_legs: false,
            arms: Side::BOTH.map(Joint::of_arm).map(limb),
            legs: Side::BOTH.map(Joint::of_leg).map(limb),
            nodes,
        }
    }

    pub fn origin_m(&self, node: usize) -> Vec3 {
        self.nodes[node].translation.into()
    }

    /// The point between the hip joints.
    pub fn hips_m(&self) -> Option<Vec3> {
        between_roots(&self.legs)
    }

    pub fn shoulders_m(&self) -> Option<Vec3> {
        between_roots(&self.arms)
    }

    /// The hips and the shoulders, if it stands on four legs.
    pub fn animal_trunk_m(&self) -> Option<[Vec3; 2]> {
        Some([self.hips_m()?, self.shoulders_m()?]).filter(|_| self.has_four_legs)
    }

    pub fn bounds_m(&self) -> (Vec3, Vec3) {
        bounds(self.points_m.iter().map(|(_, point_m)| *point_m))
    }

    /// The model's own left, up and forward, each along the nearest axis.
    fn facing(&self, roles: &Roles) -> Mat3 {
        let across =
            |[left, right]: [Option<Limb>; 2]| Some(left?.joints_m[0] - right?.joints_m[0]);
        let eyes = roles.eyes[0].zip(roles.eyes[1]);
        let across_eyes = eyes.map(|(left, right)| self.origin_m(left) - self.origin_m(right));
        let left = across(self.legs).or(across(self.arms)).or(across_eyes);
        let left = left.unwrap_or(Vec3::X);
        let left = match left.x.abs() >= left.z.abs() {
            true => Vec3::X * left.x.signum(),
            false => Vec3::Z * left.z.signum(),
        };
        Mat3::from_cols(left, Vec3::Y, left.cross(Vec3::Y))
    }

    fn is_on_four_legs(&self, floor_y: f32) -> bool {
        let Some((hips, shoulders)) = self.hips_m().zip(self.shoulders_m()) else {
            return false;
        };
        let trunk = shoulders - hips;
        let is_low =
            |arm: &Limb| arm.joints_m[2].y - floor_y < MAX_PAW_HEIGHT * (shoulders.y - floor_y);
        trunk.z > MIN_LEAN * trunk.y.abs() && self.arms.iter().flatten().all(is_low)
    }
}

pub fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    let nothing = (Vec3::INFINITY, Vec3::NEG_INFINITY);
    points.fold(nothing, |(min, max), point| {
        (min.min(point), max.max(point))
    })
}

fn between_roots(limbs: &[Option<Limb>; 2]) -> Option<Vec3> {
    Some(limbs[0]?.joints_m[0].midpoint(limbs[1]?.joints_m[0]))
}

fn limb(
    model: &RiggedModel,
    roles: &Roles,
    nodes: &[Affine3A],
    joints: [Joint; 3],
) -> Option<Limb> {
    let [upper, lower, end] = joints.map(|joint| roles.node(joint));
    let [upper, lower] = [upper?, lower?];
    let origin = |node: usize| Vec3::from(nodes[node].translation);
    let is_bone_of_lower =
        |node: &usize| model.nodes[*node].parent == Some(lower) && origin(*node) != origin(lower);
    let children = Vec::from_iter((0..nodes.len()).filter(is_bone_of_lower).map(origin));
    let end_m = match (end, children.len()) {
        (Some(end), _) => origin(end),
        (None, 0) => 2.0 * origin(lower) - origin(upper),
        (None, count) => children.iter().sum::<Vec3>() / count as f32,
    };
    let limb = Limb {
        upper,
        lower,
        end,
        joints_m: [origin(upper), origin(lower), end_m],
    };
    limb.lengths_m().iter().all(|it| *it > 0.0).then_some(limb)
}

fn body_points(model: &RiggedModel, nodes: &[Affine3A]) -> Vec<(usize, Vec3)> {
    let bones = bone_transforms(model, nodes);
    let main_bone = |vertex| &model.bones[super::mesh::main_bone(vertex)];
    let skinned_count = model
        .vertices
        .iter()
        .filter(|it| main_bone(it).is_skinned)
        .count();
    let is_all_body = (skinned_count as f32) < MIN_SKINNED_SHARE * model.vertices.len() as f32;
    let body = model
        .vertices
        .iter()
        .filter(|it| is_all_body || main_bone(it).is_skinned);
    body.map(|it| (main_bone(it).node, skinned_position(it, &bones)))
        .collect()
}
