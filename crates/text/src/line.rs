//! One line of text, in ems. It starts at the origin, on its baseline, and y is up.

use crate::font::tables_of;
use crate::font_list::{FontList, UNITS_PER_EM};
use crate::outline::PathPen;
use glam::Vec2;
use parley::{FontData, PositionedLayoutItem};
use reelwright_draw::Path;
use reelwright_util::HeapBytes;
use skrifa::GlyphId;
use std::ops::Range;

/// A line's glyphs, from left to right.
#[derive(Default)]
pub struct GlyphLine {
    /// The advance, without any spaces at its end.
    pub width_em: f32,
    runs: Vec<GlyphRun>,
}

/// Some neighbouring glyphs of one font, each with its origin.
struct GlyphRun {
    font: FontData,
    glyphs: Vec<(GlyphId, Vec2)>,
}

impl GlyphLine {
    pub(crate) fn new(line: &parley::Line<()>, is_right_to_left: bool) -> GlyphLine {
        let metrics = line.metrics();
        // The spaces at the end of a right-to-left line are on its left.
        let mut x = if is_right_to_left {
            -metrics.hanging_advance
        } else {
            0.0
        };

        let mut runs = Vec::new();
        for item in line.items() {
            let PositionedLayoutItem::GlyphRun(run) = item else {
                continue;
            };
            let mut glyphs = Vec::new();
            for glyph in run.glyphs() {
                let origin_em = Vec2::new(x + glyph.x, -glyph.y) / UNITS_PER_EM;
                glyphs.push((GlyphId::new(glyph.id), origin_em));
                x += glyph.advance;
            }
            let font = run.run().font().clone();
            runs.push(GlyphRun { font, glyphs });
        }
        GlyphLine {
            width_em: (metrics.advance - metrics.hanging_advance) / UNITS_PER_EM,
            runs,
        }
    }

    pub fn path(&self) -> Path {
        self.path_along(f32::MIN..f32::MAX)
    }

    /// The outlines of only those glyphs whose origins lie along a stretch of the line.
    pub fn path_along(&self, stretch_em: Range<f32>) -> Path {
        let mut path = Path::default();
        for run in &self.runs {
            let Some(font) = tables_of(&run.font) else {
                continue;
            };
            let glyphs = run.glyphs.iter().copied();
            let shown = glyphs.filter(|(_, origin_em)| stretch_em.contains(&origin_em.x));
            path.contours
                .extend(PathPen::outline(&font, shown).contours);
        }
        path
    }
}

impl HeapBytes for GlyphLine {
    fn heap_bytes(&self) -> usize {
        let glyph_bytes = self.runs.iter().map(|run| size_of_val(&run.glyphs[..]));
        size_of_val(&self.runs[..]) + glyph_bytes.sum::<usize>()
    }
}

/// The outlines of a label.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub path: Path,
    /// The advance: where any text that followed would start.
    pub width_em: f32,
}

/// Sets a label on one line, in the bundled fonts.
pub fn shape_line(text: &str) -> Line {
    let text = crate::normalized(text).replace('\n', " ");
    if text.is_empty() {
        return Line::default();
    }
    let mut layout = FontList::bundled().layout(&text, Default::default());
    layout.break_all_lines(None);
    let Some(line) = layout.get(0) else {
        return Line::default();
    };
    Line {
        path: GlyphLine::new(&line, layout.is_rtl()).path(),
        width_em: line.metrics().advance / UNITS_PER_EM,
    }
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
    fn a_part_of_a_line_has_only_its_own_glyphs() {
        let line = &FontList::bundled().shape("lBl").into_lines(9.0)[0];
        let part = line.path_along(0.01..shape_line("l").width_em + 0.1);
        assert_eq!(part.contours, line.path().contours[1..4]);
    }

    #[test]
    fn digits_after_right_to_left_text_keep_their_order() {
        let digits = shape_line("123").path.contours;
        assert_eq!(shape_line("שלום 123").path.contours[..digits.len()], digits);
    }

    #[test]
    fn a_mark_of_direction_is_not_drawn() {
        assert_eq!(shape_line("\u{200e}A").path, shape_line("A").path);
    }

    #[test]
    fn pairs_are_kerned() {
        assert!(shape_line("AV").width_em < shape_line("A").width_em + shape_line("V").width_em);
    }

    #[test]
    fn an_accent_is_the_same_composed_or_not() {
        assert_eq!(shape_line("e\u{301}").path, shape_line("é").path);
    }
}
