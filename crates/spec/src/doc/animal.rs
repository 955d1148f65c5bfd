//! The design of a character that stands on four legs.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// An animal's proportions, ears, muzzle, tail and markings.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Animal {
    /// The length of its body, as a multiple of what is usual.
    #[schemars(range(min = 0.7, max = 1.8))]
    pub length: f32,
    /// The length of its legs, as a multiple of what is usual.
    #[schemars(range(min = 0.55, max = 1.6))]
    pub legs: f32,
    /// The size of its head, as a multiple of what is usual.
    #[schemars(range(min = 0.6, max = 1.4))]
    pub head_size: f32,
    /// The shape of its ears.
    pub ears: Ears,
    /// The shape of its muzzle.
    pub muzzle: Muzzle,
    /// The shape of its tail.
    pub tail: Tail,
    /// The patches on its fur. `saddle`, `spots`, `stripes`, `ears` and `eye_patch` take the
    /// palette's `dark`, and the others its `pale`.
    #[schemars(length(max = 16))]
    pub markings: Vec<Marking>,
    /// Whether it has whiskers.
    pub whiskers: bool,
    /// Whether it wears a collar, in the palette's `collar`.
    pub collar: bool,
}

impl Default for Animal {
    fn default() -> Animal {
        Animal {
            length: 1.0,
            legs: 1.0,
            head_size: 1.0,
            ears: Ears::Floppy,
            muzzle: Muzzle::Medium,
            tail: Tail::Tapered,
            markings: vec![Marking::Muzzle],
            whiskers: false,
            collar: false,
        }
    }
}

/// The shape of an animal's ears.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Ears {
    Floppy,
    Pointed,
    Round,
    Long,
}

/// The shape of an animal's muzzle.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Muzzle {
    Short,
    Medium,
    Long,
}

/// The shape of an animal's tail.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Tail {
    Tapered,
    Long,
    Bushy,
    Curled,
    Stub,
}

/// A patch on an animal's fur.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum Marking {
    Muzzle,
    Blaze,
    Chest,
    Socks,
    TailTip,
    Saddle,
    Spots,
    Stripes,
    Ears,
    EyePatch,
}
