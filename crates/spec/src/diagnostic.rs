//! Problems as data: a place, a message and a way to fix it.

pub use crate::suggest::{did_you_mean, suggest};

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::fmt;
use std::ops::Range;

/// What kind of problem it is. Later versions add codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub enum Code {
    /// A file could not be read.
    #[serde(rename = "file.unreadable")]
    Unreadable,
    /// A file is not well formed.
    #[serde(rename = "file.syntax")]
    Syntax,
    /// The job was written for another version of the format.
    #[serde(rename = "job.schema_version")]
    SchemaVersion,
    /// A key that the format does not have. It is ignored.
    #[serde(rename = "field.unknown")]
    UnknownField,
    /// A part of the format that this version does not draw.
    #[serde(rename = "field.unsupported")]
    Unsupported,
    /// A value that changes nothing where it stands.
    #[serde(rename = "field.no_effect")]
    NoEffect,
    /// A required key is absent.
    #[serde(rename = "field.missing")]
    MissingField,
    /// A value of the wrong type, or out of range.
    #[serde(rename = "value.invalid")]
    InvalidValue,
    /// The job is past one of the limits on its size.
    #[serde(rename = "job.too_large")]
    TooLarge,
    /// A key, id or frame is given twice.
    #[serde(rename = "value.duplicate")]
    Duplicate,
    /// A name that nothing in the job has.
    #[serde(rename = "reference.unknown")]
    UnknownReference,
    /// Something depends on itself.
    #[serde(rename = "reference.cycle")]
    Cycle,
    /// A wire of a graph joins an output and an input that do not fit.
    #[serde(rename = "graph.wrong_wire")]
    WrongWire,
    /// A set piece that is drawn as a magenta placeholder.
    #[serde(rename = "set.unsupported_piece")]
    UnsupportedPiece,
    /// A kind of emitter that is not drawn.
    #[serde(rename = "fx.unsupported_emitter")]
    UnsupportedEmitter,
    /// An effect that the job does not carry.
    #[serde(rename = "timeline.unsupported_fx")]
    UnsupportedFx,
    /// A damage mark that falls on nothing.
    #[serde(rename = "damage.off_element")]
    MarkOffElement,
    /// The mix is louder than a movie can hold.
    #[serde(rename = "audio.clipped")]
    Clipped,
    /// A hand cannot reach its target, its prop or its partner.
    #[serde(rename = "gesture.out_of_reach")]
    OutOfReach,
    /// A speaker is outside the frame.
    #[serde(rename = "staging.speaker_off_screen")]
    SpeakerOffScreen,
    /// A speaker's face is behind something.
    #[serde(rename = "staging.speaker_hidden")]
    SpeakerHidden,
    /// An actor walks through a solid element.
    #[serde(rename = "staging.through_element")]
    ThroughElement,
    /// The camera is inside a solid element.
    #[serde(rename = "staging.camera_inside")]
    CameraInside,
    /// A cut takes the camera to the other side of the line between two speakers.
    #[serde(rename = "staging.crossed_line")]
    CrossedLine,
    /// A font has no glyph for a character.
    #[serde(rename = "text.missing_glyph")]
    MissingGlyph,
    /// A script could not be compiled, was given the wrong arguments, or failed as it ran.
    #[serde(rename = "script.failed")]
    Script,
    /// Something that the format of an export cannot say, and that is left out or changed.
    #[serde(rename = "export.left_out")]
    LeftOut,
    /// The views of a capture have too little shading for a fit to tell how far away things are.
    #[serde(rename = "capture.flat")]
    FlatViews,
    /// A capture leaves surfaces unseen, which would be holes in a fit.
    #[serde(rename = "capture.unseen")]
    UnseenSurfaces,
    /// A file is in the way, and is replaced only with `--force`.
    #[serde(rename = "output.exists")]
    OutputExists,
    /// The output folder or a file in it could not be written.
    #[serde(rename = "output.unwritable")]
    Unwritable,
    /// A frame that no run has written, or whose file has changed since.
    #[serde(rename = "output.missing")]
    MissingOutput,
    /// A folder holds frames of another job, back end or build.
    #[serde(rename = "output.mismatch")]
    Mismatch,
    /// The movie could not be made: ffmpeg is missing, lacks a codec, or failed.
    #[serde(rename = "movie.failed")]
    Encoder,
    /// The back end could not start, or failed while drawing.
    #[serde(rename = "backend.failed")]
    Backend,
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

/// Whether a problem stops the job.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The job is not rendered.
    Error,
    /// The job is rendered, perhaps not as its author meant.
    Warning,
}

/// One problem.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Diagnostic {
    /// What kind of problem it is.
    pub code: Code,
    /// A JSON Pointer into the job, as if every document were inline.
    pub path: String,
    /// What is wrong, and what was expected.
    pub message: String,
    /// How to fix it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The file that holds the place.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// The line in that file, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The character in that line, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<usize>,
    #[serde(skip)]
    excerpt: Option<(String, Range<usize>)>,
}

impl Diagnostic {
    /// A problem with no place in a file.
    pub fn new(code: Code, path: impl Into<String>, message: impl Into<String>) -> Diagnostic {
        let (path, message) = (path.into(), message.into());
        Diagnostic {
            code,
            path,
            message,
            help: None,
            file: None,
            line: None,
            column: None,
            excerpt: None,
        }
    }

    /// The same problem with advice.
    pub fn with_help(self, help: impl Into<String>) -> Diagnostic {
        Diagnostic {
            help: Some(help.into()),
            ..self
        }
    }

    /// The same problem, placed at the bytes `span` of `text`.
    #[doc(hidden)]
    pub fn placed(self, file: &str, text: &str, span: Range<usize>) -> Diagnostic {
        /// A job on one line may be megabytes long, and each problem keeps a copy of its excerpt.
        const CONTEXT_BYTES: usize = 400;
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);
        let from = text
            .floor_char_boundary(start.saturating_sub(CONTEXT_BYTES))
            .max(line_start);
        let rest = &text[start..text.floor_char_boundary(start + CONTEXT_BYTES)];
        let to = start + rest.find(['\n', '\r']).unwrap_or(rest.len());
        let end = text.floor_char_boundary(span.end).clamp(start, to);
        Diagnostic {
            file: Some(file.into()),
            line: Some(text[..line_start].matches('\n').count() + 1),
            column: Some(text[line_start..start].chars().count() + 1),
            excerpt: Some((text[from..to].into(), start - from..end - from)),
            ..self
        }
    }

    /// The problem as a compiler would print it, with colours if `colored`.
    pub fn render(&self, severity: Severity, colored: bool) -> String {
        let level = if severity == Severity::Error {
            Level::ERROR
        } else {
            Level::WARNING
        };
        let mut group =
            Group::with_title(level.primary_title(&self.message).id(self.code.to_string()));
        if let (Some(file), Some(line), Some((text, span))) = (&self.file, self.line, &self.excerpt)
        {
            let mark = AnnotationKind::Primary.span(span.clone());
            let mark = mark.label(Some(self.path.as_str()).filter(|path| !path.is_empty()));
            group = group.element(
                Snippet::source(text)
                    .path(file)
                    .line_start(line)
                    .annotation(mark),
            );
        }
        let group = group.elements(
            self.help
                .iter()
                .map(|help| Level::HELP.message(printable(help))),
        );
        if colored {
            Renderer::styled()
        } else {
            Renderer::plain()
        }
        .render(&[group])
    }
}

/// Keeps a name from the job from sending escape codes to the terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, "\u{fffd}")
}

/// Every problem found in a job.
#[derive(Clone, Debug, Default, PartialEq, Serialize, thiserror::Error)]
#[error("{}", self.render(false))]
#[non_exhaustive]
pub struct Diagnostics {
    /// Problems that stop the job.
    pub errors: Vec<Diagnostic>,
    /// Problems that do not.
    pub warnings: Vec<Diagnostic>,
}

/// Collects errors.
impl FromIterator<Diagnostic> for Diagnostics {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(errors: I) -> Diagnostics {
        Diagnostics {
            errors: errors.into_iter().collect(),
            warnings: Vec::new(),
        }
    }
}

impl Diagnostics {
    /// The warnings and then the errors, as a compiler would print them.
    pub fn render(&self, colored: bool) -> String {
        let warnings = self
            .warnings
            .iter()
            .map(|problem| problem.render(Severity::Warning, colored));
        let errors = self
            .errors
            .iter()
            .map(|problem| problem.render(Severity::Error, colored));
        warnings.chain(errors).collect::<Vec<_>>().join("\n\n")
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(error: Diagnostic) -> Diagnostics {
        Diagnostics {
            errors: vec![error],
            warnings: Vec::new(),
        }
    }
}
