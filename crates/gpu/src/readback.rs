//! Copies a finished frame from the graphics device back to main memory.
//!
//! A texture cannot be read directly. The device copies it into a *readback buffer*, which is then
//! mapped into this process's memory.

use crate::buffer::GrowingBuffer;
use crate::error::DeviceFailure;
use crate::poll;
use crate::texture::{DeviceTexture, TEXEL_BYTES, extent, row_layout};
use reelwright_draw::Picture;
use reelwright_util::SizePx;
use std::sync::mpsc;

/// The distance between rows in a readback buffer, which wgpu requires to be padded.
pub fn stride_bytes(size: SizePx) -> u32 {
    (size.width * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT)
}

/// A frame that has been submitted to the device. Waiting for it does not keep other threads from
/// submitting theirs.
pub struct FrameInFlight {
    device: wgpu::Device,
    submission: Option<wgpu::SubmissionIndex>,
    size: SizePx,
    buffer: wgpu::Buffer,
    /// What `buffer` was reserved from, to be handed back for a later frame.
    readback: GrowingBuffer,
    on_mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl FrameInFlight {
    /// Submits `commands`, followed by a copy of the top left `size` of `output` into `readback`.
    pub(crate) fn submit(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut commands: wgpu::CommandEncoder,
        output: &DeviceTexture,
        size: SizePx,
        mut readback: GrowingBuffer,
    ) -> FrameInFlight {
        let stride_bytes = stride_bytes(size);
        let buffer = readback.reserve(device, stride_bytes as usize * size.height as usize);

        let texture = &output.texture;
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: row_layout(stride_bytes),
        };
        commands.copy_texture_to_buffer(texture.as_image_copy(), destination, extent(size));
        let submission = queue.submit([commands.finish()]);

        let (sender, on_mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            // Sending fails only if the frame has been given up on.
            _ = sender.send(outcome);
        });

        FrameInFlight {
            device: device.clone(),
            submission,
            size,
            buffer,
            readback,
            on_mapped,
        }
    }

    pub(crate) fn size(&self) -> SizePx {
        self.size
    }

    /// Waits for the frame, and copies it into `picture`. Returns the readback buffer for reuse.
    pub(crate) fn read_into(self, picture: &mut Picture) -> Result<GrowingBuffer, DeviceFailure> {
        self.wait_until_mapped()?;
        self.copy_rows(picture)?;
        self.buffer.unmap();
        Ok(self.readback)
    }

    fn wait_until_mapped(&self) -> Result<(), DeviceFailure> {
        poll::wait(&self.device, self.submission.clone())?;

        // Another thread's poll may be the one that maps the buffer, and may not have done so yet.
        let outcome = self.on_mapped.recv().map_err(DeviceFailure::other)?;
        outcome.map_err(DeviceFailure::other)
    }

    fn copy_rows(&self, picture: &mut Picture) -> Result<(), DeviceFailure> {
        let mapped = self
            .buffer
            .get_mapped_range(..)
            .map_err(DeviceFailure::other)?;
        let padded_rows = mapped.chunks(stride_bytes(self.size) as usize);

        picture.resize(self.size);
        let rows = picture.pixels.chunks_mut(self.size.width as usize);
        for (row, padded_row) in rows.zip(padded_rows) {
            let row_bytes: &mut [u8] = bytemuck::cast_slice_mut(row);
            row_bytes.copy_from_slice(&padded_row[..row_bytes.len()]);
        }
        Ok(())
    }
}
