//! A particle's flight under gravity and linear drag, with bounces on a level floor.
//!
//! The flight is solved in closed form, so a position costs the same at any age. Positions are in
//! world space, where y is up.

use glam::Vec3;
use reelwright_util::libm;

/// After this many bounces, a particle rests where it next lands.
const MAX_BOUNCES: u32 = 4;

/// The time of a landing is found by this many steps of bisection: about the precision of an `f32`.
const BISECTION_STEPS: u32 = 22;

/// Less drag than this is treated as none, since the formulas for drag divide by it.
const MIN_DRAG_PER_SEC: f64 = 1e-4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub position_m: Vec3,
    pub velocity_mps: Vec3,
}

/// The state of a particle at some age.
pub struct Flight {
    pub motion: Motion,
    /// The particle's age, or the age at which it came to rest if it has.
    pub airborne_sec: f32,
}

/// All that acts on a particle.
pub struct Physics {
    pub gravity_mps2: Vec3,
    /// Drag alone slows a particle by a factor of e in `1 / drag_per_sec` seconds.
    pub drag_per_sec: f32,
    pub floor: Option<Floor>,
}

#[derive(Clone, Copy)]
pub struct Floor {
    /// The minimum height of a particle's centre.
    pub height_m: f32,
    /// The fraction of its speed that a particle keeps at each bounce.
    pub restitution: f32,
}

impl Physics {
    /// The state of a particle `age_sec` after it was launched.
    pub fn fly(&self, mut launch: Motion, age_sec: f32) -> Flight {
        let still_flying = |motion| Flight {
            motion,
            airborne_sec: age_sec,
        };
        let Some(floor) = self.floor else {
            return still_flying(self.free_flight(launch, age_sec));
        };

        // Each turn of the loop follows one arc, and the next is launched from where that lands.
        launch.position_m.y = launch.position_m.y.max(floor.height_m);
        let mut airborne_sec = 0.0;
        for _ in 0..=MAX_BOUNCES {
            let remaining_sec = age_sec - airborne_sec;
            let end = self.free_flight(launch, remaining_sec);
            if end.position_m.y >= floor.height_m {
                return still_flying(end);
            }

            let arc_sec = self.time_to_land_sec(launch, floor, remaining_sec);
            launch = floor.bounce(self.free_flight(launch, arc_sec));
            airborne_sec += arc_sec;
        }

        let motion = Motion {
            position_m: launch.position_m,
            velocity_mps: Vec3::ZERO,
        };
        Flight {
            motion,
            airborne_sec,
        }
    }

    /// The motion after some time, ignoring the floor.
    ///
    /// With gravity `g` and drag `k`, the velocity obeys `v' = g - k v`. Its solution is
    ///
    /// ```text
    /// v(t) = v0 (1 - k c) + g c        where c = (1 - exp(-k t)) / k
    /// x(t) = x0 + v0 c + g f           where f = (t - c) / k
    /// ```
    ///
    /// As `k` goes to 0, `c` becomes `t` and `f` becomes `t² / 2`.
    fn free_flight(&self, launch: Motion, time_sec: f32) -> Motion {
        // `t - c` is a small difference of large numbers, which `f32` would lose.
        let drag = f64::from(self.drag_per_sec);
        let time = f64::from(time_sec);
        let (coast, fall) = if drag > MIN_DRAG_PER_SEC {
            let coast = -libm::expm1(-drag * time) / drag;
            (coast, (time - coast) / drag)
        } else {
            (time, time * time / 2.0)
        };

        let coasted_m = launch.velocity_mps * coast as f32;
        let fallen_m = self.gravity_mps2 * fall as f32;
        let slowed_mps = launch.velocity_mps * (1.0 - drag * coast) as f32;
        Motion {
            position_m: launch.position_m + coasted_m + fallen_m,
            velocity_mps: slowed_mps + self.gravity_mps2 * coast as f32,
        }
    }

    /// When a particle reaches the floor, given a time at which it would be below it. With drag
    /// there is no elementary formula for this, so it is found by bisection.
    fn time_to_land_sec(&self, launch: Motion, floor: Floor, mut below_sec: f32) -> f32 {
        let mut above_sec = 0.0;
        for _ in 0..BISECTION_STEPS {
            let middle_sec = f32::midpoint(above_sec, below_sec);
            if self.free_flight(launch, middle_sec).position_m.y >= floor.height_m {
                above_sec = middle_sec;
            } else {
                below_sec = middle_sec;
            }
        }
        above_sec
    }
}

impl Floor {
    /// The motion just after a landing. Sideways speed is lost too, as it would be to friction.
    fn bounce(self, landing: Motion) -> Motion {
        let velocity_mps = landing.velocity_mps;
        Motion {
            position_m: landing.position_m.with_y(self.height_m),
            velocity_mps: velocity_mps.with_y(velocity_mps.y.abs()) * self.restitution,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const GRAVITY_MPS2: Vec3 = Vec3::new(0.0, -10.0, 0.0);

    /// With no drag, it rises 1.25 m in half a second.
    const THROWN: Motion = Motion {
        position_m: Vec3::ZERO,
        velocity_mps: Vec3::new(2.0, 5.0, 0.0),
    };

    #[test]
    fn the_formula_agrees_with_small_steps() {
        const STEP_SEC: f32 = 0.0005;
        let physics = Physics {
            gravity_mps2: GRAVITY_MPS2,
            drag_per_sec: 1.5,
            floor: None,
        };

        let mut stepped = THROWN;
        for _ in 0..4000 {
            let acceleration_mps2 = GRAVITY_MPS2 - stepped.velocity_mps * physics.drag_per_sec;
            stepped.velocity_mps += acceleration_mps2 * STEP_SEC;
            stepped.position_m += stepped.velocity_mps * STEP_SEC;
        }

        let solved = physics.fly(THROWN, 4000.0 * STEP_SEC).motion;
        assert!(solved.position_m.distance(stepped.position_m) < 0.01);
        assert!(solved.velocity_mps.distance(stepped.velocity_mps) < 0.01);
    }

    #[test]
    fn a_bounce_at_half_speed_rises_a_quarter_as_high_and_comes_to_rest() {
        let physics = Physics {
            gravity_mps2: GRAVITY_MPS2,
            drag_per_sec: 0.0,
            floor: Some(Floor {
                height_m: 0.0,
                restitution: 0.5,
            }),
        };
        let motion_at = |age_sec| physics.fly(THROWN, age_sec).motion;

        assert!((motion_at(0.5).position_m.y - 1.25).abs() < 1e-4);
        assert!((motion_at(1.25).position_m.y - 1.25 / 4.0).abs() < 1e-4);
        assert_eq!(motion_at(9.0).position_m.y, 0.0);
        assert_eq!(motion_at(9.0).velocity_mps, Vec3::ZERO);
    }
}
