//! The document types.

mod actor;
mod camera;
mod character;
mod damage;
mod decal;
mod effect;
mod gesture;
mod grade;
mod job;
mod overlay;
mod passes;
mod piece;
mod playback;
mod prop;
mod script;
mod set;
mod sound;
mod style;
mod timeline;
mod variant;

pub use actor::*;
pub use camera::*;
pub use character::*;
pub use damage::*;
pub use decal::*;
pub use effect::*;
pub use gesture::*;
pub use grade::*;
pub use job::*;
pub use overlay::*;
pub use passes::*;
pub use piece::*;
pub use playback::*;
pub use prop::*;
pub use script::*;
pub use set::*;
pub use sound::*;
pub use style::*;
pub use timeline::*;
pub use variant::*;

fn one() -> f32 {
    1.0
}

fn white() -> crate::value::Color {
    crate::value::Color::rgb(0xffffff)
}

fn yes() -> bool {
    true
}
