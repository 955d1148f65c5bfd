//! Cel shading of sixteen points of a polygon at a time: light in a few flat bands.
//!
//! This gathers the normal, the position, the lamps and the lightmap at each point, and hands them
//! to the formulas in the `style` crate. Points are in pixels from a block's top left corner.
//!
//! The *key* and the *fill* are the main and the secondary directional light, and a *lamp* is a
//! point light. A lightmap's *chart* is the rectangle of its atlas that covers this polygon.

use super::interpolator::Interpolator;
use crate::pixel::pack;
use crate::sample::sample_lightmap;
use crate::shader::CelInputs;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, u32x16};
use glam::Vec3;
use reelwright_draw::Practical;
use reelwright_draw::indirect::Chart;
use reelwright_draw::lower::Lighting;
use reelwright_style::cel::{self, Normal};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::lightmap;
use reelwright_util::LinearRgb;

/// Shades one polygon in one block.
pub(super) struct CelShading<'a> {
    inputs: &'a CelInputs<'a>,
    planes: &'a Interpolator,
    /// The lamps that may reach the block.
    lamps: &'a [Practical],
}

impl<'a> CelShading<'a> {
    #[inline(always)]
    pub fn new(inputs: &'a CelInputs, planes: &'a Interpolator, lamps: &'a [Practical]) -> Self {
        CelShading {
            inputs,
            planes,
            lamps,
        }
    }

    /// The colours of a flat face, given the key, fill and ambient light on it.
    #[inline(always)]
    pub fn flat<S: Simd>(
        &self,
        normal: Vec3,
        distant_light: LinearRgb,
        x: f32x16<S>,
        y: f32x16<S>,
    ) -> u32x16<S> {
        let distant_light = Triple::splat(x, distant_light);
        let light = self.total_light(distant_light, Triple::splat(x, normal), x, y);
        self.color(light, Triple::splat(x, Vec3::ZERO))
    }

    /// The colours of a curved surface. The borders between its bands are antialiased over a width
    /// of `border_px`.
    #[inline(always)]
    pub fn curved<S: Simd>(&self, border_px: f32, x: f32x16<S>, y: f32x16<S>) -> u32x16<S> {
        let Lighting { lights, look, .. } = self.inputs.lighting;
        let normal = self.normal(border_px, x, y);

        let key_level = cel::key_level(lights, look, self.inputs.surface, normal);
        let fill_level = cel::fill_level(lights, normal);
        let distant_light = cel::distant_light(lights, look, key_level, fill_level);
        let light = self.total_light(distant_light, normal.unit, x, y);

        let highlight_and_rim = if self.takes_highlight_and_rim() {
            let ray = self.planes.ray(self.inputs.ray_from_pixel, x, y);
            let to_camera = ray.scaled(-ray.inverse_length());
            cel::sheen(lights, look, normal, to_camera, key_level)
        } else {
            Triple::splat(x, Vec3::ZERO)
        };
        self.color(light, highlight_and_rim)
    }

    /// Highlights and rims come from the direct lights, which a lightmap may have replaced.
    #[inline(always)]
    fn takes_highlight_and_rim(&self) -> bool {
        let lightmap = self.inputs.lightmap;
        let has_baked_direct_light =
            lightmap.is_some_and(|(baked_light, _)| baked_light.includes_direct);
        !has_baked_direct_light && !self.inputs.is_textured
    }

    #[inline(always)]
    fn color<S: Simd>(
        &self,
        light: Triple<f32x16<S>>,
        highlight_and_rim: Triple<f32x16<S>>,
    ) -> u32x16<S> {
        let surface = self.inputs.surface;
        let alpha = light.0.filled(surface.opacity);
        pack(cel::color(surface, light, highlight_and_rim), alpha)
    }

    /// The surface's normal, and how it changes over a step of `step_px` to the right and down.
    #[inline(always)]
    fn normal<S: Simd>(&self, step_px: f32, x: f32x16<S>, y: f32x16<S>) -> Normal<f32x16<S>> {
        if self.inputs.is_textured {
            // A packed normal is not linear, so its changes are found by finite differences.
            let here = self.unpacked_normal(x, y);
            let change_right = self.unpacked_normal(x + step_px, y) - here;
            let change_down = self.unpacked_normal(x, y + step_px) - here;
            return Normal::curved(here, change_right, change_down);
        }

        // The normal is normalised later, so it does not matter that these are scaled by `1/w`.
        let [plane_x, plane_y, plane_z, _] = self.planes.varyings;
        let change_right = Vec3::new(plane_x.per_x, plane_y.per_x, plane_z.per_x) * step_px;
        let change_down = Vec3::new(plane_x.per_y, plane_y.per_y, plane_z.per_y) * step_px;
        Normal::curved(
            self.planes.triple_over_w(x, y),
            Triple::splat(x, change_right),
            Triple::splat(x, change_down),
        )
    }

    /// The direction of a textured surface's normal, which is packed in its last two varyings.
    #[inline(always)]
    fn unpacked_normal<S: Simd>(&self, x: f32x16<S>, y: f32x16<S>) -> Triple<f32x16<S>> {
        let w = self.planes.w(x, y);
        let rightward = self.planes.varyings[2].at(x, y) * w;
        let upward = self.planes.varyings[3].at(x, y) * w;
        cel::unpacked_normal(&self.inputs.lighting.camera, rightward, upward)
    }

    /// The key, fill and ambient light, with the lightmap applied and the lamps added.
    #[inline(always)]
    fn total_light<S: Simd>(
        &self,
        distant_light: Triple<f32x16<S>>,
        normal: Triple<f32x16<S>>,
        x: f32x16<S>,
        y: f32x16<S>,
    ) -> Triple<f32x16<S>> {
        let Lighting { camera, lights, .. } = self.inputs.lighting;
        let mut light = distant_light;

        if let Some((baked_light, chart)) = self.inputs.lightmap {
            let [column, row] = self.chart_texel(chart, x, y);
            let (texel, alpha) = sample_lightmap(baked_light.atlas.picture(), chart, column, row);
            // The lightmap takes the place of the ambient light.
            let key_and_fill = light - Triple::splat(x, lights.ambient);
            light = lightmap::light(baked_light, key_and_fill, texel, alpha);
        }

        if !self.lamps.is_empty() {
            let offset_m = self.planes.offset_m(self.inputs.ray_from_pixel, x, y);
            let position_m = offset_m + Triple::splat(x, camera.position_m);
            for lamp in self.lamps {
                let is_in_lightmap = self.inputs.lightmap.is_some() && lamp.unbaked_share == 0.0;
                if !is_in_lightmap {
                    let level = cel::pool_level(lamp, position_m, normal);
                    light = light + Triple::weighted(level, lamp.color);
                }
            }
        }
        light
    }

    /// The column and the row of each point in a lightmap's chart. Both are linear in world space,
    /// so each is its value at the camera plus its change along the ray.
    #[inline(always)]
    fn chart_texel<S: Simd>(&self, chart: &Chart, x: f32x16<S>, y: f32x16<S>) -> [f32x16<S>; 2] {
        let ray_from_pixel = self.inputs.ray_from_pixel;
        let column_axis = chart.axes[0] / chart.step_m.x;
        let row_axis = chart.axes[1] / chart.step_m.y;
        let columns_per_m = self.planes.ray_along(ray_from_pixel, column_axis).at(x, y);
        let rows_per_m = self.planes.ray_along(ray_from_pixel, row_axis).at(x, y);

        let at_camera = chart.texel_of(self.inputs.lighting.camera.position_m);
        let w = self.planes.w(x, y);
        [
            columns_per_m * w + at_camera.x,
            rows_per_m * w + at_camera.y,
        ]
    }
}
