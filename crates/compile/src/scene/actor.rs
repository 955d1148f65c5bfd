//! Compiles a scene's actors.
//!
//! An actor is one character's part in a scene. A *facing* is the direction in which it stands, a
//! *float* is a time off the floor, a *hold* is a time spent carrying a prop, and a *viseme* is a
//! mouth shape. Each `path` is the JSON Pointer at which an error is reported.

use super::draft::Facing;
use super::scope::Scope;
use super::{cut_off, gestures};
use crate::timing::{KeyKind, LineId};
use reelwright_motion::keys::{Key, Track};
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
pub(super) fn draft_all(scene: &doc::Scene, scope: &Scope, report: &mut Report) -> Cast {
    let mut cast = Cast::default();
    for (index, written) in scene.actors.iter().enumerate() {
        let path = format!("{}/actors/{index}", scope.path);
        let facing = facing(written, scope, &path, report);
        cast.actors
            .extend(draft(written, index, facing.as_ref(), scope, path, report));

        let has_shorthand = |track: &Track<Facing>| {
            track
                .keys()
                .iter()
                .any(|key| !matches!(key.value, Facing::Deg(_)))
        };
        if let Some(track) = facing.filter(has_shorthand) {
            cast.facings.insert(index, track);
        }
    }
    check_one_hand_at_a_time(&cast.actors, scene, report);
    cast
}

fn draft(
    written: &doc::Actor,
    index: usize,
    facing: Option<&Track<Facing>>,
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
                .and_then(|name| names.place(name, &format!("{path}/on"), report)),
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
    let position_m = cues.track(&written.position_m, &position_path, report, |point_m| {
        point_m.0
    });
    cut_off::check_walk(&position_m, scope, &position_path, report);

    let angle_or_placeholder = |facing: &Facing| match facing {
        Facing::Deg(angle_deg) => *angle_deg,
        Facing::Travel | Facing::Toward(_) => 0.0,
    };

    // Every field is read before the figure is needed, so that all of their faults are reported.
    Some(Actor {
        id: written.id.clone(),
        seed: episode.seed(written.seed, &written.id),
        acting: written.acting,
        visible: cues.visibility(&written.visible, &below("visible"), report),
        position_m,
        facing_deg: facing.map(|track| track.map(angle_or_placeholder)),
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
        lines: lines(written, index, scope, report),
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

fn lines(written: &doc::Actor, actor: usize, scope: &Scope, report: &mut Report) -> Vec<Line> {
    let episode = scope.episode;
    let mut lines = Vec::new();
    for (line, speech) in written.speech.iter().enumerate() {
        let id = LineId {
            scene: scope.index,
            actor,
            line,
        };
        let frames = episode.schedule.line_frames(id);
        cut_off::check_line(&frames, scope, &id.path(), report);
        lines.push(Line {
            id: speech.id.clone(),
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
            .and_then(|name| scope.names.place(name, &release_path, report));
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
