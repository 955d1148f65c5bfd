//! The event by which a scene plays an effect: which one, where, when and how strongly.
//!
//! A [`Cue`] is a frame, written as a number or as a moment of a line of dialogue.

use crate::cue::{Cue, Length, Moment};
use crate::doc::defaults::one;
use crate::track::Track;
use crate::value::{Target, Xyz};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The id of the built-in effect that every job can play without listing it.
pub const SPARKS: &str = "sparks.v1";

/// An event that plays an effect in a scene, at some place and time.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct EffectEvent {
    /// The effect to play: `fx.ID` for one of `documents.fx`, or the built-in `sparks.v1`.
    pub effect: String,
    /// The frame on which the effect starts. By default it starts with the scene.
    #[schemars(with = "Option<Moment>")]
    pub start_frame: Option<Cue>,
    /// For how many frames particles are born, or a cue for the end. Those in the air then finish
    /// their lives. By default the effect is not cut short.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// Where the effect happens, as `[x, y, z]` in metres. It is measured from `at` or `parent` if
    /// there is one, and otherwise from the world's origin.
    pub position_m: Option<Track<Xyz>>,
    /// A target for the effect to start from. `positionM` is measured from where that is when the
    /// effect starts.
    pub at: Option<Target>,
    /// The id of an element for the effect to ride on, in place of `at`. The effect moves, turns
    /// and is hidden with it, and `positionM` is measured along its axes.
    pub parent: Option<String>,
    /// The turn of the whole effect about the vertical, in degrees.
    #[serde(default)]
    pub yaw_deg: f32,
    /// A factor on the size of the whole effect. It multiplies all of its lengths.
    #[serde(default = "one")]
    #[schemars(range(min = 0.001, max = 1000))]
    pub scale: f32,
    /// The effect's strength. At 0 there are half as many particles as at 1, and the flash, glows
    /// and beams are half as bright.
    #[serde(default = "one")]
    #[schemars(range(min = 0, max = 1))]
    pub intensity: f32,
    /// The random seed for its particles. By default it is made from the timeline's `seed` and the
    /// event's place in the list.
    pub seed: Option<u32>,
}

impl EffectEvent {
    /// The id of the effect that it plays. It is `None` unless the name is `sparks.v1` or starts
    /// with `fx.`.
    pub fn effect_id(&self) -> Option<&str> {
        if self.effect.eq_ignore_ascii_case(SPARKS) {
            Some(SPARKS)
        } else {
            self.effect.strip_prefix("fx.")
        }
    }
}
