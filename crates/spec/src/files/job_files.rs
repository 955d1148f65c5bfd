//! Reads the files of one job: each once, within its limits, hashed and listed.

use super::source::FileSource;
use crate::diagnostic::did_you_mean;
use crate::{Code, Diagnostic, limits};
use reelwright_util::{Blob, Digest, Digester};
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

/// What a file is read as, which decides its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// The job's own JSON, or a document that it includes.
    Document,
    /// An image, a font, a Rive file, a model, or a file that a model links to.
    Artwork,
    Scan,
    Sound,
    LipSync,
    Subtitles,
    Lut,
    Script,
}

impl FileKind {
    /// The most bytes that one more file may have, when others of its kind have `used_bytes`.
    fn room_bytes(self, used_bytes: u64) -> u64 {
        match self {
            FileKind::Artwork => limits::ARTWORK_BYTES - used_bytes,
            FileKind::Scan => limits::SCAN_BYTES - used_bytes,
            FileKind::Document | FileKind::Lut => limits::TEXT_BYTES,
            FileKind::Sound => limits::SOUND_BYTES,
            FileKind::LipSync => limits::LIP_SYNC_FILE_BYTES,
            FileKind::Subtitles => limits::SUBTITLE_BYTES,
            FileKind::Script => limits::SCRIPT_BYTES,
        }
    }

    fn is_text(self) -> bool {
        !matches!(self, FileKind::Artwork | FileKind::Scan | FileKind::Sound)
    }
}

/// A file that was read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedFile {
    pub file: PathBuf,
    pub kind: FileKind,
    /// The hash of the contents. Text is hashed as UTF-8, whatever the file's encoding.
    pub digest: Digest,
}

/// The files of one job, while it loads.
///
/// In each method, `path` is the JSON Pointer of the field that names the file, for the error.
pub struct JobFiles<'a> {
    source: &'a dyn FileSource,
    /// A file that is named many times is read once.
    contents: BTreeMap<(FileKind, PathBuf), Blob>,
    used_bytes: BTreeMap<FileKind, u64>,
    listed: Vec<ListedFile>,
}

impl<'a> JobFiles<'a> {
    pub fn new(source: &'a dyn FileSource) -> JobFiles<'a> {
        JobFiles {
            source,
            contents: BTreeMap::new(),
            used_bytes: BTreeMap::new(),
            listed: Vec::new(),
        }
    }

    /// The contents of a file.
    ///
    /// A sound is not kept for the next call, since an episode's sounds are large and most runs
    /// need only their lengths. Its caller should ask once.
    pub fn bytes(
        &mut self,
        file: &Path,
        kind: FileKind,
        path: &str,
    ) -> Result<Blob, Box<Diagnostic>> {
        let key = (kind, file.to_owned());
        if let Some(known) = self.contents.get(&key) {
            return Ok(known.clone());
        }

        let blob = self
            .read(file, kind)
            .map_err(|error| unreadable(self.source, file, &error, path))?;
        *self.used_bytes.entry(kind).or_default() += blob.len() as u64;
        self.listed.push(ListedFile {
            file: file.into(),
            kind,
            digest: blob.digest(),
        });
        if kind != FileKind::Sound {
            self.contents.insert(key, blob.clone());
        }
        Ok(blob)
    }

    /// The contents of a text file: UTF-8, or UTF-16 with a byte order mark.
    pub fn text(
        &mut self,
        file: &Path,
        kind: FileKind,
        path: &str,
    ) -> Result<String, Box<Diagnostic>> {
        let utf8 = self.bytes(file, kind, path)?;
        Ok(String::from_utf8_lossy(&utf8).into_owned())
    }

    fn read(&self, file: &Path, kind: FileKind) -> io::Result<Blob> {
        if kind == FileKind::Sound && self.source.is_special(file) {
            return Err(io::Error::other("it is not a plain file"));
        }
        let used_bytes = self.used_bytes.get(&kind).copied().unwrap_or(0);
        let bytes = self.source.read(file, kind.room_bytes(used_bytes))?;
        if !kind.is_text() {
            return Ok(Blob::new(bytes));
        }

        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(io::Error::other("it is not UTF-8 text; save it as UTF-8"));
        }
        Ok(Blob::new(text.into_owned().into_bytes()))
    }

    /// Whether two paths lead to one file that exists.
    pub fn is_same_file(&self, first: &Path, second: &Path) -> bool {
        let first = self.source.canonical(first);
        first.is_some() && first == self.source.canonical(second)
    }

    /// Every file that was read, in the order in which each was first asked for.
    pub fn listed(&self) -> &[ListedFile] {
        &self.listed
    }

    /// A hash of the contents, but not the paths, of every file except the documents.
    ///
    /// Documents are hashed as they are parsed, so that their layout and comments do not count.
    pub fn digest_of_named_files(&self) -> Digest {
        let mut digester = Digester::default();
        for listed in &self.listed {
            if listed.kind != FileKind::Document {
                digester.value(listed.digest.0);
            }
        }
        digester.finish()
    }
}

/// A path as a document wrote it, resolved against that document's folder. Jobs move between
/// systems, so `\` separates folders on all of them.
pub fn resolve(folder: &Path, written: &str) -> PathBuf {
    folder.join(written.replace('\\', "/"))
}

/// The error for a file that could not be read. `path` is empty if no document names the file.
pub fn unreadable(
    source: &dyn FileSource,
    file: &Path,
    error: &io::Error,
    path: &str,
) -> Diagnostic {
    let code = match error.kind() {
        io::ErrorKind::FileTooLarge => Code::TooLarge,
        _ => Code::Unreadable,
    };
    let message = format!("cannot read `{}`: {error}", file.display());
    let problem = Diagnostic::new(code, path, message);
    if error.kind() != io::ErrorKind::NotFound {
        return problem;
    }

    let folder = file
        .parent()
        .filter(|folder| !folder.as_os_str().is_empty());
    let mut neighbours = source.names_in(folder.unwrap_or(Path::new(".")));
    neighbours.sort();
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match did_you_mean(&name, neighbours) {
        Some(advice) => problem.with_help(advice),
        None if path.is_empty() => problem,
        None => problem.with_help("a path in a document is relative to that document's folder"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;

    fn digest_of(contents: &[u8]) -> Digest {
        let mut memory = Memory::default();
        memory.insert("cues.tsv", contents);
        let mut files = JobFiles::new(&memory);
        let text = files.text(Path::new("cues.tsv"), FileKind::LipSync, "");
        assert_eq!(text.unwrap(), "é");
        files.digest_of_named_files()
    }

    #[test]
    fn text_is_the_same_however_it_was_saved() {
        let plain = digest_of("é".as_bytes());
        for saved in [
            &b"\xef\xbb\xbf\xc3\xa9"[..],
            b"\xff\xfe\xe9\0",
            b"\xfe\xff\0\xe9",
        ] {
            assert_eq!(digest_of(saved), plain);
        }
    }

    #[test]
    fn a_file_that_is_named_twice_is_listed_once() {
        let mut memory = Memory::default();
        memory.insert("art/sign.png", "picture");
        let mut files = JobFiles::new(&memory);
        let file = resolve(Path::new("sets"), "..\\art\\sign.png");
        for _ in 0..2 {
            files.bytes(&file, FileKind::Artwork, "").unwrap();
        }
        let expected = ListedFile {
            file,
            kind: FileKind::Artwork,
            digest: Digest::of(b"picture"),
        };
        assert_eq!(files.listed(), [expected]);
    }

    #[test]
    fn each_fault_has_its_code_and_a_slip_gets_advice() {
        let mut memory = Memory::default();
        memory.insert("latin1.rhai", b"\xe9".to_vec());
        memory.insert("long.rhai", vec![b' '; limits::SCRIPT_BYTES as usize + 1]);
        let mut files = JobFiles::new(&memory);
        let mut fault = |name| {
            files
                .text(Path::new(name), FileKind::Script, "/file")
                .unwrap_err()
        };

        assert!(fault("latin1.rhai").message.ends_with("save it as UTF-8"));
        assert_eq!(fault("long.rhai").code, Code::TooLarge);
        assert_eq!(
            fault("lnog.rhai").help.unwrap(),
            "did you mean `long.rhai`?"
        );
    }
}
