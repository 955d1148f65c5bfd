//! Solves scenes ahead of drawing, to report what only solving can find.

use crate::script_trial;
use crate::show::{Show, SolvedScene};
use crate::solve::check_staging;
use reelwright_spec::doc::JobKind;
use reelwright_spec::{Code, Diagnostic, Diagnostics};
use std::collections::BTreeSet;

/// The most updates of scripted elements that a check of all scenes spends on the frames to render.
/// It comes to a few seconds. A run tries its own frames however long that takes, since it is about
/// to spend far longer on drawing them.
const MAX_CHECKED_UPDATES: usize = 2_000_000;

/// Which of a show's scenes to check.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scenes {
    /// No scene, so that only the warnings of loading are given.
    None,
    /// Those that can be seen in the frames to render.
    Asked,
    All,
}

impl Show {
    /// Solves the chosen scenes, and returns their warnings together with those of loading.
    ///
    /// It fails if a script of one of those scenes fails, on any of the frames to render.
    pub fn check(&self, scenes: Scenes) -> Result<Vec<Diagnostic>, Diagnostics> {
        let mut report = self.report.clone();
        let frames = self.frames();
        let mut spare_updates = match scenes {
            Scenes::Asked => usize::MAX,
            Scenes::All | Scenes::None => MAX_CHECKED_UPDATES,
        };
        for index in self.scene_indices(scenes) {
            // Each scene counts as a frame, so that the cache lets go of the scenes before it.
            self.cache.start_frame(1);
            if let Some(solved) = report.ok(self.solved_scene(index)) {
                let tried = script_trial::run(&solved, &frames, &mut spare_updates, self.threads);
                report.ok(tried);
                for warning in check_staging(&solved.sampler())
                    .into_iter()
                    .chain(stray_marks(&solved))
                {
                    report.warning(warning);
                }
            }
        }
        let problems = report.problems();
        if problems.errors.is_empty() {
            Ok(problems.warnings)
        } else {
            Err(problems)
        }
    }

    fn scene_indices(&self, scenes: Scenes) -> BTreeSet<usize> {
        let shows_the_timeline = self.kind.has_frames() || self.kind == JobKind::ContactSheet;
        match scenes {
            Scenes::Asked if shows_the_timeline && self.has_listed_frames() => {
                self.scenes_seen_in(&self.frames())
            }
            Scenes::Asked if shows_the_timeline => (0..self.scenes.len()).collect(),
            Scenes::All => (0..self.scenes.len()).collect(),
            Scenes::Asked | Scenes::None => BTreeSet::new(),
        }
    }

    fn scenes_seen_in(&self, frames: &[u32]) -> BTreeSet<usize> {
        let mut indices = BTreeSet::new();
        for &frame in frames {
            let index = self.scene_index_at(frame);
            indices.insert(index);
            // The scene before is still seen under a transition.
            if index > 0 && frame < self.unsolved_scene(index - 1).action_end_frame {
                indices.insert(index - 1);
            }
        }
        indices
    }
}

/// A warning for each damage mark, such as a crack, that lies wholly off its element.
fn stray_marks(solved: &SolvedScene) -> Vec<Diagnostic> {
    let mut warnings = Vec::new();
    for (mark, damage) in solved.marks().iter().zip(&solved.scene.damage) {
        if mark.misses() {
            let message = format!(
                "no part of this mark falls on `{}`",
                damage.description.element
            );
            let help = "give `[x, y, z]` in the world, or `[right, up]` from the middle of the \
                        face; only a crack crosses an opening";
            let path = format!("{}/spotM", damage.path);
            warnings.push(Diagnostic::new(Code::MarkOffElement, path, message).with_help(help));
        }
    }
    warnings
}
