//! The colours and gradients that fill a path.

use glam::Vec2;
use reelwright_util::Srgba;
use reelwright_util::math::ramp;

/// What a path is filled with.
#[derive(Clone, Debug, PartialEq)]
pub enum Brush {
    Solid(Srgba),
    /// A gradient between two points in the path's own space.
    Gradient {
        shape: GradientShape,
        from: Vec2,
        to: Vec2,
        /// Offsets in rising order, each with its colour. An offset is 0 at `from` and 1 at `to`.
        /// The first and last colours carry on beyond their offsets.
        stops: Vec<(f32, Srgba)>,
    },
}

/// The shape of a gradient's lines of equal colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientShape {
    /// Straight lines, at right angles to the line from `from` to `to`.
    Linear,
    /// Circles centred on `from`.
    Radial,
}

impl Brush {
    /// The colour at a point in the path's own space.
    pub fn color_at(&self, point: Vec2) -> Srgba {
        match *self {
            Brush::Solid(color) => color,
            Brush::Gradient {
                shape,
                from,
                to,
                ref stops,
            } => {
                let offset = match shape {
                    GradientShape::Linear => {
                        (point - from).dot(to - from) / from.distance_squared(to)
                    }
                    GradientShape::Radial => point.distance(from) / from.distance(to),
                };
                gradient_color(stops, offset)
            }
        }
    }
}

/// A gradient's colour at an offset. A gradient with no stops is transparent.
pub(crate) fn gradient_color(stops: &[(f32, Srgba)], offset: f32) -> Srgba {
    let Some(last) = stops.last() else {
        return Srgba([0; 4]);
    };
    let next = stops.partition_point(|&(stop_offset, _)| stop_offset <= offset);
    let (from_offset, from_color) = stops[next.saturating_sub(1)];
    let (to_offset, to_color) = *stops.get(next).unwrap_or(last);
    from_color.mix(to_color, ramp(from_offset, to_offset, offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    const DARK_GREY: Srgba = Srgba::rgb(0x404040);
    const GREY: Srgba = Srgba::rgb(0x808080);

    /// Black at the origin, and grey at x = 10.
    fn gradient(shape: GradientShape) -> Brush {
        Brush::Gradient {
            shape,
            from: Vec2::ZERO,
            to: Vec2::new(10.0, 0.0),
            stops: vec![(0.0, Srgba::BLACK), (1.0, GREY)],
        }
    }

    #[test]
    fn a_linear_gradient_changes_only_along_its_axis_and_between_its_ends() {
        let brush = gradient(GradientShape::Linear);
        assert_eq!(brush.color_at(Vec2::new(5.0, 99.0)), DARK_GREY);
        assert_eq!(brush.color_at(Vec2::new(-5.0, 0.0)), Srgba::BLACK);
        assert_eq!(brush.color_at(Vec2::new(15.0, 0.0)), GREY);
    }

    #[test]
    fn a_radial_gradient_changes_with_distance() {
        let brush = gradient(GradientShape::Radial);
        assert_eq!(brush.color_at(Vec2::new(-3.0, 4.0)), DARK_GREY);
    }

    #[test]
    fn a_gradient_with_no_stops_is_transparent() {
        assert_eq!(gradient_color(&[], 0.5).alpha(), 0.0);
    }
}
