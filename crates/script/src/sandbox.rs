//! A Rhai engine with no files, network or clock, whose maths and random numbers are the same on every machine.

use crate::hooks::Additions;
use reelwright_util::{Seed, libm};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage,
    BasicStringPackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{Dynamic, Engine, EvalAltResult, NativeCallContext};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// For one call of `on_update`, and of any other hook.
pub const UPDATE_STEPS: u64 = 100_000;
pub const LOAD_STEPS: u64 = 3_000_000;
const TEXT_BYTES: usize = 1 << 16;
/// In one list or map, counting those inside it.
const ITEMS: usize = 10_000;
const VARIABLES: usize = 128;
const CALL_DEPTH: usize = 16;
const EXPRESSION_DEPTH: usize = 48;

/// What a call of a hook lends to the functions that the script calls.
#[derive(Clone)]
pub struct Loan {
    pub seed: Seed,
    /// Only a hook that may add elements has these.
    pub additions: Option<Arc<Mutex<Additions>>>,
}

type Answer<T> = Result<T, Box<EvalAltResult>>;

fn loan_in(context: &NativeCallContext) -> Answer<Loan> {
    Ok(context
        .tag()
        .and_then(|tag| tag.clone().try_cast())
        .ok_or("no hook is running")?)
}

/// Whole numbers and others are different types in Rhai, and every function here takes either.
fn number(value: Dynamic) -> Answer<f64> {
    value
        .as_float()
        .or(value.as_int().map(|whole| whole as f64))
        .map_err(|found| format!("expected a number, found {found}").into())
}

fn add(context: NativeCallContext, element: rhai::Map) -> Answer<()> {
    let additions = loan_in(&context)?
        .additions
        .ok_or("only `on_scene_load` and `on_destroy` can add elements")?;
    let json =
        serde_json::to_string(&Dynamic::from_map(element)).map_err(|error| error.to_string())?;
    Ok(additions
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .add(json)
        .map_err(|error| error.message)?)
}

/// An engine that notes each line as it comes to it. Rhai names no line when it stops a script for passing a limit, so
/// the call is made again with this, which is too slow to use always.
pub fn tracing(steps: u64, line: Arc<AtomicUsize>) -> Engine {
    let mut engine = engine(steps);
    #[expect(
        deprecated,
        reason = "that is how Rhai marks an interface that may change"
    )]
    engine.register_debugger(
        |_, debugger| debugger,
        move |_, event, _, _, position| {
            let is_leaving = matches!(
                event,
                DebuggerEvent::FunctionExitWithError(_) | DebuggerEvent::FunctionExitWithValue(_)
            );
            position
                .line()
                .filter(|_| !is_leaving)
                .inspect(|&reached| line.store(reached, Ordering::Relaxed));
            Ok(DebuggerCommand::StepInto)
        },
    );
    engine
}

pub fn engine(steps: u64) -> Engine {
    // Rhai's own maths package calls the platform's library, and its core package can sleep.
    let mut engine = Engine::new_raw();
    let packages = [
        ArithmeticPackage::new().as_shared_module(),
        LogicPackage::new().as_shared_module(),
        BasicStringPackage::new().as_shared_module(),
        MoreStringPackage::new().as_shared_module(),
        BasicIteratorPackage::new().as_shared_module(),
        BasicArrayPackage::new().as_shared_module(),
        BasicMapPackage::new().as_shared_module(),
        BasicFnPackage::new().as_shared_module(),
    ];
    packages
        .into_iter()
        .for_each(|package| _ = engine.register_global_module(package));
    // A power is the one operator that the platform works out.
    ["**", "**=", "eval"]
        .into_iter()
        .for_each(|symbol| _ = engine.disable_symbol(symbol));
    engine
        .set_optimization_level(rhai::OptimizationLevel::None)
        .set_fail_on_invalid_map_property(true);
    engine.on_progress(|step| crate::watchdog::is_overdue(step).then_some(Dynamic::UNIT));
    engine
        .set_max_operations(steps)
        .set_max_string_size(TEXT_BYTES)
        .set_max_array_size(ITEMS)
        .set_max_map_size(ITEMS);
    engine
        .set_max_variables(VARIABLES)
        .set_max_call_levels(CALL_DEPTH)
        .set_max_expr_depths(EXPRESSION_DEPTH, EXPRESSION_DEPTH);

    type Unary = fn(f64) -> f64;
    let unary: [(&str, Unary); 15] = [
        ("sin", libm::sin),
        ("cos", libm::cos),
        ("tan", libm::tan),
        ("asin", libm::asin),
        ("acos", libm::acos),
        ("atan", libm::atan),
        ("sqrt", libm::sqrt),
        ("exp", libm::exp),
        ("ln", libm::log),
        ("floor", libm::floor),
        ("ceiling", libm::ceil),
        ("round", libm::round),
        ("to_radians", f64::to_radians),
        ("to_degrees", f64::to_degrees),
        ("to_float", |number| number),
    ];
    for (name, function) in unary {
        engine.register_fn(name, move |value: Dynamic| number(value).map(function));
    }
    for (name, function) in [
        ("pow", libm::pow as fn(f64, f64) -> f64),
        ("atan", libm::atan2),
        ("hypot", libm::hypot),
    ] {
        engine.register_fn(name, move |a: Dynamic, b: Dynamic| -> Answer<f64> {
            Ok(function(number(a)?, number(b)?))
        });
    }
    engine.register_fn("to_int", |value: Dynamic| {
        number(value).map(|number| number as i64)
    });
    engine
        .register_fn("PI", || std::f64::consts::PI)
        .register_fn("add", add);
    engine.register_fn("random", |context: NativeCallContext, index: i64| {
        loan_in(&context).map(|loan| f64::from(loan.seed.at(index as u32).unit()))
    });
    engine.register_fn(
        "noise",
        |context: NativeCallContext, time: Dynamic| -> Answer<f64> {
            let time = Some(number(time)?)
                .filter(|time| time.abs() < 1e12)
                .ok_or("expected a smaller number")?;
            Ok(loan_in(&context)?.seed.named("noise").noise(time).into())
        },
    );
    engine
}
