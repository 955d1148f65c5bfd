//! Works out where a shape's markers, such as its arrowheads, go, and which way they point.

use super::element::Element;
use super::outline::Vertex;
use glam::{DAffine2, DVec2};
use roxmltree::Node;
use svgtypes::{Angle, FuncIRI};

/// The properties that name a marker for the first vertex, those between, and the last.
const PROPERTIES: [&str; 3] = ["marker-start", "marker-mid", "marker-end"];

/// The ids of the markers that an element has or inherits, in the order of [`PROPERTIES`].
pub(super) fn ids<'a>(element: &Element<'a, '_>) -> [Option<&'a str>; 3] {
    PROPERTIES.map(|property| {
        let link = element.inherited(&[property, "marker"])?;
        Some(FuncIRI::from_str(link).ok()?.0)
    })
}

/// A marker's `orient`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Orientation {
    AlongPath,
    /// As `AlongPath`, but backwards at the path's start.
    Outward,
    FixedDeg(f64),
}

impl Orientation {
    pub fn of(marker: Node) -> Orientation {
        match marker.attribute("orient").unwrap_or_default() {
            "auto" => Orientation::AlongPath,
            "auto-start-reverse" => Orientation::Outward,
            angle => Orientation::FixedDeg(angle.parse().map_or(0.0, |a: Angle| a.to_degrees())),
        }
    }

    pub fn is_fixed_and_turned(self) -> bool {
        matches!(self, Orientation::FixedDeg(angle_deg) if angle_deg != 0.0)
    }

    /// Takes a marker that points along +X from the origin to its place at a vertex.
    pub fn placement(self, vertex: &Vertex, is_start: bool) -> DAffine2 {
        let x_axis = match self {
            Orientation::FixedDeg(angle_deg) => DVec2::from_angle(angle_deg.to_radians()),
            Orientation::Outward if is_start => -bisector(vertex),
            Orientation::AlongPath | Orientation::Outward => bisector(vertex),
        };
        DAffine2::from_cols(x_axis, x_axis.perp(), vertex.point)
    }
}

/// Which of [`ids`] a vertex takes.
pub(super) fn id_index(vertex_index: usize, vertex_count: usize) -> usize {
    match vertex_index {
        0 => 0,
        _ if vertex_index + 1 < vertex_count => 1,
        _ => 2,
    }
}

/// The direction half way between those in which the path arrives and leaves.
fn bisector(vertex: &Vertex) -> DVec2 {
    match (vertex.arriving, vertex.leaving) {
        (Some(arriving), Some(leaving)) => (arriving + leaving).normalize_or(arriving.perp()),
        (arriving, leaving) => arriving.or(leaving).unwrap_or(DVec2::X),
    }
}
