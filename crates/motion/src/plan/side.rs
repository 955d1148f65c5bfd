//! Chooses the side of the body that leads a pose.
//!
//! The arm on the side that an actor faces in the picture is seen clear of the body. Sets are built
//! to be seen from +Z, so the side is chosen for that view and not for any one camera. A pose then
//! keeps its hand across a cut, and in every variant.

use super::travel::Travel;
use crate::scene::Actor;
use crate::scene::Hold;
use reelwright_character::Side;
use reelwright_spec::doc::Hand;
use reelwright_util::math::sin_deg;
use std::ops::Range;

/// Someone who faces within this of +Z leads with the right.
const FRONTAL_DEG: f32 = 8.0;

/// The side that an actor faces on a frame.
pub fn side_faced(actor: &Actor, travel: &Travel, frame: u32) -> Side {
    if sin_deg(travel.facing_deg(actor, frame)) > sin_deg(FRONTAL_DEG) {
        Side::Left
    } else {
        Side::Right
    }
}

/// The side that is faced at the start of some frames, unless only the other hand is free in them.
pub fn leading_side(actor: &Actor, travel: &Travel, frames: &Range<u32>) -> Side {
    free_side(actor, side_faced(actor, travel, frames.start), frames)
}

/// `wanted`, unless that hand carries a prop in some frames and the other does not.
pub fn free_side(actor: &Actor, wanted: Side, frames: &Range<u32>) -> Side {
    let is_full = |side: Side| holds_in(actor, frames).any(|hold| side.is_in(hold.hand));
    if is_full(wanted) && !is_full(wanted.opposite()) {
        wanted.opposite()
    } else {
        wanted
    }
}

/// The hand that took up a prop most lately, among those that carry one in some frames.
pub fn hand_with_prop(actor: &Actor, frames: &Range<u32>) -> Option<Hand> {
    holds_in(actor, frames).next().map(|hold| hold.hand)
}

/// The holds that overlap some frames, the latest first.
fn holds_in<'a>(actor: &'a Actor, frames: &Range<u32>) -> impl Iterator<Item = &'a Hold> {
    /// Holds are in the order in which they start, and an actor has few at once.
    const RECENT_HOLDS: usize = 8;
    let begun = actor
        .holds
        .partition_point(|hold| hold.first_frame < frames.end);
    let recent = actor.holds[..begun].iter().rev().take(RECENT_HOLDS);
    recent.filter(|hold| hold.last_frame >= frames.start)
}
