//! Huffman codes as deflate wants them (RFC 1951, 3.2.2).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// Some bits, of which the lowest is written first.
#[derive(Clone, Copy, Default)]
pub struct Bits {
    pub value: u64,
    pub count: u32,
}

impl Bits {
    pub fn new(value: usize, count: u32) -> Bits {
        Bits {
            value: value as u64,
            count,
        }
    }

    #[inline(always)]
    pub fn then(self, next: Bits) -> Bits {
        Bits {
            value: self.value | next.value << self.count,
            count: self.count + next.count,
        }
    }
}

/// A code for every symbol, even one that was never counted, with none longer than `longest`.
pub fn codes(counts: &[u64], longest: u32) -> Vec<Bits> {
    // Counting the rare symbols as commoner than they are makes the tree shallower, and in the end level.
    let mut floor = (counts.iter().sum::<u64>() >> (longest + 1)).max(1);
    loop {
        let lengths = depths(counts.iter().map(|&count| count.max(floor)));
        if lengths.iter().all(|&length| length <= longest) {
            return canonical(&lengths);
        }
        floor *= 2;
    }
}

fn depths(counts: impl Iterator<Item = u64>) -> Vec<u32> {
    let mut roots: BinaryHeap<_> = counts.zip(0..).map(Reverse).collect();
    let leaves = roots.len();
    let mut parents = vec![None; leaves];
    while let (Some(Reverse((a, first))), Some(Reverse((b, second)))) = (roots.pop(), roots.pop()) {
        (parents[first], parents[second]) = (Some(parents.len()), Some(parents.len()));
        roots.push(Reverse((a + b, parents.len())));
        parents.push(None);
    }
    (0..leaves)
        .map(|leaf| {
            std::iter::successors(parents[leaf], |&node: &usize| parents[node]).count() as u32
        })
        .collect()
}

pub fn canonical(lengths: &[u32]) -> Vec<Bits> {
    let mut order: Vec<_> = (0..lengths.len()).collect();
    order.sort_by_key(|&symbol| lengths[symbol]);
    // The next code, with its first bit at the top of 32.
    let (mut codes, mut next) = (vec![Bits::default(); lengths.len()], 0u32);
    for symbol in order {
        codes[symbol] = Bits {
            value: next.reverse_bits().into(),
            count: lengths[symbol],
        };
        next = next.wrapping_add(1 << (32 - lengths[symbol]));
    }
    codes
}
