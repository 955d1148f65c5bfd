//! Indirect light, which reaches a surface by way of other surfaces. It has two sources:
//!
//! - A *lightmap* is a texture of light that was traced beforehand. Its atlas is divided into
//!   [`Chart`]s, each of which covers faces that point roughly the same way.
//! - *Screen light* is computed for each frame from what the camera sees: ambient occlusion (SSAO)
//!   and one bounce of light (SSGI). It starts from a *depth-normal buffer*, a small picture that
//!   holds the distance and the normal of the surface in each texel.

use crate::camera::Camera;
use crate::frame::TargetName;
use crate::picture::Texture;
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_util::SizePx;
use std::sync::Arc;

/// The most texels along the shorter side of a depth-normal buffer. Screen light is soft, and needs
/// no more.
const MAX_DEPTH_NORMALS_TEXELS: u32 = 360;

/// When a chart is chosen for a face, lying 1 cm outside it is as bad as being edge-on to it.
const CHART_MISS_PENALTY_PER_M: f32 = 100.0;

/// The indirect light that a cel-shaded item takes, on top of its view's lights.
#[derive(Clone, Debug)]
pub struct Indirect {
    /// The lightmap, and the charts in it of the solid that the item is or lies on.
    pub lightmap: Option<(BakedLight, Arc<[Chart]>)>,
    /// The targets that hold the view's depth-normal buffer and its screen light, in that order.
    pub screen_light: Option<[TargetName; 2]>,
}

/// A lightmap's texture, and how to apply it. It replaces the ambient light, and the practicals
/// that are marked as baked.
#[derive(Clone, Debug)]
pub struct BakedLight {
    pub atlas: Arc<Texture>,
    /// The number of flat steps from dark to its brightest, or 0 for smooth gradients.
    pub steps: f32,
    /// Whether it replaces the key and fill lights too.
    pub includes_direct: bool,
}

/// A rectangle of a lightmap's atlas, projected along `axes[2]` onto some faces.
///
/// The mapping is linear in world space. So anything that lies on those faces, such as a decal or a
/// shadow, finds its light with no texture coordinates of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Chart {
    /// Unit vectors at right angles. Columns count along the first, and rows along the second.
    pub axes: [Vec3; 3],
    /// The minimum and maximum coordinates of the faces along those axes.
    pub bounds_m: [Vec3; 2],
    /// The coordinates of the first texel's centre along the first two axes.
    pub first_m: Vec2,
    /// The distance from one texel to the next along the first two axes.
    pub step_m: Vec2,
    /// The first texel's column and row in the atlas.
    pub origin: Vec2,
    /// The last texel's column and row, counted from the first.
    pub last: Vec2,
}

impl Chart {
    /// A world-space point's coordinates along the chart's axes.
    pub fn along_axes_m(&self, point_m: Vec3) -> Vec3 {
        Vec3::from(self.axes.map(|axis| axis.dot(point_m)))
    }

    /// A world-space point's column and row, counted from the first texel's centre.
    pub fn texel_of(&self, point_m: Vec3) -> Vec2 {
        (self.along_axes_m(point_m).truncate() - self.first_m) / self.step_m
    }

    /// The point in a plane that has this column and row: the inverse of [`Chart::texel_of`].
    pub fn point_m(&self, texel: Vec2, plane_point_m: Vec3, plane_normal: Vec3) -> Vec3 {
        let [column_axis, row_axis, projection_axis] = self.axes;
        let across_m = self.first_m + texel * self.step_m;
        let start_m = column_axis * across_m.x + row_axis * across_m.y;

        let to_plane_m =
            plane_normal.dot(plane_point_m - start_m) / plane_normal.dot(projection_axis);
        start_m + projection_axis * to_plane_m
    }

    /// The best chart for a face: of those whose bounds hold its middle, the one that faces it most
    /// squarely. If none holds it, a chart that nearly does is chosen.
    pub fn choose(charts: &[Chart], middle_m: Vec3, normal: Vec3) -> Option<&Chart> {
        let mut best = None;
        let mut best_score = f32::MIN;
        for chart in charts {
            let facing = chart.axes[2].dot(normal);
            // The penalty only lowers a score, so most charts are ruled out without it.
            if facing > best_score {
                let score = facing - chart.distance_outside_m(middle_m) * CHART_MISS_PENALTY_PER_M;
                if score > best_score {
                    best = Some(chart);
                    best_score = score;
                }
            }
        }
        best
    }

    /// How far a point is outside the chart's bounds, summed over the three axes.
    fn distance_outside_m(&self, point_m: Vec3) -> f32 {
        let [min_m, max_m] = self.bounds_m;
        let place_m = self.along_axes_m(point_m);
        (min_m - place_m)
            .max(place_m - max_m)
            .max(Vec3::ZERO)
            .element_sum()
    }
}

/// How the surroundings of each texel are searched, for either occlusion or bounced light.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct SearchSettings {
    /// Surfaces further away than this are ignored.
    pub radius_m: f32,
    /// Surfaces are ignored unless the sine of their angle above the texel's plane is more than
    /// this. It stops a surface from occluding itself.
    pub bias: f32,
    /// The factor on what is found. At 0 the search is off.
    pub strength: f32,
}

/// The inputs of a pass that computes screen light.
#[derive(Clone, Debug)]
pub struct ScreenLight {
    /// The camera that the depth-normal buffer was drawn through.
    pub camera: Camera,
    pub depth_normals: TargetName,
    pub occlusion: SearchSettings,
    /// The search for bounced light, and a target that shows the same things in colour through the
    /// same camera.
    pub bounce: Option<(SearchSettings, TargetName)>,
}

/// How many pixels of a view one texel of its depth-normal buffer spans, along each axis. It is a
/// power of two.
pub fn depth_normals_scale(size: SizePx) -> u32 {
    let shorter_side = size.width.min(size.height);
    shorter_side
        .div_ceil(MAX_DEPTH_NORMALS_TEXELS)
        .next_power_of_two()
}

impl Camera {
    /// The same view at the size of its depth-normal buffer.
    pub fn for_depth_normals(&self) -> Camera {
        let scale = depth_normals_scale(self.size);
        let mut small = Camera {
            size: SizePx::new(
                self.size.width.div_ceil(scale),
                self.size.height.div_ceil(scale),
            ),
            focal_px: self.focal_px / scale as f32,
            ..*self
        };
        // Rounding the size up moves the centre. The shift keeps the top left corners together.
        small.shift_px = self.principal_point_px() / scale as f32 - small.centre_px();
        small
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A chart over a 1 m cube whose least corner is at `x_m` along X, projected along Z.
    fn chart_at(x_m: f32) -> Chart {
        let min_m = Vec3::X * x_m;
        Chart {
            axes: Vec3::AXES,
            bounds_m: [min_m, min_m + 1.0],
            first_m: min_m.truncate(),
            step_m: Vec2::splat(0.25),
            ..Chart::default()
        }
    }

    #[test]
    fn a_texel_leads_back_to_its_point_on_a_sloping_plane() {
        let chart = chart_at(2.0);
        let point_m = Vec3::new(2.5, 0.75, 0.75);
        let texel = chart.texel_of(point_m);
        assert_eq!(texel, Vec2::new(2.0, 3.0));
        assert_eq!(chart.point_m(texel, Vec3::ZERO, Vec3::Z - Vec3::Y), point_m);
    }

    #[test]
    fn the_chart_that_holds_a_face_is_chosen() {
        let charts = [chart_at(0.0), chart_at(2.0)];
        let chosen = Chart::choose(&charts, Vec3::new(2.5, 0.5, 0.5), Vec3::Z);
        assert_eq!(chosen, Some(&charts[1]));
    }

    #[test]
    fn a_depth_normal_buffer_lines_up_with_a_view_of_odd_size() {
        let camera = Camera::looking_at(Vec3::Z, Vec3::ZERO, 0.0, 35.0, SizePx::new(1921, 1081));
        let small = camera.for_depth_normals();
        assert_eq!(small.size, SizePx::new(481, 271));

        let point_m = Vec3::new(0.3, 0.1, -2.0);
        let scaled_up = small.pixel_of(point_m).unwrap() * 4.0;
        assert!(scaled_up.abs_diff_eq(camera.pixel_of(point_m).unwrap(), 1e-3));
    }
}
