//! Reads SubRip (SRT) and WebVTT files. Their styling and placing are left out.

use crate::value::MAX_FRAME;
use crate::{Code, Diagnostic};
use reelwright_util::FrameRate;
use serde::Serialize;
use std::ops::Range;

/// Some text, and the frames on which it shows.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Subtitle {
    pub frames: Range<u32>,
    pub text: String,
}

/// `[HH:]MM:SS[.mmm]`, with a point or a comma.
fn milliseconds(text: &str) -> Option<u64> {
    let (clock, fraction) = text.split_once(['.', ',']).unwrap_or((text, "0"));
    let number = |digits: &str| {
        digits
            .bytes()
            .all(|byte| byte.is_ascii_digit())
            .then(|| digits.parse::<u32>().ok())?
    };
    let parts: Vec<_> = clock.split(':').map(number).collect::<Option<_>>()?;
    let sec = (2..=3).contains(&parts.len()).then(|| {
        parts
            .iter()
            .fold(0, |sum, &part| sum * 60 + u64::from(part))
    })?;
    Some(sec * 1000 + u64::from(number(format!("{fraction:0<3}").get(..3)?)?))
}

/// A line without its tags, such as `<i>`, `<v Otto>` and `{\an8}`.
fn plain(mut line: &str) -> String {
    const ENTITIES: [(&str, &str); 7] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&nbsp;", "\u{a0}"),
        ("&quot;", "\""),
        ("&lrm;", ""),
        ("&rlm;", ""),
        ("&amp;", "&"),
    ];
    let mut text = String::new();
    while let Some(start) = line.find(['<', '{']) {
        let closer = match line.as_bytes()[start..] {
            [b'<', next, ..] if next == b'/' || next.is_ascii_alphanumeric() => Some('>'),
            [b'{', b'\\', ..] => Some('}'),
            _ => None,
        };
        // Only the stretch up to the next tag is searched, so that a line of nothing but openers is read in one pass.
        let rest = &line[start + 1..];
        let length = closer.and_then(|closer| {
            rest.find([closer, '<', '{'])
                .filter(|&end| rest[end..].starts_with(closer))
        });
        text += &line[..start + usize::from(length.is_none())];
        line = &rest[length.map_or(0, |length| length + 1)..];
    }
    ENTITIES
        .iter()
        .fold(text + line, |text, (entity, letter)| {
            text.replace(entity, letter)
        })
        .trim()
        .into()
}

/// A cue shows on each frame that begins within it. `name` is the file's, for messages.
pub(crate) fn parse(
    name: &str,
    text: &str,
    rate: FrameRate,
) -> Result<Vec<Subtitle>, Box<Diagnostic>> {
    let frame_from = |ms: u64| {
        // Times were rounded to a millisecond, so one that is within that of a frame's start is that start.
        let frames = (u128::from(ms.saturating_sub(1)) * u128::from(rate.frames))
            .div_ceil(1000 * u128::from(rate.seconds));
        frames.min(MAX_FRAME.into()) as u32
    };
    let (mut cues, mut is_in_cue, mut offset) = (Vec::<Subtitle>::new(), false, 0);
    let lone_returns = !text.contains('\n');
    for whole in text.split_inclusive(if lone_returns { '\r' } else { '\n' }) {
        let (line, span) = (whole.trim(), offset..offset + whole.len());
        offset = span.end;
        if let Some((start, rest)) = line.split_once("-->") {
            let times = milliseconds(start.trim())
                .zip(rest.split_whitespace().next().and_then(milliseconds));
            if let Some((start, end)) = times.filter(|(start, end)| start <= end) {
                // Where no blank line parts two cues, the second's number has been taken for the first's text.
                if let Some(last) = cues.last_mut().filter(|_| is_in_cue)
                    && let Some((text, _)) = last
                        .text
                        .rsplit_once('\n')
                        .filter(|(_, number)| number.parse::<u32>().is_ok())
                {
                    last.text.truncate(text.len());
                }
                cues.push(Subtitle {
                    frames: frame_from(start)..frame_from(end),
                    text: String::new(),
                });
                is_in_cue = true;
                continue;
            } else if !is_in_cue {
                let problem = Diagnostic::new(Code::Syntax, "", "expected a start and a later end");
                return Err(problem
                    .with_help("write them as in `00:00:01,500 --> 00:00:04,000`")
                    .placed(name, text, span)
                    .into());
            }
        }
        is_in_cue &= !line.is_empty();
        if let Some(cue) = cues.last_mut().filter(|_| is_in_cue) {
            cue.text += if cue.text.is_empty() { "" } else { "\n" };
            cue.text += &plain(line);
        }
    }
    if cues.is_empty() && !text.trim().is_empty() && !text.starts_with("WEBVTT") {
        return Err(
            Diagnostic::new(Code::Syntax, "", "this is not an SRT or WebVTT file")
                .placed(name, text, 0..0)
                .into(),
        );
    }
    Ok(cues)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Result<Vec<(Range<u32>, String)>, Option<usize>> {
        let cues = parse(
            "a",
            text,
            FrameRate {
                frames: 24,
                seconds: 1,
            },
        )
        .map_err(|problem| problem.line)?;
        Ok(cues.into_iter().map(|cue| (cue.frames, cue.text)).collect())
    }

    #[test]
    fn both_formats_say_the_same() {
        let expected = Ok(vec![
            (1..48, "Tea & 1 < 2\nnow".into()),
            (86_400..86_412, "{é}".into()),
        ]);
        let srt = "1\r\n00:00:00,042 --> 00:00:02,000 X1:4\r\n{\\an8}<i>Tea</i> & 1 < 2\r\nnow\r\n2\r\n1:00:00,000 --> 01:00:00,5\r\n{é}";
        let vtt = "WEBVTT\n\nNOTE hello\n\nintro\n00:00.042 --> 00:02.000 line:0\n<v Otto>Tea &amp; 1 &lt; 2\nnow\n\n01:00:00.000 --> 01:00:00.500\n{é}\n";
        assert_eq!([read(srt), read(vtt)], [expected.clone(), expected]);
    }

    #[test]
    fn a_bad_time_names_its_line() {
        assert_eq!(read("1\n00:00:03,000 --> 00:00:02,000\nhi"), Err(Some(2)));
        assert_eq!(read("1\n00:00:0é --> 00:00:02,00é\nhi"), Err(Some(2)));
        assert_eq!(read("hello"), Err(Some(1)));
    }
}
