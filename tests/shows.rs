//! The cold open, the starter show, and the pictures for reviewing a show.

use crate::desk::Desk;
use crate::support::*;
use serde_json::json;

#[test]
fn the_cold_open_has_no_warning_and_is_as_long_as_one() {
    let mut job = show("lighthouse");
    job["output"] = json!({"width": 1920, "height": 1080});
    let player = load(&job);
    let show = player.show();
    assert!((45.0..=60.0).contains(&show.rate.seconds_in(show.duration_frames)));
    assert!(show.scenes().map(|scene| scene.shots.len()).sum::<usize>() >= 12);
}

#[test]
fn init_writes_a_show_that_renders_and_never_replaces_a_file() {
    let desk = Desk::with(&json!({}));
    assert_eq!(desk.run("init show").status, 0);
    assert_eq!(
        desk.result("render show/job.json --strict --size 320x180 --frames 0-120x40 --backend cpu")
            .outputs
            .len(),
        4
    );
    assert!(desk.path("show/out/frame_000120.png").exists());
    let refused = desk.run("init .");
    assert!(
        refused.status == 2 && refused.err.contains("job.json"),
        "{}",
        refused.err
    );
    assert_eq!(
        (
            desk.files("").join(" "),
            std::fs::read_to_string(desk.path("job.json")).unwrap()
        ),
        ("job.json show".into(), "{}".into())
    );
}

#[test]
fn set_views_need_no_timeline_and_show_each_side_and_each_light() {
    let sets = json!(["library:watch_room", {"id": "a/b"}, {"id": "a?b"}]);
    let desk = Desk::with(
        &json!({"kind": "set_views", "backend": "cpu", "output": {"width": 160, "height": 90}, "documents": {"sets": sets}}),
    );
    let outputs = desk.result("render job.json").outputs;
    let names: Vec<_> = outputs[..6]
        .iter()
        .map(|output| output.path.replace("set_watch_room_", ""))
        .collect();
    assert_eq!(
        names.join(" "),
        "front.png left.png right.png reverse.png plan.png front_alarm.png"
    );
    assert_eq!((outputs.len(), desk.files("out").len()), (16, 17));
    assert_eq!(
        desk.result("preview set_views job.json --out again")
            .outputs,
        outputs
    );
    assert_eq!(desk.run("preview contact_sheet job.json").status, 2);
}

#[test]
fn a_contact_sheet_has_every_shot_or_else_the_frames_asked_for() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0] =
        json!({"id": "studio", "backdrop": {"kind": "color", "color": "#00ff00"}});
    job["output"] = json!({"width": 160, "height": 90, "png": false, "movie": "ep.gif"});
    scene(&mut job)["shots"] = json!([{"id": "blink"}, {"id": "long", "startFrame": 1}]);
    let desk = Desk::with(&job);
    let pictures = |arguments: &str| -> Vec<_> {
        let result = desk.result(&format!(
            "preview contact_sheet job.json --strict --backend cpu{arguments}"
        ));
        let green = |path| {
            image::open(desk.path("out").join(path))
                .unwrap()
                .into_rgb8()
                .pixels()
                .filter(|pixel| pixel.0 == [0, 255, 0])
                .count()
        };
        result
            .outputs
            .iter()
            .map(|output| green(&output.path) / (464 * 261))
            .collect()
    };
    assert_eq!(
        [
            pictures(""),
            pictures(" --frames 0-29"),
            pictures(" --shot blink")
        ],
        [vec![6], vec![24, 6], vec![1]]
    );
}
