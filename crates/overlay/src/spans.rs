//! Finds which of some stretches of frames hold a frame, in a time that does not depend on which frame it is.

use std::ops::Range;

/// A tree of intervals: each is listed under the few aligned runs, of 1, 2, 4 or more frames, that make it up.
pub struct Spans(Vec<((u32, u32), usize)>);

impl Spans {
    pub fn new(spans: Vec<Range<u32>>) -> Spans {
        let mut runs = Vec::new();
        for (index, Range { mut start, end }) in spans.into_iter().enumerate() {
            while start < end {
                let level = start.trailing_zeros().min((end - start).ilog2());
                runs.push(((level, start >> level), index));
                start += 1 << level;
            }
        }
        runs.sort_unstable();
        Spans(runs)
    }

    /// Their places in the list, in order.
    pub fn at(&self, frame: u32) -> impl Iterator<Item = usize> {
        let under = |run: (u32, u32)| {
            self.0[self.0.partition_point(|entry| entry.0 < run)..]
                .iter()
                .take_while(move |entry| entry.0 == run)
        };
        let mut found: Vec<_> = (0..u32::BITS)
            .flat_map(|level| under((level, frame >> level)))
            .map(|entry| entry.1)
            .collect();
        found.sort_unstable();
        found.into_iter()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_finds_what_a_search_of_them_all_would() {
        let spans: Vec<_> = (0..40)
            .flat_map(|start| [0, 1, 7, 16, 33].map(|length| start..start + length))
            .collect();
        let tree = super::Spans::new(spans.clone());
        for frame in 0..80 {
            assert!(
                tree.at(frame)
                    .eq((0..spans.len()).filter(|&index| spans[index].contains(&frame))),
                "{frame}"
            );
        }
    }
}
