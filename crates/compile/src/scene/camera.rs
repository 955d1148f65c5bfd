//! Compiles a shot's camera as far as can be done without playing the scene.

use super::draft::{CameraDraft, Follow};
use super::scope::Scope;
use crate::framing::Framing;
use crate::timing::Cues;
use glam::Vec3;
use reelwright_motion::keys::Track;
use reelwright_motion::scene::{CameraKeys, Shake, Target};
use reelwright_spec::doc::{self, CameraRig};
use reelwright_spec::track as written;
use reelwright_spec::value::Xyz;
use reelwright_spec::{Code, Diagnostic, Report, check};

/// A camera has no direction if its look-at point is nearer than this.
const MIN_AIM_M: f32 = 1e-4;

/// Times the camera's keys, and resolves the targets of `frame`, `follow` and `lookAt`. Those three
/// are shorthand, which becomes keys when the scene is solved. `cues` are the shot's.
pub(super) fn draft(
    rig: &CameraRig,
    shot_id: &str,
    cues: Cues,
    scope: &Scope,
    path: &str,
    report: &mut Report,
) -> CameraDraft {
    check::camera(rig, path, report);
    let names = &scope.names;
    let follow = rig.follow.as_ref().and_then(|follow| {
        Some(Follow {
            target: names.cameras_target(
                &follow.target,
                &format!("{path}/follow/target"),
                report,
            )?,
            offset_m: follow.offset_m.0,
            smooth_frames: follow.smooth_frames,
        })
    });
    let look_at = rig.look_at.as_ref();
    let draft = CameraDraft {
        keys: written_keys(rig, shot_id, cues, scope, path, report),
        has_own_lens: rig.lens_mm.is_some(),
        has_own_aim: rig.look_at_m.is_some(),
        look_at: look_at
            .and_then(|name| names.cameras_target(name, &format!("{path}/lookAt"), report)),
        follow,
        framing: (rig.frame.as_ref())
            .map(|asked| framing(asked, scope, &format!("{path}/frame"), report)),
    };

    let has_shorthand = rig.frame.is_some() || rig.follow.is_some() || rig.look_at.is_some();
    if !has_shorthand && !report.overlaps_repair(path) {
        check_aim(&draft.keys, path, report);
    }
    draft
}

fn written_keys(
    rig: &CameraRig,
    shot_id: &str,
    cues: Cues,
    scope: &Scope,
    path: &str,
    report: &mut Report,
) -> CameraKeys {
    let mut points_m = |track: &Option<written::Track<Xyz>>, key: &str, default_m: Vec3| match track
    {
        Some(track) => cues.track(track, &format!("{path}/{key}"), report, |point_m| point_m.0),
        None => Track::constant(default_m),
    };
    let position_m = points_m(&rig.position_m, "positionM", CameraRig::DEFAULT_POSITION_M);
    let look_at_m = points_m(&rig.look_at_m, "lookAtM", CameraRig::DEFAULT_LOOK_AT_M);
    let lens_mm = match &rig.lens_mm {
        Some(track) => cues.track(track, &format!("{path}/lensMm"), report, |lens_mm| {
            lens_mm.0
        }),
        None => Track::constant(CameraRig::DEFAULT_LENS_MM),
    };
    let roll_deg = match &rig.roll_deg {
        Some(track) => cues.track(track, &format!("{path}/rollDeg"), report, |roll_deg| {
            *roll_deg
        }),
        None => Track::constant(0.0),
    };
    let shake = rig.shake.as_ref().map(|shake| Shake {
        amplitude_m: shake.amplitude,
        frequency_hz: shake.frequency_hz,
        seed: scope.episode.seed(shake.seed, shot_id).named("shake"),
    });
    CameraKeys {
        position_m,
        look_at_m,
        lens_mm,
        fit: rig.fit,
        roll_deg,
        shake,
    }
}

fn framing(asked: &doc::Framing, scope: &Scope, path: &str, report: &mut Report) -> Framing {
    let mut subjects = Vec::new();
    for (index, name) in asked.subjects.iter().enumerate() {
        subjects.extend(scope.names.cameras_target(
            name,
            &format!("{path}/subjects/{index}"),
            report,
        ));
    }
    let over = asked.over.as_ref();
    let over = match over.and_then(|name| {
        scope
            .names
            .cameras_target(name, &format!("{path}/over"), report)
    }) {
        Some(Target::Actor(index)) => Some(index),
        _ => None,
    };
    Framing {
        subjects,
        size: asked.size,
        over,
        from_deg: asked.from_deg,
        above_deg: asked.above_deg,
        is_chosen: false,
    }
}

/// Reports the first key on which the camera's look-at point is its own position.
fn check_aim(keys: &CameraKeys, path: &str, report: &mut Report) {
    let all_keys = keys.position_m.keys().iter().chain(keys.look_at_m.keys());
    let has_no_aim =
        |&frame: &u32| keys.position_m.at(frame).distance(keys.look_at_m.at(frame)) < MIN_AIM_M;
    if let Some(frame) = all_keys.map(|key| key.frame).find(has_no_aim) {
        let message = format!("on frame {frame} the camera looks at its own position");
        let problem = Diagnostic::new(Code::InvalidValue, format!("{path}/lookAtM"), message);
        report.error(problem.with_help("move `lookAtM` to a point in front of `positionM`"));
    }
}
