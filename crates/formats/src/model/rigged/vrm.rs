//! What a VRM file adds to glTF: the roles of its bones, its expressions and its licence.
//!
//! Versions 0.x and 1.0 are both read, and are given with the names of 1.0.

use super::data::Morph;
use crate::model::surface::Surface;
use glam::{Affine2, Vec2};
use gltf::json::Root;
use serde::Deserialize;
use serde_json::{Map, Value};
use std::collections::BTreeMap;

pub struct Vrm {
    pub version: &'static str,
    /// The node of each role, such as `leftUpperArm`.
    pub bones: BTreeMap<String, usize>,
    /// The presets, such as `aa` or `blink`. One that moves nothing is left out.
    pub expressions: BTreeMap<String, Expression>,
    pub licence: Licence,
}

#[derive(Clone, Default)]
pub struct Expression {
    /// Indices of morph targets, each with its weight.
    pub morphs: Vec<(usize, f32)>,
    /// Indices of materials, each with what becomes of its texture coordinates.
    pub textures: Vec<(usize, Affine2)>,
    /// Whether it is only ever fully on or off.
    pub is_binary: bool,
    pub on_blink: Override,
    pub on_mouth: Override,
}

/// What an expression does to blinks, or to the mouth shapes of speech.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Override {
    Block,
    Blend,
    #[default]
    #[serde(other)]
    None,
}

pub struct Licence {
    /// Each term, and what the file says of it.
    pub terms: Vec<(&'static str, String)>,
    pub allows_redistribution: bool,
}

/// A term's name, its key in the file, and what holds when the key is missing.
type Term = (&'static str, &'static str, &'static str);

const TERMS_0: [Term; 9] = [
    ("title", "title", ""),
    ("author", "author", "not given"),
    ("licence", "licenseName", "not given"),
    ("licence text", "otherLicenseUrl", ""),
    ("other permissions", "otherPermissionUrl", ""),
    ("who may play it", "allowedUserName", "not given"),
    ("commercial use", "commercialUssageName", "not given"),
    ("violent use", "violentUssageName", "not given"),
    ("sexual use", "sexualUssageName", "not given"),
];

const TERMS_1: [Term; 15] = [
    ("title", "name", ""),
    ("author", "authors", "not given"),
    ("copyright", "copyrightInformation", ""),
    ("licence", "licenseUrl", "not given"),
    ("other licence", "otherLicenseUrl", ""),
    ("third-party licences", "thirdPartyLicenses", ""),
    ("who may play it", "avatarPermission", "onlyAuthor"),
    ("commercial use", "commercialUsage", "personalNonProfit"),
    ("credit", "creditNotation", "required"),
    ("redistribution", "allowRedistribution", "not allowed"),
    ("modification", "modification", "prohibited"),
    ("violent use", "allowExcessivelyViolentUsage", "not allowed"),
    ("sexual use", "allowExcessivelySexualUsage", "not allowed"),
    (
        "political or religious use",
        "allowPoliticalOrReligiousUsage",
        "not allowed",
    ),
    (
        "antisocial or hateful use",
        "allowAntisocialOrHateUsage",
        "not allowed",
    ),
];

/// The presets of 0.x that 1.0 renamed. The others differ only in case.
const RENAMED_PRESETS: [(&str, &str); 10] = [
    ("a", "aa"),
    ("i", "ih"),
    ("u", "ou"),
    ("e", "ee"),
    ("o", "oh"),
    ("joy", "happy"),
    ("sorrow", "sad"),
    ("fun", "relaxed"),
    ("blink_l", "blinkLeft"),
    ("blink_r", "blinkRight"),
];

/// What the indices in a file's VRM data refer to.
pub(super) struct Indices<'a> {
    pub root: &'a Root,
    /// From a node's index in the file to its index in the model.
    pub node_of: &'a BTreeMap<usize, usize>,
    pub morphs: &'a [Morph],
}

impl Indices<'_> {
    fn node(&self, in_file: i64) -> Option<usize> {
        self.node_of.get(&usize::try_from(in_file).ok()?).copied()
    }

    fn morph(&self, node: usize, index: i64) -> Option<usize> {
        let is_it = |morph: &Morph| morph.node == node && morph.index as i64 == index;
        self.morphs.iter().position(is_it)
    }

    fn nodes_with_mesh(&self, mesh: i64) -> impl Iterator<Item = usize> {
        let has_it = move |in_file: usize| {
            self.root.nodes[in_file]
                .mesh
                .is_some_and(|each| each.value() as i64 == mesh)
        };
        self.node_of
            .iter()
            .filter(move |(in_file, _)| has_it(**in_file))
            .map(|(_, node)| *node)
    }

    /// The change that takes a material's own texture transform to another.
    fn texture_change(
        &self,
        material: usize,
        scale: Vec2,
        offset: Vec2,
    ) -> Option<(usize, Affine2)> {
        let mut own = Surface::of(self.root.materials.get(material)?)
            .texture?
            .texture_from_uv;
        // A strip of colours may be sampled along one line, with a scale of 0 across it.
        for (axis, unit) in Vec2::AXES.into_iter().enumerate() {
            if own.matrix2.col(axis) == Vec2::ZERO {
                *own.matrix2.col_mut(axis) = unit;
            }
        }
        let change = Affine2::from_translation(offset) * Affine2::from_scale(scale) * own.inverse();
        change.is_finite().then_some((material, change))
    }
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Vrm0Json {
    meta: Map<String, Value>,
    humanoid: Humanoid<Vec<BoneJson>>,
    blend_shape_master: BlendShapeMaster,
    pub material_properties: Vec<MaterialProperties>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Humanoid<T: Default> {
    human_bones: T,
}

#[derive(Deserialize)]
struct BoneJson {
    #[serde(default)]
    bone: String,
    node: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShapeMaster {
    blend_shape_groups: Vec<BlendShapeGroup>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct BlendShapeGroup {
    name: String,
    preset_name: String,
    binds: Vec<MorphBind>,
    material_values: Vec<MaterialValue>,
    is_binary: bool,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MorphBind {
    mesh: i64,
    node: i64,
    index: i64,
    weight: f32,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct MaterialValue {
    material_name: String,
    property_name: String,
    target_value: Vec<f32>,
}

/// A material as Unity has it. Its colours are sRGB.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MaterialProperties {
    pub shader: String,
    pub vector_properties: BTreeMap<String, Vec<f32>>,
    pub texture_properties: BTreeMap<String, i64>,
}

impl Vrm0Json {
    pub fn resolve(&self, indices: &Indices) -> Vrm {
        let bones = self.humanoid.human_bones.iter();
        let bones = bones.filter_map(|each| Some((each.bone.clone(), indices.node(each.node?)?)));

        let mut expressions = BTreeMap::new();
        for group in &self.blend_shape_master.blend_shape_groups {
            // 0.x has no preset for surprise, which VRoid writes as a shape of that name.
            let name = match group.preset_name.as_str() {
                "" | "unknown" => group.name.to_lowercase(),
                preset => preset.to_lowercase(),
            };
            let renamed = RENAMED_PRESETS.iter().find(|(old, _)| *old == name);
            expressions.insert(
                renamed.map_or(name, |(_, new)| (*new).into()),
                group.resolve(indices),
            );
        }

        // The Creative Commons licences all allow it. VRoid Hub says so in its address.
        let text = |key| {
            self.meta
                .get(key)
                .and_then(Value::as_str)
                .unwrap_or_default()
        };
        let allows_redistribution = text("licenseName").starts_with("CC")
            || (text("licenseName") == "Other"
                && text("otherLicenseUrl").contains("redistribution=allow"));
        Vrm {
            version: "0.x",
            bones: bones.collect(),
            expressions: without_empty(expressions),
            licence: Licence {
                terms: terms(&TERMS_0, &self.meta),
                allows_redistribution,
            },
        }
    }
}

impl BlendShapeGroup {
    fn resolve(&self, indices: &Indices) -> Expression {
        let mut expression = Expression {
            is_binary: self.is_binary,
            ..Expression::default()
        };
        for bind in &self.binds {
            let morphs = indices
                .nodes_with_mesh(bind.mesh)
                .filter_map(|node| indices.morph(node, bind.index));
            expression
                .morphs
                .extend(morphs.map(|morph| (morph, bind.weight / 100.0)));
        }

        for value in &self.material_values {
            let mut materials = indices.root.materials.iter();
            let material =
                materials.position(|each| each.name.as_ref() == Some(&value.material_name));
            if let (Some(material), &[scale_u, scale_v, u, v]) = (material, &value.target_value[..])
                && value.property_name.starts_with("_MainTex_ST")
            {
                // Unity's v runs up, and glTF's down.
                let offset = Vec2::new(u, 1.0 - v - scale_v);
                expression.textures.extend(indices.texture_change(
                    material,
                    Vec2::new(scale_u, scale_v),
                    offset,
                ));
            }
        }
        expression
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Vrm1Json {
    meta: Map<String, Value>,
    humanoid: Humanoid<BTreeMap<String, BoneJson>>,
    expressions: ExpressionsJson,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct ExpressionsJson {
    preset: BTreeMap<String, ExpressionJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct ExpressionJson {
    morph_target_binds: Vec<MorphBind>,
    texture_transform_binds: Vec<TextureBind>,
    is_binary: bool,
    override_blink: Override,
    override_mouth: Override,
}

#[derive(Deserialize)]
struct TextureBind {
    material: usize,
    scale: Option<[f32; 2]>,
    #[serde(default)]
    offset: [f32; 2],
}

impl Vrm1Json {
    pub fn resolve(&self, indices: &Indices) -> Vrm {
        let bones = self.humanoid.human_bones.iter();
        let bones =
            bones.filter_map(|(role, each)| Some((role.clone(), indices.node(each.node?)?)));
        let presets = self.expressions.preset.iter();
        let expressions = presets.map(|(name, each)| (name.clone(), each.resolve(indices)));
        Vrm {
            version: "1.0",
            bones: bones.collect(),
            expressions: without_empty(expressions.collect()),
            licence: Licence {
                terms: terms(&TERMS_1, &self.meta),
                allows_redistribution: self.meta.get("allowRedistribution")
                    == Some(&Value::Bool(true)),
            },
        }
    }
}

impl ExpressionJson {
    fn resolve(&self, indices: &Indices) -> Expression {
        let morph = |bind: &MorphBind| {
            Some((
                indices.morph(indices.node(bind.node)?, bind.index)?,
                bind.weight,
            ))
        };
        let texture = |bind: &TextureBind| {
            indices.texture_change(
                bind.material,
                bind.scale.map_or(Vec2::ONE, Vec2::from),
                bind.offset.into(),
            )
        };
        Expression {
            morphs: self.morph_target_binds.iter().filter_map(morph).collect(),
            textures: self
                .texture_transform_binds
                .iter()
                .filter_map(texture)
                .collect(),
            is_binary: self.is_binary,
            on_blink: self.override_blink,
            on_mouth: self.override_mouth,
        }
    }
}

fn without_empty(mut expressions: BTreeMap<String, Expression>) -> BTreeMap<String, Expression> {
    expressions.retain(|_, each| !each.morphs.is_empty() || !each.textures.is_empty());
    expressions
}

fn terms(known: &[Term], meta: &Map<String, Value>) -> Vec<(&'static str, String)> {
    let mut terms = Vec::new();
    for &(name, key, when_missing) in known {
        let text = match meta.get(key) {
            Some(Value::String(text)) if !text.is_empty() => text.clone(),
            Some(Value::Bool(true)) => "allowed".into(),
            Some(Value::Array(names)) => {
                Vec::from_iter(names.iter().filter_map(Value::as_str)).join(", ")
            }
            _ => when_missing.into(),
        };
        if !text.is_empty() {
            terms.push((name, text));
        }
    }
    terms
}
