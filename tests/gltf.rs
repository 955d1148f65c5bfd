//! glTF in both directions: a model used as a set element (`mesh.gltf`), and a scene written by
//! `reelwright export gltf`, which Khronos's validator and Blender then read.

use crate::outside::{BlurredDifference, damaged, load_at, run_node_script};
use crate::support::*;
use crate::work_folder::{CommandOutput, WorkFolder};
use glam::{Vec2, Vec3};
use image::{Rgb, RgbImage, RgbaImage};
use reelwright::Code;
use reelwright_character::{Joint, Side};
use reelwright_render::compare::Difference;
use serde_json::{Value, json};

/// Writes the buffer and the texture of a model, and returns its glTF document.
///
/// The model is a rectangle 2 wide and 1 high, across which a texture, red and then blue, repeats
/// twice. Its two nodes double its size, and each gives it half a turn about Y.
fn striped_rectangle(folder: &WorkFolder) -> Value {
    let positions = [
        [0.0f32, 0.0, 0.0],
        [2.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [2.0, 1.0, 0.0],
    ];
    let texture_coordinates = positions.map(|[x, y, _]| [x, 1.0 - y]);
    let numbers = [positions.as_flattened(), texture_coordinates.as_flattened()].concat();
    let buffer: Vec<u8> = numbers.into_iter().flat_map(f32::to_le_bytes).collect();
    folder.write("the sheet.bin", buffer);

    let stripes = |x, _| Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] });
    RgbImage::from_fn(32, 4, stripes)
        .save(folder.path("skin.png"))
        .unwrap();

    // In glTF, mode 5 is a triangle strip, and component type 5126 is a 32-bit float.
    json!({
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [
            {"children": [1], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2]},
            {"mesh": 0, "rotation": [0, 1, 0, 0], "translation": [5, 5, 5]}
        ],
        "meshes": [{"primitives": [
            {"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}
        ]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}],
        "images": [{"uri": "skin.png"}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"}
        ],
        "bufferViews": [{"buffer": 0, "byteLength": 80}],
        "buffers": [{"uri": "the%20sheet.bin", "byteLength": 80}]
    })
}

/// A job whose set has two elements: a floor, and a model fitted into a box that stands on it.
fn job_with_model(file: &str, size_m: [f32; 3]) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["characters"] = json!([]);
    let model = json!({
        "id": "it", "piece": "mesh.gltf",
        "positionM": [0, size_m[1] / 2.0, 0], "sizeM": size_m, "params": {"file": file}
    });
    add_element(&mut job, model);
    aim(&mut job, [0.0, 2.0, 5.0], [0.0, 0.5, 0.0], 35.0);
    job
}

fn draw_first_frame(folder: &WorkFolder, job: &Value) -> RgbaImage {
    let player = load_at(folder, job).unwrap();
    draw_on(&CPU, &player.evaluate(0).unwrap())
}

#[test]
fn a_textured_model_is_fitted_and_drawn_alike_by_both() {
    let folder = WorkFolder::with_empty_job();
    folder.write("a.gltf", striped_rectangle(&folder).to_string());
    let job = job_with_model("a.gltf", [2.0, 3.0, 1.0]);

    let player = load_at(&folder, &job).unwrap();
    let frame = player.evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);

    // The model keeps its proportions, so it is 2 m wide and only 1 m high.
    let is_red = |picture: &RgbaImage, x_m: f32, y_m: f32| {
        let [_, green, blue, _] = pixel_at(picture, &frame, Vec3::new(x_m, y_m, 0.0));
        green == 0 && blue == 0
    };
    let stripes = [-1.1, -0.75, -0.25, 0.25, 0.75].map(|x_m| is_red(&picture, x_m, 0.5));
    assert_eq!(stripes, [false, true, false, true, false]);
    assert!(is_red(&picture, -0.75, 0.9));
    assert!(!is_red(&picture, -0.75, 1.1));

    let difference = Difference::between(&picture, &draw_on(&WGPU, &frame)).unwrap();
    assert_eq!(difference.fault(Some(Default::default())), None);

    let mut stretched = job.clone();
    set_elements(&mut stretched)[1]["params"]["fit"] = json!("stretch");
    assert!(is_red(&draw_first_frame(&folder, &stretched), -0.75, 1.8));

    // The job's hash covers the files that the model refers to.
    let original_hash = player.show().job_sha256;
    RgbImage::new(2, 2).save(folder.path("skin.png")).unwrap();
    let retextured = load_at(&folder, &job).unwrap();
    assert_ne!(retextured.show().job_sha256, original_hash);
}

/// The primitive is exported and read back, which also tests binary files, indices, normals and
/// base colours.
#[test]
fn a_model_is_shaded_inked_and_shadowed_as_the_same_primitive_is() {
    for piece in ["prim.box", "prim.sphere"] {
        let mut primitive_job = job_with_model("", [1.0; 3]);
        set_elements(&mut primitive_job)[1] =
            json!({"id": "it", "piece": piece, "positionM": [0, 0.5, 0], "color": "#40a060"});
        let mut without_floor = primitive_job.clone();
        set_elements(&mut without_floor).remove(0);
        let folder = WorkFolder::with(&without_floor);
        folder
            .run("export gltf job.json --frames 0 --out a.glb")
            .ok();

        let mut model_job = job_with_model("a.glb", [1.0; 3]);
        let as_element = draw_first_frame(&folder, &model_job);

        let difference = BlurredDifference::between(&as_element, &draw(&primitive_job, 0));
        let around_model_px = [220.0, 100.0, 220.0, 160.0];
        assert!(
            difference.fraction_within_rect(around_model_px, 8.0) > 0.995,
            "{piece}"
        );

        let model = set_elements(&mut model_job).remove(1);
        model_job["documents"]["props"] = json!([{"id": "thing", "elements": [model]}]);
        scene(&mut model_job)["props"] = json!([{"id": "thing"}]);
        let as_prop = draw_first_frame(&folder, &model_job);
        assert_eq!(as_prop[(320, 180)], as_element[(320, 180)]);
    }
}

#[test]
fn what_cannot_be_read_is_named_and_nothing_is_fetched() {
    let folder = WorkFolder::with_empty_job();
    let job = job_with_model("a.gltf", [1.0; 3]);
    let cases = [
        ("/buffers/0/uri", json!("gone.bin"), "gone.bin"),
        (
            "/buffers/0/uri",
            json!("https://example.invalid/a.bin"),
            "nothing is fetched",
        ),
        ("/buffers/0/byteLength", json!(800), "80 bytes of the 800"),
        (
            "/accessors/0/count",
            json!(4_000_000_000u32),
            "more triangles than the limit",
        ),
        ("/accessors/1/byteOffset", json!(70), "accessor 1 runs past"),
        ("/nodes/0/children", json!([0]), "is its own"),
        (
            "/meshes/0/primitives/0/attributes/POSITION",
            json!(9),
            "accessor 9",
        ),
        (
            "/extensionsRequired",
            json!(["KHR_draco_mesh_compression"]),
            "requires the extension `KHR_draco_mesh_compression`",
        ),
    ];

    for (pointer, wrong_value, reason) in cases {
        let mut model = striped_rectangle(&folder);
        model["extensionsRequired"] = json!([]);
        *model.pointer_mut(pointer).unwrap() = wrong_value;
        folder.write("a.gltf", model.to_string());

        let problems = load_at(&folder, &job).err().unwrap();

        let error = &problems.errors[0];
        assert!(error.message.contains(reason), "{error:?}");
        assert_eq!(error.path, "/documents/sets/0/elements/1/params/file");
    }
}

#[test]
fn a_damaged_model_is_refused_or_drawn() {
    let folder = WorkFolder::with(&episode(1));
    folder.run("export gltf job.json --out a.glb").ok();
    let binary_file = folder.read("a.glb");
    let text_file = striped_rectangle(&folder).to_string().into_bytes();
    let mut job = job_with_model("a.glb", [1.0; 3]);
    job["output"] = json!({"width": 48, "height": 27});

    let mut refused_count = 0;
    for file in damaged(&binary_file, 200).chain(damaged(&text_file, 200)) {
        folder.write("a.glb", file);
        match load_at(&folder, &job) {
            Ok(player) => {
                draw_on(&CPU, &player.evaluate(0).unwrap());
            }
            Err(problems) => {
                let code = problems.errors[0].code;
                assert!(matches!(code, Code::Syntax | Code::Unreadable));
                refused_count += 1;
            }
        }
    }

    assert!((100..380).contains(&refused_count), "{refused_count}");
}

/// A Blender script that imports `a.glb`. For three frames, it prints the frame, where the point of
/// Otto's skin that is nearest his left ankle is in the world (with +Y up), and where it is in the
/// picture. It then poses his knee by hand, and prints how far that point moves.
const POSE_IN_BLENDER: &str = "
import bpy, numpy, mathutils
from bpy_extras.object_utils import world_to_camera_view
numpy.bool = bool  # Blender 3.4 needs this name, which NumPy has dropped.
bpy.ops.wm.read_factory_settings(use_empty=True)
scene = bpy.context.scene
scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 24, 640, 360
bpy.ops.import_scene.gltf(filepath='a.glb')
body, skeleton = scene.objects['otto body'], scene.objects['otto']
def skin():
    posed = body.evaluated_get(bpy.context.evaluated_depsgraph_get())
    return [posed.matrix_world @ vertex.co for vertex in posed.data.vertices]
ankle = skeleton.matrix_world @ skeleton.pose.bones['leftFoot'].head
nearest = min(enumerate(skin()), key=lambda it: (it[1] - ankle).length)[0]
for frame, shot in [(0, 'wide'), (7, 'wide'), (8, 'chief')]:
    scene.frame_set(frame)
    at = skin()[nearest]
    seen = world_to_camera_view(scene, scene.objects['shot ' + shot], at)
    print('FOUND', [frame, at.x, at.z, -at.y, seen.x * 640, (1 - seen.y) * 360])
skeleton.animation_data_clear()
skeleton.pose.bones['leftLowerLeg'].rotation_quaternion.rotate(mathutils.Euler((1, 0, 0)))
print('MOVED', (skin()[nearest] - at).length)";

#[test]
fn a_scene_passes_the_validator_and_is_framed_alike_in_blender() {
    let mut job = night_watch();
    job["frames"] = json!("128-139");
    scene(&mut job)["shots"][1]["camera"] = json!({
        "positionM": [1, 1.5, 2], "lookAtM": [0, 1, 0], "rollDeg": 10,
        "lensMm": [{"frame": 136, "value": 30}, {"frame": 139, "value": 50}]
    });
    let folder = WorkFolder::with(&job);
    let player = load_warned(&job);

    for file in ["a.glb", "a.gltf"] {
        let export = folder.run(&format!("export gltf job.json --out {file}"));
        export.assert_says("a lens changes");

        let issues = run_node_script(&folder, "gltf.js", file);
        assert_eq!(issues["numErrors"], 0, "{issues}");
    }

    let mut blender = folder.command("blender");
    blender.args(["-b", "--python-exit-code", "1"]);
    let printed = CommandOutput::of(blender.args(["--python-expr", POSE_IN_BLENDER])).ok();

    let found: Vec<[f32; 6]> = printed
        .lines()
        .filter_map(|line| serde_json::from_str(line.strip_prefix("FOUND ")?).ok())
        .collect();
    assert_eq!(found.len(), 3, "{printed}");
    let moved_m = printed.lines().find_map(|line| line.strip_prefix("MOVED "));
    let moved_m: f32 = moved_m.unwrap().parse().unwrap();
    assert!((0.2..0.6).contains(&moved_m), "{moved_m}");
    for [exported_frame, x_m, y_m, z_m, x_px, y_px] in found {
        let frame = 128 + exported_frame as u32;
        let skin_m = Vec3::new(x_m, y_m, z_m);
        let (state, pose) = actor(&player, 0, frame);
        let ankle_m = in_world(&state, pose.joint_m(Joint::Foot(Side::Left)));
        assert!(skin_m.distance(ankle_m) < 0.1, "frame {frame}");

        let snapshot = player.snapshot(frame).unwrap();
        let skin_px = snapshot.camera.pixel_of(skin_m).unwrap();
        assert!(
            skin_px.distance(Vec2::new(x_px, y_px)) < 0.1,
            "frame {frame}"
        );
    }
}
