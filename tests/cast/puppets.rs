//! Layered drawings. The parts of the test drawings have pure colours, to be found in a picture.

use super::stage::*;
use crate::work_folder::WorkFolder;
use base64::prelude::{BASE64_STANDARD, Engine};
use reelwright_spec::limits;
use serde_json::{Value, json};

/// Writes the attributes that give a layer its name.
type Naming = fn(&str) -> String;

const INKSCAPE: Naming = |name| format!(r#"inkscape:label="{name}""#);

fn svg(body: &str) -> String {
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" xmlns:serif="http://www.serif.com/"
        xmlns:inkscape="http://www.inkscape.org/namespaces/inkscape" viewBox="0 0 200 200">{body}</svg>"#
    )
}

fn rect([x, y, width, height]: [i32; 4], fill: &str) -> String {
    format!(r#"<rect x="{x}" y="{y}" width="{width}" height="{height}" fill="{fill}"/>"#)
}

/// Someone in a T-pose, with a red left hand and green eyes. `head` is added to the head.
fn person(naming: Naming, head: &str) -> String {
    let layer = |name: &str, inside: String| format!("<g {}>{inside}</g>", naming(name));
    let hand = layer("Left Hand", rect([170, 62, 14, 12], "#f00"));
    let body = [
        layer("Right Leg", rect([84, 115, 12, 80], "#555")),
        layer("Left Leg", rect([104, 115, 12, 80], "#555")),
        layer("Torso", rect([80, 58, 40, 66], "#a87")),
        layer("Right Arm", rect([16, 63, 70, 10], "#987")),
        layer("Left Arm", rect([114, 63, 60, 10], "#987") + hand.as_str()),
    ];
    let face = [
        rect([75, 5, 50, 52], "#dba"),
        layer("Right Eye", rect([86, 20, 8, 10], "#0f0")),
        layer("Left Eye", rect([106, 20, 8, 10], "#0f0")),
        head.to_owned(),
    ];
    svg(&(layer("Body", body.concat()) + layer("+Head", face.concat()).as_str()))
}

fn named(name: &str, inside: &str) -> String {
    format!("<g {}>{inside}</g>", INKSCAPE(name))
}

fn stage_with(drawing: &str, mut rig: Value) -> Stage {
    rig["template"] = json!("puppet.v1");
    rig["file"] = json!("me.svg");
    Stage::new(json!({"rig": rig})).with_file("me.svg", drawing)
}

fn stage(drawing: &str) -> Stage {
    stage_with(drawing, json!({}))
}

fn face_stage(head: &str) -> Stage {
    stage(&person(INKSCAPE, head)).looking_at([0.0, 1.45, 0.0], 0.7)
}

fn waving() -> Value {
    json!({"gestures": [{"id": "wave", "startFrame": 0, "hand": "left"}]})
}

#[test]
fn every_program_s_way_of_naming_layers_gives_the_same_picture() {
    let illustrator: Naming =
        |it| format!(r#"id="{}_1_""#, it.replace('+', "_x2B_").replace(' ', "_"));
    let newer_illustrator: Naming = |it| format!(r#"id="g{}" data-name="{it}""#, it.len());
    let figma: Naming = |it| format!(r#"id="{it}_2""#);
    let affinity: Naming = |it| format!(r#"id="x{}" serif:id="{it}""#, it.len());
    let camel_case: Naming = |it| {
        format!(
            r#"id="{}""#,
            it.replace(['+', ' '], "").replacen("Left", "left", 1)
        )
    };
    let picture_sides: Naming = |it| {
        INKSCAPE(
            &it.replace("Left", "#")
                .replace("Right", "Left")
                .replace('#', "Right"),
        )
    };
    let expected = stage(&person(INKSCAPE, "")).acting(waving()).draw(16);

    for naming in [
        illustrator,
        newer_illustrator,
        figma,
        affinity,
        camel_case,
        picture_sides,
    ] {
        let drawn = stage(&person(naming, "")).acting(waving()).draw(16);
        assert!(drawn == expected, "{}", naming("Left Arm"));
    }
    let german = person(INKSCAPE, "")
        .replace("+Head", "Kopf")
        .replace("Left Arm", "Arm eins");
    let layers = json!({"layers": {"Head": "Kopf", "Left Arm": "Arm eins"}});
    assert!(stage_with(&german, layers).acting(waving()).draw(16) == expected);
}

/// The same person with no layers: one shirt, one pair of trousers, and dots.
fn dotted_person() -> String {
    let art = [
        r##"<path d="M82 118H118V195H104V135H96V195H82Z" fill="#00f"/>"##.to_owned(),
        r##"<path d="M16 63H80V58H120V63H172V73H120V122H80V73H16Z" fill="#987"/>"##.to_owned(),
        rect([170, 62, 14, 12], "#f00"),
        rect([75, 5, 50, 52], "#dba"),
    ];
    let joints = [
        ("Shoulder", 18, 68),
        ("Elbow", 45, 68),
        ("Wrist", 71, 68),
        ("Hip", 11, 122),
        ("Knee", 11, 155),
        ("Ankle", 11, 188),
    ];
    let dots = joints.map(|(name, out, y)| {
        let dot = |side, x| {
            format!(r##"<circle id="{side}{name}" cx="{x}" cy="{y}" r="3" fill="#f0f"/>"##)
        };
        dot("left", 100 + out) + dot("right", 100 - out).as_str()
    });
    svg(&format!(
        r#"{}<g id="skeleton">{}</g>"#,
        art.concat(),
        dots.concat()
    ))
}

#[test]
fn a_t_pose_rests_with_its_arms_down_and_raises_one_to_wave() {
    for drawing in [person(INKSCAPE, ""), dotted_person()] {
        let at_rest = stage(&drawing).draw(16);
        let hand_px = centre_of(&at_rest, RED);
        let raised_px = centre_of(&stage(&drawing).acting(waving()).draw(16), RED);

        // The shoulders are at y = 157, and the trunk ends at x = 233.
        assert!(
            hand_px.y > 235.0 && (225.0..275.0).contains(&hand_px.x),
            "{hand_px}"
        );
        assert!(raised_px.y < 150.0, "{raised_px}");
        assert_eq!(pixels_of(&at_rest, MAGENTA).len(), 0);
    }
}

#[test]
fn trousers_that_are_one_shape_part_at_each_step() {
    let walk = json!({
        "facingDeg": 90,
        "positionM": [{"frame": 0, "value": [-1, 0, 0]}, {"frame": 48, "value": [1, 0, 0]}]
    });
    let player = stage(&dotted_person()).acting(walk).load();

    let widths_px = (16..34).step_by(2).map(|frame| {
        let pixels = pixels_of(&picture(&player, frame), BLUE);
        let each_x = || pixels.iter().map(|pixel| pixel.x);
        each_x().fold(0.0, f32::max) - each_x().fold(400.0, f32::min)
    });

    let widths_px = Vec::from_iter(widths_px);
    let range_px = widths_px.iter().copied().fold(0.0, f32::max)
        - widths_px.iter().copied().fold(400.0, f32::min);
    assert!(range_px > 40.0, "{widths_px:?}");
}

#[test]
fn each_viseme_takes_the_nearest_mouth_that_is_drawn() {
    let shapes = [("Neutral", "#00f"), ("Ah", "#f0f"), ("Oh", "#0ff")];
    let mouths = shapes.map(|(name, fill)| named(name, &rect([92, 40, 16, 6], fill)));
    let head = named("Mouth", &mouths.concat());

    for (viseme, expected) in [
        ("X", BLUE),
        ("A", BLUE),
        ("C", MAGENTA),
        ("D", MAGENTA),
        ("E", CYAN),
        ("F", CYAN),
    ] {
        let drawn = face_stage(&head)
            .acting(json!({"visemes": [{"frame": 0, "value": viseme}]}))
            .draw(8);

        let shown = [BLUE, MAGENTA, CYAN]
            .into_iter()
            .filter(|it| pixels_of(&drawn, *it).len() > 100);
        assert_eq!(Vec::from_iter(shown), [expected], "{viseme}");
    }
}

#[test]
fn a_mouth_that_is_one_line_opens_and_validate_says_so() {
    let head = named(
        "Mouth",
        r##"<path d="M90 42Q100 46 110 42" fill="none" stroke="#00f"/>"##,
    );
    let height_px = |viseme: &str| {
        let stage = face_stage(&head).acting(json!({"visemes": [{"frame": 0, "value": viseme}]}));
        let pixels = pixels_of(&stage.draw(8), BLUE);
        pixels[pixels.len() - 1].y - pixels[0].y
    };

    let [shut, narrow, wide] = ["A", "B", "D"].map(height_px);

    assert!(
        shut < narrow && narrow + 15.0 < wide,
        "{shut} {narrow} {wide}"
    );
    let printed = face_stage(&head).validated("");
    assert!(
        printed.contains("no mouth layers: the mouth will be stretched"),
        "{printed}"
    );
    assert!(
        printed.contains("joints estimated: left shoulder"),
        "{printed}"
    );
    let verdict: Value = serde_json::from_str(&face_stage(&head).validated("--json")).unwrap();
    assert_eq!(verdict["cast"][0]["character"], "me");
    assert_eq!(verdict["cast"][0]["found"][0], "body: frontal");
}

#[test]
fn eyes_shut_in_a_blink() {
    let player = face_stage("").load();
    let blink_at = |frame| crate::support::actor(&player, 0, frame).1.face().blink;
    let shut = (0..240).find(|frame| blink_at(*frame) > 0.9).unwrap();
    let open = (0..240).find(|frame| blink_at(*frame) == 0.0).unwrap();

    let [shut_px, open_px] = [shut, open].map(|it| pixels_of(&picture(&player, it), GREEN).len());

    assert!(shut_px * 2 < open_px, "{shut_px} of {open_px}");
}

#[test]
fn a_front_leans_its_face_the_way_it_turns_and_one_profile_serves_both_sides() {
    let eyes_x = |deg: i32| {
        let stage = stage(&person(INKSCAPE, "").replace("#dba", "#0ff"));
        let drawn = stage
            .looking_at([0.0, 1.45, 0.0], 0.7)
            .acting(json!({"facingDeg": deg}))
            .draw(0);
        centre_of(&drawn, GREEN).x - centre_of(&drawn, CYAN).x
    };
    let [left, ahead, right] = [-80, 0, 80].map(eyes_x);
    assert!(
        left + 25.0 < ahead && ahead + 25.0 < right,
        "{left} {ahead} {right}"
    );
    let back = face_stage("").acting(json!({"facingDeg": 180})).draw(0);
    assert_eq!(pixels_of(&back, GREEN).len(), 0);

    // It is called "left", and its nose points to the picture's left.
    let profile =
        rect([75, 5, 50, 52], "#0ff") + named("Nose", &rect([65, 28, 12, 8], "#f0f")).as_str();
    let views =
        named("Frontal", &rect([75, 5, 50, 52], "#dba")) + named("Left Profile", &profile).as_str();
    let drawing =
        svg(&(named("Body", &rect([80, 58, 40, 137], "#a87")) + named("Head", &views).as_str()));
    let facing = |deg: i32| stage(&drawing).acting(json!({"facingDeg": deg})).draw(0);
    assert_eq!(pixels_of(&facing(0), CYAN).len(), 0);
    for deg in [-90, 90] {
        let ahead_px = centre_of(&facing(deg), MAGENTA).x - centre_of(&facing(deg), CYAN).x;
        assert!(ahead_px * deg.signum() as f32 > 30.0, "{deg}: {ahead_px}");
    }
}

#[test]
fn gradients_clips_and_images_are_kept_and_an_edge_is_sharp_from_very_near() {
    let mut png = std::io::Cursor::new(Vec::new());
    let image =
        image::RgbImage::from_fn(16, 16, |_, y| image::Rgb([255 * u8::from(y < 8), 0, 255]));
    image.write_to(&mut png, image::ImageFormat::Png).unwrap();
    let head = format!(
        r##"<linearGradient id="g">
          <stop offset=".3" stop-color="#f00"/><stop offset=".7" stop-color="#0ff"/>
        </linearGradient>
        <clipPath id="c"><rect x="80" y="36" width="40" height="4"/></clipPath>
        <rect x="80" y="30" width="40" height="20" fill="url(#g)" clip-path="url(#c)"/>
        <image x="94" y="43" width="12" height="12" href="data:image/png;base64,{}"/>"##,
        BASE64_STANDARD.encode(png.into_inner())
    );

    let drawn = face_stage(&head).draw(0);

    assert!(centre_of(&drawn, RED).x + 100.0 < centre_of(&drawn, CYAN).x);
    assert!((800..2000).contains(&pixels_of(&drawn, CYAN).len()));
    assert!(centre_of(&drawn, MAGENTA).y + 20.0 < centre_of(&drawn, BLUE).y);

    let near = face_stage("").looking_at([0.06, 1.52, 0.0], 0.2).draw(0);
    let row = centre_of(&near, GREEN).y as u32;
    let is_mixed = |x: &u32| (30..120).contains(&near[(*x, row)].0[0]);
    assert!(pixels_of(&near, GREEN).len() > 10_000);
    assert!((0..400).filter(is_mixed).count() <= 4);
}

#[test]
fn it_takes_the_scene_s_light_and_has_a_side_in_shadow() {
    let lit_by = |color: &str| {
        let mut stage = stage(&person(INKSCAPE, "").replace("#a87", "#fff"));
        stage.job["documents"]["sets"][0]["lighting"] =
            json!([{"id": "only", "key": {"color": color, "direction": [1, -0.4, -0.3]}}]);
        stage.draw(0)
    };
    let white = lit_by("#ffffff");

    let [left, right] = [184, 226].map(|x| white[(x, 215)].0[1]);
    assert!(left.abs_diff(right) > 20, "{left} {right}");
    let [in_white, in_red] = [&white, &lit_by("#ff3030")].map(|it| it[(200, 215)].0[1]);
    assert!(in_red + 20 < in_white, "{in_red} {in_white}");
}

#[test]
fn what_is_wrong_with_a_drawing_is_named() {
    let drawing = person(INKSCAPE, "");
    let many_shapes = named(
        "Head",
        &rect([0, 0, 9, 9], "red").repeat(limits::PUPPET_ELEMENTS),
    );
    let long_path = format!(
        r#"<path d="M0 0{}"/>"#,
        "l1 1l-1 0".repeat(limits::PUPPET_SEGMENTS / 2 + 1)
    );
    let many_clipped = format!(
        r#"<clipPath id="c"><path d="M0 0{}"/></clipPath><g id="Head" clip-path="url(#c)">{}</g>"#,
        "l9 9l-9 1".repeat(500),
        rect([0, 0, 9, 9], "red").repeat(600)
    );
    let cases = [
        (svg(&many_clipped), json!({}), "file", "500000"),
        (
            svg(&rect([9, 9, 50, 50], "red")),
            json!({}),
            "file",
            "no layer named Head or Body",
        ),
        (
            svg(&named("Head", "")),
            json!({}),
            "file",
            "no layer named Head or Body",
        ),
        ("GIF89a".to_owned(), json!({}), "file", "SVG"),
        (svg(&many_shapes), json!({}), "file", "10000"),
        (svg(&named("Head", &long_path)), json!({}), "file", "100000"),
        (
            drawing.clone(),
            json!({"layers": {"Haed": "Torso"}}),
            "layers/Haed",
            "no role `Haed`",
        ),
        (
            drawing.clone(),
            json!({"layers": {"Nose": "Snout"}}),
            "layers/Nose",
            "no layer `Snout`",
        ),
        (
            drawing,
            json!({"hide": ["Hat"]}),
            "hide/0",
            "no layer `Hat`",
        ),
    ];
    for (drawing, rig, field, words) in cases {
        let error = stage_with(&drawing, rig).only_error();

        assert_eq!(error.path, format!("/documents/characters/0/rig/{field}"));
        assert!(error.message.contains(words), "{error:?}");
    }
}

#[test]
fn a_drawing_with_any_layer_missing_or_shrunk_to_nothing_is_still_drawn() {
    let drawing =
        String::from_utf8(reelwright_library::artwork("tess.svg").unwrap().to_vec()).unwrap();
    let starts = Vec::from_iter(
        drawing
            .match_indices("inkscape:groupmode")
            .map(|(at, _)| at),
    );
    let turning = json!({
        "facingDeg": [{"frame": 0, "value": 0}, {"frame": 8, "value": 180}],
        "expression": "sad"
    });
    for (index, start) in starts.iter().enumerate().skip(1).take(30) {
        let damage = [
            "opacity=\"0\" ",
            "clip-path=\"url(#none)\" ",
            "style=\"transform:scale(1e-6)\" ",
        ][index % 3];
        let mut damaged = drawing.clone();
        damaged.insert_str(*start, damage);
        let stage = stage(&damaged.replace(" style=\"display:none\"", "")).acting(turning.clone());
        let player = stage.load();

        assert!(picture(&player, 0) != picture(&player, 20), "{index}");
    }
}

#[test]
fn init_writes_a_puppet_that_lacks_nothing() {
    let folder = WorkFolder::with_empty_job();

    folder.run("init show --puppet").ok();

    assert_eq!(folder.files("show"), ["job.json", "puppet.svg"]);
    let printed = folder.run("validate show/job.json --strict").ok();
    assert!(
        printed.contains("mouths: Neutral") && !printed.contains("  no "),
        "{printed}"
    );
    folder
        .run("init show --puppet")
        .assert_refused("already there");
}
