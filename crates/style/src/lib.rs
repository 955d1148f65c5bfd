//! The look: a style's parameters, and the formulas that turn them into colour.
//!
//! Each formula exists twice, in a Rust file and in the WGSL file beside it. Change both together; the tests hold the
//! two back ends to one picture.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod baked;
pub mod bands;
pub mod cel;
pub mod coat;
mod finish;
pub mod grade;
pub mod lanes;
mod look;
pub mod post;
pub mod screen;
pub mod srgb;

pub use finish::Finish;
pub use look::{Look, Tones};

/// The WGSL forms of all the formulas.
pub const WGSL: &str = concat!(
    include_str!("srgb.wgsl"),
    include_str!("cel.wgsl"),
    include_str!("coat.wgsl"),
    include_str!("baked.wgsl"),
    include_str!("screen.wgsl"),
    include_str!("grade.wgsl"),
    include_str!("post.wgsl")
);
