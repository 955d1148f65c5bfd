//! Where a scene's tracks and its set's scripts have taken the elements. What the scripts do is not known here.

use crate::Player;
use crate::blend::stepped;
use crate::scene::Playing;
use glam::Vec3;
use reelwright_script::Scripted;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::{CameraRig, Scene};
use reelwright_spec::value::Target;
use reelwright_stage::{Move, Moves, PlacedElement};
use reelwright_util::Srgba;
use std::cell::RefCell;
use std::collections::BTreeMap;

/// How many updates of an element are tried while a job loads, to find a faulty script before anything is drawn.
const TRIAL_UPDATES: usize = 20_000;
/// A standing actor's eyes are at about this share of its height.
const EYE_SHARE: f32 = 0.9;

/// How well scripts see their targets. An element may watch an actor who sits on it, or another that watches it back,
/// so each answer is worked out with the sight below, and the last needs nothing.
#[derive(Clone, Copy)]
enum Sight<'a> {
    /// As they are drawn.
    Exact(&'a Playing<'a>),
    /// The cast and the camera by their keys alone.
    Rough,
    /// And the elements too.
    Keys,
}

/// A scene's elements on one frame.
pub struct Living<'a> {
    player: &'a Player,
    scene: &'a Scene,
    /// Elements move with the characters' step, so that a door keeps time with the hand that opens it.
    frame: u32,
    sight: Sight<'a>,
    /// The targets that have been found, in the world. Thousands of elements may watch one.
    found_m: RefCell<BTreeMap<String, Vec3>>,
}

impl Player {
    pub(crate) fn living<'a>(&'a self, scene: &'a Scene, frame: u32) -> Living<'a> {
        let frame = stepped(
            frame,
            scene.start_frame,
            self.documents().style.timing.character_step,
        );
        Living {
            player: self,
            scene,
            frame,
            sight: Sight::Rough,
            found_m: RefCell::default(),
        }
    }

    /// The elements that a scene's tracks or its set's scripts may move, each with a move that leaves it at rest.
    pub(crate) fn movers(&self, scene: &Scene) -> Moves {
        scene
            .elements
            .keys()
            .chain(self.systems[&scene.set].entities.keys())
            .map(|id| (id.clone(), Move::default()))
            .collect()
    }

    /// The first fault in each scene's scripts, on every frame if that is cheap and otherwise on frames spread over it.
    pub(crate) fn try_scripts(&self) -> Vec<Diagnostic> {
        let timeline = &self.documents().timeline;
        let fault_in = |scene: &Scene| {
            let (count, frames) = (
                self.systems[&scene.set].entities.len(),
                timeline.frames_of(scene),
            );
            let tries = (TRIAL_UPDATES / timeline.scenes.len())
                .checked_div(count)?
                .max(1);
            let mut tried = frames
                .clone()
                .step_by(frames.len().div_ceil(tries).max(1))
                .chain(frames.last());
            tried.find_map(|frame| self.living(scene, frame).moves().err())
        };
        let mut faults: Vec<_> = timeline
            .scenes
            .iter()
            .filter_map(fault_in)
            .map(|fault| *fault)
            .collect();
        faults.dedup();
        faults
    }
}

impl Playing<'_> {
    /// The elements as they are drawn.
    pub fn living(&self, frame: u32) -> Living<'_> {
        Living {
            sight: Sight::Exact(self),
            ..self.player.living(self.scene, frame)
        }
    }

    /// One element, for whatever aims at it or sits on it.
    pub fn element(&self, id: &str, frame: u32) -> PlacedElement {
        self.player.living(self.scene, frame).element(id)
    }
}

impl Living<'_> {
    fn scripted(&self) -> &BTreeMap<String, Scripted> {
        &self.player.systems[&self.scene.set].entities
    }

    /// What the scene's tracks alone do.
    pub fn tracked(&self) -> Moves {
        self.scene
            .elements
            .keys()
            .map(|id| (id.clone(), self.track_of(id)))
            .collect()
    }

    /// What they and the scripts do.
    pub fn moves(&self) -> Result<Moves, Box<Diagnostic>> {
        self.scene
            .elements
            .keys()
            .chain(self.scripted().keys())
            .map(|id| Ok((id.clone(), self.move_of(id)?)))
            .collect()
    }

    /// A script that fails leaves its element at rest here, and is reported when the frame is drawn.
    pub fn element(&self, id: &str) -> PlacedElement {
        self.player
            .layout(&self.scene.set)
            .place_only(id, |id| self.move_of(id).unwrap_or_default())
    }

    fn track_of(&self, id: &str) -> Move {
        self.scene
            .elements
            .get(id)
            .map_or(Move::default(), |tracks| Move {
                position_m: tracks
                    .position_m
                    .as_ref()
                    .map(|track| track.point_at(self.frame)),
                yaw_deg: tracks
                    .yaw_deg
                    .as_ref()
                    .map(|track| track.number_at(self.frame)),
                hidden: tracks
                    .visible
                    .as_ref()
                    .is_some_and(|track| !track.held_at(self.frame)),
                ..Move::default()
            })
    }

    /// Scripts take an element from where its tracks have it.
    fn move_of(&self, id: &str) -> Result<Move, Box<Diagnostic>> {
        let (tracked, documents) = (self.track_of(id), self.player.documents());
        let Some(scripted) = self.scripted().get(id) else {
            return Ok(tracked);
        };
        let mut rest = scripted.rest.clone();
        rest.position_m = tracked.position_m.map_or(rest.position_m, Into::into);
        (rest.yaw_deg, rest.visible) = (
            tracked.yaw_deg.unwrap_or(rest.yaw_deg),
            rest.visible && !tracked.hidden,
        );
        let locate = |target: &Target| {
            let parent = scripted
                .parent
                .as_ref()
                .map(|parent| self.seen(parent))
                .unwrap_or_default();
            Ok(parent
                .world_from_element
                .inverse()
                .transform_point3(self.target_m(target)?))
        };
        let scene_sec = documents
            .timeline
            .fps
            .0
            .seconds_in(self.frame.saturating_sub(self.scene.start_frame));
        let entity = scripted.at(rest, scene_sec, &locate, &documents.scripts)?;
        Ok(Move {
            position_m: Some(entity.position_m.into()),
            yaw_deg: Some(entity.yaw_deg),
            tilt_deg: Some(entity.tilt_deg),
            roll_deg: entity.roll_deg,
            hidden: !entity.visible,
            color: Some(Srgba(
                entity.color.map(|channel| (channel * 255.0 + 0.5) as u8),
            )),
            brightness: Some(entity.brightness).filter(|brightness| *brightness != 1.0),
        })
    }

    /// An element, as a script sees it.
    fn seen(&self, id: &str) -> PlacedElement {
        let with = |sight| {
            Living {
                sight,
                found_m: RefCell::default(),
                ..*self
            }
            .element(id)
        };
        match self.sight {
            Sight::Exact(_) => with(Sight::Rough),
            Sight::Rough => with(Sight::Keys),
            Sight::Keys => self
                .player
                .layout(&self.scene.set)
                .place_only(id, |id| self.track_of(id)),
        }
    }

    fn target_m(&self, target: &Target) -> Result<Vec3, String> {
        let (name, scene) = (target.to_string(), self.scene);
        if let Some(found_m) = self.found_m.borrow().get(&name) {
            return Ok(*found_m);
        }
        let rough_m = match target {
            Target::PointM(point_m) => Some(*point_m),
            Target::Element(id) => self
                .player
                .layout(&scene.set)
                .index_of(id)
                .map(|_| self.seen(id).top_centre_m()),
            Target::Prop(id) => scene
                .props
                .iter()
                .find(|prop| prop.id == *id)
                .map(|prop| prop.position_m.0),
            Target::Actor(id) => scene
                .actors
                .iter()
                .find(|actor| actor.id == *id)
                .map(|actor| {
                    actor.position_m.point_at(self.frame)
                        + Vec3::Y * self.player.figures[actor.character_id()].height_m * EYE_SHARE
                }),
            Target::Camera => {
                let shot = scene
                    .shots
                    .iter()
                    .rfind(|shot| shot.start_frame.unwrap_or(0) <= self.frame);
                let track = shot.and_then(|shot| shot.camera.position_m.as_ref());
                Some(track.map_or(CameraRig::DEFAULT_POSITION_M, |track| {
                    track.point_at(self.frame)
                }))
            }
        };
        let rough_m =
            rough_m.ok_or_else(|| format!("the scene `{}` has no `{target}`", scene.id))?;
        let found_m = if let Sight::Exact(playing) = self.sight {
            playing.target_m(target, self.frame)
        } else {
            rough_m
        };
        self.found_m.borrow_mut().insert(name, found_m);
        Ok(found_m)
    }
}
