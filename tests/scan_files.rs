//! Files of splats: ours in other readers, theirs in ours, damaged ones, and `splat info`.

use crate::desk::{Desk, Ran};
use crate::outside::*;
use crate::scans::scanned;
use crate::support::*;
use glam::{Vec3, Vec4};
use reelwright_formats::splat::{
    Cloud, Contents, Encoding, Form, flat_coefficient, parts, read_points, write,
};
use reelwright_util::{Seed, libm};
use serde_json::{Value, json};

/// Splats of all shapes and colours, within a unit of the origin.
pub fn motley(count: u32, degree: usize) -> Cloud {
    let mut cloud = Cloud::new(degree);
    for seed in (0..count).map(|splat| Seed(11).at(splat)) {
        let vector =
            |at: u32| Vec3::from([0, 1, 2].map(|axis| seed.at(at).at(axis).range(-1.0, 1.0)));
        let (log_scale, rotation) = (
            vector(1) * 0.7 - 2.0,
            vector(2).extend(vector(3).x).normalize().into(),
        );
        let form = Form {
            position: vector(0),
            log_scale,
            rotation,
            opacity_logit: vector(3).y,
        };
        let colors: Vec<_> = (0..cloud.harmonics() as u32)
            .map(|at| vector(4 + at) * if at == 0 { 0.7 } else { 0.1 })
            .collect();
        cloud.push(form, &colors);
    }
    cloud
}

pub fn transform(desk: &Desk, from: &str, to: &str) {
    Ran::of(
        desk.command(repository().join("tests/outside/node_modules/.bin/splat-transform"))
            .args(["-w", from, to]),
    )
    .ok();
}

/// What `plyfile` reads: the comments, and each property's values.
pub fn by_plyfile(desk: &Desk, file: &str) -> Value {
    let script = "import json, sys, plyfile; file = plyfile.PlyData.read(sys.argv[1]); rows = file['vertex']
print(json.dumps({'comments': file.comments, 'vertex': {it.name: rows[it.name].tolist() for it in rows.properties}}))";
    let python = repository().join("target/tools/python/bin/python");
    serde_json::from_str(&Ran::of(desk.command(python).args(["-c", script, file])).ok()).unwrap()
}

/// Each splat of one cloud has a like one in the other, in any order.
fn assert_alike(ours: &Cloud, theirs: &Cloud, slack: f32) {
    assert_eq!((ours.count(), ours.degree), (theirs.count(), theirs.degree));
    for (form, colors) in (0..ours.count()).map(|splat| parts(ours.row(splat))) {
        let apart = |row: &&[f32]| parts(row).0.position.distance(form.position).to_bits();
        let (other, other_colors) = parts(
            (0..theirs.count())
                .map(|splat| theirs.row(splat))
                .min_by_key(apart)
                .unwrap(),
        );
        assert!(
            form.position.abs_diff_eq(other.position, slack)
                && form.log_scale.abs_diff_eq(other.log_scale, slack)
        );
        assert!(
            form.turn().dot(other.turn()).abs() > 1.0 - slack / 10.0,
            "{form:?} {other:?}"
        );
        assert!((form.opacity() - other.opacity()).abs() < slack);
        assert!(
            colors
                .iter()
                .zip(other_colors)
                .all(|(a, b)| a.abs_diff_eq(*b, slack)),
            "{colors:?} {other_colors:?}"
        );
    }
}

#[test]
fn our_files_are_read_by_plyfile_and_splat_transform_and_theirs_by_us() {
    let (desk, cloud) = (Desk::with(&json!({})), motley(300, 3));
    desk.write("ours.ply", write(&cloud, &["a note".into()]));
    let (read, (form, colors)) = (by_plyfile(&desk, "ours.ply"), parts(cloud.row(7)));
    let number = |name: &str| read["vertex"][name][7].as_f64().unwrap() as f32;
    assert_eq!(
        (&read["comments"], read["vertex"].as_object().unwrap().len()),
        (&json!(["a note"]), 62)
    );
    assert_eq!(
        ["y", "f_dc_2", "f_rest_1", "f_rest_15", "opacity", "scale_1"].map(number),
        [
            form.position.y,
            colors[0].z,
            colors[2].x,
            colors[1].y,
            form.opacity_logit,
            form.log_scale.y
        ]
    );
    assert!((number("rot_0") - form.rotation[0]).abs() < 1e-6);
    for (file, encoding, slack) in [
        ("a.ply", Encoding::Ply, 1e-5),
        ("a.compressed.ply", Encoding::CompressedPly, 0.02),
    ] {
        transform(&desk, "ours.ply", file);
        let contents = Contents::read(file, &desk.read(file)).unwrap();
        assert_eq!(contents.encoding, encoding);
        assert_alike(&cloud, &contents.cloud, slack);
    }
    for case in damaged(&desk.read("a.compressed.ply"), 300) {
        _ = Contents::read("a.ply", &case);
    }

    desk.write("a.splat", bare(&cloud));
    transform(&desk, "a.splat", "b.ply");
    let [ours, theirs] =
        ["a.splat", "b.ply"].map(|file| Contents::read(file, &desk.read(file)).unwrap().cloud);
    assert_alike(&ours, &theirs, 0.02);
}

fn bare(cloud: &Cloud) -> Vec<u8> {
    let row = |(form, colors): (&Form, &[Vec3])| {
        let numbers = [form.position, form.scale()]
            .into_iter()
            .flat_map(|vector| vector.to_array());
        let color = (colors[0] * 0.282_094_8 + 0.5).extend(form.opacity()) * 255.0;
        let bytes = [color, Vec4::from(form.rotation) * 128.0 + 128.0]
            .into_iter()
            .flat_map(|four| four.to_array());
        numbers
            .flat_map(f32::to_le_bytes)
            .chain(bytes.map(|level| level.round() as u8))
            .collect::<Vec<_>>()
    };
    (0..cloud.count())
        .flat_map(|splat| row(parts(cloud.row(splat))))
        .collect()
}

#[test]
fn properties_are_found_by_name_in_any_order_type_and_storage() {
    let names = [
        "rot_3", "extra", "z", "y", "x", "opacity", "f_rest_2", "f_rest_1", "f_rest_0",
    ];
    let names = names.into_iter().chain([
        "f_dc_0", "f_dc_1", "f_dc_2", "scale_0", "scale_1", "rot_0", "rot_1", "rot_2",
    ]);
    let header = |storage: &str| {
        let properties: String = names
            .clone()
            .map(|name| format!("property double {name}\r\n"))
            .collect();
        format!("ply\r\nformat {storage} 1.0\r\nelement vertex 2\r\n{properties}end_header\r\n")
            .into_bytes()
    };
    let numbers = || (0..17).map(f64::from).chain([f64::NAN; 17]);
    let text: Vec<_> = numbers()
        .flat_map(|number| format!("{number} ").into_bytes())
        .collect();
    for file in [
        [header("ascii"), text],
        [
            header("binary_big_endian"),
            numbers().flat_map(f64::to_be_bytes).collect(),
        ],
    ] {
        let contents = Contents::read("a", &file.concat()).unwrap();
        let (form, colors) = parts(contents.cloud.row(0));
        assert_eq!(
            (form.position, form.rotation),
            (Vec3::new(4.0, 3.0, 2.0), [14.0, 15.0, 16.0, 0.0])
        );
        assert_eq!(
            colors,
            [
                Vec3::new(9.0, 10.0, 11.0),
                Vec3::new(8.0, 7.0, 6.0),
                Vec3::ZERO,
                Vec3::ZERO
            ]
        );
        assert!(form.scale().z < 1e-9 && contents.damaged == 1 && contents.losses().len() == 1);
    }
    for degree in 0..=4 {
        assert_alike(
            &motley(9, degree),
            &Contents::read("a", &write(&motley(9, degree), &[]))
                .unwrap()
                .cloud,
            1e-5,
        );
    }
    let points = "ply\nformat ascii 1.0\nelement vertex 1\nproperty float x\nproperty float y\nproperty float z\n\
        property uint8 red\nproperty uint8 green\nproperty uint8 blue\nend_header\n1 2 3 40 50 60\n";
    assert_eq!(
        read_points(points.as_bytes()).unwrap()[0].color.0,
        [40, 50, 60, 255]
    );
    assert!(
        Contents::read("a", points.as_bytes())
            .unwrap_err()
            .contains("not Gaussian splats")
    );
}

#[test]
fn cut_files_and_lying_headers_are_refused_in_little_memory() {
    let (desk, file) = (
        Desk::with(&scanned(json!({"file": "a.ply"}))),
        write(&motley(20, 3), &[]),
    );
    let body = file
        .windows(11)
        .position(|window| window == b"end_header\n")
        .unwrap();
    let with = |from: &str, to: &str| {
        [
            String::from_utf8_lossy(&file[..body])
                .replace(from, to)
                .as_bytes(),
            &file[body..],
        ]
        .concat()
    };
    let cases = [
        (
            with("vertex 20", "vertex 15000000"),
            "promises 15000000 rows",
        ),
        (
            with("vertex 20", "vertex 18446744073709551615"),
            "cut short",
        ),
        (with("vertex 20", "vertex -1"), "line 3"),
        (with("vertex 20", "vertex 19"), "248 bytes more"),
        (
            with(
                "binary_little_endian 1.0\nelement vertex 20",
                "ascii 1.0\nelement vertex 900000000",
            ),
            "cut short",
        ),
        (
            with("element vertex", "element chunk 4000000000\nelement vertex"),
            "packed_position",
        ),
        (with("rot_2", "rot_9"), "no `rot_2`"),
        (with("f_rest_44", "f_rest_99999999999"), "no `f_rest_44`"),
        (file[..file.len() - 1].into(), "cut short"),
        (file[..body].into(), "no `end_header`"),
        (Vec::new(), "neither"),
    ];
    for (case, reason) in cases {
        desk.write("a.ply", case);
        for command in ["splat info a.ply", "validate job.json"] {
            let ran = desk.shell(&format!("ulimit -d 100000; $0 {command}"));
            assert!(
                ran.status == 2 && ran.err.contains("`a.ply`") && ran.err.contains(reason),
                "{reason}: {}",
                ran.err
            );
        }
    }
    assert!(
        Contents::read("a.splat", &bare(&motley(2, 0))[..63])
            .unwrap_err()
            .contains("cut short")
    );
}

#[test]
fn a_damaged_scan_is_refused_or_drawn() {
    let desk = Desk::with(&json!({}));
    for (name, file) in [
        ("a.ply", write(&motley(40, 1), &[])),
        ("a.splat", bare(&motley(4, 0))),
    ] {
        let mut job = scanned(json!({"file": name}));
        job["output"] = json!({"width": 50, "height": 30});
        add_element(&mut job, json!({"id": "box", "piece": "prim.box"}));
        let is_drawn = |case: &Vec<u8>| {
            desk.write(name, case);
            load_at(&desk, &job)
                .map(|player| draw_on(&CPU, &player.evaluate(0).unwrap()))
                .is_ok()
        };
        assert!((10..40).contains(&damaged(&file, 40).filter(is_drawn).count()));
    }
}

#[test]
fn info_tells_plates_from_needles_and_balls_and_counts_floaters() {
    let desk = Desk::with(&json!({}));
    let shapes = [
        ([1.0, 1.0, 1.0], "round"),
        ([1.0, 0.1, 1.0], "plates"),
        ([0.1, 0.1, 1.0], "needles"),
    ];
    for (scale, shape) in shapes {
        let mut cloud = Cloud::new(0);
        let floor = (0..400).map(|at| Vec3::new((at % 20) as f32, 0.0, (at / 20) as f32));
        for position in floor.chain([40.0, 90.0, -60.0].map(|height| Vec3::Y * height)) {
            let form = Form {
                log_scale: Vec3::from(scale).map(libm::logf),
                ..Form::round(position, 1.0, 0.5)
            };
            cloud.push(form, &[flat_coefficient(Vec3::ONE)]);
        }
        desk.write("a.ply", write(&cloud, &[]));
        let info: Value = serde_json::from_str(&desk.run("splat info a.ply --json").ok()).unwrap();
        let ratios =
            ["needleRatio", "plateRatio"].map(|name| info[name].as_f64().unwrap().round() as u32);
        assert_eq!(
            ratios,
            ["needles", "plates"].map(|name| if name == shape { 10 } else { 1 })
        );
        assert_eq!(
            [&info["count"], &info["floaters"], &info["shape"]],
            [&json!(403), &json!(3), &json!(shape)]
        );
        assert_eq!(
            info["bounds"],
            json!({"min": [0.0, -60.0, 0.0], "max": [19.0, 90.0, 19.0]})
        );
        assert_eq!(
            info["core"],
            json!({"min": [0.0, 0.0, 0.0], "max": [19.0, 0.0, 19.0]})
        );
        assert!(desk.run("splat info a.ply").ok().contains(shape));
    }
}
