//! Rhai engines that have no files, network or clock, and limits on time and memory.

use super::{functions, watchdog};
use rhai::debugger::{DebuggerCommand, DebuggerEvent};
use rhai::packages::{
    ArithmeticPackage, BasicArrayPackage, BasicFnPackage, BasicIteratorPackage, BasicMapPackage,
    BasicStringPackage, LogicPackage, MoreStringPackage, Package,
};
use rhai::{Dynamic, Engine, OptimizationLevel};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};

const MAX_TEXT_BYTES: usize = 1 << 16;
/// In one list or map, counting those inside it.
const MAX_ITEMS: usize = 10_000;
const MAX_VARIABLES: usize = 128;
/// Rhai's parser goes through all the functions at each use of a variable.
pub(super) const MAX_FUNCTIONS: usize = 500;
const MAX_CALL_DEPTH: usize = 16;
const MAX_EXPRESSION_DEPTH: usize = 48;

/// When a hook runs, which decides how long it may take.
#[derive(Clone, Copy)]
pub(super) enum Phase {
    /// Once, when the job loads.
    Load,
    /// On every frame.
    Update,
}

impl Phase {
    /// The most Rhai operations that one call of a hook may take.
    pub fn max_steps(self) -> u64 {
        match self {
            Phase::Load => 3_000_000,
            Phase::Update => 100_000,
        }
    }

    pub fn engine(self) -> &'static Engine {
        static LOAD: LazyLock<Engine> = LazyLock::new(|| new_engine(Phase::Load));
        static UPDATE: LazyLock<Engine> = LazyLock::new(|| new_engine(Phase::Update));
        match self {
            Phase::Load => &LOAD,
            Phase::Update => &UPDATE,
        }
    }

    /// An engine that stores the number of each line as it comes to it. It is slow.
    pub fn tracing_engine(self, line: Arc<AtomicUsize>) -> Engine {
        let mut engine = new_engine(self);
        #[expect(
            deprecated,
            reason = "that is how Rhai marks an interface that may change"
        )]
        engine.register_debugger(
            |_, debugger| debugger,
            move |_, event, _, _, position| {
                let is_leaving = matches!(
                    event,
                    DebuggerEvent::FunctionExitWithError(_)
                        | DebuggerEvent::FunctionExitWithValue(_)
                );
                if let Some(reached) = position.line().filter(|_| !is_leaving) {
                    line.store(reached, Ordering::Relaxed);
                }
                Ok(DebuggerCommand::StepInto)
            },
        );
        engine
    }
}

fn new_engine(phase: Phase) -> Engine {
    // Two standard packages are left out. The maths one calls the platform's library, whose results
    // differ between machines, and the core one can sleep.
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
    let mut engine = Engine::new_raw();
    for package in packages {
        engine.register_global_module(package);
    }
    functions::register(&mut engine);

    // A power is the one operator that the platform's library works out.
    engine.disable_symbol("**").disable_symbol("**=");
    engine.disable_symbol("eval");
    engine
        .set_optimization_level(OptimizationLevel::None)
        .set_fail_on_invalid_map_property(true)
        .set_max_operations(phase.max_steps())
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .set_max_variables(MAX_VARIABLES)
        .set_max_functions(MAX_FUNCTIONS)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .on_progress(|step| watchdog::is_overdue(step).then_some(Dynamic::UNIT));
    engine
}
