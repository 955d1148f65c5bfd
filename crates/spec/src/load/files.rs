//! Reads the files that documents name. Each one's bytes count toward the job's hash.

use super::report::Report;
use super::source::{read_text, resolve_path};
use crate::lip_sync::{self, MouthCue};
use crate::lut::Lut;
use crate::{Code, Diagnostic, audio};
use reelwright_util::{Digest, FrameRate};
use std::io::Read;
use std::path::PathBuf;

const MAX_FILE_BYTES: u64 = 512 << 20;

/// The file that is written as `written` at `path`.
pub(super) fn locate(written: &str, path: &str, report: &Report) -> PathBuf {
    resolve_path(&report.source_of(path).map(|(_, source)| source.folder.clone()).unwrap_or_default(), written)
}

pub(super) fn bytes(written: &str, path: &str, report: &mut Report) -> Option<Vec<u8>> {
    let (file, mut bytes) = (locate(written, path, report), Vec::new());
    let read = std::fs::File::open(&file).and_then(|opened| {
        match opened.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)? as u64 {
            ..=MAX_FILE_BYTES => Ok(()),
            _ => Err(std::io::Error::other(format!("it is larger than {} MiB", MAX_FILE_BYTES >> 20))),
        }
    });
    read.map_err(|error| report.error(super::unreadable(&file, &error, path))).ok()?;
    report.file_digests.push(Digest::of(&bytes));
    Some(bytes)
}

pub(super) fn audio_frames(written: &str, rate: FrameRate, path: &str, report: &mut Report) -> Option<u64> {
    let unusable = |reason: String| Diagnostic::new(Code::Syntax, path, format!("cannot use `{written}`: {reason}"));
    audio::length_frames(bytes(written, path, report)?, rate).map_err(|reason| report.error(unusable(reason))).ok()
}

pub(super) fn lut(written: &str, path: &str, report: &mut Report) -> Result<Lut, Box<Diagnostic>> {
    let (name, text) = text(written, path, report)?;
    crate::lut::parse(&name, &text)
}

/// The file's name, for messages, and its text.
fn text(written: &str, path: &str, report: &mut Report) -> Result<(String, String), Box<Diagnostic>> {
    let file = locate(written, path, report);
    let text = read_text(&file).map_err(|error| super::unreadable(&file, &error, path))?;
    report.file_digests.push(Digest::of(text.as_bytes()));
    Ok((file.display().to_string(), text))
}

pub(super) fn mouth_cues(
    written: &str,
    dat_rate: FrameRate,
    rate: FrameRate,
    path: &str,
    report: &mut Report,
) -> Result<Vec<MouthCue>, Box<Diagnostic>> {
    let (name, text) = text(written, path, report)?;
    lip_sync::parse(&name, &text, dat_rate, rate)
}
