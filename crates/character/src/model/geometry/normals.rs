//! Estimates the normals of a grid of points that goes right round an axis, by finite differences.
//!
//! Each row of the grid is a loop round one centre, and its last point repeats its first.

use glam::Vec3;

/// A row that is narrower than its neighbour by this factor has closed to a point.
const POLE_NARROWING: f32 = 4.0;

/// How to find the direction along the surface, from one row to the next.
#[derive(Clone, Copy)]
pub(super) enum Tangents {
    /// From the points themselves.
    FromPoints,
    /// From the centre line and the change of radius. It is for a tube, whose rows cross each other
    /// inside a tight bend, so that its points there run backward.
    FromCentreLine,
}

pub(super) struct Grid<'a> {
    /// Row by row, with `columns + 1` in each.
    pub points_m: &'a [Vec3],
    /// The centre of each row.
    pub centres_m: &'a [Vec3],
    pub columns: usize,
}

impl Grid<'_> {
    /// An outward unit normal for each point.
    pub fn normals(&self, tangents: Tangents) -> Vec<Vec3> {
        let mut normals = Vec::with_capacity(self.points_m.len());
        let mut outwardness_m = 0.0;
        for (row, &centre_m) in self.centres_m.iter().enumerate() {
            for column in 0..=self.columns {
                let outward_m = self.point_m(row, column) - centre_m;
                let normal = self.normal(row, column, outward_m.normalize_or_zero(), tangents);
                outwardness_m += normal.dot(outward_m);
                normals.push(normal);
            }
        }

        // Rows may run either way round, so the normals are all flipped if most point inward.
        for normal in &mut normals {
            *normal *= outwardness_m.signum();
        }
        self.merge_at_poles(&mut normals);
        normals
    }

    /// Columns wrap round.
    fn point_m(&self, row: usize, column: usize) -> Vec3 {
        self.points_m[row * (self.columns + 1) + column % self.columns]
    }

    fn normal(&self, row: usize, column: usize, outward: Vec3, tangents: Tangents) -> Vec3 {
        let tangent = |from_row: usize, to_row: usize| {
            let step_m = match tangents {
                Tangents::FromPoints => {
                    self.point_m(to_row, column) - self.point_m(from_row, column)
                }
                Tangents::FromCentreLine => self.tube_step_m(from_row, to_row, column, outward),
            };
            step_m.normalize_or_zero()
        };
        let last_row = self.centres_m.len() - 1;
        let along = tangent(row.saturating_sub(1), row) + tangent(row, (row + 1).min(last_row));
        let round_m = self.point_m(row, column + 1) - self.point_m(row, column + self.columns - 1);
        round_m
            .normalize_or_zero()
            .cross(along)
            .normalize_or(Vec3::Y)
    }

    /// The step that a column would take from one row to another if the tube were straight there.
    fn tube_step_m(&self, from_row: usize, to_row: usize, column: usize, outward: Vec3) -> Vec3 {
        let radius_m = |row: usize| self.point_m(row, column).distance(self.centres_m[row]);
        let growth_m = radius_m(to_row) - radius_m(from_row);
        self.centres_m[to_row] - self.centres_m[from_row] + outward * growth_m
    }

    /// Gives one normal to all of an end row that has closed to a point. Otherwise the silhouette
    /// line would break there.
    fn merge_at_poles(&self, normals: &mut [Vec3]) {
        let width_m = |row| {
            self.point_m(row, 0)
                .distance(self.point_m(row, self.columns / 2))
        };
        let last_row = self.centres_m.len() - 1;
        for (end, inner) in [(0, 1), (last_row, last_row - 1)] {
            if width_m(end) < width_m(inner) / POLE_NARROWING {
                let row = &mut normals[end * (self.columns + 1)..][..=self.columns];
                let mean = row.iter().sum::<Vec3>().normalize_or(Vec3::Y);
                row.fill(mean);
            }
        }
    }
}
