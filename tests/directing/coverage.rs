//! Automatic shots, held to an editor's rules of thumb.

use super::room::{Played, job_on};
use crate::support::{load, scene, show};
use crate::work_folder::WorkFolder;
use glam::Vec3Swizzles;
use reelwright_motion::scene::Target;
use reelwright_spec::doc::{Framing, ShotSize};
use serde_json::{Value, json};

const FPS: f32 = 24.0;
const SHAPES: [[u32; 2]; 3] = [[640, 360], [480, 480], [360, 640]];

/// Some actors take turns at lines of different lengths, and grow angry toward the end.
fn conversation(cast: &[&str], line_count: usize) -> Value {
    let mut actions = vec![Vec::new(); cast.len()];
    for number in 0..line_count {
        let text = format!(
            "Point {number}. {}",
            "And that is not all of it. ".repeat([1, 2, 0, 1, 6, 1, 3][number % 7])
        );
        let start = number
            .checked_sub(1)
            .map_or(json!(12), |before| json!(format!("l{before}.end+8")));
        let expression = if 4 * number >= 3 * line_count {
            "angry"
        } else {
            "neutral"
        };
        let speaker = (number + number / 5) % cast.len();
        actions[speaker].push(json!({
            "id": format!("l{number}"), "do": "say", "text": text, "startFrame": start,
            "expression": expression
        }));
    }
    let actors: Vec<_> = cast
        .iter()
        .zip(actions)
        .map(|(id, actions)| json!({"id": id, "actions": actions}))
        .collect();
    job_on(
        json!({"extends": "library:living_room", "id": "room"}),
        json!(actors),
        json!([]),
    )
}

fn framings(played: &Played) -> Vec<Framing> {
    let shots = played.0.show().shot_list(0).unwrap();
    shots
        .into_iter()
        .map(|shot| shot.camera.frame.unwrap())
        .collect()
}

#[test]
fn one_to_six_actors_are_covered_by_the_rules_in_every_shape() {
    let casts: [&[&str]; 7] = [
        &["juno"],
        &["juno", "dex"],
        &["bruno", "pip"],
        &["pip", "dog"],
        &["juno", "dex", "mabel"],
        &["juno", "dex", "mabel", "pip"],
        &["juno", "dex", "mabel", "pip", "otto", "suki"],
    ];
    for (cast, [width, height]) in casts
        .into_iter()
        .flat_map(|cast| SHAPES.map(|shape| (cast, shape)))
    {
        let mut job = conversation(cast, 24);
        job["output"] = json!({"width": width, "height": height});
        let case = format!("{cast:?} at {width}x{height}");

        // A crossed line or a hidden speaker would be a warning.
        let played = Played::new(&job);

        let shots = &played.scene().shots;
        let framings = framings(&played);
        let mean_sec = played.scene().frames.len() as f32 / shots.len() as f32 / FPS;
        assert!((3.0..=5.0).contains(&mean_sec), "{case}: {mean_sec}");
        assert!(shots.iter().all(|shot| shot.frames.len() >= 24), "{case}");
        let wides = shots
            .iter()
            .zip(&framings)
            .filter(|(_, framing)| framing.size == ShotSize::Wide);
        let wide_frames: Vec<_> = wides
            .map(|(shot, _)| shot.frames.start)
            .chain([played.last_frame()])
            .collect();
        assert!(
            wide_frames[0] == 0
                && wide_frames
                    .windows(2)
                    .all(|pair| pair[1] - pair[0] < 32 * 24),
            "{case}: {wide_frames:?}"
        );
        check_thirty_degrees(&played, &framings, &case);
    }
}

fn check_thirty_degrees(played: &Played, framings: &[Framing], case: &str) {
    let solved = played.0.show().solved_scene(0).unwrap();
    let sampler = solved.sampler();
    for (shot, pair) in solved.scene.shots[1..].iter().zip(framings.windows(2)) {
        let is_one_subject = pair[0].subjects == pair[1].subjects
            || pair.iter().any(|framing| framing.subjects.len() == 1);
        for subject in pair[0]
            .subjects
            .iter()
            .filter(|subject| is_one_subject && pair[1].subjects.contains(subject))
        {
            let frame = shot.frames.start;
            let subject_m = sampler.target_m(solved.scene.find_target(subject).unwrap(), frame);
            let [before, after] =
                [frame - 1, frame].map(|frame| (sampler.camera(frame).position_m - subject_m).xz());
            assert!(
                before.angle_to(after).abs().to_degrees() >= 30.0,
                "{case}: {} follows {:?} with {:?}",
                shot.id,
                pair[0].subjects,
                pair[1].subjects
            );
        }
    }
}

#[test]
fn singles_tighten_with_feeling_long_speeches_get_reactions_and_cuts_come_before_lines() {
    let played = Played::new(&conversation(&["juno", "dex"], 28));

    let scene = played.scene();
    let framings = framings(&played);
    let (calm, angry) = framings.split_at(
        scene
            .shots
            .partition_point(|shot| shot.frames.end < played.frames("l21").start + 12),
    );
    assert!(
        calm.iter().all(|framing| framing.size <= ShotSize::Close)
            && angry.iter().any(|framing| framing.size == ShotSize::Tight)
    );
    assert!(calm.iter().any(|framing| framing.over.is_some()));
    assert!(
        calm.iter()
            .any(|framing| framing.subjects.len() == 2 && framing.size == ShotSize::Medium)
    );

    let mut led_count = 0;
    for (speaker, actor) in scene.actors.iter().enumerate() {
        let listener = [scene.name_of(Target::Actor(1 - speaker))];
        for line in &actor.lines {
            let mut during = scene
                .shots
                .iter()
                .zip(&framings)
                .filter(|(shot, _)| line.frames.contains(&shot.frames.start));
            assert!(
                line.frames.len() <= 6 * 24
                    || during.any(|(_, framing)| framing.subjects == listener),
                "{:?}",
                line.id
            );
            led_count += usize::from(
                scene
                    .shots
                    .iter()
                    .any(|shot| shot.frames.start + 4 == line.frames.start),
            );
        }
    }
    assert!(led_count >= 14, "{led_count}");
}

#[test]
fn an_entrance_gets_a_wide_and_a_hand_over_an_insert() {
    let played = Played::new(&show("parcel"));

    let framings = framings(&played);
    let shots = &played.scene().shots;
    let entrance = shots
        .iter()
        .position(|shot| shot.frames.start == played.frames("arrive").start)
        .unwrap();
    assert!(framings[entrance].size == ShotSize::Wide && framings[entrance].subjects.len() == 3);
    let insert = framings
        .iter()
        .position(|framing| framing.subjects[0].to_string() == "prop:present")
        .unwrap();
    assert!(played.frames("hand").contains(&shots[insert].frames.start));
}

#[test]
fn a_tall_wide_shot_is_not_a_third_ceiling() {
    for [width, height] in [[360, 640], [480, 480]] {
        let mut job = show("parcel");
        job["output"] = json!({"width": width, "height": height});

        let played = Played::new(&job);

        let solved = played.0.show().solved_scene(0).unwrap();
        let set = &solved.scene.set.description;
        let bounds = set.bounds.as_ref().unwrap();
        for shot in &solved.scene.shots {
            let camera = solved.sampler().camera(shot.frames.start);
            let quarter_down = camera.forward * camera.focal_px + camera.up * height as f32 / 4.0;
            let on_ceiling_m = camera.position_m
                + quarter_down * (set.ceiling_m.unwrap() - camera.position_m.y) / quarter_down.y;
            let is_in_room = on_ceiling_m.z > bounds.min_z
                && (bounds.min_x..bounds.max_x).contains(&on_ceiling_m.x);
            assert!(
                quarter_down.y <= 0.0 || !is_in_room,
                "{} at {width}x{height}",
                shot.id
            );
        }
    }
}

#[test]
fn changing_one_line_recuts_only_near_it() {
    let cuts = |job: &Value| {
        let played = Played::new(job);
        let changed_end = i64::from(played.frames("l30").end);
        let cuts = played.scene().shots.iter().zip(framings(&played));
        let described = cuts.map(|(shot, framing)| {
            (
                i64::from(shot.frames.start),
                format!("{:?} {:?}", framing.subjects, framing.size),
            )
        });
        let (before, after): (Vec<_>, Vec<_>) = described
            .filter(|(frame, _)| (frame - changed_end).abs() > 30 * 24)
            .partition(|(frame, _)| *frame < changed_end);
        (
            before[..before.len().min(12)].to_vec(),
            after
                .into_iter()
                .map(|(frame, what)| (frame - changed_end, what))
                .collect::<Vec<_>>(),
        )
    };
    let job = conversation(&["juno", "dex", "mabel"], 60);
    let edited: Value = serde_json::from_str(&job.to_string().replace(
        "Point 30.",
        "I shall say this at much greater length than before.",
    ))
    .unwrap();

    let (before, after) = cuts(&job);

    assert!(before.len() == 12 && after.len() > 10);
    assert_eq!(cuts(&edited), (before, after));
}

#[test]
fn a_pinned_shot_is_kept_and_the_rest_are_chosen_round_it() {
    let mut job = conversation(&["juno", "dex"], 12);
    scene(&mut job)["shots"] = json!([
        {"id": "first", "auto": true, "in": {"kind": "iris"}},
        {"id": "mine", "startFrame": "l5.start", "camera": {"positionM": [0, 1.5, 3.5]}},
        {"id": "then", "auto": true, "startFrame": "l5.end"}
    ]);

    let played = Played::new(&job);

    let shots = &played.scene().shots;
    let pinned = shots.iter().position(|shot| shot.id == "mine").unwrap();
    assert_eq!(shots[pinned].frames, played.frames("l5"));
    assert!(pinned > 1 && shots[pinned + 1].id == "then_1" && shots.len() > pinned + 2);
    assert!(shots[0].transition.is_some() && shots[1].transition.is_none());
}

#[test]
fn the_printed_shots_give_the_same_cameras_when_pasted_in() {
    let mut job = show("parcel");
    let automatic = load(&job);
    let printed = WorkFolder::with(&job)
        .run("shots job.json --scene parcel")
        .ok();

    scene(&mut job)["shots"] = serde_json::from_str(&printed).unwrap();

    let pasted = load(&job);
    let [automatic, pasted] =
        [&automatic, &pasted].map(|player| player.show().solved_scene(0).unwrap());
    for frame in automatic.scene.frames.clone().step_by(7) {
        let [one, other] = [&automatic, &pasted].map(|solved| solved.sampler().camera_state(frame));
        assert!(
            one.position_m.distance(other.position_m) < 1e-3,
            "frame {frame}"
        );
    }
}
