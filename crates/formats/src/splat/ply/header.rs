//! Reads and writes the text at the start of a PLY file, which declares its tables (*elements*) and
//! their columns (*properties*):
//!
//! ```text
//! ply
//! format binary_little_endian 1.0
//! comment any words
//! element vertex 1000
//! property float x
//! property uchar red
//! end_header
//! ```

use super::element::Element;
use super::error::PlyError;
use super::property::{ScalarType, Storage};
use std::fmt::Display;

/// A header must end within this many bytes of the start of its file.
pub const MAX_HEADER_BYTES: usize = 1 << 16;

pub(crate) fn is_ply(bytes: &[u8]) -> bool {
    bytes.starts_with(b"ply\n") || bytes.starts_with(b"ply\r\n")
}

/// The comments in a PLY file's header, or none if it is not a PLY file. The file's first
/// [`MAX_HEADER_BYTES`] are enough.
pub fn comments(file_start: &[u8]) -> Vec<String> {
    Header::parse(file_start)
        .map(|header| header.comments)
        .unwrap_or_default()
}

#[derive(Debug)]
pub(crate) struct Header<'a> {
    pub comments: Vec<String>,
    pub(super) storage: Storage,
    /// The elements in the file's order.
    pub(super) elements: Vec<Element<'a>>,
    /// Where the first element's rows start.
    pub size_bytes: usize,
}

impl<'a> Header<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Header<'a>, PlyError> {
        if !is_ply(file) {
            return Err(PlyError::NotPly);
        }
        let whole_lines = file[..file.len().min(MAX_HEADER_BYTES)]
            .split_inclusive(|&byte| byte == b'\n')
            .take_while(|line| line.ends_with(b"\n"));

        let mut declared = Declarations::default();
        let mut comments = Vec::new();
        let mut size_bytes = 0;
        for (line_number, line) in (1..).zip(whole_lines) {
            size_bytes += line.len();
            // A comment need not be UTF-8.
            if let Some(comment) = line.strip_prefix(b"comment") {
                comments.push(String::from_utf8_lossy(comment).trim().to_owned());
                continue;
            }

            let text = str::from_utf8(line).map_err(|_| PlyError::HeaderLine(line_number))?;
            let words: Vec<_> = text.split_whitespace().collect();
            if let (["end_header"], Some(storage)) = (&words[..], declared.storage) {
                return Ok(Header {
                    comments,
                    storage,
                    elements: declared.elements,
                    size_bytes,
                });
            }
            declared
                .add_line(&words)
                .ok_or(PlyError::HeaderLine(line_number))?;
        }
        Err(PlyError::UnfinishedHeader)
    }

    /// The first element of some name, among those that can be read.
    pub fn element(&self, name: &'static str) -> Result<&Element<'a>, PlyError> {
        let mut elements = self.readable_elements().iter();
        (elements.find(|element| element.name == name)).ok_or(PlyError::MissingElement(name))
    }

    /// Whether some of this header's elements come in the file in the order given.
    pub fn has_order(&self, wanted: &[&Element]) -> bool {
        let place_of = |wanted: &&Element| self.elements.iter().position(|other| other.is(wanted));
        wanted.iter().map(place_of).is_sorted()
    }

    /// Rows that hold lists differ in length, so the header does not say where their element ends.
    /// It is skipped, and so is everything after it.
    pub(super) fn readable_elements(&self) -> &[Element<'a>] {
        let mut elements = self.elements.iter();
        let first_skipped = elements.position(|element| element.has_lists && element.count > 0);
        &self.elements[..first_skipped.unwrap_or(self.elements.len())]
    }
}

/// What the lines of a header have declared so far.
#[derive(Default)]
struct Declarations<'a> {
    storage: Option<Storage>,
    elements: Vec<Element<'a>>,
}

impl<'a> Declarations<'a> {
    /// Gives `None` if the line is malformed or out of place.
    fn add_line(&mut self, words: &[&'a str]) -> Option<()> {
        match *words {
            [] | ["ply"] | ["obj_info", ..] => {}
            ["format", storage, _version] if self.storage.is_none() => {
                self.storage = Some(match storage {
                    "binary_little_endian" => Storage::LittleEndian,
                    "binary_big_endian" => Storage::BigEndian,
                    "ascii" => Storage::Text,
                    _ => return None,
                });
            }
            ["element", name, count] => self.elements.push(Element::new(name, count.parse().ok()?)),
            ["property", "list", ..] => self.elements.last_mut()?.has_lists = true,
            ["property", type_name, name] => {
                let element = self.elements.last_mut()?;
                element.declare(name, ScalarType::from_name(type_name)?, self.storage?);
            }
            _ => return None,
        }
        Some(())
    }
}

/// Writes the header of a little-endian binary file whose only element is `vertex`.
pub(crate) struct HeaderWriter {
    text: String,
}

impl HeaderWriter {
    pub fn new(comments: &[String], vertex_count: usize) -> HeaderWriter {
        let mut text = String::from("ply\nformat binary_little_endian 1.0\n");
        for comment in comments {
            text += &format!("comment {comment}\n");
        }
        text += &format!("element vertex {vertex_count}\n");
        HeaderWriter { text }
    }

    /// Declares properties of one type, such as `float`.
    pub fn properties(&mut self, type_name: &str, names: impl IntoIterator<Item = impl Display>) {
        for name in names {
            self.text += &format!("property {type_name} {name}\n");
        }
    }

    /// The start of the file, to which the caller appends the rows.
    pub fn finish(self) -> Vec<u8> {
        (self.text + "end_header\n").into_bytes()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_written_header_is_read_back() {
        let mut writer = HeaderWriter::new(&["two words".into()], 7);
        writer.properties("float", ["x", "y"]);
        let bytes = writer.finish();

        let header = Header::parse(&bytes).unwrap();
        assert_eq!(header.comments, ["two words"]);
        assert_eq!(header.storage, Storage::LittleEndian);
        assert_eq!(header.size_bytes, bytes.len());
        assert_eq!(header.elements[0].count, 7);
        assert!(header.elements[0].property_names().eq(["x", "y"]));
    }

    #[test]
    fn a_line_that_is_out_of_place_is_named() {
        let error = |text: &str| Header::parse(text.as_bytes()).unwrap_err();
        assert_eq!(error("ply\nend_header\n"), PlyError::HeaderLine(2));
        assert_eq!(
            error("ply\nformat ascii 1.0\nproperty float x\n"),
            PlyError::HeaderLine(3)
        );
        assert_eq!(error("ply\nformat ascii 1.0\n"), PlyError::UnfinishedHeader);
    }
}
