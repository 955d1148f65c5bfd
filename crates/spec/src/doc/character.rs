//! A character's design: its body, head, costume and colours.
//!
//! A character only chooses among named parts, such as a `bob` or a `jacket`. What each part looks
//! like is in its *rig*, which is a document that a family of characters shares.

use super::rig::schema::ListOf;
use super::{Animal, Garment, GarmentKind, WornArt};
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
    /// The rig that poses and draws it: a flat drawing, a 3D figure, an animal, or a file of your
    /// own.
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
    /// Other costumes, by name, which an actor's `outfit` changes to.
    #[serde(default)]
    #[schemars(with = "BTreeMap<String, ListOf<Garment, 0, 32>>")]
    pub outfits: BTreeMap<String, Vec<Garment>>,
    /// Pictures of your own that it wears, such as a logo, a badge or a mask.
    #[serde(default)]
    #[schemars(length(max = 16))]
    pub art: Vec<WornArt>,
    /// The proportions, ears, muzzle, tail and markings of a character on `quadruped_toon.v1`.
    #[serde(default)]
    pub animal: Animal,
    /// Its named colours: `skin`, `hair` and `iris`; for an animal `fur`, `pale`, `dark`, `nose`,
    /// `iris` and `collar`; and any of your own, which its costume can use as `@name`.
    #[serde(default)]
    pub palette: BTreeMap<String, Color>,
    /// How lively it is in the movements that are added automatically, such as breathing and
    /// fidgets.
    #[serde(default)]
    pub persona: Persona,
}

impl Character {
    /// The name by which an actor's `outfit` means the character's `costume`.
    pub const OWN_OUTFIT: &str = "default";

    /// The `costume` and then the `outfits`, each with its name.
    pub fn costumes(&self) -> impl Iterator<Item = (&str, &[Garment])> {
        let others = self
            .outfits
            .iter()
            .map(|(name, it)| (name.as_str(), &it[..]));
        [(Self::OWN_OUTFIT, &self.costume[..])]
            .into_iter()
            .chain(others)
    }
}

/// What a character wears unless it says otherwise.
pub fn default_costume() -> Vec<Garment> {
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
    /// The id of the rig: `biped_toon.v1` for a flat drawing, `biped_3d.v1` for a 3D figure,
    /// `quadruped_toon.v1` for an animal, `puppet.v1` for your own layered drawing, `model.v1` for
    /// your own rigged model, or one of `documents.rigs`.
    pub template: String,
    /// For a puppet, its SVG file. For a model, its glTF, GLB or VRM file.
    pub file: Option<String>,
    /// For a puppet, the name of the layer for each role that was not recognised, such as
    /// `{"Head": "Kopf"}`.
    pub layers: BTreeMap<String, String>,
    /// For a model, the name of the bone for each role that was not recognised, such as
    /// `{"leftUpperArm": "Bone.004"}`.
    pub bones: BTreeMap<String, String>,
    /// For a model, which of the file's own animations to play for a gait, a posture or a gesture,
    /// such as `{"walk": "Walking", "stand": "Idle", "wave": "Hello"}`.
    pub clips: BTreeMap<String, String>,
    /// The names of a puppet's layers, or of a model's nodes, that are not drawn.
    pub hide: Vec<String>,
}

impl RigChoice {
    pub(super) const DEFAULT_TEMPLATE: &str = "biped_toon.v1";
}

impl Default for RigChoice {
    fn default() -> RigChoice {
        RigChoice {
            template: RigChoice::DEFAULT_TEMPLATE.into(),
            file: None,
            layers: BTreeMap::new(),
            bones: BTreeMap::new(),
            clips: BTreeMap::new(),
            hide: Vec::new(),
        }
    }
}

/// A character's height, build and proportions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Body {
    /// The height to the top of the skull when standing straight, or to the top of a puppet's
    /// drawing, in centimetres. By default it is 170, or 65 on four legs, or a VRM's own height.
    #[schemars(range(min = 20, max = 400))]
    pub height_cm: Option<f32>,
    /// How broad the trunk and the limbs are.
    pub build: Build,
    /// The height, counted in heads. About 3 makes a child, and 6 a lanky adult.
    #[schemars(range(min = 2, max = 9))]
    pub heads_tall: f32,
    /// How bent the back is. 0 is straight, and 0.7 is very bent.
    #[schemars(range(min = 0, max = 1))]
    pub hunch: f32,
    /// How broad the shoulders are against the hips, as a multiple of what is usual for the build.
    #[schemars(range(min = 0.8, max = 1.6))]
    pub shoulders: f32,
}

impl Default for Body {
    fn default() -> Body {
        Body {
            height_cm: None,
            build: Build::Average,
            heads_tall: 4.6,
            hunch: 0.0,
            shoulders: 1.0,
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
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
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
    /// The size of the eyes, as a multiple of what is usual for their shape.
    #[schemars(range(min = 0.6, max = 1.5))]
    pub eye_size: f32,
    /// How far the eyes are raised, in head heights. Low eyes make a face young. By default they
    /// are lowered for a character who is under 3.5 heads tall.
    #[schemars(range(min = -0.12, max = 0.08))]
    pub eye_line: Option<f32>,
    /// The shape of the eyebrows.
    pub brows: Brows,
    /// The width of the mouth, as a multiple of what is usual.
    #[schemars(range(min = 0.7, max = 1.5))]
    pub mouth_width: f32,
    /// How full the lips are. At 0 the mouth is only a line.
    #[schemars(range(min = 0, max = 1))]
    pub lips: f32,
    /// The shape of the chin.
    pub chin: Chin,
    /// How lined the face is. As it rises, cheek creases come first, then forehead lines and crow's
    /// feet.
    #[schemars(range(min = 0, max = 1))]
    pub age: f32,
}

impl Default for Head {
    fn default() -> Head {
        Head {
            shape: HeadShape::default(),
            hair: Hair::default(),
            facial_hair: FacialHair::default(),
            nose: Nose::default(),
            eyes: Eyes::default(),
            eye_size: 1.0,
            eye_line: None,
            brows: Brows::default(),
            mouth_width: 1.0,
            lips: 0.0,
            chin: Chin::default(),
            age: 0.0,
        }
    }
}

/// The shape of the eyebrows.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Brows {
    Thin,
    #[default]
    Plain,
    Bushy,
    Block,
}

/// The shape of a chin.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Chin {
    #[default]
    Plain,
    Receding,
    Pointed,
    Jutting,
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
    Dot,
}

/// How lively a character is in the movements that are added automatically.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Persona {
    /// How energetic the character is. It chooses the way that the character stands. More also
    /// quickens its breath, and enlarges the swing of its walk and its gestures as it speaks.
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
