//! The mess on an actor's face, such as soot or mud.

use crate::keys::Blends;
use crate::plan::MessLook;
use reelwright_character::state::MessState;
use reelwright_spec::doc::MessCue;
use reelwright_util::math::lerp;

/// What is on the face at a frame. It is clean before the first key, which blends in. `looks` has
/// one for each key.
pub fn mess_at(mess: &Blends<MessCue>, looks: &[MessLook], frame: u32) -> Option<MessState> {
    let begun = &mess.keys()[..mess.keys().partition_point(|key| key.frame <= frame)];
    let (current, earlier) = begun.split_last()?;
    let cover_before = earlier.last().map_or(0.0, |key| key.to.cover);
    let weight = mess.weight_of(earlier.len(), frame);
    let cover = lerp(cover_before, current.to.cover, weight);

    let MessLook { kind, color } = looks[earlier.len()];
    (cover > 0.0).then_some(MessState { kind, color, cover })
}
