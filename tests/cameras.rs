//! Cameras that find their subjects, actors that face them, and variants of a job in other shapes.
//!
//! A *single* is a shot of one actor, and a *two-shot* holds two. An *over-the-shoulder* shot looks
//! past one at the other. Places in the frame are shares of its width and height, from its top
//! left. *Head space* has its origin in the middle of the head, with +Y up and +Z ahead, and its
//! unit is the height from chin to crown.

use crate::random;
use crate::support::{
    Probe, actor, add_element, in_world, inspect, load, load_with, scene, seeded, show, studio,
};
use glam::{Vec2, Vec3};
use proptest::prelude::*;
use reelwright::Overrides;
use reelwright_character::{ActorState, Joint, Pose, Side};
use reelwright_draw::art::Node;
use reelwright_draw::{Camera, Pass};
use reelwright_player::Player;
use reelwright_spec::doc::Posture;
use reelwright_util::Seed;
use reelwright_util::math::wrap_deg;
use serde_json::{Value, json};
use std::ops::Range;

/// The point between the eyes, in head space.
const EYES: Vec3 = Vec3::new(0.0, -0.025, 0.4);
/// The brow, the chin and the cheeks, in head space.
const FACE: [Vec3; 4] = [
    Vec3::new(0.0, 0.15, 0.4),
    Vec3::new(0.0, -0.48, 0.25),
    Vec3::new(0.3, -0.1, 0.25),
    Vec3::new(-0.3, -0.1, 0.25),
];

/// The sizes of shot, from the widest.
const SHOT_SIZES: [&str; 5] = ["wide", "full", "medium", "close", "extreme_close"];
/// The share of the frame's height that a head fills in a medium shot, and in a close one.
const MEDIUM_HEAD: Range<f32> = 0.16..0.36;
const CLOSE_HEAD: Range<f32> = 0.3..0.46;

fn vector(value: &Value) -> Vec3 {
    serde_json::from_value(value.clone()).unwrap()
}

/// The camera of a frame, as `inspect` reports it.
fn camera_at(player: &Player, frame: u32) -> Camera {
    let report = &inspect(player, frame)["camera"];
    let position_m = vector(&report["positionM"]);
    let look_at_m = vector(&report["lookAtM"]);
    let lens_mm = report["lensMm"].as_f64().unwrap() as f32;
    Camera::aimed(
        position_m,
        look_at_m,
        0.0,
        lens_mm,
        player.show().output.size(),
    )
}

fn is_in_frame(place: Vec2) -> bool {
    place.cmpge(Vec2::ZERO).all() && place.cmple(Vec2::ONE).all()
}

/// One actor, as the camera sees it on one frame.
struct Subject {
    camera: Camera,
    state: ActorState,
    pose: Pose,
}

impl Subject {
    fn new(player: &Player, index: usize, frame: u32) -> Subject {
        let camera = camera_at(player, frame);
        let (state, pose) = actor(player, index, frame);
        Subject {
            camera,
            state,
            pose,
        }
    }

    /// The place in the frame of a point of its pose.
    fn place_of(&self, point_m: Vec3) -> Vec2 {
        let pixel = self.camera.pixel_of(in_world(&self.state, point_m));
        pixel.expect("it is in front of the camera") / (self.camera.centre_px() * 2.0)
    }

    /// The place in the frame of a point in head space.
    fn place_of_head(&self, in_head: Vec3) -> Vec2 {
        self.place_of(self.pose.character_from_head().transform_point3(in_head))
    }

    /// The height of its head as a share of the frame's, however it is tilted to the camera.
    fn head_share(&self) -> f32 {
        let camera = &self.camera;
        let eye_m = in_world(&self.state, self.pose.eye_m());
        let depth_m = (eye_m - camera.position_m).dot(camera.forward);
        let head_m = self.pose.character_from_head().matrix3.y_axis.length();
        head_m * camera.focal_px / depth_m / camera.size.height as f32
    }

    fn distance_m(&self) -> f32 {
        self.state.position_m.distance(self.camera.position_m)
    }

    #[track_caller]
    fn assert_face_is_in_frame(&self) {
        let places = FACE.map(|point| self.place_of_head(point));
        let frame = self.state.frame;
        assert!(
            places.into_iter().all(is_in_frame),
            "frame {frame}: {places:?}"
        );
    }

    /// Checks that it fills as much of the frame as a single of this size should.
    fn assert_is_framed_as(&self, shot_size: &str) {
        let head = self.head_share();
        let crown = self.place_of_head(Vec3::Y * 0.5).y;
        let hips = self.place_of(self.pose.hips_m()).y;
        let heels = Side::BOTH.map(|side| self.place_of(self.pose.joint_m(Joint::Heel(side))));
        let height = heels[0].y.max(heels[1].y) - crown;
        let shows_feet = heels.into_iter().all(is_in_frame);
        let shows_crown = crown > 0.0;

        // A tall frame cannot be filled by a face and still hold its cheeks, nor by a crouch and
        // hold its knees.
        let is_tall = self.camera.size.width < self.camera.size.height;
        let stands = self.state.posture_b == Posture::Stand;
        let is_right = match shot_size {
            "wide" => shows_feet && height < 0.65 && (height > 0.33 || !stands),
            "full" => shows_feet && shows_crown && height > if stands { 0.62 } else { 0.4 },
            "medium" => MEDIUM_HEAD.contains(&head) && shows_crown && (0.65..1.15).contains(&hips),
            "close" => CLOSE_HEAD.contains(&head) && shows_crown,
            _ => head > if is_tall { 0.5 } else { 0.65 },
        };

        let frame = self.state.frame;
        assert!(
            is_right,
            "{shot_size}, frame {frame}: head {head}, crown {crown}, hips {hips}, height {height}"
        );
    }
}

/// Two characters made from a seed, who play the actors `a` and `b` and face each other for 48
/// frames. When `a` is framed alone, it may walk in and then change its posture.
fn pair(seed: u32, framing: Value, [width, height]: [u32; 2]) -> Value {
    let seed_for = |name: &str| Seed(seed).named(name);
    let postures = ["stand", "stand", "sit", "crouch", "lean"];
    let posture = |name: &str| postures[(seed_for(name).unit() * 5.0) as usize];
    let spot_m = [
        -seed_for("apart").range(0.5, 0.9),
        0.0,
        seed_for("depth").range(-0.4, 0.4),
    ];

    let frames_both = framing["subjects"].as_array().unwrap().len() > 1;
    let stays = frames_both || !framing["over"].is_null() || seed_for("moves").unit() < 0.6;
    let first = if stays {
        json!({"positionM": spot_m, "posture": posture("first")})
    } else {
        json!({
            "positionM": [{"frame": 0, "value": [-2.2, 0, -0.8]}, {"frame": 30, "value": spot_m}],
            "posture": [
                {"frame": 0, "value": "stand"},
                {"frame": 32, "value": posture("first"), "blendFrames": 10},
            ],
        })
    };
    let second = json!({"positionM": [0.6, 0, 0], "posture": posture("second")});

    let characters = [2 * seed, 2 * seed + 1].map(random::character);
    let mut actors = [first, second];
    for (index, (id, other)) in [("a", "actor:b"), ("b", "actor:a")].into_iter().enumerate() {
        let actor = &mut actors[index];
        actor["id"] = json!(id);
        actor["character"] = characters[index]["id"].clone();
        actor["facingDeg"] = json!(other);
        actor["look"] = json!(other);
    }

    let mut job = studio(json!(actors));
    job["output"] = json!({"width": width, "height": height});
    job["documents"]["characters"] = json!(characters);
    job["documents"]["timeline"]["durationFrames"] = json!(48);
    scene(&mut job)["shots"][0]["camera"] = json!({"frame": framing});
    job
}

/// Gives an actor of a [`pair`] a line, so that loading warns if its face is hidden.
fn add_speech(job: &mut Value, index: usize) {
    scene(job)["actors"][index]["speech"] = json!([{"startFrame": 0, "frames": 48}]);
}

fn check_single(seed: u32, size_index: usize, frame_size: [u32; 2]) {
    let shot_size = SHOT_SIZES[size_index];
    let framing = json!({"subjects": ["actor:a"], "size": shot_size});
    let player = load(&pair(seed, framing, frame_size));

    for frame in [0, 9, 18, 27, 36, 47] {
        let subject = Subject::new(&player, 0, frame);
        subject.assert_face_is_in_frame();
        subject.assert_is_framed_as(shot_size);
    }

    // Once the actor has settled, a medium or closer shot has the eyes about a third of the way
    // down.
    if size_index >= 2 {
        let eyes = Subject::new(&player, 0, 47).place_of_head(EYES).y;
        assert!((0.24..0.45).contains(&eyes), "eyes at {eyes}");
    }
}

fn check_two_shot(seed: u32, size_index: usize, frame_size: [u32; 2]) {
    let shot_size = SHOT_SIZES[size_index];
    let framing = json!({"subjects": ["actor:a", "actor:b"], "size": shot_size});
    let mut job = pair(seed, framing, frame_size);
    add_speech(&mut job, 0);
    add_speech(&mut job, 1);
    let player = load(&job);

    let [first, second] = [0, 1].map(|index| Subject::new(&player, index, 24));

    first.assert_face_is_in_frame();
    second.assert_face_is_in_frame();

    // The shot is no wider than was asked for, unless the two of them span the frame.
    let head = first.head_share().max(second.head_share());
    let head_across = head * (frame_size[1] as f32 / frame_size[0] as f32).max(1.0);
    let apart = first.place_of_head(Vec3::ZERO) - second.place_of_head(Vec3::ZERO);
    let spans_frame = apart.abs().max_element() + head_across > 0.62;
    let least_head = [0.07, 0.11, 0.16, 0.3][size_index];
    assert!(spans_frame || head > least_head, "{shot_size}: {head}");
}

fn check_over_the_shoulder(seed: u32, shot_size: &str, frame_size: [u32; 2]) {
    let framing = json!({"subjects": ["actor:a"], "size": shot_size, "over": "actor:b"});
    let mut job = pair(seed, framing, frame_size);
    add_speech(&mut job, 0);
    let player = load(&job);

    let [far, near] = [0, 1].map(|index| Subject::new(&player, index, 24));

    far.assert_face_is_in_frame();
    assert!(near.distance_m() < far.distance_m());
    let near_head = near.place_of_head(Vec3::ZERO);
    assert!((-0.15..1.15).contains(&near_head.x), "{near_head}");

    let head = far.head_share();
    let expected = if shot_size == "close" {
        CLOSE_HEAD
    } else {
        MEDIUM_HEAD
    };
    assert!(expected.contains(&head), "{shot_size}: {head}");
}

fn frame_sizes() -> impl Strategy<Value = [u32; 2]> {
    prop::sample::select(vec![[640, 360], [360, 640], [400, 400], [860, 360]])
}

proptest! {
    #![proptest_config(seeded(120))]

    #[test]
    fn a_single_holds_the_face_at_the_size_asked_for(
        seed in 0..100_000u32,
        size_index in 0..5usize,
        frame_size in frame_sizes(),
    ) {
        check_single(seed, size_index, frame_size);
    }

    #[test]
    fn two_shots_and_over_the_shoulders_hold_their_faces(
        seed in 0..100_000u32,
        size_index in 0..4usize,
        is_over_the_shoulder: bool,
        frame_size in frame_sizes(),
    ) {
        if is_over_the_shoulder {
            check_over_the_shoulder(seed, ["medium", "close"][size_index % 2], frame_size);
        } else {
            check_two_shot(seed, size_index, frame_size);
        }
    }
}

/// Juno, on the left, speaks from frame 10. Otto, on the right, answers from frame 90.
fn conversation(shots: Value) -> Value {
    let speaker = |id: &str, x_m: f32, other: &str, start_frame: u32| {
        json!({
            "id": id, "positionM": [x_m, 0, 0], "facingDeg": other, "look": other,
            "speech": [{"startFrame": start_frame, "frames": 60}],
        })
    };
    let juno = speaker("juno", -0.7, "actor:otto", 10);
    let otto = speaker("otto", 0.7, "actor:juno", 90);

    let mut job = studio(json!([juno, otto]));
    scene(&mut job)["shots"] = shots;
    job
}

/// *Look room* is space in front of a face. *The line* runs through both actors.
#[test]
fn singles_leave_look_room_and_keep_to_the_side_of_the_line_that_the_scene_began_on() {
    for side in [1.0, -1.0] {
        let player = load(&conversation(json!([
            {"id": "both", "camera": {"positionM": [0, 1.5, 5.0 * side]}},
            {"id": "juno", "startFrame": 8, "camera": {"frame": {"subjects": ["actor:juno"]}}},
            {"id": "otto", "startFrame": 80, "camera": {"frame": {"subjects": ["actor:otto"]}}},
        ])));

        for (index, frame, looks_right) in [(0, 30, side > 0.0), (1, 100, side < 0.0)] {
            let subject = Subject::new(&player, index, frame);
            let is_on_the_left = subject.place_of_head(EYES).x < 0.47;

            assert!(subject.camera.position_m.z * side > 0.0);
            assert_eq!(is_on_the_left, looks_right);
        }
    }
}

#[test]
fn a_shot_steps_round_what_is_in_its_way() {
    let mut job = conversation(json!([{
        "id": "juno",
        "allow": ["staging.speaker_off_screen"],
        "camera": {"frame": {"subjects": ["actor:juno"]}},
    }]));
    let unblocked_m = camera_at(&load(&job), 0).position_m;
    let between_m = unblocked_m.lerp(Vec3::new(-0.7, 1.5, 0.0), 0.4);
    let pillar = json!({
        "id": "pillar", "piece": "prim.box", "positionM": between_m, "sizeM": [0.6, 4, 0.6],
    });
    add_element(&mut job, pillar);

    // `load` fails on any warning, such as that Juno is hidden.
    let moved_m = camera_at(&load(&job), 0).position_m;

    assert!(moved_m.distance(unblocked_m) > 0.3);
}

#[test]
fn follow_and_look_at_go_with_a_walker_smoothly() {
    let path = json!([{"frame": 24, "value": [0, 0, 0]}, {"frame": 120, "value": [4, 0, 0]}]);
    let load_with_camera = |camera: Value| {
        let mut job = studio(json!([{"id": "plain", "positionM": path}]));
        scene(&mut job)["shots"][0]["camera"] = camera;
        load(&job)
    };

    let following = load_with_camera(json!({
        "follow": {"target": "actor:plain", "offsetM": [0, 0.5, 3], "smoothFrames": 12},
    }));
    let camera_m = |frame| camera_at(&following, frame).position_m;
    let eye_m = vector(&inspect(&following, 72)["actors"][0]["eyeM"]);
    assert!(camera_m(72).distance(eye_m + Vec3::new(0.0, 0.5, 3.0)) < 0.04);

    let track_m: Vec<_> = (0..140).step_by(2).map(camera_m).collect();
    for three in track_m.windows(3) {
        let second_difference_m = three[0] - 2.0 * three[1] + three[2];
        assert!(second_difference_m.length() < 0.02);
    }

    let watching = load_with_camera(json!({"positionM": [2, 1.5, 5], "lookAt": "actor:plain"}));
    for frame in [0, 60, 130] {
        let eyes = Subject::new(&watching, 0, frame).place_of_head(EYES);
        assert!(eyes.distance(Vec2::splat(0.5)) < 0.02, "frame {frame}");
    }
}

#[test]
fn a_lens_can_be_fitted_to_the_height() {
    let mut job = studio(json!([]));
    scene(&mut job)["shots"][0]["camera"] = json!({"lensMm": 24, "fit": "height"});

    let camera = camera_at(&load(&job), 0);

    assert!((camera.focal_px - 360.0).abs() < 0.01);
}

#[test]
fn an_actor_turns_to_a_target_in_its_own_time_and_keeps_facing_it() {
    let facing = json!([
        {"frame": 0, "value": 0},
        {"frame": 20, "value": "actor:pip"},
        {"frame": 200, "value": [0, 0, -5]},
    ]);
    let path = json!([{"frame": 60, "value": [3, 0, 0]}, {"frame": 140, "value": [3, 0, 3]}]);
    let actors = json!([{"id": "plain", "facingDeg": facing}, {"id": "pip", "positionM": path}]);
    let player = load(&studio(actors));

    let states: Vec<_> = (0..240).map(|frame| actor(&player, 0, frame).0).collect();

    assert_eq!(states[20].facing_deg, 0.0);
    assert!((10.0..80.0).contains(&states[25].facing_deg));
    assert!(states[25].feet.is_some(), "the turn is stepped");
    assert_eq!(states[40].facing_deg, 90.0);
    assert!((states[180].facing_deg - 45.0).abs() <= 14.0);
    assert_eq!(states[239].facing_deg.abs(), 180.0);
    for pair in states.windows(2) {
        assert!(wrap_deg(pair[1].facing_deg - pair[0].facing_deg).abs() < 20.0);
    }
}

/// Loads the variant of a job that is called `tall`.
fn load_tall(job: &Value) -> Player {
    let mut overrides = Overrides::default();
    overrides.variant = Some("tall".into());
    load_with(job, &overrides)
}

/// How many times and lengths in a job's text are numbers other than 0, and not cues.
fn count_frame_numbers(text: &str) -> usize {
    let mut count = 0;
    for key in ["\"frame\": ", "\"startFrame\": ", "\"frames\": "] {
        for after_key in text.split(key).skip(1) {
            count += usize::from(after_key.starts_with(|first| matches!(first, '1'..='9')));
        }
    }
    count
}

#[test]
fn the_directed_example_is_short_has_no_geometry_or_arithmetic_and_no_warning_in_either_cut() {
    let text = reelwright_library::text("shows", "interview").unwrap();
    assert!(text.lines().count() < 120);
    assert_eq!(
        count_frame_numbers(text),
        1,
        "only the first line of dialogue has a frame number"
    );

    let mut job = show("interview");
    let shots = scene(&mut job)["shots"].as_array().unwrap();
    assert_eq!(shots.len(), 5);
    for shot in shots {
        assert!(shot["camera"].as_object().unwrap().keys().eq(["frame"]));
    }

    // `load` fails on any warning.
    load(&job);
    assert_eq!(load_tall(&job).warnings(), []);
}

/// The width of the line round the first character that is drawn, in that character's own metres.
fn contour_width_m(player: &Player, frame: u32) -> f32 {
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
}

#[test]
fn ink_in_a_variant_keeps_its_proportion_to_the_characters() {
    let close_up = json!({"frame": {"subjects": ["actor:otto"], "size": "close"}});
    let mut job = conversation(json!([
        {"id": "by hand"},
        {"id": "solved", "startFrame": 80, "camera": close_up},
    ]));
    job["variants"] = json!({"tall": {
        "output": {"width": 360, "height": 640},
        "shots": {"by hand": {"camera": {"lensMm": 60}}},
    }});
    // Otto is in both shots, so his card is put first.
    scene(&mut job)["actors"].as_array_mut().unwrap().reverse();

    let main = load(&job);
    let tall = load_tall(&job);

    assert_eq!(inspect(&tall, 0)["camera"]["lensMm"], 60.0);
    assert!(tall.show().output.dir.ends_with("out/tall"));
    for frame in [40, 160] {
        let ratio = contour_width_m(&tall, frame) / contour_width_m(&main, frame);
        assert!((ratio - 1.0).abs() < 0.08, "frame {frame}");
    }
}
