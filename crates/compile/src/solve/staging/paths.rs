//! Warns of an actor who walks through the set.

use super::notes::{Notes, describe};
use glam::Vec3;
use reelwright_motion::Sampler;
use reelwright_motion::scene::Target;
use reelwright_spec::doc::{Allowance, Posture};
use std::collections::BTreeMap;

/// The heights at which a step is tested, as fractions of the height of the shoulders. Anything
/// lower can be stepped over.
const HEIGHT_FRACTIONS: [f32; 7] = [0.28, 0.4, 0.52, 0.64, 0.76, 0.88, 1.0];
/// An actor who is not standing is this much of its standing height.
const LOW_POSTURE_FRACTION: f32 = 0.5;

/// Warns of each element (object of the set) that the actor at `index` walks through.
pub(super) fn check(index: usize, notes: &mut Notes) {
    let sampler = notes.sampler;
    let actor = &sampler.scene.actors[index];
    let mut seats = Vec::new();
    for key in actor.posture.keys() {
        if let Some(Target::Element(seat)) = key.to.seat {
            seats.push(sampler.scene.set.element_id(seat));
        }
    }

    let mut frames_by_element = BTreeMap::<String, Vec<u32>>::new();
    for frame in sampler.scene.frames.clone() {
        if let Some(id) = element_crossed(sampler, index, frame, &seats)
            && !notes.allows(Allowance::ThroughElement, frame, &[&actor.origin])
        {
            frames_by_element.entry(id).or_default().push(frame);
        }
    }

    for (id, frames) in frames_by_element {
        let message = format!(
            "`{}` walks through `{id}` on {}",
            actor.id,
            describe(&frames)
        );
        let path = format!("{}/positionM", actor.origin.path);
        notes.warn(
            Allowance::ThroughElement,
            &path,
            message,
            "add a key that goes round it",
        );
    }
}

/// The element that an actor steps through between this frame and the next. Its own seats do not
/// count, since it has to step into their space.
fn element_crossed(sampler: &Sampler, index: usize, frame: u32, seats: &[&str]) -> Option<String> {
    let actor = &sampler.scene.actors[index];
    let from_m = actor.position_m.at(frame);
    let to_m = actor.position_m.at(frame + 1);
    if from_m == to_m
        || !actor.visible.held_at(frame)
        || sampler.plan.travels[index].footing(frame).is_none()
    {
        return None;
    }

    let state = sampler.own_state(index, frame);
    let height_scale = if state.share_of(Posture::Stand) > 0.5 {
        1.0
    } else {
        LOW_POSTURE_FRACTION
    };
    let shoulders_m = (actor.figure.leg_m + actor.figure.trunk_m) * height_scale;
    let placing = sampler.tracked_placing(frame);
    for fraction in HEIGHT_FRACTIONS {
        let up_m = state.lift_m + Vec3::Y * shoulders_m * fraction;
        if let Some(id) = placing.collision(from_m + up_m, to_m + up_m)
            && !seats.iter().any(|seat| placing.is_part_of(id, seat))
        {
            return Some(id.into());
        }
    }
    None
}
