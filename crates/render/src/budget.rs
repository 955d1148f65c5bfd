//! The threads and the memory that a command may use.

use reelwright_spec::Overrides;
use reelwright_util::cache::default_budget_mb;
use std::num::NonZeroUsize;

/// Limits on threads and memory, for commands that load their jobs themselves. Neither changes a
/// byte of output. A job that the caller loads takes the same two limits from its [`Overrides`].
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Budget {
    /// The most threads to work on; by default one for each CPU granted.
    pub threads: Option<NonZeroUsize>,
    /// The size of the cache, in mebibytes. 0 turns it off.
    pub cache_mb: Option<u32>,
}

impl Budget {
    /// The budget of a job that is loaded with `overrides`.
    pub fn of(overrides: &Overrides) -> Budget {
        Budget {
            threads: overrides.threads,
            cache_mb: overrides.cache_mb,
        }
    }

    pub(crate) fn cache_bytes(self) -> u64 {
        u64::from(self.cache_mb.unwrap_or_else(default_budget_mb)) << 20
    }

    /// Makes a job that is loaded with `overrides` keep to this budget.
    pub fn apply_to(self, overrides: &mut Overrides) {
        overrides.threads = self.threads;
        overrides.cache_mb = self.cache_mb;
    }
}
