//! The particle sprites that are a cluster of overlapping circles, or *lobes*: a puff of smoke, and
//! a kernel of popcorn.
//!
//! Lengths are fractions of the particle's radius, as the camera sees it.

use super::outlined::{SHADE_DEPTH, Spoke, paint, toward_key_light};
use super::palette::Palette;
use crate::billboard::Billboard;
use crate::particle::Particle;
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_util::Srgba;
use reelwright_util::math::direction_deg;

/// A puff has 5 to 7 lobes of much the same size.
const PUFF: Cluster = Cluster {
    min_lobes: 5,
    max_lobes: 7,
    core_radius: 0.56,
    min_lobe_radius: 0.36,
    max_lobe_radius: 0.5,
};

/// A kernel has fewer lobes, which differ more in size.
const KERNEL: Cluster = Cluster {
    min_lobes: 4,
    max_lobes: 5,
    core_radius: 0.52,
    min_lobe_radius: 0.28,
    max_lobe_radius: 0.62,
};

/// A lobe strays from its even spacing round the core by up to this fraction of that spacing.
const ANGLE_JITTER: f32 = 0.2;

/// A lobe's distance from the centre is between these multiples of the core's radius.
const MIN_LOBE_DISTANCE: f32 = 0.85;
const MAX_LOBE_DISTANCE: f32 = 1.1;

/// The fewest rays from the centre along which a cluster's outline is sampled.
pub const MIN_SPOKES: usize = 20;

/// The blend weight of a puff's outline, from 0 for its shade colour to 1 for the style's ink.
const PUFF_INK_WEIGHT: f32 = 0.45;

/// The fraction of that ink which a fully emissive puff, such as a fireball, loses.
const EMISSIVE_INK_LOSS: f32 = 0.7;

/// The sliver of husk in a kernel is a crescent. It is filled as a fan, from the middle of its
/// inner side to the points of its outer side.
const HUSK_COLOR: Srgba = Srgba::rgb(0xc98a2e);
const HUSK_OUTER_SIDE: [Vec2; 4] = [
    Vec2::new(0.1, -0.34),
    Vec2::new(0.34, -0.2),
    Vec2::new(0.42, 0.04),
    Vec2::new(0.3, 0.3),
];
const HUSK_INNER_POINT: Vec2 = Vec2::new(0.24, 0.0);

/// The proportions of a central circle, the *core*, with lobes centred near its edge.
struct Cluster {
    min_lobes: u32,
    max_lobes: u32,
    core_radius: f32,
    min_lobe_radius: f32,
    max_lobe_radius: f32,
}

struct Circle {
    centre: Vec2,
    radius: f32,
}

/// A small, shaded cloud.
pub fn draw_puff(billboard: &mut Billboard, particle: &Particle) {
    // Vapour that is translucent, or that glows, is drawn with almost no outline.
    let alpha = particle.color.alpha();
    let ink_strength =
        PUFF_INK_WEIGHT * (1.0 - EMISSIVE_INK_LOSS * particle.emissive) * alpha * alpha;
    let mut palette = Palette::new(particle, billboard.viewer);
    palette.ink = palette.shade.mix(palette.ink, ink_strength);

    let spokes = PUFF.spokes(billboard, particle);
    paint(billboard, particle.size_m / 2.0, &spokes, palette);
}

/// A piece of popcorn, with a sliver of husk caught between its lobes.
pub fn draw_kernel(billboard: &mut Billboard, particle: &Particle) {
    let radius_m = particle.size_m / 2.0;
    let spokes = KERNEL.spokes(billboard, particle);
    let palette = Palette::new(particle, billboard.viewer);
    paint(billboard, radius_m, &spokes, palette);

    let husk = Particle {
        color: HUSK_COLOR.faded(particle.color.alpha()),
        ..*particle
    };
    let husk_color = Palette::new(&husk, billboard.viewer).lit;

    let rotation = direction_deg(particle.rotation_deg);
    let place = |point: Vec2| rotation.rotate(point) * radius_m;
    let triangles_m = HUSK_OUTER_SIDE
        .windows(2)
        .map(|side| [side[0], side[1], HUSK_INNER_POINT].map(place));
    billboard.fill_convex(triangles_m, husk_color, Blend::Alpha);
}

impl Cluster {
    /// The outline of one particle's cluster, and of its lit side.
    fn spokes(&self, billboard: &Billboard, particle: &Particle) -> Vec<Spoke> {
        let circles = self.circles(particle);
        let directions = billboard.unit_circle(particle.size_m / 2.0, MIN_SPOKES);

        // The lit side is the cluster itself, moved toward the light. What that uncovers is shade,
        // so each lobe gets a crescent of its own.
        let lit_shift = toward_key_light(billboard) * SHADE_DEPTH;

        let mut spokes = Vec::with_capacity(directions.len());
        for direction in directions {
            let to_edge = distance_to_edge(&circles, Vec2::ZERO, direction);
            let to_lit_edge = distance_to_edge(&circles, lit_shift, direction).min(to_edge);
            spokes.push(Spoke {
                edge: direction * to_edge,
                lit_edge: direction * to_lit_edge,
            });
        }
        spokes
    }

    /// One particle's lobes, and then its core.
    fn circles(&self, particle: &Particle) -> Vec<Circle> {
        let count = self.min_lobes + particle.seed.0 % (self.max_lobes - self.min_lobes + 1);

        let mut circles = Vec::with_capacity(count as usize + 1);
        for index in 0..count {
            let seed = particle.seed.at(index);
            let place_in_ring = index as f32 + seed.at(0).range(-ANGLE_JITTER, ANGLE_JITTER);
            let angle_deg = particle.rotation_deg + place_in_ring * 360.0 / count as f32;
            let distance = seed.at(1).range(MIN_LOBE_DISTANCE, MAX_LOBE_DISTANCE);
            circles.push(Circle {
                centre: direction_deg(angle_deg) * self.core_radius * distance,
                radius: seed.at(2).range(self.min_lobe_radius, self.max_lobe_radius),
            });
        }

        circles.push(Circle {
            centre: Vec2::ZERO,
            radius: self.core_radius,
        });
        circles
    }
}

/// How far a ray from the origin goes before it leaves the last of some circles, which have all
/// been moved by `shift`.
fn distance_to_edge(circles: &[Circle], shift: Vec2, direction: Vec2) -> f32 {
    let mut furthest: f32 = 0.0;
    for &Circle { centre, radius } in circles {
        let along = direction.dot(centre + shift);
        let aside = direction.perp_dot(centre + shift);
        if aside.abs() < radius {
            let half_chord = (radius * radius - aside * aside).sqrt();
            furthest = furthest.max(along + half_chord);
        }
    }
    furthest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ray_ends_at_the_far_side_of_the_furthest_circle_that_it_crosses() {
        let circle = |x, y, radius| Circle {
            centre: Vec2::new(x, y),
            radius,
        };
        let circles = [circle(0.0, 0.0, 1.0), circle(2.0, 3.0, 5.0)];

        assert_eq!(distance_to_edge(&circles, Vec2::ZERO, Vec2::X), 6.0);
        assert_eq!(distance_to_edge(&circles[..1], Vec2::X, Vec2::X), 2.0);
    }
}
