//! Gives a set or a prop as plain meshes, colours and textures, for export to other programs.
//!
//! Those programs do their own lighting, so there are no shadows or outlines here. Nor do they have
//! a depth bias for each item, so coplanar faces are lifted slightly apart to avoid z-fighting.

use super::part::Part;
use super::parts::{Assembly, Mobility};
use crate::assets::DecalArt;
use crate::layout::{Detail, Placing};
use glam::{Affine3A, Vec3};
use reelwright_draw::{ItemId, Mesh, Texture};
use reelwright_formats::Artwork;
use reelwright_spec::doc::{Glass, Set};
use reelwright_util::Srgba;
use std::sync::Arc;

/// The most detail that a texture is exported with.
const TEXTURE_WIDTH_PX: f32 = 2048.0;
/// How far a decal stands off its element, and off any decal under it.
const DECAL_LIFT_M: f32 = 0.001;
/// Solids in one plane are lifted in steps, this many to one decal's lift. It is more than there
/// are ranks, so that all of them stay below the first decal.
const STEPS_PER_DECAL_LIFT: f32 = 8.0;
/// The name of an interior's ceiling and fourth wall, which have no ids.
const SHELL_NAME: &str = "shell";

/// One solid or one decal, as an exporter needs it.
#[derive(Clone)]
pub struct ExportMesh {
    /// The same on every frame.
    pub id: ItemId,
    /// The id of its element.
    pub name: String,
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: Affine3A,
    /// `None` if the mesh's corners have the colours.
    pub color: Option<Srgba>,
    pub texture: Option<Arc<Texture>>,
    /// How far it shows its own colour whatever the light, from 0 to 1.
    pub emissive: f32,
    pub glass: Option<Glass>,
    /// How far each face is to be moved along its normal.
    pub lift_m: f32,
}

impl Assembly {
    /// The whole of a set, to be exported. It has no lines where its solids meet.
    pub fn of_exported_set(set: &Set, placing: &Placing) -> Assembly {
        let mut assembly = Assembly::of_set(
            set,
            placing,
            &Detail::for_export(&[placing])[0],
            Mobility::Any,
        );
        assembly.rank();
        assembly
    }

    /// The solids and the still decals that are drawn for a camera at `eye_m`.
    pub fn export_meshes(&self, world_from_assembly: Affine3A, eye_m: Vec3) -> Vec<ExportMesh> {
        let name_of = |part: &Part| match self.element_of(part).index {
            Some(index) => self.layout.id_of(index),
            None => SHELL_NAME,
        };
        let is_seen = |part: &&Part| part.is_visible() && self.element_of(part).is_seen_from(eye_m);
        let export = |part: &Part, artwork: Option<&Artwork>, lift_m: f32| ExportMesh {
            id: part.id,
            name: name_of(part).into(),
            mesh: part.solid.mesh.clone(),
            world_from_mesh: world_from_assembly * part.assembly_from_mesh,
            color: Some(part.glass.map_or(part.solid.color, |_| part.glass_tint())),
            texture: artwork.map(|artwork| artwork.at_width(TEXTURE_WIDTH_PX)),
            emissive: part.solid.emissive,
            glass: part.glass.map(|glass| glass.material),
            lift_m,
        };

        let mut meshes = Vec::new();
        for part in self.solids.iter().filter(is_seen) {
            let artwork = part
                .solid
                .texture
                .as_ref()
                .map(|texture| &*texture.image.artwork);
            let lift_m = f32::from(part.rank) * DECAL_LIFT_M / STEPS_PER_DECAL_LIFT;
            meshes.push(export(part, artwork, lift_m));
        }

        let mut decals_by_element = vec![0.0; self.elements.len()];
        for part in self.decals.iter().filter(is_seen) {
            if let Some(DecalArt::Picture(frames)) = part.decal.as_ref().map(|decal| &decal.art) {
                decals_by_element[part.element] += 1.0;
                let lift_m = decals_by_element[part.element] * DECAL_LIFT_M;
                meshes.push(export(part, Some(frames.first()), lift_m));
            }
        }
        meshes
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{assembly, at_rest, block, set};

    #[test]
    fn the_later_of_two_solids_in_one_plane_is_lifted() {
        let slab = |id| block(id, [0.0; 3], [2.0, 0.1, 2.0]);
        let placing = at_rest(&set(&[slab("floor"), slab("rug")]));
        let assembly = assembly(&placing);

        let meshes = assembly.export_meshes(Affine3A::IDENTITY, Vec3::Y);
        let lifts_m: Vec<_> = meshes
            .iter()
            .map(|mesh| (&*mesh.name, mesh.lift_m))
            .collect();
        assert_eq!(lifts_m, [("floor", 0.0), ("rug", 0.000_125)]);
    }
}
