//! 3D Gaussian splatting, after Kerbl and others (2023).
//!
//! A *splat* is a soft, coloured ellipsoid whose density falls off as a Gaussian. A *cloud* is a
//! list of splats, and a *scan* is a cloud that has been placed in a 3D scene. This crate:
//!
//! - draws scans among the other things in a view ([`scene`]), or a cloud alone ([`render_cloud`]);
//! - fits a cloud to photographs ([`fit`]);
//! - describes a cloud in numbers ([`statistics`]).
//!
//! Splats are blended here, on the CPU, and reach a back end as textures. Work is shared by tile or
//! by splat among the threads of the caller's rayon pool. Every sum is taken in a fixed order, so
//! no result depends on the number of threads.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod camera;
mod dual;
pub mod fit;
mod harmonics;
mod neighbours;
mod projection;
mod render;
pub mod scene;
pub mod statistics;
mod tiles;

pub use camera::PinholeCamera;
pub use projection::ProjectedSplat;
pub use render::render_cloud;
