//! Lays out a *model sheet*: the reference page for one character.
//!
//! On the left are its *turnaround*, which shows it from five sides, and under that a row of
//! poses. On the right is a grid of portraits, one for each expression and each mouth shape.
//! Positions are in page space: 1920 by 1080 units with y down.

use super::page::{LABEL_EM, MARGIN, NEAR_FRONT_YAW_DEG, Page, height_needed_m, width_needed_m};
use super::studio::{PAGE, Spot, projected_m};
use crate::acting::Acting;
use crate::design::span::Span;
use crate::figure::Figure;
use crate::pose::{Joint, Pose, Side};
use crate::state::{ActorState, GestureState};
use glam::{Vec2, Vec3};
use reelwright_draw::Frame;
use reelwright_spec::doc::{Anchor, Emotion, Gesture, Hand};
use std::sync::Arc;

/// The right edge of the title, the turnaround and the poses.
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

const POSE_HEIGHT: f32 = 350.0;
const POSE_FLOOR: f32 = 1020.0;
const POSE_LABEL_DROP: f32 = 34.0;
const POSE_YAW_DEG: f32 = 30.0;
/// The emotions that are shown with the whole body.
const POSED_EMOTIONS: [Emotion; 2] = [Emotion::Sad, Emotion::Afraid];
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
    pose_row(&mut page, figure, gestures);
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
        // Four legs hide each other from the front.
        let marked_yaw_deg = if figure.quadruped.is_some() {
            90.0
        } else {
            0.0
        };
        if view_yaw_deg == marked_yaw_deg {
            page.joints(figure, spot);
        }

        let baseline = spot.floor + Vec2::Y * TURNAROUND_LABEL_DROP;
        page.label(name, baseline, LABEL_EM, width);
    }
}

/// Some gestures and then some emotions, each given the width that its pose takes.
fn pose_row(page: &mut Page, figure: &Figure, gestures: &[Arc<Gesture>]) {
    let gestures =
        (gestures.iter()).map(|gesture| (gesture.id.clone(), halfway_through(gesture, figure)));
    let emotions = POSED_EMOTIONS.map(|emotion| {
        let state = ActorState {
            acting: Acting::feeling(emotion),
            ..showing(emotion)
        };
        (name_of(emotion), state)
    });
    let poses: Vec<_> = gestures.chain(emotions).collect();
    let extents_m: Vec<_> = poses
        .iter()
        .map(|(_, state)| extent_m(figure, state))
        .collect();

    let row_width = LEFT_PANEL_RIGHT - MARGIN;
    let total_m: f32 = extents_m.iter().map(|extent_m| extent_m.length()).sum();
    let units_per_m = (POSE_HEIGHT / height_needed_m(figure)).min(row_width / total_m);
    let gap = (row_width - total_m * units_per_m) / poses.len() as f32;
    page.rule(MARGIN, LEFT_PANEL_RIGHT, POSE_FLOOR);

    let mut left = MARGIN;
    for ((name, state), extent_m) in poses.iter().zip(extents_m) {
        let width = extent_m.length() * units_per_m + gap;
        let spot = Spot {
            floor: Vec2::new(left + gap / 2.0 - extent_m.from * units_per_m, POSE_FLOOR),
            units_per_m,
            view_yaw_deg: POSE_YAW_DEG,
        };
        page.figure(figure, state, spot, None);

        let baseline = Vec2::new(left + width / 2.0, POSE_FLOOR + POSE_LABEL_DROP);
        page.label(name, baseline, LABEL_EM, width);
        left += width;
    }
}

/// About how far a pose in the row reaches to the left and the right of its floor point.
fn extent_m(figure: &Figure, state: &ActorState) -> Span {
    let pose = Pose::solve(figure, state);
    let head_m = pose.character_from_head().translation.into();
    let mut balls_m = vec![
        (head_m, figure.head_m * SIDE_ROOM_HEADS),
        (
            pose.hips_m(),
            figure.section_m(0.0).x + figure.arm_radius_m(),
        ),
    ];
    for side in Side::BOTH {
        for joint in [Joint::LowerArm, Joint::Palm, Joint::Foot] {
            balls_m.push((pose.joint_m(joint(side)), figure.hand_m));
        }
    }
    balls_m
        .into_iter()
        .fold(Span::new(0.0, 0.0), |extent_m, (centre_m, radius_m)| {
            let x_m = projected_m(figure, POSE_YAW_DEG, centre_m).x;
            Span::new(
                extent_m.from.min(x_m - radius_m),
                extent_m.to.max(x_m + radius_m),
            )
        })
}

/// The state of a character with an emotion on its face.
fn showing(emotion: Emotion) -> ActorState {
    ActorState {
        emotion_a: emotion,
        intensity_a: 1.0,
        ..ActorState::at_rest()
    }
}

fn name_of(emotion: Emotion) -> String {
    format!("{emotion:?}").to_lowercase()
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
        portrait(page, figure, &showing(emotion), cell, &name_of(emotion));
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
