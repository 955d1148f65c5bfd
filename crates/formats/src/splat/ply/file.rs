//! Splits a PLY file into its tables, or *elements*, and checks its length against its header.

use super::element::Element;
use super::error::PlyError;
use super::header::Header;

#[derive(Debug)]
pub(crate) struct PlyFile<'a> {
    pub comments: Vec<String>,
    elements: Vec<Element<'a>>,
}

impl<'a> PlyFile<'a> {
    pub fn parse(bytes: &'a [u8]) -> Result<PlyFile<'a>, PlyError> {
        let header = Header::parse(bytes)?;
        let mut elements = header.elements;

        // Rows that hold lists differ in length, so the header does not say where their element
        // ends. It is skipped, and so is everything after it.
        let first_skipped = elements
            .iter()
            .position(|element| element.has_lists && element.count > 0);
        elements.truncate(first_skipped.unwrap_or(elements.len()));

        let mut body = &bytes[header.size_bytes..];
        for element in &mut elements {
            element.take_rows(&mut body, header.storage)?;
        }
        if first_skipped.is_none() && !body.trim_ascii().is_empty() {
            return Err(PlyError::TrailingBytes(body.len()));
        }

        Ok(PlyFile {
            comments: header.comments,
            elements,
        })
    }

    pub fn element(&self, name: &'static str) -> Result<&Element<'a>, PlyError> {
        self.elements
            .iter()
            .find(|element| element.name() == name)
            .ok_or(PlyError::MissingElement(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The `x` of each vertex, in a file whose header promises two and then goes on with `rest`.
    fn read_xs(storage: &str, rest: &str) -> Result<Vec<f32>, PlyError> {
        let text = format!("ply\nformat {storage} 1.0\nelement vertex 2\nproperty short x\n{rest}");
        let file = PlyFile::parse(text.as_bytes())?;
        let vertices = file.element("vertex")?;
        let [x] = vertices.require(["x"])?;
        Ok(vertices.rows().map(|row| x.read(row)).collect())
    }

    #[test]
    fn text_and_both_byte_orders_give_the_same_numbers() {
        for (storage, rest) in [
            ("ascii", "end_header\n1\n258\n"),
            ("binary_little_endian", "end_header\n\x01\x00\x02\x01"),
            ("binary_big_endian", "end_header\n\x00\x01\x01\x02"),
        ] {
            assert_eq!(read_xs(storage, rest), Ok(vec![1.0, 258.0]));
        }
    }

    #[test]
    fn the_body_must_be_as_long_as_the_header_says() {
        let short = read_xs("ascii", "end_header\n1\n");
        assert!(matches!(short, Err(PlyError::MissingRows { count: 2, .. })));

        let long = read_xs("ascii", "end_header\n1 2 3");
        assert_eq!(long, Err(PlyError::TrailingBytes(2)));
    }

    #[test]
    fn the_faces_of_a_mesh_are_skipped() {
        let rest = "element face 1\nproperty list uchar int corners\nend_header\n1\n2\n3 0 1 0\n";
        assert_eq!(read_xs("ascii", rest), Ok(vec![1.0, 2.0]));
    }
}
