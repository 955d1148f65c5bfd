//! Builds render pipelines, each of which is a pair of compiled shaders with its blend, depth and
//! stencil settings.
//!
//! Hundreds of combinations are possible, and a job uses few of them. So each is built the first
//! time that it is needed, and kept for as long as the device is open.

use crate::bindings::Bindings;
use crate::shader::{self, FragmentShader, ShaderFeatures};
use crate::shader_data::Vertex;
use crate::texture::{COLOR_FORMAT, DepthStencil};
use reelwright_draw::Blend;
use reelwright_draw::lower::{ClipStep, DrawState};
use std::collections::BTreeMap;
use wgpu::{BlendFactor, CompareFunction, RenderPipeline, StencilOperation};

/// What a pipeline draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    /// Some of a layer's triangles.
    Layer {
        shader: FragmentShader,
        state: DrawState,
        depth_stencil: DepthStencil,
    },
    /// The post effects, over a whole layer.
    Post,
}

/// A cache of the render pipelines of one device.
pub struct Pipelines {
    compiler: Compiler,
    built: BTreeMap<(Kind, ShaderFeatures), RenderPipeline>,
}

impl Pipelines {
    pub fn new(bindings: &Bindings) -> Pipelines {
        let descriptor = wgpu::ShaderModuleDescriptor {
            label: Some("reelwright"),
            source: wgpu::ShaderSource::Wgsl(shader::wgsl_source().into()),
        };
        let compiler = Compiler {
            device: bindings.device.clone(),
            module: bindings.device.create_shader_module(descriptor),
            layout: bindings.pipeline_layout(),
        };
        Pipelines {
            compiler,
            built: BTreeMap::new(),
        }
    }

    /// The pipeline for some of a layer's triangles. It does not include `state.clip_level`, which
    /// the caller must set as the pass's stencil reference.
    pub fn for_layer(
        &mut self,
        shader: FragmentShader,
        features: ShaderFeatures,
        mut state: DrawState,
        depth_stencil: DepthStencil,
    ) -> &RenderPipeline {
        state.clip_level = 0;
        let kind = Kind::Layer {
            shader,
            state,
            depth_stencil,
        };
        self.get(kind, features)
    }

    /// The pipeline for the post effects.
    pub fn for_post(&mut self, features: ShaderFeatures) -> &RenderPipeline {
        self.get(Kind::Post, features)
    }

    fn get(&mut self, kind: Kind, features: ShaderFeatures) -> &RenderPipeline {
        self.built
            .entry((kind, features))
            .or_insert_with(|| self.compiler.build(Settings::new(kind), features))
    }
}

/// The parts of a pipeline's description that depend on its [`Kind`].
struct Settings {
    vertex_entry: &'static str,
    fragment_entry: &'static str,
    vertex_buffers: &'static [Option<wgpu::VertexBufferLayout<'static>>],
    color_target: wgpu::ColorTargetState,
    depth_stencil: Option<wgpu::DepthStencilState>,
    sample_count: u32,
}

impl Settings {
    fn new(kind: Kind) -> Settings {
        match kind {
            Kind::Layer {
                shader,
                state,
                depth_stencil,
            } => Settings {
                vertex_entry: shader::LAYER_VERTEX_ENTRY,
                fragment_entry: shader.entry_point(),
                vertex_buffers: &[Some(Vertex::LAYOUT)],
                color_target: color_target(state),
                depth_stencil: Some(depth_stencil_state(state, depth_stencil)),
                sample_count: depth_stencil.sample_count(),
            },
            Kind::Post => Settings {
                vertex_entry: shader::POST_VERTEX_ENTRY,
                fragment_entry: shader::POST_FRAGMENT_ENTRY,
                vertex_buffers: &[],
                color_target: COLOR_FORMAT.into(),
                depth_stencil: None,
                sample_count: 1,
            },
        }
    }
}

/// What all pipelines are built from.
struct Compiler {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
}

impl Compiler {
    fn build(&self, settings: Settings, features: ShaderFeatures) -> RenderPipeline {
        let options = wgpu::PipelineCompilationOptions {
            constants: &features.overrides(),
            ..Default::default()
        };
        let descriptor = wgpu::RenderPipelineDescriptor {
            label: Some(settings.fragment_entry),
            layout: Some(&self.layout),
            vertex: wgpu::VertexState {
                module: &self.module,
                entry_point: Some(settings.vertex_entry),
                compilation_options: options.clone(),
                buffers: settings.vertex_buffers,
            },
            // A list of triangles, with no culling: back faces have already been culled on the CPU.
            primitive: wgpu::PrimitiveState::default(),
            depth_stencil: settings.depth_stencil,
            multisample: wgpu::MultisampleState {
                count: settings.sample_count,
                ..Default::default()
            },
            fragment: Some(wgpu::FragmentState {
                module: &self.module,
                entry_point: Some(settings.fragment_entry),
                compilation_options: options,
                targets: &[Some(settings.color_target)],
            }),
            multiview_mask: None,
            cache: None,
        };
        self.device.create_render_pipeline(&descriptor)
    }
}

fn color_target(state: DrawState) -> wgpu::ColorTargetState {
    // The shape of a clip path changes only the stencil buffer.
    let write_mask = match state.clip {
        ClipStep::Draw => wgpu::ColorWrites::ALL,
        ClipStep::Enter | ClipStep::Leave => wgpu::ColorWrites::empty(),
    };
    wgpu::ColorTargetState {
        format: COLOR_FORMAT,
        blend: blend_state(state.blend),
        write_mask,
    }
}

/// Each mode is `source * src_factor + destination * dst_factor`. Colours are premultiplied, so the
/// same factors serve for alpha.
fn blend_state(blend: Blend) -> Option<wgpu::BlendState> {
    let (src_factor, dst_factor) = match blend {
        Blend::Opaque => return None,
        Blend::Alpha => (BlendFactor::One, BlendFactor::OneMinusSrcAlpha),
        Blend::Add => (BlendFactor::One, BlendFactor::One),
        Blend::Multiply => (BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha),
        Blend::Screen => (BlendFactor::One, BlendFactor::OneMinusSrc),
    };
    let component = wgpu::BlendComponent {
        src_factor,
        dst_factor,
        operation: wgpu::BlendOperation::Add,
    };
    Some(wgpu::BlendState {
        color: component,
        alpha: component,
    })
}

fn depth_stencil_state(state: DrawState, buffer: DepthStencil) -> wgpu::DepthStencilState {
    // Depth is reversed, so greater is nearer.
    let depth_compare = if state.depth_test {
        CompareFunction::GreaterEqual
    } else {
        CompareFunction::Always
    };
    let stencil = match buffer {
        DepthStencil::Stencil => clip_stencil(state.clip),
        DepthStencil::Depth | DepthStencil::SingleSampleDepth => wgpu::StencilState::default(),
    };
    wgpu::DepthStencilState {
        format: buffer.format(),
        depth_write_enabled: Some(state.depth_write),
        depth_compare: Some(depth_compare),
        stencil,
        bias: wgpu::DepthBiasState::default(),
    }
}

/// Each sample's stencil value counts the clip paths that it is inside. A triangle touches only the
/// samples whose count equals the stencil reference.
fn clip_stencil(step: ClipStep) -> wgpu::StencilState {
    let pass_op = match step {
        ClipStep::Draw => StencilOperation::Keep,
        ClipStep::Enter => StencilOperation::IncrementClamp,
        ClipStep::Leave => StencilOperation::DecrementClamp,
    };
    let face = wgpu::StencilFaceState {
        compare: CompareFunction::Equal,
        pass_op,
        ..wgpu::StencilFaceState::IGNORE
    };
    wgpu::StencilState {
        front: face,
        back: face,
        read_mask: 0xff,
        write_mask: 0xff,
    }
}
