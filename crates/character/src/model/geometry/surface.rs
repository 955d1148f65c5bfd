//! A surface of a 3D figure: a grid of points, in character space, that goes right round an axis.
//!
//! Each point has a *place*: its azimuth, in degrees round from the front, and its position along
//! the axis. Places scaled to metres make the surface's flat *chart*, on which marks are laid out.
//! A *cell* is the quadrilateral between two neighbouring rows and two neighbouring columns.

use super::chart::UnrolledChart;
use super::ellipsoids::support_point;
use super::normals::{Grid, Tangents};
use crate::design::chart::FULL_TURN_DEG;
use crate::design::curve::steps;
use crate::design::resolution::Resolution;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_spec::doc::rig::Ellipsoid;
use reelwright_util::math::{direction_deg, heading, lerp};

/// One vertex of a [`Surface`].
#[derive(Clone, Copy)]
pub struct GridPoint {
    pub place: Vec2,
    pub position_m: Vec3,
    pub normal: Vec3,
    /// The normal that light and shadow go by. It may be smoother than the true one, so that a
    /// shape has one clean shadow rather than one for every bump.
    pub shading_normal: Vec3,
    /// An upper limit on the main light at this point, as a cosine. It is below 0 where another
    /// part of the body is in the way, so the edge of that shadow is where this crosses 0.
    pub light_limit: f32,
}

impl GridPoint {
    fn new(place: Vec2, position_m: Vec3, normal: Vec3) -> GridPoint {
        GridPoint {
            place,
            position_m,
            normal,
            shading_normal: normal,
            light_limit: 1.0,
        }
    }
}

/// How a surface lies in space near one point of its chart.
pub struct TangentFrame {
    /// How far the surface moves for each metre along the chart's x axis, and along its y axis.
    pub per_x: Vec3,
    pub per_y: Vec3,
    pub normal: Vec3,
}

/// A grid of vertices that is closed round its axis.
pub struct Surface {
    /// Row by row. A row starts and ends at the middle of the back, so its last point is in the
    /// same position as its first.
    pub points: Vec<GridPoint>,
    /// How many cells go round it.
    pub columns: usize,
    /// Takes a place to the chart.
    pub chart_scale_m: Vec2,
}

impl Surface {
    /// The surface through a chart's rings.
    pub fn lofted(chart: &UnrolledChart) -> Surface {
        Surface::through_rings(chart, Tangents::FromPoints, |_, _, point_m| point_m)
    }

    /// As [`Surface::lofted`], for circular rings along a line that may bend tightly.
    pub fn tube(chart: &UnrolledChart) -> Surface {
        Surface::through_rings(chart, Tangents::FromCentreLine, |_, _, point_m| point_m)
    }

    /// A lofted surface with each point moved. `displace` is given the point's place, the centre of
    /// its ring and its position, and returns its new position.
    pub fn displaced(
        chart: &UnrolledChart,
        displace: impl Fn(Vec2, Vec3, Vec3) -> Vec3,
    ) -> Surface {
        Surface::through_rings(chart, Tangents::FromPoints, displace)
    }

    fn through_rings(
        chart: &UnrolledChart,
        tangents: Tangents,
        displace: impl Fn(Vec2, Vec3, Vec3) -> Vec3,
    ) -> Surface {
        let columns = chart.columns;
        let azimuths_deg = column_azimuths_deg(columns);
        let directions = Vec::from_iter(azimuths_deg[..columns].iter().copied().map(direction_deg));

        let mut points_m = Vec::with_capacity(chart.rings.len() * (columns + 1));
        for ring in &chart.rings {
            for (&azimuth_deg, &direction) in azimuths_deg.iter().zip(&directions) {
                let place = Vec2::new(azimuth_deg, ring.at);
                points_m.push(displace(place, ring.centre_m, ring.point_m(direction)));
            }
            // Copying the row's first point closes it exactly.
            points_m.push(points_m[points_m.len() - columns]);
        }

        let centres_m: Vec<_> = chart.rings.iter().map(|ring| ring.centre_m).collect();
        let grid = Grid {
            points_m: &points_m,
            centres_m: &centres_m,
            columns,
        };
        let normals = grid.normals(tangents);

        let mut points = Vec::with_capacity(points_m.len());
        for ring in &chart.rings {
            for &azimuth_deg in &azimuths_deg {
                let index = points.len();
                let place = Vec2::new(azimuth_deg, ring.at);
                points.push(GridPoint::new(place, points_m[index], normals[index]));
            }
        }
        Surface {
            points,
            columns,
            chart_scale_m: chart.scale_m,
        }
    }

    /// The convex hull of some ellipsoids, whose space must have no shear. A place on it is the
    /// azimuth and the elevation of its normal there, in degrees.
    pub fn hull(
        character_from_local: &Affine3A,
        ellipsoids: &[Ellipsoid],
        resolution: Resolution,
    ) -> Surface {
        let radii = ellipsoids
            .iter()
            .map(|ellipsoid| ellipsoid.radii.max_element());
        let radius = radii.fold(0.0, f32::max);
        let radius_m = character_from_local
            .transform_vector3(Vec3::Y * radius)
            .length();
        let columns = resolution.columns(radius_m);
        let azimuths_deg = column_azimuths_deg(columns);
        // An odd count puts no row on the equator, where level ellipsoids would tie for furthest.
        let cell_rows = (columns / 2) | 1;

        let mut points = Vec::with_capacity((cell_rows + 1) * (columns + 1));
        for share in steps(cell_rows) {
            let elevation_deg = lerp(-90.0, 90.0, share);
            for (column, &azimuth_deg) in azimuths_deg.iter().enumerate() {
                let direction = heading(azimuths_deg[column % columns], elevation_deg);
                points.push(GridPoint::new(
                    Vec2::new(azimuth_deg, elevation_deg),
                    character_from_local.transform_point3(support_point(ellipsoids, direction)),
                    character_from_local
                        .transform_vector3(direction)
                        .normalize(),
                ));
            }
        }
        Surface {
            points,
            columns,
            // An arc of one degree is the radius times π / 180.
            chart_scale_m: Vec2::splat(radius_m.to_radians()),
        }
    }

    /// Shadows the points at which `light_limit` is negative. See [`GridPoint::light_limit`].
    pub fn with_light_limit(mut self, light_limit: impl Fn(&GridPoint) -> f32) -> Surface {
        for point in &mut self.points {
            point.light_limit = point.light_limit.min(light_limit(point));
        }
        self
    }

    /// Sets each point's shading normal to a direction of any length.
    pub fn with_shading_normals(mut self, direction: impl Fn(&GridPoint) -> Vec3) -> Surface {
        for point in &mut self.points {
            point.shading_normal = direction(point).normalize_or(point.normal);
        }
        self
    }

    pub fn rows(&self) -> impl Iterator<Item = &[GridPoint]> {
        self.points.chunks(self.columns + 1)
    }

    pub(super) fn row_count(&self) -> usize {
        self.points.len() / (self.columns + 1)
    }

    pub(super) fn point(&self, row: usize, column: usize) -> &GridPoint {
        &self.points[row * (self.columns + 1) + column]
    }

    /// The row of cells that holds a y of the chart, or the nearest row.
    pub(super) fn cell_row_at(&self, y_m: f32) -> usize {
        let is_below = |point: &GridPoint| point.place.y * self.chart_scale_m.y <= y_m;
        let rows_below = self.points.partition_point(is_below) / (self.columns + 1);
        rows_below.clamp(1, self.row_count() - 1) - 1
    }

    /// The column of cells that holds an x of the chart, or the nearest column.
    pub(super) fn cell_column_at(&self, x_m: f32) -> usize {
        let turns_from_slit = x_m / self.chart_scale_m.x / 360.0 + 0.5;
        let columns = self.columns as f32;
        (turns_from_slit * columns).clamp(0.0, columns - 1.0) as usize
    }

    /// The tangents and the normal at a point of the chart, by bilinear interpolation in its cell.
    pub fn tangent_frame(&self, chart_m: Vec2) -> TangentFrame {
        let row = self.cell_row_at(chart_m.y);
        let column = self.cell_column_at(chart_m.x);
        // The cell's corners as they lie on the chart, with x to the right and y up.
        let low_left = self.point(row, column);
        let low_right = self.point(row, column + 1);
        let high_left = self.point(row + 1, column);
        let high_right = self.point(row + 1, column + 1);

        let size_m = (high_right.place - low_left.place) * self.chart_scale_m;
        let offset_m = chart_m - low_left.place * self.chart_scale_m;
        let share = (offset_m / size_m).clamp(Vec2::ZERO, Vec2::ONE);

        let edge_m = |from: &GridPoint, to: &GridPoint| to.position_m - from.position_m;
        let across_m = edge_m(low_left, low_right).lerp(edge_m(high_left, high_right), share.y);
        let up_m = edge_m(low_left, high_left).lerp(edge_m(low_right, high_right), share.x);
        let low_normal = low_left.normal.lerp(low_right.normal, share.x);
        let high_normal = high_left.normal.lerp(high_right.normal, share.x);
        TangentFrame {
            per_x: across_m / size_m.x,
            per_y: up_m / size_m.y,
            normal: low_normal.lerp(high_normal, share.y),
        }
    }
}

/// The azimuth of each of a row's `columns + 1` points.
fn column_azimuths_deg(columns: usize) -> Vec<f32> {
    (0..=columns)
        .map(|column| column as f32 * 360.0 / columns as f32 + FULL_TURN_DEG.from)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::geometry::stack::cylinder;

    const RESOLUTION: Resolution = Resolution { px_per_m: 100.0 };

    #[test]
    fn the_normals_of_a_cylinder_point_out_whichever_way_its_rings_run() {
        for side_m in [Vec3::X, Vec3::NEG_X] {
            let mut chart = UnrolledChart::new(cylinder(), 1.0, RESOLUTION);
            for ring in &mut chart.rings {
                ring.side_m = side_m;
            }
            for surface in [Surface::lofted(&chart), Surface::tube(&chart)] {
                for point in &surface.points {
                    assert!(point.normal.abs_diff_eq(point.position_m.with_y(0.0), 1e-4));
                }
            }
        }
    }

    #[test]
    fn the_chart_of_a_cylinder_is_true_to_scale() {
        let surface = Surface::lofted(&UnrolledChart::new(cylinder(), 1.0, RESOLUTION));
        let frame = surface.tangent_frame(Vec2::new(0.3, 0.5));
        assert!((frame.per_x.length() - 1.0).abs() < 0.01);
        assert!(frame.per_y.abs_diff_eq(Vec3::Y, 1e-5));
    }

    #[test]
    fn the_hull_of_one_sphere_is_that_sphere_and_its_rows_close() {
        let sphere = Ellipsoid::new(Vec3::Y, Vec3::splat(2.0));
        let surface = Surface::hull(&Affine3A::IDENTITY, &[sphere], RESOLUTION);
        for point in &surface.points {
            assert!(
                point
                    .position_m
                    .abs_diff_eq(Vec3::Y + 2.0 * point.normal, 1e-5)
            );
        }
        for row in surface.rows() {
            assert_eq!(row[0].position_m, row[surface.columns].position_m);
        }
    }
}
