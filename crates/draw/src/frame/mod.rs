//! A frame and its parts: passes, the targets that they draw on, and the 3D items in a view.

mod blend;
mod id;
mod item;
mod pass;
mod post;
mod target;

pub use blend::Blend;
pub use id::ItemId;
pub use item::{Depth, Item, Material};
pub use pass::{Frame, Pass, View};
pub use post::{Grain, Post};
pub use target::{TargetName, TargetPlacement};
