//! Images in memory: the pictures that back ends draw, and the textures that they read.

use reelwright_util::{Digest, Digester, PremulRgba, SizePx, Srgba};

/// An image in 8-bit sRGB with premultiplied alpha.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: SizePx,
    /// Row by row from the top, with no padding.
    pub pixels: Vec<PremulRgba>,
}

impl Picture {
    /// A picture whose pixels are all transparent.
    pub fn transparent(size: SizePx) -> Picture {
        Picture {
            size,
            pixels: bytemuck::zeroed_vec(size.area()),
        }
    }

    /// Changes the size, reusing the memory. Rows are not moved, so after a change of size the
    /// caller must draw every pixel again.
    pub fn resize(&mut self, size: SizePx) {
        // New memory comes from the system already cleared, and nothing need be copied to it.
        if size.area() > self.pixels.capacity() {
            self.pixels = Vec::new();
            *self = Picture::transparent(size);
        }
        self.size = size;
        self.pixels.resize(size.area(), PremulRgba::CLEAR);
    }

    pub fn is_opaque(&self) -> bool {
        self.pixels.iter().all(|pixel| pixel.is_opaque())
    }

    /// The picture with every pixel multiplied by a colour.
    pub fn tinted(mut self, tint: Srgba) -> Picture {
        // `Srgba::times` multiplies channel by channel, which is also right when both colours are
        // premultiplied.
        let PremulRgba(tint) = tint.premultiplied();
        for PremulRgba(channels) in &mut self.pixels {
            let Srgba(product) = Srgba(*channels).times(Srgba(tint));
            *channels = product;
        }
        self
    }

    /// The pixel in column `x` and row `y`. Outside the picture, the nearest pixel on its border.
    #[inline]
    pub fn pixel_clamped(&self, x: i32, y: i32) -> PremulRgba {
        let column = x.clamp(0, self.size.width as i32 - 1) as usize;
        let row = y.clamp(0, self.size.height as i32 - 1) as usize;
        self.pixels[row * self.size.width as usize + column]
    }
}

/// How far round each triangle of an [atlas](Texture::atlas) its own colours go on, as a fraction
/// of the triangle's size.
pub const ATLAS_MARGIN: f32 = 0.375;

/// A picture that never changes, so that its digest is computed only once.
#[derive(Debug)]
pub struct Texture {
    picture: Picture,
    digest: Digest,
    is_atlas: bool,
}

impl Texture {
    pub fn new(picture: Picture) -> Texture {
        let mut digester = Digester::default();
        digester.value(picture.size.width).list(&picture.pixels);
        Texture {
            picture,
            digest: digester.finish(),
            is_atlas: false,
        }
    }

    /// A texture with a cell for each triangle. Neighbouring cells are unrelated, so lowering keeps
    /// a triangle from being read further out than [`ATLAS_MARGIN`].
    pub fn atlas(picture: Picture) -> Texture {
        let plain = Texture::new(picture);
        let mut digester = Digester::default();
        digester.list(b"atlas").value(plain.digest.0);
        Texture {
            digest: digester.finish(),
            is_atlas: true,
            ..plain
        }
    }

    pub fn is_atlas(&self) -> bool {
        self.is_atlas
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    /// A digest of its size and its pixels.
    pub fn digest(&self) -> Digest {
        self.digest
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_translucent_tint_keeps_pixels_premultiplied() {
        let white = Picture {
            size: SizePx::new(1, 1),
            pixels: vec![PremulRgba::WHITE],
        };
        let tinted = white.tinted(Srgba([255, 0, 0, 128]));
        assert_eq!(tinted.pixels, [PremulRgba([128, 0, 0, 128])]);
    }

    #[test]
    fn textures_of_the_same_pixels_in_other_shapes_differ() {
        let wide = Texture::new(Picture::transparent(SizePx::new(4, 1)));
        let square = Texture::new(Picture::transparent(SizePx::new(2, 2)));
        assert_ne!(wide.digest(), square.digest());
    }
}
