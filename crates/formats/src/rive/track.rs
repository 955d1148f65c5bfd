//! The keyframes of one animated field of an object in a Rive file, and its value between them.

use super::format::Field;
use super::names::Key;
use reelwright_util::Ease;
use reelwright_util::math::lerp;

#[derive(Debug)]
pub(super) struct Track {
    /// Which field is animated.
    pub key: Key,
    /// In order of time.
    pub keyframes: Vec<Keyframe>,
}

#[derive(Debug)]
pub(super) struct Keyframe {
    pub frame: f32,
    pub value: Field,
    /// How the value goes on from here to the next keyframe's.
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Interpolation {
    /// A mix of the two keyframes' values, in a proportion that is eased.
    Eased(Ease),
    /// A cubic Bézier curve with the handles `[x1, y1, x2, y2]`. Each x is a fraction of the time
    /// between the keyframes, and each y is a value of the field itself. So, unlike an ease, it can
    /// move between two keyframes that have the same value.
    ValueCurve([f32; 4]),
}

impl Track {
    /// The value on a frame, or `None` if there are no keyframes. The first keyframe's value holds
    /// before it, and the last one's after it.
    pub fn value_at(&self, frame: f32) -> Option<Field> {
        let passed = self
            .keyframes
            .partition_point(|keyframe| keyframe.frame <= frame);
        let from = self.keyframes.get(passed.saturating_sub(1))?;
        Some(match self.keyframes.get(passed) {
            Some(to) if passed > 0 => interpolate(from, to, frame),
            _ => from.value.clone(),
        })
    }
}

fn interpolate(from: &Keyframe, to: &Keyframe, frame: f32) -> Field {
    let progress = (frame - from.frame) / (to.frame - from.frame);
    match (from.interpolation, &from.value, &to.value) {
        (Interpolation::Eased(ease), &Field::Number(start), &Field::Number(end)) => {
            Field::Number(lerp(start, end, ease.apply(progress)))
        }
        (Interpolation::Eased(ease), &Field::Color(start), &Field::Color(end)) => {
            Field::Color(start.mix(end, ease.apply(progress)))
        }
        (Interpolation::ValueCurve(handles), &Field::Number(start), &Field::Number(end)) => {
            Field::Number(value_on_curve(start, handles, end, progress))
        }
        // Integers and booleans have nothing in between.
        _ => from.value.clone(),
    }
}

fn value_on_curve(start: f32, [x1, y1, x2, y2]: [f32; 4], end: f32, progress: f32) -> f32 {
    // A Bézier curve through 0, 1/3, 2/3 and 1 is the identity. So this ease gives the parameter
    // at which the curve's x equals `progress`.
    let parameter = Ease::Bezier([x1, 1.0 / 3.0, x2, 2.0 / 3.0]).apply(progress);

    // De Casteljau's algorithm.
    let mix = |from, to| lerp(from, to, parameter);
    let middle = mix(y1, y2);
    mix(mix(mix(start, y1), middle), mix(middle, mix(y2, end)))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A track with keyframes on frames 10 and 20.
    fn track(start: Field, end: Field) -> Track {
        let keyframe = |frame, value| Keyframe {
            frame,
            value,
            interpolation: Interpolation::Eased(Ease::Linear),
        };
        Track {
            key: Key::X,
            keyframes: vec![keyframe(10.0, start), keyframe(20.0, end)],
        }
    }

    #[test]
    fn a_number_is_mixed_between_keyframes_and_held_outside_them() {
        let track = track(2.0.into(), 4.0.into());
        for (frame, value) in [(0.0, 2.0), (15.0, 3.0), (20.0, 4.0), (99.0, 4.0)] {
            assert_eq!(track.value_at(frame), Some(Field::Number(value)));
        }
    }

    #[test]
    fn an_integer_changes_only_on_a_keyframe() {
        let track = track(Field::Whole(1), Field::Whole(9));
        assert_eq!(track.value_at(19.9), Some(Field::Whole(1)));
    }

    #[test]
    fn a_value_curve_moves_between_equal_keyframes() {
        // Half way along, a cubic Bézier curve gives each handle a weight of 3/8.
        let value = value_on_curve(0.0, [0.25, 8.0, 0.75, 8.0], 0.0, 0.5);
        assert!((value - 6.0).abs() < 1e-3);
    }
}
