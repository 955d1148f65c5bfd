//! What an action does with the things that it is not told about.

use super::faults::first_fault;
use super::room::{Played, furnished, job_on, point_of};
use crate::support::{inspect, try_load};
use glam::Vec3Swizzles;
use reelwright_spec::doc::Posture;
use reelwright_spec::{Code, Overrides};
use serde_json::{Value, json};

fn errors_of(job: &Value) -> Vec<(Code, String)> {
    let problems = try_load(job, &Overrides::default()).err().unwrap();
    let errors = problems.errors.into_iter();
    errors.map(|error| (error.code, error.message)).collect()
}

#[test]
fn sitting_on_a_table_takes_its_chair_and_a_prop_on_it_is_laid_before_that() {
    let actors = json!([{"id": "juno", "actions": [{"do": "sit", "on": "table"}]}]);

    let played = Played::new(&furnished(actors, json!([{"id": "laptop", "on": "table"}])));

    let seated = played.at_end(0);
    assert!(seated.seat_b_m.unwrap() < 0.5 && seated.table.is_some());
    let laptop = &played.scene().props[0].start;
    assert!(laptop.base_m.x.abs() < 0.05 && laptop.base_m.z < 0.0);
    assert!((laptop.rotation() * glam::Vec3::Z).z < -0.99);
}

#[test]
fn a_car_fills_from_the_front_and_its_doors_are_opened_and_shut_on_the_way() {
    let actors = json!([
        {"id": "juno", "actions": [
            {"id": "drive", "do": "sit", "on": "car"},
            {"id": "leave", "do": "exit", "startFrame": "join.end"}
        ]},
        {"id": "dex", "actions": [{"id": "join", "do": "sit", "on": "car", "startFrame": "drive.end"}]}
    ]);

    let played = Played::new(&job_on(
        json!({"extends": "library:car", "id": "lay_by"}),
        actors,
        json!([]),
    ));

    assert_eq!(first_fault(&played.0), None);
    let aboard_frame = played.frames("join").end;
    let [driver_m, passenger_m] = [0, 1].map(|actor| played.state(actor, aboard_frame).position_m);
    assert!((driver_m.z - passenger_m.z).abs() < 0.2 && driver_m.x > passenger_m.x);
    for (door, action) in [("right", "drive"), ("left", "join"), ("right", "leave")] {
        let yaw_deg = |frame| played.yaw_deg(&format!("car.{door}_door"), frame).abs();
        let frames = played.frames(action);
        assert_eq!(yaw_deg(frames.end), 0.0, "{action}");
        assert!(
            frames.map(yaw_deg).any(|yaw_deg| yaw_deg > 60.0),
            "{action}"
        );
    }
}

#[test]
fn the_floor_can_be_sat_on_and_have_things_put_on_it() {
    let actions = json!([{"do": "put", "on": "floor"}, {"do": "sit", "on": "floor"}]);
    let actors = json!([{"id": "juno", "actions": actions}]);

    let played = Played::new(&furnished(actors, json!([{"id": "mug", "heldBy": "juno"}])));

    let (mug_m, holder) = played.prop(played.last_frame());
    let seated = played.at_end(0);
    assert!(holder.is_none() && mug_m.y.abs() < 0.01);
    assert!(mug_m.xz().distance(seated.position_m.xz()) < 1.0);
    assert_eq!(
        (seated.posture_b, seated.seat_b_m),
        (Posture::Sit, Some(0.0))
    );
}

#[test]
fn someone_can_sit_on_the_edge_of_a_bed_that_is_lain_on() {
    let actors = json!([
        {"id": "pip", "at": "bed"},
        {"id": "juno", "actions": [{"do": "sit", "on": "bed"}]}
    ]);

    let played = Played::new(&furnished(actors, json!([])));

    let postures = [0, 1].map(|actor| played.at_end(actor).posture_b);
    assert_eq!(postures, [Posture::Lie, Posture::Sit]);
}

#[test]
fn someone_who_lies_down_is_seen_from_the_side() {
    let actors =
        json!([{"id": "pip", "at": "bed", "actions": [{"do": "say", "text": "Good night."}]}]);

    let played = Played::new(&furnished(actors, json!([])));

    let camera_m = point_of(&inspect(&played.0, 0)["camera"]["positionM"]);
    let toward_camera = (camera_m - played.state(0, 0).position_m).xz().normalize();
    assert!(toward_camera.x.abs() > 0.7, "{toward_camera}");
}

#[test]
fn a_phone_stays_at_the_ear_for_the_whole_of_a_line() {
    let text = "Yes, hello. ".repeat(12);
    let actors = json!([{"id": "juno", "actions": [
        {"id": "call", "do": "say", "text": text, "gesture": "phone"}
    ]}]);

    let played = Played::new(&furnished(
        actors,
        json!([{"id": "phone", "heldBy": "juno"}]),
    ));

    assert_eq!(
        played.scene().actors[0].gestures[0].frames,
        played.frames("call")
    );
}

#[test]
fn an_action_with_nothing_to_say_or_to_drink_is_an_error() {
    let only = |action: Value| furnished(json!([{"id": "juno", "actions": [action]}]), json!([]));

    let silent = errors_of(&only(json!({"do": "say"})));
    let dry = errors_of(&only(json!({"do": "gesture", "gesture": "drink"})));

    assert_eq!(silent, [(Code::MissingField, "`say` needs `text`".into())]);
    assert!(dry[0].0 == Code::ImpossibleAction && dry[0].1.ends_with("it holds nothing"));
}

#[test]
fn a_wrong_subject_of_a_shot_is_one_error() {
    let mut job = furnished(
        json!([{"id": "juno", "actions": [{"do": "wait"}]}]),
        json!([]),
    );
    job["documents"]["timeline"]["scenes"][0]["shots"] =
        json!([{"id": "one", "camera": {"frame": {"subjects": ["juno"]}}}]);

    let errors = errors_of(&job);

    assert!(
        errors.len() == 1 && errors[0].1.ends_with("found `juno`"),
        "{errors:?}"
    );
}

#[test]
fn an_element_that_is_removed_takes_its_children_with_it() {
    let set = json!({"extends": "library:plain_room", "id": "room", "elements": [
        {"id": "right_wall", "remove": true}
    ]});

    let played = Played::new(&job_on(
        set,
        json!([{"id": "juno", "actions": [{"do": "wait"}]}]),
        json!([]),
    ));

    let has = |id| played.scene().set.element_index(id).is_some();
    assert_eq!(["clock", "shelf", "lamp"].map(has), [false, false, true]);
}

#[test]
fn a_door_and_its_handle_are_placed_alike_whatever_frame_was_asked_for_before() {
    let actors = json!([{"id": "juno", "actions": [{"id": "in", "do": "enter"}]}]);
    let played = Played::new(&furnished(actors, json!([])));
    let solved = played.0.show().solved_scene(0).unwrap();
    let in_turn = solved.sampler();

    for frame in played.frames("in").step_by(5) {
        let [reused, fresh] =
            [&in_turn, &solved.sampler()].map(|sampler| sampler.tracked_placing(frame));
        for index in 0..fresh.element_count() {
            assert_eq!(
                reused.nth(index).world_from_element,
                fresh.nth(index).world_from_element
            );
        }
    }
}
