//! Particles that have a body: an ink line, a shadow side and a lit side, like all else in the picture.

use crate::Particle;
use crate::sketch::Sketch;
use glam::{Vec2, Vec3};
use reelwright_draw::Blend;
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, sin_deg};

/// How far the lit side is slid toward the key, as a share of the radius.
const SHADE_DEPTH: f32 = 0.3;
/// A line takes no more than this share of the radius, or a small lump would be all ink.
const MOST_INK: f32 = 0.2;
/// A puff's line is its own shadow tone, this much of the way to the style's ink.
const PUFF_INK: f32 = 0.45;
/// The shadow side of a thing that glows is a deeper, warmer tone of itself.
const EMBER_SHADE: Vec3 = Vec3::new(0.95, 0.55, 0.35);
const HUSK: Srgba = Srgba::rgb(0xc98a2e);

/// A particle's colour in light and in shadow, and its ink, as the viewer sees them.
pub(crate) fn tones(particle: &Particle, sketch: &Sketch) -> [Srgba; 3] {
    let (viewer, color) = (sketch.viewer, particle.color);
    let light = viewer.look.tones(viewer.lights, particle.position_m);
    let tones = [
        light.lit.lerp(Vec3::ONE, particle.emissive),
        light.shade.lerp(EMBER_SHADE, particle.emissive),
    ];
    let [lit, shade] = tones.map(|tone| Srgba::from_linear(color.linear() * tone));
    let distance_m = particle.position_m.distance(viewer.camera.position_m);
    [lit, shade, viewer.look.ink(color)].map(|tone| {
        viewer
            .look
            .hazed(tone.opaque().faded(color.alpha()), distance_m)
    })
}

fn toward_key(sketch: &Sketch) -> Vec2 {
    sketch
        .flattened(sketch.viewer.lights.key.toward)
        .normalize_or(Vec2::Y)
}

/// Paints the outlines of a body and of its lit side, which are for a radius of 1 and have their points in pairs.
fn paint(
    sketch: &mut Sketch,
    radius_m: f32,
    outlines: Vec<[Vec2; 2]>,
    [lit, shade, ink]: [Srgba; 3],
) {
    let ink_m = (sketch.viewer.look.set_line_px / sketch.px_per_m).min(radius_m * MOST_INK);
    let [body, core] = [0, 1].map(|which| {
        outlines
            .iter()
            .map(|pair| pair[which] * radius_m)
            .collect::<Vec<_>>()
    });
    let outward = |index: usize| {
        let side = |from: usize| {
            (body[from % body.len()] - body[(from + 1) % body.len()])
                .perp()
                .normalize_or_zero()
        };
        let (before, after) = (side(index + body.len() - 1), side(index));
        (before + after) / (1.0 + before.dot(after)).max(0.6)
    };
    if ink_m > 0.0 {
        let edge: Vec<_> = (0..body.len())
            .map(|index| body[index] + outward(index) * ink_m)
            .collect();
        sketch.band(&body, &edge, ink);
    }
    sketch.band(&core, &body, shade);
    sketch.fan(&core, lit, Blend::Alpha);
}

/// The outlines of overlapping circles round a middle one.
fn lobed(
    particle: &Particle,
    sketch: &Sketch,
    lobes: u32,
    out: f32,
    radii: (f32, f32),
) -> Vec<[Vec2; 2]> {
    let circle = |index: u32| {
        let seed = particle.seed.at(index);
        let angle_deg =
            particle.turn_deg + (index as f32 + seed.at(0).range(-0.2, 0.2)) * 360.0 / lobes as f32;
        (
            direction_deg(angle_deg) * out * seed.at(1).range(0.85, 1.1),
            seed.at(2).range(radii.0, radii.1),
        )
    };
    let circles: Vec<_> = (0..lobes).map(circle).chain([(Vec2::ZERO, out)]).collect();
    let reach = |spoke: Vec2, slide: Vec2| {
        let far_side = |&(centre, radius): &(Vec2, f32)| {
            let (along, aside) = (spoke.dot(centre + slide), spoke.perp_dot(centre + slide));
            (aside.abs() < radius).then(|| along + (radius * radius - aside * aside).sqrt())
        };
        circles.iter().filter_map(far_side).fold(0.0, f32::max)
    };
    let pair = |spoke: Vec2| {
        let body = reach(spoke, Vec2::ZERO);
        [
            spoke * body,
            spoke * reach(spoke, toward_key(sketch) * SHADE_DEPTH).min(body),
        ]
    };
    sketch
        .spokes(particle.size_m / 2.0, 20)
        .into_iter()
        .map(pair)
        .collect()
}

pub(crate) fn puff(particle: &Particle, sketch: &mut Sketch) {
    let ([lit, shade, ink], lobes) = (tones(particle, sketch), 5 + particle.seed.0 % 3);
    let outlines = lobed(particle, sketch, lobes, 0.56, (0.36, 0.5));
    // Vapour that can be seen through is drawn with almost no line.
    let ink = shade.mix(
        ink,
        PUFF_INK
            * (1.0 - 0.7 * particle.emissive)
            * particle.color.alpha()
            * particle.color.alpha(),
    );
    paint(sketch, particle.size_m / 2.0, outlines, [lit, shade, ink]);
}

/// One large lobe and some small ones, with a sliver of husk caught between.
pub(crate) fn kernel(particle: &Particle, sketch: &mut Sketch) {
    const HUSK_OUTLINE: [(f32, f32); 5] = [
        (0.1, -0.34),
        (0.34, -0.2),
        (0.42, 0.04),
        (0.3, 0.3),
        (0.24, 0.0),
    ];
    let (radius_m, lobes) = (particle.size_m / 2.0, 4 + particle.seed.0 % 2);
    let (outlines, colors) = (
        lobed(particle, sketch, lobes, 0.52, (0.28, 0.62)),
        tones(particle, sketch),
    );
    paint(sketch, radius_m, outlines, colors);
    let [husk, ..] = tones(
        &Particle {
            color: HUSK.faded(particle.color.alpha()),
            ..*particle
        },
        sketch,
    );
    let [a, b, c, d, e] =
        HUSK_OUTLINE.map(|point| direction_deg(particle.turn_deg).rotate(point.into()) * radius_m);
    sketch.fill([[a, b, e], [b, c, e], [c, d, e]], husk, Blend::Alpha);
}

pub(crate) fn dot(particle: &Particle, sketch: &mut Sketch) {
    let (spokes, key, seed) = (
        sketch.spokes(particle.size_m / 2.0, 10),
        toward_key(sketch),
        particle.seed,
    );
    let pair = |(index, &spoke): (usize, &Vec2)| {
        let angle_deg = 360.0 * index as f32 / spokes.len() as f32 - particle.turn_deg;
        let wave = |bumps: u32| {
            sin_deg(angle_deg * bumps as f32 + seed.at(bumps).range(0.0, 360.0)) * 0.16
                / bumps as f32
        };
        let body = spoke * (0.9 + wave(2) + wave(3));
        [
            body,
            body * (1.0 + SHADE_DEPTH * 1.3 * spoke.dot(key).min(0.0)),
        ]
    };
    let (outlines, colors) = (
        spokes.iter().enumerate().map(pair).collect(),
        tones(particle, sketch),
    );
    paint(sketch, particle.size_m / 2.0, outlines, colors);
}

pub(crate) fn chunk(particle: &Particle, sketch: &mut Sketch) {
    let (corners, key) = (5 + particle.seed.0 % 3, toward_key(sketch));
    let pair = |index: u32| {
        let seed = particle.seed.at(index);
        let spoke = direction_deg(
            particle.turn_deg
                + (index as f32 + seed.at(0).range(-0.3, 0.3)) * 360.0 / corners as f32,
        );
        let body = spoke * seed.at(1).range(0.65, 1.05);
        [body, body * (1.0 + 0.85 * spoke.dot(key).min(0.0))]
    };
    let (outlines, colors) = ((0..corners).map(pair).collect(), tones(particle, sketch));
    paint(sketch, particle.size_m / 2.0, outlines, colors);
}
