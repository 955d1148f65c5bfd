//! Damage marks: cracks, scorches, dents and stains on the elements of a set.
//!
//! A mark is a procedural decal: a flat drawing, made from a random seed, that is projected on to
//! an *element*, which is one object of the set.

mod drawing;
mod projected;
mod site;
mod spot;

pub(crate) use drawing::Shading;
pub(crate) use projected::MarkLayer;
pub use projected::{GrownMark, Mark};
