//! How things stand in a scene once every action that has been planned so far is over.

use glam::Vec3;
use reelwright_motion::scene::{Hold, Origin, Placement};
use reelwright_spec::doc::{Hand, Posture};
use std::collections::BTreeMap;
use std::ops::Range;

/// The lists are in the order of the scene's.
#[derive(Clone)]
pub(super) struct State {
    pub actors: Vec<ActorState>,
    pub props: Vec<Whereabouts>,
    /// By element index, each door or the like that has been used.
    pub leaves: BTreeMap<usize, LeafState>,
    /// By mark index, the frame until which someone is coming in there. Ways in that are not marks
    /// count as one.
    pub entrance_free_frames: BTreeMap<Option<usize>, u32>,
}

#[derive(Clone, Default)]
pub(super) struct ActorState {
    /// The frame on which it ends the last action that moves its body.
    pub free_frame: u32,
    pub posture: Posture,
    /// What it sits or lies on.
    pub support: Option<Support>,
    /// How far it has pulled its chair in to a table, in the world.
    pub pulled_in_m: Vec3,
    /// Whether it has been told which way to face, so that it does not turn to speakers.
    pub keeps_facing: bool,
    /// The partner who last drew it into a gesture for two, and the frames of that.
    pub joined: Option<(usize, Range<u32>)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Support {
    /// A place on an element, in the element's own space.
    Element {
        index: usize,
        place_m: Vec3,
    },
    Floor,
}

#[derive(Clone)]
pub(super) enum Whereabouts {
    Resting {
        placement: Placement,
        /// It has come to rest by this frame.
        since_frame: u32,
    },
    Held(Holding),
}

#[derive(Clone)]
pub(super) struct Holding {
    pub actor: usize,
    pub hand: Hand,
    pub first_frame: u32,
    pub is_picked_up: bool,
    /// Its yaw less its holder's facing, as it was picked up.
    pub yaw_offset_deg: f32,
    /// The action that took it. `None` if the actor's `holds` did, and will put it down.
    pub origin: Option<Origin>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct LeafState {
    pub is_open: bool,
    /// It is moving, or someone is going through it, until this frame.
    pub free_frame: u32,
}

impl Holding {
    /// The hold, with no word of where the prop is left. `None` if it was written by hand.
    pub fn until(&self, prop: usize, last_frame: u32) -> Option<Hold> {
        Some(Hold {
            origin: self.origin.clone()?,
            prop,
            hand: self.hand,
            first_frame: self.first_frame,
            last_frame,
            release_to: None,
            is_picked_up: self.is_picked_up,
            flight: None,
        })
    }
}

impl State {
    /// The props in an actor's hands, by their indices.
    pub fn held_by(&self, actor: usize) -> impl Iterator<Item = (usize, &Holding)> {
        self.props
            .iter()
            .enumerate()
            .filter_map(move |(prop, place)| match place {
                Whereabouts::Held(holding) if holding.actor == actor => Some((prop, holding)),
                _ => None,
            })
    }

    pub fn leaf(&self, element: usize) -> LeafState {
        self.leaves.get(&element).copied().unwrap_or_default()
    }
}
