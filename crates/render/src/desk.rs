//! Sees one picture through to its file and the movie: kept from an earlier run, copied from this one, or drawn.

use crate::folder::Folder;
use crate::journal::{Entry, History, Journal};
use crate::movie::Movie;
use crate::png::PngWriter;
use crate::run::Tally;
use crate::twins::{Claim, Twins};
use crate::{Outcome, Renderer, encode};
use reelwright_draw::lower::lower;
use reelwright_draw::{Frame, Picture};
use reelwright_light::Workshop;
use reelwright_player::{Player, Subject};
use reelwright_raster::Held;
use reelwright_spec::result::{OutputFile, RenderResult};
use reelwright_util::{Digest, Digester, SizePx};

/// What the threads of a run share.
pub struct Studio<'a> {
    pub player: &'a Player,
    pub renderer: &'a Renderer,
    pub folder: &'a Folder,
    pub workshop: Workshop<'a>,
    pub subjects: &'a [(Subject, String)],
    /// The run's job and engine.
    pub begun: &'a RenderResult,
    pub journal: &'a Journal,
    /// None when everything is to be drawn.
    pub reuse: Option<(&'a History, &'a Twins)>,
    pub movie: Option<&'a Movie>,
    pub tally: &'a Tally<'a>,
}

/// One thread's work, and the memory that it uses again for each picture.
pub struct Desk<'a> {
    studio: &'a Studio<'a>,
    picture: Picture,
    /// What `picture` shows.
    shown: Option<Digest>,
    held: Held,
    png: PngWriter,
    samples: Vec<u8>,
    file: Vec<u8>,
}

/// The draw list for a subject. A contact sheet's frames must be drawn first, which is done in `scratch`.
pub fn draw_list(
    player: &Player,
    subject: &Subject,
    renderer: &Renderer,
    workshop: &Workshop,
    scratch: &mut Picture,
) -> Outcome<Frame> {
    Ok(match subject {
        &Subject::Frame(frame) => player.evaluate_in(frame, workshop)?,
        &Subject::Sheet(sheet) => player.evaluate_sheet(sheet),
        Subject::Thumbnails(frames) => {
            let thumbnail = |&frame: &u32| {
                let drawn = renderer.draw(&player.evaluate_in(frame, workshop)?, scratch);
                drawn.map(|()| (frame, encode::resized(scratch, player.thumbnail_size())))
            };
            player.contact_sheet(frames.iter().map(thumbnail).collect::<Result<_, _>>()?)
        }
    })
}

impl<'a> Desk<'a> {
    pub fn new(studio: &'a Studio<'a>) -> Desk<'a> {
        Desk {
            studio,
            picture: Picture::clear(SizePx::new(0, 0)),
            shown: None,
            held: Held::default(),
            png: PngWriter::default(),
            samples: Vec::new(),
            file: Vec::new(),
        }
    }

    pub fn make(&mut self, index: usize) -> Outcome<()> {
        let Studio {
            player,
            renderer,
            folder,
            subjects,
            begun,
            reuse,
            tally,
            ..
        } = *self.studio;
        let ((subject, name), wanted) = (&subjects[index], &player.job().job().output);
        let history = reuse.filter(|_| self.writes_files()).map(|reuse| reuse.0);
        let mut records = history.map_or(Vec::new(), |history| {
            tally.timed(
                |sec| &mut sec.check,
                || history.confirmed(folder, name, &mut self.file),
            )
        });
        records.retain(|(run, _)| run.engine.draws_as(&begun.engine));
        // The same frame of the same job is sure to have the same draw list, which then need not be made.
        let of_this_job = records.iter().find(|(run, entry)| {
            player.is_self_contained()
                && run.job_sha256 == begun.job_sha256
                && subject.frame().is_some()
                && entry.file.frame == subject.frame()
        });
        if let Some((_, entry)) = of_this_job {
            return self.keep(index, entry);
        }
        self.shown
            .take_if(|_| matches!(subject, Subject::Thumbnails(_)));
        let list = tally.timed(
            |sec| &mut sec.evaluate,
            || {
                draw_list(
                    player,
                    subject,
                    renderer,
                    &self.studio.workshop,
                    &mut self.picture,
                )
            },
        )?;
        let mut digester = Digester::default();
        digester.value(list.digest().0).value(wanted.transparent);
        let picture = digester.finish();
        if let Some((_, entry)) = records
            .iter()
            .find(|(_, entry)| entry.picture == picture.to_string())
        {
            return self.keep(index, entry);
        }

        let claim = reuse.map(|(_, twins)| (twins, twins.claim(picture, index)));
        match &claim {
            Some((_, Claim::Promised)) => return Ok(()),
            // Another run may have replaced the file, and then the picture is drawn after all.
            Some((_, Claim::Copy(twin)))
                if folder
                    .read(&twin.path, |bytes| bytes == twin.bytes, &mut self.file)
                    .as_ref()
                    == Some(&twin.sha256) =>
            {
                let entry = self.write(index, picture, twin)?;
                self.show_file(picture)?;
                return self.finish(index, entry, false);
            }
            _ => {}
        }
        if self.shown != Some(picture) || reuse.is_none() {
            self.shown = None;
            let layers = tally.timed(
                |sec| &mut sec.lower,
                || lower(&list, |name, digest| self.held.has(name, digest)),
            );
            tally.timed(
                |sec| &mut sec.draw,
                || renderer.draw_layers(&layers, &mut self.held, &mut self.picture),
            )?;
            tally.count_drawing();
            self.shown = Some(picture);
        }
        drop(list);
        if self.writes_files() {
            tally.timed(
                |sec| &mut sec.encode,
                || {
                    self.png
                        .write(&self.picture, wanted.transparent, &mut self.file)
                },
            );
        }
        let encoded = tally.timed(
            |sec| &mut sec.hash,
            || OutputFile::drawn(String::new(), None, &self.file),
        );
        let own = self.write(index, picture, &encoded)?;
        let places = match claim {
            Some((twins, Claim::Draw)) => {
                twins.settle(picture, own.as_ref().map(|entry| entry.file.clone()))
            }
            _ => vec![index],
        };
        places.into_iter().try_for_each(|place| {
            let entry = if place == index {
                own.clone()
            } else {
                self.write(place, picture, &encoded)?
            };
            self.finish(place, entry, false)
        })
    }

    fn writes_files(&self) -> bool {
        self.studio.player.job().job().output.png || self.studio.movie.is_none()
    }

    /// Writes the bytes at hand, which `like` describes, as the file for a place in the run.
    fn write(&self, index: usize, picture: Digest, like: &OutputFile) -> Outcome<Option<Entry>> {
        if !self.writes_files() {
            return Ok(None);
        }
        self.studio.tally.timed(
            |sec| &mut sec.write,
            || {
                self.studio
                    .folder
                    .write(&self.studio.subjects[index].1, &self.file)?;
                self.record(index, picture.to_string(), like).map(Some)
            },
        )
    }

    fn record(&self, index: usize, picture: String, like: &OutputFile) -> Outcome<Entry> {
        let ((subject, name), mut file) = (&self.studio.subjects[index], like.clone());
        (file.path, file.frame, file.reused) = (name.clone(), subject.frame(), false);
        let entry = Entry { file, picture };
        self.studio.journal.record(&entry).map(|()| entry)
    }

    fn keep(&mut self, index: usize, known: &Entry) -> Outcome<()> {
        let entry = self.record(index, known.picture.clone(), &known.file)?;
        if self.studio.movie.is_some() {
            (self.picture, self.shown) = (encode::decoded(&entry.file.path, &self.file)?, None);
        }
        self.finish(index, Some(entry), true)
    }

    /// Gives the movie the picture whose bytes are at hand.
    fn show_file(&mut self, picture: Digest) -> Outcome<()> {
        if self.studio.movie.is_some() && self.shown != Some(picture) {
            (self.picture, self.shown) = (encode::decoded("a frame", &self.file)?, Some(picture));
        }
        Ok(())
    }

    fn finish(&mut self, index: usize, entry: Option<Entry>, was_kept: bool) -> Outcome<()> {
        self.studio.tally.add(index, entry, was_kept);
        self.studio.movie.map_or(Ok(()), |movie| {
            self.studio.tally.timed(
                |sec| &mut sec.movie,
                || movie.add(index, &self.picture, &mut self.samples),
            )
        })
    }
}

/// A panic must end the run, and not leave the other threads waiting for this one's frame.
impl Drop for Desk<'_> {
    fn drop(&mut self) {
        self.studio
            .movie
            .filter(|_| std::thread::panicking())
            .into_iter()
            .for_each(Movie::give_up);
    }
}
