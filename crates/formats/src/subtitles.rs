//! Reads SubRip (SRT) and WebVTT subtitles as plain text. Styling and positions are left out,
//! and [`first_styled_line`] finds them.
//!
//! In both formats a *cue* is a timing line, `start --> end`, and then its text up to a blank line.
//! Whatever else a file has, such as cue numbers, headers and notes, is skipped.

use crate::lines::lines;
use reelwright_spec::limits::MAX_FRAME;
use reelwright_spec::{Code, Diagnostic};
use reelwright_util::FrameRate;
use serde::Serialize;
use std::ops::Range;

/// What separates a cue's start from its end.
const ARROW: &str = "-->";

/// The tags that change how text looks.
const STYLE_TAGS: [&str; 8] = ["b", "i", "u", "s", "c", "font", "ruby", "rt"];
/// The tags that say who speaks, and in what language. They change nothing on the screen.
const ANNOTATION_TAGS: [&str; 2] = ["v", "lang"];

/// Some text, and the frames on which it shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subtitle {
    pub frames: Range<u32>,
    pub text: String,
}

/// Reads a file of subtitles, each of which shows on every frame that begins within its time.
/// Diagnostics call the file `name`.
pub fn parse(name: &str, text: &str, rate: FrameRate) -> Result<Vec<Subtitle>, Box<Diagnostic>> {
    let line_ending = line_ending_of(text);
    let mut subtitles = Vec::new();
    let mut open_cue: Option<Subtitle> = None;
    for line in lines(text, &line_ending) {
        let content = line.text.trim();
        if let Some(frames) = parse_timing_line(content, rate) {
            if let Some(mut previous) = open_cue {
                remove_trailing_cue_number(&mut previous.text);
                subtitles.push(previous);
            }
            open_cue = Some(Subtitle {
                frames,
                text: String::new(),
            });
        } else if content.is_empty() {
            subtitles.extend(open_cue.take());
        } else if let Some(cue) = &mut open_cue {
            if !cue.text.is_empty() {
                cue.text.push('\n');
            }
            cue.text += &plain_text(content);
        } else if content.contains(ARROW) {
            let problem = Diagnostic::new(Code::Syntax, "", "expected a start and a later end")
                .with_help("write them as in `00:00:01,500 --> 00:00:04,000`");
            return Err(Box::new(problem.placed(name, text, line.span)));
        }
    }
    subtitles.extend(open_cue);

    if subtitles.is_empty() && !text.trim().is_empty() && !text.starts_with("WEBVTT") {
        let problem = Diagnostic::new(Code::Syntax, "", "this is not an SRT or WebVTT file");
        return Err(Box::new(problem.placed(name, text, 0..0)));
    }
    Ok(subtitles)
}

/// The number, from 1, of the first line of a file that gives a style or a position, if any does.
pub fn first_styled_line(text: &str) -> Option<usize> {
    let mut lines = text.split(line_ending_of(text));
    Some(1 + lines.position(|line| has_styling(line.trim()))?)
}

fn has_styling(line: &str) -> bool {
    if let Some((start, rest)) = line.split_once(ARROW)
        && parse_timestamp_ms(start.trim()).is_some()
    {
        // Settings follow the time at which the cue ends.
        return rest.split_whitespace().count() > 1;
    }
    let openers = line.match_indices(['<', '{']);
    let mut tags = openers.filter_map(|(opener, _)| Tag::at_start_of(&line[opener..]));
    line == "STYLE" || tags.any(|tag| tag.is_style)
}

/// Old Macintosh files end their lines with a carriage return alone.
fn line_ending_of(text: &str) -> [char; 1] {
    [if text.contains('\n') { '\n' } else { '\r' }]
}

/// Where no blank line separates two cues, the second's number is read as the first's last line.
fn remove_trailing_cue_number(text: &mut String) {
    if let Some((before, last_line)) = text.rsplit_once('\n')
        && last_line.parse::<u32>().is_ok()
    {
        text.truncate(before.len());
    }
}

/// Reads `start --> end`, and ignores any settings after it.
fn parse_timing_line(line: &str, rate: FrameRate) -> Option<Range<u32>> {
    let (start, rest) = line.split_once(ARROW)?;
    let start_ms = parse_timestamp_ms(start.trim())?;
    let end_ms = parse_timestamp_ms(rest.split_whitespace().next()?)?;
    (start_ms <= end_ms).then(|| first_frame_from(start_ms, rate)..first_frame_from(end_ms, rate))
}

/// Reads `[HH:]MM:SS[.mmm]`, with a point or a comma.
fn parse_timestamp_ms(text: &str) -> Option<u64> {
    let (clock, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    if !(2..=3).contains(&clock.split(':').count()) {
        return None;
    }

    let mut seconds = 0;
    for part in clock.split(':') {
        seconds = seconds * 60 + parse_digits(part)?;
    }
    let padded_fraction = format!("{fraction:0<3}");
    Some(seconds * 1000 + parse_digits(padded_fraction.get(..3)?)?)
}

/// Unlike `str::parse`, refuses a leading `+`.
fn parse_digits(digits: &str) -> Option<u64> {
    if digits.starts_with('+') {
        return None;
    }
    digits.parse::<u32>().ok().map(u64::from)
}

/// The first frame that begins at or after a time.
fn first_frame_from(time_ms: u64, rate: FrameRate) -> u32 {
    // Times were rounded to a millisecond, so one that is within that of a frame's start means
    // that frame.
    let earliest_ms = u128::from(time_ms.saturating_sub(1));
    let frame = (earliest_ms * u128::from(rate.frames)).div_ceil(1000 * u128::from(rate.seconds));
    frame.min(MAX_FRAME.into()) as u32
}

/// A line with its tags removed and its character references, such as `&amp;`, decoded.
fn plain_text(line: &str) -> String {
    let text = without_tags(line);
    html_escape::decode_html_entities(&text).trim().into()
}

fn without_tags(mut line: &str) -> String {
    let mut text = String::new();
    while let Some(opener) = line.find(['<', '{']) {
        match Tag::at_start_of(&line[opener..]) {
            Some(tag) => {
                text += &line[..opener];
                line = &line[opener + tag.length_bytes..];
            }
            None => {
                text += &line[..=opener];
                line = &line[opener + 1..];
            }
        }
    }
    text + line
}

/// Markup in a cue's text: `<i>`, `</i>`, `<v Otto>`, `<00:01.500>` or `{\an8}`.
struct Tag {
    length_bytes: usize,
    is_style: bool,
}

impl Tag {
    /// Anything else between angle brackets, such as `<sighs>`, is text.
    fn at_start_of(text: &str) -> Option<Tag> {
        let closer = match *text.as_bytes() {
            [b'<', ..] => '>',
            [b'{', b'\\', ..] => '}',
            _ => return None,
        };
        // The search stops at the next opener, so that a line of nothing else takes linear time.
        let end = 1 + text[1..].find([closer, '<', '{'])?;
        let inside = text[end..].starts_with(closer).then(|| &text[1..end])?;

        // A WebVTT class follows a tag's name after a point. Words follow only a few tags' names.
        let (first_word, rest) = inside.split_once([' ', '\t']).unwrap_or((inside, ""));
        let name = first_word.trim_start_matches('/').split('.').next()?;
        let name = name.to_ascii_lowercase();
        let has_words = !rest.trim().is_empty() && !rest.contains('=');

        let is_style = closer == '}' || (STYLE_TAGS.contains(&&*name) && !has_words);
        let is_annotation =
            ANNOTATION_TAGS.contains(&&*name) || parse_timestamp_ms(inside).is_some();
        (is_style || is_annotation).then_some(Tag {
            length_bytes: end + 1,
            is_style,
        })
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
        assert_eq!(parse("a", srt, RATE).unwrap(), expected);
        assert_eq!(parse("a", vtt, RATE).unwrap(), expected);
    }

    #[test]
    fn references_are_decoded_once_and_direction_marks_are_kept() {
        let text = plain_text("&lrm;a & &lt;b&gt;&nbsp;&quot;&amp;lt;&eacute;&#33;&rlm;");
        assert_eq!(text, "\u{200e}a & <b>\u{a0}\"&lt;é!\u{200f}");
    }

    #[test]
    fn words_between_angle_brackets_are_kept() {
        let line = "<v.loud Otto><sighs> <I>Fine</I>, <00:01.500><font color=red><i think> so";
        assert_eq!(plain_text(line), "<sighs> Fine, <i think> so");
    }

    #[test]
    fn the_first_style_or_position_is_named() {
        let line = |cue| first_styled_line(&format!("1\n00:01 --> 00:02{cue}"));
        assert_eq!(line("\n<v Otto><sighs> this --> that way"), None);
        assert_eq!(line(" line:0\n<i>Tea</i>"), Some(2));
        assert_eq!(line("\n{\\an8}Tea"), Some(3));
        assert_eq!(line("\nTea\n<c.red>now</c>"), Some(4));
    }

    #[test]
    fn an_arrow_within_a_cue_is_text() {
        let subtitles = parse("a", "00:01 --> 00:02\rthis --> that", RATE).unwrap();
        assert_eq!(subtitles[0].text, "this --> that");
    }

    #[test]
    fn an_error_names_its_line() {
        let line = |text| parse("a", text, RATE).unwrap_err().line;
        assert_eq!(line("1\n00:00:03,000 --> 00:00:02,000\nhi"), Some(2));
        assert_eq!(line("1\n00:00:0é --> 00:00:02,00é\nhi"), Some(2));
        assert_eq!(line("hello"), Some(1));
    }
}
