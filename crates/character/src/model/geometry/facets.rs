//! The flat facets of a surface, and the clipping of them to shapes on its *chart* (the surface
//! laid flat). This is how a mark (a decal) that was designed on the chart gets into character
//! space.
//!
//! A clipped facet lies exactly in the plane of the one that it came from. So a mark can neither
//! sink into its surface nor poke through a layer over it.

use super::surface::{GridPoint, Surface};
use glam::{Vec2, Vec3};
use reelwright_util::math::lerp;
use reelwright_util::polygon::{clip_into, sides};
use std::ops::Range;

/// How far a point is into each light. The edge of a light is where its value crosses 0.
#[derive(Clone, Copy, Default)]
pub struct Illumination {
    /// The main light.
    pub key: f32,
    /// A lamp in the set.
    pub lamp: f32,
}

/// A corner of a facet. Every value varies linearly across the facet.
#[derive(Clone, Copy)]
pub struct Corner {
    pub chart_m: Vec2,
    pub position_m: Vec3,
    /// The normal of the smooth surface, rather than of the facet.
    pub normal: Vec3,
    pub illumination: Illumination,
}

impl Corner {
    pub fn lerp(self, other: Corner, share: f64) -> Corner {
        let share = share as f32;
        Corner {
            chart_m: self.chart_m + (other.chart_m - self.chart_m) * share,
            position_m: self.position_m + (other.position_m - self.position_m) * share,
            normal: self.normal + (other.normal - self.normal) * share,
            illumination: Illumination {
                key: lerp(self.illumination.key, other.illumination.key, share),
                lamp: lerp(self.illumination.lamp, other.illumination.lamp, share),
            },
        }
    }
}

/// What the parts of one triangle of a surface have in common.
#[derive(Clone, Copy)]
pub struct Facet {
    /// The index of the grid's cell that it lies in, counting row by row.
    cell: usize,
    /// It points out of the surface.
    pub normal: Vec3,
    pub faces_viewer: bool,
}

/// Which facets to clip.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    /// Only those that face the viewer.
    Front,
    FrontAndBack,
}

/// Convex facets that cover some or all of a surface.
pub struct Facets<'a> {
    pub surface: &'a Surface,
    /// Each facet, and where its corners are in `corners`. They are in order of their cells.
    facets: Vec<(Facet, Range<usize>)>,
    corners: Vec<Corner>,
}

impl<'a> Facets<'a> {
    /// Two triangles for each cell of a surface, for a viewer at `eye_m`.
    pub fn of_surface(
        surface: &'a Surface,
        eye_m: Vec3,
        illuminate: impl Fn(&GridPoint) -> Illumination,
    ) -> Facets<'a> {
        let corner_of = |point: &GridPoint| Corner {
            chart_m: point.place * surface.chart_scale_m,
            position_m: point.position_m,
            normal: point.normal,
            illumination: illuminate(point),
        };
        let grid: Vec<_> = surface.points.iter().map(corner_of).collect();

        let cell_count = (surface.row_count() - 1) * surface.columns;
        let mut facets = Facets {
            surface,
            facets: Vec::with_capacity(2 * cell_count),
            corners: Vec::with_capacity(6 * cell_count),
        };
        // A row has one more point than it has cells.
        let row_length = surface.columns + 1;
        for cell in 0..cell_count {
            let first_point = cell + cell / surface.columns;
            for offsets in [[0, 1, row_length + 1], [0, row_length + 1, row_length]] {
                let triangle = offsets.map(|offset| grid[first_point + offset]);
                let normal = outward_normal(&triangle);
                let facet = Facet {
                    cell,
                    normal,
                    faces_viewer: normal.dot(eye_m - triangle[0].position_m) > 0.0,
                };
                facets.push(facet, &triangle);
            }
        }
        facets
    }

    fn push(&mut self, facet: Facet, corners: &[Corner]) {
        let start = self.corners.len();
        self.facets.push((facet, start..start + corners.len()));
        self.corners.extend(corners);
    }

    pub fn iter(&self) -> impl Iterator<Item = (&Facet, &[Corner])> {
        self.facets
            .iter()
            .map(|(facet, range)| (facet, &self.corners[range.clone()]))
    }

    /// The parts of these facets that lie inside some triangles of the chart.
    pub fn within(&self, triangles: &[[Vec2; 3]], visibility: Visibility) -> Facets<'a> {
        let mut inside = Facets {
            surface: self.surface,
            facets: Vec::new(),
            corners: Vec::new(),
        };
        for triangle in triangles {
            self.clip(triangle, visibility, |facet, corners| {
                inside.push(*facet, corners)
            });
        }
        inside.facets.sort_by_key(|(facet, _)| facet.cell);
        inside
    }

    /// Calls `emit` with the part of each facet that lies inside a convex polygon of the chart.
    pub fn clip(
        &self,
        polygon: &[Vec2],
        visibility: Visibility,
        mut emit: impl FnMut(&Facet, &[Corner]),
    ) {
        let Some(winding) = winding(polygon) else {
            return;
        };
        let min_y_m = polygon.iter().map(|point| point.y).fold(f32::MAX, f32::min);
        let max_y_m = polygon.iter().map(|point| point.y).fold(f32::MIN, f32::max);

        let mut clipped = Vec::new();
        let mut scratch = Vec::new();
        for row in self.surface.cell_row_at(min_y_m)..=self.surface.cell_row_at(max_y_m) {
            for (facet, range) in self.candidates(polygon, row) {
                if !facet.faces_viewer && visibility == Visibility::Front {
                    continue;
                }
                clipped.clear();
                clipped.extend_from_slice(&self.corners[range.clone()]);

                // Sutherland and Hodgman's algorithm: clip by each side in turn.
                for (from, to) in sides(polygon) {
                    let origin = from.as_dvec2();
                    let side = (to.as_dvec2() - origin) * winding;
                    let inset = |corner: &Corner| side.perp_dot(corner.chart_m.as_dvec2() - origin);
                    clip_into(&clipped, &mut scratch, inset, Corner::lerp);
                    std::mem::swap(&mut clipped, &mut scratch);
                }
                if clipped.len() > 2 {
                    emit(facet, &clipped);
                }
            }
        }
    }

    /// The facets of those cells in one row that a convex polygon of the chart touches.
    fn candidates(
        &self,
        polygon: &[Vec2],
        row: usize,
    ) -> impl Iterator<Item = &(Facet, Range<usize>)> {
        let surface = self.surface;
        let y_m = |row| surface.point(row, 0).place.y * surface.chart_scale_m.y;
        let cell_at = |x_m| row * surface.columns + surface.cell_column_at(x_m);
        let cells = match x_range(polygon, y_m(row), y_m(row + 1)) {
            Some([min_x_m, max_x_m]) => cell_at(min_x_m)..cell_at(max_x_m) + 1,
            None => 0..0,
        };

        let start = self
            .facets
            .partition_point(|(facet, _)| facet.cell < cells.start);
        self.facets[start..]
            .iter()
            .take_while(move |(facet, _)| facet.cell < cells.end)
    }
}

/// A triangle's normal, on the same side as the smooth normals of its corners.
fn outward_normal([first, second, third]: &[Corner; 3]) -> Vec3 {
    let smooth = first.normal + second.normal + third.normal;
    let normal = (second.position_m - first.position_m)
        .cross(third.position_m - first.position_m)
        .normalize_or(smooth);
    normal * normal.dot(smooth).signum()
}

/// 1 for an anticlockwise polygon and -1 for a clockwise one, or `None` if it has no finite area.
fn winding(polygon: &[Vec2]) -> Option<f64> {
    let twice_area: f32 = sides(polygon)
        .map(|(from, to)| (from - polygon[0]).perp_dot(to - polygon[0]))
        .sum();
    (twice_area != 0.0 && twice_area.is_finite()).then(|| f64::from(twice_area.signum()))
}

/// The least and the greatest x of the part of a polygon that lies between two values of y.
fn x_range(polygon: &[Vec2], min_y: f32, max_y: f32) -> Option<[f32; 2]> {
    let mut range: Option<[f32; 2]> = None;
    for (from, to) in sides(polygon) {
        if from.y.max(to.y) < min_y || from.y.min(to.y) > max_y {
            continue;
        }
        // Slide each end along the side until it is within the range. A level side already is.
        let rise = if from.y == to.y { 1.0 } else { to.y - from.y };
        for end in [from, to] {
            // A rig with odd proportions can turn the range inside out, and `clamp` would panic.
            let y = end.y.max(min_y).min(max_y);
            let x = end.x + (to.x - from.x) * (y - end.y) / rise;
            let [min_x, max_x] = range.unwrap_or([x, x]);
            range = Some([min_x.min(x), max_x.max(x)]);
        }
    }
    range
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::design::resolution::Resolution;
    use crate::model::geometry::chart::UnrolledChart;
    use crate::model::geometry::stack::cylinder;

    fn chart_area(facets: &Facets) -> f32 {
        let twice_area = |corners| {
            sides(corners).map(|(from, to): (Corner, Corner)| from.chart_m.perp_dot(to.chart_m))
        };
        facets
            .iter()
            .flat_map(|(_, corners)| twice_area(corners))
            .sum::<f32>()
            / 2.0
    }

    #[test]
    fn the_clipped_facets_cover_a_triangle_exactly_unless_they_face_away() {
        let chart = UnrolledChart::new(cylinder(), 1.0, Resolution { px_per_m: 100.0 });
        let surface = Surface::lofted(&chart);
        let from_behind = Facets::of_surface(&surface, -9.0 * Vec3::Z, |_| Illumination::default());

        let [first, second, third] = [(-0.5, 0.5), (0.5, 0.5), (0.0, 1.5)].map(Vec2::from);
        for triangle in [[first, second, third], [third, second, first]] {
            let area = |visibility| chart_area(&from_behind.within(&[triangle], visibility));
            assert!((area(Visibility::FrontAndBack) - 0.5).abs() < 1e-4);
            assert_eq!(area(Visibility::Front), 0.0);
        }
    }
}
