//! Keeps text from a job from acting on whatever reads our output.
//!
//! A terminal obeys escape codes. CI systems and schedulers obey *logging commands*, which they
//! look for in a program's output: GitHub Actions' `::error::` and Open Job Description's
//! `openjd_fail:` at the start of a line, and `##[`, Azure Pipelines' `##vso[` and TeamCity's
//! `##teamcity[` anywhere in one. Ids, file names and a script's errors may hold any of these.

/// The end of the error for a name that has an unprintable character.
pub(crate) const UNPRINTABLE_NAME: &str = "must have no line break or other control character";

/// What is shown in place of a character that cannot be printed.
const REPLACEMENT: char = char::REPLACEMENT_CHARACTER;

/// Each of these starts a logging command if a `[` follows it.
const COMMAND_MARKERS: [&str; 3] = ["##", "##vso", "##teamcity"];
/// Each of these starts a logging command if it comes first in a line.
const COMMAND_PREFIXES: [&str; 2] = ["::", "openjd_"];

/// Whether a character can end a line, start an escape code, or reorder the text round it.
pub fn is_unprintable(letter: char) -> bool {
    let is_separator = matches!(letter, '\u{2028}' | '\u{2029}');
    let sets_direction = matches!(letter, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    letter.is_control() || is_separator || sets_direction
}

/// `text` as a part of one line.
pub fn one_line(text: &str) -> String {
    without_markers(&text.replace(is_unprintable, &REPLACEMENT.to_string()))
}

/// Lines of plain text, none of which is a logging command.
pub fn lines(text: &str) -> String {
    let lines: Vec<String> = text.split('\n').map(whole_line).collect();
    lines.join("\n")
}

fn whole_line(text: &str) -> String {
    let line = one_line(text);
    let start = line.trim_start().to_ascii_lowercase();
    // Of a job's text, only a file's name ever comes first in a line, and this names the same file.
    if COMMAND_PREFIXES.iter().any(|word| start.starts_with(word)) {
        format!("./{line}")
    } else {
        line
    }
}

/// JSON text that means the same, with escapes for whatever cannot be printed.
///
/// JSON's own rules leave `\n` only between values, and all the rest can only be inside a string.
pub fn json(text: &str) -> String {
    let mut printable = String::with_capacity(text.len());
    for (offset, letter) in text.char_indices() {
        if (is_unprintable(letter) && letter != '\n') || opens_command(text, offset) {
            printable += &format!("\\u{:04x}", u32::from(letter));
        } else {
            printable.push(letter);
        }
    }
    printable
}

/// Replaces the `[` of each logging command. The text keeps its width, so underlines still fit.
pub(crate) fn without_markers(text: &str) -> String {
    let printable = |(offset, letter)| {
        if opens_command(text, offset) {
            REPLACEMENT
        } else {
            letter
        }
    };
    text.char_indices().map(printable).collect()
}

/// Whether the byte at `offset` is the `[` of a logging command.
fn opens_command(text: &str, offset: usize) -> bool {
    let bytes = text.as_bytes();
    let comes_before = |marker: &&str| {
        let start = offset.checked_sub(marker.len());
        start.is_some_and(|start| bytes[start..offset].eq_ignore_ascii_case(marker.as_bytes()))
    };
    bytes[offset] == b'[' && COMMAND_MARKERS.iter().any(comes_before)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ordinary_text_is_unchanged() {
        let text = "frame_####.png, [1, 2] and a::b\n  é";
        assert_eq!(lines(text), text);
    }

    #[test]
    fn no_line_is_a_logging_command() {
        assert_eq!(one_line("a\r\n\u{1b}\u{85}\u{2028}b"), "a�����b");
        assert_eq!(one_line("##[a] ##VSO[b]"), "##�a] ##VSO�b]");
        assert_eq!(lines("::error::a\nopenjd_b"), "./::error::a\n./openjd_b");
    }

    #[test]
    fn json_keeps_its_meaning() {
        let value = serde_json::json!({"##": ["##teamcity[a]\u{2028}\u{9b}\n"]});
        let printed = json(&format!("{value:#}"));
        assert!(printed.contains(r"##teamcity\u005ba]\u2028\u009b\n"));
        let read: serde_json::Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(read, value);
    }
}
