//! Rhubarb's JSON and XML, in which each cue has a start and an end. Their ticks are milliseconds.

use super::row::{CueError, CueErrorKind, Row, parse_milliseconds};
use reelwright_spec::json::{Json, Node};
use reelwright_spec::limits;
use reelwright_util::markup;
use std::ops::Range;

/// A cue's fields as they were written, each of which may be missing.
struct Interval {
    start: Option<String>,
    end: Option<String>,
    shape_name: Option<String>,
    span: Range<usize>,
}

/// Reads `{"mouthCues": [{"start": 0.0, "end": 0.2, "value": "A"}]}`.
pub(super) fn json_rows(root: &Node) -> Result<Vec<Row>, CueError> {
    match root.child("mouthCues").map(|node| &node.json) {
        Some(Json::Array(cues)) => rows_of(cues.iter().map(|cue| Interval {
            start: json_field(cue, "start"),
            end: json_field(cue, "end"),
            shape_name: json_field(cue, "value"),
            span: cue.span.clone(),
        })),
        // It is Rhubarb's file, and has no cues.
        None if root.child("metadata").is_some() => Ok(Vec::new()),
        _ => Err(CueErrorKind::NotRhubarbJson.at(root.span.clone())),
    }
}

fn json_field(object: &Node, key: &str) -> Option<String> {
    match &object.child(key)?.json {
        Json::Text(text) => Some(text.clone()),
        Json::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Reads each `<mouthCue start="0.00" end="0.20">A</mouthCue>` in a `<rhubarbResult>`.
pub(super) fn xml_rows(text: &str) -> Result<Vec<Row>, CueError> {
    let document = parse_xml(text)?;
    let root = document.root_element();
    if !root.has_tag_name("rhubarbResult") {
        return Err(CueErrorKind::NotRhubarbXml.at(root.range()));
    }

    let cues = root
        .descendants()
        .filter(|node| node.has_tag_name("mouthCue"));
    rows_of(cues.map(|cue| Interval {
        start: cue.attribute("start").map(String::from),
        end: cue.attribute("end").map(String::from),
        shape_name: cue.text().map(String::from),
        span: cue.range(),
    }))
}

fn parse_xml(text: &str) -> Result<roxmltree::Document<'_>, CueError> {
    if let Some(offset) = markup::nested_past(text.as_bytes(), limits::NESTING) {
        return Err(CueErrorKind::TooDeep.at(offset..offset + 1));
    }
    roxmltree::Document::parse(text).map_err(|error| {
        let lines_above = text
            .split_inclusive('\n')
            .take(error.pos().row as usize - 1);
        let line_start = lines_above.map(str::len).sum();
        CueErrorKind::NotXml(error.to_string()).at(line_start..text.len())
    })
}

/// A row for the start of each interval and a row for its end, so that the mouth rests in any gap.
fn rows_of(intervals: impl Iterator<Item = Interval>) -> Result<Vec<Row>, CueError> {
    let mut rows: Vec<Row> = Vec::new();
    for interval in intervals {
        let span = interval.span;
        let (Some(start), Some(end), Some(shape_name)) =
            (interval.start, interval.end, interval.shape_name)
        else {
            return Err(CueErrorKind::MissingField.at(span));
        };

        let start_ms = parse_milliseconds(&start, &span)?;
        let end_ms = parse_milliseconds(&end, &span)?;
        let shape_name = shape_name.trim();
        if end_ms < start_ms || shape_name.is_empty() {
            return Err(CueErrorKind::BadInterval.at(span));
        }

        // Where two intervals overlap, the second cuts the first short.
        rows.pop_if(|previous_end| previous_end.ticks > start_ms);
        rows.push(Row {
            ticks: start_ms,
            shape_name: Some(shape_name.into()),
            span: span.clone(),
        });
        rows.push(Row {
            ticks: end_ms,
            shape_name: None,
            span,
        });
    }
    Ok(rows)
}
