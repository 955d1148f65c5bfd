//! The show: a job after compiling, from which any frame can be drawn.

use crate::catalog::Character;
use crate::damage;
use crate::passes::Step;
use crate::scene::SceneDraft;
use crate::shot_list;
use crate::solve;
use crate::solve::Solution;
use reelwright_motion::scene::Set;
use reelwright_motion::{Plan, Sampler, Scene};
use reelwright_overlay::Overlays;
use reelwright_sound::Clip;
use reelwright_spec::doc;
use reelwright_spec::doc::{Backend, Gesture, JobKind, Output, Style};
use reelwright_spec::{Diagnostic, FrameList, Report};
use reelwright_stage::Mark;
use reelwright_style::{Finish, Look};
use reelwright_util::{Cache, Digest, Digester, FrameRate, Keep, SizePx};
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

/// How many updates of a scripted element are tried over a whole episode, to find a faulty script.
const TRIAL_UPDATES: usize = 20_000;

/// A job with no errors. References are indices, times are frame numbers, and files are decoded.
///
/// Nothing in it changes, except that each scene is solved when it is first asked for.
pub struct Show {
    pub kind: JobKind,
    /// `None` if neither the job nor its caller chose one.
    pub backend: Option<Backend>,
    /// The graphics adapter that the caller named.
    pub adapter: Option<String>,
    /// With the variant and the overrides applied. Its folder is relative to the working directory.
    pub output: Output,
    /// A digest of everything that decides the pixels of the frames.
    pub job_sha256: Digest,
    pub as_written: AsWritten,
    /// The timeline's name, which may be empty.
    pub timeline_id: String,
    pub rate: FrameRate,
    pub duration_frames: u32,
    /// The timeline's seed, which varies everything random.
    pub seed: u32,
    pub style: Style,
    /// The style's shading and ink, at the output's size.
    pub look: Look,
    /// The style's post-processing, at the output's size.
    pub finish: Finish,
    pub sets: Vec<Arc<Set>>,
    pub characters: Vec<Character>,
    /// The job's gestures, followed by the library gestures that it uses.
    pub gestures: Vec<Arc<Gesture>>,
    pub overlays: Overlays,
    /// The names of the layers that the overlay ops name, in the order of the ops.
    pub overlay_layers: Vec<String>,
    /// In the order in which they are mixed. It is empty unless a movie with sound is to be made.
    pub sounds: Vec<Clip>,
    /// Holds all that is kept from one frame to the next.
    pub cache: Cache,
    /// The most threads that any work for the job may run on.
    pub threads: usize,
    /// Why nothing may be written to the output folder, for a job that is otherwise sound.
    pub folder_refusal: Option<Diagnostic>,
    /// `None` means that every frame is rendered.
    pub(crate) listed_frames: Option<FrameList>,
    /// The size of the job's own picture, if a variant is being made.
    pub(crate) main_size: Option<SizePx>,
    /// In the order in which they start.
    pub(crate) scenes: Vec<LazyScene>,
    /// The warnings of loading. It also maps a later problem's JSON Pointer to a file and a line.
    pub(crate) report: Report,
}

/// The job before the caller's overrides, apart from the choice of a variant. An output folder
/// needs this to tell one job from another, and a finished cut from a draft or a part.
pub struct AsWritten {
    /// `None` for a job that was given as text.
    pub file: Option<PathBuf>,
    pub variant: Option<String>,
    /// What [`Show::job_sha256`] would be with no other override.
    pub sha256: Digest,
    pub output: Output,
    /// Whether the frames to render are those that the job itself asks for.
    pub has_own_frames: bool,
}

pub(crate) struct LazyScene {
    draft: SceneDraft,
    solved: OnceLock<Result<Solution, Box<Diagnostic>>>,
}

impl LazyScene {
    pub fn new(draft: SceneDraft) -> LazyScene {
        LazyScene {
            draft,
            solved: OnceLock::new(),
        }
    }
}

/// A scene that is ready to be sampled and drawn.
pub struct SolvedScene<'a> {
    pub scene: &'a Scene,
    pub plan: Arc<Plan>,
    /// Its pass graph.
    pub passes: &'a [Step],
    /// A digest of the scene's contents, for the cache keys of what is built from the scene.
    pub digest: Digest,
    show: &'a Show,
}

/// A line of dialogue that has text.
pub struct SpokenLine<'a> {
    pub frames: Range<u32>,
    /// The name of the speaker's character, or else the actor's id.
    pub speaker: &'a str,
    pub text: &'a str,
}

impl Show {
    pub fn has_timeline(&self) -> bool {
        !self.scenes.is_empty()
    }

    /// The frames to render, in rising order.
    pub fn frames(&self) -> Vec<u32> {
        match &self.listed_frames {
            Some(listed) => listed.to_vec(),
            None => (0..self.duration_frames).collect(),
        }
    }

    /// Whether the job or its caller chose the frames.
    pub fn has_listed_frames(&self) -> bool {
        self.listed_frames.is_some()
    }

    /// The scenes in the order in which they start, without solving them.
    ///
    /// Only their cameras and their actors' facings may still be placeholders.
    pub fn scenes(&self) -> impl ExactSizeIterator<Item = &Scene> + Clone {
        self.scenes.iter().map(|lazy| &lazy.draft.scene)
    }

    /// One of [`Show::scenes`].
    pub fn unsolved_scene(&self, index: usize) -> &Scene {
        &self.scenes[index].draft.scene
    }

    /// The index of the scene that a frame belongs to.
    pub fn scene_index_at(&self, frame: u32) -> usize {
        let begun = self
            .scenes
            .partition_point(|lazy| lazy.draft.scene.frames.start <= frame);
        begun.saturating_sub(1)
    }

    /// A scene, solved if this is the first time that it is asked for. It fails if a script does,
    /// or if the damage marks cover too many faces.
    pub fn solved_scene(&self, index: usize) -> Result<SolvedScene<'_>, Box<Diagnostic>> {
        let lazy = &self.scenes[index];
        let scene = &self.solution(index)?.scene;

        let mut digester = Digester::default();
        digester.value(self.job_sha256.0).value(index as u64);
        let digest = digester.finish();
        Ok(SolvedScene {
            scene,
            plan: self
                .cache
                .get_or_make(digest, Keep::NextFrame, || Plan::new(scene, &self.cache)),
            passes: &lazy.draft.passes,
            show: self,
            digest,
        })
    }

    fn solution(&self, index: usize) -> Result<&Solution, Box<Diagnostic>> {
        let lazy = &self.scenes[index];
        lazy.solved
            .get_or_init(|| self.solve(&lazy.draft))
            .as_ref()
            .map_err(Clone::clone)
    }

    /// The shots of a scene that has automatic ones, as a document would list them. It is empty for
    /// any other scene.
    pub fn shot_list(&self, index: usize) -> Result<Vec<doc::Shot>, Box<Diagnostic>> {
        let draft = &self.scenes[index].draft;
        if draft
            .cameras
            .iter()
            .all(|cameras| cameras.written.is_none())
        {
            return Ok(Vec::new());
        }
        Ok(shot_list::as_written(draft, self.solution(index)?))
    }

    fn solve(&self, draft: &SceneDraft) -> Result<Solution, Box<Diagnostic>> {
        let trial =
            solve::try_scripts(&draft.scene, TRIAL_UPDATES / self.scenes.len(), &self.cache);
        trial.map_err(|fault| self.locate(*fault))?;
        let marks = damage::check_size(&draft.scene, &self.cache);
        marks.map_err(|problem| self.locate(*problem))?;
        Ok(solve::solve(draft, self.main_size, &self.cache))
    }

    /// Adds the file and the line to a problem that was found after loading.
    pub fn locate(&self, problem: Diagnostic) -> Diagnostic {
        self.report.locate(problem)
    }

    /// The lines that have text, scene by scene and actor by actor.
    pub fn dialogue(&self) -> Vec<SpokenLine<'_>> {
        let mut spoken = Vec::new();
        for actor in self.scenes().flat_map(|scene| &scene.actors) {
            let character = self
                .characters
                .iter()
                .find(|character| Arc::ptr_eq(&character.figure, &actor.figure));
            let speaker = character
                .and_then(|character| character.name.as_deref())
                .unwrap_or(&actor.id);
            for line in actor
                .lines
                .iter()
                .filter(|line| !line.text.trim().is_empty())
            {
                spoken.push(SpokenLine {
                    frames: line.frames.clone(),
                    speaker,
                    text: &line.text,
                });
            }
        }
        spoken
    }

    /// Whether `job_sha256` covers everything that decides the frames. It does not if a set uses a
    /// script that the calling program registered.
    pub fn is_self_contained(&self) -> bool {
        self.sets.iter().all(|set| !set.scripts.uses_registered)
    }
}

impl SolvedScene<'_> {
    pub fn sampler(&self) -> Sampler<'_> {
        Sampler::new(self.scene, &self.plan, &self.show.cache)
    }

    /// A mark for each of the scene's `damage`, drawn at its largest.
    pub fn marks(&self) -> Arc<Vec<Mark>> {
        if self.scene.damage.is_empty() {
            return Arc::default();
        }
        let Show { cache, look, .. } = self.show;
        cache.get_or_make(self.digest, Keep::NextFrame, || {
            damage::marks(self.scene, look, cache)
        })
    }
}
