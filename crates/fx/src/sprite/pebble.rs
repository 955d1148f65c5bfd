//! The particle sprites that are one small, irregular solid: a rounded dot, such as a crumb, and an
//! angular chunk, such as debris.
//!
//! Lengths are fractions of the particle's radius, as the camera sees it.

use super::outlined::{SHADE_DEPTH, Spoke, paint, toward_key_light};
use super::palette::Palette;
use crate::billboard::Billboard;
use crate::particle::Particle;
use glam::Vec2;
use reelwright_util::Seed;
use reelwright_util::math::{direction_deg, sin_deg};

/// The fewest rays from the centre along which a dot's outline is sampled.
pub const MIN_DOT_SPOKES: usize = 10;

/// A dot is a circle of this radius, with waves of two and of three bumps added to it.
const DOT_RADIUS: f32 = 0.9;

/// The height of each wave is this divided by its number of bumps.
const DOT_BUMP_HEIGHT: f32 = 0.16;

/// The fraction of the way in to the centre that shade reaches, directly opposite the light.
const DOT_SHADE_DEPTH: f32 = SHADE_DEPTH * 1.3;
const CHUNK_SHADE_DEPTH: f32 = 0.85;

const MIN_CHUNK_CORNERS: u32 = 5;
const MAX_CHUNK_CORNERS: u32 = 7;

/// A chunk's corner strays from its even spacing by up to this fraction of that spacing.
const CORNER_ANGLE_JITTER: f32 = 0.3;

/// A chunk's corner is between these distances from its centre.
const MIN_CORNER_RADIUS: f32 = 0.65;
const MAX_CORNER_RADIUS: f32 = 1.05;

/// A rounded lump.
pub fn draw_dot(billboard: &mut Billboard, particle: &Particle) {
    let radius_m = particle.size_m / 2.0;
    let to_light = toward_key_light(billboard);
    let directions = billboard.unit_circle(radius_m, MIN_DOT_SPOKES);

    let mut spokes = Vec::with_capacity(directions.len());
    for (index, &direction) in directions.iter().enumerate() {
        // The angle is measured on the particle, so that the bumps turn with it.
        let angle_deg = 360.0 * index as f32 / directions.len() as f32 - particle.rotation_deg;
        let two_bumps = bump_wave(particle.seed, 2, angle_deg);
        let three_bumps = bump_wave(particle.seed, 3, angle_deg);

        let radius = DOT_RADIUS + two_bumps + three_bumps;
        spokes.push(shaded_spoke(direction, radius, to_light, DOT_SHADE_DEPTH));
    }

    let palette = Palette::new(particle, billboard.viewer);
    paint(billboard, radius_m, &spokes, palette);
}

/// An angular lump: a polygon with random corners.
pub fn draw_chunk(billboard: &mut Billboard, particle: &Particle) {
    let count = MIN_CHUNK_CORNERS + particle.seed.0 % (MAX_CHUNK_CORNERS - MIN_CHUNK_CORNERS + 1);
    let to_light = toward_key_light(billboard);

    let mut spokes = Vec::with_capacity(count as usize);
    for index in 0..count {
        let seed = particle.seed.at(index);
        let jitter = seed.at(0).range(-CORNER_ANGLE_JITTER, CORNER_ANGLE_JITTER);
        let angle_deg = particle.rotation_deg + (index as f32 + jitter) * 360.0 / count as f32;

        let direction = direction_deg(angle_deg);
        let radius = seed.at(1).range(MIN_CORNER_RADIUS, MAX_CORNER_RADIUS);
        spokes.push(shaded_spoke(direction, radius, to_light, CHUNK_SHADE_DEPTH));
    }

    let palette = Palette::new(particle, billboard.viewer);
    paint(billboard, particle.size_m / 2.0, &spokes, palette);
}

/// A sine wave, with a random phase, that has this many bumps in a full circle.
fn bump_wave(seed: Seed, bumps: u32, angle_deg: f32) -> f32 {
    let phase_deg = seed.at(bumps).range(0.0, 360.0);
    sin_deg(angle_deg * bumps as f32 + phase_deg) * DOT_BUMP_HEIGHT / bumps as f32
}

/// A point of the outline. The further it faces away from the light, the more shade it has.
fn shaded_spoke(direction: Vec2, radius: f32, to_light: Vec2, shade_depth: f32) -> Spoke {
    let edge = direction * radius;
    let lit_fraction = 1.0 + shade_depth * direction.dot(to_light).min(0.0);
    Spoke {
        edge,
        lit_edge: edge * lit_fraction,
    }
}
