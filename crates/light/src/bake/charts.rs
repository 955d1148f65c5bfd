//! Sorts the faces of a set into the charts of a lightmap.
//!
//! A *chart* is a rectangle of texels that is projected along one direction on to faces (*facets*)
//! whose normals are all near that direction. A texel's column and row are then linear functions of
//! the position in the world. So whatever lies on those faces, such as a shadow or a decal, finds
//! its light with no texture coordinates of its own. No face of a chart may hide another along the
//! chart's direction.

use crate::trace::{Facet, Tracer};
use glam::Vec3;
use reelwright_draw::indirect::Chart;
use reelwright_stage::Aabb;
use std::collections::BTreeMap;

/// Flat faces are in one plane if their normals, and their offsets in metres, are the same when
/// they are multiplied by this and rounded.
const PLANE_STEPS: f32 = 2000.0;
/// A strip of curved faces ends where it has turned by the angle that has this cosine, 40°.
const STRIP_COSINE: f32 = 0.766;

/// What the facets of one chart have in common, within their solid.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum ChartKey {
    /// Flat faces in one plane. The key is their rounded normal and offset, in the solid's own
    /// space.
    Plane([i32; 4]),
    /// Curved faces of a convex solid whose normals are nearest to one of its own six axes.
    Side { axis: usize, is_negative: bool },
}

/// The indices of the facets of each chart.
pub(super) fn group_facets(tracer: &Tracer) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    let mut first = 0;
    for of_solid in tracer
        .facets
        .all
        .chunk_by(|one, next| one.surface == next.surface)
    {
        groups.extend(group_solid(tracer, first..first + of_solid.len()));
        first += of_solid.len();
    }
    groups
}

/// Groups the facets of one solid.
fn group_solid(tracer: &Tracer, indices: std::ops::Range<usize>) -> Vec<Vec<usize>> {
    let mut groups: Vec<Vec<usize>> = Vec::new();
    let mut group_by_key = BTreeMap::new();
    for index in indices {
        let facet = &tracer.facets.all[index];
        let new_group = groups.len();
        let group = match chart_key(tracer, facet) {
            Some(key) => *group_by_key.entry(key).or_insert(new_group),
            None => match groups.last() {
                Some(strip) if continues_strip(tracer, strip, facet) => new_group - 1,
                _ => new_group,
            },
        };

        if group == new_group {
            groups.push(Vec::new());
        }
        groups[group].push(index);
    }
    groups
}

/// `None` for a curved face of a solid that is not convex. Two such faces that face the same way
/// may hide each other, so they are grouped only in unbroken strips.
fn chart_key(tracer: &Tracer, facet: &Facet) -> Option<ChartKey> {
    let surface = &tracer.surfaces[facet.surface];
    let own_normal = surface.world_from_mesh.matrix3.transpose() * facet.normal;
    if !facet.is_curved {
        let origin_m = Vec3::from(surface.world_from_mesh.translation);
        let offset_m = facet
            .normal
            .dot(tracer.facets.first_corner_m(facet) - origin_m);
        let plane = (own_normal.extend(offset_m) * PLANE_STEPS).round();
        return Some(ChartKey::Plane(plane.as_ivec4().to_array()));
    }

    let axis = own_normal.abs().max_position();
    surface.convex.then(|| ChartKey::Side {
        axis,
        is_negative: own_normal[axis] < 0.0,
    })
}

/// Whether a curved facet touches the last of a strip, and has not turned too far from its first.
fn continues_strip(tracer: &Tracer, strip: &[usize], facet: &Facet) -> bool {
    let facets = &tracer.facets;
    let first = &facets.all[strip[0]];
    let last = &facets.all[strip[strip.len() - 1]];
    let is_shared = |corner_m: Vec3| facets.corners_m(last).any(|other_m| other_m == corner_m);
    first.is_curved
        && first.normal.dot(facet.normal) > STRIP_COSINE
        && facets.corners_m(facet).any(is_shared)
}

/// The chart for a group of facets, with its axes and its bounds but as yet no texels.
pub(super) fn orient_chart(tracer: &Tracer, group: &[usize]) -> Chart {
    let facets = group.iter().map(|&index| &tracer.facets.all[index]);
    let first = &tracer.facets.all[group[0]];
    let surface = &tracer.surfaces[first.surface];
    let own_axes = Vec3::AXES.map(|axis| surface.world_from_mesh.transform_vector3(axis));
    let in_own_space = |normal: Vec3| Vec3::from(own_axes.map(|axis| axis.dot(normal)));

    let normal_sum: Vec3 = facets.clone().map(|facet| facet.normal).sum();
    let mut normal = normal_sum.normalize_or(first.normal);
    if first.is_curved && surface.convex {
        let own_normal = in_own_space(normal);
        let axis = own_normal.abs().max_position();
        normal = own_axes[axis] * own_normal[axis].signum();
    }

    // Rows follow one of the solid's own axes, so that a box's texels line up with its edges.
    let most_level_axis = own_axes[in_own_space(normal).abs().min_position()];
    let across = most_level_axis.reject_from_normalized(normal).normalize();
    let mut chart = Chart {
        axes: [across, normal.cross(across), normal],
        ..Chart::default()
    };
    let corners_m = facets.flat_map(|facet| tracer.facets.corners_m(facet));
    chart.bounds_m = bounds_along_m(&chart, corners_m);
    chart
}

/// The least and the most that some points of the world reach along a chart's three axes.
pub(super) fn bounds_along_m(chart: &Chart, points_m: impl IntoIterator<Item = Vec3>) -> [Vec3; 2] {
    let along_axes_m = points_m
        .into_iter()
        .map(|point_m| chart.along_axes_m(point_m));
    Aabb::around(along_axes_m)
        .unwrap_or_default()
        .min_max_m()
        .into()
}
