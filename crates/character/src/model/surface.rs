//! A grid of points that goes right round an axis, in character space, with a chart for marks to be laid on.

use super::rings::furthest;
use super::unrolled::Unrolled;
use crate::design::curve::steps;
use crate::design::resolution::Resolution;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::{direction_deg, heading, lerp};

#[derive(Clone, Copy)]
pub struct Knot {
    /// `(degrees round from the front, place along)`.
    pub place: Vec2,
    pub point_m: Vec3,
    pub normal: Vec3,
    /// The normal that the key goes by. It is simpler than the true one, so that a form has one clean shadow.
    pub lean: Vec3,
    /// Below 0 something else keeps the key off it.
    pub clearance: f32,
}

pub struct Surface {
    /// Row by row. The last of each row is at the same point as the first.
    pub knots: Vec<Knot>,
    /// The number of cells round it.
    pub columns: usize,
    /// Takes a place to the chart.
    pub scale_m: Vec2,
    /// The middle of each row.
    centres_m: Vec<Vec3>,
}

fn knot(place: Vec2, point_m: Vec3, normal: Vec3) -> Knot {
    Knot {
        place,
        point_m,
        normal,
        lean: normal,
        clearance: 1.0,
    }
}

/// The angle of each column, and its cosine and sine.
fn round(columns: usize) -> Vec<(f32, Vec2)> {
    let angle_deg = |column: usize| column as f32 * 360.0 / columns as f32 - 180.0;
    (0..=columns)
        .map(|column| {
            (
                angle_deg(column),
                direction_deg(angle_deg(column % columns)),
            )
        })
        .collect()
}

impl Surface {
    fn through(chart: &Unrolled) -> Surface {
        let round = round(chart.columns);
        let knots = chart.rings.iter().flat_map(|ring| {
            round.iter().map(|&(round_deg, turn)| {
                let point_m = ring.centre_m + ring.front_m * turn.x + ring.side_m * turn.y;
                knot(Vec2::new(round_deg, ring.at), point_m, Vec3::ZERO)
            })
        });
        let centres_m = chart.rings.iter().map(|ring| ring.centre_m).collect();
        Surface {
            knots: knots.collect(),
            columns: chart.columns,
            scale_m: chart.scale_m,
            centres_m,
        }
    }

    pub fn ringed(chart: &Unrolled) -> Surface {
        Surface::through(chart).with_normals(|[before, after], _| after.0 - before.0)
    }

    /// The same for round rings along a line. Inside a tight bend they cross, so normals go by the line and the radius.
    pub fn tube(chart: &Unrolled) -> Surface {
        Surface::through(chart).with_normals(|[before, after], outward| {
            after.1 - before.1 + outward * (after.0.distance(after.1) - before.0.distance(before.1))
        })
    }

    /// The same as [`Surface::ringed`], with each point moved. `shape` is given its place, its ring's middle and itself.
    pub fn moulded(chart: &Unrolled, shape: impl Fn(Vec2, Vec3, Vec3) -> Vec3) -> Surface {
        let mut surface = Surface::through(chart);
        for (row, &centre_m) in surface
            .knots
            .chunks_mut(chart.columns + 1)
            .zip(&surface.centres_m)
        {
            row.iter_mut()
                .for_each(|knot| knot.point_m = shape(knot.place, centre_m, knot.point_m));
            row[chart.columns].point_m = row[0].point_m;
        }
        surface.with_normals(|[before, after], _| after.0 - before.0)
    }

    /// The convex hull of some lumps, in a frame with no shear. A place on it is the yaw and the elevation of its normal.
    pub fn hull(character_from_lump: &Affine3A, lumps: &[Ellipsoid], fine: Resolution) -> Surface {
        let radius = lumps
            .iter()
            .map(|lump| lump.radii.max_element())
            .fold(0.0, f32::max);
        let radius_m = character_from_lump
            .transform_vector3(Vec3::Y * radius)
            .length();
        let columns = fine.columns(radius_m);
        let round = round(columns);
        let row = |elevation_deg: f32| {
            round.iter().map(move |&(round_deg, _)| {
                let way = heading(
                    if round_deg == 180.0 {
                        -180.0
                    } else {
                        round_deg
                    },
                    elevation_deg,
                );
                let (point_m, normal) = (
                    character_from_lump.transform_point3(furthest(lumps, way)),
                    character_from_lump.transform_vector3(way),
                );
                knot(
                    Vec2::new(round_deg, elevation_deg),
                    point_m,
                    normal.normalize(),
                )
            })
        };
        let knots = steps((columns / 2) | 1)
            .flat_map(|share| row(lerp(-90.0, 90.0, share)))
            .collect();
        Surface {
            knots,
            columns,
            scale_m: Vec2::splat(radius_m.to_radians()),
            centres_m: Vec::new(),
        }
    }

    /// `along` is given the point and the ring's middle before and after a knot, and the way out from its own ring.
    fn with_normals(mut self, along: impl Fn([(Vec3, Vec3); 2], Vec3) -> Vec3) -> Surface {
        let (rows, mut outwardness) = (self.rows(), 0.0);
        for (row, column) in (0..rows)
            .flat_map(|row| (0..=self.columns).map(move |column| (row, column)))
            .collect::<Vec<_>>()
        {
            let point_m = |row: usize, column: usize| self.knot(row, column % self.columns).point_m;
            let outward_m = point_m(row, column) - self.centres_m[row];
            let [before, here, after] = [row.saturating_sub(1), row, (row + 1).min(rows - 1)]
                .map(|row| (point_m(row, column), self.centres_m[row]));
            let ways = [[before, here], [here, after]]
                .map(|pair| along(pair, outward_m.normalize_or_zero()).normalize_or_zero());
            let across = point_m(row, column + 1) - point_m(row, column + self.columns - 1);
            let normal = across
                .normalize_or_zero()
                .cross(ways[0] + ways[1])
                .normalize_or(Vec3::Y);
            outwardness += normal.dot(outward_m);
            self.knots[row * (self.columns + 1) + column].normal = normal;
        }
        self.knots
            .iter_mut()
            .for_each(|knot| knot.normal *= outwardness.signum());
        // A ring that has closed to a point has one normal, or the line round the surface would break there.
        for (end, inner) in [(0, 1), (rows - 1, rows - 2)] {
            let radius_m = |row: usize| {
                self.knot(row, 0)
                    .point_m
                    .distance(self.knot(row, self.columns / 2).point_m)
            };
            if radius_m(end) < radius_m(inner) / 4.0 {
                let row = &mut self.knots[end * (self.columns + 1)..][..=self.columns];
                let pole = row
                    .iter()
                    .map(|knot| knot.normal)
                    .sum::<Vec3>()
                    .normalize_or(Vec3::Y);
                row.iter_mut().for_each(|knot| knot.normal = pole);
            }
        }
        self.knots
            .iter_mut()
            .for_each(|knot| knot.lean = knot.normal);
        self
    }

    pub fn rows(&self) -> usize {
        self.knots.len() / (self.columns + 1)
    }

    pub fn knot(&self, row: usize, column: usize) -> &Knot {
        &self.knots[row * (self.columns + 1) + column]
    }

    /// The row of cells that holds a height on the chart, or the nearest.
    pub fn row_at(&self, y_m: f32) -> usize {
        let next = self
            .knots
            .partition_point(|knot| knot.place.y * self.scale_m.y <= y_m)
            / (self.columns + 1);
        next.clamp(1, self.rows() - 1) - 1
    }

    pub fn column_at(&self, x_m: f32) -> usize {
        ((x_m / self.scale_m.x / 360.0 + 0.5) * self.columns as f32)
            .clamp(0.0, self.columns as f32 - 1.0) as usize
    }

    /// How the point moves with each axis of the chart, and the normal, near a spot of the chart.
    pub fn frame_at(&self, spot_m: Vec2) -> ([Vec3; 2], Vec3) {
        let (row, column) = (self.row_at(spot_m.y), self.column_at(spot_m.x));
        let [a, b, c, d] =
            [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(up, over)| self.knot(row + up, column + over));
        let size_m = (d.place - a.place) * self.scale_m;
        let share = ((spot_m - a.place * self.scale_m) / size_m).clamp(Vec2::ZERO, Vec2::ONE);
        let across = (b.point_m - a.point_m).lerp(d.point_m - c.point_m, share.y) / size_m.x;
        let along = (c.point_m - a.point_m).lerp(d.point_m - b.point_m, share.x) / size_m.y;
        (
            [across, along],
            a.normal
                .lerp(b.normal, share.x)
                .lerp(c.normal.lerp(d.normal, share.x), share.y),
        )
    }

    pub fn shadowed(mut self, clearance: impl Fn(&Knot) -> f32) -> Surface {
        self.knots
            .iter_mut()
            .for_each(|knot| knot.clearance = knot.clearance.min(clearance(knot)));
        self
    }

    pub fn leaning(mut self, lean: impl Fn(&Knot) -> Vec3) -> Surface {
        self.knots
            .iter_mut()
            .for_each(|knot| knot.lean = lean(knot).normalize_or(knot.normal));
        self
    }
}
