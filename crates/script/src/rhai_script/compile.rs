//! Compiles a script written in Rhai, and checks its *hooks*: the `on_…` functions that the
//! renderer calls.

use super::call::RhaiScript;
use super::entity::UsedFields;
use super::errors;
use super::sandbox::Phase;
use crate::hooks::{Outcome, ScriptError, ScriptFactory};
use reelwright_spec::diagnostic::suggest;
use rhai::AST;
use std::sync::Arc;

/// Each hook's name, and its parameters.
const HOOKS: [(&str, &[&str]); 4] = [
    ("on_scene_load", &["args"]),
    ("on_create", &["args"]),
    ("on_update", &["time", "args"]),
    ("on_destroy", &["args"]),
];

/// Parses a script once, and returns a factory that binds the parsed program to the `args` of each
/// use of the script.
///
/// It fails on a syntax error, and if the script has no hook or an invalid one.
pub(crate) fn compile(text: &str) -> Outcome<ScriptFactory> {
    let compiled = Phase::Load.engine().compile(text);
    let program = Arc::new(compiled.map_err(|error| errors::from_parsing(&error, text))?);
    check_hooks(&program, text)?;
    let fields = UsedFields::of_script(text);
    Ok(Arc::new(move |args| {
        Ok(Box::new(RhaiScript {
            program: program.clone(),
            fields,
            args: args.into(),
        }))
    }))
}

/// Refuses a script with no hook, or with a hook that would never be called because its name or its
/// number of parameters is wrong. `text` is used only to find the error's line.
fn check_hooks(program: &AST, text: &str) -> Outcome {
    let mut hooks: Vec<_> = program
        .iter_functions()
        .filter(|function| function.name.starts_with("on_"))
        .collect();
    if hooks.is_empty() {
        let example = "fn on_update(time, args) { this.yawDeg += 45 * time; }";
        return Err(format!("it has no hook; write one such as `{example}`").into());
    }

    // Rhai lists functions in an order that changes from run to run.
    hooks.sort_by_key(|function| (function.name, function.params.len()));
    for function in hooks {
        if let Some(message) = hook_signature_error(function.name, function.params.len()) {
            let line_index = text.lines().position(|line| line.contains(function.name));
            return Err(ScriptError {
                message,
                line: line_index.map(|index| index + 1),
            });
        }
    }
    Ok(())
}

fn hook_signature_error(name: &str, parameter_count: usize) -> Option<String> {
    let Some((_, parameters)) = HOOKS.iter().find(|(hook, _)| *hook == name) else {
        let advice = suggest(name, HOOKS.map(|(hook, _)| hook));
        return Some(format!("there is no hook `{name}`; {advice}"));
    };
    (parameters.len() != parameter_count)
        .then(|| format!("expected `fn {name}({})`", parameters.join(", ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault_in(text: &str) -> ScriptError {
        compile(text).err().expect("the script has a fault")
    }

    #[test]
    fn a_hook_that_would_never_be_called_is_refused_on_its_line() {
        let misspelt = fault_in("// spins\nfn on_updte(time, args) {}");
        assert!(
            misspelt.message.contains("`on_update`"),
            "{}",
            misspelt.message
        );
        assert_eq!(misspelt.line, Some(2));

        assert_eq!(
            fault_in("fn on_update(time) {}").message,
            "expected `fn on_update(time, args)`"
        );
        assert!(
            fault_in("fn spin() {}")
                .message
                .starts_with("it has no hook")
        );
    }

    #[test]
    fn the_power_operator_is_refused_with_its_replacement() {
        let error = fault_in("fn on_update(time, args) { time ** 2.0 }");
        assert!(
            error.message.ends_with("write a power as `pow(a, b)`"),
            "{}",
            error.message
        );
    }
}
