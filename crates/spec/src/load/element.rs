//! Reads an element (one shape of a set) that a script has written as JSON.

use super::shape::Shapes;
use super::walk::{Walker, typed};
use crate::doc::{Element, Style};
use crate::files::{JobFiles, Memory};
use crate::{Diagnostic, Report, json};
use std::sync::LazyLock;

static SHAPES: LazyLock<Shapes> = LazyLock::new(Shapes::of::<Element>);

/// Reads an element, whose colours may name slots of the style's palette.
///
/// The error is its first problem, with a path from the element's root. Even a warning counts,
/// since generated JSON has no file or line that a warning could point to.
pub fn element(text: &str, style: &Style) -> Result<Element, Box<Diagnostic>> {
    let root = json::parse("", text)?;
    let mut report = Report::default();
    // An element includes no documents.
    let no_files = Memory::default();
    let clean = Walker::new(&mut JobFiles::new(&no_files), &mut report)
        .with_palette(&style.palette)
        .document(root, &SHAPES);
    let element = clean.and_then(|clean| typed(clean, &mut report));

    let problems = report.problems();
    match problems.errors.into_iter().chain(problems.warnings).next() {
        Some(problem) => Err(problem.into()),
        None => Ok(element.expect("an element that cannot be read has an error")),
    }
}
