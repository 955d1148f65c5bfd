//! The particle sprites that stretch along their flight: a star, a comet and a drop.
//!
//! Points are on the particle's billboard: in metres from its centre, as the camera sees it.

use super::palette::Palette;
use crate::billboard::{Billboard, ColoredPoint};
use crate::color::whitened;
use crate::particle::Particle;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, lerp, ramp};

/// A star has four points, and a notch between each two.
const STAR_CORNERS: usize = 8;

/// The radius of a star's notches, as a fraction of that of its points.
const STAR_NOTCH_RADIUS: f32 = 0.3;

/// The size of a star's white core, as a fraction of the star's.
const STAR_CORE_SIZE: f32 = 0.55;

/// A drop is this much longer than its stretch says, so that it is pointed even at rest.
const DROP_ELONGATION: f32 = 1.3;

/// The fewest points in the circle that a teardrop's head is cut from.
pub const MIN_HEAD_POINTS: usize = 8;

/// A comet is three teardrops, each smaller and hotter than the one under it.
const COMET_LAYERS: [CometLayer; 3] = [
    CometLayer {
        width: 1.0,
        length: 1.0,
        whiteness: 0.0,
        blend: Blend::Alpha,
    },
    CometLayer {
        width: 0.8,
        length: 0.55,
        whiteness: 0.15,
        blend: Blend::Add,
    },
    CometLayer {
        width: 0.6,
        length: 0.2,
        whiteness: 1.0,
        blend: Blend::Add,
    },
];

struct CometLayer {
    /// As a fraction of the comet's.
    width: f32,
    /// The length that stretching adds to it, as a fraction of the comet's.
    length: f32,
    /// The blend weight toward white, from 0 for the particle's own colour to 1.
    whiteness: f32,
    blend: Blend,
}

/// How a sprite is lengthened on screen.
#[derive(Clone, Copy)]
pub struct Stretch {
    /// The unit vector along which the particle is seen to move.
    pub direction: Vec2,
    /// The sprite's length divided by its width. At 1 it is not stretched.
    pub factor: f32,
}

/// A four-pointed spark with a white core.
pub fn draw_star(billboard: &mut Billboard, particle: &Particle, stretch: Stretch) {
    // The body is alpha-blended, and only the core is additive. An additive body would not show on
    // a pale wall.
    let body_m = star_outline_m(particle.size_m, particle.rotation_deg, stretch);
    billboard.fill_fan(&body_m, particle.color, Blend::Alpha);

    let core_size_m = particle.size_m * STAR_CORE_SIZE;
    let core_m = star_outline_m(core_size_m, particle.rotation_deg, stretch);
    let white = Srgba::WHITE.faded(particle.color.alpha());
    billboard.fill_fan(&core_m, white, Blend::Add);
}

fn star_outline_m(size_m: f32, rotation_deg: f32, stretch: Stretch) -> [Vec2; STAR_CORNERS] {
    const STEP_DEG: f32 = 360.0 / STAR_CORNERS as f32;

    std::array::from_fn(|index| {
        let is_point = index % 2 == 0;
        let radius = if is_point { 1.0 } else { STAR_NOTCH_RADIUS };
        let direction = direction_deg(rotation_deg + STEP_DEG * index as f32);
        let corner_m = direction * radius * size_m / 2.0;

        let along_flight_m = stretch.direction * stretch.direction.dot(corner_m);
        corner_m + along_flight_m * (stretch.factor - 1.0)
    })
}

/// A bright head, with a tail that fades to nothing.
pub fn draw_comet(billboard: &mut Billboard, particle: &Particle, stretch: Stretch) {
    for layer in COMET_LAYERS {
        let radius_m = particle.size_m / 2.0 * layer.width;
        let color = whitened(particle.color, layer.whiteness);

        // A stretch is measured in widths, so a narrower layer needs more for the same length.
        let factor = lerp(1.0, stretch.factor, layer.length / layer.width);
        let outline_m = teardrop_m(billboard, radius_m, Stretch { factor, ..stretch });

        let mut corners = Vec::with_capacity(outline_m.len());
        for point_m in outline_m {
            let behind_m = -point_m.dot(stretch.direction);
            let opacity = 1.0 - ramp(radius_m, radius_m * 2.0 * factor, behind_m);
            corners.push(ColoredPoint {
                position_m: billboard.to_world_m(point_m),
                color: color.faded(opacity),
            });
        }
        billboard.fill_gradient([corners], billboard.normal(), layer.blend);
    }
}

/// A drop of liquid, in one flat colour, with its point trailing.
pub fn draw_drop(billboard: &mut Billboard, particle: &Particle, stretch: Stretch) {
    let factor = stretch.factor * DROP_ELONGATION;
    let radius_m = particle.size_m / 2.0;
    let outline_m = teardrop_m(billboard, radius_m, Stretch { factor, ..stretch });

    let color = Palette::new(particle, billboard.viewer).lit;
    billboard.fill_convex([outline_m], color, Blend::Alpha);
}

/// A round head at the origin and a pointed tail behind it, `stretch.factor` widths long in all.
fn teardrop_m(billboard: &Billboard, radius_m: f32, stretch: Stretch) -> Vec<Vec2> {
    // It is built with a radius of 1, flying along +x. The whole length is then `2 * factor`, and
    // the front of the head takes 1 of that.
    let tail_length = (2.0 * stretch.factor - 1.0).max(1.0);
    let tail_tip = Vec2::NEG_X * tail_length;

    // The tail's sides are tangent to the head where x is `-1 / tail_length`, and hide what is
    // behind that. Starting with the lower half leaves the rest of the circle as one unbroken arc.
    let circle = billboard.unit_circle(radius_m, MIN_HEAD_POINTS);
    let (upper_half, lower_half) = circle.split_at(circle.len().div_ceil(2));
    let head = lower_half
        .iter()
        .chain(upper_half)
        .filter(|point| point.x > -1.0 / tail_length);

    head.chain([&tail_tip])
        .map(|&point| stretch.direction.rotate(point) * radius_m)
        .collect()
}
