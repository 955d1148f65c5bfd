//! What the schema cannot say about a camera: what it names, and which of its fields overrule which.

use super::check_timeline::SceneNames;
use super::report::Report;
use crate::doc::CameraRig;
use crate::track::Track;
use crate::value::{Target, Xyz};
use crate::{Code, Diagnostic};

pub(super) fn check(camera: &CameraRig, names: &SceneNames, path: &str, report: &mut Report) {
    let (framing, follow) = (camera.frame.as_ref(), camera.follow.as_ref());
    let subjects = framing
        .iter()
        .flat_map(|framing| framing.subjects.iter().enumerate());
    let subjects =
        subjects.map(|(index, target)| (Some(target), format!("frame/subjects/{index}")));
    let over = framing.and_then(|framing| framing.over.as_ref());
    let others = [
        (camera.look_at.as_ref(), "lookAt"),
        (follow.map(|follow| &follow.target), "follow/target"),
        (over, "frame/over"),
    ];
    for (target, field) in subjects.chain(others.map(|(target, field)| (target, field.to_string())))
    {
        let path = format!("{path}/{field}");
        match target {
            Some(Target::Camera) => report.error(Diagnostic::new(
                Code::InvalidValue,
                path,
                "a camera cannot be its own target",
            )),
            Some(target) => names.require(target, path, report),
            None => {}
        }
    }
    if over.is_some_and(|over| {
        !matches!(over, Target::Actor(_))
            || framing.is_some_and(|framing| framing.subjects.contains(over))
    }) {
        let problem = Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/frame/over"),
            "expected `actor:ID`, for an actor who is not a subject",
        );
        report
            .error(problem.with_help("`over` is the listener whose shoulder is in the foreground"));
    }
    let first_of =
        |fields: &[(&'static str, bool)]| fields.iter().find(|field| field.1).map(|field| field.0);
    let frames = ("frame", framing.is_some());
    let overruled = [
        (
            "positionM",
            camera.position_m.is_some(),
            first_of(&[frames, ("follow", follow.is_some())]),
        ),
        (
            "lookAtM",
            camera.look_at_m.is_some(),
            first_of(&[frames, ("lookAt", camera.look_at.is_some())]),
        ),
        ("lookAt", camera.look_at.is_some(), first_of(&[frames])),
        ("follow", follow.is_some(), first_of(&[frames])),
    ];
    for (field, by) in overruled
        .into_iter()
        .filter_map(|(field, given, by)| Some((field, by.filter(|_| given)?)))
    {
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{path}/{field}"),
            format!("`{by}` takes the place of `{field}`"),
        ));
    }
    if framing.is_none()
        && follow.is_none()
        && camera.look_at.is_none()
        && !report.is_repaired(path)
    {
        check_aim(camera, path, report);
    }
}

fn check_aim(camera: &CameraRig, path: &str, report: &mut Report) {
    let or_default = |track: &Option<Track<Xyz>>, default| {
        track.clone().unwrap_or(Track::constant(Xyz(default)))
    };
    let positions = or_default(&camera.position_m, CameraRig::DEFAULT_POSITION_M);
    let aims = or_default(&camera.look_at_m, CameraRig::DEFAULT_LOOK_AT_M);
    let mut key_frames = positions
        .keys()
        .iter()
        .chain(aims.keys())
        .map(|key| key.frame);
    if let Some(frame) =
        key_frames.find(|&frame| positions.point_at(frame).distance(aims.point_at(frame)) < 1e-4)
    {
        let message = format!("on frame {frame} the camera looks at its own position");
        let problem = Diagnostic::new(Code::InvalidValue, format!("{path}/lookAtM"), message);
        report.error(problem.with_help("move `lookAtM` to a point in front of `positionM`"));
    }
}
