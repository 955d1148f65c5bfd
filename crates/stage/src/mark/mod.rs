//! Damage marks: cracks, scorches, dents and stains on the elements of a set.
//!
//! A mark is a flat drawing, made from a seed. It is projected on to its element at some spot.

mod drawing;
mod projected;
mod site;
mod spot;

pub(crate) use drawing::Shading;
pub(crate) use projected::MarkLayer;
pub use projected::{GrownMark, Mark};
