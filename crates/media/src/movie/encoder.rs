//! One interface over the encoders of every kind of movie.

use super::animated_gif::{self, GifEncoder};
use super::apng::ApngEncoder;
use super::ffmpeg::{Ffmpeg, FfmpegError, choose_encoders};
use super::ffmpeg_args;
use super::format::{FrameSamples, MovieFormat, Soundtrack};
use crate::{samples, ycbcr};
use reelwright_draw::Picture;
use reelwright_spec::movie::Container;
use std::fs::File;
use std::io;
use std::path::Path;

/// Why a movie could not be made.
#[derive(Debug, thiserror::Error)]
pub enum MovieError {
    #[error(transparent)]
    Write(#[from] io::Error),
    #[error(transparent)]
    Ffmpeg(#[from] FfmpegError),
}

/// A frame on which all the work that does not depend on other frames has been done.
pub struct PreparedFrame {
    index: usize,
    samples: Vec<u8>,
    gif: Option<gif::Frame<'static>>,
}

impl PreparedFrame {
    /// Prepares the movie's frame at `index`, counted from 0, in the memory of `samples`.
    pub fn new(format: MovieFormat, index: usize, picture: &Picture, mut samples: Vec<u8>) -> Self {
        match format.frame_samples() {
            FrameSamples::Ycbcr420 => ycbcr::convert(picture, &mut samples),
            _ => samples::convert(picture, format.has_alpha, &mut samples),
        }
        let is_gif = format.container == Container::Gif;
        let gif = is_gif.then(|| animated_gif::compress(format, index, &mut samples));
        PreparedFrame {
            index,
            samples,
            gif,
        }
    }

    /// Its memory, for another frame.
    pub fn into_buffer(self) -> Vec<u8> {
        self.samples
    }
}

/// A movie that is being written. Dropping it stops any ffmpeg that it started.
pub struct MovieEncoder {
    codec: Codec,
}

enum Codec {
    Apng(Box<ApngEncoder>),
    Gif(GifEncoder),
    Ffmpeg(Ffmpeg),
}

impl MovieEncoder {
    /// Starts a movie at `path`. APNG and GIF ignore `soundtrack` and `threads`. For the other
    /// kinds, the soundtrack's file must exist until the movie is finished.
    pub fn start(
        format: MovieFormat,
        path: &Path,
        soundtrack: Option<Soundtrack>,
        threads: usize,
    ) -> Result<MovieEncoder, MovieError> {
        let codec = match format.container {
            Container::Apng => Codec::Apng(ApngEncoder::new(format, File::create(path)?)?.into()),
            Container::Gif => Codec::Gif(GifEncoder::new(format, File::create(path)?)?),
            _ => {
                let encoders = choose_encoders(format.container, soundtrack.is_some())?;
                let arguments = ffmpeg_args::arguments(format, encoders, path, soundtrack, threads);
                Codec::Ffmpeg(Ffmpeg::start(&arguments)?)
            }
        };
        Ok(MovieEncoder { codec })
    }

    /// Adds the next frame, which must have been prepared for this movie's format.
    pub fn add(&mut self, frame: &PreparedFrame) -> Result<(), MovieError> {
        match &mut self.codec {
            Codec::Apng(apng) => apng.add(frame.index, &frame.samples)?,
            Codec::Gif(gif) => gif.add(frame.gif.as_ref().expect("it was prepared for a GIF"))?,
            Codec::Ffmpeg(ffmpeg) => ffmpeg.add(&frame.samples)?,
        }
        Ok(())
    }

    /// Completes the file.
    pub fn finish(self) -> Result<(), MovieError> {
        match self.codec {
            Codec::Apng(apng) => apng.finish()?,
            Codec::Gif(gif) => gif.finish()?,
            Codec::Ffmpeg(mut ffmpeg) => ffmpeg.finish()?,
        }
        Ok(())
    }
}
