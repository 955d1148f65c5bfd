//! Chooses the frames to key. A stretch between two keys is cut short wherever any frame of it would stray too far.

use glam::Vec4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Keyframe {
    /// Counted from the first value.
    pub frame: usize,
    /// Whether it goes straight to the next key's value, or holds until then.
    pub glides: bool,
}

/// Each value has up to four numbers, all of which stay within the tolerance. One key means that nothing changes.
pub(super) fn choose(values: &[Vec4], tolerance: f32) -> Vec<Keyframe> {
    let (mut keys, mut from) = (Vec::new(), 0);
    while let Some(&start) = values.get(from) {
        let held = (from..values.len())
            .find(|&at| !values[at].abs_diff_eq(start, tolerance))
            .unwrap_or(values.len());
        // The slopes that pass near enough to every frame so far.
        let (mut least, mut most, mut glided) = (Vec4::MIN, Vec4::MAX, from);
        for (at, &value) in values.iter().enumerate().skip(from + 1) {
            let (slope, slack) = (
                (value - start) / (at - from) as f32,
                tolerance / (at - from) as f32,
            );
            if slope.cmpge(least).all() && slope.cmple(most).all() {
                glided = at;
            }
            (least, most) = (least.max(slope - slack), most.min(slope + slack));
            if least.cmpgt(most).any() {
                break;
            }
        }
        keys.push(Keyframe {
            frame: from,
            glides: glided > held,
        });
        from = held.max(glided);
    }
    keys
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_between_keys_is_within_the_tolerance() {
        let curves: [fn(f32) -> f32; 4] = [
            |t| t * 3.0,
            |t| t * t / 10.0,
            |t| (t / 2.0).floor(),
            |_| 7.0,
        ];
        for (curve, most_keys) in curves.into_iter().zip([2, 45, 50, 1]) {
            let values: Vec<_> = (0..100)
                .map(|frame| Vec4::splat(curve(frame as f32)))
                .collect();
            let keys = choose(&values, 0.25);
            assert!(keys.len() <= most_keys, "{}", keys.len());
            for (frame, value) in values.iter().enumerate() {
                let next = keys.partition_point(|key| key.frame <= frame);
                let (from, to) = (
                    keys[next - 1].frame,
                    keys.get(next).filter(|_| keys[next - 1].glides),
                );
                let played = to.map_or(values[from], |to| {
                    values[from].lerp(
                        values[to.frame],
                        (frame - from) as f32 / (to.frame - from) as f32,
                    )
                });
                assert!(played.abs_diff_eq(*value, 0.2501), "frame {frame}");
            }
        }
    }
}
