//! Colour grading: exposure, lift, gain, gamma, contrast, saturation and a user's look-up table.
//!
//! [`bake`] evaluates the whole grade once, into a table stored as a texture. [`graded`] applies
//! that table with integer arithmetic alone, so both back ends get the same bytes. `grade.wgsl` is
//! `graded` for the GPU.
//!
//! # The table
//!
//! Its first row holds three curves: texel `n` is what a red, a green or a blue of `n` becomes. A
//! grade that mixes channels also needs a 3D table, the *cube*, which is read after the curves. It
//! fills the rows below: one row for each step of blue, with red changing fastest along the row.

use glam::{UVec3, Vec3, Vec4};
use reelwright_draw::{Picture, Texture};
use reelwright_formats::lut::Lut;
use reelwright_spec::doc::Grade;
use reelwright_util::color::{encode_srgb, luminance};
use reelwright_util::{PremulRgba, SizePx, Srgba, libm};

/// The cube has an entry for every third value of a byte.
const CUBE_STEP: u32 = 3;

/// The number of entries along each side of the cube.
const CUBE_SIDE: u32 = 255 / CUBE_STEP + 1;

/// The width of a table that has a cube.
const CUBE_ROW_LENGTH: u32 = CUBE_SIDE * CUBE_SIDE;

/// Caps the result of an extreme gamma, since infinity times a contrast of 0 would be NaN.
const MAX_AFTER_GAMMA: f32 = 1e6;

/// Evaluates a grade, followed by the user's `lut`, into a table for [`graded`].
pub fn bake(grade: &Grade, lut: Option<&Lut>) -> Texture {
    let curves = (0..=255).map(|byte| apply_curves(grade, byte));

    let mixes_channels = grade.saturation != 1.0 || lut.is_some_and(|lut| lut.cube.is_some());
    if !mixes_channels {
        let finished = curves.map(|color| apply_saturation_and_lut(grade, lut, color));
        return Texture::new(Picture {
            size: SizePx::new(256, 1),
            pixels: finished.map(to_texel).collect(),
        });
    }

    let mut pixels: Vec<_> = curves.map(to_texel).collect();
    pixels.resize(CUBE_ROW_LENGTH as usize, PremulRgba::CLEAR);
    for index in 0..CUBE_ROW_LENGTH * CUBE_SIDE {
        let color = apply_saturation_and_lut(grade, lut, cube_input(index));
        pixels.push(to_texel(color));
    }
    Texture::new(Picture {
        size: SizePx::new(CUBE_ROW_LENGTH, CUBE_SIDE + 1),
        pixels,
    })
}

/// The part of a grade that treats each channel by itself, applied to a grey of this value.
fn apply_curves(grade: &Grade, byte: u8) -> Vec3 {
    // Exposure scales linear light. The other steps work on encoded values.
    let light = Srgba([byte; 4]).linear().x;
    let exposed = encode_srgb(light * libm::exp2f(grade.exposure));

    let black = grade.lift.rgb();
    let white = grade.gain.rgb();
    let levelled = (black + (white - black) * exposed).max(Vec3::ZERO);

    let gamma = grade.gamma.rgb();
    let curved = Vec3::from_array(std::array::from_fn(|channel| {
        libm::powf(levelled[channel], 1.0 / gamma[channel]).min(MAX_AFTER_GAMMA)
    }));

    ((curved - 0.5) * grade.contrast + 0.5).clamp(Vec3::ZERO, Vec3::ONE)
}

/// The part of a grade that comes after the curves, and may mix the channels.
fn apply_saturation_and_lut(grade: &Grade, lut: Option<&Lut>, color: Vec3) -> Vec3 {
    let toward_grey = (luminance(color) - color) * (1.0 - grade.saturation);
    let mut color = (color + toward_grey).clamp(Vec3::ZERO, Vec3::ONE);

    if let Some(curves) = lut.and_then(|lut| lut.curves.as_ref()) {
        color = curves.sample_1d(color);
    }
    if let Some(cube) = lut.and_then(|lut| lut.cube.as_ref()) {
        color = cube.sample_3d(color);
    }
    color
}

/// The colour that the cube's entry with this index is for.
fn cube_input(index: u32) -> Vec3 {
    let red = index % CUBE_SIDE;
    let green = index / CUBE_SIDE % CUBE_SIDE;
    let blue = index / CUBE_ROW_LENGTH;
    UVec3::new(red, green, blue).as_vec3() / (CUBE_SIDE - 1) as f32
}

fn to_texel(color: Vec3) -> PremulRgba {
    let rounded = color.extend(1.0).clamp(Vec4::ZERO, Vec4::ONE) * 255.0 + 0.5;
    PremulRgba(rounded.to_array().map(|channel| channel as u8))
}

/// Applies a table made by [`bake`] to one pixel. Alpha is unchanged.
#[inline(always)]
pub fn graded(table: &Picture, pixel: PremulRgba) -> PremulRgba {
    let [red, green, blue, alpha] = pixel.straight().0;
    let curve = |byte: u8, channel: usize| table.pixels[usize::from(byte)].0[channel];
    let mut color = [curve(red, 0), curve(green, 1), curve(blue, 2)];

    if table.size.height > 1 {
        let cube = &table.pixels[CUBE_ROW_LENGTH as usize..];
        color = sample_cube(cube, color.map(u32::from));
    }

    let straight = [color[0], color[1], color[2], alpha];
    if alpha == 255 {
        PremulRgba(straight)
    } else {
        Srgba(straight).premultiplied()
    }
}

/// Tetrahedral interpolation, without the usual sorting of the channels.
///
/// A channel is 0, 1 or 2 thirds of the way from one entry to the next. Adding 0, 1 and 2 to it
/// before rounding down picks the next entry just that many times out of three. The same offset is
/// added to all three channels, so the entries picked are corners of the tetrahedron that holds the
/// colour, and their mean is the interpolated value.
#[inline(always)]
fn sample_cube(cube: &[PremulRgba], [red, green, blue]: [u32; 3]) -> [u8; 3] {
    let entry = |offset: u32| {
        let step = |channel: u32| (channel + offset) / CUBE_STEP;
        cube[(step(red) + (step(green) + step(blue) * CUBE_SIDE) * CUBE_SIDE) as usize].0
    };
    let first = entry(0);
    let second = entry(1);
    let third = entry(2);

    let rounded_mean = |index: usize| {
        let sum = u32::from(first[index]) + u32::from(second[index]) + u32::from(third[index]);
        ((sum + 1) / CUBE_STEP) as u8
    };
    [rounded_mean(0), rounded_mean(1), rounded_mean(2)]
}

#[cfg(test)]
mod tests {
    use super::*;
    use reelwright_spec::doc::Channels;

    /// Grades one opaque colour, given as `0xrrggbb`, with a change to the neutral grade.
    fn graded_with(change: impl FnOnce(&mut Grade), color: u32) -> [u8; 3] {
        let mut grade = Grade::default();
        change(&mut grade);

        let table = bake(&grade, None);
        let [red, green, blue, _] = graded(table.picture(), Srgba::rgb(color).premultiplied()).0;
        [red, green, blue]
    }

    #[test]
    fn an_identity_cube_changes_no_byte() {
        let text = "LUT_3D_SIZE 2\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 0 1\n1 0 1\n0 1 1\n1 1 1";
        let lut = reelwright_formats::lut::parse("", text).unwrap();
        let table = bake(&Grade::default(), Some(&lut));

        for color in (0..=0xff_ffff).step_by(257).chain([0xff_ffff]) {
            let pixel = Srgba::rgb(color).premultiplied();
            assert_eq!(graded(table.picture(), pixel), pixel);
        }
    }

    #[test]
    fn one_stop_down_halves_the_light() {
        let result = graded_with(|grade| grade.exposure = -1.0, 0xffffff);
        assert_eq!(result, [188; 3]);
    }

    #[test]
    fn contrast_pivots_about_middle_grey() {
        let result = graded_with(|grade| grade.contrast = 2.0, 0x2070e0);
        assert_eq!(result, [0, 97, 255]);
    }

    #[test]
    fn no_saturation_leaves_the_luminance() {
        let result = graded_with(|grade| grade.saturation = 0.0, 0xff0000);
        assert_eq!(result, [54; 3]);
    }

    #[test]
    fn a_gamma_of_two_takes_the_square_root() {
        let result = graded_with(|grade| grade.gamma = Channels::All(2.0), 0x0040ff);
        assert_eq!(result, [0, 128, 255]);
    }

    #[test]
    fn lift_and_gain_move_black_and_white() {
        let narrow = |grade: &mut Grade| {
            grade.lift = Channels::All(0.2);
            grade.gain = Channels::All(0.8);
        };
        assert_eq!(graded_with(narrow, 0x0080ff), [51, 128, 204]);
    }

    #[test]
    fn a_transparent_pixel_stays_transparent() {
        let grade = Grade {
            lift: Channels::All(0.5),
            ..Grade::default()
        };
        let result = graded(bake(&grade, None).picture(), PremulRgba::CLEAR);
        assert_eq!(result, PremulRgba::CLEAR);
    }
}
