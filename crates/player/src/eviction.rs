//! Empties the caches of scenes that are over.

use crate::{Player, transition};
use reelwright_stage::Poster;

impl Player {
    /// Drops what was built for scenes that ended a while before a frame, so that it is gone when the next set is built.
    pub(crate) fn let_go_before(&self, frame: u32) {
        let timeline = &self.documents().timeline;
        let lagging = frame.saturating_sub(self.lag_frames);
        let scene = &timeline.scenes[self.scene_place_at(lagging)];
        let opening = scene
            .shots
            .first()
            .map(|shot| transition::opening(shot, &timeline.frames_of_shot(scene, shot)));
        let first = self
            .scene_place_at(lagging)
            .saturating_sub(opening.is_some_and(|opening| lagging < opening.end).into());
        // Other threads may be as far ahead.
        let wanted = first..=self.scene_place_at(frame.saturating_add(self.lag_frames));
        let is_wanted = |set: &String| {
            timeline.scenes[wanted.clone()]
                .iter()
                .any(|scene| scene.set == *set)
        };
        self.plans.retain(|place| wanted.contains(place));
        self.stages.retain(|key| is_wanted(&key.0));
        self.placings.retain(|key| is_wanted(&key.0));
        for set in self.layouts.retain(is_wanted) {
            let decals = self
                .set_called(&set)
                .elements
                .iter()
                .flat_map(|element| &element.decals);
            decals
                .filter_map(|decal| self.gallery.posters.get(&decal.path))
                .for_each(Poster::let_go);
        }
    }
}
