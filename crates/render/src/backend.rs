//! Chooses the *back end*, which turns a draw list into pixels: the built-in rasteriser on the CPU,
//! or a graphics adapter through wgpu.

use crate::error::Outcome;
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
}

impl Renderer {
    /// Opens a back end. Only [`Backend::Wgpu`] can fail: `Auto` falls back to the CPU.
    pub fn open(backend: Backend) -> Outcome<Renderer> {
        let on_cpu = || Renderer::Cpu(Rasterizer::fastest());
        let on_gpu = |choice| Gpu::open(choice).map(|gpu| Renderer::Wgpu(Box::new(gpu)));
        match backend {
            Backend::Wgpu => on_gpu(Choice::Any).map_err(gpu_failure),
            // A software adapter is slower than the built-in rasteriser.
            Backend::Auto => Ok(on_gpu(Choice::Hardware).unwrap_or_else(|_| on_cpu())),
            _ => Ok(on_cpu()),
        }
    }

    /// How results and journals describe this back end and this build.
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
        _ => "`--backend cpu` draws the same picture with no driver",
    };
    let problem = Diagnostic::new(Code::Backend, "/backend", error.to_string());
    problem.with_help(help).into()
}
