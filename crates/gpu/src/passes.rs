//! Records the render passes of one frame.
//!
//! A frame is a list of *layers*: pictures that are drawn in order, each of which may read the ones
//! before it. A layer takes one pass for its triangles, and a second if it has post effects.

use crate::bindings::{Bindings, GRADE_GROUP, INDIRECT_GROUP, SOURCE_GROUP, UNIFORMS_GROUP};
use crate::frame_data::{DrawCall, IndirectInputs, LayerData};
use crate::images::Images;
use crate::paint::Source;
use crate::pipelines::Pipelines;
use crate::render_targets::{RenderTargets, Role, create_picture};
use crate::retained::{RetainedLayers, RetainedPicture};
use crate::shader::ShaderFeatures;
use crate::shader_data::LayerUniforms;
use crate::texture::{DepthStencil, DeviceTexture};
use reelwright_draw::lower::Layer;
use reelwright_draw::{Post, TargetName, Texture};
use reelwright_util::{Cache, PremulRgba};
use std::collections::BTreeMap;
use wgpu::{BindGroup, CommandEncoder, LoadOp, Operations, RenderPass, StoreOp};

/// Depth is reversed, so this is infinitely far away.
const FARTHEST_DEPTH: f32 = 0.0;

/// What passes draw with, which is kept from frame to frame.
pub struct Resources {
    pub bindings: Bindings,
    pub pipelines: Pipelines,
    pub targets: RenderTargets,
    pub images: Images,
}

/// The buffers that hold one frame's data.
pub struct FrameBuffers {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub charts: wgpu::Buffer,
    pub uniforms_group: BindGroup,
}

/// Records the layers of one frame, in order.
pub struct PassRecorder<'a> {
    resources: &'a mut Resources,
    buffers: FrameBuffers,
    cache: &'a Cache,
    /// The last frame's pictures of the targets that this frame has not come to yet.
    last_pictures: BTreeMap<TargetName, RetainedPicture>,
    /// This frame's pictures so far, for the next frame.
    retained: &'a mut RetainedLayers,
    /// The finished picture of each layer so far. Its length is the index of the next layer.
    finished_layers: Vec<DeviceTexture>,
    /// The bind groups for indirect light that this frame has made. There are only a few.
    indirect_groups: Vec<(IndirectInputs, BindGroup)>,
}

impl<'a> PassRecorder<'a> {
    pub fn new(
        resources: &'a mut Resources,
        buffers: FrameBuffers,
        cache: &'a Cache,
        retained: &'a mut RetainedLayers,
    ) -> Self {
        PassRecorder {
            resources,
            buffers,
            cache,
            last_pictures: std::mem::take(&mut retained.pictures),
            retained,
            finished_layers: Vec::new(),
            indirect_groups: Vec::new(),
        }
    }

    /// Records the passes of the next layer.
    pub fn record_layer(&mut self, commands: &mut CommandEncoder, layer: &Layer, data: &LayerData) {
        let is_first_on = |name: &TargetName| !self.retained.pictures.contains_key(name);
        let mut picture = match layer.name.filter(is_first_on) {
            Some(name) => self.update_retained(commands, name, layer, data),
            None => {
                let role = Role::Resolved(self.finished_layers.len());
                let picture = self.resources.targets.get(role, data.target_size);
                self.record_triangles(commands, layer, data, &picture);
                picture
            }
        };
        if let Some(post) = &layer.post {
            picture = self.record_post(commands, post, &picture);
        }
        self.finished_layers.push(picture);
    }

    /// The texture that will hold the last layer, if there were any.
    pub fn into_output(mut self) -> Option<DeviceTexture> {
        self.finished_layers.pop()
    }

    /// The texture that holds the layer on the target `name`. It is drawn only if it has changed
    /// since the last frame.
    fn update_retained(
        &mut self,
        commands: &mut CommandEncoder,
        name: TargetName,
        layer: &Layer,
        data: &LayerData,
    ) -> DeviceTexture {
        let texture = match self.last_pictures.remove(&name) {
            Some(last) if last.digest == layer.digest => last.texture,
            last => {
                let reusable = last.filter(|last| last.texture.size() == data.target_size);
                let texture = match reusable {
                    Some(last) => last.texture,
                    None => create_picture(&self.resources.bindings, data.target_size),
                };
                self.record_triangles(commands, layer, data, &texture);
                texture
            }
        };

        let picture = RetainedPicture {
            digest: layer.digest,
            texture: texture.clone(),
        };
        self.retained.pictures.insert(name, picture);
        texture
    }

    /// Records the pass that draws a layer's triangles, and leaves its picture in `resolved`.
    fn record_triangles(
        &mut self,
        commands: &mut CommandEncoder,
        layer: &Layer,
        data: &LayerData,
        resolved: &DeviceTexture,
    ) {
        let kind = match layer.lighting {
            Some(_) if layer.is_depth_normals => DepthStencil::SingleSampleDepth,
            Some(_) => DepthStencil::Depth,
            None => DepthStencil::Stencil,
        };
        let mut target = |role| self.resources.targets.get(role, data.target_size);
        let multisampled = (!layer.is_depth_normals).then(|| target(Role::MultisampledColor));
        let depth_stencil = target(Role::DepthStencil(kind));

        let color = color_attachment(resolved, multisampled.as_ref(), layer.background);
        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color)],
            depth_stencil_attachment: Some(depth_stencil_attachment(&depth_stencil, kind)),
            ..Default::default()
        });
        pass.set_vertex_buffer(0, self.buffers.vertices.slice(..));
        pass.set_index_buffer(self.buffers.indices.slice(..), wgpu::IndexFormat::Uint32);
        self.bind_uniforms(&mut pass);
        bind_texture(&mut pass, GRADE_GROUP, &self.resources.images.placeholder);

        for call in &data.draw_calls {
            self.record_draw_call(&mut pass, call, kind);
        }
    }

    fn record_draw_call(&mut self, pass: &mut RenderPass, call: &DrawCall, kind: DepthStencil) {
        let source = match &call.source {
            Some(Source::Layer(index)) => self.finished_layers[*index].clone(),
            Some(Source::Image(image)) => self.resources.images.get(image, self.cache),
            None => self.resources.images.placeholder.clone(),
        };
        bind_texture(pass, SOURCE_GROUP, &source);
        self.bind_indirect(pass, &call.indirect);

        let pipelines = &mut self.resources.pipelines;
        pass.set_pipeline(pipelines.for_layer(call.shader, call.features, call.state, kind));
        pass.set_stencil_reference(call.state.clip_level.into());
        pass.draw_indexed(call.indices.clone(), 0, 0..1);
    }

    /// Records the pass that applies post effects to `input`, and returns its target.
    fn record_post(
        &mut self,
        commands: &mut CommandEncoder,
        post: &Post,
        input: &DeviceTexture,
    ) -> DeviceTexture {
        let role = Role::PostProcessed(self.finished_layers.len());
        let output = self.resources.targets.get(role, input.size());
        let grade_table = self.image_or_placeholder(post.grade.as_deref());

        let mut pass = commands.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(color_attachment(&output, None, PremulRgba::CLEAR))],
            ..Default::default()
        });
        self.bind_uniforms(&mut pass);
        bind_texture(&mut pass, SOURCE_GROUP, input);
        bind_texture(&mut pass, GRADE_GROUP, &grade_table);
        self.bind_indirect(&mut pass, &IndirectInputs::default());

        let features = ShaderFeatures {
            grade: post.grade.is_some(),
            ..ShaderFeatures::default()
        };
        pass.set_pipeline(self.resources.pipelines.for_post(features));

        // One triangle, which the vertex shader makes large enough to cover the target.
        pass.draw(0..3, 0..1);
        output
    }

    /// Binds the uniforms of the layer that is being recorded.
    fn bind_uniforms(&self, pass: &mut RenderPass) {
        let offset = (self.finished_layers.len() * size_of::<LayerUniforms>()) as u32;
        pass.set_bind_group(UNIFORMS_GROUP, &self.buffers.uniforms_group, &[offset]);
    }

    /// Binds the textures for indirect light. Each distinct bind group is made once in a frame.
    fn bind_indirect(&mut self, pass: &mut RenderPass, inputs: &IndirectInputs) {
        let known = self.indirect_groups.iter().find(|(key, _)| key == inputs);
        if let Some((_, group)) = known {
            pass.set_bind_group(INDIRECT_GROUP, group, &[]);
            return;
        }

        let atlas = self.image_or_placeholder(inputs.lightmap_atlas.as_deref());
        let group = self.resources.bindings.indirect_group(
            &atlas.view,
            &self.layer_or_placeholder(inputs.depth_normals_layer).view,
            &self.layer_or_placeholder(inputs.screen_light_layer).view,
            &self.buffers.charts,
        );
        pass.set_bind_group(INDIRECT_GROUP, &group, &[]);
        self.indirect_groups.push((inputs.clone(), group));
    }

    fn image_or_placeholder(&mut self, image: Option<&Texture>) -> DeviceTexture {
        match image {
            Some(image) => self.resources.images.get(image, self.cache),
            None => self.resources.images.placeholder.clone(),
        }
    }

    fn layer_or_placeholder(&self, index: Option<usize>) -> &DeviceTexture {
        match index {
            Some(index) => &self.finished_layers[index],
            None => &self.resources.images.placeholder,
        }
    }
}

fn bind_texture(pass: &mut RenderPass, group: u32, texture: &DeviceTexture) {
    pass.set_bind_group(group, texture.bind_group.as_ref(), &[]);
}

/// An attachment that starts as `background`, and leaves its picture in `output`. With
/// `multisampled`, it draws there, averages the samples into `output`, and then discards them.
fn color_attachment<'a>(
    output: &'a DeviceTexture,
    multisampled: Option<&'a DeviceTexture>,
    background: PremulRgba,
) -> wgpu::RenderPassColorAttachment<'a> {
    let [red, green, blue, alpha] = background.unit().map(f64::from);
    let load = LoadOp::Clear(wgpu::Color {
        r: red,
        g: green,
        b: blue,
        a: alpha,
    });
    let store = match multisampled {
        Some(_) => StoreOp::Discard,
        None => StoreOp::Store,
    };

    wgpu::RenderPassColorAttachment {
        view: &multisampled.unwrap_or(output).view,
        depth_slice: None,
        resolve_target: multisampled.map(|_| &output.view),
        ops: Operations { load, store },
    }
}

/// An attachment that starts empty, and is discarded when the pass ends.
fn depth_stencil_attachment(
    texture: &DeviceTexture,
    kind: DepthStencil,
) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view: &texture.view,
        depth_ops: Some(Operations {
            load: LoadOp::Clear(FARTHEST_DEPTH),
            store: StoreOp::Discard,
        }),
        stencil_ops: (kind == DepthStencil::Stencil).then_some(Operations {
            load: LoadOp::Clear(0),
            store: StoreOp::Discard,
        }),
    }
}
