//! Draws a glow: a soft disc that faces the camera, and adds its light to whatever is behind it.

use super::gradient::{Stop, quads_between};
use super::shape::LightShape;
use crate::billboard::{Billboard, ColoredPoint, Drawn, Viewer};
use crate::outline::circle;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::polygon::sides;

/// From the centre out, as position, opacity and whiteness: a nearly white core, and then a long
/// fade that approximates a bell curve.
const GRADIENT: [Stop; 6] = [
    Stop::new(0.0, 1.0, 0.8),
    Stop::new(0.14, 0.9, 0.4),
    Stop::new(0.3, 0.55, 0.0),
    Stop::new(0.5, 0.24, 0.0),
    Stop::new(0.75, 0.06, 0.0),
    Stop::new(1.0, 0.0, 0.0),
];

/// The disc's edge is transparent, so this many sides look round at any size.
const SIDES: usize = 24;

/// Returns `None` if the glow is out of view.
pub fn draw_glow(glow: &LightShape, viewer: &Viewer) -> Option<Drawn> {
    let radius_m = glow.radius_m;

    // The bias keeps the bright half of the glow in front of the lamp or the wall that it is on.
    let depth_bias_m = radius_m / 2.0;
    let mut billboard = Billboard::new(viewer, glow.id, glow.origin_m, radius_m, depth_bias_m)?;

    let point_at = |direction: Vec2, stop: Stop| ColoredPoint {
        position_m: billboard.to_world_m(direction * radius_m * stop.position),
        color: stop.color(glow.color),
    };
    let directions = circle(SIDES);
    let quads = quads_between(sides(&directions), &GRADIENT, point_at);

    billboard.fill_gradient(quads, billboard.normal(), Blend::Add);
    Some(billboard.finish())
}
