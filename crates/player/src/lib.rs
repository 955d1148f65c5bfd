//! Samples a timeline. [`Player::evaluate`] is a pure function of the job and the frame: what it keeps between calls
//! is only what no frame changes.
//!
//! Internal to Reelwright: the `reelwright` crate is the public API.

mod acting;
mod blend;
mod burn_in;
mod cache;
mod camera;
pub mod capture;
mod compose;
mod contact_sheet;
mod direct;
mod effects;
mod eviction;
mod film;
mod gallery;
mod graph;
mod idle;
pub mod inspect;
mod living;
mod models;
mod moment;
mod props;
mod scans;
mod scene;
mod set_views;
mod sheets;
mod sight;
mod solo;
mod sorting;
pub mod speech;
mod staging;
mod tableau;
mod transition;
mod travel;

pub use set_views::Angle;
pub use sheets::{Sheet, Subject};
pub use solo::Solo;
pub use tableau::{Owner, Tableau};

use cache::Cache;
use props::BuiltProp;
use reelwright_character::performer::Shown;
use reelwright_character::{ActorState, Figure, Pose};
use reelwright_draw::Frame;
use reelwright_fx::{Event, Particle};
use reelwright_light::{Lightmap, Workshop};
use reelwright_overlay::Overlays;
use reelwright_script::{Registry, System};
use reelwright_spec::doc::{Documents, Gesture, Scene, Set};
use reelwright_spec::{Diagnostic, Diagnostics, Draft, LoadedJob};
use reelwright_stage::{Gallery, Layout, Moves, Placing, Stage};
use reelwright_style::{Finish, Look};
use reelwright_util::Digest;
use reelwright_util::heap::apart;
use scene::{Playing, ScenePlan};
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

/// How many laid-out sets are kept: those on either side of a cut.
const ACROSS_A_CUT: usize = 2;
/// Enough for a story that cuts between a few sets. Any other is read back from the store.
const LIGHTMAPS_KEPT: usize = 4;
const LAG_FRAMES_PER_THREAD: u32 = 8;

/// A job, ready to be asked for any frame.
pub struct Player {
    job: LoadedJob,
    look: Look,
    finish: Finish,
    figures: BTreeMap<String, Figure>,
    gestures: BTreeMap<String, Arc<Gesture>>,
    props: BTreeMap<String, BuiltProp>,
    gallery: Gallery,
    overlays: Overlays,
    /// By the set's id.
    systems: BTreeMap<String, System>,
    layouts: Cache<String, Layout>,
    placings: Cache<(String, Moves), Placing>,
    stages: Cache<(String, Moves), Stage>,
    plans: Cache<usize, ScenePlan>,
    casts: Cache<graph::cast::Sitting, Vec<Shown>>,
    lightmaps: Cache<Digest, Lightmap>,
    last_sighting: Mutex<Option<Arc<reelwright_splat::scene::Sighting>>>,
    /// How far apart the frames that a run's threads are on may be.
    lag_frames: u32,
    static_work: Mutex<BTreeMap<&'static str, usize>>,
}

impl Player {
    /// Finishes loading a job that uses no scripts but its own and the built-in ones.
    pub fn new(draft: Draft) -> Result<Player, Diagnostics> {
        Player::with_scripts(draft, &Registry::default())
    }

    /// Finishes loading a job: fills its sets, reads its artwork, turns its shorthand into plain keys, and checks its
    /// staging.
    pub fn with_scripts(mut draft: Draft, registry: &Registry) -> Result<Player, Diagnostics> {
        let systems = reelwright_script::populate(&mut draft, registry);
        let mut job = draft.finish()?;
        let (gallery, mut problems) = gallery::hang(&job.job().documents);
        job.drop_scan_bytes();
        let documents = &job.job().documents;
        let overlays = Overlays::new(&documents.timeline, job.job().output.size(), &mut problems);
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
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
            props: documents
                .props
                .iter()
                .map(|prop| (prop.id.clone(), BuiltProp::new(prop, &gallery)))
                .collect(),
            gallery,
            overlays,
            systems,
            layouts: Cache::new(ACROSS_A_CUT),
            // Where a set moves, each thread has a drawing of it to itself.
            placings: Cache::new(threads.max(ACROSS_A_CUT)),
            stages: Cache::new(threads.max(ACROSS_A_CUT)),
            plans: Cache::new(threads.max(ACROSS_A_CUT)),
            // Each thread holds one drawing for its next frame, and two in a transition.
            casts: Cache::new(2 * threads),
            lightmaps: Cache::new(LIGHTMAPS_KEPT),
            last_sighting: Mutex::default(),
            lag_frames: LAG_FRAMES_PER_THREAD * threads as u32,
            static_work: Mutex::default(),
            job,
        };
        problems.errors.extend(player.try_scripts());
        if !problems.errors.is_empty() {
            player.job.add_warnings(problems.warnings);
            problems.errors = problems
                .errors
                .into_iter()
                .map(|error| player.job.locate(error))
                .collect();
            problems.warnings = player.job.warnings().into();
            return Err(problems);
        }
        for scene in 0..player.documents().timeline.scenes.len() {
            player.direct(scene);
            let playing = player.scene(scene);
            problems.warnings.extend(
                staging::check(&playing)
                    .into_iter()
                    .chain(playing.stray_marks()),
            );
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

    /// Whether the job's hash covers all that decides its frames. It does not cover a program's own scripts.
    pub fn is_self_contained(&self) -> bool {
        !self.systems.values().any(|system| system.uses_registered)
    }

    /// The draw list for a frame of the episode. The job must have a timeline. Only a script can make it fail.
    pub fn evaluate(&self, frame: u32) -> Result<Frame, Box<Diagnostic>> {
        self.evaluate_in(frame, &Workshop::default())
    }

    /// The same, with threads and a store for any bake that it needs.
    pub fn evaluate_in(&self, frame: u32, workshop: &Workshop) -> Result<Frame, Box<Diagnostic>> {
        self.let_go_before(frame);
        Ok(Frame {
            passes: self.film(frame, workshop)?.passes,
        })
    }

    /// How often each kind of work that should not follow the camera has been done.
    pub fn static_work(&self) -> BTreeMap<&'static str, usize> {
        self.static_work
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .clone()
    }

    fn count_static_work(&self, kind: &'static str) {
        *self
            .static_work
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
            .entry(kind)
            .or_default() += 1;
    }

    /// The first frame of the cast's drawing that is held at `frame`.
    pub fn drawing_at(&self, frame: u32) -> u32 {
        let Documents {
            timeline, style, ..
        } = self.documents();
        let begun = &timeline.scenes[..timeline
            .scenes
            .partition_point(|scene| scene.start_frame <= frame)];
        blend::stepped(
            frame,
            begun.last().map_or(0, |scene| scene.start_frame),
            style.timing.character_step,
        )
    }

    /// Each actor of the scene at `frame`: its id, its state and its pose.
    pub fn actors(&self, frame: u32) -> Vec<(String, ActorState, Pose)> {
        let playing = self.scene_at(frame);
        let posed = |index: usize| {
            let state = playing.state(index, frame);
            (
                playing.scene.actors[index].id.clone(),
                state.clone(),
                Pose::solve(playing.figure(index), &state),
            )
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
        self.scene(self.scene_place_at(frame))
    }

    fn scene_place_at(&self, frame: u32) -> usize {
        self.documents()
            .timeline
            .scenes
            .partition_point(|scene| scene.start_frame <= frame)
            .saturating_sub(1)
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
        self.documents()
            .sets
            .iter()
            .find(|set| set.id == id)
            .expect("a loaded job has every set that it names")
    }

    fn layout(&self, set: &str) -> Arc<Layout> {
        self.layouts.get(set.into(), || {
            apart(|| Layout::new(&self.set_called(set).elements, &self.gallery))
        })
    }

    fn placed(&self, set: &str, moves: Moves) -> Arc<Placing> {
        self.placings.get((set.into(), moves.clone()), || {
            self.layout(set).place(&moves)
        })
    }

    fn staged(&self, set: &Set, moves: Moves) -> Arc<Stage> {
        self.stages.get((set.id.clone(), moves.clone()), || {
            let placing = self.placed(&set.id, moves);
            apart(|| Stage::new(set, &placing, &self.look))
        })
    }
}
