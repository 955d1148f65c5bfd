//! A rig: the proportions, motion and artwork that a family of characters shares.
//!
//! A character picks a build, a nose or a jacket by name, and its rig says what each looks like.
//!
//! Lengths are relative, so that one rig fits characters of any size. Three units recur:
//!
//! - A *head* is the height from chin to crown. *Head space* has its origin in the middle of the
//!   head, with +X to the character's left, +Y up and +Z ahead, and is measured in heads.
//! - A *girth* is the unit of widths: √(head height × the rest of the character's height). With it,
//!   one width suits children and adults alike.
//! - A *leg* is the height of the hips when the character stands straight.
//!
//! A *place along the trunk* is 0 at the hips and 1 at the base of the neck.

mod acting;
mod body;
mod document;
mod face;
mod hair;
mod head;
mod motion;
mod quadruped;
pub(super) mod schema;
mod shapes;
mod wardrobe;

pub use acting::*;
pub use body::*;
pub use document::*;
pub use face::*;
pub use hair::*;
pub use head::*;
pub use motion::*;
pub use quadruped::*;
pub use shapes::*;
pub use wardrobe::*;
