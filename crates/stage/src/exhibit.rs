//! A set or a prop as plain meshes and colours, for other programs to light.

use crate::assembly::{Assembly, Part};
use crate::assets::DecalArt;
use glam::{Affine3A, Vec3};
use reelwright_draw::{ItemId, Mesh, Texture};
use reelwright_spec::doc::Glass;
use reelwright_util::Srgba;
use std::collections::BTreeMap;
use std::sync::Arc;

/// The most detail that a texture is given with.
const TEXTURE_WIDTH_PX: f32 = 2048.0;
/// How far a decal stands off its element, and off any decal under it.
const DECAL_LIFT_M: f32 = 0.001;

/// One solid, or one decal.
#[derive(Clone)]
pub struct Exhibit {
    /// The same on every frame.
    pub id: ItemId,
    pub name: String,
    pub mesh: Arc<Mesh>,
    pub world_from_mesh: Affine3A,
    /// None where the mesh's corners have the colours.
    pub color: Option<Srgba>,
    pub texture: Option<Arc<Texture>>,
    pub emissive: f32,
    pub glass: Option<Glass>,
    /// How far each face is to be moved along its normal.
    pub lift_m: f32,
}

impl Assembly {
    /// All that is not hidden from a point, but for screens.
    pub fn exhibits(&self, world_from_assembly: Affine3A, eye_m: Vec3) -> Vec<Exhibit> {
        let names: BTreeMap<_, _> = self
            .numbers
            .iter()
            .map(|(name, number)| (*number, name.as_str()))
            .collect();
        let mut decals_on = BTreeMap::<usize, f32>::new();
        let exhibit = |part: &Part| {
            let (artwork, lift_m) = match part.print.as_ref().map(|print| &print.poster) {
                Some(DecalArt::Animated { .. }) => return None,
                Some(DecalArt::Still(artwork)) => {
                    let under = decals_on.entry(part.element).or_default();
                    *under += 1.0;
                    (Some(artwork), *under * DECAL_LIFT_M)
                }
                // What shares a plane would flicker.
                None => (
                    part.skin.as_ref().map(|skin| &skin.texture.artwork),
                    f32::from(part.rank) * DECAL_LIFT_M / 8.0,
                ),
            };
            let tint = |(_, _)| {
                reelwright_spec::doc::Element::tint_of(part.color).faded(part.color.alpha())
            };
            Some(Exhibit {
                id: part.id,
                name: names.get(&part.element).copied().unwrap_or("shell").into(),
                mesh: part.mesh.clone(),
                world_from_mesh: world_from_assembly
                    * self.elements[part.element].world_from_element,
                color: Some(part.glass.map_or(part.color, tint)),
                texture: artwork.map(|artwork| artwork.at_width(TEXTURE_WIDTH_PX)),
                emissive: part.emissive,
                glass: part.glass.map(|glass| glass.0),
                lift_m,
            })
        };
        let is_seen = |part: &&Part| {
            part.color.alpha() > 0.0 && self.elements[part.element].is_seen_from(eye_m)
        };
        self.parts
            .iter()
            .chain(&self.decals)
            .filter(is_seen)
            .filter_map(exhibit)
            .collect()
    }
}
