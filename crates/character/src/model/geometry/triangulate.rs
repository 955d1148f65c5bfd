//! Cuts flat outlines into triangles, with no more detail than shows at a figure's size on screen.

use crate::design::resolution::Resolution;
use glam::Vec2;
use reelwright_draw::art::FillRule;
use reelwright_draw::tessellate::Tessellator;

/// Points closer together than this may be merged.
const TOLERANCE_PX: f32 = 0.001;

/// Keeps the tessellator's buffers from one shape to the next.
pub struct Triangulator {
    tessellator: Tessellator,
    resolution: Resolution,
}

impl Triangulator {
    pub fn new(resolution: Resolution) -> Triangulator {
        Triangulator {
            tessellator: Tessellator::default(),
            resolution,
        }
    }

    /// Triangles that cover the inside of some outlines, which are in metres.
    pub fn triangles(&mut self, outlines: &[Vec<Vec2>]) -> Vec<[Vec2; 3]> {
        let simplified: Vec<_> = outlines
            .iter()
            .map(|outline| self.resolution.simplified(outline))
            .collect();
        let tolerance_m = TOLERANCE_PX / self.resolution.px_per_m;
        self.tessellator
            .triangles(&simplified, FillRule::NonZero, tolerance_m)
            .collect()
    }
}
