//! The shows that come with the program, and the pictures for reviewing a show.
//!
//! A *cold open* is the short scene before an episode's titles; the library's is `lighthouse`.
//! *Set views* show a set from each side, and a *contact sheet* is a grid of small frames.

use crate::support::*;
use crate::work_folder::WorkFolder;
use serde_json::json;

#[test]
fn the_cold_open_has_no_warning_and_is_as_long_as_one() {
    let mut job = show("lighthouse");
    job["output"] = json!({"width": 1920, "height": 1080});

    let player = load(&job);

    let show = player.show();
    let duration_sec = show.rate.seconds_in(show.duration_frames);
    let shot_count: usize = show.scenes().map(|scene| scene.shots.len()).sum();
    assert!((45.0..=60.0).contains(&duration_sec));
    assert!(shot_count >= 12);
}

#[test]
fn init_writes_a_show_that_renders_and_never_replaces_a_file() {
    let folder = WorkFolder::with_empty_job();

    folder.run("init show").ok();

    let render = "render show/job.json --strict --size 320x180 --frames 0-120x40 --backend cpu";
    assert_eq!(folder.result(render).outputs.len(), 4);
    assert!(folder.path("show/out/frame_000120.png").exists());

    folder.run("init .").assert_refused("job.json");
    assert_eq!(folder.files(""), ["job.json", "show"]);
    assert_eq!(folder.read_text("job.json"), "{}");
}

#[test]
fn set_views_need_no_timeline_and_show_each_side_and_each_light() {
    // The last two ids are alike once they are made safe for file names.
    let folder = WorkFolder::with(&json!({
        "kind": "set_views",
        "backend": "cpu",
        "output": {"width": 160, "height": 90},
        "documents": {"sets": ["library:watch_room", {"id": "a/b"}, {"id": "a?b"}]}
    }));

    let outputs = folder.result("render job.json").outputs;

    let first_views: Vec<_> = outputs[..6]
        .iter()
        .map(|output| output.path.replace("set_watch_room_", ""))
        .collect();
    assert_eq!(
        first_views.join(" "),
        "front.png left.png right.png reverse.png plan.png front_alarm.png"
    );
    assert_eq!(outputs.len(), 16);
    assert_eq!(folder.files("out").len(), 17);

    let previewed = folder.result("preview set_views job.json --out again");
    assert_eq!(previewed.outputs, outputs);
    assert_eq!(folder.run("preview contact_sheet job.json").status, 2);
}

/// Makes the contact sheets of a job whose frames are pure green, and counts the frames on each.
fn frames_on_each_sheet(folder: &WorkFolder, flags: &str) -> Vec<usize> {
    const THUMBNAIL_AREA_PX: usize = 464 * 261;

    let command = format!("preview contact_sheet job.json --strict --backend cpu{flags}");
    let mut counts = Vec::new();
    for output in folder.result(&command).outputs {
        let sheet = image::open(folder.path("out").join(output.path))
            .unwrap()
            .into_rgb8();
        let green_px = sheet
            .pixels()
            .filter(|pixel| pixel.0 == [0, 255, 0])
            .count();
        counts.push(green_px / THUMBNAIL_AREA_PX);
    }
    counts
}

#[test]
fn a_contact_sheet_has_every_shot_or_else_the_frames_asked_for() {
    let mut job = studio(json!([]));
    job["documents"]["sets"][0] =
        json!({"id": "studio", "backdrop": {"kind": "color", "color": "#00ff00"}});
    job["output"] = json!({"width": 160, "height": 90, "png": false, "movie": "ep.gif"});
    scene(&mut job)["shots"] = json!([{"id": "blink"}, {"id": "long", "startFrame": 1}]);
    let folder = WorkFolder::with(&job);

    assert_eq!(frames_on_each_sheet(&folder, ""), [6]);
    assert_eq!(frames_on_each_sheet(&folder, " --frames 0-29"), [24, 6]);
    assert_eq!(frames_on_each_sheet(&folder, " --shot blink"), [1]);
}
