//! Finds the shadows that the set and the other actors cast on each actor.

use glam::Vec3;
use reelwright_character::performer::{Panel, Posed, Shade, rough_casters_m};

use reelwright_motion::sample::PosedActor;
use reelwright_stage::{Illumination, Occluders, Stage};
use reelwright_style::Look;

/// An actor has only one tone of shade, which would be too dark for shadows fainter than this.
const MIN_SHADOW_STRENGTH: f32 = 0.25;
/// Only this many of the nearest actors shade another, from within this many of their own heights.
const MAX_NEIGHBOURS: usize = 3;
const NEIGHBOUR_HEIGHTS: f32 = 2.0;

/// The shade on each actor of a scene.
pub(crate) fn on_each(
    actors: &[PosedActor],
    stage: &Stage,
    light: &Illumination,
    look: &Look,
) -> Vec<Shade> {
    let has_shadows = !actors.is_empty() && light.shadow_strength >= MIN_SHADOW_STRENGTH;
    let Some(toward_key) = light.toward_shadowing_key(look).filter(|_| has_shadows) else {
        return vec![Shade::default(); actors.len()];
    };
    let cast: Vec<_> = actors.iter().map(PosedActor::posed).collect();
    let set = stage.occluders(toward_key);

    let shade_on = |posed: &Posed| {
        let panel = Panel::new(*posed, toward_key).filter(|_| posed.state.visible)?;
        let mut outlines_m = set.shadows_m(panel.world_from_panel, panel.bounds_m);
        if look.ground_shadow.is_projected() {
            let others = neighbours(&cast, posed.state.position_m, toward_key);
            outlines_m.extend(others.shadows_m(panel.world_from_panel, panel.bounds_m));
        }
        Some(Shade { panel, outlines_m })
    };
    cast.iter()
        .map(|posed| shade_on(posed).unwrap_or_default())
        .collect()
}

/// The nearest actors who stand on the light's side of a place.
fn neighbours(cast: &[Posed], position_m: Vec3, toward_key: Vec3) -> Occluders {
    let distance_m = |other: &Posed| other.state.position_m.distance(position_m);
    let mut near: Vec<_> = (cast.iter())
        .filter(|other| {
            let is_toward_key = (other.state.position_m - position_m).dot(toward_key) > 0.0;
            let is_near = distance_m(other) < other.figure.height_m * NEIGHBOUR_HEIGHTS;
            other.state.visible && is_toward_key && is_near
        })
        .collect();
    near.sort_by(|one, other| distance_m(one).total_cmp(&distance_m(other)));

    let nearest = near.into_iter().take(MAX_NEIGHBOURS);
    let casters_m: Vec<_> = nearest
        .flat_map(|other| rough_casters_m(*other, toward_key))
        .collect();
    Occluders::of_polygons(&casters_m, toward_key)
}
