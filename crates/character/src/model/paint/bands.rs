//! Cuts a facet of a 3D figure along the edges of its cel bands, so that each part has one colour.
//!
//! Light is known at a facet's corners and varies linearly between them, so the edge of a band is a
//! straight line across it. The facet is cut by the lamp, then by each band of the main light (the
//! *key*), and last by the rim light or the highlight.

use super::light::{Band, Light};
use crate::model::geometry::Corner;
use glam::Vec3;
use reelwright_util::polygon::clip_into;

/// The edges between the key's bands are spread evenly over the cosines from 0 up to this.
const BAND_COSINE_RANGE: f32 = 0.7;

/// The rim light shows on a crescent at the silhouette: where the normal leans toward the viewer by
/// less than this share of its lean toward the light's side.
const RIM_WIDTH: f32 = 0.38;
/// Keeps a thin line of rim light from showing all round the silhouette.
const RIM_THRESHOLD: f32 = 0.01;

/// A Blinn-Phong highlight is where the cosine between the normal and the half vector is above
/// this.
const HIGHLIGHT_MIN_COSINE: f32 = 0.96;

/// Receives each part of a facet, with the band that it is in.
type Emit<'a> = &'a mut dyn FnMut(Band, &[Corner]);

/// Calls `emit` with each part of a facet that lies in one band.
pub fn split_into_bands(
    light: &Light,
    corners: &[Corner],
    is_glossy: bool,
    emit: &mut impl FnMut(Band, &[Corner]),
) {
    if !light.has_shadows() {
        return emit(Band::SHADOW, corners);
    }
    let splitter = Splitter { light, is_glossy };
    let lamp = |corner: &Corner| corner.illumination.lamp;
    split(corners, lamp, &mut |in_lamp, part| {
        let band = Band {
            in_lamp,
            ..Band::SHADOW
        };
        splitter.split_by_key(band, part, emit);
    });
}

struct Splitter<'a> {
    light: &'a Light,
    is_glossy: bool,
}

impl Splitter<'_> {
    /// Splits a polygon that is known to be in `band` of the key or in brighter ones.
    fn split_by_key(&self, band: Band, corners: &[Corner], emit: Emit) {
        let brightest = self.light.brightest().key;
        if band.key == brightest {
            return self.split_by_shine(band, corners, emit);
        }

        let upper_edge = BAND_COSINE_RANGE * f32::from(band.key) / f32::from(brightest);
        let past_edge = |corner: &Corner| corner.illumination.key - upper_edge;
        split(corners, past_edge, &mut |is_brighter, part| {
            if is_brighter {
                let key = band.key + 1;
                self.split_by_key(Band { key, ..band }, part, emit);
            } else {
                self.split_by_shine(band, part, emit);
            }
        });
    }

    /// Splits a polygon that is all in one band of the key: by the rim light if that is the shadow,
    /// and otherwise by the highlight. Both go by the true normal.
    fn split_by_shine(&self, band: Band, corners: &[Corner], emit: Emit) {
        let light = self.light;
        let (axis, threshold) = if band.key == 0 && light.tones.rim != Vec3::ZERO {
            (light.rim_side * RIM_WIDTH - light.toward_eye, RIM_THRESHOLD)
        } else if band.key > 0 && self.is_glossy && light.highlight > 0.0 {
            let half_vector = (light.toward_key + light.toward_eye).normalize();
            (half_vector, HIGHLIGHT_MIN_COSINE)
        } else {
            return emit(band, corners);
        };

        let shine = |corner: &Corner| corner.normal.dot(axis) - threshold;
        split(corners, shine, &mut |shines, part| {
            emit(Band { shines, ..band }, part)
        });
    }
}

/// Calls `emit` with `true` and the part of a polygon where `value` is positive, and then with
/// `false` and the rest. A part that does not exist is skipped.
fn split(
    corners: &[Corner],
    value: impl Fn(&Corner) -> f32,
    emit: &mut dyn FnMut(bool, &[Corner]),
) {
    let positive = corners.iter().filter(|corner| value(corner) > 0.0).count();
    if positive == 0 || positive == corners.len() {
        return emit(positive > 0, corners);
    }

    let mut part = Vec::new();
    for sign in [1.0, -1.0] {
        let signed = |corner: &Corner| f64::from(value(corner) * sign);
        clip_into(corners, &mut part, signed, Corner::lerp);
        emit(sign > 0.0, &part);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::geometry::Illumination;
    use glam::Vec2;

    #[test]
    fn a_triangle_is_cut_where_the_value_crosses_zero() {
        let triangle = [Vec3::ZERO, Vec3::X, Vec3::Y].map(|position_m| Corner {
            chart_m: Vec2::ZERO,
            position_m,
            normal: Vec3::Z,
            illumination: Illumination::default(),
        });
        let mut parts = Vec::new();
        let value = |corner: &Corner| corner.position_m.x - 0.25;
        split(&triangle, value, &mut |is_positive, part| {
            let on_cut = part.iter().filter(|corner| corner.position_m.x == 0.25);
            assert_eq!(on_cut.count(), 2);
            parts.push((is_positive, part.len()));
        });
        assert_eq!(parts, [(true, 3), (false, 4)]);
    }
}
