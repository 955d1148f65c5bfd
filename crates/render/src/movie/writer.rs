//! Writes a job's movie from frames that are drawn on many threads.
//!
//! The encoder needs its frames in order. A thread with a frame that is early waits until those
//! before it are in, so no more frames are in memory than there are threads.

use super::{naming, soundtrack};
use crate::atomic_file::{Destination, PendingFile};
use crate::error::Outcome;
use crate::lock::lock;
use reelwright_compile::Show;
use reelwright_draw::Picture;
use reelwright_media::captions::{self, Caption};
use reelwright_media::movie::{
    FfmpegError, MovieEncoder, MovieError, MovieFormat, PreparedFrame, Soundtrack, check_ffmpeg,
};
use reelwright_sound::SAMPLE_RATE_HZ;
use reelwright_spec::result::OutputFile;
use reelwright_spec::{Code, Diagnostic, MovieName};
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

/// A movie that is being made. If it is dropped before it is finished, it leaves nothing behind.
pub struct MovieWriter {
    format: MovieFormat,
    /// Fields are dropped in order, so ffmpeg is stopped before its files are removed.
    queue: Mutex<Queue>,
    queue_moved: Condvar,
    file: PendingFile,
    /// The mixed sound. This file is never committed, and only has to last until ffmpeg has read
    /// it.
    _sound_file: Option<PendingFile>,
    captions_name: String,
    captions_text: Option<String>,
    warnings: Vec<Diagnostic>,
}

struct Queue {
    /// `None` once the movie is aborted.
    encoder: Option<MovieEncoder>,
    /// The index in the movie of the frame that the encoder takes next.
    next_index: usize,
}

/// What a movie adds to the result of a run. The default is for a run with no movie.
#[derive(Default)]
pub struct FinishedMovie {
    /// The movie, and its captions if it has any.
    pub files: Vec<OutputFile>,
    pub warnings: Vec<Diagnostic>,
}

impl MovieWriter {
    /// Starts the show's movie if it has one, lets `add_frames` fill it, and finishes it.
    pub fn make(
        show: &Show,
        folder: &Destination,
        threads: usize,
        add_frames: impl FnOnce(Option<&MovieWriter>) -> Outcome<()>,
    ) -> Outcome<FinishedMovie> {
        match &show.output.movie {
            Some(name) if show.kind.has_frames() => {
                let movie = MovieWriter::begin(name, show, folder, threads)?;
                add_frames(Some(&movie))?;
                movie.finish(folder)
            }
            _ => add_frames(None).map(|()| FinishedMovie::default()),
        }
    }

    /// Checks for ffmpeg and mixes the sound, so that those fail before any frame is drawn.
    fn begin(
        name: &MovieName,
        show: &Show,
        folder: &Destination,
        threads: usize,
    ) -> Outcome<MovieWriter> {
        let frames = show.frames();
        let ranges = naming::gapless_ranges(&frames);
        let container = name.container();
        let format = MovieFormat {
            container,
            size: show.output.size(),
            rate: show.rate,
            has_alpha: show.output.transparent && container.has_alpha(),
            frame_count: frames.len(),
        };

        let suffix = naming::suffix(&frames, show.duration_frames);
        let [movie_name, captions_name] = name.files(&suffix);
        let file = folder.begin(&movie_name)?;

        let has_sound = container.has_sound() && !show.sounds.is_empty();
        check_ffmpeg(container, has_sound).map_err(ffmpeg_failure)?;
        let sound_file = has_sound.then(|| folder.begin(&movie_name)).transpose()?;
        let warnings = Vec::new();
        if let Some(sound_file) = &sound_file {
            soundtrack::mix_into(sound_file, show, &ranges)?;
        }

        let soundtrack = sound_file.as_ref().map(|sound_file| Soundtrack {
            path: sound_file.temporary_path(),
            rate_hz: SAMPLE_RATE_HZ,
        });
        let encoder = MovieEncoder::start(format, file.temporary_path(), soundtrack, threads)
            .map_err(|error| encoder_failure(error, &file))?;

        Ok(MovieWriter {
            format,
            queue: Mutex::new(Queue {
                encoder: Some(encoder),
                next_index: 0,
            }),
            queue_moved: Condvar::new(),
            file,
            _sound_file: sound_file,
            captions_name,
            captions_text: captions_of(show, &ranges),
            warnings,
        })
    }

    /// Adds the movie's frame at `index`, waiting until all those before it are in. `buffer` is
    /// working memory. Once the movie is aborted this does nothing.
    pub fn add(&self, index: usize, picture: &Picture, buffer: &mut Vec<u8>) -> Outcome<()> {
        let frame = PreparedFrame::new(self.format, index, picture, buffer);

        let must_wait = |queue: &mut Queue| queue.encoder.is_some() && queue.next_index != index;
        let waited = self.queue_moved.wait_while(lock(&self.queue), must_wait);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner);
        let Some(encoder) = &mut queue.encoder else {
            return Ok(());
        };

        let added = encoder.add(&frame);
        queue.next_index += 1;
        if added.is_err() {
            queue.encoder = None;
        }
        self.queue_moved.notify_all();
        added.map_err(|error| encoder_failure(error, &self.file))
    }

    /// Releases every waiting thread. Call this when some frame will never be added.
    pub fn abort(&self) {
        lock(&self.queue).encoder = None;
        self.queue_moved.notify_all();
    }

    fn finish(self, folder: &Destination) -> Outcome<FinishedMovie> {
        let Some(encoder) = lock(&self.queue).encoder.take() else {
            return Ok(FinishedMovie::default());
        };
        let finished = encoder.finish();
        finished.map_err(|error| encoder_failure(error, &self.file))?;

        // The movie is committed last, so that a movie in the folder always has its captions.
        let mut files = Vec::new();
        if let Some(text) = self.captions_text {
            folder.write(&self.captions_name, text.as_bytes())?;
            files.push(OutputFile::drawn(self.captions_name, None, text.as_bytes()));
        }
        files.insert(0, self.file.commit_as_output()?);

        let warnings = self.warnings;
        Ok(FinishedMovie { files, warnings })
    }
}

/// The WebVTT file for `ranges` of the show's frames, if any line of dialogue in them has text.
fn captions_of(show: &Show, ranges: &[Range<u32>]) -> Option<String> {
    let mut lines = Vec::new();
    for line in show.dialogue() {
        lines.push(Caption {
            frames: line.frames,
            speaker: line.speaker.into(),
            text: line.text.into(),
        });
    }
    captions::web_vtt(&lines, ranges, show.rate)
}

fn encoder_failure(error: MovieError, file: &PendingFile) -> Box<Diagnostic> {
    match error {
        MovieError::Write(error) => file.unwritable(&error),
        MovieError::Ffmpeg(error) => ffmpeg_failure(error),
    }
}

fn ffmpeg_failure(error: FfmpegError) -> Box<Diagnostic> {
    let mut problem = Diagnostic::new(Code::Encoder, "/output/movie", error.to_string());
    problem.help = error.help().map(String::from);
    problem.into()
}
