//! The document types.

mod actor;
mod camera;
mod character;
mod decal;
mod gesture;
mod job;
mod prop;
mod set;
mod style;
mod timeline;
mod variant;

pub use actor::*;
pub use camera::*;
pub use character::*;
pub use decal::*;
pub use gesture::*;
pub use job::*;
pub use prop::*;
pub use set::*;
pub use style::*;
pub use timeline::*;
pub use variant::*;

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}
