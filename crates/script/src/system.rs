//! Gives the state of a set's scripted elements at any moment.
//!
//! An element is one object of a set. Its state, as scripts see it, is an [`Entity`].

use crate::component::{Component, check_entity};
use crate::hooks::{Entity, Locate, Tick};
use reelwright_spec::Diagnostic;
use std::collections::BTreeMap;

/// Lifetimes are `f32`s, so a frame that falls on the end of one may seem to fall just short of it.
const ROUNDING_SEC: f64 = 1e-4;

/// The elements of one set that change by themselves.
#[derive(Default)]
pub struct System {
    /// By the element's index in the set.
    pub entities: BTreeMap<usize, Scripted>,
    /// Whether any script comes from the calling program, and so is not covered by the job's hash.
    pub uses_registered: bool,
}

/// An element that has scripts or a lifetime.
pub struct Scripted {
    /// Its state after `on_create`.
    pub rest: Entity,
    /// The id of its parent.
    pub parent: Option<String>,
    /// Its scripts see a time that is this far ahead.
    pub(crate) lead_sec: f32,
    pub(crate) components: Vec<Component>,
}

impl Scripted {
    /// The element at a time from the start of its scene. Outside its lifetime it is not visible.
    ///
    /// `start` is the state that the scripts take it from. `locate` finds a target in the space of
    /// its parent.
    pub fn at(
        &self,
        start: Entity,
        scene_sec: f64,
        locate: Locate,
    ) -> Result<Entity, Box<Diagnostic>> {
        let age_sec = scene_sec - f64::from(start.born_sec);
        let lifetime_sec = 0.0..start.life_sec.map_or(f64::MAX, f64::from);
        if !lifetime_sec.contains(&(age_sec + ROUNDING_SEC)) {
            return Ok(Entity {
                visible: false,
                ..start
            });
        }
        self.at_age(start, age_sec.max(0.0), locate)
    }

    /// Runs each script's `on_update` in turn.
    pub(crate) fn at_age(
        &self,
        mut entity: Entity,
        age_sec: f64,
        locate: Locate,
    ) -> Result<Entity, Box<Diagnostic>> {
        let tick = Tick {
            time_sec: age_sec + f64::from(self.lead_sec),
            locate,
        };
        for component in &self.components {
            let updated = component.script.on_update(&mut entity, &tick);
            if let Err(error) = updated.and_then(|()| check_entity(&entity)) {
                let activity = format!("updating `{}` at {:.3} s", self.rest.id, tick.time_sec);
                return Err(component.diagnose(&error, &activity));
            }
        }
        Ok(entity)
    }
}
