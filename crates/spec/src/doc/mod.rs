//! The document types.

mod actor;
mod character;
mod job;
mod set;
mod style;
mod timeline;

pub use actor::*;
pub use character::*;
pub use job::*;
pub use set::*;
pub use style::*;
pub use timeline::*;

fn one() -> f32 {
    1.0
}

fn yes() -> bool {
    true
}
