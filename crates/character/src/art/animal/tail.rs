//! An animal's tail, which wags, droops and trails. It is a closed form of the time and the mood.

use super::Beast;
use crate::art::canvas::{Canvas, Layer};
use crate::art::form::Form;
use crate::design::curve::steps;
use crate::design::mark::Mark;
use crate::design::part::Part;
use glam::Vec3;
use reelwright_draw::Region;
use reelwright_spec::doc::{Gait, Marking};
use reelwright_util::math::{direction_deg, lerp, sin_turns};

const SEGMENTS: usize = 14;
/// Where it leaves the body, in radii of the haunches from their middle.
const ROOT: Vec3 = Vec3::new(0.0, 0.42, -0.72);
/// A slow sway and a happy wag: how often each goes, and how far.
const SWAY_HZ: f64 = 0.4;
const SWAY_DEG: f32 = 12.0;
const WAG_HZ: f64 = 3.0;
const WAG_DEG: f32 = 38.0;
/// How far the tip lags behind the root, in cycles.
const LAG_CYCLES: f32 = 0.22;
/// The share of a swing that also goes up and down, so that it shows from the side.
const SWING_RISE: f32 = 0.45;
/// The slope of an unhappy tail and of one that streams behind a run, and how far a step bobs it.
const DROOP_DEG: f32 = -62.0;
const STREAMING_DEG: f32 = 12.0;
const STEP_BOB_DEG: f32 = 9.0;
/// The segments that a pale tip covers, and those that stripes do.
const TIP_FROM: usize = 11;
const STRIPED: [usize; 3] = [4, 7, 10];

pub fn draw(beast: &Beast, trunk: &Region, canvas: &mut Canvas) {
    let projection = &beast.subject.projection;
    let resolution = canvas.pen.resolution;
    let line = centre_line(beast);
    let balls: Vec<_> = line
        .iter()
        .map(|&(centre_m, radius_m)| projection.ball(centre_m, radius_m))
        .collect();
    let (middle_m, radius_m) = line[SEGMENTS / 2];
    let mut form = Form::new(resolution.sweep(&balls), beast.coat.fur, radius_m);

    // A band is a bar across the tail, which the tail's own outline trims.
    let band = |from: usize, to: usize, overrun: f32| {
        let [start, end] = [from, to].map(|index| balls[index].centre);
        let reach_m = balls[from].bounding_radius();
        let along_m = (end - start).normalize_or_zero() * reach_m;
        let end = end + along_m * overrun;
        vec![
            start + along_m.perp(),
            end + along_m.perp(),
            end - along_m.perp(),
            start - along_m.perp(),
        ]
    };
    for index in STRIPED.into_iter().filter(|_| beast.has(Marking::Stripes)) {
        form.marks
            .push(Mark::fill(band(index, index + 1, 0.0), beast.coat.dark));
    }
    for index in (TIP_FROM..SEGMENTS).filter(|_| beast.has(Marking::TailTip)) {
        form.marks
            .push(Mark::fill(band(index, index + 1, 1.0), beast.coat.pale));
    }

    let (root_m, root_radius_m) = line[0];
    form.merge_with(trunk, balls[0].centre, root_radius_m);
    let is_near = projection.depth_m(root_m) > beast.trunk_depth_m() + beast.body.radii_m[2];
    let layer = if is_near {
        Layer::Foremost
    } else {
        Layer::Behind
    };
    canvas.begin(Part::Tail, layer, projection.depth_m(middle_m));
    canvas.paint(&form);
}

/// Its middle and its radius, from the root to the tip.
fn centre_line(beast: &Beast) -> Vec<(Vec3, f32)> {
    let state = beast.subject.state;
    let pose = beast.subject.pose;
    let shape = &beast.rig.tails[&beast.coat.animal.tail];
    let unit_m = beast.body.head_m / beast.coat.animal.head_size;
    let expression = &pose.face.expression;
    let joy = expression.smile.clamp(0.0, 1.0);
    let gloom = (-expression.smile * expression.brow_tilt.max(0.0)).clamp(0.0, 1.0);
    let running = state.gait_weights[Gait::Run as usize];
    let [sway, wag] = [SWAY_HZ, WAG_HZ].map(|hz| (state.time_sec * hz).fract() as f32);

    let haunches = beast.section(0.0);
    let mut centre_m = haunches.centre_m + pose.trunk.bearing * ROOT * haunches.radius_m;
    let mut line = Vec::new();
    for share in steps(SEGMENTS) {
        let place = share * (shape.radii.len() - 1) as f32;
        let before = (place as usize).min(shape.radii.len() - 2);
        let radius_m = lerp(
            shape.radii[before],
            shape.radii[before + 1],
            place - before as f32,
        ) * unit_m;
        centre_m.y = centre_m.y.max(pose.bed_m + radius_m);
        line.push((centre_m, radius_m));

        let lag = LAG_CYCLES * share;
        let swing_deg =
            sin_turns(sway - lag) * SWAY_DEG * (1.0 - gloom) + sin_turns(wag - lag) * WAG_DEG * joy;
        let bob_deg = sin_turns(2.0 * state.gait_phase - lag) * STEP_BOB_DEG * state.gait_share();
        let carried_deg = lerp(
            shape.rise_deg + shape.curl_deg * share,
            STREAMING_DEG,
            running / 2.0,
        );
        let rise =
            direction_deg(lerp(carried_deg, DROOP_DEG, gloom) + swing_deg * SWING_RISE + bob_deg);
        let swing = direction_deg(swing_deg);
        let direction = Vec3::new(swing.y, rise.y * swing.x, -rise.x * swing.x);
        centre_m += direction * shape.length * unit_m / SEGMENTS as f32;
    }
    line
}
