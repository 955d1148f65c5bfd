//! Checks a camera's fields against one another.

use crate::doc::CameraRig;
use crate::value::Target;
use crate::{Code, Diagnostic, Report};

/// Warns of fields that others override, and checks that an over-the-shoulder shot names an actor
/// who is not one of its subjects.
pub fn camera(camera: &CameraRig, path: &str, report: &mut Report) {
    let mut overruled = |field: &str, is_given: bool, by: &str| {
        if is_given {
            let message = format!("`{by}` takes the place of `{field}`");
            report.no_effect(format!("{path}/{field}"), message);
        }
    };
    let Some(framing) = &camera.frame else {
        if camera.follow.is_some() {
            overruled("positionM", camera.position_m.is_some(), "follow");
        }
        if camera.look_at.is_some() {
            overruled("lookAtM", camera.look_at_m.is_some(), "lookAt");
        }
        return;
    };
    overruled("positionM", camera.position_m.is_some(), "frame");
    overruled("lookAtM", camera.look_at_m.is_some(), "frame");
    overruled("lookAt", camera.look_at.is_some(), "frame");
    overruled("follow", camera.follow.is_some(), "frame");

    if let Some(over) = &framing.over
        && (!matches!(over, Target::Actor(_)) || framing.subjects.contains(over))
    {
        let message = "expected `actor:ID`, for an actor who is not a subject";
        let help = "`over` is the listener whose shoulder is in the foreground";
        let problem = Diagnostic::new(Code::InvalidValue, format!("{path}/frame/over"), message);
        report.error(problem.with_help(help));
    }
}
