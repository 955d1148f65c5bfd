//! Reads each sound file once.

use crate::named_files::{self, unusable};
use reelwright_formats::audio;
use reelwright_spec::Report;
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_util::{Blob, FrameRate};
use std::collections::BTreeMap;
use std::path::PathBuf;

#[derive(Clone)]
pub(crate) struct SoundFile {
    pub length_frames: u64,
    /// The very bytes that were hashed, if they are to be mixed.
    pub contents: Option<Blob>,
}

pub(crate) struct SoundFiles {
    rate: FrameRate,
    /// An episode's sounds are large, and most runs need only their lengths.
    keeps_contents: bool,
    by_file: BTreeMap<PathBuf, SoundFile>,
}

impl SoundFiles {
    pub fn new(rate: FrameRate, keeps_contents: bool) -> SoundFiles {
        SoundFiles {
            rate,
            keeps_contents,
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
        let file = named_files::locate(written, path, report);
        if let Some(known) = self.by_file.get(&file) {
            return Some(known.clone());
        }
        let contents = report.ok(files.bytes(&file, FileKind::Sound, path))?;
        let length = audio::length_frames(contents.clone(), self.rate);
        let sound = SoundFile {
            length_frames: report
                .ok(length.map_err(|error| unusable(written, error, path).into()))?,
            contents: self.keeps_contents.then_some(contents),
        };
        self.by_file.insert(file, sound.clone());
        Some(sound)
    }
}
