//! Chooses the *back end*, which turns a draw list into pixels: the built-in rasteriser on the CPU,
//! or a graphics adapter through wgpu.

use crate::error::Outcome;
use reelwright_compile::Show;
use reelwright_draw::lower::{Layer, SpareCorners, lower_reusing};
use reelwright_draw::{Frame, Picture};
use reelwright_gpu::{Choice, FrameInFlight, Gpu, GpuError};
use reelwright_raster::Rasterizer;
use reelwright_spec::doc::Backend;
use reelwright_spec::result::{BackendUsed, Engine};
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::cache::DEFAULT_BUDGET_MB;
use reelwright_util::{Cache, HeapBytes, SizePx};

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
        let mut picture = Picture::transparent(SizePx::new(0, 0));
        self.draw(frame, cache, &mut Retained::default(), &mut picture)?;
        Ok(picture)
    }

    /// Draws a frame into `picture`, which is resized to suit. Layers that it shares with the last
    /// frame that was drawn with `retained` are not drawn again.
    pub fn draw(
        &self,
        frame: &Frame,
        cache: &Cache,
        retained: &mut Retained,
        picture: &mut Picture,
    ) -> Outcome<()> {
        let layers = retained.lower(frame);
        match self.start(layers, cache, retained, picture) {
            Some(submitted) => {
                self.finish(submitted, self.may_fall_back().then_some(frame), picture)
            }
            None => Ok(()),
        }
    }

    /// The first half of [`Renderer::draw`], given what `retained` has [lowered](Retained::lower).
    /// The CPU draws the whole picture now, and gives `None`. A GPU leaves `picture` alone, and
    /// draws while the caller does other work.
    pub(crate) fn start(
        &self,
        layers: Vec<Layer>,
        cache: &Cache,
        retained: &mut Retained,
        picture: &mut Picture,
    ) -> Option<Submitted<'_>> {
        let submitted = match self {
            Renderer::Cpu(rasterizer) => {
                rasterizer.draw(&layers, &mut retained.on_cpu, picture);
                None
            }
            Renderer::Wgpu(gpu) | Renderer::Auto(gpu) => Some(Submitted {
                gpu,
                in_flight: gpu.submit(&layers, cache, &mut retained.on_gpu),
            }),
        };
        retained.spare_corners.recycle(layers);
        submitted
    }

    /// Whether a frame that does not fit the GPU is drawn on the CPU.
    pub(crate) fn may_fall_back(&self) -> bool {
        matches!(self, Renderer::Auto(_))
    }

    /// The second half of [`Renderer::draw`]: waits for the frame, and copies it into `picture`. If
    /// it does not fit the GPU, the CPU draws any `fallback`.
    pub(crate) fn finish(
        &self,
        submitted: Submitted,
        fallback: Option<&Frame>,
        picture: &mut Picture,
    ) -> Outcome<()> {
        let Submitted { gpu, in_flight } = submitted;
        let read = in_flight.and_then(|in_flight| gpu.read(in_flight, picture));
        match (read, fallback) {
            (Err(GpuError::DoesNotFit { .. }), Some(frame)) => {
                let on_cpu = Renderer::Cpu(Rasterizer::fastest());
                *picture = on_cpu.picture_of(frame, &Cache::new(0))?;
                Ok(())
            }
            (read, _) => read.map_err(gpu_failure),
        }
    }
}

/// A frame that a GPU has been asked to draw.
pub(crate) struct Submitted<'a> {
    gpu: &'a Gpu,
    in_flight: Result<FrameInFlight, GpuError>,
}

/// What a back end keeps from one frame for the next, such as a character's drawing. Each thread
/// has its own, and uses it with one [`Renderer`].
pub struct Retained {
    on_cpu: reelwright_raster::RetainedLayers,
    on_gpu: reelwright_gpu::RetainedLayers,
    spare_corners: SpareCorners,
}

impl Default for Retained {
    fn default() -> Retained {
        Retained::with_budget(u64::from(DEFAULT_BUDGET_MB) << 20)
    }
}

impl Retained {
    /// `budget_bytes` is the most that the CPU keeps.
    pub(crate) fn with_budget(budget_bytes: u64) -> Retained {
        Retained {
            on_cpu: reelwright_raster::RetainedLayers::with_budget(budget_bytes),
            on_gpu: reelwright_gpu::RetainedLayers::default(),
            spare_corners: SpareCorners::default(),
        }
    }

    /// *Lowers* a frame to layers of projected polygons. Those that are retained are left empty.
    pub fn lower(&mut self, frame: &Frame) -> Vec<Layer> {
        let is_retained =
            |name, digest| self.on_cpu.has(name, digest) || self.on_gpu.has(name, digest);
        lower_reusing(frame, is_retained, &mut self.spare_corners)
    }
}

impl HeapBytes for Retained {
    fn heap_bytes(&self) -> usize {
        self.on_cpu.heap_bytes() + self.on_gpu.heap_bytes() + self.spare_corners.heap_bytes()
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
