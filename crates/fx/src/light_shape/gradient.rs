//! Builds a shape of light as a mesh of quads with coloured corners.
//!
//! A gradient is a list of *stops*, from the inside of the shape out. A *rib* is a line along which
//! that gradient runs, such as one radius of a glow. Joining each stop on one rib to the same stop
//! on the next makes a strip of quads.

use crate::billboard::ColoredPoint;
use crate::color::whitened;
use reelwright_util::Srgba;

/// One stop of a gradient. Each field is from 0 to 1.
#[derive(Clone, Copy)]
pub struct Stop {
    /// How far out along a rib it is.
    pub position: f32,
    pub opacity: f32,
    /// How far the shape's colour is mixed toward white, as the hottest part of a light is.
    pub whiteness: f32,
}

impl Stop {
    pub const fn new(position: f32, opacity: f32, whiteness: f32) -> Stop {
        Stop {
            position,
            opacity,
            whiteness,
        }
    }

    /// The colour at this stop, in a shape of this colour.
    pub fn color(self, shape_color: Srgba) -> Srgba {
        whitened(shape_color, self.whiteness).faded(self.opacity)
    }
}

/// The quads between each pair of neighbouring ribs. `point_at` places a stop on a rib, and only it
/// needs to know what a `Rib` is.
pub fn quads_between<Rib: Copy>(
    rib_pairs: impl IntoIterator<Item = (Rib, Rib)>,
    stops: &[Stop],
    point_at: impl Fn(Rib, Stop) -> ColoredPoint,
) -> Vec<[ColoredPoint; 4]> {
    let mut quads = Vec::new();
    for (first, second) in rib_pairs {
        for (&inner, &outer) in stops.iter().zip(&stops[1..]) {
            quads.push([
                point_at(first, inner),
                point_at(first, outer),
                point_at(second, outer),
                point_at(second, inner),
            ]);
        }
    }
    quads
}
