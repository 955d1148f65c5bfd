//! Values of an effect that vary: over a particle's life, or from one particle to the next.
//!
//! A moment of a life is given as *progress*, a fraction from 0 at birth to 1 at death.

use crate::value::{Color, Easing};
use reelwright_util::math::{lerp, ramp};
use reelwright_util::{Seed, Srgba};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A number, or `[least, most]` for each particle to take its own from.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Spread {
    One(f32),
    Between([f32; 2]),
}

impl Spread {
    fn ends(self) -> [f32; 2] {
        match self {
            Spread::One(value) => [value; 2],
            Spread::Between(ends) => ends,
        }
    }

    /// The smaller end of the range.
    pub fn min(self) -> f32 {
        self.ends()[0].min(self.ends()[1])
    }

    /// The larger end of the range.
    pub fn max(self) -> f32 {
        self.ends()[0].max(self.ends()[1])
    }

    /// A uniformly random value in the range, decided by `seed`.
    pub fn pick(self, seed: Seed) -> f32 {
        seed.range(self.ends()[0], self.ends()[1])
    }
}

/// A value at a share of a life.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct CurveKey<T> {
    /// From 0 at birth to 1 at death.
    #[schemars(range(min = 0, max = 1))]
    pub at: f32,
    pub value: T,
    /// How the value travels to the next key.
    #[serde(default)]
    pub ease: Easing,
}

/// A bare value, values evenly spaced over the life, or keys.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
#[schemars(inline)]
pub enum Curve<T> {
    Keys(#[schemars(length(min = 1, max = 256), extend("x-unique" = "at"))] Vec<CurveKey<T>>),
    Even(#[schemars(length(min = 1, max = 256))] Vec<T>),
    Constant(T),
}

impl<T: Copy> Curve<T> {
    /// Every value that was written, without its time.
    pub fn values(&self) -> Vec<T> {
        match self {
            Curve::Keys(keys) => keys.iter().map(|key| key.value).collect(),
            Curve::Even(values) => values.clone(),
            Curve::Constant(value) => vec![*value],
        }
    }

    /// The values on either side of `progress`, and the eased blend weight between them.
    fn span_at(&self, progress: f32) -> (T, T, f32) {
        match self {
            Curve::Constant(value) => (*value, *value, 0.0),
            Curve::Even(values) => {
                let last = values.len() - 1;
                let place = progress.clamp(0.0, 1.0) * last as f32;
                let before = place as usize;
                (
                    values[before],
                    values[(before + 1).min(last)],
                    place.fract(),
                )
            }
            Curve::Keys(keys) => {
                // The keys are as they were written, in any order.
                let by_time = |a: &&CurveKey<T>, b: &&CurveKey<T>| a.at.total_cmp(&b.at);
                let before = keys.iter().filter(|key| key.at <= progress).max_by(by_time);
                let after = keys.iter().filter(|key| key.at > progress).min_by(by_time);
                let from = before.or(after).unwrap_or(&keys[0]);
                let to = after.unwrap_or(from);
                (
                    from.value,
                    to.value,
                    from.ease.0.apply(ramp(from.at, to.at, progress)),
                )
            }
        }
    }
}

impl Curve<f32> {
    /// The interpolated number at `progress`, from 0 to 1.
    pub fn number_at(&self, progress: f32) -> f32 {
        let (from, to, weight) = self.span_at(progress);
        lerp(from, to, weight)
    }
}

impl Curve<Color> {
    /// The interpolated colour at `progress`, from 0 to 1.
    pub fn color_at(&self, progress: f32) -> Srgba {
        let (from, to, weight) = self.span_at(progress);
        from.0.mix(to.0, weight)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_of_writing_a_curve_is_read() {
        let at = |json: &str| {
            let curve: Curve<f32> = serde_json::from_str(json).unwrap();
            [0.0, 0.25, 0.75, 1.0].map(|progress| curve.number_at(progress))
        };
        assert_eq!(at("2"), [2.0; 4]);
        assert_eq!(at("[0, 4, 2]"), [0.0, 2.0, 3.0, 2.0]);
        assert_eq!(
            at(r#"[{"at": 1, "value": 5}, {"at": 0.5, "value": 1, "ease": "inQuad"}]"#),
            [1.0, 1.0, 2.0, 5.0]
        );
    }
}
