//! Plays one animation of one artboard of a Rive (`.riv`) file, as vector art.
//!
//! An *artboard* is a rectangular scene, made of a tree of *components*: shapes, their paths and
//! paints, images, bones and so on. A *linear animation* is a timeline that keys the components'
//! fields. Positions are in the artboard's own units, with y down.
//!
//! [`ArtboardLoader`] reads a file and checks it, so that no frame of it can fail later.
//! [`Artboard::art`] then gives the picture at any time. The exporter writes Rive files through
//! [`mod@format`] and [`names`].

mod animation;
mod art;
mod artboard;
mod brush;
mod component;
mod corner;
mod cost;
mod error;
mod feather;
pub mod format;
mod image;
mod load;
mod loader;
pub mod names;
mod order;
mod outline;
mod paint;
mod pose;
mod skin;
#[cfg(test)]
mod test_file;
mod timing;
mod track;
mod trim;

pub use artboard::Artboard;
pub use loader::ArtboardLoader;
