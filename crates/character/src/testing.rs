//! Figures for unit tests.

use crate::figure::Figure;
use reelwright_spec::doc::Rig;
use serde_json::{Value, json};
use std::sync::Arc;

/// An average adult, on the default rig.
pub fn figure() -> Figure {
    figure_of(json!({"id": "adult"}))
}

/// The figure of a character's document, on the default rig.
pub fn figure_of(character: Value) -> Figure {
    let rig = Rig::library(Rig::DEFAULT_ID).unwrap();
    Figure::new(&serde_json::from_value(character).unwrap(), Arc::new(rig))
}
