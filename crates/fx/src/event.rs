//! One playing of an effect: its clock, its place in the world, and its seeds.
//!
//! An effect is a list of *emitters*, each of which is active for a *span* of time. A looping
//! effect repeats in *cycles*, and each emitter then has one *run* in every cycle. Particles
//! outlive their run, so several runs may show at once.
//!
//! Times are in seconds from the start of the event.

use glam::{Quat, Vec3};
use reelwright_draw::ItemId;
use reelwright_spec::doc::{Effect, Emitter};
use reelwright_util::Seed;
use reelwright_util::math::lerp;

/// Keeps a birth that falls exactly on a frame from slipping past that frame by rounding.
const TIME_TOLERANCE_SEC: f64 = 1e-7;

/// The fraction of its particles, and of its light, that an event has at an intensity of 0.
const MIN_STRENGTH: f32 = 0.5;

/// One playing of an effect, at one moment.
pub struct Event<'a> {
    pub effect: &'a Effect,
    pub id: ItemId,
    pub seed: Seed,
    /// The moment to show, from the start of the event.
    pub time_sec: f64,
    /// Nothing is born from this time on. It may be infinite.
    pub end_sec: f64,
    /// From 0 to 1. A weaker event has fewer particles, and less light.
    pub intensity: f32,
    /// Multiplies all of the effect's lengths.
    pub scale: f32,
    /// The rotation from the effect's own space to the world.
    pub turn: Quat,
    /// The effect's position in the world at any time. Each particle starts from where the effect
    /// was when it was born.
    pub origin_m: &'a dyn Fn(f64) -> Vec3,
}

/// One run of an emitter, or of a flash.
#[derive(Clone, Copy)]
pub(crate) struct Run {
    /// Counted from 0. An effect that does not loop has only cycle 0.
    pub cycle: u32,
    pub start_sec: f64,
}

/// A run whose span includes the present moment.
pub(crate) struct ActiveRun {
    pub run: Run,
    /// The fraction of the span that has passed, from 0 up to 1.
    pub progress: f32,
}

impl Event<'_> {
    /// The runs that have started and may still show, given that each starts `offset_sec` into its
    /// cycle and shows for `visible_sec`. It may include one that has just stopped showing.
    pub(crate) fn recent_runs(
        &self,
        offset_sec: f32,
        visible_sec: f32,
    ) -> impl Iterator<Item = Run> {
        let cycle_sec = as_written(self.effect.duration_sec);
        let offset_sec = as_written(offset_sec);
        let cycle_at = |time_sec: f64| (time_sec - offset_sec) / cycle_sec;

        // `last` goes one cycle too far, in case of rounding. The `is_born` filter drops a run that
        // has not started.
        let first = cycle_at(self.time_sec - f64::from(visible_sec)).max(0.0) as u32;
        let last = if self.effect.looping {
            (cycle_at(self.time_sec.min(self.end_sec)) + 1.0) as u32
        } else {
            0
        };

        let run_in = move |cycle: u32| Run {
            cycle,
            start_sec: f64::from(cycle) * cycle_sec + offset_sec,
        };
        (first..=last)
            .map(run_in)
            .filter(|run| self.is_born(run.start_sec))
    }

    /// The present runs of something that, unlike a particle, vanishes as soon as its span or the
    /// event ends.
    pub(crate) fn active_runs(
        &self,
        offset_sec: f32,
        span_sec: f32,
    ) -> impl Iterator<Item = ActiveRun> {
        let with_progress = move |run: Run| {
            let elapsed_sec = (self.time_sec - run.start_sec).max(0.0);
            let progress = (elapsed_sec / as_written(span_sec)) as f32;
            ActiveRun { run, progress }
        };
        self.recent_runs(offset_sec, span_sec)
            .map(with_progress)
            .filter(|active| active.progress < 1.0 && !self.has_ended())
    }

    /// Whether something due at this time exists: its time has come, and came before the end.
    pub(crate) fn is_born(&self, due_sec: f64) -> bool {
        due_sec <= self.time_sec + TIME_TOLERANCE_SEC && due_sec < self.end_sec - TIME_TOLERANCE_SEC
    }

    /// Whether the event has stopped emitting. Particles that it left behind may still show.
    pub(crate) fn has_ended(&self) -> bool {
        !self.is_born(self.time_sec)
    }

    /// Where a point in the effect's own space is in the world, at a time.
    pub(crate) fn world_position_m(&self, offset_m: Vec3, time_sec: f64) -> Vec3 {
        (self.origin_m)(time_sec) + self.turn * offset_m * self.scale
    }

    /// The fraction of its particles, and of its light, that the event has at its intensity.
    pub(crate) fn strength(&self) -> f32 {
        lerp(MIN_STRENGTH, 1.0, self.intensity)
    }

    pub(crate) fn run_id(&self, emitter_index: usize, run: Run) -> ItemId {
        self.id.nth(emitter_index).nth(run.cycle as usize)
    }

    pub(crate) fn run_seed(&self, emitter_index: usize, run: Run) -> Seed {
        self.seed
            .at(self.effect.seed)
            .at(emitter_index as u32)
            .at(run.cycle)
    }

    /// What multiplies the emitter's `size_m`, for the particle or the shape that has this seed.
    pub(crate) fn size_factor(&self, emitter: &Emitter, seed: Seed) -> f32 {
        let random_factor = emitter.scale.pick(seed.named("scale"));
        random_factor * self.scale * lerp(emitter.scale_when_weak, 1.0, self.intensity)
    }
}

/// The decimal number that a document gave, recovered from its `f32` by rounding to five places.
///
/// The nearest `f32` to 0.1 is a little more than 0.1. Over thousands of cycles or particles, that
/// error would add up to whole frames.
pub(crate) fn as_written(number: f32) -> f64 {
    (f64::from(number) * 1e5).round() / 1e5
}
