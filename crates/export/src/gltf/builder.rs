//! A glTF file in the making: its JSON document, and the one binary buffer that holds its arrays.
//!
//! A *buffer view* is a range of the buffer's bytes. An *accessor* says how to read a view as a
//! list of numbers or vectors.

use super::schema::{Accessor, Buffer, BufferView, Document, ElementType, append};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;

/// glTF's codes for the type of an accessor's numbers.
const UNSIGNED_SHORT: u32 = 5123;
const UNSIGNED_INT: u32 = 5125;
const FLOAT: u32 = 5126;

/// Every buffer view, and every chunk of a GLB, starts at a multiple of this many bytes.
const ALIGNMENT: usize = 4;

const GLB_VERSION: u32 = 2;
const GLB_HEADER_BYTES: usize = 12;

/// The two kinds of glTF file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// A binary `.glb` file.
    Glb,
    /// A `.gltf` file of JSON, with the buffer in a `data:` URI.
    Json,
}

impl Container {
    /// About how many bytes of memory each byte of the buffer takes while the file is finished.
    pub fn bytes_per_buffer_byte(self) -> usize {
        match self {
            Container::Glb => 1,
            // Its base 64 is in the document, and then in the document's text too.
            Container::Json => 3,
        }
    }
}

/// What a GPU would use a buffer view for, with glTF's code for it.
#[derive(Clone, Copy)]
pub(super) enum BufferTarget {
    Vertices = 34962,
    Indices = 34963,
}

#[derive(Default)]
pub(super) struct Builder {
    pub document: Document,
    buffer: Vec<u8>,
}

impl Builder {
    pub fn buffer_len(&self) -> usize {
        self.buffer.len()
    }

    /// Appends bytes to the buffer, and returns the index of their view.
    pub fn add_view(
        &mut self,
        bytes: impl IntoIterator<Item = u8>,
        target: Option<BufferTarget>,
    ) -> usize {
        let byte_offset = self.buffer.len();
        self.buffer.extend(bytes);
        let byte_length = self.buffer.len() - byte_offset;
        pad(&mut self.buffer, 0);

        let view = BufferView {
            buffer: 0,
            byte_offset,
            byte_length,
            target: target.map(|target| target as u32),
        };
        append(&mut self.document.buffer_views, view)
    }

    /// Stores vectors of one to four floats or matrices of sixteen, and returns the index of their
    /// accessor.
    pub fn add_floats<const N: usize>(
        &mut self,
        vectors: &[[f32; N]],
        target: Option<BufferTarget>,
    ) -> usize {
        let bytes = vectors.iter().flatten().flat_map(|x| x.to_le_bytes());
        let accessor = Accessor {
            buffer_view: self.add_view(bytes, target),
            component_type: FLOAT,
            normalized: false,
            count: vectors.len(),
            r#type: element_type(N),
            min: reduce_components(vectors, f32::min),
            max: reduce_components(vectors, f32::max),
        };
        append(&mut self.document.accessors, accessor)
    }

    /// Stores vertex colours in 0..1 at 16 bits a channel, and returns the index of their accessor.
    pub fn add_colors(&mut self, colors: &[[f32; 4]]) -> usize {
        let level = |channel: &f32| (channel * f32::from(u16::MAX)).round() as u16;
        let levels = Vec::from_iter(colors.iter().map(|color| color.each_ref().map(level)));
        self.add_shorts(&levels, true)
    }

    /// Stores four 16-bit numbers for each vertex, and returns the index of their accessor.
    pub fn add_shorts(&mut self, vectors: &[[u16; 4]], normalized: bool) -> usize {
        let bytes = vectors.iter().flatten().flat_map(|x| x.to_le_bytes());
        let accessor = Accessor {
            buffer_view: self.add_view(bytes, Some(BufferTarget::Vertices)),
            component_type: UNSIGNED_SHORT,
            normalized,
            count: vectors.len(),
            r#type: ElementType::Vec4,
            min: Vec::new(),
            max: Vec::new(),
        };
        append(&mut self.document.accessors, accessor)
    }

    /// Stores indices into a list of `vertex_count` vertices, and returns the index of their
    /// accessor.
    pub fn add_indices(&mut self, indices: &[u32], vertex_count: usize) -> usize {
        // glTF reserves the largest value of each type.
        let (component_type, bytes_each) = if vertex_count < usize::from(u16::MAX) {
            (UNSIGNED_SHORT, size_of::<u16>())
        } else {
            (UNSIGNED_INT, size_of::<u32>())
        };
        let low_bytes = |index: &u32| index.to_le_bytes().into_iter().take(bytes_each);
        let bytes = indices.iter().flat_map(low_bytes);
        let accessor = Accessor {
            buffer_view: self.add_view(bytes, Some(BufferTarget::Indices)),
            component_type,
            normalized: false,
            count: indices.len(),
            r#type: ElementType::Scalar,
            min: Vec::new(),
            max: Vec::new(),
        };
        append(&mut self.document.accessors, accessor)
    }

    /// The bytes of the whole file.
    pub fn finish(mut self, container: Container) -> Vec<u8> {
        if !self.buffer.is_empty() {
            self.document.buffers.push(Buffer {
                byte_length: self.buffer.len(),
                uri: (container == Container::Json)
                    .then(|| data_uri(std::mem::take(&mut self.buffer))),
            });
        }

        let json = serde_json::to_vec(&self.document).expect("every map has text for its keys");
        match container {
            Container::Json => json,
            Container::Glb => glb(json, self.buffer),
        }
    }
}

fn element_type(components: usize) -> ElementType {
    match components {
        1 => ElementType::Scalar,
        2 => ElementType::Vec2,
        3 => ElementType::Vec3,
        4 => ElementType::Vec4,
        _ => ElementType::Mat4,
    }
}

/// The minimum or the maximum of each component, as `pick` chooses. The result is empty if there
/// are no vectors.
fn reduce_components<const N: usize>(vectors: &[[f32; N]], pick: fn(f32, f32) -> f32) -> Vec<f32> {
    let reduced = |i: usize| vectors.iter().map(|vector| vector[i]).reduce(pick);
    (0..N).filter_map(reduced).collect()
}

fn pad(bytes: &mut Vec<u8>, filler: u8) {
    bytes.resize(bytes.len().next_multiple_of(ALIGNMENT), filler);
}

fn data_uri(buffer: Vec<u8>) -> String {
    let mut uri = String::from("data:application/octet-stream;base64,");
    BASE64_STANDARD.encode_string(buffer, &mut uri);
    uri
}

/// A GLB is a header and then chunks, each of which starts with its length and its type. The
/// buffer may fill much of the memory, so the rest is put in front of it where it is.
fn glb(mut json: Vec<u8>, mut buffer: Vec<u8>) -> Vec<u8> {
    pad(&mut json, b' ');
    let length_field = |length: usize| (length as u32).to_le_bytes();

    let mut chunks = [&length_field(json.len()), &b"JSON"[..], &json].concat();
    if !buffer.is_empty() {
        chunks.extend(length_field(buffer.len()));
        chunks.extend(b"BIN\0");
    }
    let file_length = length_field(GLB_HEADER_BYTES + chunks.len() + buffer.len());
    let header = [*b"glTF", GLB_VERSION.to_le_bytes(), file_length];
    let start = [header.as_flattened(), &chunks].concat();

    buffer.reserve_exact(start.len());
    buffer.splice(..0, start);
    buffer
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_glb_has_a_header_and_padded_chunks() {
        let file = glb(b"{}".to_vec(), vec![1, 2, 3, 4]);
        let expected = b"glTF\x02\0\0\0\x24\0\0\0\x04\0\0\0JSON{}  \x04\0\0\0BIN\0\x01\x02\x03\x04";
        assert_eq!(file, expected);
    }

    #[test]
    fn views_are_aligned_and_float_accessors_have_bounds() {
        let mut builder = Builder::default();
        builder.add_indices(&[0, 1, 2], 3);
        builder.add_floats(&[[1.0, -2.0], [0.0, 5.0]], None);

        let views = &builder.document.buffer_views;
        assert_eq!(views[0].byte_length, 6);
        assert_eq!(views[1].byte_offset, 8);
        assert_eq!(builder.document.accessors[1].min, [0.0, -2.0]);
        assert_eq!(builder.document.accessors[1].max, [1.0, 5.0]);
    }
}
