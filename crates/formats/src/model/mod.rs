//! Reads a glTF model, at rest, as triangles in one space.
//!
//! Only the `gltf` crate's types are used. Its readers, and its own validation, panic on an index that is out of range.

mod data;
mod material;
mod nodes;
mod tiles;

use crate::Artwork;
use data::Data;
use gltf::json::Root;
use reelwright_draw::mesh::Vertex;
use reelwright_spec::model_file::{ModelFile, chunks};
use reelwright_util::Srgba;
use std::collections::BTreeSet;
use std::sync::Arc;

/// Extensions that a file may require. The rest of them change only what is not read, such as roughness.
const EXTENSIONS: [&str; 4] = [
    "KHR_materials_unlit",
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_lights_punctual",
];

#[derive(Debug)]
pub struct Model {
    /// One for each material. None is empty.
    pub parts: Vec<ModelPart>,
    /// What the file has that is not shown.
    pub left_out: BTreeSet<&'static str>,
}

#[derive(Debug)]
pub struct ModelPart {
    /// Anticlockwise from the front, in the file's units. Normals are zero where it gives none.
    pub triangles: Vec<[Vertex; 3]>,
    pub color: Srgba,
    pub texture: Option<ModelTexture>,
    pub emissive: f32,
    pub two_sided: bool,
}

#[derive(Clone, Debug)]
pub struct ModelTexture {
    pub artwork: Arc<Artwork>,
    pub mean: Srgba,
    pub is_opaque: bool,
    /// Whether it only lists the colours of triangles, so that its texels must never be mixed.
    pub is_palette: bool,
}

impl Model {
    /// `pixels` counts those of the images that have been decoded, in this model and others.
    pub fn read(file: &ModelFile, pixels: &mut u64) -> Result<Model, String> {
        let (json, binary) = chunks(&file.bytes)?;
        let root = Root::from_slice(json).map_err(|error| format!("it is not glTF 2: {error}"))?;
        if !root.asset.version.starts_with("2.") {
            return Err(format!(
                "it is glTF {}; export it again, as glTF 2",
                root.asset.version
            ));
        }
        if let Some(name) = root
            .extensions_required
            .iter()
            .find(|name| !EXTENSIONS.contains(&name.as_str()))
        {
            return Err(format!(
                "it requires the extension `{name}`, which is not supported; export it without"
            ));
        }
        let (data, mut left_out) = (Data::new(&root, binary, &file.linked)?, BTreeSet::new());
        left_out.extend((!root.animations.is_empty()).then_some("animations"));
        let (mut painter, mut parts) = (material::Painter::new(&data, pixels), Vec::new());
        for (material, triangles) in nodes::triangles(&data, &mut left_out)? {
            parts.push(painter.part(material, triangles, &mut left_out)?);
        }
        parts.retain(|part| !part.triangles.is_empty());
        if parts.is_empty() {
            Err("its scene has no triangles".into())
        } else {
            Ok(Model { parts, left_out })
        }
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }
}

fn too_many_triangles() -> String {
    format!(
        "it has more triangles than the limit of {}; decimate it",
        reelwright_spec::limits::MODEL_TRIANGLES
    )
}
