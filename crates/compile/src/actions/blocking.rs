//! One scene's blocking so far: who is where on each frame, and where the set's elements are.

use super::history::{History, held_at};
use super::keys::SceneKeys;
use super::route::{Block, Terrain};
use super::state::{ActorState, State, Whereabouts};
use super::venue::Venue;
use crate::facing::Facing;
use glam::Vec3;
use reelwright_character::Figure;
use reelwright_motion::keys::{Blends, Track};
use reelwright_motion::scene::{CameraKeys, Origin, Placement, Prop, Settings, Shot, Target};
use reelwright_motion::{Scene, place_element};
use reelwright_spec::doc::{self, CameraRig, Fit, Gesture};
use reelwright_stage::{PlacedElement, Solidity};
use reelwright_util::math::{heading, lerp_deg, yaw_deg_of};
use std::collections::BTreeSet;
use std::rc::Rc;
use std::sync::Arc;

/// The clearance that a body needs, as a share of half its width, and the limits of that.
const RADIUS_SHARE: f32 = 0.85;
const RADIUS_LIMITS_M: [f32; 2] = [0.14, 0.3];
/// The same for an animal, as a share of its height.
const ANIMAL_RADIUS_HEIGHTS: f32 = 0.35;

/// The gestures that actions make for themselves.
#[derive(Clone)]
pub(super) struct StockGestures {
    pub reach: Arc<Gesture>,
    pub throw: Arc<Gesture>,
}

/// The lists are in the order of the scene's.
pub(super) struct Blocking<'a> {
    pub written: &'a doc::Scene,
    pub venue: Rc<Venue>,
    pub terrain: Rc<Terrain>,
    pub figures: Vec<Arc<Figure>>,
    pub props: Vec<Arc<Prop>>,
    pub gestures: StockGestures,
    /// The set with the tracks that are known so far, and with nobody on it.
    pub empty_scene: Scene,
    /// The elements that tracks or scripts move, with all that descend from them.
    moving: BTreeSet<usize>,
    pub histories: Vec<History>,
    pub state: State,
    pub keys: SceneKeys,
}

impl<'a> Blocking<'a> {
    pub fn new(
        written: &'a doc::Scene,
        venue: Rc<Venue>,
        figures: Vec<Arc<Figure>>,
        props: Vec<Arc<Prop>>,
        gestures: StockGestures,
        empty_scene: Scene,
    ) -> Blocking<'a> {
        let set = &venue.set;
        let tracked = written
            .elements
            .keys()
            .filter_map(|id| set.element_index(id));
        let roots: BTreeSet<_> = tracked
            .chain(set.scripts.entities.keys().copied())
            .filter(|index| !venue.leaves.contains_key(index))
            .collect();
        let as_written = |placed: &doc::PlacedProp| Whereabouts::Resting {
            placement: Placement::upright(placed.position_m.0, placed.yaw_deg),
            since_frame: 0,
        };
        Blocking {
            terrain: venue.terrain(&roots),
            moving: roots.iter().flat_map(|&root| set.family(root)).collect(),
            histories: figures.iter().map(|_| History::new()).collect(),
            state: State {
                actors: vec![ActorState::default(); figures.len()],
                props: written.props.iter().map(as_written).collect(),
                leaves: Default::default(),
                entrance_free_frames: Default::default(),
            },
            keys: SceneKeys::default(),
            written,
            venue,
            figures,
            props,
            gestures,
            empty_scene,
        }
    }

    /// Takes on the result of planning an action.
    pub fn commit(&mut self, state: State, keys: SceneKeys) {
        for (&actor, own) in &keys.actors {
            self.histories[actor].record(own);
        }
        self.state = state;
        self.keys.append(keys);
    }

    pub fn frames_in(&self, sec: f32) -> u32 {
        (sec * self.empty_scene.frames_per_sec()).round() as u32
    }

    pub fn actor_id(&self, actor: usize) -> &str {
        &self.written.actors[actor].id
    }

    pub fn prop_id(&self, prop: usize) -> &str {
        &self.written.props[prop].id
    }

    /// The least clearance that an actor needs.
    pub fn radius_m(&self, actor: usize) -> f32 {
        let figure = &self.figures[actor];
        let radius_m = if figure.has_hands() {
            figure.half_width_m() * RADIUS_SHARE
        } else {
            figure.height_m * ANIMAL_RADIUS_HEIGHTS
        };
        radius_m.clamp(RADIUS_LIMITS_M[0], RADIUS_LIMITS_M[1])
    }

    pub fn is_moving(&self, element: usize) -> bool {
        self.moving.contains(&element)
    }

    /// Where an element is on a frame. A leaf is shut.
    pub fn element(&self, index: usize, frame: u32) -> PlacedElement {
        if self.is_moving(index) {
            place_element(&self.empty_scene, &self.venue.layout, index, frame)
        } else {
            self.venue.at_rest.nth(index).clone()
        }
    }

    /// The elements that the terrain leaves out, as they are on a frame.
    pub fn element_blocks(&self, state: &State, frame: u32) -> Vec<Block> {
        let mut blocks = Vec::new();
        let leaves = &self.venue.leaves;
        let loose = self.moving.iter().filter(|&&index| {
            self.venue.solidity(index) != Solidity::Absent && !leaves.contains_key(&index)
        });
        for &index in loose.chain(leaves.keys()) {
            let mut placed = self.element(index, frame);
            if state.leaf(index).is_open {
                placed.world_from_element *= self.venue.shut_from_open(index, 1.0);
            }
            if !placed.hidden {
                blocks.push(Block::of_element(&placed, index));
            }
        }
        blocks
    }

    /// The angle that a facing key comes to, for an actor on a frame.
    pub fn angle_deg(&self, facing: Facing, actor: usize, frame: u32) -> f32 {
        let history = &self.histories[actor];
        let target_m = match facing {
            Facing::Deg(from_deg) => return self.keyed_deg(from_deg, actor, frame),
            Facing::Planned(angle_deg) => return angle_deg,
            Facing::Travel => return history.travel_deg(frame),
            Facing::Riding(element, offset_deg) => {
                let world_from_element = self.element(element, frame).world_from_element;
                return yaw_deg_of(world_from_element.transform_vector3(heading(offset_deg, 0.0)));
            }
            Facing::Toward(Target::Camera) => return 0.0,
            Facing::Toward(Target::Actor(other)) => self.histories[other].position_m(frame),
            Facing::Toward(Target::Element(index)) => self.element(index, frame).top_centre_m(),
            Facing::Toward(Target::PointM(point_m)) => point_m,
            Facing::Toward(Target::Prop(prop)) => match &self.state.props[prop] {
                Whereabouts::Resting { placement, .. } => placement.base_m,
                Whereabouts::Held(holding) => self.histories[holding.actor].position_m(frame),
            },
        };
        yaw_deg_of(target_m - history.position_m(frame))
    }

    /// A written angle is on its way to the next, if that is a written angle too.
    fn keyed_deg(&self, from_deg: f32, actor: usize, frame: u32) -> f32 {
        let keys = &self.histories[actor].facing;
        match (
            keys.range(..=frame).next_back(),
            keys.range(frame + 1..).next(),
        ) {
            (Some((&from, _)), Some((&to, &Facing::Deg(to_deg)))) => {
                lerp_deg(from_deg, to_deg, (frame - from) as f32 / (to - from) as f32)
            }
            _ => from_deg,
        }
    }

    pub fn facing_deg(&self, actor: usize, frame: u32) -> f32 {
        let facing = held_at(&self.histories[actor].facing, frame).unwrap_or(Facing::Travel);
        self.angle_deg(facing, actor, frame)
    }
}

/// A scene that has only a set, so that its tracks and scripts can be played.
pub(super) fn empty_scene(venue: &Venue, settings: &Settings, start_frame: u32) -> Scene {
    let origin = Origin {
        path: String::new(),
        allow: Vec::new(),
    };
    let frames = start_frame..start_frame + 1;
    let camera = CameraKeys {
        position_m: Track::constant(CameraRig::DEFAULT_POSITION_M),
        look_at_m: Track::constant(Vec3::ZERO),
        lens_mm: Track::constant(CameraRig::DEFAULT_LENS_MM),
        fit: Fit::default(),
        roll_deg: Track::constant(0.0),
        shake: None,
    };
    Scene {
        id: String::new(),
        settings: settings.clone(),
        action_end_frame: frames.end,
        set: venue.set.clone(),
        element_tracks: Default::default(),
        lighting: Blends::from_keys(Vec::new()),
        shots: vec![Shot {
            id: String::new(),
            origin: origin.clone(),
            frames: frames.clone(),
            camera,
            transition: None,
            fade_out_frames: None,
            px_per_px1080: None,
        }],
        origin,
        frames,
        actors: Vec::new(),
        props: Vec::new(),
        effects: Vec::new(),
        damage: Vec::new(),
    }
}
