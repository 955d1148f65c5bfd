//! Movies. Frames are drawn on many threads and reach the encoder in order; the file takes its name only when whole.

mod animation;
mod ffmpeg;
mod mix;
mod resample;
mod subtitles;

pub use ffmpeg::version as ffmpeg_version;

use crate::folder::{Folder, Part};
use crate::{Outcome, encode};
use animation::{Apng, Gif};
use ffmpeg::Ffmpeg;
use reelwright_draw::Picture;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::Job;
use reelwright_spec::movie::{Container, MovieName};
use reelwright_spec::result::OutputFile;
use reelwright_util::{Digester, FrameRate, SizePx};
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};

/// What every encoder is told.
#[derive(Clone, Copy)]
struct Format {
    container: Container,
    size: SizePx,
    rate: FrameRate,
    alpha: bool,
    frames: usize,
}

enum Encoder {
    Ffmpeg(Ffmpeg),
    Apng(Box<Apng>),
    Gif(Gif),
}

/// A movie that is being made. Dropped before it is finished, it leaves nothing behind.
pub struct Movie {
    format: Format,
    /// The encoder, until the movie is given up, and the place of the frame that it takes next.
    turn: Mutex<(Option<Encoder>, usize)>,
    moved: Condvar,
    part: Part,
    subtitles: Option<(String, String)>,
    pub warnings: Vec<Diagnostic>,
}

/// Rising frames, as the runs of them that have no gap.
fn runs_of(frames: &[u32]) -> Vec<Range<u32>> {
    frames
        .chunk_by(|a, b| a + 1 == *b)
        .map(|run| run[0]..run[run.len() - 1] + 1)
        .collect()
}

/// What a part of an episode adds to its movie's name, so that it takes the place of no other.
fn part_name(frames: &[u32], duration_frames: u32) -> String {
    match (frames, runs_of(frames).len()) {
        _ if frames.len() == duration_frames as usize => String::new(),
        ([first, .., last] | [first @ last], 1) => format!("_{first}-{last}"),
        ([first, .., last], _) => {
            let mut digester = Digester::default();
            digester.list(frames);
            format!("_{first}-{last}_{}", &digester.finish().to_string()[..8])
        }
        _ => String::new(),
    }
}

impl Movie {
    /// Finds all that can be found wrong before a frame is drawn, and mixes the sound.
    pub fn begin(name: &MovieName, job: &Job, frames: &[u32], folder: &Folder) -> Outcome<Movie> {
        let (timeline, container, runs) =
            (&job.documents.timeline, name.container(), runs_of(frames));
        let alpha = job.output.transparent && container.has_alpha();
        let format = Format {
            container,
            size: job.output.size(),
            rate: timeline.fps.0,
            alpha,
            frames: frames.len(),
        };
        let [movie_name, subtitles_name] = name.files(&part_name(frames, timeline.duration_frames));
        let (part, mut warnings) = (folder.begin(&movie_name)?, Vec::new());
        let encoder = match container {
            Container::Apng => Encoder::Apng(Box::new(
                Apng::new(format, &part).map_err(|error| part.unwritable(&error))?,
            )),
            Container::Gif => {
                Encoder::Gif(Gif::new(format, &part).map_err(|error| part.unwritable(&error))?)
            }
            _ => {
                let sounds = timeline.sounds();
                ffmpeg::check(container, !sounds.is_empty())?;
                let sound = (!sounds.is_empty())
                    .then(|| folder.begin(&movie_name))
                    .transpose()?;
                if let Some(sound) = &sound {
                    warnings.extend(mix::write(&sounds, &runs, format.rate, sound)?);
                }
                Encoder::Ffmpeg(Ffmpeg::start(format, sound, &part)?)
            }
        };
        let subtitles =
            subtitles::web_vtt(&job.documents, &runs).map(|text| (subtitles_name, text));
        Ok(Movie {
            format,
            turn: Mutex::new((Some(encoder), 0)),
            moved: Condvar::new(),
            part,
            subtitles,
            warnings,
        })
    }

    /// Adds the frame with this place in the movie, once those before it are in. `samples` is working memory.
    pub fn add(&self, place: usize, picture: &Picture, samples: &mut Vec<u8>) -> Outcome<()> {
        let is_gif = self.format.container == Container::Gif;
        encode::samples(picture, self.format.alpha, samples);
        let quantised = is_gif.then(|| animation::quantise(self.format, place, samples));
        let turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        let waiting = |turn: &mut (Option<Encoder>, usize)| turn.0.is_some() && turn.1 != place;
        let mut turn = self
            .moved
            .wait_while(turn, waiting)
            .unwrap_or_else(PoisonError::into_inner);
        let added = match (&mut turn.0, quantised) {
            (Some(Encoder::Ffmpeg(ffmpeg)), _) => ffmpeg.add(samples),
            (Some(Encoder::Apng(apng)), _) => apng
                .add(place, samples)
                .map_err(|error| self.part.unwritable(&error)),
            (Some(Encoder::Gif(gif)), Some(frame)) => gif
                .add(&frame)
                .map_err(|error| self.part.unwritable(&error)),
            _ => Ok(()),
        };
        turn.1 += 1;
        turn.0.take_if(|_| added.is_err());
        self.moved.notify_all();
        added
    }

    /// Lets go of every thread that is waiting its turn, because some frame will never come.
    pub fn give_up(&self) {
        self.turn.lock().unwrap_or_else(PoisonError::into_inner).0 = None;
        self.moved.notify_all();
    }

    /// The movie, and its subtitles if it has any.
    pub fn finish(self, folder: &Folder) -> Outcome<Vec<OutputFile>> {
        match self
            .turn
            .into_inner()
            .unwrap_or_else(PoisonError::into_inner)
            .0
        {
            Some(Encoder::Ffmpeg(ffmpeg)) => ffmpeg.finish()?,
            Some(Encoder::Apng(apng)) => apng
                .finish()
                .map_err(|error| self.part.unwritable(&error))?,
            Some(Encoder::Gif(gif)) => {
                gif.finish().map_err(|error| self.part.unwritable(&error))?
            }
            None => return Ok(Vec::new()),
        }
        let subtitles = self.subtitles.map(|(name, text)| {
            folder
                .write(&name, text.as_bytes())
                .map(|()| OutputFile::drawn(name, None, text.as_bytes()))
        });
        let subtitles = subtitles.transpose()?;
        Ok([self.part.finish()?].into_iter().chain(subtitles).collect())
    }
}

#[cfg(test)]
mod tests {
    use super::part_name;

    #[test]
    fn each_part_of_an_episode_has_a_name_of_its_own() {
        assert_eq!(
            [&[0, 1, 2, 3][..], &[1, 2], &[2]].map(|frames| part_name(frames, 4)),
            ["", "_1-2", "_2-2"]
        );
        let [a, b] = [[0, 1, 3], [0, 2, 3]].map(|frames| part_name(&frames, 4));
        assert!(a != b && a.starts_with("_0-3_") && b.starts_with("_0-3_"));
    }
}
