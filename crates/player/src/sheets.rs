//! The pictures of a job that is for review: model sheets, set views and contact sheets.

use crate::Player;
use crate::set_views::Angle;
use reelwright_character::sheet::{Page, line_up, model_sheet};
use reelwright_draw::Frame;
use reelwright_spec::doc::JobKind;
use reelwright_spec::load::library_gesture;
use std::collections::BTreeSet;
use std::sync::Arc;

/// The gestures that a sheet shows: the job's own first, and then these.
const GESTURES: [&str; 6] = [
    "wave",
    "point",
    "shrug",
    "thumbs_up",
    "arms_crossed",
    "think",
];

/// One picture that is drawn from the documents alone. Numbers are places in the job's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    Model(usize),
    LineUp,
    SetView {
        set: usize,
        preset: usize,
        angle: Angle,
    },
}

/// What one file shows.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Subject {
    Frame(u32),
    Sheet(Sheet),
    /// A page of a contact sheet.
    Thumbnails(Vec<u32>),
}

impl Subject {
    pub fn frame(&self) -> Option<u32> {
        if let Subject::Frame(frame) = self {
            Some(*frame)
        } else {
            None
        }
    }
}

/// An id, as part of a file's name.
fn safe(id: &str) -> String {
    /// Leaves room for the rest of the name on any file system.
    const LONGEST: usize = 24;
    id.chars()
        .take(LONGEST)
        .map(|letter| {
            if letter.is_alphanumeric() || letter == '-' {
                letter
            } else {
                '_'
            }
        })
        .collect()
}

impl Player {
    /// All that the job makes, each with the name of its file.
    pub fn subjects(&self) -> Vec<(Subject, String)> {
        let (job, documents) = (self.job.job(), self.documents());
        let mut named = Vec::new();
        match job.kind {
            JobKind::ModelSheet => {
                let cast = documents.characters.iter().enumerate();
                named.extend(cast.map(|(index, who)| {
                    (
                        Subject::Sheet(Sheet::Model(index)),
                        format!("model_sheet_{}", safe(&who.id)),
                    )
                }));
                named.push((Subject::Sheet(Sheet::LineUp), "line_up".into()));
            }
            JobKind::SetViews => {
                for (index, set) in documents.sets.iter().enumerate() {
                    let view = |preset, angle, name: String| {
                        (
                            Subject::Sheet(Sheet::SetView {
                                set: index,
                                preset,
                                angle,
                            }),
                            format!("set_{}_{name}", safe(&set.id)),
                        )
                    };
                    named.extend(Angle::ALL.map(|angle| view(0, angle, angle.name())));
                    let others = set.lighting.iter().enumerate().skip(1);
                    named.extend(others.map(|(index, preset)| {
                        view(index, Angle::Front, format!("front_{}", safe(&preset.id)))
                    }));
                }
            }
            JobKind::ContactSheet => {
                let name = |page: u32| {
                    if page == 1 {
                        "contact_sheet".into()
                    } else {
                        format!("contact_sheet_{page}")
                    }
                };
                named.extend(
                    self.contact_pages()
                        .into_iter()
                        .zip(1..)
                        .map(|(frames, page)| (Subject::Thumbnails(frames), name(page))),
                );
            }
            _ => {
                return self
                    .job
                    .frames()
                    .into_iter()
                    .map(|frame| (Subject::Frame(frame), job.output.pattern.name(frame)))
                    .collect();
            }
        }
        // An id may hold anything, and two may differ only in what a file name cannot keep.
        let mut taken = BTreeSet::new();
        for (index, (_, name)) in named.iter_mut().enumerate() {
            *name = if taken.insert(name.to_lowercase()) {
                format!("{name}.png")
            } else {
                format!("{name}.{index}.png")
            };
        }
        named
    }

    pub fn evaluate_sheet(&self, sheet: Sheet) -> Frame {
        let (documents, output) = (self.documents(), &self.job.job().output);
        let page = Page::new(&self.look, output.size(), output.transparent);
        let cast: Vec<_> = documents
            .characters
            .iter()
            .map(|character| &self.figures[&character.id])
            .collect();
        match sheet {
            Sheet::SetView { set, preset, angle } => self.set_view(set, preset, angle),
            Sheet::LineUp => line_up(page, &cast),
            Sheet::Model(index) => {
                let own = documents
                    .gestures
                    .iter()
                    .filter(|gesture| !gesture.is_paired())
                    .cloned();
                let stock = GESTURES
                    .into_iter()
                    .filter(|id| !self.gestures.contains_key(*id))
                    .filter_map(library_gesture);
                model_sheet(
                    page,
                    cast[index],
                    &own.chain(stock)
                        .take(GESTURES.len())
                        .map(Arc::new)
                        .collect::<Vec<_>>(),
                )
            }
        }
    }
}
