//! Where an actor goes in a scene, which way it faces, and the steps that take it there.

use crate::blend::mix_at;
use reelwright_character::Figure;
use reelwright_character::footwork::{Footing, Journey, Waypoint};
use reelwright_spec::doc::{Actor, Posture};
use reelwright_spec::track::Track;
use reelwright_spec::value::Facing;
use reelwright_util::Ease;
use reelwright_util::math::{lerp_deg, smoothstep, wrap_deg, yaw_deg_of};
use std::ops::Range;

/// How long an actor with no `facingDeg` takes to turn to a new heading.
const TURN_SEC: f32 = 0.3;
/// A turn of more than this comes with a blink.
pub const LARGE_TURN_DEG: f32 = 35.0;

struct Turn {
    frames: Range<u32>,
    angles_deg: [f32; 2],
}

pub struct Travel {
    /// The turns of an actor that faces the way it goes.
    turns: Vec<Turn>,
    journeys: Vec<(u32, Journey)>,
    /// The frames on which large turns start.
    pub large_turns: Vec<u32>,
}

/// The spans over which a track travels, rather than holding and then jumping, with the values at their ends.
fn moves<T>(track: &Track<T>) -> impl Iterator<Item = (Range<u32>, [&T; 2])> {
    let eased = track
        .keys()
        .windows(2)
        .filter(|pair| !matches!(pair[0].ease.0, Ease::Hold));
    eased.map(|pair| {
        (
            pair[0].frame..pair[1].frame,
            [&pair[0].value, &pair[1].value],
        )
    })
}

/// The frames on which a track jumps.
fn jumps<T>(track: &Track<T>, differ: impl Fn(&T, &T) -> bool) -> Vec<u32> {
    let held = track.keys().windows(2).filter(|pair| {
        matches!(pair[0].ease.0, Ease::Hold) && differ(&pair[0].value, &pair[1].value)
    });
    held.map(|pair| pair[1].frame).collect()
}

/// A target has become an angle by the time that anything is drawn. Until then it counts as facing downstage.
fn angle_deg(facing: &Facing) -> f32 {
    if let Facing::Deg(angle_deg) = facing {
        *angle_deg
    } else {
        0.0
    }
}

/// The frames on which large turns start. Swings that follow straight on from one another are one turn.
fn large_turns(swings: &[(Range<u32>, f32)]) -> Vec<u32> {
    let turns = swings.chunk_by(|a, b| a.0.end == b.0.start && a.0.len() == 1);
    turns
        .filter(|turn| turn.iter().map(|swing| swing.1).sum::<f32>() > LARGE_TURN_DEG)
        .map(|turn| turn[0].0.start)
        .collect()
}

impl Travel {
    pub fn plan(actor: &Actor, figure: &Figure, scene: Range<u32>, frames_per_sec: f32) -> Travel {
        let walks: Vec<_> = moves(&actor.position_m)
            .map(|(frames, [from, to])| (frames, (to.0 - from.0).with_y(0.0)))
            .collect();
        let walks: Vec<_> = walks
            .into_iter()
            .filter(|(_, way_m)| way_m.length() > 1e-4)
            .collect();
        let mut turns: Vec<Turn> = Vec::new();
        for (frames, way_m) in walks.iter().filter(|_| actor.facing_deg.is_none()) {
            let to_deg = yaw_deg_of(*way_m);
            let end = frames
                .end
                .min(frames.start + (TURN_SEC * frames_per_sec).ceil() as u32);
            turns.push(Turn {
                frames: frames.start..end,
                angles_deg: [
                    turns.last().map_or(to_deg, |turn| turn.angles_deg[1]),
                    to_deg,
                ],
            });
        }
        let keyed = actor
            .facing_deg
            .iter()
            .flat_map(moves)
            .map(|(frames, [from, to])| (frames, wrap_deg(angle_deg(to) - angle_deg(from)).abs()));
        let derived = turns.iter().map(|turn| {
            (
                turn.frames.clone(),
                wrap_deg(turn.angles_deg[1] - turn.angles_deg[0]).abs(),
            )
        });
        let swings: Vec<_> = keyed
            .chain(derived)
            .filter(|(_, size_deg)| *size_deg > 0.0)
            .collect();
        let large_turns = large_turns(&swings);
        let mut travel = Travel {
            turns,
            journeys: Vec::new(),
            large_turns,
        };

        let mut cuts = jumps(&actor.position_m, |a, b| a.0 != b.0);
        cuts.extend(
            actor
                .facing_deg
                .iter()
                .flat_map(|track| jumps(track, |a, b| a != b)),
        );
        cuts.sort_unstable();
        let spans = walks
            .into_iter()
            .map(|walk| walk.0)
            .chain(swings.into_iter().map(|swing| swing.0));
        for span in unbroken(
            spans.collect(),
            &cuts,
            &scene,
            Journey::settle_frames(frames_per_sec),
        ) {
            let path: Vec<_> = (span.start..=span.end)
                .map(|frame| travel.waypoint(actor, frame))
                .collect();
            travel
                .journeys
                .push((span.start, Journey::plan(figure, &path, frames_per_sec)));
            let next_cut = cuts.get(cuts.partition_point(|&cut| cut <= span.end));
            if let (Some(cut), Some((_, journey))) = (next_cut, travel.journeys.last_mut()) {
                journey.cut_short(cut - span.start);
            }
        }
        travel
    }

    fn waypoint(&self, actor: &Actor, frame: u32) -> Waypoint {
        let gait = actor
            .gaits
            .iter()
            .rfind(|cue| (cue.start_frame..=cue.start_frame + cue.frames).contains(&frame));
        let keys = actor.posture.keys();
        let posture =
            mix_at(keys, frame).map(|(pair, share)| keys[pair[usize::from(share > 0.5)]].to.value);
        Waypoint {
            position_m: actor.position_m.point_at(frame),
            facing_deg: self.facing_deg(actor, frame),
            gait: gait.map(|cue| cue.id),
            crouched: posture == Some(Posture::Crouch),
        }
    }

    pub fn facing_deg(&self, actor: &Actor, frame: u32) -> f32 {
        if let Some(track) = &actor.facing_deg {
            let (from, to, share) = track.span_at(frame);
            return lerp_deg(angle_deg(from), angle_deg(to), share);
        }
        let begun = self
            .turns
            .partition_point(|turn| turn.frames.start <= frame);
        self.turns
            .get(begun.saturating_sub(1))
            .map_or(0.0, |Turn { frames, angles_deg }| {
                wrap_deg(lerp_deg(
                    angles_deg[0],
                    angles_deg[1],
                    smoothstep(frames.start as f32, frames.end as f32, frame as f32),
                ))
            })
    }

    pub fn footing(&self, frame: u32) -> Option<Footing> {
        let (start, journey) = self.journeys.get(
            self.journeys
                .partition_point(|journey| journey.0 <= frame)
                .checked_sub(1)?,
        )?;
        journey.at(frame - start)
    }
}

/// Joins spans that leave the feet no time to settle between them, and breaks them wherever the actor jumps.
fn unbroken(
    mut spans: Vec<Range<u32>>,
    cuts: &[u32],
    scene: &Range<u32>,
    settle_frames: u32,
) -> Vec<Range<u32>> {
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Range<u32>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start < last.end + settle_frames => {
                last.end = last.end.max(span.end)
            }
            _ => joined.push(span),
        }
    }
    // A walk that runs past either end of the scene is planned a little beyond it, so that it is seen in full stride.
    let seen = scene.start.saturating_sub(8 * settle_frames)..scene.end + 8 * settle_frames;
    let mut broken = Vec::new();
    for span in joined {
        let (mut start, end) = (span.start.max(seen.start), span.end.min(seen.end));
        for &cut in cuts
            .iter()
            .filter(|&&cut| cut > span.start.max(seen.start) && cut <= end)
        {
            broken.push(start..cut - 1);
            start = cut;
        }
        broken.push(start..end);
    }
    broken.retain(|span| span.end > span.start);
    broken
}
