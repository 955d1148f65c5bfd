//! Which way an actor faces on each frame, and when it turns.

use crate::keys::{Span, Track};
use crate::scene::Actor;
use glam::Vec3;
use reelwright_util::Ease;
use reelwright_util::math::{lerp_deg, smoothstep, wrap_deg, yaw_deg_of};
use std::ops::Range;

/// How long an actor with no facing keys takes to turn to a new heading.
const TURN_SEC: f32 = 0.3;

/// People blink as they turn their heads through more than this.
pub const LARGE_TURN_DEG: f32 = 35.0;

/// The change of a track from one key to the next.
pub struct Change<T> {
    pub frames: Range<u32>,
    pub from: T,
    pub to: T,
    /// Whether the value holds and then jumps, instead of travelling.
    pub is_jump: bool,
}

/// Every change between two keys that differ.
pub fn changes<T: Copy + PartialEq>(track: &Track<T>) -> impl Iterator<Item = Change<T>> {
    let all = track.keys().windows(2).map(|pair| Change {
        frames: pair[0].frame..pair[1].frame,
        from: pair[0].value,
        to: pair[1].value,
        is_jump: matches!(pair[0].ease, Ease::Hold),
    });
    all.filter(|change| change.from != change.to)
}

/// A straight stretch of an actor's path.
pub struct Walk {
    pub frames: Range<u32>,
    /// From its start to its end, along the floor.
    pub offset_m: Vec3,
}

/// A turn on the spot or on the move.
pub struct Turn {
    pub frames: Range<u32>,
    from_deg: f32,
    to_deg: f32,
}

impl Turn {
    fn size_deg(&self) -> f32 {
        wrap_deg(self.to_deg - self.from_deg).abs()
    }
}

/// All of an actor's turns in a scene, in order.
pub struct Turns(Vec<Turn>);

impl Turns {
    /// The turns between the actor's facing keys. An actor with no such keys turns at the start of
    /// each walk.
    pub fn new(actor: &Actor, walks: &[Walk], frames_per_sec: f32) -> Turns {
        if let Some(track) = &actor.facing_deg {
            let eased = changes(track).filter(|change| !change.is_jump);
            let turns = eased.map(|change| Turn {
                frames: change.frames,
                from_deg: change.from,
                to_deg: change.to,
            });
            return Turns(turns.collect());
        }

        let turn_frames = (TURN_SEC * frames_per_sec).ceil() as u32;
        let mut turns: Vec<Turn> = Vec::new();
        for walk in walks {
            let to_deg = yaw_deg_of(walk.offset_m);
            let start = walk.frames.start;
            turns.push(Turn {
                frames: start..walk.frames.end.min(start + turn_frames),
                from_deg: turns.last().map_or(to_deg, |turn| turn.to_deg),
                to_deg,
            });
        }
        Turns(turns)
    }

    /// The turns that end on a different heading from the one that they start on.
    pub fn changing(&self) -> impl Iterator<Item = &Turn> {
        self.0.iter().filter(|turn| turn.size_deg() > 0.0)
    }

    /// The frames on which large turns start.
    pub fn large_turn_frames(&self) -> Vec<u32> {
        // A facing that follows a target has a key on every frame. Such a run is one turn.
        let continues = |before: &&Turn, after: &&Turn| {
            before.frames.end == after.frames.start && before.frames.len() == 1
        };
        let turns: Vec<_> = self.changing().collect();
        let mut starts = Vec::new();
        for run in turns.chunk_by(continues) {
            let total_deg: f32 = run.iter().map(|turn| turn.size_deg()).sum();
            if total_deg > LARGE_TURN_DEG {
                starts.push(run[0].frames.start);
            }
        }
        starts
    }

    /// `actor` must be the one that these turns were made for.
    pub fn facing_deg(&self, actor: &Actor, frame: u32) -> f32 {
        if let Some(track) = &actor.facing_deg {
            let Span { from, to, fraction } = track.span_at(frame);
            return lerp_deg(*from, *to, fraction);
        }

        let begun = self.0.partition_point(|turn| turn.frames.start <= frame);
        let Some(turn) = self.0.get(begun.saturating_sub(1)) else {
            return 0.0;
        };
        let Range { start, end } = turn.frames;
        let fraction = smoothstep(start as f32, end as f32, frame as f32);
        wrap_deg(lerp_deg(turn.from_deg, turn.to_deg, fraction))
    }
}
