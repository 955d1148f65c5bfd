//! Axis-aligned bounding boxes.
//!
//! Corners are kept in double precision. A box round single-precision points holds them exactly,
//! so [`Aabb::min_max_m`] gives back the very same numbers.

use glam::{BVec3, DAffine3, DVec3, Vec3};

/// A box whose sides follow the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    pub min_m: DVec3,
    pub max_m: DVec3,
}

impl Aabb {
    /// The box that holds just one point.
    pub fn at(point_m: DVec3) -> Aabb {
        Aabb {
            min_m: point_m,
            max_m: point_m,
        }
    }

    /// The box with these minimum and maximum corners.
    pub fn from_min_max((min_m, max_m): (Vec3, Vec3)) -> Aabb {
        Aabb {
            min_m: min_m.as_dvec3(),
            max_m: max_m.as_dvec3(),
        }
    }

    /// The smallest box that holds the points, if there are any. They may be of either precision.
    pub fn around(points_m: impl IntoIterator<Item: Into<DVec3>>) -> Option<Aabb> {
        let boxes = points_m.into_iter().map(|point_m| Aabb::at(point_m.into()));
        boxes.reduce(Aabb::union)
    }

    /// The smallest box that holds both.
    pub fn union(self, other: Aabb) -> Aabb {
        Aabb {
            min_m: self.min_m.min(other.min_m),
            max_m: self.max_m.max(other.max_m),
        }
    }

    /// Its minimum and maximum corners, in single precision.
    pub fn min_max_m(self) -> (Vec3, Vec3) {
        (self.min_m.as_vec3(), self.max_m.as_vec3())
    }

    /// Its width, height and depth.
    pub fn size_m(self) -> DVec3 {
        self.max_m - self.min_m
    }

    pub fn centre_m(self) -> DVec3 {
        self.min_m.midpoint(self.max_m)
    }

    /// Bits 0, 1 and 2 of a corner's index say whether it is at the greater x, y and z.
    pub fn corners_m(self) -> [DVec3; 8] {
        std::array::from_fn(|index| {
            let is_greater = BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            DVec3::select(is_greater, self.max_m, self.min_m)
        })
    }

    /// The distance between opposite corners.
    pub(crate) fn diagonal_m(self) -> f64 {
        self.size_m().length()
    }

    /// The box with each side moved outward by a margin.
    pub(crate) fn grown(self, margin_m: f64) -> Aabb {
        Aabb {
            min_m: self.min_m - margin_m,
            max_m: self.max_m + margin_m,
        }
    }

    /// The box round this one once it is moved into another space.
    pub(crate) fn transformed(self, new_from_old: &DAffine3) -> Aabb {
        let centre_m = new_from_old.transform_point3(self.centre_m());
        let half_size_m = new_from_old.matrix3.abs() * self.size_m() / 2.0;
        Aabb {
            min_m: centre_m - half_size_m,
            max_m: centre_m + half_size_m,
        }
    }

    /// Whether the two have any point in common.
    pub(crate) fn touches(self, other: Aabb) -> bool {
        // One test of the widest gap is quicker than six that are hard to predict.
        let gaps_m = (self.min_m - other.max_m).max(other.min_m - self.max_m);
        gaps_m.max_element() <= 0.0
    }

    /// Whether any of a line segment lies within it.
    ///
    /// This is the slab test. On each axis the segment is between the box's two sides over one
    /// interval of its length, and it is inside the box where all three intervals overlap.
    pub(crate) fn is_crossed_by(self, from_m: Vec3, to_m: Vec3) -> bool {
        let step_m = (to_m - from_m).as_dvec3();
        let to_min_m = self.min_m - from_m.as_dvec3();
        let to_max_m = self.max_m - from_m.as_dvec3();

        let mut entry_fraction = 0.0;
        let mut exit_fraction = 1.0;
        for axis in 0..3 {
            if step_m[axis] != 0.0 {
                let min_fraction = to_min_m[axis] / step_m[axis];
                let max_fraction = to_max_m[axis] / step_m[axis];
                entry_fraction = min_fraction.min(max_fraction).max(entry_fraction);
                exit_fraction = min_fraction.max(max_fraction).min(exit_fraction);
            } else if to_min_m[axis] > 0.0 || to_max_m[axis] < 0.0 {
                return false;
            }
        }
        entry_fraction <= exit_fraction
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::vec3;

    const UNIT: Aabb = Aabb {
        min_m: DVec3::ZERO,
        max_m: DVec3::ONE,
    };

    #[test]
    fn single_precision_points_come_back_exactly() {
        let bounds = Aabb::around([vec3(0.1, 0.7, -0.3), vec3(0.2, -0.9, 0.3)]).unwrap();
        assert_eq!(
            bounds.min_max_m(),
            (vec3(0.1, -0.9, -0.3), vec3(0.2, 0.7, 0.3))
        );
        assert_eq!(Aabb::around(bounds.corners_m()), Some(bounds));
        assert_eq!(Aabb::around([Vec3::ZERO; 0]), None);
    }

    #[test]
    fn a_segment_crosses_a_box_only_if_it_reaches_it() {
        let start_m = vec3(-1.0, 0.5, 0.5);
        assert!(UNIT.is_crossed_by(start_m, vec3(2.0, 0.5, 0.5)));
        assert!(!UNIT.is_crossed_by(start_m, vec3(-0.1, 0.5, 0.5)));
        assert!(!UNIT.is_crossed_by(start_m, vec3(0.5, 2.0, 0.5)));
    }

    #[test]
    fn boxes_that_share_only_a_corner_touch() {
        assert!(UNIT.touches(Aabb::at(DVec3::splat(2.0)).grown(1.0)));
        assert!(!UNIT.touches(Aabb::at(DVec3::splat(2.0)).grown(0.9)));
    }
}
