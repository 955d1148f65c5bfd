//! Builds canonical Huffman codes of limited length, as deflate needs (RFC 1951, 3.2.2).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A string of up to 64 bits. The least significant is written first.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    pub value: u64,
    pub count: u32,
}

impl Bits {
    pub const fn new(value: usize, count: u32) -> Bits {
        Bits {
            value: value as u64,
            count,
        }
    }

    /// These bits followed by `next`.
    #[inline(always)]
    pub fn then(self, next: Bits) -> Bits {
        Bits {
            value: self.value | next.value << self.count,
            count: self.count + next.count,
        }
    }
}

/// A code of at most `max_length` bits for every symbol, even one whose count is 0.
pub fn codes_for_counts(counts: &[u64], max_length: u32) -> Vec<Bits> {
    // Treating rare symbols as commoner than they are makes the tree shallower. With a high enough
    // floor all counts are equal and the tree is balanced, so the loop ends.
    let mut floor = (counts.iter().sum::<u64>() >> (max_length + 1)).max(1);
    loop {
        let lengths = leaf_depths(counts.iter().map(|&count| count.max(floor)));
        if lengths.iter().all(|&length| length <= max_length) {
            return canonical_codes(&lengths);
        }
        floor *= 2;
    }
}

/// Huffman's algorithm: joins the two lightest trees until one is left.
fn leaf_depths(weights: impl Iterator<Item = u64>) -> Vec<u32> {
    let mut roots: BinaryHeap<Reverse<(u64, usize)>> = weights.zip(0..).map(Reverse).collect();
    let leaf_count = roots.len();

    let mut parents = vec![None; leaf_count];
    while let Some(Reverse((left_weight, left))) = roots.pop()
        && let Some(Reverse((right_weight, right))) = roots.pop()
    {
        let joined = parents.len();
        parents.push(None);
        parents[left] = Some(joined);
        parents[right] = Some(joined);
        roots.push(Reverse((left_weight + right_weight, joined)));
    }

    let ancestors = |leaf: usize| std::iter::successors(parents[leaf], |&node| parents[node]);
    (0..leaf_count)
        .map(|leaf| ancestors(leaf).count() as u32)
        .collect()
}

/// The codes that a decoder derives from their lengths: consecutive, shortest first.
pub fn canonical_codes(lengths: &[u32]) -> Vec<Bits> {
    let mut symbols: Vec<usize> = (0..lengths.len()).collect();
    symbols.sort_by_key(|&symbol| lengths[symbol]);

    // `next` is aligned to the top of its 32 bits. Reversed, its first bit is the lowest.
    let mut next = 0u32;
    let mut codes = vec![Bits::default(); lengths.len()];
    for symbol in symbols {
        codes[symbol] = Bits::new(next.reverse_bits() as usize, lengths[symbol]);
        next = next.wrapping_add(1 << (32 - lengths[symbol]));
    }
    codes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skewed_counts_give_a_complete_code_within_the_limit() {
        let counts: Vec<u64> = (0..30).map(|power| 1 << power).collect();
        let codes = codes_for_counts(&counts, 8);

        // Kraft's equality: the lengths of a complete prefix code have a sum of 2^-length of 1.
        assert!(codes.iter().all(|code| code.count <= 8));
        assert_eq!(codes.iter().map(|code| 256 >> code.count).sum::<u32>(), 256);
    }
}
