//! Checks a style's colour grade, and reads its look-up table.

use crate::named_files;
use reelwright_formats::lut::{self, Lut};
use reelwright_spec::doc::Grade;
use reelwright_spec::files::{FileKind, JobFiles};
use reelwright_spec::{Code, Diagnostic, Report};

const GRADE: &str = "/documents/style/post/grade";
/// Colours are raised to the power of one over the gamma, so it cannot be 0.
const MIN_GAMMA: f32 = 0.01;

/// Checks the grade's gamma, and returns its look-up table (LUT) if it names a valid file.
pub(crate) fn read_lut(grade: &Grade, files: &mut JobFiles, report: &mut Report) -> Option<Lut> {
    if grade.gamma.rgb().min_element() < MIN_GAMMA {
        let message = format!("expected {MIN_GAMMA} or more; 1 changes nothing");
        report.error(Diagnostic::new(
            Code::InvalidValue,
            format!("{GRADE}/gamma"),
            message,
        ));
    }
    let path = format!("{GRADE}/lut");
    let file = named_files::text(grade.lut.as_ref()?, FileKind::Lut, &path, files, report)?;
    file.parse(&path, report, lut::parse)
}
