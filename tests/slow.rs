//! The checks that take minutes, or need root. `.ci/test --slow` installs what they need and runs them too.
#![cfg(target_os = "linux")]

use crate::desk::{Desk, PROGRAM, Ran, hashes, signal, wait_until};
use crate::farm::{assert_as_one_run, farm, two_episodes};
use crate::support::*;
use reelwright::RenderResult;
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};

fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Cargo, as it is outside a test.
fn cargo(program: &Path, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(folder)
        .env("CARGO_INCREMENTAL", "0")
        .env("CARGO_TARGET_DIR", scratch("builds"));
    command
}

/// A plain build is the quickest, and it is the finding of files that is in question.
fn install(desk: &Desk, arguments: &[&str]) {
    // Cargo takes a checkout never to change, and would use the crates of an earlier copy. Dependencies may stay.
    let fingerprints = scratch("builds/debug/.fingerprint")
        .read_dir()
        .into_iter()
        .flatten()
        .flatten();
    for own in fingerprints.filter(|entry| {
        entry
            .file_name()
            .to_string_lossy()
            .starts_with("reelwright")
    }) {
        std::fs::remove_dir_all(own.path()).unwrap();
    }
    let mut command = cargo("cargo".as_ref(), &desk.path(""));
    Ran::of(
        command
            .args([
                "install",
                "--debug",
                "--config",
                "profile.dev.opt-level=0",
                "--root",
                "installed",
            ])
            .args(arguments),
    )
    .ok();
}

fn assert_installed_program_works(desk: &Desk) {
    let commands = "installed/bin/reelwright init show && installed/bin/reelwright render show/job.json --frames 30 --size 160x90 --backend cpu --json > found";
    desk.shell(commands).ok();
    let found: RenderResult = serde_json::from_slice(&desk.read("found")).unwrap();
    assert_eq!(
        hashes(&found),
        hashes(
            &desk.result("render show/job.json --frames 30 --size 160x90 --backend cpu --out here")
        )
    );
}

#[test]
#[ignore = "slow"]
fn it_installs_from_a_git_url() {
    let desk = Desk::with(&json!({}));
    let copy = "mkdir source && git -C \"$1\" ls-files -zco --exclude-standard | tar -C \"$1\" --null --ignore-failed-read -T - -c | tar -xC source &&
        cd source && git init -q && git add -A && git -c user.name=test -c user.email=test@localhost commit -qm copy";
    Ran::of(
        desk.command("bash")
            .args(["-c", copy, "copy"])
            .arg(repository()),
    )
    .ok();
    install(
        &desk,
        &[
            "--locked",
            "--git",
            &format!("file://{}", desk.path("source").display()),
            "reelwright",
        ],
    );
    std::fs::remove_dir_all(desk.path("source")).unwrap();
    assert_installed_program_works(&desk);
    assert!(
        desk.shell("installed/bin/reelwright doctor")
            .ok()
            .contains(&reelwright_render::BUILD[..12]),
        "one commit is one build"
    );
}

#[test]
#[ignore = "slow"]
fn it_installs_from_its_packages() {
    let desk = Desk::with(&json!({}));
    Ran::of(cargo("cargo".as_ref(), &repository()).args([
        "package",
        "--workspace",
        "--locked",
        "--allow-dirty",
        "--no-verify",
    ]))
    .ok();
    let unpack = "mkdir packages && for package in \"$1\"/package/*.crate; do tar -xzf \"$package\" -C packages; done";
    Ran::of(
        desk.command("bash")
            .args(["-c", unpack, "unpack"])
            .arg(scratch("builds")),
    )
    .ok();
    // The packages stand in for a registry that has them.
    let suffix = format!("-{}", env!("CARGO_PKG_VERSION"));
    let patch = |folder: &String| {
        format!(
            "--config=patch.crates-io.{}.path='{}'",
            folder.trim_end_matches(&suffix),
            desk.path("packages").join(folder).display()
        )
    };
    let (program, mut arguments) = (
        format!("reelwright{suffix}"),
        vec![format!("--path=packages/reelwright{suffix}")],
    );
    arguments.extend(
        desk.files("packages")
            .iter()
            .filter(|folder| **folder != program)
            .map(patch),
    );
    install(
        &desk,
        &arguments.iter().map(String::as_str).collect::<Vec<_>>(),
    );
    std::fs::remove_dir_all(desk.path("packages")).unwrap();
    assert_installed_program_works(&desk);
}

#[cfg(target_arch = "x86_64")]
#[test]
#[ignore = "slow"]
fn the_cold_opens_golden_frames_have_the_same_hashes_on_aarch64() {
    const TARGET: &str = "aarch64-unknown-linux-gnu";
    let toolchain = PathBuf::from(
        std::env::var_os("REELWRIGHT_CROSS_RUST")
            .expect("`.ci/test --slow` names a toolchain that has AArch64"),
    );
    let mut build = cargo(&toolchain.join("cargo"), &repository());
    build.env("RUSTC", toolchain.join("rustc")).env(
        "CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER",
        "aarch64-linux-gnu-gcc",
    );
    Ran::of(build.args([
        "build",
        "--locked",
        "--release",
        "--target",
        TARGET,
        "--bin",
        "reelwright",
    ]))
    .ok();
    let desk = Desk::with(&show("lighthouse"));
    let emulated = |arguments: &[&str]| {
        let program = scratch("builds").join(TARGET).join("release/reelwright");
        Ran::of(
            desk.command("qemu-aarch64")
                .args(["-L", "/usr/aarch64-linux-gnu"])
                .arg(program)
                .args(arguments),
        )
        .ok()
    };
    let suite: Value =
        serde_json::from_slice(&std::fs::read(crate::goldens::suite()).unwrap()).unwrap();
    let frames: Vec<_> = suite["jobs"][0]["stills"]
        .as_object()
        .unwrap()
        .values()
        .map(Value::to_string)
        .collect();
    let render = format!(
        "render job.json --backend cpu --force --frames {}",
        frames.join(",")
    );
    emulated(
        &render
            .split(' ')
            .chain(["--out", "arm"])
            .collect::<Vec<_>>(),
    );
    let (arm, here) = (desk.result_in("arm"), desk.result(&render));
    assert_eq!(
        (hashes(&arm), arm.job_sha256, arm.engine.build),
        (hashes(&here), here.job_sha256, here.engine.build)
    );
    assert!(arm.engine.adapter == "neon" && arm.outputs.len() == 10);
    emulated(&["golden", "check", crate::goldens::suite().to_str().unwrap()]);
    let capture = "splat capture job.json --set bridge --views 8 --size 48x27 --out";
    let commands = |name: &str| {
        [
            format!("{capture} {name}"),
            format!("splat train {name} --steps 120 --max-splats 900 --out {name}.ply"),
        ]
    };
    commands("theirs")
        .iter()
        .for_each(|command| _ = emulated(&Vec::from_iter(command.split(' '))));
    commands("ours")
        .iter()
        .for_each(|command| _ = desk.run(command).ok());
    assert!(desk.read("theirs.ply") == desk.read("ours.ply"));
}

#[test]
#[ignore = "slow"]
fn a_disk_that_is_really_full_exits_3() {
    let desk = Desk::with(&episode(500));
    let ran = desk.shell("mkdir out; unshare -rm sh -c 'mount -t tmpfs -o size=256k none out && \"$0\" render job.json; echo $?; \"$0\" merge job.json; ls -A out/.reelwright' \"$0\"");
    assert!(
        ran.out.starts_with("3\n")
            && ran.err.contains("No space left")
            && !ran.out.contains(".part"),
        "{}{}",
        ran.out,
        ran.err
    );
}

/// Two Slurm nodes on loopback, with all of their files in one folder.
struct Cluster<'a> {
    desk: &'a Desk,
    daemons: Vec<Child>,
}

impl<'a> Cluster<'a> {
    fn start(desk: &'a Desk) -> Cluster<'a> {
        let host = desk.shell("hostname -s").ok().trim().to_owned();
        // Slurm listens on whatever the host's name resolves to.
        assert!(
            desk.shell(&format!("getent ahostsv4 {host}"))
                .ok()
                .starts_with("127."),
            "the host's name must resolve to loopback"
        );
        let (folder, user) = (
            desk.path("slurm").display().to_string(),
            desk.shell("id -un").ok().trim().to_owned(),
        );
        let node = |number: u32| {
            format!(
                "NodeName=n{number} NodeHostname={host} NodeAddr=127.0.0.1 Port=1682{number} CPUs=1"
            )
        };
        let settings = [
            format!("ClusterName=test SlurmctldHost={host}(127.0.0.1) SlurmctldPort=16817 SlurmUser={user} SlurmdUser={user}"),
            "CommunicationParameters=NoCtldInAddrAny,NoInAddrAny AuthType=auth/munge MpiDefault=none MailProg=/bin/true".into(),
            format!("AuthInfo=socket={folder}/munge.sock,cred_expire=10 StateSaveLocation={folder}/state SlurmdSpoolDir={folder}/%n"),
            format!("SlurmctldPidFile={folder}/control.pid SlurmdPidFile={folder}/%n.pid SlurmctldLogFile={folder}/control.log"),
            format!("SlurmdLogFile={folder}/%n.log ProctrackType=proctrack/linuxproc TaskPlugin=task/none SlurmdTimeout=10"),
            "SelectType=select/cons_tres SelectTypeParameters=CR_CPU SlurmdParameters=config_overrides ReturnToService=2".into(),
            "SchedulerParameters=batch_sched_delay=0,sched_interval=2".into(),
        ];
        let lines = settings
            .iter()
            .flat_map(|line| line.split(' '))
            .map(String::from)
            .chain([node(1), node(2)]);
        desk.write(
            "slurm/slurm.conf",
            lines
                .chain(["PartitionName=render Nodes=n1,n2 Default=YES State=UP\n".into()])
                .collect::<Vec<_>>()
                .join("\n"),
        );
        desk.shell("chmod 755 . slurm; mkdir slurm/state slurm/n1 slurm/n2; /usr/sbin/mungekey -c -k slurm/munge.key")
            .ok();
        let mut cluster = Cluster {
            desk,
            daemons: Vec::new(),
        };
        let files = [
            "socket={}/munge.sock",
            "key-file={}/munge.key",
            "pid-file={}/munge.pid",
            "seed-file={}/munge.seed",
        ];
        cluster.run_daemon(&format!(
            "munged -F {}",
            files
                .map(|file| format!("--{}", file.replace("{}", &folder)))
                .join(" ")
        ));
        wait_until("munge", || desk.path("slurm/munge.sock").exists());
        ["slurmctld -D -c", "slurmd -D -N n1", "slurmd -D -N n2"]
            .iter()
            .for_each(|daemon| cluster.run_daemon(daemon));
        wait_until("both nodes", || {
            cluster.ask("sinfo -hN -o %T") == "idle\nidle\n"
        });
        cluster
    }

    fn command(&self, line: &str) -> Command {
        let mut command = self.desk.command(line.split(' ').next().unwrap());
        command
            .args(line.split(' ').skip(1))
            .env("SLURM_CONF", self.desk.path("slurm/slurm.conf"));
        command
    }

    fn run_daemon(&mut self, line: &str) {
        self.daemons.push(
            self.command(&format!("/usr/sbin/{line}"))
                .stdout(Stdio::null())
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
    }

    fn ask(&self, line: &str) -> String {
        std::thread::sleep(std::time::Duration::from_millis(100));
        Ran::of(&mut self.command(line)).out
    }
}

impl Drop for Cluster<'_> {
    fn drop(&mut self) {
        for daemon in self.daemons.iter_mut().rev() {
            if daemon.try_wait().is_ok_and(|ended| ended.is_none()) {
                signal("TERM", daemon.id());
                _ = daemon.wait();
            }
        }
    }
}

#[test]
#[ignore = "slow"]
fn a_slurm_array_survives_a_node_that_is_killed_midway() {
    let (desk, jobs) = two_episodes(360);
    desk.write(
        "farm.sh",
        farm(&desk, "slurm", &jobs, "--chunk 90 --size 1280x720"),
    );
    let mut cluster = Cluster::start(&desk);
    // On the second node the program is stopped once it has written a few frames, so that its task cannot end first.
    let stall = r#"#!/usr/bin/env bash
[[ "$SLURMD_NODENAME" == n2 ]] || exec "$PROGRAM" "$@"
"$PROGRAM" "$@" &
until (($(awk '/^wchar/ {print $2}' /proc/$!/io) > 3000000)); do sleep 0.05; done
kill -STOP $!
echo "$(cut -d' ' -f4 /proc/$PPID/stat) $PPID $$ $!" >stalled.part && mv stalled.part stalled
wait"#;
    desk.write("stall", stall);
    desk.shell("chmod +x stall").ok();
    Ran::of(
        cluster
            .command("sbatch farm.sh")
            .env("REELWRIGHT", desk.path("stall"))
            .env("PROGRAM", PROGRAM),
    )
    .ok();
    wait_until("some frames from the second node", || {
        desk.path("stalled").exists()
    });
    // The node's daemon, and then the task with the daemon that watches it.
    cluster.daemons[3].kill().unwrap();
    desk.shell("kill -9 $(cat stalled)").ok();
    wait_until("the merge", || {
        cluster
            .ask("squeue -h -t completed,failed -o %j")
            .contains("reelwright-merge")
    });
    let jobs_seen = cluster.ask("scontrol -o show jobs");
    assert!(
        jobs_seen.contains("Restarts=1")
            && jobs_seen
                .lines()
                .all(|job| job.contains("JobState=COMPLETED")),
        "{jobs_seen}"
    );
    assert_as_one_run(&desk, &jobs, "--size 1280x720");
}
