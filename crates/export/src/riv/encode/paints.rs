//! Writes the fills and strokes of a Rive shape, with their colours keyed.
//!
//! In Rive, a fill or a stroke is a child of its shape. It has a child of its own that gives its
//! colour: either a solid colour, or a gradient whose children are its stops.
//!
//! A *track* is the shape's history, with one sample for each frame. Every sample has the same
//! kinds of paint in the same order, so the first sample decides which objects are written.

use super::artboard::{Animator, ObjectId};
use crate::riv::paint::{Gradient, Paint};
use crate::riv::track::Track;
use reelwright_draw::art::{FillRule, GradientShape};
use reelwright_formats::rive::format::Record;
use reelwright_formats::rive::names::{Key, Kind, choice};

/// An error in a gradient's ends shows much less than one in an outline, so it may be this many
/// times as large.
const GRADIENT_END_TOLERANCE_FACTOR: f32 = 4.0;

/// How far a stop may be from its true position, as a fraction of its gradient's length.
const STOP_POSITION_TOLERANCE: f32 = 1.0 / 512.0;

/// How far keyed lengths may stray.
#[derive(Clone, Copy)]
pub(super) struct Tolerances {
    pub stroke_width_px: f32,
    /// For a point in the shape's own space.
    pub own_space: f32,
}

/// Adds a track's paints to its shape, from the bottom up.
pub(super) fn write(
    track: &Track,
    tolerances: Tolerances,
    shape: ObjectId,
    animator: &mut Animator,
) {
    for (index, first) in track.first().paints.iter().enumerate() {
        let by_frame = track.samples.iter().map(|sample| &sample.paints[index]);

        let paint = if let Paint::Fill { rule, .. } = first {
            animator.artboard.add(fill_record(*rule), shape)
        } else {
            let stroke = animator.artboard.add(stroke_record(), shape);
            let widths_px = by_frame.clone().filter_map(Paint::stroke_width_px);
            animator.number(
                stroke,
                Key::THICKNESS,
                widths_px,
                tolerances.stroke_width_px,
            );
            stroke
        };

        if first.gradient().is_some() {
            let gradients: Vec<_> = by_frame.filter_map(Paint::gradient).collect();
            write_gradient(&gradients, tolerances, paint, animator);
        } else {
            let color = animator.artboard.add(Record::new(Kind::SOLID_COLOR), paint);
            animator.color(color, Key::COLOR, by_frame.filter_map(Paint::solid_color));
        }
    }
}

fn fill_record(rule: FillRule) -> Record {
    let record = Record::new(Kind::FILL);
    match rule {
        FillRule::NonZero => record,
        FillRule::EvenOdd => record.with(Key::FILL_RULE, choice::EVEN_ODD),
    }
}

fn stroke_record() -> Record {
    Record::new(Kind::STROKE)
        .with(Key::CAP, choice::ROUND)
        .with(Key::JOIN, choice::ROUND)
        .with(Key::STROKE_SCALES, false)
}

/// Adds a gradient to a fill, given the gradient on each frame.
fn write_gradient(
    by_frame: &[Gradient],
    tolerances: Tolerances,
    fill: ObjectId,
    animator: &mut Animator,
) {
    let first = &by_frame[0];
    let kind = match first.shape {
        GradientShape::Linear => Kind::LINEAR_GRADIENT,
        GradientShape::Radial => Kind::RADIAL_GRADIENT,
    };
    let gradient = animator.artboard.add(Record::new(kind), fill);

    let tolerance = tolerances.own_space * GRADIENT_END_TOLERANCE_FACTOR;
    let mut key_coordinate = |property: Key, coordinate: fn(&Gradient) -> f32| {
        animator.number(
            gradient,
            property,
            by_frame.iter().map(coordinate),
            tolerance,
        );
    };
    key_coordinate(Key::START_X, |gradient| gradient.from.x);
    key_coordinate(Key::START_Y, |gradient| gradient.from.y);
    key_coordinate(Key::END_X, |gradient| gradient.to.x);
    key_coordinate(Key::END_Y, |gradient| gradient.to.y);

    for index in 0..first.stops.len() {
        let stop = animator
            .artboard
            .add(Record::new(Kind::GRADIENT_STOP), gradient);
        let stops = by_frame.iter().map(|gradient| gradient.stops[index]);
        let positions = stops.clone().map(|(position, _)| position);
        animator.number(stop, Key::STOP_SHARE, positions, STOP_POSITION_TOLERANCE);
        animator.color(stop, Key::STOP_COLOR, stops.map(|(_, color)| color));
    }
}
