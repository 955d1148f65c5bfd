//! Lowers the edges of a mesh to lines whose width is even until they are far off.
//!
//! A line is a ribbon on the screen, folded along its middle. Each half lies on the surface beside the edge, so the
//! surface cannot swallow it. Pulling the whole line forward instead would show it through thin things in front.

use super::faces::{eye_from_mesh, inverse_w_gradient};
use super::sink::{Bias, Sink, Unclipped, clip_segment, side_planes};
use super::{Paint, State};
use crate::mesh::{Edge, EdgeKind};
use crate::{Camera, Item};
use glam::{DVec2, DVec3};

/// The whole line floats this many half-widths in front of its edge.
const LIFT: f64 = 1.0;
/// The steepest surface that a line follows, as depth gained per unit moved across the screen.
const MAX_SLOPE: f64 = 10.0;
/// How far a line's sides run past its ends, in half-widths. With the tip at 1 that makes a nearly round cap.
const CAP_SHOULDER: f64 = 0.45;
/// A line this thin, in pixels from its middle, has square ends that run over by this many half-widths instead.
const CAPPED_FROM_PX: f64 = 2.0;
const SQUARE_CAP: f64 = 0.7;
/// A line beside surfaces no steeper than this is not folded.
const FLAT_SLOPE: f64 = 3.0;
/// The edge on the outline may be up to half a facet behind the true outline.
const FACET_ALLOWANCE: f64 = 1.5;
/// However far off it is, a line keeps this share of its width.
const THINNEST: f64 = 0.4;

pub(super) fn lower(
    item: &Item,
    paint: Paint,
    width_px: f32,
    thins_from_m: f32,
    camera: &Camera,
    sink: &mut Sink,
) {
    sink.begin(paint, State::new(item.blend, item.depth, 0));
    let eye_from_mesh = eye_from_mesh(item, camera);
    let eye_in_mesh = item
        .world_from_mesh
        .inverse()
        .transform_point3(camera.position_m);
    let half_px = f64::from(width_px) / 2.0;
    let planes = side_planes(camera.size, 2.0 * half_px + 1.0);
    for edge in item.mesh.edges() {
        let seen = edge
            .normals
            .map(|normal| normal.dot(eye_in_mesh - edge.ends_m[0]) > 0.0);
        let inked = match edge.kind {
            EdgeKind::Ridge => seen[0] || seen[1],
            EdgeKind::Valley => seen[0] && seen[1],
            EdgeKind::Smooth => seen[0] != seen[1],
        };
        if !inked {
            continue;
        }
        let ends = edge
            .ends_m
            .map(|end| eye_from_mesh.transform_point3(end.as_dvec3()));
        let Some(projected) = clip_segment(ends.map(|end| camera.project_offset(end)), &planes)
        else {
            continue;
        };
        let gradients = [0, 1].map(|side| {
            let normal = eye_from_mesh.transform_vector3(edge.normals[side].as_dvec3());
            Some(inverse_w_gradient(camera, normal, normal.dot(ends[0])))
                .filter(|g| seen[side] && g.is_finite())
        });
        let weights = projected.map(|end| (f64::from(thins_from_m) / end.z).clamp(THINNEST, 1.0));
        Ribbon {
            edge,
            projected,
            gradients,
            weights,
            half_px,
            focal_px: camera.focal_px.into(),
        }
        .emit(
            Bias {
                scale: item.depth.pull.into(),
                offset: 0.0,
            },
            sink,
        );
    }
}

struct Ribbon<'a> {
    edge: &'a Edge,
    projected: [DVec3; 2],
    /// How `1/w` changes per pixel on each face that is seen.
    gradients: [Option<DVec2>; 2],
    half_px: f64,
    /// The share of that which it has at each end.
    weights: [f64; 2],
    focal_px: f64,
}

impl Ribbon<'_> {
    fn emit(&self, bias: Bias, sink: &mut Sink) {
        let inverse_w = self.projected.map(|end| 1.0 / end.z);
        let ends_px = [0, 1].map(|end| self.projected[end].truncate() * inverse_w[end]);
        let length_px = ends_px[0].distance(ends_px[1]);
        if length_px < 1e-6 {
            return;
        }
        let along = (ends_px[1] - ends_px[0]) * (self.half_px / length_px);
        let gain_along = (inverse_w[1] - inverse_w[0]) * (self.half_px / length_px);
        // Moving one half-width across the screen on a slope of 1 changes 1/w by this share.
        let unit = self.half_px / self.focal_px;
        let corner = |end: usize, overrun: f64, across: DVec2, gain_across: f64| {
            let outward = if end == 0 { -overrun } else { overrun };
            let limit = (MAX_SLOPE * unit).min(0.5) * inverse_w[end];
            let gain = gain_along.clamp(-limit, limit) * outward
                + gain_across.clamp(0.0, self.max_gain(end, limit));
            let nearness = inverse_w[end] * (1.0 + LIFT * unit) + gain;
            Unclipped::plain(
                (ends_px[end] + (along * outward + across) * self.weights[end]).extend(1.0)
                    / nearness,
            )
        };
        let halves = [along.perp(), -along.perp()].map(|across| {
            let gains = self
                .gradients
                .iter()
                .flatten()
                .map(|gradient| gradient.dot(across));
            // Beside a valley the nearer face is the one that shows; beside a ridge, the further.
            (
                across,
                gains
                    .reduce(if self.edge.kind == EdgeKind::Valley {
                        f64::max
                    } else {
                        f64::min
                    })
                    .unwrap_or(0.0),
            )
        });
        let most_gain = halves[0].1.max(halves[1].1);
        let curved = self.edge.kind == EdgeKind::Smooth;
        if curved
            || most_gain.min(self.max_gain(0, f64::MAX))
                <= FLAT_SLOPE * unit * inverse_w[0].min(inverse_w[1])
        {
            // A slight fold is flattened against its nearer half, which halves the work of drawing it. So is the outline
            // of a curved surface, which rises from its edge too steeply for any slope to clear.
            let most_gain = if curved { f64::MAX } else { most_gain };
            let overrun = if self.half_px < CAPPED_FROM_PX {
                SQUARE_CAP
            } else {
                CAP_SHOULDER
            };
            let side =
                |end: usize, half: usize| Some(corner(end, overrun, halves[half].0, most_gain));
            let tip = |end: usize| {
                (self.half_px >= CAPPED_FROM_PX).then(|| corner(end, 1.0, DVec2::ZERO, most_gain))
            };
            return sink.polygon(
                [
                    tip(0),
                    side(0, 0),
                    side(1, 0),
                    tip(1),
                    side(1, 1),
                    side(0, 1),
                ]
                .into_iter()
                .flatten(),
                bias,
            );
        }
        let tips = [0, 1].map(|end| corner(end, 1.0, DVec2::ZERO, 0.0));
        for (across, gain) in halves {
            let shoulders = [1, 0].map(|end| corner(end, CAP_SHOULDER, across, gain));
            sink.polygon(tips.into_iter().chain(shoulders), bias);
        }
    }

    /// The most that the surface can come forward, in `1/w`, within a half-width of one end.
    fn max_gain(&self, end: usize, limit: f64) -> f64 {
        let w = self.projected[end].z;
        let reach_m = f64::from(self.edge.reach_m);
        let forward_m = match self.edge.kind {
            // A circle comes forward by the root of twice its radius times the step in from its outline.
            EdgeKind::Smooth => {
                (2.0 * reach_m * self.half_px * w / self.focal_px)
                    .sqrt()
                    .min(reach_m)
                    * FACET_ALLOWANCE
            }
            EdgeKind::Ridge | EdgeKind::Valley => reach_m.min(limit * w * w),
        };
        (forward_m / (w * w)).min(0.5 / w)
    }
}
