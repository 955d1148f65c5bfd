//! Files as people and their editors really save them: in other encodings, with comments, with
//! numbers in quotes, with decimal commas. Each gives the same frame as the clean file, unless it
//! is ambiguous, and then it is refused with the reason and the line.

use crate::work_folder::{WorkFolder, hashes};

// Tests assert on the line numbers in `JOB` and `SCENE`, so long lines are joined with `concat!`.
const JOB: &str = concat!(
    r##"{
  "backend": "cpu",
  "frames": 12,
  "output": {"width": 96, "height": 54},
  "documents": {
    "style": {"post": {"grade": {"lut": "parts/look.cube"}}},
    "characters": [{"id": "a", "body": {"build": "round"}, "##,
    r##""costume": [{"kind": "coat", "color": "#a0c0e0", "open": true}]}],
    "sets": [{"id": "s", "backdrop": {"kind": "sky.v1"}, "##,
    r##""elements": [{"id": "e", "piece": "prim.sphere", "positionM": [1, 1, -1]}]}],
    "timeline": {"fps": 24, "durationFrames": 24, "scenes": ["parts/scene.json"]}
  }
}"##
);
const SCENE: &str = concat!(
    r#"{"id": "one", "set": "s", "shots": [{"id": "a", "camera": {"positionM": [0, 1.2, 2.5]}}],
  "fx": [{"effect": "sparks.v1", "startFrame": 8, "positionM": [-1, 1, 0]}],
  "actors": [{"id": "a", "expression": "happy", "#,
    r#""gestures": [{"id": "wave", "startFrame": 2, "hand": "left"}],
    "speech": [{"startFrame": 6, "lipSync": "./line.tsv"}],
    "positionM": [{"frame": 0, "value": [0, 0, 0], "ease": "inOutSine"}, "#,
    r#"{"frame": 20, "value": [0.4, 0, 0]}]}]}"#
);
/// Lip sync: a time in seconds and a mouth shape on each line.
const CUES: &str = "0.00\tX\n0.20\tD\n0.50\tX\n";
/// A colour lookup table in the `.cube` format.
const LUT: &str = "LUT_1D_SIZE 2\n0.1 0.0 0.2\n0.9 1.0 0.7\n";
const FILES: [(&str, &str); 4] = [
    ("job.json", JOB),
    ("parts/scene.json", SCENE),
    ("parts/line.tsv", CUES),
    ("parts/look.cube", LUT),
];

/// A folder with all of [`FILES`], each turned into bytes by `encode`.
fn saved_with(encode: impl Fn(&str) -> Vec<u8>) -> WorkFolder {
    let folder = WorkFolder::with_empty_job();
    for (name, text) in FILES {
        folder.write(name, encode(text));
    }
    folder
}

/// A folder with all of [`FILES`], after replacing the first of each pair with the second.
fn edited(replacements: &[(&str, &str)]) -> WorkFolder {
    for (from, _) in replacements {
        assert!(
            FILES.iter().any(|(_, text)| text.contains(from)),
            "no file has {from:?}"
        );
    }

    saved_with(|text| {
        let mut text = text.to_string();
        for (from, to) in replacements {
            text = text.replace(from, to);
        }
        text.into_bytes()
    })
}

fn with_byte_order_mark(text: &str) -> String {
    format!("\u{feff}{text}")
}

fn saved_as_utf16(to_bytes: fn(u16) -> [u8; 2]) -> WorkFolder {
    saved_with(|text| {
        with_byte_order_mark(text)
            .encode_utf16()
            .flat_map(to_bytes)
            .collect()
    })
}

fn rendered_hashes(folder: &WorkFolder) -> Vec<(String, String)> {
    hashes(&folder.result("render job.json --strict"))
}

#[test]
fn any_encoding_line_ending_spelling_or_order_gives_the_same_frame() {
    let clean = rendered_hashes(&edited(&[]));
    let assert_same = |variant: &str, folder: WorkFolder| {
        assert_eq!(rendered_hashes(&folder), clean, "{variant}");
    };

    let marked = saved_with(|text| with_byte_order_mark(text).into_bytes());
    assert_same("UTF-8 with a byte order mark", marked);
    assert_same("UTF-16LE", saved_as_utf16(u16::to_le_bytes));
    assert_same("UTF-16BE", saved_as_utf16(u16::to_be_bytes));
    assert_same("CRLF", edited(&[("\n", "\r\n")]));

    let comments = [
        ("}]", "}, /* end */ ]"),
        (r#""cpu","#, r#""cpu", // "not this", ["#),
    ];
    assert_same("comments and trailing commas", edited(&comments));

    let whole_numbers = [
        ("24", "24.0"),
        ("96", r#""96""#),
        (": 12", ": 12.0"),
        (r#"Frame": 6"#, r#"Frame": "6""#),
        (r#""frame": 20"#, r#""frame": "20.0""#),
    ];
    assert_same(
        "whole numbers with points or quotes",
        edited(&whole_numbers),
    );

    let quoted = [
        ("24", r#""24""#),
        (": 12", r#": "12""#),
        ("true", r#""True""#),
        ("0.4", r#""0.4""#),
    ];
    assert_same("values in quotes", edited(&quoted));

    let job_capitals = [
        ("a0c0e0", "A0C0e0"),
        ("round", "Round"),
        ("coat", "COAT"),
        ("sky.v1", "Sky.V1"),
        ("prim.sphere", "Prim.Sphere"),
        ("cpu", "CPU"),
    ];
    assert_same("another case in the job", edited(&job_capitals));

    let scene_capitals = [
        ("happy", "Happy"),
        ("wave", "Wave"),
        ("left", "LEFT"),
        ("inOutSine", "INOUTSINE"),
        ("sparks.v1", "Sparks.V1"),
        ("\tD", "\td"),
    ];
    assert_same("another case in the scene", edited(&scene_capitals));

    let first_key = r#"{"frame": 0, "value": [0, 0, 0], "ease": "inOutSine"}"#;
    let second_key = r#"{"frame": 20, "value": [0.4, 0, 0]}"#;
    let in_order = format!("{first_key}, {second_key}");
    let reversed = format!("{second_key}, {first_key}");
    assert_same("keys out of order", edited(&[(&in_order, &reversed)]));

    let backslashes = [("parts/", r"parts\\"), ("./line", r".\\line")];
    assert_same("Windows paths", edited(&backslashes));

    let tabs = [
        (CUES, "Time\tShape\n\n0,00\tX\n\t\n0,20\tD\n0,50\tX"),
        (
            LUT,
            "lut_1d_size 2\nR\tG\tB\n\n0,1\t0,0\t0,2\n\n0,9\t1,0\t0,7",
        ),
    ];
    assert_same("a spreadsheet's export with tabs", edited(&tabs));

    let semicolons = [
        (CUES, "start;mouth\n0,00;X\n;\n0,20;D\n0,50;X"),
        (
            LUT,
            "LUT_1D_SIZE 2\nRed;Green;Blue\n0,1;0;0,2\n;;\n0,9;1;0,7",
        ),
    ];
    assert_same(
        "a spreadsheet's export with semicolons",
        edited(&semicolons),
    );

    // All that would prove nothing if the cues, the table or the scene had no effect on the frame.
    for real_change in [("\tD", "\tF"), ("0.9 1.0", "0.5 1.0"), ("0.4", "0.9")] {
        assert_ne!(rendered_hashes(&edited(&[real_change])), clean);
    }
}

#[test]
fn what_is_ambiguous_is_refused_with_its_cause_and_its_place() {
    let cases = [
        (
            (r#""fps": 24"#, r#""fps": 24, "fps": 25"#),
            "`fps` is given twice",
            "job.json:9",
        ),
        (
            (
                r#"[{"id": "e","#,
                r#"[{"id": "e", "piece": "prim.box"}, {"id": "e","#,
            ),
            r#"already has the id "e""#,
            "job.json:8",
        ),
        (
            (r#""frame": 20"#, r#""frame": 0.0"#),
            "also falls on frame 0",
            "scene.json:5",
        ),
        (
            (r#"{"id": "e","#, r#"{"id": "e", "parent": "e","#),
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

    for (replacement, cause, place) in cases {
        let folder = edited(&[replacement]);

        let run = folder.run("render job.json");

        run.assert_refused(cause);
        run.assert_says(place);
        assert!(!folder.path("out").exists());
    }
}
