//! Decodes other programs' file formats, from bytes to plain data. Nothing here opens a file.
//!
//! Each format is behind a cargo feature, so that a crate builds only the decoders that it uses.
//!
//! | feature      | reads                                    | gives                         |
//! | ------------ | ---------------------------------------- | ----------------------------- |
//! | `image`      | PNG, JPEG, WebP and GIF                  | pictures, and [`Artwork`]     |
//! | `svg`        | SVG                                      | a picture, or its [`layers`]  |
//! | `gltf`       | glTF 2 and GLB                           | a [`model::Model`]            |
//! | `rive`       | Rive's runtime format                    | vector art at any time        |
//! | `splat`      | Gaussian splats, as PLY or `.splat`      | a [`splat::Cloud`]            |
//! | `nerfstudio` | `transforms.json`                        | the cameras of photographs    |
//! | `lut`        | `.cube`                                  | a [`lut::Lut`]                |
//! | `audio`      | WAV, AIFF, FLAC, Ogg Vorbis, MP3 and M4A | stereo samples                |
//! | `captions`   | SRT and WebVTT                           | each [`subtitles::Subtitle`]  |
//! | `lip-sync`   | Rhubarb's and Papagayo's files           | each [`lip_sync::MouthCue`]   |
//!
//! No file is trusted: a damaged one gives an error and never a panic, and sizes are checked
//! against [`reelwright_spec::limits`] before memory is allocated for them. An error's message is
//! written to follow ``cannot use `FILE`:``, and so calls the file "it".
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

#[cfg(feature = "image")]
mod artwork;
#[cfg(feature = "audio")]
pub mod audio;
#[cfg(feature = "image")]
mod lettering;
#[cfg(any(feature = "captions", feature = "lip-sync", feature = "lut"))]
mod lines;
#[cfg(feature = "lip-sync")]
pub mod lip_sync;
#[cfg(feature = "lut")]
pub mod lut;
#[cfg(feature = "gltf")]
pub mod model;
#[cfg(feature = "nerfstudio")]
pub mod nerfstudio;
#[cfg(feature = "image")]
mod picture;
#[cfg(feature = "rive")]
pub mod rive;
#[cfg(feature = "image")]
mod sequence;
#[cfg(feature = "splat")]
pub mod splat;
#[cfg(feature = "captions")]
pub mod subtitles;

#[cfg(feature = "image")]
pub use artwork::Artwork;
#[cfg(feature = "image")]
pub use lettering::Lettering;
#[cfg(feature = "svg")]
pub use picture::svg::layers;
#[cfg(feature = "image")]
pub use picture::{
    DeclaredSize, DecodedPicture, Omission, PictureError, declared_dimensions, decode_mask,
    decode_stored_picture,
};
#[cfg(feature = "svg")]
pub use picture::{FontFile, decode_picture};
#[cfg(feature = "image")]
pub use sequence::Sequence;
