//! What an actor's face does: its expression, where it looks, and any mess on it.
//!
//! Each is a list of *blend keys*, which start a change from whatever came before. The types here
//! are those keys' contents. [`Blended::Bare`] is the one value that may be written in place of the
//! whole list, as in `"expression": "happy"`.

use crate::doc::defaults::one;
use crate::track::Blended;
use crate::value::{Color, Target};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A facial expression.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Emotion {
    #[default]
    Neutral,
    Happy,
    Sad,
    Angry,
    Surprised,
    Afraid,
    Disgusted,
    Smug,
    Worried,
    Tired,
    Laughing,
    Embarrassed,
    Skeptical,
    Determined,
}

/// The expression that one of an actor's `expression` keys changes to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct ExpressionCue {
    /// The expression to show.
    pub value: Emotion,
    /// How strong the expression is, from 0 for a neutral face to 1 for the full expression.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
}

impl Blended for ExpressionCue {
    type Bare = Emotion;
}

impl From<Emotion> for ExpressionCue {
    fn from(value: Emotion) -> ExpressionCue {
        ExpressionCue {
            value,
            intensity: 1.0,
        }
    }
}

/// How much of an actor's body turns to look at something.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum LookWith {
    /// Only the eyes turn.
    Eyes,
    /// The eyes and the head turn.
    #[default]
    Head,
    /// The eyes, the head and the body turn.
    Body,
}

/// What one of an actor's `look` keys turns it toward.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct LookCue {
    /// What to look at. With `null` the actor looks straight ahead.
    pub target: Option<Target>,
    /// How much of the body turns to look.
    #[serde(default)]
    pub with: LookWith,
}

impl Blended for LookCue {
    type Bare = Option<Target>;
}

impl From<Option<Target>> for LookCue {
    fn from(target: Option<Target>) -> LookCue {
        LookCue {
            target,
            with: LookWith::default(),
        }
    }
}

/// What an actor's face is dirtied with.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum MessKind {
    Soot,
    Dust,
    Sand,
    Mud,
    Paint,
    Snow,
    Cream,
}

/// The mess that one of an actor's `mess` keys changes to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct MessCue {
    /// What the mess is made of. By default it is the same as in the key before.
    pub kind: Option<MessKind>,
    /// The colour of the mess. By default it is the usual colour of its `kind`.
    pub color: Option<Color>,
    /// How much of the face is covered, from 0 to 1. The mess spreads from the cheeks, and covers
    /// the face from 0.7. A key with 0 wipes the face, and the mess keeps its kind and colour as it
    /// fades.
    #[serde(default = "default_cover")]
    #[schemars(range(min = 0, max = 1))]
    pub cover: f32,
}

impl Blended for MessCue {
    type Bare = MessKind;
}

impl From<MessKind> for MessCue {
    fn from(kind: MessKind) -> MessCue {
        MessCue {
            kind: Some(kind),
            color: None,
            cover: default_cover(),
        }
    }
}

fn default_cover() -> f32 {
    0.6
}
