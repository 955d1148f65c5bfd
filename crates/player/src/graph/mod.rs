//! Runs a scene's plan. Every view of every frame is made this way: a scene with no passes has the plainest graph.

mod baking;
pub mod cast;
pub mod glass;
mod layer;
mod scenery;

pub use layer::{Layer, flatten};

use crate::Player;
use crate::compose::Take;
use baking::{Bakes, Slices};
use glass::{Glazier, Lit};
use layer::Geometry;
use reelwright_draw::ItemId;
use reelwright_draw::indirect::Reach;
use reelwright_fx::Viewer;
use reelwright_spec::Diagnostic;
use reelwright_spec::doc::{Scene, Ssao, Ssgi};
use reelwright_spec::graph::{Op, Step, Wire, compile};
use serde::Serialize;
use std::sync::{Arc, OnceLock};

/// How fast a clock with no track runs.
const NS_PER_SEC: f32 = 8.0;

/// What is on a wire.
#[derive(Clone)]
enum Value {
    Geometry(Geometry),
    /// A shot has one, which the take holds.
    Camera,
    ClockNs(f32),
    Layer(Geometry, Arc<Layer>),
}

struct Node {
    step: Step,
    /// Whether its value is the same on every frame of the scene, and is kept in `held`.
    is_constant: bool,
    held: OnceLock<Value>,
    /// What it makes once even if its inputs change, as far as it is that kind of node.
    bakes: OnceLock<Arc<Bakes>>,
    slices: OnceLock<Arc<Slices>>,
    glazier: OnceLock<Glazier>,
}

pub struct Graph(Vec<Node>);

/// A node, as `inspect` shows it.
#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Planned {
    id: String,
    kind: &'static str,
    from: Vec<Input>,
    gives: Wire,
    /// Whether its work is done once for the scene.
    r#static: bool,
}

#[derive(Debug, Serialize)]
struct Input {
    port: Wire,
    node: String,
}

impl Graph {
    pub fn new(player: &Player, scene: &Scene) -> Graph {
        let mut nodes: Vec<Node> = Vec::new();
        for step in compile(&scene.passes.nodes(), "").expect("a loaded job's graphs compile") {
            let is_constant = match &step.op {
                Op::Set(_) => player.movers(scene).is_empty(),
                Op::Clock(clock) => clock
                    .time_ns
                    .as_ref()
                    .is_some_and(|track| track.keys().len() == 1),
                Op::Lightmap(_) | Op::LightInFlight(_) => {
                    step.inputs.iter().all(|input| nodes[input.1].is_constant)
                }
                _ => false,
            };
            let (held, bakes, slices, glazier) = Default::default();
            nodes.push(Node {
                step,
                is_constant,
                held,
                bakes,
                slices,
                glazier,
            });
        }
        Graph(nodes)
    }

    pub fn planned(&self) -> Vec<Planned> {
        let planned = |Node {
                           step, is_constant, ..
                       }: &Node| Planned {
            id: step.id.clone(),
            kind: step.op.name(),
            from: step
                .inputs
                .iter()
                .map(|&(port, source)| Input {
                    port,
                    node: self.0[source].step.id.clone(),
                })
                .collect(),
            gives: step.op.gives(),
            // A lightmap leaves out whatever moves.
            r#static: *is_constant || matches!(step.op, Op::Lightmap(_)),
        };
        self.0.iter().map(planned).collect()
    }

    /// The output's layer, which ends with the take's view.
    pub fn run(&self, take: &Take) -> Result<Arc<Layer>, Box<Diagnostic>> {
        let mut values = Vec::with_capacity(self.0.len());
        for (place, node) in self.0.iter().enumerate() {
            let value = match node.held.get() {
                Some(held) => held.clone(),
                None => self.evaluate(place, &values, take)?,
            };
            if node.is_constant {
                node.held.get_or_init(|| {
                    take.playing.player.count_static_work(node.step.op.name());
                    value.clone()
                });
            }
            values.push(value);
        }
        Ok(if let Some(Value::Layer(_, layer)) = values.pop() {
            layer
        } else {
            Arc::default()
        })
    }

    fn evaluate(
        &self,
        place: usize,
        values: &[Value],
        take: &Take,
    ) -> Result<Value, Box<Diagnostic>> {
        let (node, playing) = (&self.0[place], take.playing);
        let inputs = || {
            node.step
                .inputs
                .iter()
                .map(|input| (input.0, &values[input.1]))
        };
        let layers = inputs().filter_map(|input| {
            if let (Wire::Layer, Value::Layer(_, layer)) = input {
                Some(&**layer)
            } else {
                None
            }
        });
        // Its own port comes first, and the output, which has none, takes its first layer's.
        let geometry = inputs().find_map(|(_, value)| match value {
            Value::Geometry(geometry) | Value::Layer(geometry, _) => Some(geometry.clone()),
            Value::Camera | Value::ClockNs(_) => None,
        });
        let (op, mut geometry) = match (&node.step.op, geometry) {
            (Op::Set(filter), _) => {
                let selection = playing.player.layout(&playing.set.id).select(filter);
                return Ok(Value::Geometry(Geometry::new(
                    playing.stage(take.frame)?,
                    selection,
                )));
            }
            (Op::Clock(clock), _) => {
                let steady_ns =
                    || playing.seconds(playing.scene.start_frame, take.frame) * NS_PER_SEC;
                return Ok(Value::ClockNs(
                    clock
                        .time_ns
                        .as_ref()
                        .map_or_else(steady_ns, |track| track.number_at(take.frame)),
                ));
            }
            (_, None) => return Ok(Value::Camera),
            (op, Some(geometry)) => (op, geometry),
        };
        let mut layer = Layer::default();
        match *op {
            Op::Set(_) | Op::Camera | Op::Clock(_) => {}
            Op::Lightmap(settings) => {
                let is_sliced = |other: &Node| {
                    matches!(other.step.op, Op::LightInFlight(_))
                        && other.step.inputs.contains(&(Wire::Geometry, place))
                };
                let new = || {
                    Arc::new(Bakes::new(
                        playing.set,
                        settings,
                        geometry.selection.clone(),
                        self.0.iter().any(is_sliced),
                    ))
                };
                (geometry.bakes, geometry.flight) =
                    (Some(node.bakes.get_or_init(new).clone()), None);
            }
            Op::LightInFlight(pulse) => {
                let time_ns = inputs().find_map(|input| {
                    if let Value::ClockNs(time_ns) = input.1 {
                        Some(*time_ns)
                    } else {
                        None
                    }
                });
                geometry.flight = time_ns.map(|time_ns| {
                    (
                        node.slices
                            .get_or_init(|| Arc::new(Slices::new(pulse)))
                            .clone(),
                        time_ns,
                    )
                });
            }
            Op::Ssao(Ssao {
                radius_m,
                bias,
                strength,
            }) => {
                geometry.occlusion = Some(Reach {
                    radius_m,
                    bias,
                    strength,
                })
            }
            Op::Ssgi(Ssgi {
                radius_m,
                bias,
                strength,
            }) => {
                geometry.bounce = Some(Reach {
                    radius_m,
                    bias,
                    strength,
                })
            }
            Op::Backdrop => {
                (layer.background, layer.solids) = geometry.stage.backdrop(&take.camera)
            }
            Op::Scenery => {
                layer = scenery::draw(take, &geometry, layers, take.id().child(&node.step.id))
            }
            Op::Glass => {
                let glazings = geometry
                    .stage
                    .glazings(&geometry.selection, take.camera.position_m);
                let glazier = node.glazier.get_or_init(|| {
                    Glazier::new(playing.set, playing.player.movers(playing.scene))
                });
                let lightmap = if glazings.is_empty() {
                    None
                } else {
                    geometry.lightmap(take)
                };
                let lit = Lit {
                    presets: take.presets,
                    baked: lightmap
                        .as_ref()
                        .map(|(baked, lightmap)| (baked, &**lightmap)),
                };
                layer.veils =
                    glazier.draw(playing.player, playing.set, &glazings, &take.camera, lit);
            }
            Op::Cast => layer = cast::draw(take, &geometry.stage),
            Op::Effects => {
                let viewer = Viewer {
                    camera: &take.camera,
                    look: &take.look,
                    lights: &take.light(&geometry.stage).lights,
                };
                layer.veils = playing
                    .with_events(take.frame, |event| event.draw(&viewer))
                    .into_iter()
                    .flatten()
                    .map(Into::into)
                    .collect();
            }
            Op::Output => layer = take.viewed(layers, &geometry.stage),
        }
        Ok(Value::Layer(geometry, Arc::new(layer)))
    }
}

impl Take<'_> {
    /// Two views of one frame name their targets apart by this.
    fn id(&self) -> ItemId {
        ItemId::named(if self.target == reelwright_draw::TargetName::Stage {
            "view"
        } else {
            "leaving view"
        })
    }
}
