//! A scene as plain keys, which `reelwright_compile` makes from the documents.
//!
//! Frames count from the start of the episode. Positions are in world space, in metres, with +Y up.
//! An actor, a prop or an element is named by its index in the scene's or the set's list.

mod actor;
mod digest;
mod event;
mod origin;
mod prop;
mod root;
mod set;
mod settings;
mod shot;
mod target;

pub use actor::{
    ActionSpan, Actor, Flight, Float, GaitSpell, GestureCue, Glance, Hold, Line, LookCue,
    PostureCue,
};
pub use event::{Attachment, Damage, EffectEvent};
pub use origin::Origin;
pub use prop::{PlacedProp, Placement, Prop};
pub use root::{ElementTracks, Scene};
pub use set::Set;
pub use settings::Settings;
pub use shot::{CameraKeys, Shake, Shot, Transition};
pub use target::Target;
