//! Lip-sync files, which say which mouth shape (viseme) shows at each moment of a spoken line.
//!
//! Rhubarb Lip Sync writes TSV, JSON, XML and DAT (Moho switch data), and Papagayo writes DAT. Each
//! format is first read into rows of a time and a shape's name, and the rows then become cues.

mod cues;
mod row;
mod tables;
mod trees;

pub use cues::{MouthCue, parse};
