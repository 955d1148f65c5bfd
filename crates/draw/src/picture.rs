//! Grids of pixels: what back ends return, and the textures they read.

use reelwright_util::{Digest, Digester, PremulRgba, SizePx, Srgba};

/// Pixels in rows from the top.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Picture {
    pub size: SizePx,
    pub pixels: Vec<PremulRgba>,
}

impl Picture {
    /// A picture with nothing on it.
    pub fn clear(size: SizePx) -> Picture {
        Picture {
            size,
            pixels: bytemuck::zeroed_vec(size.area()),
        }
    }

    /// Gives it another size in the same memory. What it then shows means nothing.
    pub fn resize(&mut self, size: SizePx) {
        self.size = size;
        self.pixels.resize(size.area(), PremulRgba::CLEAR);
    }

    pub fn tinted(mut self, tint: Srgba) -> Picture {
        let tint = Srgba(tint.premultiplied().0);
        self.pixels
            .iter_mut()
            .for_each(|pixel| pixel.0 = Srgba(pixel.0).times(tint).0);
        self
    }

    /// The pixel at `x`, `y`, or the nearest one on the border.
    #[inline]
    pub fn clamped(&self, x: i32, y: i32) -> PremulRgba {
        let (x, y) = (
            x.clamp(0, self.size.width as i32 - 1),
            y.clamp(0, self.size.height as i32 - 1),
        );
        self.pixels[y as usize * self.size.width as usize + x as usize]
    }
}

/// A picture that never changes, so that its digest is made once.
#[derive(Debug)]
pub struct Texture {
    picture: Picture,
    digest: Digest,
}

impl Texture {
    pub fn new(picture: Picture) -> Texture {
        let mut digester = Digester::default();
        digester.value(picture.size.width).list(&picture.pixels);
        Texture {
            picture,
            digest: digester.finish(),
        }
    }

    pub fn picture(&self) -> &Picture {
        &self.picture
    }

    pub fn digest(&self) -> Digest {
        self.digest
    }
}
