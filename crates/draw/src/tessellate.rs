//! Cuts polygons into triangles.
//!
//! Only lyon's fill tessellator is used, and only on straight sides: its curves, arcs and round joins call the
//! platform's trigonometry.

use crate::art::FillRule;
use glam::Vec2;
use lyon::math::point;
use lyon::tessellation::{BuffersBuilder, FillOptions, FillTessellator, FillVertex, VertexBuffers};

/// Keeps its buffers from one polygon to the next.
#[derive(Default)]
pub struct Tessellator {
    lyon: FillTessellator,
    buffers: VertexBuffers<Vec2, u32>,
}

impl Tessellator {
    /// Triangles that cover the inside of `contours` exactly once. Features under `tolerance` across may merge.
    pub fn triangles(
        &mut self,
        contours: &[Vec<Vec2>],
        rule: FillRule,
        tolerance: f32,
    ) -> impl Iterator<Item = [Vec2; 3]> {
        let rule = match rule {
            FillRule::NonZero => lyon::tessellation::FillRule::NonZero,
            FillRule::EvenOdd => lyon::tessellation::FillRule::EvenOdd,
        };
        let options = FillOptions::tolerance(tolerance).with_fill_rule(rule);
        self.buffers.vertices.clear();
        self.buffers.indices.clear();
        let mut output = BuffersBuilder::new(&mut self.buffers, |v: FillVertex| {
            Vec2::from(v.position().to_array())
        });
        let mut builder = self.lyon.builder(&options, &mut output);
        for contour in contours
            .iter()
            .filter(|contour| contour.len() >= 3 && contour.iter().all(|p| p.is_finite()))
        {
            builder.begin(point(contour[0].x, contour[0].y));
            for corner in &contour[1..] {
                builder.line_to(point(corner.x, corner.y));
            }
            builder.close();
        }
        // On failure lyon takes its triangles back out, and the shape is left undrawn.
        let _ = builder.build();
        let VertexBuffers { vertices, indices } = &self.buffers;
        indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| corners.map(|index| vertices[index as usize]))
    }
}
