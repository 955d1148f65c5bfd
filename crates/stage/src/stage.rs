//! A stage: a set that is built once, and can then be drawn on many frames.
//!
//! A stage is the set at one moment. The set's objects, its *elements*, that never move are built
//! once, as a *still stage*. Each pose of the others is added to a copy of that, so only their own
//! lines and shadows are worked out again.
//!
//! A small set's stage serves any camera in any light. A large set's serves the viewpoints that its
//! [`Detail`] was chosen for.

use crate::assembly::{Assembly, Mobility, PartItem, ScreenView, set_id};
use crate::backdrop::Backdrop;
use crate::layout::{Detail, PlacedElement, Placing, Selection};
use crate::lighting::Illumination;
use crate::scan::PlacedScan;
use crate::shadow::{Casters, Occluders, Shadows};
use crate::surfaces::GlassSolid;
use glam::{Affine3A, Vec3};
use reelwright_draw::{Blend, Camera, Item, ItemId, Material, Pass};
use reelwright_spec::doc::{LightingPreset, Set};
use reelwright_style::Look;
use reelwright_util::{Cache, HeapBytes, Srgba, heap};
use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

/// About what the casters and the shadows of one light take, for each face of a set.
const SHADOW_BYTES_PER_FACE: usize = 300;

/// A built set.
pub struct Stage {
    pub(crate) id: ItemId,
    pub(crate) assembly: Assembly,
    pub(crate) look: Look,
    /// The assembly's faces and ink, which are the same for every camera.
    pub(crate) items: Vec<PartItem>,
    /// One for each lighting preset.
    backdrops: Vec<Option<Arc<Backdrop>>>,
    presets: Vec<Preset>,
    scans: Vec<(PlacedElement, PlacedScan)>,
    /// The stage that this adds moving elements to. Its parts are the first of this one's.
    still: Option<Arc<Stage>>,
}

/// One of a set's lighting presets.
struct Preset {
    light: Illumination,
    /// The key light's shadows, which are computed when a frame first uses the preset.
    shadows: OnceLock<Vec<Shadows>>,
}

impl Stage {
    /// Builds the elements of a set that a placing leaves still. Its backdrop does not depend on
    /// the placing, and is shared with other stages through the cache.
    pub fn build(
        set: &Set,
        placing: &Placing,
        detail: &Detail,
        look: &Look,
        cache: &Cache,
    ) -> Stage {
        let mut assembly = Assembly::of_set(set, placing, detail, Mobility::Still);
        assembly.join(0);
        assembly.add_brushwork(0, look);

        let id = set_id(set);
        let backdrop_under = |preset| {
            let description = set.backdrop_under(preset)?;
            Some(Backdrop::cached(
                description,
                id.child("backdrop"),
                look,
                cache,
            ))
        };
        Stage {
            id,
            look: *look,
            items: assembly.part_items(look),
            assembly,
            backdrops: (0..set.lighting.len().max(1)).map(backdrop_under).collect(),
            presets: presets(set, placing),
            scans: placed_scans(placing),
            still: None,
        }
    }

    /// This still stage with its set's moving elements, where a placing has them. The placing and
    /// the detail must have the [`Detail::still_digest`] of those that this was built from.
    pub fn with_moving_elements(
        self: &Arc<Stage>,
        set: &Set,
        placing: &Placing,
        detail: &Detail,
    ) -> Stage {
        let still_count = self.assembly.solids.len();
        let mut assembly = self.assembly.with_moving_elements(set, placing, detail);
        assembly.join(still_count);
        assembly.add_brushwork(still_count, &self.look);
        Stage {
            id: self.id,
            look: self.look,
            items: assembly.part_items(&self.look),
            assembly,
            backdrops: self.backdrops.clone(),
            presets: presets(set, placing),
            scans: placed_scans(placing),
            still: Some(self.clone()),
        }
    }

    /// The light of the set's lighting preset with this index. A set that lists no presets has a
    /// default one, at index 0.
    pub fn preset(&self, index: usize) -> &Illumination {
        &self.presets[index].light
    }

    /// If the set has a backdrop under a lighting preset: the colour behind everything, and the
    /// items of sky, clouds or stars that a camera may see.
    pub fn backdrop(&self, preset: usize, camera: &Camera) -> (Option<Srgba>, Vec<Item>) {
        match &self.backdrops[preset] {
            Some(backdrop) => (Some(backdrop.background()), backdrop.items(camera)),
            None => (None, Vec::new()),
        }
    }

    /// The opaque faces of the chosen elements, without ink, textures or shadows. They are enough
    /// for a buffer of depths and normals.
    pub fn solids(&self, selection: &Selection, eye_m: Vec3) -> Vec<Item> {
        let mut solids = Vec::new();
        for PartItem { item, solid, .. } in &self.items {
            let is_ink = matches!(item.material, Material::Ink { .. });
            let element = self.assembly.solids[*solid].element;
            if item.blend == Blend::Opaque && !is_ink && self.shows(element, selection, eye_m) {
                solids.push(item.clone());
            }
        }
        solids
    }

    /// The glass among the chosen elements, for a camera at `eye_m`.
    pub fn glass_solids(&self, selection: &Selection, eye_m: Vec3) -> Vec<GlassSolid> {
        (self.assembly.solids.iter())
            .filter(|part| part.glass.is_some() && self.shows(part.element, selection, eye_m))
            .filter_map(|part| GlassSolid::of(part, self.assembly.element_of(part).is_dynamic))
            .collect()
    }

    /// For the decals of the chosen elements that play animations: the passes that draw their
    /// pictures, and the items that show those.
    pub fn screens(&self, selection: &Selection, view: ScreenView) -> (Vec<Pass>, Vec<Item>) {
        let is_shown = |element| self.shows(element, selection, view.camera.position_m);
        self.assembly.screens(view, Affine3A::IDENTITY, is_shown)
    }

    /// Whether any element is a scan of Gaussian splats, even a hidden one.
    pub fn has_scans(&self) -> bool {
        !self.scans.is_empty()
    }

    /// The scans among the chosen elements, for a camera at `eye_m`.
    pub fn scans(&self, selection: &Selection, eye_m: Vec3) -> Vec<PlacedScan> {
        (self.scans.iter())
            .filter(|(element, _)| element.is_seen_from(eye_m) && selection.has(element))
            .map(|(_, scan)| scan.clone())
            .collect()
    }

    /// Whether the assembly's element with this index is chosen, and drawn for a camera at `eye_m`.
    pub(crate) fn shows(&self, element: usize, selection: &Selection, eye_m: Vec3) -> bool {
        let element = &self.assembly.elements[element];
        element.is_seen_from(eye_m) && selection.has(element)
    }

    /// The set's shadows on itself: those that its still elements cast, and then those that any
    /// moving ones do. They are kept if one of the presets has its key light in this direction,
    /// which none has during a blend.
    pub(crate) fn shadows(&self, toward_key: Vec3) -> Cow<'_, [Shadows]> {
        let mut presets = self.presets.iter();
        match presets.find(|preset| preset.light.lights.key.toward == toward_key) {
            Some(preset) => {
                // A moving stage serves one thread, in whose arena its memory can be used again.
                let cut = || match self.still {
                    Some(_) => self.cut_shadows(toward_key),
                    None => heap::apart(|| self.cut_shadows(toward_key)),
                };
                Cow::Borrowed(preset.shadows.get_or_init(cut))
            }
            None => Cow::Owned(self.cut_shadows(toward_key)),
        }
    }

    /// The set's solids, as they block a key light.
    pub fn occluders(&self, toward_key: Vec3) -> Occluders {
        let mut presets = self.presets.iter();
        if presets.any(|preset| preset.light.lights.key.toward == toward_key) {
            let groups = self.shadows(toward_key);
            Occluders(groups.iter().map(|group| group.casters.clone()).collect())
        } else {
            Occluders(vec![
                Casters::of_parts(&self.assembly.solids, toward_key).into(),
            ])
        }
    }

    fn cut_shadows(&self, toward_key: Vec3) -> Vec<Shadows> {
        let mut groups = Vec::new();
        let mut own_solids = self.assembly.solids.as_slice();
        if let Some(still) = &self.still {
            own_solids = &own_solids[still.assembly.solids.len()..];
            for shadows in still.shadows(toward_key).iter() {
                groups.push(shadows.extended(&still.assembly, &self.assembly));
            }
        }
        groups.push(Shadows::cut(
            Casters::of_parts(own_solids, toward_key),
            &self.assembly,
        ));
        groups
    }
}

/// The backdrop is cached apart, and so is not counted.
impl HeapBytes for Stage {
    fn heap_bytes(&self) -> usize {
        // Shadows are computed lazily, so their size is estimated.
        let shadow_bytes = SHADOW_BYTES_PER_FACE * self.assembly.face_count();
        self.assembly.heap_bytes() + shadow_bytes + size_of_val(self.items.as_slice())
    }
}

fn presets(set: &Set, placing: &Placing) -> Vec<Preset> {
    let build = |preset: &LightingPreset| Preset {
        light: Illumination::of(preset, placing),
        shadows: OnceLock::new(),
    };
    if set.lighting.is_empty() {
        vec![build(&LightingPreset::default())]
    } else {
        set.lighting.iter().map(build).collect()
    }
}

fn placed_scans(placing: &Placing) -> Vec<(PlacedElement, PlacedScan)> {
    let mut scans = Vec::new();
    for (built, placed) in placing.iter() {
        if let Some(scan) = &built.scan {
            let brightness = placed.brightness.unwrap_or(1.0);
            let scan = scan.moved(placed.world_from_element, placed.color, brightness);
            scans.push((placed.clone(), scan));
        }
    }
    scans
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing::{at_rest, block, look, set, with};
    use serde_json::json;

    #[test]
    fn glass_is_handed_out_apart_from_the_opaque_solids() {
        let pane = with(
            block("pane", [0.0, 0.0, 2.0], [1.0, 1.0, 0.01]),
            "glass",
            json!({}),
        );
        let set = set(&[block("crate", [0.0; 3], [1.0; 3]), pane]);
        let stage = Stage::build(&set, &at_rest(&set), &Detail::FULL, &look(), &Cache::new(0));

        let id_of = |name| stage.id.child("elements").child(name).nth(0);
        let solids = stage.solids(&Selection::default(), Vec3::Z * 5.0);
        let glass = stage.glass_solids(&Selection::default(), Vec3::Z * 5.0);
        assert_eq!(
            Vec::from_iter(solids.iter().map(|item| item.id)),
            [id_of("crate")]
        );
        assert_eq!(
            Vec::from_iter(glass.iter().map(|pane| pane.id)),
            [id_of("pane")]
        );
    }
}
