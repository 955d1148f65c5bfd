//! Tells the blocking of the keys that were written by hand, as their frames become known.
//!
//! Their faults are reported when the scene is compiled, and so are passed over here.

use super::blocking::Blocking;
use super::history::linear_key;
use super::state::{Holding, Support, Whereabouts};
use crate::facing::Facing;
use crate::names::Names;
use crate::timing::KnownFrame;
use glam::Vec3;
use reelwright_motion::keys::{Key, Track};
use reelwright_motion::scene::{ElementTracks, Placement, PostureCue, Target};
use reelwright_spec::Report;
use reelwright_spec::cue::Cue;
use reelwright_spec::doc::{self, Hand, Posture};
use reelwright_spec::track::{self, Blends};
use reelwright_spec::value;
use reelwright_util::Ease;
use std::collections::VecDeque;

/// A leaf that a track has turned, or slid, further than this counts as open.
const OPEN_DEG: f32 = 45.0;
const OPEN_M: f32 = 0.3;

#[derive(Clone)]
enum Change {
    Position(usize, Vec3),
    Facing(usize, Facing),
    Visible(usize, bool),
    Posture(usize, PostureCue),
    PickUp {
        actor: usize,
        prop: usize,
        hand: Hand,
    },
    /// Its time is counted from the pick-up if it is a number.
    PutDown {
        prop: usize,
        on: Option<Target>,
    },
    ElementPosition(usize, Vec3),
    ElementYaw(usize, f32),
    ElementVisible(usize, bool),
}

#[derive(Clone)]
struct Pending {
    /// `None` for a value that holds from the start.
    cue: Option<Cue>,
    ease: Ease,
    change: Change,
}

/// The keys of one list that are still to come.
struct Queue {
    keys: VecDeque<Pending>,
    last_frame: u32,
    /// Where the prop of a hold was taken from.
    taken_from: Option<Placement>,
}

#[derive(Default)]
pub(super) struct WrittenKeys(Vec<Queue>);

impl WrittenKeys {
    pub fn new(scene: &doc::Scene, names: &Names) -> WrittenKeys {
        let mut keys = WrittenKeys::default();
        for (index, actor) in scene.actors.iter().enumerate() {
            keys.add_actor(index, actor, names);
        }
        for (id, tracks) in &scene.elements {
            if let Some(index) = names.elements.get(id) {
                keys.add_track(tracks.position_m.as_ref(), |point_m| {
                    Change::ElementPosition(index, point_m.0)
                });
                keys.add_track(tracks.yaw_deg.as_ref(), |yaw_deg| {
                    Change::ElementYaw(index, *yaw_deg)
                });
                keys.add_track(tracks.visible.as_ref(), |is_shown| {
                    Change::ElementVisible(index, *is_shown)
                });
            }
        }
        keys
    }

    fn add_actor(&mut self, index: usize, actor: &doc::Actor, names: &Names) {
        let target = |name: &value::Target| names.target(name, "", &mut Report::default());
        self.add_track(actor.position_m.as_ref(), |point_m| {
            Change::Position(index, point_m.0)
        });
        self.add_track(Some(&actor.visible), |is_shown| {
            Change::Visible(index, *is_shown)
        });
        self.add_track(actor.facing_deg.as_ref(), |facing| {
            Change::Facing(
                index,
                match facing {
                    value::Facing::Deg(angle_deg) => Facing::Deg(*angle_deg),
                    value::Facing::Travel => Facing::Travel,
                    value::Facing::Toward(name) => {
                        target(name).map_or(Facing::Travel, Facing::Toward)
                    }
                },
            )
        });

        let posture = |cue: Option<&Cue>, to: &doc::PostureCue| {
            let seat = to
                .on
                .as_ref()
                .and_then(target)
                .map(|seat| names.seat_of(seat, to.value));
            pending(
                cue,
                Change::Posture(
                    index,
                    PostureCue {
                        posture: to.value,
                        seat,
                        place_m: None,
                    },
                ),
            )
        };
        self.add_from_start(match &actor.posture {
            Blends::Bare(bare) => vec![posture(None, &(*bare).into())],
            Blends::Keys(keys) => keys
                .iter()
                .map(|key| posture(Some(&key.frame), &key.to))
                .collect(),
        });

        for hold in &actor.holds {
            if let Some(prop) = names.props.get(&hold.prop) {
                let on = hold
                    .release_to
                    .as_ref()
                    .and_then(target)
                    .map(|on| names.part_for(on, &[doc::Role::Top]));
                self.add(vec![
                    pending(
                        Some(&hold.start_frame),
                        Change::PickUp {
                            actor: index,
                            prop,
                            hand: hold.hand,
                        },
                    ),
                    pending(Some(&hold.frames), Change::PutDown { prop, on }),
                ]);
            }
        }
    }

    fn add_track<T>(&mut self, written: Option<&track::Track<T>>, change: impl Fn(&T) -> Change) {
        self.add_from_start(match written {
            None => Vec::new(),
            Some(track::Track::Bare(value)) => vec![pending(None, change(value))],
            Some(track::Track::Keys(keys)) => keys
                .iter()
                .map(|key| Pending {
                    ease: key.ease.0,
                    ..pending(Some(&key.frame), change(&key.value))
                })
                .collect(),
        });
    }

    /// The first key of a track holds from the start.
    fn add_from_start(&mut self, mut keys: Vec<Pending>) {
        if let Some(first) = keys.first().filter(|first| first.cue.is_some()) {
            keys.insert(
                0,
                Pending {
                    cue: None,
                    ..first.clone()
                },
            );
        }
        self.add(keys);
    }

    fn add(&mut self, keys: Vec<Pending>) {
        self.0.push(Queue {
            keys: keys.into(),
            last_frame: 0,
            taken_from: None,
        });
    }

    /// Applies each track's keys that are known, and the other keys up to the frame `now`.
    pub fn apply(&mut self, blocking: &mut Blocking, now: u32, known_frame: KnownFrame) {
        for queue in &mut self.0 {
            while let Some(frame) = queue.next_frame(known_frame)
                && queue.may_apply(blocking, frame <= now)
            {
                queue.apply_next(blocking, frame);
            }
        }
        self.0.retain(|queue| !queue.keys.is_empty());
    }
}

fn pending(cue: Option<&Cue>, change: Change) -> Pending {
    Pending {
        cue: cue.cloned(),
        ease: Ease::default(),
        change,
    }
}

impl Queue {
    fn next_frame(&self, known_frame: KnownFrame) -> Option<u32> {
        let next = self.keys.front()?;
        match (&next.cue, &next.change) {
            (None, _) => Some(0),
            (Some(Cue::Frame(length_frames)), Change::PutDown { .. }) => {
                Some(self.last_frame + length_frames)
            }
            (Some(cue), _) => known_frame(cue),
        }
    }

    /// What changes the state must wait for its own time. The keys of a track need not.
    fn may_apply(&self, blocking: &Blocking, is_past: bool) -> bool {
        is_past
            || match self.keys[0].change {
                Change::Posture(..) | Change::PickUp { .. } | Change::PutDown { .. } => false,
                Change::ElementPosition(index, _) | Change::ElementYaw(index, _) => {
                    !blocking.venue.leaves.contains_key(&index)
                }
                _ => true,
            }
    }

    fn apply_next(&mut self, blocking: &mut Blocking, frame: u32) {
        let Some(Pending { ease, change, .. }) = self.keys.pop_front() else {
            return;
        };
        self.last_frame = frame;
        let venue = blocking.venue.clone();
        match change {
            Change::Position(actor, point_m) => {
                blocking.histories[actor].position_m.insert(
                    frame,
                    Key {
                        ease,
                        ..linear_key(frame, point_m)
                    },
                );
            }
            Change::Facing(actor, facing) => {
                blocking.histories[actor].facing.insert(frame, facing);
            }
            Change::Visible(actor, is_shown) => {
                blocking.histories[actor].visible.insert(frame, is_shown);
            }
            Change::Posture(actor, cue) => take_posture(blocking, actor, cue, frame),
            Change::PickUp { actor, prop, hand } => {
                let holding = Holding {
                    actor,
                    hand,
                    first_frame: frame,
                    is_picked_up: true,
                    yaw_offset_deg: 0.0,
                    origin: None,
                };
                if let Whereabouts::Resting { placement, .. } = blocking.state.props[prop] {
                    self.taken_from = Some(placement);
                    blocking.state.props[prop] = Whereabouts::Held(holding);
                }
            }
            Change::PutDown { prop, on } => {
                if let Some(from) = self.taken_from {
                    put_down(blocking, prop, from, on, frame)
                }
            }
            Change::ElementYaw(leaf, yaw_deg) if venue.leaves.contains_key(&leaf) => {
                blocking.state.leaves.entry(leaf).or_default().is_open =
                    (yaw_deg - venue.element(leaf).yaw_deg).abs() > OPEN_DEG;
            }
            Change::ElementPosition(leaf, point_m) if venue.leaves.contains_key(&leaf) => {
                blocking.state.leaves.entry(leaf).or_default().is_open =
                    point_m.distance(venue.element(leaf).position_m.0) > OPEN_M;
            }
            Change::ElementPosition(index, value) => add_key(
                &mut tracks_of(blocking, index).position_m,
                Key { frame, value, ease },
            ),
            Change::ElementYaw(index, value) => add_key(
                &mut tracks_of(blocking, index).yaw_deg,
                Key { frame, value, ease },
            ),
            Change::ElementVisible(index, value) => add_key(
                &mut tracks_of(blocking, index).visible,
                Key { frame, value, ease },
            ),
        }
    }
}

fn tracks_of<'a>(blocking: &'a mut Blocking, element: usize) -> &'a mut ElementTracks {
    blocking
        .empty_scene
        .element_tracks
        .entry(element)
        .or_default()
}

fn add_key<T>(track: &mut Option<Track<T>>, key: Key<T>) {
    match track {
        Some(track) => track.insert(key),
        None => *track = Track::from_keys(vec![key]),
    }
}

fn take_posture(blocking: &mut Blocking, actor: usize, cue: PostureCue, frame: u32) {
    let support = match cue.seat {
        Some(Target::Element(index)) => {
            let seat = blocking.element(index, frame);
            let hips_m = cue.point_on_m(&seat, blocking.histories[actor].position_m(frame));
            Some(Support::Element {
                index,
                place_m: seat.world_from_element.inverse().transform_point3(hips_m),
            })
        }
        _ => matches!(cue.posture, Posture::Sit | Posture::Lie).then_some(Support::Floor),
    };
    let state = &mut blocking.state.actors[actor];
    state.posture = cue.posture;
    state.support = support;
}

fn put_down(blocking: &mut Blocking, prop: usize, from: Placement, on: Option<Target>, frame: u32) {
    let base_m = match on {
        Some(Target::PointM(point_m)) => point_m,
        Some(Target::Element(index)) => blocking.element(index, frame).top_centre_m(),
        Some(Target::Prop(under)) => match blocking.state.props[under] {
            Whereabouts::Resting { placement, .. } => {
                placement.to_world_m(blocking.props[under].top_m)
            }
            Whereabouts::Held(_) => from.base_m,
        },
        _ => from.base_m,
    };
    blocking.state.props[prop] = Whereabouts::Resting {
        placement: Placement { base_m, ..from },
        since_frame: frame,
    };
}
