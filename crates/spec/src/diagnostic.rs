//! Problems as data: a place, a message and a way to fix it.

pub use crate::suggest::{Adviser, did_you_mean, suggest};

use crate::code::Code;
use crate::printable::{one_line, without_markers};
use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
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
/// What an excerpt shows for a tab.
const TAB_SPACES: &str = "    ";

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

    /// The same problem with advice, if there is any.
    #[doc(hidden)]
    pub fn with_advice(self, help: Option<String>) -> Diagnostic {
        Diagnostic { help, ..self }
    }

    /// The same problem, with its file and line but no excerpt.
    pub(crate) fn unquoted(self) -> Diagnostic {
        Diagnostic {
            excerpt: None,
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

        // A replaced character may have another length, so the underlined part is cut out first.
        let shown = |bytes: Range<usize>| one_line(&text[bytes].replace('\t', TAB_SPACES));
        let before = shown(quote_start..start);
        let marked = shown(start..end);
        Diagnostic {
            file: Some(file.into()),
            line: Some(text[..line_start].matches('\n').count() + 1),
            column: Some(text[line_start..start].chars().count() + 1),
            excerpt: Some(Excerpt {
                marked: before.len()..before.len() + marked.len(),
                text: before + &marked + &shown(end..quote_end),
            }),
            ..self
        }
    }

    /// The problem as a compiler would print it, with colours if `colored`. No text from a job
    /// can start a line of it, or give a command to a terminal or a CI system.
    pub fn render(&self, severity: Severity, colored: bool) -> String {
        let level = match severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let title = level.primary_title(one_line(&self.message));
        let mut group = Group::with_title(title.id(self.code.to_string()));
        if let (Some(file), Some(line)) = (self.file.as_deref().map(one_line), self.line) {
            group = match &self.excerpt {
                Some(excerpt) => {
                    let label = (!self.path.is_empty()).then(|| one_line(&self.path));
                    let underline = AnnotationKind::Primary.span(excerpt.marked.clone());
                    let snippet = Snippet::source(&excerpt.text).path(file).line_start(line);
                    group.element(snippet.annotation(underline.label(label)))
                }
                None => {
                    let origin = Origin::path(file).line(line);
                    group.element(origin.char_column(self.column.unwrap_or(1)))
                }
            };
        }
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(one_line(help)));
        }

        let renderer = if colored {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        // A logging command may lie across an end of the underlined part.
        without_markers(&renderer.render(&[group]))
    }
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
