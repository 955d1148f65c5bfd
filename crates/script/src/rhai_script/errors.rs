//! Rewords Rhai's errors for the author of a script.

use super::sandbox::{MAX_FUNCTIONS, Phase};
use crate::hooks::ScriptError;
use rhai::{EvalAltResult, ParseError, ParseErrorType, Position};

/// Converts a syntax error in the script `text`.
pub(super) fn from_parsing(error: &ParseError, text: &str) -> ScriptError {
    let line = error.position().line();
    let line_text = line.and_then(|line| text.lines().nth(line - 1));
    let mut message = match error.err_type() {
        ParseErrorType::TooManyFunctions => {
            format!("it has more functions than the limit of {MAX_FUNCTIONS}")
        }
        other => other.to_string(),
    };
    if line_text.is_some_and(|line_text| line_text.contains("**")) {
        message += "; write a power as `pow(a, b)`";
    }
    ScriptError { message, line }
}

/// Converts an error from running a hook. The line is that of the innermost failure.
pub(super) fn from_running(mut error: &EvalAltResult, phase: Phase) -> ScriptError {
    // Each call that the error passed up through has wrapped it once.
    let mut innermost_call = Position::NONE;
    while let EvalAltResult::ErrorInFunctionCall(_, _, inner, call) = error {
        error = inner;
        innermost_call = call.or_else(innermost_call);
    }

    let message = match error {
        EvalAltResult::ErrorTooManyOperations(_) => {
            format!(
                "it has not ended after {} steps; look for an endless loop",
                phase.max_steps()
            )
        }
        EvalAltResult::ErrorTerminated(..) => {
            "it keeps copying large values; look for an endless loop".into()
        }
        _ => {
            // Rhai ends each message with the place, which a diagnostic gives by itself.
            let whole = error.to_string();
            whole.split(" (line ").next().unwrap_or_default().into()
        }
    };
    ScriptError {
        message,
        line: error.position().or_else(innermost_call).line(),
    }
}
