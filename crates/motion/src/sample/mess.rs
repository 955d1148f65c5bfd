//! The mess on an actor's face, such as soot or mud.

use crate::keys::Blends;
use reelwright_character::state::MessState;
use reelwright_spec::doc::{MessCue, MessKind};
use reelwright_util::math::lerp;

/// What is on the face at a frame. It is clean before the first key, which blends in.
pub fn mess_at(mess: &Blends<MessCue>, frame: u32) -> Option<MessState> {
    let begun = &mess.keys()[..mess.keys().partition_point(|key| key.frame <= frame)];
    let (current, earlier) = begun.split_last()?;
    let cover_before = earlier.last().map_or(0.0, |key| key.to.cover);
    let weight = mess.weight_of(earlier.len(), frame);
    let cover = lerp(cover_before, current.to.cover, weight);

    // A key with no cover is a wipe, and keeps the kind and the colour that it is wiping away.
    let newest_first = begun.iter().rev().map(|key| &key.to);
    let applied = newest_first.filter(|cue| cue.cover > 0.0);
    let kind = applied.clone().find_map(|cue| cue.kind);
    let kind = kind.unwrap_or(MessKind::Soot);
    let color = applied
        .take_while(|cue| cue.kind.is_none_or(|other| other == kind))
        .find_map(|cue| cue.color);

    (cover > 0.0).then_some(MessState { kind, color, cover })
}
