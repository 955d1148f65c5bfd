//! The built-in scripts that move an element.

use crate::args::Args;
use crate::hooks::{Entity, Outcome, Script, Tick};
use glam::Vec3;
use reelwright_util::Seed;
use reelwright_util::math::{elevation_deg_of, heading, sin_turns, yaw_deg_of};

/// A script that only has `on_update`.
struct Motion<F>(F);

impl<F: Fn(&mut Entity, &Tick) -> Outcome + Send + Sync> Script for Motion<F> {
    fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
        self.0(entity, tick)
    }
}

type Made = Outcome<Box<dyn Script>>;

fn timed(change: impl Fn(&mut Entity, f64) + Send + Sync + 'static) -> Made {
    Ok(Box::new(Motion(move |entity: &mut Entity, tick: &Tick| {
        change(entity, tick.time_sec);
        Ok(())
    })))
}

type Angle = fn(&mut Entity) -> &mut f32;
const ABOUT_X: (&str, Angle) = ("x", |entity| &mut entity.tilt_deg);
const ABOUT_Y: (&str, Angle) = ("y", |entity| &mut entity.yaw_deg);
const ABOUT_Z: (&str, Angle) = ("z", |entity| &mut entity.roll_deg);

/// Whole turns are taken off first, so that the tenth hour is as smooth as the first.
fn wave(turns: f64) -> f32 {
    sin_turns((turns % 1.0) as f32)
}

fn shift(entity: &mut Entity, offset_m: Vec3) {
    entity.position_m = (Vec3::from(entity.position_m) + offset_m).into();
}

pub fn rotate(args: &mut Args) -> Made {
    let (deg_per_sec, angle) = (
        args.number("degreesPerSecond", 45.0)?,
        args.word("axis", &[ABOUT_Y, ABOUT_X, ABOUT_Z])?,
    );
    timed(move |entity, time_sec| *angle(entity) += (deg_per_sec * time_sec % 360.0) as f32)
}

pub fn bob(args: &mut Args) -> Made {
    let (height_m, hz) = (args.number("heightM", 0.1)? as f32, args.number("hz", 0.5)?);
    timed(move |entity, time_sec| shift(entity, Vec3::Y * height_m * wave(hz * time_sec)))
}

pub fn orbit(args: &mut Args) -> Made {
    let (radius_m, deg_per_sec) = (
        args.number("radiusM", 1.0)? as f32,
        args.number("degreesPerSecond", 45.0)?,
    );
    let start_deg = args.number("startDeg", 0.0)?;
    timed(move |entity, time_sec| {
        shift(
            entity,
            heading(((start_deg + deg_per_sec * time_sec) % 360.0) as f32, 0.0) * radius_m,
        )
    })
}

pub fn swing(args: &mut Args) -> Made {
    let (reach_deg, hz) = (
        args.number("degrees", 20.0)? as f32,
        args.number("hz", 0.5)?,
    );
    let angle = args.word("axis", &[ABOUT_Z, ABOUT_X, ABOUT_Y])?;
    timed(move |entity, time_sec| *angle(entity) += reach_deg * wave(hz * time_sec))
}

fn face(entity: &mut Entity, way: Vec3, tilts: bool) {
    if way.with_y(0.0) != Vec3::ZERO {
        entity.yaw_deg = yaw_deg_of(way);
    }
    if tilts && way != Vec3::ZERO {
        entity.tilt_deg = -elevation_deg_of(way);
    }
}

pub fn look_at(args: &mut Args) -> Made {
    let (target, tilts) = (args.target("target")?, args.switch("tilts", true)?);
    Ok(Box::new(Motion(move |entity: &mut Entity, tick: &Tick| {
        face(
            entity,
            (tick.locate)(&target)? - Vec3::from(entity.position_m),
            tilts,
        );
        Ok(())
    })))
}

pub fn follow_path(args: &mut Args) -> Made {
    /// It faces from where it was this long ago to where it will be this long hence, and so turns corners smoothly.
    const TURN_SEC: f64 = 0.2;
    let (mut points_m, speed_mps) = (args.points("pointsM")?, args.number("speedMps", 1.0)?);
    let loops = args.switch("loops", true)?;
    points_m.extend(loops.then_some(points_m[0]));
    let mut marks_m = vec![0.0];
    points_m.windows(2).for_each(|pair| {
        marks_m.push(marks_m[marks_m.len() - 1] + f64::from(pair[0].distance(pair[1])))
    });
    let length_m = Some(marks_m[marks_m.len() - 1])
        .filter(|length_m| *length_m > 0.0)
        .ok_or("the path has no length")?;
    let held = move |along_m: f64| {
        if loops {
            along_m.rem_euclid(length_m)
        } else {
            along_m.clamp(0.0, length_m)
        }
    };
    let point_at = move |along_m: f64| {
        let next = marks_m
            .partition_point(|mark_m| *mark_m < held(along_m))
            .clamp(1, marks_m.len() - 1);
        let share = (held(along_m) - marks_m[next - 1])
            / (marks_m[next] - marks_m[next - 1]).max(f64::MIN_POSITIVE);
        points_m[next - 1].lerp(points_m[next], share as f32)
    };
    timed(move |entity, time_sec| {
        let (along_m, turn_m) = (held(speed_mps * time_sec), speed_mps * TURN_SEC);
        entity.position_m = point_at(along_m).into();
        face(
            entity,
            point_at(along_m + turn_m) - point_at(along_m - turn_m),
            false,
        );
    })
}

pub fn flicker(args: &mut Args) -> Made {
    let (depth, hz) = (args.number("depth", 0.5)? as f32, args.number("hz", 8.0)?);
    if !(0.0..=1.0).contains(&depth) {
        return Err("expected a `depth` from 0 to 1".into());
    }
    timed(move |entity, time_sec| {
        entity.brightness *= 1.0 - depth * (0.5 + 0.5 * Seed(entity.seed).noise(hz * time_sec))
    })
}
