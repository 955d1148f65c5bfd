//! Frames that are written as a moment of a line of dialogue.

use crate::limits::MAX_FRAME;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;
use std::fmt;
use std::str::FromStr;

/// A frame written as text: `"12"`, `"LINE.start"` or `"LINE.end+6"`.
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
    type Err = String;

    fn from_str(text: &str) -> Result<Cue, String> {
        let frames = |digits: &str| {
            digits
                .trim_end_matches(".0")
                .parse::<u32>()
                .ok()
                .filter(|frames| *frames <= MAX_FRAME)
        };
        let of_line = || {
            let (id, rest) = text.trim().rsplit_once('.')?;
            let rest = rest.replace(' ', "").to_lowercase();
            let (edge, offset) = rest
                .strip_prefix("start")
                .map(|offset| (Edge::Start, offset))
                .or(rest.strip_prefix("end").map(|offset| (Edge::End, offset)))?;
            let offset_frames = match offset.split_at_checked(1) {
                None if offset.is_empty() => 0,
                Some(("+", digits)) => i64::from(frames(digits)?),
                Some(("-", digits)) => -i64::from(frames(digits)?),
                _ => return None,
            };
            Some(Cue::Line {
                id: id.into(),
                edge,
                offset_frames,
            })
        };
        let unknown = || {
            format!(
                "expected a frame or a cue, found `{text}`\na cue is a line's id and a moment of it: \"hello.start\", \"hello.end+6\""
            )
        };
        frames(text.trim())
            .map(Cue::Frame)
            .or_else(of_line)
            .ok_or_else(unknown)
    }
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

/// The schema of a number of frames that is at least `LEAST`, or of a cue. The loader puts the number in its place.
pub(crate) struct FramesOrCue<const LEAST: u32>;

/// A frame.
pub(crate) type Moment = FramesOrCue<0>;
/// A length. As a cue, it is the moment at which the thing ends.
pub(crate) type Length = FramesOrCue<1>;

impl<const LEAST: u32> JsonSchema for FramesOrCue<LEAST> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        format!("FramesOrCue{LEAST}").into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        json_schema!({"anyOf": [{"type": "integer", "minimum": LEAST, "maximum": MAX_FRAME}, generator.subschema_for::<Cue>()]})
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
