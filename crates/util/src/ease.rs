//! Easing: how an animated value speeds up and slows down between two keyframes.
//!
//! An ease maps the share of the time that has passed to the share of the change that has been
//! made. Each takes 0 to 0 and 1 to 1.

use crate::math::{cos_deg, sin_turns};

/// How a value travels from one key to the next.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Ease {
    #[default]
    Linear,
    /// Stays at the first value until the next key.
    Hold,
    /// Follows the curve, which starts slowly.
    In(Curve),
    /// Follows the curve backwards, and so ends slowly.
    Out(Curve),
    /// `In` for the first half of the time, and `Out` for the second.
    InOut(Curve),
    /// The control points `[x1, y1, x2, y2]` of a cubic Bézier, with both x in 0..1.
    Bezier([f32; 4]),
}

/// The shape of an ease, given for its `In` form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Curve {
    Sine,
    Quad,
    Cubic,
    /// Moves a little the wrong way first.
    Back,
    /// Oscillates like a spring.
    Elastic,
    /// Rebounds like a ball.
    Bounce,
}

impl Ease {
    /// Every ease that has a name, with that name.
    pub fn named() -> impl Iterator<Item = (String, Ease)> {
        let curves = [
            Curve::Sine,
            Curve::Quad,
            Curve::Cubic,
            Curve::Back,
            Curve::Elastic,
            Curve::Bounce,
        ];

        let mut named = vec![("linear".into(), Ease::Linear), ("hold".into(), Ease::Hold)];
        for curve in curves {
            named.push((format!("in{curve:?}"), Ease::In(curve)));
            named.push((format!("out{curve:?}"), Ease::Out(curve)));
            named.push((format!("inOut{curve:?}"), Ease::InOut(curve)));
        }
        named.into_iter()
    }

    /// The share of the way travelled at time `t`. Back and elastic leave 0..1 on the way.
    pub fn apply(self, t: f32) -> f32 {
        if t <= 0.0 || t >= 1.0 {
            return t.clamp(0.0, 1.0);
        }
        match self {
            Ease::Linear => t,
            Ease::Hold => 0.0,
            Ease::In(curve) => curve.ease_in(t),
            Ease::Out(curve) => 1.0 - curve.ease_in(1.0 - t),
            Ease::InOut(curve) if t < 0.5 => curve.ease_in(2.0 * t) / 2.0,
            Ease::InOut(curve) => 1.0 - curve.ease_in(2.0 - 2.0 * t) / 2.0,
            Ease::Bezier([x1, y1, x2, y2]) => bezier(y1, y2, bezier_time_at(x1, x2, t)),
        }
    }
}

impl Curve {
    fn ease_in(self, t: f32) -> f32 {
        /// Gives the customary overshoot of 10%.
        const BACK_PULL: f32 = 1.70158;
        /// The time of one oscillation, as a share of the whole.
        const ELASTIC_PERIOD: f32 = 0.3;
        /// How many times the amplitude doubles from start to end.
        const ELASTIC_DOUBLINGS: f32 = 10.0;

        match self {
            Curve::Sine => 1.0 - cos_deg(90.0 * t),
            Curve::Quad => t * t,
            Curve::Cubic => t * t * t,
            Curve::Back => t * t * ((BACK_PULL + 1.0) * t - BACK_PULL),
            Curve::Elastic => {
                let amplitude = libm::exp2f(ELASTIC_DOUBLINGS * (t - 1.0));
                // A quarter of a turn puts a crest of the wave at t = 1.
                amplitude * sin_turns((t - 1.0) / ELASTIC_PERIOD + 0.25)
            }
            Curve::Bounce => bounce_height(1.0 - t),
        }
    }
}

/// The height of a ball dropped from 1 that loses half its speed at each of three bounces.
fn bounce_height(t: f32) -> f32 {
    // Time is in units of the first fall. A flight that leaves the ground at `speed` is the
    // parabola speed² - (time - peak)², which lasts 2 × speed. So the ball lands at 1, 2, 2.5 and
    // 2.75.
    const PEAKS_AND_SPEEDS: [(f32, f32); 4] =
        [(0.0, 1.0), (1.5, 0.5), (2.25, 0.25), (2.625, 0.125)];
    const LAST_LANDING: f32 = 2.75;

    let time = t * LAST_LANDING;
    PEAKS_AND_SPEEDS
        .iter()
        .map(|(peak, speed)| speed * speed - (time - peak) * (time - peak))
        .fold(0.0, f32::max)
}

/// One coordinate of the cubic Bézier whose control values are 0, `first`, `second` and 1.
fn bezier(first: f32, second: f32, t: f32) -> f32 {
    let rest = 1.0 - t;
    3.0 * rest * t * (rest * first + t * second) + t * t * t
}

/// The parameter at which the curve reaches `x`. It is found by bisection, since Newton's method
/// stalls where the curve is vertical.
fn bezier_time_at(x1: f32, x2: f32, x: f32) -> f32 {
    let mut low = 0.0;
    let mut high = 1.0;
    for _ in 0..f32::MANTISSA_DIGITS {
        let middle = (low + high) / 2.0;
        if bezier(x1, x2, middle) < x {
            low = middle;
        } else {
            high = middle;
        }
    }
    (low + high) / 2.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_named_ease_but_hold_is_continuous_from_zero_to_one() {
        assert_eq!(Ease::named().count(), 20);
        for (name, ease) in Ease::named().filter(|(_, ease)| *ease != Ease::Hold) {
            assert_eq!((ease.apply(0.0), ease.apply(1.0)), (0.0, 1.0));
            for step in 0..1000 {
                let jump =
                    ease.apply((step + 1) as f32 / 1000.0) - ease.apply(step as f32 / 1000.0);
                assert!(jump.abs() < 0.02, "{name} jumps at {step}");
            }
        }
    }

    #[test]
    fn known_values() {
        let cases = [
            (Ease::Hold, 0.99, 0.0),
            (Ease::In(Curve::Quad), 0.5, 0.25),
            (Ease::Out(Curve::Cubic), 0.5, 0.875),
            (Ease::InOut(Curve::Sine), 0.25, 0.146_447),
            (Ease::In(Curve::Back), 0.5, -0.087_697),
            (Ease::Out(Curve::Bounce), 0.5, 0.765_625),
            (Ease::Out(Curve::Elastic), 0.5, 1.015_625),
            (Ease::Bezier([0.25, 0.1, 0.25, 1.0]), 0.5, 0.802_403),
        ];
        for (ease, t, expected) in cases {
            assert!(
                (ease.apply(t) - expected).abs() < 1e-4,
                "{ease:?} gave {}",
                ease.apply(t)
            );
        }
    }
}
