//! Copies a finished frame from the graphics device back to main memory.
//!
//! A texture cannot be read directly. The device copies it into a *readback buffer*, which is then
//! mapped into this process's memory.

use crate::buffer::GrowingBuffer;
use crate::error::GpuError;
use crate::texture::{DeviceTexture, TEXEL_BYTES, row_layout};
use reelwright_draw::Picture;
use reelwright_util::SizePx;
use std::sync::mpsc;

/// A frame that has been submitted to the device. Waiting for it does not keep other threads from
/// submitting theirs.
pub struct FrameInFlight {
    device: wgpu::Device,
    submission: Option<wgpu::SubmissionIndex>,
    size: SizePx,
    /// The distance between rows in `buffer`, which wgpu requires to be padded.
    stride_bytes: u32,
    buffer: wgpu::Buffer,
    /// What `buffer` was reserved from, to be handed back for a later frame.
    readback: GrowingBuffer,
    on_mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl FrameInFlight {
    /// Submits `commands`, followed by a copy of `output` into `readback`.
    pub fn submit(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut commands: wgpu::CommandEncoder,
        output: &DeviceTexture,
        mut readback: GrowingBuffer,
    ) -> FrameInFlight {
        let size = output.size();
        let stride_bytes =
            (size.width * TEXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = readback.reserve(device, stride_bytes as usize * size.height as usize);

        let texture = &output.texture;
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: row_layout(stride_bytes),
        };
        commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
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
            stride_bytes,
            buffer,
            readback,
            on_mapped,
        }
    }

    /// Waits for the frame, and copies it into `picture`. Returns the readback buffer for reuse.
    pub fn read_into(self, picture: &mut Picture) -> Result<GrowingBuffer, GpuError> {
        self.wait_until_mapped()?;
        self.copy_rows(picture)?;
        self.buffer.unmap();
        Ok(self.readback)
    }

    fn wait_until_mapped(&self) -> Result<(), GpuError> {
        let wait = wgpu::PollType::Wait {
            submission_index: self.submission.clone(),
            timeout: None,
        };
        self.device.poll(wait).map_err(GpuError::device)?;

        // Another thread's poll may be the one that maps the buffer, and may not have done so yet.
        let outcome = self.on_mapped.recv().map_err(GpuError::device)?;
        outcome.map_err(GpuError::device)
    }

    fn copy_rows(&self, picture: &mut Picture) -> Result<(), GpuError> {
        let mapped = self.buffer.get_mapped_range(..).map_err(GpuError::device)?;
        let padded_rows = mapped.chunks(self.stride_bytes as usize);

        picture.resize(self.size);
        let rows = picture.pixels.chunks_mut(self.size.width as usize);
        for (row, padded_row) in rows.zip(padded_rows) {
            let row_bytes: &mut [u8] = bytemuck::cast_slice_mut(row);
            row_bytes.copy_from_slice(&padded_row[..row_bytes.len()]);
        }
        Ok(())
    }
}
