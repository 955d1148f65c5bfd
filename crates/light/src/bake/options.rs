//! The resources that a lightmap bake may use: threads, and somewhere to keep its result between
//! runs.
//!
//! Neither changes a byte of the result.

use reelwright_util::Digest;

/// Keeps the slow part of each bake between runs.
pub trait Store: Sync {
    /// Exactly the bytes that were saved under this key, or nothing.
    fn load(&self, key: Digest) -> Option<Vec<u8>>;

    /// Tries to keep some bytes. It may fail, and need not say so.
    fn save(&self, key: Digest, bytes: &[u8]);
}

/// How a bake is run. The default is on the calling thread alone, with nothing kept.
#[derive(Clone, Copy, Default)]
pub struct BakeOptions<'a> {
    pub store: Option<&'a dyn Store>,
    /// How many threads trace rays, the calling one included. 0 is the same as 1.
    pub threads: usize,
}
