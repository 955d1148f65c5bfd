//! Records a frame's passes, and submits them.

use crate::pipelines::{Needs, PipelineKey, Pipelines, TestBuffer};
use crate::pool::{GrowingBuffer, Pooled, Role, TexturePool, bind};
use crate::readback::{InFlight, PIXEL_BYTES, rows_of};
use crate::upload::{IndirectSources, LayerUniforms, LayerUpload, Source, Upload};
use reelwright_draw::lower::Layer;
use reelwright_draw::{Picture, Post};
use reelwright_util::{Digest, SizePx};
use wgpu::{BufferUsages, LoadOp, Operations, StoreOp};

pub(crate) struct FrameEncoder {
    pub device: wgpu::Device,
    queue: wgpu::Queue,
    pipelines: Pipelines,
    textures: TexturePool,
    vertices: GrowingBuffer,
    uniforms: GrowingBuffer,
    charts: GrowingBuffer,
    /// The buffer of uniforms that was last used, and its binding.
    bound: Option<(wgpu::Buffer, wgpu::BindGroup)>,
    pub spare_readbacks: Vec<GrowingBuffer>,
}

/// What the passes of one frame share.
struct Recording {
    commands: wgpu::CommandEncoder,
    vertices: wgpu::Buffer,
    uniforms: wgpu::BindGroup,
    charts: wgpu::Buffer,
    /// The bindings of lightmaps and surveys that the frame has made so far.
    indirect: Vec<(IndirectSources, wgpu::BindGroup)>,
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
            charts: GrowingBuffer::new(BufferUsages::STORAGE),
            bound: None,
            spare_readbacks: Vec::new(),
            device,
            queue,
            pipelines,
        }
    }

    /// None if there are no layers.
    pub fn submit(&mut self, layers: &[Layer], upload: &Upload) -> Option<InFlight> {
        let mut recording = self.begin(upload);
        for (layer, uploaded) in layers.iter().zip(&upload.layers) {
            let mut drawn = self.draw_triangles(layer, uploaded, &mut recording);
            if let Some(post) = &layer.post {
                drawn = self.draw_post(post, &drawn, uploaded.target_size, &mut recording);
            }
            recording.pictures.push(drawn);
        }
        self.textures.end_frame();
        let (last, buffer) = (recording.pictures.last()?, self.spare_readbacks.pop());
        let buffer = buffer.unwrap_or_else(|| GrowingBuffer::new(BufferUsages::MAP_READ));
        Some(InFlight::submit(
            &self.device,
            &self.queue,
            recording.commands,
            &last.texture,
            buffer,
        ))
    }

    fn begin(&mut self, upload: &Upload) -> Recording {
        let filled = |buffer: &mut GrowingBuffer, bytes: &[u8]| {
            let buffer = buffer.holding(&self.device, bytes.len());
            self.queue.write_buffer(&buffer, 0, bytes);
            buffer
        };
        let vertices = filled(&mut self.vertices, bytemuck::cast_slice(&upload.vertices));
        let charts = filled(&mut self.charts, bytemuck::cast_slice(&upload.charts));
        let buffer = &filled(&mut self.uniforms, bytemuck::cast_slice(&upload.uniforms));
        let one_layer = wgpu::BufferBinding {
            buffer,
            offset: 0,
            size: wgpu::BufferSize::new(size_of::<LayerUniforms>() as u64),
        };
        let binding = || {
            bind(
                &self.device,
                &self.pipelines.uniforms_layout,
                [wgpu::BindingResource::Buffer(one_layer)],
            )
        };
        self.bound.take_if(|bound| bound.0 != *buffer);
        let uniforms = self
            .bound
            .get_or_insert_with(|| (buffer.clone(), binding()))
            .1
            .clone();
        Recording {
            commands: self.device.create_command_encoder(&Default::default()),
            vertices,
            uniforms,
            charts,
            indirect: Vec::new(),
            pictures: Vec::new(),
        }
    }

    fn draw_triangles(
        &mut self,
        layer: &Layer,
        uploaded: &LayerUpload,
        recording: &mut Recording,
    ) -> Pooled {
        let buffer = match layer.lighting {
            Some(_) if layer.is_survey => TestBuffer::Survey,
            Some(_) => TestBuffer::Depth,
            None => TestBuffer::Clip,
        };
        let own = Role::Resolved(recording.pictures.len());
        let roles = [
            if layer.is_survey {
                own
            } else {
                Role::MultisampledColor
            },
            Role::Test(buffer),
            own,
        ];
        let indirect: Vec<_> = uploaded
            .runs
            .iter()
            .map(|run| self.indirect(&run.indirect, recording))
            .collect();
        let [samples, tests, resolved] =
            roles.map(|role| self.textures.get(role, uploaded.target_size).0);
        let [r, g, b, a] = layer.background.unit().map(f64::from);
        let offset = recording.uniforms_offset();
        let mut pass = recording
            .commands
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &samples.view,
                    depth_slice: None,
                    resolve_target: (!layer.is_survey).then_some(&resolved.view),
                    ops: Operations {
                        load: LoadOp::Clear(wgpu::Color { r, g, b, a }),
                        store: if layer.is_survey {
                            StoreOp::Store
                        } else {
                            StoreOp::Discard
                        },
                    },
                })],
                depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                    view: &tests.view,
                    depth_ops: Some(Operations {
                        load: LoadOp::Clear(0.0),
                        store: StoreOp::Discard,
                    }),
                    stencil_ops: (buffer == TestBuffer::Clip).then_some(Operations {
                        load: LoadOp::Clear(0),
                        store: StoreOp::Discard,
                    }),
                }),
                ..Default::default()
            });
        pass.set_vertex_buffer(0, recording.vertices.slice(..));
        pass.set_bind_group(0, &recording.uniforms, &offset);
        let blank = self.blank();
        pass.set_bind_group(2, blank.binding.as_ref(), &[]);
        for (run, indirect) in uploaded.runs.iter().zip(&indirect) {
            pass.set_bind_group(3, indirect, &[]);
            let source = match &run.source {
                Source::None => &blank,
                Source::Layer(index) => &recording.pictures[*index],
                Source::Texture(texture) => &self.image(texture.digest(), texture.picture()),
            };
            pass.set_bind_group(1, source.binding.as_ref(), &[]);
            pass.set_pipeline(self.pipelines.get(
                PipelineKey::Triangles(run.program, run.state, buffer),
                run.needs,
            ));
            pass.set_stencil_reference(run.state.clip_level.into());
            pass.draw(run.vertices.clone(), 0..1);
        }
        resolved
    }

    fn indirect(
        &mut self,
        sources: &IndirectSources,
        recording: &mut Recording,
    ) -> wgpu::BindGroup {
        if let Some((_, binding)) = recording
            .indirect
            .iter()
            .find(|(bound, _)| bound == sources)
        {
            return binding.clone();
        }
        let atlas = sources
            .atlas
            .as_ref()
            .map(|atlas| self.image(atlas.digest(), atlas.picture()));
        let [survey, gathered] = [sources.survey, sources.gathered]
            .map(|index| Some(recording.pictures[index?].clone()));
        let textures =
            [atlas, survey, gathered].map(|texture| texture.unwrap_or_else(|| self.blank()));
        let views = textures
            .iter()
            .map(|texture| wgpu::BindingResource::TextureView(&texture.view));
        let binding = bind(
            &self.device,
            &self.pipelines.indirect_layout,
            views.chain([recording.charts.as_entire_binding()]),
        );
        recording.indirect.push((sources.clone(), binding.clone()));
        binding
    }

    /// Every pipeline has a slot for each kind of texture, which must hold something.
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

    fn draw_post(
        &mut self,
        post: &Post,
        resolved: &Pooled,
        size: SizePx,
        recording: &mut Recording,
    ) -> Pooled {
        let grade = match &post.grade {
            Some(table) => self.image(table.digest(), table.picture()),
            None => self.blank(),
        };
        let (finished, _) = self
            .textures
            .get(Role::Finished(recording.pictures.len()), size);
        let offset = recording.uniforms_offset();
        let indirect = self.indirect(&IndirectSources::default(), recording);
        let (view, ops) = (&finished.view, Operations::default());
        let mut pass = recording
            .commands
            .begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })],
                ..Default::default()
            });
        pass.set_pipeline(self.pipelines.get(
            PipelineKey::Post,
            Needs {
                grade: post.grade.is_some(),
                ..Needs::default()
            },
        ));
        pass.set_bind_group(0, &recording.uniforms, &offset);
        pass.set_bind_group(1, resolved.binding.as_ref(), &[]);
        pass.set_bind_group(2, grade.binding.as_ref(), &[]);
        pass.set_bind_group(3, &indirect, &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        finished
    }
}
