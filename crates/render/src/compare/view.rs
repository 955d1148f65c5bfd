//! The pictures that a report keeps of each fault, and the names of their files.

use reelwright_spec::printable::one_line;

/// One of the pictures that are kept of a fault.
#[derive(Clone, Copy)]
pub enum View {
    Expected,
    Actual,
    HeatMap,
}

impl View {
    pub const ALL: [View; 3] = [View::Expected, View::Actual, View::HeatMap];

    /// What it is called in file names, and in the page's style sheet.
    pub fn label(self) -> &'static str {
        match self {
            View::Expected => "expected",
            View::Actual => "actual",
            View::HeatMap => "diff",
        }
    }

    /// Its path in the report's folder. A name loses what XML cannot hold, so that the name in
    /// `junit.xml` leads to the same file.
    pub fn file_name(self, picture_name: &str) -> String {
        format!("{}.{}.png", one_line(picture_name), self.label())
    }
}
