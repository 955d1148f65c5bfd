//! Decodes a whole model: its JSON, then its geometry, then its materials.

use super::buffers::Buffers;
use super::error::ModelError;
use super::file::{Chunks, ModelFile};
use super::material::MaterialReader;
use super::mesh::{self, Geometry};
use super::part::ModelPart;
use gltf::json::Root;
use reelwright_spec::limits;
use reelwright_util::Cache;
use std::collections::BTreeSet;

/// The extensions that a file may require. One that it merely uses can always be ignored.
const SUPPORTED_EXTENSIONS: [&str; 4] = [
    "KHR_materials_unlit",
    "KHR_texture_transform",
    "KHR_mesh_quantization",
    "KHR_lights_punctual",
];

/// The default scene of a glTF file, with every node's transform applied.
#[derive(Debug)]
pub struct Model {
    /// One for each material that has triangles. There is at least one.
    pub parts: Vec<ModelPart>,
    /// The features of the file that are not shown, such as "animations", for a warning.
    pub unsupported: BTreeSet<&'static str>,
}

impl Model {
    /// Decodes a model. `pixels` is the running total of the job's decoded pixels, which has a
    /// limit, and `cache` will hold the mipmap levels of its textures.
    pub fn decode(file: &ModelFile, pixels: &mut u64, cache: &Cache) -> Result<Model, ModelError> {
        let chunks = Chunks::of(&file.main)?;
        let root = parse_json(chunks.json)?;
        let buffers = Buffers::new(&root, chunks.binary, &file.linked)?;

        let mut unsupported = BTreeSet::new();
        if !root.animations.is_empty() {
            unsupported.insert("animations");
        }
        let geometry = Geometry::read(&buffers, &mut unsupported)?;

        let mut materials = MaterialReader::new(&buffers, pixels, cache);
        let mut parts = Vec::new();
        let mut triangle_count = 0;
        for (material, triangles) in geometry.by_material {
            let part = materials.apply(material, triangles, &mut unsupported)?;

            // A texture that repeats has cut the triangles into more.
            triangle_count += part.triangles.len();
            if triangle_count > limits::MODEL_TRIANGLES {
                return Err(ModelError::TooManyTriangles);
            }
            if !part.triangles.is_empty() {
                parts.push(part);
            }
        }

        if parts.is_empty() {
            return Err(ModelError::NoTriangles);
        }
        Ok(Model { parts, unsupported })
    }

    /// How many triangles a file says that it has, which is quick to find. Decoding may cut them
    /// into more. It is `None` for a file that cannot be decoded.
    pub fn declared_triangles(file: &ModelFile) -> Option<usize> {
        let chunks = Chunks::of(&file.main).ok()?;
        let root = parse_json(chunks.json).ok()?;
        let buffers = Buffers::new(&root, chunks.binary, &file.linked).ok()?;
        let count = mesh::declared_triangles(&buffers).ok()?;
        (count <= limits::MODEL_TRIANGLES).then_some(count)
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }
}

fn parse_json(json: &[u8]) -> Result<Root, ModelError> {
    let root = Root::from_slice(json).map_err(ModelError::NotGltf2)?;
    if !root.asset.version.starts_with("2.") {
        return Err(ModelError::WrongVersion(root.asset.version));
    }
    for extension in &root.extensions_required {
        if !SUPPORTED_EXTENSIONS.contains(&extension.as_str()) {
            return Err(ModelError::UnsupportedExtension(extension.clone()));
        }
    }
    Ok(root)
}
