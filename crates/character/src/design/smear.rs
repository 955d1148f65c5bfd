//! The smear behind a fast hand.

use super::pen::{Mark, Pen};
use super::shape::{arc, inside, ribbon};
use crate::{ActorState, Figure, Pose, Side};
use glam::{Vec2, Vec3};
use reelwright_draw::Region;
use reelwright_util::math::ramp;

/// A hand smears from this many arm lengths in a drawing, and fully from the second.
const FAST: [f32; 2] = [0.42, 0.9];
/// It frays as a dry brush does. Each strand has its place across, in hands, and the share of the way that it skips.
const BRISTLES: [(f32, f32); 4] = [(0.27, 0.35), (0.09, 0.0), (-0.09, 0.2), (-0.27, 0.5)];
const SPEED_LINES: [(f32, f32); 2] = [(0.46, 0.1), (-0.46, 0.3)];
const OPACITY: f32 = 0.5;

/// Where a hand has been since the last drawing, if it has gone far, and the marks that show it. `seen` takes a point
/// to the plane of the picture.
pub fn smear(
    figure: &Figure,
    state: &ActorState,
    pose: &Pose,
    side: Side,
    pen: &Pen,
    seen: impl Fn(Vec3) -> Vec2,
) -> Option<(Region, Vec<Mark>)> {
    if state.gestures.is_empty() || pen.look.squash == 0.0 {
        return None;
    }
    let (arm, color) = (&pose.arms[side as usize], figure.hand_color());
    let before = seen(Pose::solve(figure, &state.a_drawing_earlier()).arms[side as usize].palm_m);
    let (now, shoulder) = (seen(arm.palm_m), seen(arm.joints_m[0]));
    let speed = now.distance(before) / figure.arm_m;
    if speed < FAST[0] {
        return None;
    }
    let tail = now.lerp(
        before,
        ((0.5 + 0.5 * ramp(FAST[0], FAST[1], speed)) * 2.0 * pen.look.squash).min(1.0),
    );
    let outward = (now.midpoint(tail) - shoulder).normalize_or_zero();
    let path = |(aside, from): (f32, f32)| {
        let shift = outward * (figure.hand_m * aside);
        arc(
            tail.lerp(now, from) + shift,
            now.midpoint(tail) + outward * now.distance(tail) * 0.22 + shift,
            now + shift,
            12,
        )
    };
    let stroke = |bristle| {
        inside(ribbon(&path(bristle), |index| {
            figure.hand_m * 0.3 * index as f32 / 12.0
        }))
    };
    let streak = Region::union_of(BRISTLES.map(stroke));
    let patches = streak
        .outlines()
        .iter()
        .map(|outline| Mark::Patch(outline.clone(), color.faded(OPACITY)));
    let marks = patches
        .chain(SPEED_LINES.map(|line| Mark::Fold(path(line), pen.width_m * 1.2, pen.ink(color))))
        .collect();
    Some((streak, marks))
}
