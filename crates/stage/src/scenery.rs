//! Lists the items that one camera sees of a built set, in one light.
//!
//! The items are the faces and the *ink* (outlines) of the set's solids, its decals, its damage
//! *marks* (cracks, scorches, dents and stains), and the shadows that the key light casts. A shadow
//! is an item too: a copy of part of a surface, laid over it and shaded without the key. An
//! *element* is one object of the set, and a *part* is one solid or decal of an element.

use crate::assembly::{DECAL_DEPTH, Part, PartItem, shadow_depth};
use crate::layout::Selection;
use crate::lighting::Illumination;
use crate::mark::{GrownMark, MarkLayer, Shading};
use crate::shadow::{Casters, Shadows};
use crate::solid::Solid;
use crate::stage::Stage;
use glam::{Affine3A, Vec3};
use reelwright_draw::indirect::Indirect;
use reelwright_draw::{Blend, Brushwork, Camera, Item, ItemId, Material, Mesh};
use std::sync::Arc;

/// A set's assembly is built in the world.
const WORLD_FROM_SET: Affine3A = Affine3A::IDENTITY;

/// What one camera sees of a set.
pub struct Scenery {
    /// Faces, then shadows, then ink. Some faces may be translucent, and the caller sorts those.
    pub items: Vec<Item>,
    /// Decals and damage marks. They are to be drawn in this order, after all that is opaque.
    pub decals: Vec<Item>,
}

/// What a render pass decides about how a set is drawn.
pub struct SceneryOptions<'a> {
    /// Which elements are drawn. Those left out still cast their shadows.
    pub selection: &'a Selection,
    /// The lightmap or screen-space light for the solid with some id, if it has any.
    pub indirect: &'a dyn Fn(ItemId) -> Option<Arc<Indirect>>,
    /// The time in any animated images.
    pub time_sec: f64,
}

impl Stage {
    /// The set as a camera sees it. `extra_casters_m` are flat, convex polygons in the world that
    /// cast shadows on it too, such as the outlines of actors.
    pub fn scenery(
        &self,
        camera: &Camera,
        light: &Illumination,
        extra_casters_m: &[Vec<Vec3>],
        marks: &[GrownMark],
        options: &SceneryOptions,
    ) -> Scenery {
        let view = View {
            stage: self,
            camera,
            light,
            options,
        };
        // A solid has an item for its faces and one for its ink, and most have one for a shadow.
        let mut faces = Vec::with_capacity(self.items.len() + self.assembly.solids.len());
        faces.extend(view.solid_items(|item| !is_ink(item)));
        let mut surfaces = Surfaces {
            faces,
            decals: view.decal_items(),
            marks: view.marks(marks),
        };

        if let Some(toward_key) = light.toward_shadowing_key(&self.look) {
            for (shadows, name) in self
                .shadows(toward_key)
                .iter()
                .zip(["shadow", "moving shadow"])
            {
                surfaces.add_shadows(shadows, name, &view);
            }
            if !extra_casters_m.is_empty() {
                let casters = Casters::of_polygons(extra_casters_m, toward_key);
                surfaces.add_shadows(&Shadows::cut(casters, &self.assembly), "visitors", &view);
            }
        }

        let Surfaces {
            faces: mut items,
            decals,
            marks,
        } = surfaces;
        items.extend(view.solid_items(is_ink));
        let mut decals: Vec<_> = decals.into_iter().flatten().collect();
        decals.extend(marks.into_iter().flat_map(|layer| layer.items));
        Scenery { items, decals }
    }
}

fn is_ink(item: &Item) -> bool {
    matches!(item.material, Material::Ink { .. })
}

/// The items that shadows fall on, each followed by the shadows that have been added so far.
struct Surfaces {
    faces: Vec<Item>,
    /// For each of the assembly's decals, its items. It has none if it is not drawn.
    decals: Vec<Vec<Item>>,
    marks: Vec<PlacedMarkLayer>,
}

/// One layer of a damage mark that the camera can see.
struct PlacedMarkLayer {
    /// The layer as a receiver of shadows. `None` if the layer only darkens, or is emissive.
    receiver: Option<Part>,
    /// Whether it has stopped growing, and is on an element that never moves.
    is_finished: bool,
    /// The layer itself, and then the shadows on it.
    items: Vec<Item>,
}

impl Surfaces {
    /// Adds the items of some shadows. Their ids are derived from `name`.
    fn add_shadows(&mut self, shadows: &Shadows, name: &str, view: &View) {
        let assembly = &view.stage.assembly;
        for shadow in &shadows.on_solids {
            let part = &assembly.solids[shadow.part];
            if view.shows(part.element) {
                self.faces.push(view.shadow_item(part, &shadow.mesh, name));
            }
        }

        for shadow in &shadows.on_decals {
            let part = &assembly.decals[shadow.part];
            if view.shows(part.element) {
                let blank = view.shadow_item(part, &shadow.mesh, name);
                // It goes straight after its own decal, and so under any that overlap that one.
                let items = &mut self.decals[shadow.part];
                if let Some(item) =
                    part.with_picture(blank, WORLD_FROM_SET, view.camera, view.options.time_sec)
                {
                    items.insert(items.len().min(1), item);
                }
            }
        }

        for layer in &mut self.marks {
            let Some(part) = &layer.receiver else {
                continue;
            };
            let mesh = if layer.is_finished {
                shadows.on_finished_mark(part)
            } else {
                shadows.on_growing_mark(part)
            };
            if let Some(mesh) = mesh {
                let item = Item {
                    depth: DECAL_DEPTH,
                    ..view.shadow_item(part, &mesh, name)
                };
                layer.items.push(item.blended(Blend::Alpha));
            }
        }
    }
}

/// A set, with how it is being seen.
struct View<'a> {
    stage: &'a Stage,
    camera: &'a Camera,
    light: &'a Illumination,
    options: &'a SceneryOptions<'a>,
}

impl View<'_> {
    /// Whether the assembly's element with this index is drawn.
    fn shows(&self, element: usize) -> bool {
        self.stage
            .shows(element, self.options.selection, self.camera.position_m)
    }

    /// Those of the drawn solids' faces and ink that pass a test.
    fn solid_items(&self, is_wanted: fn(&Item) -> bool) -> impl Iterator<Item = Item> {
        let assembly = &self.stage.assembly;
        let is_there = |index: usize| assembly.elements[index].is_seen_from(self.camera.position_m);
        self.stage.items.iter().filter_map(
            move |PartItem {
                      item,
                      solid,
                      other_element,
                  }| {
                let part = &assembly.solids[*solid];
                // The line where two solids meet is drawn if both are visible, and the solid that
                // owns the line is selected.
                let is_drawn = is_wanted(item)
                    && self.shows(part.element)
                    && other_element.is_none_or(is_there);
                is_drawn.then(|| self.textured_and_lit(item.clone(), part))
            },
        )
    }

    /// For each of the assembly's decals, the item that draws it, if there is one.
    fn decal_items(&self) -> Vec<Vec<Item>> {
        let item_of = |part: &Part| {
            let shown = Some(part).filter(|part| self.shows(part.element))?;
            let item = shown.decal_item(
                &self.stage.look,
                WORLD_FROM_SET,
                self.camera,
                self.options.time_sec,
            )?;
            Some(self.with_indirect_light(item, part.solid_id))
        };
        let decals = self.stage.assembly.decals.iter();
        decals.map(|part| Vec::from_iter(item_of(part))).collect()
    }

    /// The item that draws a mesh of shadows on a part.
    fn shadow_item(&self, part: &Part, mesh: &Arc<Mesh>, name: &str) -> Item {
        let material = part.material(&self.stage.look, 1.0 - self.light.shadow_strength);
        let item = Item {
            depth: shadow_depth(part.rank),
            ..Item::new(part.id.child(name), mesh.clone(), material)
        };
        self.textured_and_lit(item, part)
    }

    fn textured_and_lit(&self, item: Item, part: &Part) -> Item {
        let textured = part.with_texture(item, WORLD_FROM_SET, self.camera);
        self.with_indirect_light(textured, part.solid_id)
    }

    /// Gives an item the indirect light of the solid that it draws or lies on, if it takes light.
    fn with_indirect_light(&self, mut item: Item, solid_id: ItemId) -> Item {
        if let Material::Cel(surface)
        | Material::Decal { surface, .. }
        | Material::Textured { surface, .. } = item.material
            && surface.emissive < 1.0
        {
            item.indirect = (self.options.indirect)(solid_id);
        }
        item
    }

    /// Every layer of the marks whose elements are drawn.
    fn marks(&self, marks: &[GrownMark]) -> Vec<PlacedMarkLayer> {
        let mut layers = Vec::new();
        for (mark_index, mark) in marks.iter().enumerate() {
            let element = self.stage.assembly.layout.index_of(mark.element_id);
            let Some(element) = element.filter(|&element| self.shows(element)) else {
                continue;
            };
            let mark_id = ItemId::named("mark").child(mark.element_id).nth(mark_index);
            for (index, layer) in mark.layers.iter().enumerate() {
                layers.push(self.mark_layer(mark, layer, mark_id.nth(index), element));
            }
        }
        layers
    }

    fn mark_layer(
        &self,
        mark: &GrownMark,
        MarkLayer { mesh, shading }: &MarkLayer,
        id: ItemId,
        element: usize,
    ) -> PlacedMarkLayer {
        let look = &self.stage.look;
        let world_from_mesh = self.stage.assembly.elements[element].world_from_element;
        let solid_id = self
            .stage
            .id
            .child("elements")
            .child(mark.element_id)
            .nth(0);

        let mut receiver = None;
        let (material, blend) = match *shading {
            Shading::Multiply(color) => {
                // The surface under it fades into the haze, so the darkening must fade as well.
                let centre_m = world_from_mesh.transform_point3(mesh.bounding_ball_m().0);
                let haze = look.haze_at(centre_m.distance(self.camera.position_m));
                (
                    Material::Unlit(color.faded(1.0 - haze).premultiplied()),
                    Blend::Multiply,
                )
            }
            Shading::Surface { color, emissive } => {
                if emissive == 0.0 {
                    let solid = Solid::plain(mesh.clone(), color);
                    receiver = Part::new(id, element, solid, world_from_mesh);
                }
                (
                    look.surface(color, emissive, 1.0, Brushwork::default()),
                    Blend::Alpha,
                )
            }
        };
        if let Some(part) = &mut receiver {
            part.solid_id = solid_id;
        }

        let item = Item {
            world_from_mesh,
            depth: DECAL_DEPTH,
            two_sided: mark.two_sided,
            ..Item::new(id, mesh.clone(), material)
        };
        let items = vec![self.with_indirect_light(item.blended(blend), solid_id)];
        PlacedMarkLayer {
            receiver,
            is_finished: mark.is_finished && !self.stage.assembly.elements[element].is_dynamic,
            items,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Detail;
    use crate::testing::{at_rest, block, camera_at, look, set};
    use reelwright_util::Cache;
    use serde_json::{from_value, json};

    #[test]
    fn an_element_that_is_left_out_still_casts_its_shadow() {
        let floor = block("floor", [0.0; 3], [20.0, 0.1, 20.0]);
        let set = set(&[floor, block("crate", [0.0, 1.0, 0.0], [1.0; 3])]);
        let placing = at_rest(&set);
        let stage = Stage::build(&set, &placing, &Detail::FULL, &look(), &Cache::new(0));

        let selection = placing
            .layout
            .select(&from_value(json!({"only": ["floor"]})).unwrap());
        let options = SceneryOptions {
            time_sec: 0.0,
            selection: &selection,
            indirect: &|_| None,
        };
        let camera = camera_at(Vec3::splat(5.0));
        let scenery = stage.scenery(&camera, stage.preset(0), &[], &[], &options);

        let floor_id = stage.id.child("elements").child("floor").nth(0);
        let ids: Vec<_> = scenery.items.iter().map(|item| item.id).collect();
        assert_eq!(
            ids,
            [floor_id, floor_id.child("shadow"), floor_id.child("ink")]
        );
    }
}
