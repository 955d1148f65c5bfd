//! SHA-256 of files, and of values by their content.

use bytemuck::NoUninit;
use sha2::{Digest as _, Sha256};
use std::fmt;
use std::io::{self, BufReader, Read};

/// A SHA-256. It prints as lower-case hexadecimal.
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
