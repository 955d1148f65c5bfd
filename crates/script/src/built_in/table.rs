//! The built-in scripts by name.

use super::args::Args;
use super::generators::{self, Generator, Pattern};
use super::motions;
use crate::hooks::{Outcome, Script};
use reelwright_spec::doc::ScriptUse;

/// A built-in script, as the function that reads its arguments.
#[derive(Clone, Copy)]
pub(crate) enum BuiltIn {
    Motion(fn(&mut Args) -> Outcome<Box<dyn Script>>),
    Generator(fn(&mut Args) -> Outcome<Pattern>),
}

pub(crate) const ALL: [(&str, BuiltIn); 10] = [
    ("rotate", BuiltIn::Motion(motions::rotate)),
    ("bob", BuiltIn::Motion(motions::bob)),
    ("orbit", BuiltIn::Motion(motions::orbit)),
    ("swing", BuiltIn::Motion(motions::swing)),
    ("look_at", BuiltIn::Motion(motions::look_at)),
    ("follow_path", BuiltIn::Motion(motions::follow_path)),
    ("flicker", BuiltIn::Motion(motions::flicker)),
    ("grid", BuiltIn::Generator(generators::grid)),
    ("scatter", BuiltIn::Generator(generators::scatter)),
    ("ring", BuiltIn::Generator(generators::ring)),
];

impl BuiltIn {
    /// Builds the script from the arguments of one use. Wrong or surplus arguments are an error.
    pub fn make(self, written: &ScriptUse) -> Outcome<Box<dyn Script>> {
        let mut args = Args::new(&written.args);
        let script = match self {
            BuiltIn::Motion(read) => read(&mut args)?,
            BuiltIn::Generator(read) => Box::new(Generator::new(read(&mut args)?, written)),
        };
        args.finish()?;
        Ok(script)
    }
}
