//! Draws a shockwave: a flat ring that spreads out round an axis, and thins as it goes. Unlike most
//! effects, it lies in its own plane in the world, and does not turn to face the camera.

use super::gradient::{Stop, quads_between};
use super::shape::LightShape;
use crate::billboard::{Billboard, ColoredPoint, Drawn, Viewer};
use glam::Vec3;
use reelwright_draw::Blend;
use reelwright_util::math::{direction_deg, lerp};

/// From the ring's inner edge to its outer, as position, opacity and whiteness. The leading edge is
/// hard and white, and the rest trails off behind it.
const GRADIENT: [Stop; 5] = [
    Stop::new(0.0, 0.0, 0.0),
    Stop::new(0.45, 0.5, 0.0),
    Stop::new(0.7, 1.0, 0.0),
    Stop::new(0.72, 1.0, 0.85),
    Stop::new(1.0, 1.0, 0.85),
];

/// The ring's width as a fraction of its radius, when it starts and when it ends.
const START_WIDTH: f32 = 0.6;
const END_WIDTH: f32 = 0.1;

/// The ring is cut into arcs that are sorted by depth separately. So its far side passes behind the
/// smoke of a blast, and its near side in front.
const ARCS: u32 = 8;
const SEGMENTS_PER_ARC: u32 = 12;
const SEGMENTS: u32 = ARCS * SEGMENTS_PER_ARC;

/// The arcs of the shockwave that are in view.
pub fn draw_shockwave(wave: &LightShape, viewer: &Viewer) -> Vec<Drawn> {
    let (x_axis, y_axis) = wave.axis.any_orthonormal_pair();
    let ring = Ring {
        wave,
        x_axis,
        y_axis,
        // The square root makes the ring thin quickly at first.
        width: lerp(START_WIDTH, END_WIDTH, wave.progress.sqrt()),
    };
    (0..ARCS)
        .filter_map(|arc| ring.draw_arc(arc, viewer))
        .collect()
}

struct Ring<'a> {
    wave: &'a LightShape,
    /// Unit vectors at right angles, in the ring's plane.
    x_axis: Vec3,
    y_axis: Vec3,
    /// As a fraction of its radius.
    width: f32,
}

impl Ring<'_> {
    fn draw_arc(&self, arc: u32, viewer: &Viewer) -> Option<Drawn> {
        let wave = self.wave;
        let segments = arc * SEGMENTS_PER_ARC..(arc + 1) * SEGMENTS_PER_ARC;
        let middle_m = self.point_m(segments.start + SEGMENTS_PER_ARC / 2, 1.0);
        let id = wave.id.nth(arc as usize);
        let mut billboard = Billboard::new(viewer, id, middle_m, wave.radius_m, 0.0)?;

        let point_at = |segment: u32, stop: Stop| ColoredPoint {
            position_m: self.point_m(segment, stop.position),
            color: stop.color(wave.color),
        };
        let segment_ends = segments.map(|segment| (segment, segment + 1));
        let quads = quads_between(segment_ends, &GRADIENT, point_at);

        billboard.fill_gradient(quads, wave.axis, Blend::Alpha);
        Some(billboard.finish())
    }

    /// A point where a segment starts. `outward` is 0 on the inner edge, and 1 on the outer.
    fn point_m(&self, segment: u32, outward: f32) -> Vec3 {
        // Wrapping makes the last segment end on exactly the point where the first starts.
        let angle_deg = (segment % SEGMENTS) as f32 * 360.0 / SEGMENTS as f32;
        let in_plane = direction_deg(angle_deg);
        let direction = self.x_axis * in_plane.x + self.y_axis * in_plane.y;

        let radius_fraction = lerp(1.0 - self.width, 1.0, outward);
        self.wave.origin_m + direction * self.wave.radius_m * radius_fraction
    }
}
