//! Checks the wires (edges) of a scene's render graph, and sorts its nodes topologically.

use super::node::{NamedInput, Node};
use super::op::{Op, Wire};
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::{Code, Diagnostic};

/// A wire into a node.
#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub port: Wire,
    /// The index of the node at the other end.
    pub source: usize,
}

/// A graph with no faults. Nodes are named by their index in the list that was checked.
pub(super) struct Wiring {
    /// The inputs of each node.
    pub inputs: Vec<Vec<Input>>,
    /// The nodes that the output needs, each after its inputs. The output is the last.
    pub order: Vec<usize>,
}

/// Resolves and checks every wire. `path` is the JSON Pointer of the list of nodes.
///
/// The list of errors may be empty if a node has no op, since that has already been reported.
pub(super) fn check(nodes: &[Node], path: &str) -> Result<Wiring, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let mut inputs = Vec::new();
    for (index, node) in nodes.iter().enumerate() {
        inputs.push(inputs_of(
            node,
            nodes,
            &format!("{path}/{index}/from"),
            &mut errors,
        ));
    }
    let output = find_output(nodes, path, &mut errors);
    let are_ops_known = nodes.iter().all(|node| node.op.is_some());
    let Some(output) = output.filter(|_| errors.is_empty() && are_ops_known) else {
        return Err(errors);
    };

    let mut search = Search {
        inputs: &inputs,
        waiting: Vec::new(),
        order: Vec::new(),
    };
    let as_error = |cycle: Vec<usize>| vec![cycle_error(&cycle, nodes, path)];
    search.visit(output).map_err(as_error)?;
    let order = search.order.clone();
    // A cycle among nodes that nothing uses is still a mistake.
    for index in 0..nodes.len() {
        search.visit(index).map_err(as_error)?;
    }
    Ok(Wiring { inputs, order })
}

fn find_output(nodes: &[Node], path: &str, errors: &mut Vec<Diagnostic>) -> Option<usize> {
    let mut outputs = (0..nodes.len()).filter(|&index| matches!(nodes[index].op, Some(Op::Output)));
    let Some(first) = outputs.next() else {
        if nodes.iter().all(|node| node.op.is_some()) {
            let help = r#"add {"id": "picture", "output": {}, "from": {"layers": […]}}"#;
            errors.push(
                Diagnostic::new(Code::MissingField, path, "this graph has no output")
                    .with_help(help),
            );
        }
        return None;
    };
    if let Some(second) = outputs.next() {
        let message = format!("the graph already has the output `{}`", nodes[first].id);
        let problem = Diagnostic::new(Code::Duplicate, format!("{path}/{second}/output"), message);
        errors.push(problem.with_help("list all the layers in one"));
    }
    Some(first)
}

/// Resolves one node's inputs. `path` is the JSON Pointer of the node's `from`.
fn inputs_of(node: &Node, nodes: &[Node], path: &str, errors: &mut Vec<Diagnostic>) -> Vec<Input> {
    let Some(op) = &node.op else {
        return Vec::new();
    };
    for &port in op.needs() {
        if node.inputs.iter().all(|input| input.port != port) {
            let key = if port == Wire::Layer {
                "layers"
            } else {
                port.name()
            };
            let message = format!("nothing is wired to the `{key}` input of `{}`", node.id);
            let help = format!(
                "give `from.{key}` the id of a node that gives a {} wire",
                port.name()
            );
            errors.push(Diagnostic::new(Code::MissingField, path, message).with_help(help));
        }
    }

    let mut inputs = Vec::new();
    let mut layer_count = 0;
    for input in &node.inputs {
        let wire_path = if input.port == Wire::Layer {
            layer_count += 1;
            format!("{path}/layers/{}", layer_count - 1)
        } else {
            format!("{path}/{}", input.port.name())
        };
        match find_source(input, op, nodes, &wire_path) {
            Ok(source) => inputs.push(Input {
                port: input.port,
                source,
            }),
            Err(problem) => errors.push(*problem),
        }
    }
    inputs
}

fn find_source(
    input: &NamedInput,
    op: &Op,
    nodes: &[Node],
    path: &str,
) -> Result<usize, Box<Diagnostic>> {
    let id = &input.source_id;
    let Some(source) = nodes.iter().position(|node| node.id == *id) else {
        let problem = Diagnostic::new(
            Code::UnknownReference,
            path,
            format!("there is no node `{id}`"),
        );
        return Err(problem
            .with_help(suggest(id, nodes.iter().map(|node| &node.id)))
            .into());
    };
    let Some(source_op) = &nodes[source].op else {
        return Ok(source);
    };

    let port_name = input.port.name();
    let wrong_wire = |message: String, help: &str| {
        Err(Diagnostic::new(Code::WrongWire, path, message)
            .with_help(help)
            .into())
    };
    if !op.takes(input.port) {
        let message = format!("a `{}` node has no {port_name} input", op.name());
        return wrong_wire(message, "remove this wire");
    }
    if !source_op.gives().satisfies(input.port) {
        let given = source_op.gives().name();
        let message =
            format!("`{id}` gives a {given} wire, and this input takes a {port_name} wire");
        return wrong_wire(
            message,
            &format!("wire it to a node that gives a {port_name} wire"),
        );
    }
    let needs_a_bake = matches!(op, Op::LightInFlight(_)) && input.port == Wire::Geometry;
    if needs_a_bake && !matches!(source_op, Op::Lightmap(_)) {
        let message = format!("`{id}` has no baked light to slice");
        return wrong_wire(message, "wire it to a `lightmap` node");
    }
    Ok(source)
}

/// A depth-first search for an order in which each node follows its inputs.
struct Search<'a> {
    inputs: &'a [Vec<Input>],
    /// The nodes on the current path of the search. Meeting one again means a cycle.
    waiting: Vec<usize>,
    order: Vec<usize>,
}

impl Search<'_> {
    /// Adds a node to the order, after its inputs. The error is a cycle of nodes.
    fn visit(&mut self, node: usize) -> Result<(), Vec<usize>> {
        if let Some(first) = self.waiting.iter().position(|&waiting| waiting == node) {
            return Err(self.waiting[first..].to_vec());
        }
        if self.order.contains(&node) {
            return Ok(());
        }
        self.waiting.push(node);
        for input in &self.inputs[node] {
            self.visit(input.source)?;
        }
        self.waiting.pop();
        self.order.push(node);
        Ok(())
    }
}

fn cycle_error(cycle: &[usize], nodes: &[Node], path: &str) -> Diagnostic {
    let round_trip = cycle.iter().chain(&cycle[..1]);
    let ids: Vec<_> = round_trip.map(|&index| nodes[index].id.as_str()).collect();
    let message = format!("these nodes are their own inputs: {}", ids.join(" → "));
    Diagnostic::new(Code::Cycle, format!("{path}/{}/from", cycle[0]), message)
        .with_help("remove one wire")
}
