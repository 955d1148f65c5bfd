//! Turns an SVG transform list into one matrix.

use glam::{DAffine2, DVec2};
use reelwright_util::libm;
use svgtypes::{TransformListParser, TransformListToken};

/// The list as `matrix(…)`, or `None` if it is not a valid list.
pub(super) fn as_matrix(list: &str) -> Option<String> {
    let mut product = DAffine2::IDENTITY;
    for token in TransformListParser::from(list) {
        product *= matrix_of(token.ok()?);
    }
    Some(matrix_text(product))
}

pub(super) fn matrix_text(matrix: DAffine2) -> String {
    let [a, b, c, d, e, f] = matrix.to_cols_array();
    format!("matrix({a} {b} {c} {d} {e} {f})")
}

fn matrix_of(token: TransformListToken) -> DAffine2 {
    let slope = |angle_deg: f64| libm::tan(angle_deg.to_radians());
    match token {
        TransformListToken::Matrix { a, b, c, d, e, f } => {
            DAffine2::from_cols_array(&[a, b, c, d, e, f])
        }
        TransformListToken::Translate { tx, ty } => DAffine2::from_translation(DVec2::new(tx, ty)),
        TransformListToken::Scale { sx, sy } => DAffine2::from_scale(DVec2::new(sx, sy)),
        TransformListToken::Rotate { angle } => DAffine2::from_angle(angle.to_radians()),
        TransformListToken::SkewX { angle } => {
            DAffine2::from_cols(DVec2::X, DVec2::new(slope(angle), 1.0), DVec2::ZERO)
        }
        TransformListToken::SkewY { angle } => {
            DAffine2::from_cols(DVec2::new(1.0, slope(angle)), DVec2::Y, DVec2::ZERO)
        }
    }
}
