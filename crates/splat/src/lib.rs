//! Gaussian splats, after Kerbl and others (2023): drawing a scan among other things, and fitting one to pictures.
//!
//! Splats are blended here, on the CPU, and reach a back end as textures. Work is shared among rayon's threads by
//! tile or by splat, and summed in a fixed order, so no result depends on the threads.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod census;
mod eye;
pub mod fit;
mod harmonics;
mod neighbours;
mod project;
pub mod scene;
mod tiles;

pub use eye::Eye;
pub use project::Spot;
