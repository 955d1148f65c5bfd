//! Solves a scene: turns its actors' facings and its cameras from goals into keys. Also runs the
//! set's scripts on trial.

use super::samples::spread_over;
use super::{camera, facing, ink};
use crate::facing::Facing;
use crate::framing::Framing;
use crate::scene::SceneDraft;
use reelwright_motion::scene::Target;
use reelwright_motion::{Plan, Sampler, Scene};
use reelwright_spec::Diagnostic;
use reelwright_util::{Cache, SizePx};

/// A scene whose facings and cameras are plain keys.
pub(crate) struct Solution {
    pub scene: Scene,
    /// What each shot that is framed came to. It is empty if none is.
    pub framings: Vec<Option<Framing>>,
}

/// Solves facings, and then each shot's camera in turn.
///
/// `main_size` is the size of the job's own picture, if a variant is being made.
pub(crate) fn solve(draft: &SceneDraft, main_size: Option<SizePx>, cache: &Cache) -> Solution {
    let mut scene = draft.scene.clone();
    solve_facings(draft, &mut scene, cache);
    let framings = solve_cameras(draft, &mut scene, main_size, cache);

    // An actor who faces the camera has so far faced its placeholder position. Now that the cameras
    // are known, the facings are solved again.
    let mut facing_keys = draft.facings.values().flat_map(|track| track.keys());
    if facing_keys.any(|key| key.value == Facing::Toward(Target::Camera)) {
        solve_facings(draft, &mut scene, cache);
    }
    Solution { scene, framings }
}

fn solve_facings(draft: &SceneDraft, scene: &mut Scene, cache: &Cache) {
    if draft.facings.is_empty() {
        return;
    }
    // Every actor is solved against the same scene, so that their order does not matter.
    let plan = Plan::new(scene, cache);
    let sampler = Sampler::new(scene, &plan, cache);
    let mut solved = Vec::new();
    for (&actor, track) in &draft.facings {
        if let Some(angles_deg) = facing::solve(&sampler, actor, track) {
            solved.push((actor, angles_deg));
        }
    }
    for (actor, angles_deg) in solved {
        scene.actors[actor].facing_deg = Some(angles_deg);
    }
}

/// Each shot sees the solved cameras of those before it, and so can keep to the same side of the
/// line of action (the 180-degree rule).
fn solve_cameras(
    draft: &SceneDraft,
    scene: &mut Scene,
    main_size: Option<SizePx>,
    cache: &Cache,
) -> Vec<Option<Framing>> {
    let mut framings: Vec<Option<Framing>> = Vec::new();
    if main_size.is_none() && draft.cameras.iter().all(|cameras| cameras.shown.is_plain()) {
        return framings;
    }
    let plan = Plan::new(scene, cache);
    for (index, cameras) in draft.cameras.iter().enumerate() {
        let sampler = Sampler::new(scene, &plan, cache);
        let shot = &scene.shots[index];
        let frames = &shot.frames;
        let before = framings.last().and_then(Option::as_ref);
        let (keys, framing) = camera::solve(
            &sampler,
            &cameras.shown,
            before,
            frames,
            scene.settings.size,
        );
        let px_per_px1080 = main_size.map(|main_size| {
            let main_draft = cameras.main.as_ref().unwrap_or(&cameras.shown);
            let (main_keys, _) = camera::solve(&sampler, main_draft, before, frames, main_size);
            ink::px_per_px1080(&sampler, shot, &keys, &main_keys, main_size)
        });

        scene.shots[index].camera = keys;
        scene.shots[index].px_per_px1080 = px_per_px1080;
        framings.push(framing);
    }
    framings
}

/// Finds the first fault in the scripts of a scene's set, before anything is drawn.
///
/// It makes about `max_updates` updates of an element: on every frame if that allows, and
/// otherwise on frames spread over the scene.
pub(crate) fn try_scripts(
    scene: &Scene,
    max_updates: usize,
    cache: &Cache,
) -> Result<(), Box<Diagnostic>> {
    let scripted_count = scene.set.scripts.entities.len();
    if scripted_count == 0 {
        return Ok(());
    }
    let trial_count = (max_updates / scripted_count).max(1);
    let layout = scene.set.layout(cache);
    for frame in spread_over(&scene.frames, trial_count) {
        reelwright_motion::try_scripts(scene, &layout, frame)?;
    }
    Ok(())
}
