//! Compiles a scene's passes to a plan: its nodes in an order in which each follows its inputs.

use crate::diagnostic::suggest;
use crate::doc::{Bare, Clock, Filter, Inputs, Lightmap, Node, Passes, Pulse, Ssao, Ssgi};
use crate::{Code, Diagnostic};
use serde::Serialize;
use std::borrow::Cow;

/// What passes from one node to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub enum Wire {
    Geometry,
    Camera,
    Layer,
    Clock,
}

impl Wire {
    /// A layer carries the geometry and the camera that it was drawn with, and no clock.
    pub fn satisfies(self, port: Wire) -> bool {
        self == port || (self == Wire::Layer && port != Wire::Clock)
    }

    fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }
}

/// What a node does.
#[derive(Clone, Debug)]
pub enum Op {
    Set(Filter),
    Camera,
    Clock(Clock),
    Lightmap(Lightmap),
    LightInFlight(Pulse),
    Ssao(Ssao),
    Ssgi(Ssgi),
    Backdrop,
    Scenery,
    Glass,
    Cast,
    Effects,
    Output,
}

impl Op {
    /// Its key in a node.
    pub fn name(&self) -> &'static str {
        match self {
            Op::Set(_) => "set",
            Op::Camera => "camera",
            Op::Clock(_) => "clock",
            Op::Lightmap(_) => "lightmap",
            Op::LightInFlight(_) => "lightInFlight",
            Op::Ssao(_) => "ssao",
            Op::Ssgi(_) => "ssgi",
            Op::Backdrop => "backdrop",
            Op::Scenery => "scenery",
            Op::Glass => "glass",
            Op::Cast => "cast",
            Op::Effects => "effects",
            Op::Output => "output",
        }
    }

    pub fn gives(&self) -> Wire {
        match self {
            Op::Set(_) => Wire::Geometry,
            Op::Camera => Wire::Camera,
            Op::Clock(_) => Wire::Clock,
            _ => Wire::Layer,
        }
    }

    /// The inputs that it must have.
    fn needs(&self) -> &'static [Wire] {
        match self {
            Op::Set(_) | Op::Camera | Op::Clock(_) => &[],
            Op::Lightmap(_) => &[Wire::Geometry],
            Op::LightInFlight(_) => &[Wire::Geometry, Wire::Clock],
            Op::Output => &[Wire::Layer],
            _ => &[Wire::Geometry, Wire::Camera],
        }
    }

    fn takes(&self, port: Wire) -> bool {
        self.needs().contains(&port) || matches!((self, port), (Op::Scenery, Wire::Layer))
    }

    /// Whether its layer is only light on its geometry, which shows once a `scenery` draws that.
    pub fn is_light(&self) -> bool {
        matches!(
            self,
            Op::Lightmap(_) | Op::LightInFlight(_) | Op::Ssao(_) | Op::Ssgi(_)
        )
    }
}

/// A node in its place.
#[derive(Clone, Debug)]
pub struct Step {
    pub id: String,
    pub op: Op,
    /// Each input's port, and the place in the plan of the step that is wired to it.
    pub inputs: Vec<(Wire, usize)>,
    /// Its place among the nodes as they were written.
    pub written_index: usize,
}

impl Step {
    pub fn wired_to(&self, port: Wire) -> impl Iterator<Item = usize> + '_ {
        self.inputs
            .iter()
            .filter(move |input| input.0 == port)
            .map(|input| input.1)
    }
}

impl Passes {
    /// Its graph: the one that is written, or the one that the shorthand stands for.
    pub fn nodes(&self) -> Cow<'_, [Node]> {
        if !self.graph.is_empty() {
            return Cow::Borrowed(&self.graph);
        }
        let (on, flight) = (Some(Bare {}), self.light_in_flight.as_ref());
        let named = |id: &str| Node {
            id: id.into(),
            ..Node::default()
        };
        let wired = |id: &str, geometry: &str| Node {
            from: Inputs {
                geometry: Some(geometry.into()),
                camera: Some("camera".into()),
                ..Inputs::default()
            },
            ..named(id)
        };
        let mut nodes = vec![
            Node {
                set: Some(Filter::default()),
                ..named("set")
            },
            Node {
                camera: on,
                ..named("camera")
            },
        ];
        // Each light takes the geometry as the one before left it.
        let mut lit = "set";
        if let Some(lightmap) = self.lightmap.or(flight.map(|_| Lightmap::default())) {
            let from = Inputs {
                geometry: Some(std::mem::replace(&mut lit, "lightmap").into()),
                ..Inputs::default()
            };
            nodes.push(Node {
                lightmap: Some(lightmap),
                from,
                ..named("lightmap")
            });
        }
        if let Some(flight) = flight {
            let geometry = Some(std::mem::replace(&mut lit, "lightInFlight").into());
            let from = Inputs {
                geometry,
                clock: Some("clock".into()),
                ..Inputs::default()
            };
            nodes.push(Node {
                clock: Some(flight.clock.clone()),
                ..named("clock")
            });
            nodes.push(Node {
                light_in_flight: Some(flight.pulse),
                from,
                ..named("lightInFlight")
            });
        }
        if self.ssao.is_some() {
            nodes.push(Node {
                ssao: self.ssao,
                ..wired("ssao", std::mem::replace(&mut lit, "ssao"))
            });
        }
        if self.ssgi.is_some() {
            nodes.push(Node {
                ssgi: self.ssgi,
                ..wired("ssgi", std::mem::replace(&mut lit, "ssgi"))
            });
        }
        let mut scenery = Node {
            scenery: on,
            ..wired("scenery", lit)
        };
        scenery.from.layers.push("cast".into());
        let layers = [
            scenery,
            Node {
                backdrop: on,
                ..wired("backdrop", "set")
            },
            Node {
                glass: on,
                ..wired("glass", lit)
            },
            Node {
                cast: on,
                ..wired("cast", "set")
            },
            Node {
                effects: on,
                ..wired("effects", "set")
            },
        ];
        let from = Inputs {
            layers: layers.iter().map(|layer| layer.id.clone()).collect(),
            ..Inputs::default()
        };
        nodes.extend(layers.into_iter().chain([Node {
            output: on,
            from,
            ..named("output")
        }]));
        Cow::Owned(nodes)
    }
}

impl Node {
    fn ops(&self) -> Vec<Op> {
        let ops = [
            self.set.clone().map(Op::Set),
            self.camera.map(|_| Op::Camera),
            self.clock.clone().map(Op::Clock),
            self.lightmap.map(Op::Lightmap),
            self.light_in_flight.map(Op::LightInFlight),
            self.ssao.map(Op::Ssao),
            self.ssgi.map(Op::Ssgi),
            self.backdrop.map(|_| Op::Backdrop),
            self.scenery.map(|_| Op::Scenery),
            self.glass.map(|_| Op::Glass),
            self.cast.map(|_| Op::Cast),
            self.effects.map(|_| Op::Effects),
            self.output.map(|_| Op::Output),
        ];
        ops.into_iter().flatten().collect()
    }

    /// Each wire's port, its place below the node, and the id at its other end.
    fn wires(&self) -> impl Iterator<Item = (Wire, String, &String)> {
        let Inputs {
            geometry,
            camera,
            clock,
            layers,
        } = &self.from;
        let single = [
            (Wire::Geometry, geometry),
            (Wire::Camera, camera),
            (Wire::Clock, clock),
        ];
        let single = single
            .into_iter()
            .filter_map(|(port, id)| Some((port, port.name(), id.as_ref()?)));
        single.chain(
            layers
                .iter()
                .enumerate()
                .map(|(index, id)| (Wire::Layer, format!("layers/{index}"), id)),
        )
    }
}

/// The steps that the output needs, with itself last. `path` is where the nodes are written.
pub fn compile(nodes: &[Node], path: &str) -> Result<Vec<Step>, Vec<Diagnostic>> {
    let mut errors = Vec::new();
    let ops: Vec<_> = nodes
        .iter()
        .enumerate()
        .map(|(index, node)| op_of(node, format!("{path}/{index}"), &mut errors))
        .collect();
    let mut steps = Vec::new();
    for (written_index, (node, op)) in nodes.iter().zip(&ops).enumerate() {
        let Some(op) = op else { continue };
        let inputs = inputs_of(
            node,
            op,
            (nodes, &ops),
            &format!("{path}/{written_index}"),
            &mut errors,
        );
        steps.push(Step {
            id: node.id.clone(),
            op: op.clone(),
            inputs,
            written_index,
        });
    }
    let outputs: Vec<_> = steps
        .iter()
        .filter(|step| matches!(step.op, Op::Output))
        .collect();
    if let Some(second) = outputs.get(1) {
        let message = format!("the graph already has the output `{}`", outputs[0].id);
        let problem = Diagnostic::new(
            Code::Duplicate,
            format!("{path}/{}/output", second.written_index),
            message,
        );
        errors.push(problem.with_help("list all the layers in one"));
    } else if outputs.is_empty() && steps.len() == nodes.len() {
        let problem = Diagnostic::new(Code::MissingField, path, "this graph has no output");
        errors.push(
            problem.with_help(r#"add {"id": "picture", "output": {}, "from": {"layers": […]}}"#),
        );
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    let mut order = Vec::new();
    let mut visit = |start: usize| {
        visit(start, &steps, &mut Vec::new(), &mut order, path).map(|()| order.len())
    };
    let needed = visit(outputs[0].written_index)?;
    (0..steps.len()).try_for_each(|index| visit(index).map(drop))?;
    let place_of = |index: usize| {
        order
            .iter()
            .position(|&other| other == index)
            .unwrap_or_default()
    };
    let placed = |&index: &usize| {
        let inputs = steps[index]
            .inputs
            .iter()
            .map(|&(port, source)| (port, place_of(source)))
            .collect();
        Step {
            inputs,
            ..steps[index].clone()
        }
    };
    Ok(order[..needed].iter().map(placed).collect())
}

fn op_of(node: &Node, path: String, errors: &mut Vec<Diagnostic>) -> Option<Op> {
    let mut ops = node.ops();
    let problem = match &ops[..] {
        [_] => return ops.pop(),
        [] => Diagnostic::new(
            Code::MissingField,
            path,
            format!("nothing says what the node `{}` is", node.id),
        )
        .with_help(r#"add a key such as "set": {}, "ssao": {} or "scenery": {}"#),
        [first, second, ..] => {
            let message = format!(
                "the node `{}` is both `{}` and `{}`",
                node.id,
                first.name(),
                second.name()
            );
            Diagnostic::new(Code::InvalidValue, path, message)
                .with_help("keep one; its inputs go under `from`")
        }
    };
    errors.push(problem);
    None
}

fn inputs_of(
    node: &Node,
    op: &Op,
    (nodes, ops): (&[Node], &[Option<Op>]),
    path: &str,
    errors: &mut Vec<Diagnostic>,
) -> Vec<(Wire, usize)> {
    for port in op
        .needs()
        .iter()
        .filter(|port| !node.wires().any(|wire| wire.0 == **port))
    {
        let key = if *port == Wire::Layer {
            "layers".into()
        } else {
            port.name()
        };
        let message = format!("nothing is wired to the `{key}` input of `{}`", node.id);
        let problem = Diagnostic::new(Code::MissingField, format!("{path}/from"), message);
        errors.push(problem.with_help(format!(
            "give `from.{key}` the id of a node that gives a {} wire",
            port.name()
        )));
    }
    let mut inputs = Vec::new();
    for (port, key, id) in node.wires() {
        let path = format!("{path}/from/{key}");
        let Some(source) = nodes.iter().position(|other| other.id == *id) else {
            let problem = Diagnostic::new(
                Code::UnknownReference,
                path,
                format!("there is no node `{id}`"),
            );
            errors.push(problem.with_help(suggest(id, nodes.iter().map(|other| &other.id))));
            continue;
        };
        let Some(given) = &ops[source] else { continue };
        let (message, help) = if !op.takes(port) {
            (
                format!("a `{}` node has no {} input", op.name(), port.name()),
                "remove this wire".into(),
            )
        } else if !given.gives().satisfies(port) {
            let message = format!(
                "`{id}` gives a {} wire, and this input takes a {} wire",
                given.gives().name(),
                port.name()
            );
            (
                message,
                format!("wire it to a node that gives a {} wire", port.name()),
            )
        } else if matches!(op, Op::LightInFlight(_))
            && port == Wire::Geometry
            && !matches!(given, Op::Lightmap(_))
        {
            (
                format!("`{id}` has no baked light to slice"),
                "wire it to a `lightmap` node".into(),
            )
        } else {
            inputs.push((port, source));
            continue;
        };
        errors.push(Diagnostic::new(Code::WrongWire, path, message).with_help(help));
    }
    inputs
}

/// Adds a step to `order`, after its inputs. `chain` holds the steps that are waiting for it.
fn visit(
    index: usize,
    steps: &[Step],
    chain: &mut Vec<usize>,
    order: &mut Vec<usize>,
    path: &str,
) -> Result<(), Vec<Diagnostic>> {
    if let Some(first) = chain.iter().position(|&waiting| waiting == index) {
        let ids: Vec<_> = chain[first..]
            .iter()
            .chain([&index])
            .map(|&index| steps[index].id.as_str())
            .collect();
        let message = format!("these nodes are their own inputs: {}", ids.join(" → "));
        return Err(vec![
            Diagnostic::new(Code::Cycle, format!("{path}/{index}/from"), message)
                .with_help("remove one wire"),
        ]);
    }
    if !order.contains(&index) {
        chain.push(index);
        steps[index]
            .inputs
            .iter()
            .try_for_each(|input| visit(input.1, steps, chain, order, path))?;
        order.extend(chain.pop());
    }
    Ok(())
}
