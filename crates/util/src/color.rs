//! Colours in the three forms they take: as written, as light, and as pixels.

use glam::Vec3;
use std::fmt;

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
            .map(|c| Some(c.to_digit(16)? as u8))
            .collect::<Option<_>>()?;
        let pair = |i: usize| {
            digits
                .get(2 * i)
                .map_or(255, |high| high * 16 + digits[2 * i + 1])
        };
        match digits[..] {
            [r, g, b] => Some(Srgba([r * 17, g * 17, b * 17, 255])),
            _ if matches!(digits.len(), 6 | 8) => Some(Srgba([0, 1, 2, 3].map(pair))),
            _ => None,
        }
    }

    /// Encodes light, clipped to white.
    pub fn from_linear(light: LinearRgb) -> Srgba {
        let [r, g, b] = light
            .to_array()
            .map(|channel| to_byte(encode_srgb(channel)));
        Srgba([r, g, b, 255])
    }

    /// The light that this colour stands for. Alpha is left out.
    pub fn linear(self) -> LinearRgb {
        Vec3::from_array([0, 1, 2].map(|i| decode_srgb(f32::from(self.0[i]) / 255.0)))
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

    /// Each encoded channel times another colour's.
    pub fn times(self, tint: Srgba) -> Srgba {
        Srgba(
            [0, 1, 2, 3].map(|i| ((u32::from(self.0[i]) * u32::from(tint.0[i]) + 127) / 255) as u8),
        )
    }

    /// The same colour at full alpha.
    pub fn opaque(self) -> Srgba {
        let [r, g, b, _] = self.0;
        Srgba([r, g, b, 255])
    }

    /// Mixes the encoded values, as a paint program does.
    pub fn mix(self, other: Srgba, t: f32) -> Srgba {
        Srgba(
            [0, 1, 2, 3].map(|i| {
                to_byte(crate::math::lerp(self.0[i].into(), other.0[i].into(), t) / 255.0)
            }),
        )
    }

    /// The pixel that this colour makes over nothing.
    pub fn premultiplied(self) -> PremulRgba {
        let [r, g, b, a] = self.0;
        let scale = |channel: u8| ((u32::from(channel) * u32::from(a) + 127) / 255) as u8;
        PremulRgba([scale(r), scale(g), scale(b), a])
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
        if a == 0 || a == 255 {
            return Srgba(if a == 0 { [0; 4] } else { self.0 });
        }
        let scale = |channel: u8| {
            ((u32::from(channel) * 255 + u32::from(a) / 2) / u32::from(a)).min(255) as u8
        };
        Srgba([scale(r), scale(g), scale(b), a])
    }
}

/// The Rec. 709 weights.
pub const LUMINANCE: Vec3 = Vec3::new(0.2126, 0.7152, 0.0722);

/// The brightness of a light.
pub fn luminance(light: LinearRgb) -> f32 {
    light.dot(LUMINANCE)
}

/// The sRGB transfer function.
pub fn encode_srgb(linear: f32) -> f32 {
    if linear <= 0.003_130_8 {
        linear * 12.92
    } else {
        1.055 * libm::powf(linear, 1.0 / 2.4) - 0.055
    }
}

fn decode_srgb(encoded: f32) -> f32 {
    if encoded <= 0.04045 {
        encoded / 12.92
    } else {
        libm::powf((encoded + 0.055) / 1.055, 2.4)
    }
}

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
