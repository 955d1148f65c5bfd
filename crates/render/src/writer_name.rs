//! Names a *writer*, which is one command's use of one folder, so that a later command can tell
//! from the name of a leftover file whether its process has died.
//!
//! A name is `run-SYSTEM-PROCESS-RANDOM`. `SYSTEM` stands for the boot of the machine, the
//! container and the user, which is the scope in which the process id `PROCESS` can be looked up.
//! That needs Linux's `/proc`. Elsewhere a name is `run-RANDOM`, and no writer is known to be dead.

use reelwright_util::Digest;
use std::hash::{BuildHasher, RandomState};
use std::io::ErrorKind;
use std::path::Path;
use std::sync::LazyLock;

/// Starts the name of each file that Reelwright keeps for itself, temporary or not.
pub const PRIVATE_PREFIX: &str = "run-";

/// `run-SYSTEM-` for this process.
static SYSTEM_PREFIX: LazyLock<Option<String>> = LazyLock::new(|| {
    let read = |file| std::fs::read_to_string(file).ok();
    let boot_id = read("/proc/sys/kernel/random/boot_id")?;
    // Machines that are restored from one snapshot share a boot id.
    let host_name = read("/proc/sys/kernel/hostname")?;
    let namespace = std::fs::read_link("/proc/self/ns/pid").ok()?;
    // `/proc` may hide the processes of other users.
    let status = read("/proc/self/status")?;
    let user_ids = status.lines().find(|line| line.starts_with("Uid:"))?;

    let system = format!("{boot_id}{host_name}{}{user_ids}", namespace.display());
    let digest = Digest::of(system.as_bytes()).to_string();
    Some(format!("{PRIVATE_PREFIX}{digest:.12}-"))
});

/// A name that no other writer has.
pub fn new() -> String {
    let random = RandomState::new().hash_one(std::process::id());
    match (&*SYSTEM_PREFIX, std::fs::read_link("/proc/self")) {
        (Some(prefix), Ok(process_id)) => format!("{prefix}{}-{random:016x}", process_id.display()),
        _ => format!("{PRIVATE_PREFIX}{random:016x}"),
    }
}

/// Whether a file's name starts with that of a writer on this system whose process has ended.
pub fn is_of_dead_writer(file: &Path) -> bool {
    let Some(process_id) = local_process_id(file) else {
        return false;
    };
    // A zombie process keeps its folder in `/proc`, but has no program.
    let program = std::fs::read_link(format!("/proc/{process_id}/exe"));
    program.is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

fn local_process_id(file: &Path) -> Option<u32> {
    let name = file.file_name()?.to_str()?;
    let rest = name.strip_prefix(SYSTEM_PREFIX.as_ref()?)?;
    rest.split('-').next()?.parse().ok()
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use super::*;

    #[test]
    fn only_an_ended_process_of_this_system_is_known_to_be_dead() {
        let mut child = std::process::Command::new("true").spawn().unwrap();
        child.wait().unwrap();
        let is_dead = |name: String| is_of_dead_writer(Path::new(&name));
        let prefix = SYSTEM_PREFIX.as_ref().unwrap();

        assert!(is_dead(format!("{prefix}{}-0.part", child.id())));
        assert!(!is_dead(format!("run-elsewhere-{}-0.part", child.id())));
        assert!(!is_dead(new()));
    }
}
