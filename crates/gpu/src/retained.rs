//! What one thread's frame leaves on the device for its next, so that only what has changed is sent
//! and drawn again.

use crate::buffer::MirroredBuffer;
use crate::shader_data::Vertex;
use crate::texture::DeviceTexture;
use reelwright_draw::TargetName;
use reelwright_util::{Digest, HeapBytes};
use std::collections::BTreeMap;
use wgpu::BufferUsages;

/// The last frame's pictures and geometry. It saves time, and never changes a picture.
///
/// It belongs to the device that it is first used with.
pub struct RetainedLayers {
    /// The first layer that was drawn on each target, before its post effects.
    pub(crate) pictures: BTreeMap<TargetName, RetainedPicture>,
    pub(crate) vertices: MirroredBuffer<Vertex>,
    pub(crate) indices: MirroredBuffer<u32>,
}

pub(crate) struct RetainedPicture {
    pub digest: Digest,
    pub texture: DeviceTexture,
}

impl Default for RetainedLayers {
    fn default() -> RetainedLayers {
        RetainedLayers {
            pictures: BTreeMap::new(),
            vertices: MirroredBuffer::new(BufferUsages::VERTEX),
            indices: MirroredBuffer::new(BufferUsages::INDEX),
        }
    }
}

impl RetainedLayers {
    /// Whether the picture of this target with this digest is retained. If so, the caller may leave
    /// that layer empty in the next frame.
    pub fn has(&self, name: TargetName, digest: Digest) -> bool {
        let picture = self.pictures.get(&name);
        picture.is_some_and(|picture| picture.digest == digest)
    }
}

impl HeapBytes for RetainedLayers {
    fn heap_bytes(&self) -> usize {
        let pictures = self.pictures.values();
        let picture_bytes: usize = pictures.map(|picture| picture.texture.heap_bytes()).sum();
        picture_bytes + self.vertices.heap_bytes() + self.indices.heap_bytes()
    }
}
