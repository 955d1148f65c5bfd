//! Warns of a hand that cannot reach what it should touch.

use super::notes::Notes;
use reelwright_motion::sample::PropLocation;
use reelwright_motion::scene::Hold;
use reelwright_motion::scene::Origin;
use reelwright_spec::doc::Allowance;
use reelwright_util::math::yaw_deg_of;

/// A hand that ends further than this from its target has missed.
const MISS_M: f32 = 0.02;
/// A prop is behind an actor if it is further round than this, and further off than the second.
const BEHIND_DEG: f32 = 130.0;
const BEHIND_M: f32 = 0.25;

/// Checks the actor at `index`: the middle of each gesture with a target, and the frames on which
/// it picks up and puts down a prop.
pub(super) fn check(index: usize, notes: &mut Notes) {
    let scene = notes.sampler.scene;
    let actor = &scene.actors[index];
    for cue in &actor.gestures {
        if let Some(target) = cue.target {
            let middle_frame = cue.frames.start + cue.frames.len() as u32 / 2;
            check_touch(
                index,
                middle_frame,
                &format!("`{}`", scene.name_of(target)),
                &cue.origin,
                notes,
            );
        }
    }

    for hold in &actor.holds {
        check_in_front(index, hold, notes);
        let prop = &scene.props[hold.prop].id;
        let touches = [
            (hold.first_frame, format!("`{prop}`")),
            (hold.last_frame, format!("the place to put `{prop}` down")),
        ];
        for (frame, target_name) in touches {
            // A prop that is in the hand as the scene opens or closes is not seen to be taken or
            // left.
            if frame > scene.frames.start && frame + 1 < scene.frames.end {
                check_touch(index, frame, &target_name, &hold.origin, notes);
            }
        }
    }
}

fn check_in_front(index: usize, hold: &Hold, notes: &mut Notes) {
    let sampler = notes.sampler;
    let scene = sampler.scene;
    let actor = &scene.actors[index];
    let frame = hold.first_frame;
    if frame <= scene.frames.start
        || frame >= scene.frames.end
        || notes.allows(Allowance::OutOfReach, frame, &[&actor.origin, &hold.origin])
    {
        return;
    }
    let PropLocation::Held(carry) = sampler.prop_location(hold.prop, frame) else {
        return;
    };
    let world_from_character = sampler.own_state(index, frame).world_from_character();
    let offset_m = world_from_character
        .inverse()
        .transform_point3(carry.from.base_m)
        .with_y(0.0);
    if yaw_deg_of(offset_m).abs() > BEHIND_DEG && offset_m.length() > BEHIND_M {
        let message = format!(
            "on frame {frame} `{}` takes `{}` from behind its back",
            actor.id, scene.props[hold.prop].id
        );
        notes.warn(
            Allowance::OutOfReach,
            &hold.origin.path,
            message,
            "turn the actor to it first, as the action `take` does",
        );
    }
}

fn check_touch(index: usize, frame: u32, target_name: &str, origin: &Origin, notes: &mut Notes) {
    let actor = &notes.sampler.scene.actors[index];
    if !notes.sampler.scene.frames.contains(&frame)
        || notes.allows(Allowance::OutOfReach, frame, &[&actor.origin, origin])
    {
        return;
    }
    let short_m = notes
        .sampler
        .posed_actor(index, frame)
        .pose
        .reach_shortfall_m();
    if short_m > MISS_M {
        let short_cm = short_m * 100.0;
        let message = format!(
            "on frame {frame} the hand of `{}` is {short_cm:.0} cm short of {target_name}",
            actor.id
        );
        notes.warn(
            Allowance::OutOfReach,
            &origin.path,
            message,
            "bring them closer",
        );
    }
}
