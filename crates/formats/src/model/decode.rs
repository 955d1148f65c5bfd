//! Decodes a whole model: its JSON, then its geometry, then its materials.

use super::buffers::Buffers;
use super::error::ModelError;
use super::file::{Chunks, ModelFile};
use super::json;
use super::material::MaterialReader;
use super::mesh::{self, Geometry};
use super::omission::Omission;
use super::part::ModelPart;
use reelwright_spec::limits;
use reelwright_util::Cache;
use std::collections::BTreeSet;

/// The default scene of a glTF file, with every node's transform applied.
#[derive(Debug)]
pub struct Model {
    /// One for each material that has triangles. There is at least one.
    pub parts: Vec<ModelPart>,
    pub omissions: BTreeSet<Omission>,
}

impl Model {
    /// Decodes a model. `pixels` is the running total of the job's decoded pixels, which has a
    /// limit, and `cache` will hold the mipmap levels of its textures.
    pub fn decode(file: &ModelFile, pixels: &mut u64, cache: &Cache) -> Result<Model, ModelError> {
        let chunks = Chunks::of(&file.main)?;
        let (root, mut omissions) = json::parse(chunks.json)?;
        let buffers = Buffers::new(&root, chunks.binary, &file.linked)?;

        let geometry = Geometry::read(&buffers, &mut omissions)?;

        let colored_triangles = geometry
            .by_material
            .values()
            .map(|each| each.colors.len())
            .sum();
        let mut materials = MaterialReader::new(&buffers, colored_triangles, pixels, cache);
        let mut parts = Vec::new();
        let mut triangle_count = 0;
        for (material, triangles) in geometry.by_material {
            let part = materials.apply(material, triangles, &mut omissions)?;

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
        Ok(Model { parts, omissions })
    }

    /// How many triangles a file says that it has, which is quick to find. Decoding may cut them
    /// into more. It is `None` for a file that cannot be decoded.
    pub fn declared_triangles(file: &ModelFile) -> Option<usize> {
        let chunks = Chunks::of(&file.main).ok()?;
        let (root, _) = json::parse(chunks.json).ok()?;
        let buffers = Buffers::new(&root, chunks.binary, &file.linked).ok()?;
        let count = mesh::declared_triangles(&buffers).ok()?;
        (count <= limits::MODEL_TRIANGLES).then_some(count)
    }

    pub fn triangle_count(&self) -> usize {
        self.parts.iter().map(|part| part.triangles.len()).sum()
    }
}
