//! The GPU back end, built on wgpu. It draws the same input as the CPU rasteriser, to
//! nearly the same pixels.
//!
//! A frame is a list of *layers*: pictures that are drawn in order, each of which may read the ones
//! before it. The last is the output. [`Gpu::submit`] takes them through two steps, and
//! [`Gpu::read`] through the third, so that a thread can do other work while the device draws:
//!
//! 1. `frame_data` turns the layers into vertices, uniforms and draw calls. This needs no device.
//! 2. `encoder` copies those to the device, and `passes` records a render pass for each layer, at
//!    four samples a pixel, and another for its post effects. What is `retained` from the last
//!    frame is neither copied nor drawn again.
//! 3. `readback` waits for the last layer, and copies it into the caller's picture.
//!
//! The shaders' entry points are in `shaders/`. The formulas that they call are in the `style`
//! crate, beside the CPU's.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod adapter;
mod bindings;
mod buffer;
mod encoder;
mod error;
mod frame_data;
mod gpu;
mod images;
mod limits;
mod paint;
mod passes;
mod pipelines;
mod poll;
mod readback;
mod render_targets;
mod retained;
mod shader;
mod shader_data;
mod texture;

pub use adapter::{AdapterSummary, Choice, adapters, may_have_hardware};
pub use error::{GpuError, Shortage};
pub use gpu::Gpu;
pub use readback::FrameInFlight;
pub use retained::RetainedLayers;
