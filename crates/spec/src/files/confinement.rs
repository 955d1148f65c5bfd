//! Applies `--root` to the files that documents name, for reading and for writing.

use super::root::Root;
use super::source::{FileSource, Special};
use crate::result::PRIVATE_DIR;
use crate::{Code, Diagnostic};
use std::path::Path;

/// Where a job's files may be. In each method, `path` is the JSON Pointer for the error.
pub struct Confinement<'a> {
    source: &'a dyn FileSource,
    /// With no root, every file is allowed.
    root: Option<Root>,
}

impl<'a> Confinement<'a> {
    pub(super) fn none(source: &'a dyn FileSource) -> Confinement<'a> {
        Confinement { source, root: None }
    }

    pub(super) fn to(
        source: &'a dyn FileSource,
        folder: &Path,
    ) -> Result<Confinement<'a>, Box<Diagnostic>> {
        if source.special(folder) != Some(Special::Folder) {
            let message = format!("the root `{}` is not a folder", folder.display());
            return Err(Diagnostic::new(Code::Unreadable, "", message).into());
        }
        let root = Some(Root::new(source, folder));
        Ok(Confinement { source, root })
    }

    /// Accepts a path that the user gave, which may be outside the root.
    pub(super) fn approach_by(&mut self, given: &Path) -> Result<(), Box<Diagnostic>> {
        let Some(root) = &mut self.root else {
            return Ok(());
        };
        if root.approach_by(self.source, given) {
            Ok(())
        } else {
            Err(outside(given, ""))
        }
    }

    /// Fails if a file is outside the root, whether it exists or not.
    pub fn check(&self, file: &Path, path: &str) -> Result<(), Box<Diagnostic>> {
        match &self.root {
            Some(root) if !root.contains(self.source, file) => Err(outside(file, path)),
            _ => Ok(()),
        }
    }

    /// Fails if a folder that is to be written to is outside the root, or if a link in it, or
    /// among the files that runs keep for themselves there, leads outside.
    pub fn check_output(&self, folder: &Path, path: &str) -> Result<(), Box<Diagnostic>> {
        if self.root.is_none() {
            return Ok(());
        }
        self.check(folder, path)?;
        // The private folder is listed second, so it has been checked by then.
        for listed in [folder, &folder.join(PRIVATE_DIR)] {
            let mut names = self.source.names_in(&Path::new(".").join(listed));
            names.sort();
            for file in names.iter().map(|name| listed.join(name)) {
                if self.source.link_target(&file).is_some() {
                    self.check(&file, path)?;
                }
            }
        }
        Ok(())
    }
}

fn outside(file: &Path, path: &str) -> Box<Diagnostic> {
    let message = format!("`{}` leads outside the root folder", file.display());
    let help = "keep it inside the folder that `--root` names, with no link that leads out";
    let problem = Diagnostic::new(Code::OutsideRoot, path, message);
    problem.with_help(help).into()
}
