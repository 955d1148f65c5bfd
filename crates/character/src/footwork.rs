//! Plans where the feet land along a path, so that a planted foot stays put at any speed.
//!
//! Progress is counted in steps, and grows with distance and with turning rather than with time. A journey is
//! stretched to a whole number of steps. Step `j` lands beside the place that the body reaches at progress `j`, a
//! little before the body gets there; one more step brings the feet together once the body has stopped.

use crate::Figure;
use crate::rig::{MOTION, Stride};
use crate::state::FootState;
use glam::Vec3;
use reelwright_spec::doc::Gait;
use reelwright_util::math::{lerp, lerp_deg, ramp, sin_turns, smoothstep, wrap_deg};

/// How long the closing step takes, after the body has stopped.
pub const SETTLE_SEC: f32 = 0.25;
const TURN_PER_STEP_DEG: f32 = 75.0;
/// Faster than this, in legs a second, a walk breaks into a run.
const RUN_LEGS_PER_SEC: f32 = 2.9;
/// How much of its time on the floor a foot spends ahead of the body.
const LEAD: f32 = 0.42;
/// Bounds the plan of a path that is too fast for any gait.
const MAX_STEPS_PER_FRAME: f32 = 4.0;

/// Where the actor is at one frame.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub position_m: Vec3,
    pub facing_deg: f32,
    /// The gait that is asked for, if one is.
    pub gait: Option<Gait>,
    pub crouched: bool,
}

/// The steps of one unbroken movement.
#[derive(Debug)]
pub struct Journey {
    /// At each frame, from the first until the feet have settled.
    progress: Vec<f32>,
    /// The first two are the feet as they stood.
    steps: Vec<Step>,
    frames: u32,
    leg_m: f32,
}

#[derive(Clone, Copy, Debug)]
struct Step {
    position_m: Vec3,
    facing_deg: f32,
    gait: Gait,
    stride: &'static Stride,
    /// How long it is beside the gait's longest, in 0..1.
    size: f32,
    /// Whether it lands in mid-journey rather than as the actor stands.
    passing: bool,
    lifts_at: f32,
    lands_at: f32,
}

/// A journey at one frame.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    pub gait: Gait,
    pub cycles: f32,
    /// For walk, run and sneak.
    pub weights: [f32; 3],
    pub feet: [FootState; 2],
}

impl Journey {
    /// Plans the steps along `path`, which has a waypoint for each of two or more frames.
    pub fn plan(figure: &Figure, path: &[Waypoint], frames_per_sec: f32) -> Journey {
        let gait_at = |index: usize| {
            let index = index.clamp(1, path.len() - 1);
            let distance_m = path[index].position_m.distance(path[index - 1].position_m);
            let legs_per_sec = distance_m * frames_per_sec / figure.leg_m;
            let gait = path[index]
                .gait
                .unwrap_or(if legs_per_sec > RUN_LEGS_PER_SEC {
                    Gait::Run
                } else {
                    Gait::Walk
                });
            let stride = if path[index].crouched {
                &MOTION.shuffle
            } else {
                &MOTION.gaits[&gait]
            };
            let step_m = (legs_per_sec / stride.steps_per_sec)
                .clamp(stride.step[0], stride.step[1])
                * figure.leg_m;
            let turn_deg = wrap_deg(path[index].facing_deg - path[index - 1].facing_deg).abs();
            (
                gait,
                stride,
                (distance_m / step_m)
                    .max(turn_deg / TURN_PER_STEP_DEG)
                    .min(MAX_STEPS_PER_FRAME),
            )
        };
        let mut total = 0.0;
        let mut progress = vec![0.0];
        progress.extend((1..path.len()).map(|index| {
            total += f64::from(gait_at(index).2);
            total as f32
        }));
        // Rounding mostly upward keeps a stretched step within the legs' reach.
        let count = (total as f32 + 0.8).floor().max(1.0);
        progress
            .iter_mut()
            .for_each(|steps| *steps = *steps / (total as f32).max(f32::MIN_POSITIVE) * count);

        let mut steps: Vec<Step> = Vec::new();
        for number in -1..=count as i32 + 1 {
            let at = (number as f32).clamp(0.0, count);
            let next = progress
                .partition_point(|&steps| steps < at)
                .clamp(1, path.len() - 1);
            let share = if at == 0.0 {
                0.0
            } else {
                ramp(progress[next - 1], progress[next], at)
            };
            let position_m = path[next - 1].position_m.lerp(path[next].position_m, share);
            let (gait, stride, _) =
                gait_at(progress.partition_point(|&steps| steps < (at - 0.5).max(0.25)));
            let lands_at = if number as f32 > count {
                count + 0.5
            } else {
                number as f32 - 2.0 * stride.duty * LEAD
            };
            let left = steps.len().checked_sub(2).map(|index| steps[index]);
            let travel_m = left.map_or(0.0, |left| left.position_m.distance(position_m));
            steps.push(Step {
                position_m,
                facing_deg: lerp_deg(path[next - 1].facing_deg, path[next].facing_deg, share),
                gait,
                stride,
                size: (travel_m / (2.0 * stride.step[1] * figure.leg_m)).min(1.0),
                passing: at > 0.0 && at < count,
                lifts_at: (number as f32 - 2.0 + 2.0 * stride.duty * (1.0 - LEAD)).max(0.0),
                lands_at: if number < 1 { -1.0 } else { lands_at },
            });
        }
        let settle_frames = Journey::settle_frames(frames_per_sec);
        progress.extend(
            (1..=settle_frames).map(|frame| count + 0.5 * frame as f32 / settle_frames as f32),
        );
        Journey {
            frames: progress.len() as u32,
            progress,
            steps,
            leg_m: figure.leg_m,
        }
    }

    /// Ends it after this many frames, for an actor that jumps to another place before its feet have settled.
    pub fn cut_short(&mut self, frames: u32) {
        self.frames = self.frames.min(frames);
    }

    pub fn settle_frames(frames_per_sec: f32) -> u32 {
        (SETTLE_SEC * frames_per_sec).ceil() as u32
    }

    /// The feet `frame` frames into the journey, unless it is over.
    pub fn at(&self, frame: u32) -> Option<Footing> {
        let progress = *self
            .progress
            .get(frame as usize)
            .filter(|_| frame < self.frames)?;
        let end = self.progress[self.progress.len() - 1];
        let whole = (progress as usize + 1).min(self.steps.len() - 2);
        let mut weights = [0.0; 3];
        for (step, share) in [
            (&self.steps[whole], 1.0 - progress.fract()),
            (&self.steps[whole + 1], progress.fract()),
        ] {
            weights[step.gait as usize] +=
                share * smoothstep(0.0, 0.6, step.size) * smoothstep(end, end - 0.9, progress);
        }
        let feet = [0, 1].map(|foot| self.foot(foot, progress));
        (progress < end).then_some(Footing {
            gait: self.steps[whole + 1].gait,
            cycles: progress / 2.0,
            weights,
            feet,
        })
    }

    fn foot(&self, foot: usize, progress: f32) -> FootState {
        /// The shares of its time on the floor in which a foot comes down flat, and after which its heel rises.
        const FLAT_BY: f32 = 0.22;
        const HEEL_UP_FROM: f32 = 0.6;
        /// A step on the spot still lifts the foot by this share of the gait's height.
        const LEAST_LIFT: f32 = 0.3;
        let landed = |&index: &usize| index % 2 == foot && self.steps[index].lands_at <= progress;
        let index = (0..self.steps.len().min(progress as usize + 4))
            .rfind(landed)
            .unwrap_or(foot);
        let (from, to) = (&self.steps[index], self.steps.get(index + 2));
        let strike_deg = |step: &Step| -step.stride.heel_strike_deg * step.size;
        let push_deg = to
            .filter(|to| to.lifts_at > 0.0)
            .map_or(0.0, |to| to.stride.toe_off_deg * to.size);
        match to {
            Some(to) if progress > to.lifts_at => {
                let swing = ramp(to.lifts_at, to.lands_at, progress);
                let along = lerp(swing, smoothstep(0.0, 1.0, swing), 0.6);
                // The foot is highest early, just after it leaves the floor behind.
                let arc = sin_turns(lerp(swing, swing * (2.0 - swing), 0.5) / 2.0);
                FootState {
                    path_m: from.position_m.lerp(to.position_m, along),
                    yaw_deg: lerp_deg(from.facing_deg, to.facing_deg, along),
                    stride: lerp(f32::from(from.passing), f32::from(to.passing), along),
                    lift_m: arc * to.stride.foot_lift * self.leg_m * lerp(LEAST_LIFT, 1.0, to.size),
                    roll_deg: lerp(push_deg, strike_deg(to), smoothstep(0.25, 0.95, swing)),
                    planted: false,
                }
            }
            _ => {
                let last_lifts_at =
                    (from.lands_at + 1.0).min(self.progress[self.progress.len() - 1]);
                let stance = ramp(
                    from.lands_at,
                    to.map_or(last_lifts_at, |to| to.lifts_at),
                    progress,
                );
                let roll_deg = strike_deg(from) * smoothstep(FLAT_BY, 0.0, stance)
                    + push_deg * ramp(HEEL_UP_FROM, 1.0, stance);
                let stride = f32::from(from.passing);
                FootState {
                    path_m: from.position_m,
                    yaw_deg: from.facing_deg,
                    stride,
                    lift_m: 0.0,
                    roll_deg,
                    planted: true,
                }
            }
        }
    }
}
