//! Makes a backdrop look painted: an uneven wash over the whole sphere, and brush strokes on that.
//!
//! The unevenness is a *tone*, a smooth number from about -1 to 1 for each direction. It lightens
//! or darkens a sky, and tints a starfield toward the colours of a nebula. The sphere is painted in
//! patches that are bounded by lines of longitude and latitude.

use super::sky::{SPACE, Sky};
use super::sphere::{RADIUS_M, TangentPlane};
use crate::ranges::{FULL_TURN_DEG, pick};
use glam::{Vec2, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::Vertex;
use reelwright_spec::doc::BackdropKind;
use reelwright_util::math::{direction_deg, heading, sin_turns};
use reelwright_util::{Seed, Srgba};
use std::ops::Range;

/// The sphere is cut into this many rings, and twice as many slices.
const RINGS: u32 = 6;
pub(super) const PATCHES: u32 = 2 * RINGS * RINGS;
const PATCH_DEG: f32 = 180.0 / RINGS as f32;
/// A patch's wash is a grid with this many cells each way, coloured at their corners.
const CELLS: u32 = 8;

/// The tone is a sum of this many plane waves. Each is finer and weaker than the one before.
const WAVES: u32 = 6;
const FIRST_WAVE_TURNS: f32 = 0.6;
const MORE_TURNS_PER_WAVE: f32 = 0.45;
const WAVE_AMPLITUDE: f32 = 0.34;
/// The waves mostly run upward, so that the tone lies in horizontal drifts.
const WAVE_ELEVATION_DEG: Range<f32> = 15.0..75.0;

/// How far a tone of 1 takes a sky toward white, or one of -1 toward the dark, at full strength.
const MOTTLING: f32 = 0.16;
/// The colours that a starfield leans to where the tone is negative, and where it is positive.
const NEBULA_TEAL: Srgba = Srgba::rgb(0x1c5a78);
const NEBULA_VIOLET: Srgba = Srgba::rgb(0x5a2f86);

/// The number of strokes in a patch on the equator. Patches nearer a pole are narrower, and have
/// fewer.
const STROKES_PER_PATCH: f32 = 110.0;
/// How steeply strokes rise to the right, on a starfield and on any other backdrop.
const STARFIELD_SLANT_DEG: f32 = 24.0;
const SKY_SLANT_DEG: f32 = 4.0;
const SLANT_VARIATION_DEG: Range<f32> = -5.0..5.0;
const HALF_LENGTH_RAD: Range<f32> = 0.04..0.12;
const HALF_WIDTH_RAD: Range<f32> = 0.003..0.013;
/// How far off a stroke is, as a fraction of how far off the wash is.
const STROKE_DISTANCE: Range<f32> = 0.75..0.97;
/// How far the tone at a stroke's head is from that of the wash, which is what makes it show.
const STROKE_TONE: Range<f32> = -0.16..0.16;
/// A brush lands loaded and lifts off dry. So a stroke has a blunt head, at -x, and a pointed tail.
const STROKE_OUTLINE: [Vec2; 8] = [
    Vec2::new(-1.0, 0.0),
    Vec2::new(-0.94, -0.6),
    Vec2::new(-0.7, -1.0),
    Vec2::new(0.2, -0.8),
    Vec2::new(1.0, 0.0),
    Vec2::new(0.2, 0.8),
    Vec2::new(-0.7, 1.0),
    Vec2::new(-0.94, 0.6),
];

/// The wash and the strokes of one patch. `strength` is the style's, and is 0 for no paint at all.
pub(super) fn patch(seed: Seed, index: u32, sky: Sky, strength: f32) -> MeshBuilder {
    let patch = Patch {
        seed: seed.named("paint"),
        index,
        sky,
        strength,
    };
    let mut mesh = MeshBuilder::default();
    patch.add_wash(&mut mesh);

    // The length of a direction's horizontal part is the cosine of its latitude.
    let width_fraction = patch.direction_at(0.5, 0.5).with_y(0.0).length();
    for stroke in 0..(STROKES_PER_PATCH * width_fraction) as u32 {
        patch.add_stroke(patch.seed.at(100 + index).at(stroke), &mut mesh);
    }
    mesh
}

struct Patch {
    /// All patches have the same seed, so that the tone runs on from one to the next.
    seed: Seed,
    index: u32,
    sky: Sky,
    strength: f32,
}

impl Patch {
    /// The direction to a point of the patch. Both coordinates run from 0 to 1 over it.
    fn direction_at(&self, across: f32, up: f32) -> Vec3 {
        let yaw_deg = ((self.index / RINGS) as f32 + across) * PATCH_DEG % 360.0;
        let elevation_deg = ((self.index % RINGS) as f32 + up) * PATCH_DEG - 90.0;
        heading(yaw_deg, elevation_deg)
    }

    fn add_wash(&self, mesh: &mut MeshBuilder) {
        let grid_point = |column: u32, row: u32| {
            self.direction_at(column as f32 / CELLS as f32, row as f32 / CELLS as f32)
        };
        for column in 0..CELLS {
            for row in 0..CELLS {
                let corners = [
                    grid_point(column + 1, row),
                    grid_point(column, row),
                    grid_point(column, row + 1),
                    grid_point(column + 1, row + 1),
                ];
                let inward = -corners.iter().sum::<Vec3>().normalize();
                mesh.face(
                    corners.map(|corner| self.vertex(corner, RADIUS_M, 0.0)),
                    inward,
                    false,
                );
            }
        }
    }

    fn add_stroke(&self, seed: Seed, mesh: &mut MeshBuilder) {
        let middle = self.direction_at(seed.at(0).unit(), seed.at(1).unit());
        let plane = TangentPlane::new(middle);
        let slant_deg = match self.sky.kind {
            BackdropKind::Starfield => STARFIELD_SLANT_DEG,
            BackdropKind::Sky | BackdropKind::Color => SKY_SLANT_DEG,
        };
        let slant = direction_deg(slant_deg + pick(seed.at(2), SLANT_VARIATION_DEG));
        let half_size_rad = Vec2::new(
            pick(seed.at(3), HALF_LENGTH_RAD),
            pick(seed.at(4), HALF_WIDTH_RAD),
        );
        let distance_m = RADIUS_M * pick(seed.at(5), STROKE_DISTANCE);
        let head_tone = pick(seed.at(6), STROKE_TONE);

        let corners = STROKE_OUTLINE.map(|point| {
            let direction = plane.direction_to(slant.rotate(point * half_size_rad));
            // The stroke fades into the wash toward its tail.
            self.vertex(direction, distance_m, head_tone * (1.0 - point.x) / 2.0)
        });
        mesh.face(corners, -middle, false);
    }

    fn vertex(&self, direction: Vec3, distance_m: f32, extra_tone: f32) -> Vertex {
        let color = self.color(direction, tone(self.seed, direction) + extra_tone);
        Vertex {
            color: color.opaque().premultiplied(),
            ..Vertex::at(direction * distance_m)
        }
    }

    fn color(&self, direction: Vec3, tone: f32) -> Srgba {
        let plain = self.sky.color_toward(direction);
        let amount = tone.abs() * self.strength;
        if self.sky.kind == BackdropKind::Starfield {
            let nebula = if tone > 0.0 {
                NEBULA_VIOLET
            } else {
                NEBULA_TEAL
            };
            plain.mix(nebula, amount.min(1.0))
        } else {
            let extreme = if tone > 0.0 { Srgba::WHITE } else { SPACE };
            plain.mix(extreme, amount * MOTTLING)
        }
    }
}

/// The unevenness of the wash in a direction, from about -1 to 1.
fn tone(seed: Seed, direction: Vec3) -> f32 {
    let wave = |index: u32| {
        let seed = seed.at(index);
        let axis = heading(
            pick(seed.at(0), FULL_TURN_DEG),
            pick(seed.at(1), WAVE_ELEVATION_DEG),
        );
        let turns = FIRST_WAVE_TURNS + MORE_TURNS_PER_WAVE * index as f32;
        let phase_turns = axis.dot(direction) * turns + seed.at(2).unit();
        sin_turns(phase_turns) * WAVE_AMPLITUDE / turns.sqrt()
    };
    (0..WAVES).map(wave).sum()
}
