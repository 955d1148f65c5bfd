//! The lip-sync formats that have one row to a line: TSV, timed in seconds, and DAT, in frames.
//!
//! People edit these in spreadsheets, so commas, semicolons, quotes and a heading are all accepted.
//!
//! DAT is Moho's switch data, which Papagayo and Rhubarb Lip Sync write.

use super::row::{CueError, CueErrorKind, Row, parse_milliseconds};
use crate::lines::lines;
use std::ops::Range;

const DAT_HEADER: &str = "MohoSwitch";
const MAX_DAT_FRAME: i32 = 10_000_000;

/// How long the last shape of a DAT file is held, if the file does not end with the mouth at rest.
const LAST_SHAPE_FRAMES: u64 = 2;

/// A line that is not blank.
struct Record<'a> {
    fields: Vec<&'a str>,
    span: Range<usize>,
}

impl Record<'_> {
    /// Whether every field is a word, as in `time;shape`.
    fn is_heading(&self) -> bool {
        let has_digit = |field: &str| field.bytes().any(|byte| byte.is_ascii_digit());
        self.fields
            .iter()
            .all(|field| field.len() > 1 && !has_digit(field))
    }
}

fn records(text: &str) -> impl Iterator<Item = Record<'_>> {
    lines(text, &['\n', '\r'])
        .map(|line| Record {
            fields: fields(line.text),
            span: line.span.start..line.span.start + line.text.trim_end().len(),
        })
        .filter(|record| !record.fields.is_empty())
}

fn fields(line: &str) -> Vec<&str> {
    let fields: Vec<_> = line
        .split(|character: char| character.is_whitespace() || character == ';')
        .map(|field| field.trim_matches(['"', ',']))
        .filter(|field| !field.is_empty())
        .collect();

    // A comma may be a decimal mark, so it separates fields only where nothing else does.
    if let [only] = fields[..]
        && let Some((time, shape)) = only.rsplit_once(',')
    {
        return vec![time.trim_matches('"'), shape.trim_matches('"')];
    }
    fields
}

/// Reads rows such as `0.05<TAB>D`. Their ticks are milliseconds.
pub(super) fn tsv_rows(text: &str) -> Result<Vec<Row>, CueError> {
    let mut records = records(text).peekable();
    let heading = records.next_if(Record::is_heading);
    if records.peek().is_none() {
        return Err(CueErrorKind::NoRows.at(heading.map_or(0..0, |heading| heading.span)));
    }
    records.map(tsv_row).collect()
}

fn tsv_row(record: Record) -> Result<Row, CueError> {
    let [time, shape] = record.fields[..] else {
        return Err(CueErrorKind::BadTsvRow.at(record.span));
    };
    Ok(Row {
        ticks: parse_milliseconds(time, &record.span)?,
        shape_name: Some(shape.into()),
        span: record.span,
    })
}

/// Whether a file starts with the header line of a DAT file.
pub(super) fn is_dat(text: &str) -> bool {
    let start = text.trim_start().get(..DAT_HEADER.len());
    start.is_some_and(|start| start.eq_ignore_ascii_case(DAT_HEADER))
}

/// Reads a header and then rows such as `12 MBP`. Their ticks are the file's frames, from 0.
pub(super) fn dat_rows(text: &str) -> Result<Vec<Row>, CueError> {
    let rows = records(text).skip(1).map(dat_row);
    let mut rows = rows.collect::<Result<Vec<_>, _>>()?;

    // Papagayo's rows go backwards where words overlap.
    rows.sort_by_key(|row| row.ticks);

    if let Some(last) = rows.last()
        && let Some(name) = &last.shape_name
        && !matches!(name.to_lowercase().as_str(), "x" | "rest")
    {
        rows.push(Row {
            ticks: last.ticks + LAST_SHAPE_FRAMES,
            shape_name: None,
            span: last.span.clone(),
        });
    }
    Ok(rows)
}

fn dat_row(record: Record) -> Result<Row, CueError> {
    // Frames count from 1, but Papagayo also writes 0 and -1.
    if let [frame, shape] = record.fields[..]
        && let Ok(frame @ -1..=MAX_DAT_FRAME) = frame.parse::<i32>()
    {
        return Ok(Row {
            ticks: (frame - 1).max(0) as u64,
            shape_name: Some(shape.into()),
            span: record.span,
        });
    }
    Err(CueErrorKind::BadDatRow.at(record.span))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_separates_fields_only_where_nothing_else_does() {
        assert_eq!(fields("0,20;E\n"), ["0,20", "E"]);
        assert_eq!(fields("0.20, E"), ["0.20", "E"]);
        assert_eq!(fields(r#""0,20","E""#), ["0,20", "E"]);
    }
}
