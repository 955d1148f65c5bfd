//! Sorts the lines of a subtitle file into timings, words, and what is not shown.
//!
//! A blank line does not end a cue's text, since people put them there. All that lies between two
//! timing lines is text, apart from the second cue's *identifier*, which in SubRip is its number,
//! and WebVTT's blocks of notes and settings.

use super::markup;
use super::timing::{ARROW, Timing, is_mistyped_timing};
use crate::lines::lines;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::FrameRate;
use serde::Serialize;
use std::ops::Range;

/// The words that start a WebVTT block which is not a cue.
const BLOCK_KEYWORDS: [&str; 4] = ["WEBVTT", "NOTE", "STYLE", "REGION"];

/// Some text, and the frames on which it shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subtitle {
    pub frames: Range<u32>,
    pub text: String,
}

/// A file's subtitles, and what else it has that is not shown. Lines are numbered from 1.
#[derive(Debug, Default)]
pub struct SubtitleFile {
    pub subtitles: Vec<Subtitle>,
    /// The first line that gives a style or a position.
    pub first_styled_line: Option<usize>,
    /// The first line of words that come before any cue, and so have no time.
    pub first_untimed_line: Option<usize>,
}

/// Reads a file of subtitles, each of which shows on every frame that begins within its time.
/// Diagnostics call the file `name`.
pub fn parse(name: &str, text: &str, rate: FrameRate) -> Result<SubtitleFile, Box<Diagnostic>> {
    let mut parser = Parser {
        is_web_vtt: text.trim_start().starts_with("WEBVTT"),
        ..Parser::default()
    };
    let line_ending = line_ending_of(text);
    let mut follows_blank = true;
    let mut is_in_block = false;
    for (number, line) in (1..).zip(lines(text, &line_ending)) {
        // Where files were joined, each has left its byte order mark.
        let content = line.text.trim_start_matches('\u{feff}').trim();
        if content.is_empty() {
            is_in_block = false;
        } else if let Some(timing) = Timing::parse(content) {
            is_in_block = false;
            parser.start_cue(timing.frames(rate), follows_blank);
            parser.note_style(timing.has_settings, number);
        } else if is_in_block || (follows_blank && parser.starts_block(content)) {
            is_in_block = true;
            parser.note_style(content == "STYLE", number);
        } else if is_mistyped_timing(content) || (content.contains(ARROW) && !parser.has_cue()) {
            let problem = Diagnostic::new(Code::Syntax, "", "expected a start and a later end")
                .with_help("write them as in `00:00:01,500 --> 00:00:04,000`");
            return Err(Box::new(problem.placed(name, text, line.span)));
        } else {
            parser.note_style(markup::has_style(content), number);
            parser.pending.push(TextLine {
                content,
                number,
                follows_blank,
            });
        }
        follows_blank = content.is_empty();
    }

    if !parser.has_cue() && !parser.pending.is_empty() {
        let problem = Diagnostic::new(Code::Syntax, "", "this is not an SRT or WebVTT file");
        return Err(Box::new(problem.placed(name, text, 0..0)));
    }
    parser.end_cue(true);
    Ok(parser.file)
}

/// Old Macintosh files end their lines with a carriage return alone.
fn line_ending_of(text: &str) -> [char; 1] {
    [if text.contains('\n') { '\n' } else { '\r' }]
}

/// A line that is either some of a cue's text, or the identifier of the next.
struct TextLine<'a> {
    content: &'a str,
    number: usize,
    follows_blank: bool,
}

impl TextLine<'_> {
    /// Its value, if it is written as a cue's number might be.
    fn cue_number(&self) -> Option<u64> {
        let digits = self.content.trim_matches(['#', '.', ')']);
        digits.parse::<u32>().ok().map(u64::from)
    }
}

#[derive(Default)]
struct Parser<'a> {
    is_web_vtt: bool,
    file: SubtitleFile,
    /// The lines since the last timing line.
    pending: Vec<TextLine<'a>>,
    /// The number of the latest cue, if it has one.
    cue_number: Option<u64>,
}

impl Parser<'_> {
    fn has_cue(&self) -> bool {
        !self.file.subtitles.is_empty()
    }

    fn starts_block(&self, line: &str) -> bool {
        let first_word = line.split_whitespace().next().unwrap_or_default();
        self.is_web_vtt && BLOCK_KEYWORDS.contains(&first_word)
    }

    fn note_style(&mut self, is_styled: bool, line_number: usize) {
        if is_styled {
            self.file.first_styled_line.get_or_insert(line_number);
        }
    }

    fn start_cue(&mut self, frames: Range<u32>, follows_blank: bool) {
        self.end_cue(follows_blank);
        self.file.subtitles.push(Subtitle {
            frames,
            text: String::new(),
        });
    }

    /// Gives the pending lines to the latest cue. `ends_with_blank` is false if a timing line
    /// follows the last of them directly.
    fn end_cue(&mut self, ends_with_blank: bool) {
        let mut lines = std::mem::take(&mut self.pending);
        let is_only_line = lines.len() == 1;
        let identifier =
            lines.pop_if(|last| self.is_identifier(last, is_only_line, ends_with_blank));
        self.cue_number = identifier.and_then(|line| line.cue_number());

        let Some(cue) = self.file.subtitles.last_mut() else {
            self.file.first_untimed_line = lines.first().map(|line| line.number);
            return;
        };
        let mut texts = Vec::from_iter(lines.iter().map(|line| markup::plain_text(line.content)));
        texts.retain(|text| !text.is_empty());
        cue.text = texts.join("\n");
    }

    /// Whether the last line before a timing line, or before the file's end, is not to be shown.
    fn is_identifier(&self, line: &TextLine, is_only_line: bool, precedes_blank: bool) -> bool {
        let Some(number) = line.cue_number() else {
            return self.is_web_vtt && line.follows_blank && !precedes_blank;
        };
        if !self.has_cue() {
            true
        } else if precedes_blank {
            // Some files have a blank line after every line.
            let is_next = self.cue_number.is_some_and(|last| number == last + 1);
            line.follows_blank && is_next && !is_only_line
        } else {
            line.follows_blank || self.cue_number.is_some()
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RATE: FrameRate = FrameRate {
        frames: 24,
        seconds: 1,
    };

    #[test]
    fn both_formats_say_the_same() {
        let srt = "1\r\n00:00:00,042 --> 00:00:02,000 X1:4\r\n{\\an8}<i>Tea</i> & 1 < 2\r\nnow\r\n\
                   2\r\n1:00:00,000 --> 01:00:00,5\r\n{é}";
        let vtt = "WEBVTT\n\nNOTE hello\n\nintro\n00:00.042 --> 00:02.000 line:0\n\
                   <v Otto>Tea &amp; 1 &lt; 2\nnow\n\n01:00:00.000 --> 01:00:00.500\n{é}\n";
        let expected = [
            Subtitle {
                frames: 1..48,
                text: "Tea & 1 < 2\nnow".into(),
            },
            Subtitle {
                frames: 86_400..86_412,
                text: "{é}".into(),
            },
        ];
        assert_eq!(parse("a", srt, RATE).unwrap().subtitles, expected);
        assert_eq!(parse("a", vtt, RATE).unwrap().subtitles, expected);
    }

    #[test]
    fn the_first_style_or_position_is_named() {
        let line = |cue| {
            let file = parse("a", &format!("1\n00:01 --> 00:02{cue}"), RATE);
            file.unwrap().first_styled_line
        };
        assert_eq!(line("\n<v Otto><sighs> this --> that way"), None);
        assert_eq!(line(" line:0\n<i>Tea</i>"), Some(2));
        assert_eq!(line("\n{\\an8}Tea"), Some(3));
        assert_eq!(line("\nTea\n<c.red>now</c>"), Some(4));
    }

    #[test]
    fn an_arrow_within_a_cue_is_text() {
        let subtitles = parse("a", "00:01 --> 00:02\rthis --> that", RATE)
            .unwrap()
            .subtitles;
        assert_eq!(subtitles[0].text, "this --> that");
    }

    #[test]
    fn an_error_names_its_line() {
        let line = |text| parse("a", text, RATE).unwrap_err().line;
        assert_eq!(line("1\n00:00:03,000 --> 00:00:02,000\nhi"), Some(2));
        assert_eq!(line("1\n00:00:0é --> 00:00:02,00é\nhi"), Some(2));
        assert_eq!(line("hello"), Some(1));

        let mistakes = [
            "00:00:01:12 --> 00:00:02:12",
            "00:00:01,000 00:00:02,000",
            "00:00:01,000 -->",
            "O0:00:01,000 --> 00:00:02,000",
            "00:00:01,000 to 00:00:02,000",
        ];
        for mistake in mistakes {
            let file = format!("1\n00:00 --> 00:01\nOne\n2\n{mistake}\nTwo");
            assert_eq!(parse("a", &file, RATE).unwrap_err().line, Some(5));
        }
    }

    fn texts(file: &str) -> Vec<String> {
        let subtitles = parse("a", file, RATE).unwrap().subtitles;
        subtitles.into_iter().map(|each| each.text).collect()
    }

    #[test]
    fn numbers_and_times_of_day_that_are_said_are_kept() {
        let said = ["42", "10:30 -> 11:30", "12:30:45", "1:23.45", "Wait\n1984"];
        for text in said {
            let srt = format!("1\n00:00 --> 00:01\n{text}\n\n2\n00:01 --> 00:02\n{text}\n");
            assert_eq!(texts(&srt), [text, text]);
            let vtt = format!("WEBVTT\n\n00:00 --> 00:01\n{text}\n00:01 --> 00:02\n{text}");
            assert_eq!(texts(&vtt), [text, text]);
        }
    }

    #[test]
    fn blank_lines_lose_no_words_and_show_no_numbers_or_notes() {
        let files = [
            "1\n\n00:00 --> 00:01\n\nOne\n\nmore\n\n2\n\n00:01 --> 00:02\n\nTwo\n\n3\n",
            "1\n00:00 --> 00:01\nOne\nmore\n\u{feff}1\n00:01 --> 00:02\nTwo",
            "WEBVTT\nKind: x\n\n00:00 --> 00:01\n \nOne\n\nmore\n \nNOTE a\nb\n\nid\n00:01 --> 00:02\nTwo",
        ];
        for file in files {
            assert_eq!(texts(file), ["One\nmore", "Two"], "{file}");
        }
    }

    #[test]
    fn words_before_the_first_cue_are_named() {
        let file = parse("a", "\nMy film\n\n1\n00:00 --> 00:01\nOne", RATE).unwrap();
        assert_eq!(file.first_untimed_line, Some(2));
    }

    #[test]
    fn a_cue_between_two_frames_is_shown_on_one() {
        let file = parse("a", "00:00.050 --> 00:00.060\nHi", RATE).unwrap();
        assert_eq!(file.subtitles[0].frames, 2..3);
    }
}
