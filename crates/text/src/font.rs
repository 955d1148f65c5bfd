//! Loads a font, and shapes one line of text in it.
//!
//! *Shaping* chooses the glyphs for some characters and places them, with kerning and ligatures.
//! `harfrust` does that, and `skrifa` gives each glyph's outline. Both work in the font's own
//! units, which become ems at the end.

use crate::outline::PathPen;
use crate::runs::{self, Run};
use glam::Vec2;
use harfrust::{Buffer, Direction, ShapeOptions, ShaperFont};
use reelwright_draw::Path;
use reelwright_util::Blob;
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlineGlyphCollection};
use skrifa::{FontRef, GlyphId, MetadataProvider};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

/// The file of Comic Neue Bold.
pub static BUNDLED_FONT: &[u8] = include_bytes!("../font/ComicNeue-Bold.otf");

/// Of a file that is a collection of fonts, the first is used.
const FONT_INDEX: u32 = 0;

/// How much further than the font's bounding box a glyph is allowed to reach. Shaping may move an
/// accent, and a font may understate its box.
const EXTRA_REACH_EM: f32 = 2.0;

type SharedBytes = Arc<dyn AsRef<[u8]> + Send + Sync>;

/// One line of text, in ems. It starts at the origin, on its baseline, and y is up.
#[derive(Clone, Debug)]
pub struct Line {
    pub path: Path,
    /// The advance: where any text that followed would start.
    pub width_em: f32,
    /// The characters that the font lacks. Each is drawn as the font's placeholder, often a box.
    pub missing: Vec<char>,
}

/// Shapes one line in the bundled font.
pub fn shape_line(text: &str) -> Line {
    Font::bundled().shape_line(text)
}

/// A TrueType or OpenType font. Clones share its data.
#[derive(Clone)]
pub struct Font {
    file: SharedBytes,
    shaper: harfrust::Font,
}

impl Font {
    /// Comic Neue Bold.
    pub fn bundled() -> Font {
        static FONT: LazyLock<Font> = LazyLock::new(|| {
            Font::from_shared(Arc::new(BUNDLED_FONT)).expect("the bundled font is valid")
        });
        FONT.clone()
    }

    /// Returns `None` unless the file is a TrueType or OpenType font with outlines.
    pub fn from_blob(file: Blob) -> Option<Font> {
        Font::from_shared(Arc::new(file))
    }

    fn from_shared(file: SharedBytes) -> Option<Font> {
        // A font that has only bitmaps has no outline format.
        glyph_outlines(&file)?.format()?;
        Some(Font {
            shaper: harfrust::Font::new(file.clone(), FONT_INDEX)?,
            file,
        })
    }

    /// Shapes one line. If the font's tables are damaged, every character counts as missing.
    pub fn shape_line(&self, text: &str) -> Line {
        self.shape(text, |_, _| true)
    }

    /// Shapes one line, but outlines only the glyphs whose origins lie along a stretch of it.
    pub fn shape_part(&self, text: &str, stretch_em: Range<f32>) -> Line {
        self.shape(text, |_, x_em| stretch_em.contains(&x_em))
    }

    /// The width of one line, which is much quicker to find than its outlines.
    pub fn width_em(&self, text: &str) -> f32 {
        self.shape(text, |_, _| false).width_em
    }

    /// The characters of some words that the font cannot draw.
    pub fn missing_from<'a>(&self, words: impl IntoIterator<Item = &'a str>) -> BTreeSet<char> {
        // A glyph is outlined only to see that it is not damaged, so once is enough.
        let mut tried = BTreeSet::new();
        let mut missing = BTreeSet::new();
        for word in words {
            missing.extend(self.shape(word, |id, _| tried.insert(id)).missing);
        }
        missing
    }

    /// How far from its origin any glyph may reach, across or up and down.
    pub fn reach_em(&self) -> f32 {
        let bounds = font_ref(&self.file)
            .and_then(|font| {
                font.metrics(Size::unscaled(), LocationRef::default())
                    .bounds
            })
            .unwrap_or_default();
        let sides = [bounds.x_min, bounds.x_max, bounds.y_min, bounds.y_max];
        let reach = sides.into_iter().map(f32::abs).fold(0.0, f32::max);
        reach / self.units_per_em() + EXTRA_REACH_EM
    }

    fn units_per_em(&self) -> f32 {
        f32::from(self.shaper.units_per_em().max(1))
    }

    /// `is_outlined` is asked about each glyph, with the x of its origin in ems.
    fn shape(&self, text: &str, is_outlined: impl FnMut(GlyphId, f32) -> bool) -> Line {
        let text = text.replace('\t', " ");
        self.try_shape(&text, is_outlined).unwrap_or_else(|| Line {
            path: Path::default(),
            width_em: 0.0,
            missing: text.chars().collect(),
        })
    }

    fn try_shape(
        &self,
        text: &str,
        mut is_outlined: impl FnMut(GlyphId, f32) -> bool,
    ) -> Option<Line> {
        let units_per_em = self.units_per_em();
        let outlines = glyph_outlines(&self.file)?;

        let mut pen = PathPen::default();
        let mut advance: i64 = 0;
        let mut missing = Vec::new();
        for run in runs::in_visual_order(text) {
            let glyphs = self.place_glyphs(&run)?;
            for (glyph, position) in glyphs.glyph_infos().iter().zip(glyphs.glyph_positions()) {
                let id = GlyphId::new(glyph.glyph_id);
                pen.origin = Vec2::new(
                    advance as f32 + position.x_offset as f32,
                    position.y_offset as f32,
                );
                if is_outlined(id, pen.origin.x / units_per_em)
                    && let Some(outline) = outlines.get(id)
                {
                    let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
                    outline.draw(settings, &mut pen).ok()?;
                }

                // A glyph's cluster is the byte in the text at which its characters start.
                if id == GlyphId::NOTDEF
                    && let Some(rest) = run.text.get(glyph.cluster as usize..)
                {
                    missing.extend(rest.chars().next());
                }
                advance += i64::from(position.x_advance);
            }
        }

        Some(Line {
            path: pen.path.mapped(|point| point / units_per_em),
            width_em: advance as f32 / units_per_em,
            missing,
        })
    }

    fn place_glyphs(&self, run: &Run) -> Option<Buffer> {
        let mut buffer = Buffer::new();
        buffer.push_str(run.text);
        buffer.set_direction(if run.is_right_to_left {
            Direction::RightToLeft
        } else {
            Direction::LeftToRight
        });
        buffer.guess_segment_properties();

        let font = ShaperFont::new(&self.shaper);
        harfrust::shape(&font, &mut buffer, ShapeOptions::default()).ok()?;
        Some(buffer)
    }
}

fn font_ref(file: &SharedBytes) -> Option<FontRef<'_>> {
    FontRef::from_index((**file).as_ref(), FONT_INDEX).ok()
}

fn glyph_outlines(file: &SharedBytes) -> Option<OutlineGlyphCollection<'_>> {
    Some(font_ref(file)?.outline_glyphs())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_have_their_holes() {
        let contour_counts = ["l", "o", "B", " "].map(|text| shape_line(text).path.contours.len());
        assert_eq!(contour_counts, [1, 2, 3, 0]);
    }

    #[test]
    fn a_part_of_a_line_has_only_its_own_glyphs_and_the_whole_width() {
        let font = Font::bundled();
        let whole = font.shape_line("lBl");
        let part = font.shape_part("lBl", 0.01..font.width_em("l") + 0.1);
        assert_eq!(part.path.contours, whole.path.contours[1..4]);
        assert_eq!(part.width_em, whole.width_em);
    }

    #[test]
    fn digits_after_right_to_left_text_keep_their_order() {
        let digits = shape_line("123").path.contours;
        assert_eq!(shape_line("שלום 123").path.contours[..digits.len()], digits);
    }

    #[test]
    fn a_mark_of_direction_is_not_drawn() {
        let marked = shape_line("\u{200e}A");
        assert_eq!(marked.path.contours, shape_line("A").path.contours);
        assert_eq!(marked.missing, []);
    }

    #[test]
    fn pairs_are_kerned() {
        assert!(shape_line("AV").width_em < shape_line("A").width_em + shape_line("V").width_em);
    }

    #[test]
    fn an_accent_is_the_same_composed_or_not() {
        assert_eq!(shape_line("e\u{301}").path, shape_line("é").path);
    }

    #[test]
    fn characters_that_the_font_lacks_are_listed() {
        assert_eq!(shape_line("é\t猫a").missing, ['猫']);
    }

    #[test]
    fn only_a_font_file_loads() {
        let font = Font::from_blob(Blob::new(BUNDLED_FONT.to_vec())).unwrap();
        assert_eq!(font.shape_line("Tea").path, shape_line("Tea").path);
        assert!(Font::from_blob(Blob::new(b"not a font".to_vec())).is_none());
    }
}
