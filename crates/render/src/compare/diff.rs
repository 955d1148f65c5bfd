//! Compares two images, or two folders of them, for `reelwright diff`.

use super::case::{Case, open};
use super::judge::judge;
use super::report::Report;
use crate::atomic_file::has_extension;
use crate::error::{Error, Outcome, refusal};
use crate::workers::Workers;
use reelwright_spec::suite::Tolerance;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::cpus;
use std::collections::BTreeSet;
use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::Path;

/// Compares two images, or the PNGs that have the same names in two folders.
///
/// With no tolerance they must be the same. A PNG that only one folder has is a fault. `threads`
/// defaults to the number of CPUs that the process may use.
pub fn diff(
    expected: &Path,
    actual: &Path,
    tolerance: Option<Tolerance>,
    report: Option<&Report>,
    threads: Option<NonZeroUsize>,
) -> Result<Vec<Case>, Error> {
    if !(expected.is_dir() && actual.is_dir()) {
        let open_named = |path| open(path).map_err(|error| unusable(error.to_string()));
        let name = stem_of(actual);
        let expected = open_named(expected)?;
        let actual = open_named(actual)?;
        let case = judge(&name, Ok(&expected), Ok(&actual), tolerance, report)?;
        return Ok(vec![case]);
    }

    let names = &png_names(expected)? | &png_names(actual)?;
    if names.is_empty() {
        return Err(unusable("neither folder has a PNG in it".into()).into());
    }

    let names = Vec::from_iter(names);
    let cases = Workers::new(cpus::thread_count(threads))?.map(names.len(), |index| {
        let file = Path::new(&names[index]);
        let expected = open(&expected.join(file));
        let actual = open(&actual.join(file));
        let name = stem_of(file);
        judge(&name, expected.as_ref(), actual.as_ref(), tolerance, report)
    })?;
    Ok(cases)
}

fn png_names(folder: &Path) -> Outcome<BTreeSet<OsString>> {
    let entries = folder
        .read_dir()
        .map_err(|error| unusable(format!("cannot read `{}`: {error}", folder.display())))?;
    let names = entries.flatten().map(|entry| entry.file_name());
    Ok(names
        .filter(|name| has_extension(name.as_ref(), "png"))
        .collect())
}

fn stem_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

fn unusable(message: String) -> Box<Diagnostic> {
    let help = "name two images, or two folders of PNGs";
    refusal(Code::Unreadable, message, help)
}
