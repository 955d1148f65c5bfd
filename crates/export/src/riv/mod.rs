//! Writes a run of frames as a Rive file: a 2D vector animation, with one artboard and one
//! timeline.
//!
//! It starts from the same draw lists that the back ends draw, and has three stages:
//!
//! 1. Each frame becomes a [`FlatFrame`]: a list of 2D shapes from the bottom up (`flatten`). Rive
//!    has no depth buffer, so 3D views are sorted and cut into such shapes too (`view`). Frames can
//!    be flattened on any thread, in any order.
//! 2. A [`RiveWriter`] takes the frames in order, and follows each shape from one to the next. A
//!    shape that lasts for some frames is a *track* (`track`).
//! 3. Each track is written as one Rive object, with keyframes for whatever changes (`encode`).
//!
//! The result is an approximation. A [`Tolerance`] bounds how far outlines may stray, and a
//! [`Loss`] names each effect that Rive cannot show.

mod encode;
mod flatten;
mod geometry;
mod image;
mod loss;
mod paint;
mod shape;
mod tolerance;
mod track;
mod transform;
mod view;
mod writer;

pub use flatten::FlatFrame;
pub use loss::Loss;
pub use tolerance::Tolerance;
pub use writer::RiveWriter;
