//! Evaluates the steps (nodes) of a pass graph in topological order.

use super::geometry::Geometry;
use super::glass::{GlassLight, StillSet};
use super::layer::Layer;
use super::lightmap::{BakeRequest, Slice};
use super::{cast, scenery};
use crate::shot_view::ShotView;
use crate::sorting::Translucent;
use crate::stages::movers;
use reelwright_compile::passes::{Op, Step, Wire};
use reelwright_draw::indirect::SearchSettings;
use reelwright_fx::{Detail, Viewer};
use reelwright_light::BakeOptions;
use reelwright_spec::doc::{Ssao, Ssgi};
use std::rc::Rc;

/// How fast a clock with no keys runs.
const CLOCK_NS_PER_SEC: f32 = 8.0;

/// What a step gives to those that are wired to it.
#[derive(Default)]
struct Output<'a> {
    /// A layer carries the geometry that it was drawn with.
    geometry: Option<Geometry<'a>>,
    layer: Rc<Layer>,
    time_ns: Option<f32>,
}

/// Runs the graph of a view's scene, and returns the layers that are wired to its output.
pub(crate) fn run(view: &ShotView, options: &BakeOptions) -> Vec<Rc<Layer>> {
    let steps = view.solved.passes;
    let mut outputs = Vec::with_capacity(steps.len());
    for index in 0..steps.len() {
        outputs.push(evaluate(index, steps, &outputs, view, options));
    }
    let last_inputs = steps
        .last()
        .into_iter()
        .flat_map(|step| step.wired_to(Wire::Layer));
    last_inputs
        .map(|source| outputs[source].layer.clone())
        .collect()
}

/// Runs the step at `index`. `earlier` has the outputs of all the steps before it.
fn evaluate<'a>(
    index: usize,
    steps: &'a [Step],
    earlier: &[Output<'a>],
    view: &ShotView,
    options: &BakeOptions,
) -> Output<'a> {
    let step = &steps[index];
    let input = |port: Wire| step.wired_to(port).next().map(|source| &earlier[source]);
    let mut output = Output::default();
    match &step.op {
        Op::Set(filter) => output.geometry = Some(Geometry::new(view, filter)),
        Op::Clock(Some(keys)) => output.time_ns = Some(keys.at(view.frame())),
        Op::Clock(None) => {
            let scene = view.solved.scene;
            output.time_ns =
                Some(scene.seconds_between(scene.frames.start, view.frame()) * CLOCK_NS_PER_SEC);
        }
        // A shot has one camera, which the view holds.
        Op::Camera => {}
        Op::Output => {}
        op => {
            let wired = input(Wire::Geometry).and_then(|input| input.geometry.clone());
            let mut geometry =
                wired.expect("a checked graph wires geometry to each node that needs it");
            if op.is_light() {
                let time_ns = input(Wire::Clock).and_then(|clock| clock.time_ns);
                add_light(op, is_sliced(index, steps), time_ns, &mut geometry);
            } else {
                let layers: Vec<_> = step
                    .wired_to(Wire::Layer)
                    .map(|source| &*earlier[source].layer)
                    .collect();
                output.layer = Rc::new(draw(step, &geometry, &layers, view, options));
            }
            output.geometry = Some(geometry);
        }
    }
    output
}

/// Whether a `lightInFlight` step takes its geometry from this one.
fn is_sliced(index: usize, steps: &[Step]) -> bool {
    let mut slicers = steps
        .iter()
        .filter(|step| matches!(step.op, Op::LightInFlight(_)));
    slicers.any(|step| step.wired_to(Wire::Geometry).any(|source| source == index))
}

/// Records a lighting op's settings in `geometry`. The light is computed when a node draws it.
fn add_light(op: &Op, is_sliced: bool, time_ns: Option<f32>, geometry: &mut Geometry) {
    match *op {
        Op::Lightmap(settings) => geometry.set_bake(Some(BakeRequest {
            settings,
            keeps_times: is_sliced,
            slice: None,
        })),
        Op::LightInFlight(pulse) => {
            let slice = time_ns.map(|time_ns| Slice { pulse, time_ns });
            geometry.set_bake(geometry.bake().map(|bake| BakeRequest { slice, ..bake }));
        }
        Op::Ssao(Ssao {
            radius_m,
            bias,
            strength,
        }) => {
            geometry.occlusion = Some(SearchSettings {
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
            geometry.bounce = Some(SearchSettings {
                radius_m,
                bias,
                strength,
            })
        }
        _ => {}
    }
}

/// The layer of a step that draws. `layers` are the step's inputs.
fn draw(
    step: &Step,
    geometry: &Geometry,
    layers: &[&Layer],
    view: &ShotView,
    options: &BakeOptions,
) -> Layer {
    match step.op {
        Op::Backdrop => {
            let (background, opaque) = view.stage.backdrop(view.presets.stronger(), view.camera());
            Layer {
                background,
                opaque,
                ..Layer::default()
            }
        }
        Op::Scenery => {
            let id = view.role.view_id().child(&step.id);
            scenery::draw(
                view,
                geometry,
                geometry.baked_lighting(view, options),
                layers,
                id,
            )
        }
        Op::Glass => Layer {
            translucent: draw_glass(view, geometry, options),
            ..Layer::default()
        },
        Op::Cast => cast::shadows(view),
        Op::Effects => Layer {
            translucent: draw_effects(view),
            ..Layer::default()
        },
        _ => Layer::default(),
    }
}

fn draw_glass(view: &ShotView, geometry: &Geometry, options: &BakeOptions) -> Vec<Translucent> {
    let solids = view
        .stage
        .glass_solids(&geometry.selection, view.camera().position_m);
    if solids.is_empty() {
        return Vec::new();
    }
    let baked = geometry.baked_lighting(view, options);
    let light = GlassLight {
        presets: view.presets,
        baked: baked.map(|baked| (&baked.light, &*baked.lightmap)),
    };
    let scene = view.solved.scene;
    StillSet::new(view.player, &scene.set, movers(scene), light).draw_glass(&solids, view.camera())
}

fn draw_effects(view: &ShotView) -> Vec<Translucent> {
    let camera = view.camera();
    let spare_points = view
        .sampler
        .map_effects(view.frame(), |event| event.spare_points(camera));
    let viewer = Viewer {
        camera,
        detail: Detail::within_budget(spare_points.iter().sum(), camera.size),
        look: &view.look,
        lights: &view.light.lights,
    };
    let effects = view
        .sampler
        .map_effects(view.frame(), |event| event.draw(&viewer));
    effects
        .into_iter()
        .flatten()
        .map(Translucent::from)
        .collect()
}
