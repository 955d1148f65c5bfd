//! Gives `usvg` one font for all text, since machines differ in the fonts that they have.

use super::omission::Omission;
use resvg::usvg::{Font, FontData, FontFamily, FontKey, FontResolver};
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

/// The family of the font that is given, which is also that of text that names none.
pub(super) const FAMILY: &str = "Comic Neue";

pub(super) struct SingleFont {
    file: &'static [u8],
    unmet: Mutex<UnmetRequests>,
}

#[derive(Default)]
struct UnmetRequests {
    families: BTreeSet<String>,
    letters: BTreeSet<char>,
}

impl SingleFont {
    pub fn new(file: &'static [u8]) -> SingleFont {
        SingleFont {
            file,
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

impl FontResolver for SingleFont {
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

    fn select_fallback(&self, letter: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        self.unmet().letters.insert(letter);
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(self.file, 0))
    }
}
