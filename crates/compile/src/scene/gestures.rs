//! Compiles an actor's gestures.

use super::scope::Scope;
use reelwright_motion::scene::{GestureCue, Origin};
use reelwright_spec::doc::{self, Gesture};
use reelwright_spec::{Code, Diagnostic, Report, value};

/// The actor's gestures, sorted by start frame. An unknown gesture is reported and left out.
pub(super) fn of_actor(
    actor: &doc::Actor,
    scope: &Scope,
    actor_path: &str,
    report: &mut Report,
) -> Vec<GestureCue> {
    let mut cues = Vec::new();
    for (index, cue) in actor.gestures.iter().enumerate() {
        let path = format!("{actor_path}/gestures/{index}");
        let timing = scope
            .cues
            .timing(Some(&cue.start_frame), cue.frames.as_ref(), &path, report);
        let target_path = format!("{path}/target");
        let target = (cue.target.as_ref()).and_then(|name| {
            scope
                .names
                .actors_target(&actor.id, name, &target_path, report)
        });
        let Some(gesture) =
            scope
                .episode
                .catalog
                .gestures
                .find(&cue.id, &format!("{path}/id"), report)
        else {
            continue;
        };
        check_target(cue, &gesture, &target_path, report);

        let natural_frames =
            (gesture.duration_sec * scope.episode.settings.rate.hz()).round() as u32;
        let length_frames = timing.length_frames.unwrap_or(natural_frames.max(1));
        let frames = timing.start_frame..timing.start_frame + length_frames;
        scope.cues.check_plays(&frames, &path, report);
        cues.push(GestureCue {
            origin: Origin {
                path,
                allow: cue.allow.clone(),
            },
            gesture,
            frames,
            hand: cue.hand,
            intensity: cue.intensity,
            target,
        });
    }
    cues.sort_by_key(|cue| cue.frames.start);
    cues
}

fn check_target(cue: &doc::GestureCue, gesture: &Gesture, path: &str, report: &mut Report) {
    if gesture.is_paired() && !matches!(cue.target, Some(value::Target::Actor(_))) {
        let problem = Diagnostic::new(
            Code::InvalidValue,
            path,
            format!("`{}` needs a partner", gesture.id),
        );
        let help = "write it on both actors, each with \"target\": \"actor:\" and the other's id";
        report.error(problem.with_help(help));
    } else if cue.target.is_some() && !gesture.hand_keys().any(|key| key.from.follows_target()) {
        report.no_effect(path, format!("`{}` has no use for a target", gesture.id));
    }
}
