//! Tells which format a lip-sync file is in, and turns its rows into cues on the timeline's clock.
//!
//! A *row* is a time and a shape's name, as the file gives them. A *cue* is the same change of
//! mouth shape, as a [`Viseme`] and a time in frames. A *line* is one line of dialogue.

use super::row::{CueError, CueErrorKind, MILLISECONDS, Row};
use super::{tables, trees};
use reelwright_spec::diagnostic::suggest;
use reelwright_spec::doc::Viseme;
use reelwright_spec::{Diagnostic, json};
use reelwright_util::FrameRate;
use serde::Serialize;

/// A mouth shape that lasts until the next cue. The last cue of a line only marks its end.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct MouthCue {
    /// From the start of the line, in the timeline's frames. It need not be a whole number.
    pub start_frames: f64,
    pub shape: Viseme,
}

/// Reads a lip-sync file in any of the formats. Diagnostics call the file `name`.
///
/// `dat_rate` is the rate at which a DAT file counts its frames, and `rate` is the timeline's.
pub fn parse(
    name: &str,
    text: &str,
    dat_rate: FrameRate,
    rate: FrameRate,
) -> Result<Vec<MouthCue>, Box<Diagnostic>> {
    let is_dat = tables::is_dat(text);
    let rows = match text.trim_start().chars().next() {
        _ if is_papagayo_project(text) => Err(CueErrorKind::PapagayoProject.at(0..0)),
        Some('{') => trees::json_rows(&json::parse(name, text)?),
        Some('<') => trees::xml_rows(text),
        _ if is_dat => tables::dat_rows(text),
        _ => tables::tsv_rows(text),
    };
    let tick_rate = if is_dat { dat_rate } else { MILLISECONDS };

    rows.and_then(|rows| cues_of(&rows, tick_rate, rate))
        .map_err(|error| error.into_diagnostic(name, text))
}

/// A `.pgo` file starts with its version, and Papagayo-NG's `.pg2` is JSON with a sound's path.
fn is_papagayo_project(text: &str) -> bool {
    text.trim_start().starts_with("lipsync version")
        || (text.contains(r#""sound_path""#) && !text.contains(r#""mouthCues""#))
}

fn cues_of(rows: &[Row], tick_rate: FrameRate, rate: FrameRate) -> Result<Vec<MouthCue>, CueError> {
    let vocabulary = Vocabulary::used_by(rows);
    let mut cues: Vec<MouthCue> = Vec::new();
    for row in rows {
        let shape = vocabulary.shape_of(row)?;

        // Dividing last keeps a time that falls on a frame exact.
        let numerator = row.ticks as f64 * f64::from(tick_rate.seconds) * f64::from(rate.frames);
        let start_frames = numerator / (f64::from(tick_rate.frames) * f64::from(rate.seconds));
        if cues
            .last()
            .is_some_and(|cue| cue.start_frames > start_frames)
        {
            return Err(CueErrorKind::OutOfOrder.at(row.span.clone()));
        }

        // Of two cues at one time, the second wins.
        cues.pop_if(|previous| previous.start_frames == start_frames);
        cues.push(MouthCue {
            start_frames,
            shape,
        });
    }
    Ok(cues)
}

/// One convention for naming mouth shapes.
#[derive(Clone, Copy)]
struct Vocabulary {
    shapes: &'static [(&'static str, Viseme)],
}

/// Rhubarb's letters, which are ours too.
const RHUBARB: Vocabulary = Vocabulary {
    shapes: &[
        ("A", Viseme::A),
        ("B", Viseme::B),
        ("C", Viseme::C),
        ("D", Viseme::D),
        ("E", Viseme::E),
        ("F", Viseme::F),
        ("G", Viseme::G),
        ("H", Viseme::H),
        ("X", Viseme::X),
    ],
};

/// The animator Preston Blair's shapes, which are named for their sounds. Papagayo uses them.
const PRESTON_BLAIR: Vocabulary = Vocabulary {
    shapes: &[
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
    ],
};

impl Vocabulary {
    /// `E` is a different shape in each vocabulary, so the file's other names must decide.
    fn used_by(rows: &[Row]) -> Vocabulary {
        if PRESTON_BLAIR.count_known(rows) > RHUBARB.count_known(rows) {
            PRESTON_BLAIR
        } else {
            RHUBARB
        }
    }

    fn count_known(self, rows: &[Row]) -> usize {
        rows.iter()
            .filter_map(|row| self.find(row.shape_name.as_ref()?))
            .count()
    }

    fn find(self, name: &str) -> Option<Viseme> {
        self.shapes
            .iter()
            .find(|(known, _)| known.eq_ignore_ascii_case(name))
            .map(|&(_, shape)| shape)
    }

    fn shape_of(self, row: &Row) -> Result<Viseme, CueError> {
        let Some(name) = &row.shape_name else {
            return Ok(Viseme::X);
        };
        self.find(name).ok_or_else(|| {
            let kind = CueErrorKind::UnknownShape {
                name: name.clone(),
                help: suggest(name, self.shapes.iter().map(|&(known, _)| known)),
            };
            kind.at(row.span.clone())
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use Viseme::{A, C, E, X};

    /// Reads a file for a timeline at 30 frames a second. DAT files count 10 to a second.
    fn read(text: &str) -> Result<Vec<(f64, Viseme)>, Box<Diagnostic>> {
        let rate = |frames| FrameRate { frames, seconds: 1 };
        let cues = parse("cues", text, rate(10), rate(30))?;
        let pairs = cues.iter().map(|cue| (cue.start_frames, cue.shape));
        Ok(pairs.collect())
    }

    #[test]
    fn every_format_gives_the_same_exact_frames() {
        let files = [
            "0.00\tA\n0.20\tE\n4.10\tX\n",
            "time;shape\r\n0,00;a\r\n\r\n0,20;e\r\n4,10;x",
            "0.00,A\n0.20,E\n4.10,X\n",
            r#"{"mouthCues": [{"start": 0, "end": 0.2, "value": "A"},
                {"start": "0.20", "end": "4.10", "value": "E", "x": 1}]}"#,
            r#"<rhubarbResult><mouthCues><mouthCue start="0.00" end="0.20">A</mouthCue>
               <mouthCue start="0.20" end="4.10">E</mouthCue></mouthCues></rhubarbResult>"#,
            "MohoSwitch1\n1 A\n3 E\n42 X\n",
            "MohoSwitch1\n-1 rest\n0 MBP\n42 rest\n3 O\n",
        ];
        for file in files {
            let expected = [(0.0, A), (6.0, E), (123.0, X)];
            assert_eq!(read(file).unwrap(), expected, "{file}");
        }
    }

    #[test]
    fn e_is_the_open_mouth_among_preston_blair_names() {
        let cues = read("MohoSwitch1\n1 E\n2 rest").unwrap();
        assert_eq!(cues, [(0.0, C), (3.0, X)]);
    }

    #[test]
    fn a_dat_file_that_does_not_come_to_rest_holds_its_last_shape_for_two_frames() {
        assert_eq!(read("MohoSwitch1\n1 MBP").unwrap(), [(0.0, A), (6.0, X)]);
    }

    #[test]
    fn the_mouth_rests_in_a_gap_and_an_overlap_cuts_a_cue_short() {
        let file = r#"{"mouthCues": [{"start": 0, "end": 1, "value": "A"},
            {"start": 2, "end": 4, "value": "C"}, {"start": 3, "end": 5, "value": "E"}]}"#;
        let expected = [(0.0, A), (30.0, X), (60.0, C), (90.0, E), (150.0, X)];
        assert_eq!(read(file).unwrap(), expected);
    }

    #[test]
    fn each_error_names_its_line() {
        let too_deep = format!("<a>\n{}", "<a>".repeat(100));
        let cases = [
            ("0.00\tA\n0.10\tQ\n", "`Q` is not a mouth shape"),
            ("0.50\tA\n0.10\tB\n", "starts before"),
            ("0.00\tA\nsoon\tB\n", "found `soon`"),
            ("0.00\tA\n0.10\n", "a time and a mouth shape"),
            ("\ntime\tshape\n", "no cues here"),
            ("MohoSwitch1\n1.5 A\n", "a frame and a mouth shape"),
            ("{\"mouthCues\": [\n{\"start\": 0}]}", "needs a `start`"),
            ("\n{}", "a list `mouthCues`"),
            ("<rhubarbResult>\n<mouthCue start=1>", "not XML"),
            ("\n<html/>", "expected `<rhubarbResult>`"),
            (
                "<rhubarbResult>\n<mouthCue start='2' end='1'>A</mouthCue></rhubarbResult>",
                "not before its `start`",
            ),
            (&too_deep, "nested over"),
        ];
        for (file, words) in cases {
            let error = read(file).unwrap_err();
            assert_eq!(error.line, Some(2), "{file}");
            assert!(error.message.contains(words), "{}", error.message);
        }
    }
}
