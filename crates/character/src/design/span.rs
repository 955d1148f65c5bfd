//! An interval between two numbers, so that both ends of a blend or a fade can share one name.

use reelwright_util::Seed;
use reelwright_util::math::{lerp, ramp, smoothstep};

/// An interval. `from` may be the greater end, which makes a fade that runs downward.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span {
    pub from: f32,
    pub to: f32,
}

impl Span {
    pub const fn new(from: f32, to: f32) -> Span {
        Span { from, to }
    }

    /// The value that is `share` of the way along: `from` at 0 and `to` at 1.
    pub fn lerp(self, share: f32) -> f32 {
        lerp(self.from, self.to, share)
    }

    /// How far along `value` is, clamped to 0..1. This is the inverse of [`Span::lerp`].
    pub fn ramp(self, value: f32) -> f32 {
        ramp(self.from, self.to, value)
    }

    /// [`Span::ramp`], eased in and out.
    pub fn smoothstep(self, value: f32) -> f32 {
        smoothstep(self.from, self.to, value)
    }

    /// A value in the interval, chosen by `seed`.
    pub fn random(self, seed: Seed) -> f32 {
        seed.range(self.from, self.to)
    }

    pub fn length(self) -> f32 {
        self.to - self.from
    }

    pub fn ends(self) -> [f32; 2] {
        [self.from, self.to]
    }

    /// The same interval, moved by `offset`.
    pub fn shifted(self, offset: f32) -> Span {
        Span::new(self.from + offset, self.to + offset)
    }
}

impl From<[f32; 2]> for Span {
    fn from([from, to]: [f32; 2]) -> Span {
        Span { from, to }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ramp_inverts_lerp_in_either_direction() {
        for span in [Span::new(2.0, 6.0), Span::new(6.0, 2.0)] {
            assert_eq!(span.ramp(span.lerp(0.25)), 0.25);
            assert_eq!(span.ramp(span.lerp(3.0)), 1.0);
        }
    }
}
