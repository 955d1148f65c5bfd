//! Mouth cues from Rhubarb Lip Sync (TSV, JSON, XML and DAT) and from Papagayo (DAT).

use crate::diagnostic::suggest;
use crate::doc::Viseme;
use crate::load::source::{Json, Node, Source};
use crate::{Code, Diagnostic};
use reelwright_util::FrameRate;
use serde::Serialize;
use std::ops::Range;

const RHUBARB: [(&str, Viseme); 9] = [
    ("A", Viseme::A),
    ("B", Viseme::B),
    ("C", Viseme::C),
    ("D", Viseme::D),
    ("E", Viseme::E),
    ("F", Viseme::F),
    ("G", Viseme::G),
    ("H", Viseme::H),
    ("X", Viseme::X),
];

const PRESTON_BLAIR: [(&str, Viseme); 10] = [
    ("MBP", Viseme::A),
    ("etc", Viseme::B),
    ("E", Viseme::C),
    ("AI", Viseme::D),
    ("O", Viseme::E),
    ("U", Viseme::F),
    ("WQ", Viseme::F),
    ("FV", Viseme::G),
    ("L", Viseme::H),
    ("rest", Viseme::X),
];

/// Times are read as whole milliseconds: as a float, 4.10 s at 30 frames a second comes out a frame early.
const TICKS_PER_SECOND: FrameRate = FrameRate {
    frames: 1000,
    seconds: 1,
};
const LONGEST_SEC: f64 = 86_400.0;

/// A mouth shape that lasts until the next cue. The last cue of a line only marks its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MouthCue {
    /// From the start of the line, in the timeline's frames and parts of one.
    pub start_frames: f64,
    pub shape: Viseme,
}

/// A time in ticks, a shape's name, and where the row stands in the file.
type Row = (u64, String, Range<usize>);
/// What is wrong, and where.
type Problem = (Box<Diagnostic>, Range<usize>);

fn problem(message: impl Into<String>, span: Range<usize>) -> Problem {
    (Diagnostic::new(Code::Syntax, "", message).into(), span)
}

/// Reads a cue file of any of the forms. `dat_rate` is the rate that a DAT file's frames count at.
pub(crate) fn parse(
    name: &str,
    text: &str,
    dat_rate: FrameRate,
    rate: FrameRate,
) -> Result<Vec<MouthCue>, Box<Diagnostic>> {
    let start = text.trim_start();
    let (rows, tick_rate) = if start.starts_with('{') {
        (
            json_rows(&Source::parse(name.into(), Default::default(), text.into(), "")?.root),
            TICKS_PER_SECOND,
        )
    } else if start.starts_with('<') {
        (xml_rows(text), TICKS_PER_SECOND)
    } else if start
        .get(..10)
        .is_some_and(|header| header.eq_ignore_ascii_case("MohoSwitch"))
    {
        (dat_rows(text), dat_rate)
    } else {
        (tsv_rows(text), TICKS_PER_SECOND)
    };
    rows.and_then(|rows| cues(rows, tick_rate, rate))
        .map_err(|(problem, span)| problem.placed(name, text, span).into())
}

fn cues(rows: Vec<Row>, tick_rate: FrameRate, rate: FrameRate) -> Result<Vec<MouthCue>, Problem> {
    let find = |names: &[(&str, Viseme)], name: &str| {
        names
            .iter()
            .find(|known| known.0.eq_ignore_ascii_case(name))
            .map(|known| known.1)
    };
    // `E` is a different shape in each vocabulary, so the other names in the file must decide.
    let votes = |names: &[(&str, Viseme)]| {
        rows.iter()
            .filter(|row| find(names, &row.1).is_some())
            .count()
    };
    let names: &[_] = if votes(&PRESTON_BLAIR) > votes(&RHUBARB) {
        &PRESTON_BLAIR
    } else {
        &RHUBARB
    };
    let mut cues: Vec<MouthCue> = Vec::new();
    for (ticks, name, span) in rows {
        let unknown = || {
            let (problem, span) = problem(format!("`{name}` is not a mouth shape"), span.clone());
            (
                Box::new(problem.with_help(suggest(&name, names.iter().map(|known| known.0)))),
                span,
            )
        };
        let shape = if name.is_empty() {
            Viseme::X
        } else {
            find(names, &name).ok_or_else(unknown)?
        };
        let above = ticks as f64 * f64::from(tick_rate.seconds) * f64::from(rate.frames);
        let start_frames = above / (f64::from(tick_rate.frames) * f64::from(rate.seconds));
        match cues.last() {
            Some(last) if last.start_frames > start_frames => {
                return Err(problem("this cue starts before the one above it", span));
            }
            Some(last) if last.start_frames == start_frames => _ = cues.pop(),
            _ => {}
        }
        cues.push(MouthCue {
            start_frames,
            shape,
        });
    }
    Ok(cues)
}

fn ticks(seconds: &str, span: &Range<usize>) -> Result<u64, Problem> {
    match seconds.trim().replace(',', ".").parse::<f64>() {
        Ok(seconds @ 0.0..=LONGEST_SEC) => {
            Ok((seconds * f64::from(TICKS_PER_SECOND.frames)).round() as u64)
        }
        _ => Err(problem(
            format!("expected a time in seconds such as 0.05, found `{seconds}`"),
            span.clone(),
        )),
    }
}

/// Each line that is not blank, split into its fields.
fn table(text: &str) -> impl Iterator<Item = (Vec<&str>, Range<usize>)> {
    let lines = text.split_inclusive(['\n', '\r']).scan(0, |at, line| {
        Some((line, std::mem::replace(at, *at + line.len())))
    });
    lines.filter_map(|(line, at)| {
        let fields = line
            .split(|c: char| c.is_whitespace() || c == ';')
            .map(|field| field.trim_matches(['"', ',']));
        let mut fields: Vec<_> = fields.filter(|field| !field.is_empty()).collect();
        if let [only] = fields[..] {
            fields = only.rsplit_once(',').map_or(fields, |(time, shape)| {
                vec![time.trim_matches('"'), shape.trim_matches('"')]
            });
        }
        (!fields.is_empty()).then(|| (fields, at..at + line.trim_end().len()))
    })
}

fn tsv_rows(text: &str) -> Result<Vec<Row>, Problem> {
    let mut rows = table(text).peekable();
    let is_heading =
        |field: &&str| field.len() > 1 && !field.contains(|c: char| c.is_ascii_digit());
    let heading = rows.next_if(|(fields, _)| fields.iter().all(is_heading));
    if rows.peek().is_none() {
        return Err(problem(
            "there are no cues here; expected rows such as `0.05<TAB>D`",
            heading.map_or(0..0, |row| row.1),
        ));
    }
    rows.map(|(fields, span)| match fields[..] {
        [time, shape] => Ok((ticks(time, &span)?, shape.into(), span)),
        _ => Err(problem(
            "expected a time and a mouth shape, such as `0.05<TAB>D`",
            span,
        )),
    })
    .collect()
}

fn dat_rows(text: &str) -> Result<Vec<Row>, Problem> {
    let row =
        |(fields, span): (Vec<&str>, Range<usize>)| match (&fields[..], fields[0].parse::<i32>()) {
            // Frames count from 1, but Papagayo also writes 0 and -1.
            ([_, shape], Ok(frame @ -1..=10_000_000)) => {
                Ok(((frame - 1).max(0) as u64, shape.to_string(), span))
            }
            _ => Err(problem(
                "expected a frame and a mouth shape, such as `12 MBP`",
                span,
            )),
        };
    let mut rows = table(text)
        .skip(1)
        .map(row)
        .collect::<Result<Vec<Row>, _>>()?;
    // Papagayo's rows go backwards where words overlap.
    rows.sort_by_key(|row| row.0);
    let end = rows
        .last()
        .filter(|last| !["x", "rest"].contains(&last.1.to_lowercase().as_str()));
    rows.extend(end.map(|last| (last.0 + 2, String::new(), last.2.clone())));
    Ok(rows)
}

/// Rows for cues that each have a start and an end. The mouth rests in any gap.
fn spans_to_rows(
    cues: impl Iterator<Item = ([Option<String>; 3], Range<usize>)>,
) -> Result<Vec<Row>, Problem> {
    let mut rows: Vec<Row> = Vec::new();
    for (fields, span) in cues {
        let [Some(start), Some(end), Some(shape)] = fields else {
            return Err(problem(
                "a cue needs a `start`, an `end` and a mouth shape",
                span,
            ));
        };
        let (start, end) = (ticks(&start, &span)?, ticks(&end, &span)?);
        if end < start || shape.trim().is_empty() {
            return Err(problem(
                "a cue needs a mouth shape, and an `end` that is not before its `start`",
                span,
            ));
        }
        rows.pop_if(|end_before| end_before.0 > start);
        rows.extend([
            (start, shape.trim().into(), span.clone()),
            (end, String::new(), span),
        ]);
    }
    Ok(rows)
}

fn json_rows(root: &Node) -> Result<Vec<Row>, Problem> {
    let text = |node: &Node| match &node.json {
        Json::Text(text) => Some(text.clone()),
        Json::Number(number) => Some(number.to_string()),
        _ => None,
    };
    match root.child("mouthCues").map(|node| &node.json) {
        Some(Json::Array(cues)) => spans_to_rows(cues.iter().map(|cue| {
            (
                ["start", "end", "value"].map(|key| text(cue.child(key)?)),
                cue.span.clone(),
            )
        })),
        None if root.child("metadata").is_some() => Ok(Vec::new()),
        _ => Err(problem(
            "expected an object with a list `mouthCues`",
            root.span.clone(),
        )),
    }
}

fn xml_rows(text: &str) -> Result<Vec<Row>, Problem> {
    if let Some(at) = reelwright_util::markup::nested_past(text.as_bytes(), crate::limits::NESTING)
    {
        return Err(problem(
            format!("this is nested over {} deep", crate::limits::NESTING),
            at..at + 1,
        ));
    }
    let document = roxmltree::Document::parse(text).map_err(|error| {
        let line_start = text
            .split_inclusive('\n')
            .take(error.pos().row as usize - 1)
            .map(str::len)
            .sum();
        problem(format!("this is not XML: {error}"), line_start..text.len())
    })?;
    if !document.root_element().has_tag_name("rhubarbResult") {
        return Err(problem(
            "expected `<rhubarbResult>`",
            document.root_element().range(),
        ));
    }
    let cues = document
        .descendants()
        .filter(|node| node.has_tag_name("mouthCue"));
    spans_to_rows(cues.map(|cue| {
        (
            [cue.attribute("start"), cue.attribute("end"), cue.text()].map(|f| f.map(String::from)),
            cue.range(),
        )
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use Viseme::*;

    fn read(text: &str) -> Result<Vec<(f64, Viseme)>, Option<usize>> {
        let rate = FrameRate {
            frames: 30,
            seconds: 1,
        };
        let cues = parse(
            "cues",
            text,
            FrameRate {
                frames: 10,
                seconds: 1,
            },
            rate,
        )
        .map_err(|problem| problem.line)?;
        Ok(cues
            .into_iter()
            .map(|cue| (cue.start_frames, cue.shape))
            .collect())
    }

    #[test]
    fn every_form_gives_the_same_exact_frames() {
        let forms = [
            "0.00\tA\n0.20\tE\n4.10\tX\n",
            "time;shape\r\n0,00;a\r\n\r\n0,20;e\r\n4,10;x",
            "0.00,A\n0.20,E\n4.10,X\n",
            r#"{"mouthCues": [{"start": 0, "end": 0.2, "value": "A"}, {"start": "0.20", "end": "4.10", "value": "E", "x": 1}]}"#,
            r#"<rhubarbResult><mouthCues><mouthCue start="0.00" end="0.20">A</mouthCue>
               <mouthCue start="0.20" end="4.10">E</mouthCue></mouthCues></rhubarbResult>"#,
            "MohoSwitch1\n1 A\n3 E\n42 X\n",
            "MohoSwitch1\n-1 rest\n0 MBP\n42 rest\n3 O\n",
        ];
        for form in forms {
            assert_eq!(
                read(form),
                Ok(vec![(0.0, A), (6.0, E), (123.0, X)]),
                "{form}"
            );
        }
    }

    #[test]
    fn e_is_open_among_preston_blair_names() {
        assert_eq!(
            read("MohoSwitch1\n1 E\n2 rest"),
            Ok(vec![(0.0, C), (3.0, X)])
        );
    }

    #[test]
    fn a_malformed_file_is_refused_with_its_line() {
        let files = [
            "0.00\tA\n0.10\tQ\n",
            "0.50\tA\n0.10\tB\n",
            "0.00\tA\nsoon\tB\n",
            "MohoSwitch1\n1.5 A\n",
            "{\"mouthCues\": [\n{\"start\": 0}]}",
            "<rhubarbResult>\n<mouthCue start=1>",
        ];
        for file in files {
            assert_eq!(read(file), Err(Some(2)), "{file}");
        }
    }
}
