//! Flight under gravity and drag, in closed form.

use glam::Vec3;
use reelwright_util::libm;

const MOST_BOUNCES: u32 = 4;
/// A landing's time is halved down to this many bits.
const HALVINGS: u32 = 22;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Motion {
    pub position_m: Vec3,
    pub velocity_mps: Vec3,
}

/// What a particle flies through.
pub struct Air {
    pub gravity_mps2: Vec3,
    pub drag_per_sec: f32,
    /// Its height, and the share of its speed that a particle keeps at each landing.
    pub floor: Option<(f32, f32)>,
}

impl Air {
    /// Solves `v' = g - kv`.
    fn freely(&self, from: Motion, time_sec: f32) -> Motion {
        let (drag, time) = (f64::from(self.drag_per_sec), f64::from(time_sec));
        // How far a speed of 1 carries it, and how far a pull of 1 does.
        let coast = if drag > 1e-4 {
            -libm::expm1(-drag * time) / drag
        } else {
            time
        };
        let fall = if drag > 1e-4 {
            (time - coast) / drag
        } else {
            time * time / 2.0
        };
        Motion {
            position_m: from.position_m
                + from.velocity_mps * coast as f32
                + self.gravity_mps2 * fall as f32,
            velocity_mps: from.velocity_mps * (1.0 - drag * coast) as f32
                + self.gravity_mps2 * coast as f32,
        }
    }

    /// The motion after some time, and how much of that time has been spent off the floor.
    pub fn after(&self, mut from: Motion, time_sec: f32) -> (Motion, f32) {
        let Some((floor_m, bounce)) = self.floor else {
            return (self.freely(from, time_sec), time_sec);
        };
        from.position_m.y = from.position_m.y.max(floor_m);
        let mut flown_sec = 0.0;
        for _ in 0..=MOST_BOUNCES {
            let (mut above_sec, mut below_sec) = (0.0, time_sec - flown_sec);
            let end = self.freely(from, below_sec);
            if end.position_m.y >= floor_m {
                return (end, time_sec);
            }
            for _ in 0..HALVINGS {
                let middle_sec = f32::midpoint(above_sec, below_sec);
                let is_above = self.freely(from, middle_sec).position_m.y >= floor_m;
                *(if is_above {
                    &mut above_sec
                } else {
                    &mut below_sec
                }) = middle_sec;
            }
            let Motion {
                position_m,
                velocity_mps,
            } = self.freely(from, above_sec);
            let rebound_mps = velocity_mps.with_y(velocity_mps.y.abs()) * bounce;
            (from, flown_sec) = (
                Motion {
                    position_m: position_m.with_y(floor_m),
                    velocity_mps: rebound_mps,
                },
                flown_sec + above_sec,
            );
        }
        (
            Motion {
                velocity_mps: Vec3::ZERO,
                ..from
            },
            flown_sec,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const THROWN: Motion = Motion {
        position_m: Vec3::ZERO,
        velocity_mps: Vec3::new(2.0, 5.0, 0.0),
    };

    #[test]
    fn the_formula_agrees_with_small_steps() {
        let air = Air {
            gravity_mps2: Vec3::NEG_Y * 10.0,
            drag_per_sec: 1.5,
            floor: None,
        };
        let mut stepped = THROWN;
        for _ in 0..4000 {
            stepped.velocity_mps +=
                (air.gravity_mps2 - stepped.velocity_mps * air.drag_per_sec) * 0.0005;
            stepped.position_m += stepped.velocity_mps * 0.0005;
        }
        let (solved, _) = air.after(THROWN, 2.0);
        assert!(
            solved.position_m.distance(stepped.position_m) < 0.01
                && solved.velocity_mps.distance(stepped.velocity_mps) < 0.01
        );
    }

    #[test]
    fn a_bounce_at_half_speed_rises_a_quarter_as_high_and_comes_to_rest() {
        let air = Air {
            gravity_mps2: Vec3::NEG_Y * 10.0,
            drag_per_sec: 0.0,
            floor: Some((0.0, 0.5)),
        };
        let height_m = |time_sec| air.after(THROWN, time_sec).0.position_m.y;
        assert!((height_m(0.5) - 1.25).abs() < 1e-4 && (height_m(1.25) - 1.25 / 4.0).abs() < 1e-4);
        assert_eq!(
            (height_m(9.0), air.after(THROWN, 9.0).0.velocity_mps),
            (0.0, Vec3::ZERO)
        );
    }
}
