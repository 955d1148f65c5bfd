//! Where one actor is on each frame, as far as that is known: from the keys of its actions so far,
//! and from those that were written by hand.

use super::keys::{ActorKeys, interrupt};
use crate::facing::Facing;
use glam::Vec3;
use reelwright_motion::keys::Key;
use reelwright_util::math::yaw_deg_of;
use std::collections::BTreeMap;

/// The maps are by frame, and each has a key on frame 0.
pub(super) struct History {
    pub position_m: BTreeMap<u32, Key<Vec3>>,
    pub facing: BTreeMap<u32, Facing>,
    pub visible: BTreeMap<u32, bool>,
}

/// The value of the last key at or before a frame.
pub(super) fn held_at<T: Copy>(keys: &BTreeMap<u32, T>, frame: u32) -> Option<T> {
    keys.range(..=frame).next_back().map(|(_, &value)| value)
}

pub(super) fn linear_key(frame: u32, value: Vec3) -> Key<Vec3> {
    Key {
        frame,
        value,
        ease: Default::default(),
    }
}

impl History {
    /// An actor who stands at the origin.
    pub fn new() -> History {
        History {
            position_m: [(0, linear_key(0, Vec3::ZERO))].into(),
            facing: [(0, Facing::Travel)].into(),
            visible: [(0, true)].into(),
        }
    }

    pub fn record(&mut self, keys: &ActorKeys) {
        self.position_m.extend(&keys.position_m);
        interrupt(&mut self.facing, &keys.facing);
        self.visible.extend(&keys.visible);
    }

    pub fn position_m(&self, frame: u32) -> Vec3 {
        let Some(from) = held_at(&self.position_m, frame) else {
            return Vec3::ZERO;
        };
        match self.position_m.range(frame + 1..).next() {
            Some((_, to)) if to.value != from.value => {
                let elapsed = (frame - from.frame) as f32 / (to.frame - from.frame) as f32;
                from.value.lerp(to.value, from.ease.apply(elapsed))
            }
            _ => from.value,
        }
    }

    pub fn is_visible(&self, frame: u32) -> bool {
        held_at(&self.visible, frame).unwrap_or(true)
    }

    /// The frame after which it does not move.
    pub fn last_move_frame(&self) -> u32 {
        self.position_m
            .last_key_value()
            .map_or(0, |(&frame, _)| frame)
    }

    /// The way that it last went before a frame.
    pub fn travel_deg(&self, frame: u32) -> f32 {
        let here_m = self.position_m(frame);
        let mut earlier = self.position_m.range(..=frame).rev();
        let from = earlier.find(|(_, key)| (key.value - here_m).with_y(0.0) != Vec3::ZERO);
        from.map_or(0.0, |(_, key)| yaw_deg_of(here_m - key.value))
    }
}
