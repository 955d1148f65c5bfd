//! Compares pictures with their references, and writes a report of the differences.
//!
//! This is what the commands `diff` and `golden` have in common. Pictures are compared as pixels,
//! so two files that are compressed differently can still match.

mod case;
mod diff;
mod difference;
mod judge;
mod junit;
mod page;
mod report;
mod view;

pub use case::Case;
pub(crate) use case::{OpenError, open};
pub use diff::diff;
pub use difference::Difference;
pub(crate) use judge::judge;
pub use report::Report;
