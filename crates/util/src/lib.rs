//! Small pieces that know nothing of scenes, and give the same bits on every machine.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod address_space;
mod blob;
pub mod cache;
pub mod color;
pub mod cpus;
pub mod digest;
pub mod ease;
pub mod heap;
mod interval_index;
pub mod markup;
pub mod math;
pub mod polygon;
pub mod seed;
pub mod units;

pub use blob::Blob;
pub use cache::{Cache, HeapBytes, Keep};
pub use color::{LinearRgb, PremulRgba, Srgba};
pub use digest::{Digest, Digester, DigestingReader};
pub use ease::Ease;
pub use interval_index::IntervalIndex;
pub use libm;
pub use seed::Seed;
pub use units::{FrameRate, SizePx};
