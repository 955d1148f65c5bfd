//! The library's sets, props and gestures, and documents that extend them.

use super::faults::first_fault;
use super::room::{Played, furnished, job_on};
use crate::support::{Probe, errors_in, load, load_warned, show, try_load};
use crate::work_folder::WorkFolder;
use reelwright_library::names;
use reelwright_spec::Overrides;
use reelwright_spec::doc::Role;
use serde_json::{Value, json};

/// The sets that are made for any show. The others belong to one of the library's shows.
const SERIES_SETS: [&str; 16] = [
    "back_yard",
    "beach",
    "bedroom",
    "cafe",
    "car",
    "classroom",
    "clinic",
    "forest",
    "kitchen",
    "living_room",
    "news_studio",
    "office",
    "park",
    "plain_room",
    "shop",
    "street",
];

/// What is wrong with a job, if anything is.
fn problem_in(job: &Value) -> Option<String> {
    match try_load(job, &Overrides::default()) {
        Ok(player) => player
            .warnings()
            .first()
            .map(|warning| warning.message.clone())
            .or_else(|| first_fault(&player)),
        Err(problems) => Some(problems.errors[0].message.clone()),
    }
}

#[test]
fn a_minute_for_three_actors_is_written_in_under_sixty_lines_with_no_place_or_frame() {
    let text = reelwright_library::text("shows", "parcel").unwrap();

    assert!(text.lines().count() < 60);
    assert!(!text.contains("positionM") && !text.contains("Deg") && !text.contains("\"frames\""));
    assert!(
        text.split("\"startFrame\": ")
            .skip(1)
            .all(|rest| rest.starts_with('"'))
    );
    assert!(load(&show("parcel")).show().duration_frames >= 60 * 24);
}

#[test]
fn that_scene_plays_in_every_set_in_every_shape() {
    let mut problems = Vec::new();
    for set in SERIES_SETS {
        for [width, height] in [[640, 360], [480, 480], [360, 640]] {
            let mut job = show("parcel");
            job["documents"]["sets"][0]["extends"] = json!(format!("library:{set}"));
            job["output"] = json!({"width": width, "height": height});

            problems.extend(
                problem_in(&job).map(|problem| format!("{set} at {width}x{height}: {problem}")),
            );
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn every_mark_seat_and_door_of_every_set_can_be_used_and_each_has_a_day_and_a_night() {
    let mut problems = Vec::new();
    for name in SERIES_SETS {
        let job_of = |actions: Value| {
            job_on(
                json!({"extends": format!("library:{name}"), "id": name}),
                json!([{"id": "juno", "actions": actions}]),
                json!([{"id": "mug", "heldBy": "juno"}]),
            )
        };
        let played = Played::new(&job_of(json!([{"do": "wait"}])));
        let set = &played.scene().set.description;
        assert_eq!(
            Vec::from_iter(set.lighting.iter().map(|preset| &preset.id)),
            ["day", "night"]
        );
        assert!(set.centre_m().is_some());

        let mut errands = vec![json!([{"do": "put"}, {"do": "take", "prop": "mug"}])];
        errands.extend(
            set.marks
                .iter()
                .map(|mark| json!([{"do": "go", "to": format!("mark:{}", mark.id)}])),
        );
        for element in &set.elements {
            let id = &element.id;
            errands.extend(match element.role {
                Some(Role::Seat) if id.starts_with("car.") => {
                    let door = match id.contains("rear") {
                        true => "car.left_rear_door".into(),
                        false => id.replace("seat", "door"),
                    };
                    Some(json!([
                        {"do": "open", "element": door}, {"do": "sit", "on": id},
                        {"do": "close", "element": door}
                    ]))
                }
                Some(Role::Seat) => Some(json!([
                    {"do": "sit", "on": id}, {"do": "go", "to": "centre"}
                ])),
                Some(Role::Bed) => {
                    Some(json!([{"do": "lie", "on": id}, {"do": "go", "to": "centre"}]))
                }
                Some(Role::Door) => {
                    Some(json!([{"do": "exit", "by": id}, {"do": "enter", "by": id}]))
                }
                _ => None,
            });
        }
        for errand in errands {
            problems.extend(
                problem_in(&job_of(errand.clone()))
                    .map(|problem| format!("{name}, {}: {problem}", errand[0])),
            );
        }
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn there_are_forty_props_and_each_can_be_taken_and_handed_over() {
    assert!(names("props").len() >= 40);
    let mut problems = Vec::new();
    for prop in names("props") {
        let actors = json!([
            {"id": "juno", "actions": [{"do": "give", "prop": prop, "to": "pip"}]}, {"id": "pip"}
        ]);

        let job = furnished(actors, json!([{"id": prop, "on": "left"}]));

        problems.extend(problem_in(&job).map(|problem| format!("{prop}: {problem}")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

#[test]
fn there_are_sixty_gestures_and_each_plays_as_an_action() {
    assert!(names("gestures").len() >= 60);
    let mut problems = Vec::new();
    for name in names("gestures") {
        let gesture = reelwright_spec::load::library_gesture(name).unwrap();
        let target = gesture
            .hand_keys()
            .any(|key| key.from.follows_target())
            .then_some("dex");
        let action = json!({
            "do": "gesture", "gesture": name, "target": target,
            "prop": gesture.uses_prop.then_some("mug")
        });

        let job = furnished(
            json!([{"id": "juno", "actions": [action]}, {"id": "dex"}]),
            json!([{"id": "mug", "on": "table"}]),
        );

        problems.extend(problem_in(&job).map(|problem| format!("{name}: {problem}")));
    }
    assert!(problems.is_empty(), "{}", problems.join("\n"));
}

fn in_kitchen(changes: Value) -> Value {
    let mut set = json!({"extends": "library:kitchen", "id": "ours"});
    set.as_object_mut()
        .unwrap()
        .extend(changes.as_object().unwrap().clone());
    job_on(
        set,
        json!([{"id": "juno", "actions": [{"do": "wait"}]}]),
        json!([]),
    )
}

#[test]
fn a_library_document_is_extended_key_by_key_and_id_by_id() {
    let mut job = in_kitchen(json!({
        "bounds": {"maxZ": 4},
        "elements": [
            {"id": "left_chair", "remove": true}, {"id": "chair", "yawDeg": 10},
            {"id": "crate", "piece": "prim.box", "positionM": [-3, 0.5, 3]}
        ]
    }));
    job["documents"]["characters"] =
        json!([{"extends": "library:juno", "body": {"heightCm": 120}}]);

    let played = Played::new(&job);

    let set = &played.scene().set;
    let bounds = set.description.bounds.as_ref().unwrap();
    assert!(bounds.max_z == 4.0 && bounds.min_z < 0.0);
    assert_eq!(
        set.description.elements[set.element_index("chair").unwrap()].yaw_deg,
        10.0
    );
    assert!(set.element_index("left_chair").is_none());
    assert!(
        ["chair.seat", "crate", "table"]
            .iter()
            .all(|id| set.element_index(id).is_some())
    );
    assert_eq!(played.scene().actors[0].figure.height_m, 1.2);
}

#[test]
fn a_mistake_in_an_extension_is_placed_where_it_was_written() {
    let cases = [
        (
            json!({"elements": [{"id": "chair", "color": "#12"}]}),
            "/elements/0/color",
        ),
        (
            json!({"elements": [{"id": "new", "piece": "prim.box", "parent": "nothing"}]}),
            "/elements/0/parent",
        ),
        (
            json!({"elements": [{"id": "chiar", "remove": true}]}),
            "/elements/0/id",
        ),
        (json!({"extends": "library:kitchin"}), "/extends"),
        (json!({"extends": "kitchen.json"}), "/extends"),
    ];
    for (changes, place) in cases {
        assert_eq!(
            errors_in(&in_kitchen(changes))[0].path,
            format!("/documents/sets/0{place}")
        );
    }
}

#[test]
fn the_library_draws_a_picture_of_each_document() {
    for shelf in reelwright::library::PICTURED_SHELVES {
        let job: Value =
            serde_json::from_str(&reelwright::library::picture_job(shelf).unwrap()).unwrap();

        assert_eq!(
            load_warned(&job).show().frames().len(),
            names(shelf).len(),
            "{shelf}"
        );
    }

    let folder = WorkFolder::with_empty_job();
    let printed = folder.run("library props/teapot --pictures seen").ok();
    assert!(image::open(folder.path(printed.trim())).is_ok());
    folder
        .run("library rigs --pictures seen")
        .assert_refused("rigs");
}
