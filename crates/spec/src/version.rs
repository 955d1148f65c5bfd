//! The version of the file formats, which a job or a suite gives as `schemaVersion`.

use crate::json::{Json, Node};
use crate::{Code, Diagnostic, Report};

/// The version of the formats that this build reads and writes.
pub const SCHEMA_VERSION: &str = "1.0";

/// Whether this build can read a file, going by its version. Any doubt is reported.
///
/// A file of another major version may mean anything, so the caller should say no more about it.
pub(crate) fn is_readable(root: &Node, report: &mut Report) -> bool {
    let Some(Json::Text(version)) = root.child("schemaVersion").map(|node| &node.json) else {
        return true;
    };
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let problem = |message: String| Diagnostic::new(Code::SchemaVersion, "/schemaVersion", message);

    match (major.parse::<u32>(), minor.parse::<u32>()) {
        (Ok(1), Ok(0)) => true,
        (Ok(1), Ok(_)) => {
            report.warning(problem(format!(
                "version {version} is newer than {SCHEMA_VERSION}, as which it is read"
            )));
            true
        }
        _ => {
            let help = format!("this Reelwright reads version \"{SCHEMA_VERSION}\"");
            let message = format!("cannot read a file of version `{version}`");
            report.error(problem(message).with_help(help));
            false
        }
    }
}
