//! Builds an ellipsoid as a UV sphere: a grid of quads, with columns of longitude and rows of
//! latitude.
//!
//! Row 0 is at the bottom. Every edge is smooth, so it is inked only while it is on the silhouette.

use super::outline::circle_sides;
use super::shape::Shape;
use glam::Vec3;
use reelwright_draw::MeshBuilder;
use reelwright_draw::mesh::{Edge, EdgeKind, Vertex};
use reelwright_util::math::heading;
use std::ops::RangeInclusive;

/// The fewest and the most columns. There are half as many rows.
const COLUMNS: RangeInclusive<f32> = 16.0..=64.0;

/// The ellipsoid that fills a box of this centre and size.
pub(crate) fn ellipsoid(centre_m: Vec3, size_m: Vec3) -> Shape {
    let radii_m = size_m / 2.0;
    let columns = circle_sides(radii_m.max_element(), COLUMNS);
    let grid = Grid {
        centre_m,
        radii_m,
        columns,
        rows: columns / 2,
    };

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

struct Grid {
    centre_m: Vec3,
    radii_m: Vec3,
    columns: u32,
    rows: u32,
}

impl Grid {
    fn vertex(&self, column: u32, row: u32) -> Vertex {
        // The poles are given exactly, so that all the columns meet in one point.
        let on_sphere = if row == 0 {
            Vec3::NEG_Y
        } else if row == self.rows {
            Vec3::Y
        } else {
            let yaw_deg = 360.0 * (column % self.columns) as f32 / self.columns as f32;
            let elevation_deg = 180.0 * row as f32 / self.rows as f32 - 90.0;
            heading(yaw_deg, elevation_deg)
        };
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
    use super::*;
    use crate::testing::{assert_near, volume_m3};

    #[test]
    fn it_has_nearly_the_volume_of_a_true_ellipsoid() {
        let shape = ellipsoid(Vec3::ZERO, Vec3::new(2.0, 4.0, 6.0));
        assert_near(volume_m3(&shape.mesh), 8.0 * std::f32::consts::PI, 0.15);
    }

    #[test]
    fn it_has_the_euler_characteristic_of_a_sphere() {
        let mesh = ellipsoid(Vec3::ZERO, Vec3::ONE).mesh;
        let vertex_count = 64 * 31 + 2;
        assert_eq!(vertex_count + mesh.faces().len() - mesh.edges().len(), 2);
    }
}
