//! Effects: when particles are born, where they go, and what they light.
//!
//! An *effect* is a document that holds *emitters*, which give off particles. An *event* plays an
//! effect in a scene. There are 24 frames to the second.

use crate::support::{CPU, Probe, aim, draw, draw_on, errors_in, load, load_warned, scene, studio};
use glam::Vec3;
use reelwright::Code;
use reelwright_fx::Particle;
use serde_json::{Value, json};

/// A job that plays one effect of one emitter. Unless the event has a position, it is at a height
/// of 1 metre.
fn playing(mut effect: Value, emitter: Value, mut event: Value) -> Value {
    effect["id"] = json!("test");
    effect["emitters"] = json!([emitter]);

    event["effect"] = json!("fx.test");
    if event.get("positionM").is_none() {
        event["positionM"] = json!([0, 1, 0]);
    }

    let mut job = studio(json!([]));
    job["documents"]["fx"] = json!([effect]);
    scene(&mut job)["fx"] = json!([event]);
    job
}

/// All of the particles that are alive on a frame.
fn particles_at(job: &Value, frame: u32) -> Vec<Particle> {
    load(job).particles(frame).concat()
}

/// How many particles are alive on each of these frames.
fn counts<const N: usize>(job: &Value, frames: [u32; N]) -> [usize; N] {
    let player = load(job);
    frames.map(|frame| player.particles(frame).concat().len())
}

#[test]
fn particles_are_born_at_their_rate_and_finish_their_lives_after_the_event_ends() {
    let emitter = json!({"startSec": 0.5, "rate": 4, "lifeSec": 2});
    let event = json!({"startFrame": 10, "frames": 36});
    let job = playing(json!({"durationSec": 9}), emitter, event);

    let alive = counts(&job, [21, 22, 27, 28, 46, 69, 70, 87, 88]);

    // They are born on frames 22, 28, 34 and 40. The one due on 46 is not: the event has ended.
    assert_eq!(alive, [0, 1, 1, 2, 4, 4, 3, 1, 0]);
}

#[test]
fn a_looping_effect_starts_again_differently_and_hours_in_has_no_more_to_do() {
    let emitter = json!({"burst": 5, "lifeSec": 0.05});
    let once = playing(json!({"durationSec": 0.25}), emitter.clone(), json!({}));
    let mut looping = playing(
        json!({"durationSec": 0.1, "loop": true}),
        emitter,
        json!({}),
    );
    looping["documents"]["timeline"]["durationFrames"] = json!(400_000);

    assert_eq!(counts(&once, [0, 2, 6]), [5, 0, 0]);
    assert_eq!(
        counts(&looping, [0, 2, 12, 360_000, 360_002]),
        [5, 0, 5, 5, 0]
    );

    let player = load(&looping);
    let first_particle_m = |frame| player.particles(frame)[0][0].position_m;
    assert_ne!(first_particle_m(1), first_particle_m(13));
}

#[test]
fn intensity_thins_particles_to_half_without_moving_the_rest() {
    let [full, medium, weakest] = [1.0_f32, 0.5, 0.0].map(|intensity| {
        let event = json!({"intensity": intensity});
        particles_at(&playing(json!({}), json!({"burst": 40}), event), 9)
    });

    assert_eq!([full.len(), medium.len(), weakest.len()], [40, 30, 20]);
    assert!(weakest.iter().all(|particle| full.contains(particle)));
}

#[test]
fn the_smoke_of_weak_sparks_is_smaller() {
    let [weakest_m, full_m] = [0.0_f32, 1.0].map(|intensity| {
        let mut job = studio(json!([]));
        scene(&mut job)["fx"] = json!([{"effect": "sparks.v1", "intensity": intensity}]);
        let smoke = load(&job).particles(12).pop().unwrap();
        smoke[0].size_m
    });

    assert!((weakest_m / full_m - 0.4).abs() < 1e-5);
}

/// How far out a point is in an emitter's shape, where the edge is 1. Any distance from the plane
/// of a disc, or from a line, is magnified.
fn extent_in(shape: &str, point: Vec3) -> f32 {
    match shape {
        "sphere" => point.length(),
        "box" => point.abs().max_element(),
        "disc" => point.length() + 1e3 * point.y.abs(),
        "line" => point.x.abs() + 100.0 * point.distance(Vec3::splat(point.x)),
        _ => panic!("{shape} is not a shape"),
    }
}

#[test]
fn particles_fill_their_shape_and_their_cone() {
    let half_size_m = Vec3::new(2.0, 0.5, 1.0);
    for shape in ["sphere", "box", "disc", "line"] {
        let emitter = json!({
            "burst": 400, "shape": shape, "shapeSizeM": [4, 1, 2],
            "directionM": [3, 0, 0], "spreadDeg": 60,
        });

        let mut furthest = 0.0_f32;
        let mut least_along_mps = 1.0_f32;
        for particle in particles_at(&playing(json!({}), emitter, json!({})), 0) {
            let in_shape = (particle.position_m - Vec3::Y) / half_size_m;
            furthest = furthest.max(extent_in(shape, in_shape));
            least_along_mps = least_along_mps.min(particle.velocity_mps.x);
        }

        assert!((0.97..1.001).contains(&furthest), "{shape}: {furthest}");
        // At the edge of the cone, cos 60° of the speed is along its axis.
        assert!(
            (0.499..0.52).contains(&least_along_mps),
            "{shape}: {least_along_mps}"
        );
    }
}

#[test]
fn a_moving_event_leaves_its_particles_behind_unless_they_are_carried() {
    let event = json!({
        "frames": 20,
        "positionM": [{"frame": 0, "value": [0, 0, 0]}, {"frame": 24, "value": [4, 0, 0]}],
    });
    let [left_behind, carried] = [false, true].map(|is_carried| {
        let emitter = json!({"rate": 4, "speedMps": 0, "carried": is_carried});
        playing(json!({}), emitter, event.clone())
    });

    let xs_m = |job: &Value, frame: u32| -> Vec<f32> {
        let particles = particles_at(job, frame).into_iter();
        particles.map(|particle| particle.position_m.x).collect()
    };

    assert_eq!(xs_m(&left_behind, 12), [0.0, 1.0, 2.0]);
    assert_eq!(xs_m(&carried, 12), [2.0; 3]);
    assert!(xs_m(&carried, 20).is_empty());
}

#[test]
fn effects_keep_their_own_step() {
    let mut job = playing(json!({}), json!({}), json!({}));
    job["documents"]["style"] = json!({"timing": {"fxStep": 3}});

    let digest = |frame| load(&job).evaluate(frame).unwrap().digest();

    assert_eq!(digest(3), digest(5));
    assert_ne!(digest(5), digest(6));
}

#[test]
fn a_stretched_star_trails_behind_its_head_and_keeps_its_width() {
    let emitter = json!({
        "burst": 1, "directionM": [1, 0, 0], "spreadDeg": 0,
        "speedMps": 4, "stretch": 6, "sizeM": 0.2,
    });
    let mut job = playing(json!({}), emitter, json!({}));
    job["documents"]["sets"][0] = json!({"id": "studio"});
    job["documents"]["style"] = json!({"squash": 0});
    aim(&mut job, [0.0, 1.0, 6.4], [0.0, 1.0, 0.0], 36.0);

    let picture = draw(&job, 0);

    // At 100 pixels to the metre it is 20 wide and 120 long, and its head is on column 320.
    let lit = picture
        .enumerate_pixels()
        .filter(|(.., pixel)| pixel[0] > 0);
    let (columns, rows): (Vec<_>, Vec<_>) = lit.map(|(x, y, _)| (x, y)).unzip();
    let left = columns.iter().min().unwrap();
    let right = columns.iter().max().unwrap();
    assert!((208..216).contains(left), "{left} to {right}");
    assert!((328..=330).contains(right), "{left} to {right}");
    assert!(rows.iter().all(|y| (170..190).contains(y)));
    assert_eq!(picture[(320, 180)].0, [255; 4]);
}

#[test]
fn a_flash_lights_the_room_and_the_cast_as_far_as_its_radius_and_then_stops() {
    let effect = json!({"flash": {"radiusM": 2.5, "color": "#00ff00"}});
    let mut job = playing(
        effect,
        json!({"burst": 0}),
        json!({"positionM": [-1, 1, 0]}),
    );
    scene(&mut job)["actors"] = json!([{"id": "otto", "positionM": [-1, 0, 0]}]);
    let mut no_flash = job.clone();
    scene(&mut no_flash)["fx"] = json!([]);

    let lit = draw(&job, 0);
    let unlit = draw(&no_flash, 0);

    let added_green = |x: u32, y: u32| lit[(x, y)][1] - unlit[(x, y)][1];
    assert!(added_green(130, 310) > 10, "the floor nearby is lit");
    assert!(added_green(196, 190) > 10, "Otto is lit");
    assert_eq!(added_green(620, 310), 0, "the far floor is not");
    assert!(draw(&job, 24) == draw(&no_flash, 24));
}

#[test]
fn what_cannot_be_drawn_is_warned_of_once() {
    let mut job = playing(json!({}), json!({}), json!({}));
    job["documents"]["fx"][0]["emitters"] =
        json!([{"kind": "lightning"}, {"kind": "lightning"}, {"kind": "glow", "rate": 3}]);

    let player = load_warned(&job);

    let warnings = player.warnings();
    assert_eq!(warnings.len(), 2);
    for code in [Code::UnsupportedEmitter, Code::NoEffect] {
        let matching = warnings.iter().filter(|warning| warning.code == code);
        assert_eq!(matching.count(), 1, "{code}");
    }
    let help = Some("add \"library:smoke\" to `documents.fx`");
    scene(&mut job)["fx"] = json!([{"effect": "fx.smoke"}]);
    assert_eq!(errors_in(&job)[0].help.as_deref(), help);

    let picture = draw_on(&CPU, &player.evaluate(3).unwrap());
    assert!(
        picture != draw(&studio(json!([])), 3),
        "the glow is still drawn"
    );
}

#[test]
fn too_many_particles_and_impossible_values_are_refused() {
    let rapid_loop = json!({"loop": true, "durationSec": 0.01});
    for (effect, emitter, place) in [
        (rapid_loop, json!({"burst": 50, "lifeSec": 60}), "emitters"),
        (json!({}), json!({"lifeSec": [0, 1]}), "emitters/0/lifeSec"),
        (json!({}), json!({"opacity": [0, 2]}), "emitters/0/opacity"),
        (
            json!({}),
            json!({"color": ["#fff", "red"]}),
            "emitters/0/color/1",
        ),
    ] {
        let errors = errors_in(&playing(effect, emitter, json!({})));

        assert_eq!(errors[0].path, format!("/documents/fx/0/{place}"));
    }
}
