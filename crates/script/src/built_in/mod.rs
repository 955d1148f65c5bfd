//! The built-in scripts. *Motions* move an element, and *generators* add copies of one.

mod args;
mod generators;
mod motions;
mod path;
mod table;

pub(crate) use table::{ALL, BuiltIn};
