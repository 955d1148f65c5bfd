//! Keeps bakes in the output folder, where later runs and a farm's other chunks find them.

use crate::BUILD;
use crate::folder::{Folder, is_abandoned};
use reelwright_light::Store;
use reelwright_util::Digest;
use std::fs::File;
use std::time::SystemTime;

const BAKE: &str = "bake";

/// A file is the SHA-256 of its name and of the bake, and then the bake. Any other contents are baked again.
pub struct Bakes<'a> {
    folder: &'a Folder,
    /// False when everything is to be made anew.
    reads: bool,
}

impl<'a> Bakes<'a> {
    /// Removes those that no run has used for a week.
    pub fn new(folder: &'a Folder, reads: bool) -> Bakes<'a> {
        folder
            .own_files(BAKE)
            .iter()
            .filter(|path| is_abandoned(path))
            .for_each(|path| _ = std::fs::remove_file(path));
        Bakes { folder, reads }
    }
}

/// Another build may trace the same set otherwise.
fn name_of(key: Digest) -> String {
    format!(
        "run-{}.{BAKE}",
        Digest::of(&[BUILD.as_bytes(), &key.0].concat())
    )
}

fn checksum(name: &str, bake: &[u8]) -> [u8; 32] {
    Digest::of(&[name.as_bytes(), &Digest::of(bake).0].concat()).0
}

impl Store for Bakes<'_> {
    fn load(&self, key: Digest) -> Option<Vec<u8>> {
        let name = name_of(key);
        let path = Some(self.folder.own.join(&name)).filter(|path| self.reads && path.is_file())?;
        let mut bytes = std::fs::read(&path).ok()?;
        bytes
            .split_first_chunk()
            .filter(|(sum, bake)| **sum == checksum(&name, bake))?;
        _ = File::options()
            .append(true)
            .open(&path)
            .and_then(|file| file.set_modified(SystemTime::now()));
        bytes.drain(..size_of::<Digest>());
        Some(bytes)
    }

    // A disk that cannot take it will not take the next frame either, and that is reported.
    fn save(&self, key: Digest, bytes: &[u8]) {
        let name = name_of(key);
        _ = self
            .folder
            .write_own(&name, &[&checksum(&name, bytes), bytes]);
    }
}
