//! `doctor`, which says what this machine can draw and encode with.

use crate::console::{counted, print};
use clap::Args;
use reelwright::{BUILD, Machine};

#[derive(Args)]
pub struct DoctorArgs {
    /// Print only the best hardware adapter, or nothing if there is none
    #[arg(long)]
    gpu: bool,
}

impl DoctorArgs {
    pub fn run(&self) -> anyhow::Result<()> {
        if self.gpu {
            return Machine::best_gpu().map_or(Ok(()), |gpu| print(&gpu));
        }
        describe_machine()
    }
}

/// Prints the version, the back ends that can be used, and the version of ffmpeg.
fn describe_machine() -> anyhow::Result<()> {
    let machine = Machine::detect();
    let version = env!("CARGO_PKG_VERSION");
    let mut lines = vec![format!("reelwright {version}, build {BUILD:.12}")];

    let threads = counted(machine.threads, "thread");
    let sets = machine.instruction_sets.join(", ");
    lines.push(format!("cpu:  {threads}; instruction sets {sets}"));

    for (number, adapter) in machine.adapters.iter().enumerate() {
        let kind = if adapter.hardware {
            "hardware"
        } else {
            "software"
        };
        lines.push(format!("wgpu: {number}: {}, {kind}", adapter.description));
    }
    if machine.adapters.is_empty() {
        lines.push("wgpu: no adapter; the cpu back end needs none".into());
    }

    let auto = if machine.has_hardware_adapter() {
        "wgpu"
    } else {
        "cpu"
    };
    lines.push(format!("auto: {auto}"));

    let ffmpeg = machine.ffmpeg_version.as_deref();
    let ffmpeg = ffmpeg.unwrap_or("not found; only .apng and .gif movies can be made");
    lines.push(format!("ffmpeg: {ffmpeg}"));
    print(&lines.join("\n"))
}
