//! Finds out cheaply that a cel-shaded area is all one colour, so that its pixels need no shading.
//!
//! Cel shading makes wide bands of flat colour, and most blocks and most small facets lie within
//! one band. An area is *probed*: it is shaded at a few points, and if those
//! agree, their colour is taken for all of it. A band that lay wholly between the points would
//! be missed, so only narrow polygons, and squares in which the surface changes little, are probed.

use super::cel::CelShading;
use super::interpolator::Interpolator;
use crate::block_plane::BlockPlane;
use crate::grid::LANES;
use crate::pixel::PackedRgba;
use crate::shader::{CelInputs, Shader};
use crate::varyings::Varyings;
use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Vec2, Vec3};
use reelwright_draw::Practical;
use reelwright_draw::lower::{Corner, SUBPIXELS};
use reelwright_util::polygon::sides;
use std::array;

/// A polygon is probed as a whole only if it is no wider than this. It is also the greatest gap
/// between its probes.
const MAX_PROBED_WIDTH_PX: f32 = 16.0;

/// Probes are shaded with borders between bands that are this wide. That notices a border just
/// outside the polygon, which its outermost pixels would show.
const PROBE_BORDER_PX: f32 = 2.0;

/// A square is probed only if its distance and its normal change by less than this fraction.
const MAX_CHANGE_IN_SQUARE: f32 = 0.1;
/// A square's probes are a grid with this many along each side, from corner pixel to corner pixel.
const PROBES_ACROSS: usize = LANES.isqrt();
/// A polygon that is less than this wide and high is quicker to shade than to probe.
const MIN_PROBED_SIZE_PX: f32 = 10.0;

/// The x of some points, and then their y.
type Probes = [[f32; LANES]; 2];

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

/// Whether a shader's colours come in bands that probes can find.
#[inline(always)]
pub(super) fn can_be_probed(shader: &Shader) -> bool {
    banded_inputs(shader).is_some()
}

/// A polygon's colour in the square whose corner `planes` are measured from, if probing shows that
/// it is uniform there. The shader must be one that [can be probed](can_be_probed).
#[inline(always)]
pub(super) fn square_color<S: Simd>(
    simd: S,
    shader: &Shader,
    planes: &Interpolator,
    side_px: usize,
    lamps: &[Practical],
) -> Option<PackedRgba> {
    let slope = |plane: &BlockPlane| plane.per_x.abs() + plane.per_y.abs();
    let mut change_per_px = slope(&planes.inverse_w);
    if let Shader::CelSmooth(_) = shader {
        change_per_px += planes.varyings.iter().map(slope).sum::<f32>() / 2.0;
    }

    // All these planes are scaled by `1/w`, so the limit is too.
    if change_per_px * (side_px as f32) < planes.inverse_w.at_corner * MAX_CHANGE_IN_SQUARE {
        let gap_px = (side_px - 1) as f32 / (PROBES_ACROSS - 1) as f32;
        let x = array::from_fn(|lane| (lane % PROBES_ACROSS) as f32 * gap_px + 0.5);
        let y = array::from_fn(|lane| (lane / PROBES_ACROSS) as f32 * gap_px + 0.5);
        common_color(simd, shader, planes, lamps, &[x, y])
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
    let origin = origin_px * SUBPIXELS;
    let from_origin = |corner: Corner| (corner.position - origin).as_vec2() / SUBPIXELS as f32;
    let sides = sides(outline).map(|(from, to)| (from_origin(from), from_origin(to)));
    let is_near = |(corner_px, _): (Vec2, Vec2)| corner_px.abs().max_element() < MIN_PROBED_SIZE_PX;
    if sides.clone().all(is_near) || is_wide(sides.clone()) {
        return None;
    }

    // Probes are shaded a vector at a time. In the last, the spare lanes repeat earlier probes.
    let planes = Interpolator::new(varyings, origin_px);
    let mut points = from_origin(outline[0])
        .to_array()
        .map(|first| [first; LANES]);
    let mut found = None;
    let mut agrees = |points: &Probes| {
        let color = common_color(simd, shader, &planes, lamps, points)?;
        (*found.get_or_insert(color) == color).then_some(())
    };
    let mut lane = 0;
    for (from, to) in sides.clone() {
        for probe in probes_along(from, to) {
            if lane == LANES {
                agrees(&points)?;
                lane = 0;
            }
            points[0][lane] = probe.x;
            points[1][lane] = probe.y;
            lane += 1;
        }
    }
    agrees(&points)?;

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

/// The colour that a cel shader gives at sixteen points, if it is the same at all of them.
#[inline(never)]
fn common_color<S: Simd>(
    simd: S,
    shader: &Shader,
    planes: &Interpolator,
    lamps: &[Practical],
    [x, y]: &Probes,
) -> Option<PackedRgba> {
    simd.vectorize(
        #[inline(always)]
        || {
            let x = f32x16::simd_from(simd, *x);
            let y = f32x16::simd_from(simd, *y);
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
