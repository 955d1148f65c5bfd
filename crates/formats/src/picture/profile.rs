//! Converts pixels to sRGB from the colour space of an embedded ICC profile.
//!
//! Cameras, phones and screens have profiles of a tone curve for each channel and a matrix.
//! `moxcms` only parses them here: its own conversions use fused multiply-add where a processor has
//! it, and so differ between machines. Colours outside sRGB are clipped to it.

use glam::{DMat3, Mat3, Vec3};
use image::RgbaImage;
use moxcms::{ColorProfile, DataColorSpace, ToneReprCurve};
use reelwright_util::color::encode_srgb;
use reelwright_util::libm;
use std::sync::LazyLock;

/// The XYZ of sRGB's red, green and blue under D50, the white to which every profile is adapted.
const XYZ_FROM_SRGB: DMat3 = DMat3::from_cols_array_2d(&[
    [0.436_066, 0.222_488, 0.013_916],
    [0.385_147, 0.716_873, 0.097_076],
    [0.143_066, 0.060_608, 0.714_096],
]);

/// The 8-bit sRGB of evenly spaced levels of linear light.
static SRGB_BY_LEVEL: LazyLock<Vec<u8>> = LazyLock::new(|| {
    let encoded = |level| encode_srgb(f32::from(level) / f32::from(u16::MAX));
    Vec::from_iter((0..=u16::MAX).map(|level| (encoded(level) * 255.0).round() as u8))
});

pub(super) struct Conversion {
    /// For each channel, the linear light of each of its values.
    curves: [[f32; 256]; 3],
    srgb_from_source: Mat3,
}

impl Conversion {
    /// `None` for a profile that is damaged, is for print, or has only lookup tables.
    pub fn from_icc(file: &[u8]) -> Option<Conversion> {
        let profile = ColorProfile::new_from_slice(file).ok()?;
        if profile.color_space == DataColorSpace::Gray {
            return Some(Conversion::of_one_curve(table_of(&profile.gray_trc?)?));
        }

        let colorants = [
            profile.red_colorant,
            profile.green_colorant,
            profile.blue_colorant,
        ];
        let xyz_from_source =
            DMat3::from_cols_array_2d(&colorants.map(|xyz| [xyz.x, xyz.y, xyz.z]));
        if profile.color_space != DataColorSpace::Rgb || xyz_from_source.determinant() == 0.0 {
            return None;
        }
        Some(Conversion {
            curves: [
                table_of(&profile.red_trc?)?,
                table_of(&profile.green_trc?)?,
                table_of(&profile.blue_trc?)?,
            ],
            srgb_from_source: (XYZ_FROM_SRGB.inverse() * xyz_from_source).as_mat3(),
        })
    }

    /// For values that are linear light once they are raised to `exponent`.
    pub fn from_gamma(exponent: f32) -> Conversion {
        Conversion::of_one_curve(tabulated(|value| libm::powf(value, exponent)))
    }

    fn of_one_curve(curve: [f32; 256]) -> Conversion {
        Conversion {
            curves: [curve; 3],
            srgb_from_source: Mat3::IDENTITY,
        }
    }

    /// Whether the source is sRGB but for rounding, so that its pixels are best left as they are.
    pub fn is_needless(&self) -> bool {
        let greys = (0..=u8::MAX).map(|level| [level; 3]);
        let hues = [[230, 60, 60], [60, 230, 60], [60, 60, 230]];
        greys.chain(hues).all(|color| {
            let mut pairs = color.into_iter().zip(self.convert(color));
            pairs.all(|(before, after)| before.abs_diff(after) <= 1)
        })
    }

    pub fn apply(&self, image: &mut RgbaImage) {
        for pixel in image.pixels_mut() {
            let [color @ .., _alpha] = &mut pixel.0;
            *color = self.convert(*color);
        }
    }

    fn convert(&self, color: [u8; 3]) -> [u8; 3] {
        let light = [0, 1, 2].map(|channel| self.curves[channel][usize::from(color[channel])]);
        let levels = self.srgb_from_source * Vec3::from(light) * f32::from(u16::MAX);
        // The cast clips to the table's ends.
        (levels.to_array()).map(|level| SRGB_BY_LEVEL[usize::from((level + 0.5) as u16)])
    }
}

fn tabulated(curve: impl Fn(f32) -> f32) -> [f32; 256] {
    std::array::from_fn(|value| curve(value as f32 / 255.0))
}

/// The curves and the names of their parameters are those of ICC.1, `curveType` and
/// `parametricCurveType`.
fn table_of(curve: &ToneReprCurve) -> Option<[f32; 256]> {
    let [g, a, b, c, d, e, f] = match curve {
        ToneReprCurve::Lut(entries) => match entries[..] {
            [] => [1.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [gamma] => [f32::from(gamma) / 256.0, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            _ => return Some(tabulated(|value| interpolated(entries, value))),
        },
        ToneReprCurve::Parametric(parameters) => match parameters[..] {
            [g] => [g, 1.0, 0.0, 0.0, 0.0, 0.0, 0.0],
            [g, a, b] => [g, a, b, 0.0, -b / a, 0.0, 0.0],
            [g, a, b, offset] => [g, a, b, 0.0, -b / a, offset, offset],
            [g, a, b, c, d] => [g, a, b, c, d, 0.0, 0.0],
            [g, a, b, c, d, e, f] => [g, a, b, c, d, e, f],
            _ => return None,
        },
    };
    Some(tabulated(|x| {
        if x >= d {
            libm::powf(a * x + b, g) + e
        } else {
            c * x + f
        }
    }))
}

fn interpolated(entries: &[u16], value: f32) -> f32 {
    let position = value * (entries.len() - 1) as f32;
    let index = (position as usize).min(entries.len() - 2);
    let [before, after] = [index, index + 1].map(|index| f32::from(entries[index]));
    (before + (after - before) * (position - index as f32)) / f32::from(u16::MAX)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conversion(profile: ColorProfile) -> Conversion {
        Conversion::from_icc(&profile.encode().unwrap()).unwrap()
    }

    #[test]
    fn srgb_is_left_alone_and_wider_spaces_are_not() {
        assert!(conversion(ColorProfile::new_srgb()).is_needless());
        assert!(!conversion(ColorProfile::new_display_p3()).is_needless());
    }

    #[test]
    fn linear_grey_is_encoded() {
        let linear = conversion(ColorProfile::new_gray_with_gamma(1.0));
        assert_eq!(linear.convert([128; 3]), [188; 3]);
    }
}
