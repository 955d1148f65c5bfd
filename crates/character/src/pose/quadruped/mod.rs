//! The solver for an animal. It gives the same [`Pose`] as a biped's, with forelegs for arms.
//!
//! The head and the face take the biped's controls, so an animal nods, tilts and emotes as a person
//! does. The rotations of its trunk and its head are the identity when it stands.

mod head;
mod legs;
mod spine;

use super::controls::Controls;
use super::input::Input;
use super::layers::Layers;
use super::{Face, Pose, Side, look, solve};
use crate::animal::Quadruped;
use glam::Vec3;
use reelwright_spec::doc::rig::Expression;
use spine::Spine;

pub fn solve(
    input: &Input,
    body: &Quadruped,
    layers: &Layers,
    controls: &Controls,
    expression: Expression,
) -> Pose {
    let figure = input.figure;
    let spine = Spine::new(input, body, controls);
    let trunk = spine.trunk(figure, body, controls);
    let (placed_head, mouth_grip) = head::place(input, body, &spine, controls);
    let head = placed_head.character_from_head;
    let legs = Side::BOTH.map(|side| legs::hind(input, body, &spine, side));
    let arms = Side::BOTH.map(|side| legs::fore(input, body, &spine, layers, &head, side));

    Pose {
        skeleton: solve::skeleton(figure, spine.joints(), &trunk, &head, &arms, &legs),
        face: Face::new(input, expression, controls, look::gaze(input, &placed_head)),
        trunk,
        head,
        arms,
        legs,
        lying_weight: 0.0,
        bed_m: spine.floor_m,
        trail_m: solve::trail_m(input),
        hair_trail_m: [Vec3::ZERO; 2],
        hat_lift: 0.0,
        mouth_grip: Some(mouth_grip),
        turning_hands: [0.0; 2],
        busy_hands: Side::BOTH.map(|side| layers.busy_weight(input, side)),
    }
}
