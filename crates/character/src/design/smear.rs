//! The smear behind a fast hand: the streak that animators draw in place of motion blur.
//!
//! It follows an arc from where the hand was in the last drawing to where it is. Points are in the
//! plane of the picture, in metres.
//!
//! A [`Mark`] is a decal: a flat shape or line that is painted on a surface. A *pen width* is the
//! width of an ordinary ink line inside the silhouette.

use super::curve::{closed_loop, enclosed_by, quadratic_bezier, ribbon};
use super::mark::{Mark, OUTLINE_WIDTH};
use super::pen::Pen;
use super::span::Span;
use crate::figure::Figure;
use crate::pose::{Pose, Side, is_smeared};
use crate::state::ActorState;
use glam::{Vec2, Vec3};
use reelwright_draw::Region;

/// The speeds at which a hand starts to smear and smears fully, in arm lengths per drawing.
const SPEED: Span = Span::new(0.3, 0.8);
/// The share of the hand's travel that it covers at those speeds, per unit of the style's squash.
const LENGTH: Span = Span::new(1.6, 2.3);
/// How far the arc's control point lies out from the shoulder, as a share of the arc's chord.
const BOW: f32 = 0.22;
const SEGMENTS: usize = 12;

/// One line along the smear.
#[derive(Clone, Copy)]
struct Strand {
    /// How far it is from the middle, away from the shoulder, in hand lengths.
    offset: f32,
    /// The share of the smear's tail that it leaves out.
    start: f32,
}

const fn strand(offset: f32, start: f32) -> Strand {
    Strand { offset, start }
}

/// The streak is one stroke, which widens from nothing to this at the hand, in hand lengths.
const STREAK_WIDTH: f32 = 0.75;
/// The ink lines on each side of it, and their width in pen widths.
const SPEED_LINES: [Strand; 2] = [strand(0.55, 0.1), strand(-0.55, 0.3)];
const SPEED_LINE_WIDTH: f32 = 1.2;

/// A smear, ready to paint.
pub struct Smear {
    /// What the streak covers, without the speed lines.
    pub region: Region,
    pub marks: Vec<Mark>,
}

/// The smear behind one hand, if this is its fastest drawing on the way into a gesture. `project`
/// takes character space to the plane of the picture.
pub fn behind_hand(
    figure: &Figure,
    state: &ActorState,
    pose: &Pose,
    side: Side,
    pen: &Pen,
    project: impl Fn(Vec3) -> Vec2,
) -> Option<Smear> {
    if pen.look.squash == 0.0 || !is_smeared(state, &figure.rig.motion.gesture, side) {
        return None;
    }
    let arm = &pose.arms[side as usize];
    let earlier_pose = Pose::solve(figure, &state.a_drawing_earlier());
    let earlier_m = project(earlier_pose.arms[side as usize].palm_m);
    let palm_m = project(arm.palm_m);
    let speed = palm_m.distance(earlier_m) / figure.arm_m;
    if speed < SPEED.from {
        return None;
    }

    let length = (LENGTH.lerp(SPEED.ramp(speed)) * pen.look.squash).min(1.0);
    let tail_m = palm_m.lerp(earlier_m, length);
    let path = SmearPath {
        tail_m,
        palm_m,
        outward: (palm_m.midpoint(tail_m) - project(arm.joints_m[0])).normalize_or_zero(),
        hand_m: figure.hand_m,
    };

    let color = figure.hand_color();
    let region = path.streak();
    let mut marks = Vec::new();
    for outline in region.outlines() {
        if pen.contour_px > 0.0 {
            let width_m = pen.width_m * OUTLINE_WIDTH;
            let edge = ribbon(&closed_loop(outline), |_| width_m);
            marks.push(Mark::fill(edge, pen.ink(color)));
        }
        marks.push(Mark::fill(outline.clone(), color));
    }
    for strand in SPEED_LINES {
        let width_m = pen.width_m * SPEED_LINE_WIDTH;
        marks.push(Mark::brush(path.line(strand), width_m, pen.ink(color)));
    }
    Some(Smear { region, marks })
}

struct SmearPath {
    tail_m: Vec2,
    palm_m: Vec2,
    /// The direction away from the shoulder, in which the arc bows.
    outward: Vec2,
    hand_m: f32,
}

impl SmearPath {
    fn line(&self, strand: Strand) -> Vec<Vec2> {
        let start_m = self.tail_m.lerp(self.palm_m, strand.start);
        let bow_m = self.outward * self.palm_m.distance(self.tail_m) * BOW;
        let control_m = self.palm_m.midpoint(self.tail_m) + bow_m;

        let shift_m = self.outward * (self.hand_m * strand.offset);
        let curve = [start_m, control_m, self.palm_m].map(|point_m| point_m + shift_m);
        quadratic_bezier(curve, SEGMENTS)
    }

    fn streak(&self) -> Region {
        let width_m = |index: usize| self.hand_m * STREAK_WIDTH * (index as f32 / SEGMENTS as f32);
        enclosed_by(ribbon(&self.line(strand(0.0, 0.0)), width_m))
    }
}
