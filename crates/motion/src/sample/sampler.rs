//! The sampler, and its methods for the set's elements (single objects, such as a door).
//!
//! A *layout* is the elements' meshes, and a *placing* is a layout with every element positioned.

use crate::elements::{Accuracy, Elements};
use crate::plan::Plan;
use crate::scene::Scene;
use reelwright_stage::{Layout, Moves, PlacedElement, Placing};
use reelwright_util::Cache;
use std::cell::{OnceCell, RefCell};
use std::sync::Arc;

/// In a pass over a scene's frames, scripts cause about this many elements to be placed at most.
const MAX_SCRIPTED_PLACEMENTS: usize = 20_000;

/// Reads one scene at any frame. It is cheap to make, and belongs to one thread.
pub struct Sampler<'a> {
    pub scene: &'a Scene,
    pub plan: &'a Plan,
    cache: &'a Cache,
    /// Held here so that the set is built only once, even if the cache is turned off.
    layout: OnceCell<Arc<Layout>>,
    /// Most sets stand still, so a run of frames can share one placing.
    last_placing: RefCell<Option<(Moves, Arc<Placing>)>>,
    /// The frame for which the scripts were last run, and what they did.
    last_scripted_moves: RefCell<Option<(u32, Moves)>>,
}

impl<'a> Sampler<'a> {
    /// `plan` must have been made for `scene`.
    pub fn new(scene: &'a Scene, plan: &'a Plan, cache: &'a Cache) -> Sampler<'a> {
        Sampler {
            scene,
            plan,
            cache,
            layout: OnceCell::new(),
            last_placing: RefCell::default(),
            last_scripted_moves: RefCell::default(),
        }
    }

    /// The meshes of the set's elements.
    pub fn layout(&self) -> &Arc<Layout> {
        self.layout
            .get_or_init(|| self.scene.set.layout(self.cache))
    }

    pub(super) fn elements<'b>(&'b self, frame: u32, accuracy: Accuracy<'b>) -> Elements<'b> {
        Elements::new(self.scene, self.layout(), frame, accuracy)
    }

    /// One element, for whatever aims at it or sits on it. Its scripts see their targets roughly.
    pub fn element(&self, index: usize, frame: u32) -> PlacedElement {
        self.elements(frame, Accuracy::Rough).place(index)
    }

    /// Every element, where the scene's tracks and the set's scripts put it.
    ///
    /// Cameras keep clear of this, and staging is checked against it.
    pub fn tracked_placing(&self, frame: u32) -> Arc<Placing> {
        let mut moves = self.elements(frame, Accuracy::KeysOnly).tracked_moves();
        moves.append(&mut self.scripted_moves(frame));

        let mut last = self.last_placing.borrow_mut();
        let placing = Arc::new(match &*last {
            Some((last_moves, placing)) if *last_moves == moves => return placing.clone(),
            Some((last_moves, placing)) => placing.moved(last_moves, &moves),
            None => self.layout().place(&moves),
        });
        *last = Some((moves, placing.clone()));
        placing
    }

    /// Where scripts have put their elements. The checks visit every frame, and a set may have
    /// thousands of elements, so in a large or a long scene the scripts run only every few frames.
    fn scripted_moves(&self, frame: u32) -> Moves {
        let scene = self.scene;
        let placements = scene.frames.len() * scene.set.description.elements.len();
        let step_frames = placements.div_ceil(MAX_SCRIPTED_PLACEMENTS).max(1) as u32;
        let run_frame = frame - frame.saturating_sub(scene.frames.start) % step_frames;

        let mut last = self.last_scripted_moves.borrow_mut();
        last.take_if(|(last_frame, _)| *last_frame != run_frame);
        let (_, moves) = last.get_or_insert_with(|| {
            let elements = self.elements(run_frame, Accuracy::Rough);
            (run_frame, elements.scripted_moves_without_color())
        });
        moves.clone()
    }
}
