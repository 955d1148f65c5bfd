//! Runs the `ffmpeg` that is on the `PATH`, and streams raw frames to it.

use super::preset::{Encoder, Encoders, Preset};
use reelwright_spec::movie::Container;
use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::thread::JoinHandle;

const PROGRAM: &str = "ffmpeg";
/// This many of the last lines of ffmpeg's log are shown when it fails.
const LOG_LINES_SHOWN: usize = 4;

/// Why ffmpeg made no movie.
#[derive(Debug, thiserror::Error)]
pub enum FfmpegError {
    #[error("this movie needs `{PROGRAM}`, which cannot be run: {}", start_failure(.0))]
    CannotStart(io::Error),
    #[error("this `{PROGRAM}` was built without the encoder `{}`", .0.join("` or `"))]
    MissingEncoder(Vec<&'static str>),
    #[error("`{PROGRAM}` stopped before the last frame")]
    StoppedEarly,
    #[error("`{PROGRAM}` was lost: {0}")]
    Lost(io::Error),
    #[error("`{PROGRAM}` failed ({status}): {log}")]
    Failed { status: ExitStatus, log: String },
}

impl FfmpegError {
    /// What the user can do about it.
    pub fn help(&self) -> Option<&'static str> {
        match self {
            Self::CannotStart(_) => Some(
                "install it (on Debian, `apt install ffmpeg`), or write an `.apng` or a `.gif`, \
                 which need nothing",
            ),
            Self::MissingEncoder(_) => {
                Some("install a full build, or choose another kind of movie")
            }
            Self::Failed { .. } => Some("check the free space, or choose another kind of movie"),
            Self::StoppedEarly | Self::Lost(_) => None,
        }
    }
}

fn start_failure(error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::NotFound => "it is not on the PATH".into(),
        _ => error.to_string(),
    }
}

/// What ffmpeg prints when it is run with one flag.
fn query(flag: &str) -> io::Result<String> {
    let output = Command::new(PROGRAM)
        .args(["-hide_banner", flag])
        .stdin(Stdio::null())
        .output()?;
    if !output.status.success() {
        return Err(io::Error::other(format!("it ended with {}", output.status)));
    }
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

/// The version of ffmpeg, if there is one.
pub fn ffmpeg_version() -> Option<String> {
    // It begins "ffmpeg version 5.1.9".
    let text = query("-version").ok()?;
    text.split_whitespace().nth(2).map(String::from)
}

/// Checks that there is an ffmpeg with the encoders that a movie needs, if it needs any.
pub fn check_ffmpeg(container: Container, has_sound: bool) -> Result<(), FfmpegError> {
    if matches!(container, Container::Apng | Container::Gif) {
        return Ok(());
    }
    choose_encoders(container, has_sound).map(drop)
}

/// The best encoders for a movie, of those that ffmpeg has.
pub fn choose_encoders(container: Container, has_sound: bool) -> Result<Encoders, FfmpegError> {
    // Each line has an encoder's flags and then its name.
    let listing = query("-encoders").map_err(FfmpegError::CannotStart)?;
    let is_listed = |name| {
        listing
            .lines()
            .any(|line| line.split_whitespace().nth(1) == Some(name))
    };

    let best_of = |encoders: &[Encoder]| {
        let found = encoders.iter().find(|encoder| is_listed(encoder.name));
        let names = || encoders.iter().map(|encoder| encoder.name).collect();
        found
            .copied()
            .ok_or_else(|| FfmpegError::MissingEncoder(names()))
    };

    let preset = Preset::of(container);
    Ok(Encoders {
        video: best_of(preset.video_encoders)?,
        audio: has_sound
            .then(|| best_of(preset.audio_encoders))
            .transpose()?,
    })
}

/// A running ffmpeg. It is killed when dropped.
pub struct Ffmpeg {
    child: Child,
    /// The thread that drains ffmpeg's standard error, since a full pipe would block ffmpeg.
    log_reader: Option<JoinHandle<Vec<u8>>>,
}

impl Ffmpeg {
    pub fn start(arguments: &[OsString]) -> Result<Ffmpeg, FfmpegError> {
        let mut child = Command::new(PROGRAM)
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(FfmpegError::CannotStart)?;
        let log_reader = child
            .stderr
            .take()
            .map(|pipe| std::thread::spawn(|| read_log(pipe)));
        Ok(Ffmpeg { child, log_reader })
    }

    /// Writes one frame's raw samples to ffmpeg's standard input.
    pub fn add(&mut self, samples: &[u8]) -> Result<(), FfmpegError> {
        if let Some(pipe) = &mut self.child.stdin
            && pipe.write_all(samples).is_ok()
        {
            return Ok(());
        }
        // ffmpeg has closed the pipe, and its log may say why.
        self.finish()?;
        Err(FfmpegError::StoppedEarly)
    }

    /// Closes ffmpeg's input, and waits for the process to exit.
    pub fn finish(&mut self) -> Result<(), FfmpegError> {
        drop(self.child.stdin.take());
        let status = self.child.wait().map_err(FfmpegError::Lost)?;

        let log = self.log_reader.take().and_then(|reader| reader.join().ok());
        let log = String::from_utf8_lossy(log.as_deref().unwrap_or_default());
        let lines: Vec<&str> = log
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();

        // Some versions report a full disk and still exit with 0.
        let is_error = |line: &&str| line.starts_with("Error") || line.contains("No space left");
        if status.success() && !lines.iter().any(is_error) {
            return Ok(());
        }
        let log = lines[lines.len().saturating_sub(LOG_LINES_SHOWN)..].join("; ");
        Err(FfmpegError::Failed { status, log })
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // These calls fail only if the process has already exited.
        self.child.kill().ok();
        self.child.wait().ok();
    }
}

/// As much of the log as can be read.
fn read_log(mut pipe: impl Read) -> Vec<u8> {
    let mut log = Vec::new();
    pipe.read_to_end(&mut log).ok();
    log
}
