//! Reads each sound file once.

use crate::named_files::{self, unusable};
use crate::paths;
use crate::timing::lines_of;
use reelwright_formats::audio::{self, Scrutiny};
use reelwright_spec::doc::Timeline;
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report, limits};
use reelwright_util::{Blob, FrameRate};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

#[derive(Clone)]
pub(crate) struct SoundFile {
    pub length_frames: u64,
    /// The very bytes that were hashed, if they are to be mixed.
    pub contents: Option<Blob>,
}

impl SoundFile {
    /// How many frames it plays for, if it may have `room_frames` and that cuts it off.
    pub fn cut_to(&self, room_frames: u32) -> Option<u32> {
        (self.length_frames > room_frames.into()).then_some(room_frames)
    }
}

pub(crate) struct SoundFiles {
    rate: FrameRate,
    /// An episode's sounds are large, and most runs need only their lengths.
    keeps_contents: bool,
    /// If so, that has been reported, and no sound is read.
    is_over_limit: bool,
    by_file: BTreeMap<PathBuf, SoundFile>,
}

impl SoundFiles {
    /// Reports a timeline whose sounds are too large to keep, if they are to be kept.
    pub fn new(
        timeline: &Timeline,
        keeps_contents: bool,
        files: &JobFiles,
        report: &mut Report,
    ) -> SoundFiles {
        let fits = keeps_contents.then(|| check_total_size(timeline, files, report));
        let is_over_limit = fits.is_some_and(|fits| report.ok(fits).is_none());
        SoundFiles {
            rate: timeline.fps.0,
            keeps_contents,
            is_over_limit,
            by_file: BTreeMap::new(),
        }
    }

    /// The sound that is named as `written` at `path`. A fault is reported, and gives `None`.
    pub fn get(
        &mut self,
        written: &str,
        path: &str,
        files: &mut JobFiles,
        report: &mut Report,
    ) -> Option<SoundFile> {
        if self.is_over_limit {
            return None;
        }
        let file = named_files::locate(written, path, report);
        if let Some(known) = self.by_file.get(&file) {
            return Some(known.clone());
        }
        let contents = report.ok(files.bytes(&file, FileKind::Sound, path))?;
        let scrutiny = if self.keeps_contents {
            Scrutiny::Whole
        } else {
            Scrutiny::Start
        };
        let measured = audio::measure(contents.clone(), self.rate, scrutiny);
        let measured = report.ok(measured.map_err(|error| unusable(written, error, path).into()))?;
        if let Some(time_sec) = measured.first_damage_sec {
            let message = format!(
                "`{written}` is damaged at {time_sec:.2} s, and what cannot be decoded is silent"
            );
            let warning = Diagnostic::new(Code::Syntax, path, message);
            report.warning(warning.with_help("copy or export it again"));
        }

        let sound = SoundFile {
            length_frames: measured.length_frames,
            contents: self.keeps_contents.then_some(contents),
        };
        self.by_file.insert(file, sound.clone());
        Some(sound)
    }
}

/// Checks, before any is read, that all of a timeline's sounds can be held in memory to be mixed.
fn check_total_size(
    timeline: &Timeline,
    files: &JobFiles,
    report: &Report,
) -> Result<(), Box<Diagnostic>> {
    let mut counted = BTreeSet::new();
    let mut total_bytes = 0;
    for (written, path) in named_sounds(timeline) {
        let file = named_files::locate(written, &path, report);
        if !counted.insert(file.clone()) {
            continue;
        }
        total_bytes += files.peek(&file).map_or(0, |opened| opened.bytes);
        if total_bytes > limits::SOUND_BYTES {
            let message = format!(
                "this comes to {total_bytes} bytes of sound to mix; the limit is {}",
                limits::SOUND_BYTES
            );
            let problem = Diagnostic::new(Code::TooLarge, path, message);
            return Err(problem.with_help("save the longest sounds as FLAC").into());
        }
    }
    Ok(())
}

/// Each name of a sound file, with its JSON Pointer.
fn named_sounds(timeline: &Timeline) -> Vec<(&str, String)> {
    let mut lists = vec![(&timeline.audio, paths::TIMELINE.to_owned())];
    for (index, scene) in timeline.scenes.iter().enumerate() {
        lists.push((&scene.audio, paths::scene(index)));
    }

    let mut named = Vec::new();
    for (sounds, owner_path) in lists {
        for (index, sound) in sounds.iter().enumerate() {
            named.push((&*sound.file, format!("{owner_path}/audio/{index}/file")));
        }
    }
    for (id, line) in lines_of(timeline) {
        if let Some(written) = &line.audio {
            named.push((written, format!("{}/audio", id.path())));
        }
    }
    named
}
