//! Cuts polygons of any shape into triangles.
//!
//! Only lyon's fill tessellator is used, and only on straight sides. Its curves, arcs and round
//! joins call the platform's trigonometry, whose last bits differ from machine to machine.

use crate::path::FillRule;
use glam::Vec2;
use lyon::math::point;
use lyon::tessellation::{
    self, FillGeometryBuilder, FillOptions, FillTessellator, FillVertex, GeometryBuilder,
    GeometryBuilderError, VertexId,
};

/// A tessellator, which reuses its memory from one polygon to the next.
#[derive(Default)]
pub struct Tessellator {
    lyon: FillTessellator,
    output: Output,
}

impl Tessellator {
    /// Triangles that cover the inside of `contours` exactly once.
    ///
    /// Features less than `tolerance` across may merge. A contour with an infinite or NaN corner is
    /// ignored.
    pub fn triangles(
        &mut self,
        contours: &[Vec<Vec2>],
        rule: FillRule,
        tolerance: f32,
    ) -> impl Iterator<Item = [Vec2; 3]> {
        // Leaving one degenerate shape undrawn is better than failing the frame.
        self.triangles_within(contours, rule, tolerance, usize::MAX)
            .into_iter()
            .flatten()
    }

    /// As [`Tessellator::triangles`], but gives `None` if it fails, or as soon as it needs more than
    /// `max_vertices`. It makes one for each corner, and one for each point where sides cross.
    pub(crate) fn triangles_within(
        &mut self,
        contours: &[Vec<Vec2>],
        rule: FillRule,
        tolerance: f32,
        max_vertices: usize,
    ) -> Option<impl Iterator<Item = [Vec2; 3]>> {
        let options = FillOptions::tolerance(tolerance).with_fill_rule(match rule {
            FillRule::NonZero => tessellation::FillRule::NonZero,
            FillRule::EvenOdd => tessellation::FillRule::EvenOdd,
        });

        self.output.vertices.clear();
        self.output.triangles.clear();
        self.output.max_vertices = max_vertices;

        let mut builder = self.lyon.builder(&options, &mut self.output);
        for contour in contours {
            if contour.len() < 3 || !contour.iter().all(|corner| corner.is_finite()) {
                continue;
            }
            builder.begin(point(contour[0].x, contour[0].y));
            for corner in &contour[1..] {
                builder.line_to(point(corner.x, corner.y));
            }
            builder.close();
        }
        builder.build().ok()?;

        Some(self.output.triangles.iter().copied())
    }
}

/// Takes what lyon makes.
#[derive(Default)]
struct Output {
    vertices: Vec<Vec2>,
    max_vertices: usize,
    triangles: Vec<[Vec2; 3]>,
}

impl GeometryBuilder for Output {
    fn add_triangle(&mut self, a: VertexId, b: VertexId, c: VertexId) {
        let corners = [a, b, c].map(|id| self.vertices[id.to_usize()]);
        self.triangles.push(corners);
    }
}

impl FillGeometryBuilder for Output {
    fn add_fill_vertex(&mut self, vertex: FillVertex) -> Result<VertexId, GeometryBuilderError> {
        if self.vertices.len() == self.max_vertices {
            return Err(GeometryBuilderError::TooManyVertices);
        }
        self.vertices.push(vertex.position().to_array().into());
        Ok(VertexId::from_usize(self.vertices.len() - 1))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::path::Path;

    #[test]
    fn the_fill_rule_decides_whether_a_nested_square_is_a_hole() {
        let mut contours = Path::rectangle(Vec2::ZERO, Vec2::splat(3.0)).flattened(1.0);
        contours.extend(Path::rectangle(Vec2::ONE, Vec2::splat(2.0)).flattened(1.0));

        let mut tessellator = Tessellator::default();
        for (rule, expected) in [(FillRule::NonZero, 9.0), (FillRule::EvenOdd, 8.0)] {
            let triangles = tessellator.triangles(&contours, rule, 0.001);
            let area: f32 = triangles
                .map(|[a, b, c]| (b - a).perp_dot(c - a).abs() / 2.0)
                .sum();
            assert_eq!(area, expected, "{rule:?}");
        }
    }
}
