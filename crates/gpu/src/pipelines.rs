//! Render pipelines. Each is built the first time that it is needed, and kept.

use crate::upload::Vertex;
use reelwright_draw::Blend;
use reelwright_draw::lower::{ClipStep, State};
use std::collections::BTreeMap;
use wgpu::{BlendFactor, CompareFunction, StencilOperation, TextureFormat};

/// Not an sRGB format: blending and the resolve work on encoded values.
pub(crate) const COLOR: TextureFormat = TextureFormat::Rgba8Unorm;
pub(crate) const SAMPLE_COUNT: u32 = 4;

/// The buffer that a layer tests against.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum TestBuffer {
    Depth,
    Clip,
    /// Depth, at one sample a pixel.
    Survey,
}

impl TestBuffer {
    pub fn sample_count(self) -> u32 {
        if self == TestBuffer::Survey {
            1
        } else {
            SAMPLE_COUNT
        }
    }

    pub fn format(self) -> TextureFormat {
        match self {
            TestBuffer::Depth | TestBuffer::Survey => TextureFormat::Depth32Float,
            TestBuffer::Clip => TextureFormat::Depth24PlusStencil8,
        }
    }
}

/// A fragment shader in `layer.wgsl` or `indirect.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Program {
    Solid,
    VertexColor,
    CelFlat,
    CelSmooth,
    CelPrinted,
    CelSkinned,
    Textured,
    Swept,
    Fringed,
    Card,
    Surveyed,
    Searched,
    Smoothed,
}

impl Program {
    fn entry_point(self) -> &'static str {
        match self {
            Program::Solid => "solid",
            Program::VertexColor => "vertex_color",
            Program::CelFlat => "cel_flat",
            Program::CelSmooth => "cel_smooth",
            Program::CelPrinted => "cel_printed",
            Program::CelSkinned => "cel_skinned",
            Program::Textured => "textured",
            Program::Swept => "swept",
            Program::Fringed => "fringed",
            Program::Card => "card",
            Program::Surveyed => "surveyed",
            Program::Searched => "searched",
            Program::Smoothed => "smoothed",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PipelineKey {
    Triangles(Program, State, TestBuffer),
    Post,
}

/// The parts of the shaders that a pipeline is built with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Needs {
    pub lamps: bool,
    pub brushwork: bool,
    pub haze: bool,
    pub grade: bool,
    pub lightmap: bool,
    pub gathered: bool,
}

pub(crate) struct Pipelines {
    device: wgpu::Device,
    module: wgpu::ShaderModule,
    layout: wgpu::PipelineLayout,
    pub uniforms_layout: wgpu::BindGroupLayout,
    pub source_layout: wgpu::BindGroupLayout,
    pub indirect_layout: wgpu::BindGroupLayout,
    built: BTreeMap<(PipelineKey, Needs), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn new(device: &wgpu::Device) -> Pipelines {
        let source = wgpu::ShaderSource::Wgsl(
            [
                reelwright_style::WGSL,
                include_str!("layer.wgsl"),
                include_str!("indirect.wgsl"),
            ]
            .concat()
            .into(),
        );
        let module = device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some("layer"),
            source,
        });
        let group_of = |types: &[wgpu::BindingType]| {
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
        };
        let buffer = |ty, has_dynamic_offset| wgpu::BindingType::Buffer {
            ty,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = wgpu::BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: false },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let uniforms_layout = group_of(&[buffer(wgpu::BufferBindingType::Uniform, true)]);
        let source_layout = group_of(&[texture]);
        let indirect_layout = group_of(&[
            texture,
            texture,
            texture,
            buffer(wgpu::BufferBindingType::Storage { read_only: true }, false),
        ]);
        let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: None,
            bind_group_layouts: &[
                Some(&uniforms_layout),
                Some(&source_layout),
                Some(&source_layout),
                Some(&indirect_layout),
            ],
            immediate_size: 0,
        });
        Pipelines {
            device: device.clone(),
            module,
            layout,
            uniforms_layout,
            source_layout,
            indirect_layout,
            built: BTreeMap::new(),
        }
    }

    pub fn get(&mut self, mut key: PipelineKey, needs: Needs) -> &wgpu::RenderPipeline {
        if let PipelineKey::Triangles(_, state, _) = &mut key {
            // The level is the stencil reference, which is set apart from the pipeline.
            state.clip_level = 0;
        }
        if !self.built.contains_key(&(key, needs)) {
            self.built.insert((key, needs), self.build(key, needs));
        }
        &self.built[&(key, needs)]
    }

    fn build(&self, key: PipelineKey, needs: Needs) -> wgpu::RenderPipeline {
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x2, 4 => Float32x3, 5 => Uint32];
        let step_mode = wgpu::VertexStepMode::Vertex;
        let corners = [Some(wgpu::VertexBufferLayout {
            array_stride: size_of::<Vertex>() as u64,
            step_mode,
            attributes: &attributes,
        })];
        let (entry_points, buffers, target, depth_stencil, count) = match key {
            PipelineKey::Post => (["cover", "post"], &corners[..0], COLOR.into(), None, 1),
            PipelineKey::Triangles(program, state, buffer) => (
                ["place", program.entry_point()],
                &corners[..],
                color_target(state),
                Some(tests(state, buffer)),
                buffer.sample_count(),
            ),
        };
        let constants = [
            ("HAS_LAMPS", needs.lamps),
            ("HAS_BRUSHWORK", needs.brushwork),
            ("HAS_HAZE", needs.haze),
            ("HAS_GRADE", needs.grade),
            ("HAS_LIGHTMAP", needs.lightmap),
            ("HAS_GATHERED", needs.gathered),
        ];
        let (module, constants) = (
            &self.module,
            &constants.map(|(name, is_on)| (name, f64::from(is_on))),
        );
        let options = || wgpu::PipelineCompilationOptions {
            constants,
            ..Default::default()
        };
        self.device
            .create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label: Some(entry_points[1]),
                layout: Some(&self.layout),
                vertex: wgpu::VertexState {
                    module,
                    entry_point: Some(entry_points[0]),
                    compilation_options: options(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState::default(),
                depth_stencil,
                multisample: wgpu::MultisampleState {
                    count,
                    ..Default::default()
                },
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry_points[1]),
                    compilation_options: options(),
                    targets: &[Some(target)],
                }),
                multiview_mask: None,
                cache: None,
            })
    }
}

fn color_target(state: State) -> wgpu::ColorTargetState {
    let factors = match state.blend {
        Blend::Opaque => None,
        Blend::Alpha => Some((BlendFactor::One, BlendFactor::OneMinusSrcAlpha)),
        Blend::Add => Some((BlendFactor::One, BlendFactor::One)),
        Blend::Multiply => Some((BlendFactor::Dst, BlendFactor::OneMinusSrcAlpha)),
        Blend::Screen => Some((BlendFactor::One, BlendFactor::OneMinusSrc)),
    };
    let blend = factors.map(|(src_factor, dst_factor)| {
        let both = wgpu::BlendComponent {
            src_factor,
            dst_factor,
            operation: wgpu::BlendOperation::Add,
        };
        wgpu::BlendState {
            color: both,
            alpha: both,
        }
    });
    let write_mask = if state.clip == ClipStep::Draw {
        wgpu::ColorWrites::ALL
    } else {
        wgpu::ColorWrites::empty()
    };
    wgpu::ColorTargetState {
        format: COLOR,
        blend,
        write_mask,
    }
}

fn tests(state: State, buffer: TestBuffer) -> wgpu::DepthStencilState {
    let pass_op = match state.clip {
        ClipStep::Draw => StencilOperation::Keep,
        ClipStep::Enter => StencilOperation::IncrementClamp,
        ClipStep::Leave => StencilOperation::DecrementClamp,
    };
    let face = wgpu::StencilFaceState {
        compare: CompareFunction::Equal,
        pass_op,
        ..wgpu::StencilFaceState::IGNORE
    };
    wgpu::DepthStencilState {
        format: buffer.format(),
        depth_write_enabled: Some(state.depth_write),
        depth_compare: Some(if state.depth_test {
            CompareFunction::GreaterEqual
        } else {
            CompareFunction::Always
        }),
        stencil: match buffer {
            TestBuffer::Depth | TestBuffer::Survey => wgpu::StencilState::default(),
            TestBuffer::Clip => wgpu::StencilState {
                front: face,
                back: face,
                read_mask: 0xff,
                write_mask: 0xff,
            },
        },
        bias: wgpu::DepthBiasState::default(),
    }
}
