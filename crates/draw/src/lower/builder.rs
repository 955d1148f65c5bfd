//! Builds a layer from polygons: clips each one, snaps it to the grid, and batches it.
//!
//! A *layer* is one picture for a back end to draw. A *batch* is a run of its polygons that have
//! the same *paint* (source of colour), like one draw call. A *varying* is a value at a corner that
//! is interpolated across the polygon. `w` is the distance along the line of sight.

use super::clip::Frustum;
use super::corner::{Corner, DEPTH_AT_ONE_METRE, FIRST_SAMPLE_PX, SUBPIXELS};
use super::layer::{Batch, Layer};
use super::paint::{DrawState, Paint};
use crate::camera::NEAR_M;
use crate::digest::NO_DIGEST;
use glam::{DVec2, DVec3, IVec2, Vec4};
use reelwright_util::polygon::clip_into;
use reelwright_util::{PremulRgba, SizePx};

/// A polygon's corner in clip space: after projection, but before the division by `w`.
#[derive(Clone, Copy)]
pub(super) struct ClipVertex {
    /// `(x·w, y·w, w)`, with `x` and `y` in pixels.
    pub projected: DVec3,
    pub varying: Vec4,
}

impl ClipVertex {
    /// A corner for a paint that reads no varying.
    pub fn at(projected: DVec3) -> ClipVertex {
        ClipVertex {
            projected,
            varying: Vec4::ZERO,
        }
    }

    fn lerp(self, other: ClipVertex, t: f64) -> ClipVertex {
        ClipVertex {
            projected: self.projected.lerp(other.projected, t),
            varying: self.varying.lerp(other.varying, t as f32),
        }
    }

    /// The same corner after the division by `w`.
    #[inline]
    fn on_screen(&self) -> ScreenVertex {
        let inverse_w = 1.0 / self.projected.z;
        ScreenVertex {
            position_px: self.projected.truncate() * inverse_w,
            inverse_w,
        }
    }
}

/// A polygon's corner after the division by `w`.
#[derive(Clone, Copy)]
pub(super) struct ScreenVertex {
    pub position_px: DVec2,
    pub inverse_w: f64,
}

impl ScreenVertex {
    /// A corner of vector art, which has no depth.
    #[inline]
    pub fn flat(position_px: DVec2) -> ScreenVertex {
        ScreenVertex {
            position_px,
            inverse_w: 1.0,
        }
    }

    /// Rounds the position to the subpixel grid.
    #[inline]
    fn snapped(self, varying: Vec4, size_px: DVec2, bias: DepthBias) -> Corner {
        // Rounding can leave a clipped corner just outside the picture.
        let subpixels = self.position_px.clamp(DVec2::ZERO, size_px) * f64::from(SUBPIXELS);
        let depth = (self.inverse_w * bias.scale + bias.offset) * DEPTH_AT_ONE_METRE;
        Corner {
            position: IVec2::new(rounded(subpixels.x), rounded(subpixels.y)),
            depth: depth.clamp(0.0, 1.0) as f32,
            inverse_w: self.inverse_w as f32,
            varying: varying * self.inverse_w as f32,
        }
    }
}

/// The nearest integer to a number that fits an `i32` and is not negative.
///
/// From 2⁵² up, an `f64` has no bits for a fraction. So the addition rounds the number, and leaves
/// it in the lowest bits. That is several times faster than a cast, which must check its range.
#[inline]
fn rounded(number: f64) -> i32 {
    (number + (1u64 << 52) as f64).to_bits() as i32
}

/// Moves a polygon forward for the depth test only, where `1/w` becomes `scale/w + offset`.
#[derive(Clone, Copy)]
pub(super) struct DepthBias {
    pub scale: f64,
    pub offset: f64,
}

impl DepthBias {
    pub const NONE: DepthBias = DepthBias {
        scale: 1.0,
        offset: 0.0,
    };
}

/// Collects the batches and polygons of one [`Layer`].
pub(super) struct LayerBuilder {
    size: SizePx,
    frustum: Frustum,
    is_depth_normals: bool,
    corners: Vec<Corner>,
    keeps_capacity: bool,
    corner_counts: Vec<u32>,
    batches: Vec<Batch>,
    /// The polygon being added. It and `scratch` are kept, so that no polygon needs an allocation.
    polygon: Vec<ClipVertex>,
    scratch: Vec<ClipVertex>,
}

impl LayerBuilder {
    pub fn new(size: SizePx) -> LayerBuilder {
        LayerBuilder {
            size,
            frustum: Frustum::new(size, 0.0),
            is_depth_normals: false,
            corners: Vec::new(),
            keeps_capacity: false,
            corner_counts: Vec::new(),
            batches: Vec::new(),
            polygon: Vec::new(),
            scratch: Vec::new(),
        }
    }

    pub fn for_depth_normals(size: SizePx) -> LayerBuilder {
        LayerBuilder {
            is_depth_normals: true,
            ..LayerBuilder::new(size)
        }
    }

    /// A builder that expects about `batch_count` batches. Any memory that `spare_corners` has is
    /// used for its corners, and is kept whole, to be used again.
    pub fn reusing(
        size: SizePx,
        mut spare_corners: Vec<Corner>,
        batch_count: usize,
    ) -> LayerBuilder {
        spare_corners.clear();
        LayerBuilder {
            keeps_capacity: spare_corners.capacity() > 0,
            corners: spare_corners,
            batches: Vec::with_capacity(batch_count),
            ..LayerBuilder::new(size)
        }
    }

    /// The layer's bottom right corner.
    pub fn size_px(&self) -> DVec2 {
        DVec2::new(self.size.width.into(), self.size.height.into())
    }

    /// Starts the batch that the next polygons join. It has no indirect light, unless the caller
    /// sets that on the batch that is returned.
    pub fn begin_batch(&mut self, paint: Paint, state: DrawState) -> &mut Batch {
        self.drop_empty_batch();
        let index = self.batches.len();
        self.batches.push(Batch {
            paint,
            state,
            lightmap: None,
            screen_light: None,
            corners: self.corners.len()..self.corners.len(),
            polygons: self.corner_counts.len()..self.corner_counts.len(),
        });
        &mut self.batches[index]
    }

    /// Adds an axis-aligned rectangle, in pixels.
    pub fn add_rectangle(&mut self, min_px: DVec2, max_px: DVec2) {
        self.add_flat_polygon(&[
            min_px,
            min_px.with_x(max_px.x),
            max_px,
            min_px.with_y(max_px.y),
        ]);
    }

    /// Whether a point is within the picture.
    #[inline]
    pub fn contains(&self, point_px: DVec2) -> bool {
        (point_px.cmpge(DVec2::ZERO) & point_px.cmple(self.size_px())).all()
    }

    /// Adds a convex polygon whose corners are already in pixels.
    pub fn add_flat_polygon(&mut self, corners_px: &[DVec2]) {
        let vertices = corners_px.iter().copied().map(ScreenVertex::flat);
        self.add_screen_polygon(vertices, DepthBias::NONE);
    }

    /// Adds a polygon that is in pixels and within the picture. It is not clipped, and so it need
    /// not be convex, as long as its [triangles](super::triangles) cover it.
    pub fn add_unclipped(&mut self, corners_px: &[DVec2], varying_at: impl Fn(DVec2) -> Vec4) {
        let size_px = self.size_px();
        let snap = |&corner_px: &DVec2| {
            ScreenVertex::flat(corner_px).snapped(varying_at(corner_px), size_px, DepthBias::NONE)
        };
        let first = self.corners.len();
        self.corners.extend(corners_px.iter().map(snap));
        self.end_polygon(first);
    }

    /// Adds a convex polygon that has no varying, and whose corners are in front of the camera.
    #[inline]
    pub fn add_screen_polygon(
        &mut self,
        vertices: impl Iterator<Item = ScreenVertex> + Clone,
        bias: DepthBias,
    ) {
        let is_inside = |vertex: ScreenVertex| {
            self.contains(vertex.position_px)
                && (f64::MIN_POSITIVE..=1.0 / f64::from(NEAR_M)).contains(&vertex.inverse_w)
        };
        if vertices.clone().all(is_inside) {
            let size_px = self.size_px();
            let first = self.corners.len();
            let snap = |vertex: ScreenVertex| vertex.snapped(Vec4::ZERO, size_px, bias);
            self.corners.extend(vertices.map(snap));
            self.end_polygon(first);
        } else {
            let undivided = |vertex: ScreenVertex| {
                ClipVertex::at(vertex.position_px.extend(1.0) / vertex.inverse_w)
            };
            self.add_polygon(vertices.map(undivided), bias);
        }
    }

    /// Adds a convex polygon, of either winding, to the current batch.
    #[inline]
    pub fn add_polygon(&mut self, vertices: impl IntoIterator<Item = ClipVertex>, bias: DepthBias) {
        self.polygon.clear();
        self.polygon.extend(vertices);
        self.clip_polygon();

        let size_px = self.size_px();
        let first = self.corners.len();
        let snap = |vertex: &ClipVertex| vertex.on_screen().snapped(vertex.varying, size_px, bias);
        self.corners.extend(self.polygon.iter().map(snap));
        self.end_polygon(first);
    }

    /// Makes the corners from `first` on a polygon of the current batch, or else drops them.
    #[inline]
    fn end_polygon(&mut self, first: usize) {
        let corners = &self.corners[first..];
        // A depth-normal buffer is small, and most facets of a small round thing miss its samples.
        let may_show =
            corners.len() >= 3 && (!self.is_depth_normals || may_cover_a_first_sample(corners));
        match self.batches.last_mut() {
            Some(batch) if may_show => {
                self.corner_counts.push(corners.len() as u32);
                batch.corners.end = self.corners.len();
                batch.polygons.end = self.corner_counts.len();
            }
            _ => self.corners.truncate(first),
        }
    }

    /// The layer, with a transparent background and no lighting, name or digest.
    pub fn finish(mut self) -> Layer {
        self.drop_empty_batch();
        // All of a frame's layers are alive at once, and after the pictures their corners take most
        // of its memory.
        if !self.keeps_capacity {
            self.corners.shrink_to_fit();
        }
        Layer {
            size: self.size,
            background: PremulRgba::CLEAR,
            lighting: None,
            is_depth_normals: self.is_depth_normals,
            corners: self.corners,
            corner_counts: self.corner_counts,
            batches: self.batches,
            post: None,
            name: None,
            digest: NO_DIGEST,
        }
    }

    fn drop_empty_batch(&mut self) {
        self.batches.pop_if(|batch| batch.polygons.is_empty());
    }

    /// Clips the polygon to the very edge of the picture (Sutherland–Hodgman). That leaves a GPU
    /// nothing to clip in a way of its own, which could differ from the CPU's.
    fn clip_polygon(&mut self) {
        let frustum = &self.frustum;
        let is_inside = |vertex: &ClipVertex| frustum.contains(vertex.projected);
        if self.polygon.iter().all(is_inside) {
            return;
        }
        let is_finite = |vertex: &ClipVertex| vertex.projected.is_finite();
        if !self.polygon.iter().all(is_finite) {
            self.polygon.clear();
            return;
        }

        for plane in &frustum.planes {
            let is_inside = |vertex: &&ClipVertex| plane.contains(vertex.projected);
            let inside_count = self.polygon.iter().filter(is_inside).count();
            if inside_count == 0 {
                self.polygon.clear();
                return;
            }
            if inside_count < self.polygon.len() {
                let distance = |vertex: &ClipVertex| plane.signed_distance(vertex.projected);
                clip_into(&self.polygon, &mut self.scratch, distance, ClipVertex::lerp);
                std::mem::swap(&mut self.polygon, &mut self.scratch);
            }
        }
    }
}

/// Whether a polygon's bounding box holds the first sample of any pixel.
fn may_cover_a_first_sample(corners: &[Corner]) -> bool {
    let sample = (FIRST_SAMPLE_PX * SUBPIXELS as f32).as_ivec2();
    let from_sample = || corners.iter().map(|corner| corner.position - sample);
    let min = from_sample().fold(IVec2::MAX, IVec2::min);
    let max = from_sample().fold(IVec2::MIN, IVec2::max);

    // Samples are now at multiples of `SUBPIXELS`. One lies in `min..=max` exactly when `min − 1`
    // and `max` round down to different multiples.
    let shift = SUBPIXELS.ilog2();
    ((min - 1) >> shift).cmplt(max >> shift).all()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::frame::{Blend, Depth};

    const SIZE: SizePx = SizePx::new(10, 10);

    /// The layer that is built from one square.
    fn with_square(mut builder: LayerBuilder, min_px: f64, max_px: f64) -> Layer {
        let state = DrawState::new(Blend::Opaque, Depth::NONE);
        builder.begin_batch(Paint::Solid(PremulRgba::WHITE), state);
        builder.add_rectangle(DVec2::splat(min_px), DVec2::splat(max_px));
        builder.finish()
    }

    #[test]
    fn a_polygon_is_clipped_to_the_picture() {
        let layer = with_square(LayerBuilder::new(SIZE), 4.0, 50.0);
        let corners_px: Vec<_> = layer.corners.iter().map(Corner::position_px).collect();
        assert_eq!(reelwright_util::polygon::signed_area(&corners_px), 36.0);
    }

    #[test]
    fn a_batch_with_nothing_in_the_picture_is_dropped() {
        let outside = with_square(LayerBuilder::new(SIZE), 20.0, 30.0);
        let not_finite = with_square(LayerBuilder::new(SIZE), 0.0, f64::NAN);
        assert!(outside.batches.is_empty());
        assert!(not_finite.batches.is_empty());
    }

    #[test]
    fn a_depth_normal_buffer_drops_polygons_that_miss_its_samples() {
        let count = |min_px, max_px| {
            with_square(LayerBuilder::for_depth_normals(SIZE), min_px, max_px)
                .batches
                .len()
        };
        assert_eq!(count(2.1, 2.4), 1);
        assert_eq!(count(2.5, 3.1), 0);
    }
}
