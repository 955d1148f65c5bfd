//! What is known of the light in the tile that is being drawn: which lamps may reach it, and which
//! polygons are one colour over a whole quarter of it.

use crate::grid::TILE_PX;
use crate::pixel::PackedRgba;
use glam::IVec2;
use reelwright_draw::Practical;
use reelwright_draw::lower::Layer;
use std::cell::Cell;

/// The side of a quarter of a tile.
pub(super) const QUARTER_PX: usize = TILE_PX / 2;
/// How many polygons' colours are remembered in each quarter.
const SLOTS: usize = 8;

/// A polygon's index, and its colour in a quarter if that is uniform.
type Finding = (u32, Option<PackedRgba>);

#[derive(Default)]
pub(crate) struct TileLight {
    /// The lamps whose light may reach anything in the tile.
    pub lamps: Vec<Practical>,
    /// By quarter, and then by the polygon's index modulo the number of slots.
    findings: [[Cell<Option<Finding>>; SLOTS]; 4],
}

impl TileLight {
    /// Finds the lamps for the tile whose top left corner is `corner_px`.
    pub fn begin_tile(&mut self, layer: &Layer, corner_px: IVec2) {
        self.lamps.clear();
        self.findings = Default::default();
        let Some(lighting) = &layer.lighting else {
            return;
        };

        let camera = &lighting.camera;
        let min_px = corner_px.as_vec2();
        let max_px = min_px + TILE_PX as f32;
        for lamp in &lighting.lights.practicals {
            if camera.may_show_ball_within(lamp.position_m, lamp.radius_m, min_px, max_px) {
                self.lamps.push(*lamp);
            }
        }
    }

    /// A polygon's colour in the quarter that holds a pixel, if that is uniform. Unless it is
    /// remembered, `probe` is given the quarter's top left corner to find it.
    #[inline(always)]
    pub(super) fn color_in_quarter(
        &self,
        polygon: u32,
        pixel: IVec2,
        probe: impl FnOnce(IVec2) -> Option<PackedRgba>,
    ) -> Option<PackedRgba> {
        let quarter = pixel.as_uvec2() / QUARTER_PX as u32;
        let slots = &self.findings[(quarter.y % 2 * 2 + quarter.x % 2) as usize];
        let slot = &slots[polygon as usize % SLOTS];
        match slot.get() {
            Some((known, color)) if known == polygon => color,
            _ => {
                let color = probe(quarter.as_ivec2() * QUARTER_PX as i32);
                slot.set(Some((polygon, color)));
                color
            }
        }
    }
}
