//! `splat capture` and `splat train`.

use crate::desk::{Desk, signal, wait_until};
use crate::scan_files::{by_plyfile, motley, transform};
use crate::support::*;
use glam::{Mat4, Vec2, Vec3};
use reelwright_draw::{Camera, Picture};
use reelwright_formats::splat::{Cloud, Form, parts_mut, read_points};
use reelwright_splat::Eye;
use reelwright_splat::fit::{self, Distortion, Gradient, Photo};
use reelwright_util::{PremulRgba, SizePx};
use serde_json::{Value, json};

#[test]
fn gradients_match_finite_differences() {
    let (size, background, mut cloud) =
        (SizePx::new(40, 24), Vec3::new(0.2, 0.7, 0.4), motley(10, 3));
    // One is far outside the picture, where the lens's stretch is held, and one has a long quaternion.
    let outsider = Form {
        position: Vec3::new(3.4, 0.2, -0.3),
        log_scale: Vec3::new(0.0, -0.6, -0.3),
        ..*cloud.forms().next().unwrap()
    };
    cloud.push(outsider, &[]);
    parts_mut(&mut cloud.values[..Form::FLOATS])
        .0
        .rotation
        .iter_mut()
        .for_each(|part| *part *= 1.7);
    // A splat's faint edge is a step, which has no slope for a difference to match.
    let mut eye = Eye {
        faintest: 1e-7,
        ..Eye::of(&Camera::aimed(
            Vec3::new(0.5, 1.0, 3.0),
            Vec3::ZERO,
            10.0,
            30.0,
            size,
        ))
    };
    eye.focal_px.y *= 1.2;
    let pixels = (0..size.area())
        .map(|at| PremulRgba([(at % 40 * 5) as u8, (at / 40 * 8) as u8, 90, 220]))
        .collect();
    let photo = Photo {
        eye,
        picture: Picture { size, pixels },
        mask: (0..size.area()).map(|at| at % 7 > 0).collect(),
    };
    let (gradient, floats) = (Gradient::of(&cloud, &photo, background), cloud.row_floats());
    let mut largest = vec![0.0f32; floats];
    for (splat, place) in gradient.places(cloud.count()).into_iter().enumerate() {
        let mut slopes = vec![0.0; floats];
        gradient.pull_back(place.unwrap(), cloud.row(splat), &mut slopes);
        for (number, slope) in slopes.into_iter().enumerate() {
            let step = if number < 3 { 0.002 } else { 0.01 };
            let loss = |step: f32| {
                let mut moved = cloud.clone();
                moved.values[splat * floats + number] += step;
                Gradient::of(&moved, &photo, background).loss
            };
            let difference = (loss(step) - loss(-step)) as f32 / (2.0 * step);
            let slack = 0.01 * difference.abs() + 1e-4 / step;
            assert!(
                (slope - difference).abs() < slack,
                "{splat}, {number}: {slope} for {difference}"
            );
            largest[number] = largest[number].max(slope.abs() / slack);
        }
    }
    assert!(largest.iter().all(|&share| share > 20.0), "{largest:?}");
}

fn room() -> Value {
    let colors = [
        "#d04020", "#20a040", "#e0e0d0", "#806040", "#3050c0", "#d0c030",
    ];
    let mut job = closed_room(
        colors,
        0.0,
        0.0,
        json!({"id": "on", "practicals": [{"positionM": [1, 0, 0], "radiusM": 2}]}),
    );
    let set = &mut job["documents"]["sets"][0];
    set["elements"].as_array_mut().unwrap().remove(2);
    (set["ceilingM"], set["bounds"]) = (
        json!(1.25),
        json!({"minX": -2, "maxX": 2, "minZ": -1.5, "maxZ": 1.6}),
    );
    job["documents"]
        .as_object_mut()
        .unwrap()
        .retain(|key, _| ["style", "sets"].contains(&key.as_str()));
    job
}

fn report(desk: &Desk, command: &str) -> Value {
    serde_json::from_str(&desk.run(&format!("splat {command} --json")).ok()).unwrap()
}

fn cameras(desk: &Desk, folder: &str) -> Value {
    serde_json::from_slice(&desk.read(&format!("{folder}/transforms.json"))).unwrap()
}

#[test]
fn a_ring_leaves_the_ceiling_unseen_and_a_sphere_does_not() {
    let desk = Desk::with(&room());
    let capture = |rig: &str| {
        let report = report(
            &desk,
            &format!("capture job.json --rig {rig} --out {rig} --views 60 --size 48x27"),
        );
        let points = read_points(&desk.read(&format!("{rig}/sparse_pc.ply"))).unwrap();
        let on_ceiling = points
            .iter()
            .filter(|point| (point.position.y - 1.25).abs() < 1e-4)
            .count();
        let frames = cameras(&desk, rig)["frames"].as_array().unwrap().clone();
        let heights = || {
            frames
                .iter()
                .map(|frame| frame["transform_matrix"][1][3].as_f64().unwrap())
        };
        (
            report["warnings"].clone(),
            on_ceiling,
            heights().fold(f64::MIN, f64::max) - heights().fold(f64::MAX, f64::min),
        )
    };
    let (warnings, on_ceiling, rise_m) = capture("ring");
    assert!(
        warnings[0]["code"] == "capture.unseen"
            && warnings[0]["message"]
                .to_string()
                .contains("100% of the ceiling")
    );
    assert!(on_ceiling == 0 && rise_m < 1e-3);
    let (warnings, on_ceiling, rise_m) = capture("sphere");
    assert!(
        warnings == json!([]) && on_ceiling > 3000 && rise_m > 1.5,
        "{warnings} {on_ceiling} {rise_m}"
    );

    // By Nerfstudio's own conventions, the middle of the red wall is red in each picture that has it.
    let (transforms, mut sightings) = (cameras(&desk, "sphere"), 0);
    let [focal, x, y] = ["fl_x", "cx", "cy"].map(|name| transforms[name].as_f64().unwrap() as f32);
    for frame in transforms["frames"].as_array().unwrap() {
        let rows: [[f32; 4]; 4] =
            serde_json::from_value(frame["transform_matrix"].clone()).unwrap();
        let seen = Mat4::from_cols_array_2d(&rows)
            .transpose()
            .inverse()
            .transform_point3(Vec3::X * 2.0);
        let place = Vec2::new(x + focal * seen.x / -seen.z, y - focal * seen.y / -seen.z);
        if seen.z < 0.0 && place.min_element() > 0.0 && place.x < 48.0 && place.y < 27.0 {
            let picture = image::open(
                desk.path("sphere")
                    .join(frame["file_path"].as_str().unwrap()),
            )
            .unwrap()
            .into_rgb8();
            let color = picture[(place.x as u32, place.y as u32)];
            assert!(color[0] / 2 > color[1].max(color[2]), "{frame}");
            sightings += 1;
        }
    }
    assert!(sightings > 5 && (&transforms["w"], &transforms["h"]) == (&json!(48), &json!(27)));
    assert_eq!(
        by_plyfile(&desk, "sphere/sparse_pc.ply")["vertex"]["red"]
            .as_array()
            .unwrap()
            .len(),
        60 * 667
    );
    for refused in [
        "--out sphere",
        "--out new --set studi",
        "--out new --lighting off",
        "--out new --size 5000x10",
    ] {
        assert_eq!(
            desk.run(&format!("splat capture job.json {refused}"))
                .status,
            2,
            "{refused}"
        );
    }
    assert_eq!(desk.files(""), ["job.json", "ring", "sphere"]);
}

#[test]
fn views_with_no_shading_are_warned_of() {
    let mut job = room();
    job["documents"]["style"]["shading"] = json!({"model": "flat"});
    let report = report(&Desk::with(&job), "capture job.json --out flat --views 8");
    assert_eq!(report["warnings"][0]["code"], "capture.flat");
}

fn captured() -> Desk {
    let desk = Desk::with(&room());
    desk.run("splat capture job.json --out room --views 48 --size 48x27")
        .ok();
    desk
}

#[test]
fn a_fit_beats_its_baselines_keeps_its_settings_and_spares_a_longer_one() {
    let desk = captured();
    let trained = report(
        &desk,
        "train room --out fit.ply --steps 600 --max-splats 2000 --seed 5",
    );
    let [fit, untrained, nearest] =
        ["fit", "untrained", "nearestImage"].map(|name| trained["psnrDb"][name].as_f64().unwrap());
    assert!(
        fit > 26.0 && fit > untrained.max(nearest) + 5.0,
        "{trained}"
    );
    assert!(
        trained["heldOutViews"] == 6
            && (1500..=2000).contains(&trained["splats"].as_u64().unwrap()),
        "{trained}"
    );
    let info = report(&desk, "info fit.ply");
    assert!(info["fit"]["settings"] == trained["settings"] && trained["settings"]["seed"] == 5);
    assert_eq!(
        by_plyfile(&desk, "fit.ply")["vertex"]["opacity"]
            .as_array()
            .unwrap()
            .len(),
        info["count"]
    );
    transform(&desk, "fit.ply", "small.compressed.ply");
    assert_eq!(
        report(&desk, "info small.compressed.ply")["count"],
        info["count"]
    );

    let (kept, quick) = (
        desk.read("fit.ply"),
        "splat train room --steps 5 --max-splats 100",
    );
    let refused = desk.run(&format!("{quick} --out fit.ply"));
    assert!(
        refused.status == 2 && refused.err.contains("600 steps") && desk.read("fit.ply") == kept
    );
    assert_eq!(
        desk.run(&format!("{quick} --out room/sparse_pc.ply"))
            .status,
        2
    );
    desk.run(&format!("{quick} --out fit.ply --force")).ok();
    assert_eq!(report(&desk, "info fit.ply")["fit"]["settings"]["steps"], 5);
}

#[test]
fn a_stopped_fit_resumes_to_the_same_bytes_on_any_threads() {
    let (desk, train) = (captured(), "splat train room --steps 500 --max-splats 1000");
    desk.run(&format!("{train} --out whole.ply --threads 1"))
        .ok();
    let mut child = desk.start(&format!("{train} --out parts.ply"));
    wait_until("a checkpoint", || {
        desk.path("parts.ply.checkpoint").exists()
    });
    signal("TERM", child.id());
    assert_eq!(child.wait().unwrap().code(), Some(143));
    let other = desk.run(&format!("{train} --out parts.ply --seed 1"));
    assert!(
        other.status == 2 && other.err.contains("other pictures or settings"),
        "{}",
        other.err
    );
    desk.run(&format!("{train} --out parts.ply --threads 3"))
        .ok();
    assert!(
        desk.read("whole.ply") == desk.read("parts.ply")
            && !desk.path("parts.ply.checkpoint").exists()
    );
}

#[test]
fn a_checkpoint_holds_all_of_a_fit_and_a_damaged_one_is_refused() {
    let photo = |x_m: f32| {
        let eye = Eye::of(&Camera::aimed(
            Vec3::new(x_m, 0.0, 3.0),
            Vec3::ZERO,
            0.0,
            30.0,
            SizePx::new(32, 20),
        ));
        Photo {
            eye,
            picture: fit::picture(&motley(60, 0), &eye),
            mask: Vec::new(),
        }
    };
    let (photos, key) = (
        [-1.0, 0.0, 1.0].map(photo),
        reelwright_util::Digest([7; 32]),
    );
    let settings = fit::Settings {
        steps: 200,
        max_splats: 40,
        sh_degree: 1,
        seed: 0,
        max_width: 32,
        hold_out: 0,
    };
    let finished = |stop_at: u32| {
        let mut fit = fit::Fit::new(motley(20, 1), settings);
        while !fit.is_finished() {
            fit.advance(&photos);
            if fit.step == stop_at {
                let saved = fit.to_bytes(key);
                let are_read = crate::outside::damaged(&saved, 20)
                    .map(|case| (case == saved, fit::Fit::from_bytes(&case, key, settings)));
                assert!(
                    are_read
                        .into_iter()
                        .all(|(is_whole, read)| is_whole == read.is_some())
                );
                fit = fit::Fit::from_bytes(&saved, key, settings).unwrap();
            }
        }
        fit.cloud
    };
    let whole: Cloud = finished(0);
    assert!(whole == finished(73) && whole.count() > 20);
}

#[test]
fn another_tools_folder_is_fitted_and_a_wrong_one_is_named() {
    let desk = captured();
    let ours = cameras(&desk, "room");
    let stripped = |frame: &Value| {
        let path = format!(
            "./{}",
            frame["file_path"]
                .as_str()
                .unwrap()
                .trim_end_matches(".png")
        );
        json!({"file_path": path, "rotation": 0.1, "transform_matrix": frame["transform_matrix"]})
    };
    let frames: Vec<_> = ours["frames"]
        .as_array()
        .unwrap()
        .iter()
        .map(stripped)
        .collect();
    let angle = 2.0 * reelwright_util::libm::atan(24.0 / ours["fl_x"].as_f64().unwrap());
    let theirs = json!({"camera_angle_x": angle, "test_filenames": [frames[20]["file_path"]], "frames": frames});
    let train = "train room/theirs.json --out fit.ply --steps 500 --max-splats 2000";
    desk.write("room/theirs.json", theirs.to_string());
    let trained = report(&desk, train);
    assert!(
        trained["heldOutViews"] == 1
            && trained["warnings"][0]["message"]
                .to_string()
                .contains("no points")
    );
    assert!(
        trained["psnrDb"]["fit"].as_f64().unwrap()
            > trained["psnrDb"]["untrained"].as_f64().unwrap() + 5.0,
        "{trained}"
    );

    let faults = [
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
    ];
    for (place, value, reason) in faults {
        let mut wrong = ours.clone();
        *wrong.pointer_mut(place).unwrap() = value;
        desk.write("room/theirs.json", wrong.to_string());
        let ran = desk.run(&format!("splat {train}"));
        assert!(
            ran.status == 2 && ran.err.contains(reason),
            "{place}: {}",
            ran.err
        );
    }
}

#[test]
fn a_lenses_distortion_is_undone_as_opencv_defines_it() {
    let (size, mut eye) = (
        SizePx::new(200, 200),
        Eye::of(&Camera::aimed(
            Vec3::Z,
            Vec3::ZERO,
            0.0,
            18.0,
            SizePx::new(200, 200),
        )),
    );
    eye.focal_px = Vec2::splat(100.0);
    // Each pixel holds its own place, so a straightened one says where it came from.
    let pixels = (0..size.area())
        .map(|at| PremulRgba([(at % 200) as u8, (at / 200) as u8, 0, 255]))
        .collect();
    let photo = Photo {
        eye,
        picture: Picture { size, pixels },
        mask: Vec::new(),
    };
    let plain = photo.straightened(Distortion::Plain {
        radial: [0.2, 0.1, 0.0, 0.0],
        tangential: Vec2::new(0.05, -0.03),
    });
    // At x = 0.605 and y = -0.395: r² = 0.522, x' = 0.605·1.1317 - 0.0239 - 0.0376, y' = -0.395·1.1317 + 0.0417 + 0.0143.
    assert_eq!(plain.picture.clamped(160, 60).0[..2], [162, 60]);
    assert!(!plain.mask[0] && plain.mask[100 * 200 + 100]);
    // There the angle is 0.6257, which is 0.866 of its tangent.
    assert_eq!(
        photo
            .straightened(Distortion::Fisheye { radial: [0.0; 4] })
            .picture
            .clamped(160, 60)
            .0[..2],
        [152, 65]
    );
}
