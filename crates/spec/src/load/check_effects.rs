//! What the schema cannot say about effects, and about the events that play them.

use super::report::Report;
use crate::diagnostic::suggest;
use crate::doc::{Documents, Effect, Emitter, EmitterShape, SPARKS, Sprite};
use crate::limits::EFFECT_PARTICLES;
use crate::value::EmitterKind;
use crate::{Code, Diagnostic};
use std::collections::BTreeSet;

const LONGEST_LIFE_SEC: f32 = 600.0;

/// Also adds the built-in effect to the job, if a scene plays it.
pub(super) fn check(documents: &mut Documents, report: &mut Report) {
    let mut unknown_kinds = BTreeSet::new();
    for (index, effect) in documents.fx.iter().enumerate() {
        let path = format!("/documents/fx/{index}");
        for (index, emitter) in effect.emitters.iter().enumerate() {
            let path = format!("{path}/emitters/{index}");
            match &emitter.kind {
                EmitterKind::Unknown(name) if unknown_kinds.insert(name) => {
                    let message = format!(
                        "this version cannot draw an emitter of kind `{name}`, and leaves it out"
                    );
                    let problem =
                        Diagnostic::new(Code::UnsupportedEmitter, format!("{path}/kind"), message);
                    report.warning(problem.with_help(suggest(name, EmitterKind::names())));
                }
                EmitterKind::Unknown(_) => {}
                _ if report.is_repaired(&path) => {}
                _ => check_emitter(emitter, effect, &path, report),
            }
        }
        let most: f32 = effect
            .emitters
            .iter()
            .map(|emitter| emitter.most_at_once(effect))
            .sum();
        if most > EFFECT_PARTICLES && !report.is_repaired(&path) {
            let message = format!(
                "this effect could have {most:.0} particles at once; the limit is {EFFECT_PARTICLES}"
            );
            let problem = Diagnostic::new(Code::TooLarge, format!("{path}/emitters"), message);
            report.error(problem.with_help("lower a `rate`, a `burst` or a `lifeSec`"));
        }
    }
    let complete = !(0..=documents.fx.len())
        .any(|index| report.is_replaced(&format!("/documents/fx/{index}/id")));
    let events = documents
        .timeline
        .scenes
        .iter_mut()
        .flat_map(|scene| &mut scene.fx);
    events
        .filter(|event| event.effect.eq_ignore_ascii_case(SPARKS))
        .for_each(|event| event.effect = SPARKS.into());
    let mut missing = BTreeSet::new();
    for (scene_index, scene) in documents.timeline.scenes.iter().enumerate() {
        for (index, event) in scene.fx.iter().enumerate() {
            if event.effect == SPARKS && event.find_in(&documents.fx).is_none() {
                let text = reelwright_library::text("fx", SPARKS);
                documents
                    .fx
                    .extend(text.and_then(|text| serde_json::from_str::<Effect>(text).ok()));
            }
            if complete && event.find_in(&documents.fx).is_none() && missing.insert(&event.effect) {
                let path = format!("/documents/timeline/scenes/{scene_index}/fx/{index}/effect");
                let message = format!(
                    "the job carries no effect `{}`, so it is not drawn",
                    event.effect
                );
                let problem = Diagnostic::new(Code::UnsupportedFx, path, message);
                report.warning(problem.with_help(advice(&event.effect, &documents.fx)));
            }
        }
    }
}

fn advice(written: &str, effects: &[Effect]) -> String {
    match written
        .strip_prefix("fx.")
        .filter(|id| reelwright_library::text("fx", id).is_some())
    {
        Some(id) => format!("add \"library:{id}\" to `documents.fx`"),
        None => {
            let own = effects
                .iter()
                .filter(|effect| effect.id != SPARKS)
                .map(|effect| format!("fx.{}", effect.id));
            suggest(written, own.chain([SPARKS.into()]))
        }
    }
}

fn check_emitter(emitter: &Emitter, effect: &Effect, path: &str, report: &mut Report) {
    let (life_sec, plain) = (emitter.life_sec, Emitter::default());
    let faults = [
        (
            "lifeSec",
            life_sec.least() <= 0.0 || life_sec.most() > LONGEST_LIFE_SEC,
            "above 0, and at most 600",
        ),
        (
            "sizeM",
            emitter.size_m.values().iter().any(|size_m| *size_m < 0.0),
            "no value below 0",
        ),
        ("scale", emitter.scale.least() < 0.0, "no value below 0"),
        (
            "opacity",
            !emitter
                .opacity
                .values()
                .iter()
                .all(|share| (0.0..=1.0).contains(share)),
            "values from 0 to 1",
        ),
        (
            "directionM",
            emitter.direction_m.0.try_normalize().is_none(),
            "a direction that has a length",
        ),
    ];
    for (key, _, expected) in faults.into_iter().filter(|fault| fault.1) {
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/{key}"),
            format!("expected {expected}"),
        ));
    }
    let (flies, is_beam) = (
        emitter.kind.has_particles(),
        emitter.kind == EmitterKind::Beam,
    );
    // Each key, whether it is given, and whether this emitter has a use for it.
    let uses = [
        ("sprite", emitter.sprite.is_some(), flies),
        ("rate", emitter.rate != plain.rate, flies),
        ("burst", emitter.burst.is_some(), flies),
        ("shape", emitter.shape != plain.shape, flies),
        (
            "shapeSizeM",
            emitter.shape_size_m != plain.shape_size_m,
            flies && emitter.shape != EmitterShape::Point,
        ),
        ("carried", emitter.carried, flies),
        (
            "emissive",
            emitter.emissive != plain.emissive,
            flies && emitter.drawn_as() != Sprite::Star,
        ),
        ("lifeSec", life_sec != plain.life_sec, flies),
        ("speedMps", emitter.speed_mps != plain.speed_mps, flies),
        (
            "directionM",
            emitter.direction_m != plain.direction_m,
            emitter.kind != EmitterKind::Glow,
        ),
        ("spreadDeg", emitter.spread_deg != plain.spread_deg, flies),
        ("drag", emitter.drag != plain.drag, flies),
        (
            "gravityMps2",
            emitter.gravity_mps2 != plain.gravity_mps2,
            flies,
        ),
        ("floorM", emitter.floor_m.is_some(), flies),
        (
            "bounce",
            emitter.bounce != plain.bounce,
            emitter.floor_m.is_some(),
        ),
        ("swayM", emitter.sway_m != plain.sway_m, flies),
        (
            "spinDegPerSec",
            emitter.spin_deg_per_sec != plain.spin_deg_per_sec,
            flies || is_beam,
        ),
        (
            "stretch",
            emitter.stretch != plain.stretch,
            flies && emitter.drawn_as().can_stretch(),
        ),
        ("color", emitter.color.is_some(), emitter.colors.is_empty()),
        ("lengthM", emitter.length_m != plain.length_m, is_beam),
        ("flare", emitter.flare != plain.flare, is_beam),
    ];
    for (key, ..) in uses.into_iter().filter(|(_, given, used)| *given && !used) {
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{path}/{key}"),
            format!("this emitter has no use for `{key}`"),
        ));
    }
    if emitter.span_sec(effect) == 0.0 && emitter.burst_count() * u32::from(flies) == 0 {
        let message = format!(
            "this emitter never runs: the effect ends at {} s",
            effect.duration_sec
        );
        report.warning(Diagnostic::new(
            Code::NoEffect,
            format!("{path}/startSec"),
            message,
        ));
    }
}
