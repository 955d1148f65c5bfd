//! Checks the name of a file or a folder that is to be written.

use crate::printable::{UNPRINTABLE_NAME, is_unprintable};
use crate::{Code, Diagnostic, Report};

/// Refuses a name that would break a line of a log, or of a script that lists files.
pub fn output_name(name: &str, path: &str, report: &mut Report) {
    if name.contains(is_unprintable) {
        let message = format!("the name `{name}` {UNPRINTABLE_NAME}");
        report.error(Diagnostic::new(Code::InvalidValue, path, message));
    }
}
