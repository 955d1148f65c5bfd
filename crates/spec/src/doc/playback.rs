//! The keys with which a decal or an overlay layer plays a file from Rive, a tool for vector
//! animation. A file holds *artboards*, which are separate drawings, each with its own animations.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A Rive file, and the part of it to play.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(default, rename_all = "camelCase")]
pub struct Playback {
    /// A Rive animation to play, as a `.riv` file. In an overlay it starts with its `draw` op, and
    /// on a decal at the start of each scene.
    pub rive: Option<String>,
    /// The name of the artboard to show from the `rive` file. By default it is the first.
    pub artboard: Option<String>,
    /// The name of the animation (the timeline) to play from the `rive` file. By default it is the
    /// first.
    pub animation: Option<String>,
    /// Whether the `rive` animation repeats. By default it does as the file says.
    #[serde(rename = "loop")]
    pub looping: Option<bool>,
}

impl Playback {
    /// The JSON names of the keys that are given, among those that mean nothing without `rive`.
    pub(crate) fn given_settings(&self) -> impl Iterator<Item = &'static str> {
        let settings = [
            self.artboard.as_ref().map(|_| "artboard"),
            self.animation.as_ref().map(|_| "animation"),
            self.looping.map(|_| "loop"),
        ];
        settings.into_iter().flatten()
    }
}
