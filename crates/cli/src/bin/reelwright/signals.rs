//! SIGINT and SIGTERM stop a run within a second.

use signal_hook::consts::{SIGINT, SIGTERM};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::time::Duration;

const LOOK_EVERY: Duration = Duration::from_millis(25);
/// A run that has not ended itself by now is still loading, or is stuck on its disk. Its journal is whole either way.
const PATIENCE: Duration = Duration::from_millis(800);

#[derive(Clone, Default)]
pub struct Signals {
    pub stop: Arc<AtomicBool>,
    number: Arc<AtomicUsize>,
}

impl Signals {
    pub fn heed() -> std::io::Result<Signals> {
        let signals = Signals::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_usize(signal, signals.number.clone(), signal as usize)?;
            signal_hook::flag::register(signal, signals.stop.clone())?;
        }
        // With this caught, a write past the limit on a file's size fails as one to a full disk does.
        #[cfg(unix)]
        signal_hook::flag::register(signal_hook::consts::SIGXFSZ, Arc::default())?;
        let watched = signals.clone();
        std::thread::Builder::new().spawn(move || {
            while !watched.stop.load(Ordering::SeqCst) {
                std::thread::sleep(LOOK_EVERY);
            }
            std::thread::sleep(PATIENCE);
            watched.exit();
        })?;
        Ok(signals)
    }

    /// Ends the process with the status that a shell gives to one that the signal has killed.
    pub fn exit(&self) -> ! {
        std::process::exit(128 + self.number.load(Ordering::SeqCst) as i32)
    }
}
