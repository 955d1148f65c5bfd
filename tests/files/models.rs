//! glTF files, most of which are one square with something changed.

use super::jobs::*;
use crate::outside::load_at;
use crate::support::{WGPU, add_element, draw_on, scene, show};
use crate::work_folder::WorkFolder;
use base64::prelude::{BASE64_STANDARD, Engine};
use image::RgbaImage;
use serde_json::{Value, json};
use std::io::Cursor;

const MIDDLE: (u32, u32) = (160, 90);
/// The pixels that the square covers.
const SQUARE_BOUNDS: [u32; 4] = [96, 26, 224, 154];
const RED: [u8; 3] = [255, 0, 0];
const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const NEAREST: u32 = 9728;

struct Gltf(Value);

impl Gltf {
    /// A white square, whose corners run anticlockwise from the bottom left.
    fn square() -> Gltf {
        let mut model = Gltf(json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {}}],
            "buffers": [], "bufferViews": [], "accessors": [],
        }));
        model.set_attribute(
            "POSITION",
            &[
                [-1.0, -1.0, 0.0],
                [1.0, -1.0, 0.0],
                [1.0, 1.0, 0.0],
                [-1.0, 1.0, 0.0],
            ],
        );
        model.set_attribute(
            "TEXCOORD_0",
            &[[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]],
        );
        let indices = [0u32, 1, 2, 0, 2, 3].map(u32::to_le_bytes).concat();
        model.primitive()["indices"] = model.add_accessor(&indices, UNSIGNED_INT, "SCALAR", 6);
        model
    }

    fn red_square() -> Gltf {
        let mut model = Gltf::square();
        model.material()["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
        model
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.0["meshes"][0]["primitives"][0]
    }

    fn material(&mut self) -> &mut Value {
        &mut self.0["materials"][0]
    }

    fn push(&mut self, list: &str, item: Value) -> Value {
        let list = self.0[list].as_array_mut().unwrap();
        list.push(item);
        json!(list.len() - 1)
    }

    fn add_accessor(&mut self, bytes: &[u8], component: u32, shape: &str, count: usize) -> Value {
        let buffer = self.push(
            "buffers",
            json!({"uri": data_uri(bytes), "byteLength": bytes.len()}),
        );
        let view = self.push(
            "bufferViews",
            json!({"buffer": buffer, "byteLength": bytes.len()}),
        );
        let accessor =
            json!({"bufferView": view, "componentType": component, "type": shape, "count": count});
        self.push("accessors", accessor)
    }

    fn add_vectors<const N: usize>(&mut self, vectors: &[[f32; N]]) -> Value {
        let bytes = Vec::from_iter(
            vectors
                .as_flattened()
                .iter()
                .flat_map(|each| each.to_le_bytes()),
        );
        self.add_accessor(&bytes, FLOAT, &format!("VEC{N}"), vectors.len())
    }

    fn set_attribute<const N: usize>(&mut self, name: &str, vectors: &[[f32; N]]) {
        self.primitive()["attributes"][name] = self.add_vectors(vectors);
    }

    fn set_texture(&mut self, width: u32, texels: &[[u8; 4]]) {
        let image = RgbaImage::from_vec(width, texels.len() as u32 / width, texels.concat());
        let mut file = Cursor::new(Vec::new());
        image
            .unwrap()
            .write_to(&mut file, image::ImageFormat::Png)
            .unwrap();
        self.0["images"] = json!([{"uri": data_uri(file.get_ref())}]);
        self.0["samplers"] = json!([{"magFilter": NEAREST}]);
        self.0["textures"] = json!([{"source": 0, "sampler": 0}]);
        self.material()["pbrMetallicRoughness"]["baseColorTexture"] = json!({"index": 0});
    }

    fn folder(&self) -> WorkFolder {
        folder_with("model", self.0.to_string())
    }

    #[track_caller]
    fn drawn(&self) -> RgbaImage {
        picture(&load_clean(&self.folder(), &model_job()), 0)
    }
}

fn data_uri(bytes: &[u8]) -> String {
    format!("data:;base64,{}", BASE64_STANDARD.encode(bytes))
}

fn model_job() -> Value {
    let mut job = plain();
    let element =
        json!({"id": "m", "piece": "mesh.gltf", "sizeM": [2, 2, 1], "params": {"file": "model"}});
    add_element(&mut job, element);
    job
}

#[test]
fn an_opaque_material_keeps_the_colour_of_a_clear_texel() {
    let mut model = Gltf::square();
    model.set_texture(1, &[[255, 0, 0, 0]]);
    assert_color(&model.drawn(), MIDDLE, RED);
}

#[test]
fn vertex_colours_are_blended_in_linear_light_on_both_back_ends() {
    let mut model = Gltf::square();
    let [red, blue] = [[1.0, 0.0, 0.0], [0.0, 0.0, 1.0]];
    model.set_attribute("COLOR_0", &[red, blue, blue, red]);
    let player = load_clean(&model.folder(), &model_job());

    for drawn in [
        picture(&player, 0),
        draw_on(&WGPU, &player.evaluate(0).unwrap()),
    ] {
        for y in [30, 58, 122, 150] {
            assert_color(&drawn, (128, y), [224, 0, 138]);
            assert_color(&drawn, (192, y), [136, 0, 225]);
        }
    }
}

#[test]
fn slivers_take_no_colour_from_other_triangles() {
    let mut model = Gltf::square();
    let mut positions = Vec::new();
    let mut colors = Vec::new();
    // Reds are on the left and blues on the right, and they alternate in the file.
    for index in 0..600 {
        let step = (index / 2) as f32 / 300.0;
        let left = step - f32::from(index % 2 == 0);
        positions.extend([
            [left, -1.0, 0.0],
            [left + 1.0 / 300.0, -1.0, 0.0],
            [left, 1.0, 0.0],
        ]);
        let hue = |level: f32| {
            if index % 2 == 0 {
                [level, 0.0, 0.0]
            } else {
                [0.0, 0.0, level]
            }
        };
        colors.extend([hue(1.0), hue(step), hue(0.5)]);
    }
    *model.primitive() = json!({"attributes": {}, "material": 0});
    model.set_attribute("POSITION", &positions);
    model.set_attribute("COLOR_0", &colors);

    let drawn = model.drawn();
    for y in 26..154 {
        assert!((96..158).all(|x| drawn[(x, y)][2] <= BACKDROP[2]));
        assert!((162..224).all(|x| drawn[(x, y)][0] <= BACKDROP[0]));
    }
}

#[test]
fn the_alpha_of_vertex_colours_counts_only_where_the_material_blends() {
    let mut model = Gltf::square();
    model.set_attribute("COLOR_0", &[[1.0, 0.0, 0.0, 0.5]; 4]);
    assert_color(&model.drawn(), MIDDLE, RED);
    model.material()["alphaMode"] = json!("BLEND");
    assert_color(&model.drawn(), MIDDLE, [144, 32, 48]);
}

#[test]
fn vertex_colours_multiply_a_texture() {
    let mut model = Gltf::square();
    model.set_texture(1, &[[255, 0, 0, 255], [0, 255, 0, 255]]);
    model.set_attribute("COLOR_0", &[[1.0; 3], [0.0; 3], [0.0; 3], [1.0; 3]]);
    let drawn = model.drawn();
    assert_color(&drawn, (128, 58), [224, 0, 0]);
    assert_color(&drawn, (192, 122), [0, 136, 0]);
}

#[test]
fn a_nearest_sampler_shows_sharp_squares() {
    let mut model = Gltf::square();
    model.set_texture(
        2,
        &[
            [255, 0, 0, 255],
            [0, 0, 255, 255],
            [0, 255, 0, 255],
            [255; 4],
        ],
    );
    let drawn = model.drawn();
    for (at_px, color) in [((158, 88), RED), ((161, 88), BLUE), ((158, 91), GREEN)] {
        assert_color(&drawn, at_px, color);
    }
}

#[test]
fn a_texture_transform_chooses_its_own_coordinates() {
    let mut model = Gltf::square();
    model.set_texture(2, &[[255, 0, 0, 255], [0, 255, 0, 255]]);
    model.set_attribute("TEXCOORD_1", &[[0.75, 0.5]; 4]);
    model.material()["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] =
        json!({"KHR_texture_transform": {"texCoord": 1}});
    assert_color(&model.drawn(), (110, 90), GREEN);
}

#[test]
fn every_set_of_weights_counts() {
    let mut model = Gltf::red_square();
    // The top corners follow joint 1 by half, which lifts them from 0 to 1.
    model.set_attribute(
        "POSITION",
        &[
            [-1.0, -1.0, 0.0],
            [1.0, -1.0, 0.0],
            [1.0, 0.0, 0.0],
            [-1.0, 0.0, 0.0],
        ],
    );
    let [whole, half, none] = [1.0, 0.5, 0.0].map(|weight| [weight, 0.0, 0.0, 0.0]);
    model.set_attribute("JOINTS_0", &[none; 4]);
    model.set_attribute("WEIGHTS_0", &[whole, whole, half, half]);
    model.set_attribute("JOINTS_1", &[whole; 4]);
    model.set_attribute("WEIGHTS_1", &[none, none, half, half]);
    model.0["nodes"] = json!([{"mesh": 0, "skin": 0}, {}, {"translation": [0, 2, 0]}]);
    model.0["scenes"][0]["nodes"] = json!([0, 1, 2]);
    model.0["skins"] = json!([{"joints": [1, 2]}]);
    assert_eq!(ink_bounds(&model.drawn()), SQUARE_BOUNDS);
}

#[test]
fn a_mesh_is_drawn_for_each_instance() {
    let mut model = Gltf::red_square();
    let translations = model.add_vectors(&[[-3.0, 0.0, 0.0], [3.0, 0.0, 0.0]]);
    model.0["nodes"][0]["extensions"] =
        json!({"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": translations}}});
    let drawn = model.drawn();
    assert_color(&drawn, (110, 140), RED);
    assert_color(&drawn, (210, 140), RED);
    assert_eq!(drawn[(160, 140)].0, BACKDROP);
}

#[test]
fn the_common_extensions_of_materials_are_read() {
    let with_extension = |name: &str, contents: Value| {
        let mut model = Gltf::square();
        model.0["extensionsUsed"] = json!([name]);
        model.0["extensionsRequired"] = json!([name]);
        model.material()["extensions"] = json!({name: contents});
        model
    };
    let glass = with_extension(
        "KHR_materials_transmission",
        json!({"transmissionFactor": 1}),
    );
    assert_color(&glass.drawn(), MIDDLE, [99, 121, 144]);
    let glossy = with_extension(
        "KHR_materials_pbrSpecularGlossiness",
        json!({"diffuseFactor": [1, 0, 0, 1]}),
    );
    assert_color(&glossy.drawn(), MIDDLE, RED);

    let velvet = with_extension("KHR_materials_sheen", json!({}));
    assert_warns(&velvet.folder(), &model_job(), "`KHR_materials_sheen`");
}

#[test]
fn a_material_that_only_emits_shows_its_emissive_texture() {
    let mut model = Gltf::square();
    model.set_texture(1, &[[0, 255, 0, 255]]);
    *model.material() = json!({
        "pbrMetallicRoughness": {"baseColorFactor": [0, 0, 0, 1]},
        "emissiveFactor": [1, 1, 1], "emissiveTexture": {"index": 0},
    });
    assert_color(&model.drawn(), MIDDLE, GREEN);
}

#[test]
fn an_empty_scene_and_extras_of_any_type_are_allowed() {
    let mut model = Gltf::red_square();
    model.push("scenes", json!({"name": "Spare"}));
    model.0["extras"] = json!("a note");
    model.0["nodes"][0]["extras"] = json!([1, 2]);
    model.material()["extras"] = json!(7);
    assert_color(&model.drawn(), MIDDLE, RED);
}

#[test]
fn primitives_may_share_one_long_list_of_vertices() {
    let mut model = Gltf::red_square();
    let mut positions = vec![
        [-1.0, -1.0, 0.0],
        [1.0, -1.0, 0.0],
        [1.0, 1.0, 0.0],
        [-1.0, 1.0, 0.0],
    ];
    positions.resize(10_000, [9.0; 3]);
    model.set_attribute("POSITION", &positions);
    model.0["meshes"][0]["primitives"] = json!(vec![model.primitive().clone(); 200]);
    assert_eq!(ink_bounds(&model.drawn()), SQUARE_BOUNDS);
}

#[test]
fn our_own_exports_are_read() {
    let mut zoom = plain();
    add_element(
        &mut zoom,
        json!({"id": "cube", "piece": "prim.box", "color": "#ff0000"}),
    );
    scene(&mut zoom)["shots"][0]["camera"]["lensMm"] =
        json!([{"frame": 0, "value": 24}, {"frame": 9, "value": 50}]);
    let exported = |job: &Value| {
        let folder = WorkFolder::with(job);
        folder
            .run("export gltf job.json --frames 0-3 --out a.glb")
            .ok();
        let folder = folder_with("model", folder.read("a.glb"));
        picture(&load_at(&folder, &model_job()).unwrap(), 0)
    };

    assert_color(&exported(&zoom), (160, 120), RED);
    for name in ["figures", "light"] {
        let [left, _, right, _] = ink_bounds(&exported(&show(name)));
        assert!(right - left > 20, "{name}");
    }
}
