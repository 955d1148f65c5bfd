//! Samples a timeline. [`Player::evaluate`] is a pure function of the job and the frame: what it keeps between calls
//! is only what no frame changes.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod acting;
mod blend;
mod cache;
mod camera;
mod compose;
mod idle;
pub mod inspect;
mod moment;
mod props;
mod scene;
mod sheets;
pub mod speech;
mod travel;

pub use sheets::Sheet;

use cache::Cache;
use props::BuiltProp;
use reelwright_character::{ActorState, Figure, Pose};
use reelwright_draw::Frame;
use reelwright_spec::doc::{Documents, Gesture};
use reelwright_spec::{Diagnostic, LoadedJob};
use reelwright_stage::Stage;
use reelwright_style::Look;
use scene::{Playing, ScenePlan};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many built sets and planned scenes are kept: enough for every thread to be across a cut from another.
const KEPT: usize = 4;

/// A job, ready to be asked for any frame.
pub struct Player {
    job: LoadedJob,
    look: Look,
    figures: BTreeMap<String, Figure>,
    gestures: BTreeMap<String, Arc<Gesture>>,
    props: BTreeMap<String, BuiltProp>,
    stages: Cache<String, Stage>,
    plans: Cache<usize, ScenePlan>,
}

impl Player {
    pub fn new(job: LoadedJob) -> Player {
        let documents = &job.job().documents;
        let look = Look::new(&documents.style, job.job().output.size());
        let mut player = Player {
            figures: documents
                .characters
                .iter()
                .map(|character| (character.id.clone(), Figure::new(character)))
                .collect(),
            gestures: documents
                .gestures
                .iter()
                .map(|gesture| (gesture.id.clone(), Arc::new(gesture.clone())))
                .collect(),
            props: documents.props.iter().map(|prop| (prop.id.clone(), BuiltProp::new(prop))).collect(),
            stages: Cache::new(KEPT),
            plans: Cache::new(KEPT),
            look,
            job,
        };
        let warnings = player.partners_out_of_reach();
        player.job.add_warnings(warnings);
        player
    }

    pub fn job(&self) -> &LoadedJob {
        &self.job
    }

    fn documents(&self) -> &Documents {
        &self.job.job().documents
    }

    /// The draw list for a frame of the episode. The job must have a timeline.
    pub fn evaluate(&self, frame: u32) -> Frame {
        compose::compose(&self.scene_at(frame), frame).frame
    }

    /// Each actor of the scene at `frame`: its id, its state and its pose.
    pub fn actors(&self, frame: u32) -> Vec<(String, ActorState, Pose)> {
        let playing = self.scene_at(frame);
        let posed = |index: usize| {
            let state = playing.state(index, frame);
            (playing.scene.actors[index].id.clone(), state.clone(), Pose::solve(playing.figure(index), &state))
        };
        (0..playing.scene.actors.len()).map(posed).collect()
    }

    fn scene_at(&self, frame: u32) -> Playing<'_> {
        self.scene(
            self.documents().timeline.scenes.partition_point(|scene| scene.start_frame <= frame).saturating_sub(1),
        )
    }

    fn scene(&self, index: usize) -> Playing<'_> {
        let scene = &self.documents().timeline.scenes[index];
        let set = self
            .documents()
            .sets
            .iter()
            .find(|set| set.id == scene.set)
            .expect("a loaded job has every set that it names");
        let stage = self.stages.get(scene.set.clone(), || Stage::new(set, &self.look));
        let plan = self.plans.get(index, || ScenePlan::new(self, index, &stage));
        Playing { player: self, scene, stage, plan }
    }

    fn partners_out_of_reach(&self) -> Vec<Diagnostic> {
        let scenes = self.documents().timeline.scenes.iter().enumerate();
        let paired = scenes
            .filter(|(_, scene)| scene.actors.iter().flat_map(|actor| &actor.gestures).any(|cue| cue.place.is_some()));
        paired.flat_map(|(index, _)| self.scene(index).partners_out_of_reach()).collect()
    }
}
