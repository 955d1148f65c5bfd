//! The document types.

mod actor;
mod character;
mod gesture;
mod job;
mod prop;
mod set;
mod style;
mod timeline;

pub use actor::*;
pub use character::*;
pub use gesture::*;
pub use job::*;
pub use prop::*;
pub use set::*;
pub use style::*;
pub use timeline::*;

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}
