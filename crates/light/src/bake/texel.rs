//! What a bake knows about each texel of a lightmap, and about the light that arrives there.
//!
//! Texels are numbered chart by chart, and within a chart along its rows. Both types here are
//! stored between runs as their plain bytes.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// The speed of light.
pub(super) const LIGHT_M_PER_NS: f32 = 0.299_792_47;

/// The small piece of a surface that one texel of a lightmap covers.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Texel {
    /// Its middle in the world, lifted a little off the surface.
    pub point_m: Vec3,
    pub normal: Vec3,
    /// The area of the part that is on a face and is not buried in another solid. It may be 0.
    pub area_m2: f32,
    /// Its ambient occlusion: 1 in the open, and less in a hollow.
    pub openness: f32,
    /// The index of its solid among the bake's surfaces.
    pub surface: u32,
    /// The index of the texel whose light this texel shows: its own index or, if it has no area,
    /// that of the nearest texel of its chart that has.
    pub stand_in: u32,
}

/// Some light that reaches a texel.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Arrival {
    /// The texel's index.
    pub texel: u32,
    /// How long after the lights were switched on it arrives.
    pub time_ns: f32,
    /// The light times the area that it falls on.
    pub power: Vec3,
}
