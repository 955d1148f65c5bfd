//! What a character looks like, however it is drawn. A card and a figure both take their cross-sections, their
//! clothes and their face from here, which is why they are plainly the same character.

pub mod chart;
pub mod cloth;
pub mod eyes;
pub mod hair;
pub mod hand;
pub mod limb;
pub mod mess;
pub mod mouth;
pub mod pen;
pub mod sections;
pub mod shape;
pub mod smear;
pub mod visage;

use crate::Side;
use reelwright_draw::ItemId;

/// The parts of a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    Trunk,
    Pelvis,
    /// What is seen of the inside of a coat or a collar.
    Lining,
    Face,
    Nose,
    Ear(Side),
    FacialHair,
    Hair,
    Brows,
    /// Ears, glasses, hats and all else that goes over the hair.
    Headwear,
    BackHair,
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    Smear(Side),
    Thigh(Side),
    Knee(Side),
    Shin(Side),
    Foot(Side),
}

impl Part {
    /// The id of this part's group in the drawing with the id `drawing`.
    pub fn id(self, drawing: ItemId) -> ItemId {
        drawing.child(&format!("{self:?}"))
    }
}
