//! The render graph: its shorthand, its faults, and what it computes only once.
//!
//! A scene's `passes` says how it is drawn. It is either a `graph` of nodes, each of which names
//! its inputs in `from`, or a shorthand such as `{"ssao": {}}`. A *static* node gives the same
//! result on every frame.

use crate::support::{
    CPU, Probe, add_element, aim, draw, draw_on, errors_in, inspect, load, load_warned, pixel_at,
    scene, studio,
};
use glam::Vec3;
use reelwright::Code;
use reelwright_player::WorkCounts;
use reelwright_util::math::heading;
use serde_json::{Value, json};
use std::collections::BTreeSet;

/// A floor, a red crate that carries a glass ball, and Otto.
fn yard(passes: Value) -> Value {
    let red_crate = json!({
        "id": "crate", "piece": "prim.box",
        "positionM": [0.5, 0.3, 0], "sizeM": [0.6, 0.6, 0.6], "color": "#f00",
    });
    let ball = json!({
        "id": "ball", "piece": "prim.sphere", "parent": "crate",
        "positionM": [0, 0.5, 0], "sizeM": [0.4, 0.4, 0.4], "color": "#8f8", "glass": {},
    });

    let mut job = studio(json!([{"id": "otto", "positionM": [-1, 0, 0]}]));
    job["documents"]["sets"][0]["elements"][0]["sizeM"] = json!([6, 0.1, 6]);
    add_element(&mut job, red_crate);
    add_element(&mut job, ball);
    aim(&mut job, [0.0, 1.5, 5.0], [0.0, 0.6, 0.0], 35.0);
    scene(&mut job)["passes"] = passes;
    job
}

/// Lightmap settings that take little time to bake.
fn quick_bake() -> Value {
    json!({"photons": 2000, "texelM": 0.3})
}

/// These nodes, followed by an output of these layers, the whole set (`all`) and a camera (`eye`).
fn graph(mut nodes: Value, layers: Value) -> Value {
    nodes.as_array_mut().unwrap().extend([
        json!({"id": "out", "output": {}, "from": {"layers": layers}}),
        json!({"id": "all", "set": {}}),
        json!({"id": "eye", "camera": {}}),
    ]);
    json!({"graph": nodes})
}

/// A node that takes the camera, and its geometry from another node.
fn node(id: &str, kind: &str, geometry: &str) -> Value {
    json!({"id": id, kind: {}, "from": {"geometry": geometry, "camera": "eye"}})
}

#[test]
fn the_shorthand_is_the_graph_written_out_in_any_order() {
    let nodes = json!([
        {
            "id": "walls", "scenery": {},
            "from": {"geometry": "shade", "camera": "shade", "layers": ["people"]},
        },
        node("glass", "glass", "shade"),
        node("shade", "ssao", "bake"),
        node("sky", "backdrop", "all"),
        node("people", "cast", "all"),
        {"id": "bake", "lightmap": quick_bake(), "from": {"geometry": "all"}},
    ]);
    let written_out = yard(graph(nodes, json!(["walls", "sky", "glass", "people"])));
    let shorthand = yard(json!({"ssao": {}, "lightmap": quick_bake()}));

    let picture = draw(&shorthand, 0);

    assert!(picture == draw(&written_out, 0));
    assert!(picture != draw(&yard(json!({})), 0));
}

/// The colours at the crate, the ball, the floor and Otto, in a graph that has no node for the cast
/// and draws the part of the set that `filter` chooses.
fn colors_with_filter(filter: Value) -> [[i32; 4]; 4] {
    let nodes = json!([
        {"id": "some", "set": filter},
        node("walls", "scenery", "some"),
        node("glass", "glass", "some"),
        node("sky", "backdrop", "all"),
    ]);
    let job = yard(graph(nodes, json!(["walls", "glass", "sky"])));
    let frame = load(&job).evaluate(0).unwrap();
    let picture = draw_on(&CPU, &frame);

    let points_m = [
        [0.5, 0.3, 0.3],
        [0.5, 0.8, 0.2],
        [2.0, 0.0, 0.0],
        [-1.0, 1.4, 0.0],
    ];
    points_m.map(|point_m| pixel_at(&picture, &frame, Vec3::from(point_m)))
}

#[test]
fn a_graph_draws_only_what_it_is_wired_to() {
    let whole = colors_with_filter(json!({}));
    let [.., backdrop] = colors_with_filter(json!({"only": []}));
    assert_eq!(
        whole.map(|color| color == backdrop),
        [false, false, false, true],
        "there is no cast, and all else is drawn"
    );

    for (filter, expected) in [
        (json!({"only": ["crate"]}), [true, true, false, true]),
        (json!({"except": ["crate"]}), [false, false, true, true]),
        (
            json!({"only": ["crate"], "except": ["ball"]}),
            [true, false, false, true],
        ),
    ] {
        let colors = colors_with_filter(filter.clone());

        let is_unchanged = [0, 1, 2, 3].map(|index| colors[index] == whole[index]);
        assert_eq!(is_unchanged, expected, "{filter}");
    }
}

#[test]
fn an_orbit_computes_no_static_node_again() {
    let mut job = yard(json!({
        "lightmap": quick_bake(), "lightInFlight": {"timeNs": 9}, "ssao": {}, "ssgi": {},
    }));
    let orbit = (0..=8).map(|step| {
        let position_m = heading(step as f32 * 45.0, 20.0) * 5.0;
        json!({"frame": step * 6, "value": position_m})
    });
    scene(&mut job)["shots"][0]["camera"]["positionM"] = orbit.collect();
    let player = load(&job);

    let digests: BTreeSet<_> = (0..48)
        .map(|frame| player.evaluate(frame).unwrap().digest())
        .collect();

    let once = WorkCounts {
        stages: 1,
        bakes: 1,
        slices: 1,
        surroundings: 1,
    };
    assert_eq!(digests.len(), 48);
    assert_eq!(player.work_counts(), once);
}

#[test]
fn scenes_that_return_to_a_set_share_its_bake_and_one_with_no_passes_has_none() {
    let mut job = yard(json!({"lightmap": quick_bake()}));
    let scenes = job["documents"]["timeline"]["scenes"]
        .as_array_mut()
        .unwrap();
    for index in 1..6 {
        let mut next = scenes[0].clone();
        next["id"] = json!(format!("s{index}"));
        next["startFrame"] = json!(index * 10);
        scenes.push(next);
    }

    let baked = load(&job);
    for index in 0..6 {
        baked.evaluate(index * 10).unwrap();
    }
    assert_eq!(baked.work_counts().bakes, 1);

    // `inspect` calls the pass that draws depths and normals `survey`.
    let plain = load(&yard(json!({})));
    for step in inspect(&plain, 0)["plan"].as_array().unwrap() {
        assert!(!step["pass"].to_string().contains("survey"));
    }
    assert_eq!(plain.work_counts().bakes, 0);
}

/// The nodes of a job's graph, as `inspect` prints them.
fn inspected_nodes(job: &Value) -> Vec<Value> {
    inspect(&load(job), 0)["graph"].as_array().unwrap().clone()
}

fn static_kinds(nodes: &[Value]) -> Vec<&str> {
    nodes
        .iter()
        .filter(|node| node["static"] == true)
        .map(|node| node["kind"].as_str().unwrap())
        .collect()
}

#[test]
fn inspect_prints_the_plan_with_each_node_after_its_inputs() {
    let mut job = yard(json!({"lightmap": quick_bake(), "lightInFlight": {}, "ssao": {}}));

    let nodes = inspected_nodes(&job);

    for (index, node) in nodes.iter().enumerate() {
        for input in node["from"].as_array().unwrap() {
            assert!(
                nodes[..index]
                    .iter()
                    .any(|earlier| earlier["id"] == input["node"])
            );
        }
    }
    assert!(nodes.contains(&json!({
        "id": "lightInFlight", "kind": "lightInFlight", "gives": "layer", "static": false,
        "from": [{"port": "geometry", "node": "lightmap"}, {"port": "clock", "node": "clock"}],
    })));
    assert_eq!(nodes.last().unwrap()["kind"], "output");
    assert_eq!(static_kinds(&nodes), ["set", "lightmap"]);

    // A set with a moving element is not static, but its lightmap is.
    scene(&mut job)["elements"] =
        json!({"crate": {"yawDeg": [{"frame": 0, "value": 0}, {"frame": 9, "value": 90}]}});
    assert_eq!(static_kinds(&inspected_nodes(&job)), ["lightmap"]);
}

/// Checks that a graph of these nodes, whose output shows the node `walls`, has just one error.
/// `place` is its path within the graph, and `words` are in its message or its help.
#[track_caller]
fn assert_fault(nodes: Value, code: Code, place: &str, words: &str) {
    let errors = errors_in(&yard(graph(nodes, json!(["walls"]))));

    let [error] = &errors[..] else {
        panic!("{words}: {errors:?}")
    };
    assert_eq!(error.code, code);
    assert_eq!(
        error.path,
        format!("/documents/timeline/scenes/0/passes/graph/{place}")
    );
    let text = format!("{} {:?}", error.message, error.help);
    assert!(text.contains(words), "{error:?}");
}

#[test]
fn a_cycle_in_a_graph_is_named_at_its_place() {
    let nodes = json!([
        node("walls", "scenery", "a"),
        node("a", "ssao", "b"),
        node("b", "ssgi", "a")
    ]);
    assert_fault(nodes, Code::Cycle, "1/from", "a → b → a");

    let nodes = json!([node("walls", "scenery", "all"), node("a", "ssao", "a")]);
    assert_fault(nodes, Code::Cycle, "1/from", "a → a");
}

#[test]
fn a_wrong_input_in_a_graph_is_named_at_its_place() {
    let clock = json!({"id": "time", "clock": {}});
    let bake = json!({"id": "bake", "lightmap": {}, "from": {"geometry": "all"}});
    let light_in_flight = |geometry: &str, clock: &str| {
        let inputs = json!({"geometry": geometry, "clock": clock});
        json!({"id": "walls", "lightInFlight": {}, "from": inputs})
    };

    let nodes = json!([{"id": "walls", "scenery": {}, "from": {"geometry": "all"}}]);
    assert_fault(nodes, Code::MissingField, "0/from", "`camera` input");

    let nodes = json!([node("walls", "scenery", "al")]);
    assert_fault(
        nodes,
        Code::UnknownReference,
        "0/from/geometry",
        "did you mean `all`",
    );

    let nodes = json!([node("walls", "scenery", "eye")]);
    assert_fault(
        nodes,
        Code::WrongWire,
        "0/from/geometry",
        "gives a camera wire",
    );

    let nodes = json!([node("walls", "scenery", "time"), clock]);
    assert_fault(
        nodes,
        Code::WrongWire,
        "0/from/geometry",
        "gives a clock wire",
    );

    let nodes = json!([light_in_flight("bake", "bake"), bake]);
    assert_fault(nodes, Code::WrongWire, "0/from/clock", "gives a layer wire");

    let nodes = json!([light_in_flight("all", "time"), clock]);
    assert_fault(nodes, Code::WrongWire, "0/from/geometry", "no baked light");

    let nodes = json!([{"id": "walls", "set": {}}]);
    assert_fault(
        nodes,
        Code::WrongWire,
        "1/from/layers/0",
        "gives a geometry wire",
    );

    let clock_with_input = json!({"id": "time", "clock": {}, "from": {"camera": "eye"}});
    let nodes = json!([node("walls", "scenery", "all"), clock_with_input]);
    assert_fault(
        nodes,
        Code::WrongWire,
        "1/from/camera",
        "has no camera input",
    );
}

#[test]
fn a_fault_in_a_graph_is_named_at_its_place() {
    let nodes = json!([{"id": "walls"}]);
    assert_fault(nodes, Code::MissingField, "0", "nothing says what");

    let nodes = json!([{"id": "walls", "ssao": {}, "ssgi": {}}]);
    assert_fault(nodes, Code::InvalidValue, "0", "both");

    let another_output = json!({"id": "a", "output": {}, "from": {"layers": ["walls"]}});
    let nodes = json!([node("walls", "scenery", "all"), another_output]);
    assert_fault(nodes, Code::Duplicate, "2/output", "already has");

    let nodes = json!([node("walls", "scenery", "a"), {"id": "a", "set": {"only": ["crat"]}}]);
    assert_fault(nodes, Code::UnknownReference, "1/set/only/0", "`crate`");

    let job = yard(json!({"graph": [{"id": "time", "clock": {}}]}));
    assert_eq!(errors_in(&job)[0].message, "this graph has no output");

    let job = yard(json!({"lightInFlight": {}, "lightmap": {"photons": 9_000_000}}));
    assert_eq!(errors_in(&job)[0].code, Code::TooLarge);
}

/// The paths of a job's warnings within its scene, in alphabetical order.
fn warned_places(job: &Value) -> Vec<String> {
    let mut places = Vec::new();
    for warning in load_warned(job).warnings() {
        let place = warning.path.strip_prefix("/documents/timeline/scenes/0/");
        places.push(place.expect("the warning is in the scene").to_owned());
    }
    places.sort();
    places
}

#[test]
fn what_would_change_nothing_is_warned_of() {
    // Nothing uses `spare`, nothing draws with `shade`, and a graph overrules the shorthand.
    let nodes = json!([node("shade", "ssao", "all"), node("spare", "cast", "all")]);
    let mut passes = graph(nodes, json!(["shade"]));
    passes["ssgi"] = json!({});
    assert_eq!(
        warned_places(&yard(passes)),
        [
            "passes/graph/1",
            "passes/graph/2/from/layers/0",
            "passes/ssgi"
        ]
    );

    let mut unlit = yard(json!({"ssao": {}}));
    unlit["documents"]["style"] = json!({"shading": {"model": "flat"}});
    assert_eq!(warned_places(&unlit), ["passes"]);
}

#[test]
fn passes_belong_to_a_scene_and_on_a_shot_are_warned_of() {
    let mut job = studio(json!([]));
    scene(&mut job)["shots"][0]["passes"] = json!({"ssao": {}});

    assert_eq!(warned_places(&job), ["shots/0/passes"]);
}
