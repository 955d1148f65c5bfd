//! Checks on a pass graph (a scene's render graph) beyond its wiring: settings that have no effect,
//! unknown element ids, and limits.

use super::op::{Op, Wire};
use super::step::Step;
use crate::ids::Ids;
use reelwright_spec::doc::{Filter, Passes};
use reelwright_spec::limits::TIMED_LANDINGS;
use reelwright_spec::{Code, Diagnostic, Report};

/// Warns of each shorthand key, such as `ssao`, that is ignored because the scene has a `graph`.
pub(super) fn warn_of_ignored_shorthand(passes: &Passes, path: &str, report: &mut Report) {
    let given_keys = [
        passes.ssao.map(|_| "ssao"),
        passes.ssgi.map(|_| "ssgi"),
        passes.lightmap.map(|_| "lightmap"),
        passes.light_in_flight.as_ref().map(|_| "lightInFlight"),
    ];
    for key in given_keys.into_iter().flatten() {
        report.no_effect(format!("{path}/{key}"), "`graph` takes the place of this");
    }
}

/// Checks one of `steps`. `elements` has the ids of the set's elements.
pub(super) fn check_step(
    step: &Step,
    steps: &[Step],
    elements: &Ids,
    path: &str,
    report: &mut Report,
) {
    for (index, source) in step.wired_to(Wire::Layer).enumerate() {
        if steps[source].op.is_light() {
            let layer_path = format!("{path}/from/layers/{index}");
            let problem = Diagnostic::new(Code::NoEffect, layer_path, "this layer is only light");
            let help = "wire it to the `geometry` of a `scenery` node, and draw that";
            report.warning(problem.with_help(help));
        }
    }
    if let Op::Set(filter) = &step.op {
        check_filter(filter, elements, path, report);
    }

    let geometry = step.wired_to(Wire::Geometry).next();
    if let Op::LightInFlight(_) = step.op
        && let Some(Op::Lightmap(bake)) = geometry.map(|source| &steps[source].op)
        && bake.photons * bake.bounces > TIMED_LANDINGS
    {
        let message = format!(
            "light in flight keeps each photon's every bounce; the limit is {TIMED_LANDINGS}"
        );
        let problem = Diagnostic::new(Code::TooLarge, format!("{path}/lightInFlight"), message);
        report.error(problem.with_help("lower the lightmap's `photons` or `bounces`"));
    }
}

fn check_filter(filter: &Filter, elements: &Ids, path: &str, report: &mut Report) {
    let only = filter.only.as_deref().unwrap_or_default();
    for (key, ids) in [("only", only), ("except", &filter.except)] {
        for (index, id) in ids.iter().enumerate() {
            elements.find(id, &format!("{path}/set/{key}/{index}"), report);
        }
    }
}
