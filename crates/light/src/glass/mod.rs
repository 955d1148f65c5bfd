//! Glass, solved on the CPU for one point of view and drawn as textures.

mod ball;
mod pane;
mod surroundings;

pub use ball::{Path, paths, radiance};
pub use surroundings::{Room, Surroundings};

use glam::Vec3;
use reelwright_draw::{Camera, Item};
use reelwright_spec::doc::Glass;
use reelwright_stage::Glazing;
use reelwright_style::Look;

/// The point whose surroundings a piece of glass shows to an eye.
pub fn probe_m(glazing: &Glazing, eye_m: Vec3) -> Vec3 {
    let centre_m = glazing
        .world_from_mesh
        .transform_point3(glazing.mesh.bounding_ball_m().0);
    if glazing.is_ball {
        centre_m
    } else {
        centre_m + pane::clearance_m(glazing, eye_m - centre_m)
    }
}

/// Blended items, to be drawn in this order. They depend only on where the camera is and on its lens.
pub fn draw(
    glazing: &Glazing,
    surroundings: &Surroundings,
    camera: &Camera,
    look: &Look,
) -> Vec<Item> {
    match glazing.is_ball {
        true => ball::draw(glazing, surroundings, camera, look)
            .into_iter()
            .collect(),
        false => pane::draw(glazing, surroundings, camera, look),
    }
}

/// For red, green and blue.
fn iors(glass: &Glass) -> [f32; 3] {
    [-0.5, 0.0, 0.5].map(|share| (glass.ior + glass.dispersion * share).max(1.0))
}

/// The share of unpolarised light that a surface reflects, and the cosine of the ray that goes on into it.
fn fresnel(cosine: f32, ior: f32) -> (f32, f32) {
    /// At a cosine of 0 and an index of 1, both ratios would be 0 over 0.
    const GRAZING: f32 = 1e-4;
    let outer = cosine.clamp(GRAZING, 1.0);
    let inner = (1.0 - (1.0 - outer * outer) / (ior * ior))
        .max(GRAZING * GRAZING)
        .sqrt();
    let (across, along) = (
        (outer - ior * inner) / (outer + ior * inner),
        (ior * outer - inner) / (ior * outer + inner),
    );
    ((across * across + along * along) / 2.0, inner)
}

/// Light as bytes of sRGB, in 0..255.
fn encoded(light: Vec3) -> Vec3 {
    light.map(reelwright_style::srgb::encode) * 255.0
}

fn premultiplied(color: Vec3, alpha: f32) -> reelwright_util::PremulRgba {
    reelwright_util::PremulRgba(
        (color.extend(255.0) * alpha + 0.5)
            .to_array()
            .map(|channel| channel as u8),
    )
}
