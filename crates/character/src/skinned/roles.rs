//! Finds which node of a model is which bone: by its VRM role, or by its name and its place.

use super::mesh::main_bone;
use super::tree::{ancestry, common_ancestor, subtree};
use crate::names::{Name, side_word};
use crate::pose::{Joint, Side};
use crate::recognition::Refusal;
use reelwright_formats::model::rigged::{Node, RiggedModel};
use reelwright_spec::doc::RigChoice;
use std::ops::Range;

/// The names of a limb's three bones, and one that any of them may have, with a number.
struct LimbNames {
    bones: [&'static [&'static str]; 3],
    any: &'static [&'static str],
}

const ARM: LimbNames = LimbNames {
    bones: [
        &[
            "upperarm",
            "armupper",
            "uparm",
            "frontupperleg",
            "frontthigh",
            "upperfrontleg",
        ],
        &[
            "lowerarm",
            "forearm",
            "armlower",
            "elbow",
            "frontlowerleg",
            "frontshin",
        ],
        &["wrist", "hand", "frontfoot", "frontpaw"],
    ],
    any: &["arm", "frontleg", "foreleg"],
};
const LEG: LimbNames = LimbNames {
    bones: [
        &[
            "upperleg",
            "legupper",
            "upleg",
            "thigh",
            "backupperleg",
            "upperbackleg",
        ],
        &[
            "lowerleg",
            "leglower",
            "calf",
            "shin",
            "knee",
            "backlowerleg",
        ],
        &["foot", "ankle", "backfoot", "backpaw"],
    ],
    any: &["leg", "backleg", "hindleg"],
};
/// The fingers, from beside the thumb, with the channel of the rig's hand that curls each.
const FINGERS: [(&str, usize); 5] = [
    ("index", 0),
    ("middle", 1),
    ("ring", 2),
    ("little", 2),
    ("pinky", 2),
];

const RIGIFY_SPINE_BONES: usize = 7;
const RIGIFY_NECK_BONES: usize = 3;

const LOOKED_FOR: &str = "the model has no VRM humanoid, and no pair of arms or legs with bones \
    named as by Mixamo (LeftUpLeg), Rigify (thigh.L), Unreal (thigh_l) or VRoid (J_Bip_L_UpperLeg)";
const HELP: &str = "say which bone is which in `rig.bones`, or give its animations in `rig.clips`; \
                    a model that does not act can be a `mesh.gltf` element of a set";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    Body(Joint),
    Eye(Side),
    Jaw,
}

impl Role {
    fn all() -> impl Iterator<Item = Role> {
        let body = Joint::ALL.into_iter().filter(|joint| joint.turns());
        body.map(Role::Body)
            .chain(Side::BOTH.map(Role::Eye))
            .chain([Role::Jaw])
    }

    /// Its name in VRM and in `bones`.
    fn key(self) -> String {
        match self {
            Role::Body(joint) => joint.role(),
            Role::Eye(side) => format!("{}Eye", side_word(side)),
            Role::Jaw => "jaw".to_owned(),
        }
    }
}

#[derive(Clone, Copy)]
pub struct FingerBone {
    pub node: usize,
    pub side: Side,
    pub curl_channel: usize,
}

#[derive(Default)]
pub struct Roles {
    /// In the order of [`Joint::ALL`].
    pub body: [Option<usize>; Joint::ALL.len()],
    pub eyes: [Option<usize>; 2],
    pub jaw: Option<usize>,
    /// Parents come first.
    pub fingers: Vec<FingerBone>,
}

impl Roles {
    pub fn find(model: &RiggedModel, choice: &RigChoice) -> Result<Roles, Refusal> {
        let nodes = &model.nodes[..];
        let mut roles = Roles::default();
        if let Some(vrm) = &model.vrm {
            for role in Role::all() {
                *roles.slot(role) = vrm.bones.get(role.key().as_str()).copied();
            }
        }
        let keys = Vec::from_iter(Role::all().map(Role::key));
        for (key, name) in &choice.bones {
            let unknown =
                |noun, name, known: Vec<&str>| Refusal::unknown(["bones", key], noun, name, known);
            let role = Role::all().find(|role| role.key() == *key);
            let role = role
                .ok_or_else(|| unknown("role", key, keys.iter().map(String::as_str).collect()))?;
            let named = (0..nodes.len()).filter(|node| nodes[*node].name == *name);
            let node = named.min_by_key(|node| !nodes[*node].is_joint);
            let names = || nodes.iter().map(|node| node.name.as_str()).collect();
            *roles.slot(role) = Some(node.ok_or_else(|| unknown("bone", name, names()))?);
        }
        let finder = Finder {
            nodes,
            names: nodes.iter().map(|node| Name::new(&node.name)).collect(),
            moves_something: moves_something(model),
        };
        roles.find_by_names(&finder);
        roles.find_trunk(nodes);
        let has_pair = |joints: fn(Side) -> [Joint; 3]| {
            Side::BOTH
                .iter()
                .all(|side| roles.node(joints(*side)[0]).is_some())
        };
        if !has_pair(Joint::of_arm) && !has_pair(Joint::of_leg) && choice.clips.is_empty() {
            let reason = LOOKED_FOR.to_owned();
            return Err(Refusal::NoCharacter { reason, help: HELP });
        }
        Ok(roles)
    }

    pub fn node(&self, joint: Joint) -> Option<usize> {
        self.body[joint.index()]
    }

    fn slot(&mut self, role: Role) -> &mut Option<usize> {
        match role {
            Role::Body(joint) => &mut self.body[joint.index()],
            Role::Eye(side) => &mut self.eyes[side as usize],
            Role::Jaw => &mut self.jaw,
        }
    }

    fn fill(&mut self, role: Role, found: Option<usize>) -> Option<usize> {
        let slot = self.slot(role);
        *slot = slot.or(found);
        *slot
    }

    fn find_by_names(&mut self, finder: &Finder) {
        let all = 0..finder.nodes.len();
        for side in Side::BOTH {
            self.find_limb(finder, side, &ARM, Joint::of_arm(side));
            self.find_limb(finder, side, &LEG, Joint::of_leg(side));
        }
        let necks = Roles::necks(finder);
        let last_neck = necks.last().copied().filter(|_| necks.len() > 1);
        let named = finder.first(all.clone(), None, &["head"]);
        let moving = named.filter(|head| finder.moves_something[*head]);
        let head = self.fill(Role::Body(Joint::Head), moving.or(last_neck).or(named));
        let holds_head = |neck: &usize| head.is_some_and(|it| finder.below(*neck).contains(&it));
        self.fill(Role::Body(Joint::Neck), necks.into_iter().find(holds_head));
        let in_head = head.map_or(0..0, |head| finder.below(head));
        self.fill(
            Role::Jaw,
            finder.first(in_head.clone(), None, &["jaw", "lowerjaw", "jawroot"]),
        );
        for side in Side::BOTH {
            self.fill(
                Role::Eye(side),
                finder.first(in_head.clone(), Some(side), &["eye"]),
            );
            let forearm = self.node(Joint::LowerArm(side));
            for node in forearm.map_or(0..0, |forearm| finder.below(forearm)) {
                let stem = &finder.names[node].stem;
                let finger = FINGERS.iter().find(|(word, _)| stem.contains(word));
                let is_palm = stem.contains("metacarpal") || stem.contains("palm");
                if let Some((_, curl_channel)) = finger.copied().filter(|_| !is_palm) {
                    self.fingers.push(FingerBone {
                        node,
                        side,
                        curl_channel,
                    });
                }
            }
        }
    }

    /// Rigify has no neck or head by name. They are the last three bones of its spine.
    fn necks(finder: &Finder) -> Vec<usize> {
        let moving = |stem| {
            let named = Vec::from_iter(finder.all(0..finder.nodes.len(), None, &[stem]));
            Vec::from_iter(
                named
                    .into_iter()
                    .filter(|node| finder.moves_something[*node]),
            )
        };
        let necks = moving("neck");
        let spine = moving("spine");
        match necks.is_empty() && spine.len() >= RIGIFY_SPINE_BONES {
            true => spine[spine.len() - RIGIFY_NECK_BONES..].to_vec(),
            false => necks,
        }
    }

    fn find_limb(&mut self, finder: &Finder, side: Side, names: &LimbNames, joints: [Joint; 3]) {
        let all = 0..finder.nodes.len();
        let mut within = all.clone();
        for (index, joint) in joints.into_iter().enumerate() {
            let first =
                |range: &Range<usize>, stems| finder.first(range.clone(), Some(side), stems);
            let found = first(&within, names.bones[index]).or_else(|| first(&within, names.any));
            // A foot that was animated by inverse kinematics may hang from the root.
            let is_loose_foot =
                |node: &usize| joint == Joint::Foot(side) && !finder.nodes[*node].has_mesh;
            let found = found.or_else(|| first(&all, names.bones[index]).filter(is_loose_foot));
            let Some(node) = self.fill(Role::Body(joint), found) else {
                return;
            };
            within = finder.below(node);
        }
    }

    /// Names of the spine vary most, so it is found from what hangs on it.
    fn find_trunk(&mut self, nodes: &[Node]) {
        let found =
            |joints: &[Joint]| Vec::from_iter(joints.iter().filter_map(|it| self.node(*it)));
        let arms = found(&Side::BOTH.map(Joint::UpperArm));
        let legs = found(&Side::BOTH.map(Joint::UpperLeg));
        let all = [arms.clone(), legs, found(&[Joint::Head])].concat();
        let hips = common_ancestor(nodes, &all).filter(|hips| !all.contains(hips));
        let Some(hips) = self.fill(Role::Body(Joint::Hips), hips) else {
            return;
        };
        let is_over_hips = |node: &usize| *node != hips && subtree(nodes, hips).contains(node);
        let chest = common_ancestor(nodes, &arms).filter(|it| arms.len() > 1 && is_over_hips(it));
        if let Some(chest) = self.fill(Role::Body(Joint::Chest), chest) {
            let between = Vec::from_iter(ancestry(nodes, chest).skip(1).take_while(is_over_hips));
            self.fill(
                Role::Body(Joint::Spine),
                between.get(between.len() / 2).copied(),
            );
        }
    }
}

fn moves_something(model: &RiggedModel) -> Vec<bool> {
    let mut moves = vec![false; model.nodes.len()];
    for vertex in &model.vertices {
        moves[model.bones[main_bone(vertex)].node] = true;
    }
    for (index, node) in model.nodes.iter().enumerate().rev() {
        if let Some(parent) = node.parent {
            moves[parent] |= moves[index];
        }
    }
    moves
}

struct Finder<'a> {
    nodes: &'a [Node],
    names: Vec<Name>,
    /// For each node, whether any vertex moves with it. None does with an animator's controls.
    moves_something: Vec<bool>,
}

impl Finder<'_> {
    fn below(&self, node: usize) -> Range<usize> {
        node + 1..self.nodes[node].end
    }

    fn all(
        &self,
        range: Range<usize>,
        side: Option<Side>,
        stems: &[&str],
    ) -> impl Iterator<Item = usize> {
        range.filter(move |node| self.names[*node].side == side && self.names[*node].is_any(stems))
    }

    /// A mesh often has the name of the bone that it hangs on, so joints come before it.
    fn first(&self, range: Range<usize>, side: Option<Side>, stems: &[&str]) -> Option<usize> {
        let rank = |node: &usize| {
            (
                !self.nodes[*node].is_joint,
                !self.moves_something[*node],
                self.nodes[*node].has_mesh,
            )
        };
        self.all(range, side, stems).min_by_key(rank)
    }
}
