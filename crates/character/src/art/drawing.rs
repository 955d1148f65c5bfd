//! Puts a whole character together from its trunk, legs, head and arms.

use super::canvas::Canvas;
use super::lighting::Lighting;
use super::skull::Skull;
use super::subject::Subject;
use super::{animal, solids};
use super::{arm, head, leg, trunk};
use crate::appearance::Appearance;
use crate::design::part::Part;
use crate::design::pen::Pen;
use crate::pose::Side;
use glam::Vec2;
use reelwright_draw::art::Group;
use reelwright_draw::{ItemId, Region};
use reelwright_util::HeapBytes;
use std::sync::Arc;

/// An arm is shown at its own depth once it is this far on its way to touch something.
const MIN_CONTACT_WEIGHT: f32 = 0.3;
/// The least that it is then in front of the body, or behind it.
const MIN_SEPARATION_M: f32 = 0.02;
/// The card's own depth bias brings a hand this much nearer than it need be to clear a table.
const ON_TABLE_BIAS_M: f32 = 0.17;

/// A character as vector art, in metres from the floor under its hips, with y up.
pub struct Drawing {
    /// A group for the contour, and then one for each part from the back to the front.
    pub root: Arc<Group>,
    /// The lower left and upper right corners of a rectangle that holds all of it.
    pub bounds_m: (Vec2, Vec2),
    /// While the character holds something: a copy of each hand that is on the viewer's side of
    /// the body, to draw over the prop.
    pub near_hands: [Option<Group>; 2],
    /// The arms that touch something, which are shown at their own depth. One that is behind the
    /// trunk is left out of `root`, and one that is in front is copied from it.
    pub reaching_arms: Vec<ReachingArm>,
}

/// An arm that may pass behind another character, or in front of one.
pub struct ReachingArm {
    pub root: Arc<Group>,
    /// How far it is in front of the rest of the drawing.
    pub depth_m: f32,
}

impl ReachingArm {
    /// The depth of an arm, if it reaches for someone or something.
    pub(crate) fn depth_of_m(subject: &Subject, side: Side) -> Option<f32> {
        let arm = &subject.pose.arms[side as usize];
        let [_, elbow_m, wrist_m] = arm.joints_m;
        // An arm that lies on a table must be as near as its hand is, or the table would hide it.
        let hand_depth_m = subject.projection.depth_m(arm.palm_m) - ON_TABLE_BIAS_M;
        let mut holds = subject.state.holds.iter();
        if subject.state.table.is_some()
            && hand_depth_m > 0.0
            && !holds.any(|hold| hold.carried && side.is_in(hold.hand))
        {
            return Some(hand_depth_m);
        }
        let reaches = arm.contact_weight >= MIN_CONTACT_WEIGHT && subject.state.holds.is_empty();
        reaches.then(|| subject.projection.depth_m(elbow_m.midpoint(wrist_m)))
    }

    /// An arm that is in front of its body.
    pub(crate) fn near(group: Group, depth_m: f32) -> ReachingArm {
        ReachingArm {
            root: group.into(),
            depth_m: depth_m.max(MIN_SEPARATION_M),
        }
    }
}

impl HeapBytes for Drawing {
    fn heap_bytes(&self) -> usize {
        let hand_bytes: usize = self.near_hands.iter().map(Option::heap_bytes).sum();
        let arm_bytes: usize = self
            .reaching_arms
            .iter()
            .map(|arm| arm.root.heap_bytes())
            .sum();
        self.root.heap_bytes() + hand_bytes + arm_bytes
    }
}

/// Draws a character with as much detail as `px_per_m` can show. Its groups' ids derive from `id`.
pub fn draw(id: ItemId, subject: &Subject, lighting: Lighting, px_per_m: f32) -> Drawing {
    let height_m = subject.figure.height_m;
    let pen = Pen::new(subject.look, px_per_m, height_m, subject.state);
    if let Appearance::Puppet(puppet) = &subject.figure.appearance {
        return puppet.value.draw(id, subject, &lighting, &pen);
    }
    let mut canvas = Canvas::new(id, pen, lighting, subject.figure);
    if let Some(body) = &subject.figure.quadruped {
        return animal::draw(subject, body, canvas);
    }

    // The canvas sorts the parts by depth. This order only gives each the shapes that it needs:
    // the skull shades the trunk, and the limbs join on to the trunk.
    let skull = Skull::new(subject, pen.resolution);
    let trunk = trunk::draw(subject, &skull, &mut canvas);
    leg::draw(subject, &trunk, &mut canvas);
    solids::draw(subject, &mut canvas);
    head::draw(&skull, &mut canvas);
    let near_hands = Side::BOTH.map(|side| arm::draw(subject, side, &trunk, &mut canvas));

    let reaching_arms = Side::BOTH
        .into_iter()
        .filter_map(|side| reaching_arm(&skull, side, &mut canvas));
    Drawing {
        reaching_arms: reaching_arms.collect(),
        bounds_m: canvas.bounds_m(),
        root: canvas.finish().into(),
        near_hands,
    }
}

/// Parts an arm from the drawing, if it reaches for something with a gesture.
fn reaching_arm(skull: &Skull, side: Side, canvas: &mut Canvas) -> Option<ReachingArm> {
    let depth_m = ReachingArm::depth_of_m(skull.subject, side)?;
    let parts = [Part::UpperArm(side), Part::Forearm(side), Part::Hand(side)];
    if let Some(far) = canvas.take_far(&parts) {
        return Some(ReachingArm {
            root: far.finish().into(),
            depth_m: depth_m.min(-MIN_SEPARATION_M),
        });
    }

    // The copy must not cover the character's own head, where the arm goes under that.
    let (min_m, max_m) = canvas.bounds_m();
    let whole = Region::from_simple_outline(vec![
        min_m,
        min_m.with_x(max_m.x),
        max_m,
        min_m.with_y(max_m.y),
    ]);
    let copy = Group {
        clip: Some(whole.difference(&skull.region).path()),
        ..canvas.copy_near(&parts).finish()
    };
    Some(ReachingArm::near(copy, depth_m))
}
