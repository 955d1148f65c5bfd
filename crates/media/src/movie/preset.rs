//! How ffmpeg makes each kind of movie, and which of its encoders can do so.
//!
//! Builds of ffmpeg differ in their encoders. An LGPL build, for one, cannot have x264.

use super::format::MovieFormat;
use reelwright_spec::movie::Container;

/// The bit rate of an encoder that cannot aim at a quality. It is 15 Mbit/s at 1080p and 24 frames
/// a second, and flat colours take less than they are allowed.
const BITS_PER_PIXEL: f64 = 0.3;
/// A small picture has more detail in each pixel.
const MIN_BITS_PER_SEC: f64 = 2e6;
/// Encoders refuse rates far past what their format's highest level allows.
const MAX_BITS_PER_SEC: f64 = 200e6;

/// One of ffmpeg's encoders, and how to set it.
#[derive(Clone, Copy)]
pub struct Encoder {
    pub name: &'static str,
    pub options: &'static str,
    /// Whether it must be given a bit rate that suits the picture.
    needs_bit_rate: bool,
}

impl Encoder {
    const fn new(name: &'static str, options: &'static str) -> Encoder {
        Encoder {
            name,
            options,
            needs_bit_rate: false,
        }
    }

    const fn by_bit_rate(name: &'static str, options: &'static str) -> Encoder {
        Encoder {
            needs_bit_rate: true,
            ..Encoder::new(name, options)
        }
    }

    /// The bit rate to ask for, if it needs one.
    pub fn bits_per_sec(&self, format: MovieFormat) -> Option<u64> {
        let frames_per_sec = f64::from(format.rate.frames) / f64::from(format.rate.seconds);
        let bits_per_sec = format.size.area() as f64 * frames_per_sec * BITS_PER_PIXEL;
        let bounded = bits_per_sec.clamp(MIN_BITS_PER_SEC, MAX_BITS_PER_SEC);
        self.needs_bit_rate.then_some(bounded as u64)
    }
}

/// The encoders that one movie is made with.
#[derive(Clone, Copy)]
pub struct Encoders {
    pub video: Encoder,
    /// `None` for a movie with no sound.
    pub audio: Option<Encoder>,
}

/// How ffmpeg makes one kind of movie.
pub struct Preset {
    pub muxer: &'static str,
    pub muxer_options: &'static str,
    /// Best first. Those that need a graphics card are left out, since ffmpeg lists them on
    /// machines where they cannot run.
    pub video_encoders: &'static [Encoder],
    /// Best first.
    pub audio_encoders: &'static [Encoder],
    /// ffmpeg's names for the output's pixel format, without alpha and with it.
    pub opaque_pixels: &'static str,
    pub alpha_pixels: &'static str,
    /// Whether the video encoder may be given a count of threads. The bytes that H.264's encoders
    /// and libvpx write can depend on that count, and `--threads` must not change the output.
    pub takes_thread_count: bool,
}

const MOV: Preset = Preset {
    muxer: "mov",
    muxer_options: "-movflags +write_colr",
    video_encoders: &[Encoder::new("prores_ks", "-profile:v 4444 -vendor apl0")],
    audio_encoders: &[Encoder::new("pcm_s24le", "")],
    opaque_pixels: "yuv444p10le",
    alpha_pixels: "yuva444p10le",
    takes_thread_count: true,
};

const WEBM: Preset = Preset {
    muxer: "webm",
    muxer_options: "",
    video_encoders: &[
        Encoder::new("libvpx-vp9", "-crf 24 -b:v 0 -row-mt 1 -cpu-used 4"),
        // This is VP8, which cannot have both alpha and alternate reference frames.
        Encoder::by_bit_rate("libvpx", "-crf 6 -auto-alt-ref 0"),
    ],
    audio_encoders: &[
        Encoder::new("libopus", "-b:a 160k"),
        Encoder::new("libvorbis", "-q:a 6"),
    ],
    opaque_pixels: "yuv420p",
    alpha_pixels: "yuva420p",
    takes_thread_count: false,
};

const MKV: Preset = Preset {
    muxer: "matroska",
    muxer_options: "",
    video_encoders: &[Encoder::new("ffv1", "-level 1 -g 1")],
    audio_encoders: &[Encoder::new("flac", "")],
    opaque_pixels: "bgr0",
    alpha_pixels: "bgra",
    takes_thread_count: true,
};

const MP4: Preset = Preset {
    muxer: "mp4",
    muxer_options: "-movflags +faststart+write_colr",
    video_encoders: &[
        // docs/performance.md compares the presets.
        Encoder::new("libx264", "-crf 18 -preset superfast -tune animation"),
        Encoder::by_bit_rate("libopenh264", ""),
        // These two come with macOS and with Windows.
        Encoder::by_bit_rate("h264_videotoolbox", "-allow_sw 1"),
        Encoder::by_bit_rate("h264_mf", ""),
    ],
    audio_encoders: &[Encoder::new("aac", "-b:a 192k")],
    opaque_pixels: "yuv420p",
    alpha_pixels: "yuv420p",
    takes_thread_count: false,
};

impl Preset {
    pub fn of(container: Container) -> Preset {
        match container {
            Container::Mov => MOV,
            Container::Webm => WEBM,
            Container::Mkv => MKV,
            // APNG and GIF never reach ffmpeg.
            Container::Mp4 | Container::Apng | Container::Gif => MP4,
        }
    }
}
