//! The tiled rasteriser that drawing and fitting share.
//!
//! The picture is divided into tiles of 16 by 16 pixels ([`grid`]). Splats are sorted from near to
//! far, and listed under each tile that they touch ([`bins`]). Each tile is then blended by itself:
//! every splat gives its alphas eight pixels at a time ([`footprint`]), and hides some of what is
//! behind it ([`transmittance`]).

pub(crate) mod bins;
mod depth_order;
pub(crate) mod footprint;
pub(crate) mod grid;
pub(crate) mod transmittance;
