//! The frames of an animated image, with their times. A still image is a sequence of one.

/// A frame that is due within this long is shown already. Files round their times, a GIF's to a
/// hundredth of a second, and one that was made at the episode's own rate should keep in step.
const EARLY_SEC: f64 = 0.005;

/// It has at least one frame.
#[derive(Clone, Debug)]
pub struct Sequence<T> {
    /// Each with the time at which it ends.
    frames: Vec<(T, f64)>,
    /// How many times it plays before it rests on its last frame. `None` is for ever.
    plays: Option<u32>,
}

impl<T> Sequence<T> {
    pub fn still(frame: T) -> Sequence<T> {
        Sequence {
            frames: vec![(frame, f64::INFINITY)],
            plays: None,
        }
    }

    /// Each frame comes with how long it shows, which is above 0. `None` if there are no frames.
    pub(crate) fn new(mut frames: Vec<(T, f64)>, plays: Option<u32>) -> Option<Sequence<T>> {
        let mut end_sec = 0.0;
        for (_, time_sec) in &mut frames {
            end_sec += *time_sec;
            *time_sec = end_sec;
        }
        (!frames.is_empty()).then_some(Sequence { frames, plays })
    }

    pub fn frame_count(&self) -> usize {
        self.frames.len()
    }

    pub fn first(&self) -> &T {
        &self.frames[0].0
    }

    pub fn into_first(mut self) -> T {
        self.frames.swap_remove(0).0
    }

    pub fn iter(&self) -> impl Iterator<Item = &T> {
        self.frames.iter().map(|(frame, _)| frame)
    }

    /// The frame that shows at some time from its start.
    pub fn at(&self, time_sec: f64) -> &T {
        let (last, length_sec) = &self.frames[self.frames.len() - 1];
        let time_sec = time_sec.max(0.0) + EARLY_SEC;
        if (self.plays).is_some_and(|plays| time_sec >= f64::from(plays) * length_sec) {
            return last;
        }
        let in_play_sec = time_sec % length_sec;
        let ended = (self.frames).partition_point(|&(_, end_sec)| end_sec <= in_play_sec);
        &self.frames[ended].0
    }

    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Sequence<U> {
        let frames = self.frames.into_iter();
        Sequence {
            frames: frames
                .map(|(frame, end_sec)| (change(frame), end_sec))
                .collect(),
            plays: self.plays,
        }
    }

    /// `None` if `change` gives that for any frame.
    pub fn try_map<U>(&self, change: impl Fn(&T) -> Option<U>) -> Option<Sequence<U>> {
        let changed = |(frame, end_sec): &(T, f64)| Some((change(frame)?, *end_sec));
        Some(Sequence {
            frames: self.frames.iter().map(changed).collect::<Option<_>>()?,
            plays: self.plays,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_loops_as_often_as_it_says_and_then_rests_on_its_last_frame() {
        let sequence = Sequence::new(vec![('a', 0.25), ('b', 0.75)], Some(2)).unwrap();
        let times_sec = [0.0, 0.2, 0.25, 1.0, 1.3, 2.0];
        let shown = times_sec.map(|time_sec| *sequence.at(time_sec));
        assert_eq!(String::from_iter(shown), "aababb");
        assert_eq!(*Sequence::still('a').at(1e6), 'a');
    }
}
