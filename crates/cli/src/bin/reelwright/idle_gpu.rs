//! Tells the user, once, that a GPU is idle while a run draws on the CPU by default.
//!
//! Only a graphics driver can say whether there is a GPU. Loading one takes time and memory, and a
//! broken one can crash or hang its process. So the question is put to another process,
//! `reelwright doctor --gpu`, while the run goes on, and only on a machine with a sign of a GPU.

use crate::console::tell;
use reelwright::{Job, Machine};
use std::io::{self, Read};
use std::process::{Child, Command, Stdio};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

/// The drivers have until the command ends to answer, and at least this long. So only a command
/// that is shorter than this can be kept waiting.
const MIN_ANSWER_TIME: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// The note for one command, however many jobs it has. It is dropped when the command ends.
#[derive(Default)]
pub struct IdleGpuNote {
    /// The thread that waits for the answer, if one was needed and could be started.
    listener: OnceLock<Option<JoinHandle<()>>>,
    has_command_ended: Arc<AtomicBool>,
}

impl IdleGpuNote {
    /// Starts looking for a GPU, if this is the first job that is drawn with no back end chosen.
    pub fn consider(&self, job: &Job) {
        if !job.has_chosen_backend() && Machine::may_have_gpu() {
            let has_command_ended = self.has_command_ended.clone();
            let listen = move || tell_if_found(&has_command_ended);
            self.listener
                .get_or_init(|| std::thread::Builder::new().spawn(listen).ok());
        }
    }
}

impl Drop for IdleGpuNote {
    fn drop(&mut self) {
        self.has_command_ended.store(true, Ordering::Relaxed);
        if let Some(Some(listener)) = self.listener.take() {
            listener.join().ok();
        }
    }
}

fn tell_if_found(has_command_ended: &AtomicBool) {
    // The note is only advice, so a failure to find out is not reported.
    if let Ok(Some(gpu)) = find_gpu(has_command_ended) {
        tell(&format!(
            "note: drawing on the CPU, and the GPU `{gpu}` is idle; `--backend auto` uses it and \
             may be faster, but only `--backend cpu` gives the same bytes on every machine"
        ));
    }
}

fn find_gpu(has_command_ended: &AtomicBool) -> io::Result<Option<String>> {
    let mut doctor = Command::new(std::env::current_exe()?)
        .args(["doctor", "--gpu"])
        .stdin(Stdio::null())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()?;

    let mut answer = String::new();
    if succeeds_in_time(&mut doctor, has_command_ended)?
        && let Some(mut output) = doctor.stdout.take()
    {
        output.read_to_string(&mut answer)?;
    }
    // A driver may have printed something of its own first.
    Ok(answer.lines().last().map(String::from))
}

fn succeeds_in_time(process: &mut Child, has_command_ended: &AtomicBool) -> io::Result<bool> {
    let started = Instant::now();
    while started.elapsed() < MIN_ANSWER_TIME || !has_command_ended.load(Ordering::Relaxed) {
        if let Some(status) = process.try_wait()? {
            return Ok(status.success());
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    // It is not waited for, since a process that is stuck in a driver may not die.
    process.kill()?;
    Ok(false)
}
