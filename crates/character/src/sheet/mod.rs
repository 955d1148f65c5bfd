//! Pictures of characters for review, outside any scene.
//!
//! A *model sheet* shows one character from every side, with its gestures, expressions and mouth
//! shapes. A *line-up* shows the whole cast side by side. Both are laid out on a [`Page`].

mod line_up;
mod model_sheet;
mod page;
mod studio;

pub use line_up::line_up;
pub use model_sheet::model_sheet;
pub use page::Page;
pub use studio::Spot;
