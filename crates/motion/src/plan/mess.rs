//! Carries the kind and the colour of the mess on a face from each key to those that give none.

use crate::keys::Blends;
use reelwright_spec::doc::{MessCue, MessKind};
use reelwright_spec::value::Color;

/// What the mess is made of.
#[derive(Clone, Copy)]
pub struct MessLook {
    pub kind: MessKind,
    /// `None` stands for the kind's own colour.
    pub color: Option<Color>,
}

/// The look from each key on.
pub fn looks(mess: &Blends<MessCue>) -> Vec<MessLook> {
    let mut look = MessLook {
        kind: MessKind::Soot,
        color: None,
    };
    // A colour that was given with no kind outlasts the next change of kind.
    let mut loose_color = None;

    let mut looks = Vec::with_capacity(mess.keys().len());
    for cue in mess.keys().iter().map(|key| &key.to) {
        // A key with no cover is a wipe, and keeps the kind and the colour that it is wiping away.
        if cue.cover > 0.0 {
            match cue.kind {
                Some(kind) => {
                    let color = if kind == look.kind {
                        look.color
                    } else {
                        loose_color
                    };
                    look = MessLook { kind, color };
                    loose_color = None;
                }
                None => loose_color = cue.color.or(loose_color),
            }
            look.color = cue.color.or(look.color);
        }
        looks.push(look);
    }
    looks
}
