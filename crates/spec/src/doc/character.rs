//! A character's design: its body, head, costume and colours.
//!
//! A character only chooses among named parts, such as a `bob` or a `jacket`. What each part looks
//! like is in its *rig*, which is a document that a family of characters shares.

use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The design of a character: its body, face, clothes and colours. Only `id` is needed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(extend("x-palette" = "own"))]
pub struct Character {
    /// The character's name in an actor's `character`. An actor with the same `id` plays it by
    /// default.
    pub id: String,
    /// The name that is printed on its model sheet. By default it is the `id`.
    pub name: Option<String>,
    /// The rig that poses and draws it, which decides whether it is a flat drawing or a 3D figure.
    #[serde(default)]
    pub rig: RigChoice,
    /// Its height, build and proportions.
    #[serde(default)]
    pub body: Body,
    /// Its face and hair.
    #[serde(default)]
    pub head: Head,
    /// Its clothes, from the innermost out. By default it wears a shirt, trousers and shoes.
    #[serde(default = "default_costume")]
    #[schemars(length(max = 32))]
    pub costume: Vec<Garment>,
    /// Its named colours: `skin`, `hair`, `iris`, and any of your own, which its costume can use as
    /// `@name`.
    #[serde(default)]
    pub palette: BTreeMap<String, Color>,
    /// How lively it is in the movements that are added automatically, such as breathing and
    /// fidgets.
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
    /// The id of the rig: `biped_toon.v1` for a flat drawing, `biped_3d.v1` for a 3D figure, or one
    /// of `documents.rigs`.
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

/// A character's height, build and proportions.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Body {
    /// The height to the top of the skull when standing straight, in centimetres.
    #[schemars(range(min = 40, max = 400))]
    pub height_cm: f32,
    /// How broad the trunk and the limbs are.
    pub build: Build,
    /// The height, counted in heads. About 3 makes a child, and 6 a lanky adult.
    #[schemars(range(min = 2, max = 9))]
    pub heads_tall: f32,
    /// How bent the back is. 0 is straight, and 0.7 is very bent.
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

/// How broad a character's trunk and limbs are.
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
    /// The outline of the skull and the jaw.
    pub shape: HeadShape,
    /// The hair style. Its colour is `hair` in the character's `palette`.
    pub hair: Hair,
    /// A moustache, a beard or stubble.
    pub facial_hair: FacialHair,
    /// The shape of the nose.
    pub nose: Nose,
    /// The shape of the eyes. Their colour is `iris` in the character's `palette`.
    pub eyes: Eyes,
}

/// The outline of a character's skull and jaw.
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

/// Hair on a character's face. `walrus` is a heavy moustache.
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

/// One garment of a character's costume. Whatever is left out takes the default for its `kind`,
/// from the rig's `wardrobe`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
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

    pub fn is_footwear(self) -> bool {
        matches!(self, GarmentKind::Shoes | GarmentKind::Boots)
    }

    /// Whether it is cloth on the body, which may have pockets, a pattern and wear.
    pub fn is_cloth(self) -> bool {
        self.is_top() || self.has_legs() || self.has_skirt()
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

/// How lively a character is in the movements that are added automatically.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Persona {
    /// How energetic the character is. More quickens its breath, and enlarges the swing of its walk
    /// and its nods as it speaks.
    #[schemars(range(min = 0, max = 1))]
    pub energy: f32,
    /// How much the character shifts its weight and glances about.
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
