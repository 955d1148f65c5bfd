//! A Rive file, and what of it is played.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(default, rename_all = "camelCase")]
pub struct Playback {
    /// A `.riv` file to play: in a layer from its `draw`, and on a decal from the start of each scene.
    pub rive: Option<String>,
    /// Rive: the artboard's name; by default the first.
    pub artboard: Option<String>,
    /// Rive: the name of one of its timelines; by default the first.
    pub animation: Option<String>,
    /// Rive: whether it repeats; by default as the file says.
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
}

impl Playback {
    /// Of the keys that mean nothing without `rive`, those that are given.
    pub(crate) fn given_settings(&self) -> impl Iterator<Item = &'static str> {
        let settings = [
            self.artboard.as_ref().map(|_| "artboard"),
            self.animation.as_ref().map(|_| "animation"),
            self.looping.map(|_| "loop"),
        ];
        settings.into_iter().flatten()
    }
}
