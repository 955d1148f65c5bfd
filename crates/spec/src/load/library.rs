//! Library documents that a job can use without including them.

use crate::doc::Kit;
use crate::doc::{Effect, Gesture};

/// The library's gesture with this id.
pub fn library_gesture(id: &str) -> Option<Gesture> {
    serde_json::from_str(reelwright_library::text("gestures", id)?).ok()
}

/// The library's effect with this id.
pub fn library_effect(id: &str) -> Option<Effect> {
    serde_json::from_str(reelwright_library::text("fx", id)?).ok()
}

/// The library's kit with this id.
pub fn library_kit(id: &str) -> Option<Kit> {
    serde_json::from_str(reelwright_library::text("kits", id)?).ok()
}
