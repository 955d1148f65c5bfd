//! Finds the shot that each of a variant's cameras is for.
//!
//! A variant is an alternative output of a job, such as a portrait cut.

use crate::paths;
use crate::scene::VariantCamera;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::{Timeline, Variant};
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
    let mut cameras = Vec::new();
    for (name, variant) in variants {
        for (key, replacement) in &variant.shots {
            let path = pointer::child(&format!("{}/shots", paths::variant(name)), key);

            // A key is a shot's id, or `SCENE/SHOT`.
            let mut matches = Vec::new();
            for (scene_index, scene) in scenes.iter().enumerate() {
                let within_scene = key
                    .strip_prefix(&scene.id)
                    .and_then(|rest| rest.strip_prefix('/'));
                let is_named = |id: &str| id == key || Some(id) == within_scene;
                let shot_index = scene.shots.iter().position(|shot| is_named(&shot.id));
                matches.extend(shot_index.map(|shot_index| (scene_index, shot_index)));
            }

            match matches[..] {
                [(scene, shot)] => cameras.push(VariantCamera {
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
                        .flat_map(|scene| &scene.shots)
                        .map(|shot| &shot.id);
                    let problem = Diagnostic::new(
                        Code::UnknownReference,
                        path,
                        format!("there is no shot `{key}`"),
                    );
                    report.error(problem.with_help(suggest(key, ids)));
                }
                [(scene, _), ..] => {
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
