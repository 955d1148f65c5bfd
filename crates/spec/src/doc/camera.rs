//! A shot's camera: placed by hand, or framed automatically from what it should show.
//!
//! Focal lengths are those of a full-frame camera, whose film is 36 mm wide and 24 mm high.

use crate::track::Track;
use crate::value::{Target, Xyz};
use glam::Vec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

const FILM_WIDTH_MM: f32 = 36.0;
const FILM_HEIGHT_MM: f32 = 24.0;

/// A shot's camera. Place it with `positionM` and `lookAtM`, tie it to a target with `follow` and
/// `lookAt`, or let `frame` choose it. Those last three are worked out into plain keys when the
/// scene is first needed.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct CameraRig {
    /// Where the camera is, as `[x, y, z]` in metres. By default it is at `[0, 1.5, 5]`.
    pub position_m: Option<Track<Xyz>>,
    /// The point that the camera looks at, as `[x, y, z]` in metres. By default it is `[0, 1, 0]`.
    pub look_at_m: Option<Track<Xyz>>,
    /// The focal length in millimetres, as on a full-frame camera, whose film is 36 mm by 24. A
    /// longer lens zooms in. By default it is 35, or with `frame`, whatever suits the shot.
    pub lens_mm: Option<Track<LensMm>>,
    /// Which side of the 36 mm by 24 film fills the picture.
    pub fit: Fit,
    /// The camera's roll in degrees, for a tilted horizon. A positive angle turns the camera
    /// clockwise, as seen from behind it. By default it is level.
    pub roll_deg: Option<Track<f32>>,
    /// Camera shake: a hand-held wobble, or a jolt. By default there is none.
    pub shake: Option<Shake>,
    /// A target to keep in the middle of the picture, in place of `lookAtM`.
    pub look_at: Option<Target>,
    /// Makes the camera travel with a target, in place of `positionM`.
    pub follow: Option<Follow>,
    /// Automatic framing: names what to show, and the camera is chosen to suit. It takes the place
    /// of `positionM`, `lookAtM`, `lookAt` and `follow`.
    pub frame: Option<Framing>,
}

impl CameraRig {
    /// Where a camera is if nothing places it.
    pub const DEFAULT_POSITION_M: Vec3 = Vec3::new(0.0, 1.5, 5.0);
    /// What a camera looks at if nothing aims it.
    pub const DEFAULT_LOOK_AT_M: Vec3 = Vec3::new(0.0, 1.0, 0.0);
    /// The focal length of a camera that has neither `lensMm` nor `frame`.
    pub const DEFAULT_LENS_MM: f32 = 35.0;
}

/// Which side of the camera's film, which is 36 mm by 24, fills the picture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// The film's 36 mm span the picture's width, so a taller picture shows more above and below.
    #[default]
    Width,
    /// The film's 24 mm span the picture's height, so a wider picture shows more at the sides.
    Height,
}

impl Fit {
    /// The pixels that one millimetre of the film covers, in a picture of this size.
    pub fn px_per_mm(self, size: reelwright_util::SizePx) -> f32 {
        match self {
            Fit::Width => size.width as f32 / FILM_WIDTH_MM,
            Fit::Height => size.height as f32 / FILM_HEIGHT_MM,
        }
    }
}

/// A focal length, in millimetres.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
pub struct LensMm(#[schemars(range(min = LensMm::MIN, max = LensMm::MAX))] pub f32);

impl LensMm {
    /// The shortest lens that a camera may have.
    pub const MIN: f32 = 4.0;
    /// The longest lens that a camera may have.
    pub const MAX: f32 = 2000.0;
}

/// Camera shake: a hand-held wobble, or a jolt.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Shake {
    /// The furthest that the camera strays from its position, in metres.
    #[schemars(range(min = 0, max = 10))]
    pub amplitude: f32,
    /// How fast the camera shakes: about how many times a second it changes direction.
    #[schemars(range(min = 0, max = 1000))]
    pub frequency_hz: f32,
    /// The random seed for the shake's path. By default it is made from the timeline's `seed` and
    /// the shot's `id`.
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

/// A tracking shot. The camera travels with a target, and looks at it unless `lookAt` or `lookAtM`
/// says otherwise.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Follow {
    /// What the camera travels with.
    pub target: Target,
    /// The camera's place, measured from the target along the world's axes, as `[x, y, z]` in
    /// metres.
    #[serde(default = "default_offset_m")]
    pub offset_m: Xyz,
    /// How smoothly the camera moves. The target's path is averaged over this many frames before
    /// and after each frame, so 0 follows it exactly.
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

/// Automatic framing: a shot that is described by who is in it. Reelwright chooses the camera's
/// position, direction and lens.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Framing {
    /// The actors, props, elements or points that the shot must show.
    #[schemars(length(min = 1, max = 64))]
    pub subjects: Vec<Target>,
    /// How close the shot is. It is made wider if that is needed to hold every subject.
    #[serde(default)]
    pub size: ShotSize,
    /// For an over-the-shoulder shot, the actor whose shoulder is in the foreground, as `actor:ID`.
    /// It cannot be one of the `subjects`.
    pub over: Option<Target>,
    /// The direction from which the subjects are seen, in degrees: 0 is from +Z and 90 from +X. By
    /// default it is chosen.
    #[schemars(range(min = -360, max = 360))]
    pub from_deg: Option<f32>,
    /// How far the camera looks down on them, in degrees. By default it is chosen.
    #[schemars(range(min = -85, max = 85))]
    pub above_deg: Option<f32>,
}

/// How much of an actor an automatically framed shot shows.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum ShotSize {
    /// The whole figure, at about half the height of the picture.
    Wide,
    /// The figure from head to foot.
    Full,
    /// The figure from the hips up.
    #[default]
    Medium,
    /// The head and chest. The picture is 2.7 heads high.
    Close,
    /// The head and shoulders. The picture is 1.9 heads high.
    Tight,
    /// The face. The picture is 1.3 heads high.
    ExtremeClose,
}
