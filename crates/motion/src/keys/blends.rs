//! Blends: keys that each start a change from whatever came before, such as a new expression.

use reelwright_util::math::smoothstep;

/// A change that starts at a frame.
#[derive(Clone, Debug)]
pub struct BlendKey<T> {
    pub frame: u32,
    /// How long the change takes.
    pub blend_frames: u32,
    pub to: T,
}

/// Any number of keys, in frame order.
#[derive(Clone, Debug)]
pub struct Blends<T>(Vec<BlendKey<T>>);

/// The two values that are mixed on a frame.
#[derive(Debug)]
pub struct Blend<'a, T> {
    pub from: &'a T,
    pub to: &'a T,
    /// The blend weight: 0 is all `from`, and 1 is all `to`.
    pub weight: f32,
    /// The frame of the key that gives `to`.
    pub start_frame: u32,
}

impl<T> Blends<T> {
    /// Puts keys into frame order.
    pub fn from_keys(mut keys: Vec<BlendKey<T>>) -> Blends<T> {
        keys.sort_by_key(|key| key.frame);
        Blends(keys)
    }

    pub fn keys(&self) -> &[BlendKey<T>] {
        &self.0
    }

    /// What is mixed at `frame`, unless there are no keys. The first key does not blend in: it
    /// holds from the start.
    pub fn at(&self, frame: u32) -> Option<Blend<'_, T>> {
        let first = self.0.first()?;
        let begun = self.0.partition_point(|key| key.frame <= frame);
        if begun <= 1 {
            return Some(Blend {
                from: &first.to,
                to: &first.to,
                weight: 1.0,
                start_frame: first.frame,
            });
        }
        let current = begun - 1;
        Some(Blend {
            from: &self.0[current - 1].to,
            to: &self.0[current].to,
            weight: self.weight_of(current, frame),
            start_frame: self.0[current].frame,
        })
    }

    /// How far the key at `index` has blended in by `frame`, in 0..1.
    ///
    /// A blend that the next key would interrupt is shortened to end there. So nothing jumps, and
    /// no more than two values are ever mixed.
    pub fn weight_of(&self, index: usize, frame: u32) -> f32 {
        let key = &self.0[index];
        let length_frames = match self.0.get(index + 1) {
            Some(next) => key.blend_frames.min(next.frame - key.frame),
            None => key.blend_frames,
        };
        smoothstep(0.0, length_frames as f32, frame as f32 - key.frame as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each row is a frame, a length and a value.
    fn blends(rows: &[(u32, u32, char)]) -> Blends<char> {
        let keys = rows.iter().map(|&(frame, blend_frames, to)| BlendKey {
            frame,
            blend_frames,
            to,
        });
        Blends::from_keys(keys.collect())
    }

    fn mix(blends: &Blends<char>, frame: u32) -> (char, char, f32) {
        let blend = blends.at(frame).unwrap();
        (*blend.from, *blend.to, blend.weight)
    }

    #[test]
    fn a_blend_runs_from_its_key_and_the_first_key_does_not_blend() {
        let blends = blends(&[(4, 6, 'a'), (10, 4, 'b'), (20, 0, 'c')]);
        assert_eq!(mix(&blends, 0), ('a', 'a', 1.0));
        assert_eq!(mix(&blends, 5), ('a', 'a', 1.0));
        assert_eq!(mix(&blends, 10), ('a', 'b', 0.0));
        assert_eq!(mix(&blends, 12), ('a', 'b', 0.5));
        assert_eq!(mix(&blends, 14), ('a', 'b', 1.0));
        assert_eq!(mix(&blends, 20), ('b', 'c', 1.0));
    }

    #[test]
    fn an_interrupted_blend_ends_at_the_next_key() {
        let blends = blends(&[(0, 0, 'a'), (10, 100, 'b'), (14, 6, 'c')]);
        assert_eq!(mix(&blends, 12), ('a', 'b', 0.5));
    }
}
