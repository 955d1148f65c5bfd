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
    /// The graphics adapters, best first.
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

    /// Whether the back end `auto` would choose wgpu.
    pub fn has_hardware_adapter(&self) -> bool {
        self.adapters.iter().any(|adapter| adapter.hardware)
    }
}
