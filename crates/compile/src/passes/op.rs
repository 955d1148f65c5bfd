//! The kinds of node in a pass graph (a scene's render graph), and the kinds of wire between them.

use reelwright_motion::keys::Track;
use reelwright_spec::doc::{Filter, Lightmap, Pulse, Ssao, Ssgi};
use serde::Serialize;

/// What passes from one node to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wire {
    /// Some of the set's elements, with the indirect light computed for them so far.
    Geometry,
    /// The shot's camera.
    Camera,
    /// Things to draw.
    Layer,
    /// A time in nanoseconds, for light in flight.
    Clock,
}

impl Wire {
    /// Whether this kind of wire may be connected to `port`. A layer also carries the geometry and
    /// the camera that it was drawn with, but no clock.
    pub fn satisfies(self, port: Wire) -> bool {
        self == port || (self == Wire::Layer && port != Wire::Clock)
    }

    pub(super) fn name(self) -> &'static str {
        match self {
            Wire::Geometry => "geometry",
            Wire::Camera => "camera",
            Wire::Layer => "layer",
            Wire::Clock => "clock",
        }
    }
}

/// What a node does.
#[derive(Clone, Debug)]
pub enum Op {
    /// Selects elements of the set.
    Set(Filter),
    /// Gives the shot's camera.
    Camera,
    /// The time since the lights were flashed, in nanoseconds. With no keys, it advances at a
    /// constant rate.
    Clock(Option<Track<f32>>),
    /// Bakes indirect light by tracing photons.
    Lightmap(Lightmap),
    /// Transient rendering: shows only the baked light that arrives at the clock's time.
    LightInFlight(Pulse),
    /// Screen-space ambient occlusion.
    Ssao(Ssao),
    /// Screen-space global illumination.
    Ssgi(Ssgi),
    /// Draws what lies behind the set, such as the sky.
    Backdrop,
    /// Draws the geometry's elements.
    Scenery,
    /// Draws the geometry's glass elements.
    Glass,
    /// Draws the actors and the props.
    Cast,
    /// Draws particle effects.
    Effects,
    /// Merges its layers into the picture.
    Output,
}

impl Op {
    /// The JSON key that selects this op in a node.
    pub fn name(&self) -> &'static str {
        match self {
            Op::Set(_) => "set",
            Op::Camera => "camera",
            Op::Clock(_) => "clock",
            Op::Lightmap(_) => "lightmap",
            Op::LightInFlight(_) => "lightInFlight",
            Op::Ssao(_) => "ssao",
            Op::Ssgi(_) => "ssgi",
            Op::Backdrop => "backdrop",
            Op::Scenery => "scenery",
            Op::Glass => "glass",
            Op::Cast => "cast",
            Op::Effects => "effects",
            Op::Output => "output",
        }
    }

    /// The kind of wire that leaves the node.
    pub fn gives(&self) -> Wire {
        match self {
            Op::Set(_) => Wire::Geometry,
            Op::Camera => Wire::Camera,
            Op::Clock(_) => Wire::Clock,
            _ => Wire::Layer,
        }
    }

    /// The input ports that must be connected.
    pub(super) fn needs(&self) -> &'static [Wire] {
        match self {
            Op::Set(_) | Op::Camera | Op::Clock(_) => &[],
            Op::Lightmap(_) => &[Wire::Geometry],
            Op::LightInFlight(_) => &[Wire::Geometry, Wire::Clock],
            Op::Output => &[Wire::Layer],
            _ => &[Wire::Geometry, Wire::Camera],
        }
    }

    /// Whether the op has this input port. Scenery has an optional one for layers, whose actors
    /// then cast shadows on the scenery.
    pub(super) fn takes(&self, port: Wire) -> bool {
        self.needs().contains(&port) || matches!((self, port), (Op::Scenery, Wire::Layer))
    }

    /// Whether the op only adds light to its geometry. The light shows once a `scenery` node draws
    /// that geometry.
    pub fn is_light(&self) -> bool {
        matches!(
            self,
            Op::Lightmap(_) | Op::LightInFlight(_) | Op::Ssao(_) | Op::Ssgi(_)
        )
    }
}
