//! Transitions between two plain colours, whose every pixel is known.

use crate::support::*;
use image::RgbaImage;
use serde_json::{Value, json};

const RED: [u8; 4] = [200, 0, 0, 255];
const BLUE: [u8; 4] = [0, 0, 200, 255];
const BLACK: [u8; 4] = [0, 0, 0, 255];

/// Red for 20 frames and then blue, with a transition over frames 20 to 27.
fn red_then_blue(kind: &str) -> Value {
    let set =
        |id: &str, color: &str| json!({"id": id, "backdrop": {"kind": "color", "color": color}});
    json!({"output": {"width": 160, "height": 90}, "documents": {
        "sets": [set("red", "#c80000"), set("blue", "#0000c8")],
        "timeline": {"scenes": [
            {"id": "one", "set": "red", "frames": 20, "shots": [{"id": "a"}]},
            {"id": "two", "set": "blue", "frames": 20, "shots": [{"id": "b", "in": {"kind": kind, "frames": 8}}]}]}
    }})
}

fn is_all(picture: &RgbaImage, color: [u8; 4]) -> bool {
    picture.pixels().all(|pixel| pixel.0 == color)
}

#[test]
fn each_covers_exactly_its_frames_and_draws_a_second_stage_only_then() {
    for kind in ["dissolve", "wipe", "iris", "whip"] {
        let job = red_then_blue(kind);
        assert!(
            is_all(&draw(&job, 20), RED) && !is_all(&draw(&job, 21), RED),
            "{kind}"
        );
        assert!(
            !is_all(&draw(&job, 27), BLUE) && is_all(&draw(&job, 28), BLUE),
            "{kind}"
        );
        let views = |frame| {
            inspect(&load(&job), frame)["plan"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|step| step["pass"] == "view")
                .count()
        };
        assert_eq!([19, 20, 27, 28].map(views), [1, 2, 2, 1]);
    }
}

#[test]
fn half_way_each_has_its_own_shape() {
    let at = |kind: &str, places: [(u32, u32); 2]| {
        let picture = draw(&red_then_blue(kind), 24);
        places.map(|place| picture[place].0)
    };
    assert_eq!(at("dissolve", [(0, 0), (80, 45)]), [[100, 0, 100, 255]; 2]);
    assert_eq!(
        at("dip_to_black", [(0, 0), (80, 45)]),
        [[0, 0, 100, 255]; 2]
    );
    assert_eq!(at("wipe", [(79, 0), (80, 89)]), [BLUE, RED]);
    assert_eq!(at("iris", [(124, 45), (127, 45)]), [BLUE, RED]);
    assert_eq!(at("whip", [(0, 0), (159, 0)]), [RED, BLUE]);
    let [before, after] = at("whip", [(74, 0), (86, 0)]);
    assert!(
        before[0] > after[0] && after[0] > 0 && before[2] > 0 && [before[3], after[3]] == [255; 2],
        "it is blurred along the pan"
    );
}

#[test]
fn a_smash_cut_is_a_cut() {
    let mut job = red_then_blue("smash_cut");
    job["documents"]["timeline"]["scenes"][1]["shots"][0]["in"] = json!({"kind": "smash_cut"});
    assert!(is_all(&draw(&job, 19), RED) && is_all(&draw(&job, 20), BLUE));
}

#[test]
fn a_fade_out_ends_on_true_black_and_what_follows_comes_up_from_it() {
    for (kind, transparent) in ["dissolve", "dip_to_black", "wipe", "iris", "whip"]
        .into_iter()
        .flat_map(|kind| [(kind, false), (kind, true)])
    {
        let mut job = red_then_blue(kind);
        job["output"]["transparent"] = json!(transparent);
        job["documents"]["style"] =
            json!({"post": {"grain": 0.3, "chromaticAberrationPx1080": 9, "grade": {"lift": 0.3}}});
        let unfaded = draw(&job, 15);
        scene(&mut job)["shots"][0]["out"] = json!({"kind": "fade", "frames": 4});
        assert!(draw(&job, 15) == unfaded && !is_all(&draw(&job, 18), BLACK));
        assert!(
            is_all(&draw(&job, 19), BLACK) && is_all(&draw(&job, 20), BLACK),
            "{kind}"
        );
        let half_way = draw(&job, 24);
        assert!(
            half_way
                .pixels()
                .all(|pixel| pixel[0] < 130 && pixel[3] == 255),
            "{kind}: none of the red shot comes back"
        );
        let still_black = [("wipe", (150, 0)), ("iris", (0, 0)), ("whip", (0, 0))]
            .into_iter()
            .find(|known| known.0 == kind);
        assert!(
            still_black.is_none_or(|(_, place)| half_way[place].0 == BLACK),
            "{kind}"
        );
    }
}

#[test]
fn a_dissolve_to_nothing_fades_alpha_and_keeps_colour() {
    let mut job = red_then_blue("dissolve");
    (job["output"]["transparent"], job["documents"]["sets"][1]) =
        (json!(true), json!({"id": "blue"}));
    assert!(is_all(&draw(&job, 24), [199, 0, 0, 128]));
}

#[test]
fn the_scene_that_is_left_plays_on_under_the_transition() {
    let mut job = studio(
        json!([{"id": "pip", "speech": [{"startFrame": 10, "text": "Wait, I have not finished!"}],
        "positionM": [{"frame": 0, "value": [2, 0, 0]}, {"frame": 60, "value": [0, 0, 0]}]}]),
    );
    let unbroken = draw(&job, 24);
    let next = json!({"id": "two", "set": "studio", "startFrame": 20, "shots": [{"id": "b", "in": {"kind": "wipe", "frames": 20}}]});
    job["documents"]["timeline"]["scenes"]
        .as_array_mut()
        .unwrap()
        .push(next);
    let right_half =
        |picture: &RgbaImage| image::imageops::crop_imm(picture, 320, 0, 320, 360).to_image();
    assert!(right_half(&draw(&job, 24)) == right_half(&unbroken));
}

#[test]
fn one_that_is_longer_than_its_shot_is_shortened_with_a_warning() {
    let mut job = red_then_blue("dissolve");
    job["documents"]["timeline"]["scenes"][1]["shots"][0]["in"]["frames"] = json!(99);
    let player = load_warned(&job);
    assert_eq!(
        player.warnings()[0].path,
        "/documents/timeline/scenes/1/shots/0/in/frames"
    );
    assert!(is_all(
        &draw_on(&CPU, &player.evaluate(30).unwrap()),
        [100, 0, 100, 255]
    ));
}
