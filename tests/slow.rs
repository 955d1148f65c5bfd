//! The checks that take minutes or need root: installing the program, running it on another
//! architecture, filling a real disk, and rendering on a real Slurm cluster.
//!
//! `cargo test` skips them. `.ci/test --slow` installs what they need and runs them too.
#![cfg(target_os = "linux")]

use crate::farm::{assert_as_one_run, farm, two_episodes};
use crate::support::*;
use crate::work_folder::{CommandOutput, PROGRAM, WorkFolder, hashes, signal, wait_until};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::Duration;

/// The target folder of the builds that these tests make. It is kept from one run to the next.
fn target_folder() -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("builds")
}

/// Prepares to run a Cargo `program` that builds into [`target_folder`].
fn cargo(program: impl AsRef<OsStr>, working_folder: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(working_folder)
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", target_folder());
    command
}

/// Makes Cargo rebuild this project's crates, but not their dependencies. It takes a git checkout
/// or a package never to change, and would otherwise reuse the crates of an earlier copy.
fn forget_own_builds() {
    let Ok(fingerprints) = target_folder().join("debug/.fingerprint").read_dir() else {
        return;
    };
    for entry in fingerprints.flatten() {
        if entry
            .file_name()
            .to_string_lossy()
            .starts_with("reelwright")
        {
            std::fs::remove_dir_all(entry.path()).unwrap();
        }
    }
}

/// Runs `cargo install` into `installed`. The build is unoptimised, which is quickest: the
/// question is only whether every file that the program needs is found.
fn install(folder: &WorkFolder, source_arguments: &[impl AsRef<OsStr>]) {
    forget_own_builds();

    let mut command = cargo("cargo", &folder.path(""));
    command.args(["install", "--debug", "--config", "profile.dev.opt-level=0"]);
    command.args(["--root", "installed"]);
    CommandOutput::of(command.args(source_arguments)).ok();
}

/// Asserts that the installed program renders the starter show as the program under test does.
fn assert_installed_program_works(folder: &WorkFolder) {
    let render = "render show/job.json --frames 30 --size 160x90 --backend cpu";
    folder.shell("installed/bin/reelwright init show").ok();

    let printed = folder
        .shell(&format!("installed/bin/reelwright {render} --json"))
        .ok();

    let installed = serde_json::from_str(&printed).unwrap();
    let expected = folder.result(&format!("{render} --out here"));
    assert_eq!(hashes(&installed), hashes(&expected));
}

#[test]
#[ignore = "slow"]
fn it_installs_from_a_git_url() {
    // The copy is a new repository, so that it holds changes that are not yet committed here.
    let folder = WorkFolder::with_empty_job();
    let copy = r#"
        mkdir source &&
        git -C "$1" ls-files -zco --exclude-standard |
            tar -C "$1" --null --ignore-failed-read -T - -c | tar -xC source &&
        cd source && git init -q && git add -A &&
        git -c user.name=test -c user.email=test@localhost commit -qm copy"#;
    CommandOutput::of(
        folder
            .command("bash")
            .args(["-c", copy, "copy"])
            .arg(repository()),
    )
    .ok();

    let url = format!("file://{}", folder.path("source").display());
    install(&folder, &["--locked", "--git", &url, "reelwright"]);
    std::fs::remove_dir_all(folder.path("source")).unwrap();

    assert_installed_program_works(&folder);
    let doctor = folder.shell("installed/bin/reelwright doctor").ok();
    assert!(
        doctor.contains(&reelwright_render::BUILD[..12]),
        "one commit is one build"
    );
}

#[test]
#[ignore = "slow"]
fn it_installs_from_its_packages() {
    let folder = WorkFolder::with_empty_job();
    // An earlier run may have left the package of a crate or a version that no longer exists.
    let packages = target_folder().join("package");
    if packages.exists() {
        std::fs::remove_dir_all(&packages).unwrap();
    }
    let package = [
        "package",
        "--workspace",
        "--locked",
        "--allow-dirty",
        "--no-verify",
    ];
    CommandOutput::of(cargo("cargo", &repository()).args(package)).ok();
    let unpack = r#"
        mkdir packages &&
        for package in "$1"/*.crate; do tar -xzf "$package" -C packages; done"#;
    CommandOutput::of(
        folder
            .command("bash")
            .args(["-c", unpack, "unpack"])
            .arg(packages),
    )
    .ok();

    // The unpacked packages stand in for a registry that has them.
    let version_suffix = format!("-{}", env!("CARGO_PKG_VERSION"));
    let mut arguments = vec![format!("--path=packages/reelwright{version_suffix}")];
    for package in folder.files("packages") {
        let name = package.trim_end_matches(&version_suffix);
        if name != "reelwright" {
            let path = folder.path("packages").join(&package);
            arguments.push(format!(
                "--config=patch.crates-io.{name}.path='{}'",
                path.display()
            ));
        }
    }
    install(&folder, &arguments);
    std::fs::remove_dir_all(folder.path("packages")).unwrap();

    assert_installed_program_works(&folder);
}

/// Cross-compiles the program for AArch64, and returns its path.
#[cfg(target_arch = "x86_64")]
fn build_for_aarch64() -> PathBuf {
    const TARGET: &str = "aarch64-unknown-linux-gnu";

    let toolchain: PathBuf = std::env::var_os("REELWRIGHT_CROSS_RUST")
        .expect("`.ci/test --slow` names a toolchain that has AArch64")
        .into();
    let mut build = cargo(toolchain.join("cargo"), &repository());
    build.env("RUSTC", toolchain.join("rustc"));
    build.env(
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
        "aarch64-linux-gnu-gcc",
    );
    build.args(["build", "--locked", "--release"]);
    CommandOutput::of(build.args(["--target", TARGET, "--bin", "reelwright"])).ok();

    target_folder().join(TARGET).join("release/reelwright")
}

/// The frames of the show `lighthouse` that have goldens, as a list for `--frames`.
#[cfg(target_arch = "x86_64")]
fn golden_frames_of_cold_open() -> String {
    let text = std::fs::read(crate::goldens::suite()).unwrap();
    let suite: serde_json::Value = serde_json::from_slice(&text).unwrap();
    let stills = suite["jobs"][0]["stills"].as_object().unwrap();
    let frames: Vec<_> = stills.values().map(ToString::to_string).collect();
    frames.join(",")
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "slow"]
fn the_cold_opens_golden_frames_have_the_same_hashes_on_aarch64() {
    let program = build_for_aarch64();
    let folder = WorkFolder::with(&show("lighthouse"));
    let emulator = || {
        let mut qemu = folder.command("qemu-aarch64");
        qemu.args(["-L", "/usr/aarch64-linux-gnu"]).arg(&program);
        qemu
    };
    let run_emulated =
        |arguments: &str| CommandOutput::of(emulator().args(arguments.split(' '))).ok();

    let frames = golden_frames_of_cold_open();
    let render = format!("render job.json --backend cpu --force --frames {frames}");
    run_emulated(&format!("{render} --out arm"));
    let emulated = folder.result_in("arm");
    let native = folder.result(&render);

    assert_eq!(hashes(&emulated), hashes(&native));
    assert_eq!(emulated.job_sha256, native.job_sha256);
    assert_eq!(emulated.engine.build, native.engine.build);
    assert_eq!(emulated.engine.adapter, "neon");
    assert_eq!(emulated.outputs.len(), 10);
    CommandOutput::of(
        emulator()
            .args(["golden", "check"])
            .arg(crate::goldens::suite()),
    )
    .ok();

    // Fitting Gaussian splats gives the same bytes too.
    let capture = "splat capture job.json --set bridge --views 8 --size 48x27 --out";
    let train = |name| format!("splat train {name} --steps 120 --max-splats 900 --out {name}.ply");
    run_emulated(&format!("{capture} theirs"));
    run_emulated(&train("theirs"));
    folder.run(&format!("{capture} ours")).ok();
    folder.run(&train("ours")).ok();
    assert!(folder.read("theirs.ply") == folder.read("ours.ply"));
}

#[test]
#[ignore = "slow"]
fn a_disk_that_is_really_full_exits_3() {
    let folder = WorkFolder::with(&episode(500));
    // The small disk is mounted in a namespace of its own, so it is gone when the script ends.
    let script = r#"
        mkdir out
        unshare -rm sh -c '
            mount -t tmpfs -o size=256k none out && "$0" render job.json
            echo $?
            "$0" merge job.json
            ls -A out/.reelwright' "$0""#;

    let run = folder.shell(script);

    assert!(run.out.starts_with("3\n"), "{}{}", run.out, run.err);
    run.assert_says("No space left");
    assert!(!run.out.contains(".part"), "{}", run.out);
}

/// The `slurm.conf` of two one-CPU nodes on loopback, which keep all their files in `folder`.
/// The second has the lower weight, and so gets the first task.
fn slurm_configuration(host: &str, user: &str, folder: &str) -> String {
    format!(
        "\
ClusterName=test
SlurmctldHost={host}(127.0.0.1)
SlurmctldPort=16817
SlurmUser={user}
SlurmdUser={user}
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
AuthType=auth/munge
MpiDefault=none
MailProg=/bin/true
AuthInfo=socket={folder}/munge.sock,cred_expire=10
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/%n
SlurmctldPidFile={folder}/control.pid
SlurmdPidFile={folder}/%n.pid
SlurmctldLogFile={folder}/control.log
SlurmdLogFile={folder}/%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SlurmdTimeout=10
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SlurmdParameters=config_overrides
ReturnToService=2
SchedulerParameters=batch_sched_delay=0,sched_interval=2
Licenses=seat:9
NodeName=DEFAULT CPUs=1 RealMemory=4000 TmpDisk=4000 Features=fast
NodeName=n1 NodeHostname={host} NodeAddr=127.0.0.1 Port=16821 Weight=2
NodeName=n2 NodeHostname={host} NodeAddr=127.0.0.1 Port=16822 Weight=1
PartitionName=render Nodes=n1,n2 Default=YES State=UP
"
    )
}

/// A running Slurm cluster of two nodes, `n1` and `n2`. It is stopped on drop.
struct Cluster<'a> {
    folder: &'a WorkFolder,
    /// MUNGE (which authenticates Slurm's messages), the controller, `n1` and `n2`, in that order.
    daemons: Vec<Child>,
}

impl<'a> Cluster<'a> {
    fn start(folder: &'a WorkFolder) -> Self {
        let host = folder.shell("hostname -s").ok().trim().to_owned();
        let user = folder.shell("id -un").ok().trim().to_owned();
        // Slurm listens on whatever the host's name resolves to.
        let addresses = folder.shell(&format!("getent ahostsv4 {host}")).ok();
        assert!(
            addresses.starts_with("127."),
            "the host's name must resolve to loopback"
        );

        let files = folder.path("slurm").display().to_string();
        folder.write(
            "slurm/slurm.conf",
            slurm_configuration(&host, &user, &files),
        );
        let prepare = "
            chmod 755 . slurm
            mkdir slurm/state slurm/n1 slurm/n2
            /usr/sbin/mungekey -c -k slurm/munge.key";
        folder.shell(prepare).ok();

        let mut cluster = Self {
            folder,
            daemons: Vec::new(),
        };
        cluster.start_daemon(&format!(
            "munged -F --socket={files}/munge.sock --key-file={files}/munge.key \
             --pid-file={files}/munge.pid --seed-file={files}/munge.seed"
        ));
        wait_until("munge", || folder.path("slurm/munge.sock").exists());

        for daemon in ["slurmctld -D -c", "slurmd -D -N n1", "slurmd -D -N n2"] {
            cluster.start_daemon(daemon);
        }
        wait_until("both nodes", || {
            cluster.query("sinfo -hN -o %T") == "idle\nidle\n"
        });
        cluster
    }

    /// Prepares to run a command line, split at each space, against this cluster.
    fn command(&self, line: &str) -> Command {
        let mut words = line.split(' ');
        let mut command = self.folder.command(words.next().unwrap());
        command
            .args(words)
            .env("SLURM_CONF", self.folder.path("slurm/slurm.conf"));
        command
    }

    fn start_daemon(&mut self, line: &str) {
        let mut command = self.command(&format!("/usr/sbin/{line}"));
        command.stdout(Stdio::null()).stderr(Stdio::null());
        self.daemons.push(command.spawn().unwrap());
    }

    /// What a Slurm command prints. It pauses first, so that polling does not flood the controller.
    fn query(&self, line: &str) -> String {
        std::thread::sleep(Duration::from_millis(100));
        CommandOutput::of(&mut self.command(line)).out
    }

    fn kill_daemon_of_second_node(&mut self) {
        self.daemons.last_mut().unwrap().kill().unwrap();
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            let is_running = matches!(daemon.try_wait(), Ok(None));
            if is_running {
                signal("TERM", daemon.id());
                _ = daemon.wait();
            }
        }
    }
}

/// Stands in for `reelwright`. On the second node it suspends the program once a few frames are
/// written, so that the task cannot end before the node is killed. It then lists in `stalled` the
/// ids of the task's processes, and of the Slurm process that watches them.
const STALLING_WRAPPER: &str = r#"#!/usr/bin/env bash
[[ "$SLURMD_NODENAME" == n2 ]] || exec "$PROGRAM" "$@"
"$PROGRAM" "$@" &
until (($(awk '/^wchar/ {print $2}' /proc/$!/io) > 3000000)); do sleep 0.05; done
kill -STOP $!
echo "$(cut -d' ' -f4 /proc/$PPID/stat) $PPID $$ $!" >stalled.part && mv stalled.part stalled
wait"#;

/// Options of `sbatch`, and how `scontrol` shows each on a job that has it.
const SBATCH_OPTIONS: [(&str, &str); 9] = [
    ("--time=17", "TimeLimit=00:17:00"),
    ("--mem=1536", "MinMemoryNode=1.50G"),
    ("--tmp=1536", "MinTmpDiskNode=1.50G"),
    ("--constraint=fast", "Features=fast"),
    ("--reservation=premiere", "Reservation=premiere"),
    ("--licenses=seat:1", "Licenses=seat:1"),
    ("--nice=5", "Nice=5"),
    ("--comment=final", "Comment=final"),
    ("--output=logs/%A_%a.log", "/logs/"),
];

#[test]
#[ignore = "slow"]
fn a_slurm_array_survives_a_node_that_is_killed_midway_and_its_merge_keeps_its_options() {
    let (folder, jobs) = two_episodes(360);
    let script = farm(&folder, "slurm", &jobs, "--chunk 90 --size 1280x720");
    folder.write("farm.sh", script);
    let mut cluster = Cluster::start(&folder);
    folder.write("stall", STALLING_WRAPPER);
    folder.shell("chmod +x stall && mkdir logs").ok();
    let mut reserve = cluster.command(
        "scontrol create reservation ReservationName=premiere StartTime=now Duration=60 Nodes=ALL",
    );
    let user = folder.shell("id -un").ok();
    CommandOutput::of(reserve.arg(format!("Users={}", user.trim()))).ok();

    let mut submit = cluster.command("sbatch");
    submit.args(SBATCH_OPTIONS.map(|(option, _)| option));
    submit.arg("farm.sh");
    submit.env("REELWRIGHT", folder.path("stall"));
    CommandOutput::of(submit.env("PROGRAM", PROGRAM)).ok();
    wait_until("some frames from the second node", || {
        folder.path("stalled").exists()
    });

    cluster.kill_daemon_of_second_node();
    folder.shell("kill -9 $(cat stalled)").ok();
    wait_until("the merge", || {
        let ended_jobs = cluster.query("squeue -h -t completed,failed -o %j");
        ended_jobs.contains("reelwright-merge")
    });

    let slurm_jobs = cluster.query("scontrol -o show jobs");
    let is_first_task = |job: &&str| job.contains("ArrayTaskId=0 JobName=reelwright ");
    let first_task = slurm_jobs.lines().find(is_first_task).unwrap();
    assert!(first_task.contains("Restarts=1"), "{slurm_jobs}");
    assert_eq!(slurm_jobs.matches("JobName=reelwright-merge").count(), 1);
    for slurm_job in slurm_jobs.lines() {
        assert!(slurm_job.contains("JobState=COMPLETED"), "{slurm_jobs}");
        for (_, shown) in SBATCH_OPTIONS {
            assert!(slurm_job.contains(shown), "no {shown} in {slurm_job}");
        }
    }
    // Only the attempt that was killed submitted a merge, so its log has been kept.
    assert!(
        folder
            .read_text("logs/1_0.log")
            .contains("Submitted batch job")
    );
    assert_as_one_run(&folder, &jobs, "--size 1280x720");

    // This cluster has no GPU. So it refuses chunks on wgpu, and would accept their merge.
    folder.write("gpu.sh", farm(&folder, "slurm", &jobs, "--backend wgpu"));
    let trial = |line: &str| CommandOutput::of(&mut cluster.command(line));
    assert_ne!(trial("sbatch --hold gpu.sh").status, 0);
    trial("sbatch --hold --gres=none gpu.sh").ok();
}
