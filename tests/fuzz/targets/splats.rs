//! Reads a file as Gaussian splats (PLY, compressed PLY or `.splat`), and as a PLY file of points.

use crate::target::Target;
use glam::Vec3;
use reelwright_formats::splat::{self, Cloud, Contents, Form};

pub(super) const TARGET: Target = Target {
    name: "splats",
    run,
    seeds,
    keywords: "format ascii binary_little_endian binary_big_endian comment obj_info element vertex \
        chunk sh face property list char uchar short ushort int uint float double end_header \
        f_rest_ scale_2 min_r red green blue 16000000",
    mutation: None,
};

/// The properties of a splat that is a flat disc, which has only two scales.
const DISC: &str = "x y z f_dc_0 f_dc_1 f_dc_2 opacity scale_0 scale_1 rot_0 rot_1 rot_2 rot_3";
const DOT_SPLAT_ROW_BYTES: usize = 32;

fn run(input: &[u8]) -> bool {
    splat::comments(input);
    let has_points = splat::read_points(input).is_ok();
    // A PLY file is known by its bytes, whatever its name.
    let Ok(contents) = Contents::read("a.splat", input).map_err(|error| error.to_string()) else {
        return has_points;
    };

    contents.losses();
    assert!(contents.cloud.values.iter().all(|value| value.is_finite()));
    for form in contents.cloud.forms() {
        assert!(form.scale().is_finite() && form.orientation().is_finite());
    }
    true
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = vec![vec![0x3f; 2 * DOT_SPLAT_ROW_BYTES]];
    for degree in 0..=splat::MAX_DEGREE {
        let mut cloud = Cloud::new(degree);
        cloud.push(Form::round(Vec3::X, 0.5, 0.25), &[Vec3::ONE]);
        seeds.push(splat::write(&cloud, &["a note".into()]));
    }

    let packed = "packed_position packed_scale packed_rotation packed_color";
    let compressed = |bounded: &str| {
        let names = bounded.split(' ');
        let bounds = names.map(|name| format!("min_{name} max_{name} "));
        vec![
            Element::new("chunk", "float", &String::from_iter(bounds)),
            Element::new("vertex", "uint", packed),
            Element::new("sh", "uchar", &higher_harmonics(1)),
        ]
    };
    let past_the_highest_degree = format!("{DISC} {}", higher_harmonics(splat::MAX_DEGREE + 1));
    let files = [
        compressed("x y z scale_x scale_y scale_z"),
        compressed("x y z scale_x scale_y scale_z r g b"),
        vec![Element::new("vertex", "double", DISC)],
        vec![Element::new("vertex", "uchar", &past_the_highest_degree)],
        vec![
            Element::new("vertex", "ushort", "x y z red green blue"),
            Element::new("face", "list uchar int", "corners"),
        ],
    ];
    for elements in &files {
        for storage in ["ascii", "binary_little_endian", "binary_big_endian"] {
            seeds.push(ply_file(storage, elements));
        }
    }
    seeds
}

/// The names of the coefficients that splats of one degree have, beyond the constant ones.
fn higher_harmonics(degree: usize) -> String {
    let count = 3 * ((degree + 1).pow(2) - 1);
    (0..count).map(|index| format!("f_rest_{index} ")).collect()
}

/// A table of a PLY file that has one row, and properties that are all of one type.
struct Element {
    name: &'static str,
    type_name: &'static str,
    properties: Vec<String>,
}

impl Element {
    fn new(name: &'static str, type_name: &'static str, properties: &str) -> Element {
        Element {
            name,
            type_name,
            properties: properties.split_whitespace().map(String::from).collect(),
        }
    }

    /// A value for one property. The byte 0x3f, repeated, is a modest number of any type.
    fn value(&self, storage: &str) -> &'static [u8] {
        match (storage, self.type_name) {
            ("ascii", _) => b"1 ",
            (_, "double") => &[0x3f; 8],
            (_, "float" | "uint") => &[0x3f; 4],
            (_, "ushort") => &[0x3f; 2],
            _ => &[0x3f],
        }
    }
}

fn ply_file(storage: &str, elements: &[Element]) -> Vec<u8> {
    let mut header = format!("ply\nformat {storage} 1.0\n");
    let mut rows = Vec::new();
    for element in elements {
        header += &format!("element {} 1\n", element.name);
        for property in &element.properties {
            header += &format!("property {} {property}\n", element.type_name);
            rows.extend(element.value(storage));
        }
    }
    [header.as_bytes(), b"end_header\n", &rows].concat()
}
