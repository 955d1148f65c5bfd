//! Tracks: keys that each give a value at a frame, with eased travel between them.

use glam::Vec3;
use reelwright_util::Ease;
use reelwright_util::math::lerp;

/// A value at a frame.
#[derive(Clone, Copy, Debug)]
pub struct Key<T> {
    pub frame: u32,
    pub value: T,
    /// How the value travels to the next key.
    pub ease: Ease,
}

/// One or more keys, in frame order. The first holds before its frame, and the last after.
#[derive(Clone, Debug)]
pub struct Track<T>(Vec<Key<T>>);

/// The values of the keys on either side of a frame.
#[derive(Debug)]
pub struct Span<'a, T> {
    pub from: &'a T,
    pub to: &'a T,
    /// The eased fraction of the way between them. An ease that overshoots takes it outside 0..1.
    pub fraction: f32,
}

impl<T> Track<T> {
    /// A value that holds throughout.
    pub fn constant(value: T) -> Track<T> {
        Track(vec![Key {
            frame: 0,
            value,
            ease: Ease::default(),
        }])
    }

    /// Puts keys into frame order. `None` if there are no keys.
    pub fn from_keys(mut keys: Vec<Key<T>>) -> Option<Track<T>> {
        keys.sort_by_key(|key| key.frame);
        (!keys.is_empty()).then_some(Track(keys))
    }

    /// A track with one value for each frame from `first_frame`. `None` if there are no values.
    ///
    /// A run of equal values keeps only the keys at its ends.
    pub fn from_samples(first_frame: u32, values: &[T]) -> Option<Track<T>>
    where
        T: Copy + PartialEq,
    {
        let mut keys = Vec::new();
        for (index, &value) in values.iter().enumerate() {
            let same_as_before = index > 0 && values[index - 1] == value;
            let same_as_after = values.get(index + 1).is_none_or(|&next| next == value);
            if !(same_as_before && same_as_after) {
                keys.push(Key {
                    frame: first_frame + index as u32,
                    value,
                    ease: Ease::default(),
                });
            }
        }
        Track::from_keys(keys)
    }

    /// Adds a key, in place of any on the same frame.
    pub fn insert(&mut self, key: Key<T>) {
        match self.0.binary_search_by_key(&key.frame, |own| own.frame) {
            Ok(index) => self.0[index] = key,
            Err(index) => self.0.insert(index, key),
        }
    }

    pub fn keys(&self) -> &[Key<T>] {
        &self.0
    }

    /// The same keys, with each value converted.
    pub fn map<U>(&self, convert: impl Fn(&T) -> U) -> Track<U> {
        let keys = self.0.iter().map(|key| Key {
            frame: key.frame,
            value: convert(&key.value),
            ease: key.ease,
        });
        Track(keys.collect())
    }

    /// The keys around `frame`. Before the first key and after the last, both are that key.
    pub fn span_at(&self, frame: u32) -> Span<'_, T> {
        let next = self.0.partition_point(|key| key.frame <= frame);
        let from = &self.0[next.saturating_sub(1)];
        match self.0.get(next) {
            Some(to) if next > 0 => {
                let elapsed = (frame - from.frame) as f32 / (to.frame - from.frame) as f32;
                Span {
                    from: &from.value,
                    to: &to.value,
                    fraction: from.ease.apply(elapsed),
                }
            }
            _ => Span {
                from: &from.value,
                to: &from.value,
                fraction: 0.0,
            },
        }
    }

    /// The value of the last key at or before `frame`, for values that cannot be mixed.
    pub fn held_at(&self, frame: u32) -> &T {
        self.span_at(frame).from
    }
}

impl Track<Vec3> {
    pub fn at(&self, frame: u32) -> Vec3 {
        let Span { from, to, fraction } = self.span_at(frame);
        // Mixing equal points would round them, and something that stands still would tremble.
        if from == to {
            *from
        } else {
            from.lerp(*to, fraction)
        }
    }
}

impl Track<f32> {
    pub fn at(&self, frame: u32) -> f32 {
        let Span { from, to, fraction } = self.span_at(frame);
        lerp(*from, *to, fraction)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(frame: u32, value: f32, ease: Ease) -> Key<f32> {
        Key { frame, value, ease }
    }

    #[test]
    fn keys_are_sorted_and_the_ends_hold() {
        let keys = vec![key(20, 3.0, Ease::Linear), key(10, 1.0, Ease::Linear)];
        let track = Track::from_keys(keys).unwrap();
        let values = [0, 10, 15, 20, 99].map(|frame| track.at(frame));
        assert_eq!(values, [1.0, 1.0, 2.0, 3.0, 3.0]);
    }

    #[test]
    fn a_hold_jumps_on_the_next_key() {
        let keys = vec![key(0, 1.0, Ease::Hold), key(4, 5.0, Ease::Linear)];
        let track = Track::from_keys(keys).unwrap();
        assert_eq!([3, 4].map(|frame| track.at(frame)), [1.0, 5.0]);
    }

    #[test]
    fn samples_come_back_unchanged_from_fewer_keys() {
        let samples = [1.0_f32, 1.0, 1.0, 2.0, 4.0, 4.0, 4.0];
        let track = Track::from_samples(10, &samples).unwrap();
        let frames: Vec<_> = track.keys().iter().map(|key| key.frame).collect();
        assert_eq!(frames, [10, 12, 13, 14]);
        for (frame, sample) in (10..).zip(samples) {
            assert_eq!(track.at(frame), sample);
        }
    }
}
