//! Screen light: ambient occlusion (SSAO) and one bounce of light (SSGI), computed from what the
//! camera sees.
//!
//! It starts from a *depth-normal buffer*, a small picture with the distance and the normal of the
//! surface in each texel. A [`Search`] estimates the light at each texel from a few others, a
//! [`Blur`] removes the noise from that, and an [`Upsampler`] applies the result to the full-size
//! view. The formulas are in the `style` crate.

mod blur;
mod depth_normals;
mod search;
mod texel;
mod upsample;

pub(crate) use blur::Blur;
pub(crate) use depth_normals::DepthNormals;
pub(crate) use search::Search;
pub(crate) use upsample::Upsampler;
