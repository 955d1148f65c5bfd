//! The JSON documents under `data/`, embedded so that the binary needs no files beside it.
//!
//! A *shelf* is a folder of `data/` that holds one kind of document, such as `gestures` or `rigs`.
//! Jobs include a document as `library:NAME`, and `reelwright library SHELF/NAME` prints it.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

use include_dir::{Dir, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");

/// The text of `data/SHELF/NAME.json`.
pub fn text(shelf: &str, name: &str) -> Option<&'static str> {
    DATA.get_file(format!("{shelf}/{name}.json"))?
        .contents_utf8()
}

/// Every document as `SHELF/NAME`, in alphabetical order.
pub fn entries() -> Vec<String> {
    let mut entries = Vec::new();
    for folder in DATA.dirs() {
        let shelf = folder.path().to_string_lossy();
        for name in names(&shelf) {
            entries.push(format!("{shelf}/{name}"));
        }
    }

    entries.sort_unstable();
    entries
}

/// The names of the documents on a shelf, in alphabetical order.
pub fn names(shelf: &str) -> Vec<&'static str> {
    let files = DATA.get_dir(shelf).into_iter().flat_map(Dir::files);
    let mut names: Vec<_> = files
        .filter_map(|file| file.path().file_name()?.to_str()?.strip_suffix(".json"))
        .collect();

    names.sort_unstable();
    names
}

/// The folder of the drawings and models that library characters are made of.
const ARTWORK: &str = "artwork";

/// A drawing or a model, by a name such as `tess.svg`.
pub fn artwork(name: &str) -> Option<&'static [u8]> {
    Some(DATA.get_file(format!("{ARTWORK}/{name}"))?.contents())
}

pub fn artwork_names() -> impl Iterator<Item = &'static str> {
    let files = DATA.get_dir(ARTWORK).into_iter().flat_map(Dir::files);
    files.filter_map(|file| file.path().file_name()?.to_str())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_entry_can_be_read_back_by_its_name() {
        let entries = entries();

        assert!(entries.contains(&"rigs/biped_toon.v1".to_owned()));
        for entry in &entries {
            let (shelf, name) = entry.split_once('/').unwrap();
            assert!(text(shelf, name).is_some(), "{entry}");
        }
    }
}
