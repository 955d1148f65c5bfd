//! The wgpu back end: offscreen targets, then the main pass, each at four samples a pixel, then post.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod adapter;
mod encode;
mod pipelines;
mod pool;
mod readback;
mod upload;

pub use adapter::{AdapterSummary, Choice, adapters};

use reelwright_draw::Picture;
use reelwright_draw::lower::Layer;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Why the GPU could not draw.
#[derive(Clone, Debug, thiserror::Error)]
pub enum GpuError {
    #[error("wgpu found no graphics adapter")]
    NoAdapter,
    #[error("the graphics adapter `{adapter}` could not be opened: {reason}")]
    Open { adapter: String, reason: String },
    #[error("the graphics device failed: {0}")]
    Device(String),
}

/// An open device. Threads may share it. They take turns to submit, and each then waits for its own frame, so there are
/// as many frames in flight as threads.
pub struct Gpu {
    adapter: AdapterSummary,
    /// The first failure that the device reported. After one, nothing that it draws is trusted.
    failure: Arc<OnceLock<String>>,
    encoder: Mutex<encode::FrameEncoder>,
}

impl Gpu {
    /// Opens the best adapter that `choice` allows.
    pub fn open(choice: Choice) -> Result<Gpu, GpuError> {
        let (adapter, device, queue) = adapter::open(choice)?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            _ = on_error.set(error.to_string())
        }));
        device.set_device_lost_callback(move |_, message| {
            _ = on_loss.set(format!("it was lost ({message})"))
        });
        Ok(Gpu {
            adapter,
            failure,
            encoder: Mutex::new(encode::FrameEncoder::new(device, queue)),
        })
    }

    pub fn adapter(&self) -> &AdapterSummary {
        &self.adapter
    }

    /// Draws a frame's layers into `picture`, whose memory is used again.
    pub fn draw(&self, layers: &[Layer], picture: &mut Picture) -> Result<(), GpuError> {
        let (upload, encoder) = (upload::Upload::new(layers), || {
            self.encoder.lock().unwrap_or_else(PoisonError::into_inner)
        });
        let in_flight = encoder().submit(layers, &upload);
        let drawn = in_flight.map_or(Ok(()), |frame| {
            frame
                .read(picture)
                .map(|buffer| encoder().spare_readbacks.push(buffer))
        });
        self.failure
            .get()
            .map_or(drawn, |failure| Err(GpuError::Device(failure.clone())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_draw::art::Art;
    use reelwright_draw::{Frame, ItemId, Pass, TargetName};
    use reelwright_util::SizePx;

    #[test]
    fn a_lost_device_is_an_error_that_says_so() {
        let gpu = Gpu::open(Choice::Any)
            .expect("this test needs a graphics adapter: `.ci/test` installs one");
        let (size, mut picture) = (SizePx::new(8, 8), Picture::clear(SizePx::new(0, 0)));
        let frame = Frame {
            passes: vec![Pass::Art {
                target: TargetName::Stage,
                art: Art::in_pixels(ItemId(0), size, Vec::new()),
            }],
        };
        let frame = reelwright_draw::lower::lower(&frame, |_, _| false);
        gpu.draw(&frame, &mut picture).unwrap();
        gpu.encoder.lock().unwrap().device.destroy();
        for _ in 0..2 {
            let message = gpu.draw(&frame, &mut picture).unwrap_err().to_string();
            assert!(
                message.starts_with("the graphics device failed: it was lost"),
                "{message}"
            );
        }
    }
}
