//! The built-in scripts that animate an element (one object of a set).
//!
//! Each `pub(super)` function is a factory: it reads the script's arguments and returns the script.

use super::args::Args;
use super::path::Path;
use crate::hooks::{Entity, Outcome, Script, Tick};
use glam::Vec3;
use reelwright_util::Seed;
use reelwright_util::math::{elevation_deg_of, heading, sin_turns, yaw_deg_of};

/// An element on a path faces from where it was this long ago to where it will be this long from
/// now, and so turns corners smoothly.
const PATH_TURN_SEC: f64 = 0.2;

/// A script that has only `on_update`.
struct Motion<F>(F);

impl<F: Fn(&mut Entity, &Tick) -> Outcome + Send + Sync> Script for Motion<F> {
    fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
        self.0(entity, tick)
    }
}

/// A motion that needs only the time, in seconds, and cannot fail.
fn over_time(change: impl Fn(&mut Entity, f64) + Send + Sync + 'static) -> Box<dyn Script> {
    Box::new(Motion(move |entity: &mut Entity, tick: &Tick| {
        change(entity, tick.time_sec);
        Ok(())
    }))
}

#[derive(Clone, Copy)]
enum Axis {
    X,
    Y,
    Z,
}

fn turn(entity: &mut Entity, axis: Axis, angle_deg: f32) {
    match axis {
        Axis::X => entity.tilt_deg += angle_deg,
        Axis::Y => entity.yaw_deg += angle_deg,
        Axis::Z => entity.roll_deg += angle_deg,
    }
}

fn shift(entity: &mut Entity, offset_m: Vec3) {
    entity.position_m = (Vec3::from(entity.position_m) + offset_m).into();
}

/// Turns an element about the vertical to face along `direction`, unless that is straight up or
/// down.
fn yaw_toward(entity: &mut Entity, direction: Vec3) {
    if direction.with_y(0.0) != Vec3::ZERO {
        entity.yaw_deg = yaw_deg_of(direction);
    }
}

/// A sine wave. Whole turns are taken off first, so that the tenth hour is as smooth as the first.
fn wave(turns: f64) -> f32 {
    sin_turns((turns % 1.0) as f32)
}

pub(super) fn rotate(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let deg_per_sec = args.number("degreesPerSecond", 45.0)?;
    let axis = args.word("axis", &[("y", Axis::Y), ("x", Axis::X), ("z", Axis::Z)])?;
    Ok(over_time(move |entity, time_sec| {
        turn(entity, axis, (deg_per_sec * time_sec % 360.0) as f32);
    }))
}

pub(super) fn bob(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let height_m = args.number("heightM", 0.1)? as f32;
    let hz = args.number("hz", 0.5)?;
    Ok(over_time(move |entity, time_sec| {
        shift(entity, Vec3::Y * height_m * wave(hz * time_sec));
    }))
}

pub(super) fn orbit(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let radius_m = args.number("radiusM", 1.0)? as f32;
    let deg_per_sec = args.number("degreesPerSecond", 45.0)?;
    let start_deg = args.number("startDeg", 0.0)?;
    Ok(over_time(move |entity, time_sec| {
        let bearing_deg = ((start_deg + deg_per_sec * time_sec) % 360.0) as f32;
        shift(entity, heading(bearing_deg, 0.0) * radius_m);
    }))
}

pub(super) fn swing(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let amplitude_deg = args.number("degrees", 20.0)? as f32;
    let hz = args.number("hz", 0.5)?;
    let axis = args.word("axis", &[("z", Axis::Z), ("x", Axis::X), ("y", Axis::Y)])?;
    Ok(over_time(move |entity, time_sec| {
        turn(entity, axis, amplitude_deg * wave(hz * time_sec));
    }))
}

pub(super) fn look_at(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let target = args.target("target")?;
    let tilts = args.switch("tilts", true)?;
    Ok(Box::new(Motion(move |entity: &mut Entity, tick: &Tick| {
        let offset_m = tick.point_of_m(&target)? - Vec3::from(entity.position_m);
        yaw_toward(entity, offset_m);
        if tilts && offset_m != Vec3::ZERO {
            entity.tilt_deg = -elevation_deg_of(offset_m);
        }
        Ok(())
    })))
}

pub(super) fn follow_path(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let points_m = args.points("pointsM")?;
    let speed_mps = args.number("speedMps", 1.0)?;
    let is_loop = args.switch("loops", true)?;
    let path = Path::new(points_m, is_loop).ok_or("the path has no length")?;
    Ok(over_time(move |entity, time_sec| {
        let along_m = path.within_length_m(speed_mps * time_sec);
        entity.position_m = path.point_at_m(along_m).into();

        let turn_m = speed_mps * PATH_TURN_SEC;
        yaw_toward(
            entity,
            path.point_at_m(along_m + turn_m) - path.point_at_m(along_m - turn_m),
        );
    }))
}

pub(super) fn flicker(args: &mut Args) -> Outcome<Box<dyn Script>> {
    let depth = args.number("depth", 0.5)? as f32;
    let hz = args.number("hz", 8.0)?;
    if !(0.0..=1.0).contains(&depth) {
        return Err("expected a `depth` from 0 to 1".into());
    }
    Ok(over_time(move |entity, time_sec| {
        let dimming = 0.5 + 0.5 * Seed(entity.seed).noise(hz * time_sec);
        entity.brightness *= 1.0 - depth * dimming;
    }))
}
