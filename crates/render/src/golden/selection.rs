//! Works out which pictures one entry of a suite asks for, and the name of each one's golden.
//!
//! A picture's *label* is its frame number, the name that `stills` gives it, or the stem of its
//! file for a sheet or a view. Its golden is called `NAME_LABEL.png` after the entry's name, or
//! just `NAME.png` if the entry has only that picture.

use reelwright_player::Subject;
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::JobKind;
use reelwright_spec::suite::SuiteJob;
use std::path::Path;

/// Why an entry of a suite selects no pictures.
#[derive(Debug, thiserror::Error)]
pub enum SelectionError {
    #[error("it has no picture `{label}`; {suggestion}")]
    UnknownLabel { label: String, suggestion: String },
    #[error("only a job of frames has `stills`; use `only`")]
    StillsWithoutFrames,
    #[error("a job of sheets or views has no `frames`; use `only`")]
    FramesOfSheets,
    #[error("it has no picture to check")]
    NoPictures,
    #[error("`{0}` cannot be a file's name; leave out the slashes")]
    UnusableName(String),
}

/// The name of each golden, with what it shows. `subjects` are all the pictures of the entry's job,
/// with the names of their files.
pub fn select(
    entry: &SuiteJob,
    kind: JobKind,
    subjects: Vec<(Subject, String)>,
) -> Result<Vec<(String, Subject)>, SelectionError> {
    let labelled = labelled_pictures(entry, kind, subjects)?;
    if labelled.is_empty() {
        return Err(SelectionError::NoPictures);
    }
    let entry_name = name_of(entry);
    let needs_labels = labelled.len() != 1 || !entry.stills.is_empty();

    let mut goldens = Vec::new();
    for (label, subject) in labelled {
        let name = if needs_labels {
            format!("{entry_name}_{label}")
        } else {
            entry_name.clone()
        };
        if name.contains(['/', '\\', '\0']) {
            return Err(SelectionError::UnusableName(name));
        }
        goldens.push((name, subject));
    }
    Ok(goldens)
}

/// The name that starts the names of an entry's goldens.
pub fn name_of(entry: &SuiteJob) -> String {
    entry.name.clone().unwrap_or_else(|| stem_of(&entry.job))
}

fn labelled_pictures(
    entry: &SuiteJob,
    kind: JobKind,
    subjects: Vec<(Subject, String)>,
) -> Result<Vec<(String, Subject)>, SelectionError> {
    if entry.frames.is_some() && matches!(kind, JobKind::ModelSheet | JobKind::SetViews) {
        return Err(SelectionError::FramesOfSheets);
    }

    let mut pictures = Vec::new();
    for (subject, file_name) in subjects {
        let label = match subject.frame() {
            Some(frame) => frame.to_string(),
            None => stem_of(file_name.as_ref()),
        };
        pictures.push((label, subject));
    }

    let labels: Vec<&String> = pictures.iter().map(|(label, _)| label).collect();
    if let Some(unknown) = entry.only.iter().find(|label| !labels.contains(label)) {
        return Err(SelectionError::UnknownLabel {
            label: unknown.clone(),
            suggestion: suggest(unknown, &labels),
        });
    }
    if !entry.only.is_empty() {
        pictures.retain(|(label, _)| entry.only.contains(label));
    }
    if entry.stills.is_empty() {
        return Ok(pictures);
    }
    if !kind.has_frames() {
        return Err(SelectionError::StillsWithoutFrames);
    }

    // The job was loaded with the stills among its frames. They go by their names, so the only
    // frames to keep by number are those that the entry lists.
    let listed = entry.frames.as_ref().map(|frames| frames.to_vec());
    let listed = listed.unwrap_or_default();
    let is_listed = |frame: u32| listed.binary_search(&frame).is_ok();
    pictures.retain(|(_, subject)| subject.frame().is_some_and(is_listed));
    for (label, &frame) in &entry.stills {
        pictures.push((label.clone(), Subject::Frame(frame)));
    }
    Ok(pictures)
}

fn stem_of(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default();
    stem.to_string_lossy().into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(entry: &str, frames: &[u32]) -> Result<Vec<String>, SelectionError> {
        let entry: SuiteJob = serde_json::from_str(entry).unwrap();
        let subject_of = |&frame: &u32| (Subject::Frame(frame), String::new());
        let subjects = frames.iter().map(subject_of).collect();
        let goldens = select(&entry, JobKind::Frames, subjects)?;
        Ok(goldens.into_iter().map(|(name, _)| name).collect())
    }

    #[test]
    fn only_a_lone_picture_goes_without_its_label() {
        let plain = r#"{"job": "shows/walk.json"}"#;
        assert_eq!(names(plain, &[7]).unwrap(), ["walk"]);
        assert_eq!(names(plain, &[7, 9]).unwrap(), ["walk_7", "walk_9"]);

        let with_still = r#"{"job": "walk.json", "stills": {"stride": 7}}"#;
        assert_eq!(names(with_still, &[7]).unwrap(), ["walk_stride"]);
    }

    #[test]
    fn a_name_cannot_lead_out_of_the_folder() {
        let outcome = names(r#"{"job": "walk.json", "name": "../walk"}"#, &[7]);
        assert!(matches!(outcome, Err(SelectionError::UnusableName(_))));
    }
}
