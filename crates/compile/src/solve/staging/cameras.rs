//! Warns of a camera that is inside an element of the set, and of a cut that crosses the line of
//! action (the 180-degree rule).

use super::notes::{Notes, describe, is_in_frame};
use crate::solve::sight::side_of_line;
use reelwright_spec::doc::Allowance;
use std::collections::BTreeMap;

/// Warns of each element that encloses the camera during the shot at `index`.
pub(super) fn check_clearance(index: usize, notes: &mut Notes) {
    let sampler = notes.sampler;
    let shot = &sampler.scene.shots[index];
    let mut frames_by_element = BTreeMap::<String, Vec<u32>>::new();
    for frame in shot.frames.clone() {
        if notes.allows(Allowance::CameraInside, frame, &[]) {
            continue;
        }
        let placing = sampler.tracked_placing(frame);
        if let Some(id) = placing.around(sampler.camera_state(frame).position_m) {
            frames_by_element.entry(id.into()).or_default().push(frame);
        }
    }

    for (id, frames) in frames_by_element {
        let message = format!(
            "the camera of the shot `{}` is inside `{id}` on {}",
            shot.id,
            describe(&frames)
        );
        let path = format!("{}/camera", shot.origin.path);
        notes.warn(
            Allowance::CameraInside,
            &path,
            message,
            "move the camera, or make a wall `wild`",
        );
    }
}

/// Checks the cut into a shot from the one before it.
pub(super) fn check_cut(index: usize, notes: &mut Notes) {
    let sampler = notes.sampler;
    let scene = sampler.scene;
    let shot = &scene.shots[index];
    let cut_frame = shot.frames.start;
    if index == 0 || shot.frames.is_empty() || notes.allows(Allowance::CrossedLine, cut_frame, &[])
    {
        return;
    }
    let Some(pair) = sampler.plan.speakers.pair_at(scene, cut_frame) else {
        return;
    };

    // A shot that shows neither of them takes no side.
    let bodies = pair.map(|actor| sampler.body(actor, cut_frame));
    let side_at = |frame| {
        let camera = sampler.camera(frame);
        let shows_either = bodies.iter().any(|body| is_in_frame(body, &camera));
        side_of_line(bodies.each_ref(), camera.position_m).filter(|_| shows_either)
    };
    if let (Some(before), Some(after)) = (side_at(cut_frame - 1), side_at(cut_frame))
        && before != after
    {
        let [first, second] = pair.map(|actor| &scene.actors[actor].id);
        let message = format!(
            "on frame {cut_frame} the cut from `{}` to `{}` crosses the line between \
             `{first}` and `{second}`",
            scene.shots[index - 1].id,
            shot.id
        );
        let fix = "keep the camera on one side of them, so that they do not swap places";
        notes.warn(Allowance::CrossedLine, &shot.origin.path, message, fix);
    }
}
