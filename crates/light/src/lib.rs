//! Light that is found by tracing rays on the CPU: lightmaps, and glass.
//!
//! A *lightmap* is a texture that holds the light on every surface of a set, with all its bounces.
//! *Baking* is working it out. Lightmaps and glass both come out as textures, so a back end knows
//! nothing of rays.
//!
//! Light is linear RGB, measured as the cel shader measures it: a surface under a light of 1 shows
//! its own colour.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod bake;
pub mod glass;
mod parallel;
#[cfg(test)]
mod testing;
mod trace;

pub use bake::{BakeInput, BakeOptions, Irradiance, Lightmap, Store, Texel, blend_atlases};
pub use trace::{Hit, Tracer};
