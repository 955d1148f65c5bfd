//! The keys that actions come to, before those that were written by hand are mixed in.

use crate::facing::Facing;
use glam::Vec3;
use reelwright_motion::keys::{BlendKey, Key};
use reelwright_motion::scene::{GaitSpell, GestureCue, Glance, Hold, Placement, PostureCue};
use reelwright_spec::doc::ExpressionCue;
use std::collections::BTreeMap;

/// Each map is by the index of the actor, the element or the prop.
#[derive(Default)]
pub(crate) struct SceneKeys {
    pub actors: BTreeMap<usize, ActorKeys>,
    pub elements: BTreeMap<usize, ElementKeys>,
    /// Where props start, if that was not given in metres.
    pub prop_starts: BTreeMap<usize, Placement>,
}

/// A move has a key on each of its frames. The maps are by frame.
#[derive(Default)]
pub(crate) struct ActorKeys {
    pub position_m: BTreeMap<u32, Key<Vec3>>,
    pub floor_offset_m: BTreeMap<u32, f32>,
    pub facing: BTreeMap<u32, Facing>,
    pub visible: BTreeMap<u32, bool>,
    pub posture: Vec<BlendKey<PostureCue>>,
    pub expression: Vec<BlendKey<ExpressionCue>>,
    pub glances: Vec<Glance>,
    pub gestures: Vec<GestureCue>,
    pub gaits: Vec<GaitSpell>,
    pub holds: Vec<Hold>,
}

#[derive(Default)]
pub(crate) struct ElementKeys {
    pub position_m: BTreeMap<u32, Vec3>,
    pub yaw_deg: BTreeMap<u32, f32>,
}

impl SceneKeys {
    pub(super) fn of(&mut self, actor: usize) -> &mut ActorKeys {
        self.actors.entry(actor).or_default()
    }

    pub(super) fn append(&mut self, later: SceneKeys) {
        for (actor, keys) in later.actors {
            self.of(actor).append(keys);
        }
        for (element, keys) in later.elements {
            let own = self.elements.entry(element).or_default();
            own.position_m.extend(keys.position_m);
            own.yaw_deg.extend(keys.yaw_deg);
        }
        self.prop_starts.extend(later.prop_starts);
    }
}

impl ActorKeys {
    fn append(&mut self, later: ActorKeys) {
        self.position_m.extend(later.position_m);
        self.floor_offset_m.extend(later.floor_offset_m);
        interrupt(&mut self.facing, &later.facing);
        self.visible.extend(later.visible);
        self.posture.extend(later.posture);
        self.expression.extend(later.expression);
        self.glances.extend(later.glances);
        self.gestures.extend(later.gestures);
        self.gaits.extend(later.gaits);
        self.holds.extend(later.holds);
    }
}

/// Adds later facing keys. They cut short any turn toward a speaker that is still under way.
pub(super) fn interrupt(keys: &mut BTreeMap<u32, Facing>, later: &BTreeMap<u32, Facing>) {
    let Some((&first_frame, _)) = later.first_key_value() else {
        return;
    };
    let is_planned = |facing: &Facing| matches!(facing, Facing::Planned(_));
    let cut = keys
        .range(first_frame..)
        .filter(|(_, facing)| is_planned(facing));
    for frame in cut.map(|(&frame, _)| frame).collect::<Vec<_>>() {
        keys.remove(&frame);
    }
    keys.extend(later);
}
