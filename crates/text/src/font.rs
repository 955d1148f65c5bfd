//! One font file.

use parley::FontData;
use parley::fontique::Blob as SharedBytes;
use reelwright_util::{Blob, Digest};
use skrifa::instance::{LocationRef, Size};
use skrifa::raw::TableProvider;
use skrifa::{FontRef, MetadataProvider};
use std::sync::{Arc, LazyLock};

/// How much further than the font's bounding box a glyph is allowed to reach. Shaping may move an
/// accent, and a font may understate its box.
const EXTRA_REACH_EM: f32 = 2.0;

/// The first choice, for Latin.
pub(crate) static COMIC_NEUE: LazyLock<Font> =
    LazyLock::new(|| Font::bundled(include_bytes!("../font/ComicNeue-Bold.otf")));
/// Greek, Cyrillic and more of Latin, in a like hand.
pub(crate) static COMIC_RELIEF: LazyLock<Font> =
    LazyLock::new(|| Font::bundled(include_bytes!("../font/ComicRelief-Bold.ttf")));
/// The rest of those scripts, some others, and symbols.
pub(crate) static DEJAVU_SANS: LazyLock<Font> =
    LazyLock::new(|| Font::bundled(include_bytes!("../font/DejaVuSans-Bold.ttf")));

/// Why a file cannot be used as a font.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum FontError {
    #[error("it is not a TrueType or OpenType font")]
    NotAFont,
    #[error("it lacks its names or its map of characters, as one taken from a PDF may")]
    Incomplete,
    #[error("it is a WOFF web font; use the TrueType or OpenType file of the same font")]
    WebFont,
    #[error("it has only bitmaps of its glyphs, and no outlines; use a font with outlines")]
    OnlyBitmaps,
}

/// A TrueType or OpenType font, or the first of a collection. Clones share its data.
#[derive(Clone)]
pub struct Font {
    pub(crate) file: SharedBytes<u8>,
    /// `None` for a bundled font.
    pub(crate) digest: Option<Digest>,
}

impl Font {
    pub fn from_blob(file: Blob) -> Result<Font, FontError> {
        if file.starts_with(b"wOF") {
            return Err(FontError::WebFont);
        }
        let font = FontRef::from_index(&file, 0).map_err(|_| FontError::NotAFont)?;
        let has_outlines = font.outline_glyphs().format().is_some();
        if !has_outlines && !font.bitmap_strikes().is_empty() {
            return Err(FontError::OnlyBitmaps);
        }
        let has_size = font.head().is_ok_and(|head| head.units_per_em() > 0);
        if !(has_outlines && has_size) {
            return Err(FontError::NotAFont);
        }
        // Layout would pass over such a font without a word.
        if font.name().is_err() || !font.charmap().has_map() {
            return Err(FontError::Incomplete);
        }

        Ok(Font {
            digest: Some(file.digest()),
            file: SharedBytes::new(Arc::new(file)),
        })
    }

    fn bundled(file: &'static [u8]) -> Font {
        Font {
            file: SharedBytes::new(Arc::new(file)),
            digest: None,
        }
    }

    /// How far from its origin any glyph may reach, across or up and down.
    pub(crate) fn reach_em(&self) -> f32 {
        let font = FontRef::from_index(self.file.data(), 0).ok();
        let metrics = font.map(|font| font.metrics(Size::new(1.0), LocationRef::default()));
        let bounds = metrics.and_then(|each| each.bounds).unwrap_or_default();
        let sides = [bounds.x_min, bounds.x_max, bounds.y_min, bounds.y_max];
        sides.into_iter().map(f32::abs).fold(0.0, f32::max) + EXTRA_REACH_EM
    }
}

/// The tables of a font that layout has chosen.
pub(crate) fn tables_of(font: &FontData) -> Option<FontRef<'_>> {
    FontRef::from_index(font.data.data(), font.index).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_font_file_loads() {
        let error = |bytes: &[u8]| Font::from_blob(Blob::new(bytes.to_vec())).err();
        assert_eq!(error(COMIC_NEUE.file.data()), None);
        assert_eq!(error(b"not a font"), Some(FontError::NotAFont));
        assert_eq!(error(b"wOF2...."), Some(FontError::WebFont));
    }
}
