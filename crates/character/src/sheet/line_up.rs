//! Lays out a *line-up*: all the characters (the *cast*) side by side and to one scale, each over
//! its name.
//!
//! Positions are in page space: 1920 by 1080 units with y down.

use super::page::{LABEL_EM, MARGIN, NEAR_FRONT_YAW_DEG, Page, height_needed_m, width_needed_m};
use super::studio::{PAGE, Spot};
use crate::acting::Acting;
use crate::figure::Figure;
use crate::state::ActorState;
use glam::Vec2;
use reelwright_draw::Frame;
use reelwright_spec::doc::Emotion;

/// The grid has at most this many times as many columns as rows.
const COLUMNS_PER_ROW: f32 = 8.0;
/// The height that is kept for a name at the bottom of each cell, and how far below the floor the
/// name's baseline is.
const NAME_ROOM: f32 = 56.0;
const NAME_DROP: f32 = 44.0;
const NAME_EM: f32 = LABEL_EM * 1.3;
/// The room on each side of a character: beyond its trunk in radii of an arm, and at least this
/// many heads from its middle.
const SIDE_ROOM_ARM_RADII: f32 = 1.5;
const SIDE_ROOM_HEADS: f32 = 0.6;

/// Draws a line-up on a blank page.
pub fn line_up(mut page: Page, cast: &[&Figure]) -> Frame {
    let grid = grid_for(cast.len());
    let cell = (PAGE - 2.0 * MARGIN) / grid;

    let mut tallest_m = 0.0_f32;
    let mut widest_m = 0.0_f32;
    for figure in cast {
        tallest_m = tallest_m.max(height_needed_m(figure));
        widest_m = widest_m.max(width_needed_m(figure, SIDE_ROOM_ARM_RADII, SIDE_ROOM_HEADS));
    }
    let units_per_m = ((cell.y - NAME_ROOM) / tallest_m).min(cell.x / widest_m);
    let spare_height = cell.y - NAME_ROOM - tallest_m * units_per_m;

    for (index, figure) in cast.iter().enumerate() {
        let column = (index % grid.x as usize) as f32;
        let row = (index / grid.x as usize) as f32;
        let cell_bottom = MARGIN + Vec2::new(column + 0.5, row + 1.0) * cell;
        let floor = cell_bottom - Vec2::Y * (NAME_ROOM + spare_height / 2.0);
        let spot = Spot {
            floor,
            units_per_m,
            view_yaw_deg: NEAR_FRONT_YAW_DEG,
        };

        page.rule(floor.x - cell.x / 2.0, floor.x + cell.x / 2.0, floor.y);
        let state = ActorState {
            acting: Acting::feeling(Emotion::Neutral),
            ..ActorState::at_rest()
        };
        page.figure(figure, &state, spot, None);
        page.label(&figure.name, floor + Vec2::Y * NAME_DROP, NAME_EM, cell.x);
    }
    page.finish()
}

/// The numbers of columns (x) and rows (y) for a cast of this size.
fn grid_for(count: usize) -> Vec2 {
    let rows = (count as f32 / COLUMNS_PER_ROW).sqrt().ceil().max(1.0);
    let columns = (count as f32 / rows).ceil().max(1.0);
    Vec2::new(columns, rows)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_ninth_character_starts_a_second_row() {
        assert_eq!(grid_for(0), Vec2::ONE);
        assert_eq!(grid_for(8), Vec2::new(8.0, 1.0));
        assert_eq!(grid_for(9), Vec2::new(5.0, 2.0));
    }
}
