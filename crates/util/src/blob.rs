//! The contents of a file, with their SHA-256.

use crate::Digest;
use std::sync::Arc;

/// Bytes that have been hashed and can no longer change. Clones share them.
#[derive(Clone)]
pub struct Blob {
    // An `Arc<[u8]>` would copy the vector, and a scan's file can be gigabytes long.
    bytes: Arc<Vec<u8>>,
    digest: Digest,
}

impl Blob {
    pub fn new(bytes: Vec<u8>) -> Blob {
        Blob {
            digest: Digest::of(&bytes),
            bytes: Arc::new(bytes),
        }
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }
}

impl std::ops::Deref for Blob {
    type Target = [u8];

    fn deref(&self) -> &[u8] {
        &self.bytes
    }
}

impl AsRef<[u8]> for Blob {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Blob({} bytes, {})", self.len(), self.digest)
    }
}
