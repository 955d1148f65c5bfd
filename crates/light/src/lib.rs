//! Light that is traced: lightmaps, and glass. Both come out as textures, so a back end knows nothing of rays.
//!
//! Light is measured as the cel shader measures it: a surface under a light of 1 shows its own colour.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod atlas;
mod direct;
pub mod glass;
mod lightmap;
mod options;
mod photons;
mod spread;
mod tracer;
mod transport;

pub use lightmap::{Lightmap, Radiance, mixed};
pub use options::{BakeOptions, Store};
pub use tracer::{Hit, Tracer};
pub use transport::{Recipe, Site};
mod transitional;
#[allow(deprecated)]
pub use transitional::*;
