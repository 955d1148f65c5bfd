//! Finds the characters that a picture's labels cannot show.
//!
//! Sheets, views and burnt-in frames are labelled with the job's ids and names. Those are always in
//! the bundled fonts, which draw a box for a character that they lack.

use super::sheets::Sheet;
use super::subjects::Subject;
use crate::player::Player;
use reelwright_text::FontList;
use std::collections::BTreeSet;

impl Player {
    /// The characters in the labels of a picture that are drawn as boxes.
    pub fn missing_label_glyphs(&self, subject: &Subject) -> BTreeSet<char> {
        let names = self.names_in_labels(subject);
        let shortfalls = FontList::bundled().shortfalls(names.iter().map(String::as_str));
        shortfalls.into_values().flatten().collect()
    }

    fn names_in_labels(&self, subject: &Subject) -> Vec<String> {
        let show = self.show();
        let ids_at = |&frame: &u32| {
            let scene = show.unsolved_scene(show.scene_index_at(frame));
            [scene.id.clone(), scene.shot_at(frame).id.clone()]
        };
        let name_of = |index: usize| show.characters[index].figure.name.clone();

        match *subject {
            Subject::Frame(frame) if show.output.burn_in => ids_at(&frame).into(),
            Subject::Frame(_) => Vec::new(),
            Subject::Thumbnails(ref frames) => frames.iter().flat_map(ids_at).collect(),
            Subject::Sheet(Sheet::LineUp) => (0..show.characters.len()).map(name_of).collect(),
            Subject::Sheet(Sheet::Model(index)) => {
                let gestures = self.sheet_gestures();
                let ids = gestures.iter().map(|gesture| gesture.id.clone());
                ids.chain([name_of(index)]).collect()
            }
            Subject::Sheet(Sheet::SetView { set, preset, .. }) => {
                let set = &show.sets[set];
                let preset = set.description.lighting.get(preset);
                let preset_id = preset.map(|preset| preset.id.clone());
                preset_id.into_iter().chain([set.id().into()]).collect()
            }
        }
    }
}
