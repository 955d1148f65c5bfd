//! Records a frame's passes, submits them, and reads the picture back.

use crate::GpuError;
use crate::pipelines::{PipelineKey, Pipelines, TestBuffer};
use crate::pool::{GrowingBuffer, Pooled, Role, TexturePool, bind};
use crate::upload::{LayerUniforms, LayerUpload, Source, Upload};
use reelwright_draw::lower::Layer;
use reelwright_draw::{Picture, Post};
use reelwright_util::{Digest, PremulRgba, SizePx};
use wgpu::{BufferUsages, LoadOp, Operations, StoreOp};

const PIXEL_BYTES: u32 = size_of::<PremulRgba>() as u32;

pub(crate) struct FrameEncoder {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    textures: TexturePool,
    vertices: GrowingBuffer,
    uniforms: GrowingBuffer,
    readback: GrowingBuffer,
}

/// What the passes of one frame share.
struct Recording {
    commands: wgpu::CommandEncoder,
    vertices: wgpu::Buffer,
    uniforms: wgpu::BindGroup,
    /// The finished picture of each layer so far.
    pictures: Vec<Pooled>,
}

impl Recording {
    fn uniforms_offset(&self) -> [u32; 1] {
        [(self.pictures.len() * size_of::<LayerUniforms>()) as u32]
    }
}

impl FrameEncoder {
    pub fn new(device: wgpu::Device, queue: wgpu::Queue) -> FrameEncoder {
        let pipelines = Pipelines::new(&device);
        FrameEncoder {
            textures: TexturePool::new(&device, &pipelines.source_layout),
            vertices: GrowingBuffer::new(BufferUsages::VERTEX),
            uniforms: GrowingBuffer::new(BufferUsages::UNIFORM),
            readback: GrowingBuffer::new(BufferUsages::MAP_READ),
            device,
            queue,
            pipelines,
        }
    }

    pub fn draw(&mut self, layers: &[Layer], upload: &Upload, picture: &mut Picture) -> Result<(), GpuError> {
        let mut recording = self.begin(upload);
        for (layer, uploaded) in layers.iter().zip(&upload.layers) {
            let mut drawn = self.draw_triangles(layer, uploaded, &mut recording);
            if let Some(post) = &layer.post {
                drawn = self.draw_post(post, &drawn, uploaded.target_size, &mut recording);
            }
            recording.pictures.push(drawn);
        }
        self.textures.end_frame();
        self.read_back(recording, picture)
    }

    fn begin(&mut self, upload: &Upload) -> Recording {
        let filled = |buffer: &mut GrowingBuffer, bytes: &[u8]| {
            let buffer = buffer.holding(&self.device, bytes.len());
            self.queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        let vertices = filled(&mut self.vertices, bytemuck::cast_slice(&upload.vertices));
        let buffer = &filled(&mut self.uniforms, bytemuck::cast_slice(&upload.uniforms));
        let one_layer =
            wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(size_of::<LayerUniforms>() as u64) };
        let uniforms = bind(&self.device, &self.pipelines.uniforms_layout, wgpu::BindingResource::Buffer(one_layer));
        Recording {
            commands: self.device.create_command_encoder(&Default::default()),
            vertices,
            uniforms,
            pictures: Vec::new(),
        }
    }

    fn draw_triangles(&mut self, layer: &Layer, uploaded: &LayerUpload, recording: &mut Recording) -> Pooled {
        let buffer = if layer.lighting.is_some() { TestBuffer::Depth } else { TestBuffer::Clip };
        let roles = [Role::MultisampledColor, Role::Test(buffer), Role::Resolved(recording.pictures.len())];
        let [samples, tests, resolved] = roles.map(|role| self.textures.get(role, uploaded.target_size).0);
        let [r, g, b, a] = layer.background.unit().map(f64::from);
        let offset = recording.uniforms_offset();
        let mut pass = recording.commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: &samples.view,
                depth_slice: None,
                resolve_target: Some(&resolved.view),
                ops: Operations { load: LoadOp::Clear(wgpu::Color { r, g, b, a }), store: StoreOp::Discard },
            })],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &tests.view,
                depth_ops: Some(Operations { load: LoadOp::Clear(0.0), store: StoreOp::Discard }),
                stencil_ops: (buffer == TestBuffer::Clip)
                    .then_some(Operations { load: LoadOp::Clear(0), store: StoreOp::Discard }),
            }),
            ..Default::default()
        });
        pass.set_vertex_buffer(0, recording.vertices.slice(..));
        pass.set_bind_group(0, &recording.uniforms, &offset);
        let blank = self.blank();
        pass.set_bind_group(2, blank.binding.as_ref(), &[]);
        for run in &uploaded.runs {
            let source = match &run.source {
                Source::None => &blank,
                Source::Layer(index) => &recording.pictures[*index],
                Source::Texture(texture) => &self.image(texture.digest(), texture.picture()),
            };
            pass.set_bind_group(1, source.binding.as_ref(), &[]);
            pass.set_pipeline(self.pipelines.get(PipelineKey::Triangles(run.program, run.state, buffer)));
            pass.set_stencil_reference(run.state.clip_level.into());
            pass.draw(run.vertices.clone(), 0..1);
        }
        resolved
    }

    /// Every pipeline has a slot for a source and one for a grade, which must hold something.
    fn blank(&mut self) -> Pooled {
        self.image(Digest([0; 32]), &Picture::clear(SizePx::new(1, 1)))
    }

    fn image(&mut self, digest: Digest, picture: &Picture) -> Pooled {
        let (pooled, is_new) = self.textures.get(Role::Image(digest), picture.size);
        if is_new {
            let (texture, layout) = (&pooled.texture, rows_of(picture.size.width * PIXEL_BYTES));
            self.queue.write_texture(
                texture.as_image_copy(),
                bytemuck::cast_slice(&picture.pixels),
                layout,
                texture.size(),
            );
        }
        pooled
    }

    fn draw_post(&mut self, post: &Post, resolved: &Pooled, size: SizePx, recording: &mut Recording) -> Pooled {
        let grade = match &post.grade {
            Some(table) => self.image(table.digest(), table.picture()),
            None => self.blank(),
        };
        let (finished, _) = self.textures.get(Role::Finished(recording.pictures.len()), size);
        let offset = recording.uniforms_offset();
        let (view, ops) = (&finished.view, Operations::default());
        let mut pass = recording.commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target: None,
                ops,
            })],
            ..Default::default()
        });
        pass.set_pipeline(self.pipelines.get(PipelineKey::Post));
        pass.set_bind_group(0, &recording.uniforms, &offset);
        pass.set_bind_group(1, resolved.binding.as_ref(), &[]);
        pass.set_bind_group(2, grade.binding.as_ref(), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        finished
    }

    fn read_back(&mut self, mut recording: Recording, picture: &mut Picture) -> Result<(), GpuError> {
        let Some(Pooled { texture, .. }) = recording.pictures.last() else { return Ok(()) };
        let size = SizePx::new(texture.width(), texture.height());
        let row_bytes = (size.width * PIXEL_BYTES).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = &self.readback.holding(&self.device, row_bytes as usize * size.height as usize);
        let destination = wgpu::TexelCopyBufferInfo { buffer, layout: rows_of(row_bytes) };
        recording.commands.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([recording.commands.finish()]);
        // A failure to map shows when the range is asked for.
        buffer.map_async(wgpu::MapMode::Read, .., |_| {});
        self.device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| GpuError::Device(error.to_string()))?;
        let mapped = buffer.get_mapped_range(..).map_err(|error| GpuError::Device(error.to_string()))?;
        if picture.size != size {
            *picture = Picture::clear(size);
        }
        for (row, read) in picture.pixels.chunks_mut(size.width as usize).zip(mapped.chunks(row_bytes as usize)) {
            let row: &mut [u8] = bytemuck::cast_slice_mut(row);
            row.copy_from_slice(&read[..row.len()]);
        }
        drop(mapped);
        buffer.unmap();
        Ok(())
    }
}

fn rows_of(row_bytes: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(row_bytes), rows_per_image: None }
}
