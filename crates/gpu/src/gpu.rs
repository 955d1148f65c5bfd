//! An open graphics device, which draws whole frames for any number of threads.

use crate::adapter::{self, AdapterSummary, Choice};
use crate::encoder::FrameEncoder;
use crate::error::{DeviceFailure, GpuError, Shortage};
use crate::frame_data::FrameData;
use crate::limits;
use crate::readback::FrameInFlight;
use crate::retained::RetainedLayers;
use reelwright_draw::art::Art;
use reelwright_draw::lower::{Layer, lower};
use reelwright_draw::{Frame, ItemId, Pass, Picture, TargetName};
use reelwright_util::{Cache, SizePx};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// An open device.
///
/// Threads may share it. They take turns to submit their frames, and each reads its own. Any number
/// of frames may be in flight.
pub struct Gpu {
    adapter: AdapterSummary,
    limits: wgpu::Limits,
    /// The first failure that the device reported. After a failure, nothing that it draws is
    /// trusted.
    failure: Arc<OnceLock<DeviceFailure>>,
    encoder: Arc<Mutex<FrameEncoder>>,
}

impl Gpu {
    /// Opens the best adapter that works, of those that `choice` allows and `wanted` names. With a
    /// `size`, it must also have room for a frame of that size. If none will do, the error is that
    /// of the best.
    pub fn open(
        choice: Choice,
        wanted: Option<&str>,
        size: Option<SizePx>,
    ) -> Result<Gpu, GpuError> {
        let mut first_error = None;
        for candidate in adapter::candidates(choice, wanted)? {
            match Gpu::try_adapter(&candidate, size) {
                Ok(gpu) => return Ok(gpu),
                Err(error) => first_error.get_or_insert(error),
            };
        }
        Err(first_error.unwrap_or(GpuError::NoAdapter))
    }

    fn try_adapter(candidate: &wgpu::Adapter, size: Option<SizePx>) -> Result<Gpu, GpuError> {
        let (summary, device, queue) = adapter::open(candidate)?;
        let gpu = Gpu::new(summary, device, queue);
        // wgpu cannot say how much memory is free, so the only test is to draw something.
        if let Some(size) = size {
            gpu.draw_blank(size)?;
        }
        Ok(gpu)
    }

    fn new(adapter: AdapterSummary, device: wgpu::Device, queue: wgpu::Queue) -> Gpu {
        Gpu {
            adapter,
            limits: device.limits(),
            failure: watch_for_failure(&device),
            encoder: Arc::new(Mutex::new(FrameEncoder::new(device, queue))),
        }
    }

    fn draw_blank(&self, size: SizePx) -> Result<(), GpuError> {
        let frame = Frame {
            passes: vec![Pass::Art {
                target: TargetName::Stage,
                art: Art::in_pixels(ItemId(0), size, Vec::new()),
            }],
        };
        let layers = lower(&frame, |_, _| false);
        let in_flight = self.submit(&layers, &Cache::new(0), &mut RetainedLayers::default())?;
        self.read(in_flight, &mut Picture::transparent(SizePx::new(0, 0)))
    }

    /// The adapter that the device was opened on.
    pub fn adapter(&self) -> &AdapterSummary {
        &self.adapter
    }

    /// Starts the device drawing a frame's layers, of which there must be at least one.
    ///
    /// A layer that `retained` [has](RetainedLayers::has) may have been left empty. Images that are
    /// uploaded to the device are kept in `cache`, for later frames.
    pub fn submit(
        &self,
        layers: &[Layer],
        cache: &Cache,
        retained: &mut RetainedLayers,
    ) -> Result<FrameInFlight, GpuError> {
        let output = layers.last().expect("a frame has a layer");
        let data = FrameData::new(layers, output.size);
        limits::check(&self.limits, output.size, layers, &data)
            .map_err(|shortage| self.lacks(shortage))?;

        self.check_health(output.size)?;
        Ok(self.encoder().submit(layers, data, cache, retained))
    }

    /// Waits for a frame, and copies it into `picture`, reusing its memory. Other threads can
    /// submit frames meanwhile.
    pub fn read(&self, in_flight: FrameInFlight, picture: &mut Picture) -> Result<(), GpuError> {
        let size = in_flight.size();
        self.check_health(size)?;
        match in_flight.read_into(picture) {
            Ok(readback_buffer) => self.encoder().recycle(readback_buffer),
            // If the device has made its own report, that names the cause and this is a symptom.
            Err(failure) => _ = self.failure.get_or_init(|| failure),
        }
        self.check_health(size)
    }

    /// Fails if the device has ever failed. `size` is that of the frame at hand, for the message.
    fn check_health(&self, size: SizePx) -> Result<(), GpuError> {
        match self.failure.get() {
            None => Ok(()),
            Some(DeviceFailure::OutOfMemory) => Err(self.lacks(Shortage::Memory(size))),
            Some(DeviceFailure::Lost(how)) => Err(GpuError::Device(format!("it was lost ({how})"))),
            Some(DeviceFailure::Other(cause)) => Err(GpuError::Device(cause.clone())),
        }
    }

    fn lacks(&self, shortage: Shortage) -> GpuError {
        let adapter = self.adapter.description.clone();
        GpuError::DoesNotFit { adapter, shortage }
    }

    fn encoder(&self) -> MutexGuard<'_, FrameEncoder> {
        self.encoder.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Gpu {
    fn drop(&mut self) {
        // When wgpu drops a queue it waits for it, and aborts the process if the driver answers
        // with an unexpected error. So the queue of a lost device is never dropped.
        if let Some(DeviceFailure::Lost(_)) = self.failure.get() {
            std::mem::forget(self.encoder.clone());
        }
    }
}

/// A slot that receives the device's first failure. wgpu reports failures through callbacks, and
/// panics if no callback is set.
fn watch_for_failure(device: &wgpu::Device) -> Arc<OnceLock<DeviceFailure>> {
    let failure = Arc::new(OnceLock::new());

    let on_error = failure.clone();
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        on_error.get_or_init(|| match error {
            wgpu::Error::OutOfMemory { .. } => DeviceFailure::OutOfMemory,
            _ => DeviceFailure::other(error),
        });
    }));

    let on_loss = failure.clone();
    device.set_device_lost_callback(move |_, message| {
        on_loss.get_or_init(|| DeviceFailure::Lost(message));
    });

    failure
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_destroyed_device_is_an_error_that_says_so() {
        let candidates = adapter::candidates(Choice::Any, None)
            .expect("this test needs a graphics adapter: `.ci/test` installs one");
        let (adapter, device, queue) = adapter::open(&candidates[0]).unwrap();
        let gpu = Gpu::new(adapter, device.clone(), queue);
        let draw = || gpu.draw_blank(SizePx::new(8, 8));
        draw().unwrap();

        device.destroy();
        for _ in 0..2 {
            let message = draw().unwrap_err().to_string();
            let expected = "the graphics device failed: it was lost";
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
