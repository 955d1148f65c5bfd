//! The planner of one action: its clock, and its view of the scene with the action's own keys so
//! far.
//!
//! It changes only its own copy of the state, so an action can be planned twice, at two paces.

use crate::actions::blocking::Blocking;
use crate::actions::history::held_at;
use crate::actions::keys::SceneKeys;
use crate::actions::place::Place;
use crate::actions::reach::Body;
use crate::actions::refusal::{Planned, refuse};
use crate::actions::route::{Block, Culprit, Space};
use crate::actions::state::{State, Support, Whereabouts};
use glam::{Quat, Vec3};
use reelwright_character::Figure;
use reelwright_motion::scene::{Glance, Origin, Target};
use reelwright_spec::doc::{Gait, Hand, Posture};
use reelwright_stage::PlacedElement;
use reelwright_util::math::heading;
use std::ops::Range;

/// Actors keep this much further from one another than their bodies need.
const PERSONAL_SPACE_M: f32 = 0.1;
/// Someone who stands still for this long from now is walked round, even if it will move later.
const LINGERING_SEC: f32 = 2.5;
/// A prop on the floor is walked round if it is wider than this, and is otherwise stepped over.
const MIN_BLOCKING_HALF_WIDTH_M: f32 = 0.12;

/// How an action is to be done.
#[derive(Clone)]
pub struct Manner {
    pub origin: Origin,
    pub gait: Option<Gait>,
    pub hand: Option<Hand>,
    pub intensity: f32,
    /// What its natural times are multiplied by.
    pub pace: f32,
}

pub struct Planner<'a> {
    pub scene: &'a Blocking<'a>,
    pub manner: &'a Manner,
    pub state: State,
    pub keys: SceneKeys,
    /// The frame that the action has got to. Its fraction stops rounding errors from adding up.
    clock_frames: f64,
    /// How many of the frames so far were spent waiting for others.
    pub waited_frames: u32,
    start_frame: u32,
}

impl<'a> Planner<'a> {
    pub fn new(scene: &'a Blocking<'a>, manner: &'a Manner, start_frame: u32) -> Planner<'a> {
        Planner {
            scene,
            manner,
            state: scene.state.clone(),
            keys: SceneKeys::default(),
            clock_frames: start_frame.into(),
            waited_frames: 0,
            start_frame,
        }
    }

    pub fn now(&self) -> u32 {
        self.clock_frames.round() as u32
    }

    /// How many frames the action has taken so far, apart from waiting.
    pub fn spent_frames(&self) -> f32 {
        (self.clock_frames - f64::from(self.start_frame + self.waited_frames)) as f32
    }

    /// The frames that some time would take from now, which are at least one.
    pub fn span(&self, sec: f32) -> Range<u32> {
        self.now()..(self.clock_after(sec).round() as u32).max(self.now() + 1)
    }

    fn clock_after(&self, sec: f32) -> f64 {
        self.clock_frames
            + f64::from(sec * self.manner.pace * self.scene.empty_scene.frames_per_sec())
    }

    /// Lets some time pass, and returns its frames.
    pub fn spend(&mut self, sec: f32) -> Range<u32> {
        let frames = self.span(sec);
        self.clock_frames = self.clock_after(sec).max(f64::from(frames.end) - 0.5);
        frames
    }

    /// Does two things at once: `side` starts now, and takes none of the action's time.
    pub fn meanwhile<T>(&mut self, side: impl FnOnce(&mut Self) -> T) -> (T, u32) {
        let clock_frames = self.clock_frames;
        let result = side(self);
        let end_frame = self.now();
        self.clock_frames = clock_frames;
        (result, end_frame)
    }

    /// Lets the clock run on to the end of what was done [meanwhile](Planner::meanwhile).
    pub fn catch_up(&mut self, frame: u32) {
        self.clock_frames = self.clock_frames.max(frame.into());
    }

    /// Waits for something that is not part of this action.
    pub fn wait_until(&mut self, frame: u32) {
        self.waited_frames += frame.saturating_sub(self.now());
        self.catch_up(frame);
    }

    pub fn figure(&self, actor: usize) -> &'a Figure {
        &self.scene.figures[actor]
    }

    /// The frame from which an actor stays as the state has it.
    fn settled_frame(&self, actor: usize) -> u32 {
        self.now().max(self.state.actors[actor].free_frame)
    }

    /// The point of the floor that an actor stands on, or will get up on to.
    pub fn feet_m(&self, actor: usize) -> Vec3 {
        let own = self
            .keys
            .actors
            .get(&actor)
            .and_then(|keys| keys.position_m.last_key_value());
        own.map_or_else(
            || self.scene.histories[actor].position_m(self.settled_frame(actor)),
            |(_, key)| key.value,
        )
    }

    pub fn facing_deg(&self, actor: usize) -> f32 {
        let frame = self.settled_frame(actor);
        match self
            .keys
            .actors
            .get(&actor)
            .and_then(|keys| keys.facing.last_key_value())
        {
            Some((_, &facing)) => self.scene.angle_deg(facing, actor, frame),
            None => self.scene.facing_deg(actor, frame),
        }
    }

    pub fn is_present(&self, actor: usize) -> bool {
        let frame = self.settled_frame(actor);
        let own = self
            .keys
            .actors
            .get(&actor)
            .and_then(|keys| held_at(&keys.visible, frame));
        own.unwrap_or_else(|| self.scene.histories[actor].is_visible(frame))
    }

    pub fn require_present(&self, actor: usize) -> Planned {
        if self.is_present(actor) {
            return Ok(());
        }
        refuse(
            format!("`{}` is not on the set", self.scene.actor_id(actor)),
            "have it `enter` first, and start this on a cue after that",
        )
    }

    /// The other actors who are on the set.
    pub fn others(&self, actor: usize) -> impl Iterator<Item = usize> {
        (0..self.state.actors.len()).filter(move |&other| other != actor && self.is_present(other))
    }

    pub fn element(&self, index: usize) -> PlacedElement {
        self.scene.element(index, self.now())
    }

    /// The point of a seat or a bed that an actor rests on.
    pub fn seat_m(&self, actor: usize) -> Option<Vec3> {
        match self.state.actors[actor].support? {
            Support::Element { index, place_m } => Some(
                self.element(index)
                    .world_from_element
                    .transform_point3(place_m)
                    + self.state.actors[actor].pulled_in_m,
            ),
            Support::Floor => Some(self.feet_m(actor)),
        }
    }

    /// The point of the floor under an actor's hips.
    pub fn position_m(&self, actor: usize) -> Vec3 {
        let feet_m = self.feet_m(actor);
        self.seat_m(actor)
            .map_or(feet_m, |seat_m| seat_m.with_y(feet_m.y))
    }

    pub fn body(&self, actor: usize) -> Body<'a> {
        Body {
            figure: self.figure(actor),
            posture: self.state.actors[actor].posture,
            seat_m: self
                .seat_m(actor)
                .map(|seat_m| seat_m.y - self.feet_m(actor).y),
        }
    }

    /// Takes a point of an actor's character space to the world.
    pub fn in_world_m(&self, actor: usize, point_m: Vec3) -> Vec3 {
        self.position_m(actor)
            + Quat::from_rotation_y(self.facing_deg(actor).to_radians()) * point_m
    }

    pub fn in_character_m(&self, actor: usize, point_m: Vec3) -> Vec3 {
        Quat::from_rotation_y(-self.facing_deg(actor).to_radians())
            * (point_m - self.position_m(actor))
    }

    /// A point that stands for a place. The camera and an angle are taken to be far off.
    pub fn point_m(&self, actor: usize, place: Place) -> Vec3 {
        const FAR_OFF_M: f32 = 100.0;
        const FLOOR_AHEAD_M: f32 = 0.4;
        match place {
            Place::Actor(other) => self.position_m(other),
            Place::Element(index) => self.element(index).top_centre_m(),
            Place::Mark(index) => self.scene.venue.set.description.marks[index].position_m.0,
            Place::PointM(point_m) => point_m,
            Place::Floor => {
                self.feet_m(actor) + heading(self.facing_deg(actor), 0.0) * FLOOR_AHEAD_M
            }
            Place::Camera => self.point_m(actor, Place::Deg(0.0)),
            Place::Deg(angle_deg) => self.position_m(actor) + heading(angle_deg, 0.0) * FAR_OFF_M,
            Place::Prop(prop) => match &self.state.props[prop] {
                Whereabouts::Resting { placement, .. } => {
                    placement.to_world_m(self.scene.props[prop].grip_m)
                }
                Whereabouts::Held(holding) => self.position_m(holding.actor),
            },
        }
    }

    pub fn target(&self, actor: usize, place: Place) -> Target {
        match place {
            Place::Actor(index) => Target::Actor(index),
            Place::Prop(index) => Target::Prop(index),
            Place::Element(index) => Target::Element(index),
            Place::Camera => Target::Camera,
            Place::Mark(_) | Place::PointM(_) | Place::Floor | Place::Deg(_) => {
                Target::PointM(self.point_m(actor, place))
            }
        }
    }

    pub fn glance(&mut self, actor: usize, target: Target, frames: Range<u32>) {
        self.keys.of(actor).glances.push(Glance { frames, target });
    }

    /// The space that an actor can walk in now.
    pub fn space(&self, actor: usize) -> Space<'a> {
        let scene = self.scene;
        let mut blocks = scene.element_blocks(&self.state, self.now());
        for other in self.others(actor) {
            blocks.extend(self.blocks_of(other));
        }
        for (index, (place, prop)) in self.state.props.iter().zip(&scene.props).enumerate() {
            if let Whereabouts::Resting { placement, .. } = place
                && prop.half_width_m > MIN_BLOCKING_HALF_WIDTH_M
            {
                blocks.push(Block::capsule(
                    [placement.base_m; 2],
                    prop.half_width_m / 2.0,
                    prop.top_m.y,
                    Culprit::Prop(index),
                ));
            }
        }
        Space {
            terrain: &scene.terrain,
            blocks,
            room_m: scene.venue.room_m,
            radius_m: scene.radius_m(actor),
            height_m: self.figure(actor).height_m,
        }
    }

    /// The room that an actor takes up. One who sits also keeps the floor that it will get up on
    /// to.
    fn blocks_of(&self, actor: usize) -> Vec<Block> {
        let figure = self.figure(actor);
        let radius_m = self.scene.radius_m(actor) + PERSONAL_SPACE_M;
        let block =
            |ends_m| Block::capsule(ends_m, radius_m, figure.height_m, Culprit::Actor(actor));
        let mut blocks = vec![block([self.feet_m(actor), self.position_m(actor)])];

        let state = &self.state.actors[actor];
        let behind_and_ahead_m = match (state.posture, state.support) {
            _ if !figure.has_hands() => Some([figure.height_m / 4.0; 2]),
            (Posture::Lie, _) => Some([figure.height_m - figure.leg_m, figure.leg_m]),
            (Posture::Sit, Some(Support::Floor)) => Some([0.0, figure.leg_m]),
            _ => None,
        };
        if let Some([behind_m, ahead_m]) = behind_and_ahead_m {
            blocks.push(block(
                [-behind_m, ahead_m].map(|along_m| self.in_world_m(actor, Vec3::Z * along_m)),
            ));
        }

        let history = &self.scene.histories[actor];
        let here_m = history.position_m(self.now());
        if state.free_frame > self.now()
            && here_m == history.position_m(self.now() + self.scene.frames_in(LINGERING_SEC))
        {
            blocks.push(block([here_m; 2]));
        }
        blocks
    }

    /// The id of what is in the way. A part of a kit goes by the kit's.
    pub fn name_of(&self, culprit: Culprit) -> &'a str {
        let scene = self.scene;
        match culprit {
            Culprit::Element(index) => scene.venue.set.element_id(scene.venue.whole_of(index)),
            Culprit::Actor(index) => scene.actor_id(index),
            Culprit::Prop(index) => scene.prop_id(index),
        }
    }

    /// The still element that a line passes through first, if any.
    pub fn wall_between(&self, from_m: Vec3, to_m: Vec3) -> Option<usize> {
        let venue = &self.scene.venue;
        let (index, _) = venue.at_rest.first_hit(from_m, to_m)?;
        let mut ancestry = std::iter::successors(Some(index), |&child| venue.parent_of(child));
        let has_gone =
            self.scene.is_moving(index) || ancestry.any(|index| self.state.leaf(index).is_open);
        Some(index).filter(|_| !has_gone)
    }
}
