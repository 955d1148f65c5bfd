//! What every drawer of characters takes, and what it gives back.
//!
//! A *drawer* is one way of showing a pose, such as a flat drawing on a card or a 3D figure.

use crate::figure::Figure;
use crate::pose::{Pose, Side};
use crate::state::ActorState;
use glam::Vec2;
use reelwright_draw::{Item, Pass};
use reelwright_spec::doc::Hand;
use reelwright_util::HeapBytes;

/// A character, its state at one frame, and the pose that was solved from the two.
#[derive(Clone, Copy)]
pub struct Posed<'a> {
    pub figure: &'a Figure,
    pub state: &'a ActorState,
    pub pose: &'a Pose,
}

/// What one actor adds to a frame's draw list.
#[derive(Clone, Default)]
pub struct Shown {
    /// The passes that draw its offscreen pictures, which must run before its items are drawn.
    pub passes: Vec<Pass>,
    /// Its opaque items. They are drawn in this order, along with the set's.
    pub items: Vec<Item>,
    /// Its translucent items. They write no depth, and are sorted with the set's, far to near.
    pub translucent: Vec<Item>,
    /// The top left and bottom right corners of the drawing, which may lie outside the frame.
    pub bounds_px: Option<(Vec2, Vec2)>,
    /// For each hand, left first, the scale of depth bias that puts a prop in front of the body and
    /// behind the fingers. A 3D figure needs none.
    pub(crate) prop_bias_scales: [Option<f32>; 2],
}

impl Shown {
    /// The scale of depth bias for a prop that is held in this hand, or in both.
    pub fn prop_bias_scale(&self, hand: Hand) -> f32 {
        let sides = Side::BOTH.into_iter().filter(|side| side.is_in(hand));
        let scales = sides.filter_map(|side| self.prop_bias_scales[side as usize]);
        scales.fold(1.0, f32::max)
    }
}

impl HeapBytes for Shown {
    fn heap_bytes(&self) -> usize {
        self.passes.heap_bytes() + self.items.heap_bytes() + self.translucent.heap_bytes()
    }
}

impl Posed<'_> {
    /// From 0 for a hand that only gestures to 1 for one that must be exactly where the pose has
    /// it, since it touches or holds something.
    pub(crate) fn placed_weight(self, side: Side) -> f32 {
        let holding = f32::from(!self.state.holds.is_empty());
        let contact = self.pose.arms[side as usize].contact_weight;
        contact.max(holding * self.pose.busy_hands[side as usize])
    }
}
