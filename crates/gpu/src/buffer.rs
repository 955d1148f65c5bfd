//! Buffers on the graphics device that are reused from frame to frame, and grow as a `Vec` does.

use bytemuck::NoUninit;
use reelwright_util::HeapBytes;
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
    pub fn write<T: NoUninit>(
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

/// A buffer whose contents are known, so that the start of them need not be sent again while it
/// stays the same.
pub struct MirroredBuffer<T> {
    on_device: GrowingBuffer,
    contents: Vec<T>,
}

impl<T: NoUninit> MirroredBuffer<T> {
    /// Contents are compared in pieces of this size, which is a whole number of copy alignments.
    const PIECE_BYTES: usize = 4096;

    pub fn new(usage: BufferUsages) -> MirroredBuffer<T> {
        MirroredBuffer {
            on_device: GrowingBuffer::new(usage),
            contents: Vec::new(),
        }
    }

    /// As [`GrowingBuffer::write`], but it sends the items only from where they start to differ.
    pub fn write(&mut self, device: &wgpu::Device, queue: &wgpu::Queue, items: Vec<T>) -> Buffer {
        let bytes: &[u8] = bytemuck::cast_slice(&items);
        let last_buffer = self.on_device.buffer.clone();
        let buffer = self.on_device.reserve(device, bytes.len());

        let kept_bytes = if last_buffer.as_ref() == Some(&buffer) {
            self.unchanged_bytes(bytes)
        } else {
            0
        };
        if kept_bytes < bytes.len() {
            queue.write_buffer(&buffer, kept_bytes as u64, &bytes[kept_bytes..]);
        }
        self.contents = items;
        buffer
    }

    /// How many of the first of `bytes` the buffer is known to hold.
    fn unchanged_bytes(&self, bytes: &[u8]) -> usize {
        let contents: &[u8] = bytemuck::cast_slice(&self.contents);
        let pairs = (contents.chunks(Self::PIECE_BYTES)).zip(bytes.chunks(Self::PIECE_BYTES));
        let unchanged = pairs.take_while(|(old, new)| old == new);
        unchanged.map(|(_, new)| new.len()).sum()
    }
}

/// Counts the device's memory too. On an integrated GPU or a software adapter, that is main memory.
impl<T> HeapBytes for MirroredBuffer<T> {
    fn heap_bytes(&self) -> usize {
        let device_bytes = self.on_device.buffer.as_ref().map_or(0, Buffer::size);
        self.contents.capacity() * size_of::<T>() + device_bytes as usize
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_whole_pieces_before_the_first_difference_are_unchanged() {
        let mut buffer = MirroredBuffer::<u8>::new(BufferUsages::INDEX);
        buffer.contents = vec![7; 10_000];
        assert_eq!(buffer.unchanged_bytes(&[7; 10_000]), 10_000);
        assert_eq!(buffer.unchanged_bytes(&[7; 20_000]), 8192);

        let mut changed = vec![7; 10_000];
        changed[5000] = 8;
        assert_eq!(buffer.unchanged_bytes(&changed), 4096);
    }
}
