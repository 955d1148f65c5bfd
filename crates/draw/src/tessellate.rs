//! Cuts polygons of any shape into triangles.
//!
//! Only lyon's fill tessellator is used, and only on straight sides. Its curves, arcs and round
//! joins call the platform's trigonometry, whose last bits differ from machine to machine.

use crate::path::FillRule;
use glam::Vec2;
use lyon::math::point;
use lyon::tessellation::{
    self, BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers,
};

/// A tessellator, which reuses its memory from one polygon to the next.
#[derive(Default)]
pub struct Tessellator {
    lyon: FillTessellator,
    buffers: VertexBuffers<Vec2, u32>,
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
        self.fill_buffers(contours, rule, tolerance);

        let VertexBuffers { vertices, indices } = &self.buffers;
        let (triangles, _) = indices.as_chunks::<3>();
        triangles
            .iter()
            .map(|corners| corners.map(|index| vertices[index as usize]))
    }

    fn fill_buffers(&mut self, contours: &[Vec<Vec2>], rule: FillRule, tolerance: f32) {
        let options = FillOptions::tolerance(tolerance).with_fill_rule(match rule {
            FillRule::NonZero => tessellation::FillRule::NonZero,
            FillRule::EvenOdd => tessellation::FillRule::EvenOdd,
        });

        self.buffers.vertices.clear();
        self.buffers.indices.clear();
        let position_of = |vertex: FillVertex| Vec2::from(vertex.position().to_array());
        let mut output = BuffersBuilder::new(&mut self.buffers, position_of);

        let mut builder = self.lyon.builder(&options, &mut output);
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
        // When lyon fails it takes its triangles back out. Leaving one degenerate shape undrawn is
        // better than failing the frame, so the error is ignored.
        let _ = builder.build();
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
