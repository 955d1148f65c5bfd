//! Signatures that other crates have yet to move from.

use crate::font::Font;
use reelwright_util::Blob;
use std::sync::Arc;

impl Font {
    pub fn new(bytes: Arc<[u8]>) -> Option<Font> {
        Font::from_blob(Blob::new(bytes.to_vec()))
    }
}
