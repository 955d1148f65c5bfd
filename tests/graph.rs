//! The render graph: its shorthand, its faults, and what it computes once.

use crate::support::*;
use glam::Vec3;
use reelwright::Code;
use reelwright_player::WorkCounts;
use serde_json::{Value, json};

fn yard(passes: Value) -> Value {
    let mut job = studio(json!([{"id": "otto", "positionM": [-1, 0, 0]}]));
    job["documents"]["sets"][0]["elements"][0]["sizeM"] = json!([6, 0.1, 6]);
    add_element(
        &mut job,
        json!({"id": "crate", "piece": "prim.box", "positionM": [0.5, 0.3, 0], "sizeM": [0.6, 0.6, 0.6], "color": "#f00"}),
    );
    add_element(
        &mut job,
        json!({"id": "ball", "piece": "prim.sphere", "parent": "crate", "positionM": [0, 0.5, 0], "sizeM": [0.4, 0.4, 0.4], "color": "#8f8", "glass": {}}),
    );
    aim(&mut job, [0.0, 1.5, 5.0], [0.0, 0.6, 0.0], 35.0);
    scene(&mut job)["passes"] = passes;
    job
}

fn quick() -> Value {
    json!({"photons": 2000, "texelM": 0.3})
}

/// A set, a camera, these nodes, and an output of these layers.
fn graph(nodes: Value, layers: Value) -> Value {
    let ends = [
        json!({"id": "out", "output": {}, "from": {"layers": layers}}),
        json!({"id": "all", "set": {}}),
        json!({"id": "eye", "camera": {}}),
    ];
    json!({"graph": nodes.as_array().unwrap().iter().cloned().chain(ends).collect::<Vec<_>>()})
}

fn drawing(id: &str, kind: &str, geometry: &str) -> Value {
    json!({"id": id, kind: {}, "from": {"geometry": geometry, "camera": "eye"}})
}

#[test]
fn the_shorthand_is_the_graph_written_out_in_any_order() {
    let nodes = json!([
        {"id": "walls", "scenery": {}, "from": {"geometry": "shade", "camera": "shade", "layers": ["people"]}},
        drawing("glass", "glass", "shade"), drawing("shade", "ssao", "bake"), drawing("sky", "backdrop", "all"), drawing("people", "cast", "all"),
        {"id": "bake", "lightmap": quick(), "from": {"geometry": "all"}}
    ]);
    let passes = [
        graph(nodes, json!(["walls", "sky", "glass", "people"])),
        json!({"ssao": {}, "lightmap": quick()}),
        json!({}),
    ];
    let [written, short, plain] = passes.map(|passes| draw(&yard(passes), 0));
    assert!(written == short && short != plain);
}

#[test]
fn a_graph_draws_only_what_it_is_wired_to() {
    let colors = |filter: Value| {
        let nodes = json!([{"id": "some", "set": filter}, drawing("walls", "scenery", "some"), drawing("glass", "glass", "some"), drawing("sky", "backdrop", "all")]);
        let frame = load(&yard(graph(nodes, json!(["walls", "glass", "sky"]))))
            .evaluate(0)
            .unwrap();
        [
            [0.5, 0.3, 0.3],
            [0.5, 0.8, 0.2],
            [2.0, 0.0, 0.0],
            [-1.0, 1.4, 0.0],
        ]
        .map(|point_m| pixel_at(&draw_on(&CPU, &frame), &frame, Vec3::from(point_m)))
    };
    let [whole, bare] = [json!({}), json!({"only": []})].map(colors);
    let shown = |filter: Value| -> Vec<_> {
        colors(filter)
            .iter()
            .zip(whole)
            .map(|(color, own)| *color == own)
            .collect()
    };
    assert!(
        whole[3] == bare[3] && whole[..3].iter().all(|color| *color != bare[3]),
        "there is no cast, and all else is drawn"
    );
    assert_eq!(shown(json!({"only": ["crate"]})), [true, true, false, true]);
    assert_eq!(
        shown(json!({"except": ["crate"]})),
        [false, false, true, true]
    );
    assert_eq!(
        shown(json!({"only": ["crate"], "except": ["ball"]})),
        [true, false, false, true]
    );
}

#[test]
fn an_orbit_computes_no_static_node_again() {
    let mut job =
        yard(json!({"lightmap": quick(), "lightInFlight": {"timeNs": 9}, "ssao": {}, "ssgi": {}}));
    let keys = (0..=8).map(
        |step| json!({"frame": step * 6, "value": reelwright_util::math::heading(step as f32 * 45.0, 20.0) * 5.0}),
    );
    scene(&mut job)["shots"][0]["camera"]["positionM"] = keys.collect();
    let player = load(&job);
    let digests: std::collections::BTreeSet<_> = (0..48)
        .map(|frame| player.evaluate(frame).unwrap().digest())
        .collect();
    let once = WorkCounts { stages: 1, bakes: 1, slices: 1, surroundings: 1 };
    assert_eq!((digests.len(), player.work_counts()), (48, once));
}

#[test]
fn scenes_that_return_to_a_set_share_its_bake_and_one_with_no_passes_has_none() {
    let mut job = yard(json!({"lightmap": quick()}));
    let first = scene(&mut job).clone();
    for index in 1..6 {
        let mut next = first.clone();
        (next["id"], next["startFrame"]) = (json!(format!("s{index}")), json!(index * 10));
        job["documents"]["timeline"]["scenes"]
            .as_array_mut()
            .unwrap()
            .push(next);
    }
    let (baked, plain) = (load(&job), load(&yard(json!({}))));
    (0..6).for_each(|index| _ = baked.evaluate(index * 10).unwrap());
    assert_eq!(baked.work_counts().bakes, 1);
    let passes: Vec<_> = inspect(&plain, 0)["plan"]
        .as_array()
        .unwrap()
        .iter()
        .map(|step| step["pass"].to_string())
        .collect();
    assert!(plain.work_counts().bakes == 0 && !passes.concat().contains("survey"));
}

#[test]
fn inspect_prints_the_plan_with_each_node_after_its_inputs() {
    let plan = |job: &Value| inspect(&load(job), 0)["graph"].as_array().unwrap().clone();
    let statics = |plan: &[Value]| {
        plan.iter()
            .filter(|node| node["static"] == true)
            .map(|node| node["kind"].as_str().unwrap())
            .collect::<Vec<_>>()
            .join(" ")
    };
    let mut job = yard(json!({"lightmap": quick(), "lightInFlight": {}, "ssao": {}}));
    let nodes = plan(&job);
    for (place, node) in nodes.iter().enumerate() {
        assert!(node["from"].as_array().unwrap().iter().all(|input| {
            nodes[..place]
                .iter()
                .any(|earlier| earlier["id"] == input["node"])
        }));
    }
    let flight = json!({"id": "lightInFlight", "kind": "lightInFlight", "gives": "layer", "static": false,
        "from": [{"port": "geometry", "node": "lightmap"}, {"port": "clock", "node": "clock"}]});
    assert!(nodes.contains(&flight) && nodes.last().unwrap()["kind"] == "output");
    assert_eq!(statics(&nodes), "set lightmap");
    scene(&mut job)["elements"] =
        json!({"crate": {"yawDeg": [{"frame": 0, "value": 0}, {"frame": 9, "value": 90}]}});
    assert_eq!(statics(&plan(&job)), "lightmap");
}

#[test]
fn a_fault_in_a_graph_is_named_at_its_place() {
    let (walls, clock) = (
        drawing("walls", "scenery", "all"),
        json!({"id": "time", "clock": {}}),
    );
    let bake = json!({"id": "bake", "lightmap": {}, "from": {"geometry": "all"}});
    let flight = |geometry: &str, clock: &str| json!({"id": "walls", "lightInFlight": {}, "from": {"geometry": geometry, "clock": clock}});
    for (nodes, code, place, said) in [
        (
            json!([
                drawing("walls", "scenery", "a"),
                drawing("a", "ssao", "b"),
                drawing("b", "ssgi", "a")
            ]),
            Code::Cycle,
            "1/from",
            "a → b → a",
        ),
        (
            json!([walls, drawing("a", "ssao", "a")]),
            Code::Cycle,
            "1/from",
            "a → a",
        ),
        (
            json!([{"id": "walls", "scenery": {}, "from": {"geometry": "all"}}]),
            Code::MissingField,
            "0/from",
            "`camera` input",
        ),
        (
            json!([drawing("walls", "scenery", "al")]),
            Code::UnknownReference,
            "0/from/geometry",
            "did you mean `all`",
        ),
        (
            json!([drawing("walls", "scenery", "eye")]),
            Code::WrongWire,
            "0/from/geometry",
            "gives a camera wire",
        ),
        (
            json!([drawing("walls", "scenery", "time"), clock]),
            Code::WrongWire,
            "0/from/geometry",
            "gives a clock wire",
        ),
        (
            json!([flight("bake", "bake"), bake]),
            Code::WrongWire,
            "0/from/clock",
            "gives a layer wire",
        ),
        (
            json!([flight("all", "time"), clock]),
            Code::WrongWire,
            "0/from/geometry",
            "no baked light",
        ),
        (
            json!([{"id": "walls", "set": {}}]),
            Code::WrongWire,
            "1/from/layers/0",
            "gives a geometry wire",
        ),
        (
            json!([walls, {"id": "time", "clock": {}, "from": {"camera": "eye"}}]),
            Code::WrongWire,
            "1/from/camera",
            "has no camera input",
        ),
        (
            json!([{"id": "walls"}]),
            Code::MissingField,
            "0",
            "nothing says what",
        ),
        (
            json!([{"id": "walls", "ssao": {}, "ssgi": {}}]),
            Code::InvalidValue,
            "0",
            "both",
        ),
        (
            json!([walls, {"id": "a", "output": {}, "from": {"layers": ["walls"]}}]),
            Code::Duplicate,
            "2/output",
            "already has",
        ),
        (
            json!([drawing("walls", "scenery", "a"), {"id": "a", "set": {"only": ["crat"]}}]),
            Code::UnknownReference,
            "1/set/only/0",
            "`crate`",
        ),
    ] {
        let errors = errors_in(&yard(graph(nodes, json!(["walls"]))));
        let [error] = &errors[..] else {
            panic!("{said}: {errors:?}")
        };
        assert_eq!(
            (
                error.code,
                error
                    .path
                    .strip_prefix("/documents/timeline/scenes/0/passes/graph/")
            ),
            (code, Some(place))
        );
        assert!(
            format!("{} {:?}", error.message, error.help).contains(said),
            "{error:?}"
        );
    }
    assert_eq!(
        errors_in(&yard(json!({"graph": [clock]})))[0].message,
        "this graph has no output"
    );
    assert_eq!(
        errors_in(&yard(
            json!({"lightInFlight": {}, "lightmap": {"photons": 9_000_000}})
        ))[0]
            .code,
        Code::TooLarge
    );
}

#[test]
fn what_would_change_nothing_is_warned_of() {
    let places = |job: &Value| -> Vec<_> {
        let player = load_warned(job);
        let mut places: Vec<_> = player
            .warnings()
            .iter()
            .map(|warning| warning.path.replace("/documents/timeline/scenes/0/", ""))
            .collect();
        places.sort();
        places
    };
    let mut passes = graph(
        json!([
            drawing("shade", "ssao", "all"),
            drawing("spare", "cast", "all")
        ]),
        json!(["shade"]),
    );
    passes["ssgi"] = json!({});
    assert_eq!(
        places(&yard(passes)),
        [
            "passes/graph/1",
            "passes/graph/2/from/layers/0",
            "passes/ssgi"
        ]
    );
    let mut flat = yard(json!({"ssao": {}}));
    flat["documents"]["style"] = json!({"shading": {"model": "flat"}});
    assert_eq!(places(&flat), ["passes"]);
}

#[test]
fn passes_belong_to_a_scene_and_on_a_shot_are_warned_of() {
    let mut job = studio(json!([]));
    scene(&mut job)["shots"][0]["passes"] = json!({"ssao": {}});
    let player = load_warned(&job);
    let found = player.warnings();
    let warnings: Vec<_> = found
        .iter()
        .map(|warning| warning.path.as_str())
        .collect();
    assert_eq!(warnings, ["/documents/timeline/scenes/0/shots/0/passes"]);
}
