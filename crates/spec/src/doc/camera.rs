//! A shot's camera: placed by hand, or found from what it should show.

use crate::track::Track;
use crate::value::{Target, Xyz};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// A camera. `lookAt`, `follow` and `frame` become plain keys when the job loads.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct CameraRig {
    /// By default `[0, 1.5, 5]`.
    pub position_m: Option<Track<Xyz>>,
    /// By default `[0, 1, 0]`.
    pub look_at_m: Option<Track<Xyz>>,
    /// The focal length, on a film back 36 mm by 24. By default 35, or with `frame` whatever suits the shot.
    pub lens_mm: Option<Track<LensMm>>,
    /// Which side of the film back is fitted to the frame.
    pub fit: Fit,
    /// Positive turns the camera clockwise, as seen from behind it.
    pub roll_deg: Option<Track<f32>>,
    pub shake: Option<Shake>,
    /// Something to keep in the middle of the frame, in place of `lookAtM`.
    pub look_at: Option<Target>,
    /// Something to travel with, in place of `positionM`.
    pub follow: Option<Follow>,
    /// What to show, in place of all four of those.
    pub frame: Option<Framing>,
}

impl CameraRig {
    pub const DEFAULT_POSITION_M: Vec3 = Vec3::new(0.0, 1.5, 5.0);
    pub const DEFAULT_LOOK_AT_M: Vec3 = Vec3::new(0.0, 1.0, 0.0);
    pub const DEFAULT_LENS_MM: f32 = 35.0;
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    #[default]
    Width,
    Height,
}

impl Fit {
    /// The pixels that one millimetre of the film back covers.
    pub fn px_per_mm(self, size: reelwright_util::SizePx) -> f32 {
        if self == Fit::Width {
            size.width as f32 / 36.0
        } else {
            size.height as f32 / 24.0
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct LensMm(#[schemars(range(min = LensMm::MIN, max = LensMm::MAX))] pub f32);

impl LensMm {
    pub const MIN: f32 = 4.0;
    pub const MAX: f32 = 2000.0;
}

/// A hand-held wobble, or a jolt.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shake {
    /// The furthest that the camera strays, in metres.
    #[schemars(range(min = 0, max = 10))]
    pub amplitude: f32,
    /// How often it changes direction.
    #[schemars(range(min = 0, max = 1000))]
    pub frequency_hz: f32,
    /// Chooses the wobble; by default made from the timeline's seed.
    pub seed: Option<u32>,
}

impl Default for Shake {
    fn default() -> Shake {
        Shake {
            amplitude: 0.02,
            frequency_hz: 8.0,
            seed: None,
        }
    }
}

/// Travels with a target, and looks at it unless told to look elsewhere.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Follow {
    /// What to travel with.
    pub target: Target,
    /// From the target to the camera, along the world's axes.
    #[serde(default = "default_offset_m")]
    pub offset_m: Xyz,
    /// The target's path is averaged over this many frames before and after each one.
    #[serde(default = "default_smooth_frames")]
    #[schemars(range(max = 1000))]
    pub smooth_frames: u32,
}

fn default_offset_m() -> Xyz {
    Xyz::new(0.0, 0.0, 4.0)
}

fn default_smooth_frames() -> u32 {
    12
}

/// A shot asked for by its subjects.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Framing {
    /// The actors, props, elements or points to show.
    #[schemars(length(min = 1, max = 64))]
    pub subjects: Vec<Target>,
    #[serde(default)]
    pub size: ShotSize,
    /// An actor to look over the shoulder of.
    pub over: Option<Target>,
}

/// How much of a subject shows. A shot is made wider if that is what it takes to hold every subject.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ShotSize {
    /// The figure is about half the frame's height.
    Wide,
    /// From head to foot.
    Full,
    /// From the hips up.
    #[default]
    Medium,
    /// Head and shoulders.
    Close,
    /// The face.
    ExtremeClose,
}
