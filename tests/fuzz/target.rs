//! What the fuzzer needs to know about one parser.

use crate::random::Random;
use reelwright_spec::{Diagnostic, Severity};
use std::io;
use std::path::Path;

/// Numbers at the edges of the types that they may be read into. Every dictionary has them.
pub(crate) const EXTREME_NUMBERS: &str = "0 1 -1 0.5 255 256 65535 65536 1000000 -1000000 \
    2147483647 4294967295 4294967296 18446744073709551615 1e-9 1e-40 1e12 3e38 -3e38 1e308";

/// Words that are awkward in any text: a NaN, an infinity, and characters of several bytes.
const AWKWARD_WORDS: &str = "NaN inf é İ 字 🎬 \u{feff} \u{301}";

/// Changes one part of an input and keeps its syntax whole, or gives `None` if it cannot be parsed.
type Mutation = fn(&[u8], &mut Random) -> Option<Vec<u8>>;

pub struct Target {
    pub name: &'static str,
    /// Gives an input to the parser. Returns whether it was accepted.
    pub run: fn(&[u8]) -> bool,
    /// Valid inputs to start from, which use every feature of the format between them.
    pub(crate) seeds: fn() -> Vec<Vec<u8>>,
    /// The format's keywords, separated by spaces, for libFuzzer to insert.
    pub(crate) keywords: &'static str,
    /// For a format in which a change to a random byte seldom gets past the syntax.
    pub(crate) mutation: Option<Mutation>,
}

impl Target {
    /// Writes the file `dictionary`, and adds the seeds to the folder `corpus`.
    pub fn prepare(&self, folder: &Path) -> io::Result<()> {
        let corpus = folder.join("corpus");
        std::fs::create_dir_all(&corpus)?;
        for (index, seed) in (self.seeds)().into_iter().enumerate() {
            std::fs::write(corpus.join(format!("seed-{index}")), seed)?;
        }

        let mut dictionary = String::new();
        for words in [self.keywords, EXTREME_NUMBERS, AWKWARD_WORDS] {
            for word in words.split_ascii_whitespace() {
                let escaped: String = word.bytes().map(|byte| format!("\\x{byte:02x}")).collect();
                dictionary += &format!("\"{escaped}\"\n");
            }
        }
        std::fs::write(folder.join("dictionary"), dictionary)
    }

    /// The input with one part changed, or `None` if libFuzzer should change its bytes instead.
    pub fn mutated(&self, input: &[u8], seed: u32) -> Option<Vec<u8>> {
        let mut random = Random::new(seed);
        if random.below(3) == 0 {
            return None;
        }
        self.mutation?(input, &mut random)
    }
}

/// The value in a result. A diagnostic is rendered, since its span might not fit the text.
pub(crate) fn accepted<T>(result: Result<T, Box<Diagnostic>>) -> Option<T> {
    result
        .map_err(|problem| problem.render(Severity::Error, false))
        .ok()
}

/// Seeds from texts.
pub(crate) fn texts(texts: &[&str]) -> Vec<Vec<u8>> {
    texts.iter().map(|&text| text.into()).collect()
}
