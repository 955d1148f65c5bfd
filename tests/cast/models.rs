//! Rigged models. Each test changes the library's model into one that another program might write.

use super::rivet;
use super::stage::*;
use crate::outside::{load_at, run_node_script};
use crate::support::{actor, in_world, repository, updating};
use glam::Vec3;
use reelwright_character::{Joint, Side};
use reelwright_player::Player;
use reelwright_spec::limits;
use serde_json::{Value, json};

const LIBRARY_DETAIL: usize = 3;

struct Glb {
    document: Value,
    buffer: Vec<u8>,
}

impl Glb {
    fn rivet() -> Glb {
        let bytes = rivet::glb(1);
        let text_end = 20 + u32::from_le_bytes(bytes[12..16].try_into().unwrap()) as usize;
        Glb {
            document: serde_json::from_slice(&bytes[20..text_end]).unwrap(),
            buffer: bytes[text_end + 8..].to_vec(),
        }
    }

    fn node(&self, name: &str) -> usize {
        let nodes = self.document["nodes"].as_array().unwrap();
        nodes.iter().position(|node| node["name"] == name).unwrap()
    }

    fn push(&mut self, list: &str, item: Value) -> usize {
        if self.document[list].is_null() {
            self.document[list] = json!([]);
        }
        let items = self.document[list].as_array_mut().unwrap();
        items.push(item);
        items.len() - 1
    }

    fn renamed(mut self, rename: impl Fn(&str) -> String) -> Glb {
        for node in self.document["nodes"].as_array_mut().unwrap() {
            node["name"] = json!(rename(node["name"].as_str().unwrap()));
        }
        self
    }

    /// Puts the skeleton under a new node.
    fn under(mut self, mut root: Value) -> Glb {
        root["children"] = json!([0]);
        self.document["scenes"][0]["nodes"][0] = json!(self.push("nodes", root));
        self
    }

    fn add_floats(&mut self, kind: &str, count: usize, numbers: &[f32]) -> usize {
        let view =
            json!({"buffer": 0, "byteOffset": self.buffer.len(), "byteLength": 4 * numbers.len()});
        self.buffer
            .extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self.document["buffers"][0]["byteLength"] = json!(self.buffer.len());
        let view = self.push("bufferViews", view);
        self.push(
            "accessors",
            json!({"bufferView": view, "componentType": 5126, "type": kind, "count": count}),
        )
    }

    /// Adds a clip of one second, in which each leg slides 0.4 m back along the floor in half a
    /// cycle and is lifted forward in the other half.
    fn with_shuffle(mut self) -> Glb {
        let times = self.add_floats("SCALAR", 5, &[0.0, 0.25, 0.5, 0.75, 1.0]);
        let path = [[0.0, 0.2], [0.0, 0.0], [0.0, -0.2], [0.1, 0.0]];
        let mut clip = json!({"name": "Shuffle", "channels": [], "samplers": []});
        for (index, (name, x)) in [("LeftUpLeg", 0.095), ("RightUpLeg", -0.095)]
            .into_iter()
            .enumerate()
        {
            let keys = (0..5).map(|key| path[(key + 2 * index) % 4]);
            let keys = Vec::from_iter(keys.flat_map(|[y, z]| [x, y - 0.02, z]));
            let sampler = json!({"input": times, "output": self.add_floats("VEC3", 5, &keys)});
            let channel = json!({"sampler": index, "target": {"node": self.node(name), "path": "translation"}});
            clip["samplers"].as_array_mut().unwrap().push(sampler);
            clip["channels"].as_array_mut().unwrap().push(channel);
        }
        self.push("animations", clip);
        self
    }

    /// Each VRM role with its node. The nodes lose their names.
    fn take_roles(&mut self) -> Vec<(String, usize)> {
        let mut roles = Vec::new();
        for (index, node) in self.document["nodes"]
            .as_array_mut()
            .unwrap()
            .iter_mut()
            .enumerate()
        {
            let name = in_family(
                node["name"].take().as_str().unwrap(),
                VRM_NAMES,
                |side, it| match side {
                    "" => it.to_owned(),
                    _ => side.to_lowercase() + it,
                },
            );
            node["name"] = json!(format!("n{index}"));
            roles.push((name, index));
        }
        self.document["meshes"][1]["extras"].take();
        roles
    }

    fn stage(&self, mut rig: Value) -> Stage {
        rig["template"] = json!("model.v1");
        rig["file"] = json!("me.glb");
        let character = json!({"rig": rig, "body": {"heightCm": 150}});
        Stage::new(character).with_file("me.glb", rivet::packed(&self.document, &self.buffer))
    }

    fn draw_acting(&self, rig: Value) -> image::RgbaImage {
        let acting = json!({
            "posture": "crouch",
            "facingDeg": 20,
            "gestures": [{"id": "wave", "startFrame": 0}],
            "visemes": [{"frame": 0, "value": "D"}]
        });
        self.stage(rig).acting(acting).draw(24)
    }
}

const OWN_NAMES: &str = "Hips Spine Spine1 Neck Head Arm ForeArm Hand UpLeg Leg Foot";
const VRM_NAMES: &str = "hips spine chest neck head UpperArm LowerArm Hand UpperLeg LowerLeg Foot";

/// One of Rivet's names as another family has it. `join` is given its side and its bone.
fn in_family(name: &str, family: &str, join: impl Fn(&str, &str) -> String) -> String {
    let side = ["Left", "Right", ""]
        .into_iter()
        .find(|it| name.starts_with(it))
        .unwrap();
    let mut pairs = OWN_NAMES.split(' ').zip(family.split(' '));
    let found = pairs.find(|(own, _)| *own == &name[side.len()..]);
    found.map_or(name.to_owned(), |(_, bone)| join(side, bone))
}

/// Where a bone of the first actor is in the world.
fn bone_m(player: &Player, frame: u32, name: &str) -> Vec3 {
    let actor = player.snapshot(frame).unwrap().actors.remove(0);
    let bone = actor
        .skin
        .bones
        .iter()
        .position(|bone| bone.name == name)
        .unwrap();
    (actor.world_from_character * actor.bones[bone])
        .translation
        .into()
}

#[test]
fn the_library_s_model_is_what_its_source_makes() {
    let path = repository().join("library/data/artwork/rivet.glb");
    let made = rivet::glb(LIBRARY_DETAIL);
    if updating() {
        std::fs::write(&path, &made).unwrap();
    }
    assert!(
        std::fs::read(path).unwrap() == made,
        "run with REELWRIGHT_UPDATE=1"
    );
}

#[test]
fn every_family_of_bone_names_gives_the_same_picture() {
    let suffixed = |mark: &'static str| {
        move |side: &str, bone: &str| match side.get(..1) {
            Some(letter) => format!("{bone}{mark}{letter}"),
            None => bone.to_owned(),
        }
    };
    let unreal = "pelvis spine_01 spine_03 neck_01 head upperarm lowerarm hand thigh calf foot";
    let rigify =
        "spine spine.001 spine.003 spine.004 spine.006 upper_arm forearm hand thigh shin foot";
    let vroid = |side: &str, bone: &str| format!("J_Bip_{}_{bone}", side.get(..1).unwrap_or("C"));
    let expected = Glb::rivet().draw_acting(json!({}));

    // Rigify's spine has two more bones than Rivet's.
    let mut with_long_spine = Glb::rivet();
    for (parent, name) in [("Spine", "spine.002"), ("Neck", "spine.005")] {
        let parent = with_long_spine.node(parent);
        let children = with_long_spine.document["nodes"][parent]["children"].take();
        let added = with_long_spine.push("nodes", json!({"name": name, "children": children}));
        with_long_spine.document["nodes"][parent]["children"] = json!([added]);
    }

    let families = [
        Glb::rivet().renamed(|it| format!("mixamorig:{it}")),
        Glb::rivet().renamed(|it| in_family(it, unreal, suffixed("_")).to_lowercase()),
        with_long_spine.renamed(|it| format!("DEF-{}", in_family(it, rigify, suffixed(".")))),
        Glb::rivet().renamed(|it| in_family(it, VRM_NAMES, vroid)),
    ];
    for model in families {
        assert!(
            model.draw_acting(json!({})) == expected,
            "{}",
            model.document["nodes"][5]
        );
    }
    let odd = Glb::rivet().renamed(|it| it.replace("LeftArm", "Bone.004"));
    assert!(odd.draw_acting(json!({"bones": {"leftUpperArm": "Bone.004"}})) == expected);
}

#[test]
fn units_facing_and_the_rest_pose_do_not_matter() {
    let expected = Glb::rivet().draw_acting(json!({}));
    let mut arms_down = Glb::rivet();
    for (name, sine) in [("LeftArm", -0.5), ("RightArm", 0.5)] {
        let node = arms_down.node(name);
        arms_down.document["nodes"][node]["rotation"] = json!([0, 0, sine, 0.866_025_4]);
    }
    let in_centimetres = json!({"scale": [100, 100, 100], "translation": [30, -70, 5]});
    let turned = json!({"rotation": [0, 1, 0, 0]});

    for model in [
        arms_down,
        Glb::rivet().under(in_centimetres),
        Glb::rivet().under(turned),
    ] {
        let differing = differing_pixels(&model.draw_acting(json!({})), &expected);
        assert!(differing < 400, "{differing}");
    }
}

fn vrm_1(allows_redistribution: bool) -> Glb {
    let mut model = Glb::rivet();
    let face = model.node("Face");
    let bones = model
        .take_roles()
        .into_iter()
        .map(|(role, node)| (role, json!({"node": node})));
    model.document["extensions"]["VRMC_vrm"] = json!({
        "specVersion": "1.0",
        "meta": {"name": "Test", "authors": ["A. Maker"], "allowRedistribution": allows_redistribution},
        "humanoid": {"humanBones": Value::from_iter(bones)},
        "expressions": {"preset": {"aa": {"morphTargetBinds": [{"node": face, "index": 0, "weight": 1}]}}}
    });
    model
}

#[test]
fn both_versions_of_vrm_give_their_bones_their_mouth_and_their_licence() {
    let mut old = Glb::rivet();
    let bones = old
        .take_roles()
        .into_iter()
        .map(|(role, node)| json!({"bone": role, "node": node}));
    old.document["extensions"]["VRM"] = json!({
        "meta": {"author": "A. Maker", "licenseName": "CC0"},
        "humanoid": {"humanBones": Value::from_iter(bones)},
        "blendShapeMaster": {"blendShapeGroups": [
            {"presetName": "a", "binds": [{"mesh": 1, "index": 0, "weight": 100}]}
        ]}
    });
    let expected = Glb::rivet().draw_acting(json!({}));

    for model in [old.under(json!({"rotation": [0, 1, 0, 0]})), vrm_1(true)] {
        let differing = differing_pixels(&model.draw_acting(json!({})), &expected);
        assert!(differing < 20, "{differing}");
        let printed = model.stage(json!({})).validated("");
        assert!(printed.contains("licence, author: A. Maker"), "{printed}");
        assert!(
            printed.contains("no blink shape: it will not blink"),
            "{printed}"
        );
    }
}

#[test]
fn a_model_is_exported_as_a_valid_skin_unless_its_licence_forbids_that() {
    for is_allowed in [true, false] {
        let stage = vrm_1(is_allowed).stage(json!({}));
        stage.validated("");

        let export = stage
            .folder
            .run("export gltf job.json --frames 0-5 --out a.gltf");

        let document: Value = serde_json::from_slice(&stage.folder.read("a.gltf")).unwrap();
        assert_eq!(document["skins"].is_array(), is_allowed);
        export.assert_says(if is_allowed {
            "face shapes"
        } else {
            "licence forbids"
        });
        let issues = run_node_script(&stage.folder, "gltf.js", "a.gltf");
        assert_eq!(issues["numErrors"], 0, "{issues}");
    }
}

#[test]
fn feet_stand_and_a_hand_reaches_where_the_pose_has_them() {
    let acting = json!({
        "posture": "crouch",
        "gestures": [{"id": "touch", "startFrame": 0, "frames": 60, "hand": "left", "target": [0.3, 0.5, 0.3]}]
    });
    let player = Glb::rivet().stage(json!({})).acting(acting).load();
    let (state, pose) = actor(&player, 0, 30);

    for (name, joint) in [
        ("LeftHand", Joint::Hand(Side::Left)),
        ("RightFoot", Joint::Foot(Side::Right)),
    ] {
        let missed_m = bone_m(&player, 30, name).distance(in_world(&state, pose.joint_m(joint)));
        assert!(missed_m < 0.01, "{name}: {missed_m}");
    }
}

#[test]
fn a_clip_s_planted_foot_stays_still_at_any_speed() {
    for distance_m in [2.0, 4.0] {
        let stage = Glb::rivet()
            .with_shuffle()
            .stage(json!({"clips": {"walk": "Shuffle"}}));
        let path =
            json!([{"frame": 0, "value": [0, 0, 0]}, {"frame": 96, "value": [0, 0, distance_m]}]);
        let stage = stage.acting(json!({"positionM": path}));

        assert!(
            stage
                .validated("")
                .contains("walk = Shuffle (0.80 m a cycle)")
        );
        let player = stage.load();

        let feet_m = Vec::from_iter((30..70).map(|frame| bone_m(&player, frame, "LeftFoot")));

        let planted = Vec::from_iter(feet_m.windows(2).filter(|it| it[0].y.max(it[1].y) < 0.081));
        assert!(planted.len() > 10);
        assert!(
            planted.iter().all(|it| it[0].distance(it[1]) < 0.003),
            "{planted:?}"
        );
        assert!(feet_m[39].z - feet_m[0].z > 0.5);
    }
}

#[test]
fn a_model_on_four_legs_lowers_its_head_to_where_the_camera_looks() {
    let mut model = Glb::rivet();
    let half = std::f32::consts::FRAC_1_SQRT_2;
    let turns = [
        ("Spine", [half, 0.0, 0.0, half]),
        ("LeftArm", [0.0, -half, 0.0, half]),
        ("RightArm", [0.0, half, 0.0, half]),
    ];
    for (name, rotation) in turns {
        let node = model.node(name);
        model.document["nodes"][node]["rotation"] = json!(rotation);
    }
    assert!(model.stage(json!({})).validated("").contains("four legs"));

    let [level_m, lowered_m] = ["neutral", "sad"].map(|expression| {
        let stage = model
            .stage(json!({}))
            .acting(json!({"expression": expression, "acting": 1}));
        let player = stage.load();
        let (_, pose) = actor(&player, 0, 20);
        [bone_m(&player, 20, "Head").y, pose.eye_m().y]
    });

    assert!(
        lowered_m[1] < level_m[1] - 0.05,
        "{level_m:?} {lowered_m:?}"
    );
    assert!(
        lowered_m[0] < level_m[0] - 0.02,
        "{level_m:?} {lowered_m:?}"
    );
}

#[test]
fn a_model_with_no_face_nods_its_speech() {
    let head_travel_m = |model: Glb| {
        let line =
            json!({"speech": [{"startFrame": 0, "text": "Ah, father, how far are the farms?"}]});
        let player = model.stage(json!({})).acting(line).load();
        let chins_m = Vec::from_iter((0..40).map(|frame| {
            let (_, pose) = actor(&player, 0, frame);
            pose.character_from_head().transform_point3(Vec3::Z)
        }));
        chins_m
            .windows(2)
            .map(|it| it[0].distance(it[1]))
            .sum::<f32>()
    };
    let mut faceless = Glb::rivet();
    faceless.document["meshes"][1]["extras"].take();

    assert!(
        faceless
            .stage(json!({}))
            .validated("")
            .contains("the head will nod its speech")
    );
    assert!(head_travel_m(faceless) > 1.5 * head_travel_m(Glb::rivet()));
}

#[test]
fn what_is_wrong_with_a_model_is_named() {
    let mut many_nodes = Glb::rivet();
    for _ in 0..limits::SKINNED_NODES {
        let node = many_nodes.push("nodes", json!({}));
        many_nodes.document["scenes"][0]["nodes"]
            .as_array_mut()
            .unwrap()
            .push(json!(node));
    }
    let shuffling = || Glb::rivet().with_shuffle();
    let cases = [
        (
            Glb::rivet().renamed(|_| "Cube".into()),
            json!({}),
            "file",
            "Mixamo",
        ),
        (many_nodes, json!({}), "file", "2000"),
        (
            Glb::rivet(),
            json!({"hide": ["Hat"]}),
            "hide/0",
            "no mesh `Hat`",
        ),
        (
            Glb::rivet(),
            json!({"bones": {"haed": "Head"}}),
            "bones/haed",
            "no role `haed`",
        ),
        (
            Glb::rivet(),
            json!({"bones": {"head": "Skull"}}),
            "bones/head",
            "no bone `Skull`",
        ),
        (
            shuffling(),
            json!({"clips": {"walk": "Walk"}}),
            "clips/walk",
            "no animation `Walk`",
        ),
        (
            shuffling(),
            json!({"clips": {"wlak": "Shuffle"}}),
            "clips/wlak",
            "gesture `wlak`",
        ),
    ];
    for (model, rig, field, words) in cases {
        let error = model.stage(rig).only_error();

        assert_eq!(error.path, format!("/documents/characters/0/rig/{field}"));
        assert!(error.message.contains(words), "{error:?}");
    }
}

#[test]
fn a_model_with_any_bone_collapsed_or_far_away_is_refused_or_drawn() {
    let damages = [
        ("scale", json!([0, 0, 0])),
        ("translation", json!([0, 0, 0])),
        ("translation", json!([1e30, -1e30, 0])),
    ];
    let mut drawn_count = 0;
    for node in [0, 2, 4, 5, 7, 11, 13, 15] {
        for (key, value) in &damages {
            let mut model = Glb::rivet().with_shuffle();
            model.document["nodes"][node][key] = value.clone();
            let stage = model.stage(json!({"clips": {"stand": "Shuffle"}}));
            let stage = stage.acting(json!({"gestures": [{"id": "wave", "startFrame": 0}]}));

            if let Ok(player) = load_at(&stage.folder, &stage.job) {
                drawn_count += usize::from(picture(&player, 12).width() == 400);
                player.snapshot(12).unwrap();
            }
        }
    }
    assert!((12..24).contains(&drawn_count), "{drawn_count}");
}
