//! Lights and surface properties: the inputs of the cel shading formula in the `style` crate.
//!
//! Colours are linear unless they say otherwise, and a light's intensity is multiplied into its
//! colour. Most of these types are plain data, so that they can be hashed as bytes.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_util::{Digester, LinearRgb, Srgba};

/// A light so far away that it has a direction but no position.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct DirectionalLight {
    /// The unit vector from a surface to the light.
    pub toward: Vec3,
    pub color: LinearRgb,
}

/// A point light. In film, a "practical" is a lamp that is part of the set.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Practical {
    pub position_m: Vec3,
    /// The distance beyond which it gives no light.
    pub radius_m: f32,
    pub color: LinearRgb,
    /// The factor on its light for surfaces that have a lightmap: 0 if the lightmap already holds
    /// its light, and otherwise 1.
    pub unbaked_share: f32,
}

/// All the lights in a view: a three-point rig, ambient light, and the lamps on the set.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Lights {
    /// The main light, and the only one that casts shadows.
    pub key: DirectionalLight,
    /// A weaker light that lifts the shadows.
    pub fill: DirectionalLight,
    /// A light from behind, which brightens silhouettes.
    pub rim: DirectionalLight,
    pub ambient: LinearRgb,
    pub practicals: Vec<Practical>,
}

impl Lights {
    /// The most practicals that the back ends have room for.
    pub const MAX_PRACTICALS: usize = 96;

    /// Adds every field to a digest.
    pub fn write_digest(&self, digester: &mut Digester) {
        let Lights {
            key,
            fill,
            rim,
            ambient,
            practicals,
        } = self;
        digester
            .value([*key, *fill, *rim])
            .value(*ambient)
            .list(practicals);
    }
}

/// The settings of cel shading that a whole view shares.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CelLook {
    /// The number of tones from shadow to full light, at least 2.
    pub bands: f32,
    /// The colour that shadows lean toward.
    pub shadow_tint: LinearRgb,
    /// The strength of specular highlights on curved surfaces, from 0 (none) to 1.
    pub highlight: f32,
    /// The strength of the rim light on curved surfaces, from 0 (none) to 1.
    pub rim: f32,
    /// The colour of distance haze, in encoded sRGB.
    pub haze_color: Vec3,
    /// The density of the haze. At 0 there is none.
    pub haze_per_m: f32,
    /// The length of one stroke of [`Brushwork`].
    pub stroke_m: f32,
}

/// The settings of cel shading that belong to one surface.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct CelSurface {
    pub albedo: LinearRgb,
    pub opacity: f32,
    /// From 0 to 1. At 1 the surface shows its albedo whatever the light.
    pub emissive: f32,
    /// How much of the key light reaches it: 1 in the open, and 0 in a cast shadow.
    pub key_share: f32,
    pub brushwork: Brushwork,
}

impl CelSurface {
    /// A surface that shows this colour in any light. Haze still hides it.
    pub fn unlit(color: Srgba) -> CelSurface {
        CelSurface {
            albedo: color.linear(),
            opacity: color.alpha(),
            emissive: 1.0,
            key_share: 1.0,
            brushwork: Brushwork::default(),
        }
    }
}

/// A procedural texture of brush strokes, projected flat onto a surface.
///
/// A world-space point has the texture coordinates `dot(axes[i], point) + offset[i]`, measured in
/// strokes: first along them, then across them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Brushwork {
    /// How much the strokes change the colour. At 0 there are none.
    pub strength: f32,
    pub axes: [Vec3; 2],
    pub offset: Vec2,
}
