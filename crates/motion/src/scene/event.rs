//! What happens in a scene apart from acting: effects, and damage to the set.

use super::target::Target;
use crate::keys::Track;
use glam::Vec3;
use reelwright_draw::ItemId;
use reelwright_spec::doc::{self, Effect};
use reelwright_util::Seed;
use std::sync::Arc;

/// One playing of an effect.
#[derive(Clone, Debug)]
pub struct EffectEvent {
    /// The id from which those of its draw items are derived.
    pub id: ItemId,
    pub effect: Arc<Effect>,
    pub start_frame: u32,
    /// For how long the effect emits particles. `None` sets no limit.
    pub emitting_frames: Option<u32>,
    pub attachment: Attachment,
    /// Measured from the attachment.
    pub position_m: Track<Vec3>,
    pub yaw_deg: f32,
    /// Multiplies all of its lengths.
    pub scale: f32,
    pub intensity: f32,
    pub seed: Seed,
}

/// What an effect's position is measured from.
#[derive(Clone, Copy, Debug)]
pub enum Attachment {
    /// The world's origin.
    World,
    /// Where a target is when the effect starts.
    StartsAt(Target),
    /// An element, by its index in the set. The effect moves, turns and is hidden with it.
    Parent(usize),
}

/// A mark on one of the set's elements, such as a crack.
#[derive(Clone, Debug)]
pub struct Damage {
    /// A JSON pointer to where it was written.
    pub path: String,
    /// Its kind, place and colour.
    pub description: doc::Damage,
    /// How far across it has grown.
    pub size_m: Track<f32>,
}

impl Damage {
    /// The size that the mark is drawn at. At any smaller size, only its middle shows.
    pub fn largest_m(&self) -> f32 {
        let sizes_m = self.size_m.keys().iter().map(|key| key.value);
        sizes_m.fold(0.0, f32::max)
    }
}
