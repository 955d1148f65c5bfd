//! Stepping: holding each drawing for several frames, as hand-drawn animation does.
//!
//! With a step of 2 ("on twos"), a new drawing comes on every second frame.

/// The frame whose drawing is shown at `frame`, if drawings change every `step` frames from
/// `start`.
pub fn stepped(frame: u32, start: u32, step: u32) -> u32 {
    frame - frame.saturating_sub(start) % step
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn steps_count_from_the_start() {
        assert_eq!([5, 6, 7, 8].map(|frame| stepped(frame, 5, 2)), [5, 5, 7, 7]);
    }
}
