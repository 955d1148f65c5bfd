//! Runs the scripts of a set's elements for one moment.

use crate::hooks::{Entity, Outcome, Script, ScriptError, Tick};
use glam::Vec3;
use reelwright_spec::value::Target;
use reelwright_spec::{Code, Diagnostic, doc};
use std::collections::BTreeMap;

/// No number that a script leaves may be larger, as none in a document may be.
const LARGEST: f32 = 1e6;

/// The elements of one set that change by themselves.
#[derive(Default)]
pub struct System {
    /// By the element's id.
    pub entities: BTreeMap<String, Scripted>,
    /// Whether any script is the program's, and so is not covered by the job's hash.
    pub uses_registered: bool,
}

/// One use of a script.
pub(crate) struct Component {
    pub script: Box<dyn Script>,
    pub name: String,
    /// Where it is written.
    pub path: String,
    /// Its place in `documents.scripts`, if it is one of those.
    pub source: Option<usize>,
}

impl Component {
    /// `during` says what it was doing.
    pub fn blame(
        &self,
        error: &ScriptError,
        during: &str,
        sources: &[doc::Script],
    ) -> Box<Diagnostic> {
        let message = format!("{} ({during})", error.message);
        Box::new(match self.source.zip(error.line) {
            Some((source, line)) => sources[source].problem_on(line, &message),
            None => Diagnostic::new(
                Code::Script,
                &self.path,
                format!("the script `{}` failed: {message}", self.name),
            ),
        })
    }
}

/// Refuses an entity that could not be drawn.
pub(crate) fn check(entity: &Entity) -> Outcome {
    let Entity {
        position_m,
        yaw_deg,
        tilt_deg,
        roll_deg,
        color,
        brightness,
        born_sec,
        life_sec,
        ..
    } = entity;
    let fields: [(&str, &[f32], f32); 8] = [
        ("positionM", position_m, -LARGEST),
        ("yawDeg", &[*yaw_deg], -LARGEST),
        ("tiltDeg", &[*tilt_deg], -LARGEST),
        ("rollDeg", &[*roll_deg], -LARGEST),
        ("color", color, -LARGEST),
        ("brightness", &[*brightness], 0.0),
        ("bornSec", &[*born_sec], 0.0),
        ("lifeSec", life_sec.as_slice(), 0.0),
    ];
    match fields.into_iter().find(|(_, numbers, least)| {
        !numbers
            .iter()
            .all(|number| (*least..=LARGEST).contains(number))
    }) {
        Some((name, numbers, least)) => Err(format!(
            "it left `{name}` as {numbers:?}; expected numbers from {least} to {LARGEST}"
        )
        .into()),
        None => Ok(()),
    }
}

/// An element, with its scripts.
pub struct Scripted {
    pub rest: Entity,
    pub parent: Option<String>,
    pub(crate) lead_sec: f32,
    pub(crate) components: Vec<Component>,
}

impl Scripted {
    /// The element at a time from the start of its scene, given its rest state then. `locate` finds a target in its
    /// parent's frame, and `sources` are the job's scripts, for messages.
    pub fn at(
        &self,
        rest: Entity,
        scene_sec: f64,
        locate: &dyn Fn(&Target) -> Result<Vec3, String>,
        sources: &[doc::Script],
    ) -> Result<Entity, Box<Diagnostic>> {
        /// Lifetimes are `f32`s, so a frame that falls on the end of one may seem to fall just short of it.
        const ROUNDING_SEC: f64 = 1e-4;
        let age_sec = scene_sec - f64::from(rest.born_sec);
        match (0.0..rest.life_sec.map_or(f64::MAX, f64::from)).contains(&(age_sec + ROUNDING_SEC)) {
            true => self.at_age(rest, age_sec.max(0.0), locate, sources),
            false => Ok(Entity {
                visible: false,
                ..rest
            }),
        }
    }

    pub(crate) fn at_age(
        &self,
        mut entity: Entity,
        age_sec: f64,
        locate: &dyn Fn(&Target) -> Result<Vec3, String>,
        sources: &[doc::Script],
    ) -> Result<Entity, Box<Diagnostic>> {
        let tick = Tick {
            time_sec: age_sec + f64::from(self.lead_sec),
            locate,
        };
        for component in &self.components {
            let updated = component
                .script
                .on_update(&mut entity, &tick)
                .and_then(|()| check(&entity));
            updated.map_err(|error| {
                component.blame(
                    &error,
                    &format!("updating `{}` at {:.3} s", self.rest.id, tick.time_sec),
                    sources,
                )
            })?;
        }
        Ok(entity)
    }
}
