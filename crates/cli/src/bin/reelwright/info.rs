//! The commands that only tell what is built in, and what this machine has.

use crate::say::{counted, print};
use reelwright::{Code, Diagnostic, Error};
use reelwright_render::Machine;

pub fn library(entry: Option<String>) -> anyhow::Result<()> {
    let entries = reelwright_library::entries();
    let Some(entry) = entry else {
        return print(&entries.join("\n"));
    };
    let (shelf, name) = entry.rsplit_once('/').unwrap_or_default();
    let unknown = || {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            "",
            format!("the library has no `{entry}`"),
        );
        Error::BadJob(
            problem
                .with_help(reelwright_spec::diagnostic::suggest(&entry, &entries))
                .into(),
        )
    };
    print(reelwright_library::text(shelf, name).ok_or_else(unknown)?)
}

pub fn doctor() -> anyhow::Result<()> {
    let machine = Machine::survey();
    let mut lines = vec![
        format!(
            "reelwright {}, build {:.12}",
            env!("CARGO_PKG_VERSION"),
            reelwright_render::BUILD
        ),
        format!(
            "cpu:  {}; instruction sets {}",
            counted(machine.threads, "thread"),
            machine.instruction_sets.join(", ")
        ),
    ];
    let kind = |hardware: bool| if hardware { "hardware" } else { "software" };
    lines.extend(
        machine
            .adapters
            .iter()
            .map(|adapter| format!("wgpu: {}, {}", adapter.description, kind(adapter.hardware))),
    );
    lines.extend(
        machine
            .adapters
            .is_empty()
            .then(|| "wgpu: no adapter; the cpu back end needs none".into()),
    );
    lines.push(format!(
        "auto: {}",
        if machine.adapters.iter().any(|adapter| adapter.hardware) {
            "wgpu"
        } else {
            "cpu"
        }
    ));
    lines.push(format!(
        "ffmpeg: {}",
        machine
            .ffmpeg_version
            .as_deref()
            .unwrap_or("not found; only .apng and .gif movies can be made")
    ));
    print(&lines.join("\n"))
}
