//! Builds the default pass graph (render graph), for a scene whose `passes` has no `graph`.
//!
//! The shorthand keys of `passes` each add a lighting node to a chain. With all four, the set's
//! geometry flows like this:
//!
//! ```text
//! set ─┬─ lightmap ─ lightInFlight ─ ssao ─ ssgi ─┬─ scenery ─┬─ output
//!      │                                          └─ glass ───┤
//!      └─ backdrop, cast, effects ────────────────────────────┘
//! ```

use super::node::{Node, clock_op};
use super::op::{Op, Wire};
use crate::timing::Cues;
use reelwright_spec::Report;
use reelwright_spec::doc::{Filter, Lightmap, Passes};

/// The nodes of the default graph. Each node's id is the name of its op.
///
/// `path` is the JSON Pointer of `passes`, and `cues` resolves the frames of the clock's keys.
pub(super) fn default_graph(
    passes: &Passes,
    cues: Cues,
    path: &str,
    report: &mut Report,
) -> Vec<Node> {
    let mut nodes = vec![node(Op::Set(Filter::default())), node(Op::Camera)];

    // The id of the last node in the lighting chain, whose geometry has all the light so far.
    let mut lit_geometry_id = "set";

    // Light in flight (transient rendering) shows one instant of a baked lightmap, so it implies
    // a lightmap node.
    let light_in_flight = passes.light_in_flight.as_ref();
    let implied_lightmap = light_in_flight.map(|_| Lightmap::default());
    if let Some(lightmap) = passes.lightmap.or(implied_lightmap) {
        nodes.push(node(Op::Lightmap(lightmap)).wired(Wire::Geometry, lit_geometry_id));
        lit_geometry_id = "lightmap";
    }
    if let Some(settings) = light_in_flight {
        let settings_path = format!("{path}/lightInFlight");
        let clock = clock_op(&settings.clock, cues, &settings_path, report);
        nodes.push(node(clock));
        nodes.push(
            node(Op::LightInFlight(settings.pulse))
                .wired(Wire::Geometry, lit_geometry_id)
                .wired(Wire::Clock, "clock"),
        );
        lit_geometry_id = "lightInFlight";
    }
    if let Some(ssao) = passes.ssao {
        nodes.push(node_with_camera(Op::Ssao(ssao), lit_geometry_id));
        lit_geometry_id = "ssao";
    }
    if let Some(ssgi) = passes.ssgi {
        nodes.push(node_with_camera(Op::Ssgi(ssgi), lit_geometry_id));
        lit_geometry_id = "ssgi";
    }

    let layers = [
        // The `cast` node draws the actors. Scenery takes that layer to receive their shadows.
        node_with_camera(Op::Scenery, lit_geometry_id).wired(Wire::Layer, "cast"),
        node_with_camera(Op::Backdrop, "set"),
        node_with_camera(Op::Glass, lit_geometry_id),
        node_with_camera(Op::Cast, "set"),
        node_with_camera(Op::Effects, "set"),
    ];
    let mut output = node(Op::Output);
    for layer in layers {
        output = output.wired(Wire::Layer, &layer.id);
        nodes.push(layer);
    }
    nodes.push(output);
    nodes
}

/// A node with no inputs, named after its op.
fn node(op: Op) -> Node {
    Node::new(op.name(), op)
}

/// A node whose inputs are the camera and the geometry of the node `geometry_id`.
fn node_with_camera(op: Op, geometry_id: &str) -> Node {
    node(op)
        .wired(Wire::Geometry, geometry_id)
        .wired(Wire::Camera, "camera")
}
