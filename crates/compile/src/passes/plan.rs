//! Compiles a scene's `passes`: builds its render graph, checks it, and sorts it topologically.

use super::node::Node;
use super::step::Step;
use super::wiring::{self, Input};
use super::{advice, shorthand};
use crate::ids::Ids;
use crate::timing::Cues;
use reelwright_spec::Report;
use reelwright_spec::doc::{Passes, ShadingModel};

/// The steps that the output needs, each after its inputs, with the output last.
///
/// If the graph is invalid, an error is reported and the result is empty.
pub(crate) fn plan(
    passes: &Passes,
    shading: ShadingModel,
    elements: &Ids,
    cues: Cues,
    path: &str,
    report: &mut Report,
) -> Vec<Step> {
    if report.overlaps_repair(path) {
        return Vec::new();
    }
    let graph_path = format!("{path}/graph");
    let mut nodes = Vec::new();
    for (index, node) in passes.graph.iter().enumerate() {
        nodes.push(Node::from_written(
            node,
            cues,
            &format!("{graph_path}/{index}"),
            report,
        ));
    }
    if nodes.is_empty() {
        nodes = shorthand::default_graph(passes, cues, path, report);
    } else {
        advice::warn_of_ignored_shorthand(passes, path, report);
    }

    let wiring = match wiring::check(&nodes, &graph_path) {
        Ok(wiring) => wiring,
        Err(errors) => {
            for error in errors {
                report.error(error);
            }
            return Vec::new();
        }
    };

    let mut steps = Vec::new();
    let mut step_of_node = vec![0; nodes.len()];
    for &index in &wiring.order {
        let renumbered = |input: &Input| Input {
            port: input.port,
            source: step_of_node[input.source],
        };
        steps.push(Step {
            id: nodes[index].id.clone(),
            op: nodes[index]
                .op
                .clone()
                .expect("a graph with no faults has every op"),
            inputs: wiring.inputs[index].iter().map(renumbered).collect(),
            written_index: index,
        });
        step_of_node[index] = steps.len() - 1;
    }

    for index in (0..nodes.len()).filter(|index| !wiring.order.contains(index)) {
        let message = "no wire leads from this node to the output";
        report.no_effect(format!("{graph_path}/{index}"), message);
    }
    if shading == ShadingModel::Flat && steps.iter().any(|step| step.op.is_light()) {
        report.no_effect(path, "the style's shading is `flat`, which takes no light");
    }
    for step in &steps {
        let step_path = if passes.graph.is_empty() {
            path.to_owned()
        } else {
            format!("{graph_path}/{}", step.written_index)
        };
        advice::check_step(step, &steps, elements, &step_path, report);
    }
    steps
}
