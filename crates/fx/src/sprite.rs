//! Draws a particle as its emitter's sprite.

use crate::sketch::{Drawn, Sketch, Viewer};
use crate::{Particle, lump};
use glam::Vec2;
use reelwright_draw::Blend;
use reelwright_spec::doc::{Emitter, Sprite};
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, lerp, ramp, sin_turns};

/// At this speed a particle has all of its stretch.
const FULL_STRETCH_MPS: f32 = 4.0;
/// A style's `squash` of 1 lengthens a fast particle by this many times itself.
const SQUASH_GAIN: f32 = 1.5;
/// The waist of a star, as a share of its points.
const STAR_WAIST: f32 = 0.3;
/// The range of rates at which paper turns over.
const TUMBLE_HZ: (f32, f32) = (0.8, 2.2);
/// A snowflake smaller than this is a speck.
const LEAST_FLAKE_PX: f32 = 7.0;

pub(crate) fn draw(particle: &Particle, emitter: &Emitter, viewer: &Viewer) -> Option<Drawn> {
    let (sprite, radius_m) = (emitter.drawn_as(), particle.size_m / 2.0);
    let haste = ramp(0.0, FULL_STRETCH_MPS, particle.velocity_mps.length());
    let stretch = if sprite.can_stretch() {
        lerp(1.0, emitter.stretch, haste) * (1.0 + SQUASH_GAIN * viewer.look.squash * haste)
    } else {
        1.0
    };
    if particle.color.alpha() == 0.0 {
        return None;
    }
    let mut sketch = Sketch::new(
        viewer,
        particle.id,
        particle.position_m,
        radius_m * (2.0 * stretch + 0.5),
        radius_m,
    )?;
    // Flight toward the viewer leaves no trail to see.
    let sight = (particle.position_m - viewer.camera.position_m).normalize_or_zero();
    let flight = particle.velocity_mps.normalize_or_zero();
    let seen = sketch.flattened(
        flight
            - sight * flight.dot(viewer.camera.forward) / sight.dot(viewer.camera.forward).max(0.1),
    );
    let (way, stretch) = (
        seen.normalize_or(Vec2::Y),
        lerp(1.0, stretch, seen.length().min(1.0)),
    );
    match sprite {
        Sprite::Star if emitter.stretch > 1.0 => comet(particle, way, stretch, &mut sketch),
        Sprite::Star => star(particle, way, stretch, &mut sketch),
        Sprite::Drop => drop(particle, way, stretch, &mut sketch),
        Sprite::Puff => lump::puff(particle, &mut sketch),
        Sprite::Chunk => lump::chunk(particle, &mut sketch),
        Sprite::Dot => lump::dot(particle, &mut sketch),
        Sprite::Kernel => lump::kernel(particle, &mut sketch),
        Sprite::Paper => paper(particle, &mut sketch),
        Sprite::Bubble => bubble(particle, &mut sketch),
        Sprite::Flake => flake(particle, &mut sketch),
    }
    Some(sketch.finish())
}

/// Light is added to a coat of the star's own colour, or it would only bleach a pale wall.
fn star(particle: &Particle, way: Vec2, stretch: f32, sketch: &mut Sketch) {
    let outline = |size_m: f32| -> Vec<_> {
        let point = |index: usize| {
            direction_deg(particle.turn_deg + 45.0 * index as f32)
                * [1.0, STAR_WAIST][index % 2]
                * size_m
                / 2.0
        };
        (0..8)
            .map(point)
            .map(|point| point + way * way.dot(point) * (stretch - 1.0))
            .collect()
    };
    sketch.fan(&outline(particle.size_m), particle.color, Blend::Alpha);
    sketch.fan(
        &outline(particle.size_m * 0.55),
        Srgba::WHITE.faded(particle.color.alpha()),
        Blend::Add,
    );
}

/// A round head at the origin and a tail behind it, `stretch` widths long in all.
fn teardrop(sketch: &Sketch, radius_m: f32, way: Vec2, stretch: f32) -> Vec<Vec2> {
    let tail = (2.0 * stretch - 1.0).max(1.0);
    let spokes = sketch.spokes(radius_m, 8);
    // The head shows from where the tail's sides touch it, which is at a cosine of one over the tail's length.
    let (upper, lower) = spokes.split_at(spokes.len().div_ceil(2));
    let head = lower
        .iter()
        .chain(upper)
        .copied()
        .filter(|spoke| spoke.x > -1.0 / tail);
    head.chain([Vec2::NEG_X * tail])
        .map(|point| way.rotate(point) * radius_m)
        .collect()
}

fn comet(particle: &Particle, way: Vec2, stretch: f32, sketch: &mut Sketch) {
    /// Each coat's width and length as shares of the whole, and how white it is.
    const COATS: [(f32, f32, f32, Blend); 3] = [
        (1.0, 1.0, 0.0, Blend::Alpha),
        (0.8, 0.55, 0.15, Blend::Add),
        (0.6, 0.2, 1.0, Blend::Add),
    ];
    for (width, length, whiteness, blend) in COATS {
        let (radius_m, stretch) = (
            particle.size_m / 2.0 * width,
            lerp(1.0, stretch, length / width),
        );
        let color = particle
            .color
            .mix(Srgba::WHITE.faded(particle.color.alpha()), whiteness);
        let faded = |point: Vec2| {
            color.faded(1.0 - ramp(radius_m, radius_m * 2.0 * stretch, -point.dot(way)))
        };
        let corners: Vec<_> = teardrop(sketch, radius_m, way, stretch)
            .into_iter()
            .map(|point| (sketch.in_world(point), faded(point)))
            .collect();
        sketch.wash([corners], -sketch.viewer.camera.forward, blend);
    }
}

fn drop(particle: &Particle, way: Vec2, stretch: f32, sketch: &mut Sketch) {
    let [lit, ..] = lump::tones(particle, sketch);
    sketch.fill(
        [teardrop(sketch, particle.size_m / 2.0, way, stretch * 1.3)],
        lit,
        Blend::Alpha,
    );
}

fn paper(particle: &Particle, sketch: &mut Sketch) {
    let turns = particle.seed.at(0).unit()
        + particle.flown_sec * particle.seed.at(1).range(TUMBLE_HZ.0, TUMBLE_HZ.1);
    let ([lit, shade, _], facing) = (lump::tones(particle, sketch), sin_turns(turns));
    let across = Vec2::new(sin_turns(turns + 0.25) * 0.12, facing.abs().max(0.2) * 0.3);
    let corners =
        [(-0.5, -1.0), (0.5, -1.0), (0.5, 1.0), (-0.5, 1.0)].map(|(x, y)| Vec2::X * x + across * y);
    let placed =
        corners.map(|corner| direction_deg(particle.turn_deg).rotate(corner) * particle.size_m);
    sketch.fill(
        [placed],
        if facing > 0.0 {
            lit
        } else {
            lit.mix(shade, 0.7)
        },
        Blend::Alpha,
    );
}

fn bubble(particle: &Particle, sketch: &mut Sketch) {
    let ([lit, shade, _], radius_m) = (lump::tones(particle, sketch), particle.size_m / 2.0);
    let wobble = 0.05 * sin_turns(particle.seed.unit() + particle.flown_sec * 1.6);
    let (radii_m, spokes) = (
        Vec2::new(1.0 + wobble, 1.0 - wobble) * radius_m,
        sketch.spokes(radius_m, 12),
    );
    let outline = |slide: Vec2, scale: f32| -> Vec<_> {
        spokes
            .iter()
            .map(|&spoke| (spoke * scale + slide) * radii_m)
            .collect()
    };
    let skin =
        (1.0 - sketch.viewer.look.set_line_px.max(1.0) / (radius_m * sketch.px_per_m)).max(0.8);
    let (inside, hollow) = (
        outline(Vec2::ZERO, skin),
        outline(Vec2::new(-0.07, 0.07) * skin, skin * 0.89),
    );
    sketch.band(&inside, &outline(Vec2::ZERO, 1.0), lit.mix(shade, 0.35));
    sketch.band(&hollow, &inside, lit.faded(0.55));
    sketch.fill([hollow], lit.faded(0.16), Blend::Alpha);
    let glint = spokes.iter().map(|&spoke| {
        direction_deg(40.0).rotate(spoke * Vec2::new(0.26, 0.13) + Vec2::Y * 0.56) * radii_m
    });
    sketch.fill([glint], Srgba::WHITE.faded(lit.alpha()), Blend::Alpha);
}

fn flake(particle: &Particle, sketch: &mut Sketch) {
    /// Half of one arm, from the notch beside it to its tip, with x along the arm.
    const ARM: [(f32, f32); 6] = [
        (0.19, 0.11),
        (0.46, 0.07),
        (0.66, 0.29),
        (0.75, 0.2),
        (0.64, 0.07),
        (1.0, 0.05),
    ];
    let ([lit, ..], radius_m) = (lump::tones(particle, sketch), particle.size_m / 2.0);
    if radius_m * sketch.px_per_m < LEAST_FLAKE_PX {
        let speck = sketch
            .spokes(radius_m, 8)
            .into_iter()
            .map(|spoke| spoke * radius_m * 0.65);
        return sketch.fill([speck], lit, Blend::Alpha);
    }
    let [notch, root, tip, barb, fork, end] = ARM.map(Vec2::from);
    let pieces = [
        vec![Vec2::ZERO, notch, root, root.with_y(0.0)],
        vec![root, tip, barb, fork],
        vec![root.with_y(0.0), root, fork, end, end.with_y(0.0)],
    ];
    let halves = (0..12).map(|half| {
        (
            direction_deg(particle.turn_deg + 60.0 * (half / 2) as f32),
            Vec2::new(1.0, [1.0, -1.0][half % 2]),
        )
    });
    let placed = halves.flat_map(|(turn, flip)| {
        pieces.iter().map(move |piece| {
            piece
                .iter()
                .map(move |&point| turn.rotate(point * flip) * radius_m)
        })
    });
    sketch.fill(placed, lit, Blend::Alpha);
}
