//! Transitions from one shot to the next. They are tested between two plain colours, so that every
//! pixel is known.
//!
//! A *wipe* sweeps an edge across the frame, an *iris* opens a circle from its middle, and a *whip*
//! is a fast, blurred pan.

use crate::support::{CPU, Probe, draw, draw_on, inspect, load, load_warned, scene, studio};
use image::RgbaImage;
use image::imageops::crop_imm;
use serde_json::{Value, json};

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];
const HALF_RED_HALF_BLUE: [u8; 4] = [100, 0, 100, 255];

/// Red for 20 frames and then blue, at 160×90, with a transition over frames 20 to 27.
fn red_then_blue(kind: &str) -> Value {
    let blue_shot = json!({"id": "b", "in": {"kind": kind, "frames": 8}});
    json!({
        "output": {"width": 160, "height": 90},
        "documents": {
            "sets": [
                {"id": "red", "backdrop": {"kind": "color", "color": "#c80000"}},
                {"id": "blue", "backdrop": {"kind": "color", "color": "#0000c8"}},
            ],
            "timeline": {"scenes": [
                {"id": "one", "set": "red", "frames": 20, "shots": [{"id": "a"}]},
                {"id": "two", "set": "blue", "frames": 20, "shots": [blue_shot]},
            ]},
        },
    })
}

/// The transition in a job from [`red_then_blue`].
fn transition(job: &mut Value) -> &mut Value {
    &mut job["documents"]["timeline"]["scenes"][1]["shots"][0]["in"]
}

fn is_all(picture: &RgbaImage, color: [u8; 4]) -> bool {
    picture.pixels().all(|pixel| pixel.0 == color)
}

/// How many 3D views are drawn for a frame.
fn count_views(job: &Value, frame: u32) -> usize {
    let report = inspect(&load(job), frame);
    let steps = report["plan"].as_array().unwrap();
    steps.iter().filter(|step| step["pass"] == "view").count()
}

#[test]
fn each_covers_exactly_its_frames_and_draws_a_second_stage_only_then() {
    for kind in ["dissolve", "wipe", "iris", "whip"] {
        let job = red_then_blue(kind);

        assert!(is_all(&draw(&job, 20), RED), "{kind}");
        assert!(!is_all(&draw(&job, 21), RED), "{kind}");
        assert!(!is_all(&draw(&job, 27), BLUE), "{kind}");
        assert!(is_all(&draw(&job, 28), BLUE), "{kind}");

        let view_counts = [19, 20, 27, 28].map(|frame| count_views(&job, frame));
        assert_eq!(view_counts, [1, 2, 2, 1], "{kind}");
    }
}

/// The colours at two pixels, half way through a transition.
fn half_way(kind: &str, places: [(u32, u32); 2]) -> [[u8; 4]; 2] {
    let picture = draw(&red_then_blue(kind), 24);
    places.map(|place| picture[place].0)
}

#[test]
fn half_way_each_has_its_own_shape() {
    let corner_and_middle = [(0, 0), (80, 45)];
    assert_eq!(
        half_way("dissolve", corner_and_middle),
        [HALF_RED_HALF_BLUE; 2]
    );
    assert_eq!(
        half_way("dip_to_black", corner_and_middle),
        [[0, 0, 100, 255]; 2]
    );
    assert_eq!(half_way("wipe", [(79, 0), (80, 89)]), [BLUE, RED]);
    assert_eq!(half_way("iris", [(124, 45), (127, 45)]), [BLUE, RED]);
    assert_eq!(half_way("whip", [(0, 0), (159, 0)]), [RED, BLUE]);

    // A whip is blurred along the pan, so each colour crosses the middle.
    let [left, right] = half_way("whip", [(74, 0), (86, 0)]);
    assert!(left[0] > right[0] && right[0] > 0, "{left:?} {right:?}");
    assert!(left[2] > 0, "{left:?}");
    assert_eq!([left[3], right[3]], [255; 2]);
}

#[test]
fn a_smash_cut_is_a_cut() {
    let mut job = red_then_blue("smash_cut");
    *transition(&mut job) = json!({"kind": "smash_cut"});

    assert!(is_all(&draw(&job, 19), RED));
    assert!(is_all(&draw(&job, 20), BLUE));
}

#[test]
fn a_fade_out_ends_on_true_black_and_what_follows_comes_up_from_it() {
    // Each of these would lift black, if the fade came before it.
    let post = json!({"grain": 0.3, "chromaticAberrationPx1080": 9, "grade": {"lift": 0.3}});

    // Some kinds have a pixel that the blue shot has not reached by half way.
    for (kind, unreached) in [
        ("dissolve", None),
        ("dip_to_black", None),
        ("wipe", Some((150, 0))),
        ("iris", Some((0, 0))),
        ("whip", Some((0, 0))),
    ] {
        for is_transparent in [false, true] {
            let mut job = red_then_blue(kind);
            job["output"]["transparent"] = json!(is_transparent);
            job["documents"]["style"] = json!({"post": post});
            let unfaded = draw(&job, 15);
            scene(&mut job)["shots"][0]["out"] = json!({"kind": "fade", "frames": 4});

            assert!(draw(&job, 15) == unfaded, "{kind}");
            assert!(!is_all(&draw(&job, 18), BLACK), "{kind}");
            assert!(is_all(&draw(&job, 19), BLACK), "{kind}");
            assert!(is_all(&draw(&job, 20), BLACK), "{kind}");

            let half_way = draw(&job, 24);
            assert!(
                half_way
                    .pixels()
                    .all(|pixel| pixel[0] < 130 && pixel[3] == 255),
                "{kind}: none of the red shot comes back"
            );
            if let Some(place) = unreached {
                assert_eq!(half_way[place].0, BLACK, "{kind}");
            }
        }
    }
}

#[test]
fn a_dissolve_to_nothing_fades_alpha_and_keeps_colour() {
    let mut job = red_then_blue("dissolve");
    job["output"]["transparent"] = json!(true);
    job["documents"]["sets"][1] = json!({"id": "blue"});

    assert!(is_all(&draw(&job, 24), [199, 0, 0, 128]));
}

#[test]
fn the_scene_that_is_left_plays_on_under_the_transition() {
    let mut job = studio(json!([{
        "id": "pip",
        "speech": [{"startFrame": 10, "text": "Wait, I have not finished!"}],
        "positionM": [{"frame": 0, "value": [2, 0, 0]}, {"frame": 60, "value": [0, 0, 0]}],
    }]));
    let uninterrupted = draw(&job, 24);
    let scenes = job["documents"]["timeline"]["scenes"].as_array_mut();
    scenes.unwrap().push(json!({
        "id": "two", "set": "studio", "startFrame": 20,
        "shots": [{"id": "b", "in": {"kind": "wipe", "frames": 20}}],
    }));

    let wiping = draw(&job, 24);

    // The wipe has not yet reached the right half, where Pip is.
    let right_half = |picture: &RgbaImage| crop_imm(picture, 320, 0, 320, 360).to_image();
    assert!(right_half(&wiping) == right_half(&uninterrupted));
}

#[test]
fn one_that_is_longer_than_its_shot_is_shortened_with_a_warning() {
    let mut job = red_then_blue("dissolve");
    transition(&mut job)["frames"] = json!(99);

    let player = load_warned(&job);

    assert_eq!(
        player.warnings()[0].path,
        "/documents/timeline/scenes/1/shots/0/in/frames"
    );
    let middle_of_shot = draw_on(&CPU, &player.evaluate(30).unwrap());
    assert!(is_all(&middle_of_shot, HALF_RED_HALF_BLUE));
}
