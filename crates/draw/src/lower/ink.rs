//! Turns the edges of a mesh into polygons that draw its *ink* (outlines), whose width on the
//! screen is constant until they are far away.
//!
//! A line is drawn as a ribbon that is wider than the edge, so the faces beside the edge would hide
//! parts of it. Moving the whole line forward would cure that, but would also show it through thin
//! things in front. So the ribbon is folded along its middle, and each half lies on the face beside
//! it.
//!
//! Depth is handled here as `1/w`, where `w` is the distance along the line of sight, since `1/w`
//! is linear across the screen. A *gain* is an increase in `1/w`, and so a move toward the camera.
//! A *slope* is the distance that a surface comes forward for each unit of distance sideways.

use super::builder::{ClipVertex, DepthBias, LayerBuilder};
use super::clip::Frustum;
use super::faces::{eye_from_mesh, inverse_w_gradient};
use super::paint::{DrawState, Paint};
use crate::camera::Camera;
use crate::frame::Item;
use crate::mesh::{Edge, EdgeKind};
use glam::{DVec2, DVec3};

/// The whole line floats this many half-widths in front of its edge.
const LIFT: f64 = 1.0;
/// The steepest slope that a line follows.
const MAX_SLOPE: f64 = 10.0;
/// No step along or across a line adds more than this fraction to `1/w`, however wide the line is.
const MAX_RELATIVE_GAIN: f64 = 0.5;
/// A line beside faces that are no steeper than this is drawn flat, and not folded.
const MAX_UNFOLDED_SLOPE: f64 = 3.0;
/// A facet's edge may lie behind the true silhouette of its curved surface, so the surface is taken
/// to come forward by this many times what a true circle would.
const FACET_ALLOWANCE: f64 = 1.5;

/// A pointed cap has a tip, and a shoulder on each side. These say how far each runs past the end
/// of the edge, in half-widths. Together they are close to a half circle.
const CAP_TIP: f64 = 1.0;
const CAP_SHOULDER: f64 = 0.45;
/// A flat line with a smaller half-width than this has square caps, which need fewer corners.
const POINTED_CAPS_FROM_PX: f64 = 2.0;
/// How far a square cap runs past the end of the edge, in half-widths.
const SQUARE_CAP: f64 = 0.7;

/// However far away it is, a line keeps this fraction of its width.
const MIN_WIDTH_SCALE: f64 = 0.4;
/// An edge that is shorter than this on the screen has no direction, and is not drawn.
const MIN_LENGTH_PX: f64 = 1e-6;

/// Adds a line for each of an item's edges that is inked from this point of view.
pub(super) fn lower(
    item: &Item,
    paint: Paint,
    width_px: f32,
    thins_from_m: f32,
    camera: &Camera,
    builder: &mut LayerBuilder,
) {
    builder.begin_batch(paint, DrawState::new(item.blend, item.depth));

    let eye_from_mesh = eye_from_mesh(item, camera);
    let camera_in_mesh_m = item
        .world_from_mesh
        .inverse()
        .transform_point3(camera.position_m);
    let pen = Pen {
        half_width_px: f64::from(width_px) / 2.0,
        thins_from_m: thins_from_m.into(),
        focal_px: camera.focal_px.into(),
        bias: DepthBias {
            scale: item.depth.bias_scale.into(),
            offset: 0.0,
        },
    };
    // The margin keeps the cap of a clipped line out of the picture.
    let frustum = Frustum::new(camera.size, 2.0 * pen.half_width_px + 1.0);

    for edge in item.mesh.edges() {
        let to_camera_m = camera_in_mesh_m - edge.ends_m[0];
        let faces_camera = edge.normals.map(|normal| normal.dot(to_camera_m) > 0.0);
        if !is_inked(edge.kind, faces_camera) {
            continue;
        }

        let ends_m = edge
            .ends_m
            .map(|end_m| eye_from_mesh.transform_point3(end_m.as_dvec3()));
        let projected = ends_m.map(|end_m| camera.project_offset(end_m));
        let Some(projected) = frustum.clip_segment(projected) else {
            continue;
        };

        let face_gradients = [0, 1].map(|face| {
            let normal = eye_from_mesh.transform_vector3(edge.normals[face].as_dvec3());
            let gradient = inverse_w_gradient(camera, normal, normal.dot(ends_m[0]));
            (faces_camera[face] && gradient.is_finite()).then_some(gradient)
        });
        if let Some(ribbon) = Ribbon::new(&pen, edge, projected) {
            ribbon.add_to(builder, face_gradients);
        }
    }
}

/// Whether an edge is inked, given which of its two faces are turned to the camera.
fn is_inked(kind: EdgeKind, [first, second]: [bool; 2]) -> bool {
    match kind {
        EdgeKind::Ridge => first || second,
        EdgeKind::Valley => first && second,
        EdgeKind::Smooth => first != second,
    }
}

/// What all the lines of one item share.
struct Pen {
    half_width_px: f64,
    thins_from_m: f64,
    focal_px: f64,
    bias: DepthBias,
}

/// One end of an edge, on the screen.
struct End {
    position_px: DVec2,
    w: f64,
    inverse_w: f64,
    /// The fraction of the full width that the line has here.
    width_scale: f64,
    /// The sign of the direction along the line that leads away from the edge: −1 at the start.
    outward: f64,
}

impl End {
    #[inline]
    fn new(projected: DVec3, outward: f64, pen: &Pen) -> End {
        let w = projected.z;
        let inverse_w = 1.0 / w;
        End {
            position_px: projected.truncate() * inverse_w,
            w,
            inverse_w,
            width_scale: (pen.thins_from_m / w).clamp(MIN_WIDTH_SCALE, 1.0),
            outward,
        }
    }
}

/// A step sideways from the middle of a ribbon to its border.
#[derive(Clone, Copy)]
struct Across {
    offset_px: DVec2,
    /// The gain that would keep the ribbon on the surface, before any limit.
    gain: f64,
}

/// The line along one edge.
struct Ribbon<'a> {
    pen: &'a Pen,
    edge: &'a Edge,
    start: End,
    end: End,
    /// A step of one half-width along the edge, and the gain over that step.
    along_px: DVec2,
    gain_along: f64,
    /// The gain over one half-width on a slope of 1, as a fraction of `1/w`.
    gain_per_slope: f64,
}

impl<'a> Ribbon<'a> {
    /// The ribbon between two projected points, unless they coincide on the screen.
    #[inline]
    fn new(pen: &'a Pen, edge: &'a Edge, [start, end]: [DVec3; 2]) -> Option<Ribbon<'a>> {
        let start = End::new(start, -1.0, pen);
        let end = End::new(end, 1.0, pen);
        let length_px = start.position_px.distance(end.position_px);
        if length_px < MIN_LENGTH_PX {
            return None;
        }

        let half_width_per_length = pen.half_width_px / length_px;
        Some(Ribbon {
            pen,
            edge,
            along_px: (end.position_px - start.position_px) * half_width_per_length,
            gain_along: (end.inverse_w - start.inverse_w) * half_width_per_length,
            gain_per_slope: pen.half_width_px / pen.focal_px,
            start,
            end,
        })
    }

    /// Adds its polygons. `face_gradients` are those of `1/w` on each face that the camera sees.
    fn add_to(&self, builder: &mut LayerBuilder, face_gradients: [Option<DVec2>; 2]) {
        let across_px = self.along_px.perp();
        let halves = [across_px, -across_px].map(|offset_px| Across {
            offset_px,
            gain: self.surface_gain(offset_px, face_gradients),
        });

        // A curved surface rises from its silhouette too steeply for any slope to clear. So the
        // whole line comes forward as far as the surface can.
        if self.edge.kind == EdgeKind::Smooth {
            self.add_flat(builder, f64::MAX);
            return;
        }

        // A slight fold is flattened against its nearer half, which halves the work of drawing it.
        let nearer_gain = halves[0].gain.max(halves[1].gain);
        let fold_gain = nearer_gain.min(self.max_gain_across(&self.start, f64::MAX));
        let min_inverse_w = self.start.inverse_w.min(self.end.inverse_w);
        if fold_gain <= MAX_UNFOLDED_SLOPE * self.gain_per_slope * min_inverse_w {
            self.add_flat(builder, nearer_gain);
        } else {
            self.add_folded(builder, halves);
        }
    }

    /// The gain of the visible surface over a step away from the edge. Both faces' planes extend to
    /// both sides of the edge. In a valley the nearer plane is the surface, and on a ridge the
    /// further one is.
    fn surface_gain(&self, offset_px: DVec2, face_gradients: [Option<DVec2>; 2]) -> f64 {
        let gains = face_gradients
            .iter()
            .flatten()
            .map(|gradient| gradient.dot(offset_px));
        let gain = if self.edge.kind == EdgeKind::Valley {
            gains.reduce(f64::max)
        } else {
            gains.reduce(f64::min)
        };
        gain.unwrap_or(0.0)
    }

    /// Adds the line as one polygon, all of which comes forward by `gain`.
    fn add_flat(&self, builder: &mut LayerBuilder, gain: f64) {
        let is_pointed = self.pen.half_width_px >= POINTED_CAPS_FROM_PX;
        let overrun = if is_pointed { CAP_SHOULDER } else { SQUARE_CAP };
        let side = |end, offset_px| self.corner(end, overrun, Across { offset_px, gain });

        let across_px = self.along_px.perp();
        let corners = [
            is_pointed.then(|| self.tip(&self.start, gain)),
            Some(side(&self.start, across_px)),
            Some(side(&self.end, across_px)),
            is_pointed.then(|| self.tip(&self.end, gain)),
            Some(side(&self.end, -across_px)),
            Some(side(&self.start, -across_px)),
        ];
        builder.add_polygon(corners.into_iter().flatten(), self.pen.bias);
    }

    /// Adds the line as two polygons, which meet along its middle.
    fn add_folded(&self, builder: &mut LayerBuilder, halves: [Across; 2]) {
        let start_tip = self.tip(&self.start, 0.0);
        let end_tip = self.tip(&self.end, 0.0);
        for across in halves {
            let end_shoulder = self.corner(&self.end, CAP_SHOULDER, across);
            let start_shoulder = self.corner(&self.start, CAP_SHOULDER, across);
            builder.add_polygon(
                [start_tip, end_tip, end_shoulder, start_shoulder],
                self.pen.bias,
            );
        }
    }

    #[inline]
    fn tip(&self, end: &End, gain: f64) -> ClipVertex {
        self.corner(
            end,
            CAP_TIP,
            Across {
                offset_px: DVec2::ZERO,
                gain,
            },
        )
    }

    /// The corner that is `overrun` half-widths past one end of the edge, and a step to one side.
    #[inline]
    fn corner(&self, end: &End, overrun: f64, across: Across) -> ClipVertex {
        let steps_along = overrun * end.outward;
        let offset_px = (self.along_px * steps_along + across.offset_px) * end.width_scale;

        let max_step_gain =
            (MAX_SLOPE * self.gain_per_slope).min(MAX_RELATIVE_GAIN) * end.inverse_w;
        let gain = self.gain_along.clamp(-max_step_gain, max_step_gain) * steps_along
            + across
                .gain
                .clamp(0.0, self.max_gain_across(end, max_step_gain));
        let inverse_w = end.inverse_w * (1.0 + LIFT * self.gain_per_slope) + gain;

        ClipVertex::at((end.position_px + offset_px).extend(1.0) / inverse_w)
    }

    /// The most that the surface can gain within a half-width of one end. A line that came further
    /// forward would show through things in front for no reason.
    ///
    /// Coming forward by a small distance `d` gains `d / w²`.
    #[inline]
    fn max_gain_across(&self, end: &End, max_step_gain: f64) -> f64 {
        let w = end.w;
        let extent_m = f64::from(self.edge.extent_m);
        let forward_m = match self.edge.kind {
            EdgeKind::Ridge | EdgeKind::Valley => extent_m.min(max_step_gain * w * w),
            EdgeKind::Smooth => {
                // At a small step `s` in from its silhouette, a circle of radius `r` has come
                // forward by √(2rs). Here `s` is the half-width in metres.
                let squared_m2 = 2.0 * extent_m * self.pen.half_width_px * w / self.pen.focal_px;
                squared_m2.sqrt().min(extent_m) * FACET_ALLOWANCE
            }
        };
        (forward_m / (w * w)).min(MAX_RELATIVE_GAIN / w)
    }
}
