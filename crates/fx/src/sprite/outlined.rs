//! Paints a solid particle as everything else in the picture is painted: with an ink outline, a lit
//! side and a shaded side.
//!
//! The shape is given as *spokes*, which are rays from its centre, anticlockwise. Points are as the
//! camera sees them, with y up.

use super::palette::Palette;
use crate::billboard::Billboard;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::Srgba;

/// How far in from the edge the shade usually reaches, as a fraction of the radius.
pub const SHADE_DEPTH: f32 = 0.3;

/// The outline takes no more than this fraction of the radius, or a small particle would be all
/// ink.
const MAX_INK_WIDTH: f32 = 0.2;

/// The minimum divisor of a mitre. It acts as a mitre limit, which stops a sharp corner's outline
/// from spiking.
const MIN_MITRE_DIVISOR: f32 = 0.6;

/// Two points on one ray from the centre, as fractions of the particle's radius.
pub struct Spoke {
    /// Where the ray leaves the particle.
    pub edge: Vec2,
    /// Where it leaves the lit side. From there to `edge` is shade.
    pub lit_edge: Vec2,
}

/// The unit vector toward the scene's main (*key*) light, as the camera sees it.
pub fn toward_key_light(billboard: &Billboard) -> Vec2 {
    let toward = billboard.viewer.lights.key.toward;
    billboard.project(toward).normalize_or(Vec2::Y)
}

/// Paints the ink, the shade and the lit side.
pub fn paint(billboard: &mut Billboard, radius_m: f32, spokes: &[Spoke], palette: Palette) {
    let edge_m: Vec<Vec2> = spokes.iter().map(|spoke| spoke.edge * radius_m).collect();
    let lit_edge_m: Vec<Vec2> = spokes
        .iter()
        .map(|spoke| spoke.lit_edge * radius_m)
        .collect();

    let line_width_m = billboard.viewer.look.set_line_px / billboard.px_per_m;
    let ink_width_m = line_width_m.min(radius_m * MAX_INK_WIDTH);

    // A translucent particle's parts must not overlap, or its opacity would be uneven. An opaque
    // one's are laid over each other, which takes half the corners.
    let is_opaque = [palette.ink, palette.shade, palette.lit].map(Srgba::alpha) == [1.0; 3];
    let mut fill_out_to = |inner_m: &[Vec2], outer_m: &[Vec2], color| {
        if is_opaque {
            billboard.fill_fan(outer_m, color, Blend::Alpha);
        } else {
            billboard.fill_ring(inner_m, outer_m, color);
        }
    };
    if ink_width_m > 0.0 {
        fill_out_to(&edge_m, &offset_outward(&edge_m, ink_width_m), palette.ink);
    }
    fill_out_to(&lit_edge_m, &edge_m, palette.shade);
    billboard.fill_fan(&lit_edge_m, palette.lit, Blend::Alpha);
}

/// Moves each side of an anticlockwise polygon outward by `distance`, with mitred corners.
fn offset_outward(polygon: &[Vec2], distance: f32) -> Vec<Vec2> {
    let count = polygon.len();
    let outward_normal = |start: Vec2, end: Vec2| (start - end).perp().normalize_or_zero();

    let mut moved = Vec::with_capacity(count);
    for (index, &corner) in polygon.iter().enumerate() {
        let before = outward_normal(polygon[(index + count - 1) % count], corner);
        let after = outward_normal(corner, polygon[(index + 1) % count]);

        // This is the vector whose dot product with each of the two normals is 1.
        let mitre = (before + after) / (1.0 + before.dot(after)).max(MIN_MITRE_DIVISOR);
        moved.push(corner + mitre * distance);
    }
    moved
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_square_offset_outward_is_a_larger_square() {
        let square = [[1.0, 1.0], [-1.0, 1.0], [-1.0, -1.0], [1.0, -1.0]].map(Vec2::from);
        let expected = square.map(|corner| corner * 1.5);
        assert_eq!(offset_outward(&square, 0.5), expected);
    }
}
