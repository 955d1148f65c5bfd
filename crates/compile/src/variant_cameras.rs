//! Finds the shot that each of a variant's cameras is for.
//!
//! A variant is an alternative output of a job, such as a portrait cut.

use crate::paths;
use crate::scene::VariantCamera;
use reelwright_spec::doc::{Scene, Timeline, Variant};
use reelwright_spec::{Code, Diagnostic, Report, pointer};
use std::collections::BTreeMap;

/// The replacement cameras of every variant. A key that matches no shot, or several, is reported.
pub(crate) fn find_all<'a>(
    variants: &'a BTreeMap<String, Variant>,
    chosen_variant: Option<&str>,
    timeline: Option<&Timeline>,
    report: &mut Report,
) -> Vec<VariantCamera<'a>> {
    let scenes = timeline.map_or(&[][..], |timeline| &timeline.scenes);
    if variants.values().all(|variant| variant.shots.is_empty()) {
        return Vec::new();
    }
    let shots_by_key = shots_by_key(scenes);
    let mut cameras = Vec::new();
    for (name, variant) in variants {
        for (key, replacement) in &variant.shots {
            let path = pointer::child(&format!("{}/shots", paths::variant(name)), key);

            match shots_by_key.get(key).map_or(&[][..], Vec::as_slice) {
                &[(scene, shot)] => cameras.push(VariantCamera {
                    scene,
                    shot,
                    rig: &replacement.camera,
                    path: format!("{path}/camera"),
                    is_chosen: chosen_variant == Some(name),
                }),
                [] if report.overlaps_repair(paths::SCENES) => {}
                [] => {
                    let ids = scenes
                        .iter()
                        .flat_map(|scene| scene.shots.list())
                        .map(|shot| &shot.id);
                    let problem = Diagnostic::new(
                        Code::UnknownReference,
                        path,
                        format!("there is no shot `{key}`"),
                    );
                    report.unknown_name(problem, key, || ids);
                }
                &[(scene, _), ..] => {
                    let problem = Diagnostic::new(
                        Code::Duplicate,
                        path,
                        format!("several scenes have a shot `{key}`"),
                    );
                    let help = format!("name its scene too, as in \"{}/{key}\"", scenes[scene].id);
                    report.error(problem.with_help(help));
                }
            }
        }
    }
    cameras
}

/// The indices of the scene and the shot that each key can mean. A key is a shot's id, or
/// `SCENE/SHOT`.
fn shots_by_key(scenes: &[Scene]) -> BTreeMap<String, Vec<(usize, usize)>> {
    let mut by_key = BTreeMap::<String, Vec<_>>::new();
    for (scene_index, scene) in scenes.iter().enumerate() {
        for (shot_index, shot) in scene.shots.list().iter().enumerate() {
            for key in [shot.id.clone(), format!("{}/{}", scene.id, shot.id)] {
                let matches = by_key.entry(key).or_default();
                // Two shots of one scene with the same id are reported where they are written.
                if matches
                    .last()
                    .is_none_or(|last: &(_, _)| last.0 != scene_index)
                {
                    matches.push((scene_index, shot_index));
                }
            }
        }
    }
    by_key
}
