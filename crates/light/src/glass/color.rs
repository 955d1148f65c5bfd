//! Turns the linear light that glass shows into the bytes of a texture.

use glam::Vec3;
use reelwright_style::srgb;
use reelwright_util::PremulRgba;

/// Linear light as levels of sRGB from 0 to 255, not yet rounded.
pub(super) fn srgb_levels(light: Vec3) -> Vec3 {
    light.map(srgb::encode) * 255.0
}

/// The pixel with those levels and an alpha from 0 to 1.
pub(super) fn premultiplied(levels: Vec3, alpha: f32) -> PremulRgba {
    let rounded = levels.extend(255.0) * alpha + 0.5;
    PremulRgba(rounded.to_array().map(|level| level as u8))
}
