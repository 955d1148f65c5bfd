//! The job: the top-level JSON file, which says what to draw and where to put it.

use super::included::Included;
use super::set::Kit;
use super::{Character, Effect, Gesture, Prop, Rig, Script, Set, Style, Timeline, Variant};
use crate::FrameList;
use crate::movie::MovieName;
use crate::pattern::FilePattern;
use reelwright_util::SizePx;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;

/// A job: the JSON file that says what to draw and where to put it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(title = "RenderJob")]
pub struct Job {
    /// The version of the job format. A newer minor version than `1.0` is read if all of its keys
    /// are known, and another major version is refused.
    #[serde(default = "current_version")]
    pub schema_version: String,
    /// What to make: the episode's frames, some stills, or pictures for review.
    #[serde(default)]
    pub kind: JobKind,
    /// The frames to render, such as `0-47`. By default they are the whole episode. A job of
    /// `stills` must give them.
    pub frames: Option<FrameList>,
    /// The folder, the size and the formats of the files to write.
    #[serde(default)]
    pub output: Output,
    /// Whether the frames are drawn on the CPU or the GPU.
    #[serde(default)]
    #[schemars(with = "Backend", extend("default" = Backend::default()))]
    pub backend: Option<Backend>,
    /// The show itself: its style, sets, characters and timeline.
    pub documents: Documents,
    /// Other versions of the episode, such as a tall one for phones. Each key is a name for
    /// `--variant`.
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
    /// The frames of the episode.
    #[default]
    Frames,
    /// Only the frames that the job's `frames` lists.
    Stills,
    /// A sheet of drawings of each character from every side, and a line-up of them all.
    ModelSheet,
    /// Pictures of each set from every side, from above, and in each of its lighting presets.
    SetViews,
    /// Pages of small pictures of every shot, or of the job's `frames`, with their numbers and
    /// names.
    ContactSheet,
}

impl JobKind {
    /// Whether it writes frames of the episode, which can also go into a movie.
    #[doc(hidden)]
    pub fn has_frames(self) -> bool {
        matches!(self, JobKind::Frames | JobKind::Stills)
    }
}

/// What draws the frames: the CPU or a GPU.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Backend {
    /// The fastest that works on this machine: `wgpu` if there is a hardware GPU that the job fits,
    /// and otherwise `cpu`.
    Auto,
    /// The built-in software rasteriser. Its output has the same bytes on every machine.
    #[default]
    Cpu,
    /// A graphics adapter, which may be a GPU or a software driver.
    Wgpu,
}

/// The files that a job writes.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Output {
    /// The output folder, relative to the job's file. It is made if need be, and belongs to this
    /// job. Your own files in it are left alone.
    pub dir: PathBuf,
    /// The width of the picture, in pixels.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub width: u32,
    /// The height of the picture, in pixels.
    #[schemars(range(min = 1, max = SizePx::MAX_SIDE))]
    pub height: u32,
    /// Whether frames are RGBA with straight alpha, and not RGB. They are then transparent where
    /// the set has no backdrop.
    pub transparent: bool,
    /// The file name of each frame, with `####` or `%04d` for its number.
    pub pattern: FilePattern,
    /// Whether each frame is written as a PNG. Turn it off to get only the `movie`.
    pub png: bool,
    /// The file name of a movie to write, with sound. Its ending chooses the format. By default
    /// there is no movie.
    pub movie: Option<MovieName>,
    /// Whether each frame has its number, scene and shot printed on it, for review.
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
    /// The size of the picture.
    pub fn size(&self) -> SizePx {
        SizePx::new(self.width, self.height)
    }
}

/// The documents that make up a show. Each is written in place as an object, as the path of a JSON
/// file, or as `library:NAME`. An object with `"extends": "library:NAME"` is that document with
/// some fields changed.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Documents {
    // The style comes first so that its palette is known when the other documents are read.
    /// The look of the whole show: its shading, outlines, timing and film effects.
    #[serde(default)]
    #[schemars(with = "Included<Style>")]
    pub style: Style,
    /// The places where scenes happen.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Set>>", extend("x-unique" = "id"))]
    pub sets: Vec<Set>,
    /// Your own pieces of furniture, beside the library's.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Kit>>", length(max = 1000), extend("x-unique" = "id"))]
    pub kits: Vec<Kit>,
    /// The characters that actors can play.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Character>>", extend("x-unique" = "id"))]
    pub characters: Vec<Character>,
    /// Your own rigs, for characters to name in `rig.template`. One with the id of a library rig
    /// replaces it.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Rig>>", length(max = 256), extend("x-unique" = "id"))]
    pub rigs: Vec<Rig>,
    /// The things that scenes can place and actors can pick up.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Prop>>", extend("x-unique" = "id"))]
    pub props: Vec<Prop>,
    /// Your own gestures, beside the library's. One with the id of a library gesture replaces it.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Gesture>>", extend("x-unique" = "id"))]
    pub gestures: Vec<Gesture>,
    /// The effects that scenes can play, such as smoke or rain.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Effect>>", extend("x-unique" = "id"))]
    pub fx: Vec<Effect>,
    /// Your own scripts, for sets and elements to use beside the built-in ones.
    #[serde(default)]
    #[schemars(with = "Vec<Included<Script>>", length(max = 1000), extend("x-unique" = "id"))]
    pub scripts: Vec<Script>,
    /// TrueType or OpenType files for letters that the built-in font lacks, such as those of
    /// Japanese or Hindi. They are tried in order, for all titles, subtitles, decals and SVG text.
    #[serde(default)]
    #[schemars(length(max = 64))]
    pub fonts: Vec<String>,
    /// The episode: its scenes, shots, sound and titles. It is required unless the job's `kind` is
    /// `model_sheet` or `set_views`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Included<Timeline>")]
    pub timeline: Option<Timeline>,
}
