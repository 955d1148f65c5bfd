//! Checks effects: each emitter's values, and how many particles an effect can have at once.
//!
//! An *effect* is a list of *emitters*, each a source of particles or a single glow, beam or
//! shockwave. A value is *repaired* if loading found it invalid and substituted a valid stand-in.
//! Checks skip such values, so that one mistake is reported once.

use crate::diagnostic::suggest;
use crate::doc::{Effect, Emitter, EmitterShape, Sprite};
use crate::limits::EFFECT_PARTICLES;
use crate::value::EmitterKind;
use crate::{Code, Diagnostic, Report};
use std::collections::BTreeSet;

const MAX_LIFE_SEC: f32 = 600.0;

/// Checks the list of effects at `path`. An unknown kind of emitter is reported once for them all.
pub fn effects(effects: &[Effect], path: &str, report: &mut Report) {
    let mut unknown_kinds = BTreeSet::new();
    for (index, effect) in effects.iter().enumerate() {
        let path = format!("{path}/{index}");
        for (index, emitter) in effect.emitters.iter().enumerate() {
            let path = format!("{path}/emitters/{index}");
            if let EmitterKind::Unknown(name) = &emitter.kind {
                if unknown_kinds.insert(name) {
                    report.warning(unknown_kind(name, &path));
                }
            } else if !report.overlaps_repair(&path) {
                check_values(emitter, &path, report);
                check_uses(emitter, effect, &path, report);
            }
        }

        let particles = effect.max_at_once();
        if particles > EFFECT_PARTICLES && !report.overlaps_repair(&path) {
            let message = format!(
                "this effect could have {particles:.0} particles at once; \
                 the limit is {EFFECT_PARTICLES}"
            );
            let problem = Diagnostic::new(Code::TooLarge, format!("{path}/emitters"), message);
            report.error(problem.with_help("lower a `rate`, a `burst` or a `lifeSec`"));
        }
    }
}

fn unknown_kind(name: &str, path: &str) -> Diagnostic {
    let message =
        format!("this version cannot draw an emitter of kind `{name}`, and leaves it out");
    Diagnostic::new(Code::UnsupportedEmitter, format!("{path}/kind"), message)
        .with_help(suggest(name, EmitterKind::names()))
}

/// Checks the ranges that the schema cannot bound, mostly because the field may be a curve or a
/// `[min, max]` pair.
fn check_values(emitter: &Emitter, path: &str, report: &mut Report) {
    let mut refuse = |key: &str, expected: &str| {
        let message = format!("expected {expected}");
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{path}/{key}"),
            message,
        ));
    };

    if emitter.life_sec.min() <= 0.0 || emitter.life_sec.max() > MAX_LIFE_SEC {
        refuse("lifeSec", &format!("above 0, and at most {MAX_LIFE_SEC}"));
    }
    if emitter.size_m.values().iter().any(|size_m| *size_m < 0.0) {
        refuse("sizeM", "no value below 0");
    }
    if emitter.scale.min() < 0.0 {
        refuse("scale", "no value below 0");
    }
    if !emitter
        .opacity
        .values()
        .iter()
        .all(|opacity| (0.0..=1.0).contains(opacity))
    {
        refuse("opacity", "values from 0 to 1");
    }
    if emitter.direction_m.0.try_normalize().is_none() {
        refuse("directionM", "a direction that has a length");
    }
}

/// Warns of keys that this emitter ignores, and of an emitter that is never active.
fn check_uses(emitter: &Emitter, effect: &Effect, path: &str, report: &mut Report) {
    for key in given_keys(emitter) {
        if !uses_key(emitter, key) {
            let message = format!("this emitter has no use for `{key}`");
            report.no_effect(format!("{path}/{key}"), message);
        }
    }

    let has_burst = emitter.kind.has_particles() && emitter.burst_count() > 0;
    if emitter.span_sec(effect) == 0.0 && !has_burst {
        let end_sec = effect.duration_sec;
        let message = format!("this emitter never runs: the effect ends at {end_sec} s");
        report.no_effect(format!("{path}/startSec"), message);
    }
}

/// Of the keys that only some emitters use, those that differ from their defaults.
fn given_keys(emitter: &Emitter) -> impl Iterator<Item = &'static str> {
    let default = Emitter::default();
    let keys = [
        ("sprite", emitter.sprite.is_some()),
        ("rate", emitter.rate != default.rate),
        ("burst", emitter.burst.is_some()),
        ("shape", emitter.shape != default.shape),
        ("shapeSizeM", emitter.shape_size_m != default.shape_size_m),
        ("carried", emitter.carried),
        ("emissive", emitter.emissive != default.emissive),
        ("lifeSec", emitter.life_sec != default.life_sec),
        ("speedMps", emitter.speed_mps != default.speed_mps),
        ("directionM", emitter.direction_m != default.direction_m),
        ("spreadDeg", emitter.spread_deg != default.spread_deg),
        ("drag", emitter.drag != default.drag),
        ("gravityMps2", emitter.gravity_mps2 != default.gravity_mps2),
        ("floorM", emitter.floor_m.is_some()),
        ("bounce", emitter.bounce != default.bounce),
        ("swayM", emitter.sway_m != default.sway_m),
        (
            "spinDegPerSec",
            emitter.spin_deg_per_sec != default.spin_deg_per_sec,
        ),
        ("stretch", emitter.stretch != default.stretch),
        ("color", emitter.color.is_some()),
        ("lengthM", emitter.length_m != default.length_m),
        ("flare", emitter.flare != default.flare),
    ];
    keys.into_iter()
        .filter_map(|(key, is_given)| is_given.then_some(key))
}

fn uses_key(emitter: &Emitter, key: &str) -> bool {
    let has_particles = emitter.kind.has_particles();
    let is_beam = emitter.kind == EmitterKind::Beam;
    match key {
        "shapeSizeM" => has_particles && emitter.shape != EmitterShape::Point,
        "emissive" => has_particles && emitter.drawn_as() != Sprite::Star,
        "stretch" => has_particles && emitter.drawn_as().can_stretch(),
        "directionM" => emitter.kind != EmitterKind::Glow,
        "bounce" => emitter.floor_m.is_some(),
        "spinDegPerSec" => has_particles || is_beam,
        "color" => emitter.colors.is_empty(),
        "lengthM" | "flare" => is_beam,
        _ => has_particles,
    }
}
