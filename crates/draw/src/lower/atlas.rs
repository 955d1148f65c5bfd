//! Keeps a thin polygon from reading outside its own cell of an [atlas](crate::Texture::atlas).
//!
//! A pixel is shaded at its centre, even if a polygon covers only one of its corners. The polygon's
//! texture coordinates are then extrapolated, and the thinner it is, the further out they go. So
//! they are made to stop changing in any direction in which the polygon is too thin.

use super::builder::ClipVertex;
use crate::picture::ATLAS_MARGIN;
use glam::{DVec2, Vec4Swizzles};
use reelwright_util::polygon::sides;
use std::f64::consts::FRAC_1_SQRT_2;

/// Half of a pixel's diagonal is within the margin of a polygon that is this thick.
const MIN_THICKNESS_PX: f64 = FRAC_1_SQRT_2 / ATLAS_MARGIN as f64;

/// The first two numbers of each corner's varying are its texture coordinates.
pub(super) fn confine_to_cell(corners: &mut [ClipVertex]) {
    if corners.iter().any(|corner| corner.projected.z <= 0.0) {
        return;
    }
    let on_screen_px = |corner: &ClipVertex| corner.projected.truncate() / corner.projected.z;
    let furthest_from = |point_px: DVec2| {
        let distance = |corner: &ClipVertex| on_screen_px(corner).distance_squared(point_px);
        let by_distance =
            |one: &&ClipVertex, other: &&ClipVertex| distance(one).total_cmp(&distance(other));
        corners
            .iter()
            .max_by(by_distance)
            .map(|corner| (on_screen_px(corner), corner.varying.xy()))
    };
    let Some((start_px, start_uv)) = corners
        .first()
        .and_then(|first| furthest_from(on_screen_px(first)))
    else {
        return;
    };
    let (end_px, end_uv) = furthest_from(start_px).unwrap_or((start_px, start_uv));

    let axis_px = end_px - start_px;
    let doubled_area: f64 = sides(corners)
        .map(|(from, to)| (on_screen_px(&from) - start_px).perp_dot(on_screen_px(&to) - start_px))
        .sum();
    if doubled_area.abs() > MIN_THICKNESS_PX * axis_px.length() {
        return;
    }

    let is_long = axis_px.length() > MIN_THICKNESS_PX;
    for corner in corners {
        let along = if is_long {
            (on_screen_px(corner) - start_px).dot(axis_px) / axis_px.length_squared()
        } else {
            0.5
        };
        let uv = start_uv.lerp(end_uv, along as f32);
        corner.varying = corner.varying.with_xy(uv);
    }
}
