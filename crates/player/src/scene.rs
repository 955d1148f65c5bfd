//! A scene in play, and what is worked out once for the whole of it.

use crate::Player;
use crate::graph::Graph;
use crate::props::Carry;
use crate::speech::Dialogue;
use crate::transition;
use crate::travel::Travel;
use reelwright_character::Figure;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::{Scene, Set, Shot};
use reelwright_stage::{Mark, Placing, Stage};
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

/// It comes from the scene's keys alone, never from the frames asked for.
pub struct ScenePlan {
    pub end_frame: u32,
    /// For each actor.
    pub travels: Vec<Travel>,
    pub dialogues: Vec<Dialogue>,
    /// In the order in which they start.
    pub carries: Vec<Carry>,
    pub marks: Vec<Mark>,
    pub graph: Graph,
}

impl ScenePlan {
    pub fn new(player: &Player, index: usize) -> ScenePlan {
        let documents = player.documents();
        let (timeline, step) = (&documents.timeline, documents.style.timing.character_step);
        let scene = &timeline.scenes[index];
        let end_frame = timeline.frames_of(scene).end;
        // The action goes on under a transition into the next scene.
        let next_shot = timeline
            .scenes
            .get(index + 1)
            .and_then(|next| Some((next, next.shots.first()?)));
        let last_seen = next_shot.map_or(end_frame, |(next, shot)| {
            transition::opening(shot, &timeline.frames_of_shot(next, shot)).end
        });
        let (frames, frames_per_sec) = (
            scene.start_frame..last_seen.max(end_frame),
            timeline.fps.0.hz(),
        );
        let travels = scene.actors.iter().map(|actor| {
            Travel::plan(
                actor,
                &player.figures[actor.character_id()],
                frames.clone(),
                frames_per_sec,
            )
        });
        let travels: Vec<_> = travels.collect();
        ScenePlan {
            end_frame,
            dialogues: scene
                .actors
                .iter()
                .map(|actor| Dialogue::plan(&actor.speech, frames.clone(), step, frames_per_sec))
                .collect(),
            carries: crate::props::plan(player, scene, &travels),
            marks: player.build_marks(scene),
            graph: Graph::new(player, scene),
            travels,
        }
    }
}

pub struct Playing<'a> {
    pub player: &'a Player,
    pub scene: &'a Scene,
    pub set: &'a Set,
    pub plan: Arc<ScenePlan>,
}

impl Playing<'_> {
    pub fn figure(&self, actor: usize) -> &Figure {
        &self.player.figures[self.scene.actors[actor].character_id()]
    }

    /// Where tracks have the set's elements at a frame, which is what cameras keep clear of and staging is checked
    /// against. Scripts are left out, since those look at every frame and scripts may move thousands of things.
    pub fn placing(&self, frame: u32) -> Arc<Placing> {
        self.player.placed(
            &self.set.id,
            self.player.living(self.scene, frame).tracked(),
        )
    }

    /// The set as it is drawn at a frame. One with something on the move is put together again for each drawing.
    pub fn stage(&self, frame: u32) -> Result<Arc<Stage>, Box<Diagnostic>> {
        let mut moves = self
            .living(frame)
            .moves()
            .map_err(|fault| self.player.job.locate(*fault))?;
        // An unseen element that only carries an effect can move without that.
        let parents = self.set.elements.iter().map(|element| &element.parent);
        let lamps = self
            .set
            .lighting
            .iter()
            .flat_map(|preset| &preset.practicals)
            .map(|lamp| &lamp.parent);
        let marked = self.scene.damage.iter().map(|mark| &mark.element);
        let carriers: BTreeSet<_> = parents.chain(lamps).flatten().chain(marked).collect();
        for element in self
            .set
            .elements
            .iter()
            .filter(|element| element.opacity == 0.0 && element.decals.is_empty())
        {
            if !carriers.contains(&element.id) {
                moves.remove(&element.id);
            }
        }
        Ok(self.player.staged(self.set, moves))
    }

    pub fn frames_of_shot(&self, shot: &Shot) -> Range<u32> {
        self.player
            .documents()
            .timeline
            .frames_of_shot(self.scene, shot)
    }

    pub fn actor_index(&self, id: &str) -> usize {
        self.scene
            .actors
            .iter()
            .position(|actor| actor.id == id)
            .expect("a loaded job has every actor that it names")
    }

    pub fn frames_per_sec(&self) -> f32 {
        self.player.documents().timeline.fps.0.hz()
    }

    /// The seconds from one frame to another, which may be earlier.
    pub fn seconds(&self, from: u32, to: u32) -> f32 {
        (to as f32 - from as f32) / self.frames_per_sec()
    }
}
