//! The parts of a model's JSON that the `gltf` crate's types drop or refuse.

use super::vrm::{Vrm0Json, Vrm1Json};
use serde::Deserialize;
use serde_json::Value;

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Extras {
    pub meshes: Vec<MeshJson>,
    pub materials: Vec<MaterialJson>,
    pub animations: Vec<AnimationJson>,
    pub extensions: RootExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RootExtensions {
    #[serde(rename = "VRM")]
    pub vrm0: Option<Vrm0Json>,
    #[serde(rename = "VRMC_vrm")]
    pub vrm1: Option<Vrm1Json>,
}

/// `extras` may be of any type.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MeshJson {
    extras: Value,
    primitives: Vec<PrimitiveJson>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct PrimitiveJson {
    extras: Value,
}

impl MeshJson {
    /// Blender names the targets on the mesh, and older VRM exporters on each primitive.
    pub fn target_name(&self, index: usize) -> &str {
        let on_primitives = self.primitives.iter().map(|primitive| &primitive.extras);
        let mut extras = [&self.extras].into_iter().chain(on_primitives);
        extras
            .find_map(|each| each["targetNames"][index].as_str())
            .unwrap_or_default()
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MaterialJson {
    pub extensions: MaterialExtensions,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct MaterialExtensions {
    #[serde(rename = "VRMC_materials_mtoon")]
    pub mtoon: Option<MtoonJson>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct MtoonJson {
    pub shade_color_factor: Option<[f32; 3]>,
    pub shade_multiply_texture: Option<TextureJson>,
}

#[derive(Deserialize)]
pub(super) struct TextureJson {
    pub index: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AnimationJson {
    pub name: Option<String>,
    pub channels: Vec<ChannelJson>,
    pub samplers: Vec<SamplerJson>,
}

#[derive(Deserialize)]
pub(super) struct ChannelJson {
    pub sampler: usize,
    pub target: TargetJson,
}

#[derive(Deserialize)]
pub(super) struct TargetJson {
    pub node: Option<usize>,
    pub path: PathJson,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum PathJson {
    Translation,
    Rotation,
    Scale,
    Weights,
    #[serde(other)]
    Other,
}

#[derive(Deserialize)]
pub(super) struct SamplerJson {
    pub input: u32,
    pub output: u32,
    #[serde(default)]
    pub interpolation: Interpolation,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub(super) enum Interpolation {
    #[default]
    Linear,
    Step,
    CubicSpline,
}
