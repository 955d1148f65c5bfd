//! Turns cues, local frames and scenes that follow one another into frame numbers.
//!
//! Scenes, lines and actions may wait for one another, so their starts and ends are worked out
//! together, as a [`Schedule`]. Every other frame in a job is then one look-up, through [`Cues`].
//!
//! A *cue* is a time as a document gives it: a frame number, or text such as `hello.end+2`, which
//! is two frames after the line `hello` ends.

mod cues;
mod keys;
mod moment;
mod order;
mod rules;
mod schedule;
mod window;

pub(crate) use cues::Cues;
pub(crate) use moment::{EntryId, List, entries_of_actor, lines_of};
pub(crate) use order::{Due, KnownFrame, Outcome};
pub(crate) use rules::NaturalLengths;
pub(crate) use schedule::Schedule;
pub(crate) use window::{KeyKind, Window};
