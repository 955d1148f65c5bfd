//! Cuts a lit polygon along the edges of its bands of light, so that each piece has one colour.
//!
//! Cel shading quantises each source of light to a few flat steps. At any point a source has a
//! *height*, a smooth value whose whole part is its *level*. The levels of all the sources together
//! give a *tone*, the light within one band. So a band's edges are the contour lines where some
//! height is a whole number. A *patch* is what shows of one polygon on the screen.

use super::patch::Patch;
use crate::riv::geometry::convex::{Polygon, grid_cells};
use glam::{DVec2, Vec3, Vec4Swizzles};
use reelwright_draw::lower::Paint;
use reelwright_draw::{Camera, CelSurface, Practical, View};
use reelwright_style::bands::{Bands, Tone};
use reelwright_style::cel;
use reelwright_util::polygon::{clip_into, convex_hull};

/// The heights of lamps and haze are not linear on the screen, so they are approximated as linear
/// within each cell of a grid. The picture is this many cells high.
const CELLS_PER_PICTURE_HEIGHT: f64 = 40.0;

/// A cell that holds any picture whole, for when all the heights are linear.
const UNBOUNDED_CELL_PX: f64 = u16::MAX as f64;

/// A patch's pieces, cut again so that each lies within one band.
pub(super) fn split_by_tone(
    patch: &Patch,
    surface: CelSurface,
    view: &View,
) -> Vec<(Tone, Polygon)> {
    let bands = bands_on(patch, surface, view);
    let camera = &view.camera;
    let heights_at = |point_px: DVec2| {
        let normal = normal_at(patch, camera, point_px).normalize_or_zero();
        bands.heights(
            patch.position_m(camera, point_px),
            normal,
            camera.position_m,
        )
    };

    let cell_px = if bands.lamps.is_empty() && view.look.haze_per_m == 0.0 {
        UNBOUNDED_CELL_PX
    } else {
        f64::from(camera.size.height) / CELLS_PER_PICTURE_HEIGHT
    };

    let mut pieces = Vec::new();
    for visible in &patch.pieces {
        for row in grid_cells(visible, cell_px) {
            let cells = row.iter().map(|cell| split_cell(cell, &bands, heights_at));
            add_row(cells, &mut pieces);
        }
    }

    let with_tone = |piece: BandPiece| (bands.tone(&piece.levels), piece.polygon);
    pieces.into_iter().map(with_tone).collect()
}

/// The sources of light that reach a patch.
fn bands_on<'a>(patch: &Patch, surface: CelSurface, view: &'a View) -> Bands<'a> {
    let lightmap = patch
        .batch
        .lightmap
        .as_deref()
        .map(|(lightmap, _)| lightmap);
    let corners = patch.corners.iter();
    let corners_m = corners.map(|corner| patch.position_m(&view.camera, corner.position_px()));
    let min_m = corners_m.clone().reduce(Vec3::min).unwrap_or_default();
    let max_m = corners_m.reduce(Vec3::max).unwrap_or_default();

    let lights_patch = |lamp: &&Practical| {
        let closest_m = lamp.position_m.clamp(min_m, max_m);
        let is_in_range = closest_m.distance(lamp.position_m) < lamp.radius_m;
        let is_outside_lightmap = lightmap.is_none() || lamp.unbaked_share > 0.0;
        is_in_range && is_outside_lightmap && surface.emissive < 1.0
    };

    // Only curved surfaces have a highlight and a rim, and only under direct light.
    let is_curved = matches!(patch.batch.paint, Paint::CelSmooth { .. });
    Bands {
        lights: &view.lights,
        look: &view.look,
        surface,
        has_sheen: is_curved && lightmap.is_none_or(|lightmap| !lightmap.includes_direct),
        lamps: view.lights.practicals.iter().filter(lights_patch).collect(),
    }
}

/// The surface's normal in world space, which may not have unit length.
fn normal_at(patch: &Patch, camera: &Camera, point_px: DVec2) -> Vec3 {
    match patch.batch.paint {
        Paint::CelFlat { normal, .. } | Paint::CelDecal { normal, .. } => normal,
        // Texture coordinates take two of the four varyings, so the normal is packed in the other
        // two.
        Paint::CelTextured { .. } => {
            let varyings = patch.varyings(point_px);
            cel::unpacked_normal(camera, varyings.z, varyings.w).into()
        }
        _ => patch.varyings(point_px).xyz(),
    }
}

/// A convex polygon within one band.
struct BandPiece {
    /// The level of each source of light.
    levels: Vec<u8>,
    polygon: Polygon,
}

/// Adds the pieces of one row of cells. Neighbouring cells that lie wholly within the same band are
/// joined again, since together they are still convex.
fn add_row(cells: impl Iterator<Item = Vec<BandPiece>>, pieces: &mut Vec<BandPiece>) {
    let mut was_whole = false;
    for mut cell in cells {
        let is_whole = cell.len() == 1;
        match pieces.last_mut() {
            Some(last) if was_whole && is_whole && last.levels == cell[0].levels => {
                last.polygon = convex_hull([&last.polygon[..], &cell[0].polygon].concat());
            }
            _ => pieces.append(&mut cell),
        }
        was_whole = is_whole;
    }
}

/// A polygon's corner, with the height of each source of light there.
struct LitCorner {
    point_px: DVec2,
    heights: Vec<f32>,
}

/// A convex polygon that has been cut by the first few sources, with the level of each of those.
struct PartlySplit {
    levels: Vec<u8>,
    corners: Vec<LitCorner>,
}

/// Cuts a convex cell by each source in turn, taking the heights to be linear between its corners.
fn split_cell(
    cell: &Polygon,
    bands: &Bands,
    heights_at: impl Fn(DVec2) -> Vec<f32>,
) -> Vec<BandPiece> {
    let lit_corner = |&point_px: &DVec2| LitCorner {
        point_px,
        heights: heights_at(point_px),
    };
    let corners: Vec<_> = cell.iter().map(lit_corner).collect();
    let source_count = corners[0].heights.len();

    let levels = Vec::new();
    let mut pieces = vec![PartlySplit { levels, corners }];
    for source in 0..source_count {
        for piece in std::mem::take(&mut pieces) {
            split_by_source(piece, source, bands.top_level(source), &mut pieces);
        }
    }

    pieces.retain(|piece| piece.corners.len() >= 3);
    let finished = |piece: PartlySplit| BandPiece {
        levels: piece.levels,
        polygon: piece.corners.iter().map(|corner| corner.point_px).collect(),
    };
    pieces.into_iter().map(finished).collect()
}

/// Adds one piece to `output` for each level that a source has on the polygon, from the lowest up.
fn split_by_source(
    piece: PartlySplit,
    source: usize,
    top_level: u8,
    output: &mut Vec<PartlySplit>,
) {
    let level_at = |corner: &LitCorner| (corner.heights[source] as u8).min(top_level);
    let lowest = piece.corners.iter().map(level_at).min().unwrap_or(0);
    let highest = piece.corners.iter().map(level_at).max().unwrap_or(0);
    let at_level = |level: u8, corners| PartlySplit {
        levels: [&piece.levels[..], &[level]].concat(),
        corners,
    };

    let mut rest = piece.corners;
    for level in lowest..highest {
        let above_edge = |corner: &LitCorner| corner.heights[source] - f32::from(level + 1);
        output.push(at_level(
            level,
            clip_lit(&rest, |corner| -above_edge(corner)),
        ));
        rest = clip_lit(&rest, above_edge);
    }
    output.push(at_level(highest, rest));
}

/// The part of a polygon where a linear function of its corners is not negative.
fn clip_lit(corners: &[LitCorner], function: impl Fn(&LitCorner) -> f32) -> Vec<LitCorner> {
    // `clip_into` needs corners that can be copied, so it is given references to the real ones.
    let at_corner = |corner| PointOnSide {
        from: corner,
        to: corner,
        fraction: 0.0,
    };
    let whole: Vec<_> = corners.iter().map(at_corner).collect();

    let mut kept = Vec::new();
    clip_into(
        &whole,
        &mut kept,
        |point| f64::from(function(point.from)),
        |start, end, fraction| PointOnSide {
            from: start.from,
            to: end.from,
            fraction,
        },
    );
    kept.iter().map(PointOnSide::interpolate).collect()
}

/// The point that is some fraction of the way from one corner to another.
#[derive(Clone, Copy)]
struct PointOnSide<'a> {
    from: &'a LitCorner,
    to: &'a LitCorner,
    fraction: f64,
}

impl PointOnSide<'_> {
    fn interpolate(&self) -> LitCorner {
        let pairs = self.from.heights.iter().zip(&self.to.heights);
        let heights = pairs.map(|(from, to)| from + (to - from) * self.fraction as f32);
        LitCorner {
            point_px: self.from.point_px.lerp(self.to.point_px, self.fraction),
            heights: heights.collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::riv::geometry::convex::square;
    use reelwright_util::polygon::signed_area;

    #[test]
    fn a_ramp_is_cut_at_each_whole_height_up_to_the_top_level() {
        // The height rises from 0.5 to 4.5 across the square, by 1 in every 2 pixels.
        let lit_corner = |point_px: DVec2| LitCorner {
            point_px,
            heights: vec![0.5 + point_px.x as f32 / 2.0],
        };
        let whole = PartlySplit {
            levels: Vec::new(),
            corners: square(0.0, 8.0).into_iter().map(lit_corner).collect(),
        };

        let mut pieces = Vec::new();
        split_by_source(whole, 0, 2, &mut pieces);

        assert_eq!(pieces.len(), 3);
        for (piece, width_px) in pieces.iter().zip([1.0, 2.0, 5.0]) {
            let polygon: Vec<_> = piece.corners.iter().map(|corner| corner.point_px).collect();
            assert!((signed_area(&polygon) - width_px * 8.0).abs() < 1e-5);
        }
    }
}
