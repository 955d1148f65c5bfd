//! A scene's passes: the shorthand, and the graph that it stands for.

use crate::track::Track;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How a scene is lit beyond its cel shading. A pass is off unless it is named, and `{}` turns it on with its defaults.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Passes {
    pub ssao: Option<Ssao>,
    pub ssgi: Option<Ssgi>,
    pub lightmap: Option<Lightmap>,
    pub light_in_flight: Option<LightInFlight>,
    /// The nodes themselves, in any order, in place of the other keys.
    #[schemars(length(max = 64), extend("x-unique" = "id"))]
    pub graph: Vec<Node>,
}

/// Shade in the set's corners, found from the picture.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Ssao {
    /// How far off a thing can be and still shade a point.
    #[schemars(range(min = 0.01, max = 100))]
    pub radius_m: f32,
    /// What lies closer to a surface's own plane than this, as a sine, is ignored.
    #[schemars(range(min = 0, max = 0.9))]
    pub bias: f32,
    /// How dark the shade is.
    #[schemars(range(min = 0, max = 10))]
    pub strength: f32,
}

impl Default for Ssao {
    fn default() -> Ssao {
        Ssao {
            radius_m: 0.5,
            bias: 0.1,
            strength: 1.0,
        }
    }
}

/// Colour that surfaces in the picture throw on one another.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Ssgi {
    /// How far the colour is thrown.
    #[schemars(range(min = 0.01, max = 100))]
    pub radius_m: f32,
    /// What lies closer to a surface's own plane than this, as a sine, is ignored.
    #[schemars(range(min = 0, max = 0.9))]
    pub bias: f32,
    /// How bright it is.
    #[schemars(range(min = 0, max = 10))]
    pub strength: f32,
}

impl Default for Ssgi {
    fn default() -> Ssgi {
        Ssgi {
            radius_m: 1.5,
            bias: 0.1,
            strength: 1.0,
        }
    }
}

/// Light that is traced through the set once: the lamps' shadows, bounce, and shade in hollows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Lightmap {
    /// More give smoother bounce.
    #[schemars(range(min = 1, max = 50_000_000))]
    pub photons: u32,
    /// How often each is reflected.
    #[schemars(range(min = 0, max = 16))]
    pub bounces: u32,
    /// How widely each is spread where it lands. It softens the bounce, and does not change how much there is.
    #[schemars(range(min = 0.01, max = 100))]
    pub radius_m: f32,
    /// The finest detail. On a large set it grows, to keep within 150,000 texels.
    #[schemars(range(min = 0.01, max = 100))]
    pub texel_m: f32,
    /// How much hollows are darkened.
    #[schemars(range(min = 0, max = 1))]
    pub cavity: f32,
    /// Multiplies the baked light.
    #[schemars(range(min = 0, max = 100))]
    pub exposure: f32,
    /// Whether it is drawn as gradients, and not in steps as fine as the style's `bands`.
    pub smooth: bool,
}

impl Default for Lightmap {
    fn default() -> Lightmap {
        Lightmap {
            photons: 600_000,
            bounces: 3,
            radius_m: 0.5,
            texel_m: 0.07,
            cavity: 0.7,
            exposure: 1.0,
            smooth: false,
        }
    }
}

/// Shows the lightmap as a flash of all the lights spreads through the set.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LightInFlight {
    #[serde(flatten)]
    pub clock: Clock,
    #[serde(flatten)]
    pub pulse: Pulse,
}

/// The time since the flash.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Clock {
    /// In nanoseconds, in each of which light goes 0.3 m. By default, 8 for each second of the scene.
    pub time_ns: Option<Track<f32>>,
}

/// The flash whose light is in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Pulse {
    /// It rises for this long, and falls for as long. Slices this far apart add up to the whole of the light.
    #[schemars(range(min = 0.01, max = 10_000))]
    pub pulse_ns: f32,
    /// Multiplies a slice's light.
    #[schemars(range(min = 0, max = 1000))]
    pub gain: f32,
}

impl Default for Pulse {
    fn default() -> Pulse {
        Pulse {
            pulse_ns: 1.2,
            gain: 3.0,
        }
    }
}

/// One node of a graph. Besides `id` and `from` it has one key, which says what it is.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GraphNode")]
pub struct Node {
    /// Other nodes name it by this.
    pub id: String,
    #[serde(default)]
    pub from: Inputs,
    pub set: Option<Filter>,
    /// The shot's camera.
    pub camera: Option<Bare>,
    pub clock: Option<Clock>,
    pub lightmap: Option<Lightmap>,
    pub light_in_flight: Option<Pulse>,
    pub ssao: Option<Ssao>,
    pub ssgi: Option<Ssgi>,
    /// Draws the set's backdrop.
    pub backdrop: Option<Bare>,
    /// Draws the geometry, with its ink, shadows, decals and marks.
    pub scenery: Option<Bare>,
    /// Draws the geometry's glass.
    pub glass: Option<Bare>,
    /// Draws the actors and props.
    pub cast: Option<Bare>,
    /// Draws the scene's `fx`.
    pub effects: Option<Bare>,
    /// Flattens layers into the picture. A graph has one.
    pub output: Option<Bare>,
}

/// `{}`: it has no settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Bare {}

/// The ids of the nodes that are wired to this one.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Inputs {
    /// A `set`, or any layer.
    pub geometry: Option<String>,
    /// A `camera`, or any layer.
    pub camera: Option<String>,
    /// A `clock`.
    pub clock: Option<String>,
    /// For `output`, the layers to draw. For `scenery`, those whose actors throw shadows on it.
    #[schemars(length(max = 64))]
    pub layers: Vec<String>,
}

/// Some of the set's elements, each with those that hang on it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "ElementFilter")]
pub struct Filter {
    /// By default all of them, and an interior's ceiling and fourth wall.
    pub only: Option<Vec<String>>,
    /// Those to leave out.
    pub except: Vec<String>,
}
