//! Maps names to scripts.

use crate::args::Args;
use crate::generators::{self, Generator, Pattern};
use crate::hooks::{Arg, Outcome, Script};
use crate::motions;
use reelwright_spec::doc::ScriptUse;
use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) type Maker = Arc<dyn Fn(&[Arg]) -> Outcome<Box<dyn Script>> + Send + Sync>;

#[derive(Clone)]
pub(crate) enum Entry {
    Motion(fn(&mut Args) -> Outcome<Box<dyn Script>>),
    Generator(fn(&mut Args) -> Outcome<Pattern>),
    /// One of the job's, with its place in `documents.scripts`.
    Embedded(usize, Maker),
    /// One of the program's.
    Registered(Maker),
}

impl Entry {
    pub fn make(&self, written: &ScriptUse) -> Outcome<Box<dyn Script>> {
        let mut args = Args::new(&written.args);
        let script = match self {
            Entry::Motion(make) => make(&mut args)?,
            Entry::Generator(pattern) => Box::new(Generator::new(pattern(&mut args)?, written)),
            Entry::Embedded(_, make) | Entry::Registered(make) => return make(&written.args),
        };
        args.end().map(|()| script)
    }
}

/// The scripts that a job can name, besides its own. By default they are the built-in ones.
#[derive(Clone)]
pub struct Registry(pub(crate) BTreeMap<String, Entry>);

impl Default for Registry {
    fn default() -> Registry {
        let built_in = [
            ("rotate", Entry::Motion(motions::rotate)),
            ("bob", Entry::Motion(motions::bob)),
            ("orbit", Entry::Motion(motions::orbit)),
            ("swing", Entry::Motion(motions::swing)),
            ("look_at", Entry::Motion(motions::look_at)),
            ("follow_path", Entry::Motion(motions::follow_path)),
            ("flicker", Entry::Motion(motions::flicker)),
            ("grid", Entry::Generator(generators::grid)),
            ("scatter", Entry::Generator(generators::scatter)),
            ("ring", Entry::Generator(generators::ring)),
        ];
        Registry(
            built_in
                .into_iter()
                .map(|(name, entry)| (name.into(), entry))
                .collect(),
        )
    }
}

impl Registry {
    /// Adds a script, in place of any of that name. `make` is given the `args` of each use of it.
    pub fn register<S: Script + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&[Arg]) -> Outcome<S> + Send + Sync + 'static,
    ) {
        self.0.insert(
            name.into(),
            Entry::Registered(Arc::new(move |args| Ok(Box::new(make(args)?)))),
        );
    }
}
