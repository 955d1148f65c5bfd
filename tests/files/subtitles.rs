//! Subtitle files as editors and people write them.

use super::jobs::*;
use crate::support::inspect;
use serde_json::{Value, json};

const FIRST: &str = "00:00:00,000 --> 00:00:01,000";
const SECOND: &str = "00:00:01,000 --> 00:00:02,000";

fn subtitled() -> Value {
    with_layer(json!({"subtitles": "words"}))
}

#[test]
fn no_word_is_lost_and_no_time_code_is_shown() {
    let vtt = "WEBVTT\n\n00:00.000 --> 00:01.000";
    let cases = [
        (format!("{vtt}\n \nLow tide."), ["Low tide.", ""]),
        (
            format!("{vtt}\nIt&#39;s a caf&eacute; &#x2014;"),
            ["It's a café —", ""],
        ),
        (
            format!("1\n{FIRST}\nOne\n\nmore\n\n2\n{SECOND}\nTwo"),
            ["One\nmore", "Two"],
        ),
        (
            format!("1\n{FIRST}\nOne\n2\n00:00:01:000 --> 00:00:02:000\nTwo"),
            ["One", "Two"],
        ),
        (
            format!("1\n{FIRST}\nOne\n\n2\n00:00:01,000 -> 00:00:02,000\nTwo"),
            ["One", "Two"],
        ),
        (format!("1\n{FIRST}\n<sighs> Fine."), ["<sighs> Fine.", ""]),
        (
            format!("1\n{FIRST}\nPull<br>hard\n\n2\n{SECOND}\nNo\\Nyes"),
            ["Pull\nhard", "No\nyes"],
        ),
    ];
    for (file, expected) in cases {
        let player = load_clean(&folder_with("words", &file), &subtitled());
        let shown = [0, 30].map(|frame| inspect(&player, frame)["layers"][0]["text"].take());
        assert_eq!(shown, expected, "{file}");
    }
}

#[test]
fn cues_and_words_that_are_never_shown_are_named() {
    let late = "01:00:00,500 --> 01:00:02,000\nLate";
    let cases = [
        (format!("1\n{late}"), "none of the cues"),
        (
            format!("1\n{FIRST}\nOne\n\n2\n{late}"),
            "before 1 of the 2 cues",
        ),
        (format!("A title\n\n1\n{FIRST}\nOne"), "line 1 of"),
        (format!("{FIRST}\nOne\n\n").repeat(9), "only 8 subtitles"),
        ("WEBVTT\n".into(), "has no cues"),
    ];
    for (file, words) in cases {
        assert_warns(&folder_with("words", file), &subtitled(), words);
    }
}
