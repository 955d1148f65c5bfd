//! A picture as a mipmap: a series of textures, or *levels*, each half the size of the one before.
//!
//! Drawing with the level nearest the size on screen avoids aliasing. Level 0 is the largest, and
//! the last is one pixel. A level is made when it is first asked for, and is kept in the shared
//! cache, so artwork that is out of view takes little memory.

use crate::lettering::Lettering;
use crate::picture::canvas::MAX_SIDE_PX;
use reelwright_draw::{Picture, Texture};
use reelwright_util::{Cache, Digest, Digester, Keep, PremulRgba, SizePx, Srgba};
use std::sync::Arc;

/// Lettering (text outlines) is rasterised afresh for each level whose longer side is at least
/// this. Smaller levels are halved from there, which is smoother than rasterising tiny letters.
const MIN_RASTERIZED_SIDE_PX: u32 = 512;

/// A level still looks sharp if it has this many texels for each pixel on screen.
const MIN_TEXELS_PER_PX: f32 = 0.9;

/// A picture that can be drawn sharply at any size.
#[derive(Debug)]
pub struct Artwork {
    /// Its width divided by its height.
    pub aspect: f32,
    source: Source,
    levels: Vec<Level>,
    cache: Cache,
}

/// What the levels are made from.
#[derive(Debug)]
enum Source {
    /// Level 0 itself, which is never dropped, since it cannot be made again.
    Texture(Arc<Texture>),
    /// A small picture. The levels that are larger than it show its pixels as squares.
    Pixels(Arc<Texture>),
    Lettering {
        lettering: Lettering,
        color: Srgba,
    },
}

#[derive(Debug)]
struct Level {
    size: SizePx,
    /// Worked out in advance, since a level is looked up for each decal on each frame.
    cache_key: Digest,
}

impl Artwork {
    /// Artwork of a picture multiplied by `tint`. A picture over 2048 pixels a side is shrunk.
    pub fn from_picture(picture: Picture, tint: Srgba, cache: &Cache) -> Artwork {
        Artwork::from_picture_within(picture.tinted(tint), MAX_SIDE_PX, cache)
    }

    /// Artwork of a picture, which is halved until neither side is longer than `max_side_px`.
    pub fn from_picture_within(mut picture: Picture, max_side_px: u32, cache: &Cache) -> Artwork {
        let aspect = aspect_of(picture.size);
        while longer_side(picture.size) > max_side_px {
            picture = downsample(&picture);
        }

        let texture = Texture::new(picture);
        Artwork {
            aspect,
            levels: levels(texture.picture().size, texture.digest()),
            source: Source::Texture(Arc::new(texture)),
            cache: cache.clone(),
        }
    }

    /// Artwork of an [atlas](Texture::atlas). It has one level, since shrinking would mix its
    /// cells.
    pub(crate) fn from_atlas(picture: Picture, cache: &Cache) -> Artwork {
        let size = picture.size;
        let texture = Texture::atlas(picture);
        Artwork {
            aspect: aspect_of(size),
            levels: vec![Level {
                size,
                cache_key: texture.digest(),
            }],
            source: Source::Texture(Arc::new(texture)),
            cache: cache.clone(),
        }
    }

    /// The same picture, with pixels that stay sharp squares when it is enlarged.
    pub(crate) fn pixelated(self) -> Artwork {
        let Source::Texture(texture) = &self.source else {
            return self;
        };
        let size = texture.picture().size;
        let doublings = (MAX_SIDE_PX / longer_side(size)).max(1).ilog2();
        let largest = SizePx::new(size.width << doublings, size.height << doublings);
        Artwork {
            levels: levels(largest, texture.digest()),
            source: Source::Pixels(texture.clone()),
            ..self
        }
    }

    /// Artwork of lettering in one colour, on a transparent background.
    pub fn from_lettering(lettering: Lettering, color: Srgba, cache: &Cache) -> Artwork {
        let mut digester = Digester::default();
        digester.list(b"lettering").value(color.0);
        lettering.write_digest(&mut digester);

        let size = lettering.largest_size();
        Artwork {
            aspect: aspect_of(size),
            levels: levels(size, digester.finish()),
            source: Source::Lettering { lettering, color },
            cache: cache.clone(),
        }
    }

    /// The smallest level that is still sharp when it is shown this many pixels wide.
    pub fn at_width(&self, shown_px: f32) -> Arc<Texture> {
        let is_sharp = |level: &Level| level.size.width as f32 >= shown_px * MIN_TEXELS_PER_PX;
        self.texture(self.levels.iter().rposition(is_sharp).unwrap_or(0))
    }

    fn texture(&self, level: usize) -> Arc<Texture> {
        if let (Source::Texture(largest), 0) = (&self.source, level) {
            return largest.clone();
        }
        let make = || Texture::new(self.make_picture(level));
        self.cache
            .get_or_make(self.levels[level].cache_key, Keep::Cutaway, make)
    }

    fn make_picture(&self, level: usize) -> Picture {
        let size = self.levels[level].size;
        match &self.source {
            Source::Lettering { lettering, color }
                if longer_side(size) >= MIN_RASTERIZED_SIDE_PX =>
            {
                lettering.rasterize(size).tinted(*color)
            }
            Source::Pixels(small) if size.area() >= small.picture().size.area() => {
                enlarge(small.picture(), size)
            }
            _ => downsample(self.texture(level - 1).picture()),
        }
    }
}

/// Every level from `largest` down to one pixel, for the source that has this digest.
fn levels(largest: SizePx, source: Digest) -> Vec<Level> {
    let next_size = |&size: &SizePx| (size.area() > 1).then(|| half_of(size));
    let level = |size: SizePx| {
        let mut digester = Digester::default();
        digester.list(b"mipmap level").value(source.0);
        digester.value(size.width).value(size.height);
        Level {
            size,
            cache_key: digester.finish(),
        }
    };
    std::iter::successors(Some(largest), next_size)
        .map(level)
        .collect()
}

fn aspect_of(size: SizePx) -> f32 {
    size.width as f32 / size.height as f32
}

fn longer_side(size: SizePx) -> u32 {
    size.width.max(size.height)
}

fn half_of(size: SizePx) -> SizePx {
    SizePx::new(size.width.div_ceil(2), size.height.div_ceil(2))
}

/// Repeats each pixel, to a size that is a whole multiple of the picture's.
fn enlarge(picture: &Picture, size: SizePx) -> Picture {
    let factor = (size.width / picture.size.width) as i32;
    let mut pixels = Vec::with_capacity(size.area());
    for y in 0..size.height as i32 {
        pixels
            .extend((0..size.width as i32).map(|x| picture.pixel_clamped(x / factor, y / factor)));
    }
    Picture { size, pixels }
}

/// Halves a picture with a box filter. Where a side is odd, its last row or column counts twice.
fn downsample(picture: &Picture) -> Picture {
    let size = half_of(picture.size);
    let mut pixels = Vec::with_capacity(size.area());
    for y in 0..size.height as i32 {
        for x in 0..size.width as i32 {
            pixels.push(rounded_mean([
                picture.pixel_clamped(2 * x, 2 * y),
                picture.pixel_clamped(2 * x + 1, 2 * y),
                picture.pixel_clamped(2 * x, 2 * y + 1),
                picture.pixel_clamped(2 * x + 1, 2 * y + 1),
            ]));
        }
    }
    Picture { size, pixels }
}

fn rounded_mean(pixels: [PremulRgba; 4]) -> PremulRgba {
    PremulRgba(std::array::from_fn(|channel| {
        let sum: u32 = pixels.iter().map(|pixel| u32::from(pixel.0[channel])).sum();
        ((sum + 2) / 4) as u8
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec2;
    use reelwright_draw::Path;

    /// One row of pixels, each with all four channels at one value.
    fn row(values: &[u8]) -> Picture {
        Picture {
            size: SizePx::new(values.len() as u32, 1),
            pixels: values.iter().map(|&value| PremulRgba([value; 4])).collect(),
        }
    }

    fn solid_lettering(color: Srgba, cache: &Cache) -> Artwork {
        let corner = Vec2::new(256.0, 1.0);
        let lettering = Lettering {
            path: Path::rectangle(Vec2::ZERO, corner),
            min: Vec2::ZERO,
            max: corner,
        };
        Artwork::from_lettering(lettering, color, cache)
    }

    #[test]
    fn each_level_is_the_mean_of_the_one_before_with_or_without_a_cache() {
        for cache in [Cache::default(), Cache::new(0)] {
            let artwork = Artwork::from_picture(row(&[0, 100, 200]), Srgba::WHITE, &cache);
            assert_eq!(*artwork.at_width(100.0).picture(), row(&[0, 100, 200]));
            assert_eq!(*artwork.at_width(2.2).picture(), row(&[50, 200]));
            assert_eq!(*artwork.at_width(0.0).picture(), row(&[125]));
        }
    }

    #[test]
    fn a_picture_that_is_shrunk_to_fit_keeps_its_aspect() {
        let artwork = Artwork::from_picture_within(row(&[8; 5]), 2, &Cache::default());
        assert_eq!(*artwork.at_width(100.0).picture(), row(&[8; 2]));
        assert_eq!(artwork.aspect, 5.0);
    }

    #[test]
    fn levels_are_shared_only_by_artwork_that_looks_the_same() {
        let cache = Cache::default();
        let first = solid_lettering(Srgba::WHITE, &cache).at_width(8.0);
        let second = solid_lettering(Srgba::WHITE, &cache).at_width(8.0);
        assert!(Arc::ptr_eq(&first, &second));

        let black = solid_lettering(Srgba::BLACK, &cache).at_width(8.0);
        assert_eq!(first.picture().pixels[0], PremulRgba::WHITE);
        assert_eq!(black.picture().pixels[0], Srgba::BLACK.premultiplied());
    }
}
