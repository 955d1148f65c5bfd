//! What the schema cannot say about a timeline: its references, and how its scenes and shots fit together.

use super::overrides::shots_called;
use super::report::{Report, below};
use super::{Ids, check_camera, check_passes};
use crate::diagnostic::suggest;
use crate::doc::{Actor, DamageKind, Documents, Job, Scene, Shot, TransitionKind};
use crate::value::{Facing, Target};
use crate::{Code, Diagnostic};
use std::collections::BTreeMap;
use std::ops::Range;

const SCENES: &str = "/documents/timeline/scenes";

pub(super) fn check(job: &Job, report: &mut Report) {
    let (documents, timeline) = (&job.documents, &job.documents.timeline);
    check_variants(job, report);
    let sets = Ids::new(
        "set",
        "/documents/sets",
        documents.sets.iter().map(|set| &set.id),
        report,
    );
    let characters = Ids::new(
        "character",
        "/documents/characters",
        documents.characters.iter().map(|c| &c.id),
        report,
    );
    let props = Ids::new(
        "prop",
        "/documents/props",
        documents.props.iter().map(|prop| &prop.id),
        report,
    );
    let end = if report.is_replaced("/documents/timeline/durationFrames") {
        u32::MAX
    } else {
        timeline.duration_frames
    };
    let starts: Vec<_> = timeline
        .scenes
        .iter()
        .map(|scene| scene.start_frame)
        .collect();
    let starts_are_sound = check_starts("scene", &starts, "episode", 0..end, SCENES, report);
    for (index, scene) in timeline.scenes.iter().enumerate() {
        let path = format!("{SCENES}/{index}");
        sets.require(&scene.set, format!("{path}/set"), report);
        if starts_are_sound && scene.start_frame < end {
            let scene_end = starts
                .iter()
                .copied()
                .filter(|&start| start > scene.start_frame)
                .fold(end, u32::min);
            let shots: Vec<_> = scene
                .shots
                .iter()
                .map(|shot| shot.start_frame.unwrap_or(scene.start_frame))
                .collect();
            check_starts(
                "shot",
                &shots,
                "scene",
                scene.start_frame..scene_end,
                &format!("{path}/shots"),
                report,
            );
        }
        let names = SceneNames::new(documents, scene, &path, report);
        for shot in &scene.shots {
            check_transition(shot, timeline.frames_of_shot(scene, shot).len(), report);
            check_camera::check(
                &shot.camera,
                &names,
                &format!("{}/camera", shot.path),
                report,
            );
        }
        for (index, event) in scene.fx.iter().enumerate() {
            event
                .at
                .iter()
                .for_each(|target| names.require(target, format!("{path}/fx/{index}/at"), report));
            event.parent.iter().for_each(|id| {
                names
                    .elements
                    .require(id, format!("{path}/fx/{index}/parent"), report)
            });
            if event.at.is_some() && event.parent.is_some() {
                report.warning(Diagnostic::new(
                    Code::NoEffect,
                    format!("{path}/fx/{index}/at"),
                    "`parent` takes the place of this",
                ));
            }
        }
        for (index, mark) in scene.damage.iter().enumerate() {
            names.elements.require(
                &mark.element,
                format!("{path}/damage/{index}/element"),
                report,
            );
            if mark.kind == DamageKind::Dent && mark.color.is_some() {
                let path = format!("{path}/damage/{index}/color");
                report.warning(Diagnostic::new(
                    Code::NoEffect,
                    path,
                    "a dent takes its element's colour",
                ));
            }
        }
        for id in scene.elements.keys() {
            names
                .elements
                .require(id, below(&format!("{path}/elements"), id), report);
        }
        for key in scene.lighting.keys() {
            names.presets.require(
                &key.to.preset,
                format!("{path}/lighting/{}/preset", key.written_index),
                report,
            );
        }
        for (index, placed) in scene.props.iter().enumerate() {
            if !report.is_replaced(&format!("{path}/props/{index}/id")) {
                props.require(
                    placed.prop_id(),
                    format!("{path}/props/{index}/prop"),
                    report,
                );
            }
        }
        check_holds(scene, &path, report);
        check_passes::check(
            &scene.passes,
            documents.style.shading.model,
            &names.elements,
            &format!("{path}/passes"),
            report,
        );
        for (index, actor) in scene.actors.iter().enumerate() {
            let path = format!("{path}/actors/{index}");
            if !report.is_replaced(&format!("{path}/id")) || actor.character.is_some() {
                characters.require(actor.character_id(), format!("{path}/character"), report);
            }
            names.check_actor(actor, &path, report);
        }
    }
}

/// Checks that the parts starting at `starts` cover `frames` with no doubt about which is shown.
fn check_starts(
    part: &str,
    starts: &[u32],
    whole: &str,
    frames: Range<u32>,
    path: &str,
    report: &mut Report,
) -> bool {
    let path_of = |index: usize| format!("{path}/{index}/startFrame");
    if (0..starts.len()).any(|index| report.is_replaced(&path_of(index))) {
        return false;
    }
    let mut first_at = BTreeMap::new();
    for (index, &start) in starts.iter().enumerate() {
        let first = *first_at.entry(start).or_insert(index);
        if first != index {
            let message = format!("{part} {first} of this list already starts on frame {start}");
            report.error(
                Diagnostic::new(Code::Duplicate, path_of(index), message)
                    .with_help("give each its own `startFrame`"),
            );
        } else if start >= frames.end {
            let message = format!(
                "this {part} is never shown: the {whole} ends on frame {}",
                frames.end - 1
            );
            report.warning(Diagnostic::new(Code::NoEffect, path_of(index), message));
        }
    }
    if let Some((&start, &index)) = first_at
        .first_key_value()
        .filter(|(start, _)| **start != frames.start)
    {
        let message = format!(
            "the first {part} starts on frame {start}, but the {whole} on frame {}",
            frames.start
        );
        let problem = Diagnostic::new(Code::InvalidValue, path_of(index), message);
        report.error(problem.with_help(format!(
            "write {}; frames count from 0 over the whole episode",
            frames.start
        )));
    }
    first_at.len() == starts.len()
}

fn check_transition(shot: &Shot, shot_frames: usize, report: &mut Report) {
    let mut warn = |key: &str, message: String| {
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{}/{key}/frames", shot.path),
            message,
        ));
    };
    let cut = shot
        .transition
        .as_ref()
        .filter(|way| matches!(way.kind, TransitionKind::Cut | TransitionKind::SmashCut));
    if cut.is_some_and(|cut| cut.frames.is_some_and(|frames| frames > 0)) {
        warn("in", "a cut takes no frames".into());
    }
    let lengths = [
        ("in", shot.transition.as_ref().and_then(|way| way.frames)),
        ("out", shot.out.as_ref().map(|out| out.frames)),
    ];
    for (key, _) in lengths
        .into_iter()
        .filter(|(_, frames)| frames.unwrap_or(0) as usize > shot_frames && shot_frames > 0)
    {
        warn(
            key,
            format!("the shot has only {shot_frames} frames, and this is shortened to fit"),
        );
    }
}

/// A prop is in one hand at a time.
fn check_holds(scene: &Scene, path: &str, report: &mut Report) {
    let of_actor = |(a, actor): (usize, &Actor)| {
        let holds = actor.holds.iter().enumerate();
        holds
            .map(|(h, hold)| {
                (
                    hold.prop.clone(),
                    hold.start_frame,
                    hold.last_frame(),
                    format!("{path}/actors/{a}/holds/{h}"),
                )
            })
            .collect::<Vec<_>>()
    };
    let mut holds: Vec<_> = scene
        .actors
        .iter()
        .enumerate()
        .flat_map(of_actor)
        .filter(|hold| !report.is_repaired(&hold.3))
        .collect();
    holds.sort();
    for ((prop, _, last, _), (next_prop, start, _, path)) in holds.iter().zip(holds.iter().skip(1))
    {
        if prop == next_prop && start <= last {
            let problem = Diagnostic::new(
                Code::InvalidValue,
                format!("{path}/startFrame"),
                format!("`{prop}` is still held until frame {last}"),
            );
            report.error(problem.with_help(format!("start on frame {} or later", last + 1)));
        }
    }
}

/// What a scene's keys can name.
pub(super) struct SceneNames<'a> {
    actors: Ids<'a>,
    elements: Ids<'a>,
    presets: Ids<'a>,
    props: Ids<'a>,
}

impl<'a> SceneNames<'a> {
    fn new(
        documents: &'a Documents,
        scene: &'a Scene,
        path: &str,
        report: &Report,
    ) -> SceneNames<'a> {
        let set_index = documents.sets.iter().position(|set| set.id == scene.set);
        let set = set_index.map(|index| &documents.sets[index]);
        let of_set = |noun, list: &str, ids: Vec<&'a String>| {
            let ids = Ids::new(
                noun,
                &format!("/documents/sets/{}/{list}", set_index.unwrap_or(0)),
                ids,
                report,
            );
            Ids {
                complete: ids.complete && set.is_some(),
                ..ids
            }
        };
        SceneNames {
            actors: Ids::new(
                "actor",
                &format!("{path}/actors"),
                scene.actors.iter().map(|actor| &actor.id),
                report,
            ),
            elements: of_set(
                "element",
                "elements",
                set.iter()
                    .flat_map(|set| &set.elements)
                    .map(|e| &e.id)
                    .collect(),
            ),
            presets: of_set(
                "lighting preset",
                "lighting",
                set.iter()
                    .flat_map(|set| &set.lighting)
                    .map(|p| &p.id)
                    .collect(),
            ),
            props: Ids::new(
                "prop",
                &format!("{path}/props"),
                scene.props.iter().map(|prop| &prop.id),
                report,
            ),
        }
    }

    fn check_actor(&self, actor: &Actor, path: &str, report: &mut Report) {
        let looks = actor
            .look
            .keys()
            .iter()
            .map(|key| (&key.to.target, format!("look/{}/target", key.written_index)));
        let seats = actor
            .posture
            .keys()
            .iter()
            .map(|key| (&key.to.on, format!("posture/{}/on", key.written_index)));
        let aims = actor
            .gestures
            .iter()
            .enumerate()
            .map(|(index, cue)| (&cue.target, format!("gestures/{index}/target")));
        let drops = actor
            .holds
            .iter()
            .enumerate()
            .map(|(index, hold)| (&hold.release_to, format!("holds/{index}/releaseTo")));
        for (index, hold) in actor.holds.iter().enumerate() {
            self.props
                .require(&hold.prop, format!("{path}/holds/{index}/prop"), report);
        }
        let (anything, places) = (
            looks.chain(aims).map(|named| (named, false)),
            seats.chain(drops).map(|named| (named, true)),
        );
        for ((target, field), must_be_a_place) in anything.chain(places) {
            let path = format!("{path}/{field}");
            match target {
                Some(target @ (Target::Actor(_) | Target::Camera)) if must_be_a_place => {
                    let message = format!(
                        "expected `element:ID`, `prop:ID` or `[x, y, z]`, found `{target}`"
                    );
                    report.error(Diagnostic::new(Code::InvalidValue, path, message));
                }
                Some(Target::Actor(id)) if *id == actor.id => {
                    report.error(Diagnostic::new(
                        Code::InvalidValue,
                        path,
                        format!("`{id}` cannot be its own target"),
                    ));
                }
                Some(target) => self.require(target, path, report),
                None => {}
            }
        }
        for (index, key) in actor
            .facing_deg
            .iter()
            .flat_map(|track| track.keys())
            .enumerate()
        {
            let path = format!("{path}/facingDeg/{index}/value");
            match &key.value {
                Facing::Toward(Target::Actor(id)) if *id == actor.id => {
                    report.error(Diagnostic::new(
                        Code::InvalidValue,
                        path,
                        format!("`{id}` cannot be its own target"),
                    ))
                }
                Facing::Toward(target) => self.require(target, path, report),
                Facing::Deg(_) | Facing::Travel => {}
            }
        }
    }

    pub fn require(&self, target: &Target, path: String, report: &mut Report) {
        match target {
            Target::Actor(id) => self.actors.require(id, path, report),
            Target::Element(id) => self.elements.require(id, path, report),
            Target::Prop(id) => self.props.require(id, path, report),
            Target::Camera | Target::PointM(_) => {}
        }
    }
}

fn check_variants(job: &Job, report: &mut Report) {
    let timeline = &job.documents.timeline;
    for (name, key, other) in job.variants.iter().flat_map(|(name, variant)| {
        variant
            .shots
            .iter()
            .map(move |(key, other)| (name, key, other))
    }) {
        let path = below(&below(&below("/variants", name), "shots"), key);
        match shots_called(key, timeline)[..] {
            [(scene, _)] => {
                let names = SceneNames::new(
                    &job.documents,
                    &timeline.scenes[scene],
                    &format!("{SCENES}/{scene}"),
                    report,
                );
                check_camera::check(&other.camera, &names, &format!("{path}/camera"), report);
            }
            [] if report.is_repaired(SCENES) => {}
            [] => {
                let ids = timeline
                    .scenes
                    .iter()
                    .flat_map(|scene| &scene.shots)
                    .map(|shot| &shot.id);
                report.error(
                    Diagnostic::new(
                        Code::UnknownReference,
                        path,
                        format!("there is no shot `{key}`"),
                    )
                    .with_help(suggest(key, ids)),
                );
            }
            [(scene, _), ..] => {
                let problem = Diagnostic::new(
                    Code::Duplicate,
                    path,
                    format!("several scenes have a shot `{key}`"),
                );
                report.error(problem.with_help(format!(
                    "name its scene too, as in \"{}/{key}\"",
                    timeline.scenes[scene].id
                )));
            }
        }
    }
}
