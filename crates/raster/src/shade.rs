//! Works out a polygon's colours in a block, eight pixels at a time.

use crate::block::{Patch, Word};
use crate::fetch::{IN_PLACE, fetch, filtered, sample_chart, sample_texture};
use crate::mask::{BLOCK_PX, LocalPlane};
use crate::pixel::{centres, channel, colors_of, pack};

use crate::setup::{Setup, Varyings};
use crate::shader::{Cel, Coat, Shader};
use fearless_simd::prelude::*;
use fearless_simd::{f32x8, u32x8};
use glam::{IVec2, Vec2, Vec3, Vec4};
use reelwright_draw::art::{Filter, GradientShape};
use reelwright_draw::lower::{Corner, Lighting, SUBPIXELS, SURVEY_SAMPLE_PX};
use reelwright_draw::{Brushwork, Camera, Practical};
use reelwright_style::cel::{self, Normal};
use reelwright_style::lanes::{Lanes, Triple};
use reelwright_style::{baked, coat, screen};
use std::ops::Range;

/// Past a sliver's edge `1/w` can run to zero, and distances to infinity.
const LEAST_INVERSE_W: f32 = 1e-7;
/// A polygon no wider than this is taken to be of one colour if it has that colour at points this far apart all round it.
const NARROW_PX: f32 = 16.0;
/// Those points are tried with bands' edges this many pixels wide, since the pixels on its border reach past it.
const WARY_EDGE_PX: f32 = 2.0;

/// Writes a polygon's premultiplied colours over some rows of `patch`, or else gives the one colour that they all have.
/// It is kept out of line: it is large, and called from several places.
#[inline(never)]
pub(crate) fn shade<S: Simd>(
    simd: S,
    setup: &Setup,
    polygon: u32,
    lamps: &[Practical],
    corner_px: IVec2,
    rows: Range<usize>,
    patch: &mut Patch,
) -> Option<Word> {
    simd.vectorize(
        #[inline(always)]
        || {
            let polygon = &setup.polygons[polygon as usize];
            let (shader, varyings) = (
                &setup.shaders[polygon.batch as usize],
                &setup.varyings[polygon.varyings as usize],
            );
            let (lit, coat) = match shader {
                Shader::Coated(lit, coat) => (&**lit, Some(coat)),
                plain => (plain, None),
            };
            let even = match lit {
                &Shader::Solid(word) => Some(word),
                &Shader::CelFlat { unlamped, .. } if lamps.is_empty() => unlamped,
                Shader::CelFlat { cel, .. } | Shader::CelSmooth(cel) if cel.baked.is_some() => None,
                Shader::CelFlat { cel, .. } | Shader::CelSmooth(cel) => {
                    *varyings.even_color.get_or_init(|| {
                        even_color(simd, lit, varyings, &cel.lighting.lights.practicals)
                    })
                }
                _ => None,
            };
            if even.is_some() && coat.is_none() {
                return even;
            }
            let site = Site::new(varyings, lamps, corner_px);
            let even = if even.is_none() && rows.len() > 1 {
                site.throughout(simd, lit)
            } else {
                even
            };
            match (even, coat) {
                (Some(_), None) => return even,
                (Some(word), Some(_)) => *patch = [[word; BLOCK_PX]; BLOCK_PX],
                (None, _) => site.fill(simd, lit, rows.clone(), patch),
            }
            if let Some(coat) = coat {
                site.coat(simd, coat, rows, patch);
            }
            None
        },
    )
}

/// The one colour that light gives a narrow polygon, if it gives only one. Most facets lie within one band.
#[inline(never)]
fn even_color<S: Simd>(
    simd: S,
    lit: &Shader,
    varyings: &Varyings,
    lamps: &[Practical],
) -> Option<Word> {
    let origin_px = varyings.corners[0].position / SUBPIXELS;
    let place = |corner: &Corner| (corner.px() - origin_px.as_dvec2()).as_vec2();
    let sides = || {
        varyings
            .corners
            .iter()
            .map(place)
            .zip(varyings.corners.iter().cycle().skip(1).map(place))
    };
    let (doubled_px2, round_px) = sides().fold((0.0, 0.0), |(area, round), (a, b)| {
        (area + a.perp_dot(b), round + a.distance(b))
    });
    if doubled_px2.abs() > round_px * NARROW_PX {
        return None;
    }
    let mut points = sides().flat_map(|(from, to)| {
        let count = ((from.distance(to) / NARROW_PX) as u32 + 1).max(2);
        (0..count).map(move |step| from.lerp(to, step as f32 / count as f32))
    });
    let (site, mut found) = (Site::new(varyings, lamps, origin_px), None);
    while let Some(first) = points.next() {
        let (mut x, mut y) = ([first.x; 8], [first.y; 8]);
        (1..8)
            .zip(&mut points)
            .for_each(|(lane, point)| (x[lane], y[lane]) = point.into());
        let word = site.agreed(lit, f32x8::simd_from(simd, x), f32x8::simd_from(simd, y))?;
        (*found.get_or_insert(word) == word).then_some(())?;
    }
    found
}

/// A polygon's planes, measured from one pixel's top left corner.
struct Site<'a> {
    lamps: &'a [Practical],
    corner_px: IVec2,
    inverse_w: LocalPlane,
    values: [LocalPlane; 4],
}

impl<'a> Site<'a> {
    #[inline(always)]
    fn new(varyings: &Varyings, lamps: &'a [Practical], corner_px: IVec2) -> Self {
        let values = varyings
            .values
            .each_ref()
            .map(|plane| LocalPlane::of(plane, corner_px));
        Site {
            lamps,
            corner_px,
            inverse_w: LocalPlane::of(&varyings.inverse_w, corner_px),
            values,
        }
    }

    /// The block's one colour, if it lies wholly within one band and one step of each lamp's pool. That is judged at
    /// its corners and the middles of its sides, where those are far wider than a block.
    #[inline(always)]
    fn throughout<S: Simd>(&self, simd: S, shader: &Shader) -> Option<Word> {
        /// The most that the distance, or a curved surface's normal, may change across the block.
        const MOST_CHANGE: f32 = 0.1;
        let change = |plane: &LocalPlane| (plane.per_x.abs() + plane.per_y.abs()) * BLOCK_PX as f32;
        let change = match shader {
            Shader::CelFlat { cel, .. } | Shader::CelSmooth(cel) if cel.baked.is_some() => {
                return None;
            }
            Shader::CelFlat { .. } => change(&self.inverse_w),
            Shader::CelSmooth(_) => {
                change(&self.inverse_w) + self.values.iter().map(change).sum::<f32>() / 2.0
            }
            _ => return None,
        };
        let x = f32x8::simd_from(simd, [0.5, 4.0, 7.5, 0.5, 7.5, 0.5, 4.0, 7.5]);
        let y = f32x8::simd_from(simd, [0.5, 0.5, 0.5, 4.0, 4.0, 7.5, 7.5, 7.5]);
        if change < self.inverse_w.at_corner * MOST_CHANGE {
            self.agreed(shader, x, y)
        } else {
            None
        }
    }

    /// The colour that a cel shader gives at all of eight points, if it gives one.
    #[inline(never)]
    fn agreed<S: Simd>(&self, shader: &Shader, x: f32x8<S>, y: f32x8<S>) -> Option<Word> {
        x.simd.vectorize(
            #[inline(always)]
            || {
                let words = match shader {
                    Shader::CelFlat {
                        cel, normal, light, ..
                    } => self.flat(cel, *normal, *light, x, y),
                    Shader::CelSmooth(cel) => self.curved(cel, WARY_EDGE_PX, x, y),
                    _ => return None,
                };
                words.simd_eq(words[0]).all_true().then_some(words[0])
            },
        )
    }

    #[inline(always)]
    fn fill<S: Simd>(&self, simd: S, shader: &Shader, rows: Range<usize>, patch: &mut Patch) {
        let (x, [left, top]) = (centres(simd, 0), self.corner_px.to_array());
        // Each shader gets a loop of its own, so that what does not change is worked out once.
        macro_rules! each_row {
            (|$y:pat_param, $row:pat_param| $words:expr) => {
                for row in rows {
                    let ($y, $row) = (x.filled(row as f32 + 0.5), top + row as i32);
                    $words.store_array(&mut patch[row]);
                }
            };
        }
        match shader {
            Shader::Solid(_) | Shader::Coated(..) => {}
            Shader::CelFlat {
                cel, normal, light, ..
            } => each_row!(|y, _| self.flat(cel, *normal, *light, x, y)),
            Shader::CelSmooth(cel) => each_row!(|y, _| self.curved(cel, 1.0, x, y)),
            Shader::VertexColor => each_row!(|y, _| {
                let w = self.distance(x, y);
                pack(self.varying(x, y).scaled(w), self.values[3].at(x, y) * w)
            }),
            Shader::Texture(picture, shape, tint) => each_row!(|y, _| {
                let (texels, tint) = (
                    sample_texture(picture, *shape, self.varying(x, y)),
                    Vec4::from(tint.unit()) / 255.0,
                );
                pack(
                    colors_of(texels) * Triple::splat(x, tint.truncate()),
                    channel(texels, 3) * tint.w,
                )
            }),
            &Shader::Layer(picture, 1.0, Filter::None) => {
                each_row!(|_, row| u32x8::simd_from(simd, fetch(picture, IN_PLACE, left, row)))
            }
            Shader::Layer(picture, opacity, filter) => each_row!(|_, row| {
                let ((color, alpha), scale) = (
                    filtered(simd, picture, *filter, left, row),
                    x.filled(opacity / 255.0),
                );
                pack(color.scaled(scale), alpha * scale)
            }),
            Shader::Card(picture, placement) => {
                each_row!(|_, row| u32x8::simd_from(simd, fetch(picture, *placement, left, row)))
            }
            Shader::Surveyed => each_row!(|y, _| {
                let (x, y) = (
                    x + (SURVEY_SAMPLE_PX.x - 0.5),
                    y + (SURVEY_SAMPLE_PX.y - 0.5),
                );
                screen::survey_word(self.inverse_w.at(x, y), self.varying(x, y))
            }),
            Shader::Searched(survey, occlusion, bounce) => {
                each_row!(|_, row| survey.searched(simd, IVec2::new(left, row), occlusion, bounce))
            }
            Shader::Smoothed(survey, searched) => {
                survey.smooth(simd, self.corner_px, searched, patch)
            }
        }
    }

    /// Lays a coat over the colours in `patch`, one step at a time for all rows, which lets the rows overlap in the CPU.
    #[inline(always)]
    fn coat<S: Simd>(
        &self,
        simd: S,
        Coat {
            cel,
            gathered,
            print,
        }: &Coat,
        rows: Range<usize>,
        patch: &mut Patch,
    ) {
        let (x, Lighting { camera, look, .. }) = (centres(simd, 0), cel.lighting);
        let (mut factors, to_unit) = ([x.filled(1.0); BLOCK_PX], x.filled(1.0 / 255.0));
        let Brushwork {
            strength,
            axes,
            offset,
        } = cel.surface.brushwork;
        if let Some(gathered) = gathered {
            gathered.apply(
                simd,
                cel.surface,
                (self.corner_px, self.inverse_w),
                rows.clone(),
                patch,
            );
            if strength == 0.0 && print.is_none() && look.haze_per_m == 0.0 {
                return;
            }
        }
        if strength > 0.0 {
            let at_eye = offset
                + Vec2::new(
                    axes[0].dot(camera.position_m),
                    axes[1].dot(camera.position_m),
                );
            let (along, across) = (self.ray_along(cel, axes[0]), self.ray_along(cel, axes[1]));
            let (strokes_per_px_m, mut places) =
                (1.0 / (camera.focal_px * look.stroke_m), [[x; 3]; BLOCK_PX]);
            for row in rows.clone() {
                let y = x.filled(row as f32 + 0.5);
                let w = self.distance(x, y);
                places[row] = [
                    along.at(x, y) * w + at_eye.x,
                    across.at(x, y) * w + at_eye.y,
                    w * strokes_per_px_m,
                ];
            }
            for row in rows.clone() {
                factors[row] = coat::wash(places[row][0], places[row][1]);
            }
            for row in rows.clone() {
                let [along, across, strokes_per_px] = places[row];
                factors[row] =
                    coat::brushwork(strength, factors[row], along, across, strokes_per_px);
            }
        }
        for row in rows {
            let (y, words) = (
                x.filled(row as f32 + 0.5),
                u32x8::simd_from(simd, patch[row]),
            );
            let (mut color, mut alpha) = (
                colors_of(words).scaled(factors[row] * to_unit),
                channel(words, 3) * to_unit,
            );
            if let Some(picture) = print {
                let place = Triple(
                    self.values[0].at(x, y),
                    self.values[1].at(x, y),
                    self.inverse_w.at(x, y),
                );
                let texels = sample_texture(picture, GradientShape::Linear, place);
                (color, alpha) = (
                    color * colors_of(texels).scaled(to_unit),
                    alpha * channel(texels, 3) * to_unit,
                );
            }
            if look.haze_per_m > 0.0 {
                let offset_m = self.ray(cel, x, y).scaled(self.distance(x, y));
                let hidden = coat::haze(offset_m.dot(offset_m).root() * look.haze_per_m);
                color = color + (Triple::weighted(alpha, look.haze_color) - color).scaled(hidden);
            }
            pack(color, alpha).store_array(&mut patch[row]);
        }
    }

    #[inline(always)]
    fn flat<S: Simd>(
        &self,
        cel: &Cel,
        normal: Vec3,
        light: Vec3,
        x: f32x8<S>,
        y: f32x8<S>,
    ) -> u32x8<S> {
        let light = self.with_lamps(cel, Triple::splat(x, light), Triple::splat(x, normal), x, y);
        pack(
            cel::color(cel.surface, light, Triple::splat(x, Vec3::ZERO)),
            x.filled(cel.surface.opacity),
        )
    }

    #[inline(always)]
    fn curved<S: Simd>(&self, cel: &Cel, edge_px: f32, x: f32x8<S>, y: f32x8<S>) -> u32x8<S> {
        let (
            Lighting {
                lights,
                look,
                camera,
            },
            [a, b, c, _],
        ) = (cel.lighting, self.values);
        let normal = if cel.is_skinned {
            let here = self.unpacked(camera, x, y);
            Normal::curved(
                here,
                self.unpacked(camera, x + edge_px, y) - here,
                self.unpacked(camera, x, y + edge_px) - here,
            )
        } else {
            let per_x = Triple::splat(x, Vec3::new(a.per_x, b.per_x, c.per_x) * edge_px);
            Normal::curved(
                self.varying(x, y),
                per_x,
                Triple::splat(x, Vec3::new(a.per_y, b.per_y, c.per_y) * edge_px),
            )
        };
        let (key, ray) = (
            cel::key_level(lights, look, cel.surface, normal),
            self.ray(cel, x, y),
        );
        let light = self.with_lamps(
            cel,
            cel::distant_light(lights, look, key, cel::fill_level(lights, normal)),
            normal.unit,
            x,
            y,
        );
        let sheen = match cel.baked {
            Some((baked, _)) if baked.is_whole => Triple::splat(x, Vec3::ZERO),
            _ if cel.is_skinned => Triple::splat(x, Vec3::ZERO),
            _ => cel::sheen(lights, look, normal, ray.scaled(-ray.inverse_length()), key),
        };
        pack(
            cel::color(cel.surface, light, sheen),
            x.filled(cel.surface.opacity),
        )
    }

    #[inline(always)]
    fn unpacked<S: Simd>(&self, camera: &Camera, x: f32x8<S>, y: f32x8<S>) -> Triple<f32x8<S>> {
        let w = self.distance(x, y);
        cel::unpacked_normal(
            camera,
            self.values[2].at(x, y) * w,
            self.values[3].at(x, y) * w,
        )
    }

    /// `light` with the lamps' pools added, and any lightmap.
    #[inline(always)]
    fn with_lamps<S: Simd>(
        &self,
        cel: &Cel,
        mut light: Triple<f32x8<S>>,
        normal: Triple<f32x8<S>>,
        x: f32x8<S>,
        y: f32x8<S>,
    ) -> Triple<f32x8<S>> {
        if let Some((baked, chart)) = cel.baked {
            let (at_eye, w) = (
                chart.texel_of(cel.lighting.camera.position_m),
                self.distance(x, y),
            );
            let column =
                self.ray_along(cel, chart.axes[0] / chart.step_m.x).at(x, y) * w + at_eye.x;
            let row = self.ray_along(cel, chart.axes[1] / chart.step_m.y).at(x, y) * w + at_eye.y;
            let (texel, openness) = sample_chart(baked.atlas.picture(), chart, column, row);
            light = baked::light(
                baked,
                light - Triple::splat(x, cel.lighting.lights.ambient),
                texel,
                openness,
            );
        }
        if !self.lamps.is_empty() {
            let position_m = self.ray(cel, x, y).scaled(self.distance(x, y))
                + Triple::splat(x, cel.lighting.camera.position_m);
            for lamp in self.lamps {
                if cel.baked.is_some() && lamp.unbaked_share == 0.0 {
                    continue;
                }
                light =
                    light + Triple::weighted(cel::pool_level(lamp, position_m, normal), lamp.color);
            }
        }
        light
    }

    /// The first three values, each times `1/w`.
    #[inline(always)]
    fn varying<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> Triple<f32x8<S>> {
        Triple(
            self.values[0].at(x, y),
            self.values[1].at(x, y),
            self.values[2].at(x, y),
        )
    }

    /// `w`: how far off it is along the line of sight.
    #[inline(always)]
    fn distance<S: Simd>(&self, x: f32x8<S>, y: f32x8<S>) -> f32x8<S> {
        x.filled(1.0) / self.inverse_w.at(x, y).at_least(LEAST_INVERSE_W)
    }

    /// The offset from the camera that is seen at a `w` of one metre.
    #[inline(always)]
    fn ray<S: Simd>(&self, cel: &Cel, x: f32x8<S>, y: f32x8<S>) -> Triple<f32x8<S>> {
        let matrix = cel.ray_from_pixel;
        let at_corner = Triple::splat(x, matrix * self.corner_px.as_vec2().extend(1.0));
        Triple::weighted(x, matrix.x_axis) + at_corner + Triple::weighted(y, matrix.y_axis)
    }

    /// That offset's dot product with `axis`.
    #[inline(always)]
    fn ray_along(&self, cel: &Cel, axis: Vec3) -> LocalPlane {
        let gains = cel.ray_from_pixel.transpose() * axis;
        LocalPlane {
            at_corner: gains.dot(self.corner_px.as_vec2().extend(1.0)),
            per_x: gains.x,
            per_y: gains.y,
        }
    }
}
