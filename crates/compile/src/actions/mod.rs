//! Turns actors' actions, such as `go`, `sit` and `give`, into keys.
//!
//! How long an action takes depends on where everything is when it starts, and other times wait for
//! its end. So the schedule hands each action to the [`Director`] when its time comes, and actions
//! are planned when a job loads.
//!
//! The theatre's word for where actors stand and move is *blocking*.

mod blocking;
mod conversation;
mod director;
mod history;
mod keys;
mod opening;
mod order;
mod place;
mod plan;
mod reach;
mod refusal;
mod route;
mod state;
mod venue;
mod written;

pub(crate) use director::Director;
pub(crate) use keys::{ActorKeys, SceneKeys};
