//! Lays out the steps along a path.
//!
//! *Progress* is counted in steps. It grows with distance and with turning, and is stretched so
//! that the path takes a whole number of steps. Step `n` lands beside the place that the body
//! reaches at progress `n`, a little before the body gets there. A *closing step* brings the feet
//! together once the body has stopped. Points are in world space.

use super::journey::{Journey, Step};
use crate::figure::Figure;
use glam::Vec3;
use reelwright_spec::doc::Gait;
use reelwright_spec::doc::rig::RigQuadruped;
use reelwright_spec::doc::rig::{MoodWalk, Stride};
use reelwright_util::math::{lerp_deg, ramp, wrap_deg};

/// The share of its time on the floor that a foot spends ahead of the body.
const AHEAD_SHARE: f32 = 0.42;
/// Bounds the plan of a path that is too fast for any gait.
const MAX_STEPS_PER_FRAME: f32 = 4.0;
/// Added to the number of steps before it is rounded down. Rounding mostly upward shortens the
/// steps, which keeps them within the legs' reach.
const ROUND_UP_BY: f32 = 0.8;
/// The progress that the closing step adds, after the body has stopped.
const CLOSING_PROGRESS: f32 = 0.5;
/// A paw's first footfall comes after this much progress, and each of its others after this much
/// more. It is in the air for at least the last.
const FIRST_PAW_AFTER: f32 = 0.5;
const NEXT_PAW_AFTER: f32 = 1.0;
const MIN_PAW_SWING: f32 = 0.4;

/// Where the actor is at one frame.
#[derive(Clone, Copy, Debug)]
pub struct Waypoint {
    pub position_m: Vec3,
    /// How far the floor is above that. On stairs the body glides, and the feet find each tread.
    pub floor_offset_m: f32,
    pub facing_deg: f32,
    /// The gait that is asked for. Without one, the speed decides between a walk and a run.
    pub gait: Option<Gait>,
    pub crouched: bool,
    /// How the actor's mood changes a walk.
    pub mood: MoodWalk,
}

impl Journey {
    /// Plans the steps along `path`, which has a waypoint for each of two or more frames.
    pub fn plan(figure: &Figure, path: &[Waypoint], frames_per_sec: f32) -> Journey {
        let planner = Planner {
            figure,
            path,
            frames_per_sec,
        };
        let (mut progress, step_count) = planner.progress();

        // The steps numbered -1 and 0 are the feet as they stand at the start.
        let mut steps: Vec<Step> = Vec::new();
        for number in -1..=step_count as i32 + 1 {
            let same_foot_before = steps.len().checked_sub(2).map(|index| &steps[index]);
            let step = planner.step(number as f32, step_count, &progress, same_foot_before);
            steps.push(step);
        }

        let paws = (figure
            .rig
            .quadruped
            .as_ref()
            .filter(|_| figure.quadruped.is_some()))
        .map(|rig| [0, 1, 2, 3].map(|paw| planner.paw_steps(rig, paw, step_count, &progress)));
        let mut travelled_m = vec![0.0];
        for ends in path.windows(2) {
            let step_m = ends[0].position_m.distance(ends[1].position_m);
            travelled_m.push(travelled_m[travelled_m.len() - 1] + step_m);
        }

        let settle_frames = Journey::settle_frames(frames_per_sec);
        for frame in 1..=settle_frames {
            progress.push(step_count + CLOSING_PROGRESS * frame as f32 / settle_frames as f32);
        }
        Journey {
            frames: progress.len() as u32,
            progress,
            steps,
            paws,
            travelled_m,
            leg_m: figure.leg_m,
        }
    }
}

/// The inputs of [`Journey::plan`], which its helper methods share.
struct Planner<'a> {
    figure: &'a Figure,
    path: &'a [Waypoint],
    frames_per_sec: f32,
}

/// How the actor moves from one frame to the next.
struct Pace<'a> {
    gait: Gait,
    stride: &'a Stride,
    mood: MoodWalk,
    /// The progress made in this frame: usually a small fraction of a step.
    steps: f32,
}

impl Planner<'_> {
    /// The progress at each frame of the path, and the whole number of steps at which it ends.
    fn progress(&self) -> (Vec<f32>, f32) {
        let mut total = 0.0_f64;
        let mut progress = vec![0.0];
        for frame in 1..self.path.len() {
            total += f64::from(self.pace_into(frame).steps);
            progress.push(total as f32);
        }

        let natural_count = total as f32;
        let step_count = (natural_count + ROUND_UP_BY).floor().max(1.0);
        for steps in &mut progress {
            *steps = *steps / natural_count.max(f32::MIN_POSITIVE) * step_count;
        }
        (progress, step_count)
    }

    /// The pace between `frame` and the frame before it.
    fn pace_into(&self, frame: usize) -> Pace<'_> {
        let motion = &self.figure.rig.motion;
        let from = &self.path[frame - 1];
        let to = &self.path[frame];
        let distance_m = to.position_m.distance(from.position_m);
        let turn_deg = wrap_deg(to.facing_deg - from.facing_deg).abs();
        let legs_per_sec = distance_m * self.frames_per_sec / self.figure.leg_m;

        let trots_from = self
            .figure
            .rig
            .quadruped
            .as_ref()
            .map(|rig| rig.trot_legs_per_sec);
        let gait = match to.gait {
            Some(gait) => gait,
            None if legs_per_sec > motion.locomotion.run_legs_per_sec => Gait::Run,
            None if trots_from.is_some_and(|from| legs_per_sec > from) => Gait::Trot,
            None => Gait::Walk,
        };
        let stride = motion.stride(gait, to.crouched);

        // The actor keeps the gait's cadence and varies the length of its steps, while it can.
        let [shortest_legs, mut longest_legs] = stride.step;
        if gait == Gait::Walk {
            longest_legs *= self.figure.step_scale().max(1.0);
        }
        let step_legs = (legs_per_sec / stride.steps_per_sec).clamp(shortest_legs, longest_legs);
        let mood = if gait == Gait::Walk {
            to.mood
        } else {
            MoodWalk::default()
        };
        let steps_to_travel = distance_m / (step_legs * mood.step * self.figure.leg_m);
        let steps_to_turn = turn_deg / motion.locomotion.turn_per_step_deg;
        Pace {
            gait,
            stride,
            mood,
            steps: steps_to_travel.max(steps_to_turn).min(MAX_STEPS_PER_FRAME),
        }
    }

    /// The steps of one paw. It lands once in each cycle of two steps, when its gait says.
    fn paw_steps(
        &self,
        rig: &RigQuadruped,
        paw: usize,
        step_count: f32,
        progress: &[f32],
    ) -> Vec<Step> {
        let mut steps = vec![self.step(-1.0, step_count, progress, None)];
        let end = step_count + CLOSING_PROGRESS;
        let mut earliest = FIRST_PAW_AFTER;
        loop {
            let gait = self.pace_into(frame_reaching(progress, earliest)).gait;
            let in_cycle = 2.0 * rig.footfalls[&gait][paw];
            let number = earliest + (in_cycle - earliest).rem_euclid(2.0);
            let before = steps[steps.len() - 1];
            let mut step = self.step(number, step_count, progress, Some(&before));
            step.lifts_at = step.lifts_at.min(end - MIN_PAW_SWING).max(before.lands_at);
            step.lands_at = step.lands_at.max(step.lifts_at + MIN_PAW_SWING).min(end);
            steps.push(step);
            if number >= step_count {
                return steps;
            }
            earliest = number + NEXT_PAW_AFTER;
        }
    }

    /// Plans step `number`. `before` is the previous step of the same foot.
    fn step(&self, number: f32, step_count: f32, progress: &[f32], before: Option<&Step>) -> Step {
        let at = number.clamp(0.0, step_count);
        let (position_m, facing_deg) = self.place_at(progress, at);

        // The gait is sampled half a step before the footfall. For the starting footfalls that
        // would be before the journey, so they sample a quarter of a step into it.
        let middle_at = (at - 0.5).max(0.25);
        let Pace {
            gait, stride, mood, ..
        } = self.pace_into(frame_reaching(progress, middle_at));

        // A foot moves once in two steps, and so covers two step lengths.
        let travel_m = before.map_or(0.0, |before| before.position_m.distance(position_m));
        let longest_travel_m = 2.0 * stride.step[1] * self.figure.leg_m;
        let length_fraction = (travel_m / longest_travel_m).min(1.0);

        // `duty` is the duty factor: the fraction of a two-step cycle that a foot is on the floor,
        // first ahead of the body and then behind.
        let on_floor_steps = 2.0 * stride.duty;
        let lifts_at = (number - 2.0 + on_floor_steps * (1.0 - AHEAD_SHARE)).max(0.0);
        let lands_at = if number <= 0.0 {
            // The foot is on the floor before the journey starts.
            -1.0
        } else if number > step_count {
            step_count + CLOSING_PROGRESS
        } else {
            number - on_floor_steps * AHEAD_SHARE
        };

        // A foot that lifts at the very start has had no time to roll onto its toes.
        let lift_roll_deg = if lifts_at > 0.0 {
            stride.toe_off_deg * length_fraction
        } else {
            0.0
        };
        Step {
            position_m,
            facing_deg,
            gait,
            length_fraction,
            is_passing: at > 0.0 && at < step_count,
            lifts_at,
            lands_at,
            lift_roll_deg,
            landing_roll_deg: -stride.heel_strike_deg * length_fraction,
            full_lift_legs: stride.foot_lift * mood.lift,
        }
    }

    /// The actor's position and facing, when it has made the progress `at`.
    fn place_at(&self, progress: &[f32], at: f32) -> (Vec3, f32) {
        let frame = frame_reaching(progress, at);
        let share = if at == 0.0 {
            0.0
        } else {
            ramp(progress[frame - 1], progress[frame], at)
        };

        let from = &self.path[frame - 1];
        let to = &self.path[frame];
        let nearer = if share < 0.5 { from } else { to };
        let mut position_m = from.position_m.lerp(to.position_m, share);
        if nearer.floor_offset_m != 0.0 {
            position_m.y = nearer.position_m.y + nearer.floor_offset_m;
        }
        (position_m, lerp_deg(from.facing_deg, to.facing_deg, share))
    }
}

/// The first frame at which the progress is at least `at`. It is never frame 0.
fn frame_reaching(progress: &[f32], at: f32) -> usize {
    progress
        .partition_point(|&steps| steps < at)
        .clamp(1, progress.len() - 1)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::footwork::Footing;
    use crate::testing;

    /// Each frame of two seconds' travel along +Z, at 24 frames a second.
    fn travel(speed_mps: f32) -> Vec<Footing> {
        let waypoint = |frame| Waypoint {
            floor_offset_m: 0.0,
            position_m: Vec3::Z * speed_mps * frame as f32 / 24.0,
            facing_deg: 0.0,
            gait: None,
            crouched: false,
            mood: MoodWalk::default(),
        };
        let path: Vec<_> = (0..=48).map(waypoint).collect();
        let journey = Journey::plan(&testing::figure(), &path, 24.0);
        (0..).map_while(|frame| journey.at(frame)).collect()
    }

    #[test]
    fn in_a_walk_a_foot_is_always_down_and_never_slides() {
        for frames in travel(1.0).windows(2) {
            assert!(frames[0].feet.iter().any(|foot| foot.planted));
            for (before, now) in frames[0].feet.iter().zip(&frames[1].feet) {
                assert!(!(before.planted && now.planted) || before.path_m == now.path_m);
            }
        }
    }

    #[test]
    fn speed_chooses_between_a_walk_and_a_run() {
        assert_eq!(travel(1.0)[24].gait, Gait::Walk);
        assert_eq!(travel(4.0)[24].gait, Gait::Run);
    }
}
