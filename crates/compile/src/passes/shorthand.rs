//! The graph that a scene has when it writes none.

use super::node::{Node, clock_op};
use super::op::{Op, Wire};
use crate::timing::Cues;
use reelwright_spec::Report;
use reelwright_spec::doc::{Filter, Lightmap, Passes};

/// Each node's id is the name of its op.
pub(super) fn nodes(passes: &Passes, cues: Cues, path: &str, report: &mut Report) -> Vec<Node> {
    let named = |op: Op| Node::new(op.name(), op);
    let seen_on = |op: Op, geometry: &str| {
        named(op)
            .wired(Wire::Geometry, geometry)
            .wired(Wire::Camera, "camera")
    };
    let mut nodes = vec![named(Op::Set(Filter::default())), named(Op::Camera)];

    // Each light takes the geometry as the one before left it.
    let mut lit = "set";
    let flight = passes.light_in_flight.as_ref();
    if let Some(lightmap) = passes.lightmap.or(flight.map(|_| Lightmap::default())) {
        nodes.push(named(Op::Lightmap(lightmap)).wired(Wire::Geometry, lit));
        lit = "lightmap";
    }
    if let Some(flight) = flight {
        let clock = clock_op(
            &flight.clock,
            cues,
            &format!("{path}/lightInFlight"),
            report,
        );
        nodes.push(named(clock));
        let slice = named(Op::LightInFlight(flight.pulse));
        nodes.push(slice.wired(Wire::Geometry, lit).wired(Wire::Clock, "clock"));
        lit = "lightInFlight";
    }
    if let Some(ssao) = passes.ssao {
        nodes.push(seen_on(Op::Ssao(ssao), lit));
        lit = "ssao";
    }
    if let Some(ssgi) = passes.ssgi {
        nodes.push(seen_on(Op::Ssgi(ssgi), lit));
        lit = "ssgi";
    }

    let layers = [
        seen_on(Op::Scenery, lit).wired(Wire::Layer, "cast"),
        seen_on(Op::Backdrop, "set"),
        seen_on(Op::Glass, lit),
        seen_on(Op::Cast, "set"),
        seen_on(Op::Effects, "set"),
    ];
    let mut output = named(Op::Output);
    for layer in layers {
        output = output.wired(Wire::Layer, &layer.id);
        nodes.push(layer);
    }
    nodes.push(output);
    nodes
}
