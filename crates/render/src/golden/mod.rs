//! Regression tests for pictures.
//!
//! A *golden* is a PNG that was once looked at and found right. A *suite* is a JSON file that lists
//! jobs, and which of their pictures have goldens. [`Goldens`] draws those pictures again, and
//! either checks them against their goldens or writes the goldens anew.

mod folder;
mod record;
mod run;
mod selection;
mod suite;

pub use suite::Goldens;
