//! Decodes image files to pictures, whose pixels are sRGB with premultiplied alpha.

mod animation;
pub(crate) mod bitmap;
pub(crate) mod canvas;
mod error;
mod header;
mod omission;
mod profile;
#[cfg(feature = "svg")]
pub(crate) mod svg;

pub use bitmap::{DecodedPicture, decode_mask, decode_stored_picture};
pub use error::PictureError;
pub use header::{DeclaredSize, declared_dimensions};
pub use omission::Omission;
#[cfg(feature = "svg")]
pub use svg::{FontFile, decode_picture};
