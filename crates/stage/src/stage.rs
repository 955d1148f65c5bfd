//! A set, built once and then seen from any camera in any light.

use crate::assembly::{Assembly, DECAL_LAYER, Gated, Part};
use crate::backdrop::Painted;
use crate::layout::{Built, Gate, Moves, PlacedElement, Placing, Selection};
use crate::mark::{Coat, GrownMark};
use crate::shadow::Casters;
use crate::{Glazing, Illumination, PlacedScan, Showing};
use glam::{Affine3A, Vec3};
use reelwright_draw::indirect::Indirect;
use reelwright_draw::{Blend, Camera, Depth, Item, ItemId, Material, Mesh, MeshBuilder, Pass};
use reelwright_spec::doc::{Element, LightingPreset, Set, ShadingModel};
use reelwright_spec::value::Piece;
use reelwright_style::Look;
use reelwright_util::{Digest, HeapBytes, Srgba, heap};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// The depth layer above every face and cast shadow of a set.
pub const GROUND_SHADOW_LAYER: u8 = DECAL_LAYER + 1;
const MARK_DEPTH: Depth = Depth {
    layer: DECAL_LAYER,
    ..Depth::SOLID
};
/// The ceiling and fourth wall of a set that has no panel to take a colour from.
const PLAIN_WALL: Srgba = Srgba::rgb(0xd8d2c8);

/// By the element and the mesh, for each coat of a full-grown mark that has been seen.
type MarkShadows = BTreeMap<(usize, Digest), Option<Arc<Mesh>>>;

/// The shadows on each part and each decal that has any.
struct Shadows {
    /// What casts them, for the marks that come and go.
    casters: Casters,
    on_parts: Vec<(usize, Arc<Mesh>)>,
    on_decals: Vec<(usize, Arc<Mesh>)>,
    on_marks: Mutex<MarkShadows>,
}

impl Shadows {
    /// A mark that is still growing is another mesh on each frame, so its shadows are not kept.
    fn on_mark(&self, coat: &Part, is_grown: bool, assembly: &Assembly) -> Option<Arc<Mesh>> {
        let (key, kept) = ((coat.element, coat.mesh.digest()), || {
            self.on_marks.lock().unwrap_or_else(PoisonError::into_inner)
        });
        if let Some(shadow) = kept().get(&key) {
            return shadow.clone();
        }
        let cut = self
            .casters
            .shadows_on(std::slice::from_ref(coat), false, &assembly.elements)
            .pop();
        let shadow = cut.map(|(_, mesh)| Arc::new(mesh));
        kept().extend(is_grown.then(|| (key, shadow.clone())));
        shadow
    }
}

/// A coat of a mark that the camera can see.
struct SeenCoat {
    /// Itself as a part, if shadows must be cut for it.
    part: Option<Part>,
    is_grown: bool,
    /// It, and the shadows on it so far.
    items: Vec<Item>,
}

/// A built set.
pub struct Stage {
    id: ItemId,
    assembly: Assembly,
    look: Look,
    items: Vec<Gated>,
    backdrop: Option<Arc<Painted>>,
    presets: Vec<Preset>,
    scans: Vec<(PlacedElement, PlacedScan)>,
}

struct Preset {
    illumination: Illumination,
    /// Cut when first needed.
    shadows: OnceLock<Shadows>,
}

/// What one camera sees of a set.
pub struct Scenery {
    /// Faces, shadows and then ink, with see-through faces among them to be sorted by the caller.
    pub items: Vec<Item>,
    /// To be drawn in this order, after all that is opaque.
    pub decals: Vec<Item>,
}

/// Which of a set's elements are drawn, and what light each solid takes beyond the view's own.
pub struct Dressing<'a> {
    pub selection: &'a Selection,
    pub indirect: &'a dyn Fn(ItemId) -> Option<Arc<Indirect>>,
}

impl Dressing<'_> {
    fn lit(&self, item: Item, solid: ItemId) -> Item {
        let takes_light = matches!(item.material, Material::Cel(surface) | Material::Printed { surface, .. } | Material::Skinned { surface, .. } if surface.emissive < 1.0);
        Item {
            indirect: takes_light.then(|| (self.indirect)(solid)).flatten(),
            ..item
        }
    }
}

fn id_of(set: &Set) -> ItemId {
    ItemId::named("set").child(&set.id)
}

/// A set's solids, an interior's ceiling and fourth wall among them.
pub(crate) fn assembled(set: &Set, placing: &Placing) -> Assembly {
    let mut assembly = Assembly::unjoined(id_of(set).child("elements"), placing);
    // The ceiling stays where it is when something flies above it.
    let at_rest = set
        .is_interior()
        .then(|| placing.layout.place(&Moves::new()));
    // A scanned room has its own ceiling and walls.
    let at_rest = at_rest
        .filter(|_| set.ceiling_m.is_some() || placing.layout.scans.iter().all(Option::is_none));
    if let Some(room_m) = at_rest.and_then(|at_rest| room_m(set, &at_rest)) {
        add_shell(set, room_m, id_of(set), &mut assembly);
    }
    assembly
}

impl Stage {
    pub fn new(set: &Set, placing: &Placing, look: &Look) -> Stage {
        let (id, mut assembly) = (id_of(set), assembled(set, placing));
        assembly.join();
        // A set that moves is built for one drawing, and would only have to work them out again.
        if !placing.elements.iter().any(|element| element.is_live) {
            assembly.shed();
        }
        assembly.brush(look);
        let build = || {
            set.backdrop
                .as_ref()
                .map(|spec| Arc::new(Painted::new(spec, id.child("backdrop"), look)))
        };
        let backdrop = placing.layout.backdrop.get_or_init(build).clone();
        let default = [LightingPreset::default()];
        let presets = if set.lighting.is_empty() {
            &default[..]
        } else {
            &set.lighting
        }
        .iter();
        let presets = presets.map(|preset| Preset {
            illumination: Illumination::of(preset, placing),
            shadows: OnceLock::new(),
        });
        let items = assembly.gated_items(look);
        let scans = placing.layout.scans.iter().zip(&placing.elements);
        let scans = scans.filter_map(|(scan, placed)| {
            Some((placed.clone(), PlacedScan::new(scan.as_ref()?, placed)))
        });
        Stage {
            id,
            assembly,
            look: *look,
            items,
            backdrop,
            presets: presets.collect(),
            scans: scans.collect(),
        }
    }

    pub fn assembly(&self) -> &Assembly {
        &self.assembly
    }

    /// The preset with this place in the set's list.
    pub fn preset(&self, place: usize) -> &Illumination {
        &self.presets[place].illumination
    }

    pub fn casts_shadows(&self, light: &Illumination) -> bool {
        self.look.model == ShadingModel::Cel && light.shadow_strength > 0.0
    }

    /// The colour behind the set, if it has a backdrop, and what is painted on that.
    pub fn backdrop(&self, camera: &Camera) -> (Option<Srgba>, Vec<Item>) {
        self.backdrop
            .as_ref()
            .map(|painted| (Some(painted.background), painted.items(camera)))
            .unwrap_or_default()
    }

    fn shows(&self, element: usize, selection: &Selection, eye_m: Vec3) -> bool {
        self.assembly.elements[element].is_seen_from(eye_m)
            && selection.has(&self.assembly.elements[element])
    }

    /// The chosen glass that is not hidden from a point.
    pub fn glazings(&self, selection: &Selection, eye_m: Vec3) -> Vec<Glazing> {
        let glazing = |part: &Part| {
            let (glass, is_ball) = part
                .glass
                .filter(|_| self.shows(part.element, selection, eye_m))?;
            let (world_from_mesh, tint) = (
                self.assembly.elements[part.element].world_from_element,
                Element::tint_of(part.color),
            );
            Some(Glazing {
                id: part.id,
                mesh: part.mesh.clone(),
                world_from_mesh,
                glass,
                tint: tint.faded(part.color.alpha()),
                is_ball,
            })
        };
        self.assembly.parts.iter().filter_map(glazing).collect()
    }

    /// The chosen screens: the passes that draw their pictures, and the items that show those.
    pub fn screens(&self, selection: &Selection, showing: Showing) -> (Vec<Pass>, Vec<Item>) {
        self.assembly
            .screens(showing, Affine3A::IDENTITY, |element| {
                self.shows(element, selection, showing.camera.position_m)
            })
    }

    pub fn has_scans(&self) -> bool {
        !self.scans.is_empty()
    }

    /// The chosen scans that are not hidden from a point.
    pub fn scans(&self, selection: &Selection, eye_m: Vec3) -> Vec<PlacedScan> {
        let shown = self
            .scans
            .iter()
            .filter(|(placed, _)| placed.is_seen_from(eye_m) && selection.has(placed));
        shown.map(|(_, scan)| scan.clone()).collect()
    }

    /// The opaque faces alone.
    pub fn solids(&self, selection: &Selection, eye_m: Vec3) -> Vec<Item> {
        let is_solid = |item: &Item| {
            item.blend == Blend::Opaque && !matches!(item.material, Material::Ink { .. })
        };
        let solids = self.items.iter().filter(|gated| {
            is_solid(&gated.item) && self.shows(gated.elements[0], selection, eye_m)
        });
        solids.map(|gated| gated.item.clone()).collect()
    }

    /// The set as a camera sees it. `visitors_m` are flat, convex polygons that cast shadows on it as well.
    pub fn scenery(
        &self,
        camera: &Camera,
        light: &Illumination,
        visitors_m: &[Vec<Vec3>],
        marks: &[GrownMark],
        dressing: &Dressing,
    ) -> Scenery {
        let (assembly, eye_m) = (&self.assembly, camera.position_m);
        let is_seen = |element: usize| self.shows(element, dressing.selection, eye_m);
        let seen = self.items.iter().filter(
            |Gated {
                 elements: [own, other],
                 ..
             }| { is_seen(*own) && assembly.elements[*other].is_seen_from(eye_m) },
        );
        let seen = seen.map(|gated| {
            dressing.lit(
                assembly.parts[gated.part].dressed(gated.item.clone(), Affine3A::IDENTITY, camera),
                gated.solid,
            )
        });
        let (ink, mut items): (Vec<_>, Vec<_>) =
            seen.partition(|item| matches!(item.material, Material::Ink { .. }));
        let decal_item = |decal: &Part| {
            Some(dressing.lit(
                assembly.decal_item(decal, &self.look, Affine3A::IDENTITY, camera)?,
                decal.solid,
            ))
        };
        let mut decals: Vec<_> = assembly
            .decals
            .iter()
            .filter(|decal| is_seen(decal.element))
            .filter_map(decal_item)
            .collect();
        let mut marks = self.mark_coats(marks, eye_m, dressing);
        let mut lay = |name: &str, shadows: &Shadows| {
            let shaded = |part: &Part, mesh: &Arc<Mesh>| {
                let material = part.material(&self.look, 1.0 - light.shadow_strength);
                let depth = Depth {
                    layer: 2 * part.rank + 1,
                    ..Depth::SOLID
                };
                let item = Item {
                    depth,
                    ..Item::new(part.id.child(name), mesh.clone(), material)
                };
                dressing.lit(part.dressed(item, Affine3A::IDENTITY, camera), part.solid)
            };
            let on_parts = shadows
                .on_parts
                .iter()
                .map(|(index, mesh)| (&assembly.parts[*index], mesh));
            items.extend(
                on_parts
                    .filter(|(part, _)| is_seen(part.element))
                    .map(|(part, mesh)| shaded(part, mesh)),
            );
            for (decal, mesh) in shadows
                .on_decals
                .iter()
                .map(|(index, mesh)| (&assembly.decals[*index], mesh))
                .filter(|(decal, _)| is_seen(decal.element))
            {
                let shadow =
                    assembly.printed(decal, shaded(decal, mesh), Affine3A::IDENTITY, camera);
                // It goes straight after its own decal, under any that are laid over that one.
                let place = decals
                    .iter()
                    .position(|item| item.id == decal.id)
                    .map_or(0, |index| index + 1);
                decals.splice(place..place, shadow);
            }
            for SeenCoat {
                part,
                is_grown,
                items,
            } in &mut marks
            {
                let shadow = part.as_ref().and_then(|part| {
                    Some(shaded(part, &shadows.on_mark(part, *is_grown, assembly)?))
                });
                items.extend(shadow.map(|shadow| {
                    Item {
                        depth: MARK_DEPTH,
                        ..shadow
                    }
                    .blended(Blend::Alpha)
                }));
            }
        };
        if self.casts_shadows(light) {
            let toward = light.lights.key.toward;
            let cut = || self.cut(Casters::of_parts(&assembly.parts, toward));
            match self
                .presets
                .iter()
                .find(|preset| preset.illumination.lights.key.toward == toward)
            {
                Some(preset) => lay("shadow", preset.shadows.get_or_init(|| heap::apart(cut))),
                None => lay("shadow", &cut()),
            }
            if !visitors_m.is_empty() {
                lay(
                    "visitors",
                    &self.cut(Casters::of_polygons(visitors_m, toward)),
                );
            }
        }
        items.extend(ink);
        decals.extend(marks.into_iter().flat_map(|coat| coat.items));
        Scenery { items, decals }
    }

    fn mark_coats(&self, marks: &[GrownMark], eye_m: Vec3, dressing: &Dressing) -> Vec<SeenCoat> {
        let mut coats = Vec::new();
        for (index, mark) in marks.iter().enumerate() {
            let number = self.assembly.numbers.get(mark.element).copied();
            let Some(number) =
                number.filter(|&number| self.shows(number, dressing.selection, eye_m))
            else {
                continue;
            };
            let world_from_mesh = self.assembly.elements[number].world_from_element;
            let solid = self.id.child("elements").child(mark.element).nth(0);
            for (layer, (mesh, coat)) in mark.coats.iter().enumerate() {
                let id = ItemId::named("mark")
                    .child(mark.element)
                    .nth(index)
                    .nth(layer);
                let (part, material, blend) = match *coat {
                    Coat::Glaze(color) => {
                        let distance_m = world_from_mesh
                            .transform_point3(mesh.bounding_ball_m().0)
                            .distance(eye_m);
                        (
                            None,
                            Material::Unlit(
                                color
                                    .faded(1.0 - self.look.haze_at(distance_m))
                                    .premultiplied(),
                            ),
                            Blend::Multiply,
                        )
                    }
                    Coat::Paint(color, emissive) => {
                        let built = Built::plain(mesh.clone(), color);
                        let part = (emissive == 0.0)
                            .then(|| Part::new(id, number, &built, world_from_mesh))
                            .flatten();
                        (
                            part.map(|part| part.on(solid)),
                            self.look.surface(color, emissive, 1.0, Default::default()),
                            Blend::Alpha,
                        )
                    }
                };
                let item = Item {
                    world_from_mesh,
                    depth: MARK_DEPTH,
                    two_sided: mark.two_sided,
                    ..Item::new(id, mesh.clone(), material)
                };
                coats.push(SeenCoat {
                    part,
                    is_grown: mark.is_grown,
                    items: vec![dressing.lit(item.blended(blend), solid)],
                });
            }
        }
        coats
    }

    fn cut(&self, casters: Casters) -> Shadows {
        let on = |parts: &[Part], are_casters: bool| {
            let shadows = casters.shadows_on(parts, are_casters, &self.assembly.elements);
            shadows
                .into_iter()
                .map(|(part, mesh)| (part, Arc::new(mesh)))
                .collect()
        };
        Shadows {
            on_parts: on(&self.assembly.parts, true),
            on_decals: on(&self.assembly.decals, false),
            on_marks: Mutex::default(),
            casters,
        }
    }
}

/// Where the action is taken to be: at head height, in the middle of a room or in front of anything else.
pub fn middle_m(set: &Set, placing: &Placing) -> Vec3 {
    const HEAD_HEIGHT_M: f32 = 1.5;
    const DOWNSTAGE_M: f32 = 3.0;
    let outside_m = || {
        placing
            .bounds_of_note_m()
            .map(|(low, high)| low.midpoint(high).with_z(high.z + DOWNSTAGE_M))
    };
    room_m(set, placing)
        .map(|(low, high)| low.midpoint(high))
        .or_else(outside_m)
        .unwrap_or_default()
        .with_y(HEAD_HEIGHT_M)
}

/// The corners of the space that an interior encloses.
pub fn room_m(set: &Set, placing: &Placing) -> Option<(Vec3, Vec3)> {
    let built = placing
        .bounds()
        .map(|aabb| (aabb.min_m.as_vec3(), aabb.max_m.as_vec3()));
    let built = built
        .or(set.bounds.as_ref().map(|_| Default::default()))
        .filter(|_| set.is_interior())?;
    let ceiling_m = set.ceiling_m.unwrap_or(built.1.y);
    Some(match &set.bounds {
        Some(plan) => (
            Vec3::new(plan.min_x, built.0.y.min(0.0), plan.min_z),
            Vec3::new(plan.max_x, ceiling_m, plan.max_z),
        ),
        None => (built.0, built.1.with_y(ceiling_m)),
    })
}

/// Adds an interior's ceiling and fourth wall: single faces that are seen only from inside and cast no shadow.
fn add_shell(set: &Set, (low, high): (Vec3, Vec3), id: ItemId, assembly: &mut Assembly) {
    let panel = set
        .elements
        .iter()
        .find(|element| element.piece == Piece::Panel);
    let color = panel.map_or(PLAIN_WALL, |panel| panel.color.0.opaque());
    let ceiling = [
        low.with_y(high.y),
        high.with_z(low.z),
        high,
        high.with_x(low.x),
    ];
    let wall = [
        low.with_z(high.z),
        high.with_x(low.x),
        high,
        high.with_y(low.y),
    ];
    for (name, corners_m, normal) in [
        ("ceiling", ceiling, Vec3::NEG_Y),
        ("fourth wall", wall, Vec3::NEG_Z),
    ] {
        let mut mesh = MeshBuilder::default();
        mesh.flat_face(corners_m, normal);
        let built = Built {
            convex: true,
            ink_share: 1.0,
            ..Built::plain(mesh.build().into(), color)
        };
        assembly.parts.extend(Part::new(
            id.child(name),
            assembly.elements.len(),
            &built,
            Affine3A::IDENTITY,
        ));
        assembly.elements.push(PlacedElement {
            gates: vec![Gate {
                point_m: high,
                normal,
            }],
            ..PlacedElement::default()
        });
    }
}

impl HeapBytes for Stage {
    fn heap_bytes(&self) -> usize {
        2 * self.assembly.heap_bytes() + size_of_val(self.items.as_slice())
    }
}
