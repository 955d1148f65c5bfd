//! Draws the pictures that need no timeline.

use super::set_views::Angle;
use crate::player::Player;
use reelwright_character::sheet::{Page, line_up, model_sheet};
use reelwright_draw::Frame;
use reelwright_spec::doc::Gesture;
use reelwright_spec::load::library_gesture;
use std::sync::Arc;

/// A model sheet shows this many gestures: those of the job first, and then these.
const STOCK_GESTURES: [&str; 6] = [
    "wave",
    "point",
    "shrug",
    "thumbs_up",
    "arms_crossed",
    "think",
];

/// A review picture that needs no timeline. Numbers are indices into the job's lists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// One character's turnaround, expressions and gestures.
    Model(usize),
    /// All the characters side by side.
    LineUp,
    SetView {
        set: usize,
        preset: usize,
        angle: Angle,
    },
}

impl Player {
    /// The draw list of a sheet.
    pub fn evaluate_sheet(&self, sheet: Sheet) -> Frame {
        let show = self.show();
        let page = Page::new(&show.look, show.output.size(), show.output.transparent);
        let figures: Vec<_> = show
            .characters
            .iter()
            .map(|character| &*character.figure)
            .collect();
        match sheet {
            Sheet::Model(index) => model_sheet(page, figures[index], &self.sheet_gestures()),
            Sheet::LineUp => line_up(page, &figures),
            Sheet::SetView { set, preset, angle } => self.set_view(&show.sets[set], preset, angle),
        }
    }

    /// A paired gesture is left out, since a sheet shows one character.
    pub(super) fn sheet_gestures(&self) -> Vec<Arc<Gesture>> {
        let of_job = &self.show().gestures;
        let mut gestures: Vec<_> = of_job
            .iter()
            .filter(|gesture| !gesture.is_paired())
            .cloned()
            .collect();
        for id in STOCK_GESTURES {
            if of_job.iter().all(|gesture| gesture.id != id) {
                gestures.extend(library_gesture(id).map(Arc::new));
            }
        }
        gestures.truncate(STOCK_GESTURES.len());
        gestures
    }
}
