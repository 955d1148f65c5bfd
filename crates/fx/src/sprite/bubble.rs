//! The particle sprite for a soap bubble.
//!
//! From the outside in, it is a thin rim, a translucent crescent at the lower right, and a nearly
//! clear middle. A white glint lies over the upper left. Lengths are fractions of the bubble's
//! radius, with y up.

use super::palette::Palette;
use crate::billboard::Billboard;
use crate::particle::Particle;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, sin_turns};

pub const MIN_CIRCLE_POINTS: usize = 12;

/// A bubble grows wider and then taller by this fraction, at this rate.
const WOBBLE: f32 = 0.05;
const WOBBLE_HZ: f32 = 1.6;

/// The rim is as wide as the style's outlines, but at least a pixel. Its inner radius is at least
/// this, so that a small bubble is not all rim.
const MIN_INNER_RADIUS: f32 = 0.8;

/// The blend weight of the rim's colour, from 0 for lit to 1 for shaded.
const RIM_SHADE_WEIGHT: f32 = 0.35;

/// The clear middle, as fractions of the rim's inner radius. Being off centre leaves the crescent.
const MIDDLE_CENTRE: Vec2 = Vec2::new(-0.07, 0.07);
const MIDDLE_RADIUS: f32 = 0.89;

const CRESCENT_OPACITY: f32 = 0.55;
const MIDDLE_OPACITY: f32 = 0.16;

/// The glint is an ellipse above the centre, turned anticlockwise about that centre.
const GLINT_RADII: Vec2 = Vec2::new(0.26, 0.13);
const GLINT_CENTRE: Vec2 = Vec2::new(0.0, 0.56);
const GLINT_ROTATION_DEG: f32 = 40.0;

/// Draws a bubble that wobbles for as long as it is in the air.
pub fn draw_bubble(billboard: &mut Billboard, particle: &Particle) {
    let radius_m = particle.size_m / 2.0;
    let wobble = WOBBLE * sin_turns(particle.seed.unit() + particle.airborne_sec * WOBBLE_HZ);
    let radii_m = Vec2::new(1.0 + wobble, 1.0 - wobble) * radius_m;

    let unit_circle = billboard.unit_circle(radius_m, MIN_CIRCLE_POINTS);
    let circle_m = |centre: Vec2, radius: f32| -> Vec<Vec2> {
        let place = |&point: &Vec2| (point * radius + centre) * radii_m;
        unit_circle.iter().map(place).collect()
    };

    let rim_px = billboard.viewer.look.set_line_px.max(1.0);
    let inner_radius = (1.0 - rim_px / (radius_m * billboard.px_per_m)).max(MIN_INNER_RADIUS);
    let outer_m = circle_m(Vec2::ZERO, 1.0);
    let inner_m = circle_m(Vec2::ZERO, inner_radius);
    let middle_m = circle_m(MIDDLE_CENTRE * inner_radius, inner_radius * MIDDLE_RADIUS);

    let Palette { lit, shade, .. } = Palette::new(particle, billboard.viewer);
    billboard.fill_ring(&inner_m, &outer_m, lit.mix(shade, RIM_SHADE_WEIGHT));
    billboard.fill_ring(&middle_m, &inner_m, lit.faded(CRESCENT_OPACITY));
    billboard.fill_convex([middle_m], lit.faded(MIDDLE_OPACITY), Blend::Alpha);

    let rotation = direction_deg(GLINT_ROTATION_DEG);
    let glint_m = unit_circle
        .iter()
        .map(|&point| rotation.rotate(point * GLINT_RADII + GLINT_CENTRE) * radii_m);
    billboard.fill_convex([glint_m], Srgba::WHITE.faded(lit.alpha()), Blend::Alpha);
}
