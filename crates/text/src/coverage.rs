//! Finds the characters that a list of fonts cannot draw as they are meant to look.

use crate::font::tables_of;
use crate::font_list::FontList;
use crate::outline::PathPen;
use crate::shaped::normalized;
use parley::FontData;
use skrifa::instance::Size;
use skrifa::raw::TableProvider;
use skrifa::{GlyphId, MetadataProvider};
use std::collections::{BTreeMap, BTreeSet};

/// A way in which a character is not drawn as it should be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shortfall {
    /// No font has it, or its glyph is damaged. It is drawn as a placeholder, often a box.
    Missing,
    /// Its glyph is a picture in colour. Only the plain outline is drawn, which may be empty.
    InColor,
}

impl Shortfall {
    pub fn message(self, characters: &BTreeSet<char>) -> String {
        let characters = String::from_iter(characters);
        match self {
            Shortfall::Missing => format!("no font has a glyph for {characters:?}"),
            Shortfall::InColor => format!(
                "the font has colour glyphs for {characters:?}, whose colour layers are not drawn"
            ),
        }
    }

    pub fn help(self) -> &'static str {
        match self {
            Shortfall::Missing => "add a font that has, to `documents.fonts`",
            Shortfall::InColor => "use a font in one colour, or show an `image` instead",
        }
    }

    fn of(font: &FontData, id: GlyphId) -> Option<Shortfall> {
        let Some(font) = tables_of(font).filter(|_| id != GlyphId::NOTDEF) else {
            return Some(Shortfall::Missing);
        };
        let has_bitmap = font.bitmap_strikes().glyph_for_size(Size::unscaled(), id);
        let has_svg = font.svg().is_ok_and(|svg| svg.glyph_data(id).is_some());
        let mut pen = PathPen::default();
        if !pen.add_glyph(&font.outline_glyphs(), id) {
            return Some(Shortfall::Missing);
        }
        // A plain font may have bitmaps too, for small sizes.
        let is_only_bitmap = has_bitmap.is_some() && pen.path.contours.is_empty();
        (font.color_glyphs().get(id).is_some() || has_svg || is_only_bitmap)
            .then_some(Shortfall::InColor)
    }
}

impl FontList {
    /// The characters of some texts that are not drawn as they should be.
    pub fn shortfalls<'a>(
        &self,
        texts: impl IntoIterator<Item = &'a str>,
    ) -> BTreeMap<Shortfall, BTreeSet<char>> {
        // An episode's subtitles repeat most of their words, so each word is shaped only once.
        let words = BTreeSet::from_iter(texts.into_iter().flat_map(str::split_whitespace));
        let mut by_glyph = BTreeMap::new();
        let mut found = BTreeMap::<_, BTreeSet<char>>::new();
        for word in words {
            let word = normalized(word);
            let mut layout = self.layout(&word, Default::default());
            layout.break_all_lines(None);
            for run in layout.lines().flat_map(|line| line.runs()) {
                let font = run.font();
                for cluster in run.clusters() {
                    let shortfall = cluster.glyphs().find_map(|glyph| {
                        let known = by_glyph.entry((font.data.id(), glyph.id));
                        *known.or_insert_with(|| Shortfall::of(font, GlyphId::new(glyph.id)))
                    });
                    if let Some(shortfall) = shortfall {
                        let characters = word.get(cluster.text_range()).unwrap_or_default();
                        found
                            .entry(shortfall)
                            .or_default()
                            .extend(characters.chars());
                    }
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_bundled_fonts_have_latin_greek_cyrillic_and_the_symbols_of_captions() {
        let texts = [
            "Çığ, Việt, Łódź, șț",
            "Καλημέρα ἄνθρωπε",
            "Выход, їжак, қазақ",
            "♪ ♫ … — « ¿ → ★ ♥ ™ ½ €\u{200e}",
        ];
        assert_eq!(FontList::bundled().shortfalls(texts), BTreeMap::new());
    }

    #[test]
    fn characters_that_no_font_has_are_listed() {
        let found = FontList::bundled().shortfalls(["é\t猫a"]);
        assert_eq!(found, [(Shortfall::Missing, ['猫'].into())].into());
    }
}
