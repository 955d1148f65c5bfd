//! A polyline, parameterised by arc length.

use glam::Vec3;

pub(super) struct Path {
    points_m: Vec<Vec3>,
    /// The distance along the path to each point.
    distances_m: Vec<f64>,
    length_m: f64,
    is_loop: bool,
}

impl Path {
    /// A loop returns from its last point to its first. Returns `None` for a path with no length.
    pub fn new(mut points_m: Vec<Vec3>, is_loop: bool) -> Option<Path> {
        if is_loop {
            points_m.push(*points_m.first()?);
        }
        let mut length_m = 0.0;
        let mut distances_m = vec![length_m];
        for ends_m in points_m.windows(2) {
            length_m += f64::from(ends_m[0].distance(ends_m[1]));
            distances_m.push(length_m);
        }
        (length_m > 0.0).then_some(Path {
            points_m,
            distances_m,
            length_m,
            is_loop,
        })
    }

    /// Wraps a distance to the length of a loop, or clamps it to the length of an open path.
    pub fn within_length_m(&self, along_m: f64) -> f64 {
        if self.is_loop {
            along_m.rem_euclid(self.length_m)
        } else {
            along_m.clamp(0.0, self.length_m)
        }
    }

    pub fn point_at_m(&self, along_m: f64) -> Vec3 {
        let along_m = self.within_length_m(along_m);
        let passed = self
            .distances_m
            .partition_point(|&distance_m| distance_m < along_m);
        let next = passed.clamp(1, self.points_m.len() - 1);

        // Two points in a row may be the same.
        let leg_m = (self.distances_m[next] - self.distances_m[next - 1]).max(f64::MIN_POSITIVE);
        let fraction = (along_m - self.distances_m[next - 1]) / leg_m;
        self.points_m[next - 1].lerp(self.points_m[next], fraction as f32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_loop_comes_back_and_an_open_path_stops() {
        let points_m = vec![Vec3::ZERO, Vec3::X * 2.0];
        let open = Path::new(points_m.clone(), false).unwrap();
        let closed = Path::new(points_m, true).unwrap();

        assert_eq!(open.point_at_m(3.0), Vec3::X * 2.0);
        assert_eq!(closed.point_at_m(3.0), Vec3::X);
        assert_eq!(closed.point_at_m(4.5), Vec3::X * 0.5);
        assert!(Path::new(vec![Vec3::ONE; 2], true).is_none());
    }
}
