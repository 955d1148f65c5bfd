//! Gives `usvg` one list of fonts for all text, since machines differ in the fonts that they have.

use crate::picture::Omission;
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver};
use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, PoisonError};

/// The family of the first font that is given, which is also that of text that names none.
pub(super) const FAMILY: &str = "Comic Neue";

/// The bytes of a TrueType or OpenType font.
pub type FontFile = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// `usvg` wants a type that is itself the bytes.
struct FontBytes(FontFile);

impl AsRef<[u8]> for FontBytes {
    fn as_ref(&self) -> &[u8] {
        (*self.0).as_ref()
    }
}

/// A font's key is its index.
pub(super) struct GivenFonts {
    files: Vec<FontFile>,
    unmet: Mutex<UnmetRequests>,
}

#[derive(Default)]
struct UnmetRequests {
    families: BTreeSet<String>,
    letters: BTreeSet<char>,
}

impl GivenFonts {
    pub fn new(files: &[FontFile]) -> GivenFonts {
        GivenFonts {
            files: files.into(),
            unmet: Mutex::default(),
        }
    }

    /// The fonts and the glyphs that were asked for, and could not be given.
    pub fn omissions(&self) -> Vec<Omission> {
        let unmet = self.unmet();
        let mut omissions = Vec::from_iter(unmet.families.iter().cloned().map(Omission::Font));
        if !unmet.letters.is_empty() {
            omissions.push(Omission::Glyphs(unmet.letters.iter().collect()));
        }
        omissions
    }

    fn unmet(&self) -> std::sync::MutexGuard<'_, UnmetRequests> {
        self.unmet.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl FontResolver for GivenFonts {
    fn select_font(&self, font: &Font) -> Option<FontKey> {
        // A generic family, such as `sans-serif`, leaves the choice of font to the reader.
        let is_other_font = |family: &FontFamily| match family {
            FontFamily::Named(name) => !name.eq_ignore_ascii_case(FAMILY),
            _ => false,
        };
        if let Some(FontFamily::Named(first)) = font.families().first()
            && font.families().iter().all(is_other_font)
        {
            self.unmet().families.insert(first.clone());
        }
        Some(FontKey(0))
    }

    fn select_fallback(&self, letter: char, _: &Font, tried: &[FontKey]) -> Option<FontKey> {
        let mut keys = (0..self.files.len()).map(|index| FontKey(index as _));
        let untried = keys.find(|key| !tried.contains(key));
        if untried.is_none() {
            self.unmet().letters.insert(letter);
        }
        untried
    }

    fn load(&self, key: FontKey) -> Option<FontData> {
        let file = self.files.get(key.0 as usize)?;
        Some(FontData::new(FontBytes(file.clone()), 0))
    }
}
