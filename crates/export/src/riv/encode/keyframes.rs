//! Keyframe reduction: chooses which frames to key, given a property's value on every frame.
//!
//! From each keyframe, the value either holds or moves in a straight line to the next. The choice
//! is greedy: it takes whichever of the two covers more frames within the tolerance.

use glam::Vec4;

/// How a value gets from one keyframe to the next.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Interpolation {
    /// It stays as it is, and then jumps.
    Hold,
    Linear,
}

/// A frame that is to be keyed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct ChosenKey {
    /// The index of its value.
    pub index: usize,
    pub interpolation: Interpolation,
}

/// Keys that keep all four components within `tolerance` of every value. A single key means that
/// the property does not change.
pub(super) fn choose(values: &[Vec4], tolerance: f32) -> Vec<ChosenKey> {
    let mut keys = Vec::new();
    let mut index = 0;
    while index < values.len() {
        let by_holding = hold_length(&values[index..], tolerance);
        let by_line = line_length(&values[index..], tolerance);
        let interpolation = if by_line > by_holding {
            Interpolation::Linear
        } else {
            Interpolation::Hold
        };
        keys.push(ChosenKey {
            index,
            interpolation,
        });
        index += by_holding.max(by_line);
    }
    keys
}

/// The number of frames for which the first value can be held.
fn hold_length(values: &[Vec4], tolerance: f32) -> usize {
    let is_close = |value: &&Vec4| value.abs_diff_eq(values[0], tolerance);
    values.iter().take_while(is_close).count()
}

/// The index of the furthest value that a straight line from the first can go to, while it passes
/// close enough to all the values between.
fn line_length(values: &[Vec4], tolerance: f32) -> usize {
    // Each value allows only a range of slopes. These are the slopes that all so far allow.
    let mut min_slope = Vec4::MIN;
    let mut max_slope = Vec4::MAX;
    let mut furthest = 0;
    for (i, &value) in values.iter().enumerate().skip(1) {
        let slope = (value - values[0]) / i as f32;
        if slope.cmpge(min_slope).all() && slope.cmple(max_slope).all() {
            furthest = i;
        }

        let leeway = tolerance / i as f32;
        min_slope = min_slope.max(slope - leeway);
        max_slope = max_slope.min(slope + leeway);
        if min_slope.cmpgt(max_slope).any() {
            break;
        }
    }
    furthest
}

#[cfg(test)]
mod tests {
    use super::*;

    const TOLERANCE: f32 = 0.25;

    /// The value that a runtime would show on a frame.
    fn played(values: &[Vec4], keys: &[ChosenKey], frame: usize) -> Vec4 {
        let next = keys.partition_point(|key| key.index <= frame);
        let from = keys[next - 1];
        match keys.get(next) {
            Some(to) if from.interpolation == Interpolation::Linear => {
                let fraction = (frame - from.index) as f32 / (to.index - from.index) as f32;
                values[from.index].lerp(values[to.index], fraction)
            }
            _ => values[from.index],
        }
    }

    /// Checks that 100 frames of a curve are played within the tolerance, and counts their keys.
    fn checked_key_count(curve: impl Fn(f32) -> f32) -> usize {
        let value_at = |frame| Vec4::splat(curve(frame as f32));
        let values: Vec<_> = (0..100).map(value_at).collect();
        let keys = choose(&values, TOLERANCE);
        for (frame, value) in values.iter().enumerate() {
            let is_close = played(&values, &keys, frame).abs_diff_eq(*value, TOLERANCE + 1e-4);
            assert!(is_close, "frame {frame}");
        }
        keys.len()
    }

    #[test]
    fn few_keys_keep_every_frame_within_the_tolerance() {
        assert_eq!(checked_key_count(|_| 7.0), 1);
        assert_eq!(checked_key_count(|x| x * 3.0), 2);
        assert!(checked_key_count(|x| x * x / 10.0) <= 45);
        assert!(checked_key_count(|x| (x / 2.0).floor()) <= 50);
    }
}
