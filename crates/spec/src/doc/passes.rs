//! A scene's lighting passes, and the render graph that they are a short way to write.
//!
//! A *pass* adds one kind of light to the set's plain cel shading. The *render graph* is a list of
//! nodes, each of which takes its inputs from others. Four kinds of value pass between nodes:
//! *geometry* (elements of the set), a camera, a clock, and a *layer* (things to draw).

use crate::track::Track;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The lighting passes that a scene adds to plain cel shading. They light only the set. A pass is
/// off unless it is given, and `{}` turns it on with its default settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Passes {
    /// Turns on screen-space ambient occlusion: soft shade in corners and creases.
    pub ssao: Option<Ssao>,
    /// Turns on screen-space global illumination: colour that bounces between nearby surfaces.
    pub ssgi: Option<Ssgi>,
    /// Turns on baked lighting: shadows from lamps, bounced light, and shade in hollows.
    pub lightmap: Option<Lightmap>,
    /// Shows light travelling through the set, as if it were filmed in extreme slow motion.
    pub light_in_flight: Option<LightInFlight>,
    /// A render graph of your own, in place of the other keys. Its nodes may be in any order.
    #[schemars(length(max = crate::limits::GRAPH_NODES), extend("x-unique" = "id"))]
    pub graph: Vec<Node>,
}

/// Screen-space ambient occlusion (SSAO). It darkens the set's corners and creases, and knows only
/// what is in view.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Ssao {
    /// How far away a surface can be and still shade another, in metres.
    #[schemars(range(min = 0.01, max = 100))]
    pub radius_m: f32,
    /// Keeps a flat surface from shading itself. Anything that rises from the surface at an angle
    /// whose sine is less than this is ignored.
    #[schemars(range(min = 0, max = 0.9))]
    pub bias: f32,
    /// A factor on how dark the shade is.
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

/// Screen-space global illumination (SSGI). Surfaces of the set throw their colour onto those near
/// them. It knows only what is in view.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Ssgi {
    /// How far a surface throws its colour, in metres.
    #[schemars(range(min = 0.01, max = 100))]
    pub radius_m: f32,
    /// Keeps a flat surface from lighting itself. Anything that rises from the surface at an angle
    /// whose sine is less than this is ignored.
    #[schemars(range(min = 0, max = 0.9))]
    pub bias: f32,
    /// A factor on how bright the bounced colour is.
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

/// Baked lighting. Photons are traced through the set once for each lighting preset, which gives
/// shadows from lamps, bounced light, and shade in hollows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Lightmap {
    /// How many photons are traced. More make the bounced light less blotchy, and the bake slower.
    #[schemars(range(min = 1, max = crate::limits::PHOTONS))]
    pub photons: u32,
    /// How many times each photon may be reflected.
    #[schemars(range(min = 0, max = 16))]
    pub bounces: u32,
    /// How widely each photon's light is spread where it lands, in metres. A larger radius softens
    /// the bounced light, and does not change its brightness.
    #[schemars(range(min = 0.01, max = 100))]
    pub radius_m: f32,
    /// The size of one cell (texel) of the lightmap, in metres. Smaller cells give sharper shadows.
    /// On a large set they are made larger, to keep within 150,000 cells.
    #[schemars(range(min = 0.01, max = 100))]
    pub texel_m: f32,
    /// How much hollows are darkened. At 0 they are not.
    #[schemars(range(min = 0, max = 1))]
    pub cavity: f32,
    /// A factor on the brightness of the baked light.
    #[schemars(range(min = 0, max = 100))]
    pub exposure: f32,
    /// Whether the light is drawn as smooth gradients. Otherwise it comes in steps, which are finer
    /// if the style has more `bands`.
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

/// Shows light itself travelling. All the lights flash at time 0, and the set shows only the light
/// that is arriving at `timeNs`. A `lightmap` beside it sets the quality.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct LightInFlight {
    /// The moment that is shown.
    #[serde(flatten)]
    pub clock: Clock,
    /// The length and the brightness of the flash.
    #[serde(flatten)]
    pub pulse: Pulse,
}

/// The time since the flash, for light in flight.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Clock {
    /// The time since the flash, in nanoseconds. Light travels 0.3 m in each. By default it
    /// advances by 8 for each second of the scene.
    pub time_ns: Option<Track<f32>>,
}

/// The flash that light in flight shows.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Pulse {
    /// The length of the flash, in nanoseconds: it rises for this long, and falls for as long.
    /// Step `timeNs` by this much for each frame, and no light is skipped.
    #[schemars(range(min = 0.01, max = 10_000))]
    pub pulse_ns: f32,
    /// A factor on the brightness of the light in flight.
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

/// One node of a render graph. Besides `id` and `from` it has exactly one key, which says what kind
/// of node it is and holds its settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(rename = "GraphNode")]
pub struct Node {
    /// The node's name in other nodes' `from`.
    pub id: String,
    /// The nodes that it takes its inputs from.
    #[serde(default)]
    pub from: Inputs,
    /// Makes a node that gives geometry: the whole set, or some of its elements.
    pub set: Option<Filter>,
    /// Makes a node that gives the shot's camera.
    pub camera: Option<Bare>,
    /// Makes a node that gives the time for a `lightInFlight` node.
    pub clock: Option<Clock>,
    /// Makes a node that bakes light onto its `geometry`. It draws nothing by itself.
    pub lightmap: Option<Lightmap>,
    /// Makes a node that gives a `lightmap` node's light at the one moment that its `clock` reads.
    pub light_in_flight: Option<Pulse>,
    /// Makes a node that adds ambient occlusion to its `geometry`.
    pub ssao: Option<Ssao>,
    /// Makes a node that adds bounced colour to its `geometry`.
    pub ssgi: Option<Ssgi>,
    /// Makes a node that draws the set's backdrop.
    pub backdrop: Option<Bare>,
    /// Makes a node that draws its `geometry`, with outlines, shadows, decals and damage.
    pub scenery: Option<Bare>,
    /// Makes a node that draws the glass in its `geometry`.
    pub glass: Option<Bare>,
    /// Makes a node that draws the actors and the props.
    pub cast: Option<Bare>,
    /// Makes a node that draws the scene's `fx`.
    pub effects: Option<Bare>,
    /// Makes the node that combines `layers` into the picture. A graph has exactly one.
    pub output: Option<Bare>,
}

/// An empty object, `{}`, for a kind of node that has no settings.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
pub struct Bare {}

/// The inputs of a node in a render graph. Each is the id of another node.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
pub struct Inputs {
    /// The node that gives the elements to work on: a `set` node, or any layer, which carries its
    /// geometry along.
    pub geometry: Option<String>,
    /// The node that gives the camera: a `camera` node, or any layer, which carries its camera
    /// along.
    pub camera: Option<String>,
    /// The `clock` node that gives the time to a `lightInFlight` node.
    pub clock: Option<String>,
    /// For an `output` node, the layers to draw. For a `scenery` node, the layers whose actors cast
    /// shadows on it.
    #[schemars(length(max = 64))]
    pub layers: Vec<String>,
}

/// Chooses some of the set's elements for a render graph. An element's children go with it.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, rename_all = "camelCase")]
#[schemars(rename = "ElementFilter")]
pub struct Filter {
    /// The ids of the elements to keep. By default all are kept, with an interior's ceiling and
    /// fourth wall.
    pub only: Option<Vec<String>>,
    /// The ids of the elements to leave out.
    pub except: Vec<String>,
}
