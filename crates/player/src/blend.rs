//! Reads blend keys and stepping at a frame.

use reelwright_spec::track::BlendKey;

use reelwright_util::math::smoothstep;

/// The frame that is shown at `frame`, when each is held for `step` frames counted from `start`.
pub fn stepped(frame: u32, start: u32, step: u32) -> u32 {
    frame - frame.saturating_sub(start) % step
}

/// How far the key at `index` has blended in. A blend that the next key would interrupt is hurried to end there, so
/// that nothing jumps and no more than two values are ever mixed.
pub fn share_of<T>(keys: &[BlendKey<T>], index: usize, frame: u32) -> f32 {
    let key = &keys[index];
    let frames = keys.get(index + 1).map_or(key.blend_frames, |next| {
        key.blend_frames.min(next.frame - key.frame)
    });
    smoothstep(0.0, frames as f32, frame as f32 - key.frame as f32)
}

/// The keys that are mixed at `frame`, by index, and the eased share of the second. The first key holds before it.
pub fn mix_at<T>(keys: &[BlendKey<T>], frame: u32) -> Option<([usize; 2], f32)> {
    match keys.partition_point(|key| key.frame <= frame) {
        _ if keys.is_empty() => None,
        0 | 1 => Some(([0, 0], 1.0)),
        next => Some(([next - 2, next - 1], share_of(keys, next - 1, frame))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(frames: &[(u32, u32)]) -> Vec<BlendKey<()>> {
        frames
            .iter()
            .map(|&(frame, blend_frames)| BlendKey {
                frame,
                blend_frames,
                to: (),
                written_index: 0,
            })
            .collect()
    }

    #[test]
    fn a_blend_runs_from_its_key_and_the_first_key_does_not_blend() {
        let keys = keys(&[(4, 6), (10, 4), (20, 0)]);
        let mixes = [0, 5, 10, 12, 14, 20].map(|frame| mix_at(&keys, frame).unwrap());
        assert_eq!(
            mixes,
            [
                ([0, 0], 1.0),
                ([0, 0], 1.0),
                ([0, 1], 0.0),
                ([0, 1], 0.5),
                ([0, 1], 1.0),
                ([1, 2], 1.0)
            ]
        );
    }

    #[test]
    fn an_interrupted_blend_ends_at_the_next_key() {
        assert_eq!(
            mix_at(&keys(&[(0, 0), (10, 100), (14, 6)]), 12),
            Some(([0, 1], 0.5))
        );
    }

    #[test]
    fn steps_count_from_the_start_of_the_scene() {
        assert_eq!([5, 6, 7, 8].map(|frame| stepped(frame, 5, 2)), [5, 5, 7, 7]);
    }
}
