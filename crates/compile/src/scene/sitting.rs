//! Turns an actor who has no facing of its own the way that its seat faces.

use crate::facing::Facing;
use reelwright_motion::keys::{Key, Track};
use reelwright_motion::scene::{Actor, Target};
use reelwright_spec::doc::Posture;
use reelwright_util::Ease;
use std::collections::BTreeMap;

/// The turn starts this long before the body starts down.
const TURN_FIRST_SEC: f32 = 0.3;

/// `None` if the actor sits on no element.
pub(super) fn facing(actor: &Actor, frames_per_sec: f32) -> Option<Track<Facing>> {
    let lead_frames = (TURN_FIRST_SEC * frames_per_sec) as u32;
    let mut facings = BTreeMap::from([(0, Facing::Travel)]);
    let mut has_seat = false;
    for (index, key) in actor.posture.keys().iter().enumerate() {
        match (key.to.posture, key.to.seat) {
            (Posture::Sit, Some(Target::Element(seat))) => {
                has_seat = true;
                let frame = if index == 0 {
                    0
                } else {
                    key.frame.saturating_sub(lead_frames)
                };
                facings.insert(frame, Facing::Riding(seat, 0.0));
            }
            _ if has_seat => {
                facings.insert(key.frame, Facing::Travel);
            }
            _ => {}
        }
    }
    let keys = facings.into_iter().map(|(frame, value)| Key {
        frame,
        value,
        ease: Ease::Hold,
    });
    Track::from_keys(keys.collect()).filter(|_| has_seat)
}
