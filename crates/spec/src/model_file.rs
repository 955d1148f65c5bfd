//! A glTF or GLB file as far as loading must know it: where its JSON is, and which other files it needs.

use crate::limits;
use reelwright_util::Digest;
use serde::Deserialize;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A model's own file, and those beside it that it draws from.
#[derive(Debug)]
pub struct ModelFile {
    pub bytes: Arc<[u8]>,
    /// By the URI as it is written.
    pub linked: BTreeMap<String, Arc<[u8]>>,
    /// Covers them all.
    pub digest: Digest,
}

/// The JSON, and a GLB's binary chunk.
pub fn chunks(file: &[u8]) -> Result<(&[u8], &[u8]), String> {
    const CUT: &str = "it is cut short";
    if !file.starts_with(b"glTF") {
        return Ok((
            file.strip_prefix("\u{feff}".as_bytes()).unwrap_or(file),
            &[],
        ));
    }
    let word = |at: usize| {
        file.get(at..)
            .and_then(<[u8]>::first_chunk)
            .map(|word| u32::from_le_bytes(*word) as usize)
    };
    let chunk = |at: usize, name: &[u8]| match file.get(at + 4..at + 8) {
        Some(found) if found != name => Err("its chunks are not JSON and then binary"),
        _ => word(at)
            .and_then(|length| file.get(at + 8..)?.get(..length))
            .ok_or(CUT),
    };
    match (word(4).ok_or(CUT)?, word(8).ok_or(CUT)?) {
        (2, length) if length <= file.len() => {
            let json = chunk(12, b"JSON")?;
            Ok((
                json,
                if 20 + json.len() < length {
                    chunk(20 + json.len(), b"BIN\0")?
                } else {
                    &[]
                },
            ))
        }
        (2, _) => Err(CUT.into()),
        (version, _) => Err(format!("it is glTF {version}; export it again, as glTF 2")),
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Outline {
    buffers: Vec<Link>,
    images: Vec<Link>,
    textures: Vec<Link>,
    materials: Vec<Link>,
}

/// Any of the objects on the way from a material to a file.
#[derive(Deserialize)]
struct Link {
    uri: Option<String>,
    #[serde(alias = "source")]
    index: Option<usize>,
    #[serde(alias = "pbrMetallicRoughness", alias = "baseColorTexture")]
    inner: Option<Box<Link>>,
}

/// The URI of each buffer and base colour image that is another file, and that file's path from the model's folder.
pub(crate) fn links(file: &[u8]) -> Result<Vec<(String, String)>, String> {
    let json = chunks(file)?.0;
    if json.iter().filter(|byte| b"{,".contains(byte)).count() as u64 > limits::VALUES {
        return Err(format!(
            "it has more values than the limit of {}",
            limits::VALUES
        ));
    } else if json.iter().filter(|byte| **byte == b'{').count() > limits::MODEL_OBJECTS {
        return Err(format!(
            "it has more objects than the limit of {}",
            limits::MODEL_OBJECTS
        ));
    }
    let outline: Outline =
        serde_json::from_slice(json).map_err(|error| format!("it is not glTF: {error}"))?;
    let image = |material: &Link| {
        let texture = outline
            .textures
            .get(material.inner.as_ref()?.inner.as_ref()?.index?)?;
        outline.images.get(texture.index?)
    };
    let uris = outline
        .buffers
        .iter()
        .chain(outline.materials.iter().filter_map(image))
        .filter_map(|link| link.uri.as_ref());
    let beside = |uri: &String| match unescaped(uri) {
        path if path.starts_with(['/', '\\'])
            || path
                .split('/')
                .next()
                .is_some_and(|first| first.contains(':')) =>
        {
            Err(format!(
                "it links to `{uri}`, and nothing is fetched; put that file beside it, or export a GLB"
            ))
        }
        path => Ok((uri.clone(), path)),
    };
    uris.filter(|uri| !uri.starts_with("data:"))
        .map(beside)
        .collect()
}

fn unescaped(uri: &str) -> String {
    let mut pieces = uri.split('%');
    let mut bytes = Vec::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        match piece
            .split_at_checked(2)
            .and_then(|(hex, rest)| Some((u8::from_str_radix(hex, 16).ok()?, rest)))
        {
            Some((byte, rest)) => bytes.extend([byte].into_iter().chain(rest.bytes())),
            None => bytes.extend("%".bytes().chain(piece.bytes())),
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}
