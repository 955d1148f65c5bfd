//! Saves bakes in the output folder, where later runs and a farm's other chunks find them.
//!
//! A *bake* is light that was traced ahead of drawing, such as a lightmap, and is slow to make. Its
//! file holds a checksum and then the bake. A file that fails the checksum is baked again.

use super::folder::{OutputFolder, is_abandoned};
use crate::backend::BUILD;
use crate::error::Outcome;
use crate::writer_name::PRIVATE_PREFIX;
use reelwright_light::Store;
use reelwright_util::Digest;
use std::fs::File;
use std::io;
use std::path::Path;
use std::time::SystemTime;

const EXTENSION: &str = "bake";

/// The saved bakes of one output folder.
pub struct BakeStore<'a> {
    folder: &'a OutputFolder,
    /// With `--force` bakes are saved but not loaded.
    may_reuse: bool,
}

impl<'a> BakeStore<'a> {
    /// Opens the folder's store. Also removes the bakes that no run has used for a week.
    pub fn open(folder: &'a OutputFolder, may_reuse: bool) -> BakeStore<'a> {
        folder.remove_private(EXTENSION, is_abandoned);
        BakeStore { folder, may_reuse }
    }

    fn write(&self, name: &str, bake: &[u8]) -> Outcome<()> {
        let mut file = self.folder.begin_private(name)?;
        file.append(&checksum(name, bake))?;
        file.append(bake)?;
        file.commit()
    }
}

impl Store for BakeStore<'_> {
    fn load(&self, key: Digest) -> Option<Vec<u8>> {
        let name = file_name(key);
        let path = self.folder.private_dir().join(&name);
        if !self.may_reuse || !path.is_file() {
            return None;
        }

        let mut bytes = std::fs::read(&path).ok()?;
        let (stated, bake) = bytes.split_first_chunk()?;
        if *stated != checksum(&name, bake) {
            return None;
        }

        // If this fails, the worst that follows is that the file is removed in a week, and baked
        // again.
        mark_as_used(&path).ok();
        bytes.drain(..size_of::<Digest>());
        Some(bytes)
    }

    fn save(&self, key: Digest, bake: &[u8]) {
        // A failure is ignored here. Writing the next frame will fail too, and that is reported.
        self.write(&file_name(key), bake).ok();
    }
}

/// The name covers the build, since another build may trace the same set differently.
fn file_name(key: Digest) -> String {
    let digest = Digest::of(&[BUILD.as_bytes(), &key.0].concat());
    format!("{PRIVATE_PREFIX}{digest}.{EXTENSION}")
}

/// The checksum covers the name too, so that an intact file under the wrong name is not trusted.
fn checksum(name: &str, bake: &[u8]) -> [u8; 32] {
    Digest::of(&[name.as_bytes(), &Digest::of(bake).0].concat()).0
}

fn mark_as_used(path: &Path) -> io::Result<()> {
    let file = File::options().append(true).open(path)?;
    file.set_modified(SystemTime::now())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_bake_is_loaded_only_under_its_own_key() {
        let temporary = tempfile::tempdir().unwrap();
        let folder = OutputFolder::open(temporary.path()).unwrap();
        let store = BakeStore::open(&folder, true);
        let [key, other_key] = [b"one", b"two"].map(|text| Digest::of(text));

        store.save(key, b"light");
        assert_eq!(store.load(key).unwrap(), b"light");
        assert_eq!(BakeStore::open(&folder, false).load(key), None);

        let path_of = |key| folder.private_dir().join(file_name(key));
        std::fs::rename(path_of(key), path_of(other_key)).unwrap();
        assert_eq!(store.load(other_key), None);
    }
}
