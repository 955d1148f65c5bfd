//! The named parts that a drawing or a 3D figure is divided into.

use crate::pose::Side;
use reelwright_draw::ItemId;

/// A part of a character.
///
/// The variants' names go into item ids and into the names of exported meshes, so renaming one
/// changes what is exported.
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
    /// Ears, glasses and all else that goes over the hair.
    Headwear,
    /// What goes over a drawing's brows too. A figure's hat is `Headwear`.
    Hat,
    BackHair,
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    /// The motion streak behind a fast hand.
    Smear(Side),
    Thigh(Side),
    Knee(Side),
    Shin(Side),
    Foot(Side),
    Tail,
    /// A part of a garment that stands off the body, such as a hood.
    Garment,
}

impl Part {
    /// The id of this part's group in the drawing with the id `drawing`.
    pub fn id(self, drawing: ItemId) -> ItemId {
        drawing.child(&format!("{self:?}"))
    }

    /// The name that other programs show for it, such as `Hand Left`.
    pub(crate) fn label(self) -> String {
        format!("{self:?}").replace('(', " ").replace(')', "")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_gives_the_side_as_a_second_word() {
        assert_eq!(Part::Hand(Side::Left).label(), "Hand Left");
        assert_eq!(Part::Trunk.label(), "Trunk");
    }
}
