//! The garments of a character's costume.

use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One garment of a character's costume. Whatever is left out takes the default for its `kind`,
/// from the rig's `wardrobe`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Garment {
    /// What the garment is, such as a `shirt` or `boots`.
    pub kind: GarmentKind,
    /// The garment's main colour. By default it suits the `kind`.
    pub color: Option<Color>,
    /// The colour of its collar, cuffs, pattern and emblem. By default it is a tone of `color`.
    pub trim: Option<Color>,
    /// For a top, the length of its sleeves. By default it suits the `kind`.
    pub sleeves: Option<Sleeves>,
    /// For a garment with legs or a skirt, their length. By default it suits the `kind`.
    pub legs: Option<Legs>,
    /// For a top, whether it hangs open and shows what is under it.
    pub open: Option<bool>,
    /// Whether it has pockets. By default jackets, coats, coveralls, trousers and shorts do.
    pub pockets: Option<bool>,
    /// A pattern on its cloth, in the `trim` colour. By default it is plain.
    pub pattern: Option<Pattern>,
    /// A badge on the chest of a top, or on the front of a hat. By default there is none.
    pub emblem: Option<Emblem>,
    /// How worn its cloth is. Above 0 it has stains, and from 0.5 patches too. By default it is
    /// clean.
    #[schemars(range(min = 0, max = 1))]
    pub wear: Option<f32>,
}

impl Garment {
    /// A garment with nothing said about it but its kind.
    pub fn plain(kind: GarmentKind) -> Garment {
        Garment {
            kind,
            color: None,
            trim: None,
            sleeves: None,
            legs: None,
            open: None,
            pockets: None,
            pattern: None,
            emblem: None,
            wear: None,
        }
    }
}

/// A kind of garment.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum GarmentKind {
    Shirt,
    TShirt,
    Sweater,
    Hoodie,
    Waistcoat,
    Jacket,
    Coat,
    Dress,
    Coveralls,
    Trousers,
    Shorts,
    Skirt,
    Apron,
    Tie,
    Scarf,
    Cape,
    Backpack,
    Shoes,
    Boots,
    Gloves,
    Belt,
    Cap,
    Beanie,
    Hat,
    Helmet,
    Goggles,
    Glasses,
}

impl GarmentKind {
    /// Whether it covers the chest, and may have sleeves.
    pub fn is_top(self) -> bool {
        matches!(
            self,
            Self::Shirt
                | Self::TShirt
                | Self::Sweater
                | Self::Hoodie
                | Self::Waistcoat
                | Self::Jacket
                | Self::Coat
                | Self::Dress
                | Self::Coveralls
        )
    }

    /// Whether it has a tube for each leg.
    pub fn has_legs(self) -> bool {
        matches!(self, Self::Coveralls | Self::Trousers | Self::Shorts)
    }

    /// Whether it hangs over both legs.
    pub fn has_skirt(self) -> bool {
        self.wraps_legs() || self == Self::Apron
    }

    /// Whether it hangs all the way round both legs.
    pub fn wraps_legs(self) -> bool {
        matches!(self, Self::Coat | Self::Dress | Self::Skirt)
    }

    /// Whether any of it lies on the trunk.
    pub fn is_on_trunk(self) -> bool {
        self.is_cloth() || matches!(self, Self::Belt | Self::Cape | Self::Backpack)
    }

    /// Whether it covers the crown of the head.
    pub fn is_hat(self) -> bool {
        matches!(self, Self::Cap | Self::Beanie | Self::Hat | Self::Helmet)
    }

    pub fn is_footwear(self) -> bool {
        matches!(self, GarmentKind::Shoes | GarmentKind::Boots)
    }

    /// Whether it is cloth on the body, which may have pockets, a pattern and wear.
    pub fn is_cloth(self) -> bool {
        self.is_top()
            || self.has_legs()
            || self.has_skirt()
            || matches!(self, Self::Tie | Self::Scarf)
    }
}

/// The length of a garment's sleeves.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Sleeves {
    None,
    Short,
    Rolled,
    ThreeQuarter,
    Long,
}

/// The length of trousers or of a skirt.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Legs {
    Short,
    Cropped,
    Long,
}

/// A pattern on cloth.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Pattern {
    Stripes,
    Pinstripes,
    Checks,
    Dots,
}

/// The shape of a badge on a garment.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Emblem {
    Star,
    Bolt,
    Heart,
    Ring,
}
