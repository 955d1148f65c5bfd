//! A model's files: where the JSON is in the main one, and which others that JSON links to.
//!
//! A `.gltf` file is JSON alone. A GLB file is a header, a chunk of JSON and, optionally, a chunk
//! of binary data. Either may name other files for its buffers and images.

use super::error::ModelError;
use super::json;
use super::surface::Surface;
use percent_encoding::percent_decode_str;
use reelwright_util::Blob;
use std::collections::BTreeMap;

const GLB_MAGIC: &[u8] = b"glTF";
const GLB_VERSION: usize = 2;
/// The magic number, the version and the length of the file, at four bytes each.
const GLB_HEADER_BYTES: usize = 12;
/// The length of a chunk's data, and its type, at four bytes each.
const CHUNK_HEADER_BYTES: usize = 8;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// A model's own file, and those that it links to.
#[derive(Clone, Debug)]
pub struct ModelFile {
    pub main: Blob,
    /// The file for each [`Link::uri`].
    pub linked: BTreeMap<String, Blob>,
}

/// Another file that a model needs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Link {
    /// As the model writes it.
    pub uri: String,
    /// The file's path from the model's folder.
    pub path: String,
}

impl Link {
    /// Refuses anything but a relative path.
    fn new(uri: &str) -> Result<Link, ModelError> {
        let path = percent_decode_str(uri).decode_utf8_lossy();
        let first_segment = path.split('/').next().unwrap_or_default();
        let has_scheme_or_drive = first_segment.contains(':');
        if has_scheme_or_drive || path.starts_with(['/', '\\']) {
            return Err(ModelError::AbsoluteLink(uri.into()));
        }
        Ok(Link {
            uri: uri.into(),
            path: path.into_owned(),
        })
    }
}

/// The files that hold a model's buffers, and then those that hold its base colour textures.
///
/// Other textures, such as normal maps, are never read, and so their files need not exist.
pub fn links(bytes: &[u8]) -> Result<Vec<Link>, ModelError> {
    let (root, _) = json::parse(Chunks::of(bytes)?.json)?;
    let image_uri = |material| {
        let texture = root.get(Surface::of(material).texture?.texture)?;
        root.get(texture.source)?.uri.as_deref()
    };

    let buffer_uris = root
        .buffers
        .iter()
        .filter_map(|buffer| buffer.uri.as_deref());
    (buffer_uris.chain(root.materials.iter().filter_map(image_uri)))
        .filter(|uri| !uri.starts_with("data:"))
        .map(Link::new)
        .collect()
}

/// The two parts of a model's main file.
pub(super) struct Chunks<'a> {
    pub json: &'a [u8],
    /// Empty unless the file is a GLB with a binary chunk.
    pub binary: &'a [u8],
}

impl Chunks<'_> {
    pub fn of(file: &[u8]) -> Result<Chunks<'_>, ModelError> {
        if !file.starts_with(GLB_MAGIC) {
            return Ok(Chunks {
                json: file.strip_prefix(BYTE_ORDER_MARK).unwrap_or(file),
                binary: &[],
            });
        }

        let version = read_u32(file, 4)?;
        let file_length = read_u32(file, 8)?;
        if version != GLB_VERSION {
            return Err(ModelError::WrongVersion(version.to_string()));
        }
        if file_length > file.len() {
            return Err(ModelError::Truncated);
        }

        let json = read_chunk(file, GLB_HEADER_BYTES, b"JSON")?;
        let json_end = GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + json.len();
        let binary = if json_end < file_length {
            read_chunk(file, json_end, b"BIN\0")?
        } else {
            &[]
        };
        Ok(Chunks { json, binary })
    }
}

fn read_chunk<'a>(file: &'a [u8], offset: usize, kind: &[u8]) -> Result<&'a [u8], ModelError> {
    if read_bytes(file, offset + 4, 4)? != kind {
        return Err(ModelError::WrongChunks);
    }
    read_bytes(file, offset + CHUNK_HEADER_BYTES, read_u32(file, offset)?)
}

fn read_u32(file: &[u8], offset: usize) -> Result<usize, ModelError> {
    let bytes = file.get(offset..).and_then(<[u8]>::first_chunk);
    Ok(u32::from_le_bytes(*bytes.ok_or(ModelError::Truncated)?) as usize)
}

fn read_bytes(file: &[u8], offset: usize, length: usize) -> Result<&[u8], ModelError> {
    file.get(offset..)
        .and_then(|rest| rest.get(..length))
        .ok_or(ModelError::Truncated)
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::limits;
    use serde_json::{Value, json};

    fn links_of(mut model: Value) -> Result<Vec<Link>, ModelError> {
        model["asset"] = json!({"version": "2.0"});
        for buffer in model["buffers"].as_array_mut().unwrap() {
            buffer["byteLength"] = json!(1);
        }
        links(model.to_string().as_bytes())
    }

    /// Its JSON is `{}` and two spaces, and its binary chunk is `data`.
    const GLB: &[u8] = b"glTF\x02\0\0\0\x24\0\0\0\x04\0\0\0JSON{}  \x04\0\0\0BIN\0data";

    #[test]
    fn buffers_and_base_colour_images_are_listed_with_their_escapes_decoded() {
        let model = json!({
            "buffers": [{"uri": "data:;base64,"}, {"uri": "caf%C3%A9%20100%.bin"}, {}],
            "images": [{"uri": "normal.png"}, {"uri": "maps/colour.png"}],
            "textures": [{"source": 1}, {"source": 0}],
            "materials": [{
                "pbrMetallicRoughness": {"baseColorTexture": {"index": 0}},
                "normalTexture": {"index": 1},
            }],
        });
        let links = links_of(model).unwrap();
        let paths: Vec<_> = links.iter().map(|link| &link.path).collect();
        assert_eq!(paths, ["café 100%.bin", "maps/colour.png"]);
        assert_eq!(links[0].uri, "caf%C3%A9%20100%.bin");
    }

    #[test]
    fn only_relative_paths_are_followed() {
        for uri in ["/a.bin", "%2Fa.bin", "C:\\a.bin", "file:///a.bin"] {
            let result = links_of(json!({"buffers": [{"uri": uri}]}));
            assert!(matches!(result, Err(ModelError::AbsoluteLink(_))), "{uri}");
        }
    }

    #[test]
    fn json_that_is_too_large_or_not_json_is_refused() {
        let error = |text: &str| links(text.as_bytes()).unwrap_err();
        let commas = ",".repeat(limits::VALUES as usize + 1);
        let braces = "{".repeat(limits::MODEL_OBJECTS + 1);
        assert!(matches!(error(&commas), ModelError::TooManyValues));
        assert!(matches!(error(&braces), ModelError::TooManyObjects));
        assert!(matches!(error("solid cube"), ModelError::NotGltf(_)));
    }

    #[test]
    fn a_glb_splits_into_its_chunks() {
        let chunks = Chunks::of(GLB).unwrap();
        assert_eq!(chunks.json, b"{}  ");
        assert_eq!(chunks.binary, b"data");
    }

    #[test]
    fn a_damaged_glb_is_refused() {
        for length in GLB_MAGIC.len()..GLB.len() {
            assert!(matches!(links(&GLB[..length]), Err(ModelError::Truncated)));
        }

        let error_with = |offset: usize, byte: u8| {
            let mut file = GLB.to_vec();
            file[offset] = byte;
            links(&file).unwrap_err()
        };
        assert!(matches!(error_with(4, 1), ModelError::WrongVersion(_)));
        assert!(matches!(error_with(12, 99), ModelError::Truncated));
        assert!(matches!(error_with(16, b'X'), ModelError::WrongChunks));
    }
}
