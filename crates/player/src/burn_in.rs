//! The burn-in: a line of text in the bottom left corner of a picture, for review.

use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::art::Node;
use reelwright_util::{SizePx, Srgba};

/// The dark ground that white lettering stands on.
pub(crate) const PLATE_COLOR: Srgba = Srgba::rgb(0x17121c);
/// The size of the lettering, as a fraction of the picture's shorter side.
const EM_FRACTION: f32 = 0.034;
const MIN_EM_PX: f32 = 10.0;
const PLATE_HEIGHT_EM: f32 = 1.5;
/// Down from the top of the plate.
const BASELINE_EM: f32 = 1.08;
/// At each end of the line.
const MARGIN_EM: f32 = 0.45;

/// The plate and the letters, in pixels.
pub(crate) fn label(text: &str, picture: SizePx) -> [Node; 2] {
    let line = reelwright_text::shape_line(text);
    let plate_em = Vec2::new(line.width_em + 2.0 * MARGIN_EM, PLATE_HEIGHT_EM);
    let usual_em_px = (picture.width.min(picture.height) as f32 * EM_FRACTION).max(MIN_EM_PX);
    // A long line shrinks to fit.
    let em_px = usual_em_px.min(picture.width as f32 / plate_em.x);

    let plate_px = (plate_em * em_px).ceil();
    let corner_px = Vec2::Y * (picture.height as f32 - plate_px.y);
    // A font's y runs up, and a picture's runs down.
    let letters = line.path.mapped(|point_em| {
        corner_px + (Vec2::new(MARGIN_EM, BASELINE_EM) + point_em * Vec2::new(1.0, -1.0)) * em_px
    });
    [
        Node::fill(
            Path::rectangle(corner_px, corner_px + plate_px),
            PLATE_COLOR,
        ),
        Node::fill(letters, Srgba::WHITE),
    ]
}
