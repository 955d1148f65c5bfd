//! Streams raw frames to the `ffmpeg` on the path.

use super::{Format, Outcome, mix};
use crate::folder::Part;
use reelwright_spec::movie::Container;
use reelwright_spec::{Code, Diagnostic};
use std::ffi::OsString;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::thread::JoinHandle;

const PROGRAM: &str = "ffmpeg";
/// So many of its last lines are shown when it fails.
const LINES_SHOWN: usize = 4;

/// How one kind of file is made.
struct Recipe {
    muxer: &'static str,
    /// Each encoder's name, and its options.
    video: (&'static str, &'static str),
    audio: (&'static str, &'static str),
    /// Without alpha, and with it.
    pixel_formats: [&'static str; 2],
}

fn recipe(container: Container) -> Recipe {
    match container {
        Container::Mov => Recipe {
            muxer: "mov",
            video: (
                "prores_ks",
                "-profile:v 4444 -vendor apl0 -movflags +write_colr",
            ),
            audio: ("pcm_s24le", ""),
            pixel_formats: ["yuv444p10le", "yuva444p10le"],
        },
        Container::Webm => Recipe {
            muxer: "webm",
            video: ("libvpx-vp9", "-crf 24 -b:v 0 -row-mt 1 -cpu-used 4"),
            audio: ("libopus", "-b:a 160k"),
            pixel_formats: ["yuv420p", "yuva420p"],
        },
        Container::Mkv => Recipe {
            muxer: "matroska",
            video: ("ffv1", "-level 1 -g 1"),
            audio: ("flac", ""),
            pixel_formats: ["bgr0", "bgra"],
        },
        Container::Mp4 | Container::Apng | Container::Gif => Recipe {
            muxer: "mp4",
            video: (
                "libx264",
                "-crf 16 -preset faster -tune animation -movflags +faststart+write_colr",
            ),
            audio: ("aac", "-b:a 192k"),
            pixel_formats: ["yuv420p"; 2],
        },
    }
}

fn failure(message: String) -> Diagnostic {
    Diagnostic::new(Code::Encoder, "/output/movie", message)
}

fn cannot_start(error: std::io::Error) -> Diagnostic {
    let reason = if error.kind() == std::io::ErrorKind::NotFound {
        "it is not on the PATH".into()
    } else {
        error.to_string()
    };
    failure(format!("this movie needs `{PROGRAM}`, which cannot be run: {reason}"))
        .with_help("install it (on Debian, `apt install ffmpeg`), or write an `.apng` or a `.gif`, which need nothing")
}

fn ask(question: &str) -> std::io::Result<String> {
    let output = Command::new(PROGRAM)
        .args(["-hide_banner", question])
        .stdin(Stdio::null())
        .output()?;
    match output.status.success() {
        true => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        false => Err(std::io::Error::other(format!(
            "it ended with {}",
            output.status
        ))),
    }
}

/// The version of the ffmpeg on the path, if there is one.
pub fn version() -> Option<String> {
    ask("-version")
        .ok()?
        .split_whitespace()
        .nth(2)
        .map(String::from)
}

/// Whether there is an ffmpeg with the encoders that a movie needs.
pub(super) fn check(container: Container, has_sound: bool) -> Outcome<()> {
    let (listed, recipe) = (ask("-encoders").map_err(cannot_start)?, recipe(container));
    let has = |name: &&str| {
        listed
            .lines()
            .any(|line| line.split_whitespace().nth(1) == Some(name))
    };
    match [recipe.video.0]
        .into_iter()
        .chain(has_sound.then_some(recipe.audio.0))
        .find(|name| !has(name))
    {
        Some(name) => {
            let problem = failure(format!(
                "this `{PROGRAM}` was built without the encoder `{name}`"
            ));
            Err(problem
                .with_help("install a full build, or choose another kind of movie")
                .into())
        }
        None => Ok(()),
    }
}

/// Without the protocol, a name that starts with a dash or holds a colon would mean something else.
fn as_url(part: &Part) -> OsString {
    let mut url = OsString::from("file:");
    url.push(part.path());
    url
}

pub(super) struct Ffmpeg {
    child: Child,
    /// Reads what it says as it says it, or a full pipe would stop it.
    messages: Option<JoinHandle<Vec<u8>>>,
    /// Kept until it has been read.
    _sound: Option<Part>,
}

impl Ffmpeg {
    pub fn start(format: Format, sound: Option<Part>, file: &Part) -> Outcome<Ffmpeg> {
        let (recipe, rate, mut command) =
            (recipe(format.container), format.rate, Command::new(PROGRAM));
        let add =
            |command: &mut Command, options: &str| _ = command.args(options.split_whitespace());
        let (given, kept) = (
            if format.alpha { "rgba" } else { "rgb24" },
            recipe.pixel_formats[usize::from(format.alpha)],
        );
        add(&mut command, "-hide_banner -nostdin -loglevel error -y");
        add(
            &mut command,
            &format!(
                "-f rawvideo -pixel_format {given} -video_size {} -framerate {}/{} -i pipe:0",
                format.size, rate.frames, rate.seconds
            ),
        );
        if let Some(sound) = &sound {
            add(
                &mut command,
                &format!("-f s24le -ar {} -ac 2 -i", mix::RATE_HZ),
            );
            command.arg(as_url(sound));
            add(
                &mut command,
                &format!("-c:a {} {}", recipe.audio.0, recipe.audio.1),
            );
        }
        // Left to itself it would convert with BT.601. The frames are tagged too, since newer versions go by them.
        let (conversion, matrix, range) = match format.container {
            Container::Mkv => ("", "gbr", "pc"),
            _ => (
                "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,",
                "bt709",
                "tv",
            ),
        };
        let tags = format!(
            "setparams=colorspace={matrix}:range={range}:color_primaries=bt709:color_trc=bt709"
        );
        add(
            &mut command,
            &format!(
                "-vf {conversion}format={kept},setsar=1,{tags} -c:v {} {}",
                recipe.video.0, recipe.video.1
            ),
        );
        add(
            &mut command,
            &format!(
                "-colorspace {} -color_range {range} -color_primaries bt709 -color_trc bt709",
                matrix.replace("gbr", "rgb")
            ),
        );
        add(
            &mut command,
            &format!("-fflags +bitexact -flags +bitexact -f {}", recipe.muxer),
        );
        command
            .arg(as_url(file))
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::piped());
        let mut child = command.spawn().map_err(cannot_start)?;
        let listen = |mut pipe: std::process::ChildStderr| {
            std::thread::spawn(move || {
                let mut said = Vec::new();
                _ = pipe.read_to_end(&mut said);
                said
            })
        };
        Ok(Ffmpeg {
            messages: child.stderr.take().map(listen),
            child,
            _sound: sound,
        })
    }

    pub fn add(&mut self, samples: &[u8]) -> Outcome<()> {
        match self
            .child
            .stdin
            .as_mut()
            .map(|pipe| pipe.write_all(samples))
        {
            Some(Ok(())) => Ok(()),
            _ => Err(self
                .wait()
                .err()
                .unwrap_or(failure(format!("`{PROGRAM}` stopped before the last frame")).into())),
        }
    }

    pub fn finish(mut self) -> Outcome<()> {
        self.wait()
    }

    /// Some versions report a full disk and still exit with 0, so what it says counts too.
    fn wait(&mut self) -> Outcome<()> {
        drop(self.child.stdin.take());
        let status = self
            .child
            .wait()
            .map_err(|error| failure(format!("`{PROGRAM}` was lost: {error}")))?;
        let said = self
            .messages
            .take()
            .and_then(|listener| listener.join().ok())
            .unwrap_or_default();
        let said = String::from_utf8_lossy(&said);
        let lines: Vec<_> = said
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        if status.success()
            && !lines
                .iter()
                .any(|line| line.starts_with("Error") || line.contains("No space left"))
        {
            return Ok(());
        }
        let last = lines[lines.len().saturating_sub(LINES_SHOWN)..].join("; ");
        let problem = failure(format!("`{PROGRAM}` failed ({status}): {last}"));
        Err(problem
            .with_help("check the free space, or choose another kind of movie")
            .into())
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
