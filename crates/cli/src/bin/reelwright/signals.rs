//! Makes SIGINT and SIGTERM stop a long command within a second.
//!
//! A signal only sets a flag, so that the command can first write its result or its checkpoint. A
//! watchdog thread ends the process if the command does not, unless the command has work to save.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

/// How often the watchdog looks at the flag.
const POLL_INTERVAL: Duration = Duration::from_millis(25);
/// A command that has not ended itself this long after a signal is still loading, or is stuck on
/// its disk. Either way it has nothing to save.
const DEADLINE: Duration = Duration::from_millis(800);
/// A shell reports a process that a signal killed as this plus the signal's number.
const SIGNAL_STATUS_BASE: i32 = 128;

/// The flags that the signal handlers set. Clones share them.
#[derive(Clone, Default)]
pub struct Signals {
    /// Set once a signal has come.
    pub stop: Arc<AtomicBool>,
    signal_number: Arc<AtomicUsize>,
    is_deadline_lifted: Arc<AtomicBool>,
}

impl Signals {
    /// Installs the handlers, and starts the watchdog.
    pub fn install() -> std::io::Result<Signals> {
        let signals = Signals::default();
        for signal in [SIGINT, SIGTERM] {
            // Handlers run in this order, so whoever sees the flag also sees the number.
            let number = signals.signal_number.clone();
            signal_hook::flag::register_usize(signal, number, signal as usize)?;
            signal_hook::flag::register(signal, signals.stop.clone())?;
        }

        let watchdog = signals.clone();
        std::thread::Builder::new().spawn(move || watchdog.enforce_deadline())?;
        Ok(signals)
    }

    /// Lets the command take as long as it needs to stop, since it now has work that would be lost.
    pub fn lift_deadline(&self) {
        self.is_deadline_lifted.store(true, Ordering::SeqCst);
    }

    /// Ends the process with the status that a shell reports for a process which the signal killed.
    pub fn exit(&self) -> ! {
        let number = self.signal_number.load(Ordering::SeqCst);
        std::process::exit(SIGNAL_STATUS_BASE + number as i32)
    }

    fn enforce_deadline(&self) {
        while !self.stop.load(Ordering::SeqCst) {
            std::thread::sleep(POLL_INTERVAL);
        }
        std::thread::sleep(DEADLINE);
        if !self.is_deadline_lifted.load(Ordering::SeqCst) {
            self.exit();
        }
    }
}
