//! Hashes of files, and of values by their content.

use bytemuck::NoUninit;
use sha2::{Digest as _, Sha256};
use std::fmt;
use std::io::{self, BufReader, Read};
use xxhash_rust::xxh3::xxh3_128;

/// A SHA-256, or the shorter hash of a [`Digester`] followed by zeros. It prints as lower-case
/// hexadecimal.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Digest(pub [u8; 32]);

impl Digest {
    /// The SHA-256 of all that a stream holds, and its length in bytes.
    pub fn of_stream(stream: impl Read) -> io::Result<(Digest, u64)> {
        DigestingReader::new(stream).finish()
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

/// Hashes a stream while something else reads it.
pub struct DigestingReader<R> {
    stream: R,
    hasher: Sha256,
    bytes: u64,
}

impl<R: Read> DigestingReader<R> {
    pub fn new(stream: R) -> Self {
        DigestingReader {
            stream,
            hasher: Sha256::new(),
            bytes: 0,
        }
    }

    /// Reads whatever is left, and gives the SHA-256 and the length in bytes of the whole stream.
    pub fn finish(mut self) -> io::Result<(Digest, u64)> {
        const BLOCK_BYTES: usize = 64 * 1024;
        let mut rest = BufReader::with_capacity(BLOCK_BYTES, &mut self);
        io::copy(&mut rest, &mut io::sink())?;
        Ok((Digest(self.hasher.finalize().into()), self.bytes))
    }
}

impl<R: Read> Read for DigestingReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        self.hasher.update(&buffer[..count]);
        self.bytes += count as u64;
        Ok(count)
    }
}

/// Builds the digest of a value from its fields.
///
/// By default the hash is XXH3 of 128 bits, which is many times faster than SHA-256. That suits
/// cache keys, and whatever else is compared only by the build that made it.
pub struct Digester<H = Xxh3>(H);

impl Default for Digester {
    fn default() -> Digester {
        Digester(Xxh3 {
            pending: [0; PENDING_BYTES],
            length: 0,
        })
    }
}

impl Digester<Sha256> {
    /// For a digest that users store, and that every release must therefore compute alike.
    pub fn sha256() -> Self {
        Digester(Sha256::new())
    }
}

impl<H: HashFunction> Digester<H> {
    /// Adds a value of fixed size.
    #[inline]
    pub fn value(&mut self, value: impl NoUninit) -> &mut Self {
        self.0.add(bytemuck::bytes_of(&value));
        self
    }

    /// Adds a list. Its length goes first, so that `[1], [2, 3]` and `[1, 2], [3]` differ.
    #[inline]
    pub fn list<T: NoUninit>(&mut self, items: &[T]) -> &mut Self {
        self.value(items.len() as u64);
        self.0.add(bytemuck::cast_slice::<T, u8>(items));
        self
    }

    /// The digest of all that was added.
    pub fn finish(self) -> Digest {
        self.0.finish()
    }
}

/// What a [`Digester`] hashes with.
pub trait HashFunction {
    fn add(&mut self, bytes: &[u8]);
    fn finish(self) -> Digest;
}

impl HashFunction for Sha256 {
    fn add(&mut self, bytes: &[u8]) {
        self.update(bytes);
    }

    fn finish(self) -> Digest {
        Digest(self.finalize().into())
    }
}

/// The most that XXH3 hashes by its method for short inputs, which needs no setting up.
const PENDING_BYTES: usize = 240;
/// A longer piece is hashed by itself, and is not copied.
const MAX_COPIED_BYTES: usize = PENDING_BYTES / 2;

/// XXH3 over many small pieces, for which the `xxhash_rust` crate's streaming hasher is slow.
pub struct Xxh3 {
    /// The latest pieces. Whenever it is full, its contents are replaced by their hash.
    pending: [u8; PENDING_BYTES],
    length: usize,
}

impl Xxh3 {
    fn hash(&self) -> [u8; 16] {
        xxh3_128(&self.pending[..self.length]).to_le_bytes()
    }

    #[inline]
    fn copy_in(&mut self, bytes: &[u8]) {
        if self.length + bytes.len() > PENDING_BYTES {
            let hash = self.hash();
            self.pending[..hash.len()].copy_from_slice(&hash);
            self.length = hash.len();
        }
        self.pending[self.length..][..bytes.len()].copy_from_slice(bytes);
        self.length += bytes.len();
    }
}

impl HashFunction for Xxh3 {
    #[inline]
    fn add(&mut self, bytes: &[u8]) {
        if bytes.len() > MAX_COPIED_BYTES {
            self.copy_in(&xxh3_128(bytes).to_le_bytes());
        } else {
            self.copy_in(bytes);
        }
    }

    fn finish(self) -> Digest {
        let hash = self.hash();
        let mut digest = Digest([0; 32]);
        digest.0[..hash.len()].copy_from_slice(&hash);
        digest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn matches_the_published_vector() {
        let expected = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
        assert_eq!(Digest::of(b"abc").to_string(), expected);
    }

    #[test]
    fn every_byte_of_many_values_and_of_a_long_list_counts() {
        let digest_with_one_at = |place: usize| {
            let mut bytes = [0u8; 1000];
            bytes[place] = 1;
            let (values, list) = bytes.split_at(600);
            let mut digester = Digester::default();
            for &value in values {
                digester.value(value);
            }
            digester.list(list);
            digester.finish()
        };
        let digests: std::collections::BTreeSet<_> = (0..1000).map(digest_with_one_at).collect();
        assert_eq!(digests.len(), 1000);
    }
}
