//! Takes one picture of a render to its PNG file and the movie, by the cheapest of four ways.
//!
//! 1. The folder has the file, from the same frame of the same job. It is kept.
//! 2. The folder has the file, from another version of the job, but the draw list is the same. It
//!    is kept too: this is how an edit redraws only what it touched.
//! 3. Another frame of this run has the same draw list. Its file is copied.
//! 4. It is drawn.
//!
//! A *picture id* is the digest that the last three compare: of the draw list, and of whether the
//! file has an alpha channel.

use super::context::RunContext;
use super::duplicates::{Duplicates, Duty};
use super::tally::{Done, Stage};
use crate::error::Outcome;
use crate::output::{Claim, Entry};
use crate::subject::{draw_list, picture_id};
use reelwright_draw::lower::lower;
use reelwright_draw::{Frame, Picture};
use reelwright_media::png::{self, PngWriter};
use reelwright_raster::RetainedLayers;
use reelwright_spec::result::OutputFile;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{Digest, HeapBytes, SizePx};

/// One thread of a render, with the memory that it uses again for each picture.
pub struct PictureWorker<'a> {
    run: &'a RunContext<'a>,
    picture: Picture,
    /// The id of what `picture` shows, if that is known.
    picture_id: Option<Digest>,
    /// Layers of the last picture, such as a character's drawing, which the next may share.
    retained: RetainedLayers,
    png_writer: PngWriter,
    /// The bytes of the PNG file that was last read or encoded.
    png: Vec<u8>,
}

impl<'a> PictureWorker<'a> {
    pub fn new(run: &'a RunContext<'a>) -> PictureWorker<'a> {
        PictureWorker {
            run,
            picture: Picture::transparent(SizePx::new(0, 0)),
            picture_id: None,
            retained: run.new_retained_layers(),
            png_writer: PngWriter::default(),
            png: Vec::new(),
        }
    }

    /// Makes the run's picture at `index`.
    pub fn make(&mut self, index: usize) -> Outcome<()> {
        let run = self.run;
        let (subject, name) = &run.subjects[index];

        let claims = self.usable_claims(name);
        let is_same_frame = |claim: &&Claim| run.is_same_frame(claim, subject);
        if let Some(claim) = claims.iter().find(is_same_frame) {
            return self.keep(index, claim.entry);
        }

        let list = run.tally.timed(Stage::Evaluate, || {
            draw_list(run.player, subject, run.renderer, &run.bake_options)
        })?;
        let picture_id = picture_id(run.player, &list);
        let is_same_picture = |claim: &&Claim| claim.entry.picture_id == picture_id.to_string();
        if let Some(claim) = claims.iter().find(is_same_picture) {
            return self.keep(index, claim.entry);
        }
        if !run.writes_pngs() {
            self.renew_unchanged_png(index, picture_id)?;
        }

        let Some(duplicates) = run.duplicates else {
            return self.draw_and_write(index, list, picture_id, None);
        };
        match duplicates.claim(picture_id, index) {
            Duty::Draw => self.draw_and_write(index, list, picture_id, Some(duplicates)),
            Duty::Delegated => Ok(()),
            Duty::Copy(original)
                if run
                    .writer
                    .folder
                    .read_if_unchanged(&original, &mut self.png) =>
            {
                self.copy(index, picture_id, &original)
            }
            // Another run has replaced the original.
            Duty::Copy(_) => self.draw_and_write(index, list, picture_id, None),
        }
    }

    /// The claims that match a file's bytes, and that come from the same engine as this run's. If
    /// there are any, the file is left in `self.png`.
    fn usable_claims(&mut self, name: &str) -> Vec<Claim<'a>> {
        let run = self.run;
        if !run.may_reuse() || !run.writes_pngs() {
            return Vec::new();
        }
        let record = run.writer.earlier_record();
        let mut claims = run.tally.timed(Stage::Check, || {
            record.confirmed(run.writer.folder, name, &mut self.png)
        });
        claims.retain(|claim| run.is_same_engine(claim));
        claims
    }

    /// In a run that makes only a movie, records that an earlier run's PNG still shows its frame.
    /// An edit to the sound, for example, then leaves no frame looking stale.
    fn renew_unchanged_png(&self, index: usize, picture_id: Digest) -> Outcome<()> {
        let run = self.run;
        let (_, name) = &run.subjects[index];
        let Some(claim) = run.writer.earlier_record().present_claim(name) else {
            return Ok(());
        };
        if run.is_same_engine(&claim) && claim.entry.picture_id == picture_id.to_string() {
            run.writer.keep_picture(claim.entry)?;
        }
        Ok(())
    }

    /// Keeps the file that is in the folder, and whose bytes are in `self.png`.
    fn keep(&mut self, index: usize, known: &Entry) -> Outcome<()> {
        let run = self.run;
        let entry = run.entry(index, known.picture_id.clone(), &known.file);
        run.writer.keep_picture(&entry)?;
        if run.movie.is_some() {
            self.picture = decode_png(&entry.file.path, &self.png)?;
            self.picture_id = None;
        }
        self.finish(index, Done::Kept(entry))
    }

    /// Writes a copy of `original`, whose bytes are in `self.png`.
    fn copy(&mut self, index: usize, picture_id: Digest, original: &OutputFile) -> Outcome<()> {
        let done = self.write(index, picture_id, original)?;
        if self.run.movie.is_some() && self.picture_id != Some(picture_id) {
            self.picture = decode_png(&original.path, &self.png)?;
            self.picture_id = Some(picture_id);
        }
        self.finish(index, done)
    }

    /// Draws a picture, and writes it for `index`. If the picture was claimed from `claimed_from`,
    /// it is also written for every index that other threads delegated meanwhile.
    fn draw_and_write(
        &mut self,
        index: usize,
        list: Frame,
        picture_id: Digest,
        claimed_from: Option<&Duplicates>,
    ) -> Outcome<()> {
        // With only a movie there is no file to copy, but the same picture may still be in memory.
        let is_in_memory = self.run.may_reuse() && self.picture_id == Some(picture_id);
        if !is_in_memory {
            self.draw(&list, picture_id)?;
        }
        drop(list);

        let contents = self.encode();
        let own = self.write(index, picture_id, &contents)?;
        let indices = match claimed_from {
            Some(duplicates) => duplicates.complete(picture_id, own.file().cloned()),
            None => vec![index],
        };

        for other in indices {
            let done = if other == index {
                own.clone()
            } else {
                self.write(other, picture_id, &contents)?
            };
            self.finish(other, done)?;
        }
        Ok(())
    }

    fn draw(&mut self, list: &Frame, picture_id: Digest) -> Outcome<()> {
        let run = self.run;
        let cache = &run.player.show().cache;
        self.picture_id = None;

        let retained = &mut self.retained;
        let layers = run.tally.timed(Stage::Lower, || {
            lower(list, |name, digest| retained.has(name, digest))
        });
        run.tally.timed(Stage::Draw, || {
            run.renderer
                .draw_lowered(&layers, cache, retained, &mut self.picture)
        })?;

        run.tally.count_drawn();
        self.picture_id = Some(picture_id);

        // Retained layers count against the cache's budget, and get only what the cache leaves
        // unused.
        let spare_bytes = run.budget_bytes.saturating_sub(cache.used_bytes());
        if self.retained.heap_bytes() as u64 > spare_bytes / run.threads as u64 {
            self.retained = run.new_retained_layers();
        }
        Ok(())
    }

    /// Encodes the picture into `self.png`, and gives that file's length and hash.
    fn encode(&mut self) -> OutputFile {
        let run = self.run;
        if run.writes_pngs() {
            run.tally.timed(Stage::Encode, || {
                let writer = &mut self.png_writer;
                writer.write(&self.picture, run.has_alpha(), &mut self.png);
            });
        }
        run.tally.timed(Stage::Hash, || {
            OutputFile::drawn(String::new(), None, &self.png)
        })
    }

    /// Writes `self.png`, whose length and hash are those of `contents`, as the file at `index`.
    fn write(&self, index: usize, picture_id: Digest, contents: &OutputFile) -> Outcome<Done> {
        let run = self.run;
        if !run.writes_pngs() {
            return Ok(Done::MovieOnly);
        }
        run.tally.timed(Stage::Write, || {
            let entry = run.entry(index, picture_id.to_string(), contents);
            run.writer.write_picture(&entry, &self.png)?;
            Ok(Done::Written(entry))
        })
    }

    /// Counts the picture as done, and gives it to the movie.
    fn finish(&mut self, index: usize, done: Done) -> Outcome<()> {
        let run = self.run;
        run.tally.add(index, done);
        let Some(movie) = run.movie else {
            return Ok(());
        };
        run.tally
            .timed(Stage::Movie, || movie.add(index, &self.picture))
    }
}

/// A panic must end the run, and not leave the other threads waiting for this worker's frame.
impl Drop for PictureWorker<'_> {
    fn drop(&mut self) {
        if let Some(movie) = self.run.movie
            && std::thread::panicking()
        {
            movie.abort();
        }
    }
}

/// The picture in a PNG that a run wrote. `name` is only for the message.
pub fn decode_png(name: &str, file: &[u8]) -> Outcome<Picture> {
    png::decode(file).map_err(|error| {
        let message = format!("cannot read `{name}`: {error}");
        Diagnostic::new(Code::Unreadable, "/output/dir", message).into()
    })
}
