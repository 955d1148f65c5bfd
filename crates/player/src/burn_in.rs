//! A line of lettering in the corner of a picture, for review.

use glam::Vec2;
use reelwright_draw::Path;
use reelwright_draw::art::Node;
use reelwright_util::{SizePx, Srgba};

pub const PLATE: Srgba = Srgba::rgb(0x17121c);
/// The size of the lettering as a share of the frame's shorter side, and the least that can be read.
const EM: f32 = 0.034;
const LEAST_EM_PX: f32 = 10.0;
/// In ems: the plate's height, the baseline's place on it, and the room at each end.
const HEIGHT: f32 = 1.5;
const BASELINE: f32 = 1.08;
const MARGIN: f32 = 0.45;

/// The plate and the letters, in pixels.
pub fn label(text: &str, frame: SizePx) -> [Node; 2] {
    let line = reelwright_text::line(text);
    let em_px = (frame.width.min(frame.height) as f32 * EM)
        .max(LEAST_EM_PX)
        .min(frame.width as f32 / (line.width_em + 2.0 * MARGIN));
    let size_px = (Vec2::new(line.width_em + 2.0 * MARGIN, HEIGHT) * em_px).ceil();
    let corner_px = Vec2::Y * (frame.height as f32 - size_px.y);
    let lettering = line.path.mapped(|point| {
        corner_px + (Vec2::new(MARGIN, BASELINE) + point * Vec2::new(1.0, -1.0)) * em_px
    });
    [
        Node::fill(Path::rectangle(corner_px, corner_px + size_px), PLATE),
        Node::fill(lettering, Srgba::WHITE),
    ]
}
