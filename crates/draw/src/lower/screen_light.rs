//! Lowers a screen-light pass (ambient occlusion and bounced light) to two full-screen layers.
//!
//! The first searches the depth-normal buffer with a few taps for each texel, which is noisy. The
//! second blurs that noise away.

use super::builder::LayerBuilder;
use super::layer::{Layer, Lighting, TargetLayers};
use super::paint::{DrawState, Paint};
use crate::camera::Camera;
use crate::frame::{Blend, Depth};
use crate::indirect::ScreenLight;
use glam::DVec2;

/// Adds the search layer to `layers`, and returns the blur layer. Returns `None` if the
/// depth-normal buffer has not been drawn.
pub(super) fn lower(
    screen_light: &ScreenLight,
    targets: &TargetLayers,
    layers: &mut Vec<Layer>,
) -> Option<Layer> {
    let depth_normals = *targets.get(&screen_light.depth_normals)?;
    let bounce = screen_light
        .bounce
        .and_then(|(settings, source)| Some((settings, *targets.get(&source)?)));

    let noisy = layers.len();
    let search = Paint::ScreenLightSearch {
        depth_normals,
        occlusion: screen_light.occlusion,
        bounce,
    };
    layers.push(full_screen(search, screen_light.camera));

    let blur = Paint::ScreenLightBlur {
        depth_normals,
        noisy,
    };
    Some(full_screen(blur, screen_light.camera))
}

/// A layer that is covered by one rectangle of `paint`.
fn full_screen(paint: Paint, camera: Camera) -> Layer {
    let mut builder = LayerBuilder::new(camera.size);
    builder.begin_batch(paint, DrawState::new(Blend::Opaque, Depth::NONE));
    builder.add_rectangle(DVec2::ZERO, builder.size_px());
    Layer {
        lighting: Some(Lighting::camera_only(camera)),
        ..builder.finish()
    }
}
