//! Builds a prism: a flat cross-section of any outline, swept along a straight line.
//!
//! In *section space* the cross-section is in the XY plane, and is swept along Z from half the
//! depth behind the origin to half the depth in front. The two ends are the *caps*, and each side
//! of the outline sweeps out a *wall*. Walls that meet at a shallow angle are shaded as one curved
//! surface, and are inked only where they form its silhouette.

use super::aabb::Aabb;
use super::level::Level;
use super::section::Section;
use super::shape::Shape;
use glam::{Affine3A, Vec2, Vec3};
use reelwright_draw::art::FillRule;
use reelwright_draw::mesh::{Edge, EdgeKind, Vertex};
use reelwright_draw::tessellate::Tessellator;
use reelwright_draw::{MeshBuilder, Region};
use reelwright_util::math::cos_deg;
use reelwright_util::polygon::sides;

/// By default, an outline that turns by less than this at a corner is a curve there.
const CURVE_DEG: f32 = 13.0;
/// A wall whose two ends have normals further apart than this is shaded as part of a curve.
const SMOOTH_NORMAL_GAP: f32 = 0.01;
/// Keeps the radius of curvature finite between walls that are nearly in one plane.
const MIN_NORMAL_GAP: f32 = 1e-3;
/// The tolerance for cutting a cap into triangles, as a fraction of the prism's size.
const TESSELLATION_TOLERANCE: f32 = 1e-7;

/// The sign of z on each cap.
const FRONT: f32 = 1.0;
const BACK: f32 = -1.0;

/// What a prism is built from.
pub(crate) struct Prism {
    section: Section,
    depth_m: f32,
    /// An outline that turns by less than this at a corner is a curve there.
    pub curve_deg: f32,
    pub mesh_from_section: Affine3A,
}

impl Prism {
    /// A prism whose mesh is in section space.
    pub fn new(section: Region, depth_m: f32) -> Prism {
        Prism {
            section: Section::new(section),
            depth_m,
            curve_deg: CURVE_DEG,
            mesh_from_section: Affine3A::IDENTITY,
        }
    }

    /// The closed mesh of the caps and the walls, with the edges that may be outlined.
    pub fn build(&self, level: Level) -> Shape {
        let corners = self.corners(level);
        let points_m = |corners: &Vec<Corner>| corners.iter().map(|each| each.point_m).collect();
        let outlines: Vec<Vec<Vec2>> = corners.iter().map(points_m).collect();
        let mut builder = self.builder();

        // Every face of a mesh must be convex, so any other cap is cut into triangles.
        let convex = is_convex(&outlines);
        if convex {
            builder.add_caps(&outlines[0]);
        } else {
            let tolerance_m = builder.size_m * TESSELLATION_TOLERANCE;
            let mut tessellator = Tessellator::default();
            for triangle in tessellator.triangles(&outlines, FillRule::NonZero, tolerance_m) {
                builder.add_caps(&anticlockwise(triangle));
            }
        }

        for outline in &corners {
            builder.add_walls(outline);
        }
        Shape {
            mesh: builder.mesh.build(),
            convex,
        }
    }

    /// About how many faces it has at a level. Each corner starts a wall and, if the caps are not
    /// convex, adds a triangle to each of them.
    pub fn face_count(&self, level: Level) -> usize {
        let outlines = self.section.region.outlines();
        let kept_count = |outline| self.section.kept_corners(outline, level).count();
        let walls: usize = (0..outlines.len()).map(kept_count).sum();
        if is_convex(outlines) {
            walls + 2
        } else {
            3 * walls
        }
    }

    /// The box round its mesh at full detail, in another space.
    pub fn bounds(&self, world_from_mesh: Affine3A) -> Option<Aabb> {
        let builder = self.builder();
        let points_m = self.section.region.outlines().iter().flatten();
        let corners_m =
            points_m.flat_map(|&point_m| [BACK, FRONT].map(|cap| builder.on_cap_m(point_m, cap)));
        Aabb::around(corners_m.map(|corner_m| world_from_mesh.transform_point3(corner_m)))
    }

    fn builder(&self) -> PrismBuilder {
        let section_bounds = self.section.region.bounds();
        let width_m = section_bounds.map_or(0.0, |(low, high)| (high - low).max_element());
        PrismBuilder {
            mesh: MeshBuilder::default(),
            mesh_from_section: self.mesh_from_section,
            half_depth_m: self.depth_m / 2.0,
            size_m: width_m.max(self.depth_m),
        }
    }

    /// The corners of each outline that is left at a level.
    fn corners(&self, level: Level) -> Vec<Vec<Corner>> {
        let curve_cosine = cos_deg(self.curve_deg);
        let mut outlines = Vec::new();
        for (index, outline_m) in self.section.region.outlines().iter().enumerate() {
            let kept: Vec<_> = self.section.kept_corners(index, level).collect();
            if !kept.is_empty() {
                outlines.push(corners_of(outline_m, &kept, curve_cosine));
            }
        }
        outlines
    }
}

/// The vector along each side of an outline.
fn side_vectors_m(outline_m: &[Vec2]) -> Vec<Vec2> {
    sides(outline_m).map(|(from, to)| to - from).collect()
}

/// Whether there is only one outline, which is anticlockwise, and it never turns right.
fn is_convex(outlines_m: &[Vec<Vec2>]) -> bool {
    let [outline_m] = outlines_m else {
        return false;
    };
    sides(&side_vectors_m(outline_m)).all(|(before, after)| before.perp_dot(after) >= 0.0)
}

fn anticlockwise([first, second, third]: [Vec2; 3]) -> [Vec2; 3] {
    if (second - first).perp_dot(third - first) > 0.0 {
        [first, second, third]
    } else {
        [first, third, second]
    }
}

/// The unit normal of a side. The inside of a region is on the left of its outlines.
fn outward(side_m: Vec2) -> Vec2 {
    -side_m.normalize_or_zero().perp()
}

/// A corner of an outline, where two walls meet.
#[derive(Clone, Copy)]
struct Corner {
    point_m: Vec2,
    /// The vectors along the side that ends here, and along the one that starts here.
    before_m: Vec2,
    after_m: Vec2,
    /// The normal of the curve here, or `None` if the corner is sharp.
    curve_normal: Option<Vec2>,
}

/// The corners of an outline whose indices are `kept`. Sides whose normals have a cosine above
/// `curve_cosine` form a curve. That is judged on the whole outline, so that a curve stays one
/// however few corners are kept.
fn corners_of(outline_m: &[Vec2], kept: &[usize], curve_cosine: f32) -> Vec<Corner> {
    let either_side = |sides_m: &[Vec2], index: usize| {
        [index + sides_m.len() - 1, index].map(|side| sides_m[side % sides_m.len()])
    };
    let all_sides_m = side_vectors_m(outline_m);
    let kept_m: Vec<_> = kept.iter().map(|&index| outline_m[index]).collect();
    let kept_sides_m = side_vectors_m(&kept_m);

    let corner = |index: usize| {
        let normals = either_side(&all_sides_m, kept[index]).map(outward);
        let is_curved = normals[0].dot(normals[1]) > curve_cosine;
        let [before_m, after_m] = either_side(&kept_sides_m, index);
        // Weighting by length keeps a long straight side flat where a small curve leads into it.
        let curve_normal = is_curved.then(|| outward(before_m + after_m));
        Corner {
            point_m: kept_m[index],
            before_m,
            after_m,
            curve_normal,
        }
    };
    (0..kept.len()).map(corner).collect()
}

struct PrismBuilder {
    mesh: MeshBuilder,
    mesh_from_section: Affine3A,
    half_depth_m: f32,
    /// The greatest of the prism's width, height and depth.
    size_m: f32,
}

impl PrismBuilder {
    /// Where a point of the section is on a cap, which is `FRONT` or `BACK`.
    fn on_cap_m(&self, point_m: Vec2, cap: f32) -> Vec3 {
        self.mesh_from_section
            .transform_point3(point_m.extend(cap * self.half_depth_m))
    }

    fn wall_normal(&self, in_section: Vec2) -> Vec3 {
        self.mesh_from_section
            .transform_vector3(in_section.extend(0.0))
    }

    /// Adds a convex part of the section to both caps.
    fn add_caps(&mut self, polygon_m: &[Vec2]) {
        let corners_m = |cap: f32| -> Vec<Vec3> {
            polygon_m
                .iter()
                .map(|&point_m| self.on_cap_m(point_m, cap))
                .collect()
        };
        let front_m = corners_m(FRONT);
        let back_m = corners_m(BACK);

        let normal = self.mesh_from_section.transform_vector3(Vec3::Z);
        self.mesh.flat_face(front_m, normal);
        self.mesh.flat_face(back_m.into_iter().rev(), -normal);
    }

    fn add_walls(&mut self, corners: &[Corner]) {
        for (start, end) in sides(corners) {
            self.add_wall_face(start, end);
            self.add_cap_edges(start, end);
            self.add_corner_edge(start);
        }
    }

    fn add_wall_face(&mut self, start: Corner, end: Corner) {
        let flat_normal = outward(start.after_m);
        let normal_at = |corner: Corner| corner.curve_normal.unwrap_or(flat_normal);
        let corners = [(start, BACK), (end, BACK), (end, FRONT), (start, FRONT)];
        let vertices = corners.map(|(corner, cap)| Vertex {
            normal: self.wall_normal(normal_at(corner)),
            ..Vertex::at(self.on_cap_m(corner.point_m, cap))
        });

        let is_smooth = normal_at(start).distance(normal_at(end)) > SMOOTH_NORMAL_GAP;
        self.mesh
            .face(vertices, self.wall_normal(flat_normal), is_smooth);
    }

    /// Adds the edges where one wall meets the two caps.
    fn add_cap_edges(&mut self, start: Corner, end: Corner) {
        for cap in [BACK, FRONT] {
            let cap_normal = self.mesh_from_section.transform_vector3(Vec3::Z * cap);
            self.mesh.edge(Edge {
                ends_m: [start, end].map(|corner| self.on_cap_m(corner.point_m, cap)),
                normals: [self.wall_normal(outward(start.after_m)), cap_normal],
                extent_m: self.size_m,
                kind: EdgeKind::Ridge,
            });
        }
    }

    /// Adds the edge where two walls meet.
    fn add_corner_edge(&mut self, corner: Corner) {
        let normals = [corner.before_m, corner.after_m].map(outward);
        let bulges = corner.before_m.perp_dot(corner.after_m) > 0.0;
        let (kind, reach_m) = match corner.curve_normal {
            None if bulges => (EdgeKind::Ridge, self.size_m),
            None => (EdgeKind::Valley, self.size_m),
            Some(_) if bulges => {
                // The radius of curvature is the length of an arc over the angle that it turns by.
                let arc_m = corner.before_m.length().min(corner.after_m.length());
                let turn = normals[0].distance(normals[1]).max(MIN_NORMAL_GAP);
                (EdgeKind::Smooth, arc_m / turn)
            }
            // A concave curve is never on the silhouette.
            Some(_) => return,
        };
        self.mesh.edge(Edge {
            ends_m: [BACK, FRONT].map(|cap| self.on_cap_m(corner.point_m, cap)),
            normals: normals.map(|normal| self.wall_normal(normal)),
            extent_m: reach_m,
            kind,
        });
    }
}

#[cfg(test)]
mod tests {
    use super::super::outline::{ellipse, rectangle};
    use super::*;
    use crate::testing::{assert_near, volume_m3};

    fn count_edges(shape: &Shape, kind: EdgeKind) -> usize {
        shape
            .mesh
            .edges()
            .iter()
            .filter(|edge| edge.kind == kind)
            .count()
    }

    #[test]
    fn a_box_has_six_faces_and_twelve_ridges() {
        let shape = Prism::new(rectangle(Vec2::ZERO, Vec2::new(2.0, 3.0)), 4.0).build(Level::FULL);
        assert!(shape.convex);
        assert_eq!(shape.mesh.faces().len(), 6);
        assert_eq!(count_edges(&shape, EdgeKind::Ridge), 12);
        assert_near(volume_m3(&shape.mesh), 24.0, 1e-4);
    }

    #[test]
    fn a_square_hole_takes_its_volume_and_adds_four_valleys() {
        let hole = rectangle(Vec2::ZERO, Vec2::ONE);
        let frame = rectangle(Vec2::ZERO, Vec2::splat(2.0)).difference(&hole);
        let shape = Prism::new(frame, 1.0).build(Level::FULL);
        assert!(!shape.convex);
        assert_eq!(count_edges(&shape, EdgeKind::Valley), 4);
        assert_near(volume_m3(&shape.mesh), 3.0, 1e-4);
    }

    #[test]
    fn the_smooth_edges_of_a_cylinder_know_its_radius() {
        let shape = Prism::new(ellipse(Vec2::ZERO, Vec2::splat(3.0)), 1.0).build(Level::FULL);
        assert_eq!(count_edges(&shape, EdgeKind::Smooth), 96);
        for edge in shape
            .mesh
            .edges()
            .iter()
            .filter(|edge| edge.kind == EdgeKind::Smooth)
        {
            assert_near(edge.extent_m, 1.5, 1e-3);
        }
    }

    #[test]
    fn a_simplified_cylinder_is_still_a_curve() {
        let prism = Prism::new(ellipse(Vec2::ZERO, Vec2::splat(0.08)), 1.0);
        let level = Level::within(0.004);
        assert_eq!(count_edges(&prism.build(level), EdgeKind::Smooth), 8);
        assert_eq!(prism.face_count(level), 10);
    }
}
