//! Builds ffmpeg's command line for each kind of movie.

use super::format::{MovieFormat, Soundtrack};
use reelwright_spec::movie::Container;
use std::ffi::OsString;
use std::path::Path;

/// Left to itself, ffmpeg would convert RGB to YUV with the BT.601 matrix.
const TO_BT709: &str =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp";

/// How ffmpeg makes one kind of movie.
pub struct Preset {
    muxer: &'static str,
    pub video_encoder: &'static str,
    video_options: &'static str,
    pub audio_encoder: &'static str,
    audio_options: &'static str,
    /// ffmpeg's names for the output's pixel format, without alpha and with it.
    opaque_pixels: &'static str,
    alpha_pixels: &'static str,
    /// Whether the video encoder may be given a count of threads. The bytes that x264 and libvpx
    /// write can depend on that count, and `--threads` must not change the output.
    takes_thread_count: bool,
}

impl Preset {
    pub fn of(container: Container) -> Preset {
        match container {
            Container::Mov => Preset {
                muxer: "mov",
                video_encoder: "prores_ks",
                video_options: "-profile:v 4444 -vendor apl0 -movflags +write_colr",
                audio_encoder: "pcm_s24le",
                audio_options: "",
                opaque_pixels: "yuv444p10le",
                alpha_pixels: "yuva444p10le",
                takes_thread_count: true,
            },
            Container::Webm => Preset {
                muxer: "webm",
                video_encoder: "libvpx-vp9",
                video_options: "-crf 24 -b:v 0 -row-mt 1 -cpu-used 4",
                audio_encoder: "libopus",
                audio_options: "-b:a 160k",
                opaque_pixels: "yuv420p",
                alpha_pixels: "yuva420p",
                takes_thread_count: false,
            },
            Container::Mkv => Preset {
                muxer: "matroska",
                video_encoder: "ffv1",
                video_options: "-level 1 -g 1",
                audio_encoder: "flac",
                audio_options: "",
                opaque_pixels: "bgr0",
                alpha_pixels: "bgra",
                takes_thread_count: true,
            },
            // APNG and GIF never reach ffmpeg.
            Container::Mp4 | Container::Apng | Container::Gif => Preset {
                muxer: "mp4",
                video_encoder: "libx264",
                video_options: "-crf 16 -preset faster -tune animation \
                                -movflags +faststart+write_colr",
                audio_encoder: "aac",
                audio_options: "-b:a 192k",
                opaque_pixels: "yuv420p",
                alpha_pixels: "yuv420p",
                takes_thread_count: false,
            },
        }
    }
}

/// The arguments that encode raw frames from standard input to the file at `path`.
pub fn arguments(
    format: MovieFormat,
    path: &Path,
    soundtrack: Option<Soundtrack>,
    threads: usize,
) -> Vec<OsString> {
    let preset = Preset::of(format.container);
    let input_pixels = if format.has_alpha { "rgba" } else { "rgb24" };

    let mut args = Vec::new();
    push_words(&mut args, "-hide_banner -nostdin -loglevel error -y");
    push_words(
        &mut args,
        &format!(
            "-f rawvideo -pixel_format {input_pixels} -video_size {} -framerate {}/{} -i pipe:0",
            format.size, format.rate.frames, format.rate.seconds
        ),
    );
    if let Some(Soundtrack { path, rate_hz }) = soundtrack {
        push_words(&mut args, &format!("-f s24le -ar {rate_hz} -ac 2 -i"));
        args.push(file_url(path));
        args.extend(["-c:a".into(), preset.audio_encoder.into()]);
        push_words(&mut args, preset.audio_options);
    }

    push_words(&mut args, &color_options(format, &preset));
    args.extend(["-c:v".into(), preset.video_encoder.into()]);
    push_words(&mut args, preset.video_options);
    if preset.takes_thread_count {
        push_words(&mut args, &format!("-threads:v {threads}"));
    }

    // `bitexact` leaves out version strings and random identifiers.
    push_words(&mut args, "-fflags +bitexact -flags +bitexact -f");
    args.extend([preset.muxer.into(), file_url(path)]);
    args
}

/// Converts the frames to the preset's pixel format, and tags their colour space. The frames are
/// tagged as well as the stream, since newer versions of ffmpeg go by the frames.
fn color_options(format: MovieFormat, preset: &Preset) -> String {
    let pixels = if format.has_alpha {
        preset.alpha_pixels
    } else {
        preset.opaque_pixels
    };
    let (frame_tags, stream_tags, conversion);
    if format.container == Container::Mkv {
        conversion = String::new();
        frame_tags = "colorspace=gbr:range=pc";
        stream_tags = "-colorspace rgb -color_range pc";
    } else {
        conversion = format!("{TO_BT709},");
        frame_tags = "colorspace=bt709:range=tv";
        stream_tags = "-colorspace bt709 -color_range tv";
    }
    format!(
        "-vf {conversion}format={pixels},setsar=1,\
         setparams={frame_tags}:color_primaries=bt709:color_trc=bt709 \
         {stream_tags} -color_primaries bt709 -color_trc bt709"
    )
}

fn push_words(args: &mut Vec<OsString>, words: &str) {
    args.extend(words.split_whitespace().map(OsString::from));
}

/// Without the protocol, a name that starts with a dash or holds a colon would mean something else.
fn file_url(path: &Path) -> OsString {
    let mut url = OsString::from("file:");
    url.push(path);
    url
}
