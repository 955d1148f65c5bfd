//! Light that reaches a surface by way of others: baked into a texture, or gathered from the picture.

use crate::{Camera, TargetName, Texture};
use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};
use reelwright_util::SizePx;
use std::sync::Arc;

/// A survey's shorter side has at most this many texels. What is gathered from it is soft, and needs no more.
const SURVEY_TEXELS: u32 = 360;

/// What a cel item takes beyond the view's own lights.
#[derive(Clone, Debug)]
pub struct Indirect {
    /// The texture, and the charts in it of the solid that the item is, or lies on.
    pub baked: Option<(Baked, Arc<[Chart]>)>,
    /// The survey of this view, and what was gathered from it.
    pub gathered: Option<[TargetName; 2]>,
}

/// A lightmap. It takes the place of the ambient, and of the lamps that are marked as baked.
#[derive(Clone, Debug)]
pub struct Baked {
    pub atlas: Arc<Texture>,
    /// The number of steps from dark to its brightest, or 0 for gradients.
    pub steps: f32,
    /// Whether it takes the place of the key and the fill too.
    pub is_whole: bool,
}

/// Where some faces that look much the same way lie in a lightmap. They are seen along `axes[2]`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Chart {
    /// At right angles, and of unit length.
    pub axes: [Vec3; 3],
    /// The least and the most that the faces reach along those.
    pub bounds_m: [Vec3; 2],
    /// How far along the first two the first texel's centre is, and how far it is from one texel to the next.
    pub first_m: Vec2,
    pub step_m: Vec2,
    /// The first texel's column and row in the atlas, and the last one's counted from it.
    pub origin: Vec2,
    pub last: Vec2,
}

impl Chart {
    pub fn along_axes_m(&self, point_m: Vec3) -> Vec3 {
        Vec3::from(self.axes.map(|axis| axis.dot(point_m)))
    }

    /// A point's column and row, counted from the first texel's centre.
    pub fn texel_of(&self, point_m: Vec3) -> Vec2 {
        (self.along_axes_m(point_m).truncate() - self.first_m) / self.step_m
    }

    /// The inverse of that, for a point in a plane.
    pub fn point_m(&self, texel: Vec2, plane_point_m: Vec3, plane_normal: Vec3) -> Vec3 {
        let across_m = self.first_m + texel * self.step_m;
        let flat_m = self.axes[0] * across_m.x + self.axes[1] * across_m.y;
        flat_m
            + self.axes[2]
                * (plane_normal.dot(plane_point_m - flat_m) / plane_normal.dot(self.axes[2]))
    }

    /// The chart for a face: of those that hold its middle, the one that sees it most squarely.
    pub fn choose(charts: &[Chart], middle_m: Vec3, normal: Vec3) -> Option<&Chart> {
        /// Lying a centimetre outside a chart is as bad as being edge on to it.
        const MISS_PER_M: f32 = 100.0;
        let mut best = (f32::MIN, None);
        for chart in charts {
            let facing = chart.axes[2].dot(normal);
            if facing > best.0 {
                let place_m = chart.along_axes_m(middle_m);
                let miss_m = (chart.bounds_m[0] - place_m)
                    .max(place_m - chart.bounds_m[1])
                    .max(Vec3::ZERO);
                let score = facing - miss_m.element_sum() * MISS_PER_M;
                best = if score > best.0 {
                    (score, Some(chart))
                } else {
                    best
                };
            }
        }
        best.1
    }
}

/// How far round a point the picture is searched, and how much what is found counts. It is off at a strength of 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Reach {
    pub radius_m: f32,
    pub bias: f32,
    pub strength: f32,
}

/// Finds, for each texel of a survey, the light that is thrown on it and how shut in it is.
#[derive(Clone, Debug)]
pub struct Gather {
    /// The survey's own.
    pub camera: Camera,
    pub survey: TargetName,
    pub occlusion: Reach,
    /// With the same things in their colours, through the same camera.
    pub bounce: Option<(Reach, TargetName)>,
}

/// How many pixels of a view each texel of its survey spans.
pub fn px_per_texel(size: SizePx) -> u32 {
    size.width
        .min(size.height)
        .div_ceil(SURVEY_TEXELS)
        .next_power_of_two()
}

impl Camera {
    /// The same view, with a pixel for each texel of a survey.
    pub fn for_survey(&self) -> Camera {
        let scale = px_per_texel(self.size);
        let size = SizePx::new(
            self.size.width.div_ceil(scale),
            self.size.height.div_ceil(scale),
        );
        let small = Camera {
            size,
            focal_px: self.focal_px / scale as f32,
            ..*self
        };
        Camera {
            shift_px: (self.centre_px() + self.shift_px) / scale as f32 - small.centre_px(),
            ..small
        }
    }
}
