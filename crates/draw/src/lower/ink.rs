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

use super::builder::{DepthBias, LayerBuilder, ScreenVertex};
use super::clip::Frustum;
use super::faces::MeshView;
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

    let view = MeshView::new(item, camera);
    let eye_m = view.eye_m.as_vec3();
    let half_width_px = f64::from(width_px) / 2.0;
    let gain_per_slope = half_width_px / f64::from(camera.focal_px);
    let pen = Pen {
        half_width_px,
        thins_from_m: thins_from_m.into(),
        gain_per_slope,
        bias: DepthBias {
            scale: item.depth.bias_scale.into(),
            offset: 0.0,
        },
    };
    // The margin keeps the cap of a clipped line out of the picture.
    let frustum = Frustum::new(camera.size, 2.0 * pen.half_width_px + 1.0);

    for edge in item.mesh.edges() {
        let to_camera_m = eye_m - edge.ends_m[0];
        let faces_camera = edge.normals.map(|normal| normal.dot(to_camera_m) > 0.0);
        if !is_inked(edge.kind, faces_camera) {
            continue;
        }

        let projected = edge.ends_m.map(|end_m| view.project(end_m));
        let Some(projected) = frustum.clip_segment(projected) else {
            continue;
        };

        let Some(ribbon) = Ribbon::new(&pen, edge, projected) else {
            continue;
        };
        // A curved surface rises from its silhouette too steeply for any slope to clear. So the
        // whole line comes forward as far as the surface can.
        if edge.kind == EdgeKind::Smooth {
            ribbon.add_flat(builder, f64::MAX);
            continue;
        }
        let face_gradients = [0, 1].map(|face| {
            let normal = edge.normals[face];
            let gradient = view.inverse_w_gradient(normal, view.distance_m(normal, edge.ends_m[0]));
            (faces_camera[face] && gradient.is_finite()).then_some(gradient)
        });
        ribbon.add_along_faces(builder, face_gradients);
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
    /// The gain over one half-width on a slope of 1, as a fraction of `1/w`.
    gain_per_slope: f64,
    bias: DepthBias,
}

/// One end of an edge, on the screen.
struct End {
    position_px: DVec2,
    inverse_w: f64,
    /// The fraction of the full width that the line has here.
    width_scale: f64,
    /// The sign of the direction along the line that leads away from the edge: −1 at the start.
    outward: f64,
    /// The most that a step of one half-width may gain: along the line, and across it.
    max_gain_along: f64,
    max_gain_across: f64,
}

impl End {
    #[inline]
    fn new(projected: DVec3, outward: f64, pen: &Pen, edge: &Edge) -> End {
        let inverse_w = 1.0 / projected.z;
        let max_gain_along = (MAX_SLOPE * pen.gain_per_slope).min(MAX_RELATIVE_GAIN) * inverse_w;

        // A line that came further forward than the surface can within a half-width would show
        // through things in front for no reason. Coming forward by a small `d` gains `d / w²`.
        let gain_per_m = inverse_w * inverse_w;
        let extent_m = f64::from(edge.extent_m);
        let max_gain_across = match edge.kind {
            EdgeKind::Ridge | EdgeKind::Valley => (extent_m * gain_per_m).min(max_gain_along),
            EdgeKind::Smooth => {
                // At a small step `s` in from its silhouette, a circle of radius `r` has come
                // forward by √(2rs). Here `s` is the half-width in metres.
                let squared_m2 = 2.0 * extent_m * pen.gain_per_slope * projected.z;
                let forward_m = squared_m2.sqrt().min(extent_m) * FACET_ALLOWANCE;
                (forward_m * gain_per_m).min(MAX_RELATIVE_GAIN * inverse_w)
            }
        };
        End {
            position_px: projected.truncate() * inverse_w,
            inverse_w,
            width_scale: (pen.thins_from_m * inverse_w).clamp(MIN_WIDTH_SCALE, 1.0),
            outward,
            max_gain_along,
            max_gain_across,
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
}

impl<'a> Ribbon<'a> {
    /// The ribbon between two projected points, unless they coincide on the screen.
    #[inline]
    fn new(pen: &'a Pen, edge: &'a Edge, [start, end]: [DVec3; 2]) -> Option<Ribbon<'a>> {
        let start = End::new(start, -1.0, pen, edge);
        let end = End::new(end, 1.0, pen, edge);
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
            start,
            end,
        })
    }

    /// Adds the polygons for a sharp edge. `face_gradients` are those of `1/w` on each face that
    /// the camera sees.
    #[inline]
    fn add_along_faces(&self, builder: &mut LayerBuilder, face_gradients: [Option<DVec2>; 2]) {
        let across_px = self.along_px.perp();
        let halves = [across_px, -across_px].map(|offset_px| Across {
            offset_px,
            gain: self.surface_gain(offset_px, face_gradients),
        });

        // A slight fold is flattened against its nearer half, which halves the work of drawing it.
        let nearer_gain = halves[0].gain.max(halves[1].gain);
        let max_fold_gain = f64::from(self.edge.extent_m) * self.start.inverse_w;
        let fold_gain =
            nearer_gain.min(max_fold_gain.min(MAX_RELATIVE_GAIN) * self.start.inverse_w);
        let min_inverse_w = self.start.inverse_w.min(self.end.inverse_w);
        if fold_gain <= MAX_UNFOLDED_SLOPE * self.pen.gain_per_slope * min_inverse_w {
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
        let start_left = side(&self.start, across_px);
        let end_left = side(&self.end, across_px);
        let end_right = side(&self.end, -across_px);
        let start_right = side(&self.start, -across_px);
        if is_pointed {
            let start_tip = self.tip(&self.start, gain);
            let end_tip = self.tip(&self.end, gain);
            let corners = [
                start_tip,
                start_left,
                end_left,
                end_tip,
                end_right,
                start_right,
            ];
            builder.add_screen_polygon(corners.iter().copied(), self.pen.bias);
        } else {
            let corners = [start_left, end_left, end_right, start_right];
            builder.add_screen_polygon(corners.iter().copied(), self.pen.bias);
        }
    }

    /// Adds the line as two polygons, which meet along its middle.
    fn add_folded(&self, builder: &mut LayerBuilder, halves: [Across; 2]) {
        let start_tip = self.tip(&self.start, 0.0);
        let end_tip = self.tip(&self.end, 0.0);
        for across in halves {
            let end_shoulder = self.corner(&self.end, CAP_SHOULDER, across);
            let start_shoulder = self.corner(&self.start, CAP_SHOULDER, across);
            let corners = [start_tip, end_tip, end_shoulder, start_shoulder];
            builder.add_screen_polygon(corners.iter().copied(), self.pen.bias);
        }
    }

    #[inline]
    fn tip(&self, end: &End, gain: f64) -> ScreenVertex {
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
    fn corner(&self, end: &End, overrun: f64, across: Across) -> ScreenVertex {
        let steps_along = overrun * end.outward;
        let offset_px = (self.along_px * steps_along + across.offset_px) * end.width_scale;

        let gain_along = self
            .gain_along
            .clamp(-end.max_gain_along, end.max_gain_along);
        let gain = gain_along * steps_along + across.gain.clamp(0.0, end.max_gain_across);
        ScreenVertex {
            position_px: end.position_px + offset_px,
            inverse_w: end.inverse_w * (1.0 + LIFT * self.pen.gain_per_slope) + gain,
        }
    }
}
