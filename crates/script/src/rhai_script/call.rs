//! Calls the hooks of a compiled script.

use super::entity::UsedFields;
use super::errors;
use super::functions::{HookContext, RhaiResult};
use super::sandbox::Phase;
use crate::hooks::{Additions, Arg, Entity, Outcome, Script, Tick};
use reelwright_spec::value::Target;
use reelwright_util::Seed;
use rhai::{AST, CallFnOptions, Dynamic, Engine, Scope};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// One use of a script.
pub(super) struct RhaiScript {
    pub program: Arc<AST>,
    pub fields: UsedFields,
    pub args: Vec<Arg>,
}

/// One call of a hook. It changes nothing by itself, so it can be run twice.
struct Call<'a> {
    program: &'a AST,
    fields: UsedFields,
    hook: &'a str,
    phase: Phase,
    parameters: Vec<Dynamic>,
    /// The script's `this`.
    entity: Option<&'a Entity>,
    /// What has been added so far, if the hook may add elements.
    additions: Option<&'a Additions>,
}

/// What a call left behind.
struct Returned {
    this: Dynamic,
    additions: Option<Arc<Mutex<Additions>>>,
}

impl Script for RhaiScript {
    fn on_create(&self, entity: &mut Entity) -> Outcome {
        if let Some(call) = self.prepare("on_create", None)? {
            let returned = Call {
                entity: Some(entity),
                ..call
            }
            .run()?;
            self.fields.read_back(&returned.this, entity)?;
        }
        Ok(())
    }

    fn on_scene_load(&self, additions: &mut Additions) -> Outcome {
        if let Some(call) = self.prepare("on_scene_load", None)? {
            let returned = Call {
                additions: Some(additions),
                ..call
            }
            .run()?;
            returned.move_additions_to(additions);
        }
        Ok(())
    }

    fn on_update(&self, entity: &mut Entity, tick: &Tick) -> Outcome {
        if let Some(call) = self.prepare("on_update", Some(tick))? {
            let returned = Call {
                entity: Some(entity),
                ..call
            }
            .run()?;
            self.fields.read_back(&returned.this, entity)?;
        }
        Ok(())
    }

    fn on_destroy(&self, entity: &Entity, additions: &mut Additions) -> Outcome {
        if let Some(call) = self.prepare("on_destroy", None)? {
            let returned = Call {
                entity: Some(entity),
                additions: Some(additions),
                ..call
            }
            .run()?;
            returned.move_additions_to(additions);
            // What it left in `this` is not used, but a mistake there is still reported.
            self.fields.read_back(&returned.this, &mut entity.clone())?;
        }
        Ok(())
    }
}

impl RhaiScript {
    /// A call of a hook, if the script has that hook. Only `on_update` has a `tick`.
    fn prepare<'a>(&'a self, hook: &'a str, tick: Option<&Tick>) -> Outcome<Option<Call<'a>>> {
        if self
            .program
            .iter_functions()
            .all(|function| function.name != hook)
        {
            return Ok(None);
        }
        let args = list_value(&self.args, tick)?;
        let (phase, parameters) = match tick {
            Some(tick) => (Phase::Update, vec![tick.time_sec.into(), args]),
            None => (Phase::Load, vec![args]),
        };
        Ok(Some(Call {
            program: &self.program,
            fields: self.fields,
            hook,
            phase,
            parameters,
            entity: None,
            additions: None,
        }))
    }
}

impl Call<'_> {
    fn run(&self) -> Outcome<Returned> {
        self.run_on(self.phase.engine()).map_err(|error| {
            let mut error = errors::from_running(&error, self.phase);
            error.line = error.line.or_else(|| Some(self.last_line_reached()));
            error
        })
    }

    /// Rhai gives no line when it stops a script for exceeding a limit, so the call is run again
    /// under a tracer.
    fn last_line_reached(&self) -> usize {
        let line = Arc::new(AtomicUsize::new(1));
        _ = self.run_on(&self.phase.tracing_engine(line.clone()));
        line.load(Ordering::Relaxed)
    }

    fn run_on(&self, engine: &Engine) -> RhaiResult<Returned> {
        let entity_seed = self.entity.map(|entity| entity.seed);
        let seed = entity_seed
            .or(self.additions.map(Additions::seed))
            .unwrap_or(0);
        let additions = self.additions.map(|so_far| {
            Arc::new(Mutex::new(Additions {
                added: Vec::new(),
                ..*so_far
            }))
        });
        let context = HookContext {
            seed: Seed(seed),
            additions: additions.clone(),
        };
        let mut this = self
            .entity
            .map_or(Dynamic::UNIT, |entity| self.fields.to_script(entity));

        // The script's top level runs first, and what it declares stays in scope for the hook.
        let options = CallFnOptions::new()
            .rewind_scope(false)
            .with_tag(context)
            .bind_this_ptr(&mut this);
        let parameters = self.parameters.clone();
        let _: Dynamic = engine.call_fn_with_options(
            options,
            &mut Scope::new(),
            self.program,
            self.hook,
            parameters,
        )?;
        Ok(Returned { this, additions })
    }
}

impl Returned {
    fn move_additions_to(&self, additions: &mut Additions) {
        if let Some(made) = &self.additions {
            let mut made = made.lock().unwrap_or_else(PoisonError::into_inner);
            additions.added.append(&mut made.added);
            additions.remaining_elements = made.remaining_elements;
        }
    }
}

fn list_value(args: &[Arg], tick: Option<&Tick>) -> Outcome<Dynamic> {
    let items = args.iter().map(|arg| arg_value(arg, tick));
    Ok(Dynamic::from_array(items.collect::<Outcome<_>>()?))
}

/// Every number is a float, so that dividing one never rounds. In `on_update`, the name of a target
/// is replaced by its point.
fn arg_value(arg: &Arg, tick: Option<&Tick>) -> Outcome<Dynamic> {
    match (arg, tick) {
        (Arg::Number(number), _) => Ok((*number).into()),
        (Arg::Switch(is_on), _) => Ok((*is_on).into()),
        (Arg::Text(text), Some(tick)) if names_a_target(text) => {
            let point_m = tick.target_m(text)?;
            Ok(Dynamic::from_array(
                point_m.map(|number| f64::from(number).into()).into(),
            ))
        }
        (Arg::Text(text), _) => Ok(text.clone().into()),
        (Arg::List(items), _) => list_value(items, tick),
        _ => Ok(Dynamic::UNIT),
    }
}

/// Only the exact forms count, so that ordinary words reach the script as text.
fn names_a_target(text: &str) -> bool {
    let has_exact_form = text == "camera" || (text.contains(':') && !text.starts_with('['));
    has_exact_form && text.parse::<Target>().is_ok()
}
