//! Draws a solid of glass as the kind that it is: a ball or a pane.

use super::probe::ReflectionProbe;
use super::{ball, pane};
use glam::Vec3;
use reelwright_draw::{Camera, Item};
use reelwright_stage::GlassSolid;
use reelwright_style::Look;

/// Where the reflection probe for a piece of glass should be, for a camera at `eye_m`. A ball has
/// one place for it, and a pane has one on each side.
pub fn probe_m(solid: &GlassSolid, eye_m: Vec3) -> Vec3 {
    let (own_centre_m, _) = solid.mesh.bounding_ball_m();
    let centre_m = solid.world_from_mesh.transform_point3(own_centre_m);
    if solid.is_ball {
        centre_m
    } else {
        centre_m + pane::probe_offset_m(solid, eye_m - centre_m)
    }
}

/// The blended items that draw a piece of glass, in order. They depend on where the camera is and
/// on its lens, but not on which way it looks.
pub fn draw(
    solid: &GlassSolid,
    probe: &ReflectionProbe,
    camera: &Camera,
    look: &Look,
) -> Vec<Item> {
    if solid.is_ball {
        Vec::from_iter(ball::draw(solid, probe, camera, look))
    } else {
        pane::draw(solid, probe, camera, look)
    }
}
