//! What the schema cannot say about a scene's passes.

use super::Ids;
use super::report::Report;
use crate::doc::{Passes, ShadingModel};
use crate::graph::{Op, Wire, compile};
use crate::limits::TIMED_LANDINGS;
use crate::{Code, Diagnostic};

pub(super) fn check(
    passes: &Passes,
    model: ShadingModel,
    elements: &Ids,
    path: &str,
    report: &mut Report,
) {
    if report.is_repaired(path) {
        return;
    }
    let (nodes, graph_path, is_written) = (
        passes.nodes(),
        format!("{path}/graph"),
        !passes.graph.is_empty(),
    );
    let mut unused = |path: String, message: &str| {
        report.warning(Diagnostic::new(Code::NoEffect, path, message))
    };
    let shorthand = [
        ("ssao", passes.ssao.is_some()),
        ("ssgi", passes.ssgi.is_some()),
        ("lightmap", passes.lightmap.is_some()),
        ("lightInFlight", passes.light_in_flight.is_some()),
    ];
    for (key, _) in shorthand
        .into_iter()
        .filter(|(_, is_given)| *is_given && is_written)
    {
        unused(format!("{path}/{key}"), "`graph` takes the place of this");
    }
    let plan = match compile(&nodes, &graph_path) {
        Ok(plan) => plan,
        Err(errors) => return errors.into_iter().for_each(|error| report.error(error)),
    };
    for index in
        (0..nodes.len()).filter(|&index| plan.iter().all(|step| step.written_index != index))
    {
        unused(
            format!("{graph_path}/{index}"),
            "no wire leads from this node to the output",
        );
    }
    if model == ShadingModel::Flat && plan.iter().any(|step| step.op.is_light()) {
        unused(
            path.into(),
            "the style's shading is `flat`, which takes no light",
        );
    }
    for step in &plan {
        let path = if is_written {
            format!("{graph_path}/{}", step.written_index)
        } else {
            path.into()
        };
        for (index, _) in step
            .wired_to(Wire::Layer)
            .enumerate()
            .filter(|(_, source)| plan[*source].op.is_light())
        {
            let problem = Diagnostic::new(
                Code::NoEffect,
                format!("{path}/from/layers/{index}"),
                "this layer is only light",
            );
            report.warning(
                problem.with_help("wire it to the `geometry` of a `scenery` node, and draw that"),
            );
        }
        match (
            &step.op,
            step.wired_to(Wire::Geometry)
                .next()
                .map(|source| &plan[source].op),
        ) {
            (Op::Set(filter), _) => {
                for (key, ids) in [
                    ("only", filter.only.as_deref().unwrap_or_default()),
                    ("except", &filter.except),
                ] {
                    ids.iter().enumerate().for_each(|(index, id)| {
                        elements.require(id, format!("{path}/set/{key}/{index}"), report)
                    });
                }
            }
            (Op::LightInFlight(_), Some(Op::Lightmap(bake)))
                if bake.photons * bake.bounces > TIMED_LANDINGS =>
            {
                let message = format!(
                    "light in flight keeps each photon's every bounce; the limit is {TIMED_LANDINGS}"
                );
                let problem =
                    Diagnostic::new(Code::TooLarge, format!("{path}/lightInFlight"), message);
                report.error(problem.with_help("lower the lightmap's `photons` or `bounces`"));
            }
            _ => {}
        }
    }
}
