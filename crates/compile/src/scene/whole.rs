//! Puts each scene's draft together from its parts.

use super::automatic;
use super::draft::SceneDraft;
use super::planned;
use super::scope::{Episode, Scope};
use super::starts::{self, Parts};
use super::{actor, events, shots, size};
use crate::actions::SceneKeys;
use crate::names::Names;
use crate::timing::Cues;
use crate::{passes, paths};
use reelwright_motion::Scene;
use reelwright_motion::scene::{ElementTracks, Origin, PlacedProp, Placement};
use reelwright_spec::{Report, doc, pointer};
use std::collections::BTreeMap;

/// Compiles every scene, sorted by start frame. If `report` has an error, parts may be missing.
///
/// `planned` has the keys of the actions, by scene index.
pub(crate) fn draft_all(
    episode: &Episode,
    mut planned: BTreeMap<usize, SceneKeys>,
    report: &mut Report,
) -> Vec<SceneDraft> {
    let schedule = episode.schedule;
    let is_duration_known = !report.is_within_repair(paths::DURATION);
    let end_frame = if is_duration_known {
        schedule.duration_frames
    } else {
        u32::MAX
    };
    let are_starts_known = starts::check(
        Parts::ScenesOfEpisode,
        schedule.scene_starts(),
        0..end_frame,
        paths::SCENES,
        report,
    );
    size::check_acting(episode, report);

    let mut drafts = Vec::new();
    for index in 0..episode.timeline.scenes.len() {
        drafts.extend(draft(
            episode,
            index,
            planned.remove(&index).unwrap_or_default(),
            are_starts_known && is_duration_known,
            report,
        ));
    }
    drafts.sort_by_key(|draft| draft.scene.frames.start);

    // The action goes on under a transition into the next scene.
    for next in 1..drafts.len() {
        if let Some(opening_shot) = drafts[next].scene.shots.first() {
            let transition_end = opening_shot.opening_frames().end;
            let scene = &mut drafts[next - 1].scene;
            scene.action_end_frame = scene.frames.end.max(transition_end);
        }
    }
    drafts
}

fn draft(
    episode: &Episode,
    index: usize,
    mut planned: SceneKeys,
    are_frames_known: bool,
    report: &mut Report,
) -> Option<SceneDraft> {
    let written = &episode.timeline.scenes[index];
    let path = paths::scene(index);
    let frames = episode.schedule.scene_frames(index);
    let set = episode
        .catalog
        .set(&written.set, &format!("{path}/set"), report);
    let scope = Scope {
        episode,
        index,
        cues: Cues::in_scene(episode.schedule, index),
        names: Names::new(written, set, &path, report),
        path: path.clone(),
    };

    let (shots, cameras) = shots::draft(
        written.shots.list(),
        &frames,
        are_frames_known,
        &scope,
        report,
    );
    let cast = actor::draft_all(written, &mut planned, &scope, report);
    let set_element_count = set.map_or(0, |set| set.set.description.elements.len());
    let props = props(written, &planned, set_element_count, &scope, report);
    let effects = events::effects(written, &scope, report);
    size::check_particles(&effects, episode.settings.rate.hz(), &path, report);
    let damage = events::damage(written, &scope, report);
    let mut element_tracks = element_tracks(written, &scope, report);
    planned::add_to_elements(&mut element_tracks, &mut planned);
    let lighting = scope.cues.blends(
        &written.lighting,
        &format!("{path}/lighting"),
        report,
        |cue, path, report| {
            scope
                .names
                .presets
                .find(&cue.preset, &format!("{path}/preset"), report)
                .unwrap_or(0)
        },
    );
    size::check_actors(&cast.actors, &path, report);
    let passes_path = format!("{path}/passes");
    let passes = passes::plan(
        &written.passes,
        episode.shading,
        scope.names.elements,
        scope.cues,
        &passes_path,
        report,
    );

    let scene = Scene {
        id: written.id.clone(),
        origin: Origin {
            path,
            allow: written.allow.clone(),
        },
        settings: episode.settings.clone(),
        action_end_frame: frames.end,
        frames,
        set: set?.set.clone(),
        element_tracks,
        lighting,
        shots,
        actors: cast.actors,
        props,
        effects,
        damage,
    };
    let mut draft = SceneDraft {
        scene,
        facings: cast.facings,
        cameras,
        passes,
    };
    // After an error, an actor or a prop that others refer to may be missing.
    if !report.has_errors() {
        automatic::expand(&mut draft, written.local_frames);
    }
    Some(draft)
}

fn props(
    scene: &doc::Scene,
    planned: &SceneKeys,
    set_element_count: usize,
    scope: &Scope,
    report: &mut Report,
) -> Vec<PlacedProp> {
    let mut element_count = set_element_count;
    let mut props = Vec::new();
    for (index, placed) in scene.props.iter().enumerate() {
        let path = format!("{}/props/{index}", scope.path);
        if report.is_within_repair(&format!("{path}/id")) {
            continue;
        }
        let Some(compiled) =
            scope
                .episode
                .catalog
                .prop(placed.prop_id(), &format!("{path}/prop"), report)
        else {
            continue;
        };
        element_count += compiled.element_count;
        if let Some(prop) = &compiled.built {
            props.push(PlacedProp {
                id: placed.id.clone(),
                prop: prop.clone(),
                start: (planned.prop_starts.get(&index).copied())
                    .unwrap_or(Placement::upright(placed.position_m.0, placed.yaw_deg)),
            });
        }
    }
    size::check_elements(element_count, &scope.path, report);
    props
}

fn element_tracks(
    scene: &doc::Scene,
    scope: &Scope,
    report: &mut Report,
) -> BTreeMap<usize, ElementTracks> {
    let cues = scope.cues;
    let mut by_element = BTreeMap::new();
    for (id, written) in &scene.elements {
        let path = pointer::child(&format!("{}/elements", scope.path), id);
        let below = |key: &str| format!("{path}/{key}");
        let tracks = ElementTracks {
            position_m: (written.position_m.as_ref())
                .map(|keys| cues.track(keys, &below("positionM"), report, |point_m| point_m.0)),
            yaw_deg: (written.yaw_deg.as_ref())
                .map(|keys| cues.track(keys, &below("yawDeg"), report, |yaw_deg| *yaw_deg)),
            visible: (written.visible.as_ref())
                .map(|keys| cues.visibility(keys, &below("visible"), report)),
        };
        if let Some(element) = scope.names.elements.find(id, &path, report) {
            by_element.insert(element, tracks);
        }
    }
    by_element
}
