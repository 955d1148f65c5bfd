//! The particle sprite for snow: a flake with six barbed arms, or a round speck when it is too
//! small on screen for the arms to show.
//!
//! Half of one arm is defined here, and is mirrored and rotated to make the rest. Its points are
//! fractions of the flake's radius, with x along the arm.

use super::palette::Palette;
use crate::billboard::Billboard;
use crate::particle::Particle;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::math::direction_deg;

/// A flake whose radius on screen is less than this is drawn as a speck.
pub const MIN_FLAKE_RADIUS_PX: f32 = 7.0;

/// A flake with arms costs about as much as a circle with this `min_points`.
pub const FLAKE_COST_POINTS: usize = 24;

/// A speck's radius as a fraction of the flake's. It is smaller, since a flake is mostly gaps.
const SPECK_RADIUS: f32 = 0.65;
pub const MIN_SPECK_POINTS: usize = 8;

const ARMS: usize = 6;
const ARM_SPACING_DEG: f32 = 360.0 / ARMS as f32;

/// The outline of half an arm, in order from the notch between two arms to the tip. The barb
/// branches off between its inner and outer roots.
const NOTCH: Vec2 = Vec2::new(0.19, 0.11);
const BARB_INNER_ROOT: Vec2 = Vec2::new(0.46, 0.07);
const BARB_INNER_TIP: Vec2 = Vec2::new(0.66, 0.29);
const BARB_OUTER_TIP: Vec2 = Vec2::new(0.75, 0.2);
const BARB_OUTER_ROOT: Vec2 = Vec2::new(0.64, 0.07);
const TIP: Vec2 = Vec2::new(1.0, 0.05);

/// Points on the arm's centre line.
const AXIS_AT_BARB: Vec2 = Vec2::new(BARB_INNER_ROOT.x, 0.0);
const AXIS_AT_TIP: Vec2 = Vec2::new(TIP.x, 0.0);

/// Half an arm, cut into convex pieces: the hub, the barb, and the outer shaft.
const HALF_ARM: [&[Vec2]; 3] = [
    &[Vec2::ZERO, NOTCH, BARB_INNER_ROOT, AXIS_AT_BARB],
    &[
        BARB_INNER_ROOT,
        BARB_INNER_TIP,
        BARB_OUTER_TIP,
        BARB_OUTER_ROOT,
    ],
    &[
        AXIS_AT_BARB,
        BARB_INNER_ROOT,
        BARB_OUTER_ROOT,
        TIP,
        AXIS_AT_TIP,
    ],
];

/// The scales that give an arm's two halves.
const MIRRORS: [Vec2; 2] = [Vec2::new(1.0, 1.0), Vec2::new(1.0, -1.0)];

/// Draws a flake, or a speck, in one flat colour.
pub fn draw_snowflake(billboard: &mut Billboard, particle: &Particle) {
    let radius_m = particle.size_m / 2.0;
    let color = Palette::new(particle, billboard.viewer).lit;

    let detail = billboard.viewer.detail;
    if detail.equivalent_radius_px(radius_m * billboard.px_per_m) < MIN_FLAKE_RADIUS_PX {
        let speck_m = billboard
            .unit_circle(radius_m, MIN_SPECK_POINTS)
            .into_iter()
            .map(|point| point * radius_m * SPECK_RADIUS);
        billboard.fill_convex([speck_m], color, Blend::Alpha);
        return;
    }

    let mut pieces_m = Vec::with_capacity(ARMS * MIRRORS.len() * HALF_ARM.len());
    for arm in 0..ARMS {
        let rotation = direction_deg(particle.rotation_deg + ARM_SPACING_DEG * arm as f32);
        for mirror in MIRRORS {
            let place = move |&point: &Vec2| rotation.rotate(point * mirror) * radius_m;
            pieces_m.extend(HALF_ARM.map(|piece| piece.iter().map(place)));
        }
    }
    billboard.fill_convex(pieces_m, color, Blend::Alpha);
}
