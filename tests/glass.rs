//! Glass, against a plain ray tracer and the laws of optics.

use crate::support::*;
use glam::{DVec3, Quat, Vec3};
use reelwright::Code;
use reelwright_light::glass::{paths, radiance};
use reelwright_spec::doc::Glass;
use reelwright_util::{Seed, Srgba, libm};
use serde_json::{Value, json};

const PAINTS: [&str; 6] = [
    "#e04030", "#30c050", "#f0f0f0", "#403020", "#e0d040", "#3050e0",
];

/// Follows a ray through a ball of radius 1 by Snell's law and Fresnel's equations in their angles, with no use of the
/// ball's symmetry. `depth` is how many more surfaces it may meet.
fn traced(
    from: DVec3,
    way: DVec3,
    ior: f64,
    depth: u32,
    sky: &impl Fn(DVec3, DVec3) -> f64,
) -> f64 {
    let (along, is_inside) = (from.dot(way), from.length() < 1.0);
    let root = (along * along - from.length_squared() + 1.0).sqrt();
    let distance = if is_inside {
        root - along
    } else {
        -root - along
    };
    if distance.is_nan() || distance < 0.0 {
        return sky(from, way);
    } else if depth == 0 {
        return 0.0;
    }
    let point = from + way * distance;
    let (normal, ratio) = if is_inside {
        (-point, ior)
    } else {
        (point, 1.0 / ior)
    };
    let incidence = libm::acos((-way.dot(normal)).min(1.0)).max(1e-6);
    let refraction = libm::asin(libm::sin(incidence) * ratio);
    let (difference, sum) = (incidence - refraction, incidence + refraction);
    let amplitudes = [
        libm::sin(difference) / libm::sin(sum),
        libm::tan(difference) / libm::tan(sum),
    ];
    let reflected = amplitudes
        .iter()
        .map(|amplitude| amplitude * amplitude / 2.0)
        .sum::<f64>();
    reflected
        * traced(
            point + normal * 1e-9,
            way.reflect(normal),
            ior,
            depth - 1,
            sky,
        )
        + (1.0 - reflected)
            * traced(
                point - normal * 1e-9,
                way.refract(normal, ratio),
                ior,
                depth - 1,
                sky,
            )
}

#[test]
fn the_closed_form_is_what_a_ray_tracer_finds() {
    let sky = |point: DVec3, way: DVec3| 2.0 + way.x + 0.5 * way.y * way.z + 0.4 * point.y;
    for case in (0..500).map(|case| Seed(3).at(case)) {
        let (ior, bounces) = (
            case.at(0).range(1.1, 2.5),
            case.at(1).range(0.0, 5.0) as u32,
        );
        let glass = Glass {
            ior,
            dispersion: 0.1,
            bounces,
            roughness: 0.0,
        };
        let [x, y] = [2, 3].map(|draw| case.at(draw).range(-0.7, 0.7));
        let normal = Vec3::new(x, y, (1.0 - x * x - y * y).sqrt());
        let found = radiance(Vec3::NEG_Z, normal, &glass, Vec3::ONE, |path| {
            Vec3::splat(sky(path.point.as_dvec3(), path.way.as_dvec3()) as f32)
        });
        for (channel, ior) in [ior - 0.05, ior, ior + 0.05].into_iter().enumerate() {
            let expected = traced(
                normal.as_dvec3().with_z(3.0),
                DVec3::NEG_Z,
                ior.into(),
                bounces + 2,
                &sky,
            );
            assert!(
                (f64::from(found[channel]) - expected).abs() < 1e-3,
                "{glass:?} at {normal}: {found}, {expected}"
            );
        }
    }
}

#[test]
fn rays_near_the_axis_meet_at_the_focal_length() {
    for ior in [1.2, 1.33, 1.5, 1.9] {
        let path = paths(
            Vec3::NEG_Z,
            Vec3::new(0.01, 0.0, 1.0).normalize(),
            ior,
            1.0,
            0,
        )
        .nth(1)
        .unwrap();
        let focal = -(path.point.z - path.point.x / path.way.x * path.way.z);
        assert!(
            (focal / (ior / (2.0 * (ior - 1.0))) - 1.0).abs() < 2e-4,
            "{ior}: {focal}"
        );
    }
}

const BALL_M: Vec3 = Vec3::new(0.3, -0.2, 0.1);
const EYE_M: Vec3 = Vec3::new(0.1, 0.1, 1.2);

fn glowing_room(yaw_deg: f32) -> Value {
    closed_room(
        PAINTS,
        yaw_deg,
        1.0,
        json!({"id": "dark", "key": {"energy": 0}}),
    )
}

fn ball(yaw_deg: f32, glass: Value) -> Value {
    let mut job = glowing_room(yaw_deg);
    add_element(
        &mut job,
        json!({"id": "ball", "piece": "prim.sphere", "positionM": BALL_M, "sizeM": [0.6, 0.6, 0.6], "glass": glass}),
    );
    aim(&mut job, EYE_M.into(), BALL_M.into(), 32.0);
    job
}

#[test]
fn the_drawn_ball_is_the_traced_ball_in_a_room_turned_any_way() {
    for (yaw_deg, ior) in [(0.0, 1.5), (37.0, 1.33), (-110.0, 1.8)] {
        let frame = load(&ball(yaw_deg, json!({"ior": ior, "dispersion": 0})))
            .evaluate(0)
            .unwrap();
        let room_from_world = Quat::from_rotation_y(-f32::to_radians(yaw_deg));
        let wall = |point: DVec3, way: DVec3| {
            let (from_m, way) = (
                room_from_world * (BALL_M + point.as_vec3() * 0.3),
                room_from_world * way.as_vec3(),
            );
            let axis = ((ROOM_M * way.signum() - from_m) / way).min_position();
            Srgba::parse(PAINTS[2 * axis + usize::from(way[axis] < 0.0)])
                .unwrap()
                .linear()
        };
        let (across, along) = (BALL_M - EYE_M).normalize().any_orthonormal_pair();
        let places =
            (0..900).map(|place| glam::vec2((place % 30) as f32, (place / 30) as f32) / 14.5 - 1.0);
        let aims_m: Vec<_> = places
            .filter(|place| place.length() < 1.0)
            .map(|place| BALL_M + (across * place.x + along * place.y) * 0.3)
            .collect();
        for renderer in [&CPU, &WGPU] {
            let picture = draw_on(renderer, &frame);
            let agrees = |aim_m: &&Vec3| {
                let (from, way) = (
                    ((EYE_M - BALL_M) / 0.3).as_dvec3(),
                    (**aim_m - EYE_M).as_dvec3().normalize(),
                );
                let light = [0, 1, 2].map(|channel| {
                    traced(from, way, ior, 4, &|point, way| {
                        wall(point, way)[channel].into()
                    }) as f32
                });
                let drawn = pixel_at(&picture, &frame, **aim_m);
                Srgba::from_linear(light.into())
                    .0
                    .iter()
                    .zip(drawn)
                    .all(|(expected, drawn)| (i32::from(*expected) - drawn).abs() <= 3)
            };
            // The rest are on the edges between walls, which a pixel averages and a ray does not.
            let share = aims_m.iter().filter(agrees).count() * 100 / aims_m.len();
            assert!(share >= 85, "{yaw_deg}°: {share}%");
        }
    }
}

#[test]
fn the_room_is_upside_down_and_roughness_and_dispersion_show() {
    let mut job = ball(0.0, json!({}));
    add_element(
        &mut job,
        json!({"id": "frieze", "piece": "prim.box", "positionM": [0, 0.5, -1.5], "sizeM": [4, 1.4, 0.02], "color": "#f00", "emissive": true}),
    );
    aim(&mut job, BALL_M.with_z(1.2).into(), BALL_M.into(), 24.0);
    let frame = load(&job).evaluate(0).unwrap();
    let (picture, clear) = (
        draw_on(&CPU, &frame),
        draw(&ball(0.0, json!({"dispersion": 0})), 0),
    );
    let is_red = [0.4, 0.2, -0.2, -0.4]
        .map(|height_m| pixel_at(&picture, &frame, BALL_M + Vec3::Y * height_m))
        .map(|color| color[0] > color[2]);
    assert_eq!(
        is_red,
        [true, false, true, false],
        "above the ball, in its two halves, and below it"
    );
    let sharpest = |picture: &image::RgbaImage| {
        (45..300)
            .map(|y| picture[(320, y)][2].abs_diff(picture[(320, y + 2)][2]))
            .max()
    };
    assert!(
        sharpest(&draw(&ball(0.0, json!({"roughness": 0.4})), 0))
            < sharpest(&clear).map(|step| step / 3)
    );
    // Green keeps its index, and the others' edges move.
    let fringed = draw(&ball(0.0, json!({"dispersion": 0.2})), 0);
    let moved = |channel: usize| {
        clear
            .pixels()
            .zip(fringed.pixels())
            .filter(|(a, b)| a[channel].abs_diff(b[channel]) > 30)
            .count()
    };
    assert!(moved(0) > 300 && moved(1) == 0 && moved(2) > 300);
}

#[test]
fn a_pane_tints_what_is_behind_it_and_reflects_more_at_a_slant() {
    let seen = |colors: [&str; 6], yaw_deg: f32, color: &str| {
        let mut job = closed_room(
            colors,
            0.0,
            1.0,
            json!({"id": "dark", "key": {"energy": 0}}),
        );
        add_element(
            &mut job,
            json!({"id": "pane", "piece": "prim.box", "sizeM": [1, 1, 0.01], "yawDeg": yaw_deg, "color": color, "glass": {"dispersion": 0}}),
        );
        let frame = load(&job).evaluate(0).unwrap();
        Srgba(pixel_at(&draw_on(&CPU, &frame), &frame, Vec3::ZERO).map(|channel| channel as u8))
            .linear()
    };
    let dark_behind = ["#fff", "#fff", "#fff", "#fff", "#fff", "#000"];
    // Two surfaces that each reflect F reflect 2F / (1 + F) between them. F is 4% square on, and 8.9% at 60°.
    for (yaw_deg, expected) in [(0.0, 0.0769), (60.0, 0.1638)] {
        assert!(
            (seen(dark_behind, yaw_deg, "#fff").y - expected).abs() < 0.004,
            "{}",
            seen(dark_behind, yaw_deg, "#fff")
        );
    }
    let (tint, light_behind) = (
        Srgba::rgb(0x80ffc0),
        ["#000", "#000", "#000", "#000", "#000", "#fff"],
    );
    assert!(seen(light_behind, 0.0, "#80ffc0").abs_diff_eq(tint.linear() * (1.0 - 0.0769), 0.01));
}

#[test]
fn glass_that_cannot_be_drawn_as_asked_is_warned_of() {
    let mut job = ball(0.0, json!({}));
    add_element(
        &mut job,
        json!({"id": "egg", "piece": "prim.sphere", "sizeM": [0.1, 0.2, 0.1], "glass": {"bounces": 4}}),
    );
    job["documents"]["props"] =
        json!([{"id": "flask", "elements": [{"id": "a", "piece": "prim.cylinder", "glass": {}}]}]);
    let player = load_warned(&job);
    let found = player.warnings();
    let mut warnings: Vec<_> = found
        .iter()
        .map(|warning| (warning.path.as_str(), warning.code))
        .collect();
    warnings.sort_by_key(|warning| warning.0);
    assert_eq!(
        warnings,
        [
            "/documents/props/0/elements/0/glass",
            "/documents/sets/0/elements/7/glass/bounces"
        ]
        .map(|path| (path, Code::NoEffect))
    );
}
