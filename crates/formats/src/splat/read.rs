//! Tells which encoding a file of Gaussian splats is in, and hands it to that encoding's reader.

use super::contents::Contents;
use super::error::SplatError;
use super::ply::{PlyFile, is_ply};
use super::{compressed, dot_splat, standard};

impl Contents {
    /// Reads a file of splats. A `.splat` file has no header, so only its `name` identifies it.
    pub fn read(name: &str, bytes: &[u8]) -> Result<Contents, SplatError> {
        let contents = if is_ply(bytes) {
            read_ply(bytes)?
        } else if name.to_lowercase().ends_with(".splat") {
            dot_splat::read(bytes)?
        } else {
            return Err(SplatError::UnknownFormat);
        };

        if contents.cloud.count() == 0 {
            return Err(SplatError::Empty);
        }
        Ok(contents)
    }
}

fn read_ply(bytes: &[u8]) -> Result<Contents, SplatError> {
    let file = PlyFile::parse(bytes)?;
    let is_compressed = file.element("chunk").is_ok();
    let mut contents = if is_compressed {
        compressed::read(&file)?
    } else {
        standard::read(&file)?
    };
    contents.comments = file.comments;
    Ok(contents)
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
