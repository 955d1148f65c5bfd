//! Compiles a scene's effects and its damage to the set.

use super::scope::Scope;
use crate::timing::KeyKind;
use glam::Vec3;
use reelwright_draw::ItemId;
use reelwright_motion::keys::{Key, Track};
use reelwright_motion::scene::{Attachment, Damage, EffectEvent};
use reelwright_spec::Report;
use reelwright_spec::doc::{self, DamageKind, Growth};
use reelwright_util::Seed;

/// Compiles the scene's `fx`. An event that names an unknown effect is left out, with an error.
pub(super) fn effects(scene: &doc::Scene, scope: &Scope, report: &mut Report) -> Vec<EffectEvent> {
    let mut events = Vec::new();
    for (index, written) in scene.fx.iter().enumerate() {
        let path = format!("{}/fx/{index}", scope.path);
        let timing = scope.cues.timing(
            written.start_frame.as_ref(),
            written.frames.as_ref(),
            &path,
            report,
        );
        let attachment = attachment(written, scope, &path, report);
        let position_m = match &written.position_m {
            Some(track) => {
                scope
                    .cues
                    .track(track, &format!("{path}/positionM"), report, |point_m| {
                        point_m.0
                    })
            }
            None => Track::constant(Vec3::ZERO),
        };
        let Some(effect) = scope.episode.catalog.effects.find(written, &path, report) else {
            continue;
        };
        let frames_per_sec = scope.episode.settings.rate.hz();
        let lasting_frames = effect.lasting_frames(timing.length_frames, frames_per_sec);
        let end_frame = (timing.start_frame).saturating_add(lasting_frames.ceil() as u32);
        scope
            .cues
            .check_plays(&(timing.start_frame..end_frame), &path, report);

        let default_seed = Seed(scope.episode.timeline.seed)
            .named(&scene.id)
            .at(index as u32);
        events.push(EffectEvent {
            id: ItemId::named("fx").child(&scene.id).nth(index),
            effect,
            start_frame: timing.start_frame,
            emitting_frames: timing.length_frames,
            attachment,
            position_m,
            yaw_deg: written.yaw_deg,
            scale: written.scale,
            intensity: written.intensity,
            seed: written.seed.map_or(default_seed, Seed),
        });
    }
    events
}

fn attachment(
    event: &doc::EffectEvent,
    scope: &Scope,
    path: &str,
    report: &mut Report,
) -> Attachment {
    let at_path = format!("{path}/at");
    let target = event
        .at
        .as_ref()
        .and_then(|name| scope.names.target(name, &at_path, report));
    let Some(parent_id) = &event.parent else {
        return target.map_or(Attachment::World, Attachment::StartsAt);
    };
    if event.at.is_some() {
        report.no_effect(at_path, "`parent` takes the place of this");
    }
    let parent = scope
        .names
        .elements
        .find(parent_id, &format!("{path}/parent"), report);
    parent.map_or(Attachment::World, Attachment::Parent)
}

/// Compiles the scene's `damage`: marks, such as cracks and dents, on elements of the set.
pub(super) fn damage(scene: &doc::Scene, scope: &Scope, report: &mut Report) -> Vec<Damage> {
    let mut marks = Vec::new();
    for (index, written) in scene.damage.iter().enumerate() {
        let path = format!("{}/damage/{index}", scope.path);
        scope
            .names
            .elements
            .find(&written.element, &format!("{path}/element"), report);
        if written.kind == DamageKind::Dent && written.color.is_some() {
            report.no_effect(format!("{path}/color"), "a dent takes its element's colour");
        }
        marks.push(Damage {
            size_m: growth(&written.size_m, scope, &format!("{path}/sizeM"), report),
            description: written.clone(),
            path,
        });
    }
    marks
}

/// The track of a mark's size, in metres.
fn growth(growth: &Growth, scope: &Scope, path: &str, report: &mut Report) -> Track<f32> {
    let written_keys = match growth {
        Growth::Bare(size_m) => return Track::constant(*size_m),
        Growth::Keys(keys) => keys,
    };
    let cues = written_keys.iter().map(|key| &key.frame);
    let frames = scope
        .cues
        .key_frames(cues, KeyKind::Interpolated, path, report);
    let mut keys = Vec::new();
    for (key, frame) in written_keys.iter().zip(frames) {
        keys.push(Key {
            frame,
            value: key.value,
            ease: key.ease.0,
        });
    }
    Track::from_keys(keys).expect("the schema asks for at least one key")
}
