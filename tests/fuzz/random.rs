//! The random choices of one mutation, which all follow from the seed that libFuzzer gives it.

use reelwright_util::Seed;

pub(crate) struct Random(Seed);

impl Random {
    pub fn new(seed: u32) -> Random {
        Random(Seed(seed))
    }

    /// A number from 0 to `count - 1`, or 0 if `count` is.
    pub fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.at(1);
        self.0.0 as usize % count.max(1)
    }

    pub fn pick<T>(&mut self, choices: impl IntoIterator<Item = T>) -> Option<T> {
        let choices = Vec::from_iter(choices);
        let index = self.below(choices.len());
        choices.into_iter().nth(index)
    }
}
