//! Mixes the keys that actions came to with those that were written by hand.

use crate::actions::{ActorKeys, SceneKeys};
use crate::facing::Facing;
use glam::Vec3;
use reelwright_motion::keys::{BlendKey, Blends, Key, Track};
use reelwright_motion::scene::{Actor, ElementTracks, Glance, PostureCue};
use reelwright_spec::Report;
use reelwright_spec::doc::{self, Emotion, Posture};
use reelwright_spec::track;
use reelwright_util::Ease;
use std::collections::BTreeMap;

fn linear_keys<T>(values: BTreeMap<u32, T>) -> impl Iterator<Item = Key<T>> {
    values.into_iter().map(|(frame, value)| Key {
        frame,
        value,
        ease: Ease::default(),
    })
}

/// Planned keys replace written ones on the same frame. The first written key still holds from the
/// start.
fn merged<T: Clone>(
    written: Option<&Track<T>>,
    planned: impl Iterator<Item = Key<T>>,
) -> Option<Track<T>> {
    let written_keys = written.map_or(&[][..], Track::keys);
    let from_start = written_keys.first().map(|first| Key {
        frame: 0,
        ..first.clone()
    });
    let mut keys = BTreeMap::new();
    for key in from_start
        .into_iter()
        .chain(written_keys.iter().cloned())
        .chain(planned)
    {
        keys.insert(key.frame, key);
    }
    Track::from_keys(keys.into_values().collect())
}

/// `before` holds until the first key, if none was written.
fn merged_blends<T: Clone>(written: &Blends<T>, planned: Vec<BlendKey<T>>, before: T) -> Blends<T> {
    if planned.is_empty() {
        return written.clone();
    }
    let to = written
        .keys()
        .first()
        .map_or(before, |first| first.to.clone());
    let mut keys = vec![BlendKey {
        frame: 0,
        blend_frames: 0,
        to,
    }];
    keys.extend(written.keys().iter().skip(1).cloned().chain(planned));
    Blends::from_keys(keys)
}

/// `facing` is the actor's own track, which is still to be solved.
pub(super) fn add_to_actor(
    actor: &mut Actor,
    facing: &mut Option<Track<Facing>>,
    written: &doc::Actor,
    keys: ActorKeys,
    report: &mut Report,
) {
    warn_of_overruled_keys(actor, &keys.position_m, report);
    if !keys.facing.is_empty() {
        let has_written_walks = matches!(written.position_m, Some(track::Track::Keys(_)));
        *facing = merged_facing(facing.as_ref(), keys.facing, has_written_walks);
    }
    if let Some(position_m) = merged(Some(&actor.position_m), keys.position_m.into_values()) {
        actor.position_m = position_m;
    }
    if let Some(visible) = merged(Some(&actor.visible), linear_keys(keys.visible)) {
        actor.visible = visible;
    }
    if let Some(offset_m) = Track::from_keys(linear_keys(keys.floor_offset_m).collect()) {
        actor.floor_offset_m = offset_m;
    }
    actor.posture = merged_blends(
        &actor.posture,
        keys.posture,
        PostureCue {
            posture: Posture::Stand,
            seat: None,
            place_m: None,
        },
    );
    actor.expression = merged_blends(&actor.expression, keys.expression, Emotion::Neutral.into());
    actor.glances = in_sequence(keys.glances);

    actor.gestures.extend(keys.gestures);
    actor.gestures.sort_by_key(|cue| cue.frames.start);
    // Of two gaits that overlap the later in the list counts, and that should be the written one.
    actor.gaits.splice(..0, keys.gaits);
    actor.holds.extend(keys.holds);
    actor.holds.sort_by_key(|hold| hold.first_frame);
}

fn warn_of_overruled_keys(
    actor: &Actor,
    planned_m: &BTreeMap<u32, Key<Vec3>>,
    report: &mut Report,
) {
    let is_in_a_move =
        |frame: u32| frame > 0 && planned_m.range(frame - 1..=frame + 1).count() == 3;
    if let Some(key) = actor
        .position_m
        .keys()
        .iter()
        .find(|key| is_in_a_move(key.frame))
    {
        let message = format!(
            "an action moves `{}` on frame {}, so its key there is passed over",
            actor.id, key.frame
        );
        report.no_effect(format!("{}/positionM", actor.origin.path), message);
    }
}

/// An actor with no facing keys of its own faces the way that it goes, when its own keys move it.
fn merged_facing(
    written: Option<&Track<Facing>>,
    mut planned: BTreeMap<u32, Facing>,
    has_written_walks: bool,
) -> Option<Track<Facing>> {
    if written.is_none() && has_written_walks {
        let is_last_of_run = |&(frame, facing): &(&u32, &Facing)| {
            matches!(facing, Facing::Planned(_)) && !planned.contains_key(&(frame + 1))
        };
        let after_runs: Vec<_> = planned
            .iter()
            .filter(is_last_of_run)
            .map(|(frame, _)| (frame + 1, Facing::Travel))
            .collect();
        planned.extend(after_runs);
        planned.entry(0).or_insert(Facing::Travel);
    }
    merged(written, linear_keys(planned))
}

/// Each glance ends when the next starts.
fn in_sequence(mut glances: Vec<Glance>) -> Vec<Glance> {
    glances.sort_by_key(|glance| glance.frames.start);
    for next in 1..glances.len() {
        let start = glances[next].frames.start;
        let end = &mut glances[next - 1].frames.end;
        *end = start.min(*end);
    }
    glances.retain(|glance| !glance.frames.is_empty());
    glances
}

pub(super) fn add_to_elements(
    tracks: &mut BTreeMap<usize, ElementTracks>,
    planned: &mut SceneKeys,
) {
    for (element, keys) in std::mem::take(&mut planned.elements) {
        let own = tracks.entry(element).or_default();
        own.position_m = merged(own.position_m.as_ref(), linear_keys(keys.position_m));
        own.yaw_deg = merged(own.yaw_deg.as_ref(), linear_keys(keys.yaw_deg));
    }
}
