//! Writes the shots that were chosen for a scene as a document would, for a user to edit.

use crate::scene::SceneDraft;
use crate::solve::Solution;
use reelwright_motion::scene::Target;
use reelwright_spec::doc;
use reelwright_spec::track::Track;

/// A chosen shot has its direction and its lens, so that it gives the same camera again.
pub(crate) fn as_written(draft: &SceneDraft, solution: &Solution) -> Vec<doc::Shot> {
    let scene = &solution.scene;
    let mut shots = Vec::new();
    for (index, cameras) in draft.cameras.iter().enumerate() {
        let Some(mut shot) = cameras.written.as_deref().cloned() else {
            continue;
        };
        if let Some(Some(framing)) = solution.framings.get(index)
            && framing.is_chosen
        {
            let lens_mm = scene.shots[index].camera.lens_mm.at(0);
            shot.camera
                .lens_mm
                .get_or_insert(Track::Bare(doc::LensMm(lens_mm)));
            shot.camera.frame = Some(doc::Framing {
                subjects: framing
                    .subjects
                    .iter()
                    .map(|&target| scene.name_of(target))
                    .collect(),
                size: framing.size,
                over: framing
                    .over
                    .map(|actor| scene.name_of(Target::Actor(actor))),
                from_deg: framing.from_deg,
                above_deg: framing.above_deg,
            });
        }
        shots.push(shot);
    }
    shots
}
