//! Making a cloud of Gaussian splats from pictures.
//!
//! `splat capture` renders a set from many cameras into a folder in Nerfstudio's layout, whose
//! `transforms.json` lists the cameras. `splat train` *fits* splats to such a folder by gradient
//! descent. A fit is scored by its PSNR, in decibels, on views that were held out of training.

use crate::outside::damaged;
use crate::preload::reelwright_with;
use crate::scan_files::{convert_with_splat_transform, random_cloud, read_with_plyfile};
use crate::support::*;
use crate::work_folder::{CommandOutput, WorkFolder, signal, wait_until};
use glam::{Mat4, Vec2, Vec3};
use reelwright_draw::{Camera, Picture};
use reelwright_formats::splat::{Cloud, Form, read_points, split_row_mut};
use reelwright_splat::fit::{Distortion, Fit, Gradient, Photo, Settings};
use reelwright_splat::{PinholeCamera, render_cloud};
use reelwright_util::{Digest, PremulRgba, SizePx, libm};
use serde_json::{Value, json};

fn camera_facing_origin(
    position: Vec3,
    roll_deg: f32,
    lens_mm: f32,
    size: SizePx,
) -> PinholeCamera {
    PinholeCamera::of(&Camera::looking_at(
        position,
        Vec3::ZERO,
        roll_deg,
        lens_mm,
        size,
    ))
}

/// Eleven splats, two of which take the rarer paths through the gradient's formulas.
fn cloud_with_edge_cases() -> Cloud {
    let mut cloud = random_cloud(10, 3);

    // This one is so far outside the picture that the stretch of perspective is clamped.
    let off_screen = Form {
        position: Vec3::new(3.4, 0.2, -0.3),
        log_scale: Vec3::new(0.0, -0.6, -0.3),
        ..*cloud.forms().next().unwrap()
    };
    cloud.push(off_screen, &[]);

    // This one's quaternion is not of unit length.
    let (first, _) = split_row_mut(&mut cloud.values[..Form::FLOATS]);
    first.rotation = first.rotation.map(|component| component * 1.7);
    cloud
}

/// A translucent colour ramp, with every seventh pixel masked out, from a camera that is rolled
/// and whose pixels are not square.
fn photo_of_ramp() -> Photo {
    let size = SizePx::new(40, 24);
    let mut camera = camera_facing_origin(Vec3::new(0.5, 1.0, 3.0), 10.0, 30.0, size);
    camera.focal_px.y *= 1.2;
    // Where a splat is cut off its alpha has a step, which has no slope for a difference to match.
    camera.min_alpha = 1e-7;

    let pixels = (0..size.area())
        .map(|index| PremulRgba([(index % 40 * 5) as u8, (index / 40 * 8) as u8, 90, 220]))
        .collect();
    Photo {
        camera,
        picture: Picture { size, pixels },
        mask: (0..size.area()).map(|index| index % 7 > 0).collect(),
    }
}

#[test]
fn gradients_match_finite_differences() {
    let cloud = cloud_with_edge_cases();
    let photo = photo_of_ramp();
    let background = Vec3::new(0.2, 0.7, 0.4);
    let parameter_count = cloud.row_floats();
    let loss_after = |splat: usize, parameter: usize, step: f32| {
        let mut changed = cloud.clone();
        changed.values[splat * parameter_count + parameter] += step;
        Gradient::of(&changed, &photo, background).loss
    };

    let gradient = Gradient::of(&cloud, &photo, background);

    // For each parameter, its steepest slope over all splats, as a multiple of the tolerance.
    let mut steepest = vec![0.0f32; parameter_count];
    for (splat, rank) in gradient.ranks(cloud.count()).into_iter().enumerate() {
        let mut slopes = vec![0.0; parameter_count];
        gradient.write_row_gradient(rank.unwrap(), cloud.row(splat), &mut slopes);

        for (parameter, slope) in slopes.into_iter().enumerate() {
            let is_position = parameter < 3;
            let step = if is_position { 0.002 } else { 0.01 };
            let rise = loss_after(splat, parameter, step) - loss_after(splat, parameter, -step);
            let estimate = rise as f32 / (2.0 * step);
            let tolerance = 0.01 * estimate.abs() + 1e-4 / step;
            assert!(
                (slope - estimate).abs() < tolerance,
                "{splat}, {parameter}: {slope} for {estimate}"
            );
            steepest[parameter] = steepest[parameter].max(slope.abs() / tolerance);
        }
    }

    // No parameter passed merely because all of its slopes are near zero.
    assert!(steepest.iter().all(|&ratio| ratio > 20.0), "{steepest:?}");
}

/// A job with only a style and a set: a lamplit room, whose wall at +X is red.
fn room() -> Value {
    let colors = [
        "#d04020", "#20a040", "#e0e0d0", "#806040", "#3050c0", "#d0c030",
    ];
    let lighting = json!({"id": "on", "practicals": [{"positionM": [1, 0, 0], "radiusM": 2}]});
    let mut job = closed_room(colors, 0.0, 0.0, lighting);

    // The set's own ceiling takes the place of the wall at +Y.
    set_elements(&mut job).remove(2);
    let set = &mut job["documents"]["sets"][0];
    set["ceilingM"] = json!(1.25);
    set["bounds"] = json!({"minX": -2, "maxX": 2, "minZ": -1.5, "maxZ": 1.6});

    let documents = job["documents"].as_object_mut().unwrap();
    documents.retain(|name, _| name == "style" || name == "sets");
    job
}

/// Runs a `splat` subcommand that must succeed, and returns its JSON report.
fn splat_report(folder: &WorkFolder, subcommand: &str) -> Value {
    let printed = folder.run(&format!("splat {subcommand} --json")).ok();
    serde_json::from_str(&printed).unwrap()
}

fn psnr_db(report: &Value, name: &str) -> f64 {
    report["psnrDb"][name].as_f64().unwrap()
}

fn first_warning(report: &Value) -> &str {
    report["warnings"][0]["message"].as_str().unwrap()
}

fn read_transforms(folder: &WorkFolder, capture: &str) -> Value {
    serde_json::from_slice(&folder.read(&format!("{capture}/transforms.json"))).unwrap()
}

/// How many of the points that a capture of [`room`] gives to start a fit lie on the ceiling.
fn count_points_on_ceiling(folder: &WorkFolder, capture: &str) -> usize {
    let points = read_points(&folder.read(&format!("{capture}/sparse_pc.ply"))).unwrap();
    points
        .iter()
        .filter(|point| (point.position.y - 1.25).abs() < 1e-4)
        .count()
}

/// How far a capture's highest camera is above its lowest.
fn camera_height_range_m(folder: &WorkFolder, capture: &str) -> f64 {
    let mut lowest_m = f64::MAX;
    let mut highest_m = f64::MIN;
    for frame in read_transforms(folder, capture)["frames"]
        .as_array()
        .unwrap()
    {
        let height_m = frame["transform_matrix"][1][3].as_f64().unwrap();
        lowest_m = lowest_m.min(height_m);
        highest_m = highest_m.max(height_m);
    }
    highest_m - lowest_m
}

/// The pixel of a 48×27 captured frame that shows a point, if it is in view. This follows
/// Nerfstudio's conventions: matrices are listed by rows, and a camera looks along -Z with +Y up.
fn project_as_nerfstudio(transforms: &Value, frame: &Value, point_m: Vec3) -> Option<(u32, u32)> {
    let number = |name: &str| transforms[name].as_f64().unwrap() as f32;
    let rows: [[f32; 4]; 4] = serde_json::from_value(frame["transform_matrix"].clone()).unwrap();
    let world_from_camera = Mat4::from_cols_array_2d(&rows).transpose();

    let in_camera_m = world_from_camera.inverse().transform_point3(point_m);
    let depth_m = -in_camera_m.z;
    let x = number("cx") + number("fl_x") * in_camera_m.x / depth_m;
    let y = number("cy") - number("fl_x") * in_camera_m.y / depth_m;

    let is_in_view = depth_m > 0.0 && x.min(y) > 0.0 && x < 48.0 && y < 27.0;
    is_in_view.then_some((x as u32, y as u32))
}

/// Asserts that the middle of [`room`]'s red wall is red in each picture whose camera sees it.
fn assert_cameras_match_pictures(folder: &WorkFolder, capture: &str) {
    let transforms = read_transforms(folder, capture);
    assert_eq!(transforms["w"], 48);
    assert_eq!(transforms["h"], 27);

    let mut view_count = 0;
    for frame in transforms["frames"].as_array().unwrap() {
        let Some(pixel) = project_as_nerfstudio(&transforms, frame, Vec3::X * 2.0) else {
            continue;
        };
        let path = folder
            .path(capture)
            .join(frame["file_path"].as_str().unwrap());
        let [red, green, blue] = image::open(path).unwrap().into_rgb8()[pixel].0;
        assert!(red / 2 > green.max(blue), "{frame}");
        view_count += 1;
    }
    assert!(view_count > 5);
}

#[test]
fn a_ring_leaves_the_ceiling_unseen_and_a_sphere_does_not() {
    let folder = WorkFolder::with(&room());
    let capture = |rig: &str| {
        let subcommand =
            format!("capture job.json --rig {rig} --out {rig} --views 60 --size 48x27");
        splat_report(&folder, &subcommand)
    };

    let ring = capture("ring");
    assert_eq!(ring["warnings"][0]["code"], "capture.unseen");
    assert!(first_warning(&ring).contains("100% of the ceiling"));
    assert_eq!(count_points_on_ceiling(&folder, "ring"), 0);
    assert!(camera_height_range_m(&folder, "ring") < 1e-3);

    let sphere = capture("sphere");
    assert_eq!(sphere["warnings"], json!([]));
    assert!(count_points_on_ceiling(&folder, "sphere") > 3000);
    assert!(camera_height_range_m(&folder, "sphere") > 1.5);
    assert_cameras_match_pictures(&folder, "sphere");
    let points = read_with_plyfile(&folder, "sphere/sparse_pc.ply");
    assert_eq!(points["vertex"]["red"].as_array().unwrap().len(), 60 * 667);

    for flags in [
        "--out sphere",
        "--out new --set studi",
        "--out new --lighting off",
        "--out new --size 5000x10",
    ] {
        let run = folder.run(&format!("splat capture job.json {flags}"));
        assert_eq!(run.status, 2, "{flags}");
    }
    assert_eq!(folder.files(""), ["job.json", "ring", "sphere"]);
}

#[test]
fn views_with_no_shading_are_warned_of() {
    let mut job = room();
    job["documents"]["style"]["shading"] = json!({"model": "flat"});

    let report = splat_report(
        &WorkFolder::with(&job),
        "capture job.json --out flat --views 8",
    );

    assert_eq!(report["warnings"][0]["code"], "capture.flat");
}

/// A folder whose subfolder `room` holds a capture of [`room`].
fn folder_with_capture() -> WorkFolder {
    let folder = WorkFolder::with(&room());
    folder
        .run("splat capture job.json --out room --views 48 --size 48x27")
        .ok();
    folder
}

#[test]
fn a_fit_beats_its_baselines_keeps_its_settings_and_spares_a_longer_one() {
    let folder = folder_with_capture();

    let train = "train room --out fit.ply --steps 600 --max-splats 2000 --seed 5";
    let trained = splat_report(&folder, train);

    let fit_db = psnr_db(&trained, "fit");
    let baseline_db = psnr_db(&trained, "untrained").max(psnr_db(&trained, "nearestImage"));
    assert!(fit_db > 26.0, "{trained}");
    assert!(fit_db > baseline_db + 5.0, "{trained}");
    assert_eq!(trained["heldOutViews"], 6);
    assert!(
        (1500..=2000).contains(&trained["splats"].as_u64().unwrap()),
        "{trained}"
    );

    let info = splat_report(&folder, "info fit.ply");
    assert_eq!(info["fit"]["settings"], trained["settings"]);
    assert_eq!(trained["settings"]["seed"], 5);

    // Other programs read the file, though it holds the settings.
    let ply = read_with_plyfile(&folder, "fit.ply");
    assert_eq!(
        ply["vertex"]["opacity"].as_array().unwrap().len(),
        info["count"]
    );
    convert_with_splat_transform(&folder, "fit.ply", "small.compressed.ply");
    let compressed_info = splat_report(&folder, "info small.compressed.ply");
    assert_eq!(compressed_info["count"], info["count"]);

    // A shorter fit replaces neither a longer one nor any other file, unless it is forced to.
    let long_fit = folder.read("fit.ply");
    let train_briefly = |flags: &str| {
        folder.run(&format!(
            "splat train room --steps 5 --max-splats 100 {flags}"
        ))
    };
    train_briefly("--out fit.ply").assert_refused("600 steps");
    assert!(folder.read("fit.ply") == long_fit);
    assert_eq!(train_briefly("--out room/sparse_pc.ply").status, 2);

    train_briefly("--out fit.ply --force").ok();
    let info = splat_report(&folder, "info fit.ply");
    assert_eq!(info["fit"]["settings"]["steps"], 5);
}

#[test]
fn a_stopped_fit_resumes_to_the_same_bytes_on_any_threads() {
    let folder = folder_with_capture();
    let train = |flags: &str| format!("splat train room --steps 500 --max-splats 1000 {flags}");
    folder.run(&train("--out whole.ply --threads 1")).ok();

    let checkpoint = folder.path("parts.ply.checkpoint");
    let mut run = folder.start(&train("--out parts.ply"));
    wait_until("a checkpoint", || checkpoint.exists());
    signal("TERM", run.id());
    assert_eq!(run.wait().unwrap().code(), Some(143));

    let other_seed = folder.run(&train("--out parts.ply --seed 1"));
    other_seed.assert_refused("other pictures or settings");

    folder.run(&train("--out parts.ply --threads 3")).ok();
    assert!(folder.read("whole.ply") == folder.read("parts.ply"));
    assert!(!checkpoint.exists());
}

#[cfg(target_os = "linux")]
#[test]
fn a_stopped_fit_is_given_as_long_as_it_needs_to_save() {
    // The first file is the checkpoint of step 0, and the second is the finished fit.
    const SIGNAL_AND_SLOW_DISK: &str = "
        #include <signal.h>
        #include <unistd.h>
        int rename(const char *from, const char *to) {
            static int count;
            if (++count == 2) { raise(SIGTERM); sleep(2); }
            return REAL(rename)(from, to);
        }";
    let folder = folder_with_capture();
    let train = "splat train room --steps 2 --max-splats 1000 --out fit.ply";

    CommandOutput::of(&mut reelwright_with(&folder, SIGNAL_AND_SLOW_DISK, train)).ok();

    assert_eq!(
        splat_report(&folder, "info fit.ply")["fit"]["settings"]["steps"],
        2
    );
}

/// Fits a small cloud to three pictures. After step `reload_at_step`, if one is given, the fit is
/// replaced by what is read back from its checkpoint, and damaged checkpoints must be refused.
fn fit_small_cloud(reload_at_step: Option<u32>) -> Cloud {
    let photos = [-1.0, 0.0, 1.0].map(|x| {
        let camera = camera_facing_origin(Vec3::new(x, 0.0, 3.0), 0.0, 30.0, SizePx::new(32, 20));
        let picture = render_cloud(&random_cloud(60, 0), &camera);
        Photo {
            camera,
            picture,
            mask: Vec::new(),
        }
    });
    let key = Digest([7; 32]);
    let settings = Settings {
        steps: 200,
        max_splats: 40,
        sh_degree: 1,
        seed: 0,
        max_width: 32,
        hold_out: 0,
    };

    let mut fit = Fit::new(random_cloud(20, 1), settings);
    while !fit.is_finished() {
        fit.advance(&photos);
        if Some(fit.step) == reload_at_step {
            let checkpoint = fit.to_bytes(key);
            for copy in damaged(&checkpoint, 20) {
                // Damage may by chance write the byte that was already there.
                let is_accepted = Fit::from_bytes(&copy, key, settings).is_some();
                assert_eq!(is_accepted, copy == checkpoint);
            }
            fit = Fit::from_bytes(&checkpoint, key, settings).unwrap();
        }
    }
    fit.cloud
}

#[test]
fn a_checkpoint_holds_all_of_a_fit_and_a_damaged_one_is_refused() {
    let uninterrupted = fit_small_cloud(None);
    let reloaded = fit_small_cloud(Some(73));

    assert!(uninterrupted == reloaded);
    assert!(
        uninterrupted.count() > 20,
        "the fit should have added splats"
    );
}

/// Rewrites a 48-pixel-wide capture's cameras as NeRF's synthetic data sets have them: a field of
/// view in place of a focal length, paths with no extension, and no points. One frame is held out.
fn in_nerf_synthetic_layout(transforms: &Value) -> Value {
    let mut frames = Vec::new();
    for frame in transforms["frames"].as_array().unwrap() {
        let path = frame["file_path"]
            .as_str()
            .unwrap()
            .trim_end_matches(".png");
        frames.push(json!({
            "file_path": format!("./{path}"),
            "rotation": 0.1,
            "transform_matrix": frame["transform_matrix"]
        }));
    }

    let field_of_view_rad = 2.0 * libm::atan(24.0 / transforms["fl_x"].as_f64().unwrap());
    json!({
        "camera_angle_x": field_of_view_rad,
        "test_filenames": [frames[20]["file_path"]],
        "frames": frames
    })
}

#[test]
fn another_tools_folder_is_fitted_and_a_wrong_one_is_named() {
    let folder = folder_with_capture();
    let ours = read_transforms(&folder, "room");
    folder.write(
        "room/theirs.json",
        in_nerf_synthetic_layout(&ours).to_string(),
    );

    let train = "train room/theirs.json --out fit.ply --steps 500 --max-splats 2000";
    let trained = splat_report(&folder, train);

    assert_eq!(trained["heldOutViews"], 1);
    assert!(first_warning(&trained).contains("no points"));
    assert!(
        psnr_db(&trained, "fit") > psnr_db(&trained, "untrained") + 5.0,
        "{trained}"
    );

    for (pointer, wrong_value, reason) in [
        ("/frames/3/file_path", json!("gone.png"), "gone.png"),
        (
            "/frames/3/transform_matrix/0",
            json!([0, 0, 0, 0]),
            "not a rotation",
        ),
        ("/fl_x", json!(0), "no focal length"),
        ("/h", json!(48), "not the shape"),
        (
            "/camera_model",
            json!("EQUIRECTANGULAR"),
            "pinhole or fisheye",
        ),
        ("/ply_file_path", json!("transforms.json"), "not a PLY"),
        ("/frames", json!([]), "no frames"),
    ] {
        let mut wrong = ours.clone();
        *wrong.pointer_mut(pointer).unwrap() = wrong_value;
        folder.write("room/theirs.json", wrong.to_string());

        folder.run(&format!("splat {train}")).assert_refused(reason);
    }
}

#[test]
fn a_lenses_distortion_is_undone_as_opencv_defines_it() {
    let size = SizePx::new(200, 200);
    let mut camera = camera_facing_origin(Vec3::Z, 0.0, 18.0, size);
    camera.focal_px = Vec2::splat(100.0);
    // A pixel's red and green are its own x and y, so an undistorted one says where it came from.
    let pixels = (0..size.area())
        .map(|index| PremulRgba([(index % 200) as u8, (index / 200) as u8, 0, 255]))
        .collect();
    let photo = Photo {
        camera,
        picture: Picture { size, pixels },
        mask: Vec::new(),
    };

    let plain = photo.undistorted(Distortion::Plain {
        radial: [0.2, 0.1, 0.0, 0.0],
        tangential: Vec2::new(0.05, -0.03),
    });
    let fisheye = photo.undistorted(Distortion::Fisheye { radial: [0.0; 4] });

    // In focal lengths from the middle, pixel (160, 60) is at x = 0.605, y = -0.395, so r² = 0.522.
    // Its radial factor is 1 + 0.2 r² + 0.1 r⁴ = 1.1317. With the tangential terms:
    //   x' =  0.605 × 1.1317 - 0.0239 - 0.0376
    //   y' = -0.395 × 1.1317 + 0.0417 + 0.0143
    assert_eq!(plain.picture.pixel_clamped(160, 60).0[..2], [162, 60]);
    assert!(!plain.mask[0], "the corner comes from outside the photo");
    assert!(plain.mask[100 * 200 + 100]);

    // That pixel is 0.6257 radians off the axis, which is 0.866 of the angle's tangent.
    assert_eq!(fisheye.picture.pixel_clamped(160, 60).0[..2], [152, 65]);
}
