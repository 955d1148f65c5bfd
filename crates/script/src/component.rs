//! A component: one use of a script, on one set or element.

use crate::hooks::{Entity, Outcome, Script, ScriptError};
use crate::source::Source;
use reelwright_spec::limits::LARGEST_NUMBER;
use reelwright_spec::{Code, Diagnostic};
use std::sync::Arc;

pub(crate) struct Component {
    pub script: Box<dyn Script>,
    pub name: String,
    /// The JSON Pointer of the use.
    pub path: String,
    /// The script's text, if it is one of the job's own.
    pub source: Option<Arc<Source>>,
}

impl Component {
    /// The diagnostic for an error from one of the script's hooks. `activity` says what the hook
    /// was doing, such as "adding to the set".
    pub fn diagnose(&self, error: &ScriptError, activity: &str) -> Box<Diagnostic> {
        let message = format!("{} ({activity})", error.message);
        if let (Some(source), Some(line)) = (&self.source, error.line) {
            return source.problem_on(line, &message).into();
        }
        let message = format!("the script `{}` failed: {message}", self.name);
        Diagnostic::new(Code::Script, &self.path, message).into()
    }
}

/// Refuses an entity that a script has left in a state that could not be drawn.
pub(crate) fn check_entity(entity: &Entity) -> Outcome {
    check_range("positionM", &entity.position_m, -LARGEST_NUMBER)?;
    check_range("yawDeg", &[entity.yaw_deg], -LARGEST_NUMBER)?;
    check_range("tiltDeg", &[entity.tilt_deg], -LARGEST_NUMBER)?;
    check_range("rollDeg", &[entity.roll_deg], -LARGEST_NUMBER)?;
    check_range("color", &entity.color, -LARGEST_NUMBER)?;
    check_range("brightness", &[entity.brightness], 0.0)?;
    check_range("bornSec", &[entity.born_sec], 0.0)?;
    check_range("lifeSec", entity.life_sec.as_slice(), 0.0)
}

fn check_range(field: &str, numbers: &[f32], least: f32) -> Outcome {
    if numbers
        .iter()
        .all(|number| (least..=LARGEST_NUMBER).contains(number))
    {
        return Ok(());
    }
    Err(format!(
        "it left `{field}` as {numbers:?}; expected numbers from {least} to {LARGEST_NUMBER}"
    )
    .into())
}
