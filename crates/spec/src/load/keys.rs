//! Judges the keys that an object has and its schema does not.
//!
//! A key that is nearly a known one is a slip, and ignoring it would draw something else than was
//! meant, so it is an error. Any other may be another tool's, and is a warning.

use super::shape::Shape;
use crate::json::{Json, Member, Node};
use crate::suggest::slip_edits;
use crate::version::Version;
use crate::{Code, Diagnostic, Report, SCHEMA_VERSION, Severity};

/// Keys that any object may carry.
const IGNORED_KEYS: [&str; 2] = ["note", "$schema"];

pub(super) fn is_obeyed(member: &Member) -> bool {
    !IGNORED_KEYS.contains(&member.key.as_str())
}

/// Reports a member, at the JSON Pointer `path`, whose key `form` does not have.
pub(super) fn report_unknown(
    member: &Member,
    form: Shape,
    version: Version,
    path: String,
    report: &mut Report,
) {
    let key = &member.key;
    let known_keys = || form.known_keys().map(|known| known.key);
    let meant = known_keys().filter_map(|known| Some((slip_edits(key, known)?, known)));

    let unknown = |message: String| Diagnostic::new(Code::UnknownField, path, message);
    let (severity, problem) = if let Some((_, meant)) = meant.min_by_key(|&(edits, _)| edits) {
        let help = format!("did you mean `{meant}`? A comment of your own goes in `note`");
        let problem = unknown(format!("unknown key `{key}`"));
        (Severity::Error, problem.with_help(help))
    } else if version == Version::Newer {
        let help = format!(
            "this Reelwright reads `schemaVersion` \"{SCHEMA_VERSION}\", and the file is newer; \
             upgrade Reelwright, or remove the key"
        );
        let problem = unknown(format!("unknown key `{key}`"));
        (Severity::Error, problem.with_help(help))
    } else {
        let problem = unknown(format!("unknown key `{key}`; it is ignored"));
        let advice = report.adviser.suggest(key, known_keys);
        (Severity::Warning, problem.with_advice(advice))
    };
    report.add(severity, problem, Some(member.key_span.clone()));
}

/// Whether a file's root looks like a document of this form, and not some other JSON, such as a
/// file of passwords. One known key shows it, or outside the job's folder, a majority of them.
pub(super) fn is_document(root: &Node, form: Shape, is_in_job_folder: bool) -> bool {
    let Json::Object(members) = &root.json else {
        return false;
    };
    let is_known = |member: &&Member| {
        let is_meant = |known: &str| slip_edits(&member.key, known).is_some();
        !is_obeyed(member) || form.known_keys().any(|known| is_meant(known.key))
    };
    let needed = if is_in_job_folder {
        1
    } else {
        members.len() / 2 + 1
    };
    members.is_empty() || members.iter().filter(is_known).nth(needed - 1).is_some()
}
