//! JSON as a tree that remembers where each value was written.

use crate::Diagnostic;
use crate::load::source::Source;
pub use crate::load::source::{Json, Member, Node};

/// Parses JSON, with comments and trailing commas allowed. Messages call the file `name`.
pub fn parse(name: &str, text: &str) -> Result<Node, Box<Diagnostic>> {
    Source::parse(name.into(), Default::default(), text.into(), "").map(|source| source.root)
}
