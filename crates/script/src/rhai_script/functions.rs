//! The functions that scripts can call. Their results are the same on every machine.

use crate::hooks::Additions;
use reelwright_util::{Seed, libm};
use rhai::{Dynamic, Engine, EvalAltResult, NativeCallContext};
use std::sync::{Arc, Mutex, PoisonError};

/// Past this, too few bits of `noise`'s argument would be left for its fractional part.
const LARGEST_NOISE_TIME: f64 = 1e12;

/// What the hook that is running gives to these functions.
#[derive(Clone)]
pub(super) struct HookContext {
    pub seed: Seed,
    /// Only a hook that may add elements has this.
    pub additions: Option<Arc<Mutex<Additions>>>,
}

pub(super) type RhaiResult<T> = Result<T, Box<EvalAltResult>>;
type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

const UNARY: [(&str, Unary); 15] = [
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
    ("to_float", std::convert::identity),
];
const BINARY: [(&str, Binary); 3] = [
    ("pow", libm::pow),
    ("atan", libm::atan2),
    ("hypot", libm::hypot),
];

pub(super) fn register(engine: &mut Engine) {
    for (name, function) in UNARY {
        engine.register_fn(name, move |value: Dynamic| as_float(value).map(function));
    }
    for (name, function) in BINARY {
        engine.register_fn(
            name,
            move |first: Dynamic, second: Dynamic| -> RhaiResult<f64> {
                Ok(function(as_float(first)?, as_float(second)?))
            },
        );
    }
    engine.register_fn("to_int", |value: Dynamic| {
        as_float(value).map(|number| number as i64)
    });
    engine.register_fn("PI", || std::f64::consts::PI);
    engine.register_fn("add", add);
    engine.register_fn("random", random);
    engine.register_fn("noise", noise);
}

/// Whole numbers and others are different types in Rhai, and every function here takes either.
fn as_float(value: Dynamic) -> RhaiResult<f64> {
    if let Ok(whole) = value.as_int() {
        return Ok(whole as f64);
    }
    value
        .as_float()
        .map_err(|type_name| format!("expected a number, found {type_name}").into())
}

fn hook_context(call: &NativeCallContext) -> RhaiResult<HookContext> {
    let context = call.tag().and_then(|tag| tag.clone().try_cast());
    Ok(context.ok_or("no hook is running")?)
}

fn add(call: NativeCallContext, element: rhai::Map) -> RhaiResult<()> {
    let Some(additions) = hook_context(&call)?.additions else {
        return Err("only `on_scene_load` and `on_destroy` can add elements".into());
    };
    let json =
        serde_json::to_string(&Dynamic::from_map(element)).map_err(|error| error.to_string())?;
    let mut additions = additions.lock().unwrap_or_else(PoisonError::into_inner);
    Ok(additions.add(json).map_err(|error| error.message)?)
}

/// A number from 0 to 1, which is the same whenever it is asked for with the same index.
fn random(call: NativeCallContext, index: i64) -> RhaiResult<f64> {
    Ok(hook_context(&call)?.seed.at(index as u32).unit().into())
}

/// A number from -1 to 1 that wanders smoothly as `time` goes on.
fn noise(call: NativeCallContext, time: Dynamic) -> RhaiResult<f64> {
    let time = as_float(time)?;
    if time.is_nan() || time.abs() >= LARGEST_NOISE_TIME {
        return Err("expected a smaller number".into());
    }
    Ok(hook_context(&call)?.seed.named("noise").noise(time).into())
}
