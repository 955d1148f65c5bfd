//! Cel shading: light that falls in a few flat *bands*, as in hand-painted animation, with
//! antialiased edges between them.

mod lighting;
mod normal;
mod quantize;

pub use lighting::{
    POOL_WRAP, TERMINATOR, color, distant_light, fill_level, flat_face, key_level, pool_level,
    sheen,
};
pub use normal::{Normal, unpacked_normal};

pub(crate) use lighting::{
    FILL_OFFSET, FILL_STEPS, POOL_STEPS, highlight_ramp, key_ramp, pool_height, rim_ramp,
};
pub(crate) use quantize::quantize;
