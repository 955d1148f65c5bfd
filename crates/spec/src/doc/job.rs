//! The job: what to render, and where to.

use super::included::Included;
use super::{Character, Effect, Gesture, Prop, Rig, Script, Set, Style, Timeline, Variant};
use crate::FrameList;
use crate::movie::MovieName;
use crate::pattern::FilePattern;
use reelwright_util::SizePx;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// What to render, and where to.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "RenderJob")]
pub struct Job {
    /// `"1.0"`. A newer minor version is read with a warning; another major version is refused.
    #[serde(default = "current_version")]
    pub schema_version: String,
    #[serde(default)]
    pub kind: JobKind,
    /// The frames to render; by default the whole episode. `stills` needs it.
    pub frames: Option<FrameList>,
    #[serde(default)]
    pub output: Output,
    #[serde(default)]
    pub backend: Backend,
    pub documents: Documents,
    /// Other cuts of the episode, by the name that `--variant` chooses.
    #[serde(default)]
    pub variants: BTreeMap<String, Variant>,
}

fn current_version() -> String {
    crate::SCHEMA_VERSION.into()
}

/// What a job makes.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum JobKind {
    /// The frames of an episode.
    #[default]
    Frames,
    /// The frames that `frames` picks out.
    Stills,
    /// A sheet of drawings for each character, and a line-up of the cast.
    ModelSheet,
    /// Each set from every side and from above, and in each of its lighting presets.
    SetViews,
    /// Small pictures of every shot, or of `frames`, with their numbers and names.
    ContactSheet,
}

impl JobKind {
    /// Whether it writes frames of the episode, which can also go into a movie.
    #[doc(hidden)]
    pub fn has_frames(self) -> bool {
        matches!(self, JobKind::Frames | JobKind::Stills)
    }
}

/// What draws the frames.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Backend {
    /// `wgpu` on a hardware adapter, otherwise `cpu`.
    #[default]
    Auto,
    /// The built-in rasteriser, whose bytes are the same on every machine.
    Cpu,
    /// A graphics adapter, hardware or software.
    Wgpu,
}

/// The files to write.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Output {
    /// The folder, relative to the job file. It is made if need be, and never emptied.
    pub dir: PathBuf,
    /// In pixels.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub width: u32,
    /// In pixels.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub height: u32,
    /// Writes RGBA with straight alpha, clear where the set has no backdrop, instead of RGB.
    pub transparent: bool,
    /// The names of the frames.
    pub pattern: FilePattern,
    /// Whether each frame is written as a PNG.
    pub png: bool,
    /// A movie of the frames, with their sound.
    pub movie: Option<MovieName>,
    /// Letters each frame with its number and its shot, for review.
    pub burn_in: bool,
}

impl Default for Output {
    fn default() -> Output {
        Output {
            dir: "out".into(),
            width: 1920,
            height: 1080,
            transparent: false,
            pattern: FilePattern::default(),
            png: true,
            movie: None,
            burn_in: false,
        }
    }
}

impl Output {
    pub fn size(&self) -> SizePx {
        SizePx::new(self.width, self.height)
    }
}

/// The show. Each document is an object, the path of a JSON file, or `library:NAME`.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Documents {
    // The style comes first so that its palette is known when the other documents are read.
    #[serde(default)]
    #[schemars(with = "Included<Style>")]
    pub style: Style,
    /// The places where scenes play.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Set>>", extend("x-unique" = "id"))]
    pub sets: Vec<Set>,
    /// The cast.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Character>>", extend("x-unique" = "id"))]
    pub characters: Vec<Character>,
    /// Rigs of the job's own, for characters to name. One with the id of a library rig takes its
    /// place.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Rig>>", length(max = 256), extend("x-unique" = "id"))]
    pub rigs: Vec<Rig>,
    /// Things for scenes to place, and for actors to pick up.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Prop>>", extend("x-unique" = "id"))]
    pub props: Vec<Prop>,
    /// Gestures of the job's own. One with the id of a library gesture takes its place.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Gesture>>", extend("x-unique" = "id"))]
    pub gestures: Vec<Gesture>,
    /// Effects, for scenes to play.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Effect>>", extend("x-unique" = "id"))]
    pub fx: Vec<Effect>,
    /// Scripts of the job's own, for sets and elements to use.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Script>>", length(max = 1000), extend("x-unique" = "id"))]
    pub scripts: Vec<Script>,
    /// Only a `model_sheet` or `set_views` can do without one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Included<Timeline>")]
    pub timeline: Option<Timeline>,
}
