//! Closed meshes with the edges that ink follows: prisms of any outline, and ellipsoids.

use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::mesh::{Edge, EdgeKind, Vertex};
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{Mesh, MeshBuilder, Region};
use reelwright_util::math::{cos_deg, direction_deg, heading};
use reelwright_util::polygon::sides;
use std::f32::consts::PI;

/// How far a facet may lie inside a true circle: a quarter of a pixel in a tight close-up.
const FACET_ERROR_M: f32 = 0.0002;
/// Nothing is thinner than this, so that a size of 0 still has two sides.
pub(crate) const THINNEST_M: f32 = 0.001;
/// An outline that turns by less than this at a corner is a curve there.
pub(crate) const CURVE_DEG: f32 = 13.0;

/// The number of sides that makes a circle of this radius look round.
fn circle_sides(radius_m: f32, fewest: f32, most: f32) -> u32 {
    ((PI / (2.0 * FACET_ERROR_M / radius_m).sqrt()).clamp(fewest, most) as u32).next_multiple_of(4)
}

pub(crate) fn ellipse(centre_m: Vec2, size_m: Vec2) -> Region {
    let count = circle_sides(size_m.max_element() / 2.0, 32.0, 96.0);
    Region::simple(
        (0..count)
            .map(|i| centre_m + direction_deg(360.0 * i as f32 / count as f32) * size_m / 2.0)
            .collect(),
    )
}

pub(crate) fn rectangle(centre_m: Vec2, size_m: Vec2) -> Region {
    Region::simple(
        [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)]
            .map(|c| centre_m + Vec2::from(c) * size_m)
            .into(),
    )
}

/// A mesh, and whether it is convex, which makes its shadow cheaper.
pub(crate) struct Solid {
    pub mesh: Mesh,
    pub convex: bool,
}

/// `section`, in the XY plane, swept from `-depth/2` to `depth/2` along Z, then placed.
pub(crate) fn prism(section: &Region, depth_m: f32, curve_deg: f32, placed: Affine3A) -> Solid {
    let reach_m = section
        .bounds()
        .map_or(0.0, |(low, high)| (high - low).max_element())
        .max(depth_m);
    let mut prism = Prism {
        builder: MeshBuilder::default(),
        placed,
        half_depth_m: depth_m / 2.0,
        reach_m,
    };
    let convex = match section.outlines() {
        [outline] => sides(&sides(outline).map(|(a, b)| b - a).collect::<Vec<_>>())
            .all(|(a, b)| a.perp_dot(b) >= 0.0),
        _ => false,
    };
    if convex {
        prism.caps(&section.outlines()[0]);
    } else {
        for [a, b, c] in
            Tessellator::default().triangles(section.outlines(), FillRule::NonZero, reach_m * 1e-7)
        {
            prism.caps(&if (b - a).perp_dot(c - a) > 0.0 {
                [a, b, c]
            } else {
                [a, c, b]
            });
        }
    }
    for outline in section.outlines() {
        prism.walls(outline, cos_deg(curve_deg));
    }
    Solid {
        mesh: prism.builder.build(),
        convex,
    }
}

struct Prism {
    builder: MeshBuilder,
    placed: Affine3A,
    half_depth_m: f32,
    reach_m: f32,
}

impl Prism {
    /// `end` is 1 for the front and -1 for the back.
    fn point(&self, corner: Vec2, end: f32) -> Vec3 {
        self.placed
            .transform_point3(corner.extend(end * self.half_depth_m))
    }

    fn normal(&self, in_section: Vec2) -> Vec3 {
        self.placed.transform_vector3(in_section.extend(0.0))
    }

    fn caps(&mut self, polygon: &[Vec2]) {
        let front = self.placed.transform_vector3(Vec3::Z);
        let corners = |end| {
            polygon
                .iter()
                .map(|&corner| self.point(corner, end))
                .collect::<Vec<_>>()
        };
        let (front_corners, back_corners) = (corners(1.0), corners(-1.0));
        self.builder.flat_face(front_corners, front);
        self.builder
            .flat_face(back_corners.into_iter().rev(), -front);
    }

    fn walls(&mut self, outline: &[Vec2], curve_cos: f32) {
        let count = outline.len();
        let steps: Vec<Vec2> = sides(outline).map(|(a, b)| b - a).collect();
        let outward = |step: Vec2| -step.normalize_or_zero().perp();
        let around = |corner: usize| (steps[(corner + count - 1) % count], steps[corner % count]);
        // Weighting by length keeps a long straight side flat where a small curve leads into it.
        let curve_normal = |corner| {
            let (before, after) = around(corner);
            (outward(before).dot(outward(after)) > curve_cos).then(|| outward(before + after))
        };
        for (index, (a, b)) in sides(outline).enumerate() {
            let flat = outward(steps[index]);
            let [at_a, at_b] =
                [index, index + 1].map(|corner| curve_normal(corner).unwrap_or(flat));
            let corners = [
                (a, -1.0, at_a),
                (b, -1.0, at_b),
                (b, 1.0, at_b),
                (a, 1.0, at_a),
            ]
            .map(|(corner, end, normal)| Vertex {
                normal: self.normal(normal),
                ..Vertex::at(self.point(corner, end))
            });
            self.builder
                .face(corners, self.normal(flat), at_a.distance(at_b) > 0.01);
            for end in [-1.0, 1.0] {
                let normals = [
                    self.normal(flat),
                    self.placed.transform_vector3(Vec3::Z * end),
                ];
                let ends_m = [self.point(a, end), self.point(b, end)];
                self.builder.edge(Edge {
                    ends_m,
                    normals,
                    reach_m: self.reach_m,
                    kind: EdgeKind::Ridge,
                });
            }
            let (before, after) = around(index);
            let (kind, reach_m) = match (curve_normal(index), before.perp_dot(after) > 0.0) {
                (Some(_), true) => (
                    EdgeKind::Smooth,
                    curvature_radius_m(
                        before.length().min(after.length()),
                        outward(before).distance(flat),
                    ),
                ),
                (Some(_), false) => continue,
                (None, convex) => (
                    if convex {
                        EdgeKind::Ridge
                    } else {
                        EdgeKind::Valley
                    },
                    self.reach_m,
                ),
            };
            let normals = [self.normal(outward(before)), self.normal(flat)];
            self.builder.edge(Edge {
                ends_m: [self.point(a, -1.0), self.point(a, 1.0)],
                normals,
                reach_m,
                kind,
            });
        }
    }
}

fn curvature_radius_m(facet_width_m: f32, normal_change: f32) -> f32 {
    facet_width_m / normal_change.max(1e-3)
}

pub(crate) fn ellipsoid(centre_m: Vec3, size_m: Vec3) -> Solid {
    let radii = size_m / 2.0;
    let around = circle_sides(radii.max_element(), 16.0, 64.0);
    let rows = around / 2;
    let vertex = |column: u32, row: u32| {
        let unit = match row {
            0 => Vec3::NEG_Y,
            _ if row == rows => Vec3::Y,
            _ => heading(
                360.0 * (column % around) as f32 / around as f32,
                180.0 * row as f32 / rows as f32 - 90.0,
            ),
        };
        Vertex {
            normal: (unit / radii).normalize(),
            ..Vertex::at(centre_m + unit * radii)
        }
    };
    let quad = |column, row| {
        [
            vertex(column, row),
            vertex(column + 1, row),
            vertex(column + 1, row + 1),
            vertex(column, row + 1),
        ]
    };
    let normal_of = |[a, b, c, d]: [Vertex; 4]| {
        (c.position_m - a.position_m)
            .cross(d.position_m - b.position_m)
            .normalize_or(a.normal)
    };
    let mut builder = MeshBuilder::default();
    for (row, column) in (0..rows).flat_map(|row| (0..around).map(move |column| (row, column))) {
        let corners = quad(column, row);
        let (mut distinct, normal) = (corners.to_vec(), normal_of(corners));
        distinct.dedup();
        builder.face(distinct, normal, true);
        for (from, to, neighbour) in [(1, 2, (column + 1, row)), (2, 3, (column, row + 1))] {
            if neighbour.1 < rows {
                let (ends_m, other) = (
                    [corners[from].position_m, corners[to].position_m],
                    normal_of(quad(neighbour.0, neighbour.1)),
                );
                builder.edge(Edge {
                    ends_m,
                    normals: [normal, other],
                    reach_m: radii.max_element(),
                    kind: EdgeKind::Smooth,
                });
            }
        }
    }
    Solid {
        mesh: builder.build(),
        convex: true,
    }
}
