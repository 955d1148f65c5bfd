//! The rig holds together for any character, in any pose, from any side.

use crate::random;
use crate::support::*;
use glam::{Vec2, Vec3};
use reelwright_character::art::{self, Drawing, Lens, Lighting, Part, Sitter};
use reelwright_character::rig::{BODY, FACE, HEAD};
use reelwright_character::sheet::{Page, Spot};
use reelwright_character::state::GestureState;
use reelwright_character::{ActorState, Figure, Pose, Side};
use reelwright_draw::ItemId;
use reelwright_draw::art::{Group, Node};
use reelwright_library::{names, text};
use reelwright_render::compare::Difference;
use reelwright_spec::doc::{Posture, Style};
use reelwright_spec::load::library_gesture;
use reelwright_style::{Look, Tones};
use reelwright_util::polygon::signed_area;
use reelwright_util::{Seed, SizePx};
use serde_json::{Value, json};

const SIZE: SizePx = SizePx::new(480, 270);

fn figure(character: Value) -> Figure {
    Figure::new(&serde_json::from_value(character).unwrap())
}

fn library() -> impl Iterator<Item = Figure> {
    names("characters")
        .into_iter()
        .map(|name| figure(serde_json::from_str(text("characters", name).unwrap()).unwrap()))
}

fn everyone() -> impl Iterator<Item = Figure> {
    let bare = json!({"id": "bare", "costume": []});
    library().chain(
        (0..40)
            .map(random::character)
            .chain((40..56).map(random::oddity))
            .chain([bare])
            .map(figure),
    )
}

fn drawing(figure: &Figure, state: &ActorState, yaw_deg: f32) -> Drawing {
    let look = Look::new(&Style::default(), SizePx::new(1920, 1080));
    let lighting = Lighting {
        tones: Tones {
            shade: Vec3::splat(0.6),
            ..Tones::FLAT
        },
        toward_key: Vec3::ONE.normalize(),
        toward_rim: Vec3::X,
    };
    let sitter = Sitter {
        figure,
        state,
        pose: &Pose::solve(figure, state),
        look: &look,
        lens: Lens::new(yaw_deg, figure.height_m, 3.0 * figure.height_m, 0.0),
    };
    art::draw(
        ItemId::named("test"),
        &sitter,
        lighting,
        500.0 / figure.height_m,
    )
}

fn assert_sound(group: &Group, (least, most): (Vec2, Vec2), who: &str) {
    for node in &group.nodes {
        match node {
            // What a clip hides may run far past the drawing.
            Node::Group(inner) if inner.clip.is_some() => {
                assert_sound(inner, (Vec2::MIN, Vec2::MAX), who)
            }
            Node::Group(inner) => assert_sound(inner, (least, most), who),
            Node::Fill { path, .. } | Node::Stroke { path, .. } => {
                for contour in &path.contours {
                    let points: Vec<_> = contour.knots.iter().map(|knot| knot.point).collect();
                    assert!(
                        points
                            .iter()
                            .all(|point| point.cmpge(least).all() && point.cmple(most).all()),
                        "{who}: a shape is out of bounds"
                    );
                    let area = signed_area(
                        &points
                            .iter()
                            .map(|point| point.as_dvec2())
                            .collect::<Vec<_>>(),
                    );
                    assert!(
                        if contour.closed {
                            points.len() >= 3 && area != 0.0
                        } else {
                            points.len() >= 2
                        },
                        "{who}: degenerate {points:?}"
                    );
                }
            }
            Node::Image { .. } | Node::Target { .. } => panic!("a character is all vectors"),
        }
    }
}

#[test]
fn skin_weights_are_normalised_and_every_table_has_every_section() {
    assert!(
        BODY.sections.iter().all(
            |(_, weights)| (weights.iter().sum::<f32>() - 1.0).abs() < 1e-6
                && weights.iter().all(|weight| *weight >= 0.0)
        )
    );
    assert!(
        BODY.builds
            .values()
            .all(|build| build.trunk.len() == BODY.sections.len())
    );
    assert!(
        HEAD.shapes
            .values()
            .all(|widths| widths.len() == HEAD.sections.len())
    );
}

#[test]
fn every_character_has_all_its_bones_and_parts_and_no_degenerate_shape() {
    let gestures = names("gestures");
    let postures = [
        Posture::Stand,
        Posture::Sit,
        Posture::Crouch,
        Posture::Lean,
        Posture::Lie,
    ];
    let limbs = Side::BOTH.map(|side| {
        [
            Part::UpperArm(side),
            Part::Forearm(side),
            Part::Hand(side),
            Part::Thigh(side),
            Part::Shin(side),
            Part::Foot(side),
        ]
    });
    for (figure, index) in everyone().zip(0..) {
        for trial in 0..6 {
            let (seed, number) = (Seed(index).at(trial), (index * 6 + trial) as usize);
            let gesture = library_gesture(gestures[number % gestures.len()]).unwrap();
            let state = ActorState {
                posture_a: postures[trial as usize % 5],
                posture_b: postures[number % 5],
                posture_t: seed.at(0).range(-1.0, 1.0).max(0.0),
                emotion_a: *FACE.expressions.keys().cycle().nth(number).unwrap(),
                intensity_a: 1.0,
                viseme: *FACE.mouths.keys().cycle().nth(number).unwrap(),
                gestures: (trial > 0)
                    .then(|| GestureState::untargeted(gesture.into(), seed.at(1).unit()))
                    .into_iter()
                    .collect(),
                step_sec: 1.0 / 12.0,
                ..ActorState::at_rest()
            };
            let (pose, who) = (
                Pose::solve(&figure, &state),
                format!("{} in trial {trial}", figure.name),
            );
            let bones = pose
                .arms
                .map(|arm| (arm.joints_m, figure.arm_m / 2.0))
                .into_iter()
                .chain(pose.legs.map(|leg| (leg.joints_m, figure.leg_bone_m())));
            for ([root, joint, end], length_m) in bones {
                assert!(
                    [root, end]
                        .iter()
                        .all(|other| (other.distance(joint) / length_m - 1.0).abs() < 1e-3),
                    "{who}: a bone has stretched"
                );
            }
            let drawing = drawing(&figure, &state, seed.at(2).range(-180.0, 180.0));
            for part in limbs
                .as_flattened()
                .iter()
                .chain(&[Part::Trunk, Part::Pelvis, Part::Face])
            {
                let is_it = |node: &Node| matches!(node, Node::Group(group) if group.id == part.id(drawing.root.id));
                assert!(
                    drawing.root.nodes.iter().any(is_it),
                    "{who} has no {part:?}"
                );
            }
            assert_sound(&drawing.root, drawing.bounds_m, &who);
        }
    }
}

#[test]
fn a_figure_is_as_tall_as_it_says() {
    for height_cm in [60.0, 170.0, 300.0] {
        let figure =
            figure(json!({"id": "x", "body": {"heightCm": height_cm}, "head": {"hair": "bald"}}));
        let crown_m = Pose::solve(&figure, &ActorState::at_rest())
            .head
            .transform_point3(Vec3::Y * 0.5)
            .y;
        assert!(
            (crown_m * 100.0 / height_cm - 1.0).abs() < 0.015,
            "{crown_m}"
        );
    }
}

fn portrait(figure: &Figure, state: &ActorState, yaw_deg: f32) -> image::RgbaImage {
    let mut page = Page::new(&Look::new(&Style::default(), SIZE), SIZE, true);
    page.portrait(figure, state, yaw_deg, Vec2::new(420.0, 0.0), 1080.0);
    draw_on(&CPU, &page.finish())
}

#[test]
fn a_head_sweep_never_pops() {
    for figure in library().chain((0..4).map(random::character).map(figure)) {
        let silhouette = |step: u32| {
            portrait(&figure, &ActorState::at_rest(), step as f32 * 5.0)
                .pixels()
                .map(|pixel| pixel[3] > 127)
                .collect::<Vec<_>>()
        };
        let mut before = silhouette(0);
        for step in 1..=72 {
            let now = silhouette(step);
            let count = |both: fn(bool, bool) -> bool| {
                before
                    .iter()
                    .zip(&now)
                    .filter(|(a, b)| both(**a, **b))
                    .count() as f32
            };
            let overlap = count(|a, b| a && b) / count(|a, b| a || b);
            assert!(
                overlap > 0.9,
                "{} at {} degrees: {overlap}",
                figure.name,
                step * 5
            );
            before = now;
        }
    }
}

fn assert_all_differ(pictures: &[(String, image::RgbaImage)]) {
    for (index, (name, picture)) in pictures.iter().enumerate() {
        for (other_name, other) in &pictures[..index] {
            assert!(
                Difference::between(picture, other)
                    .unwrap()
                    .fault(Some(Default::default()))
                    .is_some(),
                "{name} looks like {other_name}"
            );
        }
    }
}

#[test]
fn every_mouth_keeps_the_smile_and_the_frown() {
    use reelwright_spec::doc::Emotion::{Happy, Sad};
    let figure = figure(json!({"id": "x"}));
    for &viseme in FACE.mouths.keys() {
        let face = |emotion_a| {
            Pose::solve(
                &figure,
                &ActorState {
                    emotion_a,
                    intensity_a: 1.0,
                    viseme,
                    speaking: true,
                    ..ActorState::at_rest()
                },
            )
            .face
        };
        assert!(face(Happy).expression.smile > 0.5 && face(Sad).expression.smile < -0.5);
        assert_eq!(
            face(Happy).mouth.below,
            FACE.mouths[&viseme].below,
            "a smile must not open a spoken {viseme:?}"
        );
    }
    let expressions = FACE.expressions.keys().map(|&emotion_a| {
        (
            format!("{emotion_a:?}"),
            ActorState {
                emotion_a,
                intensity_a: 1.0,
                ..ActorState::at_rest()
            },
        )
    });
    assert_all_differ(
        &expressions
            .map(|(name, state)| (name, portrait(&figure, &state, 0.0)))
            .collect::<Vec<_>>(),
    );
}

/// Every choice that the schema offers must show in the picture.
#[test]
fn every_choice_of_body_head_and_garment_changes_the_drawing() {
    let schema: Value = serde_json::from_str(&reelwright::SchemaName::Character.to_json()).unwrap();
    let choices = |name: &str| schema["$defs"][name]["enum"].as_array().unwrap().clone();
    let assert_distinct = |characters: Vec<Value>| {
        let picture = |character: &Value| {
            let mut page = Page::new(&Look::new(&Style::default(), SIZE), SIZE, true);
            let spot = Spot {
                floor: Vec2::new(960.0, 1050.0),
                units_per_m: 540.0,
                view_yaw_deg: 25.0,
            };
            page.figure(
                &figure(character.clone()),
                &ActorState::at_rest(),
                spot,
                None,
            );
            (character.to_string(), draw_on(&CPU, &page.finish()))
        };
        assert_all_differ(&characters.iter().map(picture).collect::<Vec<_>>());
    };
    let features = [
        ("body", "build", "Build"),
        ("head", "shape", "HeadShape"),
        ("head", "hair", "Hair"),
        ("head", "facialHair", "FacialHair"),
    ];
    for (part, field, name) in features
        .into_iter()
        .chain([("head", "nose", "Nose"), ("head", "eyes", "Eyes")])
    {
        assert_distinct(
            choices(name)
                .iter()
                .map(|choice| json!({"id": "x", part: {field: choice}}))
                .collect(),
        );
    }
    let wearing = |garments: Vec<Value>| {
        assert_distinct(
            garments
                .into_iter()
                .map(|garment| json!({"id": "x", "costume": [garment]}))
                .collect(),
        )
    };
    wearing(
        choices("GarmentKind")
            .iter()
            .map(|kind| json!({"kind": kind}))
            .collect(),
    );
    let (tops, bottoms) = (
        ["shirt", "sweater", "jacket", "coat", "dress", "coveralls"],
        ["coat", "dress", "coveralls", "trousers", "shorts", "skirt"],
    );
    let (cloth, hats, either) = (
        [&tops[..], &bottoms[3..]].concat(),
        ["cap", "beanie", "hat", "helmet"],
        vec![json!(false), json!(true)],
    );
    let details = [
        ("sleeves", &tops[..], choices("Sleeves")),
        ("open", &tops, either.clone()),
        (
            "emblem",
            &[&tops[..], &hats].concat(),
            vec![Value::Null, json!("star")],
        ),
        ("emblem", &tops[..1], choices("Emblem")),
        ("legs", &bottoms, choices("Legs")),
        ("pockets", &cloth, either),
        (
            "pattern",
            &cloth,
            [choices("Pattern"), vec![Value::Null]].concat(),
        ),
        ("wear", &cloth, vec![json!(0), json!(1)]),
    ];
    for (field, kinds, values) in details {
        kinds.iter().for_each(|kind| {
            wearing(
                values
                    .iter()
                    .map(|value| json!({"kind": kind, "trim": "#fff", field: value}))
                    .collect(),
            )
        });
    }
}
