//! How Gaussian splats are drawn, alone and among other things.

use crate::desk::Desk;
use crate::outside::load_at;
use crate::support::*;
use glam::{Mat2, Quat, Vec2, Vec3};
use image::RgbaImage;
use reelwright::Code;
use reelwright_draw::{Frame, Pass};
use reelwright_formats::splat::{Cloud, Form, flat_coefficient, write};
use reelwright_render::compare::Difference;
use serde_json::{Value, json};

const RED: Vec3 = Vec3::X;

fn shaped(position: Vec3, scale: Vec3, turn: Quat, opacity: f32) -> Form {
    let (log_scale, [x, y, z, w]) = (scale.map(reelwright_util::libm::logf), turn.to_array());
    Form {
        log_scale,
        rotation: [w, x, y, z],
        ..Form::round(position, 1.0, opacity)
    }
}

/// Adds an opaque square of flat splats, 41 a side, in a turned XY plane.
fn add_sheet(cloud: &mut Cloud, centre: Vec3, side: f32, turn: Quat, color: Vec3) {
    for place in (0..41 * 41).map(|at| Vec2::new((at % 41) as f32, (at / 41) as f32) / 40.0 - 0.5) {
        let form = shaped(
            centre + turn * place.extend(0.0) * side,
            Vec3::new(0.03, 0.03, 1e-4) * side,
            turn,
            0.95,
        );
        cloud.push(form, &[flat_coefficient(color)]);
    }
}

/// A job with nothing but a scan, on black, and a level camera 5 m from the origin.
pub fn scanned(params: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["characters"] = json!([{"id": "plain"}]);
    job["documents"]["style"] = json!({"post": {"grain": 0, "vignette": 0}});
    job["documents"]["sets"] = json!([{"id": "studio", "elements": [{"id": "scan", "piece": "splat.file", "params": params}]}]);
    aim(&mut job, [0.0, 0.0, 5.0], [0.0; 3], 36.0);
    job
}

fn scan(job: &mut Value) -> &mut Value {
    &mut job["documents"]["sets"][0]["elements"][0]
}

fn desk_with(cloud: &Cloud) -> (Desk, Value) {
    let job = scanned(json!({"file": "scan.ply"}));
    let desk = Desk::with(&job);
    desk.write("scan.ply", write(cloud, &[]));
    (desk, job)
}

/// It is drawn on both back ends, which must agree.
fn drawn(desk: &Desk, job: &Value) -> (RgbaImage, Frame) {
    let frame = load_at(desk, job).unwrap().evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);
    assert_eq!(
        Difference::between(&picture, &draw_on(&WGPU, &frame))
            .unwrap()
            .fault(Some(Default::default())),
        None
    );
    (picture, frame)
}

fn greatest_gap(a: &RgbaImage, b: &RgbaImage) -> u8 {
    a.iter()
        .zip(b.iter())
        .map(|(a, b)| a.abs_diff(*b))
        .max()
        .unwrap()
}

#[test]
fn one_gaussian_is_its_analytic_ellipse() {
    let (centre, scale) = (Vec3::new(1.2, -0.5, 1.0), Vec3::new(0.25, 0.04, 0.1));
    let (turn, mut cloud) = (
        Quat::from_scaled_axis(Vec3::new(0.4, -0.7, 0.6)),
        Cloud::new(0),
    );
    cloud.push(shaped(centre, scale, turn, 0.8), &[flat_coefficient(RED)]);
    let (desk, job) = desk_with(&cloud);
    let (picture, _) = drawn(&desk, &job);
    // A 36 mm lens has a focal length of the picture's width. Each axis of the ellipsoid adds its own image's square.
    let pixel = |point: Vec3| {
        Vec2::new(point.x, -point.y) * 640.0 / (5.0 - point.z) + Vec2::new(320.0, 180.0)
    };
    let covariance = (0..3).fold(Mat2::IDENTITY * 0.3, |sum, axis| {
        let step = turn * Vec3::AXES[axis] * scale[axis] * 0.01;
        let image = (pixel(centre + step) - pixel(centre - step)) * 50.0;
        sum + Mat2::from_cols(image * image.x, image * image.y)
    });
    for (x, y, color) in picture.enumerate_pixels() {
        let offset = Vec2::new(x as f32, y as f32) + 0.5 - pixel(centre);
        let wanted = 255.0
            * 0.8
            * reelwright_util::libm::expf(-offset.dot(covariance.inverse() * offset) / 2.0);
        assert!(
            (f32::from(color[0]) - wanted).abs() <= 1.0 && color[1] == 0,
            "{x}, {y}: {color:?} for {wanted}"
        );
    }
    assert!(picture.pixels().filter(|color| color[0] > 100).count() > 500);
}

#[test]
fn colour_follows_the_view_and_the_nearer_splat_is_in_front() {
    // The third harmonic is 0.4886 times the z of the line of sight.
    let (mut cloud, sheen) = (Cloud::new(1), Vec3::new(-0.4, 0.0, 0.4) / 0.4886);
    cloud.push(
        Form::round(Vec3::ZERO, 0.2, 0.9999),
        &[Vec3::ZERO, Vec3::ZERO, sheen],
    );
    cloud.push(Form::round(Vec3::X, 0.2, 0.5), &[flat_coefficient(Vec3::Y)]);
    let (desk, mut job) = desk_with(&cloud);
    let mut from = |position_m: [f32; 3], wanted: [u8; 3]| {
        aim(&mut job, position_m, [0.0; 3], 36.0);
        let color = drawn(&desk, &job).0[(320, 180)];
        assert!(
            (0..3).all(|channel| color[channel].abs_diff(wanted[channel]) <= 2),
            "{position_m:?}: {color:?}"
        );
    };
    from([0.0, 0.0, 5.0], [227, 126, 25]);
    from([0.0, 0.0, -5.0], [25, 126, 227]);
    from([-5.0, 0.0, 0.0], [126, 127, 126]);
    from([5.0, 0.0, 0.0], [63, 191, 63]);
}

#[test]
fn a_scan_is_stood_up_scaled_placed_cropped_and_tinted() {
    let mut cloud = Cloud::new(0);
    cloud.push(
        Form::round(Vec3::new(0.0, 0.0, 0.5), 0.03, 0.999),
        &[flat_coefficient(Vec3::ONE)],
    );
    cloud.push(
        Form::round(Vec3::new(0.5, 0.0, 0.0), 0.03, 0.999),
        &[flat_coefficient(Vec3::ONE)],
    );
    let (desk, mut job) = desk_with(&cloud);
    scan(&mut job)["params"] = json!({"file": "scan.ply", "up": "z", "scale": 2});
    (scan(&mut job)["positionM"], scan(&mut job)["yawDeg"]) = (json!([0.5, 0, 0]), json!(180));
    let reds = |job: &Value| {
        let (picture, frame) = drawn(&desk, job);
        [[0.5, 1.0, 0.0], [-0.5, 0.0, 0.0], [0.5, -1.0, 0.0]]
            .map(|at| (pixel_at(&picture, &frame, at.into())[0] + 8) / 16)
    };
    assert_eq!(reds(&job), [16, 16, 0]);
    scan(&mut job)["params"]["up"] = json!("-z");
    assert_eq!(reds(&job), [0, 16, 16]);
    scan(&mut job)["params"]["crop"] = json!({"minM": [0.9, -2, -2], "maxM": [2, 2, 2]});
    assert_eq!(reds(&job), [0, 16, 0]);
    (scan(&mut job)["color"], scan(&mut job)["opacity"]) = (json!("#80ffff"), json!(0.5));
    assert_eq!(reds(&job), [0, 4, 0]);
    scene(&mut job)["elements"] = json!({"scan": {"visible": [{"frame": 0, "value": false}]}});
    assert_eq!(reds(&job), [0, 0, 0]);

    scan(&mut job)["params"]["crop"]["minM"][0] = json!(1.5);
    scan(&mut job)["sizeM"] = json!([2, 2, 2]);
    let player = load_at(&desk, &job).unwrap();
    let warnings = player.warnings();
    let warned = warnings
        .iter()
        .map(|warning| (warning.code, warning.path.rsplit('/').next().unwrap()));
    assert_eq!(
        Vec::from_iter(warned),
        [(Code::NoEffect, "sizeM"), (Code::NoEffect, "crop")]
    );
}

#[test]
fn splats_hide_and_are_hidden_by_pieces_panes_and_characters() {
    let mut cloud = Cloud::new(0);
    add_sheet(
        &mut cloud,
        Vec3::new(0.0, 0.0, -1.0),
        8.0,
        Quat::IDENTITY,
        RED,
    );
    add_sheet(
        &mut cloud,
        Vec3::new(0.0, -0.7, 1.0),
        0.6,
        Quat::IDENTITY,
        Vec3::Y,
    );
    let (desk, mut job) = desk_with(&cloud);
    let slab = |id: &str, position_m: [f32; 3], yaw_deg: f32, opacity: f32| {
        json!({"id": id, "piece": "prim.box", "positionM": position_m, "sizeM": [1.4, 0.5, 0.02], "yawDeg": yaw_deg,
            "color": "#0000ff", "emissive": true, "opacity": opacity})
    };
    add_element(&mut job, slab("through", [1.5, 0.0, -1.0], 40.0, 1.0));
    add_element(&mut job, slab("pane before", [-1.5, 0.5, 0.0], 0.0, 0.5));
    add_element(&mut job, slab("pane behind", [-1.5, -0.5, -2.0], 0.0, 0.5));
    for template in ["biped_toon.v1", "biped_3d.v1"] {
        job["documents"]["characters"][0]["rig"] = json!({"template": template});
        scene(&mut job)["actors"] = json!([{"id": "plain", "positionM": [0, -1.2, 0]}]);
        let (picture, frame) = drawn(&desk, &job);
        let at = |point_m: [f32; 3]| {
            <[_; 3]>::try_from(&pixel_at(&picture, &frame, point_m.into())[..3]).unwrap()
        };
        let coarse = |point_m| at(point_m).map(|level| (level + 32) / 64);
        assert_eq!(
            [coarse([1.3, 0.0, -1.0]), coarse([1.7, 0.0, -1.0])],
            [[0, 0, 4], [4, 0, 0]]
        );
        assert_eq!(
            [coarse([-1.5, 0.5, 0.0]), coarse([-1.5, -0.5, -2.0])],
            [[2, 0, 2], [4, 0, 0]]
        );
        assert_eq!(coarse([0.1, -0.7, 1.0]), [0, 4, 0]);
        let mut bare = job.clone();
        bare["documents"]["sets"][0]["elements"]
            .as_array_mut()
            .unwrap()
            .remove(0);
        assert_eq!(
            at([0.0, -0.1, 0.0]),
            pixel_at(&draw(&bare, 0), &frame, Vec3::new(0.0, -0.1, 0.0))[..3]
        );
    }
}

#[test]
fn a_character_stands_on_a_scanned_floor_with_whole_feet_and_a_shadow() {
    let mut cloud = Cloud::new(0);
    add_sheet(
        &mut cloud,
        Vec3::ZERO,
        12.0,
        Quat::from_rotation_x(90f32.to_radians()),
        RED,
    );
    let (desk, mut job) = desk_with(&cloud);
    aim(&mut job, [0.0, 1.4, 3.0], [0.0, 0.6, 0.0], 30.0);
    scene(&mut job)["actors"] = json!([{"id": "plain"}]);
    let mut alone = job.clone();
    alone["documents"]["sets"][0]["elements"] = json!([]);
    alone["documents"]["style"]["shadow"] = json!({"ground": "none"});
    alone["output"]["transparent"] = json!(true);
    let alone = draw(&alone, 0);
    for shadow in ["blob", "projected"] {
        job["documents"]["style"]["shadow"] = json!({"ground": shadow});
        let (picture, _) = drawn(&desk, &job);
        let pairs = || picture.pixels().zip(alone.pixels());
        assert!(pairs().all(
            |(staged, own)| own[3] < 255 || (0..3).all(|at| staged[at].abs_diff(own[at]) <= 2)
        ));
        let shaded = pairs()
            .skip(640 * 200)
            .filter(|(staged, own)| own[3] == 0 && staged[0] < 220)
            .count();
        assert!((500..20_000).contains(&shaded), "{shadow}: {shaded}");
    }
}

#[test]
fn cutting_leaves_no_seams_and_nothing_that_is_kept_changes_a_byte() {
    let (mut cloud, seed) = (Cloud::new(0), reelwright_util::Seed(3));
    for seed in (0..3000).map(|splat| seed.at(splat)) {
        let vector =
            |name: &str| Vec3::from([0, 1, 2].map(|axis| seed.named(name).at(axis).unit()));
        let turn = Quat::from_scaled_axis(vector("turn") * 3.0);
        let form = shaped(
            vector("place") * 4.0 - 2.0,
            vector("scale") * 0.15 + 0.01,
            turn,
            0.4,
        );
        cloud.push(form, &[flat_coefficient(vector("color"))]);
    }
    let (desk, mut job) = desk_with(&cloud);
    let (plain, _) = drawn(&desk, &job);
    add_element(
        &mut job,
        json!({"id": "ghost", "piece": "prim.sphere", "sizeM": [2, 2, 2], "opacity": 0.004}),
    );
    job["documents"]["style"]["line"] = json!({"setWeightPx1080": 0});
    let (cut, frame) = drawn(&desk, &job);
    let sheets = |pass: &Pass| {
        if let Pass::View { view, .. } = pass {
            view.items.len()
        } else {
            0
        }
    };
    assert!(frame.passes.iter().map(sheets).sum::<usize>() > 2 && greatest_gap(&plain, &cut) <= 3);

    scene(&mut job)["actors"] = json!([{"id": "plain", "positionM": [{"frame": 0, "value": [-2, -1, 0]}, {"frame": 40, "value": [2, -1, 0]}]}]);
    let player = load_at(&desk, &job).unwrap();
    let fresh = |frame: u32| {
        let pool = rayon::ThreadPoolBuilder::new()
            .num_threads(1)
            .build()
            .unwrap();
        pool.install(|| {
            load_at(&desk, &job)
                .unwrap()
                .evaluate(frame)
                .unwrap()
                .digest()
        })
    };
    assert_eq!(
        [0, 20, 0].map(|frame| player.evaluate(frame).unwrap().digest()),
        [0, 20, 0].map(fresh)
    );
    desk.write("job.json", job.to_string());
    for export in ["riv job.json --out a.riv", "gltf job.json --out a.glb"] {
        assert!(
            desk.run(&format!("export {export} --frames 0"))
                .err
                .contains("scans"),
            "{export}"
        );
    }
}
