//! Finds which of many frame ranges contain a given frame, without testing each range.
//!
//! This is a segment tree, stored as a sorted list. A *block* is a run of `2^level` frames that
//! starts at a multiple of its own length. Any range splits into a few blocks: 3..12 is 3..4, 4..8
//! and 8..12. A frame lies in exactly one block of each level, so a query is one binary search for
//! each level, wherever in the episode the frame is.

use crate::HeapBytes;
use std::ops::Range;

/// An index over a list of frame ranges.
#[derive(Default)]
pub struct IntervalIndex {
    /// Each block of each range, with that range's index in the list. Sorted.
    entries: Vec<(Block, usize)>,
    /// One more than the highest level of any block.
    levels: u32,
}

/// The frames from `number << level` up to, but not including, `(number + 1) << level`.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Block {
    level: u32,
    number: u32,
}

impl Block {
    fn containing(frame: u32, level: u32) -> Block {
        Block {
            level,
            number: frame >> level,
        }
    }
}

impl IntervalIndex {
    pub fn new(ranges: impl Iterator<Item = Range<u32>>) -> IntervalIndex {
        let mut entries = Vec::new();
        for (index, Range { mut start, end }) in ranges.enumerate() {
            while start < end {
                // The longest block that starts here and does not run past the end.
                let level = start.trailing_zeros().min((end - start).ilog2());
                entries.push((Block::containing(start, level), index));
                start += 1 << level;
            }
        }

        entries.sort_unstable();
        let levels = entries.last().map_or(0, |(block, _)| block.level + 1);
        IntervalIndex { entries, levels }
    }

    /// The indices of the ranges that contain `frame`, in ascending order.
    pub fn containing(&self, frame: u32) -> Vec<usize> {
        let mut found = Vec::new();
        for level in 0..self.levels {
            found.extend(self.ranges_with(Block::containing(frame, level)));
        }

        found.sort_unstable();
        found
    }

    fn ranges_with(&self, wanted: Block) -> impl Iterator<Item = usize> {
        let first = self.entries.partition_point(|(block, _)| *block < wanted);
        self.entries[first..]
            .iter()
            .take_while(move |(block, _)| *block == wanted)
            .map(|(_, index)| *index)
    }
}

impl HeapBytes for IntervalIndex {
    fn heap_bytes(&self) -> usize {
        size_of_val(self.entries.as_slice())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_testing_every_range_would() {
        let ranges: Vec<_> = (0..40)
            .flat_map(|start| [0, 1, 7, 16, 33].map(|length| start..start + length))
            .collect();
        let index = IntervalIndex::new(ranges.iter().cloned());

        for frame in 0..80 {
            let expected: Vec<_> = (0..ranges.len())
                .filter(|&place| ranges[place].contains(&frame))
                .collect();
            assert_eq!(index.containing(frame), expected, "frame {frame}");
        }
    }
}
