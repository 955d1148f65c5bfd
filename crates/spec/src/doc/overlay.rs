//! Overlays: titles, logos, flashes and subtitles on top of the finished picture.
//!
//! Each is a flat, named *layer*. A document lists operations, or *ops*, that draw, change and
//! remove layers. One op is a single JSON object, whose keys are split here between [`Overlay`],
//! [`LayerContent`] and [`LayerValues`].

use super::Playback;
use crate::cue::{Cue, Length, Moment};
use crate::value::{Color, Easing};
use glam::Vec2;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// One operation, or op, on the flat layers that lie over the picture: titles, logos, flashes and
/// subtitles. Its result stays until another op changes it.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Overlay {
    /// The frame on which the op applies. By default it is the start of the scene, or of the
    /// episode. Ops on one frame apply in the order in which they are written.
    #[schemars(with = "Option<Moment>")]
    pub frame: Option<Cue>,
    /// What to do to the layer.
    pub op: OverlayOp,
    /// The name of the layer. Every op but `clear` needs one.
    pub layer: Option<String>,
    /// What a `draw` op shows.
    #[serde(flatten)]
    pub content: LayerContent,
    /// The values that a `draw` or a `set` op gives the layer.
    #[serde(flatten)]
    pub values: LayerValues,
    /// For `animate`, the values that the layer ends with. `set` accepts its values here too.
    pub to: Option<LayerValues>,
    /// For `animate`, how many frames the change takes, or a cue for its end. By default it takes
    /// 12, or what is left of its `clock`.
    #[schemars(with = "Option<Length>")]
    pub frames: Option<Cue>,
    /// For `animate`, how the change speeds up and slows down. By default it is `linear`, or the
    /// ease of its `clock`.
    pub ease: Option<Easing>,
    /// For `animate`, a name that makes several animations end together. An op with `frames` starts
    /// the clock of this name, and an op without joins it.
    pub clock: Option<String>,
    /// For `animate`, whether the layer is removed when the change ends. It is cancelled if another
    /// op interrupts the animation.
    #[serde(default)]
    pub then_erase: bool,
}

/// What an overlay op does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum OverlayOp {
    /// Puts a layer on top, in place of any with the same name. If it is opaque and fills the
    /// picture, every layer under it is removed.
    Draw,
    /// Changes a layer's values, such as `alpha` or `rect`, at once.
    Set,
    /// Changes a layer's values gradually, to those in `to`.
    Animate,
    /// Removes one layer.
    Erase,
    /// Removes every layer.
    Clear,
}

/// What the layer of a `draw` op shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerContent {
    /// For `draw`, the colour of text, which is white by default. With nothing else to show, the
    /// layer is a rectangle of this colour.
    pub color: Option<Color>,
    /// For `draw`, a picture to show, as a PNG, JPEG, WebP, GIF or SVG file. An animated one plays
    /// from this op's `frame`.
    pub image: Option<String>,
    /// For `draw`, a Rive animation to show.
    #[serde(flatten)]
    pub playback: Playback,
    /// How an `image` or a `rive` animation is fitted into `rect`. By default it is `contain`.
    pub fit: Option<ImageFit>,
    /// Crops the `image` to `[x, y, width, height]`. Those are fractions of the image, or pixels if
    /// any is over 1. By default all of it shows.
    pub source_rect: Option<[f32; 4]>,
    /// Removes a green screen, or another backing colour, from the `image`.
    pub chroma_key: Option<ChromaKey>,
    /// For `draw`, text to show. It is wrapped to the width of `rect`, and shrinks if it would
    /// break a word or run off the frame.
    pub text: Option<String>,
    /// For `draw`, subtitles to show: `speech` for the text of the dialogue, or an SRT or WebVTT
    /// file, whose times count from this op's `frame`.
    pub subtitles: Option<String>,
    /// The font of `text` or `subtitles`, as a TrueType or OpenType file. By default it is the
    /// built-in font.
    pub font: Option<String>,
    /// The font size (one em), in pixels of a picture that is 1080 high. By default it is 72, or 48
    /// for subtitles.
    #[schemars(range(min = 1, max = 4000))]
    pub size_px1080: Option<f32>,
    /// The horizontal alignment of each line of text in `rect`. By default it is `center`.
    pub align: Option<Align>,
    /// The vertical alignment of the text in `rect`. By default it is `middle`, or `bottom` for
    /// subtitles.
    pub vertical_align: Option<VerticalAlign>,
    /// The distance from one line of text to the next, as a multiple of the font size. By default
    /// it is 1.2.
    #[schemars(range(min = 0.1, max = 20))]
    pub line_spacing: Option<f32>,
    /// An outline round the letters. By default only subtitles have one, and a width of 0 removes
    /// it.
    pub outline: Option<Outline>,
    /// The blend mode: how the layer's colours combine with what is under it. By default it is
    /// `normal`.
    pub blend: Option<LayerBlend>,
}

/// The values of an overlay layer that can be set and animated. Each is animated independently of
/// the others.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LayerValues {
    /// The layer's opacity, from 0 for invisible to 1 for solid. A new layer has 1.
    #[schemars(range(min = 0, max = 1))]
    pub alpha: Option<f32>,
    /// The layer's place: `[x, y, width, height]` as fractions of the picture, from its top left. A
    /// new layer fills the picture.
    #[schemars(with = "Option<[f32; 4]>", inner(range(min = -100, max = 100)))]
    pub rect: Option<[f32; 4]>,
    /// The `[x, y]` of the layer's `rect` alone, to move it without changing its size.
    #[schemars(with = "Option<[f32; 2]>", inner(range(min = -100, max = 100)))]
    pub position: Option<[f32; 2]>,
    /// A factor on the layer's size, about the middle of `rect`. A new layer has 1.
    #[schemars(range(min = 0, max = 100))]
    pub scale: Option<f32>,
    /// The layer's clockwise turn about the middle of `rect`, in degrees. A new layer has 0.
    pub rotation_deg: Option<f32>,
    /// A colour that multiplies the layer's own. A new layer has white, which changes nothing.
    pub tint: Option<Color>,
}

/// How an image is fitted into a rectangle of another shape.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum ImageFit {
    /// It keeps its proportions, and is as large as it can be with all of it showing.
    #[default]
    Contain,
    /// It keeps its proportions and fills the rectangle, and the rest is cut off.
    Cover,
    /// It is stretched to the rectangle's shape.
    Stretch,
}

impl ImageFit {
    /// The size of an image with the proportions of `shape`, once it is fitted to `rect` and before
    /// any of it is cut off.
    pub fn size_in(self, shape: Vec2, rect: Vec2) -> Vec2 {
        match self {
            ImageFit::Contain => shape * (rect / shape).min_element(),
            ImageFit::Cover => shape * (rect / shape).max_element(),
            ImageFit::Stretch => rect,
        }
    }
}

/// The horizontal alignment of text in its layer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Align {
    Left,
    #[default]
    Center,
    Right,
}

/// The vertical alignment of text in its layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum VerticalAlign {
    Top,
    Middle,
    Bottom,
}

/// A blend mode: how a layer's colours combine with what is under it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum LayerBlend {
    /// The layer covers what is under it.
    #[default]
    Normal,
    /// The colours are added, as light is.
    Add,
    /// The colours are multiplied, which darkens. White changes nothing.
    Multiply,
    /// The inverses of the colours are multiplied, which lightens. Black changes nothing.
    Screen,
}

/// An outline round the letters of an overlay's text.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Outline {
    /// The colour of the outline.
    pub color: Color,
    /// How far the outline reaches out from the letters, in pixels of a picture that is 1080 high.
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

/// The backing colour to remove from an image, such as a green screen. Give the colour alone, or
/// with settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum ChromaKey {
    Color(Color),
    Tuned(KeySettings),
}

impl ChromaKey {
    /// Its settings, which are the defaults if only a colour was written.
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

/// How a chroma key removes a backing colour. Distances between colours are on a scale where black
/// is 1 from white.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct KeySettings {
    /// The backing colour to remove.
    pub color: Color,
    /// Any colour within this distance of the backing becomes wholly transparent.
    #[schemars(range(min = 0, max = 1))]
    pub tolerance: f32,
    /// The width of the soft edge: colours fade back in over this further distance beyond
    /// `tolerance`.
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
