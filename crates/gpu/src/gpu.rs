//! An open graphics device, which draws whole frames for any number of threads.

use crate::adapter::{self, AdapterSummary, Choice};
use crate::encoder::FrameEncoder;
use crate::error::GpuError;
use crate::frame_data::FrameData;
use reelwright_draw::Picture;
use reelwright_draw::lower::Layer;
use reelwright_util::Cache;
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

/// An open device.
///
/// Threads may share it. They take turns to submit their frames, and each then waits for its own.
/// So there are as many frames in flight as there are threads.
pub struct Gpu {
    adapter: AdapterSummary,
    /// The first failure that the device reported. After a failure, nothing that it draws is
    /// trusted.
    failure: Arc<OnceLock<GpuError>>,
    encoder: Mutex<FrameEncoder>,
}

impl Gpu {
    /// Opens the best adapter that `choice` allows.
    pub fn open(choice: Choice) -> Result<Gpu, GpuError> {
        let (adapter, device, queue) = adapter::open(choice)?;
        Ok(Gpu {
            adapter,
            failure: watch_for_failure(&device),
            encoder: Mutex::new(FrameEncoder::new(device, queue)),
        })
    }

    /// The adapter that the device was opened on.
    pub fn adapter(&self) -> &AdapterSummary {
        &self.adapter
    }

    /// Draws a frame's layers, and copies the last into `picture`, reusing its memory.
    ///
    /// Textures that are uploaded to the device are kept in `cache`, for later frames.
    pub fn draw_frame(
        &self,
        layers: &[Layer],
        cache: &Cache,
        picture: &mut Picture,
    ) -> Result<(), GpuError> {
        let outcome = self.submit_and_read(layers, cache, picture);

        // The device's own report names the cause. A failed read is only its symptom.
        match self.failure.get() {
            Some(failure) => Err(failure.clone()),
            None => outcome,
        }
    }

    /// Submits a frame, and waits for its pixels. The encoder is not locked while the frame's data
    /// is built, nor while the device draws it.
    fn submit_and_read(
        &self,
        layers: &[Layer],
        cache: &Cache,
        picture: &mut Picture,
    ) -> Result<(), GpuError> {
        let data = FrameData::new(layers);
        let Some(in_flight) = self.encoder().submit(layers, &data, cache) else {
            return Ok(());
        };

        let readback_buffer = in_flight.read_into(picture)?;
        self.encoder().recycle(readback_buffer);
        Ok(())
    }

    fn encoder(&self) -> MutexGuard<'_, FrameEncoder> {
        self.encoder.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A slot that receives the device's first failure. wgpu reports failures through callbacks, and
/// panics if no callback is set.
fn watch_for_failure(device: &wgpu::Device) -> Arc<OnceLock<GpuError>> {
    let failure = Arc::new(OnceLock::new());

    let on_error = failure.clone();
    device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
        on_error.get_or_init(|| GpuError::device(error));
    }));

    let on_loss = failure.clone();
    device.set_device_lost_callback(move |_, message| {
        on_loss.get_or_init(|| GpuError::Device(format!("it was lost ({message})")));
    });

    failure
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_draw::art::Art;
    use reelwright_draw::lower::lower;
    use reelwright_draw::{Frame, ItemId, Pass, TargetName};
    use reelwright_util::SizePx;

    #[test]
    fn a_lost_device_is_an_error_that_says_so() {
        let (adapter, device, queue) = adapter::open(Choice::Any)
            .expect("this test needs a graphics adapter: `.ci/test` installs one");
        let gpu = Gpu {
            adapter,
            failure: watch_for_failure(&device),
            encoder: Mutex::new(FrameEncoder::new(device.clone(), queue)),
        };

        let frame = Frame {
            passes: vec![Pass::Art {
                target: TargetName::Stage,
                art: Art::in_pixels(ItemId(0), SizePx::new(8, 8), Vec::new()),
            }],
        };
        let layers = lower(&frame, |_, _| false);
        let mut picture = Picture::transparent(SizePx::new(0, 0));
        let mut draw = || gpu.draw_frame(&layers, &Cache::new(0), &mut picture);
        draw().unwrap();

        device.destroy();
        for _ in 0..2 {
            let message = draw().unwrap_err().to_string();
            let expected = "the graphics device failed: it was lost";
            assert!(message.starts_with(expected), "{message}");
        }
    }
}
