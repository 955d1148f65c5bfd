//! Warns of a hand that cannot reach what it should touch.

use super::notes::Notes;
use reelwright_motion::scene::Origin;
use reelwright_spec::doc::Allowance;

/// A hand that ends further than this from its target has missed.
const MISS_M: f32 = 0.02;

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
