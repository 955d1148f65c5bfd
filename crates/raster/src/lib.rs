//! The CPU back end: a tile-based software rasteriser with 4× multisample antialiasing (MSAA).
//!
//! Its input is a frame that the `draw` crate has *lowered* to *layers*. A layer is one picture's
//! worth of projected polygons, in *batches* that are drawn alike. Layers are drawn in order, each
//! may read those before it, and the last is the output.
//!
//! This back end is the reference for the GPU back end, since its bytes are the same for any
//! instruction set and any number of threads. Its vectors have the same number of lanes
//! whatever the hardware's width, and it uses only operations that IEEE 754 defines exactly.
//!
//! [`Rasterizer::draw`] takes each layer through these steps:
//!
//! 1. `tile_keys` finds which tiles of 64×64 pixels have changed since the last frame.
//! 2. `setup` computes each polygon's edges and plane equations, and lists it under its tiles. It
//!    does so for one of the layer's `bands` at a time.
//! 3. `tile` draws each tile. `scan` turns a polygon into a mask of samples for each block of 8×8
//!    pixels, and `block` keeps the masks that pass the depth test.
//! 4. `compositor` blends them, and `resolve` averages the samples into pixels. Both call `shade`,
//!    so a polygon is shaded only where its colour is needed.
//! 5. `post` applies the colour grade, the vignette and the grain.
//!
//! Functions that are generic over `Simd` are marked `#[inline(always)]`, because vector code is
//! fast only inside the function that enables its instruction set. For the same reason they use
//! `for` loops and not closures, which the compiler may leave out of line.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod bands;
mod blend;
mod block;
mod block_plane;
mod compositor;
mod extent;
mod grid;
mod layer;
mod mask;
mod pixel;
mod post;
mod rasterizer;
mod resolve;
mod retained;
mod sample;
mod scan;
mod screen_light;
mod setup;
mod shade;
mod shader;
mod spares;
#[cfg(test)]
mod test_scenes;
mod tile;
mod tile_keys;
mod varyings;
mod winding;

pub use rasterizer::Rasterizer;
pub use retained::RetainedLayers;
