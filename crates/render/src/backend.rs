//! Chooses the *back end*, which turns a draw list into pixels: the built-in rasteriser on the CPU,
//! or a graphics adapter through wgpu.

use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_draw::lower::{Layer, lower};
use reelwright_draw::{Frame, Picture};
use reelwright_gpu::{Choice, Gpu, GpuError};
use reelwright_raster::{Rasterizer, RetainedLayers};
use reelwright_spec::doc::Backend;
use reelwright_spec::result::{BackendUsed, Engine};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{Cache, SizePx};

/// The build id: a SHA-256 of the sources, the library and the lock file, in hexadecimal.
pub const BUILD: &str = env!("REELWRIGHT_BUILD");

/// An open back end. Threads may share it.
pub enum Renderer {
    Cpu(Rasterizer),
    Wgpu(Box<Gpu>),
    /// A GPU that `auto` chose. A frame that turns out not to fit it is drawn on the CPU.
    Auto(Box<Gpu>),
}

impl Renderer {
    /// Opens a back end, for pictures of any size.
    pub fn open(backend: Backend) -> Outcome<Renderer> {
        Renderer::open_on(backend, None, None)
    }

    /// Opens the back end that a job asks for, on an adapter that has room for its pictures.
    pub fn open_for(show: &Show) -> Outcome<Renderer> {
        let backend = show.backend.unwrap_or_default();
        Renderer::open_on(backend, show.adapter.as_deref(), Some(show.output.size()))
    }

    /// `Auto` falls back to the CPU. It fails only if an adapter is named that the machine lacks.
    pub(crate) fn open_on(
        backend: Backend,
        adapter: Option<&str>,
        size: Option<SizePx>,
    ) -> Outcome<Renderer> {
        let on_cpu = Renderer::Cpu(Rasterizer::fastest());
        let open_gpu = |choice| Gpu::open(choice, adapter, size).map(Box::new);
        match backend {
            Backend::Wgpu => open_gpu(Choice::Any)
                .map(Renderer::Wgpu)
                .map_err(gpu_failure),
            // A software adapter is slower than the built-in rasteriser.
            Backend::Auto => match open_gpu(Choice::Hardware) {
                Ok(gpu) => Ok(Renderer::Auto(gpu)),
                Err(error @ GpuError::UnknownAdapter { .. }) => Err(gpu_failure(error)),
                Err(_) => Ok(on_cpu),
            },
            _ => Ok(on_cpu),
        }
    }

    /// How results and journals describe this back end and this build.
    pub fn engine(&self) -> Engine {
        match self {
            Renderer::Cpu(rasterizer) => {
                Engine::new(BUILD, BackendUsed::Cpu, rasterizer.instruction_set().into())
            }
            Renderer::Wgpu(gpu) | Renderer::Auto(gpu) => {
                Engine::new(BUILD, BackendUsed::Wgpu, gpu.adapter().description.clone())
            }
        }
    }

    /// Draws one frame, with no layers retained from another. wgpu keeps the textures that it
    /// uploads in `cache`.
    pub fn picture_of(&self, frame: &Frame, cache: &Cache) -> Outcome<Picture> {
        let layers = lower(frame, |_, _| false);
        let mut picture = Picture::transparent(SizePx::new(0, 0));
        self.draw_lowered(&layers, cache, &mut RetainedLayers::default(), &mut picture)?;
        Ok(picture)
    }

    /// Draws a frame that has been *lowered* to layers of projected polygons into `picture`, which
    /// is resized to suit. The CPU keeps layers in `retained`, and does not draw again those that
    /// the next frame shares.
    pub fn draw_lowered(
        &self,
        layers: &[Layer],
        cache: &Cache,
        retained: &mut RetainedLayers,
        picture: &mut Picture,
    ) -> Outcome<()> {
        match self {
            Renderer::Cpu(rasterizer) => rasterizer.draw(layers, retained, picture),
            Renderer::Wgpu(gpu) => gpu
                .draw_frame(layers, cache, picture)
                .map_err(gpu_failure)?,
            Renderer::Auto(gpu) => match gpu.draw_frame(layers, cache, picture) {
                // Nothing is retained, since the GPU needs every layer of the next frame in full.
                Err(GpuError::DoesNotFit { .. }) => {
                    Rasterizer::fastest().draw(layers, &mut RetainedLayers::default(), picture);
                }
                outcome => outcome.map_err(gpu_failure)?,
            },
        }
        Ok(())
    }
}

fn gpu_failure(error: GpuError) -> Box<Diagnostic> {
    let help = match error {
        GpuError::NoAdapter => {
            "use `--backend cpu`, or install a driver; on Debian, `mesa-vulkan-drivers` has a \
             software one"
        }
        GpuError::UnknownAdapter { .. } => {
            "give one of those numbers, or part of one of those names"
        }
        GpuError::DoesNotFit { .. } => {
            "use `--backend cpu`, a smaller `--size`, or another `--adapter`"
        }
        _ => "`--backend cpu` draws the same picture with no driver",
    };
    let problem = Diagnostic::new(Code::Backend, "/backend", error.to_string());
    problem.with_help(help).into()
}
