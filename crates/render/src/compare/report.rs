//! The folder of evidence from a comparison.
//!
//! It has up to three PNGs for each picture that failed, `junit.xml` for CI, and `report.html` for
//! people. CI reads the folder whatever happened to the command, so it must never show an earlier
//! outcome. A report therefore starts by replacing the last one with one in which every case has
//! failed to finish, and ends by writing either the outcomes or the error.
//!
//! The folder may hold other files too. The pictures that are ours to remove are those of the
//! failures in our own `junit.xml`.

use super::case::Case;
use super::view::View;
use super::{junit, page};
use crate::atomic_file::{Destination, unwritable};
use crate::error::{Error, Outcome, refusal};
use crate::lock::lock;
use image::RgbaImage;
use reelwright_media::png::encode_compact;
use reelwright_spec::{Code, Diagnostic, Diagnostics, Severity};
use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};
use std::sync::{Arc, Mutex};

const PAGE_FILE: &str = "report.html";
const JUNIT_FILE: &str = "junit.xml";

/// The title of a report that has not finished.
const UNFINISHED_TITLE: &str = "reelwright";
/// The name of the case that stands for the command as a whole.
const WHOLE_COMMAND: &str = "the comparison";

/// A report that is being gathered.
pub struct Report {
    /// Replaces files of the report's names that no report wrote.
    pub force: bool,
    folder: PathBuf,
    /// Whether it is written even if nothing fails.
    is_required: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The pictures that are to be compared.
    names: Vec<String>,
    /// The folder, once it holds this report in place of any earlier one.
    destination: Option<Arc<Destination>>,
    /// The pictures of this report.
    saved_files: BTreeSet<String>,
}

impl Report {
    /// An empty report, to be written to `folder`.
    pub fn new(folder: &Path) -> Report {
        Report {
            force: false,
            folder: folder.into(),
            is_required: true,
            state: Mutex::default(),
        }
    }

    /// As [`Report::new`], but if nothing fails it is not written, and an earlier one is removed.
    pub fn on_failure(folder: &Path) -> Report {
        Report {
            is_required: false,
            ..Report::new(folder)
        }
    }

    /// Where [`Report::finish`] puts the HTML page.
    pub fn page_path(&self) -> PathBuf {
        self.folder.join(PAGE_FILE)
    }

    /// Whether this report has been written to its folder.
    pub fn is_written(&self) -> bool {
        lock(&self.state).destination.is_some()
    }

    /// Replaces any earlier report with one that says that this one did not finish. Comparing does
    /// that too, so call this only before other slow work.
    pub fn begin(&self) -> Result<(), Error> {
        Ok(self.expect(&[])?)
    }

    /// Writes the page and `junit.xml`.
    pub fn finish(&self, title: &str, cases: &[Case]) -> Result<(), Error> {
        let state = &mut *lock(&self.state);
        if self.is_required || cases.iter().any(|case| case.fault.is_some()) {
            return Ok(self.write(state, title, cases)?);
        }
        if state.destination.take().is_some() {
            self.remove(&[JUNIT_FILE.into(), PAGE_FILE.into()])?;
            // This fails, as it should, if the folder has other files.
            std::fs::remove_dir(&self.folder).ok();
        }
        Ok(())
    }

    /// Writes a report of the error that ended the comparison.
    pub fn fail(&self, title: &str, error: &Error) -> Result<(), Error> {
        let reason = match error {
            Error::BadJob(problems) => {
                Diagnostics::from_iter(problems.errors.clone()).render(false)
            }
            Error::Backend(problem) => problem.render(Severity::Error, false),
            Error::Run(failure) => failure.problem.render(Severity::Error, false),
        };

        let state = &mut *lock(&self.state);
        self.remove(&Vec::from_iter(std::mem::take(&mut state.saved_files)))?;
        Ok(self.write(state, title, &[Case::new(WHOLE_COMMAND, Some(reason))])?)
    }

    /// As [`Report::begin`], once it is known which pictures will be compared.
    pub(crate) fn expect(&self, names: &[String]) -> Outcome<()> {
        let state = &mut *lock(&self.state);
        state.names = names.into();
        if self.is_required || self.earlier_failures().is_some() {
            self.write_unfinished(state)?;
        }
        Ok(())
    }

    /// Writes the views that there are of the failed picture `name`.
    pub(super) fn save(&self, name: &str, views: [(View, Option<&RgbaImage>); 3]) -> Outcome<()> {
        let destination = self.reserve_names(name)?;
        for (view, picture) in views {
            let Some(picture) = picture else { continue };
            let file_name = view.file_name(name);
            let file = self.folder.join(&file_name);
            let subfolder = file.parent().unwrap_or(&self.folder);
            std::fs::create_dir_all(subfolder).map_err(|error| unwritable(subfolder, &error))?;

            destination.write(&file_name, &encode_compact(picture))?;
            lock(&self.state).saved_files.insert(file_name);
        }
        Ok(())
    }

    /// Checks that no one else has a file under any of the names of a fault's views, even a view
    /// that will not be saved, since the next report will remove them all.
    fn reserve_names(&self, name: &str) -> Outcome<Arc<Destination>> {
        let state = &mut *lock(&self.state);
        if state.destination.is_none() {
            self.write_unfinished(state)?;
        }
        for file_name in View::ALL.map(|view| view.file_name(name)) {
            let is_ours = state.saved_files.contains(&file_name);
            self.ensure_replaceable(&file_name, is_ours)?;
        }
        self.take_folder(state)
    }

    /// The folder to write to. The first call removes the earlier report from it.
    fn take_folder(&self, state: &mut State) -> Outcome<Arc<Destination>> {
        if let Some(destination) = &state.destination {
            return Ok(destination.clone());
        }
        let earlier_failures = self.earlier_failures();
        let is_our_page = self
            .text_of(PAGE_FILE)
            .is_some_and(|text| page::is_ours(&text));
        let replaceable = self
            .ensure_replaceable(JUNIT_FILE, earlier_failures.is_some())
            .and(self.ensure_replaceable(PAGE_FILE, is_our_page));

        // The earlier report goes even if this one cannot be written, for want of space or because
        // a file is in the way.
        let mut earlier_files = Vec::new();
        for name in earlier_failures.iter().flatten() {
            earlier_files.extend(View::ALL.map(|view| view.file_name(name)));
        }
        earlier_files.extend(earlier_failures.map(|_| JUNIT_FILE.into()));
        earlier_files.extend(is_our_page.then(|| PAGE_FILE.into()));
        self.remove(&earlier_files)?;

        replaceable?;
        let destination = Arc::new(Destination::create(&self.folder)?);
        Ok(state.destination.insert(destination).clone())
    }

    /// It lists every picture as a failure, so that if this process is killed, the next report can
    /// still find the pictures that it saved.
    fn write_unfinished(&self, state: &mut State) -> Outcome<()> {
        self.take_folder(state)?;
        let unfinished = |name| Case::new(name, Some("it did not finish".into()));
        let names = state.names.iter().map(String::as_str);
        let is_free = |name: &&str| !View::ALL.iter().any(|view| self.has(&view.file_name(name)));

        let mut cases = vec![unfinished(WHOLE_COMMAND)];
        cases.extend(names.filter(is_free).map(unfinished));
        self.write(state, UNFINISHED_TITLE, &cases)
    }

    fn write(&self, state: &mut State, title: &str, cases: &[Case]) -> Outcome<()> {
        let folder = self.take_folder(state)?;
        let path_of = |name: &str, view: View| {
            let file_name = state.saved_files.get(&view.file_name(name))?;
            Some(self.folder.join(file_name))
        };
        // GitLab links only one picture, and the heat map says the most.
        let best_path_of =
            |name: &str| View::ALL.iter().rev().find_map(|&view| path_of(name, view));
        let png_of = |name: &str, view| std::fs::read(path_of(name, view)?).ok();

        folder.write(
            JUNIT_FILE,
            junit::document(title, cases, best_path_of).as_bytes(),
        )?;
        folder.write(PAGE_FILE, page::document(title, cases, png_of).as_bytes())
    }

    /// The failures in the folder's `junit.xml`, if it has one of ours.
    fn earlier_failures(&self) -> Option<Vec<String>> {
        junit::failures_if_ours(&self.text_of(JUNIT_FILE)?)
    }

    fn text_of(&self, file_name: &str) -> Option<String> {
        let file = Some(self.folder.join(file_name)).filter(|file| file.is_file())?;
        std::fs::read_to_string(file).ok()
    }

    fn has(&self, file_name: &str) -> bool {
        self.folder.join(file_name).symlink_metadata().is_ok()
    }

    fn ensure_replaceable(&self, file_name: &str, is_ours: bool) -> Outcome<()> {
        if is_ours || self.force || !self.has(file_name) {
            return Ok(());
        }
        Err(in_the_way(&self.folder.join(file_name)))
    }

    /// Removes files, and the subfolders that are then empty.
    fn remove(&self, file_names: &[String]) -> Outcome<()> {
        // The names may have been read from a file, and must not lead out of the folder.
        let is_inside = |name: &Path| {
            let is_plain = |part| matches!(part, Component::Normal(_));
            let is_link = |above: &Path| self.folder.join(above).is_symlink();
            name.components().all(is_plain) && !subfolders_of(name).any(is_link)
        };
        let present = file_names.iter().filter(|name| self.has(name));

        for name in present.map(Path::new).filter(|name| is_inside(name)) {
            let file = self.folder.join(name);
            std::fs::remove_file(&file).map_err(|error| unwritable(&file, &error))?;
            for subfolder in subfolders_of(name) {
                std::fs::remove_dir(self.folder.join(subfolder)).ok();
            }
        }
        Ok(())
    }
}

/// The folders that a relative path goes through, innermost first.
fn subfolders_of(file: &Path) -> impl Iterator<Item = &Path> {
    let above = file.ancestors().skip(1);
    above.filter(|folder| !folder.as_os_str().is_empty())
}

fn in_the_way(file: &Path) -> Box<Diagnostic> {
    let message = format!("`{}` exists, and no report wrote it", file.display());
    let help = "choose another folder with `--report`, or replace the file with `--force`";
    refusal(Code::OutputExists, message, help)
}
