//! The table of all scripts that one job can name: built-in, registered by the calling program, and
//! the job's own. It builds a [`Component`] for each use of a script.

use crate::built_in::BuiltIn;
use crate::component::Component;
use crate::hooks::ScriptFactory;
use crate::registry::{Entry, Registry};
use crate::rhai_script;
use crate::source::Source;
use reelwright_spec::doc::ScriptUse;
use reelwright_spec::{Code, Diagnostic, Report};
use std::collections::BTreeMap;
use std::sync::Arc;

enum Known {
    BuiltIn(BuiltIn),
    /// One of the calling program's.
    Registered(ScriptFactory),
    /// One of the job's own.
    Own(ScriptFactory, Arc<Source>),
    /// One of the job's own that could not be read or compiled, which has been reported.
    Faulty,
}

/// A job's own scripts take the place of any in the registry that have the same name.
pub struct Scripts {
    by_name: BTreeMap<String, Known>,
}

impl Scripts {
    pub fn new(registry: &Registry) -> Scripts {
        let mut by_name = BTreeMap::new();
        for (name, entry) in &registry.0 {
            let known = match entry {
                Entry::BuiltIn(script) => Known::BuiltIn(*script),
                Entry::Registered(factory) => Known::Registered(factory.clone()),
            };
            by_name.insert(name.clone(), known);
        }
        Scripts { by_name }
    }

    /// Compiles one of the job's own scripts.
    pub fn add(&mut self, source: Source, report: &mut Report) {
        let name = source.id.clone();
        let known = match rhai_script::compile(&source.text) {
            Ok(factory) => Known::Own(factory, Arc::new(source)),
            Err(error) => {
                report.error(source.problem_on(error.line.unwrap_or(1), &error.message));
                Known::Faulty
            }
        };
        self.by_name.insert(name, known);
    }

    /// Notes a script whose text could not be read, so that its uses are not reported as unknown.
    pub fn add_unreadable(&mut self, name: &str) {
        self.by_name.insert(name.into(), Known::Faulty);
    }

    /// The names of built-in scripts may be written in any case.
    fn get(&self, name: &str) -> Option<&Known> {
        self.by_name
            .get(name)
            .or_else(|| self.by_name.get(&name.to_lowercase()))
    }

    /// Whether a script comes from the calling program.
    pub(crate) fn is_registered(&self, name: &str) -> bool {
        matches!(self.get(name), Some(Known::Registered(_)))
    }

    /// Builds the script for the use at the JSON Pointer `path`. `None` if an error has been
    /// reported.
    pub(crate) fn component(
        &self,
        written: &ScriptUse,
        path: String,
        report: &mut Report,
    ) -> Option<Component> {
        if report.overlaps_repair(&path) {
            return None;
        }
        let name = &written.name;
        let Some(known) = self.get(name) else {
            let message = format!("there is no script `{name}`");
            let problem = Diagnostic::new(Code::UnknownReference, format!("{path}/name"), message);
            report.unknown_name(problem, name, || self.by_name.keys());
            return None;
        };

        let (made, source) = match known {
            Known::BuiltIn(script) => (script.make(written), None),
            Known::Registered(make) => (make(&written.args), None),
            Known::Own(make, source) => (make(&written.args), Some(source.clone())),
            Known::Faulty => return None,
        };
        if !matches!(known, Known::BuiltIn(BuiltIn::Generator(_))) {
            warn_of_generator_keys(written, &path, report);
        }
        match made {
            Ok(script) => Some(Component {
                script,
                name: name.clone(),
                path,
                source,
            }),
            Err(error) => {
                let message = format!("`{name}`: {}", error.message);
                report.error(Diagnostic::new(
                    Code::Script,
                    format!("{path}/args"),
                    message,
                ));
                None
            }
        }
    }
}

fn warn_of_generator_keys(written: &ScriptUse, path: &str, report: &mut Report) {
    let keys = [
        ("element", written.element.is_some()),
        ("staggerSec", written.stagger_sec != 0.0),
    ];
    for (key, is_given) in keys {
        if is_given {
            let message = format!("`{}` has no use for `{key}`", written.name);
            let problem = Diagnostic::new(Code::NoEffect, format!("{path}/{key}"), message);
            report.warning(problem.with_help("it is for `grid`, `scatter` and `ring`"));
        }
    }
}
