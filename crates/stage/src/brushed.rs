//! A backdrop as a painter would lay it in: a wash of colour over the whole sphere, and long strokes on that.

use glam::{Vec2, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::Vertex;
use reelwright_util::math::{direction_deg, heading, sin_turns};
use reelwright_util::{Seed, Srgba};

/// The sphere is cut into this many rings and twice as many slices, so that most are culled whole.
const RINGS: u32 = 6;
pub(crate) const PATCHES: u32 = 2 * RINGS * RINGS;
const PATCH_DEG: f32 = 180.0 / RINGS as f32;
/// Each patch's wash is this many cells each way.
const CELLS: u32 = 8;
const STROKES_PER_PATCH: u32 = 110;
/// A stroke's half-length and half-width, in radians.
const HALF_LENGTH: (f32, f32) = (0.04, 0.12);
const HALF_WIDTH: (f32, f32) = (0.003, 0.013);
/// A stroke carries the tone of a place up to this far from its own, which shows it against the wash.
const STRAY_TONE: f32 = 0.16;

/// A smooth value in about -1..1 over all directions. It changes faster upward, so that it lies in drifts.
fn tone(seed: Seed, toward: Vec3) -> f32 {
    let wave = |index: u32| {
        let (seed, turns) = (seed.at(index), 0.6 + 0.45 * index as f32);
        let axis = heading(seed.at(0).range(0.0, 360.0), seed.at(1).range(15.0, 75.0));
        sin_turns(axis.dot(toward) * turns + seed.at(2).unit()) * 0.34 / turns.sqrt()
    };
    (0..6).map(wave).sum()
}

/// One patch, between `distance_m` and three quarters of it. `color` is given a direction and the tone there.
pub(crate) fn patch(
    patch: u32,
    seed: Seed,
    distance_m: f32,
    slant_deg: f32,
    color: impl Fn(Vec3, f32) -> Srgba,
) -> MeshBuilder {
    let seed = seed.named("paint");
    let vertex = |toward: Vec3, distance_m: f32, stray: f32| Vertex {
        color: color(toward, tone(seed, toward) + stray)
            .opaque()
            .premultiplied(),
        ..Vertex::at(toward * distance_m)
    };

    let at = |across: f32, up: f32| {
        heading(
            ((patch / RINGS) as f32 + across) * PATCH_DEG % 360.0,
            ((patch % RINGS) as f32 + up) * PATCH_DEG - 90.0,
        )
    };
    let mut mesh = MeshBuilder::default();
    for cell in 0..CELLS * CELLS {
        let corner = |(across, up): (u32, u32)| {
            at(
                (cell / CELLS + across) as f32 / CELLS as f32,
                (cell % CELLS + up) as f32 / CELLS as f32,
            )
        };
        let corners = [(1, 0), (0, 0), (0, 1), (1, 1)].map(corner);
        mesh.face(
            corners.map(|toward| vertex(toward, distance_m, 0.0)),
            -corners.iter().sum::<Vec3>().normalize(),
            false,
        );
    }
    // A patch near a pole is narrow, and takes fewer strokes.
    for stroke in (0..(STROKES_PER_PATCH as f32 * at(0.5, 0.5).with_y(0.0).length()) as u32)
        .map(|index| seed.at(100 + patch).at(index))
    {
        let middle = at(stroke.at(0).unit(), stroke.at(1).unit());
        let right = middle.cross(Vec3::Y).normalize_or(Vec3::X);
        let way = direction_deg(slant_deg + stroke.at(2).range(-5.0, 5.0));
        let size = Vec2::new(
            stroke.at(3).range(HALF_LENGTH.0, HALF_LENGTH.1),
            stroke.at(4).range(HALF_WIDTH.0, HALF_WIDTH.1),
        );
        let (distance_m, stray) = (
            distance_m * stroke.at(5).range(0.75, 0.97),
            stroke.at(6).range(-STRAY_TONE, STRAY_TONE),
        );
        // The brush lands loaded and lifts off dry, so a stroke has a blunt head and a tail that fades into the wash.
        let outline = [
            (-1.0, 0.0),
            (-0.94, -0.6),
            (-0.7, -1.0),
            (0.2, -0.8),
            (1.0, 0.0),
            (0.2, 0.8),
            (-0.7, 1.0),
            (-0.94, 0.6),
        ];
        let corner = |(x, y): (f32, f32)| {
            let point = way.rotate(Vec2::new(x, y) * size);
            vertex(
                middle + right * point.x + right.cross(middle) * point.y,
                distance_m,
                stray * (1.0 - x) / 2.0,
            )
        };
        mesh.face(outline.map(corner), -middle, false);
    }
    mesh
}
