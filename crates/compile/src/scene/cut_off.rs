//! Finds the lines that miss their scene, and the lines and walks that the episode's end cuts off.
//!
//! A cut to the next scene in the middle of either is ordinary editing, and is not reported.

use super::scope::Scope;
use glam::Vec3;
use reelwright_motion::keys::Track;
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::Ease;
use std::ops::Range;

/// Checks the line at `path`, which is spoken on `frames`.
///
/// A line outside its scene is an error, since it would be heard and subtitled in another.
pub(super) fn check_line(frames: &Range<u32>, scope: &Scope, path: &str, report: &mut Report) {
    let Some(window) = scope.cues.window.filter(|_| !report.overlaps_repair(path)) else {
        return;
    };
    let start_path = format!("{path}/startFrame");
    if let Some(problem) = window.miss(frames, "this line", Code::InvalidValue, &start_path) {
        report.error(problem);
    } else if frames.end > scope.episode.schedule.duration_frames {
        report.warning(cut_off("this line", frames.end - 1, scope, path));
    }
}

/// Checks the action at `path`, which takes `frames`.
pub(super) fn check_action(frames: &Range<u32>, scope: &Scope, path: &str, report: &mut Report) {
    scope.cues.check_plays(frames, path, report);
    let end_frame = scope.episode.schedule.duration_frames;
    if scope.cues.window.is_some()
        && frames.start < end_frame
        && frames.end > end_frame
        && !report.overlaps_repair(path)
    {
        report.warning(cut_off("this action", frames.end - 1, scope, path));
    }
}

/// Checks the track at `path`, which is an actor's position.
pub(super) fn check_walk(position_m: &Track<Vec3>, scope: &Scope, path: &str, report: &mut Report) {
    let end_frame = scope.episode.schedule.duration_frames;
    let is_last_scene = (scope.cues.window).is_some_and(|window| window.end_frame == end_frame);
    if !is_last_scene || report.overlaps_repair(path) {
        return;
    }
    for pair in position_m.keys().windows(2) {
        let from = &pair[0];
        let to = &pair[1];
        let is_moving = from.value != to.value && from.ease != Ease::Hold;
        if is_moving && from.frame < end_frame && to.frame > end_frame {
            report.warning(cut_off("this walk", to.frame, scope, path));
        }
    }
}

fn cut_off(subject: &str, last_frame: u32, scope: &Scope, path: &str) -> Diagnostic {
    let message = format!(
        "{subject} is cut off: it ends on frame {last_frame}, and the episode on frame {}",
        scope.episode.schedule.duration_frames - 1
    );
    let help = "start it earlier, or make the episode longer";
    Diagnostic::new(Code::NoEffect, path, message).with_help(help)
}
