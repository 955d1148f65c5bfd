//! The job's own scripts, in Rhai. Each hook is a function of that name, and the element is `this`.

use crate::hooks::{Additions, Arg, Entity, Outcome, Script, ScriptError, Tick};
use crate::registry::Maker;
use crate::sandbox::{self, LOAD_STEPS, Loan, UPDATE_STEPS};
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc;
use reelwright_spec::value::Target;
use reelwright_util::Seed;
use rhai::{AST, CallFnOptions, Dynamic, Engine, EvalAltResult, Position, Scope};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

/// Each with its parameters.
const HOOKS: [(&str, &[&str]); 4] = [
    ("on_scene_load", &["args"]),
    ("on_create", &["args"]),
    ("on_update", &["time", "args"]),
    ("on_destroy", &["args"]),
];

static LOADING: LazyLock<Engine> = LazyLock::new(|| sandbox::engine(LOAD_STEPS));
static UPDATING: LazyLock<Engine> = LazyLock::new(|| sandbox::engine(UPDATE_STEPS));

struct Embedded {
    program: Arc<AST>,
    args: Vec<Arg>,
}

/// What makes each of these scripts, or why it cannot be compiled.
pub fn compile(sources: &[doc::Script]) -> impl Iterator<Item = Outcome<Maker>> {
    sources.iter().map(|source| {
        let text = source.text();
        let program = LOADING.compile(&text).map_err(|error| {
            let is_power = error
                .1
                .line()
                .and_then(|line| text.lines().nth(line - 1))
                .is_some_and(|line| line.contains("**"));
            ScriptError {
                message: error.0.to_string()
                    + if is_power {
                        "; write a power as `pow(a, b)`"
                    } else {
                        ""
                    },
                line: error.1.line(),
            }
        })?;
        if source.source.is_some() {
            check_hooks(&program, &text)?;
        }
        let program = Arc::new(program);
        Ok(Arc::new(move |args: &[Arg]| {
            Ok(Box::new(Embedded {
                program: program.clone(),
                args: args.into(),
            }) as Box<dyn Script>)
        }) as Maker)
    })
}

/// A hook that is misspelt, or has the wrong parameters, would never be called.
fn check_hooks(program: &AST, text: &str) -> Outcome {
    let mut hooks: Vec<_> = program
        .iter_functions()
        .filter(|function| function.name.starts_with("on_"))
        .collect();
    hooks.sort_by_key(|function| (function.name, function.params.len()));
    for function in &hooks {
        let message = match HOOKS.iter().find(|hook| hook.0 == function.name) {
            Some((_, parameters)) if parameters.len() == function.params.len() => continue,
            Some((name, parameters)) => format!("expected `fn {name}({})`", parameters.join(", ")),
            None => {
                format!(
                    "there is no hook `{}`; {}",
                    function.name,
                    suggest(function.name, HOOKS.map(|hook| hook.0))
                )
            }
        };
        return Err(ScriptError {
            message,
            line: text
                .lines()
                .position(|line| line.contains(function.name))
                .map(|index| index + 1),
        });
    }
    if hooks.is_empty() {
        Err("it has no hook; write one such as `fn on_update(time, args) { this.yawDeg += 45 * time; }`".into())
    } else {
        Ok(())
    }
}

fn explained(mut error: &EvalAltResult, steps: u64) -> ScriptError {
    let mut position = Position::NONE;
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, at) = error {
        (error, position) = (inner, at.or_else(position));
    }
    let message = match error {
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!("it has not ended after {steps} steps; look for an endless loop")
        }
        EvalAltResult::ErrorTerminated(..) => {
            "it keeps copying large values; look for an endless loop".into()
        }
        // Rhai ends each message with the place, which is given apart.
        _ => error
            .to_string()
            .split(" (line ")
            .next()
            .unwrap_or_default()
            .into(),
    };
    ScriptError {
        message,
        line: error.position().or_else(position).line(),
    }
}

/// Every number is a float, so that dividing one never rounds. While an element is updated, a target is its point.
fn dynamic(arg: &Arg, tick: Option<&Tick>) -> Outcome<Dynamic> {
    Ok(match (arg, tick) {
        (Arg::Number(number), _) => (*number).into(),
        (Arg::Switch(on), _) => (*on).into(),
        (Arg::Text(text), Some(tick))
            if !text.starts_with('[')
                && text.parse::<Target>().is_ok()
                && (text.contains(':') || text == "camera") =>
        {
            Dynamic::from_array(
                tick.target_m(text)?
                    .map(|number| f64::from(number).into())
                    .into(),
            )
        }
        (Arg::Text(text), _) => text.clone().into(),
        (Arg::List(items), _) => Dynamic::from_array(
            items
                .iter()
                .map(|item| dynamic(item, tick))
                .collect::<Outcome<_>>()?,
        ),
        _ => Dynamic::UNIT,
    })
}

impl Embedded {
    /// Calls a hook, if the script has it.
    fn call(
        &self,
        hook: &str,
        entity: Option<&mut Entity>,
        tick: Option<&Tick>,
        additions: Option<&mut Additions>,
    ) -> Outcome {
        if !self
            .program
            .iter_functions()
            .any(|function| function.name == hook)
        {
            return Ok(());
        }
        let (engine, steps) = if tick.is_some() {
            (&*UPDATING, UPDATE_STEPS)
        } else {
            (&*LOADING, LOAD_STEPS)
        };
        let args = Dynamic::from_array(
            self.args
                .iter()
                .map(|arg| dynamic(arg, tick))
                .collect::<Outcome<_>>()?,
        );
        let parameters: Vec<Dynamic> = tick
            .map(|tick| tick.time_sec.into())
            .into_iter()
            .chain([args])
            .collect();
        let seed = Seed(
            entity
                .as_ref()
                .map(|entity| entity.seed)
                .or(additions.as_ref().map(|additions| additions.seed))
                .unwrap_or(0),
        );
        let run = |engine: &Engine| -> Result<_, Box<EvalAltResult>> {
            let lent = additions.as_ref().map(|own| {
                Arc::new(Mutex::new(Additions {
                    added: Vec::new(),
                    ..**own
                }))
            });
            let (mut this, loan) = (
                rhai::serde::to_dynamic(&entity)?,
                Loan {
                    seed,
                    additions: lent.clone(),
                },
            );
            // The script's top level runs first, and what it declares stays in scope for the hook.
            let options = CallFnOptions::new()
                .rewind_scope(false)
                .with_tag(loan)
                .bind_this_ptr(&mut this);
            _ = engine.call_fn_with_options::<Dynamic>(
                options,
                &mut Scope::new(),
                &self.program,
                hook,
                parameters.clone(),
            )?;
            Ok((this, lent))
        };
        let last_line = || {
            let line = Arc::new(AtomicUsize::new(1));
            _ = run(&sandbox::tracing(steps, line.clone()));
            Some(line.load(Ordering::Relaxed))
        };
        let explain = |error: Box<EvalAltResult>| {
            let ScriptError { message, line } = explained(&error, steps);
            ScriptError {
                message,
                line: line.or_else(last_line),
            }
        };
        let (this, lent) = run(engine).map_err(explain)?;
        if let Some((additions, lent)) = additions.zip(lent) {
            std::mem::swap(
                additions,
                &mut lent.lock().unwrap_or_else(PoisonError::into_inner),
            );
        }
        let Some(entity) = entity else { return Ok(()) };
        // By way of JSON, a whole number does for any number.
        let left = serde_json::to_value(&this).and_then(serde_json::from_value);
        *entity = left.map_err(|error| {
            format!(
                "it left something in `this` that is no number, or not of the right kind: {error}"
            )
        })?;
        Ok(())
    }
}

impl Script for Embedded {
    fn on_create(&self, entity: &mut Entity) -> Outcome {
        self.call("on_create", Some(entity), None, None)
    }

    fn on_scene_load(&self, additions: &mut Additions) -> Outcome {
        self.call("on_scene_load", None, None, Some(additions))
    }

    fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
        self.call("on_update", Some(entity), Some(tick), None)
    }

    fn on_destroy(&self, entity: &Entity, additions: &mut Additions) -> Outcome {
        self.call(
            "on_destroy",
            Some(&mut entity.clone()),
            None,
            Some(additions),
        )
    }
}
