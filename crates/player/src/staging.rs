//! Plays a scene through without drawing it, and warns of what a director would stop for.

use crate::scene::Playing;
use crate::sight::{Body, Obstacle, obstacle, side_of_line};
use glam::{Vec2, Vec3};
use reelwright_character::Pose;
use reelwright_draw::Camera;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::{Actor, Allowance, Posture, Shot};
use reelwright_spec::value::Target;
use std::collections::BTreeMap;
use std::ops::Range;

/// A hand that ends further than this from its mark has missed.
const MISS_M: f32 = 0.02;
/// A long line is judged on this many of its frames.
const LOOKS_PER_LINE: usize = 24;

struct Notes<'a> {
    playing: &'a Playing<'a>,
    warnings: Vec<Diagnostic>,
}

pub fn check(playing: &Playing) -> Vec<Diagnostic> {
    let mut notes = Notes {
        playing,
        warnings: Vec::new(),
    };
    for (index, actor) in playing.scene.actors.iter().enumerate() {
        notes.speaker(index, actor);
        notes.path(index, actor);
        notes.hands(index, actor);
    }
    for (index, shot) in playing.scene.shots.iter().enumerate() {
        notes.camera(shot);
        notes.cut(
            shot,
            index
                .checked_sub(1)
                .map(|before| &playing.scene.shots[before]),
        );
    }
    notes.warnings
}

fn is_in_frame(body: &Body, camera: &Camera) -> bool {
    let inside =
        |pixel: Vec2| pixel.cmpge(Vec2::ZERO).all() && pixel.cmple(camera.centre_px() * 2.0).all();
    body.visible
        && body
            .face_m(camera.position_m)
            .into_iter()
            .any(|point_m| camera.pixel_of(point_m).is_some_and(inside))
}

fn span(frames: &[u32]) -> String {
    match frames {
        [first, .., last] => format!("frames {first}-{last}"),
        _ => format!("frame {}", frames.first().unwrap_or(&0)),
    }
}

impl Notes<'_> {
    /// The part of some frames that the scene shows.
    fn shown(&self, start: u32, frames: u32) -> Range<u32> {
        start.max(self.playing.scene.start_frame)
            ..start
                .saturating_add(frames)
                .min(self.playing.plan.end_frame)
    }

    /// Whether the scene, the shot at `frame`, or any of `lists` allows it.
    fn allows(&self, fault: Allowance, frame: u32, lists: &[&[Allowance]]) -> bool {
        let all = [
            &self.playing.scene.allow[..],
            &self.playing.shot_at(frame).allow,
        ];
        all.iter().chain(lists).any(|list| list.contains(&fault))
    }

    fn warn(&mut self, fault: Allowance, path: &str, message: String, fix: &str) {
        let code = reelwright_spec::Code::from(fault);
        self.warnings
            .push(Diagnostic::new(code, path, message).with_help(format!(
                "{fix}; or, if it is meant, add \"allow\": [\"{code}\"]"
            )));
    }

    /// A cut to a listener is ordinary, so a line is faulted only if its speaker is unseen for most of it.
    fn speaker(&mut self, index: usize, actor: &Actor) {
        let playing = self.playing;
        for line in &actor.speech {
            let frames = self.shown(line.start_frame, line.frames);
            let looks: Vec<_> = frames
                .clone()
                .step_by(frames.len().div_ceil(LOOKS_PER_LINE).max(1))
                .chain(frames.last())
                .collect();
            let mut unseen: BTreeMap<Allowance, (Vec<u32>, String)> = BTreeMap::new();
            for &frame in &looks {
                let (camera, bodies, placing) = (
                    playing.camera(frame),
                    playing.bodies(frame),
                    playing.placing(frame),
                );
                let obstacles = bodies[index].face_m(camera.position_m).map(|point_m| {
                    obstacle(&placing, &bodies, Some(index), camera.position_m, point_m)
                });
                let (fault, what) = match obstacles.iter().flatten().nth(2) {
                    _ if !is_in_frame(&bodies[index], &camera) => {
                        (Allowance::SpeakerOffScreen, "off screen".into())
                    }
                    Some(Obstacle::Element(id)) => {
                        (Allowance::SpeakerHidden, format!("hidden by `{id}`"))
                    }
                    Some(Obstacle::Actor(other)) => (
                        Allowance::SpeakerHidden,
                        format!("hidden by `{}`", playing.scene.actors[*other].id),
                    ),
                    None => continue,
                };
                if !self.allows(fault, frame, &[&actor.allow, &line.allow]) {
                    unseen
                        .entry(fault)
                        .or_insert((Vec::new(), what))
                        .0
                        .push(frame);
                }
            }
            let mostly =
                2 * unseen.values().map(|found| found.0.len()).sum::<usize>() > looks.len();
            if let Some((fault, (frames, what))) = unseen
                .into_iter()
                .max_by_key(|(_, found)| found.0.len())
                .filter(|_| mostly)
            {
                let message = format!(
                    "`{}` speaks {what} on {} of the shot `{}`",
                    actor.id,
                    span(&frames),
                    playing.shot_at(frames[0]).id
                );
                self.warn(fault, &line.path, message, "move the camera or the actor");
            }
        }
    }

    fn path(&mut self, index: usize, actor: &Actor) {
        let (playing, figure) = (self.playing, self.playing.figure(index));
        let seats: Vec<_> = actor
            .posture
            .keys()
            .iter()
            .filter_map(|key| {
                if let Some(Target::Element(id)) = &key.to.on {
                    Some(id)
                } else {
                    None
                }
            })
            .collect();
        let mut crossed: BTreeMap<String, Vec<u32>> = BTreeMap::new();
        for frame in playing.scene.start_frame..playing.plan.end_frame {
            let [from_m, to_m] = [frame, frame + 1].map(|frame| actor.position_m.point_at(frame));
            if from_m == to_m
                || !actor.visible.held_at(frame)
                || playing.plan.travels[index].footing(frame).is_none()
            {
                continue;
            }
            let (state, placing) = (playing.own_state(index, frame), playing.placing(frame));
            let top_m = (figure.leg_m + figure.trunk_m)
                * if state.share_of(Posture::Stand) > 0.5 {
                    1.0
                } else {
                    0.5
                };
            let heights_m = [0.28, 0.4, 0.52, 0.64, 0.76, 0.88, 1.0]
                .map(|share| state.lift_m + Vec3::Y * top_m * share);
            let mut hits = heights_m
                .into_iter()
                .filter_map(|up_m| placing.collision(from_m + up_m, to_m + up_m));
            // An actor has to step into the space of its own seat.
            let hit = hits.find(|id| !seats.iter().any(|seat| placing.is_part_of(id, seat)));
            if let Some(id) =
                hit.filter(|_| !self.allows(Allowance::ThroughElement, frame, &[&actor.allow]))
            {
                crossed.entry(id.into()).or_default().push(frame);
            }
        }
        for (id, frames) in crossed {
            let message = format!("`{}` walks through `{id}` on {}", actor.id, span(&frames));
            self.warn(
                Allowance::ThroughElement,
                &format!("{}/positionM", actor.path),
                message,
                "add a key that goes round it",
            );
        }
    }

    fn hands(&mut self, index: usize, actor: &Actor) {
        let playing = self.playing;
        let gestures = actor
            .gestures
            .iter()
            .filter(|cue| cue.target.is_some())
            .map(|cue| {
                let target = cue
                    .target
                    .as_ref()
                    .map(ToString::to_string)
                    .unwrap_or_default();
                (
                    cue.start_frame + playing.frames_of(cue) / 2,
                    format!("`{target}`"),
                    &cue.allow,
                    &cue.path,
                )
            });
        let holds = actor.holds.iter().flat_map(|hold| {
            let ends = [
                (hold.start_frame, format!("`{}`", hold.prop)),
                (
                    hold.last_frame(),
                    format!("the place to put `{}` down", hold.prop),
                ),
            ];
            // A prop that is in the hand as the scene opens or closes is never seen to be taken or left.
            let seen = ends.into_iter().filter(|end| {
                end.0 > playing.scene.start_frame && end.0 + 1 < playing.plan.end_frame
            });
            seen.map(|(frame, what)| (frame, what, &hold.allow, &hold.path))
        });
        for (frame, what, allow, path) in gestures
            .chain(holds)
            .filter(|moment| !self.shown(moment.0, 1).is_empty())
            .collect::<Vec<_>>()
        {
            let pose = Pose::solve(playing.figure(index), &playing.state(index, frame));
            let short_m = pose
                .arms
                .iter()
                .filter(|arm| arm.contact > 0.8)
                .map(|arm| arm.shortfall_m.length())
                .fold(0.0, f32::max);
            if short_m > MISS_M
                && !self.allows(Allowance::OutOfReach, frame, &[&actor.allow, allow])
            {
                let message = format!(
                    "on frame {frame} the hand of `{}` is {:.0} cm short of {what}",
                    actor.id,
                    short_m * 100.0
                );
                self.warn(Allowance::OutOfReach, path, message, "bring them closer");
            }
        }
    }

    fn camera(&mut self, shot: &Shot) {
        let mut inside: BTreeMap<String, Vec<u32>> = BTreeMap::new();
        for frame in self
            .playing
            .frames_of_shot(shot)
            .filter(|&frame| !self.allows(Allowance::CameraInside, frame, &[]))
        {
            let placing = self.playing.placing(frame);
            placing
                .around(self.playing.camera_state(frame).position_m)
                .into_iter()
                .for_each(|id| inside.entry(id.into()).or_default().push(frame));
        }
        for (id, frames) in inside {
            let message = format!(
                "the camera of the shot `{}` is inside `{id}` on {}",
                shot.id,
                span(&frames)
            );
            self.warn(
                Allowance::CameraInside,
                &format!("{}/camera", shot.path),
                message,
                "move the camera, or make a wall `wild`",
            );
        }
    }

    fn cut(&mut self, shot: &Shot, before: Option<&Shot>) {
        let playing = self.playing;
        let Some(((before, frame), pair)) = before
            .zip(playing.frames_of_shot(shot).next())
            .and_then(|cut| Some((cut, playing.speakers(cut.1)?)))
        else {
            return;
        };
        let bodies = pair.map(|index| playing.body(index, frame));
        let sides = [frame - 1, frame].map(|frame| {
            let camera = playing.camera(frame);
            side_of_line(bodies.each_ref(), camera.position_m)
                .filter(|_| bodies.iter().any(|body| is_in_frame(body, &camera)))
        });
        if matches!(sides, [Some(a), Some(b)] if a != b)
            && !self.allows(Allowance::CrossedLine, frame, &[])
        {
            let [first, second] = pair.map(|index| &playing.scene.actors[index].id);
            let message = format!(
                "on frame {frame} the cut from `{}` to `{}` crosses the line between `{first}` and `{second}`",
                before.id, shot.id
            );
            self.warn(
                Allowance::CrossedLine,
                &shot.path,
                message,
                "keep the camera on one side of them, so that they do not swap places",
            );
        }
    }
}
