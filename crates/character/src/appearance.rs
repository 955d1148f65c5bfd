//! Where a figure's picture comes from.

use crate::puppet::Puppet;
use crate::skinned::Skinned;
use reelwright_util::Digest;
use std::fmt;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub enum Appearance {
    /// It is built from the rig and the character's choices.
    Designed,
    Puppet(Loaded<Puppet>),
    Skinned(Loaded<Skinned>),
}

/// What was made from a file, with the digest of all that it was made from.
pub struct Loaded<T> {
    pub value: Arc<T>,
    pub digest: Digest,
}

impl<T> Loaded<T> {
    pub fn new(value: T, digest: Digest) -> Loaded<T> {
        Loaded {
            value: Arc::new(value),
            digest,
        }
    }
}

impl<T> Clone for Loaded<T> {
    fn clone(&self) -> Loaded<T> {
        Loaded {
            value: self.value.clone(),
            digest: self.digest,
        }
    }
}

/// A figure's debug text is what tells whether its frames must be drawn again.
impl<T> fmt::Debug for Loaded<T> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.digest.fmt(formatter)
    }
}
