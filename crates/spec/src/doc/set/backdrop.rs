//! The background that shows beyond a set.

use crate::value::Color;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The background that shows beyond a set.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Backdrop {
    /// Whether the background is stars, a sky with clouds, or one colour.
    pub kind: BackdropKind,
    /// The random seed that places the stars or the clouds.
    #[serde(default)]
    pub seed: u32,
    /// The colour of space, of the sky overhead, or of the whole background. By default it suits
    /// the `kind`.
    pub color: Option<Color>,
}

/// A kind of background.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum BackdropKind {
    /// Stars in space.
    #[serde(rename = "starfield.v1")]
    Starfield,
    /// A sky with clouds.
    #[serde(rename = "sky.v1")]
    Sky,
    /// One plain colour.
    Color,
}
