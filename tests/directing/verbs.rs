//! What each verb comes to.

use super::faults::first_fault;
use super::room::{Played, furnished, job_on, point_of, room_with};
use crate::support::{Probe, add_element, in_world, inspect, scene};
use glam::{Vec3, Vec3Swizzles};
use reelwright_spec::doc::{Gait, Posture};
use reelwright_util::math::wrap_deg;
use serde_json::{Value, json};

const TABLE_TOP_M: f32 = 0.74;

/// Plays a job, in which nothing may slide, collide or jump.
fn played(job: &Value) -> Played {
    let played = Played::new(job);
    assert_eq!(first_fault(&played.0), None);
    played
}

fn solo(character: &str, actions: Value) -> Value {
    furnished(
        json!([{"id": character, "at": "left", "actions": actions}]),
        json!([{"id": "mug", "on": "table"}]),
    )
}

#[test]
fn go_curves_round_the_table_eases_at_both_ends_and_faces_as_the_mark_says() {
    let played = played(&solo(
        "juno",
        json!([{"id": "walk", "do": "go", "to": "mark:right"}]),
    ));

    let track = &played.scene().actors[0].position_m;
    let steps_m: Vec<_> = played
        .frames("walk")
        .map(|frame| track.at(frame + 1) - track.at(frame))
        .filter(|step_m| *step_m != Vec3::ZERO)
        .collect();
    let fastest_m = steps_m
        .iter()
        .map(|step_m| step_m.length())
        .fold(0.0, f32::max);
    assert!(
        steps_m[0].length() < fastest_m / 4.0 && steps_m.last().unwrap().length() < fastest_m / 4.0
    );
    assert!(
        steps_m
            .windows(2)
            .all(|pair| pair[0].angle_between(pair[1]).to_degrees() < 15.0)
    );
    assert!(
        played
            .frames("walk")
            .map(|frame| track.at(frame))
            .all(|at_m| at_m.x.abs() > 0.7 || at_m.z.abs() > 0.6)
    );
    assert!(played.at_end(0).position_m.distance(Vec3::X * 2.5) < 1e-3);
    assert!((played.at_end(0).facing_deg + 30.0).abs() < 1.0);
}

#[test]
fn people_stop_at_a_talking_distance_side_by_side_and_open_to_the_camera() {
    let actors = json!([
        {"id": "juno", "at": "left", "actions": [{"do": "go", "to": "dex"}]},
        {"id": "dex", "at": "centre"}
    ]);

    let played = played(&furnished(actors, json!([])));

    let [juno, dex] = [0, 1].map(|actor| played.at_end(actor));
    let apart_m = dex.position_m - juno.position_m;
    assert!(
        (1.0..1.6).contains(&apart_m.x) && apart_m.z.abs() < 0.3,
        "{apart_m}"
    );
    assert!((40.0..75.0).contains(&juno.facing_deg) && (-75.0..-40.0).contains(&dex.facing_deg));
}

#[test]
fn routes_go_up_stairs_and_ramps_with_the_feet_on_them() {
    for kit in ["kit.stairs", "kit.ramp"] {
        let mut set = room_with(vec![
            json!({
                "id": "stage", "piece": "prim.box", "positionM": [2, 0.35, -2], "sizeM": [3, 0.7, 2]
            }),
            json!({"id": "way_up", "piece": kit, "positionM": [2.5, 0, 0], "sizeM": [1.2, 0.7, 2]}),
        ]);
        set["marks"][2] = json!({"id": "up", "positionM": [1.2, 0.7, -2]});
        let actors = json!([
            {"id": "juno", "at": "left", "actions": [{"id": "climb", "do": "go", "to": "up"}]}
        ]);

        let played = played(&job_on(set, actors, json!([])));

        assert!(
            played
                .at_end(0)
                .position_m
                .distance(Vec3::new(1.2, 0.7, -2.0))
                < 0.01,
            "{kit}"
        );
        let solved = played.0.show().solved_scene(0).unwrap();
        let placing = solved.sampler().tracked_placing(0);
        for feet in played
            .frames("climb")
            .filter_map(|frame| played.state(0, frame).feet)
        {
            for foot in feet.iter().filter(|foot| foot.planted) {
                let gap_m = |nudge_m: f32| {
                    placing
                        .first_hit(
                            foot.path_m + Vec3::new(0.0, 0.5, nudge_m),
                            foot.path_m + Vec3::new(0.0, -0.5, nudge_m),
                        )
                        .map_or(1.0, |(_, floor_m)| (floor_m.y - foot.path_m.y).abs())
                };
                assert!(
                    [-0.05, 0.0, 0.05]
                        .map(gap_m)
                        .iter()
                        .any(|gap_m| *gap_m < 0.03),
                    "{kit}: {}",
                    foot.path_m
                );
            }
        }
    }
}

#[test]
fn enter_opens_the_door_passes_and_shuts_it_and_exit_leaves_by_it() {
    let actions = json!([
        {"do": "wait"}, {"id": "in", "do": "enter", "by": "element:door"}, {"do": "wait"},
        {"id": "out", "do": "exit"}
    ]);

    let played = played(&furnished(
        json!([{"id": "dex", "actions": actions}]),
        json!([]),
    ));

    let [entrance, exit] = ["in", "out"].map(|id| played.frames(id));
    assert!(
        !played.state(0, entrance.start - 2).visible && played.state(0, entrance.start + 2).visible
    );
    for frames in [&entrance, &exit] {
        let in_doorway = frames
            .clone()
            .find(|&frame| (played.state(0, frame).position_m.z + 3.0).abs() < 0.1)
            .unwrap();
        assert!(played.yaw_deg("door.leaf", in_doorway).abs() > 80.0);
        assert_eq!(played.yaw_deg("door.leaf", frames.end), 0.0);
    }
    assert!(played.state(0, entrance.end).position_m.z > 0.0);
    assert!(!played.at_end(0).visible);
}

#[test]
fn every_kind_of_rig_sits_lies_takes_gives_and_leaves() {
    for character in ["juno", "pip", "tess", "rivet", "dog"] {
        let actors = json!([
            {"id": character, "actions": [
                {"do": "enter"}, {"id": "sit", "do": "sit", "on": "sofa"},
                {"id": "lie", "do": "lie", "on": "bed"},
                {"id": "take", "do": "take", "prop": "ball"},
                {"id": "give", "do": "give", "to": "dex"}, {"do": "exit"}
            ]},
            {"id": "dex", "at": "centre"}
        ]);

        let played = played(&furnished(actors, json!([{"id": "ball", "on": "left"}])));

        let [seated, lying] = ["sit", "lie"].map(|id| played.state(0, played.frames(id).end - 1));
        assert_eq!(
            [seated.posture_b, lying.posture_b],
            [Posture::Sit, Posture::Lie],
            "{character}"
        );
        assert!(
            seated.position_m.x < -2.9 && (seated.facing_deg - 90.0).abs() < 5.0,
            "{character}"
        );
        assert!(
            lying.position_m.xz().distance([3.0, -1.9].into()) < 0.7
                && lying.seat_b_m.unwrap() > 0.3,
            "{character}"
        );
        assert_eq!(
            played.prop(played.frames("take").end).1.as_deref(),
            Some(character)
        );
        assert_eq!(played.prop(played.last_frame()).1.as_deref(), Some("dex"));
    }
}

#[test]
fn take_stands_up_walks_within_reach_and_looks_before_it_reaches() {
    let mut job = solo(
        "juno",
        json!([{"do": "wait"}, {"do": "take", "prop": "mug"}]),
    );
    scene(&mut job)["actors"][0]["at"] = json!("sofa");

    let played = played(&job);

    assert_eq!(played.state(0, 0).posture_b, Posture::Sit);
    let (mug_m, _) = played.prop(0);
    assert!((mug_m.y - TABLE_TOP_M).abs() < 0.01);
    let reaching = (0..)
        .map(|frame| played.state(0, frame))
        .find(|state| !state.holds.is_empty())
        .unwrap();
    assert_eq!(reaching.posture_b, Posture::Stand);
    assert!(reaching.look_weight > 0.9 && reaching.look_target_m.distance(mug_m) < 0.15);
    assert_eq!(played.prop(played.last_frame()).1.as_deref(), Some("juno"));
}

#[test]
fn a_prop_stays_where_it_is_put_dropped_or_thrown() {
    let actions = json!([
        {"id": "put", "do": "put", "prop": "mug", "on": "bed"},
        {"id": "away", "do": "go", "to": "centre"},
        {"id": "throw", "do": "throw", "prop": "mug", "to": "table"},
        {"id": "drop", "do": "drop", "prop": "mug"}, {"do": "go", "to": "left"}
    ]);

    let played = played(&solo("juno", actions));

    let after = |id| played.prop(played.frames(id).end + 2);
    assert!(after("put").0.x > 2.0 && after("put").0.y > 0.3);
    assert_eq!(after("away"), after("put"));
    assert!((after("throw").0.y - TABLE_TOP_M).abs() < 0.01 && after("throw").1.is_none());
    assert!(played.prop(played.frames("throw").end - 6).0.y > TABLE_TOP_M + 0.2);
    assert_eq!(played.prop(played.last_frame()), after("drop"));
}

#[test]
fn give_turns_the_other_to_take_it_and_a_throw_is_caught() {
    let actors = json!([
        {
            "id": "juno", "at": "left",
            "actions": [
                {"id": "give", "do": "give", "to": "actor:pip"},
                {"id": "back", "do": "go", "to": "left"}
            ]
        },
        {
            "id": "pip", "positionM": [0, 0, 2], "facingDeg": 90,
            "actions": [{"do": "throw", "to": "juno", "startFrame": "back.end"}]
        }
    ]);

    let played = played(&furnished(
        actors,
        json!([{"id": "ball", "heldBy": "juno"}]),
    ));

    let given = played.frames("give").end;
    assert!(played.state(1, given).facing_deg < -45.0);
    assert_eq!(
        [0, given, played.last_frame()].map(|frame| played.prop(frame).1.unwrap()),
        ["juno", "pip", "juno"]
    );
}

#[test]
fn a_seated_actor_has_its_hands_and_its_mug_on_the_table_and_tips_the_mug_to_drink() {
    let actions = json!([
        {"id": "sit", "do": "sit", "on": "chair"}, {"id": "rest", "do": "wait"},
        {"id": "sip", "do": "gesture", "gesture": "drink"}, {"id": "put", "do": "put"}
    ]);
    let mut job = solo("juno", actions);
    scene(&mut job)["props"] = json!([{"id": "mug", "heldBy": "juno"}]);

    let played = played(&job);

    let resting = played.frames("rest").end - 2;
    let posed = played.0.actors(resting).swap_remove(0);
    for palm_m in posed
        .pose
        .palms_m()
        .map(|palm_m| in_world(&posed.state, palm_m))
    {
        assert!(
            (TABLE_TOP_M..TABLE_TOP_M + 0.2).contains(&palm_m.y),
            "{palm_m}"
        );
    }
    assert!(played.prop(resting).0.y > TABLE_TOP_M - 0.01);
    let up_y = |frame| point_of(&inspect(&played.0, frame)["props"][0]["up"]).y;
    assert_eq!(up_y(resting), 1.0);
    assert!(
        played
            .frames("sip")
            .step_by(4)
            .any(|frame| up_y(frame) < 0.8)
    );
    assert_eq!(played.at_end(0).posture_b, Posture::Sit);
    assert!((played.prop(played.last_frame()).0.y - TABLE_TOP_M).abs() < 0.01);
}

#[test]
fn open_close_lean_turn_and_a_gait_do_as_they_say() {
    let actions = json!([
        {"id": "open", "do": "open", "element": "fridge"},
        {"id": "close", "do": "close", "element": "fridge"},
        {"id": "lean", "do": "lean", "on": "table"}, {"id": "turn", "do": "turn", "to": 170},
        {"id": "run", "do": "go", "to": "left", "gait": "run"}
    ]);

    let played = played(&solo("juno", actions));

    let widest_deg = |frame| {
        played
            .scene()
            .element_tracks
            .values()
            .map(|tracks| tracks.yaw_deg.as_ref().unwrap().at(frame).abs())
            .fold(0.0, f32::max)
    };
    assert!(
        widest_deg(played.frames("open").end) > 80.0
            && widest_deg(played.frames("close").end) == 0.0
    );
    let leaning = played.state(0, played.frames("lean").end - 1);
    assert!(
        leaning.posture_b == Posture::Lean
            && leaning.position_m.z.abs() < 0.8
            && leaning.position_m.x.abs() < 1.1
    );
    assert!(wrap_deg(played.state(0, played.frames("turn").end).facing_deg - 170.0).abs() < 15.0);
    assert!(
        played
            .frames("run")
            .any(|frame| played.state(0, frame).gait == Some(Gait::Run))
    );
}

#[test]
fn a_rider_goes_and_turns_with_its_mount_and_gets_off_where_that_stops() {
    let mut job = solo(
        "pip",
        json!([
            {"id": "board", "do": "ride", "on": "cart"},
            {"do": "stand", "startFrame": "board.end+60"}
        ]),
    );
    add_element(
        &mut job,
        json!({
            "id": "cart", "piece": "prim.box", "positionM": [-1.5, 0.2, 2], "sizeM": [0.5, 0.4, 0.5]
        }),
    );
    scene(&mut job)["elements"] = json!({"cart": {
        "positionM": [
            {"frame": "board.end", "value": [-1.5, 0.2, 2]},
            {"frame": "board.end+48", "value": [2, 0.2, 2]}
        ],
        "yawDeg": [{"frame": "board.end", "value": 0}, {"frame": "board.end+48", "value": 90}]
    }});

    let played = Played::new(&job);

    let arrived = played.state(0, played.frames("board").end + 52);
    assert!((arrived.position_m.x - 2.0).abs() < 0.25 && (arrived.facing_deg - 90.0).abs() < 2.0);
    assert!(
        played.at_end(0).posture_b == Posture::Stand
            && (2.25..2.8).contains(&played.at_end(0).position_m.x)
    );
}

#[test]
fn a_gesture_for_two_brings_them_together_whether_one_or_both_are_told() {
    for gesture in ["hug", "high_five", "shake_hands"] {
        let action = |target| json!([{"do": "gesture", "gesture": gesture, "target": target}]);
        for partners_actions in [json!([]), action("juno")] {
            let actors = json!([
                {"id": "juno", "at": "left", "actions": action("dex")},
                {"id": "dex", "at": "centre", "actions": partners_actions}
            ]);

            let played = played(&furnished(actors, json!([])));

            let [juno, dex] = [0, 1].map(|actor| &played.scene().actors[actor].gestures);
            assert!(
                juno.len() == 1 && dex.len() == 1 && juno[0].frames == dex[0].frames,
                "{gesture}"
            );
        }
    }
}

#[test]
fn a_longer_line_or_a_longer_walk_moves_all_that_follows_across_actors() {
    let reply_frame = |text: &str, to: &str| {
        let actors = json!([
            {
                "id": "juno", "at": "left",
                "actions": [
                    {"id": "ask", "do": "say", "text": text}, {"id": "walk", "do": "go", "to": to}
                ]
            },
            {
                "id": "dex", "at": "sofa",
                "speech": [{"id": "reply", "startFrame": "walk.end+6", "text": "Yes."}]
            }
        ]);
        let played = played(&furnished(actors, json!([])));
        assert_eq!(played.frames("walk").start, played.frames("ask").end);
        assert_eq!(
            played.scene().actors[1].lines[0].frames.start,
            played.frames("walk").end + 6
        );
        assert_eq!(inspect(&played.0, 0)["timing"]["actions"][1]["id"], "walk");
        played.frames("walk").end
    };

    assert!(
        reply_frame("Are you quite sure about that?", "centre")
            > reply_frame("Sure?", "centre") + 12
    );
    assert!(reply_frame("Sure?", "right") > reply_frame("Sure?", "centre") + 24);
}

#[test]
fn frames_sets_the_pace_and_an_action_waits_for_the_body_but_a_line_does_not() {
    let actions = json!([
        {"id": "walk", "do": "go", "to": "centre", "frames": 120},
        {"id": "talk", "do": "say", "text": "Wait.", "startFrame": 10},
        {"id": "sit", "do": "sit", "frames": "talk.end+200"}
    ]);

    let played = played(&solo("juno", actions));

    assert_eq!(
        [played.frames("walk"), played.frames("sit")],
        [0..120, 120..played.frames("talk").end + 200]
    );
    assert_eq!(played.frames("talk").start, 10);
    assert!(played.state(0, 90).move_speed_mps > 0.0);
}

#[test]
fn keys_that_are_written_by_hand_mix_with_actions() {
    let mut job = solo(
        "juno",
        json!([{"id": "walk", "do": "go", "to": "centre", "startFrame": 60}]),
    );
    scene(&mut job)["actors"][0]["at"] = Value::Null;
    scene(&mut job)["actors"][0]["positionM"] = json!([
        {"frame": 0, "value": [-2, 0, 3]}, {"frame": 48, "value": [-2, 0, 1]},
        {"frame": "walk.end+48", "value": [2, 0, 1.5]}
    ]);

    let played = played(&job);

    assert_eq!(played.state(0, 56).position_m, Vec3::new(-2.0, 0.0, 1.0));
    assert!(
        played.scene().actors[0]
            .position_m
            .at(played.frames("walk").end)
            .distance(Vec3::Z * 1.5)
            < 0.5
    );
    assert!((played.state(0, played.frames("walk").end + 36).facing_deg - 90.0).abs() < 5.0);
}

#[test]
fn two_whose_routes_cross_keep_out_of_each_others_way() {
    let actors = json!([
        {"id": "juno", "positionM": [-2, 0, 2], "actions": [{"do": "go", "to": [2, 0, 2]}]},
        {"id": "dex", "positionM": [0, 0, 3.8], "actions": [{"do": "go", "to": [0, 0, 0.9]}]},
        {"id": "pip", "positionM": [2, 0, 2.1], "actions": [{"do": "go", "to": [-2, 0, 2.1]}]}
    ]);

    let played = played(&furnished(actors, json!([])));

    assert!(played.at_end(0).position_m.x > 1.0 && played.at_end(2).position_m.x < -1.9);
}
