//! An animal's ears, which prick up, droop and bounce.

use super::Beast;
use crate::art::form::Form;
use crate::art::skull::Skull;
use crate::design::mark::Mark;
use crate::pose::Side;
use glam::{Affine3A, Quat, Vec3};
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_spec::doc::{Gait, Marking};
use reelwright_util::Srgba;
use reelwright_util::math::{ramp, sin_turns};

/// How far an upright ear falls outward in low spirits, and a hanging one lifts in surprise.
const DROOP_DEG: f32 = 48.0;
const LIFT_DEG: f32 = 30.0;
/// How far a hanging ear flaps with each step, and streams back in a run.
const FLAP_DEG: f32 = 12.0;
const STREAM_DEG: f32 = 50.0;
const FLAP_LAG_STEPS: f32 = 0.3;
/// The inside of an upright ear: its colour, the share of fur in that, and its size.
const INSIDE: Srgba = Srgba::rgb(0xf09aa0);
const INSIDE_FUR: f32 = 0.25;
const INSIDE_SIZE: f32 = 0.52;
/// An ear is in front of the skull when the cosine between its side and the viewer is above this.
const HANGING_IN_FRONT_ABOVE: f32 = -0.25;
/// The inside of an ear shows while it faces the viewer by more than this.
const INSIDE_SHOWS_ABOVE: f32 = 0.2;
/// How far the ends of the inside are drawn toward the ear's middle.
const INSIDE_INSET: f32 = 0.2;

pub struct Ear {
    pub form: Form,
    pub is_in_front: bool,
}

pub fn ear(beast: &Beast, skull: &Skull, side: Side) -> Ear {
    let state = beast.subject.state;
    let pose = beast.subject.pose;
    let projection = &beast.subject.projection;
    let chain = &beast.rig.ears[&beast.coat.animal.ears];
    let root = chain[0];
    let hangs = chain[chain.len() - 1].centre.y < root.centre.y;

    let expression = &pose.face.expression;
    let gloom = ramp(0.0, -1.0, expression.smile);
    let flap = sin_turns(2.0 * state.gait_phase - FLAP_LAG_STEPS) * state.gait_share();
    let (outward_deg, back_deg) = if hangs {
        let lift_deg = expression.brow_lift.max(0.0) * LIFT_DEG * (1.0 - gloom);
        (
            lift_deg + (1.0 + flap) * FLAP_DEG * state.gait_share(),
            state.gait_weights[Gait::Run as usize] * STREAM_DEG,
        )
    } else {
        (-gloom * DROOP_DEG, 0.0)
    };
    let turn = Quat::from_rotation_x((back_deg * (1.0 + flap / 3.0)).to_radians())
        * Quat::from_rotation_z(outward_deg.to_radians());
    let character_from_ear = pose.head
        * Affine3A::from_scale(side.outward(Vec3::ONE))
        * Affine3A::from_rotation_translation(turn, root.centre)
        * Affine3A::from_translation(-root.centre);

    let region = skull
        .resolution
        .sweep(&projection.ellipsoids(&character_from_ear, chain));
    let color = if beast.has(Marking::Ears) {
        beast.coat.dark
    } else {
        beast.coat.fur
    };
    let mut form = Form::new(region, color, root.radii.max_element() * skull.head_m);
    let sideways = skull.toward_viewer.x * side.sign();
    if !hangs && skull.toward_viewer.z + sideways / 2.0 > INSIDE_SHOWS_ABOVE {
        let middle = root.centre.midpoint(chain[chain.len() - 1].centre);
        let inside = chain.iter().map(|each| {
            let centre =
                each.centre.lerp(middle, INSIDE_INSET) + Vec3::Z * each.radii.z * INSIDE_SIZE;
            Ellipsoid::new(centre, each.radii * INSIDE_SIZE)
        });
        let ellipses = projection.ellipsoids(&character_from_ear, &Vec::from_iter(inside));
        form.marks.push(Mark::fill(
            skull.resolution.hull_outline(&ellipses),
            INSIDE.mix(color, INSIDE_FUR),
        ));
    }
    Ear {
        form,
        is_in_front: hangs && sideways > HANGING_IN_FRONT_ABOVE,
    }
}
