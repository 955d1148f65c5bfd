//! What every lip-sync format is read into, and the errors of reading.

use reelwright_spec::{Code, Diagnostic, limits};
use reelwright_util::FrameRate;
use std::ops::Range;

/// The clock of formats that give times in seconds. They are read as whole milliseconds, because
/// as a float, 4.10 s at 30 frames a second comes out a frame early.
pub(super) const MILLISECONDS: FrameRate = FrameRate {
    frames: 1000,
    seconds: 1,
};

/// One day.
const MAX_SECONDS: f64 = 86_400.0;

/// A change of mouth shape, as the file wrote it.
pub(super) struct Row {
    /// The time, on the format's own clock.
    pub ticks: u64,
    /// The shape's name, or `None` where the mouth comes to rest because a cue has ended.
    pub shape_name: Option<String>,
    /// Its bytes in the file.
    pub span: Range<usize>,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum CueErrorKind {
    #[error("expected a time in seconds such as 0.05, found `{0}`")]
    BadTime(String),
    #[error("`{name}` is not a mouth shape")]
    UnknownShape { name: String, help: String },
    #[error("this cue starts before the one above it")]
    OutOfOrder,
    #[error("there are no cues here; expected rows such as `0.05<TAB>D`")]
    NoRows,
    #[error("expected a time and a mouth shape, such as `0.05<TAB>D`")]
    BadTsvRow,
    #[error("expected a frame and a mouth shape, such as `12 MBP`")]
    BadDatRow,
    #[error("a cue needs a `start`, an `end` and a mouth shape")]
    MissingField,
    #[error("a cue needs a mouth shape, and an `end` that is not before its `start`")]
    BadInterval,
    #[error("expected an object with a list `mouthCues`")]
    NotRhubarbJson,
    #[error("expected `<rhubarbResult>`")]
    NotRhubarbXml,
    #[error("this is a Papagayo project; export its voice as a DAT (Moho) file, and name that")]
    PapagayoProject,
    #[error("this is not XML: {0}")]
    NotXml(String),
    #[error("this is nested over {} deep", limits::NESTING)]
    TooDeep,
}

impl CueErrorKind {
    /// This error, at the given bytes of the file.
    pub fn at(self, span: Range<usize>) -> CueError {
        CueError { kind: self, span }
    }
}

/// What is wrong with a file, and where.
pub(super) struct CueError {
    kind: CueErrorKind,
    span: Range<usize>,
}

impl CueError {
    pub fn into_diagnostic(self, file_name: &str, text: &str) -> Box<Diagnostic> {
        let mut diagnostic = Diagnostic::new(Code::Syntax, "", self.kind.to_string());
        if let CueErrorKind::UnknownShape { help, .. } = self.kind {
            diagnostic = diagnostic.with_help(help);
        }
        Box::new(diagnostic.placed(file_name, text, self.span))
    }
}

/// Reads a time in seconds, whose decimal mark is a point or a comma, as whole milliseconds.
pub(super) fn parse_milliseconds(seconds: &str, span: &Range<usize>) -> Result<u64, CueError> {
    match seconds.trim().replace(',', ".").parse::<f64>() {
        Ok(seconds @ 0.0..=MAX_SECONDS) => {
            Ok((seconds * f64::from(MILLISECONDS.frames)).round() as u64)
        }
        _ => Err(CueErrorKind::BadTime(seconds.into()).at(span.clone())),
    }
}
