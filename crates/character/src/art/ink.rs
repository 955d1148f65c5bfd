//! The ink line round one form, which thins to nothing where the form joins a neighbour.
//!
//! The line is drawn at twice its width and the form's fill then covers the inner half, so the ink
//! lies outside the fill. Points are on the card, in metres.
//!
//! The *card* is the upright plane that the character is drawn on. A [`Form`] is one flat shape
//! with its ink line, its shadow and its marks (decals).

use super::form::Form;
use super::paths::{closed_path, open_path};
use crate::design::curve::{ribbon, steps_before_end};
use crate::design::pen::{INNER_LINE, Pen};
use glam::Vec2;
use reelwright_draw::art::Node;
use reelwright_util::Srgba;
use reelwright_util::math::smoothstep;
use reelwright_util::polygon::sides;

/// The line reaches its full width at this multiple of a join's radius.
const FADE_END: f32 = 1.7;
/// An edge gets this many samples per `roundness_m` of length, within the next two limits.
const SAMPLES_PER_ROUNDNESS: f32 = 5.0;
const MIN_SAMPLE_SPACING_PX: f32 = 2.0;
const MAX_SAMPLES_PER_SIDE: usize = 40;
/// A neighbour is looked for just outside the edge: at the form's roundness over this divisor, and
/// no nearer than `MIN_PROBE_PX`.
const PROBE_DIVISOR: f32 = 40.0;
const MIN_PROBE_PX: f32 = 0.5;

/// A point of a form's edge.
#[derive(Clone, Copy)]
struct Sample {
    point_m: Vec2,
    /// The share of its full width that the line has here.
    weight: f32,
}

impl Sample {
    fn is_fading(&self) -> bool {
        self.weight > 0.0 && self.weight < 1.0
    }
}

/// Adds the nodes of a form's line.
pub fn outline(form: &Form, pen: &Pen, color: Srgba, nodes: &mut Vec<Node>) {
    let width_px = 2.0 * pen.contour_px * INNER_LINE;
    let stroke = |path| Node::Stroke {
        path,
        width_px,
        color,
    };
    if form.joins.is_empty() {
        nodes.push(stroke(closed_path(pen, form.region.outlines())));
        return;
    }

    let pixel_m = 1.0 / pen.resolution.px_per_m;
    for outline in form.region.outlines() {
        let edge = sample_edge(form, outline, pixel_m);
        let solid_runs: Vec<_> = edge
            .split(|sample| sample.weight < 1.0)
            .filter(|run| run.len() > 1)
            .map(points_of)
            .collect();
        if !solid_runs.is_empty() {
            nodes.push(stroke(open_path(pen, &solid_runs)));
        }

        // A stroke has one width, so the parts that taper are filled shapes.
        for run in fading_runs(&edge) {
            let taper = ribbon(&points_of(run), |index| {
                run[index].weight * width_px * pixel_m
            });
            nodes.push(Node::fill(closed_path(pen, &[taper]), color));
        }
    }
}

/// Samples one outline of a form all the way round, and its first point again.
fn sample_edge(form: &Form, outline: &[Vec2], pixel_m: f32) -> Vec<Sample> {
    let spacing_m = (form.roundness_m / SAMPLES_PER_ROUNDNESS).max(MIN_SAMPLE_SPACING_PX * pixel_m);
    let probe_m = (MIN_PROBE_PX * pixel_m).max(form.roundness_m / PROBE_DIVISOR);

    let mut edge = Vec::with_capacity(outline.len() + 1);
    for (from_m, to_m) in sides(outline) {
        let segments =
            ((from_m.distance(to_m) / spacing_m) as usize).clamp(1, MAX_SAMPLES_PER_SIDE);
        // Outlines run anticlockwise, so the outside is on the right.
        let outward_m = -(to_m - from_m).normalize_or_zero().perp() * probe_m;
        for share in steps_before_end(segments) {
            let point_m = from_m.lerp(to_m, share);
            let weight = weight_at(form, point_m, point_m + outward_m);
            edge.push(Sample { point_m, weight });
        }
    }
    edge.extend(edge.first().copied());
    edge
}

/// The least weight that any join gives a point of the edge. `outside_m` is just beyond the point.
fn weight_at(form: &Form, point_m: Vec2, outside_m: Vec2) -> f32 {
    let mut weight = 1.0;
    for join in &form.joins {
        let distance_m = point_m.distance(join.centre_m);
        let faded = smoothstep(join.radius_m, join.radius_m * FADE_END, distance_m);
        if faded < weight && join.neighbour.contains(outside_m) {
            weight = faded;
        }
    }
    weight
}

/// Each run of fading samples, with one more at each end so that it meets the line on both sides.
fn fading_runs(edge: &[Sample]) -> Vec<&[Sample]> {
    let mut runs = Vec::new();
    for start in 0..edge.len() {
        if edge[start].is_fading() && (start == 0 || !edge[start - 1].is_fading()) {
            let end = (start..edge.len())
                .find(|&index| !edge[index].is_fading())
                .unwrap_or(edge.len() - 1);
            runs.push(&edge[start.saturating_sub(1)..=end]);
        }
    }
    runs
}

fn points_of(run: &[Sample]) -> Vec<Vec2> {
    run.iter().map(|sample| sample.point_m).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_taper_runs_from_the_last_solid_sample_to_the_first_empty_one() {
        let edge = [1.0, 1.0, 0.7, 0.3, 0.0, 0.0, 0.5].map(|weight| Sample {
            point_m: Vec2::ZERO,
            weight,
        });
        let weights: Vec<Vec<f32>> = fading_runs(&edge)
            .iter()
            .map(|run| run.iter().map(|sample| sample.weight).collect())
            .collect();
        assert_eq!(weights, [vec![1.0, 0.7, 0.3, 0.0], vec![0.0, 0.5]]);
    }
}
