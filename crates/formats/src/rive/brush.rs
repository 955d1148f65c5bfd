//! Reads the solid colour or the gradient of a fill or a stroke in a Rive artboard.

use super::names::{Key, Kind};
use super::pose::Pose;
use glam::Affine2;
use reelwright_draw::art::{Brush, GradientShape};
use reelwright_util::Srgba;

/// The grey that Rive gives to a solid colour whose value is left out.
const DEFAULT_COLOR: Srgba = Srgba::rgb(0x747474);

const COLOR_KINDS: [Kind; 3] = [
    Kind::SOLID_COLOR,
    Kind::LINEAR_GRADIENT,
    Kind::RADIAL_GRADIENT,
];

/// The brush of a paint, faded to `opacity`, or `None` if the paint has no colour.
///
/// A gradient's ends are given in its shape's space, and `path_from_shape` takes them to that of
/// the path that will be filled.
pub(super) fn brush(
    pose: &Pose,
    paint: usize,
    path_from_shape: Affine2,
    opacity: f32,
) -> Option<Brush> {
    let source = pose.children_of_kind(paint, &COLOR_KINDS).next()?;
    let shape = match pose.kind(source) {
        Kind::LINEAR_GRADIENT => GradientShape::Linear,
        Kind::RADIAL_GRADIENT => GradientShape::Radial,
        _ => {
            let color = pose.color(source, Key::COLOR, DEFAULT_COLOR);
            return Some(Brush::Solid(color.faded(opacity)));
        }
    };

    let start = pose.vector(source, [Key::START_X, Key::START_Y], 0.0);
    let end = pose.vector(source, [Key::END_X, Key::END_Y], 0.0);
    let own_opacity = pose.number(source, Key::GRADIENT_OPACITY, 1.0);
    Some(Brush::Gradient {
        shape,
        from: path_from_shape.transform_point2(start),
        to: path_from_shape.transform_point2(end),
        stops: stops(pose, source, opacity * own_opacity.clamp(0.0, 1.0)),
    })
}

/// Each stop's position, from 0 to 1, and its colour. Stops can be animated past each other, so
/// they are sorted on every frame.
fn stops(pose: &Pose, gradient: usize, opacity: f32) -> Vec<(f32, Srgba)> {
    let mut stops = Vec::new();
    for stop in pose.children_of_kind(gradient, &[Kind::GRADIENT_STOP]) {
        let position = pose.number(stop, Key::STOP_SHARE, 0.0).clamp(0.0, 1.0);
        let color = pose.color(stop, Key::STOP_COLOR, Srgba::WHITE);
        stops.push((position, color.faded(opacity)));
    }
    stops.sort_by(|(first, _), (second, _)| first.total_cmp(second));
    stops
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rive::test_file::{artboard_of, child_of};

    #[test]
    fn stops_are_clamped_and_sorted() {
        let artboard = artboard_of(&[
            child_of(0, Kind::LINEAR_GRADIENT),
            child_of(1, Kind::GRADIENT_STOP).with(Key::STOP_SHARE, 1.5),
            child_of(1, Kind::GRADIENT_STOP).with(Key::STOP_COLOR, Srgba::BLACK),
        ]);
        let stops = stops(&Pose::at(&artboard, 0.0), 1, 1.0);
        assert_eq!(stops, [(0.0, Srgba::BLACK), (1.0, Srgba::WHITE)]);
    }
}
