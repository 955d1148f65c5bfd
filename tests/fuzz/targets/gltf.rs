//! Decodes a glTF or GLB model. Every file that it links to exists: as a picture if its name ends
//! in `.png`, and otherwise as the data of a square.

use crate::json_mutation;
use crate::target::Target;
use reelwright_formats::model::{self, Model, ModelError, ModelFile};
use reelwright_util::{Blob, Cache};
use serde_json::{Value, json};
use std::io::Cursor;
use std::sync::LazyLock;

pub(super) const TARGET: Target = Target {
    name: "gltf",
    run,
    seeds,
    keywords: r#"5120 5121 5122 5123 5125 5126 33071 33648 10497 SCALAR VEC2 VEC3 VEC4 MAT2 MAT4
        MASK BLEND OPAQUE TEXCOORD_1 data:;base64, %2F .png "targets":[], "normalized":true,"#,
    mutation: Some(json_mutation::mutate),
};

// glTF's codes for the types of components, and for the ways that a texture repeats.
const SIGNED_BYTE: u32 = 5120;
const BYTE: u32 = 5121;
const SHORT: u32 = 5123;
const FLOAT: u32 = 5126;
const MIRRORED_REPEAT: u32 = 33648;
const CLAMP_TO_EDGE: u32 = 33071;

/// Four corners, an identity matrix, six indices, and four bytes for each corner.
static SQUARE: LazyLock<Blob> = LazyLock::new(|| {
    let corners = [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 1.0, 0.0];
    let floats = corners
        .into_iter()
        .chain(glam::Mat4::IDENTITY.to_cols_array());
    let mut bytes: Vec<u8> = floats.flat_map(f32::to_le_bytes).collect();
    bytes.extend([0, 1, 2, 0, 2, 3].map(u16::to_le_bytes).concat());
    bytes.extend([1, 0, 0, 0].repeat(4));
    Blob::new(bytes)
});

static PICTURE: LazyLock<Blob> = LazyLock::new(|| {
    let picture = image::RgbaImage::from_fn(3, 2, |x, _| image::Rgba([x as u8 * 127; 4]));
    let mut png = Cursor::new(Vec::new());
    picture.write_to(&mut png, image::ImageFormat::Png).unwrap();
    Blob::new(png.into_inner())
});

fn run(input: &[u8]) -> bool {
    let Ok(model) = decode(input).map_err(|error| error.to_string()) else {
        return false;
    };

    for part in &model.parts {
        for vertex in part.triangles.as_flattened() {
            assert!(vertex.position_m.is_finite() && vertex.normal.is_finite());
        }
    }
    true
}

fn decode(input: &[u8]) -> Result<Model, ModelError> {
    let linked = model::links(input)?.into_iter().map(|link| {
        let is_picture = link.path.ends_with(".png");
        let contents: &Blob = if is_picture { &PICTURE } else { &SQUARE };
        (link.uri, contents.clone())
    });
    let file = ModelFile {
        main: Blob::new(input.to_vec()),
        linked: linked.collect(),
    };
    Model::declared_triangles(&file);
    if let Ok(rigged) = model::rigged::decode(&file, &[], &mut 0, &Cache::new(0)) {
        let mut bones = rigged.vertices.iter().flat_map(|vertex| vertex.bones);
        assert!(bones.all(|bone| (bone as usize) < rigged.bones.len()));
        let mut corners = rigged.triangles.iter().flatten();
        assert!(corners.all(|vertex| (*vertex as usize) < rigged.vertices.len()));
    }
    Model::decode(&file, &mut 0, &Cache::new(0))
}

fn seeds() -> Vec<Vec<u8>> {
    let mut seeds = Vec::new();
    for mut model in [textured(), skinned(), sparse()] {
        seeds.push(model.to_string().into_bytes());
        model["buffers"][0]["uri"] = Value::Null;
        seeds.push(glb_file(&model));
    }
    seeds
}

/// A model of one primitive. Its accessors are the parts of [`SQUARE`], in order.
fn square(primitive: Value) -> Value {
    json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [primitive]}],
        "buffers": [{"uri": "a.bin", "byteLength": SQUARE.len()}],
        "bufferViews": [
            {"buffer": 0, "byteOffset": 0, "byteLength": 48, "byteStride": 12},
            {"buffer": 0, "byteOffset": 48, "byteLength": SQUARE.len() - 48},
        ],
        "accessors": [
            {"bufferView": 0, "componentType": FLOAT, "type": "VEC3", "count": 4},
            {"bufferView": 1, "componentType": FLOAT, "type": "MAT4", "count": 1},
            {"bufferView": 1, "byteOffset": 64, "componentType": SHORT, "type": "SCALAR",
             "count": 6},
            {"bufferView": 1, "byteOffset": 76, "componentType": BYTE, "type": "VEC4",
             "count": 4, "normalized": false},
        ],
    })
}

fn textured() -> Value {
    let attributes = json!({"POSITION": 0, "NORMAL": 0, "TEXCOORD_0": 0});
    let mut model = square(json!({"attributes": attributes, "indices": 2, "material": 0}));
    let transform = json!({"scale": [2, 2], "rotation": 0.5, "offset": [0.5, 0]});
    model["materials"] = json!([{
        "pbrMetallicRoughness": {
            "baseColorFactor": [1, 1, 0.5, 0.9],
            "baseColorTexture":
                {"index": 0, "texCoord": 0, "extensions": {"KHR_texture_transform": transform}},
        },
        "emissiveFactor": [0.5, 0, 0],
        "alphaMode": "MASK",
        "alphaCutoff": 0.4,
        "extensions": {"KHR_materials_unlit": {}},
    }]);
    model["extensionsRequired"] = json!(["KHR_texture_transform"]);
    model["textures"] = json!([{"source": 0, "sampler": 0}]);
    model["samplers"] = json!([{"wrapS": MIRRORED_REPEAT}, {"wrapT": CLAMP_TO_EDGE}]);
    model["images"] = json!([{"uri": "a.png"}, {"bufferView": 0}]);
    model
}

/// A strip of triangles, with vertex colours.
fn skinned() -> Value {
    let attributes = json!({"POSITION": 0, "COLOR_0": 0, "JOINTS_0": 3, "WEIGHTS_0": 3});
    let mut model = square(json!({"attributes": attributes, "mode": 5}));
    model["nodes"] = json!([
        {"mesh": 0, "skin": 0, "children": [1], "rotation": [0, 0.6, 0, 0.8]},
        {"mesh": 0, "translation": [0, 5, 0], "scale": [-1, 1, 1], "children": [2]},
        {"matrix": glam::Mat4::IDENTITY.to_cols_array()},
    ]);
    model["skins"] = json!([{"joints": [1, 2]}, {"joints": [2], "inverseBindMatrices": 1}]);
    model
}

/// A fan of triangles, with a corner that is replaced from a data URI.
fn sparse() -> Value {
    let mut model = square(json!({"attributes": {"POSITION": 3}, "mode": 6, "targets": []}));
    let buffer = json!({"uri": "data:;base64,AQIDBA==", "byteLength": 4});
    model["buffers"] = json!([model["buffers"][0], buffer]);
    model["bufferViews"][0] = json!({"buffer": 1, "byteLength": 4});
    model["accessors"][3]["componentType"] = SIGNED_BYTE.into();
    model["accessors"][3]["sparse"] = json!({
        "count": 1,
        "indices": {"bufferView": 0, "byteOffset": 0, "componentType": BYTE},
        "values": {"bufferView": 0, "byteOffset": 0},
    });
    model
}

/// A GLB file whose binary chunk is [`SQUARE`].
fn glb_file(model: &Value) -> Vec<u8> {
    let word = |number: usize| (number as u32).to_le_bytes();
    let json = model.to_string().into_bytes();
    let json_chunk = [&word(json.len())[..], b"JSON", &json].concat();
    let binary_chunk = [&word(SQUARE.len())[..], b"BIN\0", &SQUARE].concat();

    let header_bytes = 12;
    let length = word(header_bytes + json_chunk.len() + binary_chunk.len());
    [b"glTF", &word(2)[..], &length, &json_chunk, &binary_chunk].concat()
}
