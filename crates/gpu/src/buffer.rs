//! A buffer on the graphics device that is reused from frame to frame, and grows as a `Vec` does.

use wgpu::{Buffer, BufferUsages};

/// A buffer that is replaced only when a frame needs a larger one.
pub struct GrowingBuffer {
    usage: BufferUsages,
    buffer: Option<Buffer>,
}

impl GrowingBuffer {
    /// A buffer that can be copied into, as well as used as `usage` says. Nothing is allocated yet.
    pub fn new(usage: BufferUsages) -> GrowingBuffer {
        GrowingBuffer {
            usage: usage | BufferUsages::COPY_DST,
            buffer: None,
        }
    }

    /// A handle to the buffer, with room for at least `bytes`. Growing does not keep its contents.
    pub fn reserve(&mut self, device: &wgpu::Device, bytes: usize) -> Buffer {
        let bytes = bytes as u64;
        self.buffer.take_if(|buffer| buffer.size() < bytes);

        // An empty buffer cannot be bound.
        let roomy_bytes = bytes.max(wgpu::COPY_BUFFER_ALIGNMENT).next_power_of_two();
        // Room to grow must not take a buffer that fits the device past its limit.
        let limit_bytes = device.limits().max_buffer_size;
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size: roomy_bytes.min(limit_bytes - limit_bytes % wgpu::COPY_BUFFER_ALIGNMENT),
            usage: self.usage,
            mapped_at_creation: false,
        };
        self.buffer
            .get_or_insert_with(|| device.create_buffer(&descriptor))
            .clone()
    }

    /// Queues a copy of `items` to the start of the buffer, and returns a handle to it.
    ///
    /// The queue runs in order, so frames that were submitted earlier still see the old contents.
    pub fn write<T: bytemuck::NoUninit>(
        &mut self,
        device: &wgpu::Device,
        queue: &wgpu::Queue,
        items: &[T],
    ) -> Buffer {
        let buffer = self.reserve(device, size_of_val(items));
        queue.write_buffer(&buffer, 0, bytemuck::cast_slice(items));
        buffer
    }
}
