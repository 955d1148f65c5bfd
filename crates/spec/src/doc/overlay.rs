//! Titles, flashes and subtitles: the ops that change a list of layers over the picture.

use super::Playback;
use crate::cue::{Cue, Length, Moment};
use crate::value::{Color, Easing};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One change to the list of layers. It holds from its frame on.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overlay {
    /// By default the start of the scene, or of the episode. Ops on one frame are applied in the order written.
    #[schemars(with = "Option<Moment>")]
    pub frame: Option<Cue>,
    pub op: OverlayOp,
    /// The layer's name. Only `clear` needs none.
    pub layer: Option<String>,
    #[serde(flatten)]
    pub content: LayerContent,
    #[serde(flatten)]
    pub values: LayerValues,
    /// `animate`: the values to reach. `set` takes them here too.
    pub to: Option<LayerValues>,
    /// `animate`: how long it takes; by default 12, or what is left of its `clock`.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// `animate`: how it gets there; by default `linear`, or as its `clock` does.
    pub ease: Option<Easing>,
    /// `animate`: with `frames`, starts the clock of this name. Without, joins it, and so ends when it ends.
    pub clock: Option<String>,
    /// `animate`: erases the layer on arrival, unless another op has taken over by then.
    #[serde(default)]
    pub then_erase: bool,
}

/// What an op does to the list of layers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OverlayOp {
    /// Puts a layer on top, in place of any of that name. An opaque one that fills the frame drops all that are under it.
    Draw,
    /// Changes a layer's values at once.
    Set,
    /// Takes a layer's values from where they are to others.
    Animate,
    /// Removes a layer.
    Erase,
    /// Removes every layer.
    Clear,
}

/// What a `draw` shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerContent {
    /// Alone, it fills `rect`. It is also the colour of text, by default white.
    pub color: Option<Color>,
    /// A PNG, JPEG, WebP or SVG file.
    pub image: Option<String>,
    #[serde(flatten)]
    pub playback: Playback,
    /// How an image or a Rive file goes into `rect`; by default `contain`.
    pub fit: Option<ImageFit>,
    /// The part of the image to show, as `[x, y, width, height]`: shares of it, or pixels if any is over 1.
    pub source_rect: Option<[f32; 4]>,
    /// A colour to take out of the image.
    pub chroma_key: Option<ChromaKey>,
    /// It is wrapped to the width of `rect`.
    pub text: Option<String>,
    /// Text that follows the dialogue: `speech`, or an SRT or WebVTT file whose time 0 is this op's frame.
    pub subtitles: Option<String>,
    /// A TrueType or OpenType file; by default the bundled font.
    pub font: Option<String>,
    /// The height of an em; by default 72, or 48 for subtitles.
    #[schemars(range(min = 1, max = 4000))]
    pub size_px1080: Option<f32>,
    /// Where each line goes across `rect`; by default `center`.
    pub align: Option<Align>,
    /// Where the text goes down `rect`; by default `middle`, or `bottom` for subtitles.
    pub vertical_align: Option<VerticalAlign>,
    /// From one line to the next, in ems; by default 1.2.
    #[schemars(range(min = 0.1, max = 20))]
    pub line_spacing: Option<f32>,
    /// A line round the letters. Subtitles have one unless its width is 0.
    pub outline: Option<Outline>,
    /// How it meets what is under it; by default `normal`.
    pub blend: Option<LayerBlend>,
}

/// What can be set and animated. Each one moves by itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerValues {
    /// From 0, unseen, to 1, which is the default.
    #[schemars(range(min = 0, max = 1))]
    pub alpha: Option<f32>,
    /// `[x, y, width, height]` as shares of the frame, from its top left; by default all of it.
    #[schemars(with = "Option<[f32; 4]>", inner(range(min = -100, max = 100)))]
    pub rect: Option<[f32; 4]>,
    /// The first two numbers of `rect`, alone.
    #[schemars(with = "Option<[f32; 2]>", inner(range(min = -100, max = 100)))]
    pub position: Option<[f32; 2]>,
    /// About the middle of `rect`.
    #[schemars(range(min = 0, max = 100))]
    pub scale: Option<f32>,
    /// Clockwise, about the middle of `rect`.
    pub rotation_deg: Option<f32>,
    /// Multiplies its colours.
    pub tint: Option<Color>,
}

/// How an image goes into a rectangle of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ImageFit {
    /// All of it shows.
    #[default]
    Contain,
    /// It fills the rectangle, and the rest is cut off.
    Cover,
    /// It is pulled to the rectangle's shape.
    Stretch,
}

impl ImageFit {
    /// The whole size of something of this shape, once it is fitted to a rectangle.
    pub fn size_in(self, shape: Vec2, rect: Vec2) -> Vec2 {
        match self {
            ImageFit::Contain => shape * (rect / shape).min_element(),
            ImageFit::Cover => shape * (rect / shape).max_element(),
            ImageFit::Stretch => rect,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Left,
    #[default]
    Center,
    Right,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VerticalAlign {
    Top,
    Middle,
    Bottom,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LayerBlend {
    #[default]
    Normal,
    Add,
    Multiply,
    Screen,
}

/// A line round letters.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Outline {
    /// The colour of the line.
    pub color: Color,
    /// How far it reaches out from the letters.
    #[schemars(range(min = 0, max = 200))]
    pub width_px1080: f32,
}

impl Default for Outline {
    fn default() -> Outline {
        Outline {
            color: Color::rgb(0x17121c),
            width_px1080: 4.0,
        }
    }
}

/// A backing colour, alone or with settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ChromaKey {
    Color(Color),
    Tuned(KeySettings),
}

impl ChromaKey {
    pub fn settings(self) -> KeySettings {
        match self {
            ChromaKey::Color(color) => KeySettings {
                color,
                ..KeySettings::default()
            },
            ChromaKey::Tuned(settings) => settings,
        }
    }
}

/// How a backing colour is taken out. The distance from black to white is 1.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KeySettings {
    /// The backing.
    pub color: Color,
    /// Any colour this near it is taken out wholly.
    #[schemars(range(min = 0, max = 1))]
    pub tolerance: f32,
    /// Colours fade back in over this much further.
    #[schemars(range(min = 0, max = 1))]
    pub softness: f32,
}

impl Default for KeySettings {
    fn default() -> KeySettings {
        KeySettings {
            color: Color::rgb(0x00ff00),
            tolerance: 0.1,
            softness: 0.08,
        }
    }
}
