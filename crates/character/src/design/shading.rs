//! The lighting rules that a 2D drawing and a 3D figure share.
//!
//! A *tone* is a colour of light, in linear RGB, that a surface's colour is multiplied by. The
//! *key* is the main light.

use super::span::Span;
use glam::Vec3;
use reelwright_style::Tones;
use reelwright_util::Srgba;

/// The cosine between the key and the viewer, from a key behind the figure to one by the camera.
pub const KEY_BEHIND_TO_FRONTAL: Span = Span::new(-0.4, 0.8);
/// The share of the key's upward component that shading keeps, so that it favours side light.
pub const KEY_HEIGHT_KEPT: f32 = 0.7;
/// How far a cast shadow falls downward for each unit of gap between the caster and the surface.
pub const CAST_SHADOW_DROP: f32 = 0.9;

/// A colour as it looks under a tone.
pub fn toned(color: Srgba, tone: Vec3) -> Srgba {
    if tone == Vec3::ONE {
        color
    } else {
        Srgba::from_linear(color.linear() * tone).faded(color.alpha())
    }
}

/// The tones for a surface of one colour, on a character with this skin.
///
/// A cool shadow would turn skin grey, so there the shadow's blue is given to its red.
pub fn tones_on(color: Srgba, skin: Srgba, tones: Tones) -> Tones {
    /// The shares of the shadow's excess of blue that are added to its red and taken from its blue.
    const WARMING: Vec3 = Vec3::new(0.45, 0.0, -0.8);
    if color != skin {
        return tones;
    }
    let kept = tones.shade / tones.lit.max(Vec3::splat(f32::MIN_POSITIVE));
    let excess_blue = (kept.z.min(1.0) - kept.y).max(0.0);
    Tones {
        shade: tones.shade + tones.lit * WARMING * excess_blue,
        ..tones
    }
}

/// A smooth `abs`, for the key's sideways component: `x / soft_abs(x)` is a smooth sign.
///
/// An upright shape needs light from one side to have a shadow at all. Dividing by this turns a
/// slight lean of the key into a clear one, with no jump as the key crosses the middle.
pub fn soft_abs(sideways: f32) -> f32 {
    /// The square of the lean at which the smooth sign reaches 0.71.
    const SOFTNESS: f32 = 0.01;
    (sideways * sideways + SOFTNESS).sqrt()
}
