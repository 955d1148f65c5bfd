//! Textures and buffers that are kept from frame to frame.

use reelwright_util::{Digest, SizePx};
use std::collections::BTreeMap;
use wgpu::{TextureFormat, TextureUsages};

/// A texture that no frame has used for this many frames is let go.
const FRAMES_KEPT: u32 = 4;

/// What a texture is for. Textures of one size and role can stand in for one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    MultisampledColor,
    Test(crate::pipelines::TestBuffer),
    /// The resolved picture of the layer with this index.
    Resolved(usize),
    /// That picture after its post pass.
    Finished(usize),
    Image(Digest),
}

#[derive(Clone)]
pub(crate) struct Pooled {
    pub texture: wgpu::Texture,
    pub view: wgpu::TextureView,
    /// Binds it as a shader's `source`, unless it is multisampled.
    pub binding: Option<wgpu::BindGroup>,
}

pub(crate) struct TexturePool {
    device: wgpu::Device,
    source_layout: wgpu::BindGroupLayout,
    /// Each with the number of frames since it was used.
    textures: BTreeMap<(Role, SizePx), (Pooled, u32)>,
}

impl TexturePool {
    pub fn new(device: &wgpu::Device, source_layout: &wgpu::BindGroupLayout) -> TexturePool {
        TexturePool {
            device: device.clone(),
            source_layout: source_layout.clone(),
            textures: BTreeMap::new(),
        }
    }

    /// The texture for this role and size, and whether it is new.
    pub fn get(&mut self, role: Role, size: SizePx) -> (Pooled, bool) {
        let kept = self.textures.remove(&(role, size));
        let is_new = kept.is_none();
        let pooled = kept.map_or_else(|| self.create(role, size), |(pooled, _)| pooled);
        self.textures.insert((role, size), (pooled.clone(), 0));
        (pooled, is_new)
    }

    pub fn end_frame(&mut self) {
        self.textures.retain(|_, (_, idle_frames)| {
            *idle_frames += 1;
            *idle_frames <= FRAMES_KEPT
        });
    }

    fn create(&self, role: Role, size: SizePx) -> Pooled {
        use crate::pipelines::{COLOR, SAMPLE_COUNT};
        let (drawn, read) = (
            TextureUsages::RENDER_ATTACHMENT,
            TextureUsages::TEXTURE_BINDING,
        );
        let (format, sample_count, usage): (TextureFormat, _, _) = match role {
            Role::MultisampledColor => (COLOR, SAMPLE_COUNT, drawn),
            Role::Test(buffer) => (buffer.format(), buffer.sample_count(), drawn),
            Role::Resolved(_) | Role::Finished(_) => {
                (COLOR, 1, drawn | read | TextureUsages::COPY_SRC)
            }
            Role::Image(_) => (COLOR, 1, read | TextureUsages::COPY_DST),
        };
        let texture = self.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d {
                width: size.width,
                height: size.height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
            texture_binding_view_dimension: None,
        });
        let view = texture.create_view(&wgpu::TextureViewDescriptor::default());
        let binding = usage.contains(read).then(|| {
            bind(
                &self.device,
                &self.source_layout,
                [wgpu::BindingResource::TextureView(&view)],
            )
        });
        Pooled {
            texture,
            view,
            binding,
        }
    }
}

/// A bind group of resources that are numbered from 0.
pub(crate) fn bind<'a>(
    device: &wgpu::Device,
    layout: &wgpu::BindGroupLayout,
    resources: impl IntoIterator<Item = wgpu::BindingResource<'a>>,
) -> wgpu::BindGroup {
    let entries: Vec<_> = (0..)
        .zip(resources)
        .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor {
        label: None,
        layout,
        entries: &entries,
    })
}

/// A buffer that is replaced only when a frame outgrows it.
pub(crate) struct GrowingBuffer {
    usage: wgpu::BufferUsages,
    buffer: Option<wgpu::Buffer>,
}

impl GrowingBuffer {
    pub fn new(usage: wgpu::BufferUsages) -> GrowingBuffer {
        GrowingBuffer {
            usage: usage | wgpu::BufferUsages::COPY_DST,
            buffer: None,
        }
    }

    pub fn holding(&mut self, device: &wgpu::Device, bytes: usize) -> wgpu::Buffer {
        self.buffer.take_if(|buffer| buffer.size() < bytes as u64);
        let size = (bytes as u64).max(4).next_power_of_two();
        let descriptor = wgpu::BufferDescriptor {
            label: None,
            size,
            usage: self.usage,
            mapped_at_creation: false,
        };
        self.buffer
            .get_or_insert_with(|| device.create_buffer(&descriptor))
            .clone()
    }
}
