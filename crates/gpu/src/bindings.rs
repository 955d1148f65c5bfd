//! The bind groups through which shaders read their buffers and textures. `shaders/inputs.wgsl`
//! declares the same bindings.
//!
//! All pipelines share one layout of four groups, so that switching pipeline never unbinds one.

use wgpu::{BindGroup, BindGroupLayout, BindingResource, BindingType, BufferBindingType, Device};

/// The uniforms of the layer that is being drawn, chosen by a dynamic offset.
pub const UNIFORMS_GROUP: u32 = 0;
/// The image, or the earlier layer, that a draw call reads.
pub const SOURCE_GROUP: u32 = 1;
/// The look-up table of the colour grade.
pub const GRADE_GROUP: u32 = 2;
/// The inputs of indirect light: a lightmap's atlas, the depth-normal buffer, the screen light, and
/// the list of the lightmaps' charts.
pub const INDIRECT_GROUP: u32 = 3;

/// Textures are only ever read with `textureLoad`, so there are no samplers.
const TEXTURE: BindingType = BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: false },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

const DYNAMIC_UNIFORM_BUFFER: BindingType = BindingType::Buffer {
    ty: BufferBindingType::Uniform,
    has_dynamic_offset: true,
    min_binding_size: None,
};

const STORAGE_BUFFER: BindingType = BindingType::Buffer {
    ty: BufferBindingType::Storage { read_only: true },
    has_dynamic_offset: false,
    min_binding_size: None,
};

/// A device, and the layouts with which to make its bind groups. Clones share them.
#[derive(Clone)]
pub struct Bindings {
    pub device: Device,
    uniforms: BindGroupLayout,
    one_texture: BindGroupLayout,
    indirect: BindGroupLayout,
}

impl Bindings {
    pub fn new(device: &Device) -> Bindings {
        Bindings {
            device: device.clone(),
            uniforms: group_layout(device, &[DYNAMIC_UNIFORM_BUFFER]),
            one_texture: group_layout(device, &[TEXTURE]),
            indirect: group_layout(device, &[TEXTURE, TEXTURE, TEXTURE, STORAGE_BUFFER]),
        }
    }

    pub fn pipeline_layout(&self) -> wgpu::PipelineLayout {
        let groups = [
            &self.uniforms,
            &self.one_texture,
            &self.one_texture,
            &self.indirect,
        ];
        let descriptor = wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &groups.map(Some),
            immediate_size: 0,
        };
        self.device.create_pipeline_layout(&descriptor)
    }

    /// A group for [`UNIFORMS_GROUP`], which shows `window_bytes` of the buffer at a time.
    pub fn uniforms_group(&self, buffer: &wgpu::Buffer, window_bytes: usize) -> BindGroup {
        let window = wgpu::BufferBinding {
            buffer,
            offset: 0,
            size: wgpu::BufferSize::new(window_bytes as u64),
        };
        self.group(&self.uniforms, [BindingResource::Buffer(window)])
    }

    /// A group for [`SOURCE_GROUP`] or [`GRADE_GROUP`].
    pub fn texture_group(&self, view: &wgpu::TextureView) -> BindGroup {
        self.group(&self.one_texture, [BindingResource::TextureView(view)])
    }

    /// A group for [`INDIRECT_GROUP`].
    pub fn indirect_group(
        &self,
        atlas: &wgpu::TextureView,
        depth_normals: &wgpu::TextureView,
        screen_light: &wgpu::TextureView,
        charts: &wgpu::Buffer,
    ) -> BindGroup {
        let resources = [
            BindingResource::TextureView(atlas),
            BindingResource::TextureView(depth_normals),
            BindingResource::TextureView(screen_light),
            charts.as_entire_binding(),
        ];
        self.group(&self.indirect, resources)
    }

    /// A group whose bindings are numbered from 0.
    fn group<'a>(
        &self,
        layout: &BindGroupLayout,
        resources: impl IntoIterator<Item = BindingResource<'a>>,
    ) -> BindGroup {
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }
}

/// The layout of a group whose bindings are numbered from 0, and are read by fragment shaders.
fn group_layout(device: &Device, types: &[BindingType]) -> BindGroupLayout {
    let entry = |(binding, &ty)| wgpu::BindGroupLayoutEntry {
        binding,
        visibility: wgpu::ShaderStages::FRAGMENT,
        ty,
        count: None,
    };
    let entries: Vec<_> = (0..).zip(types).map(entry).collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: None,
        entries: &entries,
    })
}
