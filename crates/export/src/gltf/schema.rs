//! The JSON objects of glTF 2.0, as far as the exporter uses them.
//!
//! Types and fields have the names that the specification gives them. Objects refer to one another
//! by their indices in the lists of the [`Document`]. glTF forbids empty lists, so those are left
//! out. Fields are written in the order in which they are declared.

use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// The root object.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Document {
    pub asset: Asset,
    #[serde(skip_serializing_if = "BTreeSet::is_empty")]
    pub extensions_used: BTreeSet<Extension>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<Extension, LightList>,
    pub scene: usize,
    pub scenes: Vec<Scene>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<Node>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub cameras: Vec<Camera>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub meshes: Vec<Mesh>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub skins: Vec<Skin>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub materials: Vec<Material>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub textures: Vec<Texture>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub samplers: Vec<Sampler>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<Image>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub animations: Vec<Animation>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub accessors: Vec<Accessor>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub buffer_views: Vec<BufferView>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub buffers: Vec<Buffer>,
}

/// Adds an object to one of the document's lists, and returns its index.
pub fn append<T>(list: &mut Vec<T>, object: T) -> usize {
    list.push(object);
    list.len() - 1
}

#[derive(Serialize)]
pub struct Asset {
    version: &'static str,
    generator: &'static str,
}

impl Default for Asset {
    fn default() -> Asset {
        Asset {
            version: "2.0",
            generator: "Reelwright",
        }
    }
}

/// How the JSON of every [`Document`] begins.
pub fn json_signature() -> String {
    let asset = serde_json::to_string(&Asset::default()).expect("its keys are all text");
    format!(r#"{{"asset":{asset},"#)
}

/// The extensions to glTF that a file may use.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub enum Extension {
    /// Lets an animation key any property. It is used for a camera's field of view.
    #[serde(rename = "KHR_animation_pointer")]
    AnimationPointer,
    #[serde(rename = "KHR_lights_punctual")]
    LightsPunctual,
    #[serde(rename = "KHR_materials_ior")]
    MaterialsIor,
    #[serde(rename = "KHR_materials_transmission")]
    MaterialsTransmission,
}

#[derive(Serialize)]
pub struct Scene {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    /// The nodes that have no parent.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub nodes: Vec<usize>,
}

#[derive(Default, Serialize)]
pub struct Node {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mesh: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub skin: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub camera: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub translation: Option<[f32; 3]>,
    /// A unit quaternion, as x, y, z, w.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rotation: Option<[f32; 4]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub scale: Option<[f32; 3]>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<Extension, LightReference>,
}

impl Node {
    /// A node with nothing but a name.
    pub fn named(name: impl Into<String>) -> Node {
        Node {
            name: name.into(),
            ..Node::default()
        }
    }
}

#[derive(Default, Serialize)]
pub struct LightList {
    pub lights: Vec<Light>,
}

#[derive(Serialize)]
pub struct LightReference {
    pub light: usize,
}

#[derive(Serialize)]
pub struct Light {
    pub r#type: LightType,
    pub color: [f32; 3],
    /// In lux for a directional light, and in candelas for a point light.
    pub intensity: f32,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub range: Option<f32>,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum LightType {
    Directional,
    Point,
}

#[derive(Serialize)]
pub struct Camera {
    pub name: String,
    /// Always `perspective`.
    pub r#type: &'static str,
    pub perspective: Perspective,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Perspective {
    pub aspect_ratio: f32,
    /// The vertical field of view, in radians.
    pub yfov: f32,
    pub znear: f32,
    pub zfar: f32,
}

#[derive(Serialize)]
pub struct Mesh {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub primitives: Vec<Primitive>,
}

/// A list of triangles with one material. `attributes` and `indices` refer to accessors.
#[derive(Serialize)]
pub struct Primitive {
    pub attributes: BTreeMap<Attribute, usize>,
    pub indices: usize,
    pub material: usize,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Attribute {
    #[serde(rename = "COLOR_0")]
    Color,
    #[serde(rename = "JOINTS_0")]
    Joints,
    Normal,
    Position,
    #[serde(rename = "TEXCOORD_0")]
    TexCoord,
    #[serde(rename = "WEIGHTS_0")]
    Weights,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Skin {
    pub name: String,
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: usize,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Material {
    pub pbr_metallic_roughness: PbrMetallicRoughness,
    pub emissive_factor: [f32; 3],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub emissive_texture: Option<TextureInfo>,
    pub alpha_mode: AlphaMode,
    pub double_sided: bool,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<Extension, MaterialExtension>,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct PbrMetallicRoughness {
    pub base_color_factor: [f32; 4],
    #[serde(skip_serializing_if = "Option::is_none")]
    pub base_color_texture: Option<TextureInfo>,
    pub metallic_factor: f32,
    pub roughness_factor: f32,
}

#[derive(PartialEq, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum AlphaMode {
    Opaque,
    Blend,
}

/// Each is written as an object with one field, which has the variant's name.
#[derive(PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum MaterialExtension {
    /// The index of refraction.
    Ior(f32),
    TransmissionFactor(f32),
}

#[derive(Clone, Copy, PartialEq, Serialize)]
pub struct TextureInfo {
    pub index: usize,
}

#[derive(Serialize)]
pub struct Texture {
    pub source: usize,
    pub sampler: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Sampler {
    pub wrap_s: u32,
    pub wrap_t: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Image {
    pub buffer_view: usize,
    pub mime_type: &'static str,
}

#[derive(Default, Serialize)]
pub struct Animation {
    #[serde(skip_serializing_if = "String::is_empty")]
    pub name: String,
    pub channels: Vec<Channel>,
    pub samplers: Vec<AnimationSampler>,
}

#[derive(Serialize)]
pub struct Channel {
    pub sampler: usize,
    pub target: ChannelTarget,
}

#[derive(Serialize)]
pub struct ChannelTarget {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub node: Option<usize>,
    pub path: TargetPath,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub extensions: BTreeMap<Extension, Pointer>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TargetPath {
    Translation,
    Rotation,
    Scale,
    Pointer,
}

#[derive(Serialize)]
pub struct Pointer {
    /// A JSON pointer to the property that is keyed.
    pub pointer: String,
}

/// `input` is the accessor of the keys' times, and `output` that of their values.
#[derive(Serialize)]
pub struct AnimationSampler {
    pub input: usize,
    pub output: usize,
    /// Always `STEP`.
    pub interpolation: &'static str,
}

/// Says how to read a buffer view as a list of numbers or vectors.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: usize,
    pub component_type: u32,
    pub normalized: bool,
    pub count: usize,
    pub r#type: ElementType,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub min: Vec<f32>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub max: Vec<f32>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum ElementType {
    Scalar,
    Vec2,
    Vec3,
    Vec4,
    Mat4,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    pub byte_offset: usize,
    pub byte_length: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub target: Option<u32>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Buffer {
    pub byte_length: usize,
    /// It is `None` in a GLB, whose buffer follows the JSON.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub uri: Option<String>,
}
