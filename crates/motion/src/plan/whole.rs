//! The plan for a whole scene.

use super::carry::{self, Carry};
use super::cues::CueIndex;
use super::delivery::Delivery;
use super::dialogue::Dialogue;
use super::mess::{self, MessLook};
use super::speakers::Speakers;
use super::tables;
use super::travel::Travel;
use crate::scene::Scene;
use reelwright_character::state::Table;
use reelwright_util::{Cache, HeapBytes};

/// About what a plan holds for one frame of an actor who walks, turns and speaks.
const BYTES_PER_ACTOR_FRAME: usize = 32;

/// Footsteps, mouth shapes and the places of props, from the start of a scene to its end.
///
/// It comes from the scene's keys alone, never from the frames asked for. That is why any frame can
/// be rendered by itself.
pub struct Plan {
    /// One for each actor.
    pub travels: Vec<Travel>,
    /// One for each actor.
    pub dialogues: Vec<Dialogue>,
    /// In the order in which they start.
    pub carries: Vec<Carry>,
    pub speakers: Speakers,
    /// One for each actor.
    pub(crate) deliveries: Vec<Delivery>,
    /// For each prop, the indices of its carries, in order.
    pub(crate) carries_by_prop: Vec<Vec<usize>>,
    /// One for each actor.
    pub(crate) cues: Vec<CueIndex>,
    /// For each actor, one for each of its `mess` keys.
    pub(crate) mess_looks: Vec<Vec<MessLook>>,
    /// For each actor, the table that it sits at after each of its posture keys.
    pub(crate) tables: Vec<Vec<Option<Table>>>,
    length_frames: usize,
}

impl Plan {
    pub fn new(scene: &Scene, cache: &Cache) -> Plan {
        let frames = scene.frames.start..scene.action_end_frame;
        let frames_per_sec = scene.frames_per_sec();
        let step = scene.settings.steps.character_step;

        let mut travels = Vec::new();
        let mut dialogues = Vec::new();
        for actor in &scene.actors {
            travels.push(Travel::new(actor, &frames, frames_per_sec));
            dialogues.push(Dialogue::new(&actor.lines, &frames, step));
        }

        let deliveries: Vec<_> = (scene.actors.iter().zip(&travels))
            .map(|(actor, travel)| Delivery::new(scene, actor, travel))
            .collect();

        let carries = carry::plan(scene, &travels, cache);
        let mut carries_by_prop = vec![Vec::new(); scene.props.len()];
        let mut carries_by_actor = vec![Vec::new(); scene.actors.len()];
        for (index, carry) in carries.iter().enumerate() {
            carries_by_prop[carry.hold.prop].push(index);
            carries_by_actor[carry.actor].push(index);
        }
        let cues = (scene.actors.iter().zip(carries_by_actor))
            .map(|(actor, own)| CueIndex::new(actor, &carries, own, frames_per_sec))
            .collect();
        let mess_looks = scene.actors.iter().map(|actor| mess::looks(&actor.mess));

        Plan {
            carries,
            speakers: Speakers::new(scene, &deliveries),
            deliveries,
            carries_by_prop,
            cues,
            tables: tables::plan(scene, &travels, cache),
            mess_looks: mess_looks.collect(),
            travels,
            dialogues,
            length_frames: frames.len(),
        }
    }
}

impl HeapBytes for Plan {
    fn heap_bytes(&self) -> usize {
        self.travels.len() * self.length_frames * BYTES_PER_ACTOR_FRAME + self.cues.heap_bytes()
    }
}
