//! The staging warnings that a document can turn off.
//!
//! A *staging warning* reports a fault in where the actors or the camera are, such as a speaker who
//! is out of frame. If the fault is intended, an `allow` list names the warning's code.

use crate::Code;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The code of a staging warning, which an `allow` list turns off.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Allowance {
    /// A speaker's face is outside the picture for most of a line.
    #[serde(rename = "staging.speaker_off_screen")]
    SpeakerOffScreen,
    /// A speaker's face is behind an element or another actor for most of a line.
    #[serde(rename = "staging.speaker_hidden")]
    SpeakerHidden,
    /// An actor walks through an element that is not its own seat.
    #[serde(rename = "staging.through_element")]
    ThroughElement,
    /// An actor walks through another.
    #[serde(rename = "staging.through_actor")]
    ThroughActor,
    /// The camera is inside an element.
    #[serde(rename = "staging.camera_inside")]
    CameraInside,
    /// A cut breaks the 180-degree rule, so that two speakers swap places on the screen.
    #[serde(rename = "staging.crossed_line")]
    CrossedLine,
    /// A hand ends more than 2 cm from its target, its partner or its prop, or takes a prop from
    /// behind the back.
    #[serde(rename = "gesture.out_of_reach")]
    OutOfReach,
}

impl From<Allowance> for Code {
    fn from(allowance: Allowance) -> Code {
        match allowance {
            Allowance::SpeakerOffScreen => Code::SpeakerOffScreen,
            Allowance::SpeakerHidden => Code::SpeakerHidden,
            Allowance::ThroughElement => Code::ThroughElement,
            Allowance::ThroughActor => Code::ThroughActor,
            Allowance::CameraInside => Code::CameraInside,
            Allowance::CrossedLine => Code::CrossedLine,
            Allowance::OutOfReach => Code::OutOfReach,
        }
    }
}
