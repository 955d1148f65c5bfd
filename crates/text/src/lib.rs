//! Text as vector paths, in the bundled font (Comic Neue Bold, under the licence beside it in `font/`).
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod wrap;

use glam::Vec2;
use harfrust::{Buffer, ShapeOptions, ShaperFont};
use reelwright_draw::Path;
use reelwright_draw::path::{Contour, Knot};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{GlyphId, MetadataProvider};
use std::sync::{Arc, LazyLock};

/// Comic Neue Bold.
pub static BUNDLED_FONT: &[u8] = include_bytes!("../font/ComicNeue-Bold.otf");

/// One line of text, in ems. It starts at the origin, on its baseline, and y is up.
#[derive(Clone, Debug)]
pub struct Line {
    pub path: Path,
    pub width_em: f32,
    /// The characters that the font lacks, each of which is drawn as its empty box.
    pub missing: Vec<char>,
}

/// Shapes one line in the bundled font.
pub fn line(text: &str) -> Line {
    Font::bundled().line(text)
}

/// A font, which threads may share.
#[derive(Clone)]
pub struct Font {
    bytes: Arc<[u8]>,
    shaper: harfrust::Font,
}

impl Font {
    pub fn bundled() -> Font {
        static FONT: LazyLock<Font> =
            LazyLock::new(|| Font::new(BUNDLED_FONT.into()).expect("the bundled font is sound"));
        FONT.clone()
    }

    /// None unless it is a TrueType or OpenType file.
    pub fn new(bytes: Arc<[u8]>) -> Option<Font> {
        skrifa::FontRef::from_index(&bytes, 0)
            .ok()?
            .outline_glyphs()
            .format()?;
        Some(Font {
            shaper: harfrust::Font::new(bytes.to_vec(), 0)?,
            bytes,
        })
    }

    /// Shapes one line, with kerning and ligatures. If the font's tables are damaged, all of it is missing.
    pub fn line(&self, text: &str) -> Line {
        let text = text.replace('\t', " ");
        self.shaped(&text).unwrap_or_else(|| Line {
            path: Path::default(),
            width_em: 0.0,
            missing: text.chars().collect(),
        })
    }

    fn shaped(&self, text: &str) -> Option<Line> {
        let (outlines, font) = (
            skrifa::FontRef::from_index(&self.bytes, 0)
                .ok()?
                .outline_glyphs(),
            &self.shaper,
        );
        let mut buffer = Buffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        harfrust::shape(&ShaperFont::new(font), &mut buffer, ShapeOptions::default()).ok()?;
        let (mut pen, mut advance, mut missing) = (
            Pen {
                path: Path::default(),
                origin: Vec2::ZERO,
            },
            0,
            Vec::new(),
        );
        for (glyph, place) in buffer.glyph_infos().iter().zip(buffer.glyph_positions()) {
            pen.origin = Vec2::new(
                advance as f32 + place.x_offset as f32,
                place.y_offset as f32,
            );
            if let Some(outline) = outlines.get(GlyphId::new(glyph.glyph_id)) {
                outline
                    .draw(
                        DrawSettings::unhinted(Size::unscaled(), LocationRef::default()),
                        &mut pen,
                    )
                    .ok()?;
            }
            missing.extend(
                text.get(glyph.cluster as usize..)
                    .and_then(|rest| rest.chars().next())
                    .filter(|_| glyph.glyph_id == 0),
            );
            advance += i64::from(place.x_advance);
        }
        let units_per_em = f32::from(font.units_per_em().max(1));
        Some(Line {
            path: pen.path.mapped(|point| point / units_per_em),
            width_em: advance as f32 / units_per_em,
            missing,
        })
    }
}

struct Pen {
    path: Path,
    origin: Vec2,
}

impl Pen {
    /// Adds a curve to `end`, whose handles are worked out from the point that it starts at.
    fn extend(&mut self, end: Vec2, handles: impl FnOnce(Vec2) -> [Vec2; 2]) {
        let Some(contour) = self.path.contours.last_mut() else {
            return;
        };
        let Some(last) = contour.knots.last_mut() else {
            return;
        };
        let [leaving, arriving] = handles(last.point - self.origin);
        last.handle_out = leaving + self.origin;
        contour.knots.push(Knot {
            handle_in: arriving + self.origin,
            ..Knot::corner(end + self.origin)
        });
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.contours.push(Contour {
            knots: vec![Knot::corner(Vec2::new(x, y) + self.origin)],
            closed: true,
        });
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.extend(Vec2::new(x, y), |start| [start, Vec2::new(x, y)]);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, end) = (Vec2::new(control_x, control_y), Vec2::new(x, y));
        self.extend(end, |start| {
            [start, end].map(|point| point.lerp(control, 2.0 / 3.0))
        });
    }

    fn curve_to(
        &mut self,
        first_x: f32,
        first_y: f32,
        second_x: f32,
        second_y: f32,
        x: f32,
        y: f32,
    ) {
        self.extend(Vec2::new(x, y), |_| {
            [Vec2::new(first_x, first_y), Vec2::new(second_x, second_y)]
        });
    }

    fn close(&mut self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_have_their_holes() {
        assert_eq!(
            ["l", "o", "B", " "].map(|text| line(text).path.contours.len()),
            [1, 2, 3, 0]
        );
    }

    #[test]
    fn pairs_are_kerned() {
        assert!(line("AV").width_em < line("A").width_em + line("V").width_em);
    }

    #[test]
    fn an_accent_is_the_same_composed_or_not() {
        assert_eq!(line("e\u{301}").path, line("é").path);
    }
}
