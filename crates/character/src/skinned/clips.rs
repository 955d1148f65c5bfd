//! Plays a model's own animations in place of the rig's gaits, postures and gestures.

use super::Skinned;
use super::rest::Rest;
use super::retarget;
use super::roles::Roles;
use super::tree::{Local, compose, locals, subtree};
use crate::pose::Joint;
use crate::posed::Posed;
use crate::recognition::Refusal;
use crate::state::GAITS;
use glam::{Affine3A, Quat, Vec3};
use reelwright_formats::model::rigged::{Clip, Property, RiggedModel};
use reelwright_spec::doc::{Gait, Posture, RigChoice};
use reelwright_util::math::smoothstep;

const GAIT_KEYS: [(&str, Gait); 4] = [
    ("walk", Gait::Walk),
    ("run", Gait::Run),
    ("sneak", Gait::Sneak),
    ("trot", Gait::Trot),
];
const POSTURE_KEYS: [(&str, Posture); 5] = [
    ("stand", Posture::Stand),
    ("sit", Posture::Sit),
    ("crouch", Posture::Crouch),
    ("lean", Posture::Lean),
    ("lie", Posture::Lie),
];
/// The number of times in a cycle at which a gait's feet are measured.
const STRIDE_SAMPLES: usize = 48;
/// A foot is on the ground while it is within this share of its rise from its lowest.
const PLANTED_RISE: f32 = 0.25;
/// The stride of a gait whose feet tell nothing, and the least that is believed, in heights.
const USUAL_STRIDE: f32 = 0.9;
const MIN_STRIDE: f32 = 0.1;
/// A clip loops if no bone ends further than this from where it began, in heights.
const MAX_LOOP_GAP: f32 = 0.02;
/// How long a gesture's clip takes to blend in and out.
const GESTURE_BLEND_SEC: f32 = 0.25;

#[derive(Clone, PartialEq)]
enum Action {
    Gait(Gait),
    Posture(Posture),
    Gesture(String),
}

pub struct Played {
    pub key: String,
    action: Action,
    pub clip: usize,
    loops: bool,
    /// How far it carries the hips over the floor from start to end. The actor's path does that.
    drift_m: Vec3,
    /// How far the body goes in one cycle, if it is a gait.
    pub stride_m: Option<f32>,
}

pub struct Clips {
    pub played: Vec<Played>,
    rest: Vec<Local>,
}

impl Clips {
    pub fn new(
        model: &RiggedModel,
        roles: &Roles,
        rest: &Rest,
        choice: &RigChoice,
        gestures: &[&str],
    ) -> Result<Clips, Refusal> {
        let at_rest = model
            .nodes
            .iter()
            .map(|node| Local::new(node.parent_from_node));
        let mut clips = Clips {
            played: Vec::new(),
            rest: at_rest.collect(),
        };
        for (key, name) in &choice.clips {
            let action = action_of(key, gestures)?;
            let names = model.clips.iter().map(|clip| clip.name.as_str());
            let index = names.clone().position(|own| own == name);
            let index =
                index.ok_or_else(|| Refusal::unknown(["clips", key], "animation", name, names))?;
            let clip = &model.clips[index];
            let samples = Vec::from_iter((0..=STRIDE_SAMPLES).map(|step| {
                let posed = clips.sample(clip, step as f32 / STRIDE_SAMPLES as f32);
                compose(&model.nodes, rest.character_from_model, |it| {
                    posed[it].affine()
                })
            }));
            let moved_m = |node: usize| {
                Vec3::from(samples[STRIDE_SAMPLES][node].translation - samples[0][node].translation)
            };
            let is_gait = matches!(action, Action::Gait(_));
            let hips = roles.node(Joint::Hips).filter(|_| is_gait);
            let drift_m = hips.map_or(Vec3::ZERO, |hips| moved_m(hips).with_y(0.0));
            let is_back = |node| moved_m(node).length() < MAX_LOOP_GAP * rest.height_m;
            clips.played.push(Played {
                key: key.clone(),
                action,
                clip: index,
                loops: (0..model.nodes.len()).all(is_back),
                drift_m,
                stride_m: is_gait.then(|| stride_m(rest, &samples, drift_m.z)),
            });
        }
        Ok(clips)
    }

    /// Each node's place in its parent, at a share of a clip's length.
    fn sample(&self, clip: &Clip, phase: f32) -> Vec<Local> {
        let mut posed = self.rest.clone();
        for channel in &clip.channels {
            let value = channel.at(phase * clip.duration_sec);
            match channel.property {
                Property::Translation(node) => posed[node].translation = value.truncate(),
                Property::Scale(node) => posed[node].scale = value.truncate(),
                Property::Rotation(node) => {
                    let unit = value.try_normalize().map(Quat::from_vec4);
                    posed[node].rotation = unit.unwrap_or(posed[node].rotation);
                }
                Property::MorphWeight(_) => {}
            }
        }
        posed
    }

    fn of(&self, action: &Action) -> Option<&Played> {
        self.played.iter().find(|played| played.action == *action)
    }
}

fn action_of(key: &str, gestures: &[&str]) -> Result<Action, Refusal> {
    let gaits = GAIT_KEYS.map(|(key, gait)| (key, Action::Gait(gait)));
    let postures = POSTURE_KEYS.map(|(key, posture)| (key, Action::Posture(posture)));
    let gestures = gestures
        .iter()
        .map(|id| (*id, Action::Gesture((*id).to_owned())));
    let mut all = gaits.into_iter().chain(postures).chain(gestures);
    let keys = all.clone().map(|(key, _)| key);
    let found = all.find(|(own, _)| *own == key).map(|(_, action)| action);
    found.ok_or_else(|| Refusal::unknown(["clips", key], "gait, posture or gesture", key, keys))
}

/// How far the ground passes under the planted feet in one cycle.
fn stride_m(rest: &Rest, samples: &[Vec<Affine3A>], drift_m: f32) -> f32 {
    let forelegs = rest.arms.iter().filter(|_| rest.has_four_legs);
    let mut steps_m = Vec::new();
    for limb in rest.legs.iter().chain(forelegs).flatten() {
        let node = limb.end.unwrap_or(limb.lower);
        let in_node = rest.nodes[node]
            .inverse()
            .transform_point3(limb.joints_m[2].with_y(0.0));
        let path_m = Vec::from_iter(samples.iter().map(|it| it[node].transform_point3(in_node)));
        let (min_m, max_m) = super::rest::bounds(path_m.iter().copied());
        let max_y_m = min_m.y + PLANTED_RISE * (max_m.y - min_m.y);
        let planted = path_m
            .windows(2)
            .filter(|it| it[0].y.max(it[1].y) <= max_y_m);
        let backward_m = planted.map(|it| it[0].z - it[1].z + drift_m / STRIDE_SAMPLES as f32);
        steps_m.extend(backward_m.filter(|step_m| *step_m > 0.0));
    }
    steps_m.sort_by(f32::total_cmp);
    let median_m = steps_m
        .get(steps_m.len() / 2)
        .map(|it| it * STRIDE_SAMPLES as f32);
    let mut measured = [Some(drift_m), median_m].into_iter().flatten();
    let believed_m = measured.find(|it| *it > MIN_STRIDE * rest.height_m);
    believed_m.unwrap_or(USUAL_STRIDE * rest.height_m)
}

/// A clip as it plays in one frame.
#[derive(Clone, Copy)]
pub struct Playing<'a> {
    pub played: &'a Played,
    pub phase: f32,
    pub weight: f32,
}

/// The gait's or the posture's clips. Their weights and the rig's own add up to 1.
fn body_clips<'a>(skinned: &'a Skinned, posed: Posed) -> Vec<Playing<'a>> {
    let Skinned {
        clips, model, rest, ..
    } = skinned;
    let state = posed.state;
    let mut playing = Vec::new();
    // The rig's own gaits suit a body on two legs better than the clip of another gait does.
    let borrows = rest.has_four_legs || rest.hips_m().is_none();
    for (gait, weight) in GAITS.into_iter().zip(state.gait_weights) {
        let others = [Gait::Walk, Gait::Run].into_iter().filter(|_| borrows);
        let found = [gait]
            .into_iter()
            .chain(others)
            .find_map(|it| clips.of(&Action::Gait(it)));
        playing.extend(found.map(|played| {
            let cycles = f64::from(state.travelled_m) / f64::from(played.stride_m.unwrap_or(1.0));
            Playing {
                played,
                phase: cycles.rem_euclid(1.0) as f32,
                weight,
            }
        }));
    }
    for (_, posture) in POSTURE_KEYS {
        playing.extend(clips.of(&Action::Posture(posture)).map(|played| {
            let duration_sec = model.clips[played.clip].duration_sec.max(f32::EPSILON);
            let cycles = state.time_sec / f64::from(duration_sec);
            Playing {
                played,
                phase: if played.loops {
                    cycles.rem_euclid(1.0) as f32
                } else {
                    1.0
                },
                weight: state.share_of(posture) * (1.0 - state.gait_share()),
            }
        }));
    }
    playing.retain(|playing| playing.weight > 0.0);
    playing
}

fn gesture_clips<'a>(skinned: &'a Skinned, posed: Posed) -> Vec<Playing<'a>> {
    let each = posed.state.gestures.iter().filter_map(|gesture| {
        let played = skinned
            .clips
            .of(&Action::Gesture(gesture.gesture.id.to_string()))?;
        let clip_sec = skinned.model.clips[played.clip]
            .duration_sec
            .max(f32::EPSILON);
        let fitting = (gesture.duration_sec / clip_sec).round().max(1.0);
        let repeats = if played.loops { fitting } else { 1.0 };
        let from_end_sec = gesture.phase.min(1.0 - gesture.phase) * gesture.duration_sec;
        let blend_sec = GESTURE_BLEND_SEC.min(gesture.duration_sec / 2.0);
        Some(Playing {
            played,
            phase: (gesture.phase * repeats).fract(),
            weight: smoothstep(0.0, blend_sec, from_end_sec),
        })
    });
    each.collect()
}

/// Every clip that plays, with the weight by which it is mixed over those before it.
pub fn playing<'a>(skinned: &'a Skinned, posed: Posed) -> [Vec<Playing<'a>>; 2] {
    let mut body = body_clips(skinned, posed);
    let mut mixed = (1.0 - body.iter().map(|it| it.weight).sum::<f32>()).max(0.0);
    for playing in &mut body {
        mixed += playing.weight;
        playing.weight /= mixed;
    }
    [body, gesture_clips(skinned, posed)]
}

/// Mixes the clips that play into `nodes`, which the pose has placed.
pub fn play(skinned: &Skinned, posed: Posed, nodes: &mut Vec<Affine3A>) {
    let [body, gestures] = playing(skinned, posed);
    let Posed { state, pose, .. } = posed;
    let tree = &skinned.model.nodes[..];
    for playing in &body {
        mix(skinned, nodes, &placed(skinned, posed, playing), |_| {
            playing.weight
        });
    }
    let clip_share = 1.0 - body.iter().map(|it| 1.0 - it.weight).product::<f32>();
    if clip_share > 0.0 {
        add_look(skinned, posed, clip_share, nodes);
    }
    if clip_share > 0.0 && pose.busy_hands != [0.0; 2] {
        let mut reaching = nodes.clone();
        let mut free_share = 1.0;
        if skinned.rest.has_four_legs {
            reaching = retarget::body(skinned, posed);
            free_share -= state.gait_share();
        } else {
            retarget::arms(skinned, posed, &mut reaching);
        }
        let arms = skinned
            .rest
            .arms
            .map(|arm| arm.map_or(0..0, |it| subtree(tree, it.upper)));
        let side_of = |node| arms.iter().position(|arm| arm.contains(&node));
        mix(skinned, nodes, &reaching, |it| {
            side_of(it).map_or(0.0, |side| pose.busy_hands[side] * free_share)
        });
    }
    // Someone who sits or walks makes a gesture with the upper body alone.
    let standing = state.share_of(Posture::Stand) * (1.0 - state.gait_share());
    let roots = [Joint::Spine, Joint::Chest, Joint::Head].map(|it| skinned.roles.node(it));
    let upper = roots
        .into_iter()
        .flatten()
        .next()
        .map_or(0..0, |it| subtree(tree, it));
    for playing in &gestures {
        let share_of = |node| if upper.contains(&node) { 1.0 } else { standing };
        mix(skinned, nodes, &placed(skinned, posed, playing), |it| {
            playing.weight * share_of(it)
        });
    }
}

/// Takes each node to character space, as one clip has it.
fn placed(skinned: &Skinned, posed: Posed, playing: &Playing) -> Vec<Affine3A> {
    let Skinned {
        model, rest, clips, ..
    } = skinned;
    let Playing { played, phase, .. } = playing;
    let sampled = clips.sample(&model.clips[played.clip], *phase);
    let mut nodes = compose(&model.nodes, rest.character_from_model, |it| {
        sampled[it].affine()
    });
    let hips = rest.legs[0].zip(rest.legs[1]);
    let hips_m = hips.map(|(left, right)| {
        nodes[left.upper]
            .translation
            .midpoint(nodes[right.upper].translation)
    });
    let has_seat = posed.state.seat_a_m.or(posed.state.seat_b_m).is_some();
    let shift_m = match (&played.action, hips_m) {
        (Action::Posture(Posture::Sit | Posture::Lie), Some(hips_m)) if has_seat => {
            posed.pose.hips_m() - Vec3::from(hips_m)
        }
        _ => -played.drift_m * *phase,
    };
    for node in &mut nodes {
        *node = Affine3A::from_translation(shift_m) * *node;
    }
    nodes
}

/// Blends each node's place in its parent toward that in another pose.
fn mix(
    skinned: &Skinned,
    nodes: &mut Vec<Affine3A>,
    other: &[Affine3A],
    share: impl Fn(usize) -> f32,
) {
    let tree = &skinned.model.nodes;
    let root = skinned.rest.character_from_model;
    let [from, to] = [&nodes[..], other].map(|placed| locals(tree, root, placed));
    *nodes = compose(tree, root, |node| {
        from[node].mix(to[node], share(node)).affine()
    });
}

/// Turns the head of a clip as the pose turns its own on its shoulders, to look and to nod.
fn add_look(skinned: &Skinned, posed: Posed, share: f32, nodes: &mut [Affine3A]) {
    let Some(head) = skinned.roles.node(Joint::Head) else {
        return;
    };
    let shoulders = match skinned.rest.has_four_legs {
        true => Quat::IDENTITY,
        false => posed.pose.skeleton().rotation(Joint::Hips),
    };
    let look = posed.pose.skeleton().rotation(Joint::Head) * shoulders.inverse();
    retarget::turn_subtree(skinned, head, Quat::IDENTITY.lerp(look, share), nodes);
}
