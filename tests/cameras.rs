//! Cameras that find their subjects, actors that face them, and other cuts.

use crate::random;
use crate::support::*;
use glam::{Vec2, Vec3};
use proptest::prelude::*;

use reelwright::Overrides;
use reelwright_character::{Joint, Side};
use reelwright_draw::art::Node;
use reelwright_draw::{Camera, Pass};
use reelwright_player::Player;
use reelwright_util::Seed;
use serde_json::{Value, json};

fn camera(player: &Player, frame: u32) -> Camera {
    let state = &inspect(player, frame)["camera"];
    let point = |key: &str| serde_json::from_value::<Vec3>(state[key].clone()).unwrap();
    Camera::aimed(
        point("positionM"),
        point("lookAtM"),
        0.0,
        state["lensMm"].as_f64().unwrap() as f32,
        player.show().output.size(),
    )
}

/// Where a point of an actor's head is, as shares of the frame from its top left.
fn on_frame(player: &Player, camera: &Camera, index: usize, frame: u32, in_head: Vec3) -> Vec2 {
    let (state, pose) = actor(player, index, frame);
    camera
        .pixel_of(in_world(&state, pose.character_from_head().transform_point3(in_head)))
        .expect("it is in front of the camera")
        / (camera.centre_px() * 2.0)
}

/// The height of an actor's head as a share of the frame's, however it is tilted to the camera.
fn head_share(player: &Player, camera: &Camera, index: usize, frame: u32) -> f32 {
    let (state, pose) = actor(player, index, frame);
    let range_m = (in_world(&state, pose.eye_m()) - camera.position_m).dot(camera.forward);
    pose.character_from_head().matrix3.y_axis.length() * camera.focal_px / range_m / camera.size.height as f32
}

fn is_inside(share: Vec2) -> bool {
    share.cmpge(Vec2::ZERO).all() && share.cmple(Vec2::ONE).all()
}

const EYES: Vec3 = Vec3::new(0.0, -0.025, 0.4);
/// The brow, the chin and the cheeks.
const FACE: [Vec3; 4] = [
    Vec3::new(0.0, 0.15, 0.4),
    Vec3::new(0.0, -0.48, 0.25),
    Vec3::new(0.3, -0.1, 0.25),
    Vec3::new(-0.3, -0.1, 0.25),
];

/// Two seeded characters who face each other; the first may walk, and change posture, in the shot.
fn pair(seed: u32, framing: Value, size: [u32; 2]) -> Value {
    let of = |name: &str| Seed(seed).named(name);
    let posture =
        |name: &str| ["stand", "stand", "sit", "crouch", "lean"][(of(name).unit() * 5.0) as usize];
    let stays = framing["subjects"].as_array().unwrap().len() > 1
        || !framing["over"].is_null()
        || of("moves").unit() < 0.6;
    let spot = [
        -of("apart").range(0.5, 0.9),
        0.0,
        of("depth").range(-0.4, 0.4),
    ];
    let first = match stays {
        true => json!({"positionM": spot, "posture": posture("first")}),
        false => json!({
            "positionM": [{"frame": 0, "value": [-2.2, 0, -0.8]}, {"frame": 30, "value": spot}],
            "posture": [{"frame": 0, "value": "stand"}, {"frame": 32, "value": posture("first"), "blendFrames": 10}],
        }),
    };
    let mut actors = [
        first,
        json!({"positionM": [0.6, 0, 0], "posture": posture("second")}),
    ];
    for (index, actor) in actors.iter_mut().enumerate() {
        let other = json!(format!("actor:{}", ["b", "a"][index]));
        (actor["id"], actor["character"]) = (
            json!(["a", "b"][index]),
            json!(format!("{}", 2 * seed + index as u32)),
        );
        (actor["facingDeg"], actor["look"]) = (other.clone(), other);
    }
    let mut job = studio(json!(actors));
    job["documents"]["characters"] =
        json!([random::character(2 * seed), random::character(2 * seed + 1)]);
    (
        job["output"],
        job["documents"]["timeline"]["durationFrames"],
    ) = (json!({"width": size[0], "height": size[1]}), json!(48));
    scene(&mut job)["shots"][0]["camera"] = json!({"frame": framing});
    job
}

fn aspects() -> impl Strategy<Value = [u32; 2]> {
    prop::sample::select(vec![[640, 360], [360, 640], [400, 400], [860, 360]])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_single_holds_the_face_at_the_size_asked_for(seed in 0..100_000u32, size in 0..5usize, aspect in aspects()) {
        let name = ["wide", "full", "medium", "close", "extreme_close"][size];
        let player = load(&pair(seed, json!({"subjects": ["actor:a"], "size": name}), aspect));
        for frame in [0, 9, 18, 27, 36, 47] {
            let (camera, (state, pose)) = (camera(&player, frame), actor(&player, 0, frame));
            let at = |in_head: Vec3| on_frame(&player, &camera, 0, frame, in_head);
            prop_assert!(FACE.into_iter().map(at).all(is_inside), "frame {frame}: {:?}", FACE.map(at));
            let share = |point_m: Vec3| camera.pixel_of(in_world(&state, point_m)).unwrap() / (camera.centre_px() * 2.0);
            let (head, crown, hips) = (head_share(&player, &camera, 0, frame), at(Vec3::Y * 0.5).y, share(pose.hips_m()).y);
            let feet = Side::BOTH.map(|side| share(pose.joint_m(Joint::Heel(side))));
            let height = feet[0].y.max(feet[1].y) - crown;
            // A tall frame cannot be filled by a face and still hold its cheeks, nor by a crouch and hold its knees.
            let (narrow, stands) = (aspect[0] < aspect[1], state.posture_b == reelwright_spec::doc::Posture::Stand);
            let is_right = match name {
                "wide" => feet.into_iter().all(is_inside) && height < 0.65 && (height > 0.33 || !stands),
                "full" => feet.into_iter().all(is_inside) && crown > 0.0 && height > if stands { 0.62 } else { 0.4 },
                "medium" => (0.16..0.36).contains(&head) && crown > 0.0 && (0.65..1.15).contains(&hips),
                "close" => (0.3..0.46).contains(&head) && crown > 0.0,
                _ => head > if narrow { 0.5 } else { 0.65 },
            };
            prop_assert!(is_right, "{name} on frame {frame}: head {head}, crown {crown}, hips {hips}, height {height}");
            prop_assert!(size < 2 || frame < 47 || (0.24..0.45).contains(&at(EYES).y), "eyes at {}", at(EYES).y);
        }
    }

    #[test]
    fn two_shots_and_over_the_shoulders_hold_their_faces(seed in 0..100_000u32, size in 0..4usize, over: bool, aspect in aspects()) {
        let name = ["wide", "full", "medium", "close"][if over { 2 + size % 2 } else { size }];
        let mut framing = json!({"subjects": ["actor:a", "actor:b"], "size": name});
        if over {
            (framing["subjects"], framing["over"]) = (json!(["actor:a"]), json!("actor:b"));
        }
        let mut job = pair(seed, framing, aspect);
        // Lines make the staging check say so if either face is hidden.
        (0..2 - usize::from(over)).for_each(|index| scene(&mut job)["actors"][index]["speech"] = json!([{"startFrame": 0, "frames": 48}]));
        let player = load(&job);
        let camera = camera(&player, 24);
        let at = |index: usize, in_head: Vec3| on_frame(&player, &camera, index, 24, in_head);
        prop_assert!((0..2 - usize::from(over)).all(|index| FACE.into_iter().all(|point| is_inside(at(index, point)))));
        let heads = [0, 1].map(|index| head_share(&player, &camera, index, 24));
        if over {
            let range_m = |index: usize| actor(&player, index, 24).0.position_m.distance(camera.position_m);
            prop_assert!(range_m(1) < range_m(0) && (-0.15..1.15).contains(&at(1, Vec3::ZERO).x), "{}", at(1, Vec3::ZERO));
            prop_assert!((if name == "close" { 0.3..0.46 } else { 0.16..0.36 }).contains(&heads[0]), "{name}: {heads:?}");
        } else {
            // It is no wider than was asked for, unless the two of them span the frame.
            let head_across = heads[0].max(heads[1]) * (aspect[1] as f32 / aspect[0] as f32).max(1.0);
            let spans = (at(0, Vec3::ZERO) - at(1, Vec3::ZERO)).abs().max_element() + head_across > 0.62;
            prop_assert!(spans || heads[0].max(heads[1]) > [0.07, 0.11, 0.16, 0.3][size], "{name}: {heads:?}");
        }
    }
}

fn conversation(shots: Value) -> Value {
    let speaker = |id: &str, x: f32, other: &str, start: u32| {
        json!({"id": id, "positionM": [x, 0, 0],
        "facingDeg": other, "look": other, "speech": [{"startFrame": start, "frames": 60}]})
    };
    let mut job = studio(json!([
        speaker("juno", -0.7, "actor:otto", 10),
        speaker("otto", 0.7, "actor:juno", 90)
    ]));
    scene(&mut job)["shots"] = shots;
    job
}

#[test]
fn singles_leave_look_room_and_keep_to_the_side_of_the_line_that_the_scene_began_on() {
    for side in [1.0, -1.0] {
        let single = |id: &str, start: u32| {
            json!({"id": id, "startFrame": start,
            "camera": {"frame": {"subjects": [format!("actor:{id}")]}}})
        };
        let player = load(&conversation(
            json!([{"id": "both", "camera": {"positionM": [0, 1.5, 5.0 * side]}}, single("juno", 8), single("otto", 80)]),
        ));
        for (index, frame, looks_right) in [(0, 30, side > 0.0), (1, 100, side < 0.0)] {
            let camera = camera(&player, frame);
            assert!(camera.position_m.z * side > 0.0);
            assert_eq!(
                on_frame(&player, &camera, index, frame, EYES).x < 0.47,
                looks_right
            );
        }
    }
}

#[test]
fn a_shot_steps_round_what_is_in_its_way() {
    let mut job = conversation(
        json!([{"id": "juno", "allow": ["staging.speaker_off_screen"], "camera": {"frame": {"subjects": ["actor:juno"]}}}]),
    );
    let open = camera(&load(&job), 0);
    let between_m = open.position_m.lerp(Vec3::new(-0.7, 1.5, 0.0), 0.4);
    add_element(
        &mut job,
        json!({"id": "pillar", "piece": "prim.box", "positionM": between_m, "sizeM": [0.6, 4, 0.6]}),
    );
    // Loading it fails if the staging check finds her hidden.
    assert!(camera(&load(&job), 0).position_m.distance(open.position_m) > 0.3);
}

#[test]
fn follow_and_look_at_go_with_a_walker_smoothly() {
    let path = json!([{"frame": 24, "value": [0, 0, 0]}, {"frame": 120, "value": [4, 0, 0]}]);
    let with = |camera: Value| {
        let mut job = studio(json!([{"id": "plain", "positionM": path}]));
        scene(&mut job)["shots"][0]["camera"] = camera;
        load(&job)
    };
    let following = with(
        json!({"follow": {"target": "actor:plain", "offsetM": [0, 0.5, 3], "smoothFrames": 12}}),
    );
    let places_m: Vec<_> = (0..140)
        .step_by(2)
        .map(|frame| camera(&following, frame).position_m)
        .collect();
    let eye_m =
        serde_json::from_value::<Vec3>(inspect(&following, 72)["actors"][0]["eyeM"].clone())
            .unwrap();
    assert!(places_m[36].distance(eye_m + Vec3::new(0.0, 0.5, 3.0)) < 0.04);
    assert!(
        places_m
            .windows(3)
            .all(|three| (three[0] - 2.0 * three[1] + three[2]).length() < 0.02)
    );
    let watching = with(json!({"positionM": [2, 1.5, 5], "lookAt": "actor:plain"}));
    assert!([0, 60, 130].into_iter().all(|frame| {
        on_frame(&watching, &camera(&watching, frame), 0, frame, EYES).distance(Vec2::splat(0.5))
            < 0.02
    }));
}

#[test]
fn a_lens_can_be_fitted_to_the_height() {
    let mut job = studio(json!([]));
    scene(&mut job)["shots"][0]["camera"] = json!({"lensMm": 24, "fit": "height"});
    assert!((camera(&load(&job), 0).focal_px - 360.0).abs() < 0.01);
}

#[test]
fn an_actor_turns_to_a_target_in_its_own_time_and_keeps_facing_it() {
    let facing = json!([{"frame": 0, "value": 0}, {"frame": 20, "value": "actor:pip"}, {"frame": 200, "value": [0, 0, -5]}]);
    let path = json!([{"frame": 60, "value": [3, 0, 0]}, {"frame": 140, "value": [3, 0, 3]}]);
    let player = load(&studio(
        json!([{"id": "plain", "facingDeg": facing}, {"id": "pip", "positionM": path}]),
    ));
    let angles_deg: Vec<_> = (0..240)
        .map(|frame| actor(&player, 0, frame).0.facing_deg)
        .collect();
    assert!(
        angles_deg[20] == 0.0 && (10.0..80.0).contains(&angles_deg[25]) && angles_deg[40] == 90.0
    );
    assert!((angles_deg[180] - 45.0).abs() <= 14.0 && angles_deg[239].abs() == 180.0);
    assert!(
        angles_deg
            .windows(2)
            .all(|pair| reelwright_util::math::wrap_deg(pair[1] - pair[0]).abs() < 20.0)
    );
    assert!(actor(&player, 0, 25).0.feet.is_some());
}

fn tall(job: &Value) -> Player {
    let mut overrides = Overrides::default();
    overrides.variant = Some("tall".into());
    load_with(job, &overrides)
}

#[test]
fn the_directed_example_is_short_has_no_geometry_or_arithmetic_and_no_warning_in_either_cut() {
    let text = reelwright_library::text("shows", "interview").unwrap();
    let (mut job, mut numbered) = (show("interview"), 0);
    for key in ["\"frame\": ", "\"startFrame\": ", "\"frames\": "] {
        numbered += text
            .split(key)
            .skip(1)
            .filter(|rest| rest.starts_with(|first: char| ('1'..='9').contains(&first)))
            .count();
    }
    assert!(
        text.lines().count() < 120 && numbered == 1,
        "only the first line of dialogue has a frame number"
    );
    let shots = scene(&mut job)["shots"].as_array().unwrap().clone();
    assert!(
        shots.len() == 5
            && shots
                .iter()
                .all(|shot| shot["camera"].as_object().unwrap().keys().eq(["frame"]))
    );
    load(&job);
    assert_eq!(tall(&job).warnings(), []);
}

#[test]
fn ink_in_a_variant_keeps_its_proportion_to_the_characters() {
    let ink_per_metre = |player: &Player, frame: u32| {
        let Pass::Art { art, .. } = &player.evaluate(frame).unwrap().passes[0] else {
            panic!("a card is drawn first")
        };
        let Node::Group(contour) = &art.root.nodes[0] else {
            panic!("the contour is drawn first")
        };
        let Node::Stroke { width_px, .. } = contour.nodes[0] else {
            panic!("the contour is all strokes")
        };
        width_px / art.px_per_unit
    };
    let mut job = conversation(json!([{"id": "by hand"}, {"id": "solved", "startFrame": 80,
            "camera": {"frame": {"subjects": ["actor:otto"], "size": "close"}}}]));
    job["variants"] = json!({"tall": {"output": {"width": 360, "height": 640}, "shots": {"by hand": {"camera": {"lensMm": 60}}}}});
    scene(&mut job)["actors"].as_array_mut().unwrap().reverse();
    let (main, tall) = (load(&job), tall(&job));
    assert_eq!(inspect(&tall, 0)["camera"]["lensMm"], 60.0);
    assert!(tall.show().output.dir.ends_with("out/tall"));
    for frame in [40, 160] {
        assert!(
            (ink_per_metre(&tall, frame) / ink_per_metre(&main, frame) - 1.0).abs() < 0.08,
            "frame {frame}"
        );
    }
}
