//! Decodes small glTF files, each of which is one triangle with something changed.

use super::{Model, ModelError, ModelFile};
use crate::picture::bitmap::tests::png;
use glam::Vec3;
use reelwright_util::{Blob, Cache, PremulRgba, Srgba};
use serde_json::{Value, json};
use std::collections::BTreeMap;

const BYTE: u32 = 5121;
const FLOAT: u32 = 5126;

/// Accessor 0 is the three unit vectors. Accessor 1 is the indices 2, 1 and 3, and accessor 2 is
/// `[1, 0, 0, 0]` three times.
fn triangle() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "material": 0}]}],
        "materials": [{}],
        "textures": [{"source": 0}],
        "images": [{"uri": "a.png"}],
        "buffers": [{"uri": "a.bin", "byteLength": 52}],
        "bufferViews": [{"buffer": 0, "byteLength": 52}],
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": 3},
            {"bufferView": 0, "byteOffset": 36, "componentType": BYTE,
             "type": "SCALAR", "count": 3},
            {"bufferView": 0, "byteOffset": 40, "componentType": BYTE, "type": "VEC4", "count": 3},
        ],
    })
}

fn decode(model: &Value) -> Result<Model, ModelError> {
    let positions = glam::Mat3::IDENTITY.to_cols_array();
    let mut buffer = positions.map(f32::to_le_bytes).concat();
    buffer.extend([2, 1, 3, 0]);
    buffer.extend([1, 0, 0, 0].repeat(3));

    let image = png(&[[255, 0, 0, 51], [255, 0, 0, 204]]);
    let file = ModelFile {
        main: Blob::new(model.to_string().into_bytes()),
        linked: BTreeMap::from([
            ("a.bin".into(), Blob::new(buffer)),
            ("a.png".into(), Blob::new(image)),
        ]),
    };
    Model::decode(&file, &mut 0, &Cache::default())
}

/// The triangle, with the member at each JSON Pointer set to a value.
fn triangle_with(changes: &[(&str, Value)]) -> Value {
    let mut model = triangle();
    for (pointer, value) in changes {
        let (parent, key) = pointer.rsplit_once('/').unwrap();
        model.pointer_mut(parent).unwrap()[key] = value.clone();
    }
    model
}

fn corners(changes: &[(&str, Value)]) -> [Vec3; 3] {
    let model = decode(&triangle_with(changes)).unwrap();
    model.parts[0].triangles[0].map(|vertex| vertex.position_m)
}

fn base_color_texture() -> (&'static str, Value) {
    let texture = json!({"baseColorTexture": {"index": 0}});
    ("/materials/0/pbrMetallicRoughness", texture)
}

#[test]
fn a_child_is_moved_and_then_scaled_by_its_parent() {
    let nodes = json!([
        {"scale": [2, 2, 2], "children": [1]},
        {"translation": [0, 0, 1], "mesh": 0},
    ]);
    let expected = Vec3::AXES.map(|corner| (corner + Vec3::Z) * 2.0);
    assert_eq!(corners(&[("/nodes", nodes)]), expected);
}

#[test]
fn a_mirrored_triangle_is_wound_the_other_way() {
    let corners = corners(&[("/nodes/0/scale", json!([-1, 1, 1]))]);
    assert_eq!(corners, [Vec3::NEG_X, Vec3::Z, Vec3::Y]);
}

#[test]
fn a_skinned_mesh_follows_its_joint_and_not_its_node() {
    let nodes = json!([
        {"mesh": 0, "skin": 0, "translation": [9, 9, 9]},
        {"translation": [0, 5, 0]},
    ]);
    let attributes = json!({"POSITION": 0, "JOINTS_0": 2, "WEIGHTS_0": 2});
    let corners = corners(&[
        ("/nodes", nodes),
        ("/scenes/0/nodes", json!([0, 1])),
        ("/skins", json!([{"joints": [0, 1]}])),
        ("/meshes/0/primitives/0/attributes", attributes),
    ]);
    assert_eq!(corners, Vec3::AXES.map(|corner| corner + Vec3::Y * 5.0));
}

fn sparse(index_offset: u32) -> Value {
    json!({
        "count": 1,
        "indices": {"bufferView": 0, "byteOffset": index_offset, "componentType": BYTE},
        "values": {"bufferView": 0},
    })
}

#[test]
fn a_sparse_accessor_replaces_elements() {
    let corners = corners(&[("/accessors/0/sparse", sparse(36))]);
    assert_eq!(corners, [Vec3::X, Vec3::Y, Vec3::X]);
}

#[test]
fn the_alpha_mode_decides_what_becomes_of_a_textures_alpha() {
    let red = |alpha| PremulRgba([alpha, 0, 0, alpha]);
    let cases = [
        ("OPAQUE", [255, 255]),
        ("MASK", [0, 255]),
        ("BLEND", [51, 204]),
    ];
    for (mode, alphas) in cases {
        let changes = [
            base_color_texture(),
            ("/materials/0/alphaMode", json!(mode)),
        ];
        let model = decode(&triangle_with(&changes)).unwrap();
        let texture = model.parts[0].texture.as_ref().unwrap();
        let largest_level = texture.artwork.at_width(2.0);
        assert_eq!(largest_level.picture().pixels, alphas.map(red), "{mode}");
        assert_eq!(texture.mean, Srgba::rgb(0xff0000));
    }
}

#[test]
fn vertex_colours_are_blended_in_linear_light() {
    let colors = ("/meshes/0/primitives/0/attributes/COLOR_0", json!(0));
    let model = decode(&triangle_with(&[colors])).unwrap();
    let part = &model.parts[0];
    let atlas = part.texture.as_ref().unwrap().artwork.at_width(0.0);

    let [red, green, _] = part.triangles[0].map(|vertex| vertex.uv);
    let texel = red.midpoint(green) * atlas.picture().size.width as f32;
    let halfway = atlas
        .picture()
        .pixel_clamped(texel.x as i32, texel.y as i32);
    // The nearest texel is up to half of one away. A blend in sRGB would give 128.
    assert!(halfway.0[..2].iter().all(|level| level.abs_diff(188) <= 3));
}

#[test]
fn a_morph_target_applies_at_its_default_weight() {
    let corners = corners(&[
        ("/meshes/0/primitives/0/targets", json!([{"POSITION": 0}])),
        ("/meshes/0/weights", json!([0.5])),
    ]);
    assert_eq!(corners, Vec3::AXES.map(|corner| corner * 1.5));
}

#[test]
fn a_hidden_node_hides_its_children() {
    let hidden = json!({"KHR_node_visibility": {"visible": false}});
    let nodes = json!([{"extensions": hidden, "children": [1]}, {"mesh": 0}]);
    let result = decode(&triangle_with(&[("/nodes", nodes)]));
    assert!(matches!(result, Err(ModelError::NoTriangles)));
}

#[test]
fn features_that_are_skipped_are_named() {
    let changes = [
        ("/animations", json!([{"channels": [], "samplers": []}])),
        ("/materials/0/emissiveTexture", json!({"index": 0})),
        ("/meshes/0/primitives/0/targets", json!([])),
        ("/extensionsUsed", json!(["KHR_materials_unlit", "X_fur"])),
    ];
    let model = decode(&triangle_with(&changes)).unwrap();
    let expected = [
        "animations",
        "emissive textures",
        "morph targets",
        "extension `X_fur`",
    ];
    assert_eq!(
        Vec::from_iter(model.omissions.iter().map(ToString::to_string)),
        expected
    );
}

#[test]
fn each_kind_of_damage_has_its_message() {
    let cases = [
        ("/asset", json!(1), "not glTF 2"),
        ("/asset/version", json!("1.0"), "it is glTF 1.0"),
        ("/extensionsRequired", json!(["X"]), "the extension `X`"),
        ("/buffers/0/uri", json!("data:,a"), "not base 64"),
        ("/buffers/0/byteLength", json!(99), "52 bytes of the 99"),
        ("/bufferViews/0/byteLength", json!(99), "past its buffer"),
        ("/accessors/0/count", json!(5), "0 runs past its view"),
        ("/accessors/0/count", json!(9_999_999), "more triangles"),
        ("/accessors/0/type", json!("VEC9"), "no known type"),
        ("/accessors/0/sparse", sparse(38), "past its end"),
        ("/nodes/0/mesh", json!(7), "it names mesh 7"),
        ("/nodes/0/children", json!([0]), "two parents"),
        ("/nodes/0/scale", json!([1e30, 1, 1]), "out of all range"),
        ("/meshes/0/primitives/0/indices", json!(1), "names a vertex"),
        ("/meshes/0/primitives/0/mode", json!(1), "no triangles"),
        ("/images", json!([{}]), "image 0 has no data"),
        ("/images/0/uri", json!("a.bin"), "image 0: it is not a PNG"),
    ];
    for (pointer, value, words) in cases {
        let model = triangle_with(&[base_color_texture(), (pointer, value)]);
        let message = decode(&model).unwrap_err().to_string();
        assert!(message.contains(words), "{pointer}: {message}");
    }
}
