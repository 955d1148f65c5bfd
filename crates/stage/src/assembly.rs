//! Placed elements as things to draw: the body of a set or a prop.

use crate::assets::DecalArt;
use crate::contact::{self, TOUCH_M};
use crate::decal::Print;
use crate::layout::{Built, PlacedElement, Placing};
use crate::model::Skin;
use crate::world::{Aabb, BoxIndex, WorldFace, world_faces};
use glam::Affine3A;
use reelwright_draw::{Blend, Brushwork, Camera, Depth, Item, ItemId, Material, Mesh};
use reelwright_spec::doc::Glass;
use reelwright_style::Look;
use reelwright_util::{HeapBytes, Seed, Srgba};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many things can be stacked in one plane and keep their order. Each takes two depth layers, its own and its
/// shadows'.
pub(crate) const COPLANAR_RANKS: u8 = 7;
/// The depth layer above all of those.
pub(crate) const DECAL_LAYER: u8 = 2 * COPLANAR_RANKS;

/// One solid of an element.
pub(crate) struct Part {
    pub id: ItemId,
    /// The solid that it is, or lies on.
    pub solid: ItemId,
    pub element: usize,
    pub mesh: Arc<Mesh>,
    /// Empty once it has been shed, and then worked out again when wanted.
    faces: Vec<WorldFace>,
    world_from_mesh: Affine3A,
    pub bounds: Aabb,
    pub convex: bool,
    /// Its alpha holds the element's opacity.
    pub color: Srgba,
    pub emissive: f32,
    pub casts_shadow: bool,
    pub ink_share: f32,
    pub brushwork: Brushwork,
    /// It wins over parts of lower rank in the same plane.
    pub rank: u8,
    /// What is printed on it, if it is a decal.
    pub print: Option<Arc<Print>>,
    /// Its colour then tints that.
    pub skin: Option<Arc<Skin>>,
    /// What it is made of, if it is glass, and whether it is a ball. Only its ink is then drawn here.
    pub glass: Option<(Glass, bool)>,
}

impl Part {
    /// One that casts no shadow and gives no light. A solid with no faces makes none.
    pub fn new(
        id: ItemId,
        element: usize,
        built: &Built,
        world_from_element: Affine3A,
    ) -> Option<Part> {
        let faces = world_faces(&built.mesh, world_from_element);
        let bounds = faces.iter().map(|face| face.bounds).reduce(Aabb::union)?;
        let Built {
            mesh,
            convex,
            color,
            ink_share,
            emissive,
            skin,
        } = built;
        Some(Part {
            id,
            solid: id,
            element,
            mesh: mesh.clone(),
            faces,
            world_from_mesh: world_from_element,
            bounds,
            convex: *convex,
            color: *color,
            emissive: *emissive,
            casts_shadow: false,
            ink_share: *ink_share,
            brushwork: Brushwork::default(),
            rank: 0,
            print: None,
            skin: skin.clone(),
            glass: None,
        })
    }

    pub fn faces(&self) -> Cow<'_, [WorldFace]> {
        if self.faces.is_empty() {
            world_faces(&self.mesh, self.world_from_mesh).into()
        } else {
            self.faces.as_slice().into()
        }
    }

    /// The same, lying on another solid.
    pub fn on(self, solid: ItemId) -> Part {
        Part { solid, ..self }
    }

    /// `key_share` is 0 where a shadow falls on it.
    pub fn material(&self, look: &Look, key_share: f32) -> Material {
        look.surface(self.color, self.emissive, key_share, self.brushwork)
    }

    pub fn is_opaque(&self) -> bool {
        self.color.alpha() == 1.0
            && self.glass.is_none()
            && self.skin.as_ref().is_none_or(|skin| skin.texture.is_opaque)
    }

    /// Its colour from so far off that no texture shows.
    pub fn mean_color(&self) -> Srgba {
        self.skin
            .as_ref()
            .map_or(self.color, |skin| self.color.times(skin.texture.mean))
    }

    /// Puts its texture, if it has one, on an item that draws it or the shadows on it.
    pub fn dressed(&self, item: Item, world_from_assembly: Affine3A, camera: &Camera) -> Item {
        let Some(skin) = &self.skin else { return item };
        let eye_m = world_from_assembly
            .inverse()
            .transform_point3(camera.position_m)
            .as_dvec3();
        let (nearest_m, centre_m) = (
            eye_m.clamp(self.bounds.min_m, self.bounds.max_m),
            self.bounds.centre_m(),
        );
        skin.worn(
            item,
            eye_m
                .distance(nearest_m)
                .max(eye_m.distance(centre_m) / 4.0) as f32,
            camera,
        )
    }
}

/// The lines where two parts meet.
struct Contact {
    /// The smaller part, whose ink it takes, and the larger.
    parts: [usize; 2],
    mesh: Arc<Mesh>,
}

/// Elements as solids in one space.
pub struct Assembly {
    pub(crate) elements: Vec<PlacedElement>,
    /// The place in that list of each element that is not hidden, by its id.
    pub(crate) numbers: BTreeMap<String, usize>,
    pub(crate) parts: Vec<Part>,
    pub(crate) decals: Vec<Part>,
    contacts: Vec<Contact>,
}

/// An item, and the elements that must both be seen for it to be drawn.
pub(crate) struct Gated {
    pub item: Item,
    pub elements: [usize; 2],
    pub solid: ItemId,
    pub part: usize,
}

impl Assembly {
    /// A prop's, in which nothing is glass. Its items' ids are children of `id`.
    pub fn new(id: ItemId, placing: &Placing) -> Assembly {
        let mut assembly = Assembly::unjoined(id, placing);
        assembly.parts.iter_mut().for_each(|part| part.glass = None);
        assembly.join();
        assembly
    }

    /// One with no contacts yet, so that more parts can be added.
    pub(crate) fn unjoined(id: ItemId, placing: &Placing) -> Assembly {
        let mut assembly = Assembly {
            elements: Vec::new(),
            numbers: BTreeMap::new(),
            parts: Vec::new(),
            decals: Vec::new(),
            contacts: Vec::new(),
        };
        let layout = &placing.layout;
        for (index, (element, placed)) in layout
            .elements
            .iter()
            .zip(&placing.elements)
            .enumerate()
            .filter(|(_, (_, placed))| !placed.hidden)
        {
            let (id, number) = (id.child(&element.id), assembly.elements.len());
            let part = |id: ItemId, built: &Built| {
                let is_body = element.piece == reelwright_spec::value::Piece::Model
                    || Arc::ptr_eq(&built.mesh, &layout.bodies[index]);
                let color = placed.color.filter(|_| is_body).unwrap_or(built.color);
                let lit = |brightness: f32| {
                    Srgba::from_linear(color.linear() * brightness).faded(color.alpha())
                };
                let color = placed.brightness.map_or(color, lit).faded(element.opacity);
                let is_solid = color.alpha() == 1.0
                    && built
                        .skin
                        .as_ref()
                        .is_none_or(|skin| skin.texture.is_opaque);
                let casts_shadow = element.casts_shadow && placed.gates.is_empty() && is_solid;
                let glass = element
                    .glass
                    .filter(|_| is_body)
                    .map(|glass| (glass, element.is_glass_ball()));
                Some(Part {
                    color,
                    glass,
                    emissive: element.emissive.share().max(built.emissive),
                    casts_shadow: casts_shadow && glass.is_none_or(|(_, is_ball)| is_ball),
                    ..Part::new(id, number, built, placed.world_from_element)?
                })
            };
            assembly.parts.extend(
                layout.solids[index]
                    .iter()
                    .enumerate()
                    .filter_map(|(index, built)| part(id.nth(index), built)),
            );
            for (index, print) in layout.prints[index].iter().enumerate() {
                let blank = Built::plain(print.mesh.clone(), Srgba::WHITE);
                let part = part(id.child("decal").nth(index), &blank);
                assembly.decals.extend(part.map(|part| Part {
                    color: Srgba::WHITE,
                    print: Some(print.clone()),
                    glass: None,
                    solid: id.nth(0),
                    ..part
                }));
            }
            assembly.numbers.insert(element.id.clone(), number);
            assembly.elements.push(placed.clone());
        }
        assembly
    }

    /// Finds the contacts between parts, and ranks those that share a plane in the order in which they were given.
    pub(crate) fn join(&mut self) {
        let index = BoxIndex::new(self.parts.iter().map(|part| part.bounds).enumerate());
        for later in 0..self.parts.len() {
            for earlier in index
                .touching(self.parts[later].bounds.grown(2.0 * TOUCH_M))
                .into_iter()
                .take_while(|&i| i < later)
            {
                let (a, b) = (&self.parts[earlier], &self.parts[later]);
                let meeting = contact::between(&a.faces, a.bounds, &b.faces, b.bounds);
                if !meeting.lines.is_empty() {
                    let smaller_first = a.bounds.size_m().length() < b.bounds.size_m().length();
                    let parts = if smaller_first {
                        [earlier, later]
                    } else {
                        [later, earlier]
                    };
                    self.contacts.push(Contact {
                        parts,
                        mesh: Arc::new(meeting.lines.build()),
                    });
                }
                if meeting.coplanar {
                    self.parts[later].rank = b.rank.max(a.rank + 1).min(COPLANAR_RANKS - 1);
                }
            }
        }
    }

    /// Lets go of the faces of round parts, which are a quarter of a set's memory and are seldom wanted after the joining.
    pub(crate) fn shed(&mut self) {
        const MANY_FACES: usize = 100;
        self.parts
            .iter_mut()
            .filter(|part| part.faces.len() > MANY_FACES)
            .for_each(|part| part.faces = Vec::new());
    }

    /// Gives each part its painted texture. A lamp or a screen has none.
    pub(crate) fn brush(&mut self, look: &Look) {
        for part in self
            .parts
            .iter_mut()
            .filter(|part| part.emissive < 1.0 && part.skin.is_none())
        {
            part.brushwork = look.brushwork(
                &self.elements[part.element].world_from_element,
                Seed(part.id.0 as u32),
            );
        }
    }

    /// Every face and line, large faces first: they then fill whole blocks, and small things are drawn over them.
    pub(crate) fn gated_items(&self, look: &Look) -> Vec<Gated> {
        let mut parts: Vec<_> = self
            .parts
            .iter()
            .enumerate()
            .filter(|(_, part)| part.color.alpha() > 0.0)
            .collect();
        parts.sort_by(|a, b| {
            b.1.bounds
                .size_m()
                .length()
                .total_cmp(&a.1.bounds.size_m().length())
        });
        let placed = |index: usize, item: Item| {
            let part = &self.parts[index];
            let world_from_mesh = self.elements[part.element].world_from_element;
            Gated {
                item: Item {
                    world_from_mesh,
                    ..item
                },
                elements: [part.element; 2],
                solid: part.solid,
                part: index,
            }
        };
        let mut items = Vec::new();
        for &(index, part) in parts.iter().filter(|(_, part)| part.glass.is_none()) {
            let item = Item::new(part.id, part.mesh.clone(), part.material(look, 1.0));
            let item = Item {
                depth: Depth {
                    layer: 2 * part.rank,
                    ..Depth::SOLID
                },
                ..item
            };
            items.push(placed(
                index,
                if part.is_opaque() {
                    item
                } else {
                    item.blended(Blend::Alpha)
                },
            ));
        }
        if look.set_line_px > 0.0 {
            let ink = |part: &Part| Material::Ink {
                color: look.ink(part.mean_color()).premultiplied(),
                width_px: look.set_line_px * part.ink_share,
                thins_from_m: look.set_line_thins_from_m,
            };
            items.extend(parts.iter().map(|&(index, part)| {
                placed(
                    index,
                    Item::new(part.id.child("ink"), part.mesh.clone(), ink(part)),
                )
            }));
            for Contact { parts, mesh } in &self.contacts {
                let [small, large] = parts.map(|index| &self.parts[index]);
                if small.color.alpha() > 0.0 && large.color.alpha() > 0.0 {
                    let item = Item::new(
                        small.id.child(&large.id.0.to_string()),
                        mesh.clone(),
                        ink(small),
                    );
                    items.push(Gated {
                        item,
                        elements: [small.element, large.element],
                        solid: small.solid,
                        part: parts[0],
                    });
                }
            }
        }
        items
    }

    /// Prints a decal's artwork on `item`, which is the decal itself or the shadows on it, in plain white.
    pub(crate) fn printed(
        &self,
        decal: &Part,
        item: Item,
        world_from_assembly: Affine3A,
        camera: &Camera,
    ) -> Option<Item> {
        let print = decal.print.as_ref()?;
        let world_from_element =
            world_from_assembly * self.elements[decal.element].world_from_element;
        let DecalArt::Still(artwork) = &print.poster else {
            return None;
        };
        let texture = artwork.at_width(print.width_px(&world_from_element, camera));
        let material = match item.material {
            Material::Cel(surface) => Material::Printed { surface, texture },
            _ => Material::Textured(texture),
        };
        Some(
            Item {
                material,
                depth: Depth {
                    layer: DECAL_LAYER,
                    ..Depth::SOLID
                },
                ..item
            }
            .blended(Blend::Alpha),
        )
    }

    /// A decal in full light.
    pub(crate) fn decal_item(
        &self,
        decal: &Part,
        look: &Look,
        world_from_assembly: Affine3A,
        camera: &Camera,
    ) -> Option<Item> {
        let world_from_mesh = world_from_assembly * self.elements[decal.element].world_from_element;
        let item = Item::new(decal.id, decal.mesh.clone(), decal.material(look, 1.0));
        self.printed(
            decal,
            Item {
                world_from_mesh,
                ..item
            },
            world_from_assembly,
            camera,
        )
    }

    /// Every one that a camera can see.
    pub fn decal_items(
        &self,
        look: &Look,
        world_from_assembly: Affine3A,
        camera: &Camera,
    ) -> Vec<Item> {
        let seen = self
            .decals
            .iter()
            .filter(|decal| self.elements[decal.element].is_seen_from(camera.position_m));
        seen.filter_map(|decal| self.decal_item(decal, look, world_from_assembly, camera))
            .collect()
    }

    /// Every face and line, moved as one.
    pub fn items(
        &self,
        look: &Look,
        world_from_assembly: Affine3A,
        camera: &Camera,
    ) -> impl Iterator<Item = Item> {
        let moved = move |Gated { item, part, .. }| {
            let item = Item {
                world_from_mesh: world_from_assembly * item.world_from_mesh,
                ..item
            };
            self.parts[part].dressed(item, world_from_assembly, camera)
        };
        self.gated_items(look).into_iter().map(moved)
    }
}

/// Meshes of solids are not counted, since they are the layout's.
impl HeapBytes for Assembly {
    fn heap_bytes(&self) -> usize {
        let face_bytes = |face: &WorldFace| {
            size_of_val(face) + size_of_val(&*face.corners_m) + size_of_val(&*face.corner_normals)
        };
        let part_bytes =
            |part: &Part| size_of_val(part) + part.faces.iter().map(face_bytes).sum::<usize>();
        let parts: usize = self.parts.iter().chain(&self.decals).map(part_bytes).sum();
        let contacts: usize = self
            .contacts
            .iter()
            .map(|contact| contact.mesh.heap_bytes())
            .sum();
        size_of_val(self.elements.as_slice()) + parts + contacts
    }
}
