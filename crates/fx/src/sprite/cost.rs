//! Says how much of the budget for detail a particle wants, without drawing it.

use super::{bubble, lobed, pebble, snowflake, streak};
use crate::billboard::depth_in_view_m;
use crate::detail::spare_points;
use crate::particle::Particle;
use reelwright_draw::Camera;
use reelwright_spec::doc::{Emitter, Sprite};

/// A sprite's bounds are within this many of its radii, unless it is stretched.
const BOUNDS_RADII: f32 = 2.5;

/// A point of a sprite that is drawn as rings takes this many times the usual memory.
const RING_COST: usize = 2;

/// The spare points that a particle wants, which are none if it is out of view.
pub fn spare_points_of(particle: &Particle, emitter: &Emitter, camera: &Camera) -> usize {
    let radius_m = particle.size_m / 2.0;
    let Some(depth_m) = depth_in_view_m(camera, particle.position_m, radius_m * BOUNDS_RADII)
    else {
        return 0;
    };
    let radius_px = radius_m * camera.focal_px / depth_m;

    let outlined_cost = if particle.color.alpha() < 1.0 {
        RING_COST
    } else {
        1
    };
    let (min_points, cost) = match emitter.drawn_as() {
        Sprite::Puff | Sprite::Kernel => (lobed::MIN_SPOKES, outlined_cost),
        Sprite::Dot => (pebble::MIN_DOT_SPOKES, outlined_cost),
        Sprite::Bubble => (bubble::MIN_CIRCLE_POINTS, RING_COST),
        Sprite::Star if emitter.stretch > 1.0 => (streak::MIN_HEAD_POINTS, 1),
        Sprite::Drop => (streak::MIN_HEAD_POINTS, 1),
        Sprite::Flake if radius_px < snowflake::MIN_FLAKE_RADIUS_PX => {
            (snowflake::MIN_SPECK_POINTS, 1)
        }
        Sprite::Flake => (snowflake::FLAKE_COST_POINTS, 1),
        Sprite::Star | Sprite::Chunk | Sprite::Paper => return 0,
    };
    spare_points(radius_px, min_points) * cost
}
