//! Writes a job's movie from frames that are drawn on many threads.
//!
//! The encoder needs its frames in order, so one that is early is queued until those before it are
//! in. Adding a frame never waits for another, and so cannot deadlock. What bounds the queue is
//! that a thread waits before it *starts* on frames that are far ahead.

use super::soundtrack;
use crate::atomic_file::{Destination, PendingFile};
use crate::error::Outcome;
use crate::lock::lock;
use crate::output::{FolderWriter, movie_names};
use reelwright_compile::Show;
use reelwright_draw::Picture;
use reelwright_media::captions::{self, Caption};
use reelwright_media::movie::{
    FfmpegError, MovieEncoder, MovieError, MovieFormat, PreparedFrame, Soundtrack, check_ffmpeg,
};
use reelwright_sound::SAMPLE_RATE_HZ;
use reelwright_spec::result::OutputFile;
use reelwright_spec::{Code, Diagnostic, MovieName};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

/// How far ahead of the encoder work may start, for each thread.
const FRAMES_AHEAD_PER_THREAD: usize = 3;

/// A movie that is being made. If it is dropped before it is finished, it leaves nothing behind.
pub struct MovieWriter {
    format: MovieFormat,
    /// Fields are dropped in order, so ffmpeg is stopped before its files are removed.
    queue: Mutex<Queue>,
    queue_moved: Condvar,
    max_frames_ahead: usize,
    file: PendingFile,
    /// The mixed sound. This file is never committed, and only has to last until ffmpeg has read
    /// it.
    _sound_file: Option<PendingFile>,
    captions_name: String,
    captions_text: Option<String>,
}

struct Queue {
    /// `None` once the movie is aborted.
    encoder: Option<MovieEncoder>,
    /// The index in the movie of the frame that the encoder takes next.
    next_index: usize,
    /// By their indices.
    early_frames: BTreeMap<usize, PreparedFrame>,
    /// The memory of frames that the encoder has taken.
    spare_buffers: Vec<Vec<u8>>,
}

impl Queue {
    /// Gives the encoder every frame whose turn has come.
    fn encode_in_order(&mut self) -> Result<(), MovieError> {
        while let Some(encoder) = &mut self.encoder
            && let Some(frame) = self.early_frames.remove(&self.next_index)
        {
            encoder.add(&frame)?;
            self.next_index += 1;
            self.spare_buffers.push(frame.into_buffer());
        }
        Ok(())
    }
}

impl MovieWriter {
    /// Starts the show's movie if it has one, lets `add_frames` fill it, and finishes it.
    /// Returns the movie's file, and that of its captions if it has any.
    pub fn make(
        show: &Show,
        writer: &FolderWriter,
        threads: usize,
        add_frames: impl FnOnce(Option<&MovieWriter>) -> Outcome<()>,
    ) -> Outcome<Vec<OutputFile>> {
        match movie_of(show) {
            Some(name) => {
                let movie = MovieWriter::begin(name, show, &writer.folder.files, threads)?;
                add_frames(Some(&movie))?;
                movie.finish(writer)
            }
            None => add_frames(None).map(|()| Vec::new()),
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
        let ranges = movie_names::gapless_ranges(&frames);
        let container = name.container();
        let format = MovieFormat {
            container,
            size: show.output.size(),
            rate: show.rate,
            has_alpha: show.output.transparent && container.has_alpha(),
            frame_count: frames.len(),
        };

        let [movie_name, captions_name] = movie_names::of_run(name, show);
        let file = folder.begin(&movie_name)?;

        let has_sound = container.has_sound() && !show.sounds.is_empty();
        check_ffmpeg(container, has_sound).map_err(ffmpeg_failure)?;
        let sound_file = has_sound.then(|| folder.begin(&movie_name)).transpose()?;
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
                early_frames: BTreeMap::new(),
                spare_buffers: Vec::new(),
            }),
            queue_moved: Condvar::new(),
            max_frames_ahead: threads * FRAMES_AHEAD_PER_THREAD,
            file,
            _sound_file: sound_file,
            captions_name,
            captions_text: captions_of(show, &ranges),
        })
    }

    /// Whether the encoder is near enough to the frame at `index` for work on it to start.
    pub fn is_near(&self, index: usize) -> bool {
        !self.must_wait(&lock(&self.queue), index)
    }

    fn must_wait(&self, queue: &Queue, index: usize) -> bool {
        queue.encoder.is_some() && index > queue.next_index + self.max_frames_ahead
    }

    /// Waits until the encoder [is near](MovieWriter::is_near) the frame at `index`. The calling
    /// thread must owe the movie no earlier one.
    pub fn wait_until_near(&self, index: usize) {
        let must_wait = |queue: &mut Queue| self.must_wait(queue, index);
        let waited = self.queue_moved.wait_while(lock(&self.queue), must_wait);
        drop(waited.unwrap_or_else(PoisonError::into_inner));
    }

    /// Adds the movie's frame at `index`. Once the movie is aborted, the frame is not encoded.
    pub fn add(&self, index: usize, picture: &Picture) -> Outcome<()> {
        let buffer = lock(&self.queue).spare_buffers.pop().unwrap_or_default();
        let frame = PreparedFrame::new(self.format, index, picture, buffer);

        let mut queue = lock(&self.queue);
        queue.early_frames.insert(index, frame);
        let added = queue.encode_in_order();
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

    fn finish(self, writer: &FolderWriter) -> Outcome<Vec<OutputFile>> {
        let Some(encoder) = lock(&self.queue).encoder.take() else {
            return Ok(Vec::new());
        };
        let finished = encoder.finish();
        finished.map_err(|error| encoder_failure(error, &self.file))?;

        let mut captions = None;
        if let Some(text) = self.captions_text {
            let file = captions.insert(writer.folder.files.begin(&self.captions_name)?);
            file.append(text.as_bytes())?;
        }
        writer.commit_movie(self.file, captions, &self.captions_name)
    }
}

/// The names of the movie and the captions that a run of the show will write, if any.
pub fn file_names(show: &Show) -> Vec<String> {
    let Some(name) = movie_of(show) else {
        return Vec::new();
    };
    let [movie_name, captions_name] = movie_names::of_run(name, show);
    match captions_of(show, &movie_names::gapless_ranges(&show.frames())) {
        Some(_) => vec![movie_name, captions_name],
        None => vec![movie_name],
    }
}

fn movie_of(show: &Show) -> Option<&MovieName> {
    show.output
        .movie
        .as_ref()
        .filter(|_| show.kind.has_frames())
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
