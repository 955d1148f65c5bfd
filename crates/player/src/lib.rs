//! Samples a timeline. [`Player::evaluate`] is a pure function of the job and the frame: what it keeps between calls
//! is only what no frame changes.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod acting;
mod blend;
mod burn_in;
mod cache;
mod camera;
mod compose;
mod contact_sheet;
mod direct;
mod effects;
mod film;
mod gallery;
mod idle;
pub mod inspect;
mod moment;
mod props;
mod scene;
mod set_views;
mod sheets;
mod sight;
mod sorting;
pub mod speech;
mod staging;
mod transition;
mod travel;

pub use set_views::Angle;
pub use sheets::{Sheet, Subject};

use cache::Cache;
use props::BuiltProp;
use reelwright_character::performer::Shown;
use reelwright_character::{ActorState, Figure, Pose};
use reelwright_draw::Frame;
use reelwright_fx::{Event, Particle};
use reelwright_spec::doc::{Documents, ElementTracks, Gesture, Scene, Set};
use reelwright_spec::{Diagnostics, LoadedJob};
use reelwright_stage::{Gallery, Layout, Move, Moves, Placing, Stage};
use reelwright_style::{Finish, Look};
use scene::{Playing, ScenePlan};
use std::collections::BTreeMap;
use std::sync::Arc;

/// How many built sets and planned scenes are kept: enough for every thread to be across a cut from another.
const KEPT: usize = 4;

/// A job, ready to be asked for any frame.
pub struct Player {
    job: LoadedJob,
    look: Look,
    finish: Finish,
    figures: BTreeMap<String, Figure>,
    gestures: BTreeMap<String, Arc<Gesture>>,
    props: BTreeMap<String, BuiltProp>,
    gallery: Gallery,
    /// By the set's id.
    layouts: Cache<String, Layout>,
    placings: Cache<(String, Moves), Placing>,
    stages: Cache<(String, Moves), Stage>,
    plans: Cache<usize, ScenePlan>,
    casts: Cache<compose::Sitting, Vec<Shown>>,
}

impl Player {
    /// Finishes loading a job: makes its artwork, turns its shorthand into plain keys, and checks its staging.
    pub fn new(job: LoadedJob) -> Result<Player, Diagnostics> {
        let documents = &job.job().documents;
        let (gallery, mut problems) = gallery::hang(documents);
        if !problems.errors.is_empty() {
            problems.errors = problems.errors.into_iter().map(|error| job.locate(error)).collect();
            problems.warnings = job.warnings().into();
            return Err(problems);
        }
        let mut player = Player {
            look: Look::new(&documents.style, job.job().output.size()),
            finish: Finish::new(&documents.style.post, job.job().output.size()),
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
            props: documents.props.iter().map(|prop| (prop.id.clone(), BuiltProp::new(prop, &gallery))).collect(),
            gallery,
            layouts: Cache::new(KEPT),
            placings: Cache::new(KEPT),
            stages: Cache::new(KEPT),
            plans: Cache::new(KEPT),
            // Each thread holds one drawing for its next frame, and two in a transition.
            casts: Cache::new(2 * std::thread::available_parallelism().map_or(1, usize::from)),
            job,
        };
        for scene in 0..player.documents().timeline.scenes.len() {
            player.direct(scene);
            let playing = player.scene(scene);
            problems.warnings.extend(staging::check(&playing).into_iter().chain(playing.stray_marks()));
        }
        player.job.add_warnings(problems.warnings);
        Ok(player)
    }

    pub fn job(&self) -> &LoadedJob {
        &self.job
    }

    fn documents(&self) -> &Documents {
        &self.job.job().documents
    }

    /// The draw list for a frame of the episode. The job must have a timeline.
    pub fn evaluate(&self, frame: u32) -> Frame {
        Frame { passes: self.film(frame).passes }
    }

    /// The first frame of the cast's drawing that is held at `frame`.
    pub fn drawing_at(&self, frame: u32) -> u32 {
        let Documents { timeline, style, .. } = self.documents();
        let begun = &timeline.scenes[..timeline.scenes.partition_point(|scene| scene.start_frame <= frame)];
        blend::stepped(frame, begun.last().map_or(0, |scene| scene.start_frame), style.timing.character_step)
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

    /// The particles of each effect that is playing at `frame`, emitter by emitter.
    pub fn particles(&self, frame: u32) -> Vec<Vec<Particle>> {
        let of_event = |event: &Event| {
            (0..event.effect.emitters.len())
                .filter(|&index| event.effect.emitters[index].kind.has_particles())
                .map(|index| event.particles(index))
                .collect::<Vec<_>>()
        };
        self.scene_at(frame).with_events(frame, of_event).concat()
    }

    fn scene_at(&self, frame: u32) -> Playing<'_> {
        self.scene(
            self.documents().timeline.scenes.partition_point(|scene| scene.start_frame <= frame).saturating_sub(1),
        )
    }

    fn scene(&self, index: usize) -> Playing<'_> {
        let scene = &self.documents().timeline.scenes[index];
        Playing {
            player: self,
            scene,
            set: self.set_of(scene),
            plan: self.plans.get(index, || ScenePlan::new(self, index)),
        }
    }

    fn set_of(&self, scene: &Scene) -> &Set {
        self.set_called(&scene.set)
    }

    fn set_called(&self, id: &str) -> &Set {
        self.documents().sets.iter().find(|set| set.id == id).expect("a loaded job has every set that it names")
    }

    /// Elements move with the characters' step, so that a door keeps time with the hand that opens it.
    fn moves(&self, scene: &Scene, frame: u32) -> Moves {
        let frame = blend::stepped(frame, scene.start_frame, self.documents().style.timing.character_step);
        let moved = |tracks: &ElementTracks| Move {
            position_m: tracks.position_m.as_ref().map(|track| track.point_at(frame)),
            yaw_deg: tracks.yaw_deg.as_ref().map(|track| track.number_at(frame)),
            visible: tracks.visible.as_ref().is_none_or(|track| *track.held_at(frame)),
        };
        scene.elements.iter().map(|(id, tracks)| (id.clone(), moved(tracks))).collect()
    }

    fn placing(&self, scene: &Scene, frame: u32) -> Arc<Placing> {
        self.placed(&scene.set, self.moves(scene, frame))
    }

    fn placed(&self, set: &str, moves: Moves) -> Arc<Placing> {
        let layout = || self.layouts.get(set.into(), || Layout::new(&self.set_called(set).elements, &self.gallery));
        self.placings.get((set.into(), moves.clone()), || layout().place(&moves))
    }

    fn staged(&self, set: &Set, moves: Moves) -> Arc<Stage> {
        self.stages.get((set.id.clone(), moves.clone()), || Stage::new(set, &self.placed(&set.id, moves), &self.look))
    }
}
