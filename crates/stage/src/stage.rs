//! A set, built once and then seen from any camera in any light.

use crate::assembly::{Assembly, DECAL_LAYER, Gated, Part};
use crate::layout::{Built, Gate, PlacedElement, Placing};

use crate::shadow::Casters;

use crate::{Illumination, backdrop};
use glam::{Affine3A, Vec3};
use reelwright_draw::{Camera, Depth, Item, ItemId, Material, Mesh, MeshBuilder};
use reelwright_spec::doc::{LightingPreset, Set, ShadingModel};
use reelwright_spec::value::Piece;
use reelwright_style::Look;
use reelwright_util::Srgba;
use std::sync::{Arc, OnceLock};

/// The depth layer above every face and cast shadow of a set.
pub const GROUND_SHADOW_LAYER: u8 = DECAL_LAYER + 1;
/// The ceiling and fourth wall of a set that has no panel to take a colour from.
const PLAIN_WALL: Srgba = Srgba::rgb(0xd8d2c8);

/// The shadows on each part and each decal that has any.
struct Shadows {
    on_parts: Vec<(usize, Arc<Mesh>)>,
    on_decals: Vec<(usize, Arc<Mesh>)>,
}

/// A built set.
pub struct Stage {
    assembly: Assembly,
    look: Look,
    items: Vec<Gated>,
    background: Option<Srgba>,
    backdrop: Vec<Item>,
    presets: Vec<Preset>,
}

struct Preset {
    id: String,
    illumination: Illumination,
    /// Cut when first needed.
    shadows: OnceLock<Shadows>,
}

/// What one camera sees of a set.
pub struct Scenery {
    /// None where the set has no backdrop.
    pub background: Option<Srgba>,
    /// Faces, shadows, the backdrop and then ink, with see-through faces among them to be sorted by the caller.
    pub items: Vec<Item>,
    /// To be drawn in this order, after all that is opaque.
    pub decals: Vec<Item>,
}

impl Stage {
    pub fn new(set: &Set, placing: &Placing, look: &Look) -> Stage {
        let id = ItemId::named("set").child(&set.id);
        let mut assembly = Assembly::unjoined(id.child("elements"), placing);
        if let Some(room_m) = room_m(set, placing) {
            add_shell(set, room_m, id, &mut assembly);
        }
        assembly.join();
        let (background, backdrop) =
            set.backdrop.as_ref().map(|spec| backdrop::build(spec, id.child("backdrop"))).unzip();
        let default = [LightingPreset::default()];
        let presets = if set.lighting.is_empty() { &default[..] } else { &set.lighting }.iter();
        let presets = presets.map(|preset| Preset {
            id: preset.id.clone(),
            illumination: Illumination::of(preset),
            shadows: OnceLock::new(),
        });
        let (items, backdrop) = (assembly.gated_items(look), backdrop.unwrap_or_default());
        Stage { assembly, look: *look, items, background, backdrop, presets: presets.collect() }
    }

    /// The preset with this id, or else the set's first.
    pub fn preset(&self, id: Option<&str>) -> &Illumination {
        &self.presets.iter().find(|preset| Some(preset.id.as_str()) == id).unwrap_or(&self.presets[0]).illumination
    }

    pub fn casts_shadows(&self, light: &Illumination) -> bool {
        self.look.model == ShadingModel::Cel && light.shadow_strength > 0.0
    }

    /// The set as a camera sees it. `visitors_m` are flat, convex polygons that cast shadows on it as well.
    pub fn scenery(&self, camera: &Camera, light: &Illumination, visitors_m: &[Vec<Vec3>]) -> Scenery {
        let (assembly, eye_m) = (&self.assembly, camera.position_m);
        let is_seen = |element: usize| assembly.elements[element].is_seen_from(eye_m);
        let seen =
            self.items.iter().filter(|gated| gated.elements.into_iter().all(is_seen)).map(|gated| gated.item.clone());
        let (ink, mut items): (Vec<_>, Vec<_>) = seen.partition(|item| matches!(item.material, Material::Ink { .. }));
        let mut decals = assembly.decal_items(&self.look, Affine3A::IDENTITY, camera);
        let mut lay = |name: &str, shadows: &Shadows| {
            let shaded = |part: &Part, mesh: &Arc<Mesh>| {
                let material = self.look.surface(part.color, part.emissive, 1.0 - light.shadow_strength);
                Item {
                    depth: Depth { layer: 2 * part.rank + 1, ..Depth::SOLID },
                    ..Item::new(part.id.child(name), mesh.clone(), material)
                }
            };
            let on_parts = shadows.on_parts.iter().map(|(index, mesh)| (&assembly.parts[*index], mesh));
            items.extend(on_parts.filter(|(part, _)| is_seen(part.element)).map(|(part, mesh)| shaded(part, mesh)));
            for (decal, mesh) in shadows
                .on_decals
                .iter()
                .map(|(index, mesh)| (&assembly.decals[*index], mesh))
                .filter(|(decal, _)| is_seen(decal.element))
            {
                let shadow = assembly.printed(decal, shaded(decal, mesh), Affine3A::IDENTITY, camera);
                // It goes straight after its own decal, under any that are laid over that one.
                let place = decals.iter().position(|item| item.id == decal.id).map_or(0, |index| index + 1);
                decals.splice(place..place, shadow);
            }
        };
        if self.casts_shadows(light) {
            let toward = light.lights.key.toward;
            let cut = || self.cut(&Casters::of_parts(&assembly.parts, toward));
            match self.presets.iter().find(|preset| preset.illumination.lights.key.toward == toward) {
                Some(preset) => lay("shadow", preset.shadows.get_or_init(cut)),
                None => lay("shadow", &cut()),
            }
            if !visitors_m.is_empty() {
                lay("visitors", &self.cut(&Casters::of_polygons(visitors_m, toward)));
            }
        }
        items.extend(
            self.backdrop
                .iter()
                .map(|item| Item { world_from_mesh: Affine3A::from_translation(eye_m), ..item.clone() }),
        );
        items.extend(ink);
        Scenery { background: self.background, items, decals }
    }

    fn cut(&self, casters: &Casters) -> Shadows {
        let on = |parts: &[Part]| {
            casters
                .shadows_on(parts, &self.assembly.elements)
                .into_iter()
                .map(|(part, mesh)| (part, Arc::new(mesh)))
                .collect()
        };
        Shadows { on_parts: on(&self.assembly.parts), on_decals: on(&self.assembly.decals) }
    }
}

/// The corners of the space that an interior encloses.
pub fn room_m(set: &Set, placing: &Placing) -> Option<(Vec3, Vec3)> {
    let built = placing.bounds().map(|aabb| (aabb.min_m.as_vec3(), aabb.max_m.as_vec3()));
    let built = built.or(set.bounds.as_ref().map(|_| Default::default())).filter(|_| set.is_interior())?;
    let ceiling_m = set.ceiling_m.unwrap_or(built.1.y);
    Some(match &set.bounds {
        Some(plan) => {
            (Vec3::new(plan.min_x, built.0.y.min(0.0), plan.min_z), Vec3::new(plan.max_x, ceiling_m, plan.max_z))
        }
        None => (built.0, built.1.with_y(ceiling_m)),
    })
}

/// Adds an interior's ceiling and fourth wall: single faces that are seen only from inside and cast no shadow.
fn add_shell(set: &Set, (low, high): (Vec3, Vec3), id: ItemId, assembly: &mut Assembly) {
    let panel = set.elements.iter().find(|element| element.piece == Piece::Panel);
    let color = panel.map_or(PLAIN_WALL, |panel| panel.color.0.opaque());
    let ceiling = [low.with_y(high.y), high.with_z(low.z), high, high.with_x(low.x)];
    let wall = [low.with_z(high.z), high.with_x(low.x), high, high.with_y(low.y)];
    for (name, corners_m, normal) in [("ceiling", ceiling, Vec3::NEG_Y), ("fourth wall", wall, Vec3::NEG_Z)] {
        let mut mesh = MeshBuilder::default();
        mesh.flat_face(corners_m, normal);
        let built = Built { mesh: Arc::new(mesh.build()), convex: true, color, ink_share: 1.0 };
        assembly.parts.extend(Part::new(id.child(name), assembly.elements.len(), &built, Affine3A::IDENTITY));
        assembly
            .elements
            .push(PlacedElement { gates: vec![Gate { point_m: high, normal }], ..PlacedElement::default() });
    }
}
