//! A job's own scripts, which are written in [Rhai](https://rhai.rs).
//!
//! Each hook is a function of the hook's name, and the element is `this`.

mod call;
mod compile;
mod entity;
mod errors;
mod functions;
mod sandbox;
mod watchdog;

pub(crate) use compile::compile;
