//! The three forms of a colour, and the conversions between them.
//!
//! - [`Srgba`] is what documents write: gamma-encoded sRGB, with *straight* alpha (the colour
//!   channels do not depend on alpha).
//! - [`LinearRgb`] is what lighting adds and multiplies: its channels are proportional to energy.
//! - [`PremulRgba`] is what pictures hold: encoded sRGB, *premultiplied* by alpha, so that
//!   filtering and blending need no division.

use crate::math::lerp;
use glam::Vec3;
use std::sync::LazyLock;
use std::{array, fmt};

/// Light or reflectance, linear in energy.
pub type LinearRgb = Vec3;

/// sRGB with straight alpha, as documents write it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Srgba(pub [u8; 4]);

impl Srgba {
    pub const BLACK: Srgba = Srgba::rgb(0x000000);
    pub const WHITE: Srgba = Srgba::rgb(0xffffff);

    /// An opaque colour from `0xrrggbb`.
    pub const fn rgb(hex: u32) -> Srgba {
        Srgba([(hex >> 16) as u8, (hex >> 8) as u8, hex as u8, 255])
    }

    /// Reads `#rgb`, `#rrggbb` or `#rrggbbaa`.
    pub fn parse(text: &str) -> Option<Srgba> {
        let digits: Vec<u8> = text
            .strip_prefix('#')?
            .chars()
            .map(|digit| Some(digit.to_digit(16)? as u8))
            .collect::<Option<_>>()?;

        let mut channels = [u8::MAX; 4];
        match digits.len() {
            // Each digit stands for itself twice: `f` is `ff`.
            3 => {
                for (channel, digit) in channels.iter_mut().zip(digits) {
                    *channel = digit * 0x11;
                }
            }
            6 | 8 => {
                for (channel, pair) in channels.iter_mut().zip(digits.chunks_exact(2)) {
                    *channel = pair[0] * 16 + pair[1];
                }
            }
            _ => return None,
        }
        Some(Srgba(channels))
    }

    /// The opaque colour of some linear light. Channels above 1 are clipped.
    pub fn from_linear(light: LinearRgb) -> Srgba {
        let [r, g, b] = light
            .to_array()
            .map(|channel| to_byte(encode_srgb(channel)));
        Srgba([r, g, b, 255])
    }

    /// The light that this colour stands for. Alpha is left out.
    pub fn linear(self) -> LinearRgb {
        static DECODED: LazyLock<[f32; 256]> =
            LazyLock::new(|| array::from_fn(|level| decode_srgb(level as f32 / 255.0)));
        let [r, g, b, _] = self.0;
        Vec3::from_array([r, g, b].map(|level| DECODED[usize::from(level)]))
    }

    /// Alpha in 0..1.
    pub fn alpha(self) -> f32 {
        f32::from(self.0[3]) / 255.0
    }

    /// The same colour with its alpha multiplied by `opacity`.
    pub fn faded(self, opacity: f32) -> Srgba {
        let [r, g, b, _] = self.0;
        Srgba([r, g, b, to_byte(self.alpha() * opacity)])
    }

    /// Multiplies two colours channel by channel, without decoding them. White changes nothing.
    pub fn times(self, tint: Srgba) -> Srgba {
        Srgba(array::from_fn(|i| multiply_bytes(self.0[i], tint.0[i])))
    }

    /// The same colour at full alpha.
    pub fn opaque(self) -> Srgba {
        let [r, g, b, _] = self.0;
        Srgba([r, g, b, 255])
    }

    /// Interpolates from this colour at 0 to `other` at 1, without decoding them, as a paint
    /// program does.
    pub fn mix(self, other: Srgba, t: f32) -> Srgba {
        Srgba(array::from_fn(|i| {
            let mixed = lerp(self.0[i].into(), other.0[i].into(), t);
            to_byte(mixed / 255.0)
        }))
    }

    /// This colour as a pixel, with its colour channels multiplied by its alpha.
    pub fn premultiplied(self) -> PremulRgba {
        let [r, g, b, alpha] = self.0;
        let scale = |channel: u8| multiply_bytes(channel, alpha);
        PremulRgba([scale(r), scale(g), scale(b), alpha])
    }
}

impl fmt::Display for Srgba {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [r, g, b, a] = self.0;
        write!(f, "#{r:02x}{g:02x}{b:02x}")?;
        if a == 255 {
            Ok(())
        } else {
            write!(f, "{a:02x}")
        }
    }
}

/// A pixel: encoded sRGB, premultiplied by alpha.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C, align(4))]
pub struct PremulRgba(pub [u8; 4]);

impl PremulRgba {
    pub const CLEAR: PremulRgba = PremulRgba([0; 4]);
    pub const WHITE: PremulRgba = PremulRgba([255; 4]);

    pub fn is_opaque(self) -> bool {
        self.0[3] == 255
    }

    /// The channels in 0..1.
    pub fn unit(self) -> [f32; 4] {
        self.0.map(|channel| f32::from(channel) / 255.0)
    }

    /// Divides alpha out again, so that a soft edge keeps its colour over any background.
    pub fn straight(self) -> Srgba {
        let [r, g, b, a] = self.0;
        if a == 0 {
            return Srgba([0; 4]);
        }
        if a == 255 {
            return Srgba(self.0);
        }

        // Adding half of the divisor rounds the quotient to the nearest byte.
        let scale = |channel: u8| {
            ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8
        };
        Srgba([scale(r), scale(g), scale(b), a])
    }
}

/// How much each linear channel adds to brightness, by Rec. 709.
pub const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// The brightness of a light.
pub fn luminance(light: LinearRgb) -> f32 {
    light.dot(LUMINANCE)
}

/// Gamma-encodes a linear channel, by the transfer function of IEC 61966-2-1 (sRGB).
pub fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    }
}

/// The inverse of [`encode_srgb`].
fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 {
        encoded / 12.92
    } else {
        libm::powf((encoded + 0.055) / 1.055, 2.4)
    }
}

/// The product of two bytes that stand for 0..1, rounded to the nearest byte.
fn multiply_bytes(a: u8, b: u8) -> u8 {
    ((u32::from(a) * u32::from(b) + 127) / 255) as u8
}

/// The byte nearest to a value in 0..1.
fn to_byte(unit: f32) -> u8 {
    (unit.clamp(0.0, 1.0) * 255.0 + 0.5) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_three_hex_forms_and_nothing_else() {
        assert_eq!(Srgba::parse("#f80"), Some(Srgba([255, 136, 0, 255])));
        assert_eq!(Srgba::parse("#D02010"), Some(Srgba::rgb(0xd02010)));
        assert_eq!(Srgba::parse("#01020304"), Some(Srgba([1, 2, 3, 4])));
        for bad in ["d02010", "#d020", "#", "#ééé", "#+1+2+3"] {
            assert_eq!(Srgba::parse(bad), None, "{bad}");
        }
    }

    #[test]
    fn every_byte_survives_the_trip_through_light() {
        for byte in 0..=255 {
            let color = Srgba([byte, byte, byte, 255]);
            assert_eq!(Srgba::from_linear(color.linear()), color);
        }
    }
}
