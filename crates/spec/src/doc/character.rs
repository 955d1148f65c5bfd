//! A character: its rig, body, head, costume and colours.
//!
//! A character only chooses among named parts. What each part looks like is in its [rig](super::rig).

use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A member of the cast. An `id` alone makes a whole character.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-palette" = "own"))]
pub struct Character {
    /// The name by which actors refer to it.
    pub id: String,
    /// The label on its model sheet; by default the id.
    pub name: Option<String>,
    /// How it is posed and drawn.
    #[serde(default)]
    pub rig: RigChoice,
    /// Its size and proportions.
    #[serde(default)]
    pub body: Body,
    /// Its face and hair.
    #[serde(default)]
    pub head: Head,
    /// Garments, innermost first; by default a shirt, trousers and shoes.
    #[serde(default = "default_costume")]
    #[schemars(length(max = 32))]
    pub costume: Vec<Garment>,
    /// Its colours: `skin`, `hair`, `iris`, and any other slots for its garments to name.
    #[serde(default)]
    pub palette: BTreeMap<String, Color>,
    /// How it moves when nothing is asked of it.
    #[serde(default)]
    pub persona: Persona,
}

fn default_costume() -> Vec<Garment> {
    [
        GarmentKind::Shirt,
        GarmentKind::Trousers,
        GarmentKind::Shoes,
    ]
    .map(Garment::plain)
    .into()
}

/// The rig that poses and draws a character.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct RigChoice {
    /// `biped_toon.v1` for a drawing on a card, `biped_3d.v1` for a 3D figure, or the id of one of
    /// `documents.rigs`.
    pub template: String,
}

impl RigChoice {
    pub(super) const DEFAULT_TEMPLATE: &str = "biped_toon.v1";
}

impl Default for RigChoice {
    fn default() -> RigChoice {
        RigChoice {
            template: RigChoice::DEFAULT_TEMPLATE.into(),
        }
    }
}

/// A character's size and proportions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Body {
    /// Its height to the top of the skull, standing straight.
    #[schemars(range(min = 40, max = 400))]
    pub height_cm: f32,
    /// How broad the trunk and limbs are.
    pub build: Build,
    /// Its height over its head's. About 3 makes a child, and 6 a lanky adult.
    #[schemars(range(min = 2, max = 9))]
    pub heads_tall: f32,
    /// How far the back is bowed.
    #[schemars(range(min = 0, max = 1))]
    pub hunch: f32,
}

impl Default for Body {
    fn default() -> Body {
        Body {
            height_cm: 170.0,
            build: Build::Average,
            heads_tall: 4.6,
            hunch: 0.0,
        }
    }
}

/// How broad the trunk and the limbs are.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Build {
    Slim,
    Average,
    Stocky,
    Round,
}

/// A character's face and hair.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Head {
    /// The outline of the skull and jaw.
    pub shape: HeadShape,
    /// The hair style.
    pub hair: Hair,
    /// A moustache, a beard or stubble.
    pub facial_hair: FacialHair,
    /// The shape of the nose.
    pub nose: Nose,
    /// The shape of the eyes.
    pub eyes: Eyes,
}

/// The outline of the skull and the jaw.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum HeadShape {
    Round,
    #[default]
    Oval,
    Square,
    Pear,
}

/// A hair style.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Hair {
    Bald,
    #[default]
    Short,
    Bob,
    Bun,
    Ponytail,
    Curly,
    Spiky,
    Long,
}

/// Hair on the face. `walrus` is a heavy moustache.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum FacialHair {
    #[default]
    None,
    Walrus,
    Beard,
    Stubble,
}

/// The shape of a nose.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Nose {
    Button,
    #[default]
    Round,
    Pointed,
    Hooked,
    Broad,
}

/// The shape of the eyes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Eyes {
    #[default]
    Round,
    Wide,
    Almond,
    Hooded,
    Small,
}

/// One garment of a costume. The rig's wardrobe supplies whatever is left out.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Garment {
    /// What it is.
    pub kind: GarmentKind,
    /// Its colour; by default one that suits its kind.
    pub color: Option<Color>,
    /// The colour of its collar, cuffs, pattern and emblem; by default a tone of `color`.
    pub trim: Option<Color>,
    /// The length of its sleeves, for a garment with arms.
    pub sleeves: Option<Sleeves>,
    /// The length of garments with legs or a skirt.
    pub legs: Option<Legs>,
    /// Whether a garment on the trunk hangs open over what is under it.
    pub open: Option<bool>,
    /// Whether it has pockets. By default jackets, coats, coveralls, trousers and shorts do.
    pub pockets: Option<bool>,
    /// A pattern on its cloth, in the `trim` colour.
    pub pattern: Option<Pattern>,
    /// A badge on the chest, or on the front of a hat.
    pub emblem: Option<Emblem>,
    /// How scuffed and patched it is.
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

/// What a garment is.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum GarmentKind {
    Shirt,
    Sweater,
    Jacket,
    Coat,
    Dress,
    Coveralls,
    Trousers,
    Shorts,
    Skirt,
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
            Self::Shirt | Self::Sweater | Self::Jacket | Self::Coat | Self::Dress | Self::Coveralls
        )
    }

    /// Whether it has a tube for each leg.
    pub fn has_legs(self) -> bool {
        matches!(self, Self::Coveralls | Self::Trousers | Self::Shorts)
    }

    /// Whether it hangs round both legs.
    pub fn has_skirt(self) -> bool {
        matches!(self, Self::Coat | Self::Dress | Self::Skirt)
    }

    /// Whether it covers the crown of the head.
    pub fn is_hat(self) -> bool {
        matches!(self, Self::Cap | Self::Beanie | Self::Hat | Self::Helmet)
    }

    /// Whether it is cloth on the body, which may have pockets, a pattern and wear.
    pub fn is_cloth(self) -> bool {
        self.is_top() || self.has_legs() || self.has_skirt()
    }
}

/// The length of sleeves.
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

/// The shape of a badge.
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

/// How a character moves when nothing is asked of it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Persona {
    /// Quickens the breath, and enlarges the swing of a walk and the nods of speech.
    #[schemars(range(min = 0, max = 1))]
    pub energy: f32,
    /// How much it shifts its weight and glances about.
    #[schemars(range(min = 0, max = 1))]
    pub fidget: f32,
}

impl Default for Persona {
    fn default() -> Persona {
        Persona {
            energy: 0.5,
            fidget: 0.3,
        }
    }
}
