//! The shading formulas, which turn a style's settings and a scene's lights into colour.
//!
//! A formula that is evaluated for each pixel is written twice: in a Rust file for the CPU back
//! end, and in the WGSL file of the same name for the GPU. Change both together. The end-to-end
//! tests compare the two back ends' pictures.
//!
//! A pixel of a surface goes through these modules, in order:
//!
//! | module           | step                                                     |
//! | ---------------- | -------------------------------------------------------- |
//! | [`cel`]          | direct light, in flat bands                              |
//! | [`lightmap`]     | indirect light that was traced beforehand                |
//! | [`srgb`]         | from linear light to encoded colour                      |
//! | [`screen_light`] | ambient occlusion and bounce, from [`depth_normals`]     |
//! | [`brushwork`]    | a procedural texture of brush strokes                    |
//! | [`haze`]         | fading with distance                                     |
//! | [`grade`]        | colour grading of the finished picture                   |
//! | [`post`]         | vignette and film grain                                  |
//!
//! [`Look`] and [`Finish`] hold a style document's settings, scaled to the size of the output.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

pub mod bands;
pub mod brushwork;
pub mod cel;
pub mod depth_normals;
mod finish;
pub mod grade;
pub mod haze;
pub mod lanes;
pub mod lightmap;
mod look;
pub mod post;
pub mod screen_light;
pub mod srgb;
mod tones;

pub use finish::Finish;
pub use look::Look;
pub use tones::Tones;

/// The WGSL source of all the formulas. It has no entry points or bindings of its own.
pub const WGSL: &str = concat!(
    include_str!("srgb.wgsl"),
    include_str!("cel/quantize.wgsl"),
    include_str!("cel/normal.wgsl"),
    include_str!("cel/lighting.wgsl"),
    include_str!("lightmap.wgsl"),
    include_str!("depth_normals.wgsl"),
    include_str!("screen_light.wgsl"),
    include_str!("brushwork.wgsl"),
    include_str!("haze.wgsl"),
    include_str!("grade.wgsl"),
    include_str!("post.wgsl"),
);
