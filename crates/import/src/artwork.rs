//! A picture at every size that it may be seen at.

use reelwright_draw::{Picture, Texture};
use reelwright_util::{PremulRgba, SizePx, Srgba};
use std::sync::Arc;

/// Anything larger is halved until it fits, which bounds the memory that one piece of artwork takes.
pub(crate) const LONGEST_SIDE_PX: u32 = 2048;

/// Textures, each half the size of the one before.
#[derive(Debug)]
pub struct Artwork {
    levels: Vec<Arc<Texture>>,
    /// Its width over its height.
    pub aspect: f32,
}

impl Artwork {
    pub fn new(mut picture: Picture, tint: Srgba) -> Artwork {
        let (aspect, tint) = (picture.size.width as f32 / picture.size.height as f32, tint.premultiplied().0);
        for pixel in &mut picture.pixels {
            pixel.0 = std::array::from_fn(|channel| {
                ((u32::from(pixel.0[channel]) * u32::from(tint[channel]) + 127) / 255) as u8
            });
        }
        let sizes = std::iter::successors(Some(picture), |picture| (picture.size.area() > 1).then(|| halved(picture)));
        let kept = sizes.filter(|picture| picture.size.width.max(picture.size.height) <= LONGEST_SIDE_PX);
        Artwork { levels: kept.map(|picture| Arc::new(Texture::new(picture))).collect(), aspect }
    }

    /// The smallest texture that is still sharp when shown this many pixels wide.
    pub fn at_width(&self, shown_px: f32) -> &Arc<Texture> {
        self.levels.iter().rfind(|level| level.picture().size.width as f32 >= shown_px * 0.9).unwrap_or(&self.levels[0])
    }
}

fn halved(picture: &Picture) -> Picture {
    let size = SizePx::new(picture.size.width.div_ceil(2), picture.size.height.div_ceil(2));
    let mean = |x: i32, y: i32| {
        let four = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(right, down)| picture.clamped(2 * x + right, 2 * y + down).0);
        PremulRgba(std::array::from_fn(|channel| {
            ((four.iter().map(|pixel| u32::from(pixel[channel])).sum::<u32>() + 2) / 4) as u8
        }))
    };
    Picture {
        size,
        pixels: (0..size.height as i32).flat_map(|y| (0..size.width as i32).map(move |x| mean(x, y))).collect(),
    }
}
