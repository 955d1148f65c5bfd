//! The emitters that are one shape of light: a glow, a beam and a shockwave.

use crate::sketch::{Drawn, Sketch, Viewer};
use crate::{Event, Run, color_of};
use glam::{Quat, Vec2, Vec3};
use reelwright_draw::Blend;
use reelwright_spec::value::EmitterKind;
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, lerp};
use reelwright_util::polygon::sides;

/// A profile, from the inside out: a share of the radius, and the opacity and the whiteness there.
type Stop = (f32, f32, f32);

const GLOW: [Stop; 6] = [
    (0.0, 1.0, 0.8),
    (0.14, 0.9, 0.4),
    (0.3, 0.55, 0.0),
    (0.5, 0.24, 0.0),
    (0.75, 0.06, 0.0),
    (1.0, 0.0, 0.0),
];
const RAY: [Stop; 5] = [
    (0.0, 1.0, 1.0),
    (0.3, 1.0, 1.0),
    (0.34, 1.0, 0.1),
    (0.62, 0.85, 0.0),
    (1.0, 0.0, 0.0),
];
const SEARCHLIGHT: [Stop; 5] = [
    (0.0, 1.0, 0.45),
    (0.45, 0.95, 0.3),
    (0.5, 0.62, 0.0),
    (0.94, 0.55, 0.0),
    (1.0, 0.0, 0.0),
];
/// Shares of the band's width. The leading edge is hard and white, and the rest trails off behind it.
const WAVE: [Stop; 5] = [
    (0.0, 0.0, 0.0),
    (0.45, 0.5, 0.0),
    (0.7, 1.0, 0.0),
    (0.72, 1.0, 0.85),
    (1.0, 1.0, 0.85),
];
/// A shockwave's band, as a share of its radius, when it starts and when it ends.
const WAVE_WIDTH: (f32, f32) = (0.6, 0.1);
/// A shockwave is cut into arcs that are sorted apart, so that it passes behind a blast and in front of it.
const WAVE_ARCS: u32 = 8;
const ARC_STEPS: u32 = 12;
/// A searchlight is cut into this many lengths, to fade along.
const BEAM_STEPS: u32 = 6;

fn tinted(color: Srgba, (_, opacity, whiteness): Stop) -> Srgba {
    color
        .mix(Srgba::WHITE.faded(color.alpha()), whiteness)
        .faded(opacity)
}

/// Quads between each stop and the next, along each pair of neighbouring `ribs`.
fn strips<R: Copy>(
    stops: &[Stop],
    ribs: impl Iterator<Item = (R, R)>,
    corner: impl Fn(R, Stop) -> (Vec3, Srgba),
) -> Vec<[(Vec3, Srgba); 4]> {
    let quad = |(a, b): (R, R), pair: &[Stop]| {
        [
            corner(a, pair[0]),
            corner(a, pair[1]),
            corner(b, pair[1]),
            corner(b, pair[0]),
        ]
    };
    ribs.flat_map(|ribs| stops.windows(2).map(move |pair| quad(ribs, pair)))
        .collect()
}

pub(crate) fn draw(
    event: &Event,
    index: usize,
    run: Run,
    share: f32,
    viewer: &Viewer,
) -> Vec<Drawn> {
    let (emitter, seed) = (&event.effect.emitters[index], event.seed_of(index, run));
    let (id, origin_m) = (
        event.id.nth(index).nth(run.cycle as usize),
        event.place_m(emitter.offset_m.0, event.time_sec),
    );
    let radius_m = emitter.size_m.number_at(share) * event.size_factor(emitter, seed) / 2.0;
    let (color, axis) = (
        color_of(emitter, seed, share).faded(event.strength()),
        event.turn * emitter.direction_m.0.normalize_or(Vec3::Y),
    );
    let sketches = match emitter.kind {
        EmitterKind::Glow => vec![
            Sketch::new(viewer, id, origin_m, radius_m, radius_m / 2.0)
                .map(|sketch| glow(sketch, radius_m, color)),
        ],
        EmitterKind::Shockwave => {
            let ((first, second), width) = (
                axis.any_orthonormal_pair(),
                lerp(WAVE_WIDTH.0, WAVE_WIDTH.1, share.sqrt()),
            );
            let on_ring_m = |step: u32, out: f32| {
                let spoke = direction_deg(
                    (step % (WAVE_ARCS * ARC_STEPS)) as f32 * 360.0
                        / (WAVE_ARCS * ARC_STEPS) as f32,
                );
                origin_m
                    + (first * spoke.x + second * spoke.y) * radius_m * lerp(1.0 - width, 1.0, out)
            };
            let arc = |arc: u32| {
                let steps = arc * ARC_STEPS..(arc + 1) * ARC_STEPS;
                let mut sketch = Sketch::new(
                    viewer,
                    id.nth(arc as usize),
                    on_ring_m(steps.start + ARC_STEPS / 2, 1.0),
                    radius_m,
                    0.0,
                )?;
                let corner = |step: u32, stop: Stop| (on_ring_m(step, stop.0), tinted(color, stop));
                sketch.wash(
                    strips(&WAVE, steps.map(|step| (step, step + 1)), corner),
                    axis,
                    Blend::Alpha,
                );
                Some(sketch)
            };
            (0..WAVE_ARCS).map(arc).collect()
        }
        EmitterKind::Beam => {
            // It sweeps by the event's clock, so that a looping effect does not turn back at each cycle.
            let spin_deg_per_sec = emitter.spin_deg_per_sec.pick(event.seed.at(index as u32));
            let swept_deg = (f64::from(spin_deg_per_sec) * event.time_sec % 360.0) as f32;
            let way_m = Quat::from_rotation_y(swept_deg.to_radians())
                * axis
                * emitter.length_m
                * event.scale;
            let reach_m = if radius_m > 0.0 {
                way_m.length() / 2.0 + radius_m * emitter.flare.max(1.0)
            } else {
                0.0
            };
            let sketch = Sketch::new(viewer, id, origin_m + way_m / 2.0, reach_m, 0.0);
            vec![
                sketch
                    .map(|sketch| beam(sketch, way_m, [radius_m, radius_m * emitter.flare], color)),
            ]
        }
        _ => Vec::new(),
    };
    sketches.into_iter().flatten().map(Sketch::finish).collect()
}

fn glow(mut sketch: Sketch, radius_m: f32, color: Srgba) -> Sketch {
    let corner = |spoke: Vec2, stop: Stop| {
        (
            sketch.in_world(spoke * radius_m * stop.0),
            tinted(color, stop),
        )
    };
    let quads = strips(&GLOW, sides(&sketch.spokes(0.0, 24)), corner);
    sketch.wash(quads, -sketch.viewer.camera.forward, Blend::Add);
    sketch
}

/// A ribbon turned about its own length to face the viewer.
fn beam(mut sketch: Sketch, way_m: Vec3, radii_m: [f32; 2], color: Srgba) -> Sketch {
    let (start_m, camera, along) = (
        sketch.centre_m() - way_m / 2.0,
        sketch.viewer.camera,
        way_m.normalize_or(Vec3::Y),
    );
    let across = along
        .cross(camera.position_m - start_m)
        .normalize_or(along.any_orthonormal_vector());
    let (widens, normal) = (radii_m[1] > radii_m[0], across.cross(along));
    let stops = if widens { &SEARCHLIGHT } else { &RAY };
    // A rib is a share of the way along, and the direction in which the stops run out from there.
    let corner = |(share, outward): (f32, Vec3), stop: Stop| {
        let fade = if widens {
            (1.0 - share) * (1.0 - share)
        } else {
            1.0
        };
        (
            start_m + way_m * share + outward * lerp(radii_m[0], radii_m[1], share) * stop.0,
            tinted(color, stop).faded(fade),
        )
    };
    let share = |step: u32| step as f32 / BEAM_STEPS as f32;
    let lengths = (0..BEAM_STEPS).flat_map(|step| {
        [across, -across].map(|side| ((share(step), side), (share(step + 1), side)))
    });
    let rib = |spoke: Vec2, end: f32| (end, along * spoke.y * (2.0 * end - 1.0) + across * spoke.x);
    let half_circle: Vec<_> = (0..=12)
        .map(|step| direction_deg(15.0 * step as f32))
        .collect();
    let caps = half_circle
        .windows(2)
        .flat_map(|pair| [0.0, 1.0].map(|end| (rib(pair[0], end), rib(pair[1], end))));
    let quads = strips(stops, lengths.chain(caps), corner);
    sketch.wash(
        quads,
        normal,
        if widens { Blend::Screen } else { Blend::Alpha },
    );
    sketch
}
