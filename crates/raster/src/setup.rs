//! Prepares a layer: each polygon's sides and planes, and the list of polygons for each tile.

use crate::block::Word;
use crate::extent::{Extent, tile_counts};
use crate::mask::LINES_PER_PX;
use crate::outline::{Side, TILE_LINES, line_from};
use crate::shader::Shader;
use crate::tile::TILE_PX;
use reelwright_draw::Picture;
use reelwright_draw::lower::{Batch, Corner, Layer, Plane, PlaneFit, triangles, turn, zigzag};
use std::sync::OnceLock;

/// A polygon is drawn whole if planes give each of its corners' values: to within what they change by over this much of
/// a pixel, or for colours to within half a step. Any other is drawn as the triangles that the GPU is given.
const VARYING_SLACK_PX: f64 = 1.0 / 32.0;
const COLOR_SLACK: f64 = 0.5 / 255.0;

pub(crate) struct Setup<'a> {
    pub layer: &'a Layer,
    /// One for each batch.
    pub shaders: Vec<Shader<'a>>,
    pub polygons: Vec<Polygon>,
    pub varyings: Vec<Varyings<'a>>,
    sides: Vec<Side>,
    pub tiles_across: usize,
    /// Which tiles are to be drawn. Polygons that touch none of them are left out.
    stale: &'a [bool],
    /// The polygons that may touch each tile, in drawing order.
    pub bins: Vec<Vec<u32>>,
}

pub(crate) struct Polygon {
    /// Where its left sides start among all sides, where its right ones do, and where they end.
    sides: [u32; 3],
    pub extent: Extent,
    pub depth: Plane,
    pub nearest: f32,
    pub furthest: f32,
    pub batch: u32,
    /// Its place in [`Setup::varyings`], if its shader needs any.
    pub varyings: u32,
}

#[derive(Default)]
pub(crate) struct Varyings<'a> {
    pub inverse_w: Plane,
    pub values: [Plane; 4],
    /// Those of the polygon that it is, or is a triangle of.
    pub corners: &'a [Corner],
    /// Its colour in the light, if that is the same all over. It is found when first wanted.
    pub even_color: OnceLock<Option<Word>>,
}

impl<'a> Setup<'a> {
    pub fn new(layer: &'a Layer, earlier: &[&'a Picture], stale: &'a [bool]) -> Setup<'a> {
        let [tiles_across, tiles_down] = tile_counts(layer.size);
        let shader = |batch: &'a Batch| Shader::new(batch, layer.lighting.as_ref(), earlier);
        let mut setup = Setup {
            layer,
            shaders: layer.batches.iter().map(shader).collect(),
            polygons: Vec::with_capacity(layer.corners.len() / 3),
            varyings: vec![Varyings::default()],
            sides: Vec::with_capacity(layer.corners.len()),
            tiles_across,
            stale,
            bins: vec![Vec::new(); tiles_across * tiles_down],
        };
        for (index, batch) in layer.batches.iter().enumerate() {
            for corners in layer.polygons(batch) {
                if setup.add(corners, corners, index).is_none() {
                    triangles(corners)
                        .for_each(|triangle| _ = setup.add(&triangle, corners, index));
                }
            }
        }
        setup
    }

    /// Its left sides and its right ones.
    #[inline(always)]
    pub fn sides_of(&self, polygon: &Polygon) -> [&[Side]; 2] {
        let [left, right, end] = polygon.sides.map(|place| place as usize);
        [&self.sides[left..right], &self.sides[right..end]]
    }

    /// Adds `corners`, which are all of `whole` or a triangle of it. None if they must be cut into triangles first.
    fn add(&mut self, corners: &[Corner], whole: &'a [Corner], batch: usize) -> Option<()> {
        let is_stale = |extent: &Extent| {
            extent
                .tiles(self.tiles_across)
                .any(|tiles| self.stale[tiles].contains(&true))
        };
        let Some(extent) = Extent::of(corners).filter(is_stale) else {
            return Some(());
        };
        let top = (0..corners.len()).min_by_key(|&index| corners[index].position.y)?;
        let clockwise = winding(corners, top)?;
        let mut polygon = Polygon {
            sides: [self.sides.len() as u32; 3],
            extent,
            depth: Plane::default(),
            nearest: 0.0,
            furthest: 0.0,
            batch: batch as u32,
            varyings: 0,
        };
        self.fit(corners, whole, &mut polygon)?;
        for (end, forward) in polygon.sides[1..].iter_mut().zip([!clockwise, clockwise]) {
            let mut index = top;
            while line_from(corners[index].position.y) < polygon.extent.lines.end {
                let next = neighbour(index, corners.len(), forward);
                self.sides
                    .extend(Side::new(corners[index].position, corners[next].position));
                index = next;
            }
            *end = self.sides.len() as u32;
        }
        self.bin(&polygon);
        self.polygons.push(polygon);
        Some(())
    }

    /// Gives a polygon the planes that it needs. None if its corners do not lie in them.
    fn fit(
        &mut self,
        corners: &[Corner],
        whole: &'a [Corner],
        polygon: &mut Polygon,
    ) -> Option<()> {
        let (state, shader) = (
            self.layer.batches[polygon.batch as usize].state,
            &self.shaders[polygon.batch as usize],
        );
        if !state.depth_test && !state.depth_write && !shader.needs_varyings() {
            return Some(());
        }
        let (fit, others) = (
            PlaneFit::new(corners),
            if corners.len() > 3 { corners } else { &[] },
        );
        polygon.depth = fit.depth()?;
        polygon.nearest = corners
            .iter()
            .map(|corner| corner.depth)
            .fold(0.0, f32::max);
        polygon.furthest = corners
            .iter()
            .map(|corner| corner.depth)
            .fold(1.0, f32::min);
        if shader.needs_varyings() {
            let (inverse_w, values) = (
                fit.of(|corner| corner.inverse_w),
                [0, 1, 2, 3].map(|part| fit.of(|corner| corner.varying[part])),
            );
            let slack = match shader {
                Shader::VertexColor => f64::from(corners[0].inverse_w) * COLOR_SLACK,
                _ => values.iter().map(Plane::slope).fold(0.0, f64::max) * VARYING_SLACK_PX,
            };
            let fits = |corner: &Corner| {
                (0..4).all(|part| values[part].error(corner, corner.varying[part]) <= slack)
            };
            others.iter().all(fits).then_some(())?;
            polygon.varyings = self.varyings.len() as u32;
            self.varyings.push(Varyings {
                inverse_w,
                values,
                corners: whole,
                even_color: OnceLock::new(),
            });
        }
        Some(())
    }

    fn bin(&mut self, polygon: &Polygon) {
        let Extent { lines, columns } = &polygon.extent;
        let is_large =
            lines.len() > TILE_PX * LINES_PER_PX && columns[1] - columns[0] > TILE_PX as i32;
        for row in polygon.extent.tile_rows() {
            let [mut first, mut last] = *columns;
            if is_large {
                let (lines, [left, right]) = (
                    row * TILE_LINES..(row + 1) * TILE_LINES,
                    self.sides_of(polygon),
                );
                let reach = |sides: &[Side], start: f32, pick: fn(f32, f32) -> f32| {
                    sides
                        .iter()
                        .filter_map(|side| side.ends_px(&lines))
                        .flatten()
                        .fold(start, pick) as i32
                };
                (first, last) = (
                    first.max(reach(left, f32::MAX, f32::min)),
                    last.min(reach(right, 0.0, f32::max)),
                );
            }
            for column in first as usize / TILE_PX..=last as usize / TILE_PX {
                self.bins[row as usize * self.tiles_across + column]
                    .push(self.polygons.len() as u32);
            }
        }
    }
}

fn neighbour(index: usize, count: usize, forward: bool) -> usize {
    match forward {
        true if index + 1 == count => 0,
        true => index + 1,
        false => index.checked_sub(1).unwrap_or(count - 1),
    }
}

/// Whether a polygon turns clockwise. Snapping can fold one, or leave it no area, and then the answer is none.
fn winding(corners: &[Corner], top: usize) -> Option<bool> {
    let turns = zigzag(corners.len()).map(|triangle| turn(triangle.map(|index| &corners[index])));
    let (least, most) = turns.fold((0, 0), |(least, most), turn| {
        (turn.min(least), turn.max(most))
    });
    // From its top it must only fall, and then only rise.
    let (mut has_risen, mut y) = (false, corners[top].position.y);
    for corner in corners[top..].iter().chain(&corners[..top]) {
        if has_risen && corner.position.y > y {
            return None;
        }
        (has_risen, y) = (has_risen || corner.position.y < y, corner.position.y);
    }
    ((least < 0) != (most > 0)).then_some(most > 0)
}
