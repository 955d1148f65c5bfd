//! Turns cues, local frames and scenes that follow one another into frame numbers.
//!
//! Scenes and lines of dialogue may wait for one another, so their starts and ends are worked out
//! together, as a [`Schedule`]. Every other frame in a job is then one look-up, through [`Cues`].

mod cues;
mod moment;
mod order;
mod rules;
mod schedule;

pub(crate) use cues::Cues;
pub(crate) use moment::{LineId, lines_of};
pub(crate) use schedule::Schedule;
