//! The library's rig holds together for any character, in any pose, from any side.

use crate::random;
use crate::support::{CPU, draw_on};
use glam::{Vec2, Vec3};
use image::RgbaImage;
use reelwright::SchemaName;
use reelwright_character::acting::Acting;
use reelwright_character::art::{self, Drawing, Lighting, Part, Projection, Subject};
use reelwright_character::sheet::{Page, Spot};
use reelwright_character::state::GestureState;
use reelwright_character::{ActorState, Figure, Joint, Metrics, Pose, Side};
use reelwright_draw::art::{Group, Node};
use reelwright_draw::{ItemId, Path};
use reelwright_library::{names, text};
use reelwright_render::compare::Difference;
use reelwright_spec::doc::{Emotion, Rig, Style, Viseme};
use reelwright_spec::load::library_gesture;
use reelwright_style::{Look, Tones};
use reelwright_util::math::heading;
use reelwright_util::polygon::signed_area;
use reelwright_util::{Seed, SizePx};
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

const SIZE: SizePx = SizePx::new(480, 270);
const TRIALS_PER_CHARACTER: u32 = 6;

static RIG: LazyLock<Arc<Rig>> = LazyLock::new(|| Rig::library(Rig::DEFAULT_ID).unwrap().into());

fn figure(character: Value) -> Figure {
    Figure::new(&serde_json::from_value(character).unwrap(), RIG.clone())
}

fn library_characters() -> impl Iterator<Item = Value> {
    let read = |name| serde_json::from_str(text("characters", name).unwrap()).unwrap();
    names("characters").into_iter().map(read)
}

/// The library's cast, random characters both ordinary and extreme, and one with no clothes.
fn everyone() -> impl Iterator<Item = Figure> {
    library_characters()
        .chain((0..40).map(random::character))
        .chain((40..56).map(random::oddity))
        .chain([json!({"id": "bare", "costume": []})])
        .map(figure)
}

/// One key of a table, going round again after the last.
fn nth_key<K: Copy, V>(table: &BTreeMap<K, V>, number: usize) -> K {
    *table.keys().cycle().nth(number).unwrap()
}

/// A state for one trial. Successive trials go through every posture, emotion, mouth and gesture.
fn trial_state(seed: Seed, character: u32, trial: u32) -> ActorState {
    let number = (character * TRIALS_PER_CHARACTER + trial) as usize;
    let mut state = ActorState {
        posture_a: nth_key(&RIG.motion.postures, trial as usize),
        posture_b: nth_key(&RIG.motion.postures, number),
        posture_t: seed.at(0).range(-1.0, 1.0).max(0.0),
        emotion_a: nth_key(&RIG.face.expressions, number),
        intensity_a: 1.0,
        viseme: nth_key(&RIG.face.mouths, number),
        step_sec: 1.0 / 12.0,
        acting: Acting {
            take_sec: Some(seed.at(3).unit()),
            toward_camera: heading(seed.at(4).range(-180.0, 180.0), 0.0),
            faces_partner: 1.0,
            ..Acting::feeling(nth_key(&RIG.acting.emotions, number))
        },
        ..ActorState::at_rest()
    };

    if trial > 0 {
        let gestures = names("gestures");
        let gesture = library_gesture(gestures[number % gestures.len()]).unwrap();
        state.gestures = vec![GestureState::untargeted(gesture.into(), seed.at(1).unit())];
    }
    state
}

fn drawing(figure: &Figure, state: &ActorState, pose: &Pose, yaw_deg: f32) -> Drawing {
    let lighting = Lighting {
        tones: Tones {
            shade: Vec3::splat(0.6),
            ..Tones::FLAT
        },
        toward_key: Vec3::ONE.normalize(),
        toward_rim: Vec3::X,
        shade: Default::default(),
    };
    let subject = Subject {
        figure,
        state,
        pose,
        look: &Look::new(&Style::default(), SizePx::new(1920, 1080)),
        projection: Projection::new(yaw_deg, figure.height_m, 3.0 * figure.height_m, 0.0),
    };
    let px_per_m = 500.0 / figure.height_m;
    art::draw(ItemId::named("test"), &subject, lighting, px_per_m)
}

fn assert_bones_keep_their_lengths(figure: &Figure, state: &ActorState, pose: &Pose, who: &str) {
    let hand_keys = state
        .gestures
        .iter()
        .flat_map(|cue| cue.gesture.hand_keys());
    let keyed_stretch = hand_keys.map(|key| key.stretch).fold(0.0, f32::max);
    for side in Side::BOTH {
        for (joint, length_m) in [
            (Joint::LowerArm(side), figure.arm_m / 2.0),
            (Joint::Hand(side), figure.arm_m / 2.0),
            (Joint::LowerLeg(side), figure.leg_bone_m()),
            (Joint::Foot(side), figure.leg_bone_m()),
        ] {
            let stretch = pose.skeleton().local(joint).position_m.length() / length_m;
            // Only a key's `stretch` lengthens a bone, and the overshoot adds a tenth of it.
            let is_arm = matches!(joint, Joint::LowerArm(_) | Joint::Hand(_));
            let most = 1.0 + keyed_stretch * 1.1 * f32::from(is_arm);
            assert!(
                (0.999..most + 1e-3).contains(&stretch),
                "{who}: {joint:?} has moved"
            );
        }
    }
}

fn assert_has_every_part(root: &Group, who: &str) {
    let limbs = [
        Part::UpperArm,
        Part::Forearm,
        Part::Hand,
        Part::Thigh,
        Part::Shin,
        Part::Foot,
    ];
    let limbs = limbs.into_iter().flat_map(|part| Side::BOTH.map(part));

    for part in limbs.chain([Part::Trunk, Part::Pelvis, Part::Face]) {
        let is_it =
            |node: &Node| matches!(node, Node::Group(group) if group.id == part.id(root.id));
        assert!(root.nodes.iter().any(is_it), "{who} has no {part:?}");
    }
}

fn assert_shapes_are_sound(group: &Group, bounds_m: (Vec2, Vec2), who: &str) {
    for node in &group.nodes {
        match node {
            // What a clip hides may run far past the drawing.
            Node::Group(inner) if inner.clip.is_some() => {
                assert_shapes_are_sound(inner, (Vec2::MIN, Vec2::MAX), who)
            }
            Node::Group(inner) => assert_shapes_are_sound(inner, bounds_m, who),
            Node::Fill { path, .. } | Node::Stroke { path, .. } => {
                assert_path_is_sound(path, bounds_m, who)
            }
            Node::Image { .. } | Node::Target { .. } => panic!("a character is all vectors"),
        }
    }
}

fn assert_path_is_sound(path: &Path, (least, most): (Vec2, Vec2), who: &str) {
    for contour in &path.contours {
        let points = || contour.knots.iter().map(|knot| knot.point);
        let is_inside = points().all(|point| point == point.clamp(least, most));
        assert!(is_inside, "{who}: a shape is out of bounds");

        let points: Vec<_> = points().map(|point| point.as_dvec2()).collect();
        let has_extent = if contour.closed {
            points.len() >= 3 && signed_area(&points) != 0.0
        } else {
            points.len() >= 2
        };
        assert!(has_extent, "{who}: degenerate {points:?}");
    }
}

#[test]
fn every_character_has_all_its_bones_and_parts_and_no_degenerate_shape() {
    for (figure, index) in everyone().zip(0..) {
        for trial in 0..TRIALS_PER_CHARACTER {
            let seed = Seed(index).at(trial);
            let who = format!("{} in trial {trial}", figure.name);
            let state = trial_state(seed, index, trial);
            let pose = Pose::solve(&figure, &state);
            assert_bones_keep_their_lengths(&figure, &state, &pose, &who);

            let drawing = drawing(&figure, &state, &pose, seed.at(2).range(-180.0, 180.0));
            assert_has_every_part(&drawing.root, &who);
            assert_shapes_are_sound(&drawing.root, drawing.bounds_m, &who);
        }
    }
}

#[test]
fn a_figure_is_as_tall_as_it_says() {
    for height_cm in [60.0, 170.0, 300.0] {
        let figure = figure(json!({"id": "x", "body": {"heightCm": height_cm}}));
        let top_m = Metrics::of(&Pose::solve(&figure, &ActorState::at_rest())).top_m;

        assert!((top_m * 100.0 / height_cm - 1.0).abs() < 0.015, "{top_m}");
    }
}

fn clear_page() -> Page {
    Page::new(&Look::new(&Style::default(), SIZE), SIZE, true)
}

fn portrait(figure: &Figure, state: &ActorState, yaw_deg: f32) -> RgbaImage {
    let mut page = clear_page();
    page.portrait(figure, state, yaw_deg, Vec2::new(420.0, 0.0), 1080.0);
    draw_on(&CPU, &page.finish())
}

/// The area that both silhouettes cover, as a share of the area that either does.
fn silhouette_overlap(first: &RgbaImage, second: &RgbaImage) -> f32 {
    let mut in_both = 0;
    let mut in_either = 0;
    for (first, second) in first.pixels().zip(second.pixels()) {
        in_both += u32::from(first[3].min(second[3]) > 127);
        in_either += u32::from(first[3].max(second[3]) > 127);
    }
    in_both as f32 / in_either as f32
}

#[test]
fn a_head_sweep_never_pops() {
    let characters = library_characters().chain((0..4).map(random::character));
    for figure in characters.map(figure) {
        let mut before = portrait(&figure, &ActorState::at_rest(), 0.0);
        for yaw_deg in (5..=360).step_by(5) {
            let now = portrait(&figure, &ActorState::at_rest(), yaw_deg as f32);
            let overlap = silhouette_overlap(&before, &now);

            assert!(overlap > 0.9, "{} at {yaw_deg}°: {overlap}", figure.name);
            before = now;
        }
    }
}

/// Each picture comes with its name.
fn assert_all_differ(pictures: impl IntoIterator<Item = (String, RgbaImage)>) {
    let pictures = Vec::from_iter(pictures);
    for (index, (name, picture)) in pictures.iter().enumerate() {
        for (other_name, other) in &pictures[..index] {
            let difference = Difference::between(picture, other).unwrap();
            let is_visible = difference.fault(Some(Default::default())).is_some();
            assert!(is_visible, "{name} looks like {other_name}");
        }
    }
}

fn feeling(emotion: Emotion) -> ActorState {
    ActorState {
        emotion_a: emotion,
        intensity_a: 1.0,
        ..ActorState::at_rest()
    }
}

#[test]
fn every_mouth_keeps_the_smile_and_the_frown() {
    let figure = figure(json!({"id": "x"}));
    for (&viseme, mouth) in &RIG.face.mouths {
        let [happy, sad] = [Emotion::Happy, Emotion::Sad].map(|emotion| {
            let state = ActorState {
                viseme,
                speaking: true,
                ..feeling(emotion)
            };
            Pose::solve(&figure, &state).face().clone()
        });

        assert!(happy.expression.smile > 0.5 && sad.expression.smile < -0.5);
        assert_eq!(happy.mouth.below, mouth.below, "a smile opens {viseme:?}");
    }
}

#[test]
fn every_expression_looks_different() {
    let figure = figure(json!({"id": "x"}));

    assert_all_differ(RIG.face.expressions.keys().map(|&emotion| {
        let picture = portrait(&figure, &feeling(emotion), 0.0);
        (format!("{emotion:?}"), picture)
    }));
}

/// The words that the schema of a character allows for one of its enumerations.
fn choices(type_name: &str) -> Vec<Value> {
    let schema: Value = serde_json::from_str(&SchemaName::Character.to_json()).unwrap();
    let words = &schema["$defs"][type_name]["enum"];
    words.as_array().unwrap().clone()
}

/// Makes a character for each value, and checks that no two look alike.
fn assert_each_shows(values: &[Value], character_with: impl Fn(&Value) -> Value) {
    let spot = Spot {
        floor: Vec2::new(960.0, 1050.0),
        units_per_m: 540.0,
        view_yaw_deg: 25.0,
    };
    assert_all_differ(values.iter().map(character_with).map(|character| {
        let name = character.to_string();
        let mut page = clear_page();
        page.figure(&figure(character), &ActorState::at_rest(), spot, None);
        (name, draw_on(&CPU, &page.finish()))
    }));
}

#[test]
fn every_choice_of_body_and_head_changes_the_drawing() {
    for (part, field, type_name) in [
        ("body", "build", "Build"),
        ("head", "shape", "HeadShape"),
        ("head", "hair", "Hair"),
        ("head", "facialHair", "FacialHair"),
        ("head", "nose", "Nose"),
        ("head", "eyes", "Eyes"),
        ("head", "brows", "Brows"),
        ("head", "chin", "Chin"),
    ] {
        let character_with = |choice: &Value| json!({"id": "x", part: {field: choice}});
        assert_each_shows(&choices(type_name), character_with);
    }
}

#[test]
fn every_measure_of_a_face_or_a_trunk_changes_the_drawing() {
    for (part, field, values) in [
        ("body", "shoulders", [0.8, 1.0, 1.6]),
        ("head", "eyeSize", [0.6, 1.0, 1.5]),
        ("head", "eyeLine", [-0.12, 0.0, 0.08]),
        ("head", "mouthWidth", [0.7, 1.0, 1.5]),
        ("head", "lips", [0.0, 0.5, 1.0]),
        ("head", "age", [0.0, 0.4, 1.0]),
    ] {
        assert_all_differ(values.map(|value| {
            let figure = figure(json!({"id": "x", part: {field: value}}));
            (
                format!("{field} {value}"),
                portrait(&figure, &ActorState::at_rest(), 25.0),
            )
        }));
    }
}

#[test]
fn any_two_of_the_librarys_people_differ_in_three_features() {
    let features = [
        "eyeLine",
        "eyeSize",
        "mouthWidth",
        "lips",
        "brows",
        "chin",
        "age",
    ];
    // The others have a rig of their own, which gives them their faces.
    let cast = Vec::from_iter(library_characters().filter(|it| it["rig"].is_null()));
    for (index, one) in cast.iter().enumerate() {
        for other in &cast[..index] {
            let unlike = features
                .iter()
                .filter(|&key| one["head"][key] != other["head"][key]);
            assert!(unlike.count() >= 3, "{} and {}", one["id"], other["id"]);
        }
    }
}

#[test]
fn an_open_mouth_is_cut_out_of_the_profile() {
    let figure = figure(json!({"id": "x"}));
    let [shut, open] = [Viseme::A, Viseme::D].map(|viseme| {
        portrait(
            &figure,
            &ActorState {
                viseme,
                ..ActorState::at_rest()
            },
            90.0,
        )
    });

    let pixels = shut.pixels().zip(open.pixels());
    assert!(
        pixels
            .filter(|(shut, open)| shut[3] == 255 && open[3] == 0)
            .count()
            > 100
    );
}

#[test]
fn every_choice_of_garment_and_detail_changes_the_drawing() {
    let wearing = |garment: Value| json!({"id": "x", "costume": [garment]});
    assert_each_shows(&choices("GarmentKind"), |kind| {
        wearing(json!({"kind": kind}))
    });

    let tops = ["shirt", "sweater", "jacket", "coat", "dress", "coveralls"];
    let bottoms = ["coat", "dress", "coveralls", "trousers", "shorts", "skirt"];
    let cloth = [&tops[..], &["trousers", "shorts", "skirt"]].concat();
    let badged = [&tops[..], &["cap", "beanie", "hat", "helmet"]].concat();
    let off_and_on = vec![json!(false), json!(true)];
    let patterns = [choices("Pattern"), vec![Value::Null]].concat();
    for (field, kinds, values) in [
        ("sleeves", &tops[..], choices("Sleeves")),
        ("open", &tops, off_and_on.clone()),
        ("emblem", &badged, vec![Value::Null, json!("star")]),
        ("emblem", &["shirt"], choices("Emblem")),
        ("legs", &bottoms, choices("Legs")),
        ("pockets", &cloth, off_and_on),
        ("pattern", &cloth, patterns),
        ("wear", &cloth, vec![json!(0), json!(1)]),
    ] {
        for kind in kinds {
            let garment_with = |value: &Value| json!({"kind": kind, "trim": "#fff", field: value});
            assert_each_shows(&values, |value| wearing(garment_with(value)));
        }
    }
}
