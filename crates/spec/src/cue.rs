//! Cues: frames that are written as a moment of a line of dialogue, so that they move with it.

use crate::limits::MAX_FRAME;
use crate::parse_error::ParseError;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

/// A frame as it was written: `12`, `"LINE.start"` or `"LINE.end+6"`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Cue {
    Frame(u32),
    Line {
        id: String,
        edge: Edge,
        offset_frames: i64,
    },
}

/// A line starts on its first frame, and ends on the frame after its last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Edge {
    Start,
    End,
}

impl FromStr for Cue {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Cue, ParseError> {
        let cue = parse_frames(text.trim())
            .map(Cue::Frame)
            .or_else(|| parse_moment(text.trim()));
        cue.ok_or_else(|| {
            let help = r#"a cue is a line's id and a moment of it: "hello.start", "hello.end+6""#;
            ParseError::new(format!("expected a frame or a cue, found `{text}`")).with_help(help)
        })
    }
}

/// Programs that write JSON often give a whole number as `12.0`.
fn parse_frames(digits: &str) -> Option<u32> {
    let frames = digits.trim_end_matches(".0").parse().ok()?;
    (frames <= MAX_FRAME).then_some(frames)
}

/// An id may have dots of its own. The text after the last dot may be in any case, and may have
/// spaces.
fn parse_moment(text: &str) -> Option<Cue> {
    let (id, moment) = text.rsplit_once('.')?;
    let moment = moment.replace(' ', "").to_lowercase();
    let (edge, offset) = match moment.strip_prefix("start") {
        Some(offset) => (Edge::Start, offset),
        None => (Edge::End, moment.strip_prefix("end")?),
    };
    let offset_frames = if offset.is_empty() {
        0
    } else if let Some(digits) = offset.strip_prefix('+') {
        i64::from(parse_frames(digits)?)
    } else {
        -i64::from(parse_frames(offset.strip_prefix('-')?)?)
    };
    Some(Cue::Line {
        id: id.into(),
        edge,
        offset_frames,
    })
}

impl fmt::Display for Cue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Cue::Frame(frame) => write!(f, "{frame}"),
            Cue::Line {
                id,
                edge,
                offset_frames: 0,
            } => write!(f, "{id}.{edge}"),
            Cue::Line {
                id,
                edge,
                offset_frames,
            } => write!(f, "{id}.{edge}{offset_frames:+}"),
        }
    }
}

impl fmt::Display for Edge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Edge::Start { "start" } else { "end" })
    }
}

/// The schema of a field that takes a cue, or a number of frames that is at least `MIN_FRAMES`.
pub(crate) struct FramesOrCue<const MIN_FRAMES: u32>;

/// A frame.
pub(crate) type Moment = FramesOrCue<0>;
/// A duration in frames, or a cue that gives the end time instead.
pub(crate) type Length = FramesOrCue<1>;

impl<const MIN_FRAMES: u32> JsonSchema for FramesOrCue<MIN_FRAMES> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("FramesOrCue{MIN_FRAMES}").into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [
            {"type": "integer", "minimum": MIN_FRAMES, "maximum": MAX_FRAME},
            generator.subschema_for::<Cue>(),
        ]})
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cue_is_read_loosely_and_written_plainly() {
        let read = |text: &str| text.parse::<Cue>().map(|cue| cue.to_string()).ok();
        assert_eq!(read("act.1-a.End - 6").as_deref(), Some("act.1-a.end-6"));
        assert_eq!(read(" 12").as_deref(), Some("12"));
        for bad in [
            "hello",
            "hello.middle",
            "hello.end+",
            "hello.end6",
            "hello.end+1.5",
            "hello.endé",
            "-1",
        ] {
            assert_eq!(read(bad), None, "{bad}");
        }
    }
}
