//! Identifies the job that an output folder belongs to.
//!
//! A job is known by where its file is, and not by what it says, so that an edited job is still the
//! same job. Folders get moved, copied and mounted elsewhere, so the place is kept in two ways.

use reelwright_compile::Show;
use reelwright_spec::files::real_path;
use serde::{Deserialize, Serialize};
use std::path::{Component, Path, PathBuf};

/// A job, as a folder's journals remember it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
pub enum Owner {
    File {
        /// This still holds when the output folder moves alone.
        absolute: String,
        /// Relative to the output folder. This still holds when both move together.
        relative: String,
    },
    /// A job that came as text or through a pipe. Only its timeline's id tells it from another.
    Text { timeline_id: String },
}

impl Owner {
    pub fn of(show: &Show) -> Owner {
        let file = show.as_written.file.as_deref().map(real_path);
        match file.filter(|file| file.is_file()) {
            Some(file) => {
                let relative = relative_path(&real_path(&show.output.dir), &file);
                Owner::File {
                    absolute: file.to_string_lossy().into(),
                    relative: relative.to_string_lossy().into(),
                }
            }
            None => Owner::Text {
                timeline_id: show.timeline_id.clone(),
            },
        }
    }

    /// The name of the job's file with no folder, which is empty if it has no file.
    pub fn file_name(&self) -> &str {
        match self {
            // The journal may have been written on another system.
            Owner::File { absolute, .. } => absolute.rsplit(['/', '\\']).next().unwrap_or_default(),
            Owner::Text { .. } => "",
        }
    }

    /// A name for an output folder of this job's own, which tells it from a job whose file is
    /// called `other_file_name`.
    pub fn folder_name(&self, other_file_name: &str) -> String {
        let Owner::File { absolute, .. } = self else {
            return "piped".into();
        };
        let file = Path::new(absolute);
        let name = match file.parent() {
            Some(folder) if self.file_name() == other_file_name => folder.file_name(),
            _ => file.file_stem(),
        };
        name.unwrap_or_default().to_string_lossy().into()
    }

    /// Whether `other` is in the same place, by either way of keeping it.
    pub fn is_in_same_place(&self, other: &Owner) -> bool {
        let mut pairs = self.paths().into_iter().zip(other.paths());
        self == other || pairs.any(|(path, other_path)| path == other_path)
    }

    /// Where the job's file now is, if it has not been moved, renamed or deleted.
    pub fn find(&self, output_folder: &Path) -> Option<PathBuf> {
        let mut places = self
            .paths()
            .into_iter()
            .map(|path| output_folder.join(path));
        let file = places.find(|place| place.is_file())?;
        Some(real_path(&file))
    }

    fn paths(&self) -> Vec<&str> {
        match self {
            Owner::File { absolute, relative } => vec![relative, absolute],
            Owner::Text { .. } => Vec::new(),
        }
    }
}

/// The way from `folder` to `file`. Both must be absolute, and have no links.
fn relative_path(folder: &Path, file: &Path) -> PathBuf {
    let pairs = folder.components().zip(file.components());
    let shared_count = pairs.take_while(|(ours, theirs)| ours == theirs).count();
    let up = folder.components().skip(shared_count);
    let down = file.components().skip(shared_count);
    up.map(|_| Component::ParentDir).chain(down).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_way_to_a_job_goes_up_and_then_down() {
        let way = |folder, file| relative_path(Path::new(folder), Path::new(file));
        assert_eq!(way("/a/out", "/a/job.json"), Path::new("../job.json"));
        assert_eq!(way("/a", "/a/b/job.json"), Path::new("b/job.json"));
        assert_eq!(way("/a/b", "/c/job.json"), Path::new("../../c/job.json"));
    }
}
