//! Reads the recording and the lip-sync file of each line of dialogue, which give its length and
//! its mouth shapes.

use super::files::{SoundFile, SoundFiles};
use crate::named_files;
use crate::timing::{EntryId, lines_of};
use reelwright_formats::lip_sync::{self, MouthCue};
use reelwright_sound::spelling;
use reelwright_spec::doc::{Timeline, Viseme, Words};
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::limits::{LIP_SYNC_BYTES, MAX_FRAME};
use reelwright_spec::{Code, Diagnostic, Report};
use reelwright_util::FrameRate;
use std::collections::BTreeMap;
use std::sync::Arc;

/// A mouth may take this long to close after its recording ends.
const MAX_OVERRUN_SEC: f64 = 0.25;

/// A line is absent from a map if it names no such file, or if the file could not be read.
pub(crate) struct Voices {
    rate: FrameRate,
    recordings: BTreeMap<EntryId, SoundFile>,
    mouth_cues: BTreeMap<EntryId, Arc<[MouthCue]>>,
    lip_sync_bytes: u64,
}

impl Voices {
    pub fn read(
        timeline: &Timeline,
        sounds: &mut SoundFiles,
        files: &mut JobFiles,
        report: &mut Report,
    ) -> Voices {
        let mut voices = Voices {
            rate: timeline.fps.0,
            recordings: BTreeMap::new(),
            mouth_cues: BTreeMap::new(),
            lip_sync_bytes: 0,
        };
        for (id, line) in lines_of(timeline) {
            let path = id.path();
            if let Some(written) = &line.audio {
                let recording = sounds.get(written, &format!("{path}/audio"), files, report);
                voices
                    .recordings
                    .extend(recording.map(|recording| (id, recording)));
            } else if line.gain_db != 0.0 && !report.overlaps_repair(&path) {
                report.no_effect(format!("{path}/gainDb"), "this line has no `audio`");
            }
            if let Some(cues) =
                voices.read_lip_sync(line, &format!("{path}/lipSync"), files, report)
            {
                voices.check_cues_fit(id, line, &cues, report);
                voices.mouth_cues.insert(id, cues.into());
            }
        }
        voices
    }

    fn read_lip_sync(
        &mut self,
        line: &Words,
        path: &str,
        files: &mut JobFiles,
        report: &mut Report,
    ) -> Option<Vec<MouthCue>> {
        let written = line.lip_sync.as_ref()?;
        if self.lip_sync_bytes > LIP_SYNC_BYTES {
            return None;
        }
        let file = named_files::text(written, FileKind::LipSync, path, files, report)?;
        self.lip_sync_bytes += file.text.len() as u64;
        if self.lip_sync_bytes > LIP_SYNC_BYTES {
            let message = format!(
                "the job's lip-sync files come to more than the limit of {LIP_SYNC_BYTES} bytes"
            );
            let problem = Diagnostic::new(Code::TooLarge, path, message);
            report.error(problem.with_help("split the episode into several jobs"));
            return None;
        }
        file.parse(path, report, |name, text| {
            lip_sync::parse(name, text, line.lip_sync_fps.0, self.rate)
        })
    }

    /// Warns if the mouth is still moving well after the line's recording has ended.
    fn check_cues_fit(&self, id: EntryId, line: &Words, cues: &[MouthCue], report: &mut Report) {
        let (Some(recording), Some(written)) = (self.recordings.get(&id), &line.lip_sync) else {
            return;
        };
        let closing_rest = cues.iter().rev().take_while(|cue| cue.shape == Viseme::X);
        let Some(last) = closing_rest.last().or(cues.last()) else {
            return;
        };
        let cues_sec = last.start_frames / f64::from(self.rate.hz());
        let audio_sec = recording.length_frames as f64 / f64::from(self.rate.hz());
        if cues_sec > audio_sec + MAX_OVERRUN_SEC {
            let message = format!(
                "the cues in `{written}` run to {cues_sec:.2} s, past the end of the audio at \
                 {audio_sec:.2} s"
            );
            let help = "check that they are for this take; for a DAT file, give `lipSyncFps` the \
                        rate that it was made at";
            let warning =
                Diagnostic::new(Code::NoEffect, format!("{}/lipSync", id.path()), message);
            report.warning(warning.with_help(help));
        }
    }

    pub(super) fn recording(&self, line: EntryId) -> Option<&SoundFile> {
        self.recordings.get(&line)
    }

    /// A line is as long as its recording, or else its lip-sync file, or else its text.
    pub fn natural_frames(&self, id: EntryId, line: &Words) -> Option<u32> {
        let end_of = |cues: &[MouthCue]| cues.last().map_or(0.0, |end| end.start_frames);
        let frames = if line.audio.is_some() {
            self.recordings.get(&id)?.length_frames as f64
        } else if line.lip_sync.is_some() {
            end_of(self.mouth_cues.get(&id)?)
        } else {
            end_of(&spelling::cues(&line.text, None, self.rate.hz()))
        };
        Some((frames.ceil() as u32).clamp(1, MAX_FRAME))
    }

    /// The mouth's shapes: those of the lip-sync file, or else the text's, fitted to the line.
    pub fn mouth_cues(&self, id: EntryId, line: &Words, length_frames: u32) -> Arc<[MouthCue]> {
        match self.mouth_cues.get(&id) {
            Some(cues) => cues.clone(),
            None => spelling::cues(&line.text, Some(length_frames), self.rate.hz()).into(),
        }
    }
}
