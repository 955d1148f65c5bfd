//! Damage marks: where they go, how they grow, and how they are lit and hidden.

use crate::support::*;
use glam::Vec2;
use reelwright::Code;
use serde_json::{Value, json};

const KINDS: [&str; 4] = ["crack", "scorch", "dent", "stain"];

/// A wall 4 metres by 2, with a hole 1 metre across that is 1 metre left of its middle, at 100 pixels to the metre.
fn wall(mark: Value) -> Value {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["backdrop"]["color"] = json!("#203050");
    job["documents"]["sets"][0]["elements"] = json!([{"id": "wall", "piece": "prim.panel", "positionM": [0, 0, -0.05],
        "sizeM": [4, 2, 0.1], "color": "#a0c0b0", "params": {"openingDiameter": 1, "openingOffsetX": -1}}]);
    scene(&mut job)["damage"] = json!([mark]);
    scene(&mut job)["damage"][0]["element"] = json!("wall");
    aim(&mut job, [0.0, 0.0, 6.4], [0.0; 3], 36.0);
    job
}

/// The points of the wall's plane that marks have changed.
fn marked_m(job: &Value, frame: u32) -> Vec<Vec2> {
    let mut clean = job.clone();
    scene(&mut clean)["damage"] = json!([]);
    let (with, without) = (draw(job, frame), draw(&clean, frame));
    let changed = with
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| *pixel != without[(x, y)]);
    changed
        .map(|(x, y, _)| Vec2::new(x as f32 - 319.5, 179.5 - y as f32) / 100.0)
        .collect()
}

fn reach_m(points_m: &[Vec2], from_m: [f32; 2]) -> f32 {
    points_m
        .iter()
        .map(|point_m| point_m.distance(from_m.into()))
        .fold(0.0, f32::max)
}

#[test]
fn with_no_spot_a_crack_takes_the_glass_and_the_rest_go_beside_it_on_the_wider_side() {
    for kind in KINDS {
        let reach_m = reach_m(
            &marked_m(&wall(json!({"kind": kind, "sizeM": 0.8})), 0),
            [if kind == "crack" { -1.0 } else { 0.75 }, 0.0],
        );
        assert!((0.25..0.41).contains(&reach_m), "{kind}: {reach_m}");
    }
}

#[test]
fn a_mark_stops_at_its_face_and_a_crack_at_its_glass() {
    let crack = marked_m(&wall(json!({"kind": "crack", "sizeM": 3})), 0);
    assert!((0.48..0.51).contains(&reach_m(&crack, [-1.0, 0.0])));
    let scorch = marked_m(
        &wall(json!({"kind": "scorch", "sizeM": 6, "spotM": [-1.7, 0.6]})),
        0,
    );
    assert!(
        scorch.len() > 10_000
            && scorch
                .iter()
                .all(|at| at.x > -2.01 && at.y < 1.01 && at.distance(Vec2::NEG_X) > 0.49)
    );
}

#[test]
fn a_mark_spreads_from_its_spot_quickly_and_then_slowly_without_changing_shape() {
    let sizes = json!([{"frame": 10, "value": 0}, {"frame": 20, "value": 1.6}]);
    let job = wall(json!({"kind": "crack", "spotM": [1, 0, 0], "sizeM": sizes}));
    let [before, early, whole] = [10, 12, 20].map(|frame| marked_m(&job, frame));
    assert!(
        before.is_empty()
            && (0.36..0.4).contains(&reach_m(&early, [1.0, 0.0]))
            && reach_m(&whole, [1.0, 0.0]) > 0.6
    );
    assert!(early.iter().all(|point_m| whole.contains(point_m)));
}

#[test]
fn a_mark_moves_and_hides_with_its_element() {
    let mut job = wall(json!({"kind": "stain", "sizeM": 0.6}));
    scene(&mut job)["elements"] = json!({"wall": {"positionM": [0.5, 0.25, -0.05], "visible": [{"frame": 0, "value": true}, {"frame": 1, "value": false}]}});
    assert!(
        (0.2..0.31).contains(&reach_m(&marked_m(&job, 0), [1.25, 0.25]))
            && marked_m(&job, 1).is_empty()
    );

    let mut job = wall(json!({"kind": "crack"}));
    aim(&mut job, [0.0, 0.0, -6.4], [0.0; 3], 36.0);
    assert!(
        !marked_m(&job, 0).is_empty(),
        "a crack in glass is seen from both sides"
    );
    job["documents"]["sets"][0]["elements"][0]["wild"] = json!(true);
    assert!(marked_m(&job, 0).is_empty());
}

#[test]
fn a_mark_is_lit_and_shadowed_as_a_surface_of_its_colour_is() {
    let mut job = wall(json!({"kind": "stain", "sizeM": 1.6, "color": "#d08040", "spotM": [1, 0]}));
    let direction = [0, -1, -1];
    job["documents"]["sets"][0]["lighting"] = json!([{"id": "day", "key": {"direction": direction}}, {"id": "alarm", "key": {"direction": direction, "color": "#ff4040"}}]);
    scene(&mut job)["lighting"] =
        json!([{"frame": 0, "preset": "day"}, {"frame": 1, "preset": "alarm", "blendFrames": 0}]);
    add_element(
        &mut job,
        json!({"id": "shelf", "piece": "prim.box", "positionM": [1, 0.8, 0.4], "sizeM": [2, 0.02, 0.8]}),
    );
    let mut painted = job.clone();
    (
        scene(&mut painted)["damage"],
        painted["documents"]["sets"][0]["elements"][0]["color"],
    ) = (json!([]), json!("#d08040"));
    let colors =
        |job: &Value| [(0, 170), (0, 190), (1, 190)].map(|(frame, y)| draw(job, frame)[(420, y)]);
    let [shadowed, lit, relit] = colors(&job);
    assert!([shadowed, lit, relit] == colors(&painted) && shadowed != lit && lit != relit);
}

#[test]
fn a_mark_that_falls_on_nothing_is_a_warning() {
    for spot_m in [[9, 0], [-1, 0]] {
        let player = load_warned(&wall(json!({"kind": "dent", "spotM": spot_m})));
        let warning = &player.warnings()[0];
        assert_eq!(
            (warning.code, warning.path.as_str()),
            (
                Code::MarkOffElement,
                "/documents/timeline/scenes/0/damage/0/spotM"
            )
        );
    }
}
