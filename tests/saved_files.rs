//! Files as people save them give the frames of the clean file, and those that are ambiguous say why.

use crate::desk::{Desk, hashes};
use serde_json::json;

const JOB: &str = r##"{
  "backend": "cpu",
  "frames": 12,
  "output": {"width": 96, "height": 54},
  "documents": {
    "style": {"post": {"grade": {"lut": "parts/look.cube"}}},
    "characters": [{"id": "a", "body": {"build": "round"}, "costume": [{"kind": "coat", "color": "#a0c0e0", "open": true}]}],
    "sets": [{"id": "s", "backdrop": {"kind": "sky.v1"}, "elements": [{"id": "e", "piece": "prim.sphere", "positionM": [1, 1, -1]}]}],
    "timeline": {"fps": 24, "durationFrames": 24, "scenes": ["parts/scene.json"]}
  }
}"##;
const SCENE: &str = r##"{"id": "one", "set": "s", "shots": [{"id": "a", "camera": {"positionM": [0, 1.2, 2.5]}}],
  "fx": [{"effect": "sparks.v1", "startFrame": 8, "positionM": [-1, 1, 0]}],
  "actors": [{"id": "a", "expression": "happy", "gestures": [{"id": "wave", "startFrame": 2, "hand": "left"}],
    "speech": [{"startFrame": 6, "lipSync": "./line.tsv"}],
    "positionM": [{"frame": 0, "value": [0, 0, 0], "ease": "inOutSine"}, {"frame": 20, "value": [0.4, 0, 0]}]}]}"##;
const CUES: &str = "0.00\tX\n0.20\tD\n0.50\tX\n";
const LUT: &str = "LUT_1D_SIZE 2\n0.1 0.0 0.2\n0.9 1.0 0.7\n";
const FILES: [(&str, &str); 4] = [
    ("job.json", JOB),
    ("parts/scene.json", SCENE),
    ("parts/line.tsv", CUES),
    ("parts/look.cube", LUT),
];

fn saved(save: impl Fn(&str, &str) -> Vec<u8>) -> Desk {
    let desk = Desk::with(&json!({}));
    FILES
        .iter()
        .for_each(|(name, text)| desk.write(name, save(name, text)));
    desk
}

fn edited(edits: &[(&str, &str)]) -> Desk {
    assert!(
        edits
            .iter()
            .all(|edit| FILES.iter().any(|file| file.1.contains(edit.0))),
        "{edits:?}"
    );
    saved(|_, text| {
        edits
            .iter()
            .fold(text.to_string(), |text, (from, to)| text.replace(from, to))
            .into()
    })
}

#[test]
fn any_encoding_line_ending_spelling_or_order_gives_the_same_frame() {
    let frame = |desk: Desk| hashes(&desk.result("render job.json --strict"));
    let clean = frame(edited(&[]));
    let utf16 = |unit: fn(u16) -> [u8; 2]| {
        saved(|_, text| {
            format!("\u{feff}{text}")
                .encode_utf16()
                .flat_map(unit)
                .collect()
        })
    };
    let keys = [
        r#"{"frame": 0, "value": [0, 0, 0], "ease": "inOutSine"}"#,
        r#"{"frame": 20, "value": [0.4, 0, 0]}"#,
    ];
    let desks = [
        saved(|_, text| format!("\u{feff}{text}").into()),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        edited(&[("\n", "\r\n")]),
        edited(&[
            ("}]", "}, /* end */ ]"),
            ("\"cpu\",", "\"cpu\", // \"not this\", ["),
        ]),
        edited(&[
            ("24", "24.0"),
            ("96", "\"96\""),
            (": 12", ": 12.0"),
            ("Frame\": 6", "Frame\": \"6\""),
            ("\"frame\": 20", "\"frame\": \"20.0\""),
        ]),
        edited(&[
            ("24", "\"24\""),
            (": 12", ": \"12\""),
            ("true", "\"True\""),
            ("0.4", "\"0.4\""),
        ]),
        edited(&[
            ("a0c0e0", "A0C0e0"),
            ("round", "Round"),
            ("coat", "COAT"),
            ("sky.v1", "Sky.V1"),
            ("prim.sphere", "Prim.Sphere"),
            ("cpu", "CPU"),
        ]),
        edited(&[
            ("happy", "Happy"),
            ("wave", "Wave"),
            ("left", "LEFT"),
            ("inOutSine", "INOUTSINE"),
            ("sparks.v1", "Sparks.V1"),
            ("\tD", "\td"),
        ]),
        edited(&[(&keys.join(", "), &format!("{}, {}", keys[1], keys[0]))]),
        edited(&[("parts/", "parts\\\\"), ("./line", ".\\\\line")]),
        edited(&[
            (CUES, "Time\tShape\n\n0,00\tX\n\t\n0,20\tD\n0,50\tX"),
            (
                LUT,
                "lut_1d_size 2\nR\tG\tB\n\n0,1\t0,0\t0,2\n\n0,9\t1,0\t0,7",
            ),
        ]),
        edited(&[
            (CUES, "start;mouth\n0,00;X\n;\n0,20;D\n0,50;X"),
            (
                LUT,
                "LUT_1D_SIZE 2\nRed;Green;Blue\n0,1;0;0,2\n;;\n0,9;1;0,7",
            ),
        ]),
    ];
    for (index, desk) in desks.into_iter().enumerate() {
        assert_eq!(frame(desk), clean, "variant {index}");
    }
    // Each of those files does count.
    assert!(
        [("\tD", "\tF"), ("0.9 1.0", "0.5 1.0"), ("0.4", "0.9")]
            .iter()
            .all(|edit| frame(edited(&[*edit])) != clean)
    );
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause_and_its_place() {
    let faults = [
        (
            ("\"fps\": 24", "\"fps\": 24, \"fps\": 25"),
            "`fps` is given twice",
            "job.json:9",
        ),
        (
            (
                "[{\"id\": \"e\",",
                "[{\"id\": \"e\", \"piece\": \"prim.box\"}, {\"id\": \"e\",",
            ),
            "already has the id \"e\"",
            "job.json:8",
        ),
        (
            ("\"frame\": 20", "\"frame\": 0.0"),
            "already has the frame 0",
            "scene.json:5",
        ),
        (
            ("{\"id\": \"e\",", "{\"id\": \"e\", \"parent\": \"e\","),
            "e → e",
            "job.json:8",
        ),
        (
            ("parts/scene.json", "parts/../job.json"),
            "include one another: job.json → parts/../job.json",
            "job.json:9",
        ),
        (
            ("[0, 1.2, 2.5]", "[0, 1, 0]"),
            "looks at its own position",
            "scene.json:1",
        ),
        (
            ("0.20", "0.70"),
            "starts before the one above it",
            "line.tsv:3",
        ),
        (
            ("0.1 0.0 0.2", "0,1,0,0,0,2"),
            "expected a row of three numbers",
            "look.cube:2",
        ),
    ];
    for (edit, cause, place) in faults {
        let desk = edited(&[edit]);
        let ran = desk.run("render job.json");
        assert!(
            ran.status == 2
                && ran.err.contains(cause)
                && ran.err.contains(place)
                && !desk.path("out").exists(),
            "{}",
            ran.err
        );
    }
}
