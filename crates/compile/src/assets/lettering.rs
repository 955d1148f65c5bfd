//! Sets a decal's text as a block of centred lines.

use glam::Vec2;
use reelwright_draw::Path;
use reelwright_formats::Lettering;
use reelwright_text::FontList;

/// From one baseline to the next.
const LEADING_EM: f32 = 1.15;
/// The clear space round the ink.
const MARGIN_EM: f32 = 0.08;

pub(super) fn typeset(text: &str, fonts: &FontList) -> Lettering {
    let mut path = Path::default();
    for (row, line) in fonts
        .shape(text)
        .into_lines(f32::INFINITY)
        .iter()
        .enumerate()
    {
        let start_em = Vec2::new(-line.width_em / 2.0, -LEADING_EM * row as f32);
        path.contours
            .extend(line.path().mapped(|point_em| start_em + point_em).contours);
    }

    let points_em = path
        .contours
        .iter()
        .flat_map(|contour| &contour.knots)
        .map(|knot| knot.point);
    let min_em = points_em.clone().reduce(Vec2::min).unwrap_or_default();
    let max_em = points_em.reduce(Vec2::max).unwrap_or_default();
    Lettering {
        path,
        min: min_em - MARGIN_EM,
        max: max_em + MARGIN_EM,
    }
}
