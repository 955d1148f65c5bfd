//! Brings a drawn frame back from the device.

use crate::GpuError;
use crate::pool::GrowingBuffer;
use reelwright_draw::Picture;
use reelwright_util::{PremulRgba, SizePx};
use std::sync::mpsc;

pub(crate) const PIXEL_BYTES: u32 = size_of::<PremulRgba>() as u32;

pub(crate) fn rows_of(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(row_bytes),
        rows_per_image: None,
    }
}

/// A frame that has been submitted. Waiting for it keeps no other thread from submitting the next.
pub(crate) struct InFlight {
    device: wgpu::Device,
    submission: Option<wgpu::SubmissionIndex>,
    size: SizePx,
    row_bytes: u32,
    buffer: wgpu::Buffer,
    owner: GrowingBuffer,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl InFlight {
    /// Submits `commands`, and after them a copy of `texture` into `owner`.
    pub fn submit(
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        mut commands: wgpu::CommandEncoder,
        texture: &wgpu::Texture,
        mut owner: GrowingBuffer,
    ) -> InFlight {
        let size = SizePx::new(texture.width(), texture.height());
        let row_bytes =
            (size.width * PIXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let (buffer, (sender, mapped)) = (
            owner.holding(device, row_bytes as usize * size.height as usize),
            mpsc::channel(),
        );
        let destination = wgpu::TexelCopyBufferInfo {
            buffer: &buffer,
            layout: rows_of(row_bytes),
        };
        commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        let submission = queue.submit([commands.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., move |outcome| {
            _ = sender.send(outcome)
        });
        InFlight {
            device: device.clone(),
            submission,
            size,
            row_bytes,
            buffer,
            owner,
            mapped,
        }
    }

    /// Waits for the frame, and gives its buffer back to be used again.
    pub fn read(self, picture: &mut Picture) -> Result<GrowingBuffer, GpuError> {
        let failed = |error: &dyn std::error::Error| GpuError::Device(error.to_string());
        let wait = wgpu::PollType::Wait {
            submission_index: self.submission,
            timeout: None,
        };
        self.device.poll(wait).map_err(|error| failed(&error))?;
        // Another thread's poll may be the one that maps it, and may not have done so yet.
        self.mapped
            .recv()
            .map_err(|error| failed(&error))?
            .map_err(|error| failed(&error))?;
        let mapped = self
            .buffer
            .get_mapped_range(..)
            .map_err(|error| failed(&error))?;
        picture.resize(self.size);
        for (row, read) in picture
            .pixels
            .chunks_mut(self.size.width as usize)
            .zip(mapped.chunks(self.row_bytes as usize))
        {
            let row: &mut [u8] = bytemuck::cast_slice_mut(row);
            row.copy_from_slice(&read[..row.len()]);
        }
        drop(mapped);
        self.buffer.unmap();
        Ok(self.owner)
    }
}
