//! Chooses what draws the frames.

use reelwright_draw::lower::{Layer, lower};
use reelwright_draw::{Frame, Picture};
use reelwright_gpu::{AdapterSummary, Choice, Gpu, GpuError};
use reelwright_raster::{Held, Rasterizer};
use reelwright_spec::doc::Backend;
use reelwright_spec::result::{BackendUsed, Engine};
use reelwright_spec::{Code, Diagnostic};

/// A SHA-256 of the sources, the library and the lock file.
pub const BUILD: &str = env!("REELWRIGHT_BUILD");

/// An open back end.
pub enum Renderer {
    Cpu(Rasterizer),
    Wgpu(Box<Gpu>),
}

impl Renderer {
    pub fn open(backend: Backend) -> Result<Renderer, Box<Diagnostic>> {
        let gpu = |choice| Gpu::open(choice).map(|gpu| Renderer::Wgpu(Box::new(gpu)));
        match backend {
            Backend::Wgpu => gpu(Choice::Any).map_err(failure),
            Backend::Auto => {
                Ok(gpu(Choice::Hardware).unwrap_or(Renderer::Cpu(Rasterizer::fastest())))
            }
            _ => Ok(Renderer::Cpu(Rasterizer::fastest())),
        }
    }

    pub fn engine(&self) -> Engine {
        match self {
            Renderer::Cpu(rasterizer) => {
                Engine::new(BUILD, BackendUsed::Cpu, rasterizer.instruction_set().into())
            }
            Renderer::Wgpu(gpu) => {
                Engine::new(BUILD, BackendUsed::Wgpu, gpu.adapter().description.clone())
            }
        }
    }

    /// Draws `frame` by itself into `picture`, whose memory is used again.
    pub fn draw(&self, frame: &Frame, picture: &mut Picture) -> Result<(), Box<Diagnostic>> {
        self.draw_layers(&lower(frame, |_, _| false), &mut Held::default(), picture)
    }

    /// Draws a frame's layers. The CPU takes what it can from the frame that was last drawn with `held`.
    pub fn draw_layers(
        &self,
        layers: &[Layer],
        held: &mut Held,
        picture: &mut Picture,
    ) -> Result<(), Box<Diagnostic>> {
        match self {
            Renderer::Cpu(rasterizer) => rasterizer.draw(layers, held, picture),
            Renderer::Wgpu(gpu) => gpu.draw(layers, picture).map_err(failure)?,
        }
        Ok(())
    }
}

fn failure(error: GpuError) -> Box<Diagnostic> {
    let help = match error {
        GpuError::NoAdapter => {
            "use `--backend cpu`, or install a driver; on Debian, `mesa-vulkan-drivers` has a software one"
        }
        _ => "`--backend cpu` draws the same picture with no driver",
    };
    Diagnostic::new(Code::Backend, "/backend", error.to_string())
        .with_help(help)
        .into()
}

/// What this machine can draw with.
pub struct Machine {
    pub threads: usize,
    /// Fastest first.
    pub instruction_sets: Vec<&'static str>,
    /// Best first.
    pub adapters: Vec<AdapterSummary>,
    pub ffmpeg_version: Option<String>,
}

impl Machine {
    pub fn survey() -> Machine {
        Machine {
            threads: crate::crew::granted(),
            instruction_sets: Rasterizer::available()
                .iter()
                .map(Rasterizer::instruction_set)
                .collect(),
            adapters: reelwright_gpu::adapters(),
            ffmpeg_version: crate::movie::ffmpeg_version(),
        }
    }
}
