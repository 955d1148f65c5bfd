//! Effects: when particles are born, where they go, and what they light.

use crate::support::*;
use glam::Vec3;
use reelwright::Code;
use serde_json::{Value, json};

/// One effect of one emitter, played at a height of 1 metre.
fn playing(mut effect: Value, emitter: Value, mut event: Value) -> Value {
    let mut job = studio(json!([]));
    (effect["id"], effect["emitters"]) = (json!("test"), json!([emitter]));
    event["effect"] = json!("fx.test");
    event
        .as_object_mut()
        .unwrap()
        .entry("positionM")
        .or_insert(json!([0, 1, 0]));
    (job["documents"]["fx"], scene(&mut job)["fx"]) = (json!([effect]), json!([event]));
    job
}

fn counts<const N: usize>(job: &Value, frames: [u32; N]) -> [usize; N] {
    let player = load(job);
    frames.map(|frame| player.particles(frame).concat().len())
}

#[test]
fn particles_are_born_at_their_rate_and_finish_their_lives_after_the_event_ends() {
    let emitter = json!({"startSec": 0.5, "rate": 4, "lifeSec": 2});
    let job = playing(
        json!({"durationSec": 9}),
        emitter,
        json!({"startFrame": 10, "frames": 36}),
    );
    // Born on frames 22, 28, 34 and 40; the one due on 46 is not, since the event has ended.
    assert_eq!(
        counts(&job, [21, 22, 27, 28, 46, 69, 70, 87, 88]),
        [0, 1, 1, 2, 4, 4, 3, 1, 0]
    );
}

#[test]
fn a_looping_effect_starts_again_differently_and_hours_in_has_no_more_to_do() {
    let emitter = json!({"burst": 5, "lifeSec": 0.05});
    assert_eq!(
        counts(
            &playing(json!({"durationSec": 0.25}), emitter.clone(), json!({})),
            [0, 2, 6]
        ),
        [5, 0, 0]
    );
    let mut job = playing(
        json!({"durationSec": 0.1, "loop": true}),
        emitter,
        json!({}),
    );
    job["documents"]["timeline"]["durationFrames"] = json!(400_000);
    assert_eq!(counts(&job, [0, 2, 12, 360_000, 360_002]), [5, 0, 5, 5, 0]);
    let player = load(&job);
    assert_ne!(
        player.particles(1)[0][0].position_m,
        player.particles(13)[0][0].position_m
    );
}

#[test]
fn intensity_thins_particles_to_half_without_moving_the_rest() {
    let at = |intensity: f32| {
        load(&playing(
            json!({}),
            json!({"burst": 40}),
            json!({"intensity": intensity}),
        ))
        .particles(9)
        .concat()
    };
    assert_eq!(
        [1.0, 0.5, 0.0].map(|intensity| at(intensity).len()),
        [40, 30, 20]
    );
    assert!(at(0.0).iter().all(|particle| at(1.0).contains(particle)));
}

#[test]
fn the_smoke_of_weak_sparks_is_smaller() {
    let smoke_m = |intensity: f32| {
        let mut job = studio(json!([]));
        scene(&mut job)["fx"] = json!([{"effect": "sparks.v1", "intensity": intensity}]);
        load(&job).particles(12).last().unwrap()[0].size_m
    };
    assert!((smoke_m(0.0) / smoke_m(1.0) - 0.4).abs() < 1e-5);
}

#[test]
fn particles_fill_their_shape_and_their_cone() {
    /// How far out a point is, where the shape's edge is 1.
    type Measure = fn(Vec3) -> f32;
    let shapes: [(&str, Measure); 4] = [
        ("sphere", |point| point.length()),
        ("box", |point| point.abs().max_element()),
        ("disc", |point| point.length() + 1e3 * point.y.abs()),
        ("line", |point| {
            point.x.abs() + 100.0 * point.distance(Vec3::splat(point.x))
        }),
    ];
    for (shape, measure) in shapes {
        let emitter = json!({"burst": 400, "shape": shape, "shapeSizeM": [4, 1, 2], "directionM": [3, 0, 0], "spreadDeg": 60});
        let particles = load(&playing(json!({}), emitter, json!({})))
            .particles(0)
            .concat();
        let furthest = particles
            .iter()
            .map(|p| measure((p.position_m - Vec3::Y) / Vec3::new(2.0, 0.5, 1.0)))
            .fold(0.0, f32::max);
        let least_along = particles
            .iter()
            .map(|particle| particle.velocity_mps.x)
            .fold(1.0, f32::min);
        assert!(
            (0.97..1.001).contains(&furthest) && (0.499..0.52).contains(&least_along),
            "{shape}: {furthest} {least_along}"
        );
    }
}

#[test]
fn a_moving_event_leaves_its_particles_behind_unless_they_are_carried() {
    let event = json!({"frames": 20, "positionM": [{"frame": 0, "value": [0, 0, 0]}, {"frame": 24, "value": [4, 0, 0]}]});
    let places = |carried: bool, frame: u32| -> Vec<_> {
        let job = playing(
            json!({}),
            json!({"rate": 4, "speedMps": 0, "carried": carried}),
            event.clone(),
        );
        load(&job)
            .particles(frame)
            .concat()
            .iter()
            .map(|particle| particle.position_m.x)
            .collect()
    };
    assert_eq!(
        [places(false, 12), places(true, 12), places(true, 20)],
        [vec![0.0, 1.0, 2.0], vec![2.0; 3], vec![]]
    );
}

#[test]
fn effects_keep_their_own_step() {
    let mut job = playing(json!({}), json!({}), json!({}));
    job["documents"]["style"] = json!({"timing": {"fxStep": 3}});
    let digests = [3, 5, 6].map(|frame| load(&job).evaluate(frame).unwrap().digest());
    assert!(digests[0] == digests[1] && digests[1] != digests[2]);
}

#[test]
fn a_stretched_star_trails_behind_its_head_and_keeps_its_width() {
    let emitter = json!({"burst": 1, "directionM": [1, 0, 0], "spreadDeg": 0, "speedMps": 4, "stretch": 6, "sizeM": 0.2});
    let mut job = playing(json!({}), emitter, json!({}));
    (job["documents"]["sets"][0], job["documents"]["style"]) =
        (json!({"id": "studio"}), json!({"squash": 0}));
    aim(&mut job, [0.0, 1.0, 6.4], [0.0, 1.0, 0.0], 36.0);
    let picture = draw(&job, 0);
    let lit = || {
        picture
            .enumerate_pixels()
            .filter(|(.., pixel)| pixel[0] > 0)
    };
    let (left, right) = (
        lit().map(|at| at.0).min().unwrap(),
        lit().map(|at| at.0).max().unwrap(),
    );
    // At 100 pixels to the metre it is 20 wide and 120 long, and its head is on 320.
    assert!(
        (208..216).contains(&left) && (328..=330).contains(&right),
        "{left} to {right}"
    );
    assert!(lit().all(|(_, y, _)| (170..190).contains(&y)) && picture[(320, 180)].0 == [255; 4]);
}

#[test]
fn a_flash_lights_the_room_and_the_cast_as_far_as_its_radius_and_then_stops() {
    let mut job = playing(
        json!({"flash": {"radiusM": 2.5, "color": "#00ff00"}}),
        json!({"burst": 0}),
        json!({"positionM": [-1, 1, 0]}),
    );
    scene(&mut job)["actors"] = json!([{"id": "otto", "positionM": [-1, 0, 0]}]);
    let mut unlit = job.clone();
    scene(&mut unlit)["fx"] = json!([]);
    let (with, without) = (draw(&job, 0), draw(&unlit, 0));
    let [floor, belly, far_floor] =
        [(130, 310), (196, 190), (620, 310)].map(|place| with[place][1] - without[place][1]);
    assert!(
        floor > 10 && belly > 10 && far_floor == 0,
        "{floor} {belly} {far_floor}"
    );
    assert!(draw(&job, 24) == draw(&unlit, 24));
}

#[test]
fn what_cannot_be_drawn_is_warned_of_once() {
    let mut job = playing(json!({}), json!({}), json!({}));
    job["documents"]["fx"][0]["emitters"] =
        json!([{"kind": "lightning"}, {"kind": "lightning"}, {"kind": "glow", "rate": 3}]);
    scene(&mut job)["fx"] =
        json!([{"effect": "fx.test"}, {"effect": "fx.smoke"}, {"effect": "fx.smoke"}]);
    let player = load_warned(&job);
    let warnings = player.warnings();
    let count = |code: Code| {
        warnings
            .iter()
            .filter(|warning| warning.code == code)
            .count()
    };
    assert_eq!(
        (
            [
                Code::UnsupportedEmitter,
                Code::UnsupportedFx,
                Code::NoEffect
            ]
            .map(count),
            warnings.len()
        ),
        ([1; 3], 3)
    );
    assert!(
        warnings
            .iter()
            .any(|warning| warning.help.as_deref()
                == Some("add \"library:smoke\" to `documents.fx`"))
    );
    assert!(
        draw_on(&CPU, &player.evaluate(3).unwrap()) != draw(&studio(json!([])), 3),
        "the glow is still drawn"
    );
}

#[test]
fn too_many_particles_and_impossible_values_are_refused() {
    let path_of = |effect: Value, emitter: Value| {
        errors_in(&playing(effect, emitter, json!({})))[0]
            .path
            .replace("/documents/fx/0", "")
    };
    assert_eq!(
        path_of(
            json!({"loop": true, "durationSec": 0.01}),
            json!({"burst": 50, "lifeSec": 60})
        ),
        "/emitters"
    );
    assert_eq!(
        path_of(json!({}), json!({"lifeSec": [0, 1]})),
        "/emitters/0/lifeSec"
    );
    assert_eq!(
        path_of(json!({}), json!({"opacity": [0, 2]})),
        "/emitters/0/opacity"
    );
    assert_eq!(
        path_of(json!({}), json!({"color": ["#fff", "red"]})),
        "/emitters/0/color/1"
    );
}
