//! The scripts that any job can name: the built-in ones, and those of the calling program.

use crate::built_in::{self, BuiltIn};
use crate::hooks::{Arg, Outcome, Script, ScriptFactory};
use std::collections::BTreeMap;
use std::sync::Arc;

#[derive(Clone)]
pub(crate) enum Entry {
    BuiltIn(BuiltIn),
    Registered(ScriptFactory),
}

/// The scripts that a job can name, besides its own. By default they are the built-in ones.
#[derive(Clone)]
pub struct Registry(pub(crate) BTreeMap<String, Entry>);

impl Default for Registry {
    fn default() -> Registry {
        let entries = built_in::ALL.map(|(name, script)| (name.into(), Entry::BuiltIn(script)));
        Registry(entries.into())
    }
}

impl Registry {
    /// Adds a script, in place of any of that name. `make` is given the `args` of each use of it.
    pub fn register<S: Script + 'static>(
        &mut self,
        name: &str,
        make: impl Fn(&[Arg]) -> Outcome<S> + Send + Sync + 'static,
    ) {
        let factory: ScriptFactory = Arc::new(move |args| Ok(Box::new(make(args)?)));
        self.0.insert(name.into(), Entry::Registered(factory));
    }
}
