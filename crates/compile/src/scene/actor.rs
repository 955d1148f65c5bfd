//! Compiles a scene's actors.
//!
//! An actor is one character's part in a scene. A *facing* is the direction in which it stands, a
//! *float* is a time off the floor, a *hold* is a time spent carrying a prop, and a *viseme* is a
//! mouth shape. Each `path` is the JSON Pointer at which an error is reported.

use super::scope::Scope;
use super::{cut_off, gestures};
use super::{planned, sitting};
use crate::actions::SceneKeys;
use crate::facing::Facing;
use crate::timing::{EntryId, KeyKind};
use crate::timing::{List, entries_of_actor};
use glam::Vec3;
use reelwright_motion::keys::{Key, Track};
use reelwright_motion::scene::ActionSpan;
use reelwright_motion::scene::{Actor, Float, GaitSpell, Hold, Line, LookCue, Origin, PostureCue};
use reelwright_spec::doc::{self, Viseme};
use reelwright_spec::{Code, Diagnostic, Report, value};
use reelwright_util::Ease;
use std::collections::BTreeMap;

/// A scene's actors.
#[derive(Default)]
pub(super) struct Cast {
    pub actors: Vec<Actor>,
    /// By actor index, the facing tracks that still need solving: those with a key that names a
    /// target or the direction of travel, and not an angle.
    pub facings: BTreeMap<usize, Track<Facing>>,
}

/// Compiles every actor. An actor whose character is unknown is left out, with an error.
pub(super) fn draft_all(
    scene: &doc::Scene,
    planned: &mut SceneKeys,
    scope: &Scope,
    report: &mut Report,
) -> Cast {
    let mut cast = Cast::default();
    for (index, written) in scene.actors.iter().enumerate() {
        let path = format!("{}/actors/{index}", scope.path);
        let mut facing = facing(written, scope, &path, report);
        if let Some(mut actor) = draft(written, index, scope, path, report) {
            facing = facing.or_else(|| sitting::facing(&actor, scope.episode.settings.rate.hz()));
            if let Some(keys) = planned.actors.remove(&index) {
                planned::add_to_actor(&mut actor, &mut facing, written, keys, report);
            }
            actor.facing_deg = facing.as_ref().map(|track| track.map(angle_or_placeholder));
            cast.actors.push(actor);
        }

        if let Some(track) = facing.filter(has_shorthand) {
            cast.facings.insert(index, track);
        }
    }
    check_one_hand_at_a_time(&cast.actors, scene, report);
    cast
}

fn angle_or_placeholder(facing: &Facing) -> f32 {
    match facing {
        Facing::Deg(angle_deg) | Facing::Planned(angle_deg) => *angle_deg,
        Facing::Travel | Facing::Toward(_) | Facing::Riding(..) => 0.0,
    }
}

/// Angles that are all written, or all planned, need no solving.
fn has_shorthand(track: &Track<Facing>) -> bool {
    let all_are = |is_kind: fn(&Facing) -> bool| track.keys().iter().all(|key| is_kind(&key.value));
    !all_are(|facing| matches!(facing, Facing::Deg(_)))
        && !all_are(|facing| matches!(facing, Facing::Planned(_)))
}

fn draft(
    written: &doc::Actor,
    index: usize,
    scope: &Scope,
    path: String,
    report: &mut Report,
) -> Option<Actor> {
    let Scope {
        cues,
        names,
        episode,
        ..
    } = scope;
    let below = |key: &str| format!("{path}/{key}");
    let is_character_named = written.character.is_some() || !report.is_within_repair(&below("id"));
    let character = is_character_named
        .then(|| {
            episode
                .catalog
                .character(written.character_id(), &below("character"), report)
        })
        .flatten();

    let outfit = character.map(|character| match &written.outfit {
        None => Track::constant(character.figure.clone()),
        Some(track) => cues.stepped_track(track, &below("outfit"), report, |name, path, report| {
            character.in_outfit(name, path, report)
        }),
    });
    let posture = cues.blends(
        &written.posture,
        &below("posture"),
        report,
        |cue, path, report| PostureCue {
            posture: cue.value,
            place_m: None,
            seat: cue
                .on
                .as_ref()
                .and_then(|name| names.place(name, &format!("{path}/on"), report))
                .map(|seat| names.seat_of(seat, cue.value)),
        },
    );
    let look = cues.blends(
        &written.look,
        &below("look"),
        report,
        |cue, path, report| LookCue {
            target: (cue.target.as_ref()).and_then(|name| {
                names.actors_target(&written.id, name, &format!("{path}/target"), report)
            }),
            with: cue.with,
        },
    );
    let position_path = below("positionM");
    let position_m = match &written.position_m {
        Some(track) => cues.track(track, &position_path, report, |point_m| point_m.0),
        None => Track::constant(Vec3::ZERO),
    };
    cut_off::check_walk(&position_m, scope, &position_path, report);

    // Every field is read before the figure is needed, so that all of their faults are reported.
    Some(Actor {
        id: written.id.clone(),
        seed: episode.seed(written.seed, &written.id),
        acting: written.acting,
        visible: cues.visibility(&written.visible, &below("visible"), report),
        position_m,
        floor_offset_m: Track::constant(0.0),
        facing_deg: None,
        glances: Vec::new(),
        actions: actions(written, index, scope, report),
        posture,
        expression: cues.blends(
            &written.expression,
            &below("expression"),
            report,
            |cue, _, _| cue.clone(),
        ),
        look,
        mess: cues.blends(&written.mess, &below("mess"), report, |cue, _, _| {
            cue.clone()
        }),
        gestures: gestures::of_actor(written, scope, &path, report),
        gaits: gaits(written, scope, &path, report),
        lines: lines(index, scope, report),
        visemes: visemes(written, scope, &below("visemes"), report),
        floats: floats(written, scope, &path, report),
        holds: holds(written, scope, &path, report),
        origin: Origin {
            path,
            allow: written.allow.clone(),
        },
        figure: character?.figure.clone(),
        outfit: outfit?,
    })
}

fn facing(
    actor: &doc::Actor,
    scope: &Scope,
    path: &str,
    report: &mut Report,
) -> Option<Track<Facing>> {
    let resolve = |facing: &value::Facing, path: &str, report: &mut Report| match facing {
        value::Facing::Deg(angle_deg) => Facing::Deg(*angle_deg),
        value::Facing::Travel => Facing::Travel,
        value::Facing::Toward(name) => {
            let target = scope.names.actors_target(&actor.id, name, path, report);
            target.map_or(Facing::Travel, Facing::Toward)
        }
    };
    let track = actor.facing_deg.as_ref()?;
    Some(
        scope
            .cues
            .checked_track(track, &format!("{path}/facingDeg"), report, resolve),
    )
}

fn gaits(actor: &doc::Actor, scope: &Scope, path: &str, report: &mut Report) -> Vec<GaitSpell> {
    let mut spells = Vec::new();
    for (index, cue) in actor.gaits.iter().enumerate() {
        let frames = scope.cues.span(
            &cue.start_frame,
            &cue.frames,
            &format!("{path}/gaits/{index}"),
            report,
        );
        spells.push(GaitSpell {
            gait: cue.id,
            frames,
        });
    }
    spells
}

fn floats(actor: &doc::Actor, scope: &Scope, path: &str, report: &mut Report) -> Vec<Float> {
    let mut floats = Vec::new();
    for (index, float) in actor.floats.iter().enumerate() {
        let frames = scope.cues.span(
            &float.start_frame,
            &float.frames,
            &format!("{path}/floats/{index}"),
            report,
        );
        floats.push(Float {
            frames,
            height_m: float.height_m,
        });
    }
    floats
}

fn lines(actor: usize, scope: &Scope, report: &mut Report) -> Vec<Line> {
    let episode = scope.episode;
    let mut lines = Vec::new();
    for entry in entries_of_actor(episode.timeline, scope.index, actor) {
        let Some(speech) = entry.line else {
            continue;
        };
        let id = entry.id;
        let frames = episode.schedule.entry_frames(id);
        cut_off::check_line(&frames, scope, &id.path(), report);
        lines.push(Line {
            id: entry.name.cloned(),
            origin: Origin {
                path: id.path(),
                allow: speech.allow.clone(),
            },
            mouth_cues: episode.voices.mouth_cues(id, speech, frames.len() as u32),
            frames,
            text: speech.text.clone(),
        });
    }
    lines.sort_by_key(|line| line.frames.start);
    lines
}

fn actions(
    written: &doc::Actor,
    actor: usize,
    scope: &Scope,
    report: &mut Report,
) -> Vec<ActionSpan> {
    let mut spans = Vec::new();
    for (index, action) in written.actions.iter().enumerate() {
        let id = EntryId {
            scene: scope.index,
            actor,
            list: List::Actions,
            index,
        };
        let frames = scope.episode.schedule.entry_frames(id);
        if action.verb != doc::Verb::Say {
            cut_off::check_action(&frames, scope, &id.path(), report);
        }
        spans.push(ActionSpan {
            id: action.id.clone(),
            verb: action.verb,
            frames,
        });
    }
    spans
}

fn visemes(actor: &doc::Actor, scope: &Scope, path: &str, report: &mut Report) -> Vec<Key<Viseme>> {
    let cues = actor.visemes.iter().map(|key| &key.frame);
    let frames = scope.cues.key_frames(cues, KeyKind::Stepped, path, report);
    let mut keys = Vec::new();
    for (key, frame) in actor.visemes.iter().zip(frames) {
        keys.push(Key {
            frame,
            value: key.value,
            ease: Ease::Hold,
        });
    }
    keys.sort_by_key(|key| key.frame);
    keys
}

fn holds(actor: &doc::Actor, scope: &Scope, actor_path: &str, report: &mut Report) -> Vec<Hold> {
    let mut holds = Vec::new();
    for (index, hold) in actor.holds.iter().enumerate() {
        let path = format!("{actor_path}/holds/{index}");
        let frames = scope
            .cues
            .span(&hold.start_frame, &hold.frames, &path, report);
        let release_path = format!("{path}/releaseTo");
        let release_to = hold
            .release_to
            .as_ref()
            .and_then(|name| scope.names.place(name, &release_path, report))
            .map(|on| scope.names.part_for(on, &[doc::Role::Top]));
        let Some(prop) = scope
            .names
            .props
            .find(&hold.prop, &format!("{path}/prop"), report)
        else {
            continue;
        };
        holds.push(Hold {
            origin: Origin {
                path,
                allow: hold.allow.clone(),
            },
            prop,
            hand: hold.hand,
            first_frame: frames.start,
            last_frame: frames.end - 1,
            release_to,
            is_picked_up: true,
            flight: None,
        });
    }
    holds.sort_by_key(|hold| hold.first_frame);
    holds
}

/// Reports two holds of the same prop that overlap in time.
fn check_one_hand_at_a_time(actors: &[Actor], scene: &doc::Scene, report: &mut Report) {
    let mut holds: Vec<&Hold> = actors.iter().flat_map(|actor| &actor.holds).collect();
    holds.retain(|hold| !report.overlaps_repair(&hold.origin.path));
    holds.sort_by_key(|hold| (hold.prop, hold.first_frame, hold.last_frame));
    for pair in holds.windows(2) {
        let earlier = pair[0];
        let later = pair[1];
        if earlier.prop == later.prop && later.first_frame <= earlier.last_frame {
            let message = format!(
                "`{}` is still held until frame {}",
                scene.props[earlier.prop].id, earlier.last_frame
            );
            let problem = Diagnostic::new(
                Code::InvalidValue,
                format!("{}/startFrame", later.origin.path),
                message,
            );
            report.error(problem.with_help(format!(
                "start on frame {} or later",
                earlier.last_frame + 1
            )));
        }
    }
}
