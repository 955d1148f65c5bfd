//! SHA-256 of files, and of values by their content.

use bytemuck::NoUninit;
use sha2::{Digest as _, Sha256};
use std::fmt;

/// A SHA-256. It prints as lower-case hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// The SHA-256 of all that a stream holds, and its length in bytes.
    pub fn of_stream(mut stream: impl std::io::Read) -> std::io::Result<(Digest, u64)> {
        const BLOCK_BYTES: usize = 64 * 1024;

        let mut hasher = Sha256::new();
        let mut block = vec![0; BLOCK_BYTES];
        let mut bytes = 0;
        while let count @ 1.. = stream.read(&mut block)? {
            hasher.update(&block[..count]);
            bytes += count as u64;
        }
        Ok((Digest(hasher.finalize().into()), bytes))
    }

    /// The digest of these bytes, as `sha256sum` gives it.
    pub fn of(bytes: &[u8]) -> Digest {
        Digest(Sha256::digest(bytes).into())
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for byte in self.0 {
            write!(f, "{byte:02x}")?;
        }
        Ok(())
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// Builds the digest of a value from its fields.
#[derive(Default)]
pub struct Digester(Sha256);

impl Digester {
    /// Adds a value of fixed size.
    pub fn value(&mut self, value: impl NoUninit) -> &mut Self {
        self.0.update(bytemuck::bytes_of(&value));
        self
    }

    /// Adds a list. Its length goes first, so that `[1], [2, 3]` and `[1, 2], [3]` differ.
    pub fn list<T: NoUninit>(&mut self, items: &[T]) -> &mut Self {
        self.value(items.len() as u64);
        self.0.update(bytemuck::cast_slice::<T, u8>(items));
        self
    }

    /// The digest of all that was added.
    pub fn finish(self) -> Digest {
        Digest(self.0.finalize().into())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn matches_the_published_vector() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(super::Digest::of(b"abc").to_string(), expected);
    }
}
