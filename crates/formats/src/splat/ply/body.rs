//! Reads the rows that follow a PLY file's header, one at a time, so that the file is never held.

use super::element::Element;
use super::error::PlyError;
use super::header::Header;
use super::property::Storage;
use std::io::BufRead;

/// A longer word is not taken for a number. The largest `f64` has 309 digits.
const MAX_WORD_BYTES: usize = 512;

impl Header<'_> {
    /// Checks that a file is long enough for its rows, so that their count can be trusted when
    /// memory is set aside for them.
    pub fn check_length(&self, file_bytes: u64) -> Result<(), PlyError> {
        let mut left_bytes = file_bytes.saturating_sub(self.size_bytes as u64);
        for element in self.readable_elements() {
            left_bytes = (left_bytes.checked_sub(element.min_file_bytes(self.storage)))
                .ok_or_else(|| element.missing_rows())?;
        }
        Ok(())
    }

    /// Calls `visit` with each row of each element, in the file's order.
    pub fn for_each_row(
        &self,
        mut body: impl BufRead,
        mut visit: impl FnMut(&Element, &[u8]),
    ) -> Result<(), PlyError> {
        let elements = self.readable_elements();
        let mut word = Vec::new();
        for element in elements.iter().filter(|element| element.row_bytes > 0) {
            let mut row = vec![0; element.row_bytes];
            for _ in 0..element.count {
                let read = match self.storage {
                    Storage::Text => read_decimals(&mut body, &mut word, &mut row),
                    Storage::LittleEndian | Storage::BigEndian => body.read_exact(&mut row).ok(),
                };
                read.ok_or_else(|| element.missing_rows())?;
                visit(element, &row);
            }
        }
        if elements.len() < self.elements.len() {
            return Ok(());
        }

        let mut trailing_bytes = 0;
        let mut is_blank = true;
        for byte in body.bytes().map_while(Result::ok) {
            trailing_bytes += 1;
            is_blank &= byte.is_ascii_whitespace();
        }
        if is_blank {
            Ok(())
        } else {
            Err(PlyError::TrailingBytes(trailing_bytes))
        }
    }
}

/// Fills a row with numbers from text, as little-endian `f64`s. Returns `None` if there are too few,
/// or one is not a number. `word` is working memory.
fn read_decimals(text: &mut impl BufRead, word: &mut Vec<u8>, row: &mut [u8]) -> Option<()> {
    for value in row.as_chunks_mut().0 {
        word.clear();
        while let Some(&byte) = text.fill_buf().ok()?.first() {
            match byte.is_ascii_whitespace() {
                true if word.is_empty() => {}
                true => break,
                false if word.len() == MAX_WORD_BYTES => return None,
                false => word.push(byte),
            }
            text.consume(1);
        }
        let number: f64 = str::from_utf8(word).ok()?.parse().ok()?;
        *value = number.to_le_bytes();
    }
    Some(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The `x` of each vertex, in a file whose header promises two and then goes on with `rest`.
    fn read_xs(storage: &str, rest: &str) -> Result<Vec<f32>, PlyError> {
        let text = format!("ply\nformat {storage} 1.0\nelement vertex 2\nproperty short x\n{rest}");
        let header = Header::parse(text.as_bytes())?;
        let [x] = header.element("vertex")?.require(["x"])?;
        let mut xs = Vec::new();
        let body = &text.as_bytes()[header.size_bytes..];
        header.for_each_row(body, |_, row| xs.push(x.read(row)))?;
        Ok(xs)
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
