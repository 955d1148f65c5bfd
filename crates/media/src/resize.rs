//! Resizes pictures. Both filters use only plain arithmetic, which every machine does alike.

use image::RgbaImage;
use reelwright_draw::Picture;
use reelwright_util::{PremulRgba, SizePx};

/// How the source's pixels are weighted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Filter {
    /// The mean of the pixels that each new one covers. It is for shrinking by a whole factor.
    Box,
    /// Linear interpolation, widened when shrinking. It suits any size.
    Triangle,
}

/// `picture` at another size.
pub fn resize(picture: &Picture, size: SizePx, filter: Filter) -> Picture {
    let pixels = match filter {
        Filter::Box => box_filtered(picture, size),
        Filter::Triangle => triangle_filtered(picture, size),
    };
    Picture { size, pixels }
}

fn box_filtered(picture: &Picture, size: SizePx) -> Vec<PremulRgba> {
    let block = SizePx::new(
        (picture.size.width / size.width).max(1),
        (picture.size.height / size.height).max(1),
    );
    let mut pixels = Vec::with_capacity(size.area());
    for y in 0..size.height {
        for x in 0..size.width {
            pixels.push(block_mean(
                picture,
                x * block.width,
                y * block.height,
                block,
            ));
        }
    }
    pixels
}

/// The mean of a block of pixels, rounded to the nearest level.
fn block_mean(picture: &Picture, left: u32, top: u32, block: SizePx) -> PremulRgba {
    let mut sums = [0u32; 4];
    for y in top..top + block.height {
        for x in left..left + block.width {
            let PremulRgba(channels) = picture.pixel_clamped(x as i32, y as i32);
            for (sum, channel) in sums.iter_mut().zip(channels) {
                *sum += u32::from(channel);
            }
        }
    }
    let count = block.width * block.height;
    PremulRgba(sums.map(|sum| ((sum + count / 2) / count) as u8))
}

fn triangle_filtered(picture: &Picture, size: SizePx) -> Vec<PremulRgba> {
    // The channels stay premultiplied, so that a clear pixel lends no colour to its neighbours.
    let source = RgbaImage::from_fn(picture.size.width, picture.size.height, |x, y| {
        picture.pixel_clamped(x as i32, y as i32).0.into()
    });
    let resized =
        image::imageops::resize(&source, size.width, size.height, image::imageops::Triangle);
    resized.pixels().map(|pixel| PremulRgba(pixel.0)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_box_filter_rounds_each_blocks_mean() {
        let picture = Picture {
            size: SizePx::new(4, 2),
            pixels: [0, 1, 10, 20, 0, 1, 30, 41]
                .map(|v| PremulRgba([v; 4]))
                .into(),
        };
        let halved = resize(&picture, SizePx::new(2, 1), Filter::Box);
        assert_eq!(halved.pixels, [PremulRgba([1; 4]), PremulRgba([25; 4])]);
    }
}
