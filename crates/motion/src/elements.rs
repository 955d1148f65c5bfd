//! Works out where a scene's tracks and its set's scripts have taken the set's elements.
//!
//! A script can ask where a target is, and that can depend on the script's own element: a chair may
//! turn to face the actor who sits on it. To end such loops, targets are found at one of three
//! levels of [`Accuracy`], and each level uses only the levels below it.
//!
//! An *element* is one object of a set. A *move* is how an element differs from its rest state on a
//! frame.

use crate::scene::{Scene, Target};
use glam::Vec3;
use reelwright_script::hooks::Entity;
use reelwright_script::{MissingTarget, Scripted};
use reelwright_spec::{Diagnostic, value};
use reelwright_stage::{Layout, Move, Moves, PlacedElement};
use reelwright_util::Srgba;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// A standing actor's eyes are at about this fraction of its height.
const EYE_HEIGHT_FRACTION: f32 = 0.9;

/// How exactly the scripts' targets are found.
#[derive(Clone, Copy)]
pub enum Accuracy<'a> {
    /// The function gives each target's position as it is drawn.
    Exact(&'a dyn Fn(Target) -> Vec3),
    /// Actors, props and the camera are where their keys put them. Elements follow their scripts.
    Rough,
    /// Elements, too, are where their keys put them.
    KeysOnly,
}

/// A scene's elements on one frame.
pub struct Elements<'a> {
    scene: &'a Scene,
    layout: &'a Layout,
    frame: u32,
    accuracy: Accuracy<'a>,
    /// Each target is found once, since thousands of elements may watch the same one.
    found_by_name_m: RefCell<BTreeMap<String, Vec3>>,
}

impl<'a> Elements<'a> {
    pub fn new(scene: &'a Scene, layout: &'a Layout, frame: u32, accuracy: Accuracy<'a>) -> Self {
        Elements {
            scene,
            layout,
            // Elements are stepped like the actors, so that a door keeps time with the hand on it.
            frame: scene.drawing_frame(frame),
            accuracy,
            found_by_name_m: RefCell::default(),
        }
    }

    /// What the scene's tracks alone do.
    pub fn tracked_moves(&self) -> Moves {
        let indices = self.scene.element_tracks.keys();
        indices
            .map(|&index| (index, self.tracked_move(index)))
            .collect()
    }

    /// Where the scripts put their elements. Colours are left out, so that a set in which a lamp
    /// only flickers stands still. An element whose script fails stays at rest.
    pub fn scripted_moves_without_color(&self) -> Moves {
        let uncolored = |index| Move {
            color: None,
            brightness: None,
            ..self.move_of(index).unwrap_or_default()
        };
        let indices = self.scene.set.scripts.entities.keys();
        indices.map(|&index| (index, uncolored(index))).collect()
    }

    /// What the tracks and the scripts do together, or the first script's fault.
    pub fn all_moves(&self) -> Result<Moves, Box<Diagnostic>> {
        let mut moves = self.tracked_moves();
        for &index in self.scene.set.scripts.entities.keys() {
            moves.insert(index, self.move_of(index)?);
        }
        Ok(moves)
    }

    /// One element. If a script fails, its element stays at rest here, and the fault is reported by
    /// [`Elements::all_moves`] when the frame is drawn.
    pub fn place(&self, index: usize) -> PlacedElement {
        let move_or_rest = |index| self.move_of(index).unwrap_or_default();
        self.layout.place_only(index, move_or_rest)
    }

    fn tracked_move(&self, index: usize) -> Move {
        let Some(tracks) = self.scene.element_tracks.get(&index) else {
            return Move::default();
        };
        let frame = self.frame;
        Move {
            position_m: tracks.position_m.as_ref().map(|track| track.at(frame)),
            yaw_deg: tracks.yaw_deg.as_ref().map(|track| track.at(frame)),
            hidden: (tracks.visible.as_ref()).is_some_and(|track| !track.held_at(frame)),
            ..Move::default()
        }
    }

    fn move_of(&self, index: usize) -> Result<Move, Box<Diagnostic>> {
        let tracked = self.tracked_move(index);
        let Some(scripted) = self.scene.set.scripts.entities.get(&index) else {
            return Ok(tracked);
        };

        // Scripts take an element on from where its tracks have put it.
        let mut start = scripted.rest.clone();
        start.position_m = tracked.position_m.map_or(start.position_m, Into::into);
        start.yaw_deg = tracked.yaw_deg.unwrap_or(start.yaw_deg);
        start.visible &= !tracked.hidden;

        let locate = |name: &value::Target| self.target_in_parent_m(scripted, name);
        let entity = scripted.at(start, self.scene.time_sec(self.frame), &locate)?;
        Ok(move_to(&entity))
    }

    /// Where a target is, in the space of a scripted element's parent.
    fn target_in_parent_m(
        &self,
        scripted: &Scripted,
        name: &value::Target,
    ) -> Result<Vec3, MissingTarget> {
        let parent_id = scripted.parent.as_ref();
        let parent_index = parent_id.and_then(|id| self.scene.set.element_index(id));
        let parent = parent_index.map(|index| self.place_less_exactly(index));
        let parent_from_world = parent.unwrap_or_default().world_from_element.inverse();
        Ok(parent_from_world.transform_point3(self.target_m(name)?))
    }

    /// An element, placed at the next level of accuracy down.
    fn place_less_exactly(&self, index: usize) -> PlacedElement {
        let accuracy = match self.accuracy {
            Accuracy::Exact(_) => Accuracy::Rough,
            Accuracy::Rough => Accuracy::KeysOnly,
            Accuracy::KeysOnly => {
                return self
                    .layout
                    .place_only(index, |index| self.tracked_move(index));
            }
        };
        Elements::new(self.scene, self.layout, self.frame, accuracy).place(index)
    }

    fn target_m(&self, name: &value::Target) -> Result<Vec3, MissingTarget> {
        let text = name.to_string();
        if let Some(found_m) = self.found_by_name_m.borrow().get(&text) {
            return Ok(*found_m);
        }

        let target = self.scene.find_target(name).ok_or_else(|| MissingTarget {
            scene: self.scene.id.clone(),
            target: name.clone(),
        })?;
        let found_m = match self.accuracy {
            Accuracy::Exact(locate) => locate(target),
            Accuracy::Rough | Accuracy::KeysOnly => self.rough_target_m(target),
        };
        self.found_by_name_m.borrow_mut().insert(text, found_m);
        Ok(found_m)
    }

    fn rough_target_m(&self, target: Target) -> Vec3 {
        let scene = self.scene;
        match target {
            Target::PointM(point_m) => point_m,
            Target::Element(index) => self.place_less_exactly(index).top_centre_m(),
            Target::Prop(index) => scene.props[index].start.base_m,
            Target::Actor(index) => {
                let actor = &scene.actors[index];
                actor.position_m.at(self.frame)
                    + Vec3::Y * actor.figure.height_m * EYE_HEIGHT_FRACTION
            }
            Target::Camera => scene.shot_at(self.frame).camera.position_m.at(self.frame),
        }
    }
}

/// Where one element is on a frame, in a scene that need not be solved.
pub fn place_element(scene: &Scene, layout: &Layout, index: usize, frame: u32) -> PlacedElement {
    Elements::new(scene, layout, frame, Accuracy::Rough).place(index)
}

/// Runs every script of a scene's set for one frame, only to see whether one fails.
pub fn try_scripts(scene: &Scene, layout: &Layout, frame: u32) -> Result<(), Box<Diagnostic>> {
    Elements::new(scene, layout, frame, Accuracy::Rough).all_moves()?;
    Ok(())
}

/// The move that takes an element to the state that its scripts left it in.
fn move_to(entity: &Entity) -> Move {
    let color = entity.color.map(|channel| (channel * 255.0 + 0.5) as u8);
    Move {
        position_m: Some(entity.position_m.into()),
        yaw_deg: Some(entity.yaw_deg),
        tilt_deg: Some(entity.tilt_deg),
        roll_deg: entity.roll_deg,
        hidden: !entity.visible,
        color: Some(Srgba(color)),
        brightness: Some(entity.brightness).filter(|brightness| *brightness != 1.0),
    }
}
