//! Glass, against a plain ray tracer and the laws of optics.
//!
//! *Ball space* has its origin at the centre of a glass ball, and the ball's radius as its unit.
//! `ior` is an index of refraction.

use crate::support::{
    CPU, Probe, ROOM_M, WGPU, add_element, aim, closed_room, draw, draw_on, load, load_warned,
    pixel_at,
};
use glam::{DVec3, Quat, Vec3, vec2};
use image::RgbaImage;
use reelwright::Code;
use reelwright_light::glass::{Path, paths, radiance};
use reelwright_spec::doc::Glass;
use reelwright_util::{Seed, Srgba, libm};
use serde_json::{Value, json};

/// The colours of the room's walls, in the order +X, -X, +Y, -Y, +Z, -Z.
const WALL_COLORS: [&str; 6] = [
    "#e04030", "#30c050", "#f0f0f0", "#403020", "#e0d040", "#3050e0",
];
const BALL_M: Vec3 = Vec3::new(0.3, -0.2, 0.1);
const BALL_RADIUS_M: f32 = 0.3;
const CAMERA_M: Vec3 = Vec3::new(0.1, 0.1, 1.2);

/// Follows rays through a ball, in ball space, by Snell's law and Fresnel's equations in their
/// angles. Unlike the renderer, it makes no use of the ball's symmetry.
struct ReferenceTracer<'a> {
    ior: f64,
    /// The light that is seen from a point, in a direction that misses the ball.
    surroundings: &'a dyn Fn(DVec3, DVec3) -> f64,
}

impl ReferenceTracer<'_> {
    /// The light that is seen along a ray. `depth` is how many more surfaces it may meet.
    fn trace(&self, origin: DVec3, direction: DVec3, depth: u32) -> f64 {
        // The distance solves |origin + distance × direction| = 1.
        let is_inside = origin.length() < 1.0;
        let along = origin.dot(direction);
        let root = (along * along - origin.length_squared() + 1.0).sqrt();
        let distance = if is_inside {
            root - along
        } else {
            -root - along
        };
        if distance.is_nan() || distance < 0.0 {
            return (self.surroundings)(origin, direction);
        }
        if depth == 0 {
            return 0.0;
        }

        let point = origin + direction * distance;
        let normal = if is_inside { -point } else { point };
        let ior_ratio = if is_inside { self.ior } else { 1.0 / self.ior };
        let reflectance = fresnel_reflectance(-direction.dot(normal), ior_ratio);

        // Each new ray starts just off the surface, so that it does not meet it again at once.
        let offset = normal * 1e-9;
        let reflected = self.trace(point + offset, direction.reflect(normal), depth - 1);
        let refracted = self.trace(
            point - offset,
            direction.refract(normal, ior_ratio),
            depth - 1,
        );
        reflectance * reflected + (1.0 - reflectance) * refracted
    }
}

/// The share of unpolarised light that a surface reflects. `ior_ratio` is the index on the ray's
/// side over that on the other.
fn fresnel_reflectance(cos_incidence: f64, ior_ratio: f64) -> f64 {
    // At an angle of 0, both amplitudes would be 0 / 0.
    let incidence = libm::acos(cos_incidence.min(1.0)).max(1e-6);
    let refraction = libm::asin(libm::sin(incidence) * ior_ratio);

    let perpendicular = libm::sin(incidence - refraction) / libm::sin(incidence + refraction);
    let parallel = libm::tan(incidence - refraction) / libm::tan(incidence + refraction);
    perpendicular * perpendicular / 2.0 + parallel * parallel / 2.0
}

/// Surroundings that vary with both the place and the direction of a ray.
fn uneven_sky(point: DVec3, direction: DVec3) -> f64 {
    2.0 + direction.x + 0.5 * direction.y * direction.z + 0.4 * point.y
}

#[test]
fn the_closed_form_is_what_a_ray_tracer_finds() {
    for case in 0..500 {
        let seed = Seed(3).at(case);
        let glass = Glass {
            ior: seed.at(0).range(1.1, 2.5),
            dispersion: 0.1,
            bounces: seed.at(1).range(0.0, 5.0) as u32,
            roughness: 0.0,
        };
        let x = seed.at(2).range(-0.7, 0.7);
        let y = seed.at(3).range(-0.7, 0.7);
        let normal = Vec3::new(x, y, (1.0 - x * x - y * y).sqrt());

        let sky = |path: &Path<f32>, _| {
            let [point, direction] = [path.point, path.direction].map(Vec3::from);
            uneven_sky(point.as_dvec3(), direction.as_dvec3()) as f32
        };
        let found = Vec3::from(radiance(
            Vec3::NEG_Z.into(),
            normal.into(),
            &glass,
            Vec3::ONE,
            sky,
        ));

        // Dispersion spreads the indices of red, green and blue.
        let iors = [glass.ior - 0.05, glass.ior, glass.ior + 0.05];
        for (channel, ior) in iors.into_iter().enumerate() {
            let tracer = ReferenceTracer {
                ior: ior.into(),
                surroundings: &uneven_sky,
            };
            let origin = normal.as_dvec3().with_z(3.0);
            let expected = tracer.trace(origin, DVec3::NEG_Z, glass.bounces + 2);
            assert!(
                (f64::from(found[channel]) - expected).abs() < 1e-3,
                "{glass:?} at {normal}: {found}, {expected}"
            );
        }
    }
}

#[test]
fn rays_near_the_axis_meet_at_the_focal_length() {
    let normal = Vec3::new(0.01, 0.0, 1.0).normalize();
    for ior in [1.2, 1.33, 1.5, 1.9] {
        // The first path is the reflection, and the second goes through.
        let through = paths(Vec3::NEG_Z.into(), normal.into(), ior, 1.0, 0)
            .nth(1)
            .unwrap();

        let crossing_z =
            through.point.2 - through.point.0 / through.direction.0 * through.direction.2;
        let focal_length = ior / (2.0 * (ior - 1.0));
        assert!(
            (-crossing_z / focal_length - 1.0).abs() < 2e-4,
            "{ior}: {crossing_z}"
        );
    }
}

/// A room whose only light is the glow of its walls.
fn glowing_room(wall_colors: [&str; 6], yaw_deg: f32) -> Value {
    let no_light = json!({"id": "dark", "key": {"energy": 0}});
    closed_room(wall_colors, yaw_deg, 1.0, no_light)
}

fn ball_in_room(room_yaw_deg: f32, glass: Value) -> Value {
    let ball = json!({
        "id": "ball", "piece": "prim.sphere",
        "positionM": BALL_M, "sizeM": [0.6, 0.6, 0.6], "glass": glass,
    });
    let mut job = glowing_room(WALL_COLORS, room_yaw_deg);
    add_element(&mut job, ball);
    aim(&mut job, CAMERA_M.into(), BALL_M.into(), 32.0);
    job
}

/// The linear colour of the wall that a ray meets. The ray is in ball space.
fn wall_color(room_yaw_deg: f32, origin: DVec3, direction: DVec3) -> Vec3 {
    let room_from_world = Quat::from_rotation_y(-room_yaw_deg.to_radians());
    let origin_m = room_from_world * (BALL_M + origin.as_vec3() * BALL_RADIUS_M);
    let direction = room_from_world * direction.as_vec3();

    let distances_m = (ROOM_M * direction.signum() - origin_m) / direction;
    let axis = distances_m.min_position();
    let wall = 2 * axis + usize::from(direction[axis] < 0.0);
    Srgba::parse(WALL_COLORS[wall]).unwrap().linear()
}

/// The colour that the reference tracer sees from the camera, toward a point.
fn traced_color(room_yaw_deg: f32, ior: f64, toward_m: Vec3) -> Srgba {
    let origin = ((CAMERA_M - BALL_M) / BALL_RADIUS_M).as_dvec3();
    let direction = (toward_m - CAMERA_M).as_dvec3().normalize();

    let mut light = Vec3::ZERO;
    for channel in 0..3 {
        let walls = |point, onward| wall_color(room_yaw_deg, point, onward)[channel].into();
        let tracer = ReferenceTracer {
            ior,
            surroundings: &walls,
        };
        light[channel] = tracer.trace(origin, direction, 4) as f32;
    }
    Srgba::from_linear(light)
}

/// A grid of points over the disc that the ball shows to the camera.
fn points_across_ball_m() -> Vec<Vec3> {
    let (across, along) = (BALL_M - CAMERA_M).normalize().any_orthonormal_pair();
    let mut points_m = Vec::new();
    for row in 0..30 {
        for column in 0..30 {
            let place = vec2(column as f32, row as f32) / 14.5 - 1.0;
            if place.length() < 1.0 {
                points_m.push(BALL_M + (across * place.x + along * place.y) * BALL_RADIUS_M);
            }
        }
    }
    points_m
}

#[test]
fn the_drawn_ball_is_the_traced_ball_in_a_room_turned_any_way() {
    let points_m = points_across_ball_m();
    for (yaw_deg, ior) in [(0.0, 1.5), (37.0, 1.33), (-110.0, 1.8)] {
        let job = ball_in_room(yaw_deg, json!({"ior": ior, "dispersion": 0}));
        let frame = load(&job).evaluate(0).unwrap();

        for renderer in [&CPU, &WGPU] {
            let picture = draw_on(renderer, &frame);

            let mut agreeing = 0;
            for &point_m in &points_m {
                let drawn = pixel_at(&picture, &frame, point_m);
                let traced = traced_color(yaw_deg, ior, point_m).0.map(i32::from);
                agreeing += usize::from((0..4).all(|i| (drawn[i] - traced[i]).abs() <= 3));
            }

            // The rest are on the edges between walls, which a pixel averages and a ray does not.
            let percent = agreeing * 100 / points_m.len();
            assert!(percent >= 85, "{yaw_deg}°: {percent}%");
        }
    }
}

/// The largest step in blue over two rows, down the middle of the ball.
fn sharpest_edge(picture: &RgbaImage) -> u8 {
    let blue = |y: u32| picture[(320, y)][2];
    (45..300)
        .map(|y| blue(y).abs_diff(blue(y + 2)))
        .max()
        .unwrap()
}

#[test]
fn the_room_is_upside_down_and_roughness_and_dispersion_show() {
    // The upper half of the blue wall behind the ball is painted red.
    let frieze = json!({
        "id": "frieze", "piece": "prim.box", "positionM": [0, 0.5, -1.5], "sizeM": [4, 1.4, 0.02],
        "color": "#f00", "emissive": true,
    });
    let mut job = ball_in_room(0.0, json!({}));
    add_element(&mut job, frieze);
    aim(&mut job, BALL_M.with_z(1.2).into(), BALL_M.into(), 24.0);
    let frame = load(&job).evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);

    let is_red = [0.4, 0.2, -0.2, -0.4]
        .map(|height_m| pixel_at(&picture, &frame, BALL_M + Vec3::Y * height_m))
        .map(|[red, _, blue, _]| red > blue);
    assert_eq!(
        is_red,
        [true, false, true, false],
        "above the ball, in its two halves, and below it"
    );

    let clear = draw(&ball_in_room(0.0, json!({"dispersion": 0})), 0);
    let rough = draw(&ball_in_room(0.0, json!({"roughness": 0.4})), 0);
    assert!(sharpest_edge(&rough) < sharpest_edge(&clear) / 3);

    // Green keeps its index, and the edges in red and blue move.
    let dispersed = draw(&ball_in_room(0.0, json!({"dispersion": 0.2})), 0);
    let [red, green, blue] = [0, 1, 2].map(|channel| {
        let pairs = clear.pixels().zip(dispersed.pixels());
        pairs
            .filter(|(before, after)| before[channel].abs_diff(after[channel]) > 30)
            .count()
    });
    assert!(
        red > 300 && green == 0 && blue > 300,
        "{red} {green} {blue}"
    );
}

/// The linear colour of the middle of a pane, which stands in front of the -Z wall.
fn seen_in_pane(wall_colors: [&str; 6], yaw_deg: f32, tint: &str) -> Vec3 {
    let pane = json!({
        "id": "pane", "piece": "prim.box", "sizeM": [1, 1, 0.01], "yawDeg": yaw_deg,
        "color": tint, "glass": {"dispersion": 0},
    });
    let mut job = glowing_room(wall_colors, 0.0);
    add_element(&mut job, pane);

    let frame = load(&job).evaluate(0).unwrap();
    let pixel = pixel_at(&draw_on(&CPU, &frame), &frame, Vec3::ZERO);
    Srgba(pixel.map(|channel| channel as u8)).linear()
}

#[test]
fn a_pane_tints_what_is_behind_it_and_reflects_more_at_a_slant() {
    // Two surfaces that each reflect F reflect 2F / (1 + F) between them. F is 4% square on, and
    // 8.9% at 60°.
    let dark_behind = ["#fff", "#fff", "#fff", "#fff", "#fff", "#000"];
    for (yaw_deg, expected) in [(0.0, 0.0769), (60.0, 0.1638)] {
        let reflected = seen_in_pane(dark_behind, yaw_deg, "#fff");
        assert!((reflected.y - expected).abs() < 0.004, "{reflected}");
    }

    let light_behind = ["#000", "#000", "#000", "#000", "#000", "#fff"];
    let transmitted = seen_in_pane(light_behind, 0.0, "#80ffc0");
    let expected = Srgba::rgb(0x80ffc0).linear() * (1.0 - 0.0769);
    assert!(transmitted.abs_diff_eq(expected, 0.01), "{transmitted}");
}

#[test]
fn glass_that_cannot_be_drawn_as_asked_is_warned_of() {
    let egg = json!({
        "id": "egg", "piece": "prim.sphere", "sizeM": [0.1, 0.2, 0.1], "glass": {"bounces": 4},
    });
    let mut job = ball_in_room(0.0, json!({}));
    add_element(&mut job, egg);
    job["documents"]["props"] =
        json!([{"id": "flask", "elements": [{"id": "a", "piece": "prim.cylinder", "glass": {}}]}]);

    let warnings = load_warned(&job).warnings();

    let mut paths: Vec<_> = warnings
        .iter()
        .map(|warning| warning.path.as_str())
        .collect();
    paths.sort();
    assert_eq!(
        paths,
        [
            "/documents/props/0/elements/0/glass",
            "/documents/sets/0/elements/7/glass/bounces"
        ]
    );
    assert!(
        warnings
            .iter()
            .all(|warning| warning.code == Code::NoEffect)
    );
}
