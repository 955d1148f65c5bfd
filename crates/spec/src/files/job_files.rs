//! Reads the files of one job: each once, within its limits, hashed and listed.

use super::confinement::Confinement;
use super::kind::FileKind;
use super::root::Root;
use super::source::{FileSource, OpenFile};
use crate::diagnostic::Adviser;
use crate::{Code, Diagnostic};
use reelwright_util::{Blob, Digest, Digester, DigestingReader};
use std::collections::BTreeMap;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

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
    confinement: Confinement<'a>,
    /// The job's own file. The user named it, so it may be a pipe, or outside the root.
    given_file: Option<PathBuf>,
    job_folder: Option<Root>,
    adviser: Adviser,
    /// A file that is named many times is read once.
    contents: BTreeMap<(FileKind, PathBuf), Blob>,
    used_bytes: BTreeMap<FileKind, u64>,
    listed: Vec<ListedFile>,
}

impl<'a> JobFiles<'a> {
    pub fn new(source: &'a dyn FileSource) -> JobFiles<'a> {
        JobFiles {
            source,
            confinement: Confinement::none(source),
            given_file: None,
            job_folder: None,
            adviser: Adviser::default(),
            contents: BTreeMap::new(),
            used_bytes: BTreeMap::new(),
            listed: Vec::new(),
        }
    }

    /// As [`JobFiles::new`], refusing whatever a document names outside `root`, if there is one.
    pub fn within(
        source: &'a dyn FileSource,
        root: Option<&Path>,
    ) -> Result<JobFiles<'a>, Box<Diagnostic>> {
        let mut files = JobFiles::new(source);
        if let Some(root) = root {
            files.confinement = Confinement::to(source, root)?;
        }
        Ok(files)
    }

    pub fn confinement(&self) -> &Confinement<'a> {
        &self.confinement
    }

    /// Starts a job whose own JSON is in `file`.
    pub(crate) fn start_at_file(&mut self, file: &Path) -> Result<(), Box<Diagnostic>> {
        self.confinement.approach_by(file)?;
        self.given_file = Some(file.into());
        self.start_in_folder(file.parent().unwrap_or(Path::new("")))
    }

    /// Starts a job whose paths resolve against `folder`.
    pub(crate) fn start_in_folder(&mut self, folder: &Path) -> Result<(), Box<Diagnostic>> {
        self.confinement.approach_by(folder)?;
        self.job_folder = Some(Root::new(self.source, folder));
        Ok(())
    }

    /// Whether a file is the job's own, or is in its folder or below, with links followed.
    pub fn is_in_job_folder(&self, file: &Path) -> bool {
        let folder = self.job_folder.as_ref();
        self.is_given(file) || folder.is_some_and(|folder| folder.contains(self.source, file))
    }

    fn is_given(&self, file: &Path) -> bool {
        self.given_file.as_deref() == Some(file)
    }

    /// Checks that a document may name a file, without reading it.
    pub(crate) fn admit(
        &mut self,
        file: &Path,
        kind: FileKind,
        path: &str,
    ) -> Result<(), Box<Diagnostic>> {
        self.confinement.check(file, path)?;
        let Some(special) = self.source.special(file) else {
            return Ok(());
        };
        let error = special.refusal(self.room_bytes(kind));
        Err(self.unreadable(file, &error, path))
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

        if kind != FileKind::Document || !self.is_given(file) {
            self.admit(file, kind, path)?;
        }
        let blob = self
            .read(file, kind)
            .map_err(|error| self.unreadable(file, &error, path))?;
        self.list(file, kind, blob.digest(), blob.len() as u64);
        if kind != FileKind::Sound {
            self.contents.insert(key, blob.clone());
        }
        Ok(blob)
    }

    /// Has `decode` read a file that is too large to hold, and gives the file's hash with what it
    /// made. `decode` is told the file's length. The caller should ask once for each file.
    pub fn stream<T>(
        &mut self,
        file: &Path,
        kind: FileKind,
        path: &str,
        decode: impl FnOnce(&mut dyn Read, u64) -> Result<T, Box<Diagnostic>>,
    ) -> Result<(T, Digest), Box<Diagnostic>> {
        self.admit(file, kind, path)?;
        let room_bytes = self.room_bytes(kind);
        let opened = self.source.open(file);
        let opened = opened.and_then(|opened| opened.within(room_bytes));
        let opened = opened.map_err(|error| self.unreadable(file, &error, path))?;

        let mut contents = DigestingReader::new(opened.contents.take(opened.bytes));
        let decoded = decode(&mut contents, opened.bytes)?;
        let hashed = contents.finish();
        let (digest, bytes) = hashed.map_err(|error| self.unreadable(file, &error, path))?;
        self.list(file, kind, digest, bytes);
        Ok((decoded, digest))
    }

    /// Opens a file only to check a limit from its length or its header. Nothing is hashed, so
    /// nothing that is drawn may depend on it. Any fault gives `None`, and is left for the reading.
    pub fn peek(&self, file: &Path) -> Option<OpenFile<'a>> {
        let is_allowed = self.confinement.check(file, "").is_ok();
        let is_readable = is_allowed && self.source.special(file).is_none();
        is_readable.then(|| self.source.open(file).ok())?
    }

    fn list(&mut self, file: &Path, kind: FileKind, digest: Digest, bytes: u64) {
        *self.used_bytes.entry(kind).or_default() += bytes;
        let file = file.into();
        self.listed.push(ListedFile { file, kind, digest });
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
        let bytes = self.source.read(file, self.room_bytes(kind))?;
        if !kind.is_text() {
            return Ok(Blob::new(bytes));
        }

        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
        if is_malformed {
            return Err(io::Error::other("it is not UTF-8 text; save it as UTF-8"));
        }
        Ok(Blob::new(text.into_owned().into_bytes()))
    }

    fn room_bytes(&self, kind: FileKind) -> u64 {
        kind.room_bytes(self.used_bytes.get(&kind).copied().unwrap_or(0))
    }

    fn unreadable(&mut self, file: &Path, error: &io::Error, path: &str) -> Box<Diagnostic> {
        unreadable(self.source, file, error, path, &mut self.adviser).into()
    }

    /// Whether a path that a document names leads to a file that has been read.
    pub fn is_same_file(&self, read: &Path, named: &Path) -> bool {
        let read = self.source.canonical(read);
        let is_allowed = self.confinement.check(named, "").is_ok();
        is_allowed && read.is_some() && read == self.source.canonical(named)
    }

    /// Every file that was read, in the order in which each was first asked for.
    pub fn listed(&self) -> &[ListedFile] {
        &self.listed
    }

    /// A hash of the contents, but not the paths, of every file except the documents.
    ///
    /// Documents are hashed as they are parsed, so that their layout and comments do not count.
    pub fn digest_of_named_files(&self) -> Digest {
        let mut digester = Digester::sha256();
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
    adviser: &mut Adviser,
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
    let neighbours = || {
        let mut names = source.names_in(folder.unwrap_or(Path::new(".")));
        names.sort();
        names
    };
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    match adviser.did_you_mean(&name, neighbours) {
        Some(advice) => problem.with_help(advice),
        None if path.is_empty() => problem,
        None => problem.with_help("a path in a document is relative to that document's folder"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::Memory;
    use crate::limits;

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
    fn a_streamed_file_is_hashed_whole_however_little_is_decoded() {
        let mut memory = Memory::default();
        memory.insert("scan.ply", "splats");
        let mut files = JobFiles::new(&memory);

        let first_byte = |file: &mut dyn Read, _| {
            let mut byte = [0];
            file.read_exact(&mut byte).unwrap();
            Ok(byte)
        };
        let streamed = files.stream(Path::new("scan.ply"), FileKind::Scan, "", first_byte);

        assert_eq!(streamed.unwrap(), (*b"s", Digest::of(b"splats")));
        assert_eq!(files.listed()[0].digest, Digest::of(b"splats"));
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
