//! Problems as data: a place, a message and a way to fix it.

pub use crate::suggest::{did_you_mean, suggest};

use crate::code::Code;
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::ops::Range;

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
    excerpt: Option<Excerpt>,
}

/// The part of a line that is quoted with a problem.
#[derive(Clone, Debug, PartialEq)]
struct Excerpt {
    text: String,
    /// The bytes of `text` that are underlined.
    marked: Range<usize>,
}

/// An excerpt reaches no further than this to either side of a problem. A job that is all on one
/// line may be megabytes long, and each problem keeps its own copy.
const EXCERPT_REACH_BYTES: usize = 400;

impl Diagnostic {
    /// A problem with no place in a file.
    pub fn new(code: Code, path: impl Into<String>, message: impl Into<String>) -> Diagnostic {
        Diagnostic {
            code,
            path: path.into(),
            message: message.into(),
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
        let start = text.floor_char_boundary(span.start);
        let line_start = text[..start].rfind('\n').map_or(0, |newline| newline + 1);

        let quote_start = text
            .floor_char_boundary(start.saturating_sub(EXCERPT_REACH_BYTES))
            .max(line_start);
        let after = &text[start..text.floor_char_boundary(start + EXCERPT_REACH_BYTES)];
        let quote_end = start + after.find(['\n', '\r']).unwrap_or(after.len());
        let end = text.floor_char_boundary(span.end).clamp(start, quote_end);
        Diagnostic {
            file: Some(file.into()),
            line: Some(text[..line_start].matches('\n').count() + 1),
            column: Some(text[line_start..start].chars().count() + 1),
            excerpt: Some(Excerpt {
                text: text[quote_start..quote_end].into(),
                marked: start - quote_start..end - quote_start,
            }),
            ..self
        }
    }

    /// The problem as a compiler would print it, with colours if `colored`.
    pub fn render(&self, severity: Severity, colored: bool) -> String {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group =
            Group::with_title(level.primary_title(&self.message).id(self.code.to_string()));
        if let (Some(file), Some(line), Some(excerpt)) = (&self.file, self.line, &self.excerpt) {
            let label = (!self.path.is_empty()).then_some(self.path.as_str());
            let underline = AnnotationKind::Primary
                .span(excerpt.marked.clone())
                .label(label);
            let snippet = Snippet::source(&excerpt.text).path(file).line_start(line);
            group = group.element(snippet.annotation(underline));
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(printable(help)));
        }

        let renderer = if colored {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        renderer.render(&[group])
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
