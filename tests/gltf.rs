//! glTF models as pieces, and scenes as glTF.

use crate::desk::{Desk, Ran};
use crate::outside::*;
use crate::support::*;
use glam::Vec3;
use reelwright::Code;
use reelwright_render::compare::Difference;
use serde_json::{Value, json};

/// A sheet 2 wide and 1 high whose texture, red and then blue, repeats twice. Its nodes double it and turn it about twice.
fn sheet(desk: &Desk) -> Value {
    let corners = [
        [0.0f32, 0.0, 0.0],
        [2.0, 0.0, 0.0],
        [0.0, 1.0, 0.0],
        [2.0, 1.0, 0.0],
    ];
    let numbers = corners
        .into_iter()
        .flatten()
        .chain(corners.into_iter().flat_map(|[x, y, _]| [x, 1.0 - y]));
    desk.write(
        "the sheet.bin",
        numbers.flat_map(f32::to_le_bytes).collect::<Vec<_>>(),
    );
    image::RgbImage::from_fn(32, 4, |x, _| {
        image::Rgb(if x < 16 { [255, 0, 0] } else { [0, 0, 255] })
    })
    .save(desk.path("skin.png"))
    .unwrap();
    json!({
        "asset": {"version": "2.0"}, "scenes": [{"nodes": [0]}],
        "nodes": [{"children": [1], "rotation": [0, 1, 0, 0], "scale": [2, 2, 2]}, {"mesh": 0, "rotation": [0, 1, 0, 0], "translation": [5, 5, 5]}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "mode": 5, "material": 0}]}],
        "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        "textures": [{"source": 0}], "images": [{"uri": "skin.png"}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
            {"bufferView": 0, "byteOffset": 48, "componentType": 5126, "count": 4, "type": "VEC2"}],
        "bufferViews": [{"buffer": 0, "byteLength": 80}], "buffers": [{"uri": "the%20sheet.bin", "byteLength": 80}]
    })
}

fn with_model(file: &str, size_m: [f32; 3]) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["characters"] = json!([]);
    add_element(
        &mut job,
        json!({"id": "it", "piece": "mesh.gltf", "positionM": [0, size_m[1] / 2.0, 0], "sizeM": size_m, "params": {"file": file}}),
    );
    aim(&mut job, [0.0, 2.0, 5.0], [0.0, 0.5, 0.0], 35.0);
    job
}

#[test]
fn a_textured_model_is_fitted_and_drawn_alike_by_both() {
    let (desk, mut job) = (
        Desk::with(&json!({})),
        with_model("a.gltf", [2.0, 3.0, 1.0]),
    );
    desk.write("a.gltf", sheet(&desk).to_string());
    let player = load_at(&desk, &job).unwrap();
    let (frame, hash) = (player.evaluate(0).unwrap(), player.show().job_sha256);
    let picture = draw_on(&CPU, &frame);
    let is_red =
        |x_m: f32, y_m: f32| pixel_at(&picture, &frame, Vec3::new(x_m, y_m, 0.0))[1..3] == [0, 0];
    assert_eq!(
        [-1.1, -0.75, -0.25, 0.25, 0.75].map(|x_m| is_red(x_m, 0.5)),
        [false, true, false, true, false]
    );
    assert!(is_red(-0.75, 0.9) && !is_red(-0.75, 1.1));
    assert_eq!(
        Difference::between(&picture, &draw_on(&WGPU, &frame))
            .unwrap()
            .fault(Some(Default::default())),
        None
    );

    job["documents"]["sets"][0]["elements"][1]["params"]["fit"] = json!("stretch");
    assert_eq!(
        pixel_at(
            &draw_on(&CPU, &load_at(&desk, &job).unwrap().evaluate(0).unwrap()),
            &frame,
            Vec3::new(-0.75, 1.8, 0.0)
        )[1..3],
        [0, 0]
    );
    image::RgbImage::new(2, 2)
        .save(desk.path("skin.png"))
        .unwrap();
    assert_ne!(
        load_at(&desk, &with_model("a.gltf", [2.0, 3.0, 1.0]))
            .unwrap()
            .show()
            .job_sha256,
        hash
    );
}

/// It goes out and comes back in, which also tries binary files, indices, normals and base colours.
#[test]
fn a_model_is_shaded_inked_and_shadowed_as_the_same_primitive_is() {
    for piece in ["prim.box", "prim.sphere"] {
        let mut native = with_model("", [1.0; 3]);
        native["documents"]["sets"][0]["elements"][1] =
            json!({"id": "it", "piece": piece, "positionM": [0, 0.5, 0], "color": "#40a060"});
        let mut alone = native.clone();
        alone["documents"]["sets"][0]["elements"]
            .as_array_mut()
            .unwrap()
            .remove(0);
        let desk = Desk::with(&alone);
        desk.run("export gltf job.json --frames 0 --out a.glb").ok();
        let mut as_prop = with_model("a.glb", [1.0; 3]);
        let model = draw_on(
            &CPU,
            &load_at(&desk, &as_prop).unwrap().evaluate(0).unwrap(),
        );
        assert!(
            Gaps::between(&model, &draw(&native, 0)).share_in([220.0, 100.0, 220.0, 160.0], 8.0)
                > 0.995,
            "{piece}"
        );

        let element = as_prop["documents"]["sets"][0]["elements"]
            .as_array_mut()
            .unwrap()
            .remove(1);
        as_prop["documents"]["props"] = json!([{"id": "thing", "elements": [element]}]);
        scene(&mut as_prop)["props"] = json!([{"id": "thing"}]);
        assert_eq!(
            draw_on(
                &CPU,
                &load_at(&desk, &as_prop).unwrap().evaluate(0).unwrap()
            )[(320, 180)],
            model[(320, 180)]
        );
    }
}

#[test]
fn what_cannot_be_read_is_named_and_nothing_is_fetched() {
    let desk = Desk::with(&json!({}));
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
    for (place, value, said) in cases {
        let mut model = sheet(&desk);
        model["extensionsRequired"] = json!([]);
        *model.pointer_mut(place).unwrap() = value;
        desk.write("a.gltf", model.to_string());
        let error = load_at(&desk, &with_model("a.gltf", [1.0; 3]))
            .err()
            .unwrap()
            .errors
            .remove(0);
        assert!(
            error.message.contains(said)
                && error.path == "/documents/sets/0/elements/1/params/file",
            "{error:?}"
        );
    }
}

#[test]
fn a_damaged_model_is_refused_or_drawn() {
    let (desk, mut job, mut refused) = (Desk::with(&episode(1)), with_model("a.glb", [1.0; 3]), 0);
    desk.run("export gltf job.json --out a.glb").ok();
    job["output"] = json!({"width": 48, "height": 27});
    for file in [desk.read("a.glb"), sheet(&desk).to_string().into()]
        .iter()
        .flat_map(|file| damaged(file, 200))
    {
        desk.write("a.glb", file);
        match load_at(&desk, &job) {
            Ok(player) => _ = draw_on(&CPU, &player.evaluate(0).unwrap()),
            Err(problems) => {
                assert!(matches!(
                    problems.errors[0].code,
                    Code::Syntax | Code::Unreadable
                ));
                refused += 1;
            }
        }
    }
    assert!((100..380).contains(&refused), "{refused}");
}

#[test]
fn a_scene_passes_the_validator_and_is_framed_alike_in_blender() {
    let mut job = night_watch();
    job["frames"] = json!("128-139");
    scene(&mut job)["shots"][1]["camera"] = json!({"positionM": [1, 1.5, 2], "lookAtM": [0, 1, 0], "rollDeg": 10,
        "lensMm": [{"frame": 136, "value": 30}, {"frame": 139, "value": 50}]});
    let (desk, player) = (Desk::with(&job), load_warned(&job));
    for file in ["a.glb", "a.gltf"] {
        assert!(
            desk.run(&format!("export gltf job.json --out {file}"))
                .err
                .contains("a lens changes")
        );
        let issues = node(&desk, "gltf.js", file);
        assert_eq!(issues["numErrors"], 0, "{issues}");
    }
    // Where the middle of Otto's nose is, in the world and in the picture. Blender 3.4 needs a name that NumPy has dropped.
    let script =
        "import bpy, numpy, mathutils; from bpy_extras.object_utils import world_to_camera_view; numpy.bool = bool
bpy.ops.wm.read_factory_settings(use_empty=True); scene = bpy.context.scene
scene.render.fps, scene.render.resolution_x, scene.render.resolution_y = 24, 640, 360
bpy.ops.import_scene.gltf(filepath='a.glb')
for frame, shot in [(0, 'wide'), (7, 'wide'), (8, 'chief')]:
    scene.frame_set(frame)
    [nose] = [it for it in scene.objects if it.name.startswith('otto Nose') and it.scale.x > 0]
    at = nose.matrix_world @ (sum(map(mathutils.Vector, nose.bound_box), mathutils.Vector()) / 8)
    seen = world_to_camera_view(scene, scene.objects['shot ' + shot], at)
    print('FOUND', [frame, at.x, at.z, -at.y, seen.x * 640, (1 - seen.y) * 360])";
    let printed = Ran::of(desk.command("blender").args([
        "-b",
        "--python-exit-code",
        "1",
        "--python-expr",
        script,
    ]))
    .ok();
    let found: Vec<[f32; 6]> = printed
        .lines()
        .filter_map(|line| serde_json::from_str(line.strip_prefix("FOUND ")?).ok())
        .collect();
    assert_eq!(found.len(), 3, "{printed}");
    for [frame, x_m, y_m, z_m, x_px, y_px] in found {
        let (frame, nose_m) = (128 + frame as u32, Vec3::new(x_m, y_m, z_m));
        let (state, pose) = actor(&player, 0, frame);
        assert!(
            nose_m.distance(in_world(&state, pose.eye_m())) < 0.15,
            "frame {frame}"
        );
        assert!(
            player
                .snapshot(frame)
                .unwrap()
                .camera
                .pixel_of(nose_m)
                .unwrap()
                .distance(glam::vec2(x_px, y_px))
                < 0.1,
            "frame {frame}"
        );
    }
}
