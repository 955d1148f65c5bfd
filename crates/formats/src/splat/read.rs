//! Tells which encoding a file of Gaussian splats is in, and hands it to that encoding's reader.

use super::contents::Contents;
use super::error::SplatError;
use super::ply::{Header, MAX_HEADER_BYTES, is_ply};
use super::size::CloudSize;
use super::{compressed, dot_splat, standard};
use std::io::{BufReader, Read};

/// A file is read this much at a time.
const BUFFER_BYTES: usize = 1 << 18;

/// What the start of a file says of the rest.
enum Layout<'a> {
    Standard(Header<'a>),
    Compressed(Header<'a>),
    DotSplat,
}

impl Layout<'_> {
    /// A `.splat` file has no header, so only its `name` identifies it.
    fn of<'a>(name: &str, start: &'a [u8], file_bytes: u64) -> Result<Layout<'a>, SplatError> {
        if !is_ply(start) {
            let is_dot_splat = name.to_lowercase().ends_with(".splat");
            return is_dot_splat
                .then_some(Layout::DotSplat)
                .ok_or(SplatError::UnknownFormat);
        }
        let header = Header::parse(start)?;
        header.check_length(file_bytes)?;
        Ok(match header.element("chunk") {
            Ok(_) => Layout::Compressed(header),
            Err(_) => Layout::Standard(header),
        })
    }
}

/// Reads enough of a file to hold any header.
fn read_start(file: &mut dyn Read) -> Result<Vec<u8>, SplatError> {
    let mut start = Vec::new();
    let read = file.take(MAX_HEADER_BYTES as u64).read_to_end(&mut start);
    read.map_err(|error| SplatError::Unreadable(error.kind()))?;
    Ok(start)
}

impl CloudSize {
    /// Finds the size of a file's cloud from the file's header and its length.
    pub fn read(name: &str, file: &mut dyn Read, file_bytes: u64) -> Result<CloudSize, SplatError> {
        match Layout::of(name, &read_start(file)?, file_bytes)? {
            Layout::Standard(header) => standard::size(&header),
            Layout::Compressed(header) => compressed::size(&header),
            Layout::DotSplat => dot_splat::size(file_bytes),
        }
    }
}

impl Contents {
    /// Reads a file of splats that is in memory.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Contents, SplatError> {
        Contents::read_stream(name, &mut &*bytes, bytes.len() as u64)
    }

    /// Reads a file of splats a little at a time, so that only its cloud takes memory.
    pub fn read_stream(
        name: &str,
        file: &mut dyn Read,
        file_bytes: u64,
    ) -> Result<Contents, SplatError> {
        let start = read_start(file)?;
        let rest = BufReader::with_capacity(BUFFER_BYTES, file);
        let from_offset = |offset: usize| start[offset..].chain(rest);

        let contents = match Layout::of(name, &start, file_bytes)? {
            Layout::Standard(header) => {
                let contents = standard::read(&header, from_offset(header.size_bytes))?;
                contents.with_comments(header.comments)
            }
            Layout::Compressed(header) => {
                let contents = compressed::read(&header, from_offset(header.size_bytes))?;
                contents.with_comments(header.comments)
            }
            Layout::DotSplat => dot_splat::read(from_offset(0), file_bytes)?,
        };
        if contents.cloud.count() == 0 {
            return Err(SplatError::Empty);
        }
        Ok(contents)
    }

    fn with_comments(self, comments: Vec<String>) -> Contents {
        Contents { comments, ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::splat::{Cloud, Encoding, Form, write};
    use glam::Vec3;

    #[test]
    fn a_ply_file_is_known_by_its_bytes_and_a_splat_file_by_its_name() {
        let mut cloud = Cloud::new(0);
        cloud.push(Form::round(Vec3::ONE, 1.0, 0.5), &[]);
        let ply = Contents::read("a.splat", &write(&cloud, &["a note".into()])).unwrap();
        assert_eq!(ply.encoding, Encoding::Ply);
        assert_eq!(ply.comments, ["a note"]);

        let encoding_of = |name| Contents::read(name, &[0; 32]).map(|read| read.encoding);
        assert_eq!(encoding_of("A.SPLAT"), Ok(Encoding::Splat));
        assert_eq!(encoding_of("a.ply"), Err(SplatError::UnknownFormat));
    }

    #[test]
    fn a_file_with_no_splats_is_refused() {
        let error = Contents::read("a.splat", &[]).unwrap_err();
        assert_eq!(error, SplatError::Empty);
    }
}
