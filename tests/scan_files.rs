//! Files of Gaussian splats: ours in other readers, theirs in ours, damaged ones, and `splat info`.
//!
//! A *scan* is a cloud of splats, each a soft ellipsoid. A splat's `Form` is its position, scale,
//! rotation and opacity. Its colour is a list of spherical harmonic coefficients, of which the
//! first (the "DC" term) is the same from every side; a higher *degree* has more of them.

use crate::outside::{damaged, load_at};
use crate::scans::job_with_scan;
use crate::support::*;
use crate::work_folder::{CommandOutput, WorkFolder};
use glam::{Vec3, Vec4};
use reelwright_formats::splat::{
    Cloud, Contents, Encoding, Form, dc_coefficient, read_points, split_row, write,
};
use reelwright_util::{Seed, libm};
use serde_json::{Value, json};

/// Splats of all shapes and colours, within one unit of the origin along each axis.
pub fn random_cloud(count: u32, degree: usize) -> Cloud {
    let mut cloud = Cloud::new(degree);
    for splat in 0..count {
        let seed = Seed(11).at(splat);
        let random_vector =
            |draw: u32| Vec3::from([0, 1, 2].map(|axis| seed.at(draw).at(axis).range(-1.0, 1.0)));

        let form = Form {
            position: random_vector(0),
            log_scale: random_vector(1) * 0.7 - 2.0,
            rotation: random_vector(2)
                .extend(random_vector(3).x)
                .normalize()
                .into(),
            opacity_logit: random_vector(3).y,
        };
        let mut coefficients = Vec::new();
        for harmonic in 0..cloud.harmonics() as u32 {
            let amplitude = if harmonic == 0 { 0.7 } else { 0.1 };
            coefficients.push(random_vector(4 + harmonic) * amplitude);
        }
        cloud.push(form, &coefficients);
    }
    cloud
}

/// Converts a file with PlayCanvas's `splat-transform`, which goes by the names' extensions.
pub fn convert_with_splat_transform(folder: &WorkFolder, from: &str, to: &str) {
    let program = repository().join("tests/outside/node_modules/.bin/splat-transform");
    CommandOutput::of(folder.command(program).args(["-w", from, to])).ok();
}

/// What Python's `plyfile` reads: `comments`, and under `vertex` the values of each property.
pub fn read_with_plyfile(folder: &WorkFolder, file: &str) -> Value {
    let script = "
import json, sys, plyfile
file = plyfile.PlyData.read(sys.argv[1])
rows = file['vertex']
vertex = {it.name: rows[it.name].tolist() for it in rows.properties}
print(json.dumps({'comments': file.comments, 'vertex': vertex}))";
    let python = repository().join("target/tools/python/bin/python");
    let printed = CommandOutput::of(folder.command(python).args(["-c", script, file])).ok();
    serde_json::from_str(&printed).unwrap()
}

/// The form and the colour coefficients of each splat.
fn splats(cloud: &Cloud) -> impl Iterator<Item = (&Form, &[Vec3])> {
    (0..cloud.count()).map(|index| split_row(cloud.row(index)))
}

/// Asserts that each splat of one cloud matches the nearest in the other, whatever their order.
fn assert_alike(ours: &Cloud, theirs: &Cloud, tolerance: f32) {
    assert_eq!(ours.count(), theirs.count());
    assert_eq!(ours.degree, theirs.degree);

    for (form, colors) in splats(ours) {
        let distance = |other: &Form| other.position.distance(form.position);
        let (other, other_colors) = splats(theirs)
            .min_by(|(first, _), (second, _)| distance(first).total_cmp(&distance(second)))
            .unwrap();

        assert!(form.position.abs_diff_eq(other.position, tolerance));
        assert!(form.log_scale.abs_diff_eq(other.log_scale, tolerance));
        // A quaternion and its negative are the same rotation.
        let alignment = form.orientation().dot(other.orientation()).abs();
        assert!(alignment > 1.0 - tolerance / 10.0, "{form:?} {other:?}");
        assert!((form.opacity() - other.opacity()).abs() < tolerance);
        for (color, other_color) in colors.iter().zip(other_colors) {
            assert!(
                color.abs_diff_eq(*other_color, tolerance),
                "{colors:?} {other_colors:?}"
            );
        }
    }
}

/// A cloud in the `.splat` format, which has no header. Each splat is 32 bytes: its position and
/// scale as floats, and then its RGBA and rotation as bytes.
fn dot_splat_file(cloud: &Cloud) -> Vec<u8> {
    /// The value of the first spherical harmonic, 1 / (2√π).
    const DC_HARMONIC: f32 = 0.282_094_8;

    let mut file = Vec::new();
    for (form, colors) in splats(cloud) {
        for vector in [form.position, form.scale()] {
            file.extend(vector.to_array().into_iter().flat_map(f32::to_le_bytes));
        }

        let rgba = (colors[0] * DC_HARMONIC + 0.5).extend(form.opacity()) * 255.0;
        let rotation = Vec4::from(form.rotation) * 128.0 + 128.0;
        for vector in [rgba, rotation] {
            file.extend(vector.to_array().map(|level| level.round() as u8));
        }
    }
    file
}

#[test]
fn our_files_are_read_by_plyfile_and_splat_transform_and_theirs_by_us() {
    let folder = WorkFolder::with_empty_job();
    let read = |file: &str| Contents::read(file, &folder.read(file)).unwrap();
    let cloud = random_cloud(300, 3);
    folder.write("ours.ply", write(&cloud, &["a note".into()]));

    let ply = read_with_plyfile(&folder, "ours.ply");
    assert_eq!(ply["comments"], json!(["a note"]));
    assert_eq!(ply["vertex"].as_object().unwrap().len(), 62);

    // `f_rest` lists the 15 higher coefficients of red, then those of green, then those of blue.
    let (form, colors) = split_row(cloud.row(7));
    let property = |name: &str| ply["vertex"][name][7].as_f64().unwrap() as f32;
    assert_eq!(property("y"), form.position.y);
    assert_eq!(property("f_dc_2"), colors[0].z);
    assert_eq!(property("f_rest_1"), colors[2].x);
    assert_eq!(property("f_rest_15"), colors[1].y);
    assert_eq!(property("opacity"), form.opacity_logit);
    assert_eq!(property("scale_1"), form.log_scale.y);
    assert!((property("rot_0") - form.rotation[0]).abs() < 1e-6);

    for (file, encoding, tolerance) in [
        ("a.ply", Encoding::Ply, 1e-5),
        ("a.compressed.ply", Encoding::CompressedPly, 0.02),
    ] {
        convert_with_splat_transform(&folder, "ours.ply", file);
        let contents = read(file);
        assert_eq!(contents.encoding, encoding);
        assert_alike(&cloud, &contents.cloud, tolerance);
    }

    // Whether or not a damaged file is refused, reading it must not panic.
    for file in damaged(&folder.read("a.compressed.ply"), 300) {
        _ = Contents::read("a.ply", &file);
    }

    folder.write("a.splat", dot_splat_file(&cloud));
    convert_with_splat_transform(&folder, "a.splat", "b.ply");
    assert_alike(&read("a.splat").cloud, &read("b.ply").cloud, 0.02);
}

/// The header of a PLY file of two splats, whose 17 properties are doubles in a jumbled order. One
/// property is unknown, and `scale_2` is missing, as it is in scans of flat splats.
fn jumbled_header(storage: &str) -> Vec<u8> {
    let names = "rot_3 extra z y x opacity f_rest_2 f_rest_1 f_rest_0 f_dc_0 f_dc_1 f_dc_2 \
        scale_0 scale_1 rot_0 rot_1 rot_2";
    let mut header = format!("ply\r\nformat {storage} 1.0\r\nelement vertex 2\r\n");
    for name in names.split(' ') {
        header += &format!("property double {name}\r\n");
    }
    header += "end_header\r\n";
    header.into_bytes()
}

#[test]
fn properties_are_found_by_name_in_any_order_type_and_storage() {
    // In the first splat each property holds its own index. The second splat is all NaN.
    let mut text_file = jumbled_header("ascii");
    let mut binary_file = jumbled_header("binary_big_endian");
    for number in (0..17).map(f64::from).chain([f64::NAN; 17]) {
        text_file.extend(format!("{number} ").bytes());
        binary_file.extend(number.to_be_bytes());
    }

    for file in [text_file, binary_file] {
        let contents = Contents::read("a", &file).unwrap();

        let (form, colors) = split_row(contents.cloud.row(0));
        assert_eq!(form.position, Vec3::new(4.0, 3.0, 2.0));
        assert_eq!(form.rotation, [14.0, 15.0, 16.0, 0.0]);
        assert_eq!(
            colors,
            [
                Vec3::new(9.0, 10.0, 11.0),
                Vec3::new(8.0, 7.0, 6.0),
                Vec3::ZERO,
                Vec3::ZERO
            ]
        );
        assert!(form.scale().z < 1e-9);
        assert_eq!(contents.damaged, 1);
        assert_eq!(contents.losses().len(), 1);
    }

    for degree in 0..=4 {
        let cloud = random_cloud(9, degree);
        let read_back = Contents::read("a", &write(&cloud, &[])).unwrap();
        assert_alike(&cloud, &read_back.cloud, 1e-5);
    }

    let plain_points = b"ply\nformat ascii 1.0\nelement vertex 1\n\
        property float x\nproperty float y\nproperty float z\n\
        property uint8 red\nproperty uint8 green\nproperty uint8 blue\n\
        end_header\n1 2 3 40 50 60\n";
    assert_eq!(
        read_points(plain_points).unwrap()[0].color.0,
        [40, 50, 60, 255]
    );
    let error = Contents::read("a", plain_points).unwrap_err();
    assert!(error.to_string().contains("not Gaussian splats"));
}

#[test]
fn cut_files_and_lying_headers_are_refused_in_little_memory() {
    let folder = WorkFolder::with(&job_with_scan(json!({"file": "a.ply"})));
    let file = write(&random_cloud(20, 3), &[]);
    let header_end = file
        .windows(11)
        .position(|window| window == b"end_header\n")
        .unwrap();
    let (header, rest) = file.split_at(header_end);
    let edited = |from: &str, to: &str| {
        let header = String::from_utf8_lossy(header).replace(from, to);
        [header.as_bytes(), rest].concat()
    };
    let cases = [
        (
            edited("vertex 20", "vertex 15000000"),
            "promises 15000000 rows",
        ),
        (
            edited("vertex 20", "vertex 18446744073709551615"),
            "cut short",
        ),
        (edited("vertex 20", "vertex -1"), "line 3"),
        (edited("vertex 20", "vertex 19"), "248 bytes more"),
        (
            edited(
                "binary_little_endian 1.0\nelement vertex 20",
                "ascii 1.0\nelement vertex 900000000",
            ),
            "cut short",
        ),
        (
            edited("element vertex", "element chunk 4000000000\nelement vertex"),
            "not of the size that 20 splats need",
        ),
        (edited("rot_2", "rot_9"), "no `rot_2`"),
        (edited("f_rest_44", "f_rest_99999999999"), "no `f_rest_44`"),
        (file[..file.len() - 1].to_vec(), "cut short"),
        (header.to_vec(), "no `end_header`"),
        (Vec::new(), "neither"),
    ];

    for (bad_file, reason) in cases {
        folder.write("a.ply", bad_file);
        for command in ["splat info a.ply", "validate job.json"] {
            // The process may use 100 MB.
            let run = folder.shell(&format!("ulimit -d 100000; $0 {command}"));
            run.assert_refused(reason);
            run.assert_says("`a.ply`");
        }
    }

    let two_splats = dot_splat_file(&random_cloud(2, 0));
    let error = Contents::read("a.splat", &two_splats[..63]).unwrap_err();
    assert!(error.to_string().contains("cut short"));
}

#[test]
fn a_damaged_scan_is_refused_or_drawn() {
    let folder = WorkFolder::with_empty_job();
    for (name, original) in [
        ("a.ply", write(&random_cloud(40, 1), &[])),
        ("a.splat", dot_splat_file(&random_cloud(4, 0))),
    ] {
        let mut job = job_with_scan(json!({"file": name}));
        job["output"] = json!({"width": 50, "height": 30});
        add_element(&mut job, json!({"id": "box", "piece": "prim.box"}));

        let mut drawn_count = 0;
        for file in damaged(&original, 40) {
            folder.write(name, file);
            if let Ok(player) = load_at(&folder, &job) {
                draw_on(&CPU, &player.evaluate(0).unwrap());
                drawn_count += 1;
            }
        }

        assert!((10..40).contains(&drawn_count), "{name}: {drawn_count}");
    }
}

/// A floor of 20×20 splats, one unit apart, and three *floaters*: stray splats far from the rest.
fn floor_with_floaters(scale: Vec3) -> Cloud {
    let floor = (0..400).map(|index| Vec3::new((index % 20) as f32, 0.0, (index / 20) as f32));
    let floaters = [40.0, 90.0, -60.0].map(|height| Vec3::Y * height);

    let mut cloud = Cloud::new(0);
    for position in floor.chain(floaters) {
        let form = Form {
            log_scale: scale.map(libm::logf),
            ..Form::round(position, 1.0, 0.5)
        };
        cloud.push(form, &[dc_coefficient(Vec3::ONE)]);
    }
    cloud
}

#[test]
fn info_tells_plates_from_needles_and_balls_and_counts_floaters() {
    let folder = WorkFolder::with_empty_job();
    for (scale, shape, needle_ratio, plate_ratio) in [
        (Vec3::new(1.0, 1.0, 1.0), "round", 1.0, 1.0),
        (Vec3::new(1.0, 0.1, 1.0), "plates", 1.0, 10.0),
        (Vec3::new(0.1, 0.1, 1.0), "needles", 10.0, 1.0),
    ] {
        folder.write("a.ply", write(&floor_with_floaters(scale), &[]));

        let printed = folder.run("splat info a.ply --json").ok();

        let info: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(info["needleRatio"].as_f64().unwrap().round(), needle_ratio);
        assert_eq!(info["plateRatio"].as_f64().unwrap().round(), plate_ratio);
        assert_eq!(info["count"], 403);
        assert_eq!(info["floaters"], 3);
        assert_eq!(info["shape"], shape);
        assert_eq!(
            info["bounds"],
            json!({"min": [0.0, -60.0, 0.0], "max": [19.0, 90.0, 19.0]})
        );
        assert_eq!(
            info["core"],
            json!({"min": [0.0, 0.0, 0.0], "max": [19.0, 0.0, 19.0]})
        );
        assert!(folder.run("splat info a.ply").ok().contains(shape));
    }
}
