//! Decodes image files to pictures, whose pixels are sRGB with premultiplied alpha.

pub(crate) mod bitmap;
pub(crate) mod canvas;
mod error;
#[cfg(feature = "svg")]
mod svg;

pub use bitmap::{declared_pixels, decode_embedded_picture};
pub use error::PictureError;
#[cfg(feature = "svg")]
pub use svg::{DecodedPicture, Omission, decode_picture};
