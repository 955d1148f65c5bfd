//! A character that is its author's own layered drawing.
//!
//! [`load`] finds what each layer is, and where the joints are. [`draw`] moves the points of the
//! drawing's paths to a pose, so it stays vector art.
//!
//! *Drawing space* is in metres, with y up from the floor.

mod draw;
mod load;
mod parts;
mod role;
mod shapes;

mod weights;

use crate::measures::Measures;
use parts::{BodyView, HeadView};

pub struct Puppet {
    pub(crate) measures: Measures,
    /// Neither list is empty. The first of each is the view that was measured.
    bodies: Vec<BodyView>,
    heads: Vec<HeadView>,
}

impl Puppet {
    pub(crate) fn has_mouth(&self) -> bool {
        self.heads.iter().any(|head| head.features.mouth.is_some())
    }
}
