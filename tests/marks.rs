//! Damage marks, such as cracks and stains: where they go, how they grow, and how they are lit and
//! hidden.

use crate::support::{Probe, add_element, aim, draw, load_warned, scene, studio};
use glam::Vec2;
use reelwright::Code;
use serde_json::{Value, json};

/// The centre of the wall's round window.
const WINDOW_M: [f32; 2] = [-1.0, 0.0];

/// A wall 4 metres by 2 with one mark on it, seen at 100 pixels to the metre. Its window is 1 metre
/// across.
fn marked_wall(mut mark: Value) -> Value {
    mark["element"] = json!("wall");

    let mut job = studio(json!([]));
    job["documents"]["sets"][0]["backdrop"]["color"] = json!("#203050");
    job["documents"]["sets"][0]["elements"] = json!([{
        "id": "wall", "piece": "prim.panel", "positionM": [0, 0, -0.05], "sizeM": [4, 2, 0.1],
        "color": "#a0c0b0", "params": {"openingDiameter": 1, "openingOffsetX": -1},
    }]);
    scene(&mut job)["damage"] = json!([mark]);
    aim(&mut job, [0.0, 0.0, 6.4], [0.0; 3], 36.0);
    job
}

/// The points of the wall's plane that marks have changed.
fn marked_m(job: &Value, frame: u32) -> Vec<Vec2> {
    let mut undamaged = job.clone();
    scene(&mut undamaged)["damage"] = json!([]);
    let clean = draw(&undamaged, frame);

    draw(job, frame)
        .enumerate_pixels()
        .filter(|&(x, y, pixel)| *pixel != clean[(x, y)])
        .map(|(x, y, _)| Vec2::new(x as f32 - 319.5, 179.5 - y as f32) / 100.0)
        .collect()
}

/// The distance from a centre to the furthest of some points.
fn radius_m(points_m: &[Vec2], centre_m: [f32; 2]) -> f32 {
    points_m
        .iter()
        .map(|point_m| point_m.distance(centre_m.into()))
        .fold(0.0, f32::max)
}

#[test]
fn with_no_spot_a_crack_takes_the_glass_and_the_rest_go_beside_it_on_the_wider_side() {
    let beside_m = [0.75, 0.0];
    for (kind, centre_m) in [
        ("crack", WINDOW_M),
        ("scorch", beside_m),
        ("dent", beside_m),
        ("stain", beside_m),
    ] {
        let job = marked_wall(json!({"kind": kind, "sizeM": 0.8}));

        let radius_m = radius_m(&marked_m(&job, 0), centre_m);

        assert!((0.25..0.41).contains(&radius_m), "{kind}: {radius_m}");
    }
}

#[test]
fn a_mark_stops_at_its_face_and_a_crack_at_its_glass() {
    let cracked = marked_wall(json!({"kind": "crack", "sizeM": 3}));
    assert!((0.48..0.51).contains(&radius_m(&marked_m(&cracked, 0), WINDOW_M)));

    let scorched = marked_wall(json!({"kind": "scorch", "sizeM": 6, "spotM": [-1.7, 0.6]}));
    let scorch_m = marked_m(&scorched, 0);
    assert!(scorch_m.len() > 10_000);
    for point_m in scorch_m {
        assert!(
            point_m.x > -2.01 && point_m.y < 1.01,
            "{point_m} is off the wall"
        );
        assert!(
            point_m.distance(WINDOW_M.into()) > 0.49,
            "{point_m} is in the window"
        );
    }
}

#[test]
fn a_mark_spreads_from_its_spot_quickly_and_then_slowly_without_changing_shape() {
    let growth = json!([{"frame": 10, "value": 0}, {"frame": 20, "value": 1.6}]);
    let job = marked_wall(json!({"kind": "crack", "spotM": [1, 0, 0], "sizeM": growth}));

    let [before_m, early_m, whole_m] = [10, 12, 20].map(|frame| marked_m(&job, frame));

    assert!(before_m.is_empty());
    assert!((0.36..0.4).contains(&radius_m(&early_m, [1.0, 0.0])));
    assert!(radius_m(&whole_m, [1.0, 0.0]) > 0.6);
    assert!(early_m.iter().all(|point_m| whole_m.contains(point_m)));
}

#[test]
fn a_mark_moves_and_hides_with_its_element() {
    let mut job = marked_wall(json!({"kind": "stain", "sizeM": 0.6}));
    scene(&mut job)["elements"] = json!({"wall": {
        "positionM": [0.5, 0.25, -0.05],
        "visible": [{"frame": 0, "value": true}, {"frame": 1, "value": false}],
    }});
    assert!((0.2..0.31).contains(&radius_m(&marked_m(&job, 0), [1.25, 0.25])));
    assert!(marked_m(&job, 1).is_empty());

    let mut job = marked_wall(json!({"kind": "crack"}));
    aim(&mut job, [0.0, 0.0, -6.4], [0.0; 3], 36.0);
    assert!(
        !marked_m(&job, 0).is_empty(),
        "a crack in glass is seen from both sides"
    );

    // A wild wall is not drawn when the camera is behind it.
    job["documents"]["sets"][0]["elements"][0]["wild"] = json!(true);
    assert!(marked_m(&job, 0).is_empty());
}

#[test]
fn a_mark_is_lit_and_shadowed_as_a_surface_of_its_colour_is() {
    let stain = json!({"kind": "stain", "sizeM": 1.6, "color": "#d08040", "spotM": [1, 0]});
    let shelf = json!({
        "id": "shelf", "piece": "prim.box", "positionM": [1, 0.8, 0.4], "sizeM": [2, 0.02, 0.8],
    });
    let mut stained = marked_wall(stain);
    add_element(&mut stained, shelf);
    stained["documents"]["sets"][0]["lighting"] = json!([
        {"id": "day", "key": {"direction": [0, -1, -1]}},
        {"id": "alarm", "key": {"direction": [0, -1, -1], "color": "#ff4040"}},
    ]);
    scene(&mut stained)["lighting"] =
        json!([{"frame": 0, "preset": "day"}, {"frame": 1, "preset": "alarm", "blendFrames": 0}]);

    let mut painted = stained.clone();
    scene(&mut painted)["damage"] = json!([]);
    painted["documents"]["sets"][0]["elements"][0]["color"] = json!("#d08040");

    // The shelf's shadow ends on row 180.
    let colors = |job: &Value| {
        let frames_and_rows = [(0, 170), (0, 190), (1, 190)];
        frames_and_rows.map(|(frame, y)| draw(job, frame)[(420, y)])
    };
    let [shadowed, lit, relit] = colors(&stained);

    assert_eq!([shadowed, lit, relit], colors(&painted));
    assert_ne!(shadowed, lit);
    assert_ne!(lit, relit);
}

#[test]
fn a_mark_that_falls_on_nothing_is_a_warning() {
    let past_the_edge_m = [9, 0];
    let in_the_window_m = [-1, 0];
    for spot_m in [past_the_edge_m, in_the_window_m] {
        let job = marked_wall(json!({"kind": "dent", "spotM": spot_m}));

        let warnings = load_warned(&job).warnings();

        assert_eq!(warnings[0].code, Code::MarkOffElement);
        assert_eq!(
            warnings[0].path,
            "/documents/timeline/scenes/0/damage/0/spotM"
        );
    }
}
