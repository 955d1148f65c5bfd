//! Lays out a *model sheet*: the reference page for one character.
//!
//! On the left are its *turnaround*, which shows it from five sides, and under that a row of
//! gestures. On the right is a grid of portraits, one for each expression and each mouth shape.
//! Positions are in page space: 1920 by 1080 units with y down.

use super::page::{LABEL_EM, MARGIN, NEAR_FRONT_YAW_DEG, Page, height_needed_m, width_needed_m};
use super::studio::{PAGE, Spot};
use crate::acting::Acting;
use crate::figure::Figure;
use crate::state::{ActorState, GestureState};
use glam::{Vec2, Vec3};
use reelwright_draw::Frame;
use reelwright_spec::doc::{Anchor, Emotion, Gesture, Hand};
use std::sync::Arc;

/// The right edge of the title, the turnaround and the gestures.
const LEFT_PANEL_RIGHT: f32 = 1130.0;
const TITLE_BASELINE: f32 = 62.0;
const TITLE_EM: f32 = 44.0;
/// The room on each side of a standing character: beyond its trunk in radii of an arm, and at
/// least this many heads from its middle.
const SIDE_ROOM_ARM_RADII: f32 = 3.0;
const SIDE_ROOM_HEADS: f32 = 0.7;

/// The label and the yaw of each view.
const TURNAROUND_VIEWS_DEG: [(&str, f32); 5] = [
    ("front", 0.0),
    ("three-quarter", 40.0),
    ("profile", 90.0),
    ("back three-quarter", 140.0),
    ("back", 180.0),
];
const TURNAROUND_TOP: f32 = 84.0;
const TURNAROUND_FLOOR: f32 = 590.0;
/// How far the baseline of a view's label is below the floor.
const TURNAROUND_LABEL_DROP: f32 = 38.0;

const GESTURE_HEIGHT: f32 = 350.0;
const GESTURE_FLOOR: f32 = 1020.0;
const GESTURE_LABEL_DROP: f32 = 34.0;
/// A gesture needs this many times the width of a character at rest.
const GESTURE_WIDTH_SCALE: f32 = 1.25;
const GESTURE_YAW_DEG: f32 = 30.0;
/// What a gesture such as a point is aimed at, in heights of the character.
const GESTURE_TARGET: Vec3 = Vec3::new(0.8, 0.9, 1.0);

const PORTRAIT_SIDE: f32 = 144.0;
const PORTRAIT_COLUMNS: usize = 5;
const PORTRAITS_TOP: f32 = 48.0;
const PORTRAIT_ROW_HEIGHT: f32 = 204.0;
const PORTRAIT_LABEL_DROP: f32 = 24.0;

/// Draws a character's model sheet, with these gestures, on a blank page.
pub fn model_sheet(mut page: Page, figure: &Figure, gestures: &[Arc<Gesture>]) -> Frame {
    let title = format!("{}  ·  {:.0} cm", figure.name, figure.height_m * 100.0);
    let centre = Vec2::new(LEFT_PANEL_RIGHT / 2.0, TITLE_BASELINE);
    page.label(&title, centre, TITLE_EM, LEFT_PANEL_RIGHT - 2.0 * MARGIN);

    turnaround(&mut page, figure);
    gesture_row(&mut page, figure, gestures);
    portraits(&mut page, figure);
    page.finish()
}

fn turnaround(page: &mut Page, figure: &Figure) {
    let width = (LEFT_PANEL_RIGHT - MARGIN) / TURNAROUND_VIEWS_DEG.len() as f32;
    let fitting_height = (TURNAROUND_FLOOR - TURNAROUND_TOP) / height_needed_m(figure);
    let units_per_m = fitting_height.min(width / width_at_rest_m(figure));

    // A line is ruled at each head's length down from the crown, and one at the floor.
    let heights_m = (0..)
        .map(|heads| figure.height_m - heads as f32 * figure.head_m)
        .take_while(|height_m| *height_m > 0.0);
    for height_m in heights_m.chain([0.0]) {
        let y = TURNAROUND_FLOOR - height_m * units_per_m;
        page.rule(MARGIN, LEFT_PANEL_RIGHT, y);
    }

    for (column, (name, view_yaw_deg)) in TURNAROUND_VIEWS_DEG.into_iter().enumerate() {
        let spot = Spot {
            floor: Vec2::new(column_middle(column, width), TURNAROUND_FLOOR),
            units_per_m,
            view_yaw_deg,
        };
        page.figure(figure, &ActorState::at_rest(), spot, None);

        let baseline = spot.floor + Vec2::Y * TURNAROUND_LABEL_DROP;
        page.label(name, baseline, LABEL_EM, width);
    }
}

fn gesture_row(page: &mut Page, figure: &Figure, gestures: &[Arc<Gesture>]) {
    let width = (LEFT_PANEL_RIGHT - MARGIN) / gestures.len().max(1) as f32;
    let fitting_width = width / (width_at_rest_m(figure) * GESTURE_WIDTH_SCALE);
    let units_per_m = (GESTURE_HEIGHT / height_needed_m(figure)).min(fitting_width);
    page.rule(MARGIN, LEFT_PANEL_RIGHT, GESTURE_FLOOR);

    for (column, gesture) in gestures.iter().enumerate() {
        let spot = Spot {
            floor: Vec2::new(column_middle(column, width), GESTURE_FLOOR),
            units_per_m,
            view_yaw_deg: GESTURE_YAW_DEG,
        };
        page.figure(figure, &halfway_through(gesture, figure), spot, None);

        let baseline = spot.floor + Vec2::Y * GESTURE_LABEL_DROP;
        page.label(&gesture.id, baseline, LABEL_EM, width);
    }
}

/// The state of a character in the middle of a gesture.
fn halfway_through(gesture: &Arc<Gesture>, figure: &Figure) -> ActorState {
    let in_progress = GestureState {
        // This is the far hand, which is seen against the paper rather than against the body.
        hand: Hand::Left,
        target_m: GESTURE_TARGET * figure.height_m,
        has_target: gesture.hand_keys().any(|key| key.from == Anchor::Aim),
        ..GestureState::untargeted(gesture.clone(), 0.5)
    };
    ActorState {
        gestures: vec![in_progress],
        acting: Acting::feeling(Emotion::Neutral),
        ..ActorState::at_rest()
    }
}

fn portraits(page: &mut Page, figure: &Figure) {
    let face = &figure.rig.face;
    for (cell, &emotion) in face.expressions.keys().enumerate() {
        let state = ActorState {
            emotion_a: emotion,
            intensity_a: 1.0,
            ..ActorState::at_rest()
        };
        let name = format!("{emotion:?}").to_lowercase();
        portrait(page, figure, &state, cell, &name);
    }

    // The mouths start on a row of their own.
    let first_cell = face.expressions.len().next_multiple_of(PORTRAIT_COLUMNS);
    for (cell, &viseme) in (first_cell..).zip(face.mouths.keys()) {
        let state = ActorState {
            viseme,
            speaking: true,
            ..ActorState::at_rest()
        };
        portrait(page, figure, &state, cell, &format!("mouth {viseme:?}"));
    }
}

/// Draws and labels one cell of the grid. Cells are numbered row by row.
fn portrait(page: &mut Page, figure: &Figure, state: &ActorState, cell: usize, name: &str) {
    let grid_left = PAGE.x - MARGIN / 2.0 - PORTRAIT_SIDE * PORTRAIT_COLUMNS as f32;
    let corner = Vec2::new(
        grid_left + (cell % PORTRAIT_COLUMNS) as f32 * PORTRAIT_SIDE,
        PORTRAITS_TOP + (cell / PORTRAIT_COLUMNS) as f32 * PORTRAIT_ROW_HEIGHT,
    );
    page.portrait(figure, state, NEAR_FRONT_YAW_DEG, corner, PORTRAIT_SIDE);

    let baseline = corner + Vec2::new(PORTRAIT_SIDE / 2.0, PORTRAIT_SIDE + PORTRAIT_LABEL_DROP);
    page.label(name, baseline, LABEL_EM, PORTRAIT_SIDE);
}

fn column_middle(column: usize, width: f32) -> f32 {
    MARGIN + (column as f32 + 0.5) * width
}

fn width_at_rest_m(figure: &Figure) -> f32 {
    width_needed_m(figure, SIDE_ROOM_ARM_RADII, SIDE_ROOM_HEADS)
}
