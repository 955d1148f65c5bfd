//! Waits for a graphics device, and gives an error if the device is lost meanwhile.
//!
//! `wgpu::Device::poll` returns an error only for a timeout. If the driver reports a failure
//! during the wait, it panics, and wgpu has no other way to wait. It holds no lock by then, so the
//! panic can be caught.

use crate::error::DeviceFailure;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Once;

thread_local! {
    static IS_POLLING: Cell<bool> = const { Cell::new(false) };
}

/// Blocks until the device has finished `submission`, or else its latest one.
pub fn wait(
    device: &wgpu::Device,
    submission: Option<wgpu::SubmissionIndex>,
) -> Result<(), DeviceFailure> {
    silence_panics_while_polling();
    let wait = wgpu::PollType::Wait {
        submission_index: submission,
        timeout: None,
    };

    IS_POLLING.set(true);
    let polled = panic::catch_unwind(AssertUnwindSafe(|| device.poll(wait)));
    IS_POLLING.set(false);

    match polled {
        Ok(outcome) => outcome.map(drop).map_err(DeviceFailure::other),
        Err(_) => Err(DeviceFailure::Lost("while a frame was being drawn".into())),
    }
}

/// A panic is printed before it can be caught, and would read as a crash. Every other panic still
/// goes to the hook that the program had.
fn silence_panics_while_polling() {
    static INSTALL: Once = Once::new();
    INSTALL.call_once(|| {
        let earlier_hook = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !IS_POLLING.get() {
                earlier_hook(panic);
            }
        }));
    });
}
