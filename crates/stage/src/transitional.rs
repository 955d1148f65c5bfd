//! Former names, kept until their users have moved.

use crate::{Assembly, ExportMesh, GlassSolid, Placing, Selection, Stage, Surface};
use glam::{Affine3A, Vec3};
use reelwright_spec::doc::Set;

#[deprecated = "use ExportMesh"]
pub type Exhibit = ExportMesh;
#[deprecated = "use ScreenView"]
pub type Showing<'a> = crate::ScreenView<'a>;
#[deprecated = "use SceneryOptions"]
pub type Dressing<'a> = crate::SceneryOptions<'a>;
#[deprecated = "use GlassSolid"]
pub type Glazing = GlassSolid;

#[deprecated = "use static_surfaces"]
pub fn still_surfaces(set: &Set, placing: &Placing, selection: &Selection) -> Vec<Surface> {
    crate::static_surfaces(set, placing, selection)
}

#[deprecated = "use core_bounds"]
pub fn core_of(centres: &[Vec3]) -> [Vec3; 2] {
    crate::core_bounds(centres)
}

impl Assembly {
    #[deprecated = "use export_meshes"]
    pub fn exhibits(&self, world_from_assembly: Affine3A, eye_m: Vec3) -> Vec<ExportMesh> {
        self.export_meshes(world_from_assembly, eye_m)
    }
}

impl Placing {
    #[deprecated = "use bounds_without_ground_m"]
    pub fn bounds_of_note_m(&self) -> Option<(Vec3, Vec3)> {
        self.bounds_without_ground_m()
    }
}

impl Stage {
    #[deprecated = "use build, which also takes the cache"]
    pub fn new(set: &Set, placing: &Placing, look: &reelwright_style::Look) -> Stage {
        Stage::build(set, placing, look, &reelwright_util::Cache::new(0))
    }

    #[deprecated = "use glass_solids"]
    pub fn glazings(&self, selection: &Selection, eye_m: Vec3) -> Vec<GlassSolid> {
        self.glass_solids(selection, eye_m)
    }
}
