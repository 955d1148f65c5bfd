//! The JSON of a glTF file, as far as it is written, and the buffer behind it.

use base64::Engine;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};

/// Declares structs whose fields are in camel case, and are left out while they are empty, as glTF requires.
macro_rules! objects {
    ($($name:ident { $($(#[$rule:meta])? $field:ident: $type:ty),* $(,)? })*) => {$(
        #[derive(Clone, Default, PartialEq, Serialize)]
        #[serde(rename_all = "camelCase")]
        pub struct $name {
            $($(#[$rule])? #[serde(skip_serializing_if = "Absent::is_absent")] pub $field: $type),*
        }

        impl Absent for $name {}
    )*};
}

trait Absent {
    fn is_absent(&self) -> bool {
        false
    }
}

impl Absent for usize {}
impl Absent for f32 {}
impl Absent for bool {}
impl Absent for &str {}
impl<const N: usize> Absent for [f32; N] {}

impl<T> Absent for Option<T> {
    fn is_absent(&self) -> bool {
        self.is_none()
    }
}

macro_rules! absent_when_empty {
    ($(impl$(<$($generic:ident),*>)? for $type:ty;)*) => {$(
        impl$(<$($generic),*>)? Absent for $type {
            fn is_absent(&self) -> bool {
                self.is_empty()
            }
        }
    )*};
}

absent_when_empty!(impl for String; impl<T> for Vec<T>; impl<T> for BTreeSet<T>; impl<K, V> for BTreeMap<K, V>;);

objects! {
    Document {
        asset: Asset, extensions_used: BTreeSet<&'static str>, extensions: BTreeMap<&'static str, Lights>, scene: usize,
        scenes: Vec<Scene>, nodes: Vec<Node>, cameras: Vec<Camera>, meshes: Vec<Mesh>, materials: Vec<Material>,
        textures: Vec<Texture>, samplers: Vec<Sampler>, images: Vec<Image>, animations: Vec<Animation>,
        accessors: Vec<Accessor>, buffer_views: Vec<View>, buffers: Vec<Buffer>,
    }
    Asset { version: &'static str, generator: &'static str }
    Lights { lights: Vec<Light> }
    Light { r#type: &'static str, color: [f32; 3], intensity: f32, range: Option<f32> }
    LightUse { light: usize }
    Scene { name: String, nodes: Vec<usize> }
    Node {
        name: String, children: Vec<usize>, mesh: Option<usize>, camera: Option<usize>, translation: Vec<f32>,
        rotation: Vec<f32>, scale: Vec<f32>, extensions: BTreeMap<&'static str, LightUse>,
    }
    Camera { name: String, r#type: &'static str, perspective: Perspective }
    Perspective { aspect_ratio: f32, yfov: f32, znear: f32, zfar: f32 }
    Mesh { name: String, primitives: Vec<Primitive> }
    Primitive { attributes: BTreeMap<&'static str, usize>, indices: usize, material: usize }
    Material {
        pbr_metallic_roughness: Surface, emissive_factor: [f32; 3], emissive_texture: Option<TextureUse>,
        alpha_mode: &'static str, double_sided: bool, extensions: BTreeMap<&'static str, Glassiness>,
    }
    Surface { base_color_factor: [f32; 4], base_color_texture: Option<TextureUse>, metallic_factor: f32, roughness_factor: f32 }
    Glassiness { transmission_factor: Option<f32>, ior: Option<f32> }
    TextureUse { index: usize }
    Texture { source: usize, sampler: usize }
    Sampler { wrap_s: usize, wrap_t: usize }
    Image { buffer_view: usize, mime_type: &'static str }
    Animation { name: String, channels: Vec<Channel>, samplers: Vec<Curve> }
    Channel { sampler: usize, target: Target }
    Target { node: Option<usize>, path: &'static str, extensions: BTreeMap<&'static str, Pointer> }
    Pointer { pointer: String }
    Curve { input: usize, output: usize, interpolation: &'static str }
    Accessor {
        buffer_view: usize, component_type: usize, normalized: bool, count: usize, r#type: &'static str, min: Vec<f32>,
        max: Vec<f32>,
    }
    View { buffer: usize, byte_offset: usize, byte_length: usize, target: Option<usize> }
    Buffer { byte_length: usize, uri: String }
}

/// What a buffer view is for.
#[derive(Clone, Copy)]
pub enum Use {
    Vertices = 34962,
    Indices = 34963,
}

#[derive(Clone, Copy)]
pub enum Component {
    Short = 5123,
    Whole = 5125,
    Float = 5126,
}

#[derive(Default)]
pub struct Builder {
    pub document: Document,
    pub bytes: Vec<u8>,
}

/// Adds to a list, and gives the place.
pub fn pushed<T>(list: &mut Vec<T>, item: T) -> usize {
    list.push(item);
    list.len() - 1
}

impl Builder {
    pub fn view(&mut self, bytes: impl IntoIterator<Item = u8>, target: Option<Use>) -> usize {
        let byte_offset = self.bytes.len();
        self.bytes.extend(bytes);
        let view = View {
            buffer: 0,
            byte_offset,
            byte_length: self.bytes.len() - byte_offset,
            target: target.map(|target| target as usize),
        };
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        pushed(&mut self.document.buffer_views, view)
    }

    /// `numbers` has `width` of them for each element. Shorts that are not indices are shares of 1.
    pub fn accessor(
        &mut self,
        numbers: &[f32],
        width: usize,
        component: Component,
        target: Option<Use>,
    ) -> usize {
        let normalized = matches!((component, target), (Component::Short, Some(Use::Vertices)));
        let bytes = numbers.iter().flat_map(|&number| {
            let (word, length) = match component {
                Component::Short if normalized => ((number * 65_535.0).round() as u32, 2),
                Component::Short => (number as u32, 2),
                Component::Whole => (number as u32, 4),
                Component::Float => (number.to_bits(), 4),
            };
            word.to_le_bytes().into_iter().take(length)
        });
        let bound = |pick: fn(f32, f32) -> f32| -> Vec<_> {
            let along = (0..width)
                .filter_map(|at| numbers.iter().skip(at).step_by(width).copied().reduce(pick));
            along
                .filter(|_| matches!(component, Component::Float))
                .collect()
        };
        let accessor = Accessor {
            buffer_view: self.view(bytes, target),
            component_type: component as usize,
            normalized,
            count: numbers.len() / width,
            r#type: ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1],
            min: bound(f32::min),
            max: bound(f32::max),
        };
        pushed(&mut self.document.accessors, accessor)
    }

    /// A GLB, or else JSON with the buffer inside it.
    pub fn finish(mut self, is_binary: bool) -> Vec<u8> {
        self.document.asset = Asset {
            version: "2.0",
            generator: "Reelwright",
        };
        if !self.bytes.is_empty() {
            let embedded = || {
                format!(
                    "data:application/octet-stream;base64,{}",
                    base64::prelude::BASE64_STANDARD.encode(&self.bytes)
                )
            };
            self.document.buffers.push(Buffer {
                byte_length: self.bytes.len(),
                uri: if is_binary { String::new() } else { embedded() },
            });
        }
        let mut json = serde_json::to_vec(&self.document).expect("it has only text for keys");
        if !is_binary {
            return json;
        }
        json.resize(json.len().next_multiple_of(4), b' ');
        let word = |count: usize| (count as u32).to_le_bytes();
        let chunks = [(b"JSON", &json), (b"BIN\0", &self.bytes)]
            .into_iter()
            .filter(|chunk| !chunk.1.is_empty());
        let chunks: Vec<_> = chunks
            .flat_map(|(name, bytes)| [&word(bytes.len())[..], name, bytes].concat())
            .collect();
        [b"glTF", &word(2)[..], &word(12 + chunks.len()), &chunks].concat()
    }
}
