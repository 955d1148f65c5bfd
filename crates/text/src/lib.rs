//! Text as vector paths, in the bundled font (Comic Neue Bold, under the licence beside it in `font/`).
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

use glam::Vec2;
use harfrust::{ShaperData, UnicodeBuffer};
use reelwright_draw::Path;
use reelwright_draw::path::{Contour, Knot};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::{DrawSettings, OutlinePen};
use skrifa::{GlyphId, MetadataProvider};

static FONT: &[u8] = include_bytes!("../font/ComicNeue-Bold.otf");

/// One line of text, in ems. It starts at the origin, on its baseline, and y is up.
#[derive(Clone, Debug)]
pub struct Line {
    pub path: Path,
    pub width_em: f32,
}

/// Shapes one line, with kerning and ligatures. A character that the font lacks is drawn as its empty box.
pub fn line(text: &str) -> Line {
    let font = harfrust::FontRef::new(FONT).expect("the bundled font is sound");
    let outlines = skrifa::FontRef::new(FONT).expect("the bundled font is sound").outline_glyphs();
    let data = ShaperData::new(&font);
    let shaper = data.shaper(&font).build();
    let mut buffer = UnicodeBuffer::new();
    buffer.push_str(text);
    buffer.guess_segment_properties();
    let shaped = shaper.shape(buffer, &[]);
    let mut pen = Pen { path: Path::default(), origin: Vec2::ZERO };
    let mut advance = 0;
    for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
        pen.origin = Vec2::new((advance + place.x_offset) as f32, place.y_offset as f32);
        if let Some(outline) = outlines.get(GlyphId::new(glyph.glyph_id)) {
            let settings = DrawSettings::unhinted(Size::unscaled(), LocationRef::default());
            outline.draw(settings, &mut pen).expect("the bundled font is sound");
        }
        advance = advance.saturating_add(place.x_advance);
    }
    let units_per_em = shaper.units_per_em() as f32;
    Line { path: pen.path.mapped(|point| point / units_per_em), width_em: advance as f32 / units_per_em }
}

struct Pen {
    path: Path,
    origin: Vec2,
}

impl Pen {
    /// Adds a curve to `end`, whose handles are worked out from the point that it starts at.
    fn extend(&mut self, end: Vec2, handles: impl FnOnce(Vec2) -> [Vec2; 2]) {
        let Some(contour) = self.path.contours.last_mut() else { return };
        let Some(last) = contour.knots.last_mut() else { return };
        let [leaving, arriving] = handles(last.point - self.origin);
        last.handle_out = leaving + self.origin;
        contour.knots.push(Knot { handle_in: arriving + self.origin, ..Knot::corner(end + self.origin) });
    }
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.contours.push(Contour { knots: vec![Knot::corner(Vec2::new(x, y) + self.origin)], closed: true });
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.extend(Vec2::new(x, y), |start| [start, Vec2::new(x, y)]);
    }

    fn quad_to(&mut self, control_x: f32, control_y: f32, x: f32, y: f32) {
        let (control, end) = (Vec2::new(control_x, control_y), Vec2::new(x, y));
        self.extend(end, |start| [start, end].map(|point| point.lerp(control, 2.0 / 3.0)));
    }

    fn curve_to(&mut self, first_x: f32, first_y: f32, second_x: f32, second_y: f32, x: f32, y: f32) {
        self.extend(Vec2::new(x, y), |_| [Vec2::new(first_x, first_y), Vec2::new(second_x, second_y)]);
    }

    fn close(&mut self) {}
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn letters_have_their_holes() {
        assert_eq!(["l", "o", "B", " "].map(|text| line(text).path.contours.len()), [1, 2, 3, 0]);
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
