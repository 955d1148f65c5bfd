//! Finds out what this machine can draw and encode with, for `reelwright doctor`.

use reelwright_gpu::AdapterSummary;
use reelwright_raster::Rasterizer;
use reelwright_util::cpus;

/// What this machine can draw and encode with.
#[non_exhaustive]
pub struct Machine {
    /// The CPUs that this process is granted.
    pub threads: usize,
    /// The vector instruction sets that the CPU back end can use, fastest first.
    pub instruction_sets: Vec<&'static str>,
    /// The graphics adapters, best first. An adapter's number is its index here.
    pub adapters: Vec<AdapterSummary>,
    /// The version of the ffmpeg on the `PATH`, if there is one.
    pub ffmpeg_version: Option<String>,
}

impl Machine {
    /// Asks the operating system, the graphics drivers and ffmpeg.
    pub fn detect() -> Machine {
        let rasterizers = Rasterizer::available();
        Machine {
            threads: cpus::granted().get(),
            instruction_sets: rasterizers
                .iter()
                .map(Rasterizer::instruction_set)
                .collect(),
            adapters: reelwright_gpu::adapters(),
            ffmpeg_version: reelwright_media::movie::ffmpeg_version(),
        }
    }

    /// Whether there is any sign of a GPU. It loads no driver, and so takes no time or memory.
    pub fn may_have_gpu() -> bool {
        reelwright_gpu::may_have_hardware()
    }

    /// The description of the best hardware adapter, if there is one. This loads every driver.
    pub fn best_gpu() -> Option<String> {
        let mut adapters = reelwright_gpu::adapters().into_iter();
        Some(adapters.find(|adapter| adapter.hardware)?.description)
    }

    /// Whether the back end `auto` would choose wgpu, for a job that fits the adapter.
    pub fn has_hardware_adapter(&self) -> bool {
        self.adapters.iter().any(|adapter| adapter.hardware)
    }
}
