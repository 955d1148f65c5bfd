//! Builds ffmpeg's command line for each kind of movie.

use super::format::{FrameSamples, MovieFormat, Soundtrack};
use super::preset::{Encoders, Preset};
use reelwright_spec::movie::Container;
use std::ffi::OsString;
use std::path::Path;

/// Left to itself, ffmpeg would convert RGB to YUV with the BT.601 matrix.
const TO_BT709: &str =
    "scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp";

/// The arguments that encode raw frames from standard input to the file at `path`.
pub fn arguments(
    format: MovieFormat,
    encoders: Encoders,
    path: &Path,
    soundtrack: Option<Soundtrack>,
    threads: usize,
) -> Vec<OsString> {
    let preset = Preset::of(format.container);
    let input_pixels = match format.frame_samples() {
        FrameSamples::Rgb => "rgb24",
        FrameSamples::Rgba => "rgba",
        FrameSamples::Ycbcr420 => "yuv420p -color_range tv -colorspace bt709",
    };

    let mut args = Vec::new();
    push_words(&mut args, "-hide_banner -nostdin -loglevel error -y");
    push_words(
        &mut args,
        &format!(
            "-f rawvideo -pixel_format {input_pixels} -video_size {} -framerate {}/{} -i pipe:0",
            format.size, format.rate.frames, format.rate.seconds
        ),
    );
    if let (Some(Soundtrack { path, rate_hz }), Some(audio)) = (soundtrack, encoders.audio) {
        push_words(&mut args, &format!("-f s24le -ar {rate_hz} -ac 2 -i"));
        args.push(file_url(path));
        args.extend(["-c:a".into(), audio.name.into()]);
        push_words(&mut args, audio.options);
    }

    push_words(&mut args, &color_options(format, &preset));
    args.extend(["-c:v".into(), encoders.video.name.into()]);
    push_words(&mut args, encoders.video.options);
    if let Some(bits_per_sec) = encoders.video.bits_per_sec(format) {
        push_words(&mut args, &format!("-b:v {bits_per_sec}"));
    }
    push_words(&mut args, preset.muxer_options);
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
        conversion = match format.frame_samples() {
            FrameSamples::Ycbcr420 => String::new(),
            _ => format!("{TO_BT709},"),
        };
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
