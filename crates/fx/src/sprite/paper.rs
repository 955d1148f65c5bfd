//! The particle sprite for confetti: a slip of paper that tumbles as it falls.
//!
//! The tumbling is faked in 2D. The slip is a parallelogram that narrows and leans as it turns
//! about its long axis, and it is darker while its back shows.

use super::palette::Palette;
use crate::billboard::Billboard;
use crate::particle::Particle;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::math::{direction_deg, sin_turns};

/// A slip turns over at a rate between these.
const MIN_TUMBLE_HZ: f32 = 0.8;
const MAX_TUMBLE_HZ: f32 = 2.2;

/// Half of its width when it faces the camera, as a fraction of its length.
const HALF_WIDTH: f32 = 0.3;

/// The fraction of its width that it keeps when it is edge-on, so that it never flickers out.
const EDGE_ON_WIDTH: f32 = 0.2;

/// How far each long side slides along the length when it is edge-on, as a fraction of the length.
const MAX_LEAN: f32 = 0.12;

/// The blend weight of the back's colour, from 0 for lit to 1 for shaded.
const BACK_SHADE_WEIGHT: f32 = 0.7;

/// Its corners: x is in lengths, and y is in half widths.
const CORNERS: [Vec2; 4] = [
    Vec2::new(-0.5, -1.0),
    Vec2::new(0.5, -1.0),
    Vec2::new(0.5, 1.0),
    Vec2::new(-0.5, 1.0),
];

/// Draws one slip, at the phase that its tumbling has reached.
pub fn draw_paper(billboard: &mut Billboard, particle: &Particle) {
    let phase_turns = particle.seed.at(0).unit();
    let tumble_hz = particle.seed.at(1).range(MIN_TUMBLE_HZ, MAX_TUMBLE_HZ);
    let tumble_turns = phase_turns + particle.airborne_sec * tumble_hz;

    // `facing` is 1 when the front faces the camera, 0 edge-on, and -1 when the back does.
    let facing = sin_turns(tumble_turns);
    let lean = sin_turns(tumble_turns + 0.25) * MAX_LEAN;
    let to_long_side = Vec2::new(lean, facing.abs().max(EDGE_ON_WIDTH) * HALF_WIDTH);

    let rotation = direction_deg(particle.rotation_deg);
    let corners_m = CORNERS.map(|corner| {
        let tumbled = Vec2::X * corner.x + to_long_side * corner.y;
        rotation.rotate(tumbled) * particle.size_m
    });

    let palette = Palette::new(particle, billboard.viewer);
    let color = if facing > 0.0 {
        palette.lit
    } else {
        palette.lit.mix(palette.shade, BACK_SHADE_WEIGHT)
    };
    billboard.fill_convex([corners_m], color, Blend::Alpha);
}
