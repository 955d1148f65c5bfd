//! The staging warnings that a document can turn off.

use crate::Code;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The code of a staging warning.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
pub enum Allowance {
    #[serde(rename = "staging.speaker_off_screen")]
    SpeakerOffScreen,
    #[serde(rename = "staging.speaker_hidden")]
    SpeakerHidden,
    #[serde(rename = "staging.through_element")]
    ThroughElement,
    #[serde(rename = "staging.camera_inside")]
    CameraInside,
    #[serde(rename = "staging.crossed_line")]
    CrossedLine,
    #[serde(rename = "gesture.out_of_reach")]
    OutOfReach,
}

impl From<Allowance> for Code {
    fn from(allowance: Allowance) -> Code {
        match allowance {
            Allowance::SpeakerOffScreen => Code::SpeakerOffScreen,
            Allowance::SpeakerHidden => Code::SpeakerHidden,
            Allowance::ThroughElement => Code::ThroughElement,
            Allowance::CameraInside => Code::CameraInside,
            Allowance::CrossedLine => Code::CrossedLine,
            Allowance::OutOfReach => Code::OutOfReach,
        }
    }
}
