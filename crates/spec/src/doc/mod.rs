//! The types of the documents that users write: a [`Job`], and all that it holds or includes.
//!
//! Their doc comments become the descriptions in the JSON Schemas and in the manual's reference
//! page, so they are written for users.

mod actor;
mod allowance;
mod animal;
mod camera;
mod character;
mod damage;
mod decal;
mod defaults;
mod effect;
mod garment;
mod gesture;
mod grade;
mod included;
mod job;
mod overlay;
mod passes;
mod piece;
mod playback;
mod prop;
pub mod rig;
mod script;
mod set;
mod sound;
mod style;
mod timeline;
mod variant;
mod worn_art;

pub use actor::*;
pub use allowance::*;
pub use animal::*;
pub use camera::*;
pub use character::*;
pub use damage::*;
pub use decal::*;
pub use defaults::film_rate;
pub use effect::*;
pub use garment::*;
pub use gesture::*;
pub use grade::*;
pub use job::*;
pub use overlay::*;
pub use passes::*;
pub use piece::*;
pub use playback::*;
pub use prop::*;
pub use rig::Rig;
pub use script::*;
pub use set::*;
pub use sound::*;
pub use style::*;
pub use timeline::*;
pub use variant::*;
pub use worn_art::*;
