//! How a *scan*, which is a cloud of Gaussian splats, is drawn: alone, and among set pieces and
//! characters. A splat is a soft ellipsoid. Its colour is a list of spherical harmonic
//! coefficients, of which the first (the "DC" term) is the same from every side.

use crate::outside::load_at;
use crate::support::*;
use crate::work_folder::WorkFolder;
use glam::{Mat2, Quat, Vec2, Vec3};
use image::RgbaImage;
use reelwright::Code;
use reelwright_draw::{Frame, Pass};
use reelwright_formats::splat::{Cloud, Form, dc_coefficient, write};
use reelwright_render::compare::Difference;
use reelwright_util::{Seed, libm};
use serde_json::{Value, json};

const RED: Vec3 = Vec3::X;
const GREEN: Vec3 = Vec3::Y;
const WHITE: Vec3 = Vec3::ONE;

/// A splat whose standard deviations along its own axes are `scale`.
fn ellipsoid(position: Vec3, scale: Vec3, rotation: Quat, opacity: f32) -> Form {
    let [x, y, z, w] = rotation.to_array();
    Form {
        log_scale: scale.map(libm::logf),
        rotation: [w, x, y, z],
        ..Form::round(position, 1.0, opacity)
    }
}

/// Adds an opaque square of 41×41 flat splats, which lies in the XY plane before `rotation`.
fn add_square(cloud: &mut Cloud, centre: Vec3, side: f32, rotation: Quat, color: Vec3) {
    let scale = Vec3::new(0.03, 0.03, 1e-4) * side;
    for row in 0..41 {
        for column in 0..41 {
            let offset = Vec2::new(column as f32, row as f32) / 40.0 - 0.5;
            let position = centre + rotation * offset.extend(0.0) * side;
            cloud.push(
                ellipsoid(position, scale, rotation, 0.95),
                &[dc_coefficient(color)],
            );
        }
    }
}

/// A job with nothing but a scan, on black, and a level camera 5 m from the origin along +Z.
pub fn job_with_scan(params: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["characters"] = json!([{"id": "plain"}]);
    job["documents"]["style"] = json!({"post": {"grain": 0, "vignette": 0}});
    job["documents"]["sets"] = json!([{
        "id": "studio",
        "elements": [{"id": "scan", "piece": "splat.file", "params": params}]
    }]);
    aim(&mut job, [0.0, 0.0, 5.0], [0.0; 3], 36.0);
    job
}

fn scan_element(job: &mut Value) -> &mut Value {
    &mut set_elements(job)[0]
}

/// Writes a cloud as `scan.ply`, and returns its folder and a job that shows it.
fn folder_and_job(cloud: &Cloud) -> (WorkFolder, Value) {
    let job = job_with_scan(json!({"file": "scan.ply"}));
    let folder = WorkFolder::with(&job);
    folder.write("scan.ply", write(cloud, &[]));
    (folder, job)
}

/// Draws a job's first frame on both back ends, which must agree, and returns the CPU's picture.
fn draw_on_both(folder: &WorkFolder, job: &Value) -> (RgbaImage, Frame) {
    let frame = load_at(folder, job).unwrap().evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);

    let difference = Difference::between(&picture, &draw_on(&WGPU, &frame)).unwrap();
    assert_eq!(difference.fault(Some(Default::default())), None);
    (picture, frame)
}

/// The greatest difference between the channels of two pixels or two pictures.
fn greatest_difference(first: &[u8], second: &[u8]) -> u8 {
    let pairs = first.iter().zip(second);
    pairs
        .map(|(first, second)| first.abs_diff(*second))
        .max()
        .unwrap()
}

/// Where the camera of [`job_with_scan`] sees a point, in pixels. Its lens is 36 mm, as wide as
/// the film, so its focal length is the picture's width.
fn project(point: Vec3) -> Vec2 {
    Vec2::new(point.x, -point.y) * 640.0 / (5.0 - point.z) + Vec2::new(320.0, 180.0)
}

#[test]
fn one_gaussian_is_its_analytic_ellipse() {
    let centre = Vec3::new(1.2, -0.5, 1.0);
    let scale = Vec3::new(0.25, 0.04, 0.1);
    let rotation = Quat::from_scaled_axis(Vec3::new(0.4, -0.7, 0.6));
    let mut cloud = Cloud::new(0);
    cloud.push(
        ellipsoid(centre, scale, rotation, 0.8),
        &[dc_coefficient(RED)],
    );
    let (folder, job) = folder_and_job(&cloud);

    let (picture, _) = draw_on_both(&folder, &job);

    // Every splat is blurred by 0.3 square pixels. To that, each axis of the ellipsoid adds the
    // outer product of its image, which a central difference over 1% of the axis gives.
    let mut covariance = Mat2::IDENTITY * 0.3;
    for axis in 0..3 {
        let step = rotation * Vec3::AXES[axis] * scale[axis] * 0.01;
        let axis_px = (project(centre + step) - project(centre - step)) * 50.0;
        covariance += Mat2::from_cols(axis_px * axis_px.x, axis_px * axis_px.y);
    }
    for (x, y, color) in picture.enumerate_pixels() {
        let offset_px = Vec2::new(x as f32, y as f32) + 0.5 - project(centre);
        let falloff = libm::expf(-offset_px.dot(covariance.inverse() * offset_px) / 2.0);
        let expected_red = 255.0 * 0.8 * falloff;
        let error = (f32::from(color[0]) - expected_red).abs();
        assert!(error <= 1.0, "{x}, {y}: {color:?} for {expected_red}");
        assert_eq!(color[1], 0, "{x}, {y}");
    }
    assert!(picture.pixels().filter(|color| color[0] > 100).count() > 500);
}

#[test]
fn colour_follows_the_view_and_the_nearer_splat_is_in_front() {
    // The third harmonic is 0.4886 times the z of the line of sight. So the splat at the origin
    // is reddish from +Z, bluish from -Z, and grey from the sides.
    let view_dependent = Vec3::new(-0.4, 0.0, 0.4) / 0.4886;
    let mut cloud = Cloud::new(1);
    cloud.push(
        Form::round(Vec3::ZERO, 0.2, 0.9999),
        &[Vec3::ZERO, Vec3::ZERO, view_dependent],
    );
    cloud.push(Form::round(Vec3::X, 0.2, 0.5), &[dc_coefficient(GREEN)]);
    let (folder, mut job) = folder_and_job(&cloud);

    for (camera_m, expected_rgb) in [
        ([0.0, 0.0, 5.0], [227, 126, 25]),
        ([0.0, 0.0, -5.0], [25, 126, 227]),
        ([-5.0, 0.0, 0.0], [126, 127, 126]),
        ([5.0, 0.0, 0.0], [63, 191, 63]),
    ] {
        aim(&mut job, camera_m, [0.0; 3], 36.0);

        let (picture, _) = draw_on_both(&folder, &job);

        let rgb = &picture[(320, 180)].0[..3];
        assert!(
            greatest_difference(rgb, &expected_rgb) <= 2,
            "{camera_m:?}: {rgb:?}"
        );
    }
}

#[test]
fn a_scan_is_stood_up_scaled_placed_cropped_and_tinted() {
    let mut cloud = Cloud::new(0);
    for position in [Vec3::new(0.0, 0.0, 0.5), Vec3::new(0.5, 0.0, 0.0)] {
        cloud.push(Form::round(position, 0.03, 0.999), &[dc_coefficient(WHITE)]);
    }
    let (folder, mut job) = folder_and_job(&cloud);
    // How red the picture is, in sixteenths, above, to the left of, and below the element.
    let reds = |job: &Value| {
        let (picture, frame) = draw_on_both(&folder, job);
        [[0.5, 1.0, 0.0], [-0.5, 0.0, 0.0], [0.5, -1.0, 0.0]]
            .map(|point_m| (pixel_at(&picture, &frame, point_m.into())[0] + 8) / 16)
    };

    scan_element(&mut job)["params"] = json!({"file": "scan.ply", "up": "z", "scale": 2});
    scan_element(&mut job)["positionM"] = json!([0.5, 0, 0]);
    scan_element(&mut job)["yawDeg"] = json!(180);
    assert_eq!(reds(&job), [16, 16, 0]);

    scan_element(&mut job)["params"]["up"] = json!("-z");
    assert_eq!(reds(&job), [0, 16, 16]);

    scan_element(&mut job)["params"]["crop"] = json!({"minM": [0.9, -2, -2], "maxM": [2, 2, 2]});
    assert_eq!(reds(&job), [0, 16, 0]);

    scan_element(&mut job)["color"] = json!("#80ffff");
    scan_element(&mut job)["opacity"] = json!(0.5);
    assert_eq!(reds(&job), [0, 4, 0]);

    scene(&mut job)["elements"] = json!({"scan": {"visible": [{"frame": 0, "value": false}]}});
    assert_eq!(reds(&job), [0, 0, 0]);

    // A crop that keeps no splat is warned of, and so is a size, which a scan ignores.
    scan_element(&mut job)["params"]["crop"]["minM"][0] = json!(1.5);
    scan_element(&mut job)["sizeM"] = json!([2, 2, 2]);
    let warnings = load_at(&folder, &job).unwrap().warnings();
    let codes_and_fields: Vec<_> = warnings
        .iter()
        .map(|warning| (warning.code, warning.path.rsplit('/').next().unwrap()))
        .collect();
    assert_eq!(
        codes_and_fields,
        [(Code::NoEffect, "crop"), (Code::NoEffect, "sizeM")]
    );
}

fn blue_panel(id: &str, position_m: [f32; 3], yaw_deg: f32, opacity: f32) -> Value {
    json!({
        "id": id, "piece": "prim.box", "positionM": position_m, "sizeM": [1.4, 0.5, 0.02],
        "yawDeg": yaw_deg, "color": "#0000ff", "emissive": true, "opacity": opacity
    })
}

#[test]
fn splats_hide_and_are_hidden_by_pieces_panes_and_characters() {
    // The scan is a red wall behind the actor, and a small green square in front.
    let mut cloud = Cloud::new(0);
    add_square(
        &mut cloud,
        Vec3::new(0.0, 0.0, -1.0),
        8.0,
        Quat::IDENTITY,
        RED,
    );
    add_square(
        &mut cloud,
        Vec3::new(0.0, -0.7, 1.0),
        0.6,
        Quat::IDENTITY,
        GREEN,
    );
    let (folder, mut job) = folder_and_job(&cloud);
    set_elements(&mut job).extend([
        blue_panel("through", [1.5, 0.0, -1.0], 40.0, 1.0),
        blue_panel("pane before", [-1.5, 0.5, 0.0], 0.0, 0.5),
        blue_panel("pane behind", [-1.5, -0.5, -2.0], 0.0, 0.5),
    ]);
    scene(&mut job)["actors"] = json!([{"id": "plain", "positionM": [0, -1.2, 0]}]);

    for template in ["biped_toon.v1", "biped_3d.v1"] {
        job["documents"]["characters"][0]["rig"] = json!({"template": template});

        let (picture, frame) = draw_on_both(&folder, &job);

        for (what, point_m, expected_quarters) in [
            (
                "the panel's end before the wall",
                [1.3, 0.0, -1.0],
                [0, 0, 4],
            ),
            (
                "the panel's end behind the wall",
                [1.7, 0.0, -1.0],
                [4, 0, 0],
            ),
            ("the pane before the wall", [-1.5, 0.5, 0.0], [2, 0, 2]),
            ("the pane behind the wall", [-1.5, -0.5, -2.0], [4, 0, 0]),
            ("the square before the actor", [0.1, -0.7, 1.0], [0, 4, 0]),
        ] {
            let rgba = pixel_at(&picture, &frame, point_m.into());
            let quarters = rgba.map(|level| (level + 32) / 64);
            assert_eq!(quarters[..3], expected_quarters, "{what}");
        }

        let mut without_scan = job.clone();
        set_elements(&mut without_scan).remove(0);
        let on_actor_m = Vec3::new(0.0, -0.1, 0.0);
        let expected = pixel_at(&draw(&without_scan, 0), &frame, on_actor_m);
        assert_eq!(pixel_at(&picture, &frame, on_actor_m)[..3], expected[..3]);
    }
}

#[test]
fn a_character_stands_on_a_scanned_floor_with_whole_feet_and_a_shadow() {
    let mut cloud = Cloud::new(0);
    let lying_flat = Quat::from_rotation_x(90f32.to_radians());
    add_square(&mut cloud, Vec3::ZERO, 12.0, lying_flat, RED);
    let (folder, mut job) = folder_and_job(&cloud);
    aim(&mut job, [0.0, 1.4, 3.0], [0.0, 0.6, 0.0], 30.0);
    scene(&mut job)["actors"] = json!([{"id": "plain"}]);

    let mut actor_job = job.clone();
    set_elements(&mut actor_job).clear();
    actor_job["documents"]["style"]["shadow"] = json!({"ground": "none"});
    actor_job["output"]["transparent"] = json!(true);
    let actor_alone = draw(&actor_job, 0);

    for shadow in ["blob", "projected"] {
        job["documents"]["style"]["shadow"] = json!({"ground": shadow});

        let (picture, _) = draw_on_both(&folder, &job);

        let mut shadow_area_px = 0;
        for (x, y, color) in picture.enumerate_pixels() {
            let actor_color = actor_alone[(x, y)].0;
            let is_floor = y >= 200 && actor_color[3] == 0;
            if actor_color[3] == 255 {
                assert!(greatest_difference(&color.0[..3], &actor_color[..3]) <= 2);
            } else if is_floor && color[0] < 220 {
                shadow_area_px += 1;
            }
        }
        assert!(
            (500..20_000).contains(&shadow_area_px),
            "{shadow}: {shadow_area_px}"
        );
    }
}

/// Three thousand translucent splats that fill a cube 4 m wide round the origin.
fn cube_of_random_splats() -> Cloud {
    let mut cloud = Cloud::new(0);
    for splat in 0..3000 {
        let seed = Seed(3).at(splat);
        let random_vector =
            |name: &str| Vec3::from([0, 1, 2].map(|axis| seed.named(name).at(axis).unit()));

        let position = random_vector("place") * 4.0 - 2.0;
        let scale = random_vector("scale") * 0.15 + 0.01;
        let rotation = Quat::from_scaled_axis(random_vector("turn") * 3.0);
        let color = dc_coefficient(random_vector("color"));
        cloud.push(ellipsoid(position, scale, rotation, 0.4), &[color]);
    }
    cloud
}

fn count_view_items(frame: &Frame) -> usize {
    let counts = frame.passes.iter().map(|pass| match pass {
        Pass::View { view, .. } => view.items.len(),
        _ => 0,
    });
    counts.sum()
}

#[test]
fn cutting_leaves_no_seams_and_nothing_that_is_kept_changes_a_byte() {
    let (folder, mut job) = folder_and_job(&cube_of_random_splats());
    let (whole, _) = draw_on_both(&folder, &job);

    // A nearly invisible ball inside the cloud makes it be cut into slices, by depth.
    let ball = json!({"id": "ghost", "piece": "prim.sphere", "sizeM": [2, 2, 2], "opacity": 0.004});
    add_element(&mut job, ball);
    job["documents"]["style"]["line"] = json!({"setWeightPx1080": 0});
    let (sliced, frame) = draw_on_both(&folder, &job);
    assert!(count_view_items(&frame) > 2);
    assert!(greatest_difference(&whole, &sliced) <= 3);

    // A player that has cached other frames agrees with a new one on a single thread.
    scene(&mut job)["actors"] = json!([{
        "id": "plain",
        "positionM": [{"frame": 0, "value": [-2, -1, 0]}, {"frame": 40, "value": [2, -1, 0]}]
    }]);
    let player = load_at(&folder, &job).unwrap();
    for frame in [0, 20, 0] {
        let one_thread = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap();
        let fresh = one_thread.install(|| {
            let new_player = load_at(&folder, &job).unwrap();
            new_player.evaluate(frame).unwrap().digest()
        });
        assert_eq!(player.evaluate(frame).unwrap().digest(), fresh);
    }

    // Each export warns about the scan.
    folder.write("job.json", job.to_string());
    folder
        .run("export riv job.json --out a.riv --frames 0")
        .assert_says("scans");
    folder
        .run("export gltf job.json --out a.glb --frames 0")
        .assert_says("scans");
}
