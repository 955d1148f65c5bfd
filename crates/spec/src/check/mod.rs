//! Validation rules that a schema cannot express, but that need only the text of a document.
//!
//! Most find a field that has no effect in its context, or fields that contradict one another.
//! Each takes a value, its JSON Pointer and a [`Report`](crate::Report). Names that refer from one
//! document to another are checked where they are resolved, in the `compile` crate.

mod camera;
mod character;
mod effect;
mod element;
mod output_name;
mod overlay;
mod rig;
mod set;

pub use camera::camera;
pub use character::character;
pub use effect::effects;
pub use element::{element, prop_element};
pub use output_name::output_name;
pub use overlay::overlay;
pub use rig::rig;
pub use set::set;
