//! The inputs of the cel shading formula, which the `style` crate holds.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_util::LinearRgb;

/// A light so far away that it has only a direction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Distant {
    /// The unit vector from a surface to the light.
    pub toward: Vec3,
    pub color: LinearRgb,
}

/// A lamp on the set.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Practical {
    pub position_m: Vec3,
    /// It lights nothing further off than this.
    pub radius_m: f32,
    pub color: LinearRgb,
    /// How much of it falls on a surface that has a lightmap: 0 if its light is already in that, and otherwise 1.
    pub unbaked_share: f32,
}

/// All the light in a view, with energies multiplied into the colours.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lights {
    pub key: Distant,
    pub fill: Distant,
    pub rim: Distant,
    pub ambient: LinearRgb,
    pub practicals: Vec<Practical>,
}

impl Lights {
    /// The most lamps that the back ends have room for.
    pub const MOST_PRACTICALS: usize = 96;
}

/// The style's share of cel shading.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CelLook {
    /// The number of tones from shadow to full light, at least 2.
    pub bands: f32,
    pub shadow_tint: LinearRgb,
    pub highlight: f32,
    pub rim: f32,
    /// The colour of haze, in encoded sRGB.
    pub haze_color: Vec3,
    pub haze_per_m: f32,
    /// The length of a brush stroke.
    pub stroke_m: f32,
}

/// One surface's share of cel shading.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CelSurface {
    pub albedo: LinearRgb,
    pub opacity: f32,
    /// At 1 the surface shows its own colour whatever the light.
    pub emissive: f32,
    /// How much of the key reaches it: 0 in a cast shadow.
    pub key_share: f32,
    pub brushwork: Brushwork,
}

impl CelSurface {
    /// A surface that shows its own colour in any light. Haze still hides it.
    pub fn unlit(color: reelwright_util::Srgba) -> CelSurface {
        let brushwork = Brushwork::default();
        CelSurface {
            albedo: color.linear(),
            opacity: color.alpha(),
            emissive: 1.0,
            key_share: 1.0,
            brushwork,
        }
    }
}

/// How painted texture lies on a surface. A point of the world is `dot(axis, point) + offset` strokes along each way.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Brushwork {
    pub strength: f32,
    pub axes: [Vec3; 2],
    pub offset: Vec2,
}
