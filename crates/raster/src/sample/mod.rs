//! Reads textures and earlier layers, eight pixels at a time.

mod bilinear;
mod filter;
mod rows;

pub(crate) use bilinear::{sample_lightmap, sample_texture};
pub(crate) use filter::read_filtered_row;
pub(crate) use rows::{gather, read_clamped_row, read_placed_row, read_row};
