//! Writes the outcomes of comparisons as JUnit XML, which CI systems show as test results.
//!
//! Jenkins shows a failure's `message`, and GitLab shows its text, so the reason is in both. Each
//! links a file that a test case's `<system-out>` names as `[[ATTACHMENT|PATH]]`.

use super::case::Case;
use reelwright_util::markup::escaped;
use std::path::{Path, PathBuf};

const OPENING: &str = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n";

/// A document with one test suite, called `title`. `picture_of` gives the file to attach to the
/// fault of a name, if there is one.
pub fn document(
    title: &str,
    cases: &[Case],
    picture_of: impl Fn(&str) -> Option<PathBuf>,
) -> String {
    let title = escaped(title);
    let tests = cases.len();
    let failures = cases.iter().filter(|case| case.fault.is_some()).count();

    let mut xml = String::from(OPENING);
    xml += &format!(
        "  <testsuite name=\"{title}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">\n"
    );
    for case in cases {
        let name = escaped(&case.name);
        xml += &format!("    <testcase classname=\"{title}\" name=\"{name}\">");
        if let Some(fault) = &case.fault {
            let message = escaped(fault.lines().next().unwrap_or_default());
            let text = escaped_lines(fault);
            xml += &format!("<failure message=\"{message}\">{text}</failure>");

            if let Some(picture) = picture_of(&case.name) {
                let path = escaped(&attachment_path(&picture).to_string_lossy());
                xml += &format!("<system-out>[[ATTACHMENT|{path}]]</system-out>");
            }
        }
        xml += "</testcase>\n";
    }
    xml + "  </testsuite>\n</testsuites>\n"
}

/// GitLab needs a path from the project's folder, and Jenkins one from the root.
fn attachment_path(file: &Path) -> PathBuf {
    let absolute = std::path::absolute(file).unwrap_or(file.into());
    let project = std::env::var_os("CI_PROJECT_DIR");
    match project.and_then(|project| absolute.strip_prefix(project).ok()) {
        Some(in_project) => in_project.into(),
        None if std::env::var_os("JENKINS_URL").is_some() => absolute,
        None => file.into(),
    }
}

/// Escapes text for an element, and keeps its line breaks.
pub fn escaped_lines(text: &str) -> String {
    let lines: Vec<String> = text.lines().map(escaped).collect();
    lines.join("\n")
}

/// The names of the cases that failed, if [`document`] wrote this text.
///
/// Other programs write files of the same name. Ours is told by its opening and by the exact
/// attributes of its one suite, which leave out the `time` that theirs have.
pub fn failures_if_ours(text: &str) -> Option<Vec<String>> {
    let xml = roxmltree::Document::parse(text).ok()?;
    let suite = xml.root_element().first_element_child()?;
    let attributes = suite.attributes().map(|attribute| attribute.name());
    let cases = || suite.children().filter(roxmltree::Node::is_element);
    let is_ours = text.starts_with(OPENING)
        && attributes.eq(["name", "tests", "failures", "errors"])
        && cases().all(|case| case.attribute("classname") == suite.attribute("name"));

    let failed = cases().filter(roxmltree::Node::has_children);
    let names = failed.filter_map(|case| case.attribute("name"));
    is_ours.then(|| names.map(String::from).collect())
}
