//! Makes Rivet, the library's rigged model, as a GLB file. The benchmarks make a finer one.
//!
//! He rests in a T-pose, with Mixamo's bone names and with morph targets for his face.

use glam::{Mat4, Vec2, Vec3};
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, smoothstep};
use serde_json::{Value, json};

const SHELL: usize = 0;
const JOINT: usize = 1;
const ACCENT: usize = 2;
const SCREEN: usize = 3;
const GLOW: usize = 4;
const COLORS: [u32; 5] = [0x8fc7c9, 0x5c6584, 0xf08a3c, 0x232b45, 0xb6fff0];

/// Each bone with its parent and its place. Those of the left side are mirrored.
const BONES: [(&str, &str, [f32; 3]); 11] = [
    ("Hips", "", [0.0, 0.56, 0.0]),
    ("Spine", "Hips", [0.0, 0.66, 0.0]),
    ("Spine1", "Spine", [0.0, 0.8, 0.0]),
    ("Neck", "Spine1", [0.0, 0.99, 0.0]),
    ("Head", "Neck", [0.0, 1.06, 0.0]),
    ("LeftArm", "Spine1", [0.21, 0.92, 0.0]),
    ("LeftForeArm", "LeftArm", [0.41, 0.92, 0.0]),
    ("LeftHand", "LeftForeArm", [0.6, 0.92, 0.0]),
    ("LeftUpLeg", "Hips", [0.095, 0.54, 0.0]),
    ("LeftLeg", "LeftUpLeg", [0.095, 0.31, 0.0]),
    ("LeftFoot", "LeftLeg", [0.095, 0.08, 0.0]),
];

/// A bone, a material, a centre, radii, and how square it is from 0 to 1.
type Solid = (&'static str, usize, [f32; 3], [f32; 3], f32);
const SOLIDS: [Solid; 17] = [
    ("Hips", JOINT, [0.0, 0.57, 0.0], [0.15, 0.07, 0.11], 0.5),
    ("Spine", JOINT, [0.0, 0.66, 0.0], [0.11, 0.08, 0.09], 0.3),
    (
        "Spine1",
        SHELL,
        [0.0, 0.83, 0.0],
        [0.19, 0.165, 0.135],
        0.75,
    ),
    (
        "Spine1",
        ACCENT,
        [0.0, 0.85, 0.125],
        [0.055, 0.055, 0.025],
        0.0,
    ),
    ("Neck", JOINT, [0.0, 1.02, 0.0], [0.05, 0.06, 0.05], 0.4),
    ("Head", SHELL, [0.0, 1.22, 0.0], [0.235, 0.175, 0.175], 0.85),
    (
        "Head",
        SCREEN,
        [0.0, 1.215, 0.135],
        [0.175, 0.122, 0.055],
        1.0,
    ),
    (
        "Head",
        ACCENT,
        [0.235, 1.21, 0.0],
        [0.03, 0.065, 0.065],
        0.3,
    ),
    ("Head", JOINT, [0.0, 1.42, 0.0], [0.01, 0.05, 0.01], 0.5),
    ("Head", ACCENT, [0.0, 1.47, 0.0], [0.03, 0.03, 0.03], 0.0),
    (
        "LeftArm",
        ACCENT,
        [0.215, 0.92, 0.0],
        [0.062, 0.062, 0.062],
        0.0,
    ),
    (
        "LeftForeArm",
        SHELL,
        [0.535, 0.92, 0.0],
        [0.07, 0.052, 0.052],
        0.7,
    ),
    (
        "LeftHand",
        JOINT,
        [0.655, 0.92, 0.0],
        [0.065, 0.032, 0.052],
        0.4,
    ),
    (
        "LeftHand",
        JOINT,
        [0.635, 0.912, 0.06],
        [0.022, 0.02, 0.036],
        0.0,
    ),
    (
        "LeftLeg",
        SHELL,
        [0.095, 0.165, 0.0],
        [0.062, 0.09, 0.062],
        0.7,
    ),
    (
        "LeftFoot",
        ACCENT,
        [0.095, 0.045, 0.04],
        [0.07, 0.045, 0.12],
        0.7,
    ),
    (
        "Spine1",
        JOINT,
        [0.0, 0.83, -0.135],
        [0.11, 0.1, 0.035],
        0.9,
    ),
];
/// The share of the width of a wholly square solid that is flat.
const FLAT_SHARE: f32 = 0.55;
/// Hoses that bend: the bones at their ends, and their radius.
const HOSES: [([&str; 3], f32); 2] = [
    (["LeftArm", "LeftForeArm", "LeftHand"], 0.034),
    (["LeftUpLeg", "LeftLeg", "LeftFoot"], 0.042),
];
const BEND_M: f32 = 0.05;

const EYE: Solid = (
    "Head",
    GLOW,
    [0.078, 1.25, 0.192],
    [0.03, 0.044, 0.008],
    0.2,
);
const MOUTH: Solid = ("Head", GLOW, [0.0, 1.145, 0.192], [0.05, 0.007, 0.008], 0.2);

/// A change to a feature: what its size is multiplied by, how far its ends rise, and its slope.
#[derive(Clone, Copy)]
struct Change([f32; 2], f32, f32);
const SAME: Change = Change([1.0, 1.0], 0.0, 0.0);
/// Each morph target, with what it does to an eye and to the mouth.
const MORPHS: [(&str, Change, Change); 10] = [
    ("aa", SAME, Change([0.85, 4.6], 0.0, 0.0)),
    ("ih", SAME, Change([1.1, 1.8], 0.0, 0.0)),
    ("ou", SAME, Change([0.35, 2.4], 0.0, 0.0)),
    ("ee", SAME, Change([1.2, 2.8], 0.0, 0.0)),
    ("oh", SAME, Change([0.55, 4.0], 0.0, 0.0)),
    ("blink", Change([1.1, 0.3], 0.0, 0.0), SAME),
    (
        "happy",
        Change([1.15, 0.72], -0.012, 0.0),
        Change([1.25, 1.3], 0.026, 0.0),
    ),
    (
        "angry",
        Change([1.2, 0.72], 0.0, 0.02),
        Change([0.9, 1.0], -0.012, 0.0),
    ),
    (
        "sad",
        Change([1.1, 0.75], 0.0, -0.016),
        Change([0.9, 1.0], -0.02, 0.0),
    ),
    (
        "surprised",
        Change([1.25, 1.2], 0.0, 0.0),
        Change([0.45, 3.4], 0.0, 0.0),
    ),
];

#[derive(Default)]
struct Primitive {
    positions: Vec<Vec3>,
    /// Two bones, and the share of the second.
    skin: Vec<([u8; 2], f32)>,
    indices: Vec<u16>,
    morphs: [Vec<Vec3>; MORPHS.len()],
}

fn bones() -> Vec<(String, String, Vec3)> {
    let mut bones = Vec::new();
    for (name, parent, place) in BONES {
        bones.push((name.to_owned(), parent.to_owned(), Vec3::from(place)));
        if name.starts_with("Left") {
            bones.push((
                on_side(name, -1.0),
                on_side(parent, -1.0),
                mirrored(place, -1.0),
            ));
        }
    }
    bones
}

fn on_side(name: &str, side: f32) -> String {
    name.replace("Left", if side > 0.0 { "Left" } else { "Right" })
}

fn mirrored(place: [f32; 3], side: f32) -> Vec3 {
    Vec3::from(place) * Vec3::new(side, 1.0, 1.0)
}

fn bone_index(name: &str) -> u8 {
    bones()
        .iter()
        .position(|bone| bone.0 == name)
        .expect("a known bone") as u8
}

impl Primitive {
    /// Adds rings of points, from the top down. `point` is given a ring and a direction about it.
    fn add_rings(&mut self, rings: usize, detail: usize, point: impl Fn(usize, Vec2) -> Vec3) {
        let columns = 4 * (detail + 2);
        let first = self.positions.len();
        for ring in 0..rings {
            for column in 0..columns {
                let around = direction_deg(360.0 * (column as f32 + 0.5) / columns as f32);
                self.positions.push(point(ring, around));
                let at = |down: usize, on: usize| {
                    (first + (ring + down) * columns + (column + on) % columns) as u16
                };
                if ring + 1 < rings {
                    self.indices.extend([at(0, 0), at(1, 0), at(1, 1)]);
                    self.indices.extend([at(0, 0), at(1, 1), at(0, 1)]);
                }
            }
        }
    }

    fn add_solid(&mut self, (bone, _, centre, radii, square): Solid, side: f32, detail: usize) {
        let steps = 2 * detail + 5;
        self.add_rings(steps + 1, detail, |ring, around| {
            let down = direction_deg(180.0 * ring as f32 / steps as f32);
            let ball = Vec3::new(around.y * down.y, down.x, around.x * down.y);
            let corner = (ball * 1e3).clamp(Vec3::NEG_ONE, Vec3::ONE);
            mirrored(centre, side) + ball.lerp(corner, square * FLAT_SHARE) * Vec3::from(radii)
        });
        let index = bone_index(&on_side(bone, side));
        self.skin.resize(self.positions.len(), ([index, 0], 0.0));
    }

    fn add_hose(&mut self, (names, radius_m): ([&str; 3], f32), side: f32, detail: usize) {
        let indices = names.map(|name| bone_index(&on_side(name, side)));
        let [root, middle, end] = indices.map(|index| bones()[index as usize].2);
        let along = (end - root).normalize();
        let steps = 4 * detail;
        self.add_rings(steps + 1, detail, |ring, around| {
            let outward = Vec3::Z * around.x + Vec3::Z.cross(along) * around.y;
            root.lerp(end, ring as f32 / steps as f32) + outward * radius_m
        });
        for position in &self.positions[self.skin.len()..] {
            let share = smoothstep(-BEND_M, BEND_M, (position - middle).dot(along));
            self.skin.push(([indices[0], indices[1]], share));
        }
    }

    fn add_feature(&mut self, solid: Solid, side: f32, detail: usize, is_eye: bool) {
        let first = self.positions.len();
        self.add_solid(solid, side, detail);
        let (_, _, centre, radii, _) = solid;
        for (offsets, (_, eye, mouth)) in self.morphs.iter_mut().zip(MORPHS) {
            let Change(scale, rise_m, slope_m) = if is_eye { eye } else { mouth };
            offsets.extend(self.positions[first..].iter().map(|position| {
                let local = (position - mirrored(centre, side)).truncate();
                let across = local.x * side / radii[0];
                let lift_m = rise_m * (across * across - 0.3) + slope_m * across;
                (local * (Vec2::from(scale) - 1.0) + Vec2::Y * lift_m).extend(0.0)
            }));
        }
    }
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
}

impl Buffer {
    fn add(&mut self, bytes: Vec<u8>, mut accessor: Value) -> usize {
        accessor["bufferView"] = json!(self.views.len());
        let view = json!({"buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len()});
        self.views.push(view);
        self.accessors.push(accessor);
        self.bytes.extend(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    fn add_points(&mut self, points: &[Vec3]) -> usize {
        let numbers = points.iter().flat_map(Vec3::to_array);
        let bound = |pick| points.iter().copied().reduce(pick).map(|it| it.to_array());
        let accessor = json!({"componentType": 5126, "type": "VEC3", "count": points.len(),
            "min": bound(Vec3::min as fn(Vec3, Vec3) -> Vec3), "max": bound(Vec3::max)});
        self.add(numbers.flat_map(f32::to_le_bytes).collect(), accessor)
    }

    fn add_primitive(&mut self, primitive: &Primitive, material: usize) -> Value {
        let count = primitive.positions.len();
        let joints = primitive
            .skin
            .iter()
            .flat_map(|(bones, _)| [bones[0], bones[1], 0, 0]);
        let weights = primitive.skin.iter().flat_map(|(_, share)| {
            let second = (share * 255.0).round() as u8;
            [255 - second, second, 0, 0]
        });
        let indices = primitive
            .indices
            .iter()
            .flat_map(|index| index.to_le_bytes());
        let four_bytes = |is_share: bool| {
            json!({
                "componentType": 5121, "type": "VEC4", "count": count, "normalized": is_share
            })
        };
        let index_count = primitive.indices.len();
        let shorts = json!({"componentType": 5123, "type": "SCALAR", "count": index_count});
        let mut written = json!({
            "material": material,
            "indices": self.add(indices.collect(), shorts),
            "attributes": {
                "POSITION": self.add_points(&primitive.positions),
                "JOINTS_0": self.add(joints.collect(), four_bytes(false)),
                "WEIGHTS_0": self.add(weights.collect(), four_bytes(true)),
            },
        });
        if material == GLOW {
            let each = primitive.morphs.iter();
            written["targets"] = each
                .map(|it| json!({"POSITION": self.add_points(it)}))
                .collect();
        }
        written
    }
}

fn primitives(detail: usize) -> [Primitive; COLORS.len()] {
    let mut primitives = <[Primitive; COLORS.len()]>::default();
    for side in [1.0, -1.0] {
        for solid in SOLIDS.into_iter().filter(|it| side > 0.0 || it.2[0] != 0.0) {
            primitives[solid.1].add_solid(solid, side, detail);
        }
        for hose in HOSES {
            primitives[JOINT].add_hose(hose, side, detail);
        }
        primitives[GLOW].add_feature(EYE, side, detail, true);
    }
    primitives[GLOW].add_feature(MOUTH, 1.0, detail, false);
    primitives
}

/// The more `detail`, the more triangles.
pub fn glb(detail: usize) -> Vec<u8> {
    let bones = bones();
    let mut buffer = Buffer::default();
    let each = primitives(detail).into_iter().enumerate();
    let mut body = Vec::from_iter(each.map(|(material, it)| buffer.add_primitive(&it, material)));
    let face = body.split_off(GLOW);
    let unbound = bones
        .iter()
        .flat_map(|bone| Mat4::from_translation(-bone.2).to_cols_array());
    let matrices = json!({"componentType": 5126, "type": "MAT4", "count": bones.len()});
    let matrices = buffer.add(unbound.flat_map(f32::to_le_bytes).collect(), matrices);

    let mut nodes = Vec::from_iter(bones.iter().map(|(name, parent, place)| {
        let parent_place = bones
            .iter()
            .find(|it| it.0 == *parent)
            .map_or(Vec3::ZERO, |it| it.2);
        let mut node = json!({"name": name, "translation": (place - parent_place).to_array()});
        let children = Vec::from_iter((0..bones.len()).filter(|it| bones[*it].1 == *name));
        if !children.is_empty() {
            node["children"] = json!(children);
        }
        node
    }));
    nodes.push(json!({"name": "Body", "mesh": 0, "skin": 0}));
    nodes.push(json!({"name": "Face", "mesh": 1, "skin": 0}));
    let mut materials = COLORS.map(|hex| {
        let factor = Srgba::rgb(hex).linear().extend(1.0).to_array();
        json!({"pbrMetallicRoughness": {"baseColorFactor": factor, "metallicFactor": 0}})
    });
    materials[GLOW]["emissiveFactor"] = json!(Srgba::rgb(COLORS[GLOW]).linear().to_array());
    let document = json!({
        "asset": {"version": "2.0", "generator": "Reelwright"},
        "scene": 0,
        "scenes": [{"nodes": [0, bones.len(), bones.len() + 1]}],
        "nodes": nodes,
        "skins": [{"joints": Vec::from_iter(0..bones.len()), "inverseBindMatrices": matrices}],
        "meshes": [
            {"primitives": body},
            {"primitives": face, "extras": {"targetNames": MORPHS.map(|morph| morph.0)}},
        ],
        "materials": materials,
        "buffers": [{"byteLength": buffer.bytes.len()}],
        "bufferViews": buffer.views,
        "accessors": buffer.accessors,
    });
    packed(&document, &buffer.bytes)
}

/// A GLB file of a document and its buffer.
pub fn packed(document: &Value, buffer: &[u8]) -> Vec<u8> {
    let mut text = document.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let length = word(28 + text.len() + buffer.len());
    let parts: [&[u8]; 9] = [
        b"glTF",
        &word(2),
        &length,
        &word(text.len()),
        b"JSON",
        &text,
        &word(buffer.len()),
        b"BIN\0",
        buffer,
    ];
    parts.concat()
}
