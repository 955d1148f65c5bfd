//! Sends a frame to the graphics device: copies its data into buffers, has its render passes
//! recorded, and submits them. It owns all that the frames of every thread share on the device.

use crate::bindings::Bindings;
use crate::buffer::GrowingBuffer;
use crate::frame_data::FrameData;
use crate::images::Images;
use crate::passes::{FrameBuffers, PassRecorder, Resources};
use crate::pipelines::Pipelines;
use crate::readback::FrameInFlight;
use crate::render_targets::RenderTargets;
use crate::retained::RetainedLayers;
use crate::shader_data::LayerUniforms;
use reelwright_draw::lower::Layer;
use reelwright_util::Cache;
use wgpu::BufferUsages;

/// A device and its queue, with the pipelines, textures and buffers that frames reuse.
pub struct FrameEncoder {
    device: wgpu::Device,
    queue: wgpu::Queue,
    resources: Resources,
    uniforms: GrowingBuffer,
    /// Where each lit face is in its lightmap's atlas.
    charts: GrowingBuffer,
    /// The bind group of the uniforms, and the buffer that it was made for.
    uniforms_group: Option<(wgpu::BindGroup, wgpu::Buffer)>,
    /// Each frame in flight needs a readback buffer of its own. These buffers are free.
    spare_readbacks: Vec<GrowingBuffer>,
}

impl FrameEncoder {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> FrameEncoder {
        let bindings = Bindings::new(&device);
        let resources = Resources {
            pipelines: Pipelines::new(&bindings),
            targets: RenderTargets::new(&bindings),
            images: Images::new(&bindings, &queue),
            bindings,
        };
        FrameEncoder {
            device,
            queue,
            resources,
            uniforms: GrowingBuffer::new(BufferUsages::UNIFORM),
            charts: GrowingBuffer::new(BufferUsages::STORAGE),
            uniforms_group: None,
            spare_readbacks: Vec::new(),
        }
    }

    /// Starts the device drawing `layers`, from which `data` was built, and does not wait for it.
    /// There must be at least one.
    pub fn submit(
        &mut self,
        layers: &[Layer],
        data: FrameData,
        cache: &Cache,
        retained: &mut RetainedLayers,
    ) -> FrameInFlight {
        let (device, queue) = (&self.device, &self.queue);
        let uniforms = self.uniforms.write(device, queue, &data.uniforms);
        let buffers = FrameBuffers {
            vertices: retained.vertices.write(device, queue, data.vertices),
            indices: retained.indices.write(device, queue, data.indices),
            charts: self.charts.write(device, queue, &data.charts),
            uniforms_group: self.bind_uniforms(uniforms),
        };
        let mut commands = self.device.create_command_encoder(&Default::default());

        self.resources.targets.start_frame();
        let mut recorder = PassRecorder::new(&mut self.resources, buffers, cache, retained);
        for (layer, layer_data) in layers.iter().zip(&data.layers) {
            recorder.record_layer(&mut commands, layer, layer_data);
        }
        let output = recorder.into_output().expect("a frame has a layer");
        self.resources.targets.end_frame();
        self.resources.images.end_frame();

        let readback = self
            .spare_readbacks
            .pop()
            .unwrap_or_else(|| GrowingBuffer::new(BufferUsages::MAP_READ));
        let (device, queue) = (&self.device, &self.queue);
        FrameInFlight::submit(device, queue, commands, &output, data.output_size, readback)
    }

    /// Takes back the readback buffer of a frame that has been read.
    pub fn recycle(&mut self, readback: GrowingBuffer) {
        self.spare_readbacks.push(readback);
    }

    /// The bind group for the uniforms in `buffer`. The group is made again only when the buffer
    /// has been replaced by a larger one.
    fn bind_uniforms(&mut self, buffer: wgpu::Buffer) -> wgpu::BindGroup {
        if let Some((group, bound_buffer)) = &self.uniforms_group
            && *bound_buffer == buffer
        {
            return group.clone();
        }

        let bindings = &self.resources.bindings;
        let group = bindings.uniforms_group(&buffer, size_of::<LayerUniforms>());
        self.uniforms_group = Some((group.clone(), buffer));
        group
    }
}
