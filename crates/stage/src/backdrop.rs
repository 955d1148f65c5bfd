//! What lies beyond the set: stars, or a sky with clouds. Both are meshes that travel with the camera.

use crate::brushed;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::mesh::Vertex;
use reelwright_draw::{Camera, Item, ItemId, Material, Mesh, MeshBuilder};
use reelwright_spec::doc::{Backdrop, BackdropKind};
use reelwright_style::Look;
use reelwright_util::math::{direction_deg, elevation_deg_of, heading, lerp, ramp};
use reelwright_util::{Seed, Srgba};
use std::sync::{Arc, OnceLock};

/// Further off than any set reaches.
const DISTANCE_M: f32 = 4e6;
/// In front of any paint.
const STARS_M: f32 = DISTANCE_M * 0.7;

const SPACE: Srgba = Srgba::rgb(0x11142e);
const STAR_COLORS: [Srgba; 4] = [
    Srgba::WHITE,
    Srgba::rgb(0xfff1c4),
    Srgba::rgb(0xbcd4ff),
    Srgba::rgb(0xe2ccff),
];
/// The sphere is cut into this many rings and twice as many slices of equal area, so that most are culled whole.
const STAR_RINGS: u32 = 8;
const STARS_PER_PATCH: u32 = 110;
/// The radii of the faintest and brightest stars, in radians: about 1 and 3 pixels at 1080p on a 35 mm lens.
const STAR_RADII: (f32, f32) = (0.000_55, 0.0016);
/// Stars brighter than this are drawn as four-pointed sparkles.
const SPARKLE_BRIGHTNESS: f32 = 0.88;

const ZENITH: Srgba = Srgba::rgb(0x5aa7e8);
const HAZE: Srgba = Srgba::rgb(0xf2f6ee);
/// Elevations in degrees, and how much haze the sky has at each.
const SKY_RINGS: [(f32, f32); 7] = [
    (-90.0, 0.8),
    (0.0, 0.8),
    (4.0, 0.6),
    (10.0, 0.38),
    (20.0, 0.17),
    (40.0, 0.0),
    (90.0, 0.0),
];
const SKY_SLICES: u32 = 48;
const CLOUDS: u32 = 22;

/// What a painted night sky's drifts lean to, on each side of its own colour.
const NEBULA: [Srgba; 2] = [Srgba::rgb(0x1c5a78), Srgba::rgb(0x5a2f86)];
/// How steeply the strokes of a night sky and of a day sky slant.
const SLANTS_DEG: [f32; 2] = [24.0, 4.0];

/// A backdrop's broad colours, without its stars, clouds and paint.
#[derive(Clone, Copy)]
pub struct Sky {
    kind: BackdropKind,
    background: Srgba,
    horizon: Srgba,
}

impl Sky {
    pub fn of(backdrop: &Backdrop, look: &Look) -> Sky {
        let color = |default: Srgba| backdrop.color.map_or(default, |color| color.0);
        let background = match backdrop.kind {
            BackdropKind::Color => color(Srgba::BLACK),
            BackdropKind::Starfield => color(SPACE),
            BackdropKind::Sky => color(ZENITH).opaque(),
        };
        // The ground fades into the atmosphere, so the sky must meet it in that colour.
        let horizon = if look.cel.haze_per_m > 0.0 {
            look.haze
        } else {
            background.mix(haze_under(background), SKY_RINGS[0].1)
        };
        Sky {
            kind: backdrop.kind,
            background,
            horizon,
        }
    }

    pub fn color_toward(&self, way: Vec3) -> Srgba {
        match self.kind {
            BackdropKind::Sky => sky_at(elevation_deg_of(way), self.background, self.horizon),
            _ => self.background,
        }
    }
}

/// The colour behind everything, and what is in front of it, centred on the origin.
pub(crate) struct Painted {
    pub background: Srgba,
    patches: Vec<Patch>,
}

type Maker = Box<dyn Fn() -> MeshBuilder + Send + Sync>;

/// A camera sees a small part of the sphere, so a patch is kept only once it has been seen.
struct Patch {
    id: ItemId,
    bounding_ball_m: (Vec3, f32),
    make: Maker,
    mesh: OnceLock<Arc<Mesh>>,
}

fn each(
    count: u32,
    make: impl Fn(u32) -> MeshBuilder + Copy + Send + Sync + 'static,
) -> Vec<Maker> {
    (0..count)
        .map(|index| Box::new(move || make(index)) as Maker)
        .collect()
}

fn brushed(
    seed: Seed,
    slant_deg: f32,
    color: impl Fn(Vec3, f32) -> Srgba + Copy + Send + Sync + 'static,
) -> Vec<Maker> {
    each(brushed::PATCHES, move |patch| {
        brushed::patch(patch, seed, DISTANCE_M, slant_deg, color)
    })
}

impl Painted {
    pub fn new(backdrop: &Backdrop, id: ItemId, look: &Look) -> Painted {
        let (
            seed,
            paint,
            Sky {
                background,
                horizon,
                ..
            },
        ) = (
            Seed(backdrop.seed),
            look.backdrop_paint,
            Sky::of(backdrop, look),
        );
        let shapes = match backdrop.kind {
            BackdropKind::Color => Vec::new(),
            BackdropKind::Starfield => each(2 * STAR_RINGS * STAR_RINGS, move |patch| {
                stars(seed, patch, background)
            }),
            BackdropKind::Sky => each(CLOUDS, move |index| cloud(seed, index, background)),
        };
        let mottled = move |color: Srgba, tone: f32| {
            color.mix(
                if tone > 0.0 { Srgba::WHITE } else { SPACE },
                tone.abs() * paint * 0.16,
            )
        };
        let wash = match backdrop.kind {
            BackdropKind::Sky if paint == 0.0 => each(1, move |_| dome(background, horizon)),
            // Paint would hide what is meant to show through.
            _ if paint == 0.0 || background.alpha() < 1.0 => Vec::new(),
            BackdropKind::Color => brushed(seed, SLANTS_DEG[1], move |_, tone| {
                mottled(background, tone)
            }),
            BackdropKind::Sky => brushed(seed, SLANTS_DEG[1], move |toward, tone| {
                mottled(sky_at(elevation_deg_of(toward), background, horizon), tone)
            }),
            BackdropKind::Starfield => brushed(seed, SLANTS_DEG[0], move |_, tone| {
                background.mix(
                    NEBULA[usize::from(tone > 0.0)],
                    (tone.abs() * paint).min(1.0),
                )
            }),
        };
        let patch = |(index, make): (usize, Maker)| Patch {
            id: id.nth(index),
            bounding_ball_m: make().bounding_ball_m(),
            make,
            mesh: OnceLock::new(),
        };
        Painted {
            background,
            patches: shapes
                .into_iter()
                .chain(wash)
                .enumerate()
                .map(patch)
                .collect(),
        }
    }

    /// What a camera may see of it.
    pub fn items(&self, camera: &Camera) -> Vec<Item> {
        let is_seen = |Patch {
                           bounding_ball_m: (centre_m, radius_m),
                           ..
                       }: &&Patch| {
            camera.may_show_ball(camera.position_m + *centre_m, *radius_m, 1.0)
        };
        let item = |patch: &Patch| {
            let mesh = patch
                .mesh
                .get_or_init(|| Arc::new((patch.make)().build()))
                .clone();
            Item {
                world_from_mesh: Affine3A::from_translation(camera.position_m),
                ..Item::new(patch.id, mesh, Material::VertexColors)
            }
        };
        self.patches.iter().filter(is_seen).map(item).collect()
    }
}

/// Adds a flat shape that faces the origin from `toward`. Its points are in radians, with y up.
fn add_shape(
    mesh: &mut MeshBuilder,
    toward: Vec3,
    distance_m: f32,
    points: impl IntoIterator<Item = Vec2>,
    color: Srgba,
) {
    let right = toward.cross(Vec3::Y).normalize_or(Vec3::X);
    let place =
        |point: Vec2| (toward + right * point.x + right.cross(toward) * point.y) * distance_m;
    let color = color.opaque().premultiplied();
    mesh.face(
        points.into_iter().map(|point| Vertex {
            color,
            ..Vertex::at(place(point))
        }),
        -toward,
        false,
    );
}

fn polygon(corners: u32, radii: Vec2) -> impl Iterator<Item = Vec2> {
    (0..corners).map(move |corner| direction_deg(360.0 * corner as f32 / corners as f32) * radii)
}

fn stars(seed: Seed, patch: u32, space: Srgba) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    let hexagon: Vec<_> = polygon(6, Vec2::ONE).collect();
    for star in (0..STARS_PER_PATCH).map(|index| seed.at(patch).at(index)) {
        let height =
            ((patch % STAR_RINGS) as f32 + star.at(0).unit()) / STAR_RINGS as f32 * 2.0 - 1.0;
        let around = direction_deg(
            ((patch / STAR_RINGS) as f32 + star.at(1).unit()) / STAR_RINGS as f32 * 180.0,
        );
        let level = around * (1.0 - height * height).sqrt();
        let toward = Vec3::new(level.x, height, level.y);
        let brightness = star.at(2).unit() * star.at(2).unit() * star.at(2).unit();
        let color = space.mix(
            STAR_COLORS[star.at(3).0 as usize % STAR_COLORS.len()],
            (0.45 + 1.2 * brightness).min(1.0),
        );
        let radius = lerp(STAR_RADII.0, STAR_RADII.1, brightness);
        if brightness > SPARKLE_BRIGHTNESS {
            for radii in [Vec2::new(0.85, 4.0), Vec2::new(3.0, 0.85)] {
                add_shape(
                    &mut mesh,
                    toward,
                    STARS_M,
                    polygon(4, radii * radius),
                    color,
                );
            }
        } else {
            add_shape(
                &mut mesh,
                toward,
                STARS_M,
                hexagon.iter().map(|&corner| corner * radius),
                color,
            );
        }
    }
    mesh
}

fn sky_at(elevation_deg: f32, zenith: Srgba, horizon: Srgba) -> Srgba {
    let next = SKY_RINGS
        .partition_point(|ring| ring.0 <= elevation_deg)
        .clamp(1, SKY_RINGS.len() - 1);
    let (below, above) = (SKY_RINGS[next - 1], SKY_RINGS[next]);
    zenith.mix(
        horizon,
        lerp(below.1, above.1, ramp(below.0, above.0, elevation_deg)) / SKY_RINGS[0].1,
    )
}

fn dome(zenith: Srgba, horizon: Srgba) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    let vertex = |slice: u32, (elevation_deg, _): (f32, f32)| Vertex {
        color: sky_at(elevation_deg, zenith, horizon).premultiplied(),
        ..Vertex::at(
            heading(
                360.0 * (slice % SKY_SLICES) as f32 / SKY_SLICES as f32,
                elevation_deg,
            ) * DISTANCE_M,
        )
    };
    for (rings, slice) in SKY_RINGS
        .windows(2)
        .flat_map(|rings| (0..SKY_SLICES).map(move |slice| (rings, slice)))
    {
        let corners = [
            vertex(slice + 1, rings[0]),
            vertex(slice, rings[0]),
            vertex(slice, rings[1]),
            vertex(slice + 1, rings[1]),
        ];
        let inward = -corners
            .iter()
            .map(|corner| corner.position_m)
            .sum::<Vec3>()
            .normalize();
        mesh.face(corners, inward, false);
    }
    mesh
}

/// A night sky's haze and clouds are only a little lighter than it is.
fn haze_under(zenith: Srgba) -> Srgba {
    let brightness = f32::from(zenith.0.into_iter().take(3).max().unwrap_or(0)) / 200.0;
    zenith.mix(HAZE, (brightness * brightness).clamp(0.15, 1.0))
}

/// A row of domes on a flat base, tallest in the middle, with a shaded underside.
fn cloud(seed: Seed, index: u32, zenith: Srgba) -> MeshBuilder {
    let seed = seed.at(index);
    let rise = seed.at(0).unit() * seed.at(0).unit();
    let toward = heading(
        (index as f32 + seed.at(1).unit()) * 360.0 / CLOUDS as f32,
        lerp(3.0, 34.0, rise),
    );
    let (half_width, puffs) = (
        lerp(0.06, 0.17, rise) * seed.at(2).range(0.75, 1.25),
        4 + seed.at(3).0 % 3,
    );
    let lit = haze_under(zenith).mix(Srgba::WHITE, 0.1);
    let mut mesh = MeshBuilder::default();
    for (layer, (color, lift)) in [(lit.mix(zenith, 0.22), 0.0), (lit, 0.07)]
        .into_iter()
        .enumerate()
    {
        // Each cloud and each of its tones is a little nearer than the last, and all are inside the dome.
        let distance_m = DISTANCE_M * (0.7 - 0.02 * index as f32 - 0.01 * layer as f32);
        for puff in 0..puffs {
            let across = (puff as f32 + 0.5) / puffs as f32 * 2.0 - 1.0;
            let radius = (0.46 - 0.3 * across.abs()) * seed.at(10 + puff).range(0.85, 1.2);
            let centre = Vec2::new(across * 0.9, radius * 0.45);
            let outline = polygon(40, Vec2::new(1.15, 1.0) * radius)
                .map(|p| (centre + p).max(Vec2::new(f32::MIN, lift)));
            let outline = reelwright_util::polygon::convex_hull(
                outline.map(|p| (p * half_width).as_dvec2()).collect(),
            );
            add_shape(
                &mut mesh,
                toward,
                distance_m,
                outline.into_iter().map(|p| p.as_vec2()),
                color,
            );
        }
    }
    mesh
}
