//! Sets a decal's text as a block of centred lines.

use glam::Vec2;
use reelwright_draw::Path;
use reelwright_formats::Lettering;
use reelwright_text::Font;
use std::collections::BTreeSet;

/// From one baseline to the next.
const LEADING_EM: f32 = 1.15;
/// The clear space round the ink.
const MARGIN_EM: f32 = 0.08;

/// Typesets `text`. Returns its outlines, and the characters that the font has no glyph for.
pub(super) fn typeset(text: &str, font: &Font) -> (Lettering, BTreeSet<char>) {
    let mut path = Path::default();
    let mut missing = BTreeSet::new();
    for (row, line_text) in text.lines().enumerate() {
        let line = font.shape_line(line_text);
        let start_em = Vec2::new(-line.width_em / 2.0, -LEADING_EM * row as f32);
        path.contours
            .extend(line.path.mapped(|point_em| start_em + point_em).contours);
        missing.extend(line.missing);
    }

    let points_em = path
        .contours
        .iter()
        .flat_map(|contour| &contour.knots)
        .map(|knot| knot.point);
    let min_em = points_em.clone().reduce(Vec2::min).unwrap_or_default();
    let max_em = points_em.reduce(Vec2::max).unwrap_or_default();
    let lettering = Lettering {
        path,
        min: min_em - MARGIN_EM,
        max: max_em + MARGIN_EM,
    };
    (lettering, missing)
}
