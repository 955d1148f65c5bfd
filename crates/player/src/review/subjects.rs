//! Lists the pictures that a job makes, and names their files.

use super::set_views::Angle;
use super::sheets::Sheet;
use crate::player::Player;
use reelwright_spec::doc::JobKind;
use std::collections::BTreeSet;

/// An id is cut to this many characters in a file's name, to leave room for the rest of the name.
const LONGEST_ID: usize = 24;

/// What one file shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Frame(u32),
    Sheet(Sheet),
    /// A page of a contact sheet, with these frames on it.
    Thumbnails(Vec<u32>),
}

impl Subject {
    pub fn frame(&self) -> Option<u32> {
        match self {
            Subject::Frame(frame) => Some(*frame),
            Subject::Sheet(_) | Subject::Thumbnails(_) => None,
        }
    }
}

impl Player {
    /// All that the job makes, each with the name of its file.
    pub fn subjects(&self) -> Vec<(Subject, String)> {
        let show = self.show();
        match show.kind {
            JobKind::ModelSheet => with_file_names(self.model_sheet_subjects()),
            JobKind::SetViews => with_file_names(self.set_view_subjects()),
            JobKind::ContactSheet => with_file_names(self.contact_sheet_subjects()),
            _ => {
                let named = |frame| (Subject::Frame(frame), show.output.pattern.name(frame));
                show.frames().into_iter().map(named).collect()
            }
        }
    }

    fn model_sheet_subjects(&self) -> Vec<(Subject, String)> {
        let mut subjects = Vec::new();
        for (index, character) in self.show().characters.iter().enumerate() {
            let stem = format!("model_sheet_{}", for_file_name(&character.id));
            subjects.push((Subject::Sheet(Sheet::Model(index)), stem));
        }
        subjects.push((Subject::Sheet(Sheet::LineUp), "line_up".into()));
        subjects
    }

    /// Each set is seen from every angle in its first lighting, and from the front in the others.
    fn set_view_subjects(&self) -> Vec<(Subject, String)> {
        let mut subjects = Vec::new();
        for (index, set) in self.show().sets.iter().enumerate() {
            let view = |preset, angle| {
                Subject::Sheet(Sheet::SetView {
                    set: index,
                    preset,
                    angle,
                })
            };
            let set_stem = format!("set_{}", for_file_name(set.id()));
            for angle in Angle::ALL {
                subjects.push((view(0, angle), format!("{set_stem}_{}", angle.name())));
            }
            for (preset, lighting) in set.description.lighting.iter().enumerate().skip(1) {
                let stem = format!("{set_stem}_front_{}", for_file_name(&lighting.id));
                subjects.push((view(preset, Angle::Front), stem));
            }
        }
        subjects
    }

    fn contact_sheet_subjects(&self) -> Vec<(Subject, String)> {
        let mut subjects = Vec::new();
        for (frames, page) in self.contact_pages().into_iter().zip(1..) {
            let stem = if page == 1 {
                "contact_sheet".into()
            } else {
                format!("contact_sheet_{page}")
            };
            subjects.push((Subject::Thumbnails(frames), stem));
        }
        subjects
    }
}

/// Turns stems into names. Two ids may differ only in what a file's name cannot keep, such as case
/// on some systems, so a stem that has been taken gets a number.
fn with_file_names(mut subjects: Vec<(Subject, String)>) -> Vec<(Subject, String)> {
    let mut taken = BTreeSet::new();
    for (index, (_, name)) in subjects.iter_mut().enumerate() {
        if !taken.insert(name.to_lowercase()) {
            name.push_str(&format!(".{index}"));
        }
        name.push_str(".png");
    }
    subjects
}

fn for_file_name(id: &str) -> String {
    let safe = |letter: char| {
        if letter.is_alphanumeric() || letter == '-' {
            letter
        } else {
            '_'
        }
    };
    id.chars().take(LONGEST_ID).map(safe).collect()
}
