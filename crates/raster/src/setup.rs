//! Prepares a layer: each triangle's edge functions and planes, and the list of triangles for each tile.

use crate::shade::Shader;
use crate::tile::TILE_PX;
use reelwright_draw::Picture;
use reelwright_draw::lower::{Corner, Layer, SUBPIXELS};

/// Every sample lies on a grid of this many steps a pixel, so edge functions need no finer steps than these.
pub(crate) const EIGHTHS: i32 = 8;

pub(crate) struct Setup<'a> {
    pub layer: &'a Layer,
    /// One for each batch.
    pub shaders: Vec<Shader<'a>>,
    pub triangles: Vec<Triangle>,
    pub varyings: Vec<Varyings>,
    pub tiles_across: usize,
    /// The triangles that may touch each tile, in drawing order.
    pub bins: Vec<Vec<u32>>,
}

pub(crate) struct Triangle {
    pub edges: [EdgeFunction; 3],
    /// The first and last pixel columns and rows that it may touch.
    pub min_px: [i32; 2],
    pub max_px: [i32; 2],
    pub depth: Plane,
    pub nearest: f32,
    pub batch: u32,
    /// Its place in [`Setup::varyings`], if its shader needs any.
    pub varyings: u32,
}

/// Not negative at the samples that a triangle covers.
#[derive(Clone, Copy)]
pub(crate) struct EdgeFunction {
    pub per_x: i32,
    pub per_y: i32,
    at_origin: i64,
}

impl EdgeFunction {
    fn new(from: Corner, to: Corner) -> EdgeFunction {
        let (start, step) = (from.position.as_i64vec2(), to.position - from.position);
        // The top-left rule gives a sample on a shared edge to exactly one of its two triangles.
        let owns_its_line = step.y < 0 || (step.y == 0 && step.x > 0);
        let at_origin = start.perp_dot(step.as_i64vec2()) - i64::from(!owns_its_line);
        EdgeFunction { per_x: -step.y, per_y: step.x, at_origin: at_origin.div_euclid((SUBPIXELS / EIGHTHS).into()) }
    }

    /// Its value at a pixel's top left corner.
    #[inline(always)]
    pub fn at(&self, [x, y]: [i32; 2]) -> i64 {
        self.at_origin
            + (i64::from(self.per_x) * i64::from(x) + i64::from(self.per_y) * i64::from(y)) * i64::from(EIGHTHS)
    }

    /// The least and the most that it gains from a square's corner to the samples in that square.
    #[inline(always)]
    pub fn spread(&self, side_px: i32) -> (i64, i64) {
        let far = i64::from(side_px * EIGHTHS - 1);
        let (x, y) = (i64::from(self.per_x), i64::from(self.per_y));
        (x.min(x * far) + y.min(y * far), x.max(x * far) + y.max(y * far))
    }
}

/// A value that is linear across the screen. It is kept in `f64` until it has been moved to a block's corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct Plane {
    at_origin: f64,
    per_x: f64,
    per_y: f64,
}

/// A [`Plane`] measured in pixels from a block's top left corner.
#[derive(Clone, Copy, Default)]
pub(crate) struct LocalPlane {
    pub at_corner: f32,
    pub per_x: f32,
    pub per_y: f32,
}

impl Plane {
    #[inline(always)]
    pub fn at(&self, [x, y]: [i32; 2]) -> LocalPlane {
        let at_corner = self.at_origin + self.per_x * f64::from(x) + self.per_y * f64::from(y);
        LocalPlane { at_corner: at_corner as f32, per_x: self.per_x as f32, per_y: self.per_y as f32 }
    }
}

impl LocalPlane {
    pub fn level(value: f32) -> LocalPlane {
        LocalPlane { at_corner: value, per_x: 0.0, per_y: 0.0 }
    }

    /// Its least and its most over a square.
    #[inline(always)]
    pub fn range(self, side_px: f32) -> (f32, f32) {
        let half = side_px / 2.0;
        let (middle, reach) =
            (self.at_corner + (self.per_x + self.per_y) * half, (self.per_x.abs() + self.per_y.abs()) * half);
        (middle - reach, middle + reach)
    }

    #[inline(always)]
    pub fn minus(self, other: LocalPlane) -> LocalPlane {
        LocalPlane {
            at_corner: self.at_corner - other.at_corner,
            per_x: self.per_x - other.per_x,
            per_y: self.per_y - other.per_y,
        }
    }
}

#[derive(Default)]
pub(crate) struct Varyings {
    pub inverse_w: Plane,
    pub values: [Plane; 4],
}

/// Fits planes through a triangle's corners.
struct PlaneFit {
    first_px: glam::DVec2,
    /// How the weights of the second and third corners change per pixel.
    weight_gradients: [glam::DVec2; 2],
}

impl PlaneFit {
    fn new(corners: &[Corner; 3]) -> PlaneFit {
        let [a, b, c] = corners.map(|corner| corner.position.as_dvec2() / f64::from(SUBPIXELS));
        let inverse_area = 1.0 / (b - a).perp_dot(c - a);
        PlaneFit { first_px: a, weight_gradients: [(a - c).perp() * inverse_area, (b - a).perp() * inverse_area] }
    }

    fn through(&self, values: [f32; 3]) -> Plane {
        let [a, b, c] = values.map(f64::from);
        let gradient = self.weight_gradients[0] * (b - a) + self.weight_gradients[1] * (c - a);
        Plane { at_origin: a - gradient.dot(self.first_px), per_x: gradient.x, per_y: gradient.y }
    }
}

impl<'a> Setup<'a> {
    pub fn new(layer: &'a Layer, earlier: &'a [Picture]) -> Setup<'a> {
        let [tiles_across, tiles_down] =
            [layer.size.width, layer.size.height].map(|side| (side as usize).div_ceil(TILE_PX));
        let mut setup = Setup {
            layer,
            shaders: layer
                .batches
                .iter()
                .map(|batch| Shader::new(&batch.paint, layer.lighting.as_ref(), earlier))
                .collect(),
            triangles: Vec::with_capacity(layer.triangles.len()),
            varyings: vec![Varyings::default()],
            tiles_across,
            bins: vec![Vec::new(); tiles_across * tiles_down],
        };
        for (index, batch) in layer.batches.iter().enumerate() {
            for corners in &layer.triangles[batch.triangles.clone()] {
                setup.add(corners, index);
            }
        }
        setup
    }

    fn add(&mut self, corners: &[Corner; 3], batch: usize) {
        let [a, b, c] = *corners;
        // No sample lies in the outer eighth of a pixel.
        let margin = SUBPIXELS / EIGHTHS;
        let min_px = ((a.position.min(b.position).min(c.position) + margin - 1) / SUBPIXELS).to_array();
        let max_px = ((a.position.max(b.position).max(c.position) - margin) >> SUBPIXELS.ilog2() as i32).to_array();
        if min_px[0] > max_px[0] || min_px[1] > max_px[1] {
            return;
        }
        let edges = [EdgeFunction::new(a, b), EdgeFunction::new(b, c), EdgeFunction::new(c, a)];
        let tile_px = TILE_PX as i32;
        let in_one_tile = min_px.map(|side| side / tile_px) == max_px.map(|side| side / tile_px);
        for tile_y in min_px[1] / tile_px..=max_px[1] / tile_px {
            for tile_x in min_px[0] / tile_px..=max_px[0] / tile_px {
                if in_one_tile
                    || edges
                        .iter()
                        .all(|edge| edge.at([tile_x * tile_px, tile_y * tile_px]) + edge.spread(tile_px).1 >= 0)
                {
                    self.bins[tile_y as usize * self.tiles_across + tile_x as usize].push(self.triangles.len() as u32);
                }
            }
        }
        let (state, needs_varyings) = (self.layer.batches[batch].state, self.shaders[batch].needs_varyings());
        if !state.depth_test && !state.depth_write && !needs_varyings {
            return self.triangles.push(Triangle {
                edges,
                min_px,
                max_px,
                depth: Plane::default(),
                nearest: 0.0,
                batch: batch as u32,
                varyings: 0,
            });
        }
        let fit = PlaneFit::new(corners);
        let mut varyings = 0;
        if needs_varyings {
            varyings = self.varyings.len() as u32;
            self.varyings.push(Varyings {
                inverse_w: fit.through(corners.map(|corner| corner.inverse_w)),
                values: [0, 1, 2, 3].map(|part| fit.through(corners.map(|corner| corner.varying[part]))),
            });
        }
        let (depth, nearest) = (fit.through([a.depth, b.depth, c.depth]), a.depth.max(b.depth).max(c.depth));
        self.triangles.push(Triangle { edges, min_px, max_px, depth, nearest, batch: batch as u32, varyings });
    }
}
