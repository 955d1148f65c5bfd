//! Effects. Each particle's place is a formula of the time since its birth and of its own seed, so nothing is kept
//! between frames, and a late frame costs what an early one does.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod flight;
mod lump;
mod particle;
mod radiance;
mod sketch;
mod sprite;

pub use particle::Particle;
pub use sketch::{Drawn, Viewer};

use glam::{Quat, Vec3};
use reelwright_draw::{ItemId, Practical};
use reelwright_spec::doc::{Effect, Emitter};
use reelwright_spec::value::EmitterKind;
use reelwright_util::math::lerp;
use reelwright_util::{Seed, Srgba};

/// The energy from which a flash with no curve dies away.
const FLASH_ENERGY: f32 = 2.0;

/// One playing of an effect, at one moment.
pub struct Event<'a> {
    pub effect: &'a Effect,
    pub id: ItemId,
    pub seed: Seed,
    /// Since the event's start, as are all times here.
    pub time_sec: f64,
    /// Nothing is born from this time on.
    pub end_sec: f64,
    pub intensity: f32,
    pub scale: f32,
    pub turn: Quat,
    /// Where it is at any time.
    pub origin_m: &'a dyn Fn(f64) -> Vec3,
}

/// One run of an emitter: a looping effect has one in each cycle.
#[derive(Clone, Copy)]
struct Run {
    cycle: u32,
    start_sec: f64,
}

impl Event<'_> {
    /// The runs that start `offset_sec` into a cycle, and have started within the last `lasts_sec`.
    fn runs(&self, offset_sec: f32, lasts_sec: f32) -> impl Iterator<Item = Run> {
        let (cycle_sec, offset_sec) = (tidy(self.effect.duration_sec), tidy(offset_sec));
        let cycles = |time_sec: f64| (time_sec - offset_sec) / cycle_sec;
        let first = cycles(self.time_sec - f64::from(lasts_sec)).max(0.0) as u32;
        let last = if self.effect.looping {
            (cycles(self.time_sec.min(self.end_sec)) + 1.0) as u32
        } else {
            0
        };
        let runs = (first..=last).map(move |cycle| Run {
            cycle,
            start_sec: f64::from(cycle) * cycle_sec + offset_sec,
        });
        runs.filter(|run| self.has_come(run.start_sec))
    }

    /// Whether something due at a time has been born by now.
    fn has_come(&self, due_sec: f64) -> bool {
        /// Keeps a birth that falls on a frame from slipping past it by rounding.
        const SLACK_SEC: f64 = 1e-7;
        due_sec <= self.time_sec + SLACK_SEC && due_sec < self.end_sec - SLACK_SEC
    }

    /// Each run of something that is there only for its span and the event's, with the share of the span that is past.
    fn spans(&self, offset_sec: f32, span_sec: f32) -> impl Iterator<Item = (Run, f32)> {
        let shared = move |run: Run| {
            (
                run,
                ((self.time_sec - run.start_sec).max(0.0) / tidy(span_sec)) as f32,
            )
        };
        self.runs(offset_sec, span_sec)
            .map(shared)
            .filter(|(_, share)| *share < 1.0 && self.has_come(self.time_sec))
    }

    fn place_m(&self, offset_m: Vec3, time_sec: f64) -> Vec3 {
        (self.origin_m)(time_sec) + self.turn * offset_m * self.scale
    }

    /// The share of its particles and of its light that it has at its intensity.
    fn strength(&self) -> f32 {
        lerp(0.5, 1.0, self.intensity)
    }

    fn seed_of(&self, emitter: usize, run: Run) -> Seed {
        self.seed
            .at(self.effect.seed)
            .at(emitter as u32)
            .at(run.cycle)
    }

    /// What multiplies the emitter's `size_m` for one particle or shape.
    fn size_factor(&self, emitter: &Emitter, seed: Seed) -> f32 {
        emitter.scale.pick(seed.named("scale"))
            * self.scale
            * lerp(emitter.scale_when_weak, 1.0, self.intensity)
    }

    /// The light that it gives.
    pub fn flashes(&self) -> Vec<Practical> {
        let Some(flash) = &self.effect.flash else {
            return Vec::new();
        };
        let span_sec = flash
            .duration_sec
            .unwrap_or(self.effect.duration_sec - flash.start_sec);
        let energy = |share: f32| match &flash.energy {
            Some(curve) => curve.number_at(share).clamp(0.0, 100.0),
            None => FLASH_ENERGY * (1.0 - share) * (1.0 - share),
        };
        let spans = self.spans(flash.start_sec, span_sec.max(0.0));
        let energy = spans.map(|(_, share)| energy(share)).sum::<f32>() * self.strength();
        let lamp = Practical {
            unbaked_share: 1.0,
            position_m: self.place_m(flash.offset_m.0, self.time_sec),
            radius_m: flash.radius_m * self.scale,
            color: flash.color.0.linear() * energy,
        };
        (energy > 0.0).then_some(lamp).into_iter().collect()
    }

    /// All that it shows, in no order.
    pub fn draw(&self, viewer: &Viewer) -> Vec<Drawn> {
        let mut drawn = Vec::new();
        for (index, emitter) in self.effect.emitters.iter().enumerate() {
            if emitter.kind.has_particles() {
                let particles = self.particles(index);
                drawn.extend(
                    particles
                        .iter()
                        .filter_map(|particle| sprite::draw(particle, emitter, viewer)),
                );
            } else {
                let spans = self.spans(emitter.start_sec, emitter.span_sec(self.effect));
                drawn.extend(
                    spans.flat_map(|(run, share)| radiance::draw(self, index, run, share, viewer)),
                );
            }
        }
        drawn
    }
}

/// The time as it was written: 0.1 in an `f32` is a little more, which would add up over thousands of cycles.
fn tidy(time_sec: f32) -> f64 {
    (f64::from(time_sec) * 1e5).round() / 1e5
}

/// An emitter's colour and opacity at a share of a life.
fn color_of(emitter: &Emitter, seed: Seed, share: f32) -> Srgba {
    let by_kind = Srgba::rgb(match emitter.kind {
        EmitterKind::Smoke => 0x77717f,
        EmitterKind::Steam | EmitterKind::Snow => 0xf8fbff,
        EmitterKind::Dust => 0xd2b48c,
        EmitterKind::Debris => 0x8d8796,
        EmitterKind::Rain | EmitterKind::Bubbles => 0xbfe4ff,
        EmitterKind::Confetti => 0xf2557a,
        _ => 0xffc94a,
    });
    let color = match &emitter.colors[..] {
        [] => emitter
            .color
            .as_ref()
            .map_or(by_kind, |ramp| ramp.color_at(share)),
        colors => colors[seed.named("color").0 as usize % colors.len()].0,
    };
    color.faded(emitter.opacity.number_at(share).clamp(0.0, 1.0))
}
