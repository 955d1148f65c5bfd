//! Builds an ellipsoid as a UV sphere: a grid of quads, with columns of longitude and rows of
//! latitude.
//!
//! Row 0 is at the bottom. Every edge is smooth, so it is inked only while it is on the silhouette.

use super::aabb::Aabb;
use super::level::Level;
use super::outline::circle_sides;
use super::shape::Shape;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::{Edge, EdgeKind, Vertex};
use reelwright_util::math::direction_deg;
use std::ops::RangeInclusive;

/// The fewest and the most columns at full detail. There are half as many rows.
const COLUMNS: RangeInclusive<f32> = 16.0..=64.0;
/// The fewest columns at any other level. An ellipsoid that is smaller than the level's error is a
/// speck, and is an octahedron.
const MIN_COLUMNS: f32 = 8.0;
const SPECK_COLUMNS: u32 = 4;

/// An ellipsoid whose axes are those of its mesh.
#[derive(Clone, Copy)]
pub(crate) struct Ellipsoid {
    centre_m: Vec3,
    radii_m: Vec3,
}

impl Ellipsoid {
    /// The ellipsoid that fills a box of this centre and size.
    pub fn new(centre_m: Vec3, size_m: Vec3) -> Ellipsoid {
        Ellipsoid {
            centre_m,
            radii_m: size_m / 2.0,
        }
    }

    pub fn build(self, level: Level) -> Shape {
        let grid = Grid::new(self, level);
        let mut mesh = MeshBuilder::default();
        for row in 0..grid.rows {
            for column in 0..grid.columns {
                grid.add_quad(column, row, &mut mesh);
            }
        }
        Shape {
            mesh: mesh.build(),
            convex: true,
        }
    }

    pub fn face_count(self, level: Level) -> usize {
        (self.columns(level).pow(2) / 2) as usize
    }

    /// The box round it in its own space. At every level there is a vertex on each axis.
    pub fn own_bounds(self) -> Aabb {
        Aabb::from_min_max((self.centre_m - self.radii_m, self.centre_m + self.radii_m))
    }

    /// The box round its mesh at full detail, in another space.
    pub fn bounds(self, world_from_mesh: Affine3A) -> Option<Aabb> {
        let grid = &Grid::new(self, Level::FULL);
        let ring = |row| (0..grid.columns).map(move |column| grid.on_sphere(column, row));
        let points_m = (0..=grid.rows).flat_map(ring).map(|on_sphere| {
            world_from_mesh.transform_point3(self.centre_m + on_sphere * self.radii_m)
        });
        Aabb::around(points_m)
    }

    fn columns(self, level: Level) -> u32 {
        let radius_m = self.radii_m.max_element();
        let full = circle_sides(radius_m, Level::FULL, COLUMNS);
        if level == Level::FULL {
            full
        } else if radius_m < level.error_m() {
            SPECK_COLUMNS
        } else {
            circle_sides(radius_m, level, MIN_COLUMNS..=full as f32)
        }
    }
}

struct Grid {
    centre_m: Vec3,
    radii_m: Vec3,
    columns: u32,
    rows: u32,
    /// The cosine and the sine of each column's yaw, and of each row's elevation.
    yaws: Vec<Vec2>,
    elevations: Vec<Vec2>,
}

impl Grid {
    fn new(ellipsoid: Ellipsoid, level: Level) -> Grid {
        let columns = ellipsoid.columns(level);
        let rows = columns / 2;
        let yaw = |column: u32| direction_deg(360.0 * column as f32 / columns as f32);
        let elevation = |row: u32| direction_deg(180.0 * row as f32 / rows as f32 - 90.0);
        Grid {
            centre_m: ellipsoid.centre_m,
            radii_m: ellipsoid.radii_m,
            columns,
            rows,
            yaws: (0..columns).map(yaw).collect(),
            elevations: (0..rows).map(elevation).collect(),
        }
    }

    /// A point of the grid on the unit sphere.
    fn on_sphere(&self, column: u32, row: u32) -> Vec3 {
        // The poles are given exactly, so that all the columns meet in one point.
        if row == 0 {
            return Vec3::NEG_Y;
        }
        if row == self.rows {
            return Vec3::Y;
        }
        let [cos_yaw, sin_yaw] = self.yaws[(column % self.columns) as usize].to_array();
        let [level, up] = self.elevations[row as usize].to_array();
        Vec3::new(sin_yaw * level, up, cos_yaw * level)
    }

    fn vertex(&self, column: u32, row: u32) -> Vertex {
        let on_sphere = self.on_sphere(column, row);
        Vertex {
            // Stretching a surface along an axis shrinks its normals along that axis.
            normal: (on_sphere / self.radii_m).normalize(),
            ..Vertex::at(self.centre_m + on_sphere * self.radii_m)
        }
    }

    /// A quad's corners, anticlockwise from its lower left as it is seen from outside.
    fn quad(&self, column: u32, row: u32) -> [Vertex; 4] {
        [
            self.vertex(column, row),
            self.vertex(column + 1, row),
            self.vertex(column + 1, row + 1),
            self.vertex(column, row + 1),
        ]
    }

    /// Adds a quad, and the edges on its right and its top. Its neighbours add the other two.
    fn add_quad(&self, column: u32, row: u32, mesh: &mut MeshBuilder) {
        let corners = self.quad(column, row);
        let normal = quad_normal(corners);

        // At a pole two corners are the same, which leaves a triangle.
        let mut distinct_corners = corners.to_vec();
        distinct_corners.dedup();
        mesh.face(distinct_corners, normal, true);

        let edge = |from: Vertex, to: Vertex, neighbour: [Vertex; 4]| Edge {
            ends_m: [from.position_m, to.position_m],
            normals: [normal, quad_normal(neighbour)],
            extent_m: self.radii_m.max_element(),
            kind: EdgeKind::Smooth,
        };
        let [_, lower_right, upper_right, upper_left] = corners;
        mesh.edge(edge(lower_right, upper_right, self.quad(column + 1, row)));
        if row + 1 < self.rows {
            mesh.edge(edge(upper_right, upper_left, self.quad(column, row + 1)));
        }
    }
}

/// The normal comes from the diagonals, which are never of zero length, even at a pole.
fn quad_normal(corners: [Vertex; 4]) -> Vec3 {
    let rising_m = corners[2].position_m - corners[0].position_m;
    let falling_m = corners[3].position_m - corners[1].position_m;
    rising_m.cross(falling_m).normalize_or(corners[0].normal)
}

#[cfg(test)]
mod tests {
    use super::super::shape::corner_positions_m;
    use super::*;
    use crate::testing::{assert_near, volume_m3};

    #[test]
    fn it_has_nearly_the_volume_of_a_true_ellipsoid() {
        let shape = Ellipsoid::new(Vec3::ZERO, Vec3::new(2.0, 4.0, 6.0)).build(Level::FULL);
        assert_near(volume_m3(&shape.mesh), 8.0 * std::f32::consts::PI, 0.15);
    }

    #[test]
    fn it_has_the_euler_characteristic_of_a_sphere() {
        let mesh = Ellipsoid::new(Vec3::ZERO, Vec3::ONE)
            .build(Level::FULL)
            .mesh;
        let vertex_count = 64 * 31 + 2;
        assert_eq!(vertex_count + mesh.faces().len() - mesh.edges().len(), 2);
    }

    #[test]
    fn its_faces_are_counted_and_its_box_is_found_without_building_it() {
        let egg = Ellipsoid::new(Vec3::X, Vec3::new(0.6, 1.0, 0.7));
        for (level, count) in [(0, 2048), (5, 200), (9, 32), (12, 8)] {
            let mesh = egg.build(Level(level)).mesh;
            assert_eq!(mesh.faces().len(), count);
            assert_eq!(egg.face_count(Level(level)), count);
            assert_eq!(
                Aabb::around(corner_positions_m(&mesh)),
                Some(egg.own_bounds())
            );
        }
    }
}
