//! The pictures of a `model_sheet` job.

use crate::Player;
use reelwright_character::sheet::{Page, line_up, model_sheet};
use reelwright_draw::Frame;
use reelwright_spec::load::library_gesture;
use std::sync::Arc;

/// The gestures that a sheet shows: the job's own first, and then these.
const GESTURES: [&str; 6] = ["wave", "point", "shrug", "thumbs_up", "arms_crossed", "think"];

/// One picture of a `model_sheet` job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sheet {
    /// Of the character with this place in the job's list.
    Model(usize),
    LineUp,
}

impl Player {
    /// Each sheet, with the name of its file.
    pub fn sheets(&self) -> Vec<(Sheet, String)> {
        /// Leaves room for the rest of the name on any file system.
        const LONGEST_ID: usize = 48;
        let mut sheets: Vec<(Sheet, String)> = Vec::new();
        for (index, character) in self.documents().characters.iter().enumerate() {
            // An id may hold anything, and two may differ only in what a file name cannot keep.
            let safe = |letter: char| if letter.is_alphanumeric() || letter == '-' { letter } else { '_' };
            let mut stem =
                format!("model_sheet_{}", character.id.chars().take(LONGEST_ID).map(safe).collect::<String>());
            if sheets.iter().any(|sheet| sheet.1.to_lowercase() == format!("{}.png", stem.to_lowercase())) {
                stem = format!("{stem}.{index}");
            }
            sheets.push((Sheet::Model(index), format!("{stem}.png")));
        }
        sheets.push((Sheet::LineUp, "line_up.png".into()));
        sheets
    }

    pub fn evaluate_sheet(&self, sheet: Sheet) -> Frame {
        let (documents, output) = (self.documents(), &self.job.job().output);
        let page = Page::new(&self.look, output.size(), output.transparent);
        let cast: Vec<_> = documents.characters.iter().map(|character| &self.figures[&character.id]).collect();
        let Sheet::Model(index) = sheet else { return line_up(page, &cast) };
        let own = documents.gestures.iter().filter(|gesture| !gesture.is_paired()).cloned();
        let stock = GESTURES.into_iter().filter(|id| !self.gestures.contains_key(*id)).filter_map(library_gesture);
        model_sheet(page, cast[index], &own.chain(stock).take(GESTURES.len()).map(Arc::new).collect::<Vec<_>>())
    }
}
