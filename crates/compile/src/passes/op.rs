//! The kinds of node in a pass graph, and the kinds of wire between them.

use reelwright_motion::keys::Track;
use reelwright_spec::doc::{Filter, Lightmap, Pulse, Ssao, Ssgi};
use serde::Serialize;

/// What passes from one node to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wire {
    Geometry,
    Camera,
    Layer,
    Clock,
}

impl Wire {
    /// A layer carries the geometry and the camera that it was drawn with, and no clock.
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
    Set(Filter),
    Camera,
    /// The time since the lights were flashed, in nanoseconds. With no keys, it runs by itself.
    Clock(Option<Track<f32>>),
    Lightmap(Lightmap),
    LightInFlight(Pulse),
    Ssao(Ssao),
    Ssgi(Ssgi),
    Backdrop,
    Scenery,
    Glass,
    Cast,
    Effects,
    Output,
}

impl Op {
    /// Its key in a node.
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

    pub fn gives(&self) -> Wire {
        match self {
            Op::Set(_) => Wire::Geometry,
            Op::Camera => Wire::Camera,
            Op::Clock(_) => Wire::Clock,
            _ => Wire::Layer,
        }
    }

    /// The inputs that it must have.
    pub(super) fn needs(&self) -> &'static [Wire] {
        match self {
            Op::Set(_) | Op::Camera | Op::Clock(_) => &[],
            Op::Lightmap(_) => &[Wire::Geometry],
            Op::LightInFlight(_) => &[Wire::Geometry, Wire::Clock],
            Op::Output => &[Wire::Layer],
            _ => &[Wire::Geometry, Wire::Camera],
        }
    }

    /// Scenery may also take layers, whose figures then cast shadows on it.
    pub(super) fn takes(&self, port: Wire) -> bool {
        self.needs().contains(&port) || matches!((self, port), (Op::Scenery, Wire::Layer))
    }

    /// Whether its layer is only light on its geometry, which shows once a `scenery` draws that.
    pub fn is_light(&self) -> bool {
        matches!(
            self,
            Op::Lightmap(_) | Op::LightInFlight(_) | Op::Ssao(_) | Op::Ssgi(_)
        )
    }
}
