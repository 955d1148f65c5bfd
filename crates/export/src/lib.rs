//! Writes Reelwright's work in other programs' formats, without rasterising it.
//!
//! - [`riv`] turns the draw lists of a run of frames into a 2D vector animation for Rive.
//! - [`gltf`] turns one scene into a 3D model with an animation, in Khronos's glTF.
//!
//! Each writer takes the frames in order, and returns the bytes of one file. Neither opens a file
//! or starts a thread.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod embedded_png;
pub mod gltf;
pub mod riv;
pub mod signature;
