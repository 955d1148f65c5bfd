//! Which particles are alive, and where.

use crate::flight::{Air, Motion};
use crate::{Event, color_of, tidy};
use glam::Vec3;
use reelwright_draw::ItemId;
use reelwright_spec::doc::{Emitter, EmitterShape};
use reelwright_util::math::{cos_deg, direction_deg, lerp, sin_turns, smoothstep};
use reelwright_util::{Seed, Srgba, libm};

/// The range of rates at which particles sway.
const SWAY_HZ: (f32, f32) = (0.3, 0.75);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub id: ItemId,
    pub seed: Seed,
    pub position_m: Vec3,
    pub velocity_mps: Vec3,
    /// How long it has been in the air.
    pub flown_sec: f32,
    pub size_m: f32,
    pub turn_deg: f32,
    pub color: Srgba,
    pub emissive: f32,
}

impl Event<'_> {
    /// Those of the emitter with this place in the effect's list.
    pub fn particles(&self, index: usize) -> Vec<Particle> {
        let emitter = &self.effect.emitters[index];
        let (span_sec, life_sec, rate) = (
            emitter.span_sec(self.effect),
            emitter.life_sec.most(),
            tidy(emitter.rate),
        );
        let (burst, strength) = (emitter.burst_count(), f64::from(self.strength()));
        // Thinning takes evenly from the list, and a particle that shows at one intensity is not moved by another.
        let is_kept = |number: u32| {
            (f64::from(number + 1) * strength).ceil() > (f64::from(number) * strength).ceil()
        };
        let mut particles = Vec::new();
        for run in self.runs(emitter.start_sec, span_sec + life_sec) {
            let (seed, id, since_sec) = (
                self.seed_of(index, run),
                self.id.nth(index).nth(run.cycle as usize),
                self.time_sec - run.start_sec,
            );
            let oldest = ((since_sec - f64::from(life_sec)) * rate).max(0.0) as u32;
            let newest = (since_sec * rate + 2.0).min((tidy(span_sec) * rate - 1e-6).ceil()) as u32;
            let at_once = (0..if since_sec < f64::from(life_sec) {
                burst
            } else {
                0
            })
                .map(|number| (number, 0.0));
            let steady = (oldest..newest).map(|number| (burst + number, f64::from(number) / rate));
            for (number, born_sec) in at_once
                .chain(steady)
                .map(|(number, delay_sec)| (number, run.start_sec + delay_sec))
            {
                if is_kept(number) && self.has_come(born_sec) {
                    particles.extend(self.particle(
                        emitter,
                        id.nth(number as usize),
                        seed.at(number),
                        born_sec,
                    ));
                }
            }
        }
        particles
    }

    /// How far the event has gone since a time, and how fast it is going now.
    fn travel_since(&self, time_sec: f64) -> Motion {
        const MOMENT_SEC: f64 = 0.02;
        let [then_m, now_m, next_m] =
            [time_sec, self.time_sec, self.time_sec + MOMENT_SEC].map(self.origin_m);
        Motion {
            position_m: now_m - then_m,
            velocity_mps: (next_m - now_m) / MOMENT_SEC as f32,
        }
    }

    fn particle(
        &self,
        emitter: &Emitter,
        id: ItemId,
        seed: Seed,
        born_sec: f64,
    ) -> Option<Particle> {
        let (age_sec, life_sec) = (
            (self.time_sec - born_sec).max(0.0) as f32,
            emitter.life_sec.pick(seed.at(0)),
        );
        if age_sec >= life_sec || (emitter.carried && !self.has_come(self.time_sec)) {
            return None;
        }
        let (share, size_factor) = (age_sec / life_sec, self.size_factor(emitter, seed));
        let way = in_cone(
            emitter.direction_m.0.normalize_or(Vec3::Y),
            emitter.spread_deg,
            seed.at(1),
        );
        let birth = Motion {
            position_m: self.place_m(
                emitter.offset_m.0 + in_shape(emitter.shape, seed.at(2)) * emitter.shape_size_m.0,
                born_sec,
            ),
            velocity_mps: self.turn * way * emitter.speed_mps.pick(seed.at(3)) * self.scale,
        };
        // It rests on the floor, not in it.
        let rest_m = emitter.size_m.number_at(0.5).max(0.0) * size_factor * 0.4;
        let air = Air {
            gravity_mps2: self.turn * emitter.gravity_mps2.mps2() * self.scale,
            drag_per_sec: emitter.drag,
            floor: emitter
                .floor_m
                .map(|floor_m| (floor_m + rest_m, emitter.bounce)),
        };
        let (motion, flown_sec) = air.after(birth, age_sec);
        let sway = |seed: Seed| {
            sin_turns(seed.at(0).unit() + flown_sec * seed.at(1).range(SWAY_HZ.0, SWAY_HZ.1))
        };
        let sway_m =
            Vec3::new(sway(seed.at(4)), 0.0, sway(seed.at(5))) * emitter.sway_m * self.scale;
        let carry = if emitter.carried {
            self.travel_since(born_sec)
        } else {
            Motion::default()
        };
        Some(Particle {
            id,
            seed: seed.at(6),
            position_m: motion.position_m
                + carry.position_m
                + sway_m * smoothstep(0.0, 0.5, flown_sec),
            velocity_mps: motion.velocity_mps + carry.velocity_mps,
            flown_sec,
            size_m: emitter.size_m.number_at(share).max(0.0) * size_factor,
            turn_deg: seed.at(7).range(0.0, 360.0)
                + emitter.spin_deg_per_sec.pick(seed.at(8)) * flown_sec,
            color: color_of(emitter, seed, share),
            emissive: emitter.emissive,
        })
    }
}

/// A direction spread evenly over the cap of a sphere.
fn in_cone(axis: Vec3, spread_deg: f32, seed: Seed) -> Vec3 {
    let along = lerp(1.0, cos_deg(spread_deg), seed.at(0).unit());
    let aside = direction_deg(seed.at(1).range(0.0, 360.0)) * (1.0 - along * along).max(0.0).sqrt();
    let (first, second) = axis.any_orthonormal_pair();
    axis * along + first * aside.x + second * aside.y
}

/// A point spread evenly through a shape that is one unit across.
fn in_shape(shape: EmitterShape, seed: Seed) -> Vec3 {
    let centred = |index: u32| seed.at(index).range(-0.5, 0.5);
    match shape {
        EmitterShape::Point => Vec3::ZERO,
        EmitterShape::Line => Vec3::splat(centred(0)),
        EmitterShape::Box => Vec3::new(centred(0), centred(1), centred(2)),
        EmitterShape::Sphere => {
            in_cone(Vec3::Y, 180.0, seed) * libm::cbrtf(seed.at(2).unit()) / 2.0
        }
        EmitterShape::Disc => {
            let point =
                direction_deg(seed.at(0).range(0.0, 360.0)) * seed.at(1).unit().sqrt() / 2.0;
            Vec3::new(point.x, 0.0, point.y)
        }
    }
}
