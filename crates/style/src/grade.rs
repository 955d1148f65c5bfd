//! A grade, baked once into a table that both back ends read with whole numbers alone. `grade.wgsl` is the twin of
//! [`graded`].
//!
//! The table's first row is a curve for each channel. If the grade also mixes channels, the rows below it are a cube:
//! a row for each step of blue, with red changing fastest along it.

use glam::{UVec3, Vec3};
use reelwright_draw::{Picture, Texture};
use reelwright_formats::lut::Lut;
use reelwright_spec::doc::Grade;
use reelwright_util::color::{encode_srgb, luminance};
use reelwright_util::{PremulRgba, SizePx, Srgba, libm};

/// The cube has an entry for every third value of a byte.
const STEP: u32 = 3;
const SIDE: u32 = 255 / STEP + 1;

/// The steps that treat each channel by itself.
fn toned(grade: &Grade, byte: u8) -> Vec3 {
    let exposed = encode_srgb(Srgba([byte; 4]).linear().x * libm::exp2f(grade.exposure));
    let ranged =
        (grade.lift.rgb() + (grade.gain.rgb() - grade.lift.rgb()) * exposed).max(Vec3::ZERO);
    let curved = Vec3::from(
        [0, 1, 2]
            .map(|channel| libm::powf(ranged[channel], 1.0 / grade.gamma.rgb()[channel]).min(1e6)),
    );
    ((curved - 0.5) * grade.contrast + 0.5).clamp(Vec3::ZERO, Vec3::ONE)
}

/// The steps after those.
fn mixed(grade: &Grade, lut: Option<&Lut>, color: Vec3) -> Vec3 {
    let color = (color + (luminance(color) - color) * (1.0 - grade.saturation))
        .clamp(Vec3::ZERO, Vec3::ONE);
    let Some(lut) = lut else {
        return color;
    };
    let shaped = lut
        .curves
        .as_ref()
        .map_or(color, |curves| curves.along_curves(color));
    lut.cube
        .as_ref()
        .map_or(shaped, |cube| cube.in_cube(shaped))
}

fn texel(color: Vec3) -> PremulRgba {
    PremulRgba(
        (color.extend(1.0).clamp(glam::Vec4::ZERO, glam::Vec4::ONE) * 255.0 + 0.5)
            .to_array()
            .map(|c| c as u8),
    )
}

pub fn bake(grade: &Grade, lut: Option<&Lut>) -> Texture {
    let curves = (0..=255).map(|byte| toned(grade, byte));
    if grade.saturation == 1.0 && lut.is_none_or(|lut| lut.cube.is_none()) {
        let pixels = curves
            .map(|color| texel(mixed(grade, lut, color)))
            .collect();
        return Texture::new(Picture {
            size: SizePx::new(256, 1),
            pixels,
        });
    }
    let mut pixels: Vec<_> = curves.map(texel).collect();
    pixels.resize((SIDE * SIDE) as usize, PremulRgba::CLEAR);
    let entry = |index: u32| {
        UVec3::new(index % SIDE, index / SIDE % SIDE, index / (SIDE * SIDE)).as_vec3()
            / (SIDE - 1) as f32
    };
    pixels.extend((0..SIDE * SIDE * SIDE).map(|index| texel(mixed(grade, lut, entry(index)))));
    Texture::new(Picture {
        size: SizePx::new(SIDE * SIDE, SIDE + 1),
        pixels,
    })
}

/// A pixel after the grade that `table` holds.
#[inline(always)]
pub fn graded(table: &Picture, pixel: PremulRgba) -> PremulRgba {
    let [red, green, blue, alpha] = pixel.straight().0;
    let curve = |byte: u8, channel: usize| table.pixels[usize::from(byte)].0[channel];
    let mut color = [curve(red, 0), curve(green, 1), curve(blue, 2)];
    if table.size.height > 1 {
        color = in_cube(
            &table.pixels[(SIDE * SIDE) as usize..],
            color.map(u32::from),
        );
    }
    let color = [color[0], color[1], color[2], alpha];
    if alpha == 255 {
        PremulRgba(color)
    } else {
        Srgba(color).premultiplied()
    }
}

/// A colour between entries is the mean of the three entries that it rounds to when 0, 1 and 2 are added to it. That
/// is interpolation in a tetrahedron, with nothing to sort.
#[inline(always)]
fn in_cube(cube: &[PremulRgba], [red, green, blue]: [u32; 3]) -> [u8; 3] {
    let entry = |add: u32| {
        cube[((red + add) / STEP + ((green + add) / STEP + (blue + add) / STEP * SIDE) * SIDE)
            as usize]
            .0
    };
    let [a, b, c] = [entry(0), entry(1), entry(2)];
    let mean = |channel: usize| {
        ((u32::from(a[channel]) + u32::from(b[channel]) + u32::from(c[channel]) + 1) / STEP) as u8
    };
    [mean(0), mean(1), mean(2)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::doc::Channels;

    fn through(grade: Grade, color: u32) -> [u8; 4] {
        graded(
            bake(&grade, None).picture(),
            Srgba::rgb(color).premultiplied(),
        )
        .0
    }

    #[test]
    fn a_cube_that_changes_nothing_changes_no_byte() {
        let text = "LUT_3D_SIZE 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1";
        let table = bake(
            &Grade::default(),
            Some(&reelwright_formats::lut::parse("", text).unwrap()),
        );
        for pixel in (0..=0xff_ffff)
            .step_by(257)
            .chain([0xff_ffff])
            .map(|hex| Srgba::rgb(hex).premultiplied())
        {
            assert_eq!(graded(table.picture(), pixel), pixel);
        }
    }

    #[test]
    fn each_step_gives_what_arithmetic_says() {
        let plain = Grade::default;
        assert_eq!(
            through(
                Grade {
                    exposure: -1.0,
                    ..plain()
                },
                0xffffff
            ),
            [188, 188, 188, 255]
        );
        assert_eq!(
            through(
                Grade {
                    contrast: 2.0,
                    ..plain()
                },
                0x2070e0
            ),
            [0, 97, 255, 255]
        );
        assert_eq!(
            through(
                Grade {
                    saturation: 0.0,
                    ..plain()
                },
                0xff0000
            ),
            [54, 54, 54, 255]
        );
        assert_eq!(
            through(
                Grade {
                    gamma: Channels::All(2.0),
                    ..plain()
                },
                0x0040ff
            ),
            [0, 128, 255, 255]
        );
        let (lift, gain) = (Channels::All(0.2), Channels::All(0.8));
        assert_eq!(
            through(
                Grade {
                    lift,
                    gain,
                    ..plain()
                },
                0x0080ff
            ),
            [51, 128, 204, 255]
        );
    }

    #[test]
    fn a_clear_pixel_stays_clear() {
        let table = bake(
            &Grade {
                lift: Channels::All(0.5),
                ..Grade::default()
            },
            None,
        );
        assert_eq!(
            graded(table.picture(), PremulRgba::CLEAR),
            PremulRgba::CLEAR
        );
    }
}
