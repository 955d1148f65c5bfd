//! The planned steps of one unbroken movement, and where they put the feet at each frame.
//!
//! *Progress* is counted in steps from the start of the journey. Each foot alternates between a
//! *stance*, in which it is planted and rolls from heel to toe, and a *swing* through the air to
//! its next step. After the body has stopped, a *closing step* brings the trailing foot up beside
//! the other. Points are in world space.

use crate::state::FootState;
use glam::Vec3;
use reelwright_spec::doc::Gait;
use reelwright_util::math::{lerp, lerp_deg, ramp, sin_turns, smoothstep};

/// How long the closing step takes, after the body has stopped.
const SETTLE_SEC: f32 = 0.25;
/// A gait's blend weight scales the bounce, sway and arm swing that the gait gives the body. The
/// weight grows with a step's `length_fraction`, and reaches 1 at this value.
const FULL_BLEND_LENGTH_FRACTION: f32 = 0.6;
/// The gaits' blend weights fade to 0 over this many steps, at the end of a journey.
const FADE_OUT_STEPS: f32 = 0.9;

/// Step `n` is the footfall beside the body's position at progress `n`. The list of steps starts
/// with step -1, so step `n` has the index `n + INDEX_OF_STEP_0`.
const INDEX_OF_STEP_0: usize = 1;
/// A foot lands ahead of the body. The search for its latest footfall looks this many steps ahead.
const LOOKAHEAD_STEPS: usize = 2;

/// The phase of a stance, from 0 to 1, by which the foot has come down flat.
const FOOT_FLAT_PHASE: f32 = 0.22;
/// The phase of a stance from which the heel rises.
const HEEL_OFF_PHASE: f32 = 0.6;
/// The phases of a swing between which the foot rolls from its toe-off to its next heel strike.
const SWING_ROLL_PHASES: [f32; 2] = [0.25, 0.95];
/// How much a swinging foot eases in and out: 0 would be an even speed.
const SWING_EASING: f32 = 0.6;
/// How much earlier than halfway a swinging foot is highest: 0 would be a symmetrical arc.
const SWING_SKEW: f32 = 0.5;
/// A step on the spot still lifts the foot by this share of the gait's full lift.
const MIN_LIFT_SHARE: f32 = 0.3;

/// The steps of one unbroken movement.
#[derive(Debug)]
pub struct Journey {
    /// The progress at each frame, from the first until the feet have settled.
    pub(super) progress: Vec<f32>,
    /// The left foot's steps have even indices, and the right foot's odd. The first two are where
    /// the feet stood before the journey, and the last is the closing step.
    pub(super) steps: Vec<Step>,
    /// On four legs, the steps of each paw: the hind pair and then the fore pair, left first.
    pub(super) paws: Option<[Vec<Step>; 4]>,
    /// The distance gone by each frame of the path.
    pub(super) travelled_m: Vec<f32>,
    /// The journey's duration. After [`Journey::cut_short`] it may be less than `progress.len()`.
    pub(super) frames: u32,
    /// The length of the actor's leg.
    pub(super) leg_m: f32,
}

/// One footfall.
#[derive(Clone, Copy, Debug)]
pub(super) struct Step {
    /// The point of the path that the foot lands beside, and the actor's facing there.
    pub position_m: Vec3,
    pub facing_deg: f32,
    pub gait: Gait,
    /// The step's length over that of the gait's longest step, from 0 to 1.
    pub length_fraction: f32,
    /// Whether the body travels on past this footfall. It is false for the first two and the last
    /// two, on which the actor stands before and after the journey.
    pub is_passing: bool,
    /// The progress at which the foot leaves its last place for this one, and at which it lands.
    pub lifts_at: f32,
    pub lands_at: f32,
    /// The foot's roll as it lifts, and as it lands. Positive raises the heel.
    pub lift_roll_deg: f32,
    pub landing_roll_deg: f32,
    /// How high the gait's longest step lifts the foot, in leg lengths.
    pub full_lift_legs: f32,
}

/// A journey at one frame.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    /// The gait of the step that is being taken.
    pub gait: Gait,
    /// Cycles of two steps since the journey began.
    pub cycles: f32,
    /// The blend weights of the gaits, each from 0 to 1.
    pub weights: [f32; 4],
    pub travelled_m: f32,
    /// Left first.
    pub feet: [FootState; 2],
    pub forefeet: Option<[FootState; 2]>,
}

impl Journey {
    /// How many frames the closing step takes, after the body has stopped.
    pub fn settle_frames(frames_per_sec: f32) -> u32 {
        (SETTLE_SEC * frames_per_sec).ceil() as u32
    }

    /// Ends the journey after `frames`, for an actor that jumps elsewhere before its feet settle.
    pub fn cut_short(&mut self, frames: u32) {
        self.frames = self.frames.min(frames);
    }

    /// The footing `frame` frames into the journey, unless it is over by then.
    pub fn at(&self, frame: u32) -> Option<Footing> {
        if frame >= self.frames {
            return None;
        }
        let progress = self.progress[frame as usize];
        let end = self.final_progress();

        // The body is between two steps, and blends the gaits of both.
        let behind = (progress as usize + INDEX_OF_STEP_0).min(self.steps.len() - 2);
        let ahead = behind + 1;
        // The edges descend, so `fade` falls from 1 to 0 as the progress nears its end.
        let fade = smoothstep(end, end - FADE_OUT_STEPS, progress);
        let mut weights = [0.0; 4];
        for (index, share) in [(behind, 1.0 - progress.fract()), (ahead, progress.fract())] {
            let step = &self.steps[index];
            let strength = smoothstep(0.0, FULL_BLEND_LENGTH_FRACTION, step.length_fraction);
            weights[step.gait as usize] += share * strength * fade;
        }

        let paws = self.paws.as_ref();
        let paws = paws.map(|paws| paws.each_ref().map(|steps| self.paw(steps, progress)));
        (progress < end).then(|| Footing {
            gait: self.steps[ahead].gait,
            cycles: progress / 2.0,
            weights,
            travelled_m: self.travelled_m[(frame as usize).min(self.travelled_m.len() - 1)],
            feet: [0, 1]
                .map(|foot| paws.map_or_else(|| self.foot(foot, progress), |paws| paws[foot])),
            forefeet: paws.map(|[_, _, left, right]| [left, right]),
        })
    }

    fn final_progress(&self) -> f32 {
        self.progress[self.progress.len() - 1]
    }

    /// `foot` is 0 for the left, and 1 for the right.
    fn foot(&self, foot: usize, progress: f32) -> FootState {
        let last_candidate = progress as usize + INDEX_OF_STEP_0 + LOOKAHEAD_STEPS;
        let candidate_count = self.steps.len().min(last_candidate + 1);
        let last_landed = (0..candidate_count)
            .rfind(|&index| index % 2 == foot && self.steps[index].lands_at <= progress)
            .unwrap_or(foot);

        // The feet alternate, so this foot's next step is two indices on.
        self.leaving(
            &self.steps[last_landed],
            self.steps.get(last_landed + 2),
            progress,
        )
    }

    fn paw(&self, steps: &[Step], progress: f32) -> FootState {
        let landed = steps.partition_point(|step| step.lands_at <= progress);
        self.leaving(&steps[landed - 1], steps.get(landed), progress)
    }

    /// A foot that last landed on `step`.
    fn leaving(&self, step: &Step, next: Option<&Step>, progress: f32) -> FootState {
        match next {
            Some(next) if progress > next.lifts_at => self.swinging(step, next, progress),
            Some(next) => planted(step, next.lifts_at, next.lift_roll_deg, progress),
            None => {
                let stance_ends_at = (step.lands_at + 1.0).min(self.final_progress());
                planted(step, stance_ends_at, 0.0, progress)
            }
        }
    }

    /// A foot in the air, between two of its footfalls.
    fn swinging(&self, from: &Step, to: &Step, progress: f32) -> FootState {
        let phase = ramp(to.lifts_at, to.lands_at, progress);
        let along = lerp(phase, smoothstep(0.0, 1.0, phase), SWING_EASING);
        let rolled = smoothstep(SWING_ROLL_PHASES[0], SWING_ROLL_PHASES[1], phase);

        // The foot rises and falls in half a sine wave. Running through the wave's first part
        // faster makes it highest early, just after it leaves the floor.
        let arc = sin_turns(lerp(phase, phase * (2.0 - phase), SWING_SKEW) / 2.0);
        let lift_share = lerp(MIN_LIFT_SHARE, 1.0, to.length_fraction);
        FootState {
            path_m: from.position_m.lerp(to.position_m, along),
            yaw_deg: lerp_deg(from.facing_deg, to.facing_deg, along),
            stride: lerp(f32::from(from.is_passing), f32::from(to.is_passing), along),
            lift_m: arc * to.full_lift_legs * self.leg_m * lift_share,
            roll_deg: lerp(to.lift_roll_deg, to.landing_roll_deg, rolled),
            planted: false,
        }
    }
}

/// A foot on `step`, which it leaves at the progress `lifts_at` with the roll `lift_roll_deg`.
fn planted(step: &Step, lifts_at: f32, lift_roll_deg: f32, progress: f32) -> FootState {
    let phase = ramp(step.lands_at, lifts_at, progress);
    // The smoothstep's edges descend: the landing roll fades out, and then the heel rises.
    let roll_deg = step.landing_roll_deg * smoothstep(FOOT_FLAT_PHASE, 0.0, phase)
        + lift_roll_deg * ramp(HEEL_OFF_PHASE, 1.0, phase);

    FootState {
        path_m: step.position_m,
        yaw_deg: step.facing_deg,
        stride: f32::from(step.is_passing),
        lift_m: 0.0,
        roll_deg,
        planted: true,
    }
}
