//! Writes the vertices of a Rive object: the paths of a shape, or the mesh of an image.
//!
//! Each *contour* of an outline, which is one loop or line, becomes a path object. Each of its
//! *knots*, a point with the handles of any curves that meet there, becomes a vertex object.

use super::artboard::{Animator, Artboard, ObjectId};
use crate::riv::geometry::outline::is_corner;
use crate::riv::paint::ImageMesh;
use crate::riv::track::Track;
use glam::Vec2;
use reelwright_draw::path::{Contour, Knot};
use reelwright_formats::rive::format::{self, Record};
use reelwright_formats::rive::names::{Key, Kind};
use reelwright_util::libm;

/// Adds a path that does not change to a shape. `place` takes a point to the shape's own space.
pub(super) fn write_fixed(
    contour: &Contour,
    place: impl Fn(Vec2) -> Vec2,
    shape: ObjectId,
    artboard: &mut Artboard,
) {
    let mut record = Record::new(Kind::POINTS_PATH);
    if contour.closed {
        record = record.with(Key::CLOSED, true);
    }
    let path = artboard.add(record, shape);

    for knot in &contour.knots {
        artboard.add(knot_record(knot, place(knot.point)), path);
    }
}

/// Adds closed polygons to a shape, and keys each vertex to follow the track's outline.
///
/// The number of vertices cannot be keyed, so there are enough for the frame that needs most. On
/// other frames the spare vertices lie on the last that is used, and spare paths shrink to a point.
pub(super) fn write_morphing(
    track: &Track,
    tolerance: f32,
    shape: ObjectId,
    animator: &mut Animator,
) {
    let outlines = track.samples.iter().map(|sample| &sample.outline);
    let contour_counts = outlines.clone().map(|outline| outline.contours.len());

    for contour in 0..contour_counts.max().unwrap_or(0) {
        let knots_by_frame: Vec<&[Knot]> = outlines
            .clone()
            .map(|outline| outline.contours.get(contour))
            .map(|contour| contour.map_or(&[][..], |contour| &contour.knots))
            .collect();
        write_morphing_path(&knots_by_frame, tolerance, shape, animator);
    }
}

fn write_morphing_path(
    knots_by_frame: &[&[Knot]],
    tolerance: f32,
    shape: ObjectId,
    animator: &mut Animator,
) {
    let record = Record::new(Kind::POINTS_PATH).with(Key::CLOSED, true);
    let path = animator.artboard.add(record, shape);

    let knot_counts = knots_by_frame.iter().map(|knots| knots.len());
    for i in 0..knot_counts.max().unwrap_or(0) {
        let points = knots_by_frame.iter().map(|knots| {
            let knot = knots.get(i).or(knots.last());
            knot.map_or(Vec2::ZERO, |knot| knot.point)
        });
        let vertex = animator
            .artboard
            .add(Record::new(Kind::STRAIGHT_VERTEX), path);
        animator.number(
            vertex,
            Key::VERTEX_X,
            points.clone().map(|point| point.x),
            tolerance,
        );
        animator.number(
            vertex,
            Key::VERTEX_Y,
            points.map(|point| point.y),
            tolerance,
        );
    }
}

/// Adds a mesh to an image. `points` are its vertices, in the image object's own space.
pub(super) fn write_mesh(
    mesh: &ImageMesh,
    points: impl Iterator<Item = Vec2>,
    image: ObjectId,
    artboard: &mut Artboard,
) {
    let mut encoded_indices = Vec::new();
    for &index in &mesh.indices {
        format::write_whole(index, &mut encoded_indices);
    }
    let record = Record::new(Kind::MESH).with(Key::TRIANGLES, encoded_indices.as_slice());
    let mesh_object = artboard.add(record, image);

    for (point, uv) in points.zip(&mesh.uvs) {
        let vertex = vertex_record(Kind::MESH_VERTEX, point);
        artboard.add(vertex.with(Key::U, uv.x).with(Key::V, uv.y), mesh_object);
    }
}

/// The vertex for a knot that has been moved to `point`.
fn knot_record(knot: &Knot, point: Vec2) -> Record {
    if is_corner(knot) {
        return vertex_record(Kind::STRAIGHT_VERTEX, point);
    }

    // Of Rive's curved vertices, only the detached one has two independent handles. It holds them
    // in polar form.
    let to_handle_in = knot.handle_in - knot.point;
    let to_handle_out = knot.handle_out - knot.point;
    vertex_record(Kind::DETACHED_VERTEX, point)
        .with(Key::IN_ANGLE, angle_rad(to_handle_in))
        .with(Key::IN_LENGTH, to_handle_in.length())
        .with(Key::OUT_ANGLE, angle_rad(to_handle_out))
        .with(Key::OUT_LENGTH, to_handle_out.length())
}

fn vertex_record(kind: Kind, point: Vec2) -> Record {
    Record::new(kind)
        .with(Key::VERTEX_X, point.x)
        .with(Key::VERTEX_Y, point.y)
}

fn angle_rad(vector: Vec2) -> f32 {
    libm::atan2f(vector.y, vector.x)
}
