//! Finds out cheaply that a cel-shaded area is all one colour, so that its pixels need no shading.
//!
//! Cel shading makes wide bands of flat colour, and most blocks and most small facets lie within
//! one band. An area is *probed*: it is shaded at a few points round its border, and if those
//! agree, their colour is taken for all of it. A band that lay wholly between the points would
//! be missed, so only narrow polygons, and blocks in which the surface changes little, are probed.

use super::cel::CelShading;
use super::interpolator::Interpolator;
use crate::block_plane::BlockPlane;
use crate::grid::BLOCK_PX;
use crate::pixel::PackedRgba;
use crate::shader::{CelInputs, Shader};
use crate::varyings::Varyings;
use fearless_simd::f32x8;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use reelwright_draw::Practical;
use reelwright_draw::lower::{Corner, SUBPIXELS};

/// A polygon is probed as a whole only if it is no wider than this. It is also the greatest gap
/// between its probes.
const MAX_PROBED_WIDTH_PX: f32 = 16.0;

/// Probes are shaded with borders between bands that are this wide. That notices a border just
/// outside the polygon, which its outermost pixels would show.
const PROBE_BORDER_PX: f32 = 2.0;

/// A block is probed only if its distance and its normal change by less than this fraction.
const MAX_CHANGE_IN_BLOCK: f32 = 0.1;

/// A block's probes are at its corner pixels, and at the middles of its sides.
const BLOCK_PROBES_X: [f32; 8] = [0.5, 4.0, 7.5, 0.5, 7.5, 0.5, 4.0, 7.5];
const BLOCK_PROBES_Y: [f32; 8] = [0.5, 0.5, 0.5, 4.0, 4.0, 7.5, 7.5, 7.5];

/// A polygon's colour, if that is known to be uniform within the tile that `lamps` reach.
#[inline(always)]
pub(super) fn polygon_color<S: Simd>(
    simd: S,
    shader: &Shader,
    varyings: &Varyings,
    lamps: &[Practical],
) -> Option<PackedRgba> {
    match *shader {
        Shader::Solid(color) => Some(color),
        Shader::CelFlat {
            color_without_lamps,
            ..
        } if lamps.is_empty() => color_without_lamps,
        _ => {
            // Every tile shares the answer, so it must allow for every lamp.
            let all_lamps = &banded_inputs(shader)?.lighting.lights.practicals;
            let probe = || probe_narrow_polygon(simd, shader, varyings, all_lamps);
            *varyings.uniform_color.get_or_init(probe)
        }
    }
}

/// A polygon's colour in a block, if probing shows that it is uniform there.
#[inline(always)]
pub(super) fn block_color<S: Simd>(
    simd: S,
    shader: &Shader,
    planes: &Interpolator,
    lamps: &[Practical],
) -> Option<PackedRgba> {
    banded_inputs(shader)?;

    let mut change = change_across_block(&planes.inverse_w);
    if let Shader::CelSmooth(_) = shader {
        change += planes.varyings.iter().map(change_across_block).sum::<f32>() / 2.0;
    }

    // All these planes are scaled by `1/w`, so the limit is too.
    if change < planes.inverse_w.at_corner * MAX_CHANGE_IN_BLOCK {
        let x = f32x8::simd_from(simd, BLOCK_PROBES_X);
        let y = f32x8::simd_from(simd, BLOCK_PROBES_Y);
        common_color(shader, planes, lamps, x, y)
    } else {
        None
    }
}

/// A cel shader's inputs, unless it has a lightmap, whose detail could fall between probes.
#[inline(always)]
fn banded_inputs<'a>(shader: &'a Shader) -> Option<&'a CelInputs<'a>> {
    match shader {
        Shader::CelFlat { cel, .. } | Shader::CelSmooth(cel) if cel.lightmap.is_none() => Some(cel),
        _ => None,
    }
}

#[inline(always)]
fn change_across_block(plane: &BlockPlane) -> f32 {
    (plane.per_x.abs() + plane.per_y.abs()) * BLOCK_PX as f32
}

/// A narrow polygon's colour, if every probe round its outline gives the same colour.
#[inline(never)]
fn probe_narrow_polygon<S: Simd>(
    simd: S,
    shader: &Shader,
    varyings: &Varyings,
    lamps: &[Practical],
) -> Option<PackedRgba> {
    let outline = varyings.outline;
    let origin_px = outline[0].position / SUBPIXELS;
    let from_origin = |corner: &Corner| (corner.position_px() - origin_px.as_dvec2()).as_vec2();
    let side_ends = outline.iter().cycle().skip(1).map(from_origin);
    let sides = outline.iter().map(from_origin).zip(side_ends);
    if is_wide(sides.clone()) {
        return None;
    }

    let planes = Interpolator::new(varyings, origin_px);
    let mut probes = sides.clone().flat_map(|(from, to)| probes_along(from, to));
    let mut found = None;
    while let Some(first) = probes.next() {
        // Probes are shaded eight at a time. If they run out, the spare lanes repeat the first.
        let mut x = [first.x; 8];
        let mut y = [first.y; 8];
        for (lane, probe) in (1..8).zip(&mut probes) {
            x[lane] = probe.x;
            y[lane] = probe.y;
        }

        let x = f32x8::simd_from(simd, x);
        let y = f32x8::simd_from(simd, y);
        let color = common_color(shader, &planes, lamps, x, y)?;
        if *found.get_or_insert(color) != color {
            return None;
        }
    }

    let inputs = banded_inputs(shader)?;
    found.filter(|_| !may_enclose_a_pool(inputs, &planes, lamps, sides))
}

/// Whether a polygon has within it the point of its plane that is nearest to some lamp which reaches
/// it. That point is the middle of the lamp's pool of light, which may not reach the outline.
fn may_enclose_a_pool(
    inputs: &CelInputs,
    planes: &Interpolator,
    lamps: &[Practical],
    sides: impl Iterator<Item = (Vec2, Vec2)> + Clone,
) -> bool {
    if lamps.is_empty() {
        return false;
    }

    // An offset `p` from the camera is seen at `(x·w, y·w, w) = pixel_from_offset · p`. On the
    // polygon, `1/w` is linear in x and y, which makes its plane `plane · p = 1`.
    let mut ray_from_pixel = inputs.ray_from_pixel;
    ray_from_pixel.z_axis = ray_from_pixel * planes.corner_px.as_vec2().extend(1.0);
    let pixel_from_offset = ray_from_pixel.inverse();
    let inverse_w = &planes.inverse_w;
    let coefficients = Vec3::new(inverse_w.per_x, inverse_w.per_y, inverse_w.at_corner);
    let plane = pixel_from_offset.transpose() * coefficients;
    let (normal, inverse_distance) = plane.normalize_and_length();

    lamps.iter().any(|lamp| {
        let lamp_m = lamp.position_m - inputs.lighting.camera.position_m;
        let height_m = normal.dot(lamp_m) - 1.0 / inverse_distance;
        if height_m.abs() >= lamp.radius_m {
            return false;
        }
        let seen = pixel_from_offset * (lamp_m - normal * height_m);
        seen.z > 0.0 && encloses(sides.clone(), seen.truncate() / seen.z)
    })
}

/// Whether a convex polygon has a point within it, whichever way round its sides go.
fn encloses(sides: impl Iterator<Item = (Vec2, Vec2)> + Clone, point: Vec2) -> bool {
    let mut turns = sides.map(|(from, to)| (to - from).perp_dot(point - from));
    turns.clone().all(|turn| turn >= 0.0) || turns.all(|turn| turn <= 0.0)
}

/// Whether a polygon is too wide to probe. A thin one's width is about twice its area divided by
/// its perimeter.
fn is_wide(sides: impl Iterator<Item = (Vec2, Vec2)>) -> bool {
    let mut doubled_area = 0.0;
    let mut perimeter = 0.0;
    for (from, to) in sides {
        doubled_area += from.perp_dot(to);
        perimeter += from.distance(to);
    }
    f32::abs(doubled_area) > perimeter * MAX_PROBED_WIDTH_PX
}

/// At least two evenly spaced points on a side, from its start up to but not including its end.
fn probes_along(from: Vec2, to: Vec2) -> impl Iterator<Item = Vec2> {
    let count = ((from.distance(to) / MAX_PROBED_WIDTH_PX) as u32 + 1).max(2);
    (0..count).map(move |step| from.lerp(to, step as f32 / count as f32))
}

/// The colour that a cel shader gives at eight points, if it is the same at all of them.
#[inline(never)]
fn common_color<S: Simd>(
    shader: &Shader,
    planes: &Interpolator,
    lamps: &[Practical],
    x: f32x8<S>,
    y: f32x8<S>,
) -> Option<PackedRgba> {
    x.simd.vectorize(
        #[inline(always)]
        || {
            let colors = match shader {
                Shader::CelFlat {
                    cel,
                    normal,
                    distant_light,
                    ..
                } => CelShading::new(cel, planes, lamps).flat(*normal, *distant_light, x, y),
                Shader::CelSmooth(cel) => {
                    CelShading::new(cel, planes, lamps).curved(PROBE_BORDER_PX, x, y)
                }
                _ => return None,
            };
            colors.simd_eq(colors[0]).all_true().then_some(colors[0])
        },
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::test_scenes::{draw_view, pixel, view_of, wall};
    use reelwright_draw::{CelSurface, Material};
    use reelwright_util::Srgba;
    use reelwright_util::polygon::sides;

    #[test]
    fn a_pool_of_light_wholly_inside_a_small_polygon_is_drawn() {
        let surface = CelSurface {
            emissive: 0.0,
            ..CelSurface::unlit(Srgba::WHITE)
        };
        // The wall is 4 m and 28 pixels across, and the lamp lights a circle of under 2 m.
        let mut view = view_of(vec![wall(2.0, Material::Cel(surface))]);
        view.camera.focal_px = 14.0;
        view.lights.practicals.push(Practical {
            position_m: Vec3::new(0.5, 0.5, -1.8),
            radius_m: 1.0,
            color: Vec3::ONE,
            unbaked_share: 1.0,
        });

        let picture = draw_view(view);

        assert!(pixel(&picture, 19, 12)[0] > pixel(&picture, 5, 26)[0]);
    }

    fn is_rectangle_wide(size: Vec2) -> bool {
        let corners = [Vec2::ZERO, size.with_y(0.0), size, size.with_x(0.0)];
        is_wide(sides(&corners))
    }

    #[test]
    fn a_long_strip_is_narrow_but_a_large_square_is_not() {
        assert!(!is_rectangle_wide(Vec2::new(1000.0, 16.0)));
        assert!(is_rectangle_wide(Vec2::splat(33.0)));
    }

    #[test]
    fn probes_are_closer_together_than_the_limit() {
        let probes_x = |length| probes_along(Vec2::ZERO, Vec2::X * length).map(|probe| probe.x);
        assert!(probes_x(2.0).eq([0.0, 1.0]));
        assert!(probes_x(60.0).eq([0.0, 15.0, 30.0, 45.0]));
    }
}
