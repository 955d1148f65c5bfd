//! Compares two images, or two folders of them, for `reelwright diff`.

use super::case::{Case, open};
use super::judge::judge;
use super::report::Report;
use crate::atomic_file::has_extension;
use crate::error::{Error, Outcome, refusal};
use crate::workers::Workers;
use reelwright_spec::result::PRIVATE_DIR;
use reelwright_spec::suite::Tolerance;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::cpus;
use std::collections::BTreeSet;
use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

/// Compares two images, or the PNGs that have the same paths in two folders and their subfolders.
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
    let begin_report = |names: &[String]| report.map_or(Ok(()), |report| report.expect(names));
    if !(expected.is_dir() && actual.is_dir()) {
        let open_named = |path| open(path).map_err(|error| unusable(error.to_string()));
        let name = stem_of(actual);
        let expected = open_named(expected)?;
        let actual = open_named(actual)?;
        begin_report(std::slice::from_ref(&name))?;
        let case = judge(&name, Ok(&expected), Ok(&actual), tolerance, report)?;
        return Ok(vec![case]);
    }

    // The report may be inside one of the folders, so its old pictures go before those are listed.
    begin_report(&[])?;
    let mut files = BTreeSet::new();
    for folder in [expected, actual] {
        add_pngs(folder, Path::new(""), &[], &mut files)?;
    }
    if files.is_empty() {
        return Err(unusable("neither folder has a PNG in it".into()).into());
    }

    let files = Vec::from_iter(files);
    let names: Vec<String> = files.iter().map(|file| name_of(file)).collect();
    begin_report(&names)?;
    let cases = Workers::new(cpus::thread_count(threads))?.map(files.len(), |index| {
        let expected = open(&expected.join(&files[index]));
        let actual = open(&actual.join(&files[index]));
        judge(
            &names[index],
            expected.as_ref(),
            actual.as_ref(),
            tolerance,
            report,
        )
    })?;
    Ok(cases)
}

/// Adds the path from `top` of each PNG in and under its subfolder `subfolder`.
///
/// Links are followed. `ancestors` are the canonical paths of the folders above, so that a link
/// back to one of them is not.
fn add_pngs(
    top: &Path,
    subfolder: &Path,
    ancestors: &[PathBuf],
    files: &mut BTreeSet<PathBuf>,
) -> Outcome<()> {
    let folder = top.join(subfolder);
    let unreadable =
        |error: io::Error| unusable(format!("cannot read `{}`: {error}", folder.display()));
    let canonical = folder.canonicalize().map_err(unreadable)?;
    if ancestors.contains(&canonical) {
        return Ok(());
    }
    let ancestors = [ancestors, &[canonical]].concat();

    for entry in folder.read_dir().map_err(unreadable)? {
        let name = entry.map_err(unreadable)?.file_name();
        if name == PRIVATE_DIR {
            continue;
        }
        let path = subfolder.join(&name);
        if folder.join(&name).is_dir() {
            add_pngs(top, &path, &ancestors, files)?;
        } else if has_extension(&path, "png") {
            files.insert(path);
        }
    }
    Ok(())
}

/// A relative path without its extension, with `/` between its parts on every system.
fn name_of(file: &Path) -> String {
    let bare = file.with_extension("");
    let parts: Vec<_> = bare.iter().map(|part| part.to_string_lossy()).collect();
    parts.join("/")
}

fn stem_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

fn unusable(message: String) -> Box<Diagnostic> {
    let help = "name two images, or two folders of PNGs";
    refusal(Code::Unreadable, message, help)
}
