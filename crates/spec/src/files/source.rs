//! The places that files can come from.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
#[cfg(unix)]
use std::os::unix::fs::FileTypeExt;
use std::path::{Component, Path, PathBuf};

/// Somewhere that holds files.
pub trait FileSource: Sync {
    fn open(&self, file: &Path) -> io::Result<OpenFile<'_>>;

    /// What a path leads to, if that exists and is not a plain file.
    fn special(&self, file: &Path) -> Option<Special>;

    /// What a symbolic link holds, if the path itself names one.
    fn link_target(&self, path: &Path) -> Option<PathBuf>;

    /// The one name that every path to a file has in common, if the file exists.
    fn canonical(&self, file: &Path) -> Option<PathBuf>;

    /// The names in a folder, in no order.
    fn names_in(&self, folder: &Path) -> Vec<String>;

    /// The whole of a file. A file of more than `max_bytes` fails as
    /// [`io::ErrorKind::FileTooLarge`].
    fn read(&self, file: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        let opened = self.open(file)?.within(max_bytes)?;
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(opened.bytes as usize)
            .map_err(io::Error::other)?;
        // A pipe or a device states a length of 0, so the limit is applied while reading too.
        opened
            .contents
            .take(max_bytes + 1)
            .read_to_end(&mut bytes)?;
        if bytes.len() as u64 > max_bytes {
            return Err(too_large(max_bytes));
        }
        Ok(bytes)
    }

    /// As [`FileSource::read`], but only a plain file is opened. Opening a pipe waits for a writer,
    /// perhaps for ever.
    fn read_plain(&self, file: &Path, max_bytes: u64) -> io::Result<Vec<u8>> {
        match self.special(file) {
            Some(special) => Err(special.refusal(max_bytes)),
            None => self.read(file, max_bytes),
        }
    }
}

/// A file that is ready to be read from its start.
pub struct OpenFile<'a> {
    /// The length that it states.
    pub bytes: u64,
    pub contents: Box<dyn Read + 'a>,
}

impl OpenFile<'_> {
    pub(super) fn within(self, max_bytes: u64) -> io::Result<Self> {
        if self.bytes > max_bytes {
            return Err(too_large(max_bytes));
        }
        Ok(self)
    }
}

/// What may stand in a folder besides plain files.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Special {
    Folder,
    Device,
    /// A named pipe, or a socket.
    Pipe,
}

impl Special {
    pub(super) fn refusal(self, max_bytes: u64) -> io::Error {
        match self {
            Special::Folder => io::Error::other("it is not a plain file, but a folder"),
            Special::Pipe => io::Error::other("it is not a plain file, but a pipe or a socket"),
            Special::Device => {
                let message = format!(
                    "it is not a plain file, but a device, which may go on past the limit of \
                     {max_bytes} bytes"
                );
                io::Error::new(io::ErrorKind::FileTooLarge, message)
            }
        }
    }
}

/// The machine's file system.
pub struct Disk;

impl FileSource for Disk {
    fn open(&self, file: &Path) -> io::Result<OpenFile<'_>> {
        let file = File::open(file)?;
        Ok(OpenFile {
            bytes: file.metadata()?.len(),
            contents: Box::new(file),
        })
    }

    fn special(&self, file: &Path) -> Option<Special> {
        match file.metadata().ok()?.file_type() {
            found if found.is_file() => None,
            found if found.is_dir() => Some(Special::Folder),
            #[cfg(unix)]
            found if found.is_fifo() || found.is_socket() => Some(Special::Pipe),
            _ => Some(Special::Device),
        }
    }

    fn link_target(&self, path: &Path) -> Option<PathBuf> {
        path.read_link().ok()
    }

    fn canonical(&self, file: &Path) -> Option<PathBuf> {
        file.canonicalize().ok()
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let Ok(entries) = folder.read_dir() else {
            return Vec::new();
        };
        entries
            .flatten()
            .map(|entry| entry.file_name().to_string_lossy().into_owned())
            .collect()
    }
}

/// Files that are held in memory.
#[derive(Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    /// Adds a file, or replaces one.
    pub fn insert(&mut self, file: impl AsRef<Path>, contents: impl Into<Vec<u8>>) {
        self.0.insert(without_dots(file.as_ref()), contents.into());
    }
}

impl FileSource for Memory {
    fn open(&self, file: &Path) -> io::Result<OpenFile<'_>> {
        let contents = self.0.get(&without_dots(file));
        let contents = contents.ok_or(io::ErrorKind::NotFound)?;
        Ok(OpenFile {
            bytes: contents.len() as u64,
            contents: Box::new(&contents[..]),
        })
    }

    fn special(&self, path: &Path) -> Option<Special> {
        let folder = without_dots(path);
        let is_inside = |file: &PathBuf| file.starts_with(&folder) && *file != folder;
        self.0.keys().any(is_inside).then_some(Special::Folder)
    }

    fn link_target(&self, _: &Path) -> Option<PathBuf> {
        None
    }

    fn canonical(&self, file: &Path) -> Option<PathBuf> {
        let file = without_dots(file);
        self.0.contains_key(&file).then_some(file)
    }

    fn names_in(&self, folder: &Path) -> Vec<String> {
        let folder = without_dots(folder);
        self.0
            .keys()
            .filter(|file| file.parent() == Some(&folder))
            .filter_map(|file| Some(file.file_name()?.to_string_lossy().into_owned()))
            .collect()
    }
}

/// Normalises `.` and `..` lexically, which is exact in memory, where there are no symbolic links.
fn without_dots(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir if plain.file_name().is_some() => {
                plain.pop();
            }
            other => plain.push(other),
        }
    }
    plain
}

fn too_large(max_bytes: u64) -> io::Error {
    let message = format!("it is past the limit of {max_bytes} bytes");
    io::Error::new(io::ErrorKind::FileTooLarge, message)
}
