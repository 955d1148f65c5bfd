//! The JSON under `data/`, embedded so that the binary needs no files beside it.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

use include_dir::{Dir, include_dir};

static DATA: Dir = include_dir!("$CARGO_MANIFEST_DIR/data");

/// The text of `data/SHELF/NAME.json`.
pub fn text(shelf: &str, name: &str) -> Option<&'static str> {
    DATA.get_file(format!("{shelf}/{name}.json"))?
        .contents_utf8()
}

/// Every entry as `SHELF/NAME`, in alphabetical order.
pub fn entries() -> Vec<String> {
    let (mut shelves, mut entries) = (Vec::from_iter(DATA.dirs()), Vec::new());
    while let Some(shelf) = shelves.pop() {
        let path = shelf.path().to_string_lossy();
        entries.extend(
            names(&path)
                .into_iter()
                .map(|name| format!("{path}/{name}")),
        );
        shelves.extend(shelf.dirs());
    }
    entries.sort_unstable();
    entries
}

/// The names on a shelf, in alphabetical order.
pub fn names(shelf: &str) -> Vec<&'static str> {
    let files = DATA.get_dir(shelf).into_iter().flat_map(Dir::files);
    let mut names: Vec<_> = files
        .filter_map(|file| file.path().file_stem()?.to_str())
        .collect();
    names.sort_unstable();
    names
}
