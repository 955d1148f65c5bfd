//! Writes the outcomes of comparisons as JUnit XML, which CI systems show as test results.

use super::case::Case;
use reelwright_util::markup::escaped;

/// A document with one test suite, called `title`.
pub fn document(title: &str, cases: &[Case]) -> String {
    let title = escaped(title);
    let tests = cases.len();
    let failures = cases.iter().filter(|case| case.fault.is_some()).count();

    let mut xml = String::from("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n");
    xml += &format!(
        "  <testsuite name=\"{title}\" tests=\"{tests}\" failures=\"{failures}\" errors=\"0\">\n"
    );
    for case in cases {
        let name = escaped(&case.name);
        xml += &format!("    <testcase classname=\"{title}\" name=\"{name}\">");
        if let Some(fault) = &case.fault {
            xml += &format!("<failure message=\"{}\"/>", escaped(fault));
        }
        xml += "</testcase>\n";
    }
    xml + "  </testsuite>\n</testsuites>\n"
}
