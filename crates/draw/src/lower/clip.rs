//! Clips projected points against the view frustum.
//!
//! Points are `(x·w, y·w, w)`, with `x` and `y` in pixels. Clipping comes before the division by
//! `w`, which would mirror anything that is behind the camera.

use crate::camera::NEAR_M;
use glam::{DVec2, DVec3};
use reelwright_util::SizePx;

/// One side of a frustum.
#[derive(Clone, Copy)]
pub(super) struct ClipPlane {
    normal: DVec3,
    offset: f64,
}

impl ClipPlane {
    /// Positive inside the plane, and negative outside. It is proportional to the distance.
    #[inline]
    pub fn signed_distance(&self, point: DVec3) -> f64 {
        self.normal.dot(point) - self.offset
    }

    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        self.normal.dot(point) >= self.offset
    }
}

/// The near plane, and the left, right, top and bottom of a picture. There is no far plane.
pub(super) struct Frustum {
    pub planes: [ClipPlane; 5],
    min_px: DVec2,
    max_px: DVec2,
}

impl Frustum {
    /// The frustum of a picture that is grown by `margin_px` on every side.
    pub fn new(size: SizePx, margin_px: f64) -> Frustum {
        let near = ClipPlane {
            normal: DVec3::Z,
            offset: f64::from(NEAR_M),
        };
        // Multiplying `x ≥ −margin` by `w` gives `x·w + margin·w ≥ 0`, and so on for the others.
        let side = |x, y, w| ClipPlane {
            normal: DVec3::new(x, y, w),
            offset: 0.0,
        };
        let min_px = DVec2::splat(-margin_px);
        let max_px = DVec2::new(size.width.into(), size.height.into()) + margin_px;
        Frustum {
            planes: [
                near,
                side(1.0, 0.0, -min_px.x),
                side(-1.0, 0.0, max_px.x),
                side(0.0, 1.0, -min_px.y),
                side(0.0, -1.0, max_px.y),
            ],
            min_px,
            max_px,
        }
    }

    /// Whether a point is inside all the planes. It is quicker than asking each.
    #[inline]
    pub fn contains(&self, point: DVec3) -> bool {
        let w = point.z;
        let across = point.truncate();
        let is_between_sides = across.cmpge(self.min_px * w) & across.cmple(self.max_px * w);
        is_between_sides.all() & (w >= f64::from(NEAR_M))
    }

    /// The part of a segment that is inside, if any is.
    #[inline]
    pub fn clip_segment(&self, [mut a, mut b]: [DVec3; 2]) -> Option<[DVec3; 2]> {
        if self.contains(a) && self.contains(b) {
            return Some([a, b]);
        }
        for plane in &self.planes {
            let to_a = plane.signed_distance(a);
            let to_b = plane.signed_distance(b);
            match (to_a >= 0.0, to_b >= 0.0) {
                (true, true) => {}
                (false, false) => return None,
                (true, false) => b = a.lerp(b, to_a / (to_a - to_b)),
                (false, true) => a = b.lerp(a, to_b / (to_b - to_a)),
            }
        }
        Some([a, b])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_segment_is_cut_at_the_margin() {
        let frustum = Frustum::new(SizePx::new(10, 10), 2.0);
        let at = |x| DVec3::new(x, 5.0, 1.0);
        assert_eq!(
            frustum.clip_segment([at(4.0), at(20.0)]),
            Some([at(4.0), at(12.0)])
        );
        assert_eq!(frustum.clip_segment([at(-9.0), at(-3.0)]), None);
    }

    #[test]
    fn a_segment_that_passes_the_camera_is_cut_at_the_near_plane() {
        let frustum = Frustum::new(SizePx::new(10, 10), 1.0);
        let [_, end] = frustum.clip_segment([DVec3::Z, DVec3::NEG_Z]).unwrap();
        assert!((end.z - f64::from(NEAR_M)).abs() < 1e-12);
    }
}
