//! Puts a whole character together from its trunk, legs, head and arms.

use super::canvas::Canvas;
use super::lighting::Lighting;
use super::skull::Skull;
use super::subject::Subject;
use super::{arm, head, leg, trunk};
use crate::design::pen::Pen;
use crate::pose::Side;
use glam::Vec2;
use reelwright_draw::ItemId;
use reelwright_draw::art::Group;
use reelwright_util::HeapBytes;
use std::sync::Arc;

/// A character as vector art, in metres from the floor under its hips, with y up.
pub struct Drawing {
    /// A group for the contour, and then one for each part from the back to the front.
    pub root: Arc<Group>,
    /// The lower left and upper right corners of a rectangle that holds all of it.
    pub bounds_m: (Vec2, Vec2),
    /// While the character holds something: a copy of each hand that is on the viewer's side of
    /// the body, to draw over the prop.
    pub near_hands: [Option<Group>; 2],
}

impl HeapBytes for Drawing {
    fn heap_bytes(&self) -> usize {
        let hand_bytes: usize = self.near_hands.iter().map(Option::heap_bytes).sum();
        self.root.heap_bytes() + hand_bytes
    }
}

/// Draws a character with as much detail as `px_per_m` can show. Its groups' ids derive from `id`.
pub fn draw(id: ItemId, subject: &Subject, lighting: Lighting, px_per_m: f32) -> Drawing {
    let height_m = subject.figure.height_m;
    let pen = Pen::new(subject.look, px_per_m, height_m, subject.state);
    let mut canvas = Canvas::new(id, pen, lighting, height_m);

    // The canvas sorts the parts by depth. This order only gives each the shapes that it needs:
    // the skull shades the trunk, and the limbs join on to the trunk.
    let skull = Skull::new(subject, pen.resolution);
    let trunk = trunk::draw(subject, &skull, &mut canvas);
    leg::draw(subject, &trunk, &mut canvas);
    head::draw(&skull, &mut canvas);
    let near_hands = Side::BOTH.map(|side| arm::draw(subject, side, &trunk, &mut canvas));

    Drawing {
        bounds_m: canvas.bounds_m(),
        root: canvas.finish().into(),
        near_hands,
    }
}
