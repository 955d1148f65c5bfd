//! `doctor`, which says what this machine can draw and encode with.

use crate::console::{counted, print};
use reelwright::{BUILD, Machine};

/// Prints the version, the back ends that can be used, and the version of ffmpeg.
pub fn run() -> anyhow::Result<()> {
    let machine = Machine::detect();
    let version = env!("CARGO_PKG_VERSION");
    let mut lines = vec![format!("reelwright {version}, build {BUILD:.12}")];

    let threads = counted(machine.threads, "thread");
    let sets = machine.instruction_sets.join(", ");
    lines.push(format!("cpu:  {threads}; instruction sets {sets}"));

    for adapter in &machine.adapters {
        let kind = if adapter.hardware {
            "hardware"
        } else {
            "software"
        };
        lines.push(format!("wgpu: {}, {kind}", adapter.description));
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
