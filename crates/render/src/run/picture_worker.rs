//! Takes one picture of a render to its PNG file and the movie, by the cheapest of four ways.
//!
//! 1. The folder has the file, from the same frame of the same job. It is kept.
//! 2. The folder has the file, from another version of the job, but the frame's poses or its draw
//!    list are the same. It is kept too: this is how an edit redraws only what it touched.
//! 3. Another frame of this run has the same draw list. Its file is copied.
//! 4. It is drawn.
//!
//! A GPU draws one picture while the thread writes the one before and evaluates the one after.

use super::context::{PictureIds, RunContext};
use super::duplicates::{Duplicates, Duty};
use super::earlier_file::EarlierFile;
use super::evaluation::{Evaluated, evaluate};
use super::tally::{Done, Stage};
use crate::backend::{Retained, Submitted};
use crate::error::Outcome;
use crate::output::{Claim, Entry};
use reelwright_draw::lower::Layer;
use reelwright_draw::{Frame, Picture};
use reelwright_media::png::{self, PngWriter};
use reelwright_spec::result::OutputFile;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::{Digest, HeapBytes, SizePx};

/// A picture stays on the GPU while at most this many more are made without drawing. Otherwise a
/// long held shot would not be written until it ended.
const MAX_PICTURES_WHILE_ON_GPU: u32 = 4;

/// One thread of a render, with the memory that it uses again for each picture.
pub struct PictureWorker<'a> {
    run: &'a RunContext<'a>,
    picture: Picture,
    /// The id of what `picture` shows, if that is known.
    picture_id: Option<Digest>,
    /// Layers of the last picture, such as a character's drawing, which the next may share.
    retained: Retained,
    on_gpu: Option<PictureOnGpu<'a>>,
    png_writer: PngWriter,
    /// The bytes of the PNG file that was last read or encoded.
    png: Vec<u8>,
}

/// A picture that this thread must write.
#[derive(Clone, Copy)]
struct Task<'a> {
    index: usize,
    ids: PictureIds,
    /// If it was claimed, it is also written for every index that other threads delegate meanwhile.
    claimed_from: Option<&'a Duplicates>,
}

/// A picture that has been submitted to a GPU, and not yet read back.
struct PictureOnGpu<'a> {
    task: Task<'a>,
    /// Its draw list, if the CPU may have to draw it after all.
    list: Option<Frame>,
    submitted: Submitted<'a>,
    /// How many pictures the thread has started since.
    later_pictures: u32,
}

impl<'a> PictureWorker<'a> {
    pub fn new(run: &'a RunContext<'a>) -> PictureWorker<'a> {
        PictureWorker {
            run,
            picture: Picture::transparent(SizePx::new(0, 0)),
            picture_id: None,
            retained: run.new_retained_layers(),
            on_gpu: None,
            png_writer: PngWriter::default(),
            png: Vec::new(),
        }
    }

    /// Makes the run's picture at `index`. It may be left on the GPU until the next is drawn, or
    /// until [`PictureWorker::flush`].
    pub fn make(&mut self, index: usize) -> Outcome<()> {
        let run = self.run;
        let (subject, name) = &run.subjects[index];
        if let Some(on_gpu) = &mut self.on_gpu {
            on_gpu.later_pictures += 1;
            if on_gpu.later_pictures > MAX_PICTURES_WHILE_ON_GPU {
                self.flush()?;
            }
        }

        let mut earlier = EarlierFile::new(run, name);
        let is_same_frame = |claim: &Claim| run.is_same_frame(claim, subject);
        if let Some(entry) = earlier.confirm(is_same_frame, &mut self.png) {
            return self.keep_as_recorded(index, entry);
        }

        let (list, ids) = match evaluate(run, subject, &mut earlier, &mut self.png)? {
            Evaluated::Unchanged(entry) => return self.keep_as_recorded(index, entry),
            Evaluated::List(list, ids) => (list, ids),
        };
        let is_same_picture = |claim: &Claim| claim.entry.picture_id == ids.picture.to_string();
        if let Some(entry) = earlier.confirm(is_same_picture, &mut self.png) {
            return self.keep(index, run.entry(index, ids, &entry.file));
        }
        if !run.writes_pngs() {
            self.renew_unchanged_png(index, ids.picture)?;
        }

        let task = |claimed_from| Task {
            index,
            ids,
            claimed_from,
        };
        let Some(duplicates) = run.duplicates else {
            return self.draw_and_write(task(None), list);
        };
        match duplicates.claim(ids.picture, index) {
            Duty::Draw => self.draw_and_write(task(Some(duplicates)), list),
            Duty::Delegated => Ok(()),
            Duty::Copy(original)
                if run
                    .writer
                    .folder
                    .read_if_unchanged(&original, &mut self.png) =>
            {
                self.copy(index, ids, &original)
            }
            // Another run has replaced the original.
            Duty::Copy(_) => self.draw_and_write(task(None), list),
        }
    }

    /// Writes the picture that is still on the GPU, if there is one.
    pub fn flush(&mut self) -> Outcome<()> {
        match self.on_gpu.take() {
            Some(on_gpu) => self.read_and_write(on_gpu),
            None => Ok(()),
        }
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

    /// As [`PictureWorker::keep`], for a file whose ids are those of `known`.
    fn keep_as_recorded(&mut self, index: usize, known: &Entry) -> Outcome<()> {
        let entry = Entry {
            file: self.run.file(index, &known.file),
            is_pinned: false,
            ..known.clone()
        };
        self.keep(index, entry)
    }

    /// Keeps the file that is in the folder, and whose bytes are in `self.png`.
    fn keep(&mut self, index: usize, entry: Entry) -> Outcome<()> {
        let run = self.run;
        run.writer.keep_picture(&entry)?;
        if run.movie.is_some() {
            self.picture = decode_png(&entry.file.path, &self.png)?;
            self.picture_id = None;
        }
        self.finish(index, Done::Kept(entry))
    }

    /// Writes a copy of `original`, whose bytes are in `self.png`.
    fn copy(&mut self, index: usize, ids: PictureIds, original: &OutputFile) -> Outcome<()> {
        let done = self.write(index, ids, original)?;
        if self.run.movie.is_some() && self.picture_id != Some(ids.picture) {
            self.picture = decode_png(&original.path, &self.png)?;
            self.picture_id = Some(ids.picture);
        }
        self.finish(index, done)
    }

    fn draw_and_write(&mut self, task: Task<'a>, list: Frame) -> Outcome<()> {
        // With only a movie there is no file to copy, but the same picture may still be in memory.
        if self.run.may_reuse() && self.picture_id == Some(task.ids.picture) {
            return self.write_drawn(task);
        }

        let run = self.run;
        let layers = run.tally.timed(Stage::Lower, || self.retained.lower(&list));
        // Drawing can use the list's memory.
        let list = run.renderer.may_fall_back().then_some(list);
        let Some(submitted) = self.start_drawing(layers) else {
            run.tally.count_drawn();
            return self.write_drawn(task);
        };
        let on_gpu = PictureOnGpu {
            task,
            list,
            submitted,
            later_pictures: 0,
        };
        match self.on_gpu.replace(on_gpu) {
            Some(earlier) => self.read_and_write(earlier),
            None => Ok(()),
        }
    }

    /// As [`Renderer::start`](crate::Renderer::start).
    fn start_drawing(&mut self, layers: Vec<Layer>) -> Option<Submitted<'a>> {
        let run = self.run;
        let cache = &run.player.show().cache;

        let submitted = run.tally.timed(Stage::Draw, || {
            run.renderer
                .start(layers, cache, &mut self.retained, &mut self.picture)
        });

        // Retained layers count against the cache's budget, and get only what the cache leaves
        // unused.
        let spare_bytes = run.budget_bytes.saturating_sub(cache.used_bytes());
        if self.retained.heap_bytes() as u64 > spare_bytes / run.threads as u64 {
            self.retained = run.new_retained_layers();
        }
        submitted
    }

    fn read_and_write(&mut self, on_gpu: PictureOnGpu) -> Outcome<()> {
        let run = self.run;
        run.tally.timed(Stage::Draw, || {
            run.renderer
                .finish(on_gpu.submitted, on_gpu.list.as_ref(), &mut self.picture)
        })?;
        run.tally.count_drawn();
        self.write_drawn(on_gpu.task)
    }

    /// Writes `self.picture`, which shows the task's picture.
    fn write_drawn(&mut self, task: Task) -> Outcome<()> {
        let Task {
            index,
            ids,
            claimed_from,
        } = task;
        self.picture_id = Some(ids.picture);

        let contents = self.encode();
        let own = self.write(index, ids, &contents)?;
        let indices = match claimed_from {
            Some(duplicates) => duplicates.complete(ids.picture, own.file().cloned()),
            None => vec![index],
        };

        for other in indices {
            let done = if other == index {
                own.clone()
            } else {
                self.write(other, ids, &contents)?
            };
            self.finish(other, done)?;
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
    fn write(&self, index: usize, ids: PictureIds, contents: &OutputFile) -> Outcome<Done> {
        let run = self.run;
        if !run.writes_pngs() {
            return Ok(Done::MovieOnly);
        }
        run.tally.timed(Stage::Write, || {
            let entry = run.entry(index, ids, contents);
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
