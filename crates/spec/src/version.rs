//! The version of the file formats, which a job or a suite gives as `schemaVersion`.

use crate::json::{Json, Node};
use crate::{Code, Diagnostic, Report};

/// The version of the formats that this build reads and writes.
pub const SCHEMA_VERSION: &str = "1.0";

/// The minor version that a job may state for fields that were added after [`SCHEMA_VERSION`].
const ADDITIONS_MINOR: u32 = 1;

/// How a file's version compares with this build's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Version {
    Current,
    /// A key that this build does not know may then be one that changes the picture.
    Newer,
}

/// A file's version, unless this build cannot read it. Any doubt is reported.
///
/// A file of another major version may mean anything, so the caller should say no more about it.
pub(crate) fn of(root: &Node, report: &mut Report) -> Option<Version> {
    let Some(Json::Text(version)) = root.child("schemaVersion").map(|node| &node.json) else {
        return Some(Version::Current);
    };
    let (major, minor) = version.split_once('.').unwrap_or((version, "0"));
    let problem = |message: String| Diagnostic::new(Code::SchemaVersion, "/schemaVersion", message);

    match (major.parse::<u32>(), minor.parse::<u32>()) {
        (Ok(1), Ok(0)) => Some(Version::Current),
        (Ok(1), Ok(ADDITIONS_MINOR)) => Some(Version::Newer),
        (Ok(1), Ok(_)) => {
            report.warning(problem(format!(
                "version {version} is newer than {SCHEMA_VERSION}, as which it is read"
            )));
            Some(Version::Newer)
        }
        _ => {
            let help = format!("this Reelwright reads version \"{SCHEMA_VERSION}\"");
            let message = format!("cannot read a file of version `{version}`");
            report.error(problem(message).with_help(help));
            None
        }
    }
}
