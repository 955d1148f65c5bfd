//! Draws a beam of light, as a flat ribbon with rounded ends that is turned about its own length to
//! face the camera (an axial billboard). Points are in world space.
//!
//! A beam that widens is a *searchlight*, which is faint and fades out along its length. Any other
//! is a *laser*, which is solid and has a white core.

use super::gradient::{Stop, quads_between};
use super::shape::LightShape;
use crate::billboard::{Billboard, ColoredPoint, Drawn, Viewer};
use crate::event::Event;
use glam::{Quat, Vec2, Vec3};
use reelwright_draw::Blend;
use reelwright_util::Srgba;
use reelwright_util::math::{direction_deg, lerp};

/// From the centre line out, as position, opacity and whiteness. Two stops close together make a
/// crisp edge, as in a painted beam.
const LASER_GRADIENT: [Stop; 5] = [
    Stop::new(0.0, 1.0, 1.0),
    Stop::new(0.3, 1.0, 1.0),
    Stop::new(0.34, 1.0, 0.1),
    Stop::new(0.62, 0.85, 0.0),
    Stop::new(1.0, 0.0, 0.0),
];
const SEARCHLIGHT_GRADIENT: [Stop; 5] = [
    Stop::new(0.0, 1.0, 0.45),
    Stop::new(0.45, 0.95, 0.3),
    Stop::new(0.5, 0.62, 0.0),
    Stop::new(0.94, 0.55, 0.0),
    Stop::new(1.0, 0.0, 0.0),
];

/// The ribbon is cut into this many lengths, so that a searchlight's fade can follow a curve.
const LENGTH_SEGMENTS: u32 = 6;

/// Each rounded end is half a circle, of this many segments.
const CAP_SEGMENTS: u32 = 12;

/// Draws the beam of the emitter with this index, or returns `None` if it is out of view.
pub fn draw_beam(
    beam: &LightShape,
    event: &Event,
    emitter_index: usize,
    viewer: &Viewer,
) -> Option<Drawn> {
    let has_width = beam.radius_m > 0.0;
    if !has_width {
        return None;
    }
    let emitter = &event.effect.emitters[emitter_index];

    // The beam's sweep about the vertical uses the whole event's clock and seed, not the current
    // cycle's. So a looping effect does not jump back each time that it repeats.
    let spin_seed = event.seed.at(emitter_index as u32);
    let spin_deg_per_sec = emitter.spin_deg_per_sec.pick(spin_seed);
    let swept_deg = (f64::from(spin_deg_per_sec) * event.time_sec % 360.0) as f32;
    let direction = Quat::from_rotation_y(swept_deg.to_radians()) * beam.axis;
    let start_to_end_m = direction * emitter.length_m * event.scale;

    let centre_m = beam.origin_m + start_to_end_m / 2.0;
    let bounds_m = start_to_end_m.length() / 2.0 + beam.radius_m * emitter.flare.max(1.0);
    let mut billboard = Billboard::new(viewer, beam.id, centre_m, bounds_m, 0.0)?;

    let ribbon = Ribbon {
        start_m: centre_m - start_to_end_m / 2.0,
        start_to_end_m,
        start_radius_m: beam.radius_m,
        end_radius_m: beam.radius_m * emitter.flare,
        color: beam.color,
    };
    ribbon.draw(&mut billboard);
    Some(billboard.finish())
}

struct Ribbon {
    start_m: Vec3,
    start_to_end_m: Vec3,
    start_radius_m: f32,
    end_radius_m: f32,
    color: Srgba,
}

/// A line from the ribbon's centre line to its edge, along which the gradient runs.
#[derive(Clone, Copy)]
struct Rib {
    /// Where it leaves the centre line: 0 at the start of the beam, and 1 at the end.
    progress: f32,
    /// A unit vector.
    outward: Vec3,
}

impl Ribbon {
    fn is_searchlight(&self) -> bool {
        self.end_radius_m > self.start_radius_m
    }

    fn draw(&self, billboard: &mut Billboard) {
        let to_camera_m = billboard.viewer.camera.position_m - self.start_m;
        let along = self.start_to_end_m.normalize_or(Vec3::Y);
        let across = along
            .cross(to_camera_m)
            .normalize_or(along.any_orthonormal_vector());

        let (gradient, blend) = if self.is_searchlight() {
            (&SEARCHLIGHT_GRADIENT, Blend::Screen)
        } else {
            (&LASER_GRADIENT, Blend::Alpha)
        };
        let rib_pairs = side_ribs(across).into_iter().chain(cap_ribs(along, across));
        let quads = quads_between(rib_pairs, gradient, |rib, stop| self.point_at(rib, stop));
        billboard.fill_gradient(quads, across.cross(along), blend);
    }

    fn point_at(&self, Rib { progress, outward }: Rib, stop: Stop) -> ColoredPoint {
        let on_centre_line_m = self.start_m + self.start_to_end_m * progress;
        let radius_m = lerp(self.start_radius_m, self.end_radius_m, progress);
        let opacity = if self.is_searchlight() {
            (1.0 - progress) * (1.0 - progress)
        } else {
            1.0
        };
        ColoredPoint {
            position_m: on_centre_line_m + outward * radius_m * stop.position,
            color: stop.color(self.color).faded(opacity),
        }
    }
}

/// The pairs of neighbouring ribs along both sides of the ribbon.
fn side_ribs(across: Vec3) -> Vec<(Rib, Rib)> {
    let mut pairs = Vec::new();
    for segment in 0..LENGTH_SEGMENTS {
        for outward in [across, -across] {
            let rib = |index: u32| Rib {
                progress: index as f32 / LENGTH_SEGMENTS as f32,
                outward,
            };
            pairs.push((rib(segment), rib(segment + 1)));
        }
    }
    pairs
}

/// The pairs of neighbouring ribs that fan out round both ends of the ribbon.
fn cap_ribs(along: Vec3, across: Vec3) -> Vec<(Rib, Rib)> {
    const SEGMENT_DEG: f32 = 180.0 / CAP_SEGMENTS as f32;

    let mut pairs = Vec::new();
    for segment in 0..CAP_SEGMENTS {
        // The cap at the start bulges backward, and the one at the end forward.
        for (progress, bulge) in [(0.0, -1.0), (1.0, 1.0)] {
            let rib = |index: u32| {
                let Vec2 { x, y } = direction_deg(SEGMENT_DEG * index as f32);
                let outward = along * y * bulge + across * x;
                Rib { progress, outward }
            };
            pairs.push((rib(segment), rib(segment + 1)));
        }
    }
    pairs
}
