//! The scene itself: actors on one set, seen through a run of shots.
//!
//! The set is made of *elements*: single objects, such as a door. A *drawing* is a pose that is
//! held for several frames, as in hand-drawn animation.

use super::actor::Actor;
use super::event::{Damage, EffectEvent};
use super::origin::Origin;
use super::prop::PlacedProp;
use super::set::Set;
use super::settings::Settings;
use super::shot::Shot;
use super::target::Target;
use crate::keys::{Blends, Track, stepped};
use glam::Vec3;
use reelwright_spec::value;
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct Scene {
    pub id: String,
    pub origin: Origin,
    pub settings: Settings,
    /// The frames that belong to it.
    pub frames: Range<u32>,
    /// The action goes on until this frame. It is past the end of `frames` if the scene is still
    /// seen under a transition into the next one.
    pub action_end_frame: u32,
    pub set: Arc<Set>,
    /// By the element's index in the set.
    pub element_tracks: BTreeMap<usize, ElementTracks>,
    /// Indices into the set's lighting presets.
    pub lighting: Blends<usize>,
    /// There is at least one. They are in the order in which they start.
    pub shots: Vec<Shot>,
    pub actors: Vec<Actor>,
    pub props: Vec<PlacedProp>,
    pub effects: Vec<EffectEvent>,
    pub damage: Vec<Damage>,
}

/// Keys that move one of the set's elements, in its parent's space.
#[derive(Clone, Debug, Default)]
pub struct ElementTracks {
    pub position_m: Option<Track<Vec3>>,
    pub yaw_deg: Option<Track<f32>>,
    pub visible: Option<Track<bool>>,
}

impl Scene {
    /// The shot that is showing. The first and last shots run on past the ends of the scene.
    pub fn shot_at(&self, frame: u32) -> &Shot {
        let begun = self
            .shots
            .partition_point(|shot| shot.frames.start <= frame);
        &self.shots[begun.saturating_sub(1)]
    }

    /// The first frame of the actors' drawing that is showing at `frame`.
    pub fn drawing_frame(&self, frame: u32) -> u32 {
        stepped(frame, self.frames.start, self.settings.steps.character_step)
    }

    /// The first frame of the drawing of effects and damage that is held at `frame`.
    pub fn effects_frame(&self, frame: u32) -> u32 {
        stepped(frame, self.frames.start, self.settings.steps.fx_step)
    }

    pub fn frames_per_sec(&self) -> f32 {
        self.settings.rate.hz()
    }

    /// The time from one frame to another. It is negative if `to` is the earlier.
    pub fn seconds_between(&self, from: u32, to: u32) -> f32 {
        (to as f32 - from as f32) / self.frames_per_sec()
    }

    /// The time that some frames last.
    pub fn seconds_in(&self, frames: u32) -> f32 {
        self.seconds_between(0, frames)
    }

    /// The time from the scene's start to a frame. It is an `f64`, because an `f32` would be too
    /// coarse for phases late in a long scene.
    pub fn time_sec(&self, frame: u32) -> f64 {
        let elapsed_frames = frame.saturating_sub(self.frames.start);
        self.settings.rate.seconds_in(elapsed_frames)
    }

    /// Looks up a target by its name, as scripts do while they run.
    pub fn find_target(&self, name: &value::Target) -> Option<Target> {
        match name {
            value::Target::Actor(id) => {
                let index = self.actors.iter().position(|actor| actor.id == *id);
                index.map(Target::Actor)
            }
            value::Target::Prop(id) => {
                let index = self.props.iter().position(|prop| prop.id == *id);
                index.map(Target::Prop)
            }
            value::Target::Element(id) => self.set.element_index(id).map(Target::Element),
            value::Target::Mark(id) => {
                Some(Target::PointM(self.set.description.mark(id)?.position_m.0))
            }
            value::Target::Camera => Some(Target::Camera),
            value::Target::PointM(point_m) => Some(Target::PointM(*point_m)),
        }
    }

    /// A target as a document would name it, for messages.
    pub fn name_of(&self, target: Target) -> value::Target {
        match target {
            Target::Actor(index) => value::Target::Actor(self.actors[index].id.clone()),
            Target::Prop(index) => value::Target::Prop(self.props[index].id.clone()),
            Target::Element(index) => value::Target::Element(self.set.element_id(index).into()),
            Target::Camera => value::Target::Camera,
            Target::PointM(point_m) => value::Target::PointM(point_m),
        }
    }
}
