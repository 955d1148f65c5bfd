//! The error for text that is not a value of the type that was expected.

use std::fmt;

/// Why some text could not be read as a frame list, a colour, a cue or the like.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParseError {
    pub(crate) message: String,
    pub(crate) help: Option<String>,
}

impl ParseError {
    pub(crate) fn new(message: impl Into<String>) -> ParseError {
        ParseError {
            message: message.into(),
            help: None,
        }
    }

    pub(crate) fn with_help(self, help: impl Into<String>) -> ParseError {
        ParseError {
            help: Some(help.into()),
            ..self
        }
    }
}

impl fmt::Display for ParseError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        match &self.help {
            Some(help) => write!(f, "\n{help}"),
            None => Ok(()),
        }
    }
}

impl std::error::Error for ParseError {}
