//! Applies a chroma key: gives each pixel of a picture the alpha, and on soft edges the colour,
//! that it has once the *backing* (the green screen) is gone.

use super::edge::{BackingMask, Subject, unmix};
use super::plate::{Plate, unit_rgb};
use glam::Vec4;
use reelwright_draw::Picture;
use reelwright_spec::doc::KeySettings;
use reelwright_util::math::smoothstep;
use reelwright_util::{PremulRgba, Srgba};

/// Makes the backing colour transparent. Pixels that are wholly subject keep their exact bytes.
pub fn remove_backing(picture: &mut Picture, settings: &KeySettings) {
    // Unmixing reads a pixel's neighbours, which must not have been keyed yet.
    let plate = Plate {
        picture: &picture.clone(),
        backing: unit_rgb(settings.color.0),
    };
    let has_backing = BackingMask::new(&plate, settings.tolerance);

    for (position, pixel) in plate.positions().zip(&mut picture.pixels) {
        let key_alpha = key_alpha(plate.distance_from_backing(position), settings);
        if key_alpha == 0.0 {
            *pixel = PremulRgba::CLEAR;
        } else if has_backing.contains(position) {
            *pixel = keyed_pixel(*pixel, unmix(&plate, position), key_alpha);
        } else if key_alpha < 1.0 {
            let subject = Subject {
                color: plate.color(position),
                alpha: 1.0,
            };
            *pixel = keyed_pixel(*pixel, subject, key_alpha);
        }
    }
}

/// The alpha for a colour at this distance from the backing's: 0 up to `tolerance`, rising by a
/// smoothstep to 1 over `softness`.
fn key_alpha(distance: f32, settings: &KeySettings) -> f32 {
    if distance <= settings.tolerance {
        return 0.0;
    }
    let opaque_from = settings.tolerance + settings.softness;
    smoothstep(settings.tolerance, opaque_from, distance)
}

fn keyed_pixel(original: PremulRgba, subject: Subject, key_alpha: f32) -> PremulRgba {
    let alpha = subject.alpha * key_alpha * original.straight().alpha();
    let rgba = subject.color.extend(alpha).clamp(Vec4::ZERO, Vec4::ONE);
    let bytes = rgba.to_array().map(|channel| (channel * 255.0 + 0.5) as u8);
    Srgba(bytes).premultiplied()
}

#[cfg(test)]
mod tests {
    use super::super::plate::color_distance;
    use super::*;
    use reelwright_spec::value::Color;
    use reelwright_util::SizePx;

    /// Keys a picture that is one row of pixels.
    fn keyed_row(row: &[Srgba], backing: Srgba) -> Vec<Srgba> {
        let mut picture = Picture {
            size: SizePx::new(row.len() as u32, 1),
            pixels: row.iter().map(|color| color.premultiplied()).collect(),
        };
        let settings = KeySettings {
            color: Color(backing),
            ..KeySettings::default()
        };

        remove_backing(&mut picture, &settings);
        let pixels = picture.pixels.into_iter();
        pixels.map(PremulRgba::straight).collect()
    }

    /// Keys a linear ramp from the backing to the subject, and checks each pixel of it.
    fn assert_ramp_is_unmixed(backing: Srgba, subject: Srgba, width_px: i32) {
        let alphas: Vec<f32> = (-3..width_px + 4)
            .map(|x| (x as f32 / width_px as f32).clamp(0.0, 1.0))
            .collect();
        let ramp: Vec<Srgba> = alphas
            .iter()
            .map(|&alpha| backing.mix(subject, alpha))
            .collect();

        for (keyed, alpha) in keyed_row(&ramp, backing).into_iter().zip(alphas) {
            let case = format!("{subject} on {backing} over {width_px} px, at {alpha}: {keyed}");
            let has_subject_color = color_distance(unit_rgb(keyed), unit_rgb(subject)) < 0.03;
            assert!(has_subject_color || keyed.alpha() < 0.1, "{case}");

            // Fainter pixels are faded further by the key's softness.
            if has_subject_color && alpha >= 0.5 {
                assert!((keyed.alpha() - alpha).abs() < 0.03, "{case}");
            }
        }
    }

    #[test]
    fn a_soft_edge_becomes_the_subjects_colour_and_an_alpha() {
        for (backing, subject) in [
            (0x00ff00, 0xff0000),
            (0x00ff00, 0xffffff),
            (0x00b140, 0x201028),
            (0xff00ff, 0xffe040),
            (0x0000ff, 0xe0a080),
        ] {
            for width_px in [2, 5, 24] {
                assert_ramp_is_unmixed(Srgba::rgb(backing), Srgba::rgb(subject), width_px);
            }
        }
    }

    #[test]
    fn an_outlined_subject_keeps_its_outline_and_its_own_greens() {
        let row = [
            0x00ff00, 0x00ff00, 0x000000, 0xffffff, 0xffffff, 0x208030, 0x208030, 0x000000,
            0x00ff00,
        ]
        .map(Srgba::rgb);

        let keyed = keyed_row(&row, Srgba::rgb(0x00ff00));
        assert_eq!(keyed[2..8], row[2..8]);
        assert_eq!(keyed[1].alpha(), 0.0);
        assert_eq!(keyed[8].alpha(), 0.0);
    }
}
