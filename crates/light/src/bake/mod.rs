//! Bakes a lightmap, by photon mapping.
//!
//! 1. `charts` and `atlas` give every surface of the set its texels in one texture.
//! 2. `direct` finds where each texel is, and what light reaches it straight from the lights.
//! 3. `photons` follows that light through its bounces, and notes where it lands.
//! 4. `density` spreads the landings over the texels near them, to give smooth light.
//! 5. `encode` turns the light into the bytes of the texture.
//!
//! The first three are slow, and `transport` keeps their result between runs.

mod atlas;
mod charts;
mod density;
mod direct;
mod encode;
mod input;
mod irradiance;
mod lightmap;
mod options;
mod photons;
mod samples;
mod texel;
mod transport;

pub use encode::blend_atlases;
pub use input::BakeInput;
pub use irradiance::Irradiance;
pub use lightmap::Lightmap;
pub use options::{BakeOptions, Store};
pub use texel::Texel;
