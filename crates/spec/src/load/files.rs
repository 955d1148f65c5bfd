//! Reads the files that documents name. Each one's bytes count toward the job's hash.

use super::report::Report;
use super::source::{read_bytes, read_text, resolve_path};
use crate::doc::ScanFile;
use crate::lip_sync::{self, MouthCue};
use crate::lut::Lut;
use crate::model_file::{self, ModelFile};
use crate::subtitles::Subtitle;
use crate::{Code, Diagnostic, audio, limits};
use reelwright_util::{Digest, Digester, FrameRate};
use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

/// What has been read. A file that is named many times is read once.
#[derive(Clone, Default)]
pub(super) struct Named {
    /// For each time that a file is named.
    pub digests: Vec<Digest>,
    artwork: BTreeMap<PathBuf, (Digest, Arc<[u8]>)>,
    /// None for one that could not be read, and has been reported.
    models: BTreeMap<PathBuf, Option<Arc<ModelFile>>>,
    pub scans: BTreeMap<PathBuf, Arc<ScanFile>>,
    sound_frames: BTreeMap<PathBuf, (Digest, u64)>,
    cued_lines: BTreeSet<String>,
    cue_bytes: u64,
}

/// The file that is written as `written` at `path`.
pub(super) fn locate(written: &str, path: &str, report: &Report) -> PathBuf {
    resolve_path(
        &report
            .source_of(path)
            .map(|(_, source)| source.folder.clone())
            .unwrap_or_default(),
        written,
    )
}

/// An image, a font or a Rive file.
pub(super) fn artwork(written: &str, path: &str, report: &mut Report) -> Option<Arc<[u8]>> {
    whole(locate(written, path, report), path, report)
}

/// A glTF file, and the files that it links to.
pub(super) fn model(written: &str, path: &str, report: &mut Report) -> Option<Arc<ModelFile>> {
    let file = locate(written, path, report);
    if let Some(known) = report.files.models.get(&file).cloned() {
        report
            .files
            .digests
            .extend(known.as_ref().map(|known| known.digest));
        return known;
    }
    let (first_digest, mut linked) = (report.files.digests.len(), BTreeMap::new());
    report.files.models.insert(file.clone(), None);
    let bytes = whole(file.clone(), path, report)?;
    let unusable = |reason| {
        Diagnostic::new(
            Code::Syntax,
            path,
            format!("cannot use `{written}`: {reason}"),
        )
    };
    for (uri, beside) in model_file::links(&bytes)
        .map_err(|reason| report.error(unusable(reason)))
        .ok()?
    {
        linked.insert(uri, whole(file.with_file_name(beside), path, report)?);
    }
    let mut digester = Digester::default();
    report
        .files
        .digests
        .drain(first_digest..)
        .for_each(|each| _ = digester.value(each.0));
    let model = Arc::new(ModelFile {
        bytes,
        linked,
        digest: digester.finish(),
    });
    report.files.digests.push(model.digest);
    report.files.models.insert(file, Some(model.clone()));
    Some(model)
}

/// A file of splats.
pub(super) fn scan(written: &str, path: &str, report: &mut Report) -> Option<Arc<ScanFile>> {
    let file = locate(written, path, report);
    if !report.files.scans.contains_key(&file) {
        let room = limits::SCAN_BYTES
            - report
                .files
                .scans
                .values()
                .map(|known| known.bytes.len() as u64)
                .sum::<u64>();
        let bytes = read_bytes(&file, room)
            .map_err(|error| report.error(super::unreadable(&file, &error, path)))
            .ok()?;
        report.files.scans.insert(
            file.clone(),
            Arc::new(ScanFile {
                digest: Digest::of(&bytes),
                bytes,
            }),
        );
    }
    let scan = report.files.scans[&file].clone();
    report.files.digests.push(scan.digest);
    Some(scan)
}

fn whole(file: PathBuf, path: &str, report: &mut Report) -> Option<Arc<[u8]>> {
    if !report.files.artwork.contains_key(&file) {
        let room = limits::ARTWORK_BYTES
            - report
                .files
                .artwork
                .values()
                .map(|known| known.1.len() as u64)
                .sum::<u64>();
        let bytes = read_bytes(&file, room)
            .map_err(|error| report.error(super::unreadable(&file, &error, path)))
            .ok()?;
        report
            .files
            .artwork
            .insert(file.clone(), (Digest::of(&bytes), bytes.into()));
    }
    let (digest, bytes) = report.files.artwork[&file].clone();
    report.files.digests.push(digest);
    Some(bytes)
}

pub(super) fn audio_frames(
    written: &str,
    rate: FrameRate,
    path: &str,
    report: &mut Report,
) -> Option<u64> {
    let file = locate(written, path, report);
    if !report.files.sound_frames.contains_key(&file) {
        let unreadable = |error| super::unreadable(&file, &error, path);
        let unusable = |reason: &str| {
            Diagnostic::new(
                Code::Syntax,
                path,
                format!("cannot use `{written}`: {reason}"),
            )
        };
        let read = match file.metadata() {
            Err(error) => Err(unreadable(error)),
            // It is read twice now and again for the mix, which a pipe cannot be.
            Ok(found) if !found.is_file() => Err(unusable("it is not a plain file")),
            Ok(_) => audio::length_frames(&file, rate).map_err(|reason| unusable(&reason)),
        };
        let frames = read.map_err(|problem| report.error(problem)).ok()?;
        let hashed = std::fs::File::open(&file).and_then(Digest::of_stream);
        let (digest, _) = hashed
            .map_err(|error| report.error(unreadable(error)))
            .ok()?;
        report
            .files
            .sound_frames
            .insert(file.clone(), (digest, frames));
    }
    let (digest, frames) = report.files.sound_frames[&file];
    report.files.digests.push(digest);
    Some(frames)
}

pub(super) fn lut(written: &str, path: &str, report: &mut Report) -> Result<Lut, Box<Diagnostic>> {
    let (name, text) = text(written, limits::TEXT_BYTES, path, report)?;
    crate::lut::parse(&name, &text)
}

/// None if the file cannot be read, which is reported.
pub(super) fn subtitles(
    written: &str,
    rate: FrameRate,
    path: &str,
    report: &mut Report,
) -> Vec<Subtitle> {
    let read = text(written, limits::SUBTITLE_BYTES, path, report)
        .and_then(|(name, text)| crate::subtitles::parse(&name, &text, rate));
    read.unwrap_or_else(|mut problem| {
        problem.path = path.into();
        report.error(*problem);
        Vec::new()
    })
}

/// The file's name, for messages, and its text.
pub(super) fn text(
    written: &str,
    most_bytes: u64,
    path: &str,
    report: &mut Report,
) -> Result<(String, String), Box<Diagnostic>> {
    let file = locate(written, path, report);
    let text =
        read_text(&file, most_bytes).map_err(|error| super::unreadable(&file, &error, path))?;
    report.files.digests.push(Digest::of(text.as_bytes()));
    Ok((file.display().to_string(), text))
}

/// `line_path` is that of the line of speech.
pub(super) fn mouth_cues(
    written: &str,
    dat_rate: FrameRate,
    rate: FrameRate,
    line_path: &str,
    report: &mut Report,
) -> Result<Vec<MouthCue>, Box<Diagnostic>> {
    let [each, all] = limits::CUE_BYTES;
    if report.files.cue_bytes > all {
        let message =
            format!("the job's lip-sync files come to more than the limit of {all} bytes");
        return Err(Diagnostic::new(Code::TooLarge, line_path, message)
            .with_help("split the episode into several jobs")
            .into());
    }
    let (name, text) = text(written, each, line_path, report)?;
    if report.files.cued_lines.insert(line_path.into()) {
        report.files.cue_bytes += text.len() as u64;
    }
    lip_sync::parse(&name, &text, dat_rate, rate)
}
