//! Reads textures and earlier layers, sixteen pixels at a time.

mod bilinear;
mod filter;
mod rows;

pub(crate) use bilinear::{sample_lightmap, sample_texture};
pub(crate) use filter::read_filtered;
pub(crate) use rows::{gather, read_clamped, read_placed, read_rows};
