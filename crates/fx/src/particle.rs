//! Finds which of an emitter's particles are alive at a moment, and the state of each.
//!
//! An emitter has one *run* in each cycle of its effect. A run starts with a *burst* of particles,
//! all born at once, and goes on to emit more at a steady rate. Each particle has a number within
//! its run, the burst first, and that number gives it its seed and its time of birth.
//!
//! Positions are in world space, and times are in seconds from the start of the event.

use crate::color::emitter_color;
use crate::event::{Event, Run, as_written};
use crate::flight::{Floor, Motion, Physics};
use crate::scatter::{direction_in_cone, point_in_shape};
use glam::Vec3;
use reelwright_draw::ItemId;
use reelwright_spec::doc::Emitter;
use reelwright_util::math::{sin_turns, smoothstep};
use reelwright_util::{Seed, Srgba};

/// A particle sways from side to side at a rate between these.
const MIN_SWAY_HZ: f32 = 0.3;
const MAX_SWAY_HZ: f32 = 0.75;

/// Sway fades in over this long, so that a particle starts exactly at its emitter.
const SWAY_FADE_IN_SEC: f32 = 0.5;

/// A landed particle's centre is this fraction of its size above the floor, so that it seems to
/// rest on the floor and not in it.
const RESTING_HEIGHT_FRACTION: f32 = 0.4;

/// The effect's velocity is measured over this long.
const VELOCITY_INTERVAL_SEC: f64 = 0.02;

/// A particle that is due exactly at the end of its emitter's span is not born. This margin, in
/// intervals between births, keeps rounding from letting it in.
const SPAN_END_TOLERANCE: f64 = 1e-6;

// Each random property has its own child of the particle's seed, so that no two are correlated.
const LIFE_SEED: u32 = 0;
const DIRECTION_SEED: u32 = 1;
const BIRTHPLACE_SEED: u32 = 2;
const SPEED_SEED: u32 = 3;
const SWAY_X_SEED: u32 = 4;
const SWAY_Z_SEED: u32 = 5;
const SPRITE_SEED: u32 = 6;
const ROTATION_SEED: u32 = 7;
const SPIN_SEED: u32 = 8;

/// One particle at one moment.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub id: ItemId,
    /// For the random details of its shape.
    pub seed: Seed,
    pub position_m: Vec3,
    pub velocity_mps: Vec3,
    /// How long it has been in the air. It stops growing when the particle comes to rest.
    pub airborne_sec: f32,
    /// Its diameter.
    pub size_m: f32,
    /// Anticlockwise, as the camera sees it.
    pub rotation_deg: f32,
    pub color: Srgba,
    /// From 0 for fully lit by the scene to 1 for self-illuminated.
    pub emissive: f32,
}

/// A particle's place in its run's schedule.
struct Birth {
    number: u32,
    time_sec: f64,
}

impl Event<'_> {
    /// The living particles of the emitter with this index in the effect's list.
    pub fn particles(&self, emitter_index: usize) -> Vec<Particle> {
        let emitter = &self.effect.emitters[emitter_index];
        let visible_sec = emitter.span_sec(self.effect) + emitter.life_sec.max();
        let strength = f64::from(self.strength());

        let mut particles = Vec::new();
        for run in self.recent_runs(emitter.start_sec, visible_sec) {
            let run_id = self.run_id(emitter_index, run);
            let run_seed = self.run_seed(emitter_index, run);

            for birth in self.recent_births(emitter, run) {
                if survives_thinning(birth.number, strength) && self.is_born(birth.time_sec) {
                    let id = run_id.nth(birth.number as usize);
                    let seed = run_seed.at(birth.number);
                    particles.extend(self.particle(emitter, id, seed, birth.time_sec));
                }
            }
        }
        particles
    }

    /// The births in a run that are recent enough for the particle to be alive. It may include a
    /// few that are not yet due.
    fn recent_births(&self, emitter: &Emitter, run: Run) -> impl Iterator<Item = Birth> + use<> {
        let elapsed_sec = self.time_sec - run.start_sec;
        let max_life_sec = f64::from(emitter.life_sec.max());

        let burst_count = emitter.burst_count();
        let is_burst_alive = elapsed_sec < max_life_sec;
        let burst_numbers = if is_burst_alive { 0..burst_count } else { 0..0 };
        let burst = burst_numbers.map(move |number| Birth {
            number,
            time_sec: run.start_sec,
        });

        // Steady particle `index` is born `index / rate` seconds into the run.
        let rate = as_written(emitter.rate);
        let span_sec = as_written(emitter.span_sec(self.effect));
        let count_in_span = (span_sec * rate - SPAN_END_TOLERANCE).ceil();
        let first = ((elapsed_sec - max_life_sec) * rate).max(0.0) as u32;
        let end = (elapsed_sec * rate + 2.0).min(count_in_span) as u32;
        let steady = (first..end).map(move |index| Birth {
            number: burst_count + index,
            time_sec: run.start_sec + f64::from(index) / rate,
        });

        burst.chain(steady)
    }

    /// The present state of a particle that was born at `birth_sec`, or `None` if it has died.
    fn particle(
        &self,
        emitter: &Emitter,
        id: ItemId,
        seed: Seed,
        birth_sec: f64,
    ) -> Option<Particle> {
        let age_sec = (self.time_sec - birth_sec).max(0.0) as f32;
        let life_sec = emitter.life_sec.pick(seed.at(LIFE_SEED));
        if age_sec >= life_sec || (emitter.carried && self.has_ended()) {
            return None;
        }
        let progress = age_sec / life_sec;
        let size_factor = self.size_factor(emitter, seed);

        let launch = self.launch(emitter, seed, birth_sec);
        let flight = self.physics(emitter, size_factor).fly(launch, age_sec);
        let airborne_sec = flight.airborne_sec;
        let sway_m = self.sway_m(emitter, seed, airborne_sec);
        let carry = if emitter.carried {
            self.own_motion_since(birth_sec)
        } else {
            Motion::default()
        };

        let first_rotation_deg = seed.at(ROTATION_SEED).range(0.0, 360.0);
        let spin_deg_per_sec = emitter.spin_deg_per_sec.pick(seed.at(SPIN_SEED));
        Some(Particle {
            id,
            seed: seed.at(SPRITE_SEED),
            position_m: flight.motion.position_m + carry.position_m + sway_m,
            velocity_mps: flight.motion.velocity_mps + carry.velocity_mps,
            airborne_sec,
            size_m: emitter.size_m.number_at(progress).max(0.0) * size_factor,
            rotation_deg: first_rotation_deg + spin_deg_per_sec * airborne_sec,
            color: emitter_color(emitter, seed, progress),
            emissive: emitter.emissive,
        })
    }

    /// A particle's position and velocity at its birth.
    fn launch(&self, emitter: &Emitter, seed: Seed, birth_sec: f64) -> Motion {
        let in_unit_shape = point_in_shape(emitter.shape, seed.at(BIRTHPLACE_SEED));
        let offset_m = emitter.offset_m.0 + in_unit_shape * emitter.shape_size_m.0;

        let axis = emitter.direction_m.0.normalize_or(Vec3::Y);
        let direction = direction_in_cone(axis, emitter.spread_deg, seed.at(DIRECTION_SEED));
        let speed_mps = emitter.speed_mps.pick(seed.at(SPEED_SEED));

        Motion {
            position_m: self.world_position_m(offset_m, birth_sec),
            velocity_mps: self.turn * direction * speed_mps * self.scale,
        }
    }

    fn physics(&self, emitter: &Emitter, size_factor: f32) -> Physics {
        // The floor's height must be constant during a flight, so it uses the particle's size at
        // mid-life.
        let size_m = emitter.size_m.number_at(0.5).max(0.0) * size_factor;
        let floor = emitter.floor_m.map(|floor_m| Floor {
            height_m: floor_m + size_m * RESTING_HEIGHT_FRACTION,
            restitution: emitter.bounce,
        });

        Physics {
            gravity_mps2: self.turn * emitter.gravity_mps2.mps2() * self.scale,
            drag_per_sec: emitter.drag,
            floor,
        }
    }

    /// A horizontal offset that makes a particle wander, as a snowflake does.
    fn sway_m(&self, emitter: &Emitter, seed: Seed, airborne_sec: f32) -> Vec3 {
        let x = sway_wave(seed.at(SWAY_X_SEED), airborne_sec);
        let z = sway_wave(seed.at(SWAY_Z_SEED), airborne_sec);
        let fade_in = smoothstep(0.0, SWAY_FADE_IN_SEC, airborne_sec);
        Vec3::new(x, 0.0, z) * emitter.sway_m * self.scale * fade_in
    }

    /// How far the effect itself has moved since a time, and its present velocity.
    fn own_motion_since(&self, time_sec: f64) -> Motion {
        let then_m = (self.origin_m)(time_sec);
        let present_m = (self.origin_m)(self.time_sec);
        let soon_m = (self.origin_m)(self.time_sec + VELOCITY_INTERVAL_SEC);
        Motion {
            position_m: present_m - then_m,
            velocity_mps: (soon_m - present_m) / VELOCITY_INTERVAL_SEC as f32,
        }
    }
}

/// Whether a particle is kept when only the fraction `strength` of them are.
///
/// Those kept are evenly spaced in number, as the steps of Bresenham's line are. They keep their
/// numbers, so changing an event's intensity moves none of them.
fn survives_thinning(number: u32, strength: f64) -> bool {
    let kept_among_first = |count: u32| (f64::from(count) * strength).ceil();
    kept_among_first(number + 1) > kept_among_first(number)
}

/// A sine wave with a random phase and frequency.
fn sway_wave(seed: Seed, time_sec: f32) -> f32 {
    let phase_turns = seed.at(0).unit();
    let frequency_hz = seed.at(1).range(MIN_SWAY_HZ, MAX_SWAY_HZ);
    sin_turns(phase_turns + time_sec * frequency_hz)
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Quat;
    use reelwright_spec::doc::Effect;

    /// The particles of a looping emitter that makes 10 a second, each of which lasts one second.
    fn count_at(time_sec: f64, intensity: f32) -> usize {
        let emitter = Emitter {
            rate: 10.0,
            ..Emitter::default()
        };
        let effect = Effect {
            id: String::new(),
            seed: 0,
            duration_sec: 0.4,
            looping: true,
            emitters: vec![emitter],
            flash: None,
        };
        let event = Event {
            effect: &effect,
            id: ItemId(0),
            seed: Seed(0),
            time_sec,
            end_sec: f64::INFINITY,
            intensity,
            scale: 1.0,
            turn: Quat::IDENTITY,
            origin_m: &|_| Vec3::ZERO,
        };
        event.particles(0).len()
    }

    #[test]
    fn a_steady_emitter_has_its_rate_times_its_life_however_late() {
        assert_eq!(count_at(0.0, 1.0), 1);
        assert_eq!(count_at(0.55, 1.0), 6);
        assert_eq!(count_at(2.05, 1.0), 10);
        assert_eq!(count_at(36_000.05, 1.0), 10);
    }

    #[test]
    fn the_weakest_event_has_half_the_particles() {
        assert_eq!(count_at(2.05, 0.0), 5);
    }
}
