//! The nodes of a pass graph (a scene's render graph), with their inputs still named by id.

use super::op::{Op, Wire};
use crate::timing::Cues;
use reelwright_spec::doc;
use reelwright_spec::{Code, Diagnostic, Report};

pub(super) struct Node {
    pub id: String,
    /// `None` if the node has no op or several, which has been reported.
    pub op: Option<Op>,
    pub inputs: Vec<NamedInput>,
}

pub(super) struct NamedInput {
    pub port: Wire,
    /// The id of the node at the wire's other end.
    pub source_id: String,
}

impl Node {
    pub fn new(id: &str, op: Op) -> Node {
        Node {
            id: id.into(),
            op: Some(op),
            inputs: Vec::new(),
        }
    }

    /// Connects the node `source_id` to one of this node's input ports.
    pub fn wired(mut self, port: Wire, source_id: &str) -> Node {
        let source_id = source_id.into();
        self.inputs.push(NamedInput { port, source_id });
        self
    }

    pub fn from_written(written: &doc::Node, cues: Cues, path: &str, report: &mut Report) -> Node {
        let mut node = Node {
            id: written.id.clone(),
            op: only_op(written, cues, path, report),
            inputs: Vec::new(),
        };
        let single_inputs = [
            (Wire::Geometry, &written.from.geometry),
            (Wire::Camera, &written.from.camera),
            (Wire::Clock, &written.from.clock),
        ];
        for (port, source_id) in single_inputs {
            if let Some(source_id) = source_id {
                node = node.wired(port, source_id);
            }
        }
        for source_id in &written.from.layers {
            node = node.wired(Wire::Layer, source_id);
        }
        node
    }
}

/// The op of a clock node. `path` is the JSON Pointer of the object that holds `timeNs`.
pub(super) fn clock_op(clock: &doc::Clock, cues: Cues, path: &str, report: &mut Report) -> Op {
    let path = format!("{path}/timeNs");
    let keys = clock.time_ns.as_ref();
    Op::Clock(keys.map(|keys| cues.track(keys, &path, report, |time_ns| *time_ns)))
}

/// The node's op. Reports an error unless exactly one op's key is present.
fn only_op(node: &doc::Node, cues: Cues, path: &str, report: &mut Report) -> Option<Op> {
    let clock_path = format!("{path}/clock");
    let given = [
        node.set.clone().map(Op::Set),
        node.camera.map(|_| Op::Camera),
        node.clock
            .as_ref()
            .map(|clock| clock_op(clock, cues, &clock_path, report)),
        node.lightmap.map(Op::Lightmap),
        node.light_in_flight.map(Op::LightInFlight),
        node.ssao.map(Op::Ssao),
        node.ssgi.map(Op::Ssgi),
        node.backdrop.map(|_| Op::Backdrop),
        node.scenery.map(|_| Op::Scenery),
        node.glass.map(|_| Op::Glass),
        node.cast.map(|_| Op::Cast),
        node.effects.map(|_| Op::Effects),
        node.output.map(|_| Op::Output),
    ];
    let mut ops = given.into_iter().flatten();
    let problem = match (ops.next(), ops.next()) {
        (Some(only), None) => return Some(only),
        (Some(first), Some(second)) => {
            let message = format!(
                "the node `{}` is both `{}` and `{}`",
                node.id,
                first.name(),
                second.name()
            );
            Diagnostic::new(Code::InvalidValue, path, message)
                .with_help("keep one; its inputs go under `from`")
        }
        (None, _) => {
            let message = format!("nothing says what the node `{}` is", node.id);
            Diagnostic::new(Code::MissingField, path, message)
                .with_help(r#"add a key such as "set": {}, "ssao": {} or "scenery": {}"#)
        }
    };
    report.error(problem);
    None
}
