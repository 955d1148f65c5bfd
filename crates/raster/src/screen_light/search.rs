//! Estimates screen-space ambient occlusion (SSAO) and bounced light (SSGI) for each texel of a
//! depth-normal buffer.
//!
//! Each texel samples a few texels round it, its *taps*. A tap that is near and lies above the
//! texel's tangent plane occludes some ambient light, and bounces the tap's colour onto the texel.
//! The sixteen texels of a 4×4 square all use different taps (interleaved sampling), so the result
//! is noisy until it is blurred.

use super::depth_normals::{DepthNormals, SurfacePoints};
use super::texel;
use crate::grid::{BLOCK_PX, LANES};
use crate::pixel::{centres_x, centres_y, rgb};
use crate::sample::gather;
use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16, u32x16};
use glam::{IVec2, Vec3};
use reelwright_draw::Picture;
use reelwright_draw::indirect::SearchSettings;
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::screen_light::{self, PATTERN_SIDE, TAPS};
use std::array;
use std::sync::LazyLock;

/// One tap's offset within the unit circle, for each texel in two rows of eight.
#[derive(Clone, Copy)]
struct TapOffsets {
    x: [f32; LANES],
    y: [f32; LANES],
}

impl TapOffsets {
    fn new(upper_row: usize, tap: usize) -> TapOffsets {
        let offset = |lane: usize| {
            let row = upper_row + lane / BLOCK_PX;
            screen_light::tap_offset((lane % BLOCK_PX) as u32, row as u32, tap as u32)
        };
        TapOffsets {
            x: array::from_fn(|lane| offset(lane).x),
            y: array::from_fn(|lane| offset(lane).y),
        }
    }
}

/// The offsets for each upper row within the repeating pattern, and for each tap.
static TAP_PATTERN: LazyLock<[[TapOffsets; TAPS as usize]; PATTERN_SIDE as usize]> =
    LazyLock::new(|| array::from_fn(|row| array::from_fn(|tap| TapOffsets::new(row, tap))));

/// The shader that writes noisy screen light.
pub(crate) struct Search<'a> {
    pub depth_normals: DepthNormals<'a>,
    pub occlusion: SearchSettings,
    /// The settings for bounced light, and a picture of the same view in colour.
    pub bounce: Option<(SearchSettings, &'a Picture)>,
}

/// The sixteen texels that are being lit.
struct Receivers<S: Simd> {
    /// The column and the row of the top left texel.
    start: IVec2,
    points: SurfacePoints<S>,
    normal: Triple<f32x16<S>>,
}

impl Search<'_> {
    /// The screen light for two rows of eight texels. `start.x` must be a multiple of sixteen.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, start: IVec2) -> u32x16<S> {
        let points = self.depth_normals.rows(simd, start.x, start.y);
        let nothing = u32x16::splat(simd, 0);
        let has_no_surface = points.texels.simd_eq(0);
        if has_no_surface.all_true() {
            return nothing;
        }

        let receivers = Receivers {
            start,
            normal: points.normal(),
            points,
        };
        let occlusion = self.occlusion_at(simd, &receivers);
        let Triple(red, green, blue) = self.bounce_at(simd, &receivers);
        has_no_surface.select(nothing, texel::pack([red, green, blue, occlusion]))
    }

    /// The ambient occlusion, on a scale of 0..255.
    #[inline(always)]
    fn occlusion_at<S: Simd>(&self, simd: S, receivers: &Receivers<S>) -> f32x16<S> {
        let settings = &self.occlusion;
        let mut sum = f32x16::splat(simd, 0.0);
        if settings.strength > 0.0 {
            for tap in 0..TAPS as usize {
                let (other, _) = self.read_tap(simd, receivers, tap, settings.radius_m);
                let to_other_m = other.offset_m - receivers.points.offset_m;
                let (occlusion, _) =
                    screen_light::tap_occlusion(to_other_m, receivers.normal, settings);
                sum += occlusion;
            }
        }
        sum * (settings.strength * screen_light::OCCLUSION_GAIN * 255.0 / TAPS as f32)
    }

    /// The bounced light, which is linear and on a scale of 0..255.
    #[inline(always)]
    fn bounce_at<S: Simd>(&self, simd: S, receivers: &Receivers<S>) -> Triple<f32x16<S>> {
        let mut sum = Triple::splat(f32x16::splat(simd, 0.0), Vec3::ZERO);
        let Some((settings, colors)) = &self.bounce else {
            return sum;
        };

        for tap in 0..TAPS as usize {
            let (other, indices) = self.read_tap(simd, receivers, tap, settings.radius_m);
            let to_other_m = other.offset_m - receivers.points.offset_m;
            let (received, direction) =
                screen_light::tap_occlusion(to_other_m, receivers.normal, settings);
            let emitted = screen_light::bounce_facing(direction, other.normal());

            // Squaring an sRGB colour is close enough to decoding it. That leaves it 255 times too
            // large, which the final scale takes out.
            let color = rgb(gather(colors, indices));
            sum = sum + (color * color).scaled(received * emitted);
        }
        let scale = settings.strength * screen_light::BOUNCE_GAIN / (TAPS as f32 * 255.0);
        sum.scaled(f32x16::splat(simd, scale))
    }

    /// The points that one tap of each receiver sees, and the indices of their texels. A tap that
    /// falls outside the buffer sees its border.
    #[inline(always)]
    fn read_tap<S: Simd>(
        &self,
        simd: S,
        receivers: &Receivers<S>,
        tap: usize,
        radius_m: f32,
    ) -> (SurfacePoints<S>, i32x16<S>) {
        let buffer = &self.depth_normals;
        let size = buffer.picture.size;
        let start = receivers.start;

        let max_radius_px = size.width.min(size.height) as f32 * screen_light::MAX_SEARCH_FRACTION;
        let radius_px = receivers.points.inverse_w * (buffer.focal_px * radius_m);
        let radius_px = radius_px.at_most(radius_px.filled(max_radius_px));

        let offsets = TAP_PATTERN[start.y as usize % PATTERN_SIDE as usize][tap];
        let x = f32x16::simd_from(simd, offsets.x) * radius_px + centres_x(simd, start.x);
        let y = f32x16::simd_from(simd, offsets.y) * radius_px + centres_y(simd, start.y);
        let column = texel_containing(x, size.width);
        let row = texel_containing(y, size.height);

        let indices = row.to_int::<i32x16<S>>() * size.width as i32 + column.to_int::<i32x16<S>>();
        let points = buffer.decode(gather(buffer.picture, indices), column + 0.5, row + 0.5);
        (points, indices)
    }
}

/// The number of the texel that holds a coordinate, clamped to an axis of `count` texels.
#[inline(always)]
fn texel_containing<S: Simd>(coordinate: f32x16<S>, count: u32) -> f32x16<S> {
    let last = coordinate.filled(count as f32 - 1.0);
    coordinate.at_least(0.0).at_most(last).floor()
}

#[cfg(test)]
mod tests {
    use crate::test_scenes::*;
    use glam::Vec3;
    use reelwright_draw::indirect::{Indirect, ScreenLight, SearchSettings};
    use reelwright_draw::{CelSurface, Frame, Item, ItemId, Material, Pass, Picture, TargetName};
    use reelwright_util::Srgba;
    use std::sync::Arc;

    fn white() -> Material {
        Material::Cel(CelSurface {
            emissive: 0.0,
            ..CelSurface::unlit(Srgba::WHITE)
        })
    }

    /// Draws items in ambient light, with ambient occlusion of this strength.
    fn draw_with_occlusion(mut items: Vec<Item>, strength: f32) -> Picture {
        let depth_normals = TargetName::DepthNormals(ItemId::named("test"));
        let screen_light = TargetName::ScreenLight(ItemId::named("test"));
        for item in &mut items {
            item.indirect = Some(Arc::new(Indirect {
                lightmap: None,
                screen_light: Some([depth_normals, screen_light]),
            }));
        }
        let mut view = view_of(items);
        view.lights.ambient = Vec3::ONE;

        let search = ScreenLight {
            camera: view.camera,
            depth_normals,
            occlusion: SearchSettings {
                radius_m: 0.5,
                bias: 0.1,
                strength,
            },
            bounce: None,
        };
        let passes = vec![
            Pass::DepthNormals {
                target: depth_normals,
                view: view.clone(),
            },
            Pass::ScreenLight {
                target: screen_light,
                screen_light: search,
            },
            Pass::View {
                target: TargetName::Stage,
                view,
            },
        ];
        draw(&Frame { passes })
    }

    #[test]
    fn a_plane_does_not_occlude_itself() {
        let draw = |strength| draw_with_occlusion(vec![wall(2.0, white())], strength);
        assert_eq!(draw(1.0), draw(0.0));
    }

    #[test]
    fn a_wall_darkens_where_it_meets_the_floor() {
        // The floor is 1 m below the camera, so it meets the wall 24 pixels from the top.
        let floor_m = [[-9.0, -1.0, 0.0], [9.0, -1.0, 0.0], [0.0, -1.0, -9.0]];
        let room = || vec![wall(2.0, white()), face(&floor_m, white())];
        let plain = draw_with_occlusion(room(), 0.0);
        let occluded = draw_with_occlusion(room(), 1.0);

        assert!(pixel(&occluded, 16, 23)[0] < pixel(&plain, 16, 23)[0]);
        assert_eq!(pixel(&occluded, 16, 4), pixel(&plain, 16, 4));
    }
}
