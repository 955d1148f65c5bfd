//! Compares an actual picture with the expected picture.

use super::case::{Case, OpenError};
use super::difference::Difference;
use super::report::Report;
use super::view::View;
use crate::error::Outcome;
use image::RgbaImage;
use reelwright_spec::suite::Tolerance;

/// The outcome of comparing `actual` with `expected`. With no tolerance the pictures must be the
/// same. A picture that could not be opened is a fault.
///
/// The pictures of a fault are saved to `report`, and the only error is a failure to save them.
pub fn judge(
    name: &str,
    expected: Result<&RgbaImage, &OpenError>,
    actual: Result<&RgbaImage, &OpenError>,
    tolerance: Option<Tolerance>,
    report: Option<&Report>,
) -> Outcome<Case> {
    let mut difference = None;
    let fault = match (expected, actual) {
        (Err(error), _) | (_, Err(error)) => Some(error.to_string()),
        (Ok(expected), Ok(actual)) => {
            difference = Difference::between(expected, actual);
            match &difference {
                Some(difference) => difference.fault(tolerance),
                None => Some(wrong_size(expected, actual)),
            }
        }
    };

    if let (Some(_), Some(report)) = (&fault, report) {
        let heat_map = difference.zip(expected.ok());
        let heat_map = heat_map.map(|(difference, expected)| difference.heat_map(expected));
        let views = [
            (View::Expected, expected.ok()),
            (View::Actual, actual.ok()),
            (View::HeatMap, heat_map.as_ref()),
        ];
        report.save(name, views)?;
    }

    Ok(Case::new(name, fault))
}

fn wrong_size(expected: &RgbaImage, actual: &RgbaImage) -> String {
    let size_of = |image: &RgbaImage| format!("{}x{}", image.width(), image.height());
    format!(
        "its size is {}, and should be {}",
        size_of(actual),
        size_of(expected)
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_picture_and_a_wrong_size_are_faults() {
        let square = RgbaImage::new(2, 2);
        let fault = |expected| judge("a", expected, Ok(&square), None, None).unwrap().fault;
        let missing = OpenError::Missing("a.png".into());
        let wide = RgbaImage::new(4, 2);

        assert_eq!(fault(Ok(&square)), None);
        assert_eq!(fault(Err(&missing)).unwrap(), "`a.png` is missing");
        assert_eq!(
            fault(Ok(&wide)).unwrap(),
            "its size is 2x2, and should be 4x2"
        );
    }
}
