//! Picks the frames on which a check looks at something that lasts long.

use std::ops::Range;

/// About `count` evenly spaced frames, and then the last one, which may repeat.
pub(super) fn spread_over(frames: &Range<u32>, count: usize) -> Vec<u32> {
    let step = frames.len().div_ceil(count).max(1);
    let spaced = frames.clone().step_by(step);
    spaced.chain(frames.clone().next_back()).collect()
}
