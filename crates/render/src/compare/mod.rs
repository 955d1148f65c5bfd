//! Compares pictures with those that they should be, and keeps the evidence.

mod difference;
mod report;

pub use difference::Difference;
pub use report::Report;

use crate::Outcome;
use image::RgbaImage;
use image::codecs::png::{CompressionType, FilterType, PngEncoder};
use rayon::prelude::*;
use reelwright_spec::suite::Tolerance;
use reelwright_spec::{Code, Diagnostic};
use serde::Serialize;
use std::collections::BTreeSet;
use std::path::Path;

/// The outcome for one picture.
#[derive(Clone, Debug, Serialize)]
pub struct Case {
    pub name: String,
    /// What is wrong, if anything is.
    pub fault: Option<String>,
}

/// A picture, or why there is none.
pub type Found = Result<RgbaImage, String>;

pub fn open(path: &Path) -> Found {
    let decoded = image::ImageReader::open(path)
        .and_then(|reader| reader.with_guessed_format())
        .map(|reader| reader.decode());
    match decoded {
        Ok(Ok(image)) => Ok(image.into_rgba8()),
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => {
            Err(format!("`{}` is missing", path.display()))
        }
        Err(error) => Err(format!("`{}` cannot be read: {error}", path.display())),
        Ok(Err(error)) => Err(format!(
            "`{}` is not a whole PNG or JPEG: {error}",
            path.display()
        )),
    }
}

/// With no tolerance, the pictures must be the same. The evidence of a fault goes in the report, if there is one.
pub fn judge(
    name: &str,
    expected: &Found,
    actual: &Found,
    tolerance: Option<Tolerance>,
    report: Option<&Report>,
) -> Outcome<Case> {
    let (fault, difference) = match (expected, actual) {
        (Ok(expected), Ok(actual)) => match Difference::between(expected, actual) {
            Some(difference) => (difference.fault(tolerance), Some(difference)),
            None => {
                let [expected, actual] = [expected, actual]
                    .map(|picture| format!("{}x{}", picture.width(), picture.height()));
                (
                    Some(format!("its size is {actual}, and should be {expected}")),
                    None,
                )
            }
        },
        (Err(reason), _) | (_, Err(reason)) => (Some(reason.clone()), None),
    };
    if let Some(report) = report.filter(|_| fault.is_some()) {
        let heat = difference
            .zip(expected.as_ref().ok())
            .map(|(difference, expected)| difference.over(expected));
        report.keep(
            name,
            [expected.as_ref().ok(), actual.as_ref().ok(), heat.as_ref()],
        )?;
    }
    Ok(Case {
        name: name.into(),
        fault,
    })
}

/// Compares two images, or the PNGs in two folders by their names.
pub fn diff(
    expected: &Path,
    actual: &Path,
    tolerance: Option<Tolerance>,
    report: Option<&Report>,
) -> Outcome<Vec<Case>> {
    let refuse = |message: String| {
        Box::new(
            Diagnostic::new(Code::Unreadable, "", message)
                .with_help("name two images, or two folders of PNGs"),
        )
    };
    if !(expected.is_dir() && actual.is_dir()) {
        let [expected_picture, actual_picture] =
            [expected, actual].map(|path| open(path).map_err(refuse));
        let name = actual.file_stem().unwrap_or_default().to_string_lossy();
        return Ok(vec![judge(
            &name,
            &Ok(expected_picture?),
            &Ok(actual_picture?),
            tolerance,
            report,
        )?]);
    }
    let mut names = BTreeSet::new();
    for folder in [expected, actual] {
        let entries = folder
            .read_dir()
            .map_err(|error| refuse(format!("cannot read `{}`: {error}", folder.display())))?;
        let is_png = |name: &std::ffi::OsString| {
            Path::new(name)
                .extension()
                .is_some_and(|ending| ending.eq_ignore_ascii_case("png"))
        };
        names.extend(
            entries
                .flatten()
                .map(|entry| entry.file_name())
                .filter(is_png),
        );
    }
    if names.is_empty() {
        return Err(refuse("neither folder has a PNG in it".into()));
    }
    let compare = |file: std::ffi::OsString| {
        let name = Path::new(&file)
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy();
        judge(
            &name,
            &open(&expected.join(&file)),
            &open(&actual.join(&file)),
            tolerance,
            report,
        )
    };
    names.into_par_iter().map(compare).collect()
}

/// A PNG that is to be kept for long, and is worth making small.
pub(crate) fn compact_png(picture: &RgbaImage) -> Vec<u8> {
    let mut file = Vec::new();
    let encoder =
        PngEncoder::new_with_quality(&mut file, CompressionType::Default, FilterType::Adaptive);
    picture
        .write_with_encoder(encoder)
        .expect("memory takes any write");
    file
}
