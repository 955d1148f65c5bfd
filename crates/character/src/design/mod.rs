//! What a character looks like, however it is drawn.
//!
//! The 2D drawing (`art`) and the 3D figure (`model`) both take their cross-sections, their clothes
//! and their face from here, which is why they are plainly the same character.
//!
//! # Units
//!
//! A name that ends in `_m`, `_px` or `_deg` is in metres, pixels or degrees. Other lengths scale
//! with the character, and each constant says which of these it is in:
//!
//! - A *head* is the height from chin to crown. *Head space* is measured in heads from the middle
//!   of the skull, with +X to the character's left, +Y up and +Z ahead.
//! - A *girth* is the unit of the body's widths ([`Figure::girth_m`](crate::Figure::girth_m)).
//! - A *pen width* is the width of a line inside the silhouette ([`pen::Pen::width_m`]).
//! - A *share* is a fraction, from 0 to 1.

pub mod brows;
pub mod chart;
pub mod complexion;
pub mod curve;
pub mod ear;
pub mod ellipse;
pub mod eyelids;
pub mod eyes;
pub mod eyewear;
pub mod fabric;
pub mod face;
pub mod facial_hair;
pub mod foot;
pub mod garment;
pub mod hair;
pub mod hand;
pub mod iris;
pub mod limb;
pub mod mark;
pub mod mess;
pub mod mouth;
pub mod part;
pub mod pen;
pub mod picture;
pub mod profile;
pub mod resolution;
pub mod ring;
pub mod sections;
pub mod shading;
pub mod skirt;
pub mod sleeves;
pub mod smear;
pub mod solids;
pub mod span;
pub mod wear;
pub mod wrinkles;
